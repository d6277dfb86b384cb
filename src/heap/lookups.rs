//! Remembers where a name was found from a namespace or the global environment.
//!
//! Each environment that a remembered search passed is flagged, so that a change to it can say what to forget.

use super::{Env, Flag, Heap, Sexp};
use std::cell::{Cell, OnceCell};

const SETS: usize = 512;
/// How many starting points one name is remembered for.
const WAYS: usize = 4;

#[derive(Clone, Copy)]
struct Entry {
    symbol: Sexp,
    start: Sexp,
    /// The binding, or `NULL` for none.
    found: Sexp,
}

const EMPTY: Entry = Entry { symbol: Sexp::NIL, start: Sexp::NIL, found: Sexp::NIL };

/// It is made on first use, and holds only objects that are old, so that only a full collection need empty it.
#[derive(Default)]
pub struct Lookups(OnceCell<Box<[[Cell<Entry>; WAYS]; SETS]>>);

impl Sexp {
    /// Bits that depend on all of the address.
    #[inline(always)]
    pub fn scattered(self) -> usize {
        self.address().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40
    }
}

impl Lookups {
    #[inline(always)]
    fn set(&self, symbol: Sexp) -> Option<&[Cell<Entry>; WAYS]> {
        Some(&self.0.get()?[symbol.scattered() % SETS])
    }

    /// What the search for `symbol` from `start` found, if that is remembered.
    #[inline(always)]
    pub fn recall(&self, symbol: Sexp, start: Env) -> Option<Sexp> {
        let entry = self.set(symbol)?[start.scattered() % WAYS].get();
        (entry.symbol == symbol && entry.start == start).then_some(entry.found)
    }

    /// The search must have flagged each environment that it looked in.
    pub fn remember(&self, symbol: Sexp, start: Env, found: Sexp) {
        if start.is_marked() {
            let sets = self.0.get_or_init(|| Box::new([const { [const { Cell::new(EMPTY) }; WAYS] }; SETS]));
            sets[symbol.scattered() % SETS][start.scattered() % WAYS].set(Entry { symbol, start: start.sexp(), found });
        }
    }

    /// To be called when `env` gains or loses a binding of `symbol`.
    #[inline(always)]
    pub fn forget(&self, env: Env, symbol: Sexp) {
        if env.flag(Flag::SEARCHED) {
            self.set(symbol).into_iter().flatten().for_each(|entry| entry.set(EMPTY));
        }
    }

    pub(super) fn clear(&self) {
        self.0.get().into_iter().flat_map(|sets| sets.as_flattened()).for_each(|entry| entry.set(EMPTY));
    }
}

impl Env {
    /// To be called when its enclosure or all of its bindings are replaced.
    pub fn note_rebuilt(self) {
        Heap::with_current(|heap| {
            heap.filter(|_| self.flag(Flag::SEARCHED)).inspect(|h| h.lookups.clear());
            heap.inspect(|h| h.removals.set(h.removals.get() + 1));
        });
    }
}
