//! A runtime that any thread may use, one at a time and with the GIL released.

use crate::inward::{Named, Node};
use crate::outward::{Export, Tree};
use crate::turn::{Refusal, Turn, Turns};
use crate::{lock, signals};
use pyo3::exceptions::{PyException, PyRuntimeError, PyTimeoutError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyTuple};
use rsub::{Error, ErrorKind, Interrupter, Runtime, Value};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// The class of the R error that stands for an exception in a callback.
const PYTHON_ERROR: &str = "pythonError";
/// A thread that waits for its turn looks this often for Ctrl-C.
const PATIENCE: Duration = Duration::from_millis(50);

pub struct Core {
    turns: Turns,
    /// Only the thread whose turn it is may touch this.
    open: RefCell<Option<Open>>,
    interrupter: Interrupter,
    notes: Arc<Notes>,
    /// The numbers of handles that were dropped, whose values are let go in the next call.
    garbage: Mutex<Vec<u64>>,
    process: u32,
}

struct Open {
    /// These borrow the runtime, and so are declared, and dropped, before it.
    values: RefCell<HashMap<u64, Value<'static>>>,
    last_number: Cell<u64>,
    deadline: Cell<Option<Instant>>,
    runtime: Box<Runtime>,
}

// SAFETY: a runtime may pass between threads with all its values, as `rsub_detach` lets it. Turns make that so.
unsafe impl Send for Core {}
// SAFETY: as above.
unsafe impl Sync for Core {}

/// What the runtime's hooks leave for the end of a call.
#[derive(Default)]
struct Notes {
    warnings: Mutex<Vec<String>>,
    /// The latest exception from a callback, or from a signal handler.
    exception: Mutex<Option<PyErr>>,
    is_stop_wanted: AtomicBool,
}

impl Notes {
    /// Keeps an exception, to be raised again if R does not handle what stands for it.
    fn hold(&self, exception: PyErr) {
        let _dropped_after_the_lock = { lock(&self.exception).replace(exception) };
    }
}

/// An R object that Python holds.
#[pyclass(frozen, module = "rsub.lib._native")]
pub struct Handle {
    core: Arc<Core>,
    number: u64,
    #[pyo3(get)]
    type_name: &'static str,
    #[pyo3(get)]
    classes: Vec<String>,
    /// An object of a reference class is an S4 object around one.
    #[pyo3(get)]
    is_environment: bool,
}

impl Drop for Handle {
    fn drop(&mut self) {
        lock(&self.core.garbage).push(self.number);
    }
}

impl Core {
    /// It must be this thread's turn.
    pub fn keep(self: &Arc<Self>, value: &Value) -> Result<Handle, Error> {
        let classes = value.attribute("class")?;
        let classes = if classes.type_name() == "NULL" { Vec::new() } else { classes.strings()? };
        let type_name = value.type_name();
        let inner_type = if type_name == "S4" { value.attribute(".xData")?.type_name() } else { type_name };
        let open = self.open.borrow();
        let open = open.as_ref().ok_or_else(|| Error::new("the runtime is closing"))?;
        let number = open.last_number.get() + 1;
        open.last_number.set(number);
        // A callback's values borrow a handle to the runtime that does not last, so this one is made afresh.
        let kept = open.runtime.hold(value)?;
        // SAFETY: the runtime is boxed, and outlives the table.
        open.values.borrow_mut().insert(number, unsafe { std::mem::transmute::<Value, Value<'static>>(kept) });
        let classes = classes.into_iter().flatten().collect();
        Ok(Handle { core: self.clone(), number, type_name, classes, is_environment: inner_type == "environment" })
    }

    /// It must be this thread's turn.
    pub fn value_of<'rt>(self: &Arc<Self>, handle: &Handle, rt: &'rt Runtime) -> Result<Value<'rt>, Error> {
        let open = self.open.borrow();
        let open = open.as_ref().filter(|_| Arc::ptr_eq(self, &handle.core));
        let value = open.and_then(|open| open.values.borrow().get(&handle.number).cloned());
        rt.hold(&value.ok_or_else(|| Error::new("the object belongs to another runtime"))?)
    }

    /// The R error that carries an exception through R code. One such as `KeyboardInterrupt` also interrupts.
    pub fn carry(&self, py: Python, exception: PyErr) -> Error {
        let error = Error::classed(PYTHON_ERROR, exception.to_string());
        if !exception.is_instance_of::<PyException>(py) {
            self.stop();
        }
        self.notes.hold(exception);
        error
    }

    fn stop(&self) {
        self.notes.is_stop_wanted.store(true, Ordering::Relaxed);
        self.interrupter.interrupt();
    }

    /// Waits with the GIL released.
    fn turn(&self, deadline: Option<Instant>) -> PyResult<Turn<'_>> {
        loop {
            let left = deadline.map_or(PATIENCE, |time| time.saturating_duration_since(Instant::now()));
            match self.turns.take(left.min(PATIENCE)) {
                Ok(turn) => return Ok(turn),
                Err(Refusal::Busy) if left.is_zero() => return Err(PyTimeoutError::new_err("the deadline has passed")),
                Err(Refusal::Busy) => Python::attach(|py| py.check_signals())?,
                Err(Refusal::Orphaned) => {
                    return Err(PyRuntimeError::new_err(
                        "another thread was using this runtime when the process forked",
                    ));
                }
            }
        }
    }

    /// A forked child must not run finalizers, which may remove what its parent still uses.
    fn close(&self) {
        let open = self.open.take();
        if std::process::id() != self.process {
            std::mem::forget(open);
        }
    }
}

impl Drop for Core {
    fn drop(&mut self) {
        self.close();
    }
}

struct Request {
    code: Node,
    variables: Named,
    loans: Vec<crate::inward::Loan>,
    is_evaluated: bool,
    form: String,
    deadline: Option<Instant>,
}

impl Request {
    fn serve(&self, core: &Arc<Core>, open: &Open, is_outermost: bool) -> Result<Tree, Error> {
        let (rt, outer_deadline) = (&*open.runtime, open.deadline.get());
        let garbage = std::mem::take(&mut *lock(&core.garbage));
        garbage.iter().for_each(|number| _ = open.values.borrow_mut().remove(number));
        let set_deadline = |deadline| match open.deadline.replace(deadline) == deadline {
            true => Ok(()),
            false => rt.set_deadline(deadline),
        };
        let mut export = Export::new(core, &self.loans);
        let tree = set_deadline(self.deadline.into_iter().chain(outer_deadline).min()).and_then(|()| {
            let mut value = self.code.build(rt, core)?;
            if self.is_evaluated {
                value = self.variables.with(rt, core, |variables| value.evaluate(variables))?;
            }
            match &*self.form {
                "object" => export.object(&value),
                "contents" => export.contents(&value, value.attributes()?, 0),
                _ => export.tree(&value, 0),
            }
        });
        set_deadline(outer_deadline)?;
        if is_outermost {
            core.notes.is_stop_wanted.store(false, Ordering::Relaxed);
        }
        // Python may write to its arrays as soon as this returns.
        if !self.loans.is_empty() || !export.shared.is_empty() {
            let end = || rt.end_loans(&export.shared.iter().map(|memory| &**memory).collect::<Vec<_>>());
            // An interrupt may be noticed just now, and must not leave the work undone.
            end().or_else(|error| end().and(Err(error)))?;
        }
        if export.shared.is_empty() { tree } else { tree.map(Tree::settle) }
    }
}

#[pyclass(frozen, module = "rsub.lib._native")]
pub struct Engine(Arc<Core>);

#[pymethods]
impl Engine {
    /// `write` gets the bytes that R prints, and whether they are a message.
    #[new]
    fn new(write: Py<PyAny>, memory_limit: Option<usize>) -> PyResult<Self> {
        let runtime = Box::new(Runtime::new().map_err(|error| PyRuntimeError::new_err(error.to_string()))?);
        let (notes, interrupter) = (Arc::new(Notes::default()), runtime.interrupter());
        runtime.set_memory_limit(memory_limit);
        let (for_warnings, for_signals, for_output) = (notes.clone(), notes.clone(), notes.clone());
        runtime.on_warning(move |message| lock(&for_warnings.warnings).push(message.to_owned()));
        runtime.on_interrupt(move || {
            let raised = Python::try_attach(|py| py.check_signals().map_err(|exception| for_signals.hold(exception)));
            for_signals.is_stop_wanted.swap(false, Ordering::Relaxed) || raised.is_some_and(|raised| raised.is_err())
        });
        let stopper = interrupter.clone();
        runtime.on_output(move |bytes, is_message| {
            if let Some(Err(exception)) =
                Python::try_attach(|py| write.call1(py, (PyBytes::new(py, bytes), is_message)))
            {
                for_output.hold(exception);
                for_output.is_stop_wanted.store(true, Ordering::Relaxed);
                stopper.interrupt();
            }
        });
        let (values, last_number, deadline) = Default::default();
        let open = RefCell::new(Some(Open { values, last_number, deadline, runtime }));
        let (turns, garbage) = Default::default();
        Ok(Self(Arc::new(Core { turns, open, interrupter, notes, garbage, process: std::process::id() })))
    }

    /// Builds `code`, and evaluates it if there are `variables`. Gives the result's node in that `form`, the warnings,
    /// and the failure, which is an exception or the parts of an R error.
    #[pyo3(signature = (code, variables, form, seconds, is_main_thread))]
    fn run<'py>(
        &self,
        py: Python<'py>,
        code: &Bound<'py, PyAny>,
        variables: Option<&Bound<'py, PyDict>>,
        form: String,
        seconds: Option<f64>,
        is_main_thread: bool,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let (core, mut loans) = (&self.0, Vec::new());
        let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds.max(0.0)).ok());
        let request = Request {
            code: Node::read(code, &mut loans)?,
            variables: Named::read(variables.into_iter().flatten(), &mut loans)?,
            is_evaluated: variables.is_some(),
            deadline: time.and_then(|time| Instant::now().checked_add(time)),
            loans,
            form,
        };
        let (outcome, warnings, exception) = py.detach(|| {
            let turn = core.turn(request.deadline)?;
            let open = core.open.borrow();
            let open = open.as_ref().ok_or_else(|| PyRuntimeError::new_err("the runtime is closed"))?;
            let serve = || request.serve(core, open, turn.is_outermost);
            let outcome = if is_main_thread { signals::listening(&core.interrupter, serve) } else { serve() };
            let warnings = std::mem::take(&mut *lock(&core.notes.warnings));
            PyResult::Ok((outcome, warnings, lock(&core.notes.exception).take()))
        })?;
        let (node, failure) = match (outcome, exception) {
            (Ok(tree), _) => (Some(tree.into_node(py, &request.loans)?), py.None().into_bound(py)),
            (Err(error), Some(exception))
                if error.class() == PYTHON_ERROR || error.kind() == ErrorKind::Interrupted =>
            {
                (None, exception.into_value(py).into_bound(py).into_any())
            }
            (Err(error), _) => (None, describe(py, &error)?.into_any()),
        };
        (node, warnings, failure).into_pyobject(py)
    }

    /// Stops the call that is running, if there is one.
    fn interrupt(&self) {
        if self.0.turns.is_taken() {
            self.0.stop();
        }
    }

    /// Waits for a call that is running, unless `if_idle`, and then leaves the runtime open.
    fn close(&self, py: Python, if_idle: bool) -> PyResult<()> {
        py.detach(|| match self.0.turn(if_idle.then(Instant::now)) {
            Ok(turn) if turn.is_outermost => {
                self.0.close();
                Ok(())
            }
            _ if if_idle || std::process::id() != self.0.process => Ok(()),
            Ok(_) => Err(PyRuntimeError::new_err("a runtime cannot be closed by its own callback")),
            Err(exception) => Err(exception),
        })
    }
}

fn describe<'py>(py: Python<'py>, error: &Error) -> PyResult<Bound<'py, PyTuple>> {
    let kind = match error.kind() {
        ErrorKind::Interrupted => "interrupted",
        ErrorKind::TimedOut => "timed out",
        _ => "failed",
    };
    (kind, error.message(), error.classes(), error.call(), error.traceback()).into_pyobject(py)
}
