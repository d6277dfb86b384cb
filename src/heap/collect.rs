//! The collector: it marks from the roots with an explicit stack, and never moves an object.
//!
//! It has no generations, since packages store pointers past any write barrier.

use super::Heap;
use super::layout::{Flag, Sexp, Type};
use std::cell::Cell;

/// The least that is allocated between collections. It keeps short-lived objects within the processor's cache.
const LEAST_BUDGET: usize = 768 << 10;
/// Most short runs end before their first collection.
const FIRST_BUDGET: usize = 2 << 20;

/// When to collect next.
pub(super) struct Pace {
    due: Cell<bool>,
    torture: Cell<bool>,
    /// Keeps `due` set, so that the checking mode hears of every safe point.
    watched: Cell<bool>,
    allocated: Cell<usize>,
    budget: Cell<usize>,
    limit: Cell<usize>,
    usage: Cell<Usage>,
}

/// What the last collection found.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub collections: usize,
    pub objects: usize,
    pub bytes: usize,
    pub peak_objects: usize,
    pub peak_bytes: usize,
    /// The size at which the next collection starts.
    pub trigger_bytes: usize,
}

impl Pace {
    pub fn new() -> Self {
        Self {
            due: Cell::new(false),
            torture: Cell::new(false),
            watched: Cell::new(false),
            allocated: Cell::new(0),
            budget: Cell::new(FIRST_BUDGET),
            limit: Cell::new(usize::MAX),
            usage: Cell::default(),
        }
    }

    /// Accounts for an allocation, or refuses one that passes the memory limit.
    pub fn admit(&self, bytes: usize) -> bool {
        let allocated = self.allocated.get() + bytes;
        let fits = self.usage.get().bytes + allocated <= self.limit.get();
        if fits {
            self.allocated.set(allocated);
        }
        if !fits || allocated >= self.budget.get() {
            self.due.set(true);
        }
        fits
    }
}

pub(super) struct Marker {
    pending: Vec<Sexp>,
    objects: usize,
    /// Symbols that hold nothing, and their names. They are not among `objects`, and cost far less to mark.
    bare_names: usize,
}

impl Sexp {
    #[inline(always)]
    pub fn is_marked(self) -> bool {
        // SAFETY: an object's mark byte lives as long as its memory.
        unsafe { *self.header().mark.get() != 0 }
    }

    /// Not for a constant, whose byte is read-only and always marked.
    #[inline(always)]
    fn mark(self) {
        // SAFETY: as above.
        unsafe { *self.header().mark.get() = 1 };
    }
}

impl Marker {
    #[inline(always)]
    pub fn reach(&mut self, x: Sexp) {
        if !x.is_null_pointer() && !x.is_nil() && !x.is_marked() {
            x.mark();
            self.objects += 1;
            if !x.attributes().is_nil() || !x.ty().has_data() || x.ty().holds_objects() || x.flag(Flag::ALTREP) {
                self.pending.push(x);
            }
        }
    }

    /// Most symbols hold nothing but their names, and every collection visits them all.
    #[inline(always)]
    fn reach_symbol(&mut self, symbol: Sexp) {
        let [name, value, internal] = [0, 1, 2].map(|index| symbol.field(index).get());
        if value == Sexp::UNBOUND && internal.is_nil() && symbol.attributes().is_nil() && name.attributes().is_nil() {
            for x in [symbol, name].into_iter().filter(|x| !x.is_marked()) {
                x.mark();
                self.bare_names += 1;
            }
        } else {
            self.reach(symbol);
        }
    }

    /// Marks everything that the objects reached so far refer to.
    pub fn finish(&mut self) {
        while let Some(x) = self.pending.pop() {
            self.reach(x.attributes());
            let ty = x.ty();
            if !ty.has_data() || x.flag(Flag::ALTREP) {
                self.reach(x.field(1).get());
                self.reach(x.field(2).get());
                if ty != Type::ExternalPtr {
                    self.reach(x.field(0).get());
                }
            } else if ty.holds_objects() && ty != Type::WeakRef {
                // SAFETY: all of the capacity was initialised. It is marked because a shrunk vector may regrow.
                let elements = unsafe { std::slice::from_raw_parts(x.plain_data::<Sexp>(), x.capacity()) };
                elements.iter().for_each(|&element| self.reach(element));
            }
        }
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

    /// Frees what is unreachable. Finalizers that this makes ready are left for the caller to run.
    pub fn collect(&self) {
        self.blocks.clear_marks();
        self.large.borrow_mut().clear_marks();
        self.placer().inspect(|placer| placer.clear_marks());
        let mut marker = Marker { pending: Vec::with_capacity(1024), objects: 0, bare_names: 0 };
        self.visit_roots(|x| marker.reach(x));
        self.symbols.borrow().iter().for_each(|symbol| marker.reach_symbol(symbol));
        self.transient.borrow().iter().for_each(|&block| marker.reach(block));
        marker.finish();
        self.weak_refs.borrow_mut().settle(&mut marker);
        self.placer().inspect(|placer| placer.marked());
        self.strings.borrow_mut().sweep();
        let small_bytes = self.blocks.sweep();
        let bytes = small_bytes + self.large.borrow_mut().sweep() + self.placer().map_or(0, |placer| placer.sweep());
        self.plan_next(marker.objects + marker.bare_names, marker.objects + marker.bare_names / 4, bytes);
    }

    fn plan_next(&self, objects: usize, marking_cost: usize, bytes: usize) {
        let (pace, before) = (&self.pace, self.usage());
        pace.usage.set(Usage {
            trigger_bytes: 0,
            collections: before.collections + 1,
            objects,
            bytes,
            peak_objects: before.peak_objects.max(objects),
            peak_bytes: before.peak_bytes.max(before.bytes + pace.allocated.get()).max(bytes),
        });
        // Marking costs in proportion to the number of objects, not their size, so that is what sets the interval.
        let budget = LEAST_BUDGET + (marking_cost * 128).min(bytes / 2 + (8 << 20)) + bytes / 16;
        pace.budget.set(budget.min(pace.limit.get().saturating_sub(bytes) / 4));
        pace.allocated.set(0);
        pace.due.set(pace.torture.get() || pace.watched.get());
    }

    /// A collection on request, which forgives nothing and returns unused large blocks to the system.
    pub fn collect_fully(&self) {
        self.forget_lent();
        self.collect();
        self.large.borrow_mut().drop_spare();
    }

    pub fn usage(&self) -> Usage {
        let usage = self.pace.usage.get();
        Usage { trigger_bytes: usage.bytes + self.pace.budget.get(), ..usage }
    }

    /// Makes every safe point collect, or stops that. Gives the previous setting.
    pub fn set_torture(&self, on: bool) -> bool {
        self.pace.due.set(true);
        self.pace.torture.replace(on)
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
    }
}
