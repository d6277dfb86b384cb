//! Asking whether objects are reachable, without collecting. The checking mode does so at every allocation.
//!
//! A probe frees nothing and ages nothing, so the next one can still tell that a young object has lost its holder.

use super::collect::Extent;
use super::marks::{EXPOSED, MARKED, Mark, PROBED, VIEWED, WRITTEN};
use super::{Heap, Roots, Sexp, Type};

struct Probe {
    /// The bits of an object that needs no visit.
    settled: u8,
    reached: Vec<Sexp>,
    visited: usize,
}

impl Probe {
    #[inline(always)]
    fn reach(&mut self, x: Sexp) {
        if !x.is_null_pointer() && !x.is_nil() && x.mark().bits() & self.settled == 0 {
            x.mark().set(x.mark().bits() | PROBED);
            self.reached.push(x);
        }
    }

    /// Follows all that has been reached, and says whether that leaves no suspect.
    fn clears(&mut self, suspects: &mut Vec<Sexp>) -> bool {
        while let Some(&x) = self.reached.get(self.visited) {
            self.visited += 1;
            if x != Sexp::UNBOUND && x != Sexp::MISSING {
                x.visit_parts(|part| self.reach(part));
            }
        }
        suspects.retain(|x| x.mark().bits() & self.settled == 0);
        suspects.is_empty()
    }
}

impl Heap {
    /// Leaves in `suspects` those that nothing reaches, and gives how many objects it visited.
    ///
    /// Unless it `is_full`, every old object counts as reachable. No later collection visits what is left, nor anything
    /// that points to it, so the caller may take its memory away after `forget_strings`.
    pub fn probe(&self, suspects: &mut Vec<Sexp>, is_full: bool, roots: &dyn Roots) -> usize {
        let settled = if is_full { PROBED } else { PROBED | MARKED };
        let mut probe = Probe { settled, reached: Vec::with_capacity(256), visited: 0 };
        self.forget_lent();
        if is_full {
            self.lookups.clear();
        }
        // Most of what a routine has made hangs from its own protections.
        self.protected().iter().for_each(|x| probe.reach(x.get()));
        self.newest_temporaries().into_iter().for_each(|x| probe.reach(x));
        let mut work = 0;
        if !probe.clears(suspects) {
            self.visit_roots(|x| probe.reach(x));
            roots.visit(&mut |x| probe.reach(x));
            roots.visit_remembered(&mut |x| probe.reach(x));
            let extent = if is_full { Extent::Full } else { Extent::Young };
            self.symbols.borrow().within(extent).iter().for_each(|&symbol| probe.reach(symbol));
            self.weak_refs.borrow().visit(|x| probe.reach(x));
            if !probe.clears(suspects) {
                self.reach_from_notable(&mut probe);
                probe.clears(suspects);
                // Reading the marks costs about as much as this many visits.
                work = self.usage().bytes / 4096;
            }
        }
        probe.reached.iter().for_each(|x| x.mark().set(x.mark().bits() & !PROBED));
        work + probe.reached.len()
    }

    /// The next young collection starts from these whether they are alive or not, so every probe does too.
    fn reach_from_notable(&self, probe: &mut Probe) {
        let mut notable = Vec::new();
        let mut heed = |x, mark: &Mark| {
            if mark.bits() & (VIEWED | WRITTEN | EXPOSED) != 0 {
                notable.push((x, mark.bits()));
            }
        };
        self.blocks.visit_notable(VIEWED | WRITTEN | EXPOSED, &mut heed);
        self.large.borrow().visit(&mut heed);
        self.placer().inspect(|placer| placer.visit(&mut heed));
        for (x, bits) in notable {
            if bits & VIEWED != 0 {
                probe.reach(x);
            }
            if bits & MARKED != 0 && bits & (WRITTEN | EXPOSED) != 0 {
                x.visit_parts(|part| probe.reach(part));
            }
        }
    }

    /// Takes the strings among `dead` out of the table that keeps each text once.
    pub fn forget_strings(&self, dead: &[Sexp]) {
        let mut strings: Vec<Sexp> = dead.iter().copied().filter(|x| x.ty() == Type::Char).collect();
        strings.sort_unstable_by_key(|string| string.address());
        self.strings.borrow_mut().remove_all(&strings);
    }

    /// Undoes that for one object, and gives all that it points to.
    pub fn take_back(&self, x: Sexp) -> Vec<Sexp> {
        if x.ty() == Type::Char {
            self.intern_again(x);
        }
        let mut parts = Vec::new();
        x.visit_parts(|part| parts.push(part));
        parts
    }
}
