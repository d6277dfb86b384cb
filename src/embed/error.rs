//! The error that hosts see.

use std::fmt;

/// Why an operation did not finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An error in R code, in native code or in the request.
    Failed,
    /// An [`Interrupter`](crate::Interrupter) was used.
    Interrupted,
    /// R code called `quit` with this status. The process and the runtime go on.
    Quit(i32),
    /// The [deadline](crate::Runtime::set_deadline) has passed.
    TimedOut,
}

/// An R error, or another early end. The runtime is still usable after it.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    classes: Vec<String>,
    call: Option<String>,
    traceback: Vec<String>,
}

impl Error {
    /// A plain error, such as a callback returns.
    pub fn new(message: impl Into<String>) -> Self {
        Self::classed("simpleError", message)
    }

    /// An error that R code can catch by a class of its own.
    pub fn classed(class: &str, message: impl Into<String>) -> Self {
        Self::with(ErrorKind::Failed, message.into(), [class, "error", "condition"].map(String::from).into())
    }

    pub(crate) fn with(kind: ErrorKind, message: String, classes: Vec<String>) -> Self {
        Self(Box::new(Details { kind, message, classes, call: None, traceback: Vec::new() }))
    }

    pub(crate) fn at(self, call: Option<String>, traceback: Vec<String>) -> Self {
        Self(Box::new(Details { call, traceback, ..*self.0 }))
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The first class of the R condition, such as `simpleError`.
    pub fn class(&self) -> &str {
        self.0.classes.first().map_or("error", String::as_str)
    }

    /// All of its classes.
    pub fn classes(&self) -> &[String] {
        &self.0.classes
    }

    /// The first line of each R call that was running, the outermost first.
    pub fn traceback(&self) -> &[String] {
        &self.0.traceback
    }

    /// The call that failed, as R code.
    pub fn call(&self) -> Option<&str> {
        self.0.call.as_deref()
    }

    /// Carries on with this error in R code, on the way out of a callback.
    pub(crate) fn resume(&self, rt: &crate::eval::Runtime) -> crate::guard::Error {
        match self.kind() {
            ErrorKind::Interrupted | ErrorKind::TimedOut => rt.signal_interrupt(),
            ErrorKind::Quit(status) => rt.quit(status),
            ErrorKind::Failed => {
                let is_own = |class: &&str| !["error", "condition"].contains(class);
                let classes: Vec<_> = self.classes().iter().map(String::as_str).filter(is_own).collect();
                rt.signal_error(rt.error_condition(self.message(), rt.stack.current_call(), &classes))
            }
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {}
