//! Loading one library, as the original file where that will do and as an edited copy where not.

use super::borrowed_code::BorrowedCode;
use super::dependencies::Dependencies;
use super::elf::{Image, Symbol, Tables};
use super::handle::{Handle, address_in, link_map, load, path_of, resident};
use super::host::Shield;
use super::initialisers::{self, Initialisers};
use super::placeholders::Placeholder;
use super::private_copy::PrivateCopy;
use super::redirect::{self, Caller};
use super::scope::Scope;
use super::search::Search;
use super::stubs::{Stub, Stubs};
use super::{prepare_process, shared};
use crate::guard::{self, Result};
use std::ffi::{CString, c_char, c_int};
use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

type Resolver<'a> = dyn Fn(&str) -> Option<usize> + 'a;

/// Raises an error about the function whose name it is given.
pub type Trap = unsafe extern "C-unwind" fn(*const c_char);

/// How a library is to be connected to the rest of the process.
#[derive(Clone, Copy, Default)]
pub struct Linking<'a> {
    /// Asks for a private copy, in which each symbol that this gives an address for is bound to that address.
    pub private: Option<&'a Resolver<'a>>,
    /// In a private copy, the library's other functions call each other even where rsub exports the same names.
    pub own_functions_first: bool,
    /// Called in place of a function that nothing defines. Without one, such a function is an error at loading.
    pub trap: Option<Trap>,
    /// The runtime's other libraries, and its own state of the C library.
    pub scope: Option<&'a Arc<Scope>>,
    /// Offers the library's symbols to libraries that are loaded later.
    pub global: bool,
    /// Lets a copy map its code from the original, unless that was built for debugging.
    pub may_borrow_code: bool,
}

#[derive(Default)]
pub struct Library {
    handle: Option<Handle>,
    /// The file of a copy, which stays open for debuggers.
    file: Option<File>,
    support: Support,
    initialisers: Initialisers,
    /// Where its `__dso_handle` is to be found, if it registers destructors under that.
    data: Vec<Range<usize>>,
}

/// What a copy's code points to.
#[derive(Default)]
struct Support {
    stubs: Option<Stubs>,
    missing: Vec<CString>,
    caller: Option<Box<Caller>>,
    _fortran: Option<Arc<Library>>,
}

unsafe extern "C-unwind" {
    fn __cxa_finalize(library: *const usize);
}

/// Runs the static destructors of the library that has this `data`, and makes glibc forget its fork handlers.
///
/// They are registered under the hidden `__dso_handle`, which points to itself. Any other such word names none.
///
/// # Safety
/// The ranges must be mapped, and nothing may use what the destructors destroy.
pub(super) unsafe fn finalize(data: impl Iterator<Item = std::ops::Range<usize>>) -> Result<()> {
    let words = data.flat_map(|data| (data.start.next_multiple_of(8)..data.end.saturating_sub(7)).step_by(8));
    // SAFETY: the caller's promise.
    let mut handles = words.map(|address| address as *const usize).filter(|&word| unsafe { *word } == word.addr());
    // SAFETY: as above.
    handles.try_for_each(|handle| guard::call(move || unsafe { __cxa_finalize(handle) }))
}

impl Library {
    /// A system library, found by its soname in `folders` or on the system's path, and never unloaded.
    pub fn system(soname: &Path, folders: &[PathBuf]) -> Result<Self> {
        prepare_process()?;
        Ok(Self::of(Search::on(folders).find(soname)?))
    }

    pub(super) fn of(handle: Handle) -> Self {
        let mut library = Self::default();
        library.handle = Some(handle);
        library
    }

    /// If there is `code`, the initialisers must have been held back.
    fn of_copy(
        copy: PrivateCopy,
        code: &BorrowedCode,
        support: Support,
        initialisers: Initialisers,
        flags: c_int,
    ) -> Result<Self> {
        let (path, file) = (copy.path.clone(), copy.finish());
        let handle = load(&path, flags)?;
        // SAFETY: this is the copy, and none of the code that it lacks has run.
        unsafe { code.map_into(link_map(&handle).base) }?;
        Ok(Self { handle: Some(handle), file: Some(file), support, initialisers, data: Vec::new() })
    }

    /// Loads the copy of a library that all runtimes share. It calls the loader as the original would.
    pub(super) fn of_shared_copy(
        mut copy: PrivateCopy,
        code: BorrowedCode,
        tables: &Tables,
        caller: Box<Caller>,
    ) -> Result<Self> {
        let mut support = Support { caller: Some(caller), ..Support::default() };
        support.add_stubs(&mut copy, tables, &[], None)?;
        let initialisers = Initialisers::hold_back(&mut copy, tables);
        let library = Self::of_copy(copy, &code, support, initialisers, shared::FLAGS)?;
        library.initialise().and(Ok(library))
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
        let dependencies = Dependencies::load(&image.path, tables, linking.scope).complete()?;
        let (bound, missing) = resolve(tables, &dependencies, linking)?;
        let imports = |name: &str| tables.imports().any(|symbol| symbol.name == name);
        let is_guest = linking.scope.is_some_and(|scope| !scope.process.owns_process());
        let shield = if dependencies.own().is_empty() { Shield::default() } else { Shield::of(tables, &dependencies) };
        let placeholder = Placeholder::in_library(&image.path)?;
        let needs_a_copy = linking.private.is_some()
            || shield.is_needed
            || placeholder.is_some()
            || !(bound.is_empty() && missing.is_empty())
            || dependencies.need_a_copy
            || initialisers::are_risky(tables)
            || is_guest && tables.imports().any(|symbol| redirect::is_stateful(symbol.name))
            // Its threads may need to borrow the runtime.
            || linking.scope.is_some() && imports("pthread_create") && imports("pthread_join")
            // A file that is still mapped holds the statics of an earlier runtime.
            || resident(&image.path).is_some();
        // Only a copy's threads are counted. Any other's may be running its code at any time.
        let must_stay = !needs_a_copy && imports("pthread_create");
        let flags = libc::RTLD_LAZY
            | if linking.global { libc::RTLD_GLOBAL } else { libc::RTLD_LOCAL }
            | if must_stay { libc::RTLD_NODELETE } else { 0 };
        let mut library = if needs_a_copy {
            let borrows = linking.may_borrow_code && !image.has_debugging_information()?;
            let code = if borrows { BorrowedCode::of(image, tables)? } else { BorrowedCode::none(image) };
            let mut copy = PrivateCopy::of(image, &code, tables, &dependencies.renamed)?;
            copy.isolate(tables, linking);
            if !linking.global {
                copy.drop_soname(tables);
            }
            copy.shield(&shield);
            placeholder.map_or(Ok(()), |placeholder| copy.fill_in(image, &placeholder))?;
            bound.into_iter().for_each(|(symbol, address)| copy.bind(symbol, address));
            let must_wait = borrows || initialisers::are_risky(tables);
            let initialisers = must_wait.then(|| Initialisers::hold_back(&mut copy, tables));
            let caller = linking.scope.map(|scope| Caller::new(scope, &copy, image, tables, &dependencies.folders));
            let mut support = Support { caller, _fortran: dependencies.fortran.clone(), ..Support::default() };
            support.add_stubs(&mut copy, tables, &missing, linking.trap)?;
            Self::of_copy(copy, &code, support, initialisers.unwrap_or_default(), flags)?
        } else {
            Self::of(load(&image.path, flags)?)
        };
        if !must_stay && imports("__cxa_atexit") {
            library.data = image.initialised_data()?;
        }
        Ok(library)
    }

    /// Runs the static initialisers that [`Self::map`] left. A jump out of `dlopen` would keep the loader's lock.
    pub fn initialise(&self) -> Result<()> {
        // SAFETY: that is where it is loaded.
        unsafe { self.initialisers.run(self.base()) }
    }

    /// Whether a thread that the library started is still running.
    fn has_threads(&self) -> bool {
        self.support.caller.as_ref().is_some_and(|caller| caller.has_threads())
    }

    /// Destroys its C++ statics ahead of unloading, unless its threads may still use them.
    pub fn destroy_statics(&self) -> Result<()> {
        if self.has_threads() {
            return Ok(());
        }
        let base = self.base();
        // SAFETY: these are the library's loaded data. Each destructor runs once, and unloading would run it anyway.
        unsafe { finalize(self.data.iter().map(|data| base + data.start..base + data.end)) }
    }

    /// The address of a symbol in this library or in one that it depends on.
    pub fn symbol(&self, name: &str) -> Option<usize> {
        address_in(self.handle(), name)
    }

    /// The file that is mapped.
    pub fn path(&self) -> PathBuf {
        path_of(self.handle())
    }

    /// The file that it was made from, if it is a system library.
    pub fn original(&self) -> PathBuf {
        shared::original_of(self.handle())
    }

    /// The address that the library was loaded at.
    pub fn base(&self) -> usize {
        link_map(self.handle()).base
    }

    fn handle(&self) -> &Handle {
        self.handle.as_ref().expect("a library is open until it is dropped")
    }

    /// The functions that it calls and nothing defines.
    pub fn missing_functions(&self) -> Vec<String> {
        self.support.missing.iter().map(|name| name.to_string_lossy().into_owned()).collect()
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        let mapped = self.file.as_ref().map(|_| self.path());
        if self.has_threads() {
            std::mem::forget(self.handle.take());
        }
        self.handle = None;
        // The loader keeps a library that another one needs, or that has left destructors with a thread.
        if mapped.is_some_and(|mapped| resident(&mapped).is_some()) {
            std::mem::forget(std::mem::take(&mut self.support));
        }
    }
}

impl Support {
    /// Binds the functions that nothing defines to `trap`, and those that rsub redirects to its own.
    fn add_stubs(
        &mut self,
        copy: &mut PrivateCopy,
        tables: &Tables,
        missing: &[&Symbol],
        trap: Option<Trap>,
    ) -> Result<()> {
        self.missing = missing.iter().map(|symbol| CString::new(symbol.name).unwrap_or_default()).collect();
        let trapped = missing.iter().zip(&self.missing).filter_map(|(&symbol, name)| {
            Some((symbol, Stub { target: trap? as usize, arity: 0, datum: name.as_ptr().addr() }))
        });
        let redirected = tables.imports().filter_map(|symbol| Some((symbol, self.caller.as_ref()?.stub(symbol.name)?)));
        let all: Vec<_> = trapped.chain(redirected).collect();
        if !all.is_empty() {
            let stubs = self.stubs.insert(Stubs::new(all.iter().map(|(_, stub)| stub))?);
            all.iter().enumerate().for_each(|(index, (symbol, _))| copy.bind(symbol, stubs.address(index)));
        }
        Ok(())
    }
}

type Resolved<'a, 'b> = (Vec<(&'a Symbol<'b>, usize)>, Vec<&'a Symbol<'b>>);

/// The symbols that the loader must be given an address for, and the functions that nothing defines.
fn resolve<'a, 'b>(tables: &'a Tables<'b>, dependencies: &Dependencies, linking: Linking) -> Result<Resolved<'a, 'b>> {
    let (mut bound, mut missing) = (Vec::new(), Vec::new());
    for symbol in if linking.private.is_some() { tables.symbols() } else { &tables.undefined } {
        if let Some(address) = linking.private.and_then(|resolve| resolve(symbol.name)) {
            bound.push((symbol, address));
        } else if symbol.is_required() && !dependencies.provide(symbol.name) {
            match dependencies.find_elsewhere(symbol.name) {
                Some(address) => bound.push((symbol, address)),
                None => missing.push(symbol),
            }
        }
    }
    if missing.iter().any(|symbol| matches!(symbol.name, "Rf_allocVector" | "R_registerRoutines" | "R_NilValue")) {
        bail!("this program holds rsub but does not export its C API; link it with -rdynamic");
    }
    let fatal = missing.iter().filter(|symbol| linking.trap.is_none() || !symbol.is_function());
    let fatal: Vec<_> = fatal.map(|symbol| symbol.name).collect();
    if !fatal.is_empty() {
        bail!("undefined symbol: {}, which neither rsub nor a system library provides", fatal.join(", "));
    }
    Ok((bound, missing))
}
