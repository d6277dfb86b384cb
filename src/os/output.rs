//! The process's standard output.

use std::io;
use std::os::fd::{AsFd, AsRawFd};

unsafe extern "C" {
    static stdout: *mut libc::FILE;
}

/// Flushes C's standard output, and fails if anything that was ever written to it was lost.
pub fn finish_output() -> io::Result<()> {
    // SAFETY: the standard streams are open, and lock themselves.
    match unsafe { (libc::fflush(stdout), libc::ferror(stdout)) } {
        (0, 0) => Ok(()),
        (0, _) => Err(io::Error::other("an earlier write failed")),
        _ => Err(io::Error::last_os_error()),
    }
}

/// Runs `body` with the standard output of the process, and of those that it starts, going to its standard error.
pub fn with_output_as_messages<T>(body: impl FnOnce() -> T) -> io::Result<T> {
    // SAFETY: both descriptors are open, and the standard output stays so.
    let replace_with = |source| match unsafe { libc::dup2(source, libc::STDOUT_FILENO) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    };
    let original = io::stdout().as_fd().try_clone_to_owned()?;
    replace_with(libc::STDERR_FILENO)?;
    let value = body();
    replace_with(original.as_raw_fd()).and(Ok(value))
}
