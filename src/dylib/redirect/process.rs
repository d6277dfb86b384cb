//! A runtime's own environment variables, working folder and `strtok`.

use super::{Caller, Redirect, os_text};
use crate::os::lock;
use std::ffi::{OsStr, c_char, c_int};
use std::os::unix::ffi::OsStrExt;

pub const TABLE: &[Redirect] = &[
    ("getenv", 1, get as *const ()),
    ("secure_getenv", 1, get as *const ()),
    ("setenv", 3, set as *const ()),
    ("unsetenv", 1, unset as *const ()),
    ("putenv", 1, put as *const ()),
    ("chdir", 1, change_folder as *const ()),
    ("strtok", 2, next_token as *const ()),
];

fn failure(code: c_int) -> c_int {
    // SAFETY: each thread has its `errno`.
    unsafe { *libc::__errno_location() = code };
    -1
}

fn store(name: &OsStr, value: Option<&OsStr>, caller: &Caller) -> c_int {
    if caller.scope.process.set_variable(name, value) { 0 } else { failure(libc::EINVAL) }
}

unsafe extern "C" fn get(name: *const c_char, caller: &Caller) -> *const c_char {
    let process = &caller.scope.process;
    // SAFETY: `getenv` takes a C string.
    unsafe {
        match process.changed_variable(os_text(name)) {
            Some(value) => value.map_or(std::ptr::null(), |value| process.lend(value.as_bytes())),
            None => libc::getenv(name),
        }
    }
}

unsafe extern "C" fn set(name: *const c_char, value: *const c_char, overwrites: c_int, caller: &Caller) -> c_int {
    // SAFETY: `setenv` takes C strings.
    let (name, value) = unsafe { (os_text(name), os_text(value)) };
    if overwrites == 0 && caller.scope.process.variable(name).is_some() { 0 } else { store(name, Some(value), caller) }
}

unsafe extern "C" fn unset(name: *const c_char, caller: &Caller) -> c_int {
    // SAFETY: `unsetenv` takes a C string.
    store(unsafe { os_text(name) }, None, caller)
}

unsafe extern "C" fn put(setting: *const c_char, caller: &Caller) -> c_int {
    // SAFETY: `putenv` takes a C string.
    let mut parts = unsafe { os_text(setting) }.as_bytes().splitn(2, |&byte| byte == b'=').map(OsStr::from_bytes);
    store(parts.next().unwrap_or_default(), parts.next(), caller)
}

unsafe extern "C" fn change_folder(folder: *const c_char, caller: &Caller) -> c_int {
    // SAFETY: `chdir` takes a C string.
    let changed = caller.scope.process.change_folder(unsafe { os_text(folder) }.as_ref());
    changed.map_or_else(|cause| failure(cause.raw_os_error().unwrap_or(libc::EBUSY)), |()| 0)
}

unsafe extern "C" fn next_token(text: *mut c_char, separators: *const c_char, caller: &Caller) -> *mut c_char {
    let rest = &mut lock(&caller.scope.c_state).rest_of_tokens;
    // SAFETY: the caller's own request, with the place to go on from kept here.
    unsafe { libc::strtok_r(text, separators, std::ptr::from_mut(rest).cast()) }
}
