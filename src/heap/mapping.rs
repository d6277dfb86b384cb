//! Memory from the system, in huge pages or small ones.

use std::cell::Cell;
use std::ffi::c_void;
use std::time::{Duration, Instant};

pub const HUGE_PAGE: usize = 2 << 20;

/// Anonymous memory, unmapped on drop.
pub struct Mapping {
    base: *mut c_void,
    mapped: usize,
    start: *mut u8,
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
        Some(Self { base, mapped, start: start.cast() })
    }

    /// Asks for the first `size` bytes at once. A page that is read before it is written would otherwise fault twice.
    pub fn populated(self, size: usize) -> Self {
        // SAFETY: advice on our own mapping; a refusal only costs speed.
        unsafe { libc::madvise(self.start.cast(), size.min(self.size()), libc::MADV_POPULATE_WRITE) };
        self
    }

    /// How many bytes lie from its start on.
    pub fn size(&self) -> usize {
        self.mapped - (self.start.addr() - self.base.addr())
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

/// Gives mappings that are to be filled soon, in the kind of page that has been coming quickly.
///
/// A huge page usually costs a tenth of its small pages. It costs ten times as much where the kernel must compact
/// memory for it, or where a virtual machine has given its free huge pages back to the host.
#[derive(Default)]
pub struct Supply {
    last_slow: Cell<Option<Instant>>,
}

impl Supply {
    /// A huge page takes less than this, unless it is scarce.
    const SLOW: Duration = Duration::from_millis(2);
    /// How long small pages are used after a slow huge one.
    const PAUSE: Duration = Duration::from_secs(1);

    /// `size` is at least that of a huge page.
    pub fn mapping(&self, size: usize) -> Option<Mapping> {
        let start = Instant::now();
        if self.last_slow.get().is_some_and(|slow| start - slow < Self::PAUSE) {
            return Some(Mapping::new(size, false)?.populated(HUGE_PAGE));
        }
        let mapping = Mapping::new(size, true)?.populated(1);
        if start.elapsed() > Self::SLOW {
            self.last_slow.set(Some(start));
        }
        Some(mapping)
    }
}
