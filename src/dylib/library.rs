//! Loading one library, as the original file where that will do and as an edited copy where not.

use super::dependencies::{self, Dependencies};
use super::elf::{Image, Symbol, Tables};
use super::private_copy::PrivateCopy;
use super::traps::{Trap, Traps};
use super::{memory_file, prepare_process};
use crate::guard::{self, Result};
use object::elf;
use std::ffi::{CStr, OsStr, c_char, c_int, c_void};
use std::fs::File;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

pub(super) type Handle = libloading::os::unix::Library;

type Resolver<'a> = dyn Fn(&str) -> Option<usize> + 'a;

pub type Opener = unsafe extern "C" fn(*const c_char, c_int) -> *mut c_void;

/// How a library is to be connected to the rest of the process.
#[derive(Clone, Copy, Default)]
pub struct Linking<'a> {
    /// Asks for a private copy, in which each symbol that this gives an address for is bound to that address.
    pub private: Option<&'a Resolver<'a>>,
    /// In a private copy, the library's other functions call each other even where rsub exports the same names.
    pub own_functions_first: bool,
    /// Called in place of a function that nothing defines. Without one, such a function is an error at loading.
    pub trap: Option<Trap>,
    /// In a copy, replaces `dlopen`, so that a library which opens its own file again can be given the copy.
    pub opener: Option<Opener>,
    /// Offers the library's symbols to libraries that are loaded later.
    pub global: bool,
}

pub struct Library {
    handle: Option<Handle>,
    copy: Option<(File, Option<Traps>)>,
    /// The offset and number of the static initialisers that the loader was not shown.
    initialisers: (usize, usize),
    /// Where its `__dso_handle` is to be found, if it registers destructors under that.
    data: Vec<Range<usize>>,
}

unsafe extern "C-unwind" {
    fn __cxa_finalize(library: *const usize);
}

/// The start of glibc's `struct link_map`.
#[repr(C)]
struct LinkMap {
    base: usize,
    name: *const c_char,
}

impl Library {
    /// A system library, found by its soname and never unloaded.
    pub fn system(soname: &str) -> Result<Self> {
        prepare_process()?;
        Ok(Self { handle: Some(dependencies::system(soname)?), copy: None, initialisers: (0, 0), data: Vec::new() })
    }

    /// Loads the library and runs its static initialisers.
    pub fn open(path: &Path, linking: Linking) -> Result<Self> {
        let library = Self::map(path, linking)?;
        library.initialise()?;
        Ok(library)
    }

    /// Loads the library, leaving any static initialisers that could raise an error for [`Self::initialise`].
    pub fn map(path: &Path, linking: Linking) -> Result<Self> {
        prepare_process()?;
        let loaded = std::path::absolute(path).map_err(|cause| error!("{cause}")).and_then(|path| {
            let image = Image::open(&path)?;
            Self::link(&image, &image.tables()?, linking)
        });
        loaded.map_err(|cause| error!("unable to load shared object '{}':\n  {cause}", path.display()))
    }

    fn link(image: &Image, tables: &Tables, linking: Linking) -> Result<Self> {
        let dependencies = Dependencies::load(&image.path, tables).complete()?;
        let (mut bound, mut missing) = (Vec::new(), Vec::new());
        for symbol in &tables.symbols {
            if let Some(address) = linking.private.and_then(|resolve| resolve(symbol.name)) {
                bound.push((symbol, address));
            } else if symbol.is_required() && !dependencies.provide(symbol.name) {
                match dependencies.find_elsewhere(symbol.name) {
                    Some(address) => bound.push((symbol, address)),
                    None => missing.push(symbol),
                }
            }
        }
        let traps = traps_for(&missing, linking.trap)?;
        if let Some(traps) = &traps {
            bound.extend(missing.iter().enumerate().map(|(index, symbol)| (*symbol, traps.address(index))));
        }
        // A thread that the library has started may be running its code at any time.
        let must_stay = tables.imports().any(|symbol| symbol.name == "pthread_create");
        let flags = libc::RTLD_LAZY
            | if linking.global { libc::RTLD_GLOBAL } else { libc::RTLD_LOCAL }
            | if must_stay { libc::RTLD_NODELETE } else { 0 };
        let (detached, initialisers) = (dependencies.detached_names(), risky_initialisers(tables));
        let is_edited = !bound.is_empty() || !detached.is_empty() || initialisers.is_some();
        let has_destructors = !must_stay && tables.imports().any(|symbol| symbol.name == "__cxa_atexit");
        let data = if has_destructors { image.initialised_data()? } else { Vec::new() };
        // A file that is still mapped holds the statics of an earlier runtime.
        if linking.private.is_none() && !is_edited && resident(&image.path).is_none() {
            return Ok(Self { handle: Some(load(&image.path, flags)?), copy: None, initialisers: (0, 0), data });
        }

        let mut copy = PrivateCopy::of(image)?;
        for symbol in tables.symbols.iter().filter(|symbol| symbol.is_defined()) {
            if symbol.entry.st_bind() == elf::STB_GNU_UNIQUE {
                copy.unshare(symbol);
            } else if linking.own_functions_first && symbol.is_function() {
                copy.keep_own(symbol);
            }
        }
        let opening = tables.imports().find(|symbol| symbol.name == "dlopen");
        bound.extend(opening.zip(linking.opener.map(|opener| opener as usize)));
        bound.into_iter().for_each(|(symbol, address)| copy.bind(symbol, address));
        for tag in &tables.tags {
            let is_dropped = match tag.kind {
                elf::DT_SONAME => !linking.global,
                elf::DT_NEEDED => detached.contains(&tag.text),
                elf::DT_INIT_ARRAY => initialisers.is_some(),
                _ => false,
            };
            if is_dropped {
                copy.drop_tag(tag);
            }
        }
        let file = copy.finish();
        let handle = Some(load(&memory_file::path(&file), flags)?);
        Ok(Self { handle, copy: Some((file, traps)), initialisers: initialisers.unwrap_or_default(), data })
    }

    /// Runs the static initialisers that [`Self::map`] left. A jump out of `dlopen` would keep the loader's lock.
    pub fn initialise(&self) -> Result<()> {
        type Initialiser = unsafe extern "C-unwind" fn(c_int, *const *const c_char, *const *const c_char);
        let (offset, count) = self.initialisers;
        let empty = [std::ptr::null::<c_char>()];
        for index in 0..count {
            let table = (self.link_map().base + offset) as *const Initialiser;
            // SAFETY: the library's own dynamic section gave this table, and the loader has relocated it.
            guard::call(|| unsafe { (*table.add(index))(0, empty.as_ptr(), empty.as_ptr()) })?;
        }
        Ok(())
    }

    /// Destroys its C++ statics ahead of unloading.
    ///
    /// They are registered under the hidden `__dso_handle`, which points to itself. Any other such word names none.
    pub fn destroy_statics(&self) -> Result<()> {
        let words =
            self.data.iter().flat_map(|data| (data.start.next_multiple_of(8)..data.end.saturating_sub(7)).step_by(8));
        let base = self.base();
        // SAFETY: the words lie in the library's loaded data.
        let mut handles =
            words.map(|offset| (base + offset) as *const usize).filter(|&word| unsafe { *word } == word.addr());
        // SAFETY: each destructor runs once, and unloading would run it anyway.
        handles.try_for_each(|handle| guard::call(move || unsafe { __cxa_finalize(handle) }))
    }

    /// The address of a symbol in this library or in one that it depends on.
    pub fn symbol(&self, name: &str) -> Option<usize> {
        address_in(self.handle.as_ref()?, name)
    }

    /// The file that is mapped.
    pub fn path(&self) -> PathBuf {
        // SAFETY: a link map's name is a C string.
        OsStr::from_bytes(unsafe { CStr::from_ptr(self.link_map().name) }.to_bytes()).into()
    }

    /// The address that the library was loaded at.
    pub fn base(&self) -> usize {
        self.link_map().base
    }

    fn link_map(&self) -> &LinkMap {
        let handle = self.handle.as_ref().expect("a library is open until it is dropped");
        let mut map = std::ptr::null::<LinkMap>();
        // SAFETY: the duplicate handle is turned into a pointer and so never closed. The request cannot fail for an
        // open library, and its link map lives as long as it does.
        unsafe {
            libc::dlinfo(std::ptr::read(handle).into_raw(), libc::RTLD_DI_LINKMAP, (&raw mut map).cast());
            &*map
        }
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        self.handle = None;
        // The loader may keep a library. Its descriptor must then stay taken, or the next copy would have its name.
        if let Some(copy) = self.copy.take()
            && resident(&memory_file::path(&copy.0)).is_some()
        {
            std::mem::forget(copy);
        }
    }
}

fn traps_for(missing: &[&Symbol], trap: Option<Trap>) -> Result<Option<Traps>> {
    if missing.iter().any(|symbol| matches!(symbol.name, "Rf_allocVector" | "R_registerRoutines" | "R_NilValue")) {
        bail!("this program holds rsub but does not export its C API; link it with -rdynamic");
    }
    let fatal = missing.iter().filter(|symbol| trap.is_none() || !symbol.is_function());
    let fatal: Vec<_> = fatal.map(|symbol| symbol.name).collect();
    if !fatal.is_empty() {
        bail!("undefined symbol: {}, which neither rsub nor a system library provides", fatal.join(", "));
    }
    let names: Vec<_> = missing.iter().map(|symbol| symbol.name).collect();
    trap.filter(|_| !names.is_empty()).map(|trap| Traps::new(&names, trap)).transpose()
}

/// The offset and length of the table of static initialisers, if it holds more than the one that compilers always add.
fn risky_initialisers(tables: &Tables) -> Option<(usize, usize)> {
    let count = tables.value(elf::DT_INIT_ARRAYSZ)? as usize / size_of::<usize>();
    Some((tables.value(elf::DT_INIT_ARRAY)? as usize, count)).filter(|_| count > 1)
}

pub(super) fn load(path: &Path, flags: c_int) -> Result<Handle> {
    // SAFETY: running a library's code is what the user asked for.
    unsafe { Handle::open(Some(path), flags) }.map_err(|cause| error!("{cause}"))
}

/// The library of that name, if it is loaded already.
pub(super) fn resident(path: &Path) -> Option<Handle> {
    load(path, libc::RTLD_LAZY | libc::RTLD_NOLOAD).ok()
}

pub(super) fn address_in(handle: &Handle, name: &str) -> Option<usize> {
    // SAFETY: only the address is taken.
    unsafe { handle.get::<*mut c_void>(name.as_bytes()) }.ok().map(|symbol| symbol.into_raw().addr())
}
