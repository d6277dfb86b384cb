//! `Runtime`, which owns all mutable state through its named parts.

use super::console::Console;
use super::{Builtin, CallStack, Conditions, Interrupter, Library, Methods, Observer, Options, Parts};
use crate::dylib::Registry;
use crate::eval::checking;
use crate::heap::{Heap, Language, Roots, Sexp};
use crate::numeric::random::Generator;
use std::cell::{Cell, RefCell};

/// The heap comes first, so that the current heap is also the current runtime.
#[repr(C)]
pub struct Runtime {
    pub heap: Heap,
    /// Whether the last value should be printed at top level.
    pub visible: Cell<bool>,
    pub(super) interrupter: Interrupter,
    pub(super) interrupts_wait: Cell<bool>,
    /// The lowest address that evaluation may reach, or all ones until that is learnt on this thread.
    pub(super) stack_floor: Cell<usize>,
    pub stack: CallStack,
    pub conditions: Conditions,
    pub methods: Methods,
    pub compiled: super::compiled::Compiled,
    pub options: Options,
    pub(super) console: Console,
    /// The random stream, between `GetRNGstate` and `PutRNGstate`.
    pub random: RefCell<Generator>,
    pub libraries: Registry,
    pub(super) time_limits: super::time_limits::TimeLimits,
    pub(super) profile: RefCell<Option<Box<super::profile::Profile>>>,
    pub(super) collection_reports: super::collection_reports::CollectionReports,
    /// What the higher layers own.
    pub parts: Parts,
    pub library: &'static dyn Library,
    pub observer: Cell<Option<&'static dyn Observer>>,
    builtins: &'static [&'static Builtin],
}

impl Runtime {
    /// A runtime with nothing but what `library` loads. `base::new_runtime` makes the usual one.
    pub fn new(library: &'static (impl Library + Language)) -> Box<Self> {
        let heap = Heap::new(library);
        Box::new(Self {
            visible: Cell::new(true),
            interrupter: Interrupter::default(),
            interrupts_wait: Cell::new(false),
            stack_floor: Cell::new(usize::MAX),
            stack: CallStack::default(),
            conditions: Conditions::new(&heap),
            methods: Methods::new(&heap),
            compiled: Default::default(),
            options: Options::new(&heap),
            console: Console::default(),
            random: RefCell::new(Generator::seeded(0)),
            libraries: Registry::default(),
            time_limits: Default::default(),
            profile: RefCell::default(),
            collection_reports: Default::default(),
            parts: Parts::default(),
            library,
            observer: Default::default(),
            builtins: library.builtins(),
            heap,
        })
    }

    /// The builtin behind a function object, if there is one.
    #[inline(always)]
    pub fn builtin(&self, function: impl Into<Sexp>) -> Option<&'static Builtin> {
        self.builtins.get(function.into().builtin_number()?).copied()
    }

    /// Runs the exit finalizers. The runtime must be entered.
    pub fn shut_down(&self) {
        self.run_exit_finalizers();
        self.library.close_devices(self);
        checking::conclude_checks(self);
    }
}

impl Roots for Runtime {
    fn visit(&self, visit: &mut dyn FnMut(Sexp)) {
        self.stack.visit(visit);
        self.conditions.visit(visit);
        self.methods.visit(visit);
        self.compiled.visit(visit);
    }

    fn visit_remembered(&self, visit: &mut dyn FnMut(Sexp)) {
        self.compiled.visit_sources(visit);
    }

    fn marked(&self, is_full: bool) {
        self.compiled.forget_unmarked(is_full);
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        self.entered(|| {
            self.shut_down();
            self.library.close(self);
        });
        // The runtime is current while they go, since closing a connection may write to the heap.
        let parts = std::mem::take(&mut self.parts);
        self.entered(|| drop(parts));
    }
}
