//! The kinds of object that have three pointers and are not cons cells. Only a checked conversion makes one, and only
//! it has the kind's fields.

use super::{Flag, Sexp, Type};
use crate::guard::{Error, Result};

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident: $types:pat, $as_kind:ident, $wanted:literal;)*) => {$(
        $(#[$doc])*
        #[repr(transparent)]
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub struct $kind(pub(super) Sexp);

        impl Sexp {
            #[inline(always)]
            pub fn $as_kind(self) -> Option<$kind> {
                matches!(self.ty(), $types).then_some($kind(self))
            }
        }

        impl $kind {
            /// For an object that must be of this kind. Raises an R error if it is not.
            #[inline(always)]
            pub fn of(x: Sexp) -> Self {
                x.$as_kind().unwrap_or_else(|| wrong_kind(x, $wanted).raise())
            }

            #[inline(always)]
            pub fn sexp(self) -> Sexp {
                self.0
            }
        }

        impl TryFrom<Sexp> for $kind {
            type Error = Error;

            #[inline(always)]
            fn try_from(x: Sexp) -> Result<Self> {
                x.$as_kind().ok_or_else(|| wrong_kind(x, $wanted))
            }
        }

        impl From<$kind> for Sexp {
            #[inline(always)]
            fn from(x: $kind) -> Self {
                x.0
            }
        }

        impl std::ops::Deref for $kind {
            type Target = Sexp;

            #[inline(always)]
            fn deref(&self) -> &Sexp {
                &self.0
            }
        }

        impl PartialEq<Sexp> for $kind {
            #[inline(always)]
            fn eq(&self, other: &Sexp) -> bool {
                self.0 == *other
            }
        }

        impl PartialEq<$kind> for Sexp {
            #[inline(always)]
            fn eq(&self, other: &$kind) -> bool {
                *self == other.0
            }
        }
    )*};
}

kinds! {
    Env: Type::Environment, as_env, "an environment";
    Closure: Type::Closure, as_closure, "a closure";
    /// A builtin or a special.
    Primitive: Type::Builtin | Type::Special, as_primitive, "a primitive";
    Promise: Type::Promise, as_promise, "a promise";
    Symbol: Type::Symbol, as_symbol, "a symbol";
    Pointer: Type::ExternalPtr, as_pointer, "an external pointer";
}

#[cold]
pub(super) fn wrong_kind(x: Sexp, wanted: &str) -> Error {
    error!("invalid type '{}' where {wanted} is needed", x.ty())
}

/// Names a kind's pointers. A setter moves the reference count from the old value to the new.
macro_rules! fields {
    ($($(#[$doc:meta])* $index:literal $get:ident $(/ $set:ident)?;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $get(self) -> Sexp {
            self.0.field($index)
        }
        $(#[inline(always)]
        pub fn $set(self, value: Sexp) {
            self.0.store($index, value)
        })?
    )*};
}

impl Env {
    fields! {
        2 hash_table;
    }

    /// The enclosure. The empty environment has none.
    #[inline(always)]
    pub fn parent(self) -> Option<Env> {
        self.0.field(1).as_env()
    }

    pub fn set_parent(self, parent: Env) {
        self.0.store(1, parent.0);
        self.forget_lookups();
    }

    /// Whether the base environment is among its enclosures.
    #[inline(always)]
    pub fn reaches_base(self) -> bool {
        std::iter::successors(Some(self), |env| env.parent()).any(|env| env.flag(Flag::OUTERMOST))
    }

    pub fn link_hash_table(self, table: Sexp) {
        self.0.store_uncounted(2, table);
    }
}

impl Closure {
    fields! {
        0 formals / set_formals;
        /// The body as it is held, which may still be packed.
        1 held_body;
    }

    #[inline(always)]
    pub fn body(self) -> Sexp {
        if self.held_body().ty() == Type::Bytecode {
            self.unpack_body();
        }
        self.held_body()
    }

    #[inline(always)]
    pub fn env(self) -> Env {
        Env::of(self.0.field(2))
    }

    pub fn set_env(self, env: Env) {
        self.0.store(2, env.0);
    }
}

impl Primitive {
    fields! {
        0 symbol;
        1 formals;
    }
}

impl Promise {
    fields! {
        1 code / set_code;
    }

    /// `None` until the promise is forced.
    #[inline(always)]
    pub fn value(self) -> Option<Sexp> {
        Some(self.0.field(0)).filter(|&value| value != Sexp::UNBOUND)
    }

    #[inline(always)]
    pub fn set_value(self, value: Sexp) {
        self.0.store(0, value);
    }

    /// For a variable's promise, the slot in which its frame is expected to have the variable.
    #[inline(always)]
    pub fn slot(self) -> u8 {
        self.header().extra.get() as u8
    }

    #[inline(always)]
    pub fn expect_slot(self, slot: u8) {
        self.header().extra.set(slot.into());
    }

    /// `None` once the promise is forced.
    #[inline(always)]
    pub fn env(self) -> Option<Env> {
        self.0.field(2).as_env()
    }

    #[inline(always)]
    pub fn set_env(self, env: Option<Env>) {
        let old = self.0.field(2);
        self.0.store_uncounted(2, env.map_or(Sexp::NIL, |env| env.retain()));
        if self.flag(Flag::DEFAULT) { self.set_flag(Flag::DEFAULT, false) } else { old.release() }
    }
}

impl Symbol {
    fields! {
        /// What base binds it to, or `Sexp::UNBOUND`.
        1 base_value;
        /// The symbol of its replacement function once that is known, or `NULL`.
        2 setter;
    }

    fn own(self) -> Sexp {
        if self.is_constant() { error!("attempt to use zero-length variable name").raise() } else { self.0 }
    }

    pub fn set_base_value(self, value: Sexp) {
        self.own().store(1, value);
    }

    pub fn set_setter(self, setter: Sexp) {
        self.own().store(2, setter);
    }
}

impl Pointer {
    fields! {
        1 protected / set_protected;
        2 tag / set_tag;
    }

    #[inline]
    pub fn target(self) -> *mut std::ffi::c_void {
        self.0.field(0).0.cast()
    }

    #[inline]
    pub fn set_target(self, address: *mut std::ffi::c_void) {
        self.0.store_uncounted(0, Sexp(address.cast()));
    }
}

impl Sexp {
    /// A promise's value if it has been forced, and any other object itself.
    #[inline(always)]
    pub fn value_at_hand(self) -> Option<Sexp> {
        self.as_promise().map_or(Some(self), Promise::value)
    }

    /// The same with `Sexp::UNBOUND` for none, which saves a test where every symbol is set aside anyway.
    #[inline(always)]
    pub fn value_or_unbound(self) -> Sexp {
        self.as_promise().map_or(self, |promise| promise.0.field(0))
    }

    /// The number of the builtin behind a function, if there is one.
    #[inline(always)]
    pub fn builtin_number(self) -> Option<usize> {
        (self.header().extra.get() as u32 as usize).checked_sub(1).filter(|_| self.ty().is_function())
    }

    pub fn set_builtin_number(self, number: Option<usize>) {
        assert!(self.ty().is_function());
        self.header().extra.set(number.map_or(0, |number| number as u64 + 1));
    }

    /// The expression behind any number of promises.
    #[inline]
    pub fn expression(mut self) -> Sexp {
        while let Some(promise) = self.as_promise() {
            self = promise.code();
        }
        self
    }
}
