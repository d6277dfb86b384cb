//! `R_ext/Memory.h`.

use crate::capi::prelude::*;
use std::ffi::c_long;

fn transient(rt: &Runtime, count: usize, size: c_int) -> Result<*mut c_char> {
    match count.checked_mul(size as usize).filter(|&bytes| bytes < 1 << 52) {
        Some(0) => Ok(std::ptr::null_mut()),
        Some(bytes) => {
            let block = rt.heap.transient(bytes);
            if matches!(size, 4 | 8) {
                crate::check::lent_array(&rt.heap, block.addr());
            }
            Ok(block.cast())
        }
        None => {
            bail!("cannot allocate memory block of size {:.0} Tb", count as f64 * f64::from(size) / (1u64 << 40) as f64)
        }
    }
}

/// A zeroed block of `count` elements that starts with those in `old`.
fn zeroed(rt: &Runtime, count: c_long, size: c_int, old: &[c_char]) -> Result<*mut c_char> {
    let block = transient(rt, count as usize, size)?;
    // SAFETY: the block was just made with this size.
    let (kept, rest) = unsafe { Given::new(block) }.elements_mut(count * c_long::from(size)).split_at_mut(old.len());
    kept.copy_from_slice(old);
    rest.fill(0);
    Ok(block)
}

/// Tries an allocation again after a collection.
fn retrying(rt: &Runtime, allocate: impl Fn() -> *mut c_void) -> Result<*mut c_void> {
    Ok(Some(allocate()).filter(|block| !block.is_null()).unwrap_or_else(|| {
        rt.heap.collect_fully(rt);
        allocate()
    }))
}

entry! {
    /// Memory that lasts until the routine returns to R, fails, or passes an earlier mark to `vmaxset`.
    fn R_alloc(rt, count: usize, size: c_int) -> *mut c_char { transient(rt, count, size) }
    /// As `R_alloc`, zeroed.
    fn S_alloc(rt, count: c_long, size: c_int) -> *mut c_char { zeroed(rt, count, size, &[]) }
    /// A block from `R_alloc` made longer, with the new part zeroed.
    fn S_realloc(rt, block: *mut c_char, count: c_long, old_count: c_long, size: c_int) -> *mut c_char {
        if count <= old_count {
            Ok(block.raw())
        } else {
            zeroed(rt, count, size, block.elements(old_count * c_long::from(size)))
        }
    }
    steady fn vmaxget(rt) -> *mut c_void { Ok(std::ptr::without_provenance_mut(rt.heap.transient_mark())) }
    steady fn vmaxset(rt, mark: *const c_void) {
        rt.heap.release_transient(mark.addr());
        Ok(())
    }

    /// A full collection, with the finalizers that it makes ready.
    steady fn R_gc(rt) {
        rt.collect_and_finalize();
        Ok(())
    }
    /// 0: no other code runs during a collection.
    leaf fn R_gc_running() -> c_int { Ok(0) }
    // SAFETY: plain calls of the C allocator, on the caller's own block.
    steady fn R_malloc_gc(rt, bytes: usize) -> *mut c_void { retrying(rt, || unsafe { libc::malloc(bytes) }) }
    steady fn R_calloc_gc(rt, count: usize, size: usize) -> *mut c_void {
        // SAFETY: as above.
        retrying(rt, || unsafe { libc::calloc(count, size) })
    }
    steady fn R_realloc_gc(rt, block: *mut c_void, bytes: usize) -> *mut c_void {
        // SAFETY: as above.
        retrying(rt, || unsafe { crate::check::resize_block(block, bytes) })
    }
}
