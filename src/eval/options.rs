//! The values behind `options`.

use crate::heap::{Heap, NA_INTEGER, Sexp, Symbol, Type};
use crate::object::Name;
use std::cell::Cell;

/// They are the base variable `.Options`, a tagged pairlist, which packages read from R and from C.
pub struct Options {
    variable: Symbol,
    changes: Cell<u64>,
}

impl Options {
    pub(super) fn new(h: &Heap) -> Self {
        Self { variable: h.define_in_base(".Options", Sexp::NIL), changes: Cell::new(0) }
    }

    pub fn all(&self) -> Sexp {
        self.variable.base_value()
    }

    /// How often an option has been set, for those who keep copies.
    pub fn changes(&self) -> u64 {
        self.changes.get()
    }

    /// An option's value, or `NULL`.
    #[inline]
    pub fn get(&self, name: impl Name) -> Sexp {
        self.all().tagged().find(|option| name.is_tag(option.tag)).map_or(Sexp::NIL, |option| option.value)
    }

    /// Sets an option, or removes it for `NULL`. Gives its previous value.
    pub fn set(&self, h: &Heap, name: impl Name, value: Sexp) -> Sexp {
        let (name, old) = (name.symbol(h), h.hold(self.get(name)));
        self.changes.update(|count| count + 1);
        let (scipen, mark) = h.number_options.get();
        match name.name() {
            "scipen" => h.number_options.set((Some(h.as_int(value)).filter(|&n| n != NA_INTEGER).unwrap_or(0), mark)),
            "OutDec" if value.ty() == Type::String => {
                h.number_options.set((scipen, h.as_chars(value).shown().chars().next().unwrap_or('.')));
            }
            _ => {}
        }
        let all = match self.all().cells().find(|cell| cell.tag() == name) {
            Some(cell) if !value.is_nil() => {
                cell.set_car(value.frozen());
                return old;
            }
            Some(_) => h.pairlist(self.all().tagged().filter(|option| option.tag != name)),
            None if value.is_nil() => return old,
            None => h.node(Type::Pairlist, value.frozen(), self.all(), name),
        };
        self.variable.set_base_value(all.frozen());
        old
    }
}
