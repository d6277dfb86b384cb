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

/// It is made on first use, and holds only what tenured objects hold, so that only a full collection need empty it.
#[derive(Default)]
pub struct Lookups {
    sets: OnceCell<Box<[[Cell<Entry>; WAYS]; SETS]>>,
    epoch: Cell<u64>,
}

impl Sexp {
    /// Bits that depend on all of the address.
    #[inline(always)]
    pub fn scattered(self) -> usize {
        self.address().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40
    }
}

impl Lookups {
    /// Goes up whenever anything is forgotten, and when a locked binding may change. Other caches go by it.
    #[inline(always)]
    pub fn epoch(&self) -> u64 {
        self.epoch.get()
    }

    #[cold]
    pub fn advance(&self) {
        self.epoch.update(|epoch| epoch + 1);
    }

    #[inline(always)]
    fn set(&self, symbol: Sexp) -> Option<&[Cell<Entry>; WAYS]> {
        Some(&self.sets.get()?[symbol.scattered() % SETS])
    }

    /// What the search for `symbol` from `start` found, if that is remembered.
    #[inline(always)]
    pub fn recall(&self, symbol: Sexp, start: Env) -> Option<Sexp> {
        let entry = self.set(symbol)?[start.scattered() % WAYS].get();
        (entry.symbol == symbol && entry.start == start).then_some(entry.found)
    }

    /// The search must have flagged each environment that it looked in.
    pub fn remember(&self, symbol: Sexp, start: Env, found: Sexp) {
        let sets = self.sets.get_or_init(|| Box::new([const { [const { Cell::new(EMPTY) }; WAYS] }; SETS]));
        sets[symbol.scattered() % SETS][start.scattered() % WAYS].set(Entry { symbol, start: start.sexp(), found });
    }

    /// To be called when `env` gains or loses a binding of `symbol`.
    #[inline(always)]
    pub fn forget(&self, env: Env, symbol: Sexp) {
        if env.flag(Flag::SEARCHED) {
            self.advance();
            self.set(symbol).into_iter().flatten().for_each(|entry| entry.set(EMPTY));
        }
    }

    pub(super) fn clear(&self) {
        self.advance();
        self.sets.get().into_iter().flat_map(|sets| sets.as_flattened()).for_each(|entry| entry.set(EMPTY));
    }
}

impl Env {
    /// To be called when its enclosure or all of its bindings are replaced.
    pub(super) fn forget_lookups(self) {
        Heap::with_current(|heap| _ = heap.filter(|_| self.flag(Flag::SEARCHED)).inspect(|h| h.lookups.clear()));
    }

    /// Says that a search which passed it is remembered. Its address is then not used again within the epoch.
    #[inline]
    pub fn note_searched(self) {
        self.set_flag(Flag::SEARCHED, true);
        self.tenure();
    }

    /// Whether a new binding in it must be refused, or made known.
    #[inline(always)]
    pub fn is_watched(self) -> bool {
        self.flag(Flag::LOCKED) || self.flag(Flag::SEARCHED)
    }

    /// Whether searches that start here are remembered: it is a namespace or the like, and is old, so that it can be
    /// tenured.
    #[inline(always)]
    pub fn is_lasting(self) -> bool {
        self.flag(Flag::OUTERMOST) || (self.flag(Flag::LOCKED) && self.is_marked())
    }
}
