//! The safe Rust API.

mod package;
mod value;
mod vector;

pub use package::{Package, Routine};
pub use value::{IntoValue, Value};
pub use vector::{SharedMemory, Vector};

use super::session::Session;
use super::{Error, objects};
use crate::eval::checking;
use crate::eval::{self, Stream};
use crate::heap::Sexp;
use crate::object::Tagged;
use std::rc::{Rc, Weak};

type Result<T> = std::result::Result<T, Error>;

/// An independent R: its own heap, variables, random stream and copies of packages' libraries.
///
/// ```
/// let rt = rsub::Runtime::new()?;
/// rt.assign("x", &rt.value([1.0, 2.0, 6.0])?)?;
/// assert_eq!(rt.eval("mean(x)")?.doubles()?, [3.0]);
/// assert_eq!(rt.eval("stop('no')").unwrap_err().message(), "no");
/// # Ok::<(), rsub::Error>(())
/// ```
///
/// It stays on the thread that made it. Make one on each thread that needs one.
///
/// ```compile_fail
/// let rt = rsub::Runtime::new().unwrap();
/// std::thread::spawn(move || drop(rt));
/// ```
pub struct Runtime(Rc<Session>);

/// Stops a runtime's work from another thread, or from a signal handler.
#[derive(Clone)]
pub struct Interrupter(pub(crate) eval::Interrupter);

impl Interrupter {
    /// Makes the current or next operation end with [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted).
    pub fn interrupt(&self) {
        self.0.interrupt();
    }
}

impl Runtime {
    pub fn new() -> Result<Self> {
        Session::open_silent().map(|session| Self(Rc::new(session)))
    }

    /// Evaluates R code in the global environment, and gives its last value.
    pub fn eval(&self, code: &str) -> Result<Value<'_>> {
        self.make(|rt| rt.eval_text(code, rt.heap.global_env))
    }

    /// Loads a package by its name or folder, or a lone `.so` file. That runs its code, with this process's rights.
    pub fn package(&self, name: &str) -> Result<Package<'_>> {
        Package::load(self, name)
    }

    /// Makes code that is linked into this program the package `name`. `init` is its `R_init` function, and `folder`
    /// is where its R code is installed. Only the first runtime of a process can do this.
    ///
    /// # Safety
    /// `init` must take a `DllInfo` and register sound routines.
    pub unsafe fn link(
        &self,
        name: &str,
        init: Option<unsafe extern "C" fn(*mut std::ffi::c_void)>,
        folder: Option<&std::path::Path>,
    ) -> Result<Package<'_>> {
        // SAFETY: the caller's promise.
        self.0.run(|rt| unsafe { super::linking::link(rt, name, init.map(|init| init as usize), folder) })?;
        self.package(name)
    }

    /// Sets a global variable.
    pub fn assign(&self, name: &str, value: &Value) -> Result<()> {
        let value = self.own(value)?;
        self.0.run(|rt| rt.define(rt.heap.global_env, name, value))
    }

    /// Copies numbers, truth values, bytes or strings into a vector. `()` is `NULL`.
    pub fn value(&self, data: impl IntoValue) -> Result<Value<'_>> {
        self.make(|rt| Ok(data.build(value::Builder(&rt.heap)).0))
    }

    /// The same object as `value`, borrowing this handle to their runtime. A callback's own handle ends with it.
    pub fn hold(&self, value: &Value) -> Result<Value<'_>> {
        self.own(value).map(|object| Value::new(self, object))
    }

    /// A list. An empty name is no name.
    pub fn list(&self, elements: &[(&str, &Value)]) -> Result<Value<'_>> {
        self.with_arguments(elements, |rt, elements| Ok(rt.heap.tagged_list(elements.iter().copied())))
    }

    /// Wraps a closure as an R function.
    ///
    /// ```
    /// let rt = rsub::Runtime::new()?;
    /// let double = rt.function(|rt, args| rt.value(2.0 * args[0].doubles()?[0]))?;
    /// rt.assign("double", &double)?;
    /// assert_eq!(rt.eval("sapply(c(1, 4), double)")?.doubles()?, [2.0, 8.0]);
    /// # Ok::<(), rsub::Error>(())
    /// ```
    pub fn function<F>(&self, body: F) -> Result<Value<'_>>
    where
        F: for<'rt> Fn(&'rt Runtime, &[Value<'rt>]) -> Result<Value<'rt>> + 'static,
    {
        self.function_with_names(move |rt, _, args| body(rt, args))
    }

    /// As [`function`](Self::function), but the closure also gets each argument's name, which may be empty.
    pub fn function_with_names<F>(&self, body: F) -> Result<Value<'_>>
    where
        F: for<'rt> Fn(&'rt Runtime, &[String], &[Value<'rt>]) -> Result<Value<'rt>> + 'static,
    {
        let session = Rc::downgrade(&self.0);
        let callback = move |rt: &eval::Runtime, args: &[Tagged]| {
            let host = Weak::upgrade(&session).map(Self).ok_or_else(|| error!("the runtime is closing"))?;
            let name = |arg: &Tagged| arg.tag.non_nil().map(|tag| tag.name().to_owned()).unwrap_or_default();
            let names: Vec<_> = args.iter().map(name).collect();
            let args: Vec<_> = args.iter().map(|arg| Value::new(&host, arg.value)).collect();
            let result = body(&host, &names, &args).and_then(|value| host.own(&value).map(|value| rt.heap.hold(value)));
            result.map_err(|failure| failure.resume(rt))
        };
        self.make(|rt| crate::base::host_function(rt, callback))
    }

    /// `set.seed`.
    pub fn set_seed(&self, seed: i32) -> Result<()> {
        self.0.run(|rt| objects::set_seed(rt, seed))
    }

    /// Receives what is printed, with whether it is a message and not output. Until this is set, it is dropped.
    pub fn on_output(&self, hook: impl Fn(&[u8], bool) + 'static) {
        self.0.rt.set_writer(Some(Rc::new(move |stream, text| hook(text, stream == Stream::Messages))));
    }

    /// Receives the warnings that no handler took, when each operation ends.
    pub fn on_warning(&self, hook: impl Fn(&str) + 'static) {
        self.0.on_warning.replace(Some(Rc::new(hook)));
    }

    /// Makes an allocation an error if it would take the heap past this many bytes.
    pub fn set_memory_limit(&self, bytes: Option<usize>) {
        self.0.rt.heap.set_memory_limit(bytes.unwrap_or(usize::MAX));
    }

    /// Turns on memory checks, from a list such as `all` (see `docs/checking.md`). Do it before loading a package.
    /// A finding is an error of class `rsubCheckError`. Most checks install handlers for `SIGSEGV` and `SIGTRAP`.
    pub fn enable_checks(&self, list: &str) -> Result<()> {
        self.0.run(|rt| checking::enable_checks(rt, list))
    }

    /// From that time on, operations end with [`ErrorKind::TimedOut`](crate::ErrorKind::TimedOut), which R code
    /// cannot catch. `None` lifts the deadline. It is noticed wherever an interrupt is.
    ///
    /// ```
    /// let rt = rsub::Runtime::new()?;
    /// rt.set_deadline(Some(std::time::Instant::now() + std::time::Duration::from_millis(50)))?;
    /// assert_eq!(rt.eval("repeat {}").unwrap_err().kind(), rsub::ErrorKind::TimedOut);
    /// # Ok::<(), rsub::Error>(())
    /// ```
    pub fn set_deadline(&self, deadline: Option<std::time::Instant>) -> Result<()> {
        self.0.set_deadline(deadline)
    }

    /// Asks `hook` whether to heed each interrupt, on the runtime's thread. A signal handler can so leave the choice
    /// to code that is free to do anything.
    pub fn on_interrupt(&self, hook: impl Fn() -> bool + 'static) {
        self.0.rt.conditions.interrupt_hook.replace(Some(Rc::new(hook)));
    }

    pub fn interrupter(&self) -> Interrupter {
        Interrupter(self.0.rt.interrupter())
    }

    fn make(&self, body: impl FnOnce(&eval::Runtime) -> crate::guard::Result<Sexp>) -> Result<Value<'_>> {
        self.0.run(|rt| body(rt).map(|object| Value::new(self, object)))
    }

    fn own(&self, value: &Value) -> Result<Sexp> {
        value.object_of(self).ok_or_else(|| Error::new("the value belongs to another runtime"))
    }

    fn with_arguments(
        &self,
        arguments: &[(&str, &Value)],
        body: impl FnOnce(&eval::Runtime, &[Tagged]) -> crate::guard::Result<Sexp>,
    ) -> Result<Value<'_>> {
        arguments.iter().try_for_each(|(_, value)| self.own(value).map(drop))?;
        self.make(|rt| {
            let tagged = |(name, value): &(&str, &Value)| Some(objects::tagged(rt, name, value.object_of(self)?));
            body(rt, &arguments.iter().filter_map(tagged).collect::<eval::TaggedList>())
        })
    }
}
