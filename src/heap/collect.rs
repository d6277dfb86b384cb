//! The collector: it marks from the roots with an explicit stack, and never moves an object.
//!
//! Marks are sticky. A young collection leaves them set, so it visits only the objects made since the last collection,
//! starting from the roots and from the old objects that `marks` says may point to new ones.

use super::marks::{EXPOSED, MARKED, Mark, VIEWED, WRITTEN};
use super::{Flag, Heap, Roots, Sexp, Type};
use crate::os::system::processor_times;
use std::time::Instant;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Young,
    Full,
}

pub(super) struct Marker {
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
            x.mark().set(x.mark().bits() | MARKED);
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
                x.visit_parts(|part| {
                    if !part.is_null_pointer() && !part.is_nil() {
                        part.expect_use();
                        self.reach(std::mem::replace(&mut awaited[next], part));
                        next = (next + 1) % awaited.len();
                    }
                });
            }
            awaited.iter_mut().for_each(|x| self.reach(std::mem::replace(x, Sexp::NIL)));
        }
    }

    /// Deals with an object whose byte may say more than that it is marked.
    fn heed(&mut self, x: Sexp, mark: &Mark, extent: Extent) {
        let bits = mark.bits() & if extent == Extent::Full { !(MARKED | WRITTEN) } else { !0 };
        mark.set(bits & !WRITTEN);
        if bits & MARKED != 0 && bits & (WRITTEN | EXPOSED) != 0 {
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
    /// Frees what is unreachable: the young objects, or all if it is time. Finalizers are left for the caller to run.
    pub fn collect(&self, roots: &dyn Roots) {
        let is_full = self.pace.needs_full_collection(self.large.borrow().bytes(), self.limit.bytes.get());
        self.collect_extent(if is_full { Extent::Full } else { Extent::Young }, roots);
    }

    /// A collection on request, which forgives nothing and returns unused large blocks to the system.
    pub fn collect_fully(&self, roots: &dyn Roots) {
        self.forget_lent();
        self.collect_extent(Extent::Full, roots);
        self.large.borrow_mut().drop_spare();
    }

    fn collect_extent(&self, extent: Extent, roots: &dyn Roots) {
        let before = self.collection_times.get().map(|totals| (totals, Instant::now(), processor_times()[0]));
        self.mark_and_sweep(extent, roots);
        if let Some(([user, system, elapsed], start, [user_before, system_before])) = before {
            let [user_now, system_now] = processor_times()[0];
            let elapsed = elapsed + start.elapsed().as_secs_f64();
            self.collection_times.set(Some([
                user + user_now - user_before,
                system + system_now - system_before,
                elapsed,
            ]));
        }
    }

    /// How many reachable objects there are of each type, by its code.
    pub fn census(&self, roots: &dyn Roots) -> [usize; 32] {
        let (mut counts, mut seen, mut pending) = ([0; 32], std::collections::HashSet::new(), Vec::new());
        self.visit_roots(|x| pending.push(x));
        roots.visit(&mut |x| pending.push(x));
        self.symbols.borrow().visit_all(|symbol| pending.push(symbol));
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

    fn mark_and_sweep(&self, extent: Extent, roots: &dyn Roots) {
        let mut marker = Marker { pending: Vec::with_capacity(1024), objects: 0, rescanned: 0, exposed: Vec::new() };
        let mut heed = |x, mark: &Mark| marker.heed(x, mark, extent);
        self.blocks.visit_notable(extent, &mut heed);
        self.large.borrow().visit(&mut heed);
        self.placer().inspect(|placer| placer.visit(&mut heed));
        self.visit_roots(|x| marker.reach(x));
        roots.visit(&mut |x| marker.reach(x));
        self.symbols.borrow_mut().visit_and_age(extent, |symbol| marker.reach(symbol));
        marker.finish();
        self.weak_refs.borrow_mut().settle(&mut marker);
        marker.exposed.iter().filter(|x| !x.is_marked()).for_each(|x| x.mark().set(0));
        self.placer().inspect(|placer| placer.marked());
        if extent == Extent::Full {
            self.lookups.clear();
        }
        roots.marked(extent == Extent::Full);
        self.strings.borrow_mut().sweep(extent);
        self.verify_if_due(roots);
        let small_bytes = self.blocks.sweep(extent, self.pace.verifies.get());
        let large_bytes = self.large.borrow_mut().sweep();
        let bytes = small_bytes + large_bytes + self.placer().map_or(0, |placer| placer.sweep());
        self.pace.plan_next(extent, marker.objects, marker.rescanned, bytes, self.limit.bytes.get());
        if extent == Extent::Full {
            self.pace.note_large_left(large_bytes);
            self.judge_size(bytes);
        }
    }
}
