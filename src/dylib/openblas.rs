//! Making a fork safe while another thread is in OpenBLAS.
//!
//! Before each fork OpenBLAS stops its workers, and waits for ever if one of them is busy. So its handler is removed.
//! The workers then go on in the parent, and the child, which has none, is told to compute on one thread.

use super::{Library, Loaded};
use crate::guard::Result;
use std::ffi::c_int;
use std::sync::OnceLock;

type SetThreads = extern "C" fn(c_int);

/// One for each copy of OpenBLAS. They are static, since a fork handler takes no argument.
static SETTERS: [OnceLock<SetThreads>; 8] = [const { OnceLock::new() }; _];

extern "C" fn use_one_thread() {
    for set_threads in SETTERS.iter().filter_map(OnceLock::get) {
        set_threads(1);
    }
}

/// To be called with a BLAS that will never be unloaded. It does nothing unless that is OpenBLAS.
pub(super) fn prepare_for_forks(blas: &Library) -> Result<()> {
    let Some(address) = blas.symbol("openblas_set_num_threads") else { return Ok(()) };
    // SAFETY: this is its signature.
    let set_threads = unsafe { std::mem::transmute::<usize, SetThreads>(address) };
    let is_known = SETTERS.iter().filter_map(OnceLock::get).any(|&known| known as usize == address);
    if is_known || !SETTERS.iter().any(|place| place.set(set_threads).is_ok()) {
        return Ok(());
    }
    let data = Loaded::holding(address).map(|openblas| openblas.variables().to_vec()).unwrap_or_default();
    // SAFETY: OpenBLAS is C, and has no static destructors. The new handler only stores a number in each copy.
    unsafe {
        libc::pthread_atfork(None, None, Some(use_one_thread));
        super::library::finalize(data.into_iter())
    }
}
