//! Each environment's summary of its names, which lets a search pass it with one test.
//!
//! An environment's spare word has the number of its slots, and a bit for each group of names that it certainly lacks.
//! Zero is therefore always right. A hashed environment uses only the bit for syntax.

use super::layout::Node;
use super::{Env, Flag, Heap, Sexp, Type};

pub(super) const SLOT_COUNT: u64 = 0xFF;
pub(super) const ORDINARY_BITS: std::ops::Range<u64> = 8..62;
/// Shared by the variables that dispatch and assignment add to a frame, so that they hide no other name's absence.
pub const HIDDEN_BIT: u64 = 1 << 62;
/// Shared by `Known::SYNTAX`.
pub const SYNTAX_BIT: u64 = 1 << 63;

impl Heap {
    /// An environment with this many hash buckets, or a plain frame for none.
    #[inline(always)]
    pub fn sized_env(&self, parent: Env, buckets: usize) -> Env {
        let (table, lacks) =
            if buckets == 0 { (Sexp::NIL, !SLOT_COUNT) } else { (self.vector(Type::List, buckets), SYNTAX_BIT) };
        let fields = [Sexp::NIL, parent.retain(), table];
        Env(self.hold(self.sized_node(Type::Environment, size_of::<Node>(), lacks, fields)))
    }
}

impl Env {
    #[inline(always)]
    pub(super) fn summary(self) -> u64 {
        self.header().extra.get()
    }

    /// Whether it certainly has no name with this bit.
    #[inline(always)]
    pub fn lacks(self, bit: u64) -> bool {
        self.summary() & bit != 0
    }

    /// The same, leaving aside the variables that are in slots.
    #[inline(always)]
    pub fn lacks_unslotted(self, bit: u64) -> bool {
        self.extension().map_or(self.summary(), |extension| extension.lacks_unslotted.get()) & bit != 0
    }

    /// To be called with the bits of names that are bound other than in slots.
    #[inline(always)]
    pub fn note_unslotted(self, bits: u64) {
        self.header().extra.set(self.summary() & (!bits | SLOT_COUNT));
        self.extension().inspect(|extension| extension.lacks_unslotted.update(|lacks| lacks & !bits));
    }

    /// The cells of the bindings that are in no slot and no hash table, newest first.
    #[inline(always)]
    pub fn unslotted(self) -> Sexp {
        self.0.field(0)
    }

    /// The cells of all its bindings, as C code and serialization see them, unless there is a hash table.
    pub fn frame(self) -> Sexp {
        self.spill();
        self.unslotted()
    }

    /// The caller notes the names that are new.
    #[inline(always)]
    pub fn link_frame(self, cells: Sexp) {
        self.0.store_uncounted(0, cells);
    }

    /// To be called before anything about it may be replaced.
    pub fn note_rebuilt(self) {
        self.spill();
        self.note_unslotted(!0);
        self.forget_lookups();
    }

    /// To be called after that, when `names` has the bits of all that it binds now.
    pub fn summarise(self, names: u64) {
        let usable = if self.hash_table().is_nil() { !SLOT_COUNT } else { SYNTAX_BIT };
        if self.parent().is_some() && !self.flag(Flag::BASE_FRAME) {
            self.header().extra.set(self.summary() | (usable & !names));
        }
    }
}
