//! Which objects get memory of their own, and how fresh memory is marked.

use super::contents::{CANARY, poison, set_canary};
use super::pages::{LIVE_LIMIT, live_in_process};
use super::settings::Kind;
use super::sites::Site;
use super::{Checker, valgrind};
use crate::heap::Mark;
use crate::heap::{Heap, Place, Placer, Sexp, Type};

/// R code makes cells, scalars and lists by the million, so only this many of them get pages.
const SMALL_PLACINGS: usize = 100_000;

impl Placer for Checker {
    fn place(&self, ty: Type, bytes: usize) -> Option<(Place, usize)> {
        self.allocations.set(self.allocations.get() + 1);
        if self.valgrind.level.get() >= 2 {
            return self.valgrind.place(bytes);
        }
        let (limit, is_small) = self.share_of_pages(ty, bytes);
        if live_in_process() >= limit || !self.settings.borrow().needs_pages() {
            return None;
        }
        self.small_placings.set(self.small_placings.get() + usize::from(is_small));
        let placed = self.pages.place(ty, bytes, self.settings.borrow().kinds.has(Kind::OutOfBounds), self.site())?;
        if ty == Type::Char && self.is_running() {
            // SAFETY: the heap makes the string there before anything reads this list.
            self.new_strings.borrow_mut().push(unsafe { Sexp::from_address(placed.0.0.addr()) });
        }
        Some(placed)
    }

    fn marked(&self) {
        self.forget_unmarked();
    }

    fn visit(&self, visit: &mut dyn FnMut(Sexp, &Mark)) {
        self.pages.visit(visit);
        self.valgrind.visit(visit);
    }

    fn sweep(&self) -> usize {
        self.pages.sweep(&self.watch, || self.site()) + self.valgrind.sweep()
    }

    fn transient(&self, h: &Heap, bytes: usize) -> Option<(Sexp, *mut u8)> {
        // The bytes end where the block does. A block that could get no pages has GNU R's spare byte after them.
        let length = if self.valgrind.level.get() >= 2 { bytes } else { bytes.saturating_add(CANARY) };
        let block = h.unfilled_vector(Type::Raw, length);
        let mut start = block.plain_data::<u8>();
        if self.pages.mark_transient(block, bytes) {
            start = start.wrapping_add(CANARY);
            // SAFETY: the first bytes of the block.
            unsafe { set_canary(start) };
        }
        // SAFETY: the block has room for that many bytes from there.
        unsafe { self.mark_unwritten(start, bytes) };
        Some((block, start))
    }

    fn released(&self, blocks: &[Sexp]) {
        if self.wants(Kind::StalePointer) {
            self.pages.release(blocks, &self.watch, || self.site());
        }
        if self.valgrind.level.get() >= 2 {
            blocks.iter().for_each(|block| valgrind::forbid(block.plain_data(), block.len()));
        }
    }
}

impl Checker {
    /// How many live objects may have pages if this one is to get them, and whether it counts as small.
    ///
    /// Pages are scarce. They go to all that an export makes, then to what R code makes for a routine, then to the
    /// data of other R code, which may become arguments.
    fn share_of_pages(&self, ty: Type, bytes: usize) -> (usize, bool) {
        let is_array = ty.is_atomic() && ty != Type::String && bytes != super::faults::HEADER + ty.element_size();
        match (self.is_running(), self.evaluating.get()) {
            (true, false) => (LIVE_LIMIT, false),
            (true, true) if ty.is_vector() => (LIVE_LIMIT * 3 / 4, false),
            (false, _) if is_array => (LIVE_LIMIT / 2, false),
            _ if ty == Type::Symbol || self.small_placings.get() >= SMALL_PLACINGS => (0, true),
            (true, _) => (LIVE_LIMIT / 2, true),
            // Most of these are code, which every collection must visit. Only two kinds gain by their having pages.
            (false, _) if ty.is_cons() || ty == Type::Char => {
                let is_useful = self.wants(Kind::SharedMutation) || self.wants(Kind::OutOfBounds);
                (if is_useful { LIVE_LIMIT / 16 } else { 0 }, true)
            }
            (false, _) => (LIVE_LIMIT / 4, true),
        }
    }

    /// The foreign caller, if a routine is running.
    fn site(&self) -> Site {
        if self.running.borrow().is_empty() { Site::default() } else { self.sites.export_caller() }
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
