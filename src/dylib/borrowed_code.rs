//! Machine code that the copy of a library lacks, with its tables for unwinding. They are mapped from the original file
//! once the copy is loaded.
//!
//! They are most of a large library. Copying them takes time, and no two processes could share them.

use super::elf::{Image, Section, Tables};
use crate::guard::Result;
use crate::processor::page_size;
use std::fs::File;
use std::ops::Range;
use std::os::fd::AsRawFd;

pub struct BorrowedCode<'a> {
    file: &'a File,
    /// Each is whole pages of the file.
    parts: Vec<Section>,
}

fn whole_pages(section: Section) -> Option<Section> {
    let (start, end) = (section.extent.start, section.extent.end);
    let extent = start.next_multiple_of(page_size())..end - end % page_size();
    (!extent.is_empty()).then(|| Section { offset: section.offset + extent.start - start, extent, ..section })
}

impl<'a> BorrowedCode<'a> {
    /// What a library can be loaded without, if its initialisers are held back.
    pub fn of(image: &'a Image, tables: &Tables) -> Result<Self> {
        Ok(Self { file: &image.file, parts: image.left_alone(tables)?.into_iter().filter_map(whole_pages).collect() })
    }

    pub fn none(image: &'a Image) -> Self {
        Self { file: &image.file, parts: Vec::new() }
    }

    /// The parts of the file that the copy can do without.
    pub fn holes(&self) -> impl Iterator<Item = Range<usize>> {
        self.parts.iter().map(|part| part.extent.clone())
    }

    /// # Safety
    /// A copy of the library must be loaded at `base`, and none of its code may have run.
    pub unsafe fn map_into(&self, base: usize) -> Result<()> {
        for Section { extent, offset, is_code } in &self.parts {
            let (address, from) = ((base + offset) as *mut libc::c_void, extent.start as libc::off_t);
            let access = libc::PROT_READ | if *is_code { libc::PROT_EXEC } else { 0 };
            let kind = libc::MAP_PRIVATE | libc::MAP_FIXED;
            // SAFETY: by the caller's promise, this replaces only the hole that the copy has there.
            if unsafe { libc::mmap(address, extent.len(), access, kind, self.file.as_raw_fd(), from) } != address {
                bail!("cannot map its code: {}", std::io::Error::last_os_error());
            }
        }
        Ok(())
    }
}
