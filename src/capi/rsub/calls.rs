//! Packages, routines, R code and callbacks.

use super::*;
use crate::capi::CapiState;
use crate::embed::objects;
use crate::embed::packages::{Callable, Loaded};
use crate::eval::checking;
use crate::native::Convention;
use std::collections::BTreeMap;
use std::ffi::c_void;

type rsub_convention = c_int;
type rsub_init_function = Option<unsafe extern "C-unwind" fn(*mut crate::dylib::Dll)>;
type rsub_guarded_function = Option<unsafe extern "C-unwind" fn(*mut c_void) -> rsub_value>;
type rsub_callback = Option<
    unsafe extern "C-unwind" fn(
        *mut rsub_runtime,
        *mut c_void,
        *const rsub_value,
        usize,
        *mut rsub_value,
    ) -> rsub_status,
>;

#[repr(C)]
pub struct rsub_routine {
    name: *const c_char,
    r_name: *const c_char,
    convention: rsub_convention,
    arity: c_int,
    internal: *const c_void,
}

/// The routines that the host has been shown, by what it asked for. The first slice points into the second.
pub type Shown = RefCell<BTreeMap<(String, Option<String>, rsub_convention), (Box<[rsub_routine]>, Box<[Callable]>)>>;

fn show(rt: &Runtime, package: &str, name: Option<&str>, convention: rsub_convention) -> Result<*const [rsub_routine]> {
    let (shown, key) = (&CapiState::of(rt).shown, (package.to_owned(), name.map(str::to_owned), convention));
    if !shown.borrow().contains_key(&key) {
        let wanted = usize::try_from(convention - 1).ok().map(|index| Convention::ALL.get(index).copied());
        let wanted = wanted.map(|known| known.ok_or_else(|| error!("{convention} is not a convention"))).transpose()?;
        let loaded = Loaded::get(rt, package)?;
        let callables: Box<[_]> = match name {
            Some(name) => [loaded.routine(name, wanted)?].into(),
            None => loaded.routines.as_slice().into(),
        };
        // Symbols, and so their names, last as long as the runtime.
        let lasting = |name: &str| rt.heap.symbol(name).printname().plain_data::<c_char>().cast_const();
        let views = callables.iter().map(|callable| rsub_routine {
            name: lasting(&callable.routine.name),
            r_name: callable.r_name.as_deref().map_or(c"".as_ptr(), lasting),
            convention: callable.convention as c_int + 1,
            arity: callable.routine.arity.map_or(-1, |arity| arity as c_int),
            internal: std::ptr::from_ref(callable).cast(),
        });
        shown.borrow_mut().insert(key.clone(), (views.collect(), callables));
    }
    Ok(&raw const *shown.borrow()[&key].0)
}

host_entry! {
    /// Loads a package now. Here and below, `package` is a name, a folder or a .so file, and is loaded if need be.
    fn rsub_load(rt: *mut rsub_runtime, package: *const c_char) {
        run(rt, |rt| Loaded::get(rt, text(package)?).map(drop))
    }

    /// Makes code that is linked into this program the package of that name. `init` is its R_init function, and
    /// `folder` is where its R code is installed. Either may be null. Only the first runtime can do this.
    fn rsub_link(rt: *mut rsub_runtime, package: *const c_char, init: rsub_init_function, folder: *const c_char) {
        run(rt, |rt| {
            let folder = (!folder.is_null()).then(|| text(folder)).transpose()?.map(std::path::Path::new);
            // SAFETY: the type says so.
            unsafe { crate::embed::linking::link(rt, text(package)?, init.map(|init| init as usize), folder) }
        })
    }

    /// An array of the package's registered routines, which lasts as long as the runtime.
    fn rsub_list_routines(
        rt: *mut rsub_runtime,
        package: *const c_char,
        routines: *mut *const rsub_routine,
        count: *mut usize,
    ) {
        run(rt, |rt| {
            let all = show(rt, text(package)?, None, 0)?;
            put(routines, all.cast());
            put(count, all.len());
            Ok(())
        })
    }

    /// A routine by either of its names. One that is not registered needs its convention stated.
    fn rsub_find_routine(
        rt: *mut rsub_runtime,
        package: *const c_char,
        name: *const c_char,
        convention: rsub_convention,
        routine: *mut *const rsub_routine,
    ) {
        run(rt, |rt| show(rt, text(package)?, Some(text(name)?), convention).map(|found| put(routine, found.cast())))
    }

    /// Calls a routine. `names`, or any one of them, may be null. .C and .Fortran give a list of their arguments.
    fn rsub_call(
        rt: *mut rsub_runtime,
        routine: *const rsub_routine,
        args: *const rsub_value,
        names: *const *const c_char,
        count: usize,
        result: *mut rsub_value,
    ) {
        make(rt, result, |rt| {
            // SAFETY: `show` made the routine, and keeps what it points to.
            let callable = unsafe { &*array(routine, 1)?[0].internal.cast::<Callable>() };
            with_arguments(rt, (args, names, count), |args| callable.call(rt, args))
        })
    }

    /// One of a package's R functions, exported or not.
    fn rsub_find_function(rt: *mut rsub_runtime, package: *const c_char, name: *const c_char, result: *mut rsub_value) {
        make(rt, result, |rt| Loaded::get(rt, text(package)?)?.function(rt, text(name)?))
    }

    /// Calls an R function. `names`, or any one of them, may be null.
    fn rsub_apply(
        rt: *mut rsub_runtime,
        function: rsub_value,
        args: *const rsub_value,
        names: *const *const c_char,
        count: usize,
        result: *mut rsub_value,
    ) {
        make(rt, result, |rt| {
            with_arguments(rt, (args, names, count), |args| {
                rt.call(object(function)?, args.iter().copied(), rt.heap.global_env)
            })
        })
    }

    /// Evaluates R code in the global environment, and gives its last value.
    fn rsub_eval(rt: *mut rsub_runtime, code: *const c_char, result: *mut rsub_value) {
        make(rt, result, |rt| rt.eval_text(text(code)?, rt.heap.global_env))
    }

    /// Sets a global variable.
    fn rsub_assign(rt: *mut rsub_runtime, name: *const c_char, value: rsub_value) {
        run(rt, |rt| rt.define(rt.heap.global_env, text(name)?, object(value)?))
    }

    /// Runs a C function that may use all of Rinternals.h. An R error in it comes back as a status.
    fn rsub_guarded(
        rt: *mut rsub_runtime,
        function: rsub_guarded_function,
        data: *mut c_void,
        result: *mut rsub_value,
    ) {
        let Some(host) = rsub_runtime::owned(rt) else { return MISUSE };
        make(rt, result, |rt| {
            let function = function.ok_or_else(|| error!("a null pointer was given for a function"))?;
            let (depth, transient) = (rt.heap.protect_depth(), rt.heap.transient_mark());
            let routine = crate::check::Routine {
                name: "rsub_guarded",
                address: function as usize,
                arguments: &[],
                wrapper: None,
            };
            let value = checking::checked(rt, &routine, || {
                // SAFETY: the function gets the data that came with it.
                let value = host.call_back(move || unsafe { function(data) })?;
                Ok(if value.is_null_pointer() { Sexp::NIL } else { rt.heap.hold(value) })
            });
            rt.heap.set_protect_depth(depth);
            rt.heap.release_transient(transient);
            value
        })
    }

    /// An R function that calls `callback`. If that returns a failure, the runtime's last error is raised in R.
    fn rsub_new_function(rt: *mut rsub_runtime, callback: rsub_callback, data: *mut c_void, result: *mut rsub_value) {
        let Some(host) = rsub_runtime::owned(rt) else { return MISUSE };
        let handle = rt;
        make(rt, result, |rt| {
            let callback = callback.ok_or_else(|| error!("a null pointer was given for a function"))?;
            objects::function(rt, move |rt, args| {
                let value = &Cell::new(Sexp::NIL);
                // SAFETY: the callback gets the data that came with it.
                let call = move || unsafe { callback(handle, data, args.as_ptr(), args.len(), value.as_ptr()) };
                match host.call_back(call)? {
                    OK => object(value.get()).map(|value| rt.heap.hold(value)),
                    _ => {
                        let failure = host.failure.borrow().as_ref().map(|(failure, ..)| failure.clone());
                        Err(failure.map_or_else(|| error!("the host's function failed"), |failure| failure.resume(rt)))
                    }
                }
            })
        })
    }

    /// Sets the last error and returns RSUB_ERROR, for a callback to return in turn.
    fn rsub_fail(rt: *mut rsub_runtime, message: *const c_char) {
        with_host(rt, |_| Err(Error::new(text(message).map_or_else(|cause| cause.to_string(), str::to_owned))))
    }
}
