//! Ctrl-C. Python's own handler only leaves a note for the interpreter, which is not running while R is. So for that
//! time ours goes in front of it, and also asks the runtime to come and read the note.

use rsub::Interrupter;
use std::ffi::c_int;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering::SeqCst};

/// The runtime that the main thread is running.
static LISTENER: AtomicPtr<Interrupter> = AtomicPtr::new(std::ptr::null_mut());
static PYTHONS_HANDLER: AtomicUsize = AtomicUsize::new(0);
/// How many threads are in our handler, and so may be using the listener.
static HANDLING: AtomicUsize = AtomicUsize::new(0);

extern "C" fn handle(signal: c_int) {
    // SAFETY: it was stored before this handler was installed, and is a handler of one argument.
    unsafe { std::mem::transmute::<usize, extern "C" fn(c_int)>(PYTHONS_HANDLER.load(SeqCst))(signal) };
    HANDLING.fetch_add(1, SeqCst);
    // SAFETY: whoever removes a listener waits for the count to fall before letting it go.
    unsafe { LISTENER.load(SeqCst).as_ref() }.inspect(|listener| listener.interrupt());
    HANDLING.fetch_sub(1, SeqCst);
}

fn current_action() -> libc::sigaction {
    // SAFETY: all zeros is a valid `sigaction`, which the call fills in.
    unsafe {
        let mut action = std::mem::zeroed();
        libc::sigaction(libc::SIGINT, std::ptr::null(), &mut action);
        action
    }
}

fn install(action: &libc::sigaction) {
    // SAFETY: the action is one that was installed before, or that with our handler.
    unsafe { libc::sigaction(libc::SIGINT, action, std::ptr::null_mut()) };
}

/// Runs `body`, during which SIGINT also reaches `listener`. Only the main thread may call this.
pub fn listening<T>(listener: &Interrupter, body: impl FnOnce() -> T) -> T {
    struct Restore(*mut Interrupter, Option<libc::sigaction>);

    impl Drop for Restore {
        fn drop(&mut self) {
            // A callback may have installed a handler of its own meanwhile.
            self.1.filter(|_| current_action().sa_sigaction == handle as *const () as usize).inspect(install);
            LISTENER.store(self.0, SeqCst);
            while HANDLING.load(SeqCst) > 0 {
                std::thread::yield_now();
            }
        }
    }

    let (before, ours) = (current_action(), handle as *const () as usize);
    let is_plain_handler =
        before.sa_flags & libc::SA_SIGINFO == 0 && ![libc::SIG_DFL, libc::SIG_IGN, ours].contains(&before.sa_sigaction);
    let _restore =
        Restore(LISTENER.swap(std::ptr::from_ref(listener).cast_mut(), SeqCst), is_plain_handler.then_some(before));
    if is_plain_handler {
        PYTHONS_HANDLER.store(before.sa_sigaction, SeqCst);
        install(&libc::sigaction { sa_sigaction: ours, ..before });
    }
    body()
}
