//! The process around a runtime: its stack, Ctrl-C, and crashes in package code.

use crate::Result;
use rsub::Interrupter;
use rsub::internal::{Session, with_running_routine};
use std::ffi::c_int;
use std::sync::OnceLock;
use std::thread;

/// Enough for the deepest nesting that the evaluator allows. Only the part that is used takes memory.
/// Linux leaves at least 128 MB free under the first thread's stack.
const STACK_SIZE: usize = 120 << 20;

const CRASHES: [(c_int, &str); 5] = [
    (libc::SIGSEGV, "an invalid memory access"),
    (libc::SIGBUS, "a bus error"),
    (libc::SIGILL, "an illegal instruction"),
    (libc::SIGFPE, "an arithmetic fault"),
    (libc::SIGABRT, "an abort"),
];

static INTERRUPTER: OnceLock<Interrupter> = OnceLock::new();

unsafe extern "C" {
    fn on_exit(handler: extern "C" fn(c_int, usize), datum: usize) -> c_int;
}

/// A thread that can hold a runtime.
pub fn worker() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_SIZE)
}

/// Does `job` in a new runtime, and ends the process with the status that it gives.
///
/// It stays on the first thread, because `malloc` and C++ take locks from the moment that a process has two.
pub fn in_session(job: impl FnOnce(&Session) -> Result<i32>) -> Result {
    report_crashes();
    let_stack_grow();
    let session = Session::open()?;
    INTERRUPTER.get_or_init(|| session.interrupter());
    handle(libc::SIGINT, on_interrupt, libc::SA_RESTART);
    let status = job(&session)?;
    session.exit(status)
}

fn let_stack_grow() {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: both calls take a valid limit. After a refusal, deep recursion is an error sooner.
    unsafe {
        libc::getrlimit(libc::RLIMIT_STACK, &mut limit);
        limit.rlim_cur = limit.rlim_cur.max(limit.rlim_max.min(STACK_SIZE as u64));
        libc::setrlimit(libc::RLIMIT_STACK, &limit);
    }
}

pub fn report_crashes() {
    CRASHES.iter().for_each(|(signal, _)| handle(*signal, on_crash, libc::SA_ONSTACK | libc::SA_RESETHAND));
    // SAFETY: the handler takes a status and the datum.
    unsafe { on_exit(on_early_exit, std::process::id() as usize) };
}

/// Rust ignores this signal, and a script would then go on printing after `head` has finished.
pub fn stop_on_closed_pipe() {
    // SAFETY: this sets a default action.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
}

fn handle(signal: c_int, handler: extern "C" fn(c_int), flags: c_int) {
    // SAFETY: all zeros is an empty action, and the handlers below allocate nothing.
    unsafe {
        let action = libc::sigaction { sa_sigaction: handler as usize, sa_flags: flags, ..std::mem::zeroed() };
        libc::sigaction(signal, &action, std::ptr::null_mut());
    }
}

fn say(parts: &[&str]) {
    for part in parts {
        // SAFETY: the pointer and the length are a string's.
        unsafe { libc::write(libc::STDERR_FILENO, part.as_ptr().cast(), part.len()) };
    }
}

/// Native code that never checks for an interrupt is stopped by a second one.
extern "C" fn on_interrupt(signal: c_int) {
    match INTERRUPTER.get() {
        Some(interrupter) if !Session::is_pending(interrupter) => interrupter.interrupt(),
        // SAFETY: a signal handler may do this.
        _ => unsafe { libc::_exit(128 + signal) },
    }
}

/// Fortran's `STOP` and C's `exit(0)` would pass for success. A child that a routine has forked may exit as it likes.
extern "C" fn on_early_exit(status: c_int, process: usize) {
    with_running_routine(|routine, library| {
        if process == std::process::id() as usize {
            say(&["rsub: the routine '", routine, "' of the library '", library, "' ended the process\n"]);
            // SAFETY: glibc runs the remaining handlers, and takes the later status.
            unsafe { libc::exit(if status == 0 { 1 } else { status }) }
        }
    });
}

extern "C" fn on_crash(signal: c_int) {
    let cause = CRASHES.iter().find(|(known, _)| *known == signal).map_or("a signal", |(_, cause)| cause);
    say(&["rsub: crashed with ", cause]);
    with_running_routine(|routine, library| say(&[" in the routine '", routine, "' of the library '", library, "'"]));
    say(&["\n"]);
    // SAFETY: the process is ending, and what the script printed is worth the small risk of flushing it.
    unsafe {
        libc::alarm(1);
        libc::fflush(std::ptr::null_mut());
        libc::raise(signal);
    }
}
