//! Objects of three pointers: cons cells, closures, promises, environments, symbols and external pointers.

use super::layout::{Flag, Node, Sexp, Type};
use std::cell::Cell;
use std::ffi::c_void;

/// Names the three pointers for one kind of object. A setter moves the reference count from the old value to the new.
macro_rules! fields {
    ($($(#[$doc:meta])* $index:literal $get:ident $(/ $set:ident)?;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $get(self) -> Sexp {
            self.field($index).get()
        }
        $(#[inline(always)]
        pub fn $set(self, value: Sexp) {
            self.store($index, value)
        })?
    )*};
}

impl Sexp {
    #[inline(always)]
    pub(super) fn field<'a>(self, index: usize) -> &'a Cell<Sexp> {
        debug_assert!(!self.ty().has_data() || self.flag(Flag::ALTREP), "a {} has no pointer fields", self.ty());
        // SAFETY: every object has room for a `Node`, and callers read it as one only when it is one.
        unsafe { &(*self.0.cast::<Node>()).fields[index] }
    }

    #[inline(always)]
    fn store(self, index: usize, value: Sexp) {
        debug_assert!(!self.is_constant(), "a shared constant cannot be changed");
        self.field(index).replace(value.retain()).release();
    }

    fields! {
        /// The value of a cons cell. `NULL` gives `NULL`, as do `cdr` and `tag`.
        0 car / set_car;
        1 cdr / set_cdr;
        2 tag / set_tag;
        0 formals / set_formals;
        1 body / set_body;
        2 closure_env / set_closure_env;
        /// `Sexp::UNBOUND` until the promise is forced.
        0 promise_value / set_promise_value;
        1 promise_code / set_promise_code;
        2 promise_env;
        0 frame;
        /// An environment's enclosure.
        1 parent / set_parent;
        2 hash_table;
        1 pointer_protected / set_pointer_protected;
        2 pointer_tag / set_pointer_tag;
    }

    pub fn set_promise_env(self, env: Sexp) {
        let old = self.field(2).replace(env.retain());
        if self.flag(Flag::DEFAULT) { self.set_flag(Flag::DEFAULT, false) } else { old.release() }
    }

    /// Stores a pointer field with no counting, for links that are not values.
    #[inline(always)]
    pub fn link(self, index: usize, value: Sexp) {
        self.field(index).set(value);
    }

    #[inline]
    pub fn pointer_address(self) -> *mut c_void {
        self.field(0).get().0.cast()
    }

    #[inline]
    pub fn set_pointer_address(self, address: *mut c_void) {
        self.field(0).set(Sexp(address.cast()));
    }

    /// The word in which the evaluator keeps the native code of a function, or 0.
    #[inline(always)]
    pub fn native_code(self) -> usize {
        self.header().extra.get() as usize
    }

    pub fn set_native_code(self, address: usize) {
        assert!(self.ty().is_function());
        self.header().extra.set(address as u64);
    }

    #[inline(always)]
    pub fn cadr(self) -> Sexp {
        self.cdr().car()
    }

    #[inline(always)]
    pub fn cddr(self) -> Sexp {
        self.cdr().cdr()
    }

    #[inline(always)]
    pub fn caddr(self) -> Sexp {
        self.cddr().car()
    }

    /// The cells of a pairlist, call or `...`. Any other object has none.
    #[inline]
    pub fn cells(self) -> Cells {
        Cells(self)
    }

    /// The values of a pairlist, call or `...`.
    #[inline]
    pub fn cars(self) -> impl Iterator<Item = Sexp> + Clone {
        self.cells().map(Sexp::car)
    }

    /// The expression behind any number of promises.
    pub fn expression(mut self) -> Sexp {
        while self.ty() == Type::Promise {
            self = self.promise_code();
        }
        self
    }
}

#[derive(Clone)]
pub struct Cells(Sexp);

impl Iterator for Cells {
    type Item = Sexp;

    #[inline(always)]
    fn next(&mut self) -> Option<Sexp> {
        let cell = self.0;
        cell.ty().is_cons().then(|| {
            self.0 = cell.cdr();
            cell
        })
    }
}
