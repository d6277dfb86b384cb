//! What a runtime keeps for dispatch.

use crate::heap::{Env, Heap, Known, Sexp};
use std::cell::Cell;

const NAMES: usize = 512;

pub struct Methods {
    /// Every registered S3 method, by its full name.
    pub s3_table: Env,
    s4_memory: Cell<Option<Env>>,
    /// A generic's symbol, a class, and the symbol that joins them. The classes are old objects.
    names: Box<[Cell<[Sexp; 3]>; NAMES]>,
}

impl Methods {
    pub(super) fn new(h: &Heap) -> Self {
        let s3_table = h.sized_env(h.base_env, 509);
        h.define_in_base(Known::S3Table.name(), s3_table.frozen());
        Self { s3_table, s4_memory: Cell::new(None), names: Box::new([const { Cell::new([Sexp::NIL; 3]) }; NAMES]) }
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
