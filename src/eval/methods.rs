//! What a runtime keeps for dispatch.

use crate::heap::{Env, Heap, Known, Sexp};
use std::cell::Cell;

pub struct Methods {
    /// Every registered S3 method, by its full name.
    pub s3_table: Env,
    s4_memory: Cell<Option<Env>>,
}

impl Methods {
    pub(super) fn new(h: &Heap) -> Self {
        let s3_table = h.sized_env(h.base_env, 509);
        h.define_in_base(Known::S3Table.name(), s3_table.frozen());
        Self { s3_table, s4_memory: Cell::new(None) }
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
