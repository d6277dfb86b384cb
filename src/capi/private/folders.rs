//! Listing a folder, which the library of `tools` does when it builds a package.

use crate::capi::prelude::*;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::ptr::null_mut;

pub struct Listing {
    entries: std::fs::ReadDir,
    name: Vec<u8>,
    /// C reads an entry as a structure that starts with a pointer to its name.
    entry: *const u8,
}

entry! {
    /// Null means that the folder cannot be read.
    leaf fn R_opendir(path: *const c_char) -> *mut Listing {
        let Ok(entries) = std::fs::read_dir(OsStr::from_bytes(path.c_bytes())) else { return Ok(null_mut()) };
        Ok(Box::into_raw(Box::new(Listing { entries, name: Vec::new(), entry: std::ptr::null() })))
    }
    /// The next entry, which lasts until the next call, or null at the end.
    leaf fn R_readdir(listing: *mut Listing) -> *mut *const u8 {
        // SAFETY: it came from `R_opendir`.
        let listing = unsafe { listing.as_mut() }.ok_or_else(|| error!("the folder is not open"))?;
        let Some(next) = listing.entries.next() else { return Ok(null_mut()) };
        listing.name = [next.map_err(|cause| error!("{cause}"))?.file_name().as_bytes(), b"\0"].concat();
        listing.entry = listing.name.as_ptr();
        Ok(&raw mut listing.entry)
    }
    leaf fn R_closedir(listing: *mut Listing) -> c_int {
        // SAFETY: as above.
        drop((!listing.is_null()).then(|| unsafe { Box::from_raw(listing) }));
        Ok(0)
    }
}
