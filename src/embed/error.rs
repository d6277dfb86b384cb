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
}

/// An R error, or another early end. The runtime is still usable after it.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    class: String,
    call: Option<String>,
}

impl Error {
    /// A plain error, such as a callback returns.
    pub fn new(message: impl Into<String>) -> Self {
        Self::with(ErrorKind::Failed, message.into(), "simpleError".into(), None)
    }

    pub(crate) fn with(kind: ErrorKind, message: String, class: String, call: Option<String>) -> Self {
        Self(Box::new(Details { kind, message, class, call }))
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The first class of the R condition, such as `simpleError`.
    pub fn class(&self) -> &str {
        &self.0.class
    }

    /// The call that failed, as R code.
    pub fn call(&self) -> Option<&str> {
        self.0.call.as_deref()
    }

    /// Carries on with this error in R code, on the way out of a callback.
    pub(crate) fn resume(&self, rt: &crate::eval::Runtime) -> crate::guard::Error {
        match self.kind() {
            ErrorKind::Interrupted => rt.signal_interrupt(),
            ErrorKind::Quit(status) => rt.quit(status),
            ErrorKind::Failed => {
                rt.signal_error(rt.error_condition(self.message(), rt.stack.current_call(), &[self.class()]))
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
