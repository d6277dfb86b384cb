//! Choosing the file for a library's name.
//!
//! The loader would give whichever library of that name the process has. Here the asker's run path comes first.

use super::elf::{Image, Symbol};
use super::handle::{Handle, address_of, load, path_of, resident};
use super::host::{UNWINDER, is_of_glibc};
use super::shared;
use crate::guard::Result;
use crate::os::lock;
use crate::processor::names::MULTIARCH_FOLDER;
use object::elf::DT_VERDEFNUM;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

const CXX_LIBRARY: &str = "libstdc++.so.6";
const SYSTEM_FOLDERS: [&str; 3] = [MULTIARCH_FOLDER, "/usr/lib64", "/usr/lib"];

pub struct Search<'a> {
    /// The asker's run path.
    pub folders: &'a [PathBuf],
    /// The folders of libraries that go with the runtime's other packages.
    pub prefixes: &'a [PathBuf],
    /// The symbols that the asker does not define.
    pub wanted: &'a [Symbol<'a>],
}

impl<'a> Search<'a> {
    pub fn on(folders: &'a [PathBuf]) -> Self {
        Self { folders, prefixes: &[], wanted: &[] }
    }

    pub fn find(&self, name: &Path) -> Result<Handle> {
        if name == CXX_LIBRARY {
            return self.find_cxx(name);
        }
        let unwinder = (name == UNWINDER).then(|| resident(name)).flatten();
        match (unwinder.filter(|unwinder| self.is_served_by(unwinder, name)), self.on_run_path(name)) {
            (Some(unwinder), _) => Ok(unwinder),
            (None, Some(file)) => shared::open(&file, self.folders),
            (None, None) => self.find_in_system(name),
        }
    }

    /// GNU R's own library may be there, and must never be loaded.
    pub fn on_run_path(&self, name: &Path) -> Option<PathBuf> {
        let is_the_process_s = name == "libR.so" || name == "librsub.so" || name.to_str().is_some_and(is_of_glibc);
        first_in(self.folders, name).filter(|_| !is_the_process_s)
    }

    /// Whether a file is in or under a folder of the run path.
    pub fn covers(&self, file: &Path) -> bool {
        let mut folders = self.folders.iter().filter_map(|folder| folder.canonicalize().ok());
        file.is_absolute() && file.canonicalize().is_ok_and(|file| folders.any(|folder| file.starts_with(folder)))
    }

    /// The loader's choice, unless that is a host's library and too old.
    fn find_in_system(&self, name: &Path) -> Result<Handle> {
        let failed = |cause| error!("the system library {} is needed, but cannot be loaded: {cause}", name.display());
        let chosen = load(name, shared::FLAGS).map_err(failed)?;
        if name.to_str().is_some_and(is_of_glibc) || self.is_served_by(&chosen, name) {
            return Ok(chosen);
        }
        system_file(name).map_or(Ok(chosen), |file| shared::open(&file, &[]))
    }

    /// Packages pass C++ objects to each other, so they share one C++ library. Only the newest serves them all.
    fn find_cxx(&self, name: &Path) -> Result<Handle> {
        static CHOSEN: Mutex<Option<PathBuf>> = Mutex::new(None);
        let chosen = lock(&CHOSEN).clone().and_then(|path| resident(&path));
        if let Some(chosen) = chosen.filter(|chosen| self.is_served_by(chosen, name)) {
            return Ok(chosen);
        }
        let folders = self.prefixes.iter().chain(self.folders);
        let brought: Vec<_> = folders.map(|folder| folder.join(name)).filter(|file| file.is_file()).collect();
        let chosen = if brought.is_empty() {
            self.find_in_system(name)?
        } else {
            // Of equals the last wins.
            let all = system_file(name).into_iter().chain(brought).chain(resident(name).map(|it| path_of(&it)));
            shared::open(&all.max_by_key(|file| count_versions(file)).expect("one was brought"), &[])?
        };
        *lock(&CHOSEN) = Some(path_of(&chosen));
        Ok(chosen)
    }

    /// Whether `library` has each version of a symbol that the asker wants from the library called `name`.
    fn is_served_by(&self, library: &Handle, name: &Path) -> bool {
        let imports = self.wanted.iter().filter(|symbol| symbol.is_required());
        let mut wanted = imports.filter(|symbol| symbol.version.is_some_and(|(from, _)| name == from));
        wanted.all(|symbol| address_of(library, symbol).is_some())
    }
}

fn first_in(folders: &[PathBuf], name: &Path) -> Option<PathBuf> {
    folders.iter().map(|folder| folder.join(name)).find(|file| file.is_file())
}

/// The system's own library of that name, if it is in a usual place.
pub fn system_file(name: &Path) -> Option<PathBuf> {
    let listed = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let listed = std::env::split_paths(&listed).filter(|folder| folder.is_absolute());
    first_in(&listed.chain(SYSTEM_FOLDERS.map(PathBuf::from)).collect::<Vec<_>>(), name)
}

/// A library that gives its symbols versions adds one whenever it adds symbols, so a newer one has more.
pub fn count_versions(file: &Path) -> u64 {
    Image::open(file).and_then(|image| Ok(image.tables()?.value(DT_VERDEFNUM))).ok().flatten().unwrap_or(0)
}
