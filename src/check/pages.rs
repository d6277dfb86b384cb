//! Objects that each end at an inaccessible page, and become inaccessible themselves when they die.

use super::records::{Access, Allocator, Content, Death, HEADER, Record, set_access};
use super::signals::Arena;
use super::sites::Site;
use super::watch::Watch;
use crate::guard::Result;
use crate::heap::{Mark, Place, Sexp};
use crate::processor::page_size;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, VecDeque};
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

#[derive(Clone, Copy)]
pub enum Layout {
    /// Close together and staggered, which suits the caches.
    Packed,
    /// Ending at a wide guard.
    Back,
    /// With the data starting at a page's edge, so that all before it can be closed.
    Front,
}

/// A record with the object's mark byte, which outlives its pages' protection.
type Entry = Box<(Record, Mark)>;

#[derive(Default)]
pub struct Pages {
    arena: OnceCell<(Range<usize>, &'static Arena)>,
    used: Cell<usize>,
    /// In the order of their addresses.
    live: RefCell<Vec<Entry>>,
    /// The live blocks, by where their extents start.
    blocks: RefCell<BTreeMap<usize, Record>>,
    dead: RefCell<VecDeque<Entry>>,
    dead_bytes: Cell<usize>,
    /// No record below this address has been kept for certain.
    forgotten_end: Cell<usize>,
}

/// Maps inaccessible memory, over what is at `start` unless that is 0.
fn reserve(start: usize, size: usize) -> Option<usize> {
    let kind =
        libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE | if start == 0 { 0 } else { libc::MAP_FIXED };
    // SAFETY: a fixed address is within the arena, and its objects are dead.
    let address = unsafe { libc::mmap(start as *mut _, size, libc::PROT_NONE, kind, -1, 0) };
    (address != libc::MAP_FAILED).then_some(address as usize)
}

/// How many objects have pages, in all runtimes.
pub fn live_in_process() -> usize {
    PAGED_OBJECTS.load(Relaxed)
}

impl Record {
    /// Only for a live one that is not a block.
    fn as_object(&self) -> Sexp {
        // SAFETY: the record of a live object has its address.
        unsafe { Sexp::from_address(self.object.start) }
    }
}

impl Pages {
    /// Sets the addresses aside, and takes their faults.
    pub fn prepare(&self) -> Result<()> {
        if self.arena.get().is_none() {
            let addresses = ARENA_SIZES.iter().find_map(|&size| reserve(0, size).map(|base| base..base + size));
            let addresses =
                addresses.ok_or_else(|| error!("the checking mode needs 8 GB of addresses: see ulimit -v"))?;
            let arena = Arena::register(&addresses).ok_or_else(|| error!("too many runtimes are being checked"))?;
            self.arena.get_or_init(|| (addresses, arena));
        }
        Ok(())
    }

    #[inline]
    pub fn arena(&self) -> Option<&'static Arena> {
        self.arena.get().map(|arena| arena.1)
    }

    /// All that is placed from now on lies at or after this address.
    pub fn next_address(&self) -> usize {
        self.arena.get().map_or(0, |arena| arena.0.start + self.used.get())
    }

    /// Opens pages for `bytes`, of which the first `lead` come before the data.
    fn open(&self, content: Content, bytes: usize, lead: usize, layout: Layout, born: Site) -> Option<Record> {
        let padding = if matches!(layout, Layout::Front) { page_size() - lead } else { 0 };
        let size = (padding + bytes).next_multiple_of(page_size());
        let guards = if matches!(layout, Layout::Packed) { [0, 1] } else { [GUARDS.0, size.max(GUARDS.1)] };
        let [before, after] = guards.map(|guard| guard.next_multiple_of(page_size()));
        let extent = self.next_address()..self.next_address() + before + size + after;
        let pages = extent.start + before..extent.start + before + size;
        (extent.end <= self.arena.get()?.0.end && set_access(&pages, Access::Open)).then_some(())?;
        self.used.set(self.used.get() + extent.len());
        let count = PAGED_OBJECTS.fetch_add(1, Relaxed);
        let offset = match layout {
            Layout::Packed => (count * 64 % (size - bytes + 1)) & !15,
            Layout::Back => size - bytes,
            Layout::Front => padding,
        };
        let object = pages.start + offset..pages.start + offset + bytes;
        Some(Record {
            object,
            pages,
            extent,
            content,
            born,
            is_dead: false,
            death: Death::default(),
            is_revived: false,
        })
    }

    pub fn place(&self, content: Content, bytes: usize, layout: Layout, born: Site) -> Option<Place> {
        let lead = if let Content::Transient(data) = content { bytes - data } else { HEADER };
        let record = self.open(content, bytes, lead, layout, born)?;
        let live = &mut *self.live.borrow_mut();
        live.push(Box::new((record, Mark::default())));
        let (record, mark) = &**live.last()?;
        Some((record.object.start as *mut u8, mark))
    }

    /// Gives where the zeroed data starts.
    pub fn place_block(
        &self,
        bytes: usize,
        allocator: Allocator,
        lead: usize,
        layout: Layout,
        born: Site,
    ) -> Option<usize> {
        let record = self.open(Content::Block(bytes, allocator), lead + bytes, lead, layout, born)?;
        Some(self.blocks.borrow_mut().entry(record.extent.start).or_insert(record).data_start())
    }

    pub fn free_block(&self, record: &Record, watch: &Watch, site: Site) {
        let freed = self.blocks.borrow_mut().remove(&record.extent.start);
        let entries = freed.into_iter().map(|record| Box::new((record, Mark::default())));
        self.bury(entries.collect(), watch, || Death { site, collections: 0 });
    }

    pub fn blocks_from(&self, address: usize) -> Vec<Record> {
        self.blocks.borrow().range(address..).map(|(_, record)| record.clone()).collect()
    }

    /// The index of the first live object at or after `address`.
    fn first_from(&self, address: usize) -> usize {
        self.live.borrow().partition_point(|entry| entry.0.extent.end <= address)
    }

    #[inline]
    pub fn contains(&self, address: usize) -> bool {
        self.arena.get().is_some_and(|arena| arena.0.contains(&address))
    }

    /// The object or block whose pages or guards hold `address`.
    pub fn find(&self, address: usize) -> Option<Record> {
        self.contains(address).then_some(())?;
        let holding = |record: &Record| record.extent.contains(&address).then(|| record.clone());
        let live = self.live.borrow().get(self.first_from(address)).and_then(|entry| holding(&entry.0));
        live.or_else(|| holding(self.blocks.borrow().range(..=address).next_back()?.1))
            .or_else(|| self.dead.borrow().iter().rev().find_map(|entry| holding(&entry.0)))
    }

    /// Whether an object that has no record any more may have been at `address`.
    pub fn may_have_held(&self, address: usize) -> bool {
        address < self.forgotten_end.get()
    }

    pub fn addresses(&self) -> Option<Range<usize>> {
        self.arena.get().map(|arena| arena.0.clone())
    }

    /// The first that `is_wanted` among the newest `count` live objects from `address` on.
    pub fn find_recent(&self, address: usize, count: usize, is_wanted: impl Fn(&Record) -> bool) -> Option<Record> {
        let live = self.live.borrow();
        let recent = live[self.first_from(address)..].iter().rev().take(count);
        recent.map(|entry| &entry.0).find(|record| is_wanted(record)).cloned()
    }

    pub fn visit(&self, visit: &mut dyn FnMut(Sexp, &Mark)) {
        self.live.borrow().iter().for_each(|entry| visit(entry.0.as_object(), &entry.1));
    }

    /// The objects from `address` on that a probe may find dead, in the order of their addresses.
    pub fn suspects(&self, address: usize, with_old: bool) -> Vec<Sexp> {
        let is_suspect = |(record, mark): &(Record, Mark)| {
            matches!(record.content, Content::Object(..)) && !record.is_revived && (with_old || !mark.is_live())
        };
        let live = self.live.borrow();
        live[self.first_from(address)..]
            .iter()
            .filter(|entry| is_suspect(entry))
            .map(|entry| entry.0.as_object())
            .collect()
    }

    /// Buries the unmarked objects, and gives the bytes of the rest.
    pub fn sweep(&self, watch: &Watch, death: impl Fn() -> Death) -> usize {
        let dead: Vec<Entry> = self.live.borrow_mut().extract_if(.., |entry| !entry.1.is_live()).collect();
        self.bury(dead, watch, death);
        self.live.borrow().iter().map(|entry| entry.0.object.len()).sum()
    }

    /// `objects` are in the order of their addresses. Those without pages are left alone.
    pub fn bury_objects(&self, objects: &[Sexp], watch: &Watch, death: impl Fn() -> Death) {
        let Some(first) = objects.iter().find(|x| self.contains(x.address())) else { return };
        let is_dead = |entry: &mut Entry| objects.binary_search_by_key(&entry.0.object.start, |x| x.address()).is_ok();
        let first = self.first_from(first.address());
        let dead = self.live.borrow_mut().extract_if(first.., is_dead).collect();
        self.bury(dead, watch, death);
    }

    /// Makes the dead object at `address` live again, if there is one.
    pub fn revive(&self, address: usize) -> Option<Sexp> {
        self.find(address)?.died()?;
        let index = self.dead.borrow().iter().rposition(|entry| entry.0.object.start == address)?;
        let mut entry = self.dead.borrow_mut().remove(index)?;
        (entry.0.is_dead, entry.0.is_revived) = (false, true);
        set_access(&entry.0.pages, Access::Open);
        PAGED_OBJECTS.fetch_add(1, Relaxed);
        self.dead_bytes.set(self.dead_bytes.get() - entry.0.pages.len());
        let (x, index) = (entry.0.as_object(), self.first_from(address));
        self.live.borrow_mut().insert(index, entry);
        Some(x)
    }

    fn bury(&self, entries: Vec<Entry>, watch: &Watch, death: impl Fn() -> Death) {
        let (dead, death) = (&mut *self.dead.borrow_mut(), (!entries.is_empty()).then(death).unwrap_or_default());
        PAGED_OBJECTS.fetch_sub(entries.len(), Relaxed);
        entries.iter().for_each(|entry| watch.forget(entry.0.pages.start));
        // Neighbours share one call to the kernel.
        for run in entries.chunk_by(|before, after| before.0.extent.end == after.0.extent.start) {
            set_access(&(run[0].0.pages.start..run[run.len() - 1].0.pages.end), Access::Closed);
        }
        for mut entry in entries {
            self.dead_bytes.set(self.dead_bytes.get() + entry.0.pages.len());
            (entry.0.is_dead, entry.0.death) = (true, death);
            dead.push_back(entry);
        }
        if dead.len() > 2 * QUARANTINE.0 || self.dead_bytes.get() > QUARANTINE.1 {
            let mut forgotten: Vec<_> = dead.drain(..dead.len() / 2).collect();
            self.dead_bytes
                .set(self.dead_bytes.get() - forgotten.iter().map(|entry| entry.0.pages.len()).sum::<usize>());
            forgotten.sort_unstable_by_key(|entry| entry.0.pages.start);
            self.forgotten_end.update(|end| end.max(forgotten.last().map_or(0, |entry| entry.0.extent.end)));
            for run in forgotten.chunk_by(|before, after| before.0.extent.end == after.0.extent.start) {
                reserve(run[0].0.extent.start, run[run.len() - 1].0.extent.end - run[0].0.extent.start);
            }
        }
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        let Some((addresses, arena)) = self.arena.get() else { return };
        PAGED_OBJECTS.fetch_sub(self.live.get_mut().len(), Relaxed);
        // A library that outlives the runtime may still use its blocks.
        if self.blocks.get_mut().is_empty() {
            arena.forget();
            // SAFETY: the arena is ours, and its heap is going.
            unsafe { libc::munmap(addresses.start as *mut _, addresses.len()) };
        }
    }
}
