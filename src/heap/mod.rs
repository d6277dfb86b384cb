//! Object layout, allocation and collection.
//!
//! Every new object goes on the heap's stack of temporaries, where it stays until the enclosing [`Scope`] ends, and
//! collections happen only at safe points. To keep an object past the builtin or export that made it, use
//! [`Heap::preserve`] or a [`Slot`].
//!
//! The compiler checks that borrowed data stay alive (see [`View`]) and that fields are read from the right kind of
//! object (see [`Env`] and its kin). It cannot check that a [`Sexp`] itself is used only while its object is reachable,
//! which is the C API's own rule. So these types stay private to the crate, and the verifier tests that rule.

mod ages;
mod allocate;
pub mod altrep;
mod blocks;
mod callback;
mod cells;
mod collect;
mod frames;
mod intern;
mod kinds;
mod known;
mod large;
mod layout;
mod limit;
mod loans;
mod lookups;
mod mapping;
mod marks;
mod numerals;
mod pace;
mod packed;
mod placement;
mod probe;
mod release;
mod roots;
mod scalar;
mod sequence;
mod slots;
mod string_list;
mod strings;
mod symbols;
mod text;
mod transient;
mod types;
mod vectors;
mod verify;
mod view;
mod weak;

pub use callback::Callback;
pub use frames::{HIDDEN_BIT, SYNTAX_BIT};
pub use kinds::{Closure, Env, Pointer, Primitive, Promise, Symbol};
pub use known::Known;
pub use large::Allocator;
pub use layout::{Flag, Sexp};
pub use mapping::Mapping;
pub use marks::Mark;
pub use packed::packed_body;
pub use placement::{Place, Placer};
pub use release::release_promise;
pub use roots::{PROTECT_LIMIT, Roots, Scope, Slot};
pub use scalar::*;
pub use slots::{MOST_FORMALS, MOST_SLOTS, Promised, Template, Variable};
pub use string_list::StringList;
pub use strings::Encoding;
pub use text::{Bytes, Text};
pub use types::Type;
pub use vectors::Element;
pub use view::{Number, View, ViewMut};
pub use weak::Finalizer;

use crate::guard::{Result, with_thread};
use crate::release::{Change, Release};
use std::cell::{Cell, RefCell};

/// What the rules for objects need from the layers above. None of it evaluates R code.
pub trait Language {
    /// Makes the base function or constant that has this name, on its first use.
    fn load_base(&self, h: &Heap, name: &str) -> Option<Sexp>;
    /// Every name that `load_base` knows.
    fn base_names(&self) -> Vec<&'static str>;
    /// Whether one of those is a helper, which listings of base leave out.
    fn is_private(&self, name: &str) -> bool;
    /// An object as R code, in the plain form that `as.character` gives an element of a list.
    fn deparse(&self, h: &Heap, x: Sexp) -> String;
    /// The code of a packed body.
    fn unpack(&self, h: &Heap, bytes: &[u8]) -> Result<Sexp>;
    /// The release of R to follow. It reads a file, so it is asked only when the answer matters.
    fn find_release(&self) -> Result<Release>;
}

pub struct QueuedWarning {
    pub message: String,
    /// R blames such a warning from a primitive on the function that called it.
    pub is_of_coercion: bool,
}

#[repr(C)]
pub struct Heap {
    roots: roots::OwnRoots,
    blocks: blocks::Blocks,
    pace: pace::Pace,
    limit: limit::Limit,
    large: RefCell<large::LargeObjects>,
    supply: mapping::Supply,
    /// Holds its strings weakly.
    strings: RefCell<intern::InternTable>,
    symbols: RefCell<symbols::SymbolList>,
    /// Symbols by the address of a name in the program's own text.
    constant_symbols: [Cell<(&'static str, Sexp)>; 128],
    /// The strings of one ASCII character that have been needed. They are never freed.
    letters: [Cell<Sexp>; 128],
    placer: std::cell::OnceCell<Box<dyn Placer>>,
    weak_refs: RefCell<weak::WeakRefs>,
    transient: RefCell<Vec<Sexp>>,
    known: [Sexp; Known::COUNT],
    warnings: RefCell<Vec<QueuedWarning>>,
    is_unsettled: Cell<bool>,
    /// `FALSE`, `TRUE` and `NA`, which nothing may change.
    logicals: [Sexp; 3],
    pub services: &'static dyn Language,
    /// The ALTREP classes of integer and of double sequences.
    sequence_classes: [std::cell::OnceCell<Sexp>; 2],
    numerals_class: std::cell::OnceCell<Sexp>,
    loans: loans::Loans,
    pub lookups: lookups::Lookups,
    /// The symbols whose base values have been made.
    pub loaded_base: RefCell<Vec<Sexp>>,
    /// The symbols that base was last found to have. It is emptied when base gains one.
    pub base_listing: RefCell<Vec<Sexp>>,
    release: Cell<Option<Release>>,
    /// Whether strings are ordered as in the C locale.
    pub collates_by_bytes: Cell<bool>,
    /// Whether native text is ASCII, as in the C locale.
    pub reads_ascii: Cell<bool>,
    /// The user, system and elapsed seconds spent collecting, while they are being measured.
    pub collection_times: Cell<Option<[f64; 3]>>,
    /// The options `scipen` and `OutDec`, which coercion to text follows.
    pub number_options: Cell<(i32, char)>,
    pub na_string: Sexp,
    pub blank_string: Sexp,
    /// A character vector of that one string.
    pub blank_scalar: Sexp,
    pub empty_env: Env,
    pub base_env: Env,
    pub base_namespace: Env,
    pub global_env: Env,
    /// An environment that binds each loaded namespace to its name.
    pub namespace_registry: Env,
}

impl Heap {
    pub fn new(services: &'static dyn Language) -> Self {
        let nil = Sexp::NIL;
        let mut heap = Self {
            blocks: blocks::Blocks::new(),
            supply: mapping::Supply::default(),
            roots: roots::OwnRoots::new(),
            pace: pace::Pace::new(),
            limit: limit::Limit::default(),
            large: RefCell::default(),
            strings: intern::InternTable::new().into(),
            symbols: RefCell::default(),
            constant_symbols: [const { Cell::new(("", Sexp::NIL)) }; _],
            letters: [const { Cell::new(Sexp::NIL) }; _],
            placer: std::cell::OnceCell::new(),
            weak_refs: RefCell::default(),
            transient: RefCell::default(),
            known: [nil; Known::COUNT],
            warnings: RefCell::default(),
            is_unsettled: Cell::new(false),
            loaded_base: RefCell::default(),
            base_listing: RefCell::default(),
            collates_by_bytes: Cell::new(false),
            reads_ascii: Cell::new(false),
            collection_times: Cell::new(None),
            number_options: Cell::new((0, '.')),
            logicals: [nil; 3],
            services,
            sequence_classes: Default::default(),
            numerals_class: Default::default(),
            loans: Default::default(),
            lookups: Default::default(),
            release: Cell::new(None),
            na_string: nil,
            blank_string: nil,
            blank_scalar: nil,
            empty_env: Env(nil),
            base_env: Env(nil),
            base_namespace: Env(nil),
            global_env: Env(nil),
            namespace_registry: Env(nil),
        };
        heap.make_constants();
        heap
    }

    /// The objects made here stay at the bottom of the stack of temporaries for good.
    fn make_constants(&mut self) {
        self.na_string = self.new_na_string();
        self.blank_string = self.chars("");
        self.blank_scalar = self.vector(Type::String, 1).frozen();
        self.known = Known::ALL.map(|known| self.symbol(known.name()).known_as(known));
        self.logicals = [0, 1, NA_INTEGER].map(|value| self.scalar(Type::Logical, value).frozen());
        let environment = |parent, table| self.node(Type::Environment, Sexp::NIL, parent, table).frozen();
        let empty = environment(Sexp::NIL, Sexp::NIL);
        let base = environment(empty, Sexp::NIL);
        let global = environment(base, self.vector(Type::List, 29));
        let namespace = environment(global, Sexp::NIL);
        let registry = environment(empty, self.vector(Type::List, 29));
        [base, global, namespace].iter().for_each(|env| env.set_layout_flag(Flag::OUTERMOST, true));
        base.set_layout_flag(Flag::BASE_FRAME, true);
        namespace.set_layout_flag(Flag::BASE_FRAME, true);
        (self.empty_env, self.base_env, self.global_env) = (Env(empty), Env(base), Env(global));
        (self.base_namespace, self.namespace_registry) = (Env(namespace), Env(registry));
    }

    /// Lends the heap of the runtime that this thread is running, for code that foreign callers give no handle.
    #[inline(always)]
    pub fn with_current<T>(action: impl FnOnce(Option<&Self>) -> T) -> T {
        // SAFETY: a heap is current only while it is borrowed, further out on this thread's stack.
        action(unsafe { with_thread(|thread| thread.heap()).cast::<Self>().as_ref() })
    }

    /// Makes `heap`, or null, current on this thread and gives back the previous one.
    ///
    /// # Safety
    /// The heap must stay where it is until another is made current.
    #[inline]
    pub unsafe fn make_current(heap: *const Self) -> *const Self {
        // SAFETY: the caller promises the same.
        with_thread(|thread| unsafe { thread.replace_heap(heap.cast()) }).cast()
    }

    /// The release of R that this runtime follows. Raises an error if the one that was asked for is not supported.
    pub fn release(&self) -> Release {
        let release =
            self.release.get().unwrap_or_else(|| self.services.find_release().unwrap_or_else(|error| error.raise()));
        self.release.set(Some(release));
        release
    }

    /// Has the release found anew when it next matters.
    pub fn forget_release(&self) {
        self.release.set(None);
    }

    /// Whether that release has made `change`.
    pub fn follows(&self, change: Change) -> bool {
        self.release().has(change)
    }

    /// A logical scalar that is shared and so must not be changed. It costs no allocation.
    #[inline]
    pub fn shared_logical(&self, value: i32) -> Sexp {
        self.logicals[if value == NA_INTEGER { 2 } else { usize::from(value != 0) }]
    }

    /// The vectors that the API gives to every caller.
    pub fn constants(&self) -> impl Iterator<Item = Sexp> {
        self.logicals.into_iter().chain([self.blank_scalar])
    }

    /// Returns vectors to packages' allocators, before their code is unloaded. The heap must not be used afterwards.
    pub fn free_custom_vectors(&self) {
        self.large.borrow_mut().drop_custom();
    }

    /// Queues a warning, which the nearest evaluator or boundary frame signals.
    #[cold]
    pub fn warn(&self, message: impl Into<String>) {
        self.queue(QueuedWarning { message: message.into(), is_of_coercion: false });
    }

    #[cold]
    pub fn queue(&self, warning: QueuedWarning) {
        self.warnings.borrow_mut().push(warning);
        self.is_unsettled.set(true);
    }

    /// Whether warnings are queued, or the memory limit has to be looked at.
    #[inline]
    pub fn is_unsettled(&self) -> bool {
        self.is_unsettled.get()
    }

    /// Makes builtins return by the path that signals warnings, until that is next done.
    pub fn unsettle(&self) {
        self.is_unsettled.set(true);
    }

    pub fn take_warnings(&self) -> Vec<QueuedWarning> {
        self.is_unsettled.set(false);
        self.warnings.take()
    }

    /// A heap with no language around it.
    #[cfg(test)]
    pub fn bare() -> Self {
        struct Nothing;

        impl Language for Nothing {
            fn load_base(&self, _: &Heap, _: &str) -> Option<Sexp> {
                None
            }

            fn base_names(&self) -> Vec<&'static str> {
                Vec::new()
            }

            fn is_private(&self, _: &str) -> bool {
                false
            }
            fn deparse(&self, _: &Heap, _: Sexp) -> String {
                String::new()
            }

            fn unpack(&self, _: &Heap, _: &[u8]) -> Result<Sexp> {
                bail!("a bare heap has no code")
            }

            fn find_release(&self) -> Result<Release> {
                Ok(Release::NEWEST)
            }
        }
        Self::new(&Nothing)
    }
}

#[cfg(test)]
mod tests;
