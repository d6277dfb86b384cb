//! A copy of a library in memory, with its dynamic tables edited before the loader sees them.

use super::borrowed_code::BorrowedCode;
use super::elf::{Image, Symbol, Tables};
use super::host::Shield;
use super::placeholders::Placeholder;
use super::{Linking, memory_file};
use crate::guard::Result;
use crate::processor::LARGEST_PAGE;
use object::NativeEndian;
use object::elf::{self, Sym64};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

const NATIVE: NativeEndian = NativeEndian {};

pub struct PrivateCopy {
    /// The name to load it by.
    pub path: PathBuf,
    file: File,
    bytes: memmap2::MmapMut,
    /// The parts of the original that are left out, in order. They take no memory, unless they are read.
    holes: Vec<Range<usize>>,
}

impl PrivateCopy {
    /// A copy without `code`, which asks for each of the libraries in `renamed` by its path.
    pub fn of(image: &Image, code: &BorrowedCode, tables: &Tables, renamed: &[(&str, PathBuf)]) -> Result<Self> {
        Self::without(code.holes().collect(), image, tables, renamed)
    }

    /// The same with nothing for debuggers, which is nine tenths of some libraries.
    pub fn lean(image: &Image, code: &BorrowedCode, tables: &Tables, renamed: &[(&str, PathBuf)]) -> Result<Self> {
        let (mut holes, headers): (Vec<_>, Vec<_>) = image.debugging()?.into_iter().unzip();
        holes.extend(code.holes());
        let mut copy = Self::without(holes, image, tables, renamed)?;
        for header in headers {
            copy.write(header, &[0; size_of::<elf::SectionHeader64<NativeEndian>>()]);
        }
        Ok(copy)
    }

    fn without(
        mut holes: Vec<Range<usize>>,
        image: &Image,
        tables: &Tables,
        renamed: &[(&str, PathBuf)],
    ) -> Result<Self> {
        holes.sort_by_key(|hole| hole.start);
        let failed = |cause| error!("cannot copy it to memory: {cause}");
        let mut file = memory_file::create(&image.path.to_string_lossy())?;
        let (mut source, size, mut from) = (&image.file, image.bytes().len(), 0);
        for hole in holes.iter().chain([&(size..size)]) {
            let start = SeekFrom::Start(from as u64);
            source.seek(start).and_then(|_| file.seek(start)).map_err(failed)?;
            io::copy(&mut source.take(hole.start.saturating_sub(from) as u64), &mut file).map_err(failed)?;
            from = hole.end;
        }
        file.set_len(size as u64).map_err(failed)?;
        // SAFETY: nothing else can reach this file yet.
        let bytes = unsafe { memmap2::MmapMut::map_mut(&file) }.map_err(failed)?;
        let mut copy = Self { path: memory_file::path(&file)?, bytes, file, holes };
        if !renamed.is_empty() {
            copy.rename_needed(image, tables, renamed)?;
        }
        Ok(copy)
    }

    /// Puts the prefix's path where the file has conda's placeholder for it.
    pub fn fill_in(&mut self, image: &Image, placeholder: &Placeholder) -> Result<()> {
        for segment in image.segments()?.0.iter().filter(|segment| segment.p_type.get(NATIVE) == elf::PT_LOAD) {
            let mut start = segment.p_offset.get(NATIVE) as usize;
            let whole = start..start + segment.p_filesz.get(NATIVE) as usize;
            for hole in self.holes.iter().filter(|hole| whole.contains(&hole.start)) {
                placeholder.fill_strings(&mut self.bytes[start..hole.start.max(start)])?;
                start = hole.end.min(whole.end);
            }
            placeholder.fill_strings(&mut self.bytes[start..whole.end])?;
        }
        Ok(())
    }

    /// Makes the library deaf to what a host offers under the names that it uses.
    pub fn shield(&mut self, shield: &Shield) {
        shield.own.iter().for_each(|symbol| self.keep_own(symbol));
        shield.imports.iter().for_each(|(symbol, address)| self.bind(symbol, *address));
    }

    /// The loader takes a name to be at any offset from the string table, so new ones go in a segment after it.
    fn rename_needed(&mut self, image: &Image, tables: &Tables, renamed: &[(&str, PathBuf)]) -> Result<()> {
        let names: Vec<_> = renamed.iter().map(|(_, path)| [path.as_os_str().as_bytes(), b"\0"].concat()).collect();
        let mut offset = self.add_segment(image, &names.concat())? - tables.value(elf::DT_STRTAB).unwrap_or(0);
        for ((old, _), new) in renamed.iter().zip(&names) {
            for tag in tables.tags.iter().filter(|tag| tag.kind == elf::DT_NEEDED && tag.text == *old) {
                self.write(tag.offset + size_of::<u64>() as u64, &offset.to_ne_bytes());
            }
            for (_, reference) in tables.versioned.iter().filter(|(name, _)| name == old) {
                self.write(*reference, &(offset as u32).to_ne_bytes());
            }
            offset += new.len() as u64;
        }
        Ok(())
    }

    /// Maps `contents` after everything else, in the place of a segment that the loader can do without.
    /// Gives its address in the library.
    fn add_segment(&mut self, image: &Image, contents: &[u8]) -> Result<u64> {
        let (segments, table) = image.segments()?;
        let mut segments = segments.to_vec();
        let ends = segments.iter().map(|segment| segment.p_vaddr.get(NATIVE) + segment.p_memsz.get(NATIVE));
        let address = ends.max().unwrap_or(0).next_multiple_of(LARGEST_PAGE);
        let position = |kind| segments.iter().position(|segment| segment.p_type.get(NATIVE) == kind);
        let spare = position(elf::PT_NOTE).or(position(elf::PT_GNU_RELRO));
        let spare = spare.ok_or_else(|| error!("it has no spare segment for the paths of its libraries"))?;
        let (offset, size) = ((self.bytes.len() as u64).next_multiple_of(LARGEST_PAGE), contents.len() as u64);
        self.file.write_all_at(contents, offset).map_err(|cause| error!("cannot copy it to memory: {cause}"))?;
        let (word, long) = (|value| object::U32::new(NATIVE, value), |value| object::U64::new(NATIVE, value));
        segments.remove(spare);
        segments.push(elf::ProgramHeader64 {
            p_type: word(elf::PT_LOAD),
            p_flags: word(elf::PF_R),
            p_offset: long(offset),
            p_vaddr: long(address),
            p_paddr: long(address),
            p_filesz: long(size),
            p_memsz: long(size),
            p_align: long(LARGEST_PAGE),
        });
        self.write(table, object::bytes_of_slice(&segments));
        Ok(address)
    }

    /// Keeps the loader from mixing the copy's symbols up with the original's, or with another copy's.
    pub fn isolate(&mut self, tables: &Tables, linking: Linking) {
        for symbol in tables.symbols().iter().filter(|symbol| symbol.is_defined()) {
            if symbol.entry.st_bind() == elf::STB_GNU_UNIQUE {
                self.unshare(symbol);
            } else if linking.own_functions_first && symbol.is_function() {
                self.keep_own(symbol);
            }
        }
    }

    /// Keeps the loader from giving the copy to whoever asks for the library by name.
    pub fn drop_soname(&mut self, tables: &Tables) {
        self.drop_tags(tables, elf::DT_SONAME);
    }

    /// Makes every use of `symbol` mean `address`. The loader takes a hidden, absolute symbol at its word.
    pub fn bind(&mut self, symbol: &Symbol, address: usize) {
        self.edit(symbol, |entry| {
            entry.set_st_info(elf::STB_LOCAL, elf::STT_NOTYPE);
            entry.st_other = elf::STV_HIDDEN;
            entry.st_shndx.set(NATIVE, elf::SHN_ABS);
            entry.st_value.set(NATIVE, address as u64);
        });
    }

    /// The loader would keep one instance of a unique symbol (a C++ static) for the whole process.
    fn unshare(&mut self, symbol: &Symbol) {
        self.edit(symbol, |entry| entry.set_st_info(elf::STB_WEAK, entry.st_type()));
    }

    /// Makes the library's own uses of `symbol` reach its own definition, whatever else has that name.
    fn keep_own(&mut self, symbol: &Symbol) {
        self.edit(symbol, |entry| entry.st_other = elf::STV_PROTECTED);
    }

    /// Turns entries of the dynamic section into ones that mean nothing in a library.
    pub fn drop_tags(&mut self, tables: &Tables, kind: u32) {
        for tag in tables.tags.iter().filter(|tag| tag.kind == kind) {
            self.write(tag.offset, &u64::from(elf::DT_DEBUG).to_ne_bytes());
        }
    }

    pub fn finish(self) -> File {
        self.file
    }

    fn edit(&mut self, symbol: &Symbol, change: impl FnOnce(&mut Sym64<NativeEndian>)) {
        let entry = object::from_bytes_mut(&mut self.bytes[symbol.offset as usize..]);
        change(entry.expect("the original has an entry there").0);
    }

    fn write(&mut self, offset: u64, bytes: &[u8]) {
        self.bytes[offset as usize..][..bytes.len()].copy_from_slice(bytes);
    }
}
