//! The table that keeps each string once: open addressing, with each hash beside its object.
//!
//! A lookup in a large table costs what its cache and TLB misses cost. So a byte of each hash is kept
//! apart, where it stays in the cache. Those bytes alone show that a text is new.

use super::Sexp;
use super::ages::Ages;
use super::collect::Extent;
use super::mapping::{HUGE_PAGE, Mapping};
use std::hash::{BuildHasher, Hasher};

const SMALLEST: usize = 8192;

const FREE: u8 = 0;

#[derive(Clone, Copy)]
struct Entry {
    object: Sexp,
    hash: u64,
}

pub(super) struct InternTable {
    /// The entries, and then a tag for each.
    memory: Mapping,
    /// A power of two, at least twice the number of members.
    size: usize,
    /// The entries again, oldest first, so that a collection reads memory in order and skips no gaps.
    members: Vec<Entry>,
    ages: Ages,
}

#[inline]
pub(super) fn hash_bytes(bytes: &[u8]) -> u64 {
    let mut hasher = foldhash::fast::FixedState::default().build_hasher();
    hasher.write(bytes);
    hasher.finish()
}

#[inline(always)]
fn tag_of(hash: u64) -> u8 {
    ((hash >> 56) as u8).max(FREE + 1)
}

const fn bytes_for(size: usize) -> usize {
    size * (size_of::<Entry>() + 1)
}

impl InternTable {
    pub fn new() -> Self {
        Self { members: Vec::with_capacity(SMALLEST / 2), ..Self::with_size(SMALLEST) }
    }

    fn with_size(size: usize) -> Self {
        let bytes = bytes_for(size);
        let memory = Mapping::new(bytes, bytes >= 4 * HUGE_PAGE).map(|memory| memory.populated(bytes));
        Self {
            memory: memory.unwrap_or_else(|| error!("cannot allocate the table of strings").raise()),
            size,
            members: Vec::new(),
            ages: Ages::default(),
        }
    }

    #[inline(always)]
    fn entries(&self) -> &[Entry] {
        // SAFETY: the mapping has this size, and starts as zeros.
        unsafe { std::slice::from_raw_parts(self.memory.start().cast(), self.size) }
    }

    #[inline(always)]
    fn entries_mut(&mut self) -> &mut [Entry] {
        // SAFETY: as above.
        unsafe { std::slice::from_raw_parts_mut(self.memory.start().cast(), self.size) }
    }

    #[inline(always)]
    fn tags(&self) -> &[u8] {
        // SAFETY: as above.
        unsafe { std::slice::from_raw_parts(self.entries().as_ptr_range().end.cast(), self.size) }
    }

    #[inline(always)]
    fn tags_mut(&mut self) -> &mut [u8] {
        // SAFETY: as above.
        unsafe { std::slice::from_raw_parts_mut(self.memory.start().add(self.size * size_of::<Entry>()), self.size) }
    }

    /// The position of the first entry with this hash that `is_wanted` accepts, or else of the free one after them.
    #[inline(always)]
    fn probe(&self, hash: u64, is_wanted: impl Fn(Sexp) -> bool) -> Result<usize, usize> {
        let mut position = hash as usize & (self.size - 1);
        loop {
            let (tag, entry) = (self.tags()[position], &self.entries()[position]);
            if tag == FREE {
                return Err(position);
            } else if tag == tag_of(hash) && entry.hash == hash && is_wanted(entry.object) {
                return Ok(position);
            }
            position = (position + 1) & (self.size - 1);
        }
    }

    #[inline(always)]
    pub fn find(&self, hash: u64, is_wanted: impl Fn(Sexp) -> bool) -> Option<Sexp> {
        crate::processor::prefetch(&self.entries()[hash as usize & (self.size - 1)]);
        self.probe(hash, is_wanted).ok().map(|position| self.entries()[position].object)
    }

    #[inline]
    pub fn outgrows_cache(&self) -> bool {
        bytes_for(self.size) > 2 << 20
    }

    /// Starts the cache miss of a lookup that is soon to come.
    #[inline]
    pub fn prefetch(&self, hash: u64) {
        crate::processor::prefetch(&self.tags()[hash as usize & (self.size - 1)]);
        crate::processor::prefetch(&self.entries()[hash as usize & (self.size - 1)]);
    }

    /// Adds an object that is not there yet.
    #[inline]
    pub fn insert(&mut self, hash: u64, object: Sexp) {
        if 2 * self.members.len() >= self.size {
            self.resize(2 * self.size);
        }
        self.place(Entry { object, hash });
        self.members.push(Entry { object, hash });
    }

    #[inline(always)]
    fn place(&mut self, entry: Entry) {
        let mut position = entry.hash as usize & (self.size - 1);
        while self.tags()[position] != FREE {
            position = (position + 1) & (self.size - 1);
        }
        self.tags_mut()[position] = tag_of(entry.hash);
        self.entries_mut()[position] = entry;
    }

    /// Frees an entry, and places the rest of its run again to close the gap.
    fn remove(&mut self, Entry { object, hash }: Entry) {
        let Ok(mut position) = self.probe(hash, |candidate| candidate == object) else { return };
        self.tags_mut()[position] = FREE;
        loop {
            position = (position + 1) & (self.size - 1);
            if std::mem::replace(&mut self.tags_mut()[position], FREE) == FREE {
                return;
            }
            self.place(self.entries()[position]);
        }
    }

    #[cold]
    fn resize(&mut self, size: usize) {
        let mut resized = Self::with_size(size);
        self.members.iter().for_each(|&entry| resized.place(entry));
        if self.members.try_reserve_exact((size / 2).saturating_sub(self.members.len())).is_err() {
            error!("cannot allocate the table of strings").raise();
        }
        resized.members = std::mem::take(&mut self.members);
        resized.ages = self.ages;
        resized.members.shrink_to(size / 2);
        *self = resized;
    }

    /// Drops `objects`, which are in the order of their addresses and are mostly among the newest.
    pub fn remove_all(&mut self, objects: &[Sexp]) {
        let is_given = |entry: &Entry| objects.binary_search_by_key(&entry.object.address(), |x| x.address()).is_ok();
        let found = (0..self.members.len()).rev().filter(|&index| is_given(&self.members[index]));
        let found: Vec<usize> = found.take(objects.len()).collect();
        let Some(&first) = found.last() else { return };
        self.ages.remove(&found);
        let dropped: Vec<Entry> = self.members.extract_if(first.., |entry| is_given(entry)).collect();
        dropped.into_iter().for_each(|entry| self.remove(entry));
    }

    /// Drops the objects that the collector did not reach.
    pub fn sweep(&mut self, extent: Extent, tenures: bool) {
        // The count before the sweep says how much room the program uses between collections.
        let used = self.members.len().max(SMALLEST);
        let dead: Vec<Entry> =
            self.members.extract_if(self.ages.first_of(extent).., |entry| !entry.object.is_marked()).collect();
        self.ages.advance(self.members.len(), tenures);
        if self.size > 16 * used {
            self.resize((4 * used).next_power_of_two());
        } else if 2 * dead.len() > self.members.len() + self.size / 128 {
            self.tags_mut().fill(FREE);
            (0..self.members.len()).for_each(|index| self.place(self.members[index]));
        } else {
            for (index, &entry) in dead.iter().enumerate() {
                dead.get(index + 8).inspect(|later| self.prefetch(later.hash));
                self.remove(entry);
            }
        }
    }
}
