//! The memory limit, and the buffers that count against it.
//!
//! An allocation cannot collect, so it does not know how much of the heap is garbage. It is refused only if it could
//! not fit whatever a collection found. Otherwise the heap may be overdrawn until the builtin or export returns, where
//! a full collection decides.

use super::allocate::{out_of_memory, size_text};
use super::{Heap, Mapping};
use crate::guard::Result;
use std::cell::Cell;

/// How much may be allocated between collections when the heap is full, so that code can still run to empty it.
pub(super) const GRACE: usize = 256 << 10;
/// Address space that is left free for reporting that it has run out, and for buffers that nothing counts.
const HEADROOM: usize = 32 << 20;

pub(super) struct Limit {
    pub bytes: Cell<usize>,
    is_waived: Cell<bool>,
    /// A size of the heap for which the system has been seen to have room.
    proven: Cell<usize>,
    /// The size past the limit that has been reported already, and is borne for as long as the heap does not grow.
    tolerated: Cell<usize>,
    is_overdrawn: Cell<bool>,
    is_exceeded: Cell<bool>,
    /// How many small allocations have been refused.
    refusals: Cell<usize>,
}

impl Default for Limit {
    fn default() -> Self {
        Self {
            bytes: Cell::new(usize::MAX),
            is_waived: Cell::new(false),
            proven: Cell::new(HEADROOM / 2),
            tolerated: Cell::new(usize::MAX),
            is_overdrawn: Cell::new(false),
            is_exceeded: Cell::new(false),
            refusals: Cell::new(0),
        }
    }
}

impl Limit {
    /// Whether the system could give `bytes` more to a heap of `size`, and still have its headroom.
    #[cold]
    fn system_has(&self, size: usize, bytes: usize) -> bool {
        let headroom = HEADROOM + size / 8;
        let has_room = Mapping::new(bytes.saturating_add(headroom), false).is_some();
        self.proven.set(size + if has_room { bytes + headroom / 4 } else { 4 * GRACE });
        has_room
    }
}

/// Ends a waiver, even when a raised error passes.
struct Waiver<'a> {
    limit: &'a Limit,
    was_waived: bool,
}

impl Drop for Waiver<'_> {
    fn drop(&mut self) {
        self.limit.is_waived.set(self.was_waived);
    }
}

impl Heap {
    /// Makes evaluation fail once live objects would take more than `bytes`.
    pub fn set_memory_limit(&self, bytes: usize) {
        self.limit.bytes.set(bytes);
        self.limit.tolerated.set(usize::MAX);
        self.limit.is_exceeded.set(false);
        self.pace.ask_for_full_collection();
    }

    /// Runs `body` with no memory limit.
    pub fn beyond_memory_limit<T>(&self, body: impl FnOnce() -> T) -> T {
        let _waiver = Waiver { limit: &self.limit, was_waived: self.limit.is_waived.replace(true) };
        body()
    }

    fn has_room(&self, bytes: usize) -> bool {
        let (limit, size) = (&self.limit, self.pace.size());
        let (most, total) = (limit.bytes.get(), size.saturating_add(bytes));
        if total <= most.min(limit.proven.get()) || limit.is_waived.get() {
            return true;
        }
        let could_fit = self.pace.allocated().saturating_add(bytes) <= most.max(4 * GRACE)
            && total <= most.saturating_mul(2).saturating_add(16 * GRACE);
        let fits = could_fit && (total <= limit.proven.get() || limit.system_has(size, bytes));
        if !fits || (total > most && bytes >= GRACE) {
            self.pace.ask_for_full_collection();
        }
        limit.refusals.update(|count| count + usize::from(!fits && bytes < GRACE));
        fits
    }

    /// Goes up when memory has run out. Whoever sees that must report it, since the room for doing so is given once.
    #[inline(always)]
    pub fn times_full(&self) -> usize {
        self.limit.refusals.get()
    }

    /// Accounts for an allocation, or refuses it.
    pub(super) fn admit(&self, bytes: usize) -> bool {
        if !self.has_room(bytes) {
            return false;
        }
        self.pace.count(bytes);
        if bytes >= GRACE && self.pace.size() > self.limit.bytes.get() && !self.limit.is_waived.get() {
            self.limit.is_overdrawn.set(true);
            self.is_unsettled.set(true);
        }
        true
    }

    /// Whether a collection must decide if the last allocations fit.
    pub fn is_overdrawn(&self) -> bool {
        self.limit.is_overdrawn.get() && !self.limit.is_waived.get()
    }

    /// Holds what a full collection has left to the limit.
    pub(super) fn judge_size(&self, live: usize) {
        let limit = &self.limit;
        if limit.is_waived.get() {
            return;
        }
        let has_grown = limit.is_overdrawn.take() || live.saturating_sub(GRACE / 4) > limit.tolerated.get();
        if live > limit.bytes.get() && has_grown {
            limit.tolerated.set(live);
            limit.is_exceeded.set(true);
            self.is_unsettled.set(true);
        } else {
            limit.tolerated.set(limit.tolerated.get().min(live));
        }
    }

    /// Fails, once, if a collection has found the heap past its limit.
    pub fn check_size(&self) -> Result<()> {
        if !self.limit.is_waived.get() && self.limit.is_exceeded.take() {
            bail!("cannot allocate more memory: the limit is {}", size_text(self.limit.bytes.get()));
        }
        Ok(())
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
    #[inline(always)]
    pub fn make_room<T>(&self, buffer: &mut Vec<T>, more: usize) {
        self.reserve(buffer, more).unwrap_or_else(|error| error.raise());
    }

    /// Fails unless `bytes` more are to be had, for work whose many small buffers add up to that.
    pub fn afford(&self, bytes: usize) -> Result<()> {
        // Such work copies its text on the way to the result, and a copy that the system refuses ends the process.
        let system_has_copies = || bytes < HEADROOM / 8 || Mapping::new(bytes.saturating_mul(3), false).is_some();
        if bytes < 1 << 16 || (self.has_room(bytes) && system_has_copies()) {
            Ok(())
        } else {
            Err(out_of_memory(bytes))
        }
    }

    /// Makes room for `more` items in a buffer, as `scratch` does.
    #[inline(always)]
    pub fn reserve<T>(&self, buffer: &mut Vec<T>, more: usize) -> Result<()> {
        if more <= buffer.capacity() - buffer.len() { Ok(()) } else { self.enlarge(buffer, more) }
    }

    #[inline(never)]
    fn enlarge<T>(&self, buffer: &mut Vec<T>, more: usize) -> Result<()> {
        let bytes = buffer.len().saturating_add(more).saturating_mul(size_of::<T>());
        let fits = self.has_room(bytes) && buffer.try_reserve(more).is_ok();
        if !fits {
            return Err(out_of_memory(bytes));
        }
        crate::os::expect_full_use(buffer);
        Ok(())
    }
}
