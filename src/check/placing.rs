//! Which objects get memory of their own, and how fresh memory is marked.

use super::contents::poison;
use super::pages::LIVE_LIMIT;
use super::settings::Kind;
use super::sites::Site;
use super::{Checker, valgrind};
use crate::heap::{Heap, Place, Placer, Sexp, Type};

impl Placer for Checker {
    fn place(&self, ty: Type, bytes: usize) -> Option<(Place, usize)> {
        self.allocations.set(self.allocations.get() + 1);
        if self.valgrind.level.get() >= 2 {
            return self.valgrind.place(bytes);
        }
        // Pages are scarce. They go to all that an export makes, to the vectors of R code that a routine calls, and
        // to the data of other R code, which may become arguments.
        let limit = match (self.running.borrow().is_empty(), self.evaluating.get()) {
            (false, false) => LIVE_LIMIT,
            (false, true) if ty.is_vector() => LIVE_LIMIT * 3 / 4,
            (true, _) if ty.is_atomic() && ty != Type::String && bytes != super::faults::HEADER + ty.element_size() => {
                LIVE_LIMIT / 2
            }
            _ => 0,
        };
        let is_wanted = self.pages.live_count() < limit && self.settings.borrow().needs_pages();
        is_wanted.then(|| self.pages.place(ty, bytes, self.site())).flatten()
    }

    fn clear_marks(&self) {
        self.pages.clear_marks();
        self.valgrind.clear_marks();
    }

    fn sweep(&self) -> usize {
        self.pages.sweep(|| self.site()) + self.valgrind.sweep()
    }

    fn transient(&self, h: &Heap, bytes: usize) -> Option<(Sexp, *mut u8)> {
        let is_exact = self.valgrind.level.get() >= 2;
        // The bytes end where the block does. A block that could get no pages has GNU R's spare byte after them.
        let block = h.unfilled_vector(Type::Raw, if is_exact { bytes } else { bytes.saturating_add(8) & !7 });
        let has_pages = self.pages.mark_transient(block, bytes);
        let start = block.plain_data::<u8>().wrapping_add(if has_pages && self.wants(Kind::OutOfBounds) {
            block.len() - bytes
        } else {
            0
        });
        // SAFETY: the block has room for that many bytes from there.
        unsafe { self.mark_unwritten(start, bytes) };
        Some((block, start))
    }

    fn released(&self, blocks: &[Sexp]) {
        if self.wants(Kind::StalePointer) {
            self.pages.release(blocks, || self.site());
        }
        if self.valgrind.level.get() >= 2 {
            blocks.iter().for_each(|block| valgrind::forbid(block.plain_data(), block.len()));
        }
    }
}

impl Checker {
    /// The foreign caller, if a routine is running.
    fn site(&self) -> Site {
        if self.running.borrow().is_empty() { Site::default() } else { self.sites.caller() }
    }

    /// Marks fresh memory, for rsub's own check or for valgrind's.
    ///
    /// # Safety
    /// The bytes must be writable.
    pub(super) unsafe fn mark_unwritten(&self, start: *mut u8, bytes: usize) {
        if self.wants(Kind::Uninitialised) {
            // SAFETY: the caller's promise.
            unsafe { poison(start, bytes) };
        } else if self.valgrind.level.get() >= 1 {
            valgrind::undefine(start, bytes);
        }
    }
}
