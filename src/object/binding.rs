//! One variable of an environment.

use crate::heap::{Env, Flag, Heap, Sexp, Symbol, Variable};

/// Where a variable's value is kept: a cell, a slot of a frame or, in base, the symbol itself.
#[derive(Clone, Copy, PartialEq)]
pub struct Binding {
    holder: Sexp,
    slot: u8,
}

enum Place {
    Base(Symbol),
    Cell(Sexp),
    Slot(Env, u8),
}

/// What a binding holds.
pub enum Content {
    /// A value, a promise or the missing marker.
    Stored(Sexp),
    /// The function of an active binding.
    Active(Sexp),
    /// An argument in a slot, which has neither a value nor a promise.
    Unforced(Env, u8),
}

impl Binding {
    /// The binding that a cell or a symbol is.
    #[inline(always)]
    pub fn of(cell: Sexp) -> Self {
        Self { holder: cell, slot: 0 }
    }

    #[inline(always)]
    pub fn in_slot(frame: Env, slot: u8) -> Self {
        Self { holder: frame.sexp(), slot }
    }

    pub(super) fn of_variable(frame: Env, variable: Variable) -> Self {
        match variable {
            Variable::Slot(slot) => Self::in_slot(frame, slot),
            Variable::Cell(cell) => Self::of(cell),
        }
    }

    #[inline(always)]
    fn place(self) -> Place {
        match (self.holder.as_symbol(), self.holder.as_env()) {
            (Some(symbol), _) => Place::Base(symbol),
            (_, Some(frame)) if frame.uses_slots() => Place::Slot(frame, self.slot),
            (_, Some(_)) => Place::Cell(self.cell()),
            _ => Place::Cell(self.holder),
        }
    }

    /// The object that holds it, which can take flags and be remembered. A frame gives up its slots for this.
    #[inline(never)]
    pub fn cell(self) -> Sexp {
        let Some(frame) = self.holder.as_env() else { return self.holder };
        frame.frame().cells().find(|cell| cell.tag() == frame.slot_name(self.slot)).unwrap_or(Sexp::NIL)
    }

    #[inline(always)]
    pub fn content(self) -> Content {
        let (holder, stored) = match self.place() {
            Place::Slot(frame, slot) if frame.slot(slot) == Sexp::UNBOUND => return Content::Unforced(frame, slot),
            Place::Slot(frame, slot) => return Content::Stored(frame.slot(slot)),
            Place::Base(symbol) => (symbol.sexp(), symbol.base_value()),
            Place::Cell(cell) => (cell, cell.car()),
        };
        if holder.flag(Flag::ACTIVE) { Content::Active(stored) } else { Content::Stored(stored) }
    }

    /// The value as GNU R stores it: possibly a promise, the missing marker, or an active binding's function.
    #[inline(always)]
    pub fn stored(self) -> Sexp {
        match self.place() {
            Place::Base(symbol) => symbol.base_value(),
            Place::Cell(cell) => cell.car(),
            Place::Slot(frame, slot) => frame.promise_or_value(slot),
        }
    }

    /// The value or the missing marker, if that needs no code to be run.
    #[inline(always)]
    pub fn value_at_hand(self) -> Option<Sexp> {
        match self.content() {
            Content::Stored(stored) => stored.value_at_hand(),
            _ => None,
        }
    }

    /// What `substitute` gives: an argument's code, or else the value.
    pub fn expression(self) -> Sexp {
        if let Place::Slot(frame, slot) = self.place()
            && let Some((argument, _)) = frame.promised(slot)
        {
            return argument.code.expression();
        }
        self.stored().expression()
    }

    /// The value of a variable that may be assigned to, if it was assigned and not passed.
    #[inline(always)]
    pub fn assigned_value(self) -> Option<Sexp> {
        let is_argument = matches!(self.place(), Place::Slot(frame, slot) if frame.is_promised(slot));
        match self.content() {
            Content::Stored(value) if !is_argument && !self.is_locked() && !self.was_omitted() => {
                value.as_promise().is_none().then_some(value)
            }
            _ => None,
        }
    }

    /// Stores a value whatever the binding's flags say.
    #[inline(always)]
    pub fn store(self, value: Sexp) {
        match self.place() {
            Place::Base(symbol) => symbol.set_base_value(value),
            Place::Cell(cell) => cell.rebind(value),
            Place::Slot(frame, slot) => frame.set_slot(slot, value),
        }
    }

    pub fn symbol(self) -> Sexp {
        match self.place() {
            Place::Base(symbol) => symbol.sexp(),
            Place::Cell(cell) => cell.tag(),
            Place::Slot(frame, slot) => frame.slot_name(slot),
        }
    }

    #[inline(always)]
    pub fn is_in_base(self) -> bool {
        self.holder.as_symbol().is_some()
    }

    #[inline(always)]
    fn flag(self, flag: Flag) -> bool {
        match self.place() {
            Place::Base(symbol) => symbol.flag(flag),
            Place::Cell(cell) => cell.flag(flag),
            Place::Slot(..) => false,
        }
    }

    #[inline(always)]
    pub fn is_active(self) -> bool {
        self.flag(Flag::ACTIVE)
    }

    #[inline(always)]
    pub fn is_locked(self) -> bool {
        self.flag(Flag::LOCKED)
    }

    pub fn set_locked(self, locked: bool) {
        if self.is_locked() == locked {
            return;
        } else if !locked || self.is_in_base() {
            Heap::with_current(|heap| _ = heap.inspect(|h| h.lookups.advance()));
        }
        self.cell().set_flag(Flag::LOCKED, locked);
    }

    /// Whether this is an argument that the caller left out.
    #[inline]
    pub fn was_omitted(self) -> bool {
        match self.place() {
            Place::Base(_) => false,
            Place::Cell(cell) => cell.flag(Flag::MISSING),
            Place::Slot(frame, slot) => frame.is_omitted(slot),
        }
    }
}
