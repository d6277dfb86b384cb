//! The loader's functions, as the original file would see them, and the threads that keep a copy loaded.

use super::{Caller, Redirect, os_text};
use crate::dylib::dependencies::expand_origin;
use crate::dylib::handle::path_of;
use crate::dylib::search::Search;
use crate::dylib::{Loan, shared};
use crate::guard::with_thread;
use std::cell::Cell;
use std::ffi::{CString, c_char, c_int, c_void};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::sync::Arc;
use std::sync::atomic::Ordering;

pub const TABLE: &[Redirect] = &[
    ("dlopen", 2, open as *const ()),
    ("dladdr", 2, locate as *const ()),
    ("pthread_create", 4, spawn as *const ()),
    ("pthread_join", 2, join as *const ()),
    ("pthread_cancel", 1, cancel as *const ()),
];

/// The file of a library that runs as a copy would load as a second instance, never initialised.
unsafe extern "C" fn open(file: *const c_char, flags: c_int, caller: &Caller) -> *mut c_void {
    // SAFETY: `dlopen` takes a C string or null.
    let asked = expand_origin(unsafe { os_text(file) }.as_bytes(), &caller.identity.original);
    let is_bare = asked.parent().is_some_and(|folder| folder == "");
    let search = Search::on(&caller.folders);
    let found = is_bare.then(|| search.on_run_path(&asked)).flatten().unwrap_or_else(|| asked.clone());
    // A plug-in needs the same libraries as its owner. If this fails, the loader is left to say why.
    let plug_in = || {
        let is_own = flags & libc::RTLD_NOLOAD == 0 && search.covers(&found);
        is_own.then(|| shared::open(&found, &caller.folders).ok()).flatten().map(|handle| path_of(&handle))
    };
    let copy = caller.scope.copy_of(&asked).or_else(|| caller.scope.copy_of(&found)).or_else(plug_in);
    let name = copy.unwrap_or(found);
    let name = CString::new(name.into_os_string().into_vec()).unwrap_or_default();
    // SAFETY: the caller's own request, for the same library.
    unsafe { libc::dlopen(if file.is_null() { file } else { name.as_ptr() }, flags) }
}

/// Libraries ask where they are, to find files beside them.
unsafe extern "C" fn locate(address: *const c_void, about: &mut libc::Dl_info, caller: &Caller) -> c_int {
    // SAFETY: the caller's own request. A name that it gives is a C string.
    unsafe {
        let is_found = libc::dladdr(address, about);
        if is_found != 0 && os_text(about.dli_fname) == caller.identity.mapped {
            about.dli_fname = caller.scope.process.lend(caller.identity.original.as_os_str().as_bytes());
        }
        is_found
    }
}

type Start = unsafe extern "C-unwind" fn(*mut c_void) -> *mut c_void;
type Launch = (Start, *mut c_void, Arc<()>, Arc<Loan>);

unsafe extern "C" {
    fn pthread_create(thread: *mut c_void, settings: *const c_void, start: Start, datum: *mut c_void) -> c_int;
}

unsafe extern "C" fn spawn(
    thread: *mut c_void,
    settings: *const c_void,
    start: Start,
    datum: *mut c_void,
    caller: &Caller,
) -> c_int {
    let launch = Box::<Launch>::into_raw(Box::new((start, datum, caller.threads.clone(), caller.scope.loan.clone())));
    // SAFETY: the caller's own request. The box goes to the new thread if there is one.
    unsafe {
        let failure = pthread_create(thread, settings, run_counted, launch.cast());
        if failure != 0 {
            drop(Box::from_raw(launch));
        }
        failure
    }
}

/// A thread may be cancelled, so this frame owns nothing while the library's code runs.
unsafe extern "C-unwind" fn run_counted(launch: *mut c_void) -> *mut c_void {
    thread_local! {
        static COUNTED: Cell<Option<Arc<()>>> = const { Cell::new(None) };
    }
    let (start, datum) = {
        // SAFETY: `spawn` made the box for this thread.
        let (start, datum, count, loan) = *unsafe { Box::from_raw(launch.cast::<Launch>()) };
        COUNTED.set(Some(count));
        loan.admit_this_thread();
        (start, datum)
    };
    // SAFETY: the library's function and its datum.
    unsafe { start(datum) }
}

unsafe extern "C-unwind" fn join(thread: libc::pthread_t, result: *mut *mut c_void, caller: &Caller) -> c_int {
    unsafe extern "C-unwind" {
        fn pthread_join(thread: libc::pthread_t, result: *mut *mut c_void) -> c_int;
    }
    // SAFETY: the caller's own request.
    let wait = || unsafe { pthread_join(thread, result) };
    let heap = with_thread(|thread| thread.heap());
    let is_owner = !heap.is_null() && Loan::of_this_thread().is_none();
    if is_owner { caller.scope.loan.offer_during(heap.expose_provenance(), wait) } else { wait() }
}

unsafe extern "C-unwind" fn cancel(thread: libc::pthread_t, caller: &Caller) -> c_int {
    unsafe extern "C-unwind" {
        fn pthread_cancel(thread: libc::pthread_t) -> c_int;
    }
    caller.has_cancelled.store(true, Ordering::Relaxed);
    // SAFETY: the caller's own request.
    unsafe { pthread_cancel(thread) }
}
