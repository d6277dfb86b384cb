//! What an ELF shared library imports, defines and depends on, read without loading it.

use super::file_view::FileView;
use crate::guard::Result;
use crate::processor::names::{COMPUTED_RELOCATION, ELF_MACHINE};
use object::elf::{self, FileHeader64, Sym64};
use object::read::elf::{Dyn, FileHeader, ProgramHeader, SectionHeader, SectionTable, Sym, SymbolTable};
use object::{NativeEndian, SectionIndex};
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};

const NATIVE: NativeEndian = NativeEndian {};

type Header = FileHeader64<NativeEndian>;

/// A library file, mapped for reading.
pub struct Image {
    pub path: PathBuf,
    pub file: File,
    bytes: FileView,
}

/// An entry of the dynamic symbol table.
pub struct Symbol<'a> {
    pub name: &'a str,
    pub entry: Sym64<NativeEndian>,
    /// Where the entry is in the file.
    pub offset: u64,
    /// For an import that asks for a version: the library that should have it, and the version.
    pub version: Option<(&'a str, &'a str)>,
    is_called: bool,
}

/// An entry of the dynamic section.
pub struct Tag<'a> {
    pub kind: u32,
    pub value: u64,
    /// The string that `value` stands for, if the kind has one.
    pub text: &'a str,
    /// Where the entry is in the file.
    pub offset: u64,
}

/// The tables that the dynamic loader works from.
pub struct Tables<'a> {
    /// The symbols that the library does not define.
    pub undefined: Vec<Symbol<'a>>,
    all: OnceCell<Vec<Symbol<'a>>>,
    table: SymbolTable<'a, Header>,
    /// Where that is in the file.
    table_offset: u64,
    /// The library and the version that each symbol asks for, by the number that `version_numbers` has for it.
    versions: BTreeMap<u16, (&'a str, &'a str)>,
    version_numbers: &'a [elf::Versym<NativeEndian>],
    /// Whether each symbol has a slot in the PLT.
    is_called: Vec<bool>,
    pub tags: Vec<Tag<'a>>,
    /// Each library that it needs versions of, with where in the file the reference to that name is.
    pub versioned: Vec<(&'a str, u64)>,
}

/// A part of the file that is loaded.
pub struct Section {
    pub extent: Range<usize>,
    /// Where it belongs, from the library's base.
    pub offset: usize,
    pub is_code: bool,
}

/// A variable that stays writable once its library is loaded.
pub struct Writable {
    pub name: String,
    pub size: u64,
    pub is_global: bool,
}

impl Symbol<'_> {
    /// Whether the library cannot work unless something else defines this.
    pub fn is_required(&self) -> bool {
        self.entry.is_undefined(NATIVE) && self.entry.st_bind() == elf::STB_GLOBAL
    }

    pub fn is_defined(&self) -> bool {
        !self.entry.is_undefined(NATIVE)
    }

    pub fn is_function(&self) -> bool {
        self.is_called || self.entry.st_type() == elf::STT_FUNC
    }
}

impl<'a> Tables<'a> {
    pub fn texts(&self, kind: u32) -> impl Iterator<Item = &'a str> {
        self.tags.iter().filter(move |tag| tag.kind == kind).map(|tag| tag.text)
    }

    pub fn value(&self, kind: u32) -> Option<u64> {
        self.tags.iter().find(|tag| tag.kind == kind).map(|tag| tag.value)
    }

    pub fn imports(&self) -> impl Iterator<Item = &Symbol<'a>> {
        self.undefined.iter().filter(|symbol| symbol.is_required())
    }

    /// All of them. A large library defines tens of thousands, which loading it seldom needs.
    pub fn symbols(&self) -> &[Symbol<'a>] {
        self.all.get_or_init(|| self.table.iter().enumerate().map(|(index, entry)| self.symbol(index, entry)).collect())
    }

    fn symbol(&self, index: usize, entry: &Sym64<NativeEndian>) -> Symbol<'a> {
        let number = self.version_numbers.get(index).filter(|_| entry.is_undefined(NATIVE));
        Symbol {
            name: text(entry.name(NATIVE, self.table.strings())),
            entry: *entry,
            offset: self.table_offset + (index * size_of_val(entry)) as u64,
            version: number
                .and_then(|number| self.versions.get(&(number.0.get(NATIVE) & elf::VERSYM_VERSION)))
                .copied(),
            is_called: self.is_called[index],
        }
    }
}

impl Image {
    /// Maps the file, and checks that this machine could load it.
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_kind(path, &[elf::ET_DYN])
    }

    /// The same for a file that may be an executable.
    pub fn open_program(path: &Path) -> Result<Self> {
        Self::open_kind(path, &[elf::ET_DYN, elf::ET_EXEC])
    }

    fn open_kind(path: &Path, kinds: &[u16]) -> Result<Self> {
        let file = File::open(path).map_err(|cause| error!("cannot open shared object file: {cause}"))?;
        if !file.metadata().is_ok_and(|about| about.is_file()) {
            bail!("not a regular file");
        }
        // SAFETY: the mapping is only read, and a library must not change while it is being loaded in any case.
        let bytes = unsafe { FileView::new(&file) }.map_err(|cause| error!("cannot read it: {cause}"))?;
        if !bytes.starts_with(&elf::ELFMAG) {
            bail!("not an ELF file; rsub loads Linux shared libraries only");
        }
        let header = Header::parse(&*bytes).ok().filter(|header| header.endian().is_ok());
        let Some(header) = header.filter(|header| header.e_machine(NATIVE) == ELF_MACHINE) else {
            bail!("truncated, or built for another architecture than this machine's ({})", std::env::consts::ARCH);
        };
        if !kinds.contains(&header.e_type(NATIVE)) {
            bail!("an ELF file, but not a shared library");
        }
        let segments = header.program_headers(NATIVE, &*bytes).map_err(damaged)?;
        if segments.iter().any(|segment| segment.data(NATIVE, &*bytes).is_err()) {
            bail!("the file is truncated");
        }
        Ok(Self { path: path.to_owned(), file, bytes })
    }

    /// The table of segments, and where it is in the file.
    pub fn segments(&self) -> Result<(&[elf::ProgramHeader64<NativeEndian>], u64)> {
        let header = Header::parse(&*self.bytes).map_err(damaged)?;
        Ok((header.program_headers(NATIVE, &*self.bytes).map_err(damaged)?, header.e_phoff(NATIVE)))
    }

    fn sections(&self) -> Result<SectionTable<'_, Header>> {
        Header::parse(&*self.bytes).and_then(|header| header.sections(NATIVE, &*self.bytes)).map_err(damaged)
    }

    pub fn tables(&self) -> Result<Tables<'_>> {
        let (bytes, sections) = (&*self.bytes, self.sections()?);
        let table = sections.symbols(NATIVE, bytes, elf::SHT_DYNSYM).map_err(damaged)?;
        let Some((entries, _)) = sections.dynamic(NATIVE, bytes).map_err(damaged)? else {
            bail!("the file has no dynamic section");
        };
        let offset_of = |entry: *const u8| (entry.addr() - bytes.as_ptr().addr()) as u64;
        let tags = entries.iter().map(|entry| Tag {
            kind: entry.tag32(NATIVE).unwrap_or(elf::DT_NULL),
            value: entry.d_val(NATIVE),
            text: if entry.is_string(NATIVE) { text(entry.string(NATIVE, table.strings())) } else { "" },
            offset: offset_of(std::ptr::from_ref(entry).cast()),
        });
        let mut tables = Tables {
            undefined: Vec::new(),
            all: OnceCell::new(),
            table,
            table_offset: table.iter().next().map_or(0, |first| offset_of(std::ptr::from_ref(first).cast())),
            versions: BTreeMap::new(),
            version_numbers: sections.gnu_versym(NATIVE, bytes).map_err(damaged)?.map_or(&[], |(numbers, _)| numbers),
            is_called: vec![false; table.len()],
            tags: tags.collect(),
            versioned: Vec::new(),
        };
        if let Some((mut needs, _)) = sections.gnu_verneed(NATIVE, bytes).map_err(damaged)? {
            while let Some((need, mut wanted)) = needs.next().map_err(damaged)? {
                let name = text(need.file(NATIVE, table.strings()));
                tables.versioned.push((name, offset_of(std::ptr::from_ref(&need.vn_file).cast())));
                while let Some(version) = wanted.next().map_err(damaged)? {
                    let wanted = (name, text(version.name(NATIVE, table.strings())));
                    tables.versions.insert(version.vna_other.get(NATIVE), wanted);
                }
            }
        }
        // An import has no type unless the library was linked to its provider. A slot in the PLT shows a function.
        let calls = tables.value(elf::DT_JMPREL);
        for section in sections.iter().filter(|section| Some(section.sh_addr(NATIVE)) == calls) {
            for call in section.rela(NATIVE, bytes).map_err(damaged)?.map_or(&[][..], |(calls, _)| calls) {
                if let Some(is_called) = tables.is_called.get_mut(call.r_sym(NATIVE, false) as usize) {
                    *is_called = true;
                }
            }
        }
        let undefined = table.iter().enumerate().filter(|(_, entry)| entry.is_undefined(NATIVE));
        tables.undefined = undefined.map(|(index, entry)| tables.symbol(index, entry)).collect();
        Ok(tables)
    }

    /// The file's bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn has_debugging_information(&self) -> Result<bool> {
        Ok(self.sections()?.section_by_name(NATIVE, b".debug_info").is_some())
    }

    /// Where each section that only debuggers read is in the file, and where its header is.
    pub fn debugging(&self) -> Result<Vec<(Range<usize>, u64)>> {
        let (sections, mut found) = (self.sections()?, Vec::new());
        for section in sections.iter().filter(|section| section.sh_flags(NATIVE) & u64::from(elf::SHF_ALLOC) == 0) {
            let is_for_debugging =
                |name: &[u8]| name.starts_with(b".debug_") || matches!(name, b".symtab" | b".strtab");
            if sections.section_name(NATIVE, section).is_ok_and(is_for_debugging) {
                let start = section.sh_offset(NATIVE) as usize;
                let size = section.data(NATIVE, &*self.bytes).map_err(damaged)?.len();
                let header = std::ptr::from_ref(section).addr() - self.bytes.as_ptr().addr();
                found.push((start..start + size, header as u64));
            }
        }
        Ok(found)
    }

    /// Its machine code and its tables for unwinding, unless relocation runs or changes the code.
    pub fn left_alone(&self, tables: &Tables) -> Result<Vec<Section>> {
        let sections = self.sections()?;
        let flags = tables.value(elf::DT_FLAGS).unwrap_or(0);
        let is_changed = tables.value(elf::DT_TEXTREL).is_some() || flags & u64::from(elf::DF_TEXTREL) != 0;
        let mut is_run = tables.table.iter().any(|symbol| symbol.st_type() == elf::STT_GNU_IFUNC);
        for section in sections.iter().filter(|section| section.sh_flags(NATIVE) & u64::from(elf::SHF_ALLOC) != 0) {
            let relocations = section.rela(NATIVE, &*self.bytes).map_err(damaged)?.map_or(&[][..], |(all, _)| all);
            is_run |= relocations.iter().any(|relocation| relocation.r_type(NATIVE, false) == COMPUTED_RELOCATION);
        }
        let mut found = Vec::new();
        for name in [".text", ".eh_frame_hdr", ".eh_frame", ".gcc_except_table"] {
            let Some((_, section)) = sections.section_by_name(NATIVE, name.as_bytes()) else { continue };
            let (start, flags) = (section.sh_offset(NATIVE) as usize, section.sh_flags(NATIVE) as u32);
            let extent = start..start + section.data(NATIVE, &*self.bytes).map_err(damaged)?.len();
            if !is_changed && !is_run && flags & (elf::SHF_ALLOC | elf::SHF_WRITE) == elf::SHF_ALLOC {
                let is_code = flags & elf::SHF_EXECINSTR != 0;
                found.push(Section { extent, offset: section.sh_addr(NATIVE) as usize, is_code });
            }
        }
        Ok(found)
    }

    /// The offsets, once loaded, of the data that have initial values.
    pub fn initialised_data(&self) -> Result<Vec<Range<usize>>> {
        let sections = self.sections()?;
        let is_data = |section: &&elf::SectionHeader64<NativeEndian>| {
            matches!(sections.section_name(NATIVE, section), Ok(b".data" | b".data.rel.ro"))
        };
        let extents =
            sections.iter().filter(is_data).map(|data| (data.sh_addr(NATIVE) as usize, data.sh_size(NATIVE) as usize));
        Ok(extents.map(|(start, size)| start..start + size).collect())
    }

    /// Whether the file still names its static variables.
    pub fn has_symbol_table(&self) -> Result<bool> {
        Ok(self.sections()?.iter().any(|section| section.sh_type(NATIVE) == elf::SHT_SYMTAB))
    }

    /// The named variables that threads would share and could change, and the size of all such memory.
    pub fn writable_data(&self) -> Result<(Vec<Writable>, u64)> {
        let sections = self.sections()?;
        let is_shared = |section: &elf::SectionHeader64<NativeEndian>| {
            matches!(sections.section_name(NATIVE, section), Ok(b".data" | b".bss" | b".ldata" | b".lbss"))
        };
        let kind = if self.has_symbol_table()? { elf::SHT_SYMTAB } else { elf::SHT_DYNSYM };
        let table = sections.symbols(NATIVE, &self.bytes, kind).map_err(damaged)?;
        let variables = table
            .iter()
            .filter(|symbol| symbol.st_type() == elf::STT_OBJECT && symbol.st_size(NATIVE) > 0)
            .filter(|symbol| sections.section(SectionIndex(symbol.st_shndx(NATIVE).into())).is_ok_and(is_shared))
            .map(|symbol| Writable {
                name: String::from_utf8_lossy(symbol.name(NATIVE, table.strings()).unwrap_or_default()).into_owned(),
                size: symbol.st_size(NATIVE),
                is_global: symbol.st_bind() != elf::STB_LOCAL,
            });
        let total = sections.iter().filter(|section| is_shared(section)).map(|section| section.sh_size(NATIVE)).sum();
        Ok((variables.collect(), total))
    }
}

fn text(found: object::Result<&[u8]>) -> &str {
    found.ok().and_then(|name| str::from_utf8(name).ok()).unwrap_or("")
}

fn damaged(cause: object::Error) -> crate::guard::Error {
    error!("the file is truncated or damaged: {cause}")
}
