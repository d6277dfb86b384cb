//! The process around a runtime: its stack, Ctrl-C, and crashes in package code.

use crate::Interrupter;
use crate::command::{Result, Session, Tenure, with_running_routine};
use std::ffi::c_int;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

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
/// Whether the first thread has output to show before a crash on another may end the process.
static IS_AWAITED: AtomicBool = AtomicBool::new(false);
static HAS_CRASHED: AtomicBool = AtomicBool::new(false);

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
    keep_freed_memory();
    prepare_memory();
    let session = Session::open()?;
    session.hold(Tenure::Process);
    INTERRUPTER.get_or_init(|| session.interrupter());
    handle(libc::SIGINT, on_interrupt, libc::SA_RESTART);
    let status = job(&session)?;
    session.exit(status)
}

/// By default `malloc` hands the buffers of one vector operation back to the kernel, and faults them in for the next.
fn keep_freed_memory() {
    // SAFETY: these only set thresholds.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 16 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 32 << 20);
    }
}

/// Every run soon takes this much from `malloc`. Asking for its pages at once costs less than a fault for each.
fn prepare_memory() {
    const SIZE: usize = 640 << 10;
    let mut room = Vec::<u8>::with_capacity(SIZE);
    let (first, page) = (room.as_mut_ptr(), crate::processor::page_size());
    let start = first.map_addr(|address| address.next_multiple_of(page));
    // SAFETY: advice on whole pages of the vector, which changes no byte. A refusal only costs speed.
    unsafe { libc::madvise(start.cast(), SIZE - page, libc::MADV_POPULATE_WRITE) };
}

fn let_stack_grow() {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: both calls take a valid limit. After a refusal, deep recursion is an error sooner.
    let is_granted = unsafe {
        libc::getrlimit(libc::RLIMIT_STACK, &mut limit);
        limit.rlim_cur = limit.rlim_cur.max(limit.rlim_max.min(STACK_SIZE as u64));
        libc::setrlimit(libc::RLIMIT_STACK, &limit) == 0
    };
    if is_granted && limit.rlim_cur >= STACK_SIZE as u64 {
        crate::eval::assure_stack();
    }
}

pub fn report_crashes() {
    CRASHES.iter().for_each(|(signal, _)| handle(*signal, on_crash, libc::SA_ONSTACK));
    // SAFETY: the handler takes a status and the datum.
    unsafe { on_exit(on_early_exit, std::process::id() as usize) };
}

/// Makes a thread that crashes wait until this one has seen [`has_crashed`] and called [`finish_waiting`].
pub fn wait_after_crashes() {
    IS_AWAITED.store(true, Ordering::SeqCst);
}

pub fn has_crashed() -> bool {
    HAS_CRASHED.load(Ordering::SeqCst)
}

pub fn finish_waiting() {
    IS_AWAITED.store(false, Ordering::SeqCst);
}

/// The wait is limited, since the crashed thread may hold a lock that the first one needs.
fn await_last_words() {
    const STEP: Duration = Duration::from_millis(10);
    const STEPS: usize = 1000;
    HAS_CRASHED.store(true, Ordering::SeqCst);
    // SAFETY: the call takes nothing. A forked child has only one thread, which is then its first.
    let is_first = unsafe { libc::gettid() } as u32 == std::process::id();
    (0..STEPS).take_while(|_| !is_first && IS_AWAITED.load(Ordering::SeqCst)).for_each(|_| thread::sleep(STEP));
}

/// R's text is UTF-8 here, and packages classify and convert it with the C library.
pub fn use_utf8() {
    // SAFETY: the name is a C string, and no other thread has started.
    unsafe { libc::setlocale(libc::LC_CTYPE, c"C.UTF-8".as_ptr()) };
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
            await_last_words();
            // SAFETY: glibc runs the remaining handlers, and takes the later status.
            unsafe { libc::exit(if status == 0 { 1 } else { status }) }
        }
    });
}

extern "C" fn on_crash(signal: c_int) {
    let cause = CRASHES.iter().find(|(known, _)| *known == signal).map_or("a signal", |(_, cause)| cause);
    if crate::command::is_checking() {
        const SECONDS_FOR_FINDINGS: u32 = 20;
        // SAFETY: the process is ending, and the alarm ends it if a lock is held.
        unsafe { libc::alarm(SECONDS_FOR_FINDINGS) };
        crate::command::report_crash(cause);
    }
    say(&["rsub: crashed with ", cause]);
    with_running_routine(|routine, library| say(&[" in the routine '", routine, "' of the library '", library, "'"]));
    say(&["\n"]);
    await_last_words();
    // SAFETY: the process is ending, and what the script printed is worth the small risk of flushing it.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::alarm(1);
        libc::fflush(std::ptr::null_mut());
        libc::raise(signal);
    }
}
