//! The bytes of a library's file, mapped for reading.

use std::ffi::c_void;
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;

pub struct FileView {
    start: *mut c_void,
    length: usize,
}

impl FileView {
    /// Valgrind takes a readable mapping of an ELF file for a part of a library that is being loaded, and may abort
    /// when the real one lands there. So this one is made readable only afterwards.
    ///
    /// # Safety
    /// The file must not change while the view lasts.
    pub unsafe fn new(file: &File) -> io::Result<Self> {
        let length = file.metadata()?.len() as usize;
        // SAFETY: a new mapping affects no other memory.
        let start = unsafe {
            libc::mmap(std::ptr::null_mut(), length.max(1), libc::PROT_NONE, libc::MAP_SHARED, file.as_raw_fd(), 0)
        };
        if start == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        let view = Self { start, length };
        // SAFETY: this is the mapping just made.
        match unsafe { libc::mprotect(start, length, libc::PROT_READ) } {
            0 => Ok(view),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

impl std::ops::Deref for FileView {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: that many bytes are mapped and readable for as long as the view lasts.
        unsafe { std::slice::from_raw_parts(self.start.cast(), self.length) }
    }
}

impl Drop for FileView {
    fn drop(&mut self) {
        // SAFETY: this is the mapping made in `new`, and nothing borrows it.
        unsafe { libc::munmap(self.start, self.length.max(1)) };
    }
}
