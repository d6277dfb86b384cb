//! Errors as values, on their way from where they arise to the evaluator or the C boundary.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Error {
    /// An R error that no handler has seen yet. The nearest evaluator or boundary frame signals it.
    Fresh(Box<Failure>),
    /// Control is on its way to an outer frame. The runtime knows which, and the value it carries.
    Jump,
}

#[derive(Debug)]
pub struct Failure {
    pub message: String,
    /// Condition classes that come before `error`; none for a `simpleError`.
    pub classes: &'static [&'static str],
}

impl Error {
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self::classed(&[], message)
    }

    #[cold]
    pub fn classed(classes: &'static [&'static str], message: impl Into<String>) -> Self {
        Self::Fresh(Box::new(Failure { message: message.into(), classes }))
    }

    /// Leaves a function that has no `Result` to return, such as an accessor or an allocation.
    /// The nearest [`contain`] turns this back into a value.
    #[cold]
    pub fn raise(self) -> ! {
        resume_unwind(Box::new(self))
    }

    #[cold]
    fn from_panic(payload: Box<dyn Any + Send>) -> Self {
        match payload.downcast::<Self>() {
            Ok(raised) => *raised,
            Err(payload) => {
                let text = payload.downcast_ref::<String>().map(String::as_str);
                let text = text.or_else(|| payload.downcast_ref::<&str>().copied());
                Self::new(format!("internal error in rsub: {}", text.unwrap_or("a panic")))
            }
        }
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Fresh(failure) => f.write_str(&failure.message),
            Self::Jump => f.write_str("evaluation was left by a jump"),
        }
    }
}

/// Runs `body`, turning a panic or a raised error into an error value.
#[inline(always)]
pub fn contain<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    let body = AssertUnwindSafe(body);
    // The wrapper's own call is not always inlined.
    catch_unwind(
        #[inline(always)]
        move || {
            let body = body;
            body.0()
        },
    )
    .unwrap_or_else(|payload| Err(Error::from_panic(payload)))
}

/// An [`Error`] with a formatted message.
macro_rules! error {
    ($($message:tt)*) => { $crate::guard::Error::new(format!($($message)*)) };
}

/// Returns an [`Error`] with a formatted message.
macro_rules! bail {
    ($($message:tt)*) => { return Err(error!($($message)*)) };
}
