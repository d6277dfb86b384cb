//! Opening, closing and setting up a runtime.

use super::*;
use crate::embed::{objects, variables};
use crate::eval::Stream;
use crate::eval::checking;
use std::ffi::c_void;
use std::rc::Rc;
use std::time::{Duration, Instant};

type rsub_output_hook = Option<unsafe extern "C" fn(*mut c_void, c_int, *const c_char, usize)>;
type rsub_warning_hook = Option<unsafe extern "C" fn(*mut c_void, *const c_char)>;

const fn fixed_error(message: &'static CStr) -> rsub_error {
    let empty = c"".as_ptr();
    rsub_error { message: message.as_ptr(), class_name: c"rsubMisuse".as_ptr(), call: empty, traceback: empty }
}

thread_local! {
    /// Why this thread's last `rsub_open` failed, and the text that that points to.
    static REFUSAL: RefCell<Option<(rsub_error, CString)>> = const { RefCell::new(None) };
}

fn note_refusal(cause: Error) {
    let message = c_string(cause.message());
    REFUSAL.set(Some((rsub_error { message: message.as_ptr(), ..fixed_error(c"") }, message)));
}

const NO_RUNTIME: &rsub_error = &fixed_error(c"there is no runtime");
const WRONG_THREAD: &rsub_error = &fixed_error(c"the runtime belongs to another thread, or to none");
const NO_ERROR: &rsub_error = &fixed_error(c"nothing has failed");

host_entry! {
    /// Opens a runtime that belongs to this thread. On failure, `*rt` is null, and rsub_last_error of that says why.
    fn rsub_open(rt: *mut *mut rsub_runtime) {
        put(rt, std::ptr::null_mut());
        let opened = (!rt.is_null()).then(|| Session::open_silent().map_err(note_refusal));
        let Some(Ok(session)) = opened else { return ERROR };
        let (owner, interrupter) = (ownership::Owner::default(), session.rt.interrupter());
        owner.take();
        let (failure, scopes, callback) = Default::default();
        put(rt, Box::into_raw(Box::new(rsub_runtime { owner, interrupter, session, failure, scopes, callback })));
        OK
    }

    /// Runs the finalizers, unloads the libraries and frees everything. Not from a callback.
    /// Any thread may close a runtime that is detached.
    fn rsub_close(rt: *mut rsub_runtime) {
        // SAFETY: the caller's runtime.
        unsafe { rsub_attach(rt) };
        let status = with_host(rt, |host| idle(host).map(|()| host.owner.give_up()));
        if status == OK {
            // SAFETY: `rsub_open` made the box, and nothing is running in it.
            drop(unsafe { Box::from_raw(rt) });
        }
        status
    }

    /// Gives the runtime up, for any thread to attach. Not from a callback.
    fn rsub_detach(rt: *mut rsub_runtime) { with_host(rt, |host| idle(host).map(|()| host.owner.give_up())) }

    /// Makes a detached runtime this thread's. A thread that ends detaches the runtimes that it has.
    fn rsub_attach(rt: *mut rsub_runtime) {
        // SAFETY: any thread may ask the owner.
        let owner = (!rt.is_null()).then(|| unsafe { &(*rt).owner });
        if owner.is_some_and(ownership::Owner::take) { OK } else { MISUSE }
    }

    /// Ends the current or next call with RSUB_INTERRUPTED. Any thread or signal handler may do this.
    fn rsub_interrupt(rt: *mut rsub_runtime) {
        if rt.is_null() {
            return MISUSE;
        }
        // SAFETY: any thread may use the interrupter.
        unsafe { (*rt).interrupter.interrupt() };
        OK
    }

    /// From this many seconds on, calls end with RSUB_TIMED_OUT, which R code cannot catch. A negative number or
    /// infinity lifts the deadline.
    fn rsub_set_deadline(rt: *mut rsub_runtime, seconds: f64) {
        let deadline = Duration::try_from_secs_f64(seconds).ok().and_then(|time| Instant::now().checked_add(time));
        with_host(rt, |host| match seconds.is_nan() {
            true => Err(Error::new("a deadline cannot be NaN")),
            false => host.session.set_deadline(deadline),
        })
    }

    /// Makes an allocation an error if it would take the heap past this size. 0 is no limit.
    fn rsub_set_memory_limit(rt: *mut rsub_runtime, bytes: usize) {
        with_host(rt, |host| {
            host.session.rt.heap.set_memory_limit(if bytes == 0 { usize::MAX } else { bytes });
            Ok(())
        })
    }

    /// Turns on memory checks, from a list such as "all". Do it before loading a package. A finding is an error of
    /// class rsubCheckError. Most checks install handlers for SIGSEGV and SIGTRAP.
    fn rsub_enable_checks(rt: *mut rsub_runtime, list: *const c_char) {
        run(rt, |rt| checking::enable_checks(rt, text(list)?))
    }

    /// R's set.seed.
    fn rsub_set_seed(rt: *mut rsub_runtime, seed: c_int) { run(rt, |rt| objects::set_seed(rt, seed)) }

    /// Passes what is printed to `hook`. Without one it is dropped.
    fn rsub_on_output(rt: *mut rsub_runtime, hook: rsub_output_hook, data: *mut c_void) {
        let writer = move |stream, bytes: &[u8]| {
            if let Some(hook) = hook {
                // SAFETY: the hook gets the data that came with it.
                unsafe { hook(data, c_int::from(stream == Stream::Messages), bytes.as_ptr().cast(), bytes.len()) };
            }
        };
        with_host(rt, |host| {
            host.session.rt.set_writer(Some(Rc::new(writer)));
            Ok(())
        })
    }

    /// Passes the warnings that no handler took to `hook`, when each call ends. Without one they are dropped.
    fn rsub_on_warning(rt: *mut rsub_runtime, hook: rsub_warning_hook, data: *mut c_void) {
        // SAFETY: the hook gets the data that came with it.
        let pass =
            move |message: &str| hook.into_iter().for_each(|hook| unsafe { hook(data, c_string(message).as_ptr()) });
        with_host(rt, |host| {
            host.session.on_warning.replace(Some(Rc::new(pass)));
            Ok(())
        })
    }

    /// Opens a scope. The values that are made from now on last until it ends.
    fn rsub_begin_scope(rt: *mut rsub_runtime, scope: *mut usize) {
        with_host(rt, |host| {
            put(scope, host.scopes.borrow().len());
            host.scopes.borrow_mut().push(host.session.rt.heap.scope());
            Ok(())
        })
    }

    /// Ends a scope, and any that are still open inside it.
    fn rsub_end_scope(rt: *mut rsub_runtime, scope: usize) {
        with_host(rt, |host| {
            let start = host.scopes.borrow().get(scope).copied().filter(|_| scope >= host.callback.get().unwrap_or(0));
            host.session.rt.heap.end_scope(start.ok_or_else(|| Error::new("that scope is not open here"))?);
            host.scopes.borrow_mut().truncate(scope);
            Ok(())
        })
    }
}

fn idle(host: &rsub_runtime) -> Result<(), Error> {
    let is_running = host.callback.get().is_some()
        || Runtime::with_current(|rt| rt.is_some_and(|rt| std::ptr::eq(rt, &*host.session.rt)));
    if is_running { Err(Error::new("the runtime is still running")) } else { Ok(()) }
}

/// Why the last call failed. Never null, and valid until the next failure.
#[unsafe(no_mangle)]
unsafe extern "C" fn rsub_last_error(rt: *const rsub_runtime) -> *const rsub_error {
    match rsub_runtime::owned(rt) {
        Some(host) => host.failure.borrow().as_ref().map_or(NO_ERROR, |(_, view, _)| view),
        None if rt.is_null() => {
            REFUSAL.with_borrow(|last| last.as_ref().map_or(NO_RUNTIME, |last| &last.0) as *const _)
        }
        None => WRONG_THREAD,
    }
}

/// For the macros below: where the running runtime keeps one of the API's variables.
#[unsafe(no_mangle)]
unsafe extern "C" fn rsub_variable(index: c_int) -> *mut rsub_value {
    variables::current(index as usize)
}
