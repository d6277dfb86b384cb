//! Objects that each end at an inaccessible page, and become inaccessible themselves when they die.

use super::sites::Site;
use crate::heap::{Place, Sexp, Type};
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::ops::Range;

/// The addresses set aside. None is used twice, so a fault always names the right object.
const ARENA: usize = 64 << 30;
/// Each live object takes two of the process's 65,530 mappings.
pub const LIVE_LIMIT: usize = 20_000;
/// How many dead objects keep their record and their contents, and in how many bytes.
const QUARANTINE: (usize, usize) = (4096, 256 << 20);
/// Fills the bytes between an object's end and the next multiple of 8.
const CANARY: u8 = 0xA5;

#[derive(Clone)]
pub struct Record {
    pub object: Range<usize>,
    /// The object's pages. The guard page follows.
    pages: Range<usize>,
    pub ty: Type,
    /// For an `R_alloc` block, its size.
    pub transient: Option<usize>,
    pub born: Site,
    pub died: Option<Site>,
}

impl Record {
    fn slack(&self) -> &'static mut [u8] {
        // SAFETY: the last bytes of a live object's own pages, which nothing else in Rust refers to.
        unsafe { std::slice::from_raw_parts_mut(self.object.end as *mut u8, self.pages.end - self.object.end) }
    }
}

/// A record with the object's mark byte, which outlives its pages' protection.
type Entry = (Record, Box<Cell<u8>>);

#[derive(Default)]
pub struct Pages {
    arena: OnceCell<Option<usize>>,
    used: Cell<usize>,
    /// In the order of their addresses.
    live: RefCell<Vec<Entry>>,
    dead: RefCell<VecDeque<Entry>>,
    dead_bytes: Cell<usize>,
}

fn page_size() -> usize {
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

fn set_access(pages: &Range<usize>, is_open: bool) -> bool {
    let access = if is_open { libc::PROT_READ | libc::PROT_WRITE } else { libc::PROT_NONE };
    // SAFETY: the pages are within the arena.
    unsafe { libc::mprotect(pages.start as *mut _, pages.len(), access) == 0 }
}

impl Pages {
    pub fn live_count(&self) -> usize {
        self.live.borrow().len()
    }

    pub fn place(&self, ty: Type, bytes: usize, born: Site) -> Option<(Place, usize)> {
        let (size, base) = (bytes.next_multiple_of(page_size()), (*self.arena.get_or_init(|| reserve(0, ARENA)))?);
        let (pages, used) =
            (base + self.used.get()..base + self.used.get() + size, self.used.get() + size + page_size());
        (used <= ARENA && set_access(&pages, true)).then(|| self.used.set(used))?;
        let start = pages.end - bytes.next_multiple_of(8);
        let (record, mark) = (
            Record { object: start..start + bytes, pages, ty, transient: None, born, died: None },
            Box::new(Cell::new(0)),
        );
        record.slack().fill(CANARY);
        let live = &mut *self.live.borrow_mut();
        Some(((start as *mut u8, live.push_mut((record, mark)).1.as_ptr()), size))
    }

    fn position(&self, address: usize) -> Option<usize> {
        let live = self.live.try_borrow().ok()?;
        let index = live.partition_point(|(record, _)| record.pages.start <= address).checked_sub(1)?;
        (address < live[index].0.pages.end + page_size()).then_some(index)
    }

    /// Notes that `block` is for `R_alloc`, and says whether it has pages of its own.
    pub fn mark_transient(&self, block: Sexp, bytes: usize) -> bool {
        self.position(block.address()).map(|index| self.live.borrow_mut()[index].0.transient = Some(bytes)).is_some()
    }

    pub fn contains(&self, address: usize) -> bool {
        self.arena.get().copied().flatten().is_some_and(|base| (base..base + ARENA).contains(&address))
    }

    /// The object whose pages or guard page hold `address`.
    pub fn find(&self, address: usize) -> Option<Record> {
        let holds = |(record, _): &&Entry| (record.pages.start..record.pages.end + page_size()).contains(&address);
        let live = self.position(address).map(|index| self.live.borrow()[index].0.clone());
        live.or_else(|| self.dead.try_borrow().ok()?.iter().find(holds).map(|(record, _)| record.clone()))
    }

    /// Lets the access at `address` through, so that the code can go on to where it can be stopped.
    pub fn reopen(&self, address: usize) -> bool {
        let start = address - address % page_size();
        set_access(&(start..start + page_size()), true)
    }

    /// An object that was written past, by less than it takes to reach the guard page. Each is found once.
    pub fn overrun(&self) -> Option<Record> {
        let live = self.live.borrow();
        let (record, _) = live.iter().find(|(record, _)| record.slack().iter().any(|&byte| byte != CANARY))?;
        record.slack().fill(CANARY);
        Some(record.clone())
    }

    pub fn clear_marks(&self) {
        self.live.borrow().iter().for_each(|(_, mark)| mark.set(0));
    }

    /// Buries the unmarked objects, and gives the bytes of the rest.
    pub fn sweep(&self, site: impl Fn() -> Site) -> usize {
        let dead: Vec<Entry> = self.live.borrow_mut().extract_if(.., |(_, mark)| mark.get() == 0).collect();
        self.bury(dead, site);
        self.live.borrow().iter().map(|(record, _)| record.pages.len()).sum()
    }

    pub fn release(&self, blocks: &[Sexp], site: impl Fn() -> Site) {
        let dead = blocks
            .iter()
            .rev()
            .filter_map(|block| self.position(block.address()).map(|index| self.live.borrow_mut().remove(index)));
        self.bury(dead.collect(), site);
    }

    fn bury(&self, entries: Vec<Entry>, site: impl Fn() -> Site) {
        let (dead, died) = (&mut *self.dead.borrow_mut(), (!entries.is_empty()).then(site));
        for (record, mark) in entries {
            set_access(&record.pages, false);
            self.dead_bytes.set(self.dead_bytes.get() + record.pages.len());
            dead.push_back((Record { died, ..record }, mark));
        }
        // Records leave in batches, so that neighbours share one call to the kernel.
        if dead.len() > 2 * QUARANTINE.0 || self.dead_bytes.get() > QUARANTINE.1 {
            let mut forgotten: Vec<_> = dead.drain(..dead.len() / 2).map(|(record, _)| record.pages).collect();
            self.dead_bytes.set(self.dead_bytes.get() - forgotten.iter().map(Range::len).sum::<usize>());
            forgotten.sort_unstable_by_key(|pages| pages.start);
            for run in forgotten.chunk_by(|before, after| before.end + page_size() == after.start) {
                reserve(run[0].start, run[run.len() - 1].end - run[0].start);
            }
        }
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        if let Some(&Some(base)) = self.arena.get() {
            // SAFETY: the arena is ours, and its heap is going.
            unsafe { libc::munmap(base as *mut _, ARENA) };
        }
    }
}
