//! When to collect.

use super::Heap;
use super::collect::Extent;
use super::limit::GRACE;
use std::cell::Cell;

/// The least that is allocated between collections. It keeps short-lived objects within the processor's cache.
const LEAST_BUDGET: usize = 768 << 10;
/// A short run ends before its first collection, and a small heap stays within its first arena.
const FIRST_BUDGET: usize = 1280 << 10;
/// The size at which the first full collection starts.
const FIRST_TRIGGER: usize = 4 << 20;
/// Objects are tenured when one collection marks more than this, as happens while a package loads.
const MOST_UNTENURED: usize = 12_000;
/// They are also tenured when collections of the middle generation have marked this many between them.
const MOST_MIDDLE_WORK: usize = 100_000;
/// How far a full collection is put off while a growing heap keeps its young objects, since it would free little.
const GROWTH_SLACK: usize = 32 << 20;
/// Tenured objects that have died are freed, and finalized, after at most this many collections of the others.
const MOST_MIDDLE_COLLECTIONS: usize = 128;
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
    /// The size at which the next collection takes in the middle generation.
    middle_trigger: Cell<usize>,
    /// How many have done so since the last full one.
    middle_collections: Cell<usize>,
    /// How much they have marked since objects were last tenured.
    middle_work: Cell<usize>,
    tenured_objects: Cell<usize>,
    /// The size that the last full collection left, and whether it kept most of what had been added before it.
    left_by_full: Cell<usize>,
    is_growing: Cell<bool>,
    usage: Cell<Usage>,
}

/// What a collection did.
pub(super) struct Outcome {
    pub extent: Extent,
    pub tenures: bool,
    /// How many objects it marked, and how many elements of older ones it read again.
    pub objects: usize,
    pub rescanned: usize,
    /// The size that it left in use.
    pub bytes: usize,
}

/// What the last collection found. After a young one, old objects are counted though they may be dead.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub collections: usize,
    /// How many of those were young, middle and full.
    pub by_extent: [usize; 3],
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
            middle_trigger: Cell::new(2 * FIRST_BUDGET),
            middle_collections: Cell::new(0),
            middle_work: Cell::new(0),
            tenured_objects: Cell::new(0),
            left_by_full: Cell::new(0),
            is_growing: Cell::new(true),
            usage: Cell::new(Usage { trigger_bytes: FIRST_TRIGGER, ..Usage::default() }),
        }
    }

    /// The bytes allocated since the last collection.
    pub fn allocated(&self) -> usize {
        self.allocated.get()
    }

    /// The size of the heap, garbage included.
    pub fn size(&self) -> usize {
        self.usage.get().bytes + self.allocated.get()
    }

    pub fn count(&self, bytes: usize) {
        self.allocated.set(self.allocated.get() + bytes);
        self.due.set(self.due.get() || self.allocated.get() >= self.budget.get());
    }

    pub fn ask_for_full_collection(&self) {
        self.due.set(true);
        self.budget.set(0);
        self.usage.set(Usage { trigger_bytes: 0, ..self.usage.get() });
    }

    pub fn next_extent(&self) -> Extent {
        let usage = self.usage.get();
        // Torture is for objects that nothing protects, which only a full collection finds once they are old.
        let is_tortured = self.torture.get() && !usage.collections.is_multiple_of(4);
        if is_tortured || usage.trigger_bytes == 0 || self.middle_collections.get() >= MOST_MIDDLE_COLLECTIONS {
            Extent::Full
        } else if self.size() >= self.middle_trigger.get() {
            Extent::Middle
        } else {
            Extent::Young
        }
    }

    /// Counts what a collection has marked and read again. Says whether it is time to tenure all that is marked, rather
    /// than mark it once more.
    pub fn should_tenure(&self, extent: Extent, objects: usize, rescanned: usize) -> bool {
        if extent == Extent::Middle {
            self.middle_work.update(|work| work + objects + rescanned / 8);
        }
        extent == Extent::Full || objects > MOST_UNTENURED || self.middle_work.get() > MOST_MIDDLE_WORK
    }

    /// Sets the next interval, and the sizes at which the older generations are collected. Says whether so much is left
    /// that a full collection should follow.
    pub fn plan_next(&self, outcome: Outcome, limit: usize) -> bool {
        let Outcome { extent, tenures, objects: marked, rescanned, bytes } = outcome;
        let before = self.usage.get();
        let objects = match extent {
            Extent::Young => marked + before.objects,
            Extent::Middle => marked + self.tenured_objects.get(),
            Extent::Full => marked,
        };
        if tenures {
            self.tenured_objects.set(objects);
            self.middle_work.set(0);
        }
        match extent {
            Extent::Young => {}
            Extent::Middle => self.middle_collections.update(|count| count + 1),
            Extent::Full => {
                let earlier = self.left_by_full.replace(bytes);
                self.is_growing.set(bytes.saturating_sub(earlier) > before.bytes.saturating_sub(earlier) / 2);
                self.middle_collections.set(0);
            }
        }
        let room = limit.saturating_sub(bytes) / 4;
        // Each collection reads a byte for each cell of the heap, and the old vectors that may have changed.
        let budget = match self.verifies.get() {
            true => VERIFIED_BUDGET + objects,
            false => LEAST_BUDGET + (bytes / 16).min(8 << 20) + bytes / 32 + (rescanned * 32).min(bytes / 4),
        };
        let is_middle_settled = tenures || extent == Extent::Middle;
        if is_middle_settled {
            self.middle_trigger.set(bytes + (2 * budget).min(room));
        }
        // Marking costs in proportion to the number of objects, not their size, so that sets how much may pile up.
        let allowance = 2 * budget + (objects * 64).min(bytes / 3 + (4 << 20));
        let mut by_extent = before.by_extent;
        by_extent[extent as usize] += 1;
        self.usage.set(Usage {
            collections: before.collections + 1,
            by_extent,
            objects,
            bytes,
            peak_objects: before.peak_objects.max(objects),
            peak_bytes: before.peak_bytes.max(before.bytes + self.allocated.get()).max(bytes),
            trigger_bytes: if extent == Extent::Full { bytes + allowance.min(room) } else { before.trigger_bytes },
        });
        self.budget.set(budget.min(room.max(GRACE)).min(self.stride.get()));
        self.allocated.set(0);
        self.due.set(self.torture.get() || self.watched.get());
        let slack = if extent == Extent::Young && self.is_growing.get() { GROWTH_SLACK.min(room) } else { 0 };
        is_middle_settled && extent != Extent::Full && bytes >= before.trigger_bytes + slack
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

    /// Starts the peaks again from what is in use.
    pub fn reset_peaks(&self) {
        let usage = self.usage();
        self.pace.usage.set(Usage { peak_objects: usage.objects, peak_bytes: usage.bytes, ..usage });
    }
}
