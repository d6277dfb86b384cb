//! The heap verifier, for testing rsub itself. It checks each collection against a walk of its own.

use super::{Flag, Heap, Roots, Sexp, Type};
use hashbrown::HashMap;

type Holders = HashMap<Sexp, u32, foldhash::fast::FixedState>;

/// An R error could be caught and forgotten, and the heap cannot be trusted to run a handler.
fn corrupt(problem: std::fmt::Arguments) -> ! {
    eprintln!("rsub: the heap is corrupt: {problem}");
    std::process::abort()
}

/// Adds everything that `start` reaches to `holders`. With `counts`, notes how many lists and cells hold each value.
fn walk(start: Vec<Sexp>, holders: &mut Holders, counts: bool) {
    let mut pending: Vec<_> = start.into_iter().map(|root| (Sexp::NIL, root)).collect();
    while let Some((holder, x)) = pending.pop() {
        if x.is_null_pointer() || x.is_nil() || holders.try_insert(x, 0).is_err() {
            continue;
        } else if x.flag(Flag::FREED) {
            corrupt(format_args!("a {} points to a free cell", holder.ty()));
        } else if !x.is_marked() {
            corrupt(format_args!("a {} was stored in a {} past the write barrier", x.ty(), holder.ty()));
        }
        x.visit_parts(|part| pending.push((x, part)));
    }
    let containers: Vec<Sexp> = holders.keys().copied().filter(|x| counts && !x.flag(Flag::ALTREP)).collect();
    for x in containers {
        let mut count = |value: Sexp| _ = holders.get_mut(&value).map(|count| *count += 1);
        match x.ty() {
            // Foreign code that has a list's address stores into it without counting.
            Type::List | Type::Expression if !x.is_exposed() => x.elts().into_iter().for_each(count),
            Type::Pairlist | Type::Language => count(x.car()),
            _ => {}
        }
    }
}

impl Heap {
    /// Turns the verifier on, with frequent collections that spoil each cell that they free.
    pub fn start_verifying(&self) {
        self.pace.verifies.set(true);
    }

    /// To be called when marking is done.
    pub(super) fn verify_if_due(&self, roots: &dyn Roots) {
        /// A walk costs far more than a young collection, and a spoilt cell keeps its evidence until it is reused.
        const INTERVAL: usize = 8;
        if !self.pace.verifies.get() || !self.usage().collections.is_multiple_of(INTERVAL) {
            return;
        }
        // A frame that has returned gives its counts back while it is still a temporary, so counting starts elsewhere.
        let (mut lasting, mut holders) = (self.all_symbols(), Holders::default());
        lasting.push(self.global_env.sexp());
        walk(lasting, &mut holders, true);
        let is_undercounted = |(x, count): &(&Sexp, &u32)| x.ty().is_vector() && x.references() < (**count).min(0xFFFF);
        if let Some((x, count)) = holders.iter().find(is_undercounted) {
            corrupt(format_args!("a {} with {count} holders has a count of {}", x.ty(), x.references()));
        }
        let mut others = Vec::new();
        self.visit_roots(|x| others.push(x));
        roots.visit(&mut |x| others.push(x));
        walk(others, &mut holders, false);
    }
}
