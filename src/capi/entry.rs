//! Being called by foreign code: the one macro that declares exports, and the only place that jumps.

use crate::dylib::Loan;
use crate::eval::{Borrowed, Runtime, Stream};
use crate::guard::{self, Error, Result, contain};
use crate::heap::Sexp;
use crate::native;
use std::any::Any;

/// Declares exports. A body gives a `Result`; an error or a panic is signalled, and then jumps to the nearest guard.
/// The body sees a pointer to data as a [`Given`](super::pointers::Given), which lasts for the call.
///
/// - `fn name(rt, ...)` is a safe point: it may collect on entry, with its object arguments kept. Use it for whatever
///   may allocate in GNU R.
/// - `steady fn name(rt, ...)` has the runtime but does not collect on entry.
/// - `leaf fn name(...)` needs no runtime, so worker threads may call it.
/// - `leaf fn name(...) where (usual)` compiles the body twice. Where `usual` rules out failure and ALTREP, what is
///   left needs no stack frame.
macro_rules! entry {
    () => {};
    (@export $(#[$meta:meta])* $name:ident($($arg:ident: $ty:ty),*) [$($result:ty)?] $run:expr) => {
        $(#[$meta])*
        #[unsafe(no_mangle)]
        #[allow(improper_ctypes_definitions, unreachable_code, clippy::too_many_arguments)]
        pub unsafe extern "C-unwind" fn $name($($arg: $ty),*) $(-> $result)? {
            match $run {
                Some(value) => value,
                // SAFETY: everything that the body owned has been dropped, and the arguments own nothing.
                None => unsafe { $crate::capi::entry::leave() },
            }
        }
    };
    (
        $(#[$meta:meta])* fn $name:ident($rt:tt $(, $arg:ident: $ty:ty)* $(,)?) $(-> $result:ty)?
        $body:block $($rest:tt)*
    ) => {
        entry!(@export $(#[$meta])* $name($($arg: $ty),*) [$($result)?]
            $crate::capi::entry::with_runtime(stringify!($name), |runtime| {
                $($crate::capi::entry::keep(runtime, &$arg);)*
                runtime.allocating(|| {
                    let $rt = runtime;
                    typed_arguments!($($arg)*);
                    $body
                })
            }));
        entry!($($rest)*);
    };
    (
        $(#[$meta:meta])* steady fn $name:ident($rt:tt $(, $arg:ident: $ty:ty)* $(,)?) $(-> $result:ty)?
        $body:block $($rest:tt)*
    ) => {
        entry!(@export $(#[$meta])* $name($($arg: $ty),*) [$($result)?]
            $crate::capi::entry::with_runtime(stringify!($name), |$rt| {
                typed_arguments!($($arg)*);
                $body
            }));
        entry!($($rest)*);
    };
    (
        $(#[$meta:meta])* leaf fn $name:ident($($arg:ident: $ty:ty),*) $(-> $result:ty)? where ($usual:expr)
        $body:block $($rest:tt)*
    ) => {
        entry!(@export $(#[$meta])* $name($($arg: $ty),*) [$($result)?] {
            #[cold]
            #[inline(never)]
            fn otherwise($($arg: $ty),*) $(-> $result)? {
                // SAFETY: as in any export.
                $crate::capi::entry::alone(|| $body).unwrap_or_else(|| unsafe { $crate::capi::entry::leave() })
            }
            if $usual { $crate::capi::entry::alone(|| $body) } else { return otherwise($($arg),*) }
        });
        entry!($($rest)*);
    };
    (
        $(#[$meta:meta])* leaf fn $name:ident($($arg:ident: $ty:ty),* $(,)?) $(-> $result:ty)?
        $body:block $($rest:tt)*
    ) => {
        entry!(@export $(#[$meta])* $name($($arg: $ty),*) [$($result)?] $crate::capi::entry::alone(|| {
            typed_arguments!($($arg)*);
            $body
        }));
        entry!($($rest)*);
    };
}

#[inline(always)]
fn as_object(value: &impl Any) -> Option<Sexp> {
    (value as &dyn Any).downcast_ref().copied()
}

#[inline(always)]
pub fn keep(rt: &Runtime, argument: &impl Any) {
    as_object(argument).map(|object| rt.heap.hold(object));
}

/// Runs an export's body in a scope of its own. `None` means that a jump is under way.
#[inline(always)]
pub fn with_runtime<T: Any>(name: &str, body: impl FnOnce(&Runtime) -> Result<T>) -> Option<T> {
    let _borrowed = Borrowed::if_needed();
    Runtime::with_current(|current| {
        let Some(rt) = current else { no_runtime(name) };
        let scope = rt.heap.scope();
        let value = match contain(|| body(rt)) {
            Ok(value) if !rt.heap.is_unsettled() => Some(value),
            result => settle(rt, result),
        };
        rt.heap.end_scope(scope);
        value.as_ref().and_then(as_object).inspect(|&object| rt.heap.lend(object));
        value
    })
}

#[cold]
fn settle<T: Any>(rt: &Runtime, result: Result<T>) -> Option<T> {
    let _ = result.as_ref().inspect(|value| keep(rt, *value));
    contain(|| rt.settle(result, rt.stack.current_call())).ok()
}

#[inline(always)]
pub fn alone<T>(body: impl FnOnce() -> Result<T>) -> Option<T> {
    contain(body).map_err(fail).ok()
}

#[cold]
#[inline(never)]
fn fail(error: Error) {
    Runtime::with_current(|current| {
        let Some(rt) = current else { die(&format!("error on a thread that has no runtime: {error}")) };
        let scope = rt.heap.scope();
        let _ = contain(|| Ok(rt.fail(error)));
        rt.heap.end_scope(scope);
    })
}

#[cold]
fn no_runtime(name: &str) -> ! {
    die(&format!("{name} was called on a thread that has no runtime"))
}

/// Such a thread has no guard to land on, and the caller cannot be returned to.
fn die(message: &str) -> ! {
    Stream::Messages.write_to_process(format!("rsub: {message}\n").as_bytes());
    std::process::abort()
}

/// Continues a jump through the foreign frames that called the export.
///
/// # Safety
/// The calling frame must own nothing that needs dropping.
#[cold]
pub unsafe fn leave() -> ! {
    if !guard::is_guarded() {
        if Loan::of_this_thread().is_some() {
            die("an error on a package's own thread has no way back to R");
        }
        // A program that embeds through `Rembedded.h` and sets no guard ends on an error, as it does with GNU R.
        let uncaught = Runtime::if_current(|rt| {
            rt.top_level::<()>(|| Err(Error::Jump)).inspect_err(|uncaught| super::rinterface::report(rt, uncaught))
        });
        std::process::exit(if let Some(Err(crate::eval::Uncaught::Quit(status))) = uncaught { status } else { 1 });
    }
    // SAFETY: there is a guard, and the caller's promise.
    unsafe {
        if Runtime::with_current(|rt| rt.is_some_and(|rt| native::Calls::of(rt).unwinds())) {
            guard::unwind()
        } else {
            guard::jump()
        }
    }
}
