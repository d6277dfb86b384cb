//! A copy of a library in memory, with its dynamic tables edited before the loader sees them.

use super::elf::{Image, Symbol, Tag};
use super::memory_file;
use crate::guard::Result;
use object::NativeEndian;
use object::elf::{self, Sym64};
use std::fs::File;
use std::io;

pub struct PrivateCopy {
    file: File,
    bytes: memmap2::MmapMut,
}

impl PrivateCopy {
    pub fn of(image: &Image) -> Result<Self> {
        let mut file = memory_file::create(&image.path.to_string_lossy())?;
        let mapped = io::copy(&mut &image.file, &mut file).and_then(|_| {
            // SAFETY: nothing else can reach this file yet.
            unsafe { memmap2::MmapMut::map_mut(&file) }
        });
        Ok(Self { bytes: mapped.map_err(|cause| error!("cannot copy it to memory: {cause}"))?, file })
    }

    /// Makes every use of `symbol` mean `address`. The loader takes a hidden, absolute symbol at its word.
    pub fn bind(&mut self, symbol: &Symbol, address: usize) {
        self.edit(symbol, |entry| {
            entry.set_st_info(elf::STB_LOCAL, elf::STT_NOTYPE);
            entry.st_other = elf::STV_HIDDEN;
            entry.st_shndx.set(NativeEndian {}, elf::SHN_ABS);
            entry.st_value.set(NativeEndian {}, address as u64);
        });
    }

    /// The loader would keep one instance of a unique symbol (a C++ static) for the whole process.
    pub fn unshare(&mut self, symbol: &Symbol) {
        self.edit(symbol, |entry| entry.set_st_info(elf::STB_WEAK, entry.st_type()));
    }

    /// Makes the library's own uses of `symbol` reach its own definition, whatever else has that name.
    pub fn keep_own(&mut self, symbol: &Symbol) {
        self.edit(symbol, |entry| entry.st_other = elf::STV_PROTECTED);
    }

    /// Turns an entry of the dynamic section into one that means nothing in a library.
    pub fn drop_tag(&mut self, tag: &Tag) {
        self.write(tag.offset, &u64::from(elf::DT_DEBUG).to_ne_bytes());
    }

    pub fn finish(self) -> File {
        self.file
    }

    fn edit(&mut self, symbol: &Symbol, change: impl FnOnce(&mut Sym64<NativeEndian>)) {
        let mut entry = symbol.entry;
        change(&mut entry);
        self.write(symbol.offset, object::bytes_of(&entry));
    }

    fn write(&mut self, offset: u64, bytes: &[u8]) {
        self.bytes[offset as usize..][..bytes.len()].copy_from_slice(bytes);
    }
}
