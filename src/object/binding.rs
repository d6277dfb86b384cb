//! One variable of an environment.

use crate::heap::{Flag, Heap, Sexp, Symbol, Type};

/// Where a variable's value is kept: a cell of a frame or, in base, the symbol itself.
#[derive(Clone, Copy)]
pub struct Binding(pub Sexp);

impl Binding {
    #[inline(always)]
    fn in_base(self) -> bool {
        self.0.ty() == Type::Symbol
    }

    /// The value as stored: possibly a promise, the missing marker, or an active binding's function.
    #[inline(always)]
    pub fn stored(self) -> Sexp {
        self.0.as_symbol().map_or_else(|| self.0.car(), Symbol::base_value)
    }

    /// Stores a value whatever the binding's flags say.
    #[inline(always)]
    pub fn store(self, value: Sexp) {
        if let Some(symbol) = self.0.as_symbol() {
            return symbol.set_base_value(value);
        }
        self.0.rebind(value);
    }

    pub fn symbol(self) -> Sexp {
        if self.in_base() { self.0 } else { self.0.tag() }
    }

    #[inline(always)]
    pub fn is_active(self) -> bool {
        self.0.flag(Flag::ACTIVE)
    }

    #[inline(always)]
    pub fn is_locked(self) -> bool {
        self.0.flag(Flag::LOCKED)
    }

    pub fn set_locked(self, locked: bool) {
        if self.is_locked() != locked && (!locked || self.in_base()) {
            Heap::with_current(|heap| _ = heap.inspect(|h| h.lookups.advance()));
        }
        self.0.set_flag(Flag::LOCKED, locked);
    }

    /// Whether this is an argument that the caller left out.
    #[inline]
    pub fn was_omitted(self) -> bool {
        !self.in_base() && self.0.flag(Flag::MISSING)
    }
}
