//! What the libraries of one runtime share with each other, and with no other runtime's.

use super::redirect::CState;
use super::{Library, Loan};
use crate::os::{ProcessView, lock};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

#[derive(Default)]
pub struct Scope {
    pub process: ProcessView,
    /// The folders of shared libraries that go with the runtime's folders of packages.
    pub prefix_libraries: Mutex<Vec<PathBuf>>,
    pub(super) c_state: Mutex<CState>,
    /// The runtime's own libgfortran, which holds the table of units. The libraries that use it keep it loaded.
    pub(super) fortran: Mutex<Weak<Library>>,
    pub(super) loan: Arc<Loan>,
    copies: Mutex<Vec<Weak<Identity>>>,
}

/// The names of a library that runs as a copy. The loader knows only the last.
pub(super) struct Identity {
    pub original: PathBuf,
    pub soname: Option<String>,
    pub mapped: PathBuf,
}

impl Scope {
    pub(super) fn add(&self, copy: &Arc<Identity>) {
        lock(&self.copies).push(Arc::downgrade(copy));
    }

    /// The name to load the copy by, if the library with this path or soname runs as one.
    pub(super) fn copy_of(&self, name: &Path) -> Option<PathBuf> {
        let file = name.parent().filter(|folder| *folder != "").and_then(|_| name.canonicalize().ok());
        let is_it = |copy: &Arc<Identity>| match &file {
            Some(file) => copy.original.canonicalize().is_ok_and(|original| original == *file),
            None => copy.soname.as_ref().is_some_and(|soname| name == soname),
        };
        lock(&self.copies).iter().rev().filter_map(Weak::upgrade).find(is_it).map(|copy| copy.mapped.clone())
    }
}
