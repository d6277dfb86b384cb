//! When to collect, and how much memory may be used.

use super::Heap;
use super::collect::Extent;
use crate::guard::Result;
use std::cell::Cell;

/// The least that is allocated between collections. It keeps short-lived objects within the processor's cache.
const LEAST_BUDGET: usize = 768 << 10;
/// Most short runs end before their first collection.
const FIRST_BUDGET: usize = 2 << 20;
/// Under the verifier, collections come this often.
const VERIFIED_BUDGET: usize = 64 << 10;

pub(super) struct Pace {
    due: Cell<bool>,
    torture: Cell<bool>,
    /// The most bytes between collections that `gctorture2` allows.
    stride: Cell<usize>,
    pub verifies: Cell<bool>,
    /// Keeps `due` set, so that the checking mode hears of every safe point.
    watched: Cell<bool>,
    allocated: Cell<usize>,
    budget: Cell<usize>,
    limit: Cell<usize>,
    usage: Cell<Usage>,
}

/// What the last collection found. After a young one, old objects are counted though they may be dead.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub collections: usize,
    pub objects: usize,
    pub bytes: usize,
    pub peak_objects: usize,
    pub peak_bytes: usize,
    /// The size at which the next full collection starts.
    pub trigger_bytes: usize,
}

impl Pace {
    pub fn new() -> Self {
        Self {
            due: Cell::new(false),
            torture: Cell::new(false),
            stride: Cell::new(usize::MAX),
            verifies: Cell::new(false),
            watched: Cell::new(false),
            allocated: Cell::new(0),
            budget: Cell::new(FIRST_BUDGET),
            limit: Cell::new(usize::MAX),
            usage: Cell::new(Usage { trigger_bytes: 2 * FIRST_BUDGET, ..Usage::default() }),
        }
    }

    fn has_room(&self, bytes: usize) -> bool {
        let fits = (self.usage.get().bytes + self.allocated.get()).saturating_add(bytes) <= self.limit.get();
        if !fits {
            self.due.set(true);
            self.usage.set(Usage { trigger_bytes: 0, ..self.usage.get() });
        }
        fits
    }

    /// Accounts for an allocation, or refuses one that passes the memory limit.
    pub fn admit(&self, bytes: usize) -> bool {
        let fits = self.has_room(bytes);
        if fits {
            self.allocated.set(self.allocated.get() + bytes);
            self.due.set(self.due.get() || self.allocated.get() >= self.budget.get());
        }
        fits
    }

    pub fn needs_full_collection(&self) -> bool {
        // Torture is for objects that nothing protects, which only a full collection finds once they are old.
        let is_tortured = self.torture.get() && !self.usage.get().collections.is_multiple_of(4);
        is_tortured || self.usage.get().bytes + self.allocated.get() >= self.usage.get().trigger_bytes
    }

    /// Sets the next interval from what a collection marked, read again, and left in use.
    pub fn plan_next(&self, extent: Extent, marked: usize, rescanned: usize, bytes: usize) {
        let before = self.usage.get();
        let objects = marked + if extent == Extent::Young { before.objects } else { 0 };
        let room = self.limit.get().saturating_sub(bytes) / 4;
        // Each collection reads a byte for each cell of the heap, and the old vectors that may have changed.
        let budget = match self.verifies.get() {
            true => VERIFIED_BUDGET + objects,
            false => LEAST_BUDGET + (bytes / 12).min(3 << 20) + bytes / 32 + (rescanned * 32).min(bytes / 4),
        };
        // Marking costs in proportion to the number of objects, not their size, so that sets how much may pile up.
        let allowance = 2 * budget + (objects * 64).min(bytes / 3 + (4 << 20));
        self.usage.set(Usage {
            collections: before.collections + 1,
            objects,
            bytes,
            peak_objects: before.peak_objects.max(objects),
            peak_bytes: before.peak_bytes.max(before.bytes + self.allocated.get()).max(bytes),
            trigger_bytes: if extent == Extent::Full { bytes + allowance.min(room) } else { before.trigger_bytes },
        });
        self.budget.set(budget.min(room).min(self.stride.get()));
        self.allocated.set(0);
        self.due.set(self.torture.get() || self.watched.get());
    }
}

impl Heap {
    /// Whether the next safe point should collect.
    #[inline(always)]
    pub fn collection_is_due(&self) -> bool {
        self.pace.due.get()
    }

    /// Whether a collection that is due is also needed, rather than only a safe point being watched.
    pub fn collection_is_needed(&self) -> bool {
        !self.pace.watched.get() || self.pace.torture.get() || self.pace.allocated.get() >= self.pace.budget.get()
    }

    /// Makes every safe point take its slow path, or stops that.
    pub fn watch_safe_points(&self, on: bool) {
        self.pace.watched.set(true);
        self.pace.due.set(on || self.collection_is_needed());
        self.pace.watched.set(on);
    }

    pub fn usage(&self) -> Usage {
        self.pace.usage.get()
    }

    /// Makes every safe point collect, or stops that. Gives the previous setting.
    pub fn set_torture(&self, on: bool) -> bool {
        self.pace.due.set(true);
        self.pace.torture.replace(on)
    }

    /// Collects after about this many small objects, or as usual for 0. Gives the previous setting.
    pub fn set_stride(&self, objects: usize) -> usize {
        const SMALL_OBJECT: usize = 56;
        self.pace.due.set(true);
        let bytes = self.pace.stride.replace(if objects == 0 { usize::MAX } else { objects * SMALL_OBJECT });
        if bytes == usize::MAX { 0 } else { bytes / SMALL_OBJECT }
    }

    /// Runs `body` with no memory limit.
    pub fn beyond_memory_limit<T>(&self, body: impl FnOnce() -> T) -> T {
        let limit = self.pace.limit.replace(usize::MAX);
        let result = body();
        self.pace.limit.set(limit);
        result
    }

    /// Makes allocations fail once the heap would pass `bytes`.
    pub fn set_memory_limit(&self, bytes: usize) {
        self.pace.limit.set(bytes);
        self.pace.due.set(true);
        self.pace.usage.set(Usage { trigger_bytes: 0, ..self.usage() });
    }

    /// Starts the peaks again from what is in use.
    pub fn reset_peaks(&self) {
        let usage = self.usage();
        self.pace.usage.set(Usage { peak_objects: usage.objects, peak_bytes: usage.bytes, ..usage });
    }

    /// An empty buffer with room for `count` items, for any size that comes from data. The memory limit applies.
    pub fn scratch<T>(&self, count: usize) -> Result<Vec<T>> {
        let mut buffer = Vec::new();
        self.reserve(&mut buffer, count).and(Ok(buffer))
    }

    /// A buffer of `count` copies of `value`.
    pub fn scratch_of<T: Clone>(&self, value: T, count: usize) -> Result<Vec<T>> {
        let mut buffer = self.scratch(count)?;
        buffer.resize(count, value);
        Ok(buffer)
    }

    /// A buffer of `items`, for any number that comes from data. Raises an R error where `scratch` would give one.
    #[inline]
    pub fn buffer<T>(&self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let (items, mut buffer) = (items.into_iter(), Vec::new());
        let (least, most) = items.size_hint();
        self.make_room(&mut buffer, least);
        if Some(least) == most {
            buffer.extend(items);
        } else {
            items.for_each(|item| {
                self.make_room(&mut buffer, 1);
                buffer.push(item);
            });
        }
        buffer
    }

    /// As `reserve`, for code that has no `Result`.
    #[inline]
    pub fn make_room<T>(&self, buffer: &mut Vec<T>, more: usize) {
        self.reserve(buffer, more).unwrap_or_else(|error| error.raise());
    }

    /// Fails unless `bytes` more are to be had, for work whose many small buffers add up to that.
    pub fn afford(&self, bytes: usize) -> Result<()> {
        if bytes < 1 << 16 {
            Ok(())
        } else {
            self.scratch::<u8>(bytes).map(|buffer| drop(std::hint::black_box(buffer)))
        }
    }

    /// Makes room for `more` items in a buffer, as `scratch` does.
    #[inline]
    pub fn reserve<T>(&self, buffer: &mut Vec<T>, more: usize) -> Result<()> {
        if more <= buffer.capacity() - buffer.len() {
            return Ok(());
        }
        let bytes = buffer.len().saturating_add(more).saturating_mul(size_of::<T>());
        let fits = self.pace.has_room(bytes) && buffer.try_reserve(more).is_ok();
        if fits { Ok(()) } else { Err(super::allocate::out_of_memory(bytes)) }
    }
}
