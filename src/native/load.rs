//! Loading and unloading a runtime's libraries, with their `R_init` and `R_unload` hooks.

use super::Calls;
use crate::dylib::invoke::invoke;
use crate::dylib::{Dll, Library, Linking};
use crate::eval::Runtime;
use crate::eval::checking;
use crate::guard::{self, Result};
use crate::os::ProcessView;
use std::ffi::{CStr, c_char};
use std::path::Path;
use std::rc::Rc;

/// Gives the address of a runtime's own copy of an exported variable.
pub type OwnVariables = Rc<dyn Fn(&str) -> Option<usize>>;

/// Turns on the accessors that `R_ext/Inline.h` compiles into a library. A change to the layout of objects needs a new
/// name, and libraries that were built for the old one then call the functions.
const INLINE_LAYOUT: &str = "rsub_layout_2";
const EMBEDDING: &str = "(embedding)";

/// The environment variables and the working folder, as this runtime and its libraries see them.
pub fn process(rt: &Runtime) -> &ProcessView {
    &rt.libraries.scope.process
}

/// `dyn.load`. A library that is already loaded from `path` is unloaded first.
pub fn load_library(rt: &Runtime, path: &Path, global: bool) -> Result<Rc<Dll>> {
    let path = std::path::absolute(path).map_err(|cause| error!("invalid path of a library: {cause}"))?;
    if let Some(old) = rt.libraries.latest(|dll| dll.path == path) {
        unload_library(rt, &old)?;
    }
    let variables = Calls::of(rt).own_variables.borrow().clone();
    let linking = Linking {
        private: variables.as_deref(),
        own_functions_first: false,
        trap: Some(lacking),
        scope: Some(&rt.libraries.scope),
        global,
        may_borrow_code: rt.heap.placer().is_none(),
    };
    let library = Library::map(&path, linking)?;
    if let Some(switch) = library.symbol(INLINE_LAYOUT).filter(|_| rt.heap.placer().is_none()) {
        // SAFETY: `R_ext/Inline.h` defines it with this type, and none of the library's routines has run.
        unsafe { (switch as *mut std::ffi::c_ushort).write(1) };
    }
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    let dll = rt.libraries.add(Dll::new(file.strip_suffix(".so").unwrap_or(&file), &path, Some(library)));
    Calls::of(rt).unwinding.borrow_mut().retain(|name| *name != dll.name);
    if asks_to_unwind(&dll, process(rt)) {
        Calls::of(rt).unwinding.borrow_mut().push(dll.name.clone());
    }
    let started = dll.library().map_or(Ok(()), |library| foreign_initialisers(rt, &library));
    // The code stays mapped after a failure, since objects that it made may point to it.
    started.and_then(|()| run_hook(rt, &dll, "init")).inspect_err(|_| rt.libraries.hide(&dll))?;
    Ok(dll)
}

/// `dyn.unload`.
pub fn unload_library(rt: &Runtime, dll: &Rc<Dll>) -> Result<()> {
    run_hook(rt, dll, "unload")?;
    rt.libraries.hide(dll);
    dll.unload();
    Ok(())
}

/// Unloads everything, newest first, while static destructors can still use the runtime.
pub fn close_libraries(rt: &Runtime) {
    let for_each_library = |action: &dyn Fn(&Dll) -> Result<()>| {
        for dll in rt.libraries.ever_loaded().iter().rev().filter(|dll| dll.library().is_some()) {
            if let Err(uncaught) = rt.top_level(|| action(dll)) {
                rt.report(&uncaught);
            }
        }
    };
    let in_use = rt.libraries.all();
    let is_in_use = |dll: &Dll| in_use.iter().any(|other| std::ptr::eq(&**other, dll));
    for_each_library(&|dll| if is_in_use(dll) { run_hook(rt, dll, "unload") } else { Ok(()) });
    rt.heap.free_custom_vectors();
    // Imports load late, so a destructor may call into a library that is newer than its own.
    for_each_library(&|dll| dll.library().map_or(Ok(()), |library| library.destroy_statics()));
    for_each_library(&|dll| rt.heap.foreign(|| dll.unload()));
    process(rt).close();
}

/// The entry that holds the embedding program's own routines.
pub fn embedding_library(rt: &Runtime) -> Rc<Dll> {
    rt.libraries.named(EMBEDDING).unwrap_or_else(|| rt.libraries.add(Dll::new(EMBEDDING, EMBEDDING.as_ref(), None)))
}

/// `R_GetCCallable`. Imports are loaded lazily, so this may be what first needs `package`.
pub fn c_callable(rt: &Runtime, package: &str, name: &str) -> Result<usize> {
    if rt.libraries.callable(package, name).is_none() {
        rt.library.find_namespace(rt, package)?;
    }
    rt.libraries.callable(package, name).ok_or_else(|| error!("function '{name}' not provided by package '{package}'"))
}

fn foreign_initialisers(rt: &Runtime, library: &Library) -> Result<()> {
    let depth = rt.heap.protect_depth();
    library.initialise().inspect_err(|_| rt.heap.set_protect_depth(depth))
}

fn run_hook(rt: &Runtime, dll: &Dll, event: &str) -> Result<()> {
    dll.hook(event).map_or(Ok(()), |hook| call_hook(rt, dll, event, hook))
}

pub fn call_hook(rt: &Runtime, dll: &Dll, event: &str, hook: usize) -> Result<()> {
    checking::checked_hook(rt, format_args!("R_{event}_{}", dll.name), hook, || {
        // SAFETY: both hooks take the library's `DllInfo`.
        unsafe { invoke(&rt.heap, hook, &[dll], |&dll| std::ptr::from_ref(dll).addr()) }.map(drop)
    })
}

/// Whether the library was built with `-DRSUB_UNWIND`, or is named in the variable of that name.
fn asks_to_unwind(dll: &Dll, process: &ProcessView) -> bool {
    let names = process.variable("RSUB_UNWIND").unwrap_or_default();
    dll.library().is_some_and(|library| library.symbol("rsub_unwinds").is_some())
        || names.to_str().is_some_and(|names| names.split(',').any(|name| name.trim() == &*dll.name))
}

/// Stands in for a function that nothing defines.
unsafe extern "C-unwind" fn lacking(name: *const c_char) {
    Runtime::with_current(|current| {
        // SAFETY: a trap is given a C string.
        let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
        let failure = error!("the C function '{name}' is not provided by rsub or by any library that is loaded");
        match current.filter(|_| guard::is_guarded()) {
            Some(rt) => drop(rt.fail(failure)),
            None => {
                eprintln!("rsub: {failure}");
                std::process::abort()
            }
        }
    });
    // SAFETY: there is a guard, and everything above has been dropped.
    unsafe { guard::jump() }
}
