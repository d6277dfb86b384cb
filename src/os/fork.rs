//! Doing work in a copy of the process.

use std::io::{self, PipeReader, PipeWriter};
use std::panic::{AssertUnwindSafe, catch_unwind};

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
            match libc::fork() {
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
