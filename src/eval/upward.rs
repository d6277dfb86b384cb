//! How the evaluator reaches the layers above it, and where they keep what they own.

use super::{Builtin, Runtime, Stream, Value};
use crate::guard::Result;
use crate::heap::{Env, Sexp};
use std::any::Any;
use std::cell::OnceCell;

/// The base library and the packages.
pub trait Library {
    /// Every builtin, at the position that its function objects record.
    fn builtins(&self) -> &'static [&'static Builtin];
    /// Called when a lookup from `env` finds no `symbol`. Says whether it attached something, so that a retry may.
    fn autoload(&self, rt: &Runtime, symbol: Sexp, env: Env) -> Result<bool>;
    /// Whether no default package is still waiting for that.
    fn has_attached_defaults(&self, rt: &Runtime) -> bool;
    /// Loads the namespace that has this name, if it is installed.
    fn find_namespace(&self, rt: &Runtime, name: &str) -> Result<Option<Env>>;
    /// Loads an import that exports the S4 class of this name, if there is one.
    fn find_class_home(&self, rt: &Runtime, class: &str) -> Result<Option<Env>>;
    /// Offered all console text first, as `sink` needs. Says whether it took it.
    fn redirect(&self, rt: &Runtime, stream: Stream, text: &[u8]) -> Result<bool>;
    /// How compiled code can do without `.Call` for the routine that this object stands for.
    fn distribution(&self, rt: &Runtime, routine: Sexp) -> Option<Distribution>;
    /// Loads `.Random.seed` into the runtime's generator, unless R code could tell. Doing so again undoes all draws.
    fn load_stream(&self, rt: &Runtime) -> Option<()>;
    /// Writes it back, where no R code has run since it was loaded.
    fn save_stream(&self, rt: &Runtime);
    /// Closes the graphics devices, which completes their files.
    fn close_devices(&self, rt: &Runtime);

    /// Unloads native code, while the runtime is still whole.
    fn close(&self, rt: &Runtime);
}

type OnNumbers = dyn Fn(&Runtime, &[f64]) -> Option<Value>;

/// A `d`, `p`, `q` or `r` routine of stats, on single numbers.
pub struct Distribution {
    pub arity: usize,
    /// Whether it draws from the runtime's generator, which the caller loads and saves. It has no other effect.
    pub draws: bool,
    run: Box<OnNumbers>,
}

impl Distribution {
    pub const MOST_ARGUMENTS: usize = 5;

    pub fn new(arity: usize, draws: bool, run: impl Fn(&Runtime, &[f64]) -> Option<Value> + 'static) -> Self {
        Self { arity, draws, run: Box::new(run) }
    }

    /// Takes as many of `numbers` as it has arguments. `None` where only the routine itself will do.
    #[inline(always)]
    pub fn run(&self, rt: &Runtime, numbers: &[f64; Self::MOST_ARGUMENTS]) -> Option<Value> {
        let arguments = numbers.get(..self.arity)?;
        arguments.iter().all(|number| !number.is_nan()).then(|| (self.run)(rt, arguments))?
    }
}

/// Watches what a runtime chooses to run.
pub trait Observer {
    /// An S3 method was chosen for `generic`.
    fn method(&self, rt: &Runtime, generic: &str, name: Sexp, function: Sexp);
    /// A loop has become hot, or its machine code is being run.
    fn hot_loop(&self, rt: &Runtime, call: Sexp, outcome: LoopOutcome);
}

/// Whether a hot loop got machine code.
#[derive(Clone, Copy)]
pub enum LoopOutcome<'a> {
    /// It did, but for these parts.
    Compiled(&'a [Sexp]),
    /// Too few of its statements would have any. This is the first that would not.
    MostlyLeft(Sexp),
    Refused(&'static str),
}

/// The state of one higher layer, made on first use. That layer reaches it with `of`, as in `BaseState::of(rt)`.
#[derive(Default)]
pub struct Part(OnceCell<Box<dyn Any>>);

impl Part {
    #[inline]
    pub fn get<T: Default + 'static>(&self) -> &T {
        self.0.get_or_init(|| Box::new(T::default())).downcast_ref().expect("a part has one owner")
    }
}

/// They are dropped in this order, from the top layer down.
#[derive(Default)]
pub struct Parts {
    /// Memory that exports hand to foreign code.
    pub capi: Part,
    /// What the command keeps.
    pub command: Part,
    /// What the host's side keeps.
    pub embed: Part,
    /// Connections, and the rest of the base library's state.
    pub base: Part,
    /// Namespaces, and the catalogue of installed packages.
    pub package: Part,
    /// Graphics devices and drawing systems.
    pub graphics: Part,
    /// The native routines that are running, and how libraries are to be loaded.
    pub native: Part,
}
