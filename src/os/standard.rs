//! The process's standard streams. They are C's, which keeps our text in order with what packages `printf`.

unsafe extern "C" {
    static stdout: *mut libc::FILE;
    static stderr: *mut libc::FILE;
}

pub fn write_standard(is_message: bool, text: &[u8]) {
    if is_message {
        flush_standard();
    }
    // SAFETY: the standard streams are open, and lock themselves.
    unsafe { libc::fwrite(text.as_ptr().cast(), 1, text.len(), if is_message { stderr } else { stdout }) };
}

pub fn flush_standard() {
    // SAFETY: as above.
    unsafe { libc::fflush(stdout) };
}

/// From now on, output is written as it is printed.
pub fn unbuffer_standard() {
    // SAFETY: as above. glibc writes what the stream holds, and lets its buffering change at any time.
    unsafe { libc::setvbuf(stdout, std::ptr::null_mut(), libc::_IONBF, 0) };
}
