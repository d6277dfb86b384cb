//! Doing work in a copy of the process.

use super::lock;
use std::io::{self, PipeReader, PipeWriter};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex, PoisonError};

/// How many `NoForks` there are. It is locked during a fork.
static FORK_HOLDS: (Mutex<usize>, Condvar) = (Mutex::new(0), Condvar::new());

/// While one exists, [`when_forks_are_safe`] waits on every thread. They may nest.
pub struct NoForks(());

impl NoForks {
    pub fn begin() -> Self {
        *lock(&FORK_HOLDS.0) += 1;
        Self(())
    }
}

impl Drop for NoForks {
    fn drop(&mut self) {
        *lock(&FORK_HOLDS.0) -= 1;
        FORK_HOLDS.1.notify_all();
    }
}

/// Runs `body`, which may fork, while no [`NoForks`] exists. It must make none itself.
pub fn when_forks_are_safe<T>(body: impl FnOnce() -> T) -> T {
    let holds = FORK_HOLDS.1.wait_while(lock(&FORK_HOLDS.0), |count| *count > 0);
    let _holds = holds.unwrap_or_else(PoisonError::into_inner);
    body()
}

/// A forked process, which is ended when this is dropped.
pub struct Child {
    id: libc::pid_t,
    /// What it writes.
    pub output: PipeReader,
}

impl Child {
    /// Runs `work` in a copy of the process, which then ends without any clean-up of what it shares with this one.
    pub fn fork(work: impl FnOnce(PipeWriter)) -> io::Result<Self> {
        let (output, input) = io::pipe()?;
        // SAFETY: glibc resets its own locks in the child, and a runtime waits for no other thread. Streams are
        // flushed first, or both processes would write what they hold.
        unsafe {
            libc::fflush(std::ptr::null_mut());
            match when_forks_are_safe(|| libc::fork()) {
                -1 => Err(io::Error::last_os_error()),
                0 => {
                    end_with_parent();
                    drop(output);
                    let failed = catch_unwind(AssertUnwindSafe(|| work(input))).is_err();
                    libc::_exit(failed.into())
                }
                id => Ok(Self { id, output }),
            }
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        // SAFETY: the process is ours until it has been waited for.
        unsafe {
            libc::kill(self.id, libc::SIGKILL);
            libc::waitpid(self.id, std::ptr::null_mut(), 0);
        }
    }
}

/// Has this process killed when the thread that forked it ends.
pub fn end_with_parent() {
    // SAFETY: the call takes no pointer.
    unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) };
}
