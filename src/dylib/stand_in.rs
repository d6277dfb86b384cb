//! Makes the process a place where libraries that were linked to `libR.so` can load.

use super::handle::{address_in, load, resident};
use super::memory_file;
use crate::guard::{Result, with_thread};
use crate::processor::registers::thread_pointer;
use std::ffi::{CStr, OsStr, c_void};
use std::io::Write;
use std::mem::{MaybeUninit, forget};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU16, Ordering};

const STAND_IN: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libR.so"));

/// Loads the stand-in and makes our exports visible to libraries, once for the process.
pub fn prepare_process() -> Result<()> {
    static OUTCOME: OnceLock<Option<String>> = OnceLock::new();
    match OUTCOME.get_or_init(|| prepare().err().map(|failure| failure.to_string())) {
        Some(message) => bail!("{message}"),
        None => Ok(()),
    }
}

/// Makes the stand-in's accessors pass every call on, for the rest of the process, so that checks see them all.
pub fn bypass_stand_in() {
    let stand_in = prepare_process().ok().and_then(|()| resident("libR.so".as_ref()));
    if let Some(switch) = stand_in.and_then(|handle| address_in(&handle, "rsub_stand_in_reads_objects")) {
        // SAFETY: that variable is an `unsigned short` in a library that is never unloaded.
        unsafe { AtomicU16::from_ptr(switch as *mut u16) }.store(0, Ordering::Relaxed);
    }
}

fn prepare() -> Result<()> {
    if super::host::is_present() && resident("libR.so".as_ref()).is_some() {
        bail!("GNU R's libR.so is already loaded in this process, and rsub cannot run beside it");
    }
    // A host such as Python opens librsub.so with `RTLD_LOCAL`, which would hide the API from packages.
    let flags = libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_GLOBAL;
    forget(own_library().map(|library| load(library, flags)).transpose()?);
    let mut file = memory_file::create("rsub-stand-in")?;
    file.write_all(STAND_IN).map_err(|cause| error!("cannot write the stand-in for libR.so: {cause}"))?;
    let handle = load(&memory_file::path(&file)?, libc::RTLD_LAZY | libc::RTLD_GLOBAL)?;
    // Only the executable's thread-local variables are at one distance from every thread's pointer.
    if let Some(place) = address_in(&handle, "rsub_stand_in_heap_place").filter(|_| own_library().is_none()) {
        let distance = with_thread(|thread| thread.heap_address()).wrapping_sub(thread_pointer());
        // SAFETY: that variable is a `ptrdiff_t`, which nothing reads before a package is loaded.
        unsafe { (place as *mut usize).write(distance) };
    }
    // Both last as long as the process.
    forget((handle, file));
    Ok(())
}

/// The file of librsub.so, unless rsub is part of the executable.
pub(super) fn own_library() -> Option<&'static Path> {
    // `dladdr` reads through all of a file's symbols.
    static OWN_LIBRARY: OnceLock<Option<PathBuf>> = OnceLock::new();
    OWN_LIBRARY.get_or_init(find_own_library).as_deref()
}

fn find_own_library() -> Option<PathBuf> {
    let mut about = MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: on success `dladdr` fills `about`, with a name that lives as long as this code does. The kernel gives
    // the address of the executable's program headers, which follow the start of its file.
    unsafe {
        (libc::dladdr(own_library as *const c_void, about.as_mut_ptr()) != 0).then_some(())?;
        let (own, headers) = (about.assume_init(), libc::getauxval(libc::AT_PHDR) as *const c_void);
        let is_executable =
            libc::dladdr(headers, about.as_mut_ptr()) != 0 && about.assume_init().dli_fbase == own.dli_fbase;
        (!is_executable).then(|| OsStr::from_bytes(CStr::from_ptr(own.dli_fname).to_bytes()).into())
    }
}

/// The folder in which rsub keeps the libraries that travel with it: `lib/rsub` under its prefix.
pub fn own_folder() -> Option<PathBuf> {
    match own_library() {
        Some(library) => Some(library.canonicalize().ok()?.with_file_name("rsub")),
        None => Some(std::env::current_exe().ok()?.parent()?.with_file_name("lib/rsub")),
    }
}
