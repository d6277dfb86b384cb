//! The table behind strings and symbols.
//!
//! A lookup in a large table costs what its cache and TLB misses cost. A new string reads only the table's control
//! bytes, which stay in the cache, and the entries of a large table lie on huge pages.

use super::Sexp;
use super::large::{HUGE_PAGE, advise_huge_pages};
use allocator_api2::alloc::{AllocError, Allocator, Global, Layout};
use hashbrown::HashTable;
use std::hash::{BuildHasher, Hasher};
use std::ptr::NonNull;

const SMALLEST: usize = 800;

/// The hash is kept so that growing does not touch the objects.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Entry {
    object: Sexp,
    hash: u32,
}

pub(super) struct InternTable(HashTable<Entry, PageAware>);

#[inline]
pub(super) fn hash_bytes(bytes: &[u8]) -> u32 {
    let mut hasher = foldhash::fast::FixedState::default().build_hasher();
    hasher.write(bytes);
    hasher.finish() as u32
}

/// The table takes positions from the low bits of a hash, and control bytes from the high ones.
#[inline(always)]
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Default for InternTable {
    fn default() -> Self {
        Self(HashTable::with_capacity_in(SMALLEST, PageAware))
    }
}

impl InternTable {
    #[inline(always)]
    pub fn find(&self, hash: u32, is_wanted: impl Fn(Sexp) -> bool) -> Option<Sexp> {
        self.0.find(widened(hash), |entry| entry.hash == hash && is_wanted(entry.object)).map(|entry| entry.object)
    }

    /// Adds an object that is not there yet.
    #[inline]
    pub fn insert(&mut self, hash: u32, object: Sexp) {
        if self.0.try_reserve(1, |entry| widened(entry.hash)).is_err() {
            error!("cannot allocate the table of strings").raise();
        }
        self.0.insert_unique(widened(hash), Entry { object, hash }, |entry| widened(entry.hash));
    }

    pub fn iter(&self) -> impl Iterator<Item = Sexp> {
        self.0.iter().map(|entry| entry.object)
    }

    /// Drops the objects that the collector did not reach.
    pub fn sweep(&mut self) {
        // The count before the sweep says how much room the program uses between collections.
        let used = self.0.len().max(SMALLEST);
        self.0.retain(|entry| entry.object.is_marked());
        if self.0.allocation_size() > 16 * used * size_of::<Entry>() {
            self.0.shrink_to(2 * used, |entry| widened(entry.hash));
        }
    }
}

/// The global allocator, with huge pages for large blocks.
#[derive(Clone, Copy)]
struct PageAware;

// SAFETY: every block is the global allocator's.
unsafe impl Allocator for PageAware {
    fn allocate(&self, layout: Layout) -> Result<NonNull<[u8]>, AllocError> {
        let block = Global.allocate(layout)?;
        if layout.size() >= 2 * HUGE_PAGE {
            advise_huge_pages(block.as_ptr().cast(), layout.size());
        }
        Ok(block)
    }

    unsafe fn deallocate(&self, block: NonNull<u8>, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { Global.deallocate(block, layout) }
    }
}
