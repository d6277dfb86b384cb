//! What a runtime keeps for dispatch.

use crate::heap::{Env, Flag, Heap, Known, Sexp, Type};
use std::cell::{Cell, OnceCell};

const NAMES: usize = 512;

/// Where a method was found from a namespace or the global environment, in one epoch of the heap's lookups.
#[derive(Clone, Copy)]
struct Found {
    name: Sexp,
    top: Sexp,
    epoch: u64,
    /// `NULL` for none.
    binding: Sexp,
}

pub struct Methods {
    /// Every registered S3 method, by its full name.
    pub s3_table: Env,
    s4_memory: Cell<Option<Env>>,
    /// A generic's symbol, a class, and the symbol that joins them. The classes are old objects.
    names: Box<[Cell<[Sexp; 3]>; NAMES]>,
    generics: [Cell<(&'static str, Sexp)>; 64],
    /// It is made on first use.
    found: OnceCell<Box<[Cell<Found>; NAMES]>>,
    /// What `implicit_class` gives, by type and by whether the object is a matrix or another array.
    implicit_classes: [[Cell<Sexp>; 3]; 32],
}

impl Methods {
    pub(super) fn new(h: &Heap) -> Self {
        let s3_table = h.sized_env(h.base_env, 509);
        h.define_in_base(Known::S3Table.name(), s3_table.frozen());
        s3_table.set_flag(Flag::SEARCHED, true);
        Self {
            s3_table,
            s4_memory: Cell::new(None),
            names: Box::new([const { Cell::new([Sexp::NIL; 3]) }; NAMES]),
            generics: [const { Cell::new(("", Sexp::NIL)) }; _],
            found: OnceCell::new(),
            implicit_classes: [const { [const { Cell::new(Sexp::NIL) }; 3] }; 32],
        }
    }

    #[inline(always)]
    fn place(name: Sexp, top: Env) -> usize {
        (name.scattered() ^ (top.scattered() >> 9)) % NAMES
    }

    /// The binding of the method `name` as seen from `top`, or `NULL` for none, if that is remembered.
    #[inline(always)]
    pub(super) fn recall(&self, h: &Heap, name: Sexp, top: Env) -> Option<Sexp> {
        let found = self.found.get()?[Self::place(name, top)].get();
        (found.name == name && found.top == top && found.epoch == h.lookups.epoch()).then_some(found.binding)
    }

    pub(super) fn remember(&self, h: &Heap, name: Sexp, top: Env, binding: Sexp) {
        const NONE: Found = Found { name: Sexp::NIL, top: Sexp::NIL, epoch: 0, binding: Sexp::NIL };
        let all = self.found.get_or_init(|| Box::new([const { Cell::new(NONE) }; NAMES]));
        all[Self::place(name, top)].set(Found { name, top: top.sexp(), epoch: h.lookups.epoch(), binding });
    }

    /// The classes that dispatch tries for an object with no class attribute. They are shared.
    #[inline]
    pub(super) fn implicit_class(&self, h: &Heap, x: Sexp) -> Sexp {
        if matches!(x.ty(), Type::Language | Type::S4) {
            return h.implicit_class(x);
        }
        let known = &self.implicit_classes[x.ty() as usize][[0, 2, 1].get(x.rank()).copied().unwrap_or(2)];
        if known.get().is_nil() {
            known.set(h.preserve(h.implicit_class(x).frozen()));
        }
        known.get()
    }

    /// The symbol for the name that a builtin dispatches under.
    #[inline(always)]
    pub(super) fn generic_name(&self, h: &Heap, name: &'static str) -> Sexp {
        let entry = &self.generics[(name.as_ptr().addr().wrapping_mul(0x9E37_79B9) >> 16) % self.generics.len()];
        if !std::ptr::eq(entry.get().0, name) {
            entry.set((name, h.symbol(name)));
        }
        entry.get().1
    }

    /// The symbol `generic.class`.
    #[inline(always)]
    pub(super) fn method_name(&self, h: &Heap, generic: Sexp, class: Sexp) -> Sexp {
        let entry = &self.names[(generic.scattered() ^ (class.scattered() >> 9)) % NAMES];
        match entry.get() {
            [known_generic, known_class, name] if known_generic == generic && known_class == class => name,
            _ => join(h, generic, class, entry),
        }
    }

    pub(super) fn visit_classes(&self, visit: &mut dyn FnMut(Sexp)) {
        self.names.iter().for_each(|entry| visit(entry.get()[1]));
    }

    /// To be called at each full collection.
    pub(super) fn forget_names(&self) {
        self.names.iter().for_each(|entry| entry.set([Sexp::NIL; 3]));
    }

    /// What has been worked out from the S4 classes and methods that exist now.
    pub fn s4_memory(&self, h: &Heap) -> Env {
        let env = self.s4_memory.get().unwrap_or_else(|| h.sized_env(h.empty_env, 251));
        self.s4_memory.set(Some(env));
        h.hold(env)
    }

    /// To be called when classes or methods may have changed.
    pub fn forget_s4(&self) {
        self.s4_memory.set(None);
    }

    pub(super) fn visit(&self, visit: &mut dyn FnMut(Sexp)) {
        self.s4_memory.get().inspect(|env| visit(env.sexp()));
    }
}

#[inline(never)]
fn join(h: &Heap, generic: Sexp, class: Sexp, entry: &Cell<[Sexp; 3]>) -> Sexp {
    let name = h.symbol_from_bytes(&[generic.name_bytes(), b".", &class.utf8_bytes()].concat());
    if class.is_marked() {
        entry.set([generic, class, name]);
    }
    name
}
