//! Memory from the system, in huge pages or small ones.

use std::ffi::c_void;
use std::time::{Duration, Instant};

pub const HUGE_PAGE: usize = 2 << 20;

/// Anonymous memory, unmapped on drop.
pub struct Mapping {
    base: *mut c_void,
    mapped: usize,
    start: *mut u8,
    size: usize,
}

impl Mapping {
    pub fn new(size: usize, huge_pages: bool) -> Option<Self> {
        let alignment = if huge_pages { HUGE_PAGE } else { 1 };
        let mapped = size.checked_add(alignment - 1)?;
        let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: a new anonymous mapping affects no other memory.
        let base = unsafe { libc::mmap(std::ptr::null_mut(), mapped, access, kind, -1, 0) };
        if base == libc::MAP_FAILED {
            return None;
        }
        let start = base.map_addr(|address| address.next_multiple_of(alignment));
        if huge_pages {
            // SAFETY: advice on our own mapping; a refusal only costs speed.
            unsafe { libc::madvise(start, size, libc::MADV_HUGEPAGE) };
        }
        Some(Self { base, mapped, start: start.cast(), size })
    }

    /// Asks for the first `size` bytes at once. A page that is read before it is written would otherwise fault twice.
    pub fn populated(self, size: usize) -> Self {
        // SAFETY: advice on our own mapping; a refusal only costs speed.
        unsafe { libc::madvise(self.start.cast(), size.min(self.size), libc::MADV_POPULATE_WRITE) };
        self
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn start(&self) -> *mut u8 {
        self.start
    }
}

// SAFETY: a mapping only gives its address, and any thread may unmap it.
unsafe impl Send for Mapping {}
// SAFETY: as above.
unsafe impl Sync for Mapping {}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this is the mapping made in `new`, and its objects are dead.
        unsafe { libc::munmap(self.base, self.mapped) };
    }
}

/// Gives memory that is to be filled soon, in the kind of page that has been coming quickly.
///
/// A huge page usually costs a tenth of its small pages. It costs ten times as much where the kernel must compact
/// memory for it, or where a virtual machine has given its free huge pages back to the host.
#[derive(Default)]
pub struct Supply {
    given: usize,
    finds_huge_pages_slow: bool,
}

impl Supply {
    pub fn arena(&mut self) -> Option<Mapping> {
        /// A short run takes no more than this. It has less to gain from huge pages than to lose, and gets small steps.
        const LITTLE: usize = 8 << 20;
        const SMALL_STEP: usize = 256 << 10;
        /// Neither kind of page takes this long, unless it is scarce.
        const SLOW: Duration = Duration::from_millis(2);
        if self.given < LITTLE {
            self.given += SMALL_STEP;
            return Some(Mapping::new(SMALL_STEP, false)?.populated(SMALL_STEP));
        }
        let start = Instant::now();
        let arena = match self.finds_huge_pages_slow {
            true => Mapping::new(HUGE_PAGE, false)?.populated(HUGE_PAGE),
            false => Mapping::new(HUGE_PAGE, true)?.populated(1),
        };
        if start.elapsed() > SLOW {
            self.finds_huge_pages_slow = !self.finds_huge_pages_slow;
        }
        Some(arena)
    }
}
