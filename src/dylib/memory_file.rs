//! Libraries that exist only in memory.

use crate::guard::Result;
use std::ffi::CString;
use std::fs::File;
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

/// An empty file with no path. `label` shows in the process's memory map.
pub fn create(label: &str) -> Result<File> {
    let label = CString::new(&label[..label.floor_char_boundary(200)]).unwrap_or_default();
    // SAFETY: `label` is a C string, and a descriptor that is returned belongs to nobody else.
    unsafe {
        match libc::memfd_create(label.as_ptr(), libc::MFD_CLOEXEC) {
            -1 => bail!("cannot create a file in memory: {}", std::io::Error::last_os_error()),
            descriptor => Ok(File::from_raw_fd(descriptor)),
        }
    }
}

/// The name to load it by. A debugger opens this too, so it cannot go through `/proc/self`.
///
/// The loader gives an old library for a name that it knows, and descriptors are reused. So the name spells the file's
/// serial number in binary, with `./` and `/`, which change nothing else.
pub fn path(file: &File) -> Result<PathBuf> {
    let serial = file.metadata().map_err(|cause| error!("cannot examine a file in memory: {cause}"))?.ino();
    let spelling = format!("{serial:b}").replace('1', "./").replace('0', "/");
    Ok(format!("/proc/{}/fd/{spelling}{}", std::process::id(), file.as_raw_fd()).into())
}
