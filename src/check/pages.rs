//! Objects that each end at an inaccessible page, and become inaccessible themselves when they die.

use super::signals::{self, Fault};
use super::sites::Site;
use super::watch::Watch;
use crate::guard::Result;
use crate::heap::Mark;
use crate::heap::{Place, Sexp, Type};
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// How many addresses to set aside, if there is room. None is used twice, so a fault always names the right object.
const ARENA_SIZES: [usize; 3] = [1 << 40, 1 << 36, 1 << 33];
/// The inaccessible bytes before an object's pages, and the least after them.
const GUARDS: (usize, usize) = (16 << 10, 48 << 10);
/// Each live object takes two of the process's 65,530 mappings.
pub const LIVE_LIMIT: usize = 20_000;
static PAGED_OBJECTS: AtomicUsize = AtomicUsize::new(0);
/// How many dead objects keep their record and their contents, and in how many bytes.
const QUARANTINE: (usize, usize) = (4096, 256 << 20);

#[derive(Clone)]
pub struct Record {
    /// If it ends where its pages do, its header is only as aligned as its elements.
    pub object: Range<usize>,
    pub pages: Range<usize>,
    /// The pages with their guards.
    extent: Range<usize>,
    pub ty: Type,
    /// For an `R_alloc` block, its size.
    pub transient: Option<usize>,
    pub born: Site,
    pub died: Option<Site>,
}

#[derive(Clone, Copy)]
#[repr(i32)]
pub enum Access {
    Closed = libc::PROT_NONE,
    Read = libc::PROT_READ,
    Open = libc::PROT_READ | libc::PROT_WRITE,
}

/// A record with the object's mark byte, which outlives its pages' protection.
type Entry = (Record, Box<Mark>);

#[derive(Default)]
pub struct Pages {
    arena: OnceCell<Range<usize>>,
    used: Cell<usize>,
    /// In the order of their addresses.
    live: RefCell<Vec<Entry>>,
    dead: RefCell<VecDeque<Entry>>,
    dead_bytes: Cell<usize>,
}

pub fn page_size() -> usize {
    // SAFETY: this only reads a constant.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// Maps inaccessible memory, over what is at `start` unless that is 0.
fn reserve(start: usize, size: usize) -> Option<usize> {
    let kind =
        libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE | if start == 0 { 0 } else { libc::MAP_FIXED };
    // SAFETY: a fixed address is within the arena, and its objects are dead.
    let address = unsafe { libc::mmap(start as *mut _, size, libc::PROT_NONE, kind, -1, 0) };
    (address != libc::MAP_FAILED).then_some(address as usize)
}

pub fn set_access(pages: &Range<usize>, access: Access) -> bool {
    // SAFETY: the pages are within the arena.
    unsafe { libc::mprotect(pages.start as *mut _, pages.len(), access as i32) == 0 }
}

/// Lets the access at `address` through, so that the code can go on to where it can be stopped.
pub fn reopen(address: usize) -> bool {
    let start = address - address % page_size();
    set_access(&(start..start + page_size()), Access::Open)
}

/// How many objects have pages, in all runtimes.
pub fn live_in_process() -> usize {
    PAGED_OBJECTS.load(Relaxed)
}

impl Pages {
    /// Sets the addresses aside, and takes their faults.
    pub fn prepare(&self) -> Result<()> {
        if self.arena.get().is_none() {
            let arena = ARENA_SIZES.iter().find_map(|&size| reserve(0, size).map(|base| base..base + size));
            let arena = arena.ok_or_else(|| error!("the checking mode needs 8 GB of addresses: see ulimit -v"))?;
            signals::catch(self.arena.get_or_init(|| arena).clone());
        }
        Ok(())
    }

    /// Objects that need not be `flush` with a wide guard are close together and staggered, which suits the caches.
    pub fn place(&self, ty: Type, bytes: usize, flush: bool, born: Site) -> Option<(Place, usize)> {
        let (size, arena) = (bytes.next_multiple_of(page_size()), self.arena.get()?);
        let (before, after) = if flush { (GUARDS.0, size.max(GUARDS.1)) } else { (0, page_size()) };
        let start = arena.start + self.used.get() + before;
        let (pages, end) = (start..start + size, start + size + after);
        let extent = start - before..end;
        (end <= arena.end && set_access(&pages, Access::Open)).then(|| self.used.set(end - arena.start))?;
        let stagger = PAGED_OBJECTS.fetch_add(1, Relaxed) * 64 % (size - bytes + 1);
        let start = start + if flush { size - bytes } else { stagger & !15 };
        let record = Record { object: start..start + bytes, pages, extent, ty, transient: None, born, died: None };
        let live = &mut *self.live.borrow_mut();
        Some(((start as *mut u8, &raw const *live.push_mut((record, Box::default())).1), size))
    }

    fn position(&self, address: usize) -> Option<usize> {
        let live = self.live.try_borrow().ok()?;
        let index = live.partition_point(|(record, _)| record.extent.start <= address).checked_sub(1)?;
        (address < live[index].0.extent.end).then_some(index)
    }

    /// Notes that `block` is for `R_alloc`, and says whether it has pages of its own.
    pub fn mark_transient(&self, block: Sexp, bytes: usize) -> bool {
        self.position(block.address()).map(|index| self.live.borrow_mut()[index].0.transient = Some(bytes)).is_some()
    }

    pub fn contains(&self, address: usize) -> bool {
        self.arena.get().is_some_and(|arena| arena.contains(&address))
    }

    pub fn faults_of_workers(&self) -> Vec<(Fault, Site)> {
        self.arena.get().map(signals::faults_of_workers).unwrap_or_default()
    }

    /// The object whose pages or guards hold `address`.
    pub fn find(&self, address: usize) -> Option<Record> {
        let holds = |(record, _): &&Entry| record.extent.contains(&address);
        let live = self.position(address).map(|index| self.live.borrow()[index].0.clone());
        let dead = || self.dead.try_borrow().ok()?.iter().find(holds).map(|(record, _)| record.clone());
        live.or_else(|| self.contains(address).then(dead)?)
    }

    pub fn find_live(&self, is_wanted: impl Fn(&Record) -> bool) -> Option<Record> {
        self.live.borrow().iter().map(|(record, _)| record).find(|record| is_wanted(record)).cloned()
    }

    pub fn visit(&self, visit: &mut dyn FnMut(Sexp, &Mark)) {
        // SAFETY: the record of a live object has its address.
        self.live
            .borrow()
            .iter()
            .for_each(|(record, mark)| visit(unsafe { Sexp::from_address(record.object.start) }, mark));
    }

    /// Buries the unmarked objects, and gives the bytes of the rest.
    pub fn sweep(&self, watch: &Watch, site: impl Fn() -> Site) -> usize {
        let dead: Vec<Entry> = self.live.borrow_mut().extract_if(.., |(_, mark)| !mark.is_live()).collect();
        self.bury(dead, watch, site);
        self.live.borrow().iter().map(|(record, _)| record.pages.len()).sum()
    }

    pub fn release(&self, blocks: &[Sexp], watch: &Watch, site: impl Fn() -> Site) {
        let dead = blocks
            .iter()
            .rev()
            .filter_map(|block| self.position(block.address()).map(|index| self.live.borrow_mut().remove(index)));
        self.bury(dead.collect(), watch, site);
    }

    fn bury(&self, entries: Vec<Entry>, watch: &Watch, site: impl Fn() -> Site) {
        let (dead, died) = (&mut *self.dead.borrow_mut(), (!entries.is_empty()).then(site));
        PAGED_OBJECTS.fetch_sub(entries.len(), Relaxed);
        for (record, mark) in entries {
            watch.drop_at(record.pages.start);
            set_access(&record.pages, Access::Closed);
            self.dead_bytes.set(self.dead_bytes.get() + record.pages.len());
            dead.push_back((Record { died, ..record }, mark));
        }
        // Records leave in batches, so that neighbours share one call to the kernel.
        if dead.len() > 2 * QUARANTINE.0 || self.dead_bytes.get() > QUARANTINE.1 {
            let mut forgotten: Vec<_> = dead.drain(..dead.len() / 2).map(|(record, _)| record).collect();
            self.dead_bytes
                .set(self.dead_bytes.get() - forgotten.iter().map(|record| record.pages.len()).sum::<usize>());
            forgotten.sort_unstable_by_key(|record| record.pages.start);
            for run in forgotten.chunk_by(|before, after| before.extent.end == after.extent.start) {
                reserve(run[0].extent.start, run[run.len() - 1].extent.end - run[0].extent.start);
            }
        }
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        if let Some(arena) = self.arena.get() {
            PAGED_OBJECTS.fetch_sub(self.live.get_mut().len(), Relaxed);
            signals::forget(arena);
            // SAFETY: the arena is ours, and its heap is going.
            unsafe { libc::munmap(arena.start as *mut _, arena.len()) };
        }
    }
}
