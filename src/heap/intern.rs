//! The table behind strings and symbols: open addressing, with each hash beside its object.
//!
//! A lookup in a large table costs what its cache and TLB misses cost. This one has a single miss, on a huge page.

use super::Sexp;
use super::large::{HUGE_PAGE, Mapping};
use std::hash::{BuildHasher, Hasher};

const SMALLEST: usize = 1 << 11;

/// All zeros is a free entry.
#[derive(Clone, Copy)]
struct Entry {
    object: Sexp,
    hash: u64,
}

pub(super) struct InternTable {
    memory: Mapping,
    /// A power of two, at least twice `count`.
    size: usize,
    count: usize,
}

#[inline]
pub(super) fn hash_bytes(bytes: &[u8]) -> u64 {
    let mut hasher = foldhash::fast::FixedState::default().build_hasher();
    hasher.write(bytes);
    hasher.finish()
}

impl Default for InternTable {
    fn default() -> Self {
        Self::with_size(SMALLEST)
    }
}

impl InternTable {
    fn with_size(size: usize) -> Self {
        let bytes = size * size_of::<Entry>();
        let memory = Mapping::new(bytes, bytes >= HUGE_PAGE);
        Self {
            memory: memory.unwrap_or_else(|| error!("cannot allocate the table of strings").raise()),
            size,
            count: 0,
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

    /// The position of the first entry with this hash that `is_wanted` accepts, or else of the free one after them.
    #[inline(always)]
    fn probe(&self, hash: u64, is_wanted: impl Fn(Sexp) -> bool) -> usize {
        let mut position = hash as usize & (self.size - 1);
        loop {
            let entry = self.entries()[position];
            if entry.object.is_null_pointer() || (entry.hash == hash && is_wanted(entry.object)) {
                return position;
            }
            position = (position + 1) & (self.size - 1);
        }
    }

    #[inline(always)]
    pub fn find(&self, hash: u64, is_wanted: impl Fn(Sexp) -> bool) -> Option<Sexp> {
        Some(self.entries()[self.probe(hash, is_wanted)].object).filter(|object| !object.is_null_pointer())
    }

    /// Adds an object that is not there yet.
    #[inline]
    pub fn insert(&mut self, hash: u64, object: Sexp) {
        if 2 * self.count >= self.size {
            self.resize(2 * self.size);
        }
        self.place(Entry { object, hash });
        self.count += 1;
    }

    #[inline(always)]
    fn place(&mut self, entry: Entry) {
        let position = self.probe(entry.hash, |_| false);
        self.entries_mut()[position] = entry;
    }

    #[cold]
    fn resize(&mut self, size: usize) {
        let mut resized = Self::with_size(size);
        self.entries().iter().filter(|entry| !entry.object.is_null_pointer()).for_each(|&entry| resized.place(entry));
        resized.count = self.count;
        *self = resized;
    }

    /// Every collection does this, so it goes by sets of bits: a branch for each entry would be mispredicted.
    pub fn iter(&self) -> impl Iterator<Item = Sexp> {
        self.entries().as_chunks::<64>().0.iter().flat_map(|chunk| {
            let mut used =
                chunk.iter().rfold(0u64, |used, entry| used << 1 | u64::from(!entry.object.is_null_pointer()));
            std::iter::from_fn(move || {
                let entry = chunk.get(used.trailing_zeros() as usize)?;
                used &= used - 1;
                Some(entry.object)
            })
        })
    }

    /// Drops the objects that the collector did not reach.
    pub fn sweep(&mut self) {
        let before = self.count;
        if !self.iter().all(Sexp::is_marked) {
            self.remove_unmarked();
        }
        // The count before the sweep says how much room the program uses between collections.
        if self.size > 16 * before.max(SMALLEST) {
            self.resize((4 * before).max(SMALLEST).next_power_of_two());
        }
    }

    /// Going round from a free entry, each survivor after a removal in its run is placed again to close the gap.
    fn remove_unmarked(&mut self) {
        let (start, mut has_gap) = (self.probe(0, |_| false), false);
        for offset in 1..self.size {
            let position = (start + offset) & (self.size - 1);
            let entry = self.entries()[position];
            if entry.object.is_null_pointer() {
                has_gap = false;
            } else if !entry.object.is_marked() {
                self.entries_mut()[position].object = Sexp::NULL_POINTER;
                (self.count, has_gap) = (self.count - 1, true);
            } else if has_gap {
                self.entries_mut()[position].object = Sexp::NULL_POINTER;
                self.place(entry);
            }
        }
    }
}
