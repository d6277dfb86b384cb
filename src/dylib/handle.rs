//! Asking the dynamic loader.

use super::elf::Symbol;
use crate::guard::Result;
use std::ffi::{CStr, CString, OsStr, c_char, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

pub type Handle = libloading::os::unix::Library;

/// The start of glibc's `struct link_map`.
#[repr(C)]
pub struct LinkMap {
    pub base: usize,
    name: *const c_char,
}

pub fn load(path: &Path, flags: c_int) -> Result<Handle> {
    // SAFETY: running a library's code is what the user asked for.
    unsafe { Handle::open(Some(path), flags) }.map_err(|cause| error!("{cause}"))
}

/// The library of that name, if it is loaded already.
pub fn resident(path: &Path) -> Option<Handle> {
    load(path, libc::RTLD_LAZY | libc::RTLD_NOLOAD).ok()
}

pub fn address_in(handle: &Handle, name: &str) -> Option<usize> {
    // SAFETY: only the address is taken.
    unsafe { handle.get::<*mut c_void>(name.as_bytes()) }.ok().map(|symbol| symbol.into_raw().addr())
}

/// The address of a symbol in the version that is asked for, if any is.
pub fn address_of(handle: &Handle, symbol: &Symbol) -> Option<usize> {
    let name = CString::new(symbol.name).ok()?;
    let version = symbol.version.and_then(|(_, version)| CString::new(version).ok());
    // SAFETY: the duplicate handle is turned into a pointer and so never closed. Only the address is taken.
    let address = unsafe {
        let library = std::ptr::read(handle).into_raw();
        match version {
            Some(version) => libc::dlvsym(library, name.as_ptr(), version.as_ptr()),
            None => libc::dlsym(library, name.as_ptr()),
        }
    };
    (!address.is_null()).then(|| address.addr())
}

/// The name that the loader has for a library's file.
pub fn path_of(handle: &Handle) -> PathBuf {
    // SAFETY: a link map's name is a C string.
    OsStr::from_bytes(unsafe { CStr::from_ptr(link_map(handle).name) }.to_bytes()).into()
}

pub fn link_map(handle: &Handle) -> &LinkMap {
    let mut map = std::ptr::null::<LinkMap>();
    // SAFETY: the duplicate handle is turned into a pointer and so never closed. The request cannot fail for an
    // open library, and its link map lives as long as it does.
    unsafe {
        libc::dlinfo(std::ptr::read(handle).into_raw(), libc::RTLD_DI_LINKMAP, (&raw mut map).cast());
        &*map
    }
}
