//! What `rsub get` and `rsub bundle` must know of packages and libraries.

use super::Session;
use crate::dylib::{self, Need};
use crate::embed::Error;
use crate::package::{self, Description};
use std::path::{Path, PathBuf};

/// What a library or a program needs, and its run path. Nothing for a file that is neither.
pub fn needs(file: &Path) -> Option<(Vec<Need>, Vec<PathBuf>)> {
    dylib::needs(file).ok()
}

/// The standalone Rmath library that this copy of rsub uses.
pub fn rmath_file() -> Result<PathBuf, Error> {
    let advice = "this copy of rsub has no libRmath, which statistics need. Install the system's package: r-mathlib on \
                  Debian and Ubuntu (with --no-install-recommends), or libRmath on Fedora";
    Need::named("libRmath.so.1").locate(dylib::own_folder().as_slice()).ok_or_else(|| Error::new(advice.to_owned()))
}

/// The packages that must be there for this one to load.
pub fn used_by(description: &Description) -> impl Iterator<Item = &str> {
    ["Depends", "Imports"].into_iter().flat_map(|field| description.packages(field)).filter(|name| *name != "base")
}

impl Session {
    /// Where `rsub get` puts packages unless it is told otherwise.
    pub fn own_library_folder(&self) -> Result<PathBuf, Error> {
        self.run(|rt| package::own_library_folder(rt).ok_or_else(|| error!("HOME is not set, so pass --library")))
    }
}
