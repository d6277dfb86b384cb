//! `R_ext/Rdynload.h`: registering routines and C callables.

use super::prelude::*;
use crate::dylib::{Dll, Interface, Routine};
use crate::native;
use std::cell::Cell;
use std::ffi::CStr;
use std::rc::Rc;

pub type DL_FUNC = Option<unsafe extern "C-unwind" fn() -> *mut c_void>;
type DllInfo = Dll;
type R_RegisteredNativeSymbol = c_void;
type R_FortranMethodDef = R_CMethodDef;
type R_ExternalMethodDef = R_CallMethodDef;

#[repr(C)]
pub struct R_CallMethodDef {
    name: *const c_char,
    fun: DL_FUNC,
    numArgs: c_int,
}

#[repr(C)]
pub struct R_CMethodDef {
    name: *const c_char,
    fun: DL_FUNC,
    numArgs: c_int,
    types: *const c_uint,
}

/// Copies a table of routines, if there is one.
///
/// # Safety
/// `table` must be null or end with a null name, and `parts` must give an entry's fields.
unsafe fn register<T>(dll: &Dll, interface: Interface, table: *const T, parts: fn(&T) -> R_CMethodDef) {
    if table.is_null() {
        return;
    }
    // SAFETY: the caller's promise, and an entry has as many types as arguments.
    let routines = (0..).map(|index| parts(unsafe { &*table.add(index) })).map_while(|entry| unsafe {
        let name = CStr::from_ptr(entry.name.as_ref()?).to_string_lossy().into_owned();
        let arity = usize::try_from(entry.numArgs).ok();
        let types = arity
            .filter(|_| !entry.types.is_null())
            .map(|count| std::slice::from_raw_parts(entry.types, count).to_vec());
        let address = Cell::new(entry.fun.map_or(0, |function| function as usize));
        Some(Routine { name, interface: Some(interface), arity, types, address, library: dll.name.clone() })
    });
    dll.register(interface, routines);
}

fn library<'a>(info: *mut DllInfo) -> Result<&'a Dll> {
    // SAFETY: a runtime keeps every `DllInfo` that it gave out.
    unsafe { info.as_ref() }.ok_or_else(|| error!("R_RegisterRoutines called with invalid DllInfo object."))
}

fn function(address: usize) -> DL_FUNC {
    // SAFETY: it is zero, or was made from a function pointer.
    unsafe { std::mem::transmute::<usize, DL_FUNC>(address) }
}

entry! {
    /// Registers a library's routines. The tables are copied, and any may be null.
    steady fn R_registerRoutines(
        rt,
        info: *mut DllInfo,
        c_routines: *const R_CMethodDef,
        call_routines: *const R_CallMethodDef,
        fortran_routines: *const R_FortranMethodDef,
        external_routines: *const R_ExternalMethodDef,
    ) -> c_int {
        let dll = library(info)?;
        // As in GNU R, registering undoes an earlier `R_useDynamicSymbols` or `R_forceSymbols`.
        dll.dynamic_lookup.set(dll.has_symbols());
        dll.force_symbols.set(false);
        let typed = |entry: &R_CMethodDef| R_CMethodDef { ..*entry };
        let untyped =
            |&R_CallMethodDef { name, fun, numArgs }: &_| R_CMethodDef { name, fun, numArgs, types: std::ptr::null() };
        // SAFETY: the API's rule for tables.
        unsafe {
            register(dll, Interface::C, c_routines, typed);
            register(dll, Interface::Call, call_routines, untyped);
            register(dll, Interface::Fortran, fortran_routines, typed);
            register(dll, Interface::External, external_routines, untyped);
        }
        if let Some(routine) = dll.routines().first().filter(|_| !dll.has_symbols()) {
            crate::embed::linking::check_host_routine(rt, routine.address.get()).inspect_err(|_| dll.unload())?;
        }
        Ok(1)
    }

    /// Says whether symbols that are not registered can be found. Gives the previous setting.
    steady fn R_useDynamicSymbols(_, info: *mut DllInfo, value: Rboolean) -> Rboolean {
        Ok(library(info)?.dynamic_lookup.replace(value != 0).into())
    }

    /// Says whether routines must be called through their objects, and not by name. Gives the previous setting.
    steady fn R_forceSymbols(_, info: *mut DllInfo, value: Rboolean) -> Rboolean {
        Ok(library(info)?.force_symbols.replace(value != 0).into())
    }

    /// The library with this path or name, or null.
    steady fn R_getDllInfo(rt, path: *const c_char) -> *mut DllInfo {
        let path = path.c_text();
        let found = rt.libraries.latest(|dll| dll.path.as_os_str() == &*path || *dll.name == *path);
        Ok(found.map_or(std::ptr::null_mut(), |dll| Rc::as_ptr(&dll).cast_mut()))
    }

    /// Where an embedding program registers its own routines.
    steady fn R_getEmbeddingDllInfo(rt) -> *mut DllInfo { Ok(Rc::as_ptr(&native::embedding_library(rt)).cast_mut()) }

    /// A routine of the library `package`, or of any for "", or else null. `symbol` is not filled in.
    steady fn R_FindSymbol(
        rt,
        name: *const c_char,
        package: *const c_char,
        _symbol: *mut R_RegisteredNativeSymbol,
    ) -> DL_FUNC {
        let package = package.c_text();
        let found = rt.libraries.find(&name.c_text(), Some(&*package).filter(|name| !name.is_empty()), None);
        Ok(function(found.map_or(0, |(_, routine)| routine.address.get())))
    }

    /// Offers a function to other packages' C code.
    steady fn R_RegisterCCallable(rt, package: *const c_char, name: *const c_char, callable: DL_FUNC) {
        rt.libraries.set_callable(&package.c_text(), &name.c_text(), callable.map_or(0, |callable| callable as usize));
        Ok(())
    }

    /// A function that `package` offers, loading that package if need be. An error if there is none.
    fn R_GetCCallable(rt, package: *const c_char, name: *const c_char) -> DL_FUNC {
        native::c_callable(rt, &package.c_text(), &name.c_text()).map(function)
    }
}
