//! Makes the process a place where libraries that were linked to `libR.so` can load.

use super::library::{address_in, load, resident};
use super::memory_file;
use crate::guard::Result;
use std::ffi::{CStr, OsStr, c_void};
use std::io::Write;
use std::mem::{MaybeUninit, forget};
use std::os::unix::ffi::OsStrExt;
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
    if resident("libR.so".as_ref()).is_some() {
        bail!("GNU R's libR.so is already loaded in this process, and rsub cannot run beside it");
    }
    promote_self();
    let mut file = memory_file::create("rsub-stand-in")?;
    file.write_all(STAND_IN).map_err(|cause| error!("cannot write the stand-in for libR.so: {cause}"))?;
    let handle = load(&memory_file::path(&file), libc::RTLD_LAZY | libc::RTLD_GLOBAL)?;
    // Both last as long as the process.
    forget((handle, file));
    Ok(())
}

/// A host such as Python opens librsub.so with `RTLD_LOCAL`, which would hide the API from packages.
fn promote_self() {
    let mut about = MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: on success `dladdr` fills `about`, with a name that lives as long as this code does.
    let name = unsafe {
        if libc::dladdr(promote_self as *const c_void, about.as_mut_ptr()) == 0 {
            return;
        }
        CStr::from_ptr(about.assume_init().dli_fname)
    };
    // This fails for an executable, whose exports are global already.
    let flags = libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_GLOBAL;
    let _ = load(OsStr::from_bytes(name.to_bytes()).as_ref(), flags).map(forget);
}
