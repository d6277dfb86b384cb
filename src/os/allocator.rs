//! glibc's own allocator, whatever has taken the name `malloc`.

use std::alloc::{GlobalAlloc, Layout, System};

unsafe extern "C" {
    fn __libc_malloc(size: usize) -> *mut u8;
    fn __libc_calloc(count: usize, size: usize) -> *mut u8;
    fn __libc_realloc(block: *mut u8, size: usize) -> *mut u8;
    fn __libc_free(block: *mut u8);
}

/// What glibc gives every block on a 64-bit processor.
const USUAL_ALIGNMENT: usize = 16;

/// The command's allocator. `rsub check` preloads AddressSanitizer, whose `malloc` only packages should pay for.
pub struct DirectAllocator;

/// AddressSanitizer takes `__libc_memalign` too, so the few blocks that need more go to `System` for their whole life.
fn is_usual(layout: Layout) -> bool {
    layout.align() <= USUAL_ALIGNMENT
}

// SAFETY: each block has the size and the alignment that were asked for, and goes back to where it came from.
unsafe impl GlobalAlloc for DirectAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        unsafe { if is_usual(layout) { __libc_malloc(layout.size()) } else { System.alloc(layout) } }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        unsafe { if is_usual(layout) { __libc_calloc(1, layout.size()) } else { System.alloc_zeroed(layout) } }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        unsafe { if is_usual(layout) { __libc_realloc(block, size) } else { System.realloc(block, layout, size) } }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { if is_usual(layout) { __libc_free(block) } else { System.dealloc(block, layout) } }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_keeps_its_alignment_and_its_bytes_as_it_grows() {
        for alignment in [1, 16, 64, 4096] {
            let [small, large] = [24, 1 << 20].map(|size| Layout::from_size_align(size, alignment).unwrap());
            // SAFETY: the block is used within its size, and freed once.
            unsafe {
                let block = DirectAllocator.alloc_zeroed(small);
                block.add(23).write(7);
                let block = DirectAllocator.realloc(block, small, large.size());
                assert_eq!((block.addr() % alignment, block.read(), block.add(23).read()), (0, 0, 7));
                DirectAllocator.dealloc(block, large);
            }
        }
    }
}
