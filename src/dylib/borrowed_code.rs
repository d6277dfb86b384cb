//! Machine code that the copy of a library lacks, and that is mapped from the original file once the copy is loaded.
//!
//! It is half of a large library. Copying it takes time, and no two processes could share it.

use super::elf::{Image, Tables};
use crate::guard::Result;
use crate::processor::page_size;
use std::fs::File;
use std::ops::Range;
use std::os::fd::AsRawFd;

pub struct BorrowedCode<'a> {
    file: &'a File,
    /// Whole pages of the file.
    pub extent: Range<usize>,
    /// Where they belong, from the library's base.
    offset: usize,
}

impl<'a> BorrowedCode<'a> {
    /// The code that a library can be loaded without, if its initialisers are held back.
    pub fn of(image: &'a Image, tables: &Tables) -> Result<Option<Self>> {
        let Some((code, offset)) = image.code_left_alone(tables)? else { return Ok(None) };
        let extent = code.start.next_multiple_of(page_size())..code.end - code.end % page_size();
        Ok((!extent.is_empty()).then(|| Self { file: &image.file, offset: offset + extent.start - code.start, extent }))
    }

    /// # Safety
    /// A copy of the library must be loaded at `base`, and none of its code may have run.
    pub unsafe fn map_into(&self, base: usize) -> Result<()> {
        let (address, from) = ((base + self.offset) as *mut libc::c_void, self.extent.start as libc::off_t);
        let (access, kind) = (libc::PROT_READ | libc::PROT_EXEC, libc::MAP_PRIVATE | libc::MAP_FIXED);
        // SAFETY: by the caller's promise, this replaces only the hole that the copy has there.
        if unsafe { libc::mmap(address, self.extent.len(), access, kind, self.file.as_raw_fd(), from) } != address {
            bail!("cannot map its code: {}", std::io::Error::last_os_error());
        }
        Ok(())
    }
}
