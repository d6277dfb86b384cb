//! The collector: it marks from the roots with an explicit stack, and never moves an object.
//!
//! Marks are sticky. A young collection leaves them set, so it visits only the objects made since the last collection,
//! starting from the roots and from the old objects that `marks` says may point to new ones.
//!
//! Most of what survives it dies soon after, so survivors form a middle generation, which is collected in the same way
//! without the tenured objects. When a collection has had much to mark, all that is marked is tenured.

use super::marks::{self, EXPOSED, MARKED, Mark, REMEMBERED, UNTENURED, VIEWED, WRITTEN};
use super::pace::Outcome;
use super::{Flag, Heap, Roots, Sexp, Type};
use crate::os::system::processor_times;
use std::time::Instant;

/// The oldest generation that a collection takes in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Young,
    Middle,
    Full,
}

pub(super) struct Marker {
    /// What it sets in the mark of each object that it reaches.
    reached: u8,
    pending: Vec<Sexp>,
    objects: usize,
    /// How many elements of old vectors were read again.
    rescanned: usize,
    /// Objects that were exposed while unmarked, whose bytes must be cleared if they die.
    exposed: Vec<Sexp>,
}

impl Sexp {
    /// Visits what this points to, but for a weak reference's fields. Pointers may be null.
    #[inline(always)]
    pub(super) fn visit_parts(self, mut visit: impl FnMut(Sexp)) {
        visit(self.attributes());
        let ty = self.ty();
        if !ty.has_data() || self.flag(Flag::ALTREP) {
            visit(self.field(1));
            visit(self.field(2));
            if ty != Type::ExternalPtr {
                visit(self.field(0));
            }
            if let Some(env) = self.as_env().filter(|_| !self.flag(Flag::ALTREP)) {
                env.visit_slots(&mut visit);
            }
        } else if ty.holds_objects() && ty != Type::WeakRef {
            // SAFETY: all of the capacity was initialised. It is visited because a shrunk vector may regrow.
            let elements = unsafe { std::slice::from_raw_parts(self.plain_data::<Sexp>(), self.capacity()) };
            // Spare room holds one object many times over.
            let (groups, last) = elements.as_chunks::<8>();
            for group in groups {
                let differences = group.iter().fold(0, |all, x| all | (x.address() ^ group[0].address()));
                group[..if differences == 0 { 1 } else { 8 }].iter().copied().for_each(&mut visit);
            }
            last.iter().copied().for_each(visit);
        }
    }
}

impl Marker {
    #[inline(always)]
    pub fn reach(&mut self, x: Sexp) {
        if !x.is_null_pointer() && !x.is_nil() && !x.is_marked() {
            x.mark().set(x.mark().bits() | self.reached);
            self.objects += 1;
            if !x.attributes().is_nil() || !x.ty().has_data() || x.ty().holds_objects() || x.flag(Flag::ALTREP) {
                self.pending.push(x);
            }
        }
    }

    /// Marks everything that the objects reached so far refer to.
    pub fn finish(&mut self) {
        // Most of the time goes in waiting for each object's header, so several are asked for before one is read.
        let (mut awaited, mut next) = ([Sexp::NIL; 16], 0);
        while !self.pending.is_empty() {
            while let Some(x) = self.pending.pop() {
                self.pending.iter().nth_back(3).inspect(|later| later.expect_visit());
                x.visit_parts(|part| {
                    if !part.is_null_pointer() && !part.is_nil() {
                        part.expect_visit();
                        self.reach(std::mem::replace(&mut awaited[next], part));
                        next = (next + 1) % awaited.len();
                    }
                });
            }
            awaited.iter_mut().for_each(|x| self.reach(std::mem::replace(x, Sexp::NIL)));
        }
    }

    /// Deals with an object whose byte has any of the bits `notable`.
    fn heed(&mut self, x: Sexp, mark: &Mark, notable: u8) {
        let bits = mark.bits();
        if bits & WRITTEN != 0 {
            mark.set(bits & !WRITTEN | if bits & UNTENURED == 0 { REMEMBERED } else { 0 });
        }
        if bits & MARKED != 0 && bits & notable & !VIEWED != 0 {
            self.rescanned += if x.ty().holds_objects() && !x.flag(Flag::ALTREP) { x.capacity() } else { 3 };
            self.pending.push(x);
        } else if bits & VIEWED != 0 {
            self.reach(x);
        } else if bits & EXPOSED != 0 {
            self.exposed.push(x);
        }
    }
}

impl Heap {
    /// Frees what is unreachable in the generations whose time has come. Finalizers are left for the caller to run.
    pub fn collect(&self, roots: &dyn Roots) {
        let needs_full = self.collect_extent(self.pace.next_extent(), roots);
        if needs_full {
            self.collect_extent(Extent::Full, roots);
        }
    }

    /// A collection on request, which forgives nothing and returns unused large blocks to the system.
    pub fn collect_fully(&self, roots: &dyn Roots) {
        self.forget_lent();
        self.collect_extent(Extent::Full, roots);
        self.large.borrow_mut().drop_spare();
    }

    /// Says whether a full collection should follow.
    pub(super) fn collect_extent(&self, extent: Extent, roots: &dyn Roots) -> bool {
        let before = self.collection_times.get().map(|totals| (totals, Instant::now(), processor_times()[0]));
        let needs_full = self.mark_and_sweep(extent, roots);
        if let Some(([user, system, elapsed], start, [user_before, system_before])) = before {
            let [user_now, system_now] = processor_times()[0];
            let elapsed = elapsed + start.elapsed().as_secs_f64();
            self.collection_times.set(Some([
                user + user_now - user_before,
                system + system_now - system_before,
                elapsed,
            ]));
        }
        needs_full
    }

    /// How many reachable objects there are of each type, by its code.
    pub fn census(&self, roots: &dyn Roots) -> [usize; 32] {
        let (mut counts, mut seen, mut pending) = ([0; 32], std::collections::HashSet::new(), Vec::new());
        self.visit_roots(|x| pending.push(x));
        roots.visit(&mut |x| pending.push(x));
        pending.extend(self.all_symbols());
        while let Some(x) = pending.pop() {
            if !x.is_null_pointer() && seen.insert(x) {
                counts[x.ty() as usize % 32] += 1;
                if !x.is_nil() {
                    x.visit_parts(|part| pending.push(part));
                }
            }
        }
        counts
    }

    /// Gives each mark what `change` makes of it.
    #[inline(always)]
    fn change_marks(&self, change: impl Fn(u8) -> u8 + Copy) {
        let mut change_one = |_, mark: &Mark| mark.set(change(mark.bits()));
        self.blocks.change_marks(change);
        self.large.borrow().visit(&mut change_one);
        self.placer().inspect(|placer| placer.visit(&mut change_one));
    }

    fn mark(&self, extent: Extent, roots: &dyn Roots) -> Marker {
        match extent {
            Extent::Young => {}
            Extent::Middle => self.change_marks(marks::unless_tenured),
            Extent::Full => self.change_marks(marks::unmarked),
        }
        let reached = if extent == Extent::Full { MARKED } else { MARKED | UNTENURED };
        let pending = Vec::with_capacity(1024);
        let mut marker = Marker { reached, pending, objects: 0, rescanned: 0, exposed: Vec::new() };
        let notable = VIEWED | WRITTEN | EXPOSED | if extent == Extent::Middle { REMEMBERED } else { 0 };
        let mut heed = |x, mark: &Mark| marker.heed(x, mark, notable);
        self.blocks.visit_notable(notable, &mut heed);
        self.large.borrow().visit(&mut heed);
        self.placer().inspect(|placer| placer.visit(&mut heed));
        self.visit_roots(|x| marker.reach(x));
        roots.visit(&mut |x| marker.reach(x));
        let symbols = self.symbols.borrow();
        (0..symbols.within(extent).len()).for_each(|index| marker.reach(Sexp::next_of(symbols.within(extent), index)));
        marker.finish();
        self.weak_refs.borrow_mut().settle(&mut marker);
        marker.exposed.iter().filter(|x| !x.is_marked()).for_each(|x| x.mark().set(0));
        marker
    }

    fn mark_and_sweep(&self, extent: Extent, roots: &dyn Roots) -> bool {
        let Marker { objects, rescanned, .. } = self.mark(extent, roots);
        // The checking mode takes away the memory of old objects that a later collection is not to visit.
        let tenures = self.pace.should_tenure(extent, objects, rescanned) || self.placer().is_some();
        if tenures && extent != Extent::Full {
            self.change_marks(marks::tenured);
        }
        self.placer().inspect(|placer| placer.marked());
        if extent == Extent::Full {
            self.lookups.clear();
        }
        roots.marked(extent == Extent::Full);
        self.strings.borrow_mut().sweep(extent, tenures);
        self.symbols.borrow_mut().age(tenures);
        self.verify_if_due(roots);
        let small_bytes = self.blocks.sweep(extent, self.pace.verifies.get());
        let bytes = small_bytes + self.large.borrow_mut().sweep() + self.placer().map_or(0, |placer| placer.sweep());
        let needs_full =
            self.pace.plan_next(Outcome { extent, tenures, objects, rescanned, bytes }, self.limit.bytes.get());
        if extent == Extent::Full {
            self.judge_size(bytes);
        }
        needs_full
    }
}
