//! The process's standard output.

use std::io;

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
