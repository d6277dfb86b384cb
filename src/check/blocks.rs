//! `R_Calloc` blocks on pages of their own, which show overruns, uses after `R_Free`, and leaks after an error.
//!
//! Packages also give such blocks to `free` and `realloc`, so a library's calls of those come here once it has one.

use super::Checker;
use super::contents::{CANARY, set_canary};
use super::findings::Occasion;
use super::pages::{LIVE_LIMIT, live_in_process};
use super::records::{Content, Record};
use super::settings::Kind;
use super::signals::Arena;
use super::sites::Site;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::c_void;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Before a block lie its size, for threads that have no checker to ask, and a canary.
const LEAD: usize = size_of::<usize>() + CANARY;

/// Spares every other program the search of the arenas.
static ANY_PLACED: AtomicBool = AtomicBool::new(false);

#[derive(Default)]
pub struct Orphans {
    /// The blocks that were live when an error ended the routine that made them, by their addresses.
    abandoned: RefCell<BTreeMap<usize, Occasion>>,
    /// Those that an external pointer has held.
    owned: RefCell<BTreeSet<usize>>,
}

#[inline]
fn is_placed(block: *mut c_void) -> bool {
    ANY_PLACED.load(Relaxed) && !block.is_null() && Arena::holding(block.addr()).is_some()
}

/// `calloc`
#[inline]
pub fn allocate_block(count: usize, size: usize) -> *mut c_void {
    let placed = Checker::with_current(|checker| checker?.place_block(count.checked_mul(size)?, size));
    // SAFETY: a plain allocation.
    placed.unwrap_or_else(|| unsafe { libc::calloc(count, size) })
}

/// `free`. A block that a worker thread frees keeps its pages.
///
/// # Safety
/// The block must be null, or from these functions or the C library's.
pub unsafe extern "C" fn free_block(block: *mut c_void) {
    if is_placed(block) {
        Checker::with_current(|checker| checker.map(|checker| checker.retire_block(block.addr())));
    } else {
        // SAFETY: the caller's promise.
        unsafe { libc::free(block) }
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
        // The size of an element is not known. One that suits numbers has the block's start watched.
        let moved = if bytes.is_multiple_of(4) { allocate_block(bytes / 4, 4) } else { allocate_block(bytes, 1) };
        if !moved.is_null() {
            moved.copy_from(block, block.byte_sub(LEAD).cast::<usize>().read_unaligned().min(bytes));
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
            checker.map(|checker| checker.orphans.owned.borrow_mut().insert(address.addr()))
        });
    }
}

/// Every word of `memory` from `start` on.
///
/// # Safety
/// The memory must be readable.
unsafe fn words(memory: Range<usize>, start: usize) -> impl Iterator<Item = usize> {
    let places = (start..memory.end.saturating_sub(size_of::<usize>() - 1)).step_by(size_of::<usize>());
    // SAFETY: the caller's promise.
    places.map(|place| unsafe { (place as *const usize).read_unaligned() })
}

impl Checker {
    #[cold]
    fn place_block(&self, bytes: usize, element: usize) -> Option<*mut c_void> {
        let is_wanted = [Kind::OutOfBounds, Kind::StalePointer, Kind::Leak].iter().any(|&kind| self.wants(kind));
        if !is_wanted || bytes >= 1 << 32 || live_in_process() >= LIVE_LIMIT || !self.attends(element) {
            return None;
        }
        let site = Site::caller();
        self.libraries.refresh();
        let routine = self.running.borrow().last()?.address;
        if ![site.0[0], routine].iter().all(|&code| self.redirect_allocator(code)) {
            return None;
        }
        ANY_PLACED.store(true, Relaxed);
        let data = self.pages.place_block(bytes, LEAD, self.layout(), site)? as *mut u8;
        self.charge_for_pages();
        // SAFETY: the lead is part of the fresh pages.
        unsafe {
            data.sub(LEAD).cast::<usize>().write_unaligned(bytes);
            set_canary(data);
        }
        if matches!(element, 4 | 8) || self.settings.borrow().guards_front {
            self.watch_start(data.addr());
        }
        Some(data.cast())
    }

    /// Says whether the library that holds `code` can now free a placed block.
    fn redirect_allocator(&self, code: usize) -> bool {
        let Some(library) = self.library_of(code) else { return false };
        let redirect = |(name, slot)| {
            let function = if name == "free" { free_block as *const () } else { resize_block as *const () };
            // SAFETY: the library is running, and these functions pass on each block that is not theirs.
            unsafe { library.loaded.redirect(slot, function) }
        };
        let slots = || library.loaded.slots(&["free", "realloc"]);
        *library.is_redirected.get_or_init(|| slots().is_some_and(|slots| slots.into_iter().all(redirect)))
    }

    fn retire_block(&self, address: usize) {
        let (site, Some(record)) = (Site::caller(), self.pages.find(address)) else { return };
        let places = [("freed at", site), ("allocated at", record.born)];
        if let Some(died) = record.died {
            let problem = format!("{} was freed twice", record.describe());
            return self.report(Kind::StalePointer, &problem, &[places[0], places[1], ("first freed at", died.site)]);
        } else if !matches!(record.content, Content::Block(_)) || address != record.data_start() {
            let problem = format!("a pointer into {} was freed", record.describe());
            return self.report(Kind::OutOfBounds, &problem, &places);
        }
        self.judge_faults();
        self.watch.drop_at(address);
        self.check_start(&record, || site);
        self.orphans.abandoned.borrow_mut().remove(&address);
        self.orphans.owned.borrow_mut().remove(&address);
        self.pages.free_block(&record, &self.watch, site);
    }

    /// Told that an error ends the routine, whose blocks lie from the address `start` on.
    pub(super) fn abandon_blocks(&self, start: usize) {
        let blocks = self.pages.blocks_from(start);
        if !blocks.is_empty() && self.wants(Kind::Leak) && !self.findings.is_pending() {
            let (abandoned, occasion) = (&mut *self.orphans.abandoned.borrow_mut(), self.occasion());
            blocks.iter().for_each(|block| _ = abandoned.entry(block.data_start()).or_insert_with(|| occasion.clone()));
        }
    }

    /// An abandoned block has leaked if it is not freed, and no variable, external pointer or other block leads to it.
    pub(super) fn report_leaks(&self) {
        if self.orphans.abandoned.borrow().is_empty() {
            return;
        }
        self.host.collect_and_finalize();
        let mut lost = self.orphans.abandoned.take();
        let blocks = self.pages.blocks_from(0);
        let data = |block: &Record| (block.data_start()..block.object.end, block.data_start());
        let mut pending: Vec<_> =
            blocks.iter().filter(|block| !lost.contains_key(&block.data_start())).map(data).collect();
        for library in self.libraries.all() {
            pending
                .extend(library.loaded.variables().iter().map(|part| (part.clone(), part.start.next_multiple_of(8))));
        }
        let mut pointers = Vec::from_iter(self.orphans.owned.borrow().iter().copied());
        while !pointers.is_empty() || !pending.is_empty() {
            // SAFETY: live blocks, and the variables of loaded libraries.
            pointers.extend(pending.drain(..).flat_map(|(memory, start)| unsafe { words(memory, start) }));
            let held =
                pointers.drain(..).filter(|&word| self.pages.contains(word)).filter_map(|word| self.pages.find(word));
            pending.extend(held.filter(|block| lost.remove(&block.data_start()).is_some()).map(|block| data(&block)));
        }
        for block in &blocks {
            if let Some(occasion) = lost.get(&block.data_start()) {
                let problem = format!("{} was lost when an error left the routine", block.describe());
                self.report_on(occasion, Kind::Leak, &problem, &[("allocated at", block.born)]);
                self.findings.forget_pending();
            }
        }
    }
}
