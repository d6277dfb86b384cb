//! `Runtime`, which owns all mutable state.

use super::chain::{Chain, Lent};
use super::console::Console;
use super::jumps::Jumps;
use super::{Frame, Handler, Interrupter, Restart, Warning};
use crate::dylib::Registry;
use crate::guard::Result;
use crate::heap::{Heap, Known, Services, Sexp, Slot};
use crate::object::{Binding, Name};
use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// Called when a lookup from `env` finds no `symbol`. Says whether it attached something that makes a retry worthwhile.
pub type Autoload = fn(&Runtime, symbol: Sexp, env: Sexp) -> Result<bool>;

pub type MethodWatcher = fn(&Runtime, &str, Sexp, Sexp);

/// It dereferences to its heap. The heap comes first, so that the current heap is also the current runtime.
#[repr(C)]
pub struct Runtime {
    heap: Heap,
    /// Whether the last value should be printed at top level.
    pub visible: Cell<bool>,
    pub(super) frames: Chain<Frame>,
    pub(super) handlers: Chain<Lent<Handler>>,
    pub(super) restarts: Chain<Lent<Restart>>,
    pub(super) jumps: Jumps,
    pub(super) interrupter: Interrupter,
    /// How deeply closures may nest: the `expressions` option.
    pub depth_limit: Cell<usize>,
    pub(super) console: Console,
    pub(super) collected_warnings: RefCell<Vec<Warning>>,
    /// What `geterrmessage` gives.
    pub last_error: Slot,
    /// Every registered S3 method, by its full name.
    pub s3_table: Sexp,
    pub autoload: Cell<Autoload>,
    pub find_namespace: Cell<super::s4::FindNamespace>,
    /// Loads an import that exports the S4 class of this name, if there is one.
    pub find_class_home: Cell<super::s4::FindNamespace>,
    /// The binding of `.Options`.
    options: Binding,
    states: RefCell<Vec<(TypeId, Rc<dyn Any>)>>,
    exit_actions: RefCell<Vec<fn(&Runtime)>>,
    pub libraries: Registry,
    /// Told the generic, the name and the function of each S3 method that is chosen.
    pub on_method: Cell<Option<MethodWatcher>>,
    pub native: super::native::Calls,
    /// The random stream, between `GetRNGstate` and `PutRNGstate`.
    pub random: RefCell<crate::numeric::random::Generator>,
}

impl std::ops::Deref for Runtime {
    type Target = Heap;

    #[inline(always)]
    fn deref(&self) -> &Heap {
        &self.heap
    }
}

/// Makes a runtime current on this thread until it is dropped.
pub struct Entered<'a>(*const Heap, std::marker::PhantomData<&'a Runtime>);

impl Drop for Entered<'_> {
    #[inline]
    fn drop(&mut self) {
        Heap::make_current(self.0);
    }
}

impl Runtime {
    /// A runtime with nothing but what `services` loads. `base::new_runtime` makes the usual one.
    pub fn new(services: Services) -> Box<Self> {
        let heap = Heap::new(services);
        let s3_table = heap.sized_env(heap.base_env, 509).frozen();
        let base_variable = |name, value| {
            let symbol = heap.symbol(name);
            symbol.set_flag(crate::heap::Flag::BASE_LOADED, true);
            symbol.set_cdr(value);
            symbol
        };
        base_variable(Known::S3Table.name(), s3_table);
        Box::new(Self {
            visible: Cell::new(true),
            frames: Chain::new(),
            handlers: Chain::new(),
            restarts: Chain::new(),
            jumps: Jumps::new(&heap),
            interrupter: Interrupter::default(),
            depth_limit: Cell::new(5000),
            console: Console::default(),
            collected_warnings: RefCell::default(),
            last_error: heap.slot(heap.blank_string),
            s3_table,
            autoload: Cell::new(|_, _, _| Ok(false)),
            find_namespace: Cell::new(|_, _| Ok(None)),
            find_class_home: Cell::new(|_, _| Ok(None)),
            options: Binding(base_variable(".Options", Sexp::NIL)),
            states: RefCell::default(),
            exit_actions: RefCell::default(),
            libraries: Registry::default(),
            on_method: Cell::new(None),
            native: Default::default(),
            random: RefCell::new(crate::numeric::random::Generator::seeded(0)),
            heap,
        })
    }

    /// The runtime that this thread is running.
    #[inline(always)]
    pub fn current<'a>() -> Option<&'a Self> {
        // SAFETY: only `enter` makes a heap current, and the heap is the first field.
        Heap::current().map(|heap| unsafe { &*std::ptr::from_ref(heap).cast::<Self>() })
    }

    /// Makes this the runtime that foreign code on this thread finds. Do it before evaluating anything.
    #[inline]
    pub fn enter(&self) -> Entered<'_> {
        Entered(Heap::make_current(std::ptr::from_ref(self).cast()), std::marker::PhantomData)
    }

    /// This runtime's one `T`, made on first use: the state of a higher layer.
    pub fn state<T: Default + 'static>(&self) -> Rc<T> {
        let found = self.states.borrow().iter().find(|state| state.0 == TypeId::of::<T>()).map(|state| state.1.clone());
        found.and_then(|state| state.downcast().ok()).unwrap_or_else(|| {
            let state = Rc::new(T::default());
            self.states.borrow_mut().push((TypeId::of::<T>(), state.clone()));
            state
        })
    }

    /// Registers a clean-up for when the runtime is dropped. The latest runs first, after the exit finalizers.
    pub fn at_exit(&self, action: fn(&Runtime)) {
        self.exit_actions.borrow_mut().push(action);
    }

    /// Runs the exit finalizers and then the clean-ups. The runtime must be entered.
    pub fn shut_down(&self) {
        self.run_exit_finalizers();
        while let Some(action) = { self.exit_actions.borrow_mut().pop() } {
            action(self);
        }
    }

    /// All options, as a tagged pairlist.
    pub fn options(&self) -> Sexp {
        self.options.stored()
    }

    /// An option's value, or `NULL`.
    pub fn option(&self, name: impl Name) -> Sexp {
        self.options().cells().find(|cell| name.is_tag(cell.tag())).map_or(Sexp::NIL, Sexp::car)
    }

    /// Sets an option, or removes it for `NULL`. Gives its previous value.
    pub fn set_option(&self, name: impl Name, value: Sexp) -> Sexp {
        let (name, old) = (name.symbol(self), self.hold(self.option(name)));
        match self.options().cells().find(|cell| cell.tag() == name) {
            Some(cell) if !value.is_nil() => cell.set_car(value.frozen()),
            Some(_) => self.options.store(self.pairlist(self.options().tagged().filter(|option| option.tag != name))),
            None if value.is_nil() => {}
            None => self.options.store(self.node(crate::heap::Type::Pairlist, value.frozen(), self.options(), name)),
        }
        // Packages read the list itself, from R and from C.
        let variable = self.symbol(".Options");
        self.base_binding(variable);
        variable.set_cdr(self.options().frozen());
        old
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        let _entered = self.enter();
        self.shut_down();
        self.close_libraries();
        self.states.take();
    }
}
