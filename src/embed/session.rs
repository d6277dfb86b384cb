//! A runtime as a host holds it: complete with its variables, and entered for one piece of work at a time.

use super::error::Error;
use super::uncaught::describe;
use super::variables::Variables;
use crate::eval::Runtime;
use crate::eval::checking;
use crate::guard;
use crate::heap::Sexp;
use crate::os::Alarm;
use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

/// How long `on.exit` code may run once a deadline has passed, before it is interrupted in turn.
const TIME_TO_CLEAN_UP: Duration = Duration::from_millis(250);

pub type WarningHook = Rc<dyn Fn(&str)>;

pub struct Session {
    pub(crate) rt: Box<Runtime>,
    /// Dropped after the runtime, whose libraries use them to the end.
    pub(crate) variables: Variables,
    pub(crate) on_warning: RefCell<Option<WarningHook>>,
    alarm: RefCell<Option<Alarm>>,
}

impl Session {
    /// A runtime that prints to the process's streams.
    pub fn open() -> Result<Self, Error> {
        let opened = guard::contain(|| {
            crate::dylib::prepare_process()?;
            let rt = crate::base::new_runtime();
            let session =
                Self { variables: Variables::bind(&rt), rt, on_warning: RefCell::default(), alarm: RefCell::default() };
            checking::enable_checks_from_environment(&session.rt).and(Ok(session))
        });
        opened.map_err(|cause| Error::new(cause.to_string()))
    }

    /// A runtime that prints nothing until it is given a writer.
    pub(crate) fn open_silent() -> Result<Self, Error> {
        Self::open().inspect(|session| session.rt.set_writer(Some(Rc::new(|_, _| {}))))
    }

    /// Ends all work that goes on past `deadline`, until another is set.
    pub(crate) fn set_deadline(&self, deadline: Option<Instant>) -> Result<(), Error> {
        let interrupter = self.rt.interrupter();
        self.alarm.take();
        interrupter.extend();
        let Some(deadline) = deadline else { return Ok(()) };
        if deadline <= Instant::now() {
            interrupter.expire();
        }
        let alarm = Alarm::set(deadline, TIME_TO_CLEAN_UP, move || interrupter.expire());
        self.alarm.replace(Some(alarm.map_err(|cause| Error::new(format!("cannot set a deadline: {cause}")))?));
        Ok(())
    }

    /// Runs `body` at top level, and lets go of its temporaries.
    #[inline]
    pub(crate) fn run<T>(&self, body: impl FnOnce(&Runtime) -> guard::Result<T>) -> Result<T, Error> {
        self.run_keeping(body, |_| {})
    }

    /// As `run`, for an object that the host will hold: it joins the current scope, and nothing may overwrite it.
    #[inline]
    pub(crate) fn make(&self, body: impl FnOnce(&Runtime) -> guard::Result<Sexp>) -> Result<Sexp, Error> {
        self.make_if(true, body)
    }

    /// As `make`, but an object that is not wanted is left to the collector.
    #[inline(always)]
    pub(crate) fn make_if(
        &self,
        is_wanted: bool,
        body: impl FnOnce(&Runtime) -> guard::Result<Sexp>,
    ) -> Result<Sexp, Error> {
        self.run_keeping(body, |value| _ = is_wanted.then(|| self.rt.heap.hold(value.frozen())))
    }

    /// `keep` roots the result before any warning hook, which may evaluate, is called.
    #[inline(always)]
    fn run_keeping<T>(
        &self,
        body: impl FnOnce(&Runtime) -> guard::Result<T>,
        keep: impl FnOnce(&T),
    ) -> Result<T, Error> {
        let rt = &*self.rt;
        rt.entered(|| {
            let scope = rt.heap.scope();
            let begin = || {
                rt.renew_time_limits()?;
                if rt.is_overdue() { Err(rt.signal_interrupt()) } else { rt.safe_point() }
            };
            let work = || begin().and_then(|()| crate::base::leave_parents_stream(rt)).and_then(|()| body(rt));
            let result = rt.top_level(work).map_err(|uncaught| describe(rt, uncaught));
            rt.heap.end_scope(scope);
            let result = result.inspect(keep);
            if rt.conditions.has_collected_warnings() {
                self.deliver_warnings();
            }
            result
        })
    }

    #[cold]
    fn deliver_warnings(&self) {
        let (warnings, hook) = (self.rt.conditions.take_collected_warnings(), self.on_warning.borrow().clone());
        if let Some(hook) = hook {
            warnings.iter().for_each(|warning| hook(&warning.message));
        }
    }
}

impl Drop for Session {
    /// The process goes on, so every finalizer runs, and not only those meant for the exit.
    fn drop(&mut self) {
        _ = self.set_deadline(None);
        self.rt.heap.ready_exit_finalizers(true);
    }
}
