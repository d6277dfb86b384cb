//! `Rmath.h`. None of these needs a runtime.

use super::prelude::*;
use crate::dylib::rmath::Rmath;

/// Exports functions of libRmath. `$with` supplies the copy of the library to call.
macro_rules! forward {
    ($with:path: $($name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        // A leaf whose pointers stay raw, since they are only handed on.
        entry!(@export $name($($argument: $type),*) [$($result)?] crate::capi::entry::alone(|| {
            use crate::dylib::rmath::call_rmath;
            super::with_warnings($with(|library| call_rmath!(library,
                $name($($argument: $type),*) -> or_unit!($($result)?))))
        }));
    )*};
}

macro_rules! or_unit {
    () => {
        ()
    };
    ($type:ty) => {
        $type
    };
}

mod distributions;
mod elementary;
mod special;

#[inline(always)]
fn with_shared_rmath<T>(body: impl FnOnce(&Rmath) -> Result<T>) -> Result<T> {
    body(Rmath::shared()?)
}

/// Signals the warnings that the library has just queued.
#[inline(always)]
fn with_warnings<T>(result: Result<T>) -> Result<T> {
    Runtime::with_current(|current| match current {
        Some(rt) if rt.heap.is_unsettled() => signal_warnings(rt).and(result),
        _ => result,
    })
}

#[cold]
fn signal_warnings(rt: &Runtime) -> Result<()> {
    rt.heap.scoped(|| rt.settle(Ok(Sexp::NIL), rt.stack.current_call())).map(drop)
}
