//! The shared libraries that a file needs, for taking them to another machine.

use super::dependencies::{implied, run_path};
use super::elf::Image;
use super::host::is_of_glibc;
use super::search::{Search, count_versions, system_file};
use super::shared::original_of;
use crate::guard::Result;
use object::elf::DT_NEEDED;
use std::path::{Path, PathBuf};

/// Packages that were compiled here need these as much as builds do, and only the newer of two serves both.
const OF_GCC: [&str; 2] = ["libstdc++.so.6", "libgfortran.so.5"];

#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Need {
    pub name: String,
    /// The file does not ask for it, and only has imports that look like its functions.
    pub is_implied: bool,
}

impl Need {
    pub fn named(name: &str) -> Self {
        Self { name: super::blas::standard_name(name).to_owned(), is_implied: false }
    }

    pub fn is_of_glibc(&self) -> bool {
        is_of_glibc(&self.name)
    }

    /// The file that would be loaded with `folders` for a run path.
    pub fn locate(&self, folders: &[PathBuf]) -> Option<PathBuf> {
        let mut own = folders.iter().map(|folder| folder.join(&self.name)).find(|file| file.is_file());
        if OF_GCC.contains(&&*self.name) && own.is_some() {
            own = system_file(self.name.as_ref()).into_iter().chain(own).max_by_key(|file| count_versions(file));
        }
        own.or_else(|| Search::on(&[]).find(self.name.as_ref()).ok().map(|handle| original_of(&handle)))
    }
}

/// What a library or a program needs, and its run path. One that is not a package's gets nothing implied.
pub fn needs(path: &Path) -> Result<(Vec<Need>, Vec<PathBuf>)> {
    let image = Image::open(path)?;
    let tables = image.tables()?;
    let mut needs: Vec<_> = tables.texts(DT_NEEDED).filter(|name| *name != "libR.so").map(Need::named).collect();
    if path.parent().is_some_and(|folder| folder.ends_with("libs")) {
        let names = tables.imports().filter_map(|symbol| implied(symbol.name));
        needs.extend(names.map(|name| Need { name, is_implied: true }));
    }
    needs.sort();
    needs.dedup_by(|later, first| later.name == first.name);
    Ok((needs, run_path(path, &tables)))
}
