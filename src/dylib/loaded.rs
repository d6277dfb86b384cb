//! A library as it lies in memory: its segments, and the slots through which it reaches its imports.

use super::file_view::FileView;
use super::handle::{Handle, address_in, resident};
use object::read::elf::ElfFile64;
use object::{NativeEndian, Object, ObjectSymbol, ObjectSymbolTable, RelocationTarget};
use std::ffi::{CStr, OsStr, c_int, c_void};
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

pub struct Loaded {
    pub path: PathBuf,
    base: usize,
    /// The segment that holds the address that it was found by.
    pub segment: Range<usize>,
    writable: Vec<Range<usize>>,
}

type Visit<'a> = &'a mut dyn FnMut(&libc::dl_phdr_info) -> bool;

/// Shows each library to `visit` until that says to stop.
fn for_each_library(mut visit: Visit) {
    unsafe extern "C" fn relay(info: *mut libc::dl_phdr_info, _: usize, visit: *mut c_void) -> c_int {
        // SAFETY: the loader passes a valid record, and the data given below.
        unsafe { (*visit.cast::<Visit>())(&*info).into() }
    }
    // SAFETY: the callback expects this data.
    unsafe { libc::dl_iterate_phdr(Some(relay), (&raw mut visit).cast()) };
}

/// How many libraries the process has unloaded. A `Loaded` is good only while this stays the same.
pub fn unloadings() -> u64 {
    let mut count = 0;
    for_each_library(&mut |info| {
        count = info.dlpi_subs;
        true
    });
    count
}

/// How many libraries the process has loaded.
pub fn loadings() -> u64 {
    let mut count = 0;
    for_each_library(&mut |info| {
        count = info.dlpi_adds;
        true
    });
    count
}

/// The address of a symbol that is offered to every library.
pub fn global_symbol(name: &str) -> Option<usize> {
    address_in(&Handle::this(), name)
}

/// The path of each library in the process, and the addresses that it spans. The executable's path is empty.
pub(super) fn extents() -> Vec<(PathBuf, Range<usize>)> {
    let mut found = Vec::new();
    for_each_library(&mut |info| {
        let (headers, name) = contents(info);
        let segments = headers.iter().filter(|header| header.p_type == libc::PT_LOAD);
        let start = segments.clone().map(|segment| segment.p_vaddr).min().unwrap_or(0);
        let end = segments.map(|segment| segment.p_vaddr + segment.p_memsz).max().unwrap_or(0);
        // A symbol may mark the very end.
        let extent = (info.dlpi_addr + start) as usize..(info.dlpi_addr + end) as usize + 1;
        found.push((OsStr::from_bytes(name.to_bytes()).into(), extent));
        false
    });
    found
}

fn contents(info: &libc::dl_phdr_info) -> (&[libc::Elf64_Phdr], &CStr) {
    // SAFETY: records come only from the loader, and have that many headers and a name.
    unsafe { (std::slice::from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into()), CStr::from_ptr(info.dlpi_name)) }
}

impl Loaded {
    pub fn holding(address: usize) -> Option<Self> {
        let mut found = None;
        for_each_library(&mut |info| {
            let (headers, name) = contents(info);
            let base = info.dlpi_addr as usize;
            let range =
                |part: &libc::Elf64_Phdr| base + part.p_vaddr as usize..base + (part.p_vaddr + part.p_memsz) as usize;
            let segments = headers.iter().filter(|header| header.p_type == libc::PT_LOAD);
            found = segments.clone().map(range).find(|segment| segment.contains(&address)).map(|segment| Self {
                path: OsStr::from_bytes(if name.is_empty() { b"/proc/self/exe" } else { name.to_bytes() }).into(),
                base,
                segment,
                writable: segments.filter(|header| header.p_flags & libc::PF_W != 0).map(range).collect(),
            });
            found.is_some()
        });
        found
    }

    /// Shows `visit` the code of each library that has a file, and keeps that library loaded meanwhile.
    pub fn for_each(mut visit: impl FnMut(&Self)) {
        let mut all = Vec::new();
        for_each_library(&mut |info| {
            let (headers, name) = contents(info);
            let code = headers.iter().find(|header| header.p_type == libc::PT_LOAD && header.p_flags & libc::PF_X != 0);
            let path = PathBuf::from(OsStr::from_bytes(name.to_bytes()));
            all.extend(code.map(|code| (path, (info.dlpi_addr + code.p_vaddr) as usize)));
            false
        });
        for (path, code) in all {
            let library = if path.as_os_str().is_empty() {
                Self::holding(code).map(|program| (Handle::this(), program))
            } else {
                // Opening it also waits for a thread that is still relocating it.
                let handle = path.to_string_lossy().contains('/').then(|| resident(&path)).flatten();
                handle.zip(Self::holding(code).filter(|library| library.path == path))
            };
            library.inspect(|(_handle, library)| visit(library));
        }
    }

    /// What the loader would bind the library's import `name` to.
    pub fn binding(&self, name: &str) -> Option<usize> {
        global_symbol(name).or_else(|| address_in(&resident(&self.path)?, name))
    }

    /// Whether `slot` holds something other than the import `name` or the library's own stub for it. It is then a
    /// variable that the program has changed, or it has been redirected.
    ///
    /// # Safety
    /// The slot must be from `slots`, and the library must still be loaded.
    pub unsafe fn has_hook(&self, slot: usize, name: &str) -> bool {
        // SAFETY: the caller's promise.
        let target = unsafe { (slot as *const usize).read_unaligned() };
        let is_runtime =
            |library: Self| ["libc.", "libc-", "libstdc++"].iter().any(|it| library.file_name().starts_with(it));
        !(self.segment.contains(&target)
            || Some(target) == self.binding(name)
            || Self::holding(target).is_some_and(is_runtime))
    }

    /// The name of its file. A private copy is opened by its descriptor, which links to that.
    pub fn file_name(&self) -> String {
        let file = self.path.starts_with("/proc").then(|| self.path.read_link().ok()).flatten();
        let name = file.as_ref().unwrap_or(&self.path).file_name().unwrap_or_default().to_string_lossy();
        name.trim_start_matches("memfd:").trim_end_matches(" (deleted)").to_owned()
    }

    /// The address of each slot that holds one of the symbols `names`, or `None` if the file cannot be read.
    pub fn slots(&self, names: &[&'static str]) -> Option<Vec<(&'static str, usize)>> {
        // SAFETY: the loader has the same file mapped, and relies as much on its not changing.
        let bytes = unsafe { FileView::new(&std::fs::File::open(&self.path).ok()?) }.ok()?;
        let file = ElfFile64::<NativeEndian>::parse(&*bytes).ok()?;
        let symbols = file.dynamic_symbol_table()?;
        let slots = file.dynamic_relocations()?.filter_map(|(offset, relocation)| {
            let RelocationTarget::Symbol(index) = relocation.target() else { return None };
            let name = symbols.symbol_by_index(index).ok()?.name().ok()?;
            Some((*names.iter().find(|wanted| **wanted == name)?, self.base + offset as usize))
        });
        Some(slots.filter(|(_, slot)| self.writable.iter().any(|segment| segment.contains(slot))).collect())
    }

    /// Makes the library call `function` in place of the import in `slot`.
    ///
    /// # Safety
    /// The slot must be from `slots`, the function must do the import's job, and the library must still be loaded.
    pub unsafe fn redirect(&self, slot: usize, function: *const ()) -> bool {
        // SAFETY: the caller's promise. The page is in a writable segment, which the loader may have sealed.
        unsafe {
            let page = slot - slot % crate::processor::page_size();
            let is_open = libc::mprotect(page as *mut _, slot + 8 - page, libc::PROT_READ | libc::PROT_WRITE) == 0;
            is_open.then(|| (slot as *mut *const ()).write_unaligned(function)).is_some()
        }
    }

    /// The memory of its variables.
    pub fn variables(&self) -> &[Range<usize>] {
        &self.writable
    }
}
