//! What a runtime keeps for dispatch.

use super::lookup::Choice;
use crate::guard::Result;
use crate::heap::{Env, Heap, Known, Sexp, Type};
use smallvec::SmallVec;
use std::cell::{Cell, OnceCell, RefCell};

/// A package such as ggplot2 keeps many hundreds in use.
const CHOICES: usize = 2048;

type Entry = RefCell<Option<Box<Choice>>>;

/// A known symbol that says what kind of S4 answer it is for, and then the strings that the answer depends on.
pub type Key = SmallVec<[Sexp; 8]>;

pub struct Methods {
    /// Every registered S3 method, by its full name.
    pub s3_table: Env,
    /// Recent choices of S3 methods. It is made on first use.
    choices: OnceCell<Box<[Entry]>>,
    /// What `implicit_class` gives, by type and by whether the object is a matrix or another array.
    implicit_classes: [[Cell<Sexp>; 3]; 32],
    s4_answers: RefCell<hashbrown::HashMap<Key, Sexp, foldhash::fast::FixedState>>,
    /// A pairlist that keeps the objects of those alive.
    s4_kept: Cell<Sexp>,
    s4_memory: Cell<Option<Env>>,
    /// Goes up when S4 classes or methods may have changed.
    s4_version: Cell<u64>,
}

impl Methods {
    pub(in crate::eval) fn new(h: &Heap) -> Self {
        let s3_table = h.sized_env(h.base_env, 509);
        h.define_in_base(Known::S3Table.name(), s3_table.frozen());
        s3_table.note_searched();
        Self {
            s3_table,
            choices: OnceCell::new(),
            implicit_classes: [const { [const { Cell::new(Sexp::NIL) }; 3] }; 32],
            s4_answers: RefCell::default(),
            s4_kept: Cell::new(Sexp::NIL),
            s4_memory: Cell::new(None),
            s4_version: Cell::new(0),
        }
    }

    #[inline(always)]
    pub(super) fn choice(&self, hash: usize) -> &Entry {
        &self.choices.get_or_init(|| (0..CHOICES).map(|_| RefCell::new(None)).collect())[hash % CHOICES]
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

    #[inline]
    pub(in crate::eval) fn s4_answer(&self, h: &Heap, key: &[Sexp]) -> Option<Sexp> {
        self.s4_answers.borrow().get(key).map(|&answer| h.hold(answer))
    }

    /// The answer for `key`, which is worked out once for each version of the classes and methods.
    #[inline]
    pub(in crate::eval) fn remembered(
        &self,
        h: &Heap,
        key: &[Sexp],
        work: impl FnOnce() -> Result<Sexp>,
    ) -> Result<Sexp> {
        if let Some(answer) = self.s4_answer(h, key) {
            return Ok(answer);
        }
        let (version, parts) = (self.s4_version.get(), h.list(key.iter().copied()));
        let answer = work()?.frozen();
        if self.s4_version.get() == version {
            self.s4_kept.set(h.cons(h.cons(parts, answer), self.s4_kept.get()));
            self.s4_answers.borrow_mut().insert(key.into(), answer);
        }
        Ok(answer)
    }

    pub(super) fn s4_version(&self) -> u64 {
        self.s4_version.get()
    }

    /// Where R code keeps what it has worked out from the S4 classes and methods that exist now.
    pub fn s4_memory(&self, h: &Heap) -> Env {
        let env = self.s4_memory.get().unwrap_or_else(|| h.sized_env(h.empty_env, 251));
        self.s4_memory.set(Some(env));
        h.hold(env)
    }

    /// To be called when classes or methods may have changed.
    pub fn forget_s4(&self) {
        self.s4_version.update(|version| version + 1);
        self.s4_answers.borrow_mut().clear();
        self.s4_kept.set(Sexp::NIL);
        self.s4_memory.set(None);
    }

    pub(in crate::eval) fn visit(&self, visit: &mut dyn FnMut(Sexp)) {
        self.s4_memory.get().inspect(|env| visit(env.sexp()));
        visit(self.s4_kept.get());
        for choice in self.choices.get().into_iter().flatten() {
            choice.borrow().iter().for_each(|choice| choice.visit(visit));
        }
    }
}
