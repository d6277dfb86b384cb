//! Which objects get memory of their own, and how fresh memory is marked.

use super::budget::{Account, PAGE_COST, Rarity};
use super::contents::{CANARY, poison, set_canary};
use super::pages::{LIVE_LIMIT, Layout, live_in_process};
use super::records::{Content, Death, HEADER};
use super::settings::Kind;
use super::sites::Site;
use super::{Checker, valgrind};
use crate::heap::{Heap, Mark, Place, Placer, Sexp, Type};
use crate::processor::page_size;

/// What the objects that are being made are for.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Purpose {
    #[default]
    Any,
    /// The constants in R code, which tests pass to routines.
    Constants,
    /// What only the runtime reads, such as the index of a package's variables.
    Bookkeeping,
    /// An `R_alloc` block of this size.
    Transient(usize),
}

impl Placer for Checker {
    fn place(&self, ty: Type, bytes: usize) -> Option<(Place, usize)> {
        self.budget.allocations.update(|count| count + 1);
        if self.valgrind.level.get() >= 2 {
            return self.valgrind.place(bytes);
        }
        let is_for_export = !self.evaluating.get() && self.is_checking();
        if ty == Type::Symbol
            || !if is_for_export { self.export_gets_pages(ty, bytes) } else { self.data_gets_pages(ty, bytes) }
        {
            return None;
        }
        let content = if let Purpose::Transient(size) = self.purpose.get() {
            Content::Transient(size)
        } else {
            Content::Object(bytes, ty)
        };
        // A frame ends in single bytes, and its words must stay aligned.
        let bytes = if ty.has_data() { bytes } else { bytes.next_multiple_of(size_of::<usize>()) };
        let place = self.pages.place(content, bytes, self.layout(), self.site())?;
        if is_for_export {
            self.charge_for_pages()
        } else {
            self.budget.charge(Account::Data, PAGE_COST)
        }
        if ty == Type::Char && self.is_checking() {
            // SAFETY: the heap makes the string there before anything reads this list.
            self.new_strings.borrow_mut().push(unsafe { Sexp::from_address(place.0.addr()) });
        }
        Some((place, bytes))
    }

    fn marked(&self) {
        self.forget_unmarked();
    }

    fn visit(&self, visit: &mut dyn FnMut(Sexp, &Mark)) {
        self.pages.visit(visit);
        self.valgrind.visit(visit);
    }

    fn sweep(&self) -> usize {
        // The collection is not counted yet, so it will never seem to be the last.
        let pages = Heap::with_current(|h| h.map_or(0, |h| self.pages.sweep(&self.watch, self.death(h))));
        pages + self.valgrind.sweep()
    }

    fn transient(&self, h: &Heap, bytes: usize) -> Option<(Sexp, *mut u8)> {
        // The bytes end where the block does. A block that could get no pages has GNU R's spare byte after them.
        let length = if self.valgrind.level.get() >= 2 { bytes } else { bytes.saturating_add(CANARY) };
        let block = self.making(Purpose::Transient(bytes), || h.unfilled_vector(Type::Raw, length));
        let mut start = block.plain_data::<u8>();
        if self.pages.contains(block.address()) {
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
            let paged: Vec<Sexp> =
                blocks.iter().copied().filter(|block| self.pages.contains(block.address())).collect();
            self.judge_faults();
            self.pages.bury_objects(&paged, &self.watch, || Death { site: self.site(), collections: 0 });
        }
        if self.valgrind.level.get() >= 2 {
            blocks.iter().for_each(|block| valgrind::forbid(block.plain_data(), block.len()));
        }
    }
}

impl Checker {
    fn export_gets_pages(&self, ty: Type, bytes: usize) -> bool {
        // Filling a large vector costs more than its pages do.
        let is_large = bytes >= page_size() && self.budget.allows(Account::Exports, Rarity::Rare);
        (self.attends(ty as usize) || is_large) && live_in_process() < LIVE_LIMIT
    }

    /// R code makes objects by the million, and only some become arguments. Its arrays come first.
    fn data_gets_pages(&self, ty: Type, bytes: usize) -> bool {
        if self.purpose.get() == Purpose::Bookkeeping {
            return false;
        }
        let is_array = ty.is_atomic() && ty != Type::Char && bytes != HEADER + ty.element_size();
        let is_constant = self.purpose.get() == Purpose::Constants && (ty.is_atomic() || ty == Type::Char);
        let settings = self.settings.borrow();
        if !(is_array || is_constant || settings.includes_all()) || self.pages.arena().is_none() {
            return false;
        }
        let is_precious = is_array || is_constant || ty.is_vector() && self.is_checking();
        let limit = if is_precious || self.is_checking() { LIVE_LIMIT / 2 } else { LIVE_LIMIT / 16 };
        self.budget.allows(Account::Data, if is_precious { Rarity::Rare } else { Rarity::Common })
            && live_in_process() < limit
            && (is_constant || settings.includes_all() || self.host.runs_for(&|name| settings.includes(name)))
    }

    pub(super) fn making<T>(&self, purpose: Purpose, make: impl FnOnce() -> T) -> T {
        let outer = self.purpose.replace(purpose);
        let made = crate::guard::contain(|| Ok(make()));
        self.purpose.set(outer);
        made.unwrap_or_else(|error| error.raise())
    }

    pub(super) fn layout(&self) -> Layout {
        match &*self.settings.borrow() {
            settings if !settings.kinds.has(Kind::OutOfBounds) => Layout::Packed,
            settings if settings.guards_front => Layout::Front,
            _ => Layout::Back,
        }
    }

    pub(super) fn death(&self, h: &Heap) -> impl Fn() -> Death {
        let collections = h.usage().collections;
        move || Death { site: self.site(), collections }
    }

    /// The foreign caller, if a routine is running.
    fn site(&self) -> Site {
        if self.is_checking() { self.export.get() } else { Site::default() }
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
