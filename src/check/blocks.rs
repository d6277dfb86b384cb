//! Blocks from `R_Calloc`, `malloc` and `new` on pages of their own, which show overruns and uses after their release.
//!
//! Packages also give `R_Calloc` blocks to `free` and `realloc`, so a library that has one calls those here.

use super::Checker;
use super::allocators::redirect_releases_of;
use super::contents::{CANARY, set_canary};
use super::pages::{LIVE_LIMIT, live_in_process};
use super::records::{Allocator, Content, Record};
use super::settings::Kind;
use super::signals::Arena;
use super::sites::Site;
use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Before a block lie its size, for threads that have no checker to ask, and a canary.
const LEAD: usize = size_of::<usize>() + CANARY;

/// In place of the size of a block that was freed where its checker was not current.
const FREED: usize = usize::MAX;

/// Spares every other program the search of the arenas.
static ANY_PLACED: AtomicBool = AtomicBool::new(false);

#[inline]
fn is_placed(block: *mut c_void) -> bool {
    ANY_PLACED.load(Relaxed) && !block.is_null() && Arena::holding(block.addr()).is_some()
}

/// `calloc`
#[inline]
pub fn allocate_block(count: usize, size: usize) -> *mut c_void {
    let placed = Checker::with_current(|checker| checker?.place_block(count.checked_mul(size)?, size, Allocator::R));
    // SAFETY: a plain allocation.
    placed.unwrap_or_else(|| unsafe { libc::calloc(count, size) })
}

/// `free`. A block that a worker thread frees keeps its pages.
///
/// # Safety
/// The block must be null, or from these functions or the C library's.
pub unsafe extern "C" fn free_block(block: *mut c_void) {
    if !is_placed(block) {
        // SAFETY: the caller's promise.
        return unsafe { libc::free(block) };
    }
    let retire = |checker: &Checker| checker.retire_block(block.addr());
    if Checker::with_current(|checker| checker.filter(|it| it.pages.contains(block.addr())).map(retire)).is_none() {
        // SAFETY: a placed block has its size before it.
        unsafe { block.byte_sub(LEAD).cast::<usize>().write_unaligned(FREED) };
    }
}

/// `malloc_usable_size`
///
/// # Safety
/// As for `free_block`.
pub unsafe extern "C" fn block_size(block: *mut c_void) -> usize {
    // SAFETY: the caller's promise. A placed block has its size before it.
    unsafe {
        if is_placed(block) {
            block.byte_sub(LEAD).cast::<usize>().read_unaligned()
        } else {
            libc::malloc_usable_size(block)
        }
    }
}

/// `realloc`. A block on pages always moves, which shows any pointer to its old place.
///
/// # Safety
/// As for `free_block`.
pub unsafe extern "C" fn resize_block(block: *mut c_void, bytes: usize) -> *mut c_void {
    // SAFETY: the caller's promise. A placed block has its size before it.
    unsafe {
        if !is_placed(block) {
            return libc::realloc(block, bytes);
        }
        let moved = Checker::with_current(|checker| checker?.place_successor(block.addr(), bytes));
        let moved = moved.unwrap_or_else(|| libc::calloc(bytes, 1));
        if !moved.is_null() {
            moved.copy_from(block, block_size(block).min(bytes));
            free_block(block);
        }
        moved
    }
}

/// Told of the address that an external pointer is given.
#[inline]
pub fn pointed_to(address: *mut c_void) {
    if is_placed(address) {
        Checker::with_current(|checker| {
            checker.and_then(|checker| checker.pages.find(address.addr()).map(|block| checker.orphans.own(&block)))
        });
    }
}

impl Record {
    /// Whether a block has any bytes, and no worker thread has freed it.
    pub fn has_live_bytes(&self) -> bool {
        // SAFETY: a block that its checker has not retired has its size at its start.
        !matches!(unsafe { (self.object.start as *const usize).read_unaligned() }, 0 | FREED)
    }
}

/// Clears the frames that have just ended. A block's address would linger in them, be copied to the heap in the unused
/// bytes of some value, and there hide a leak of the block.
#[inline(never)]
fn wipe_stack() {
    std::hint::black_box(&mut [0u8; 4096]);
}

impl Checker {
    #[cold]
    pub(super) fn place_block(&self, bytes: usize, element: usize, allocator: Allocator) -> Option<*mut c_void> {
        self.block_on_pages(bytes, element, allocator).inspect(|_| wipe_stack())
    }

    #[inline(never)]
    fn block_on_pages(&self, bytes: usize, element: usize, allocator: Allocator) -> Option<*mut c_void> {
        let is_wanted = [Kind::OutOfBounds, Kind::StalePointer, Kind::Leak].iter().any(|&kind| self.wants(kind));
        let limit = if allocator == Allocator::R { LIVE_LIMIT } else { LIVE_LIMIT / 2 };
        if !is_wanted || bytes >= 1 << 32 || live_in_process() >= limit || !self.attends(element) {
            return None;
        }
        let site = Site::caller();
        self.libraries.refresh();
        let routine = self.running.borrow().last()?.address;
        if ![site.0[0], routine].iter().all(|&code| self.redirect_allocator(code)) {
            return None;
        }
        ANY_PLACED.store(true, Relaxed);
        let data = self.pages.place_block(bytes, allocator, LEAD, self.layout(), site)? as *mut u8;
        self.charge_for_pages();
        // SAFETY: the lead is part of the fresh pages.
        unsafe {
            data.sub(LEAD).cast::<usize>().write_unaligned(bytes);
            set_canary(data);
        }
        // A block from `malloc` may be for a system call, which would fail if it were watched.
        if allocator == Allocator::R && (matches!(element, 4 | 8) || self.settings.borrow().guards_front) {
            self.watch_start(data.addr());
        }
        Some(data.cast())
    }

    /// A block to take the place of the one at `address`.
    fn place_successor(&self, address: usize, bytes: usize) -> Option<*mut c_void> {
        let Content::Block(_, allocator) = self.pages.find(address)?.content else { return None };
        // The size of an element is not known. One that suits numbers has the block's start watched.
        self.place_block(bytes, if bytes.is_multiple_of(4) { 4 } else { 1 }, allocator)
    }

    /// Says whether the library that holds `code` can now free a placed block.
    fn redirect_allocator(&self, code: usize) -> bool {
        let Some(library) = self.library_of(code) else { return false };
        *library.is_redirected.get_or_init(|| redirect_releases_of(&library.loaded))
    }

    fn retire_block(&self, address: usize) {
        let (site, Some(record)) = (Site::caller(), self.pages.find(address)) else { return };
        let places = [("freed at", site), ("allocated at", record.born)];
        if let Some(died) = record.died() {
            let problem = format!("{} was freed twice", record.describe());
            return self.report(Kind::StalePointer, &problem, &[places[0], places[1], ("first freed at", died.site)]);
        } else if !matches!(record.content, Content::Block(..)) || address != record.data_start() {
            let problem = format!("a pointer into {} was freed", record.describe());
            return self.report(Kind::OutOfBounds, &problem, &places);
        }
        self.judge_faults();
        self.watch.drop_at(address);
        self.check_start(&record, || site);
        self.orphans.forget(&record);
        self.pages.free_block(&record, &self.watch, site);
    }
}
