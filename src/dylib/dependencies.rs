//! The system libraries that a package's library needs.

use super::elf::Tables;
use super::handle::{Handle, address_in, load, path_of, resident};
use super::search::Search;
use super::{Library, Linking, Scope, blas, shared};
use crate::guard::{Error, Result};
use crate::os::lock;
use object::elf::{DT_NEEDED, DT_RPATH, DT_RUNPATH};
use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Packages use these without linking to them, because GNU R's library brings them in. By the names they provide.
const IMPLIED: [(&str, &str); 15] = [
    ("libiconv", "libiconv.so.2"),
    ("libdeflate_", "libdeflate.so.0"),
    ("ZSTD_", "libzstd.so.1"),
    ("lzma_", "liblzma.so.5"),
    ("BZ2_", "libbz2.so.1.0"),
    ("inflate", "libz.so.1"),
    ("deflate", "libz.so.1"),
    ("compress", "libz.so.1"),
    ("uncompress", "libz.so.1"),
    ("adler32", "libz.so.1"),
    ("crc32", "libz.so.1"),
    ("gz", "libz.so.1"),
    ("pcre2_", "libpcre2-8.so.0"),
    ("GOMP_", "libgomp.so.1"),
    ("omp_", "libgomp.so.1"),
];

/// The functions of libgfortran that use its table of units or its random stream.
const FORTRAN_STATE: [&str; 4] = ["_gfortran_st_", "_gfortran_rand", "_gfortran_srand", "_gfortran_irand"];

#[derive(Default)]
pub struct Dependencies<'a> {
    /// The library's run path.
    pub(super) folders: Vec<PathBuf>,
    linked: Vec<Handle>,
    /// How many of those, from the first, came with the package.
    own: usize,
    /// Those that a copy must ask for by path, since the loader does not know them by the name that it uses.
    pub(super) renamed: Vec<(&'a str, PathBuf)>,
    /// Whether the original file would be given the wrong one of those, or none.
    pub(super) need_a_copy: bool,
    /// The runtime's own libgfortran, if the library uses it.
    pub(super) fortran: Option<Arc<Library>>,
    failures: Vec<(&'a str, Error)>,
}

impl<'a> Dependencies<'a> {
    /// Loads what the library at `path` depends on. A copy of it could not follow `$ORIGIN` by itself.
    pub fn load(path: &Path, tables: &Tables<'a>, scope: Option<&Arc<Scope>>) -> Self {
        Self::load_from(run_path(path, tables), path, tables, scope)
    }

    pub(super) fn load_from(
        folders: Vec<PathBuf>,
        path: &Path,
        tables: &Tables<'a>,
        scope: Option<&Arc<Scope>>,
    ) -> Self {
        let mut found = Self { folders, ..Self::default() };
        for name in tables.texts(DT_NEEDED) {
            if let Err(failure) = found.add(name, &expand_origin(name.as_bytes(), path), tables, scope) {
                found.failures.push((name, failure));
            }
        }
        found
    }

    fn add(&mut self, name: &'a str, file: &Path, tables: &Tables, scope: Option<&Arc<Scope>>) -> Result<()> {
        let has_state = || tables.imports().any(|used| FORTRAN_STATE.iter().any(|start| used.name.starts_with(start)));
        let prefixes = scope.map(|scope| lock(&scope.prefix_libraries).clone()).unwrap_or_default();
        let search = Search { folders: &self.folders, prefixes: &prefixes, wanted: &tables.undefined };
        let guest = scope.filter(|scope| !scope.process.owns_process());
        let chosen = if let Some(scope) = guest.filter(|_| name.starts_with("libgfortran") && has_state()) {
            Some(self.fortran.insert(own_fortran(scope, &search.find(file)?)?).path())
        } else if let Some(library) = blas::named(name, &[&self.folders[..], &prefixes].concat()) {
            Some(library?.path())
        } else {
            scope.and_then(|scope| scope.copy_of(file)).filter(|_| !name.starts_with("libgfortran"))
        };
        let handle = chosen.map_or_else(|| search.find(file), |path| load(&path, libc::RTLD_LAZY))?;
        let is_it = |other: Handle| path_of(&other) == path_of(&handle);
        let known = resident(name.as_ref()).map(is_it);
        if known != Some(true) {
            let by_run_path = || self.folders.iter().find_map(|folder| resident(&folder.join(name)));
            self.need_a_copy |= known.is_some() || !by_run_path().is_some_and(is_it);
            self.renamed.push((name, path_of(&handle)));
        }
        if shared::is_ours(&handle) {
            self.linked.insert(self.own, handle);
            self.own += 1;
        } else {
            self.linked.push(handle);
        }
        Ok(())
    }

    /// Those that came with the package, of which a host may hold other versions.
    pub(super) fn own(&self) -> &[Handle] {
        &self.linked[..self.own]
    }

    /// Whether nothing defines `symbol`.
    pub fn miss(&self, symbol: &str) -> bool {
        !self.provide(symbol) && self.find_elsewhere(symbol).is_none()
    }

    /// Fails unless all of them were loaded.
    pub fn complete(mut self) -> Result<Self> {
        self.failures.pop().map_or(Ok(self), |(_, failure)| Err(failure))
    }

    pub fn lacks(&self, library: &str) -> bool {
        self.failures.iter().any(|(name, _)| *name == library)
    }

    /// Whether the dynamic loader will find `symbol` without help.
    pub fn provide(&self, symbol: &str) -> bool {
        address_in(&Handle::this(), symbol).is_some()
            || self.linked.iter().any(|handle| address_in(handle, symbol).is_some())
    }

    /// The address of a symbol that GNU R's own dependencies would have provided.
    pub fn find_elsewhere(&self, symbol: &str) -> Option<usize> {
        match implied(symbol) {
            Some(name) => address_in(&Search::on(&self.folders).find(name.as_ref()).ok()?, symbol),
            None if symbol.ends_with('_') => blas::named(blas::BLAS, &self.folders)?.ok()?.symbol(symbol),
            None => None,
        }
    }
}

/// The library that GNU R would have brought in, in which a symbol of this name would be.
pub(super) fn implied(symbol: &str) -> Option<String> {
    let listed = IMPLIED.iter().find(|(prefix, _)| symbol.starts_with(prefix)).map(|(_, name)| (*name).to_owned());
    // ICU ends each name with the number in its soname.
    let of_icu =
        symbol.rsplit_once('_').filter(|(stem, version)| stem.starts_with('u') && version.parse::<u8>().is_ok());
    listed.or(of_icu.map(|(_, version)| format!("libicui18n.so.{version}")))
}

/// The prefix whose `lib/R/library` this is, unless that is the system's.
pub fn prefix_of(library: &Path) -> Option<PathBuf> {
    let is_own = library.ends_with("lib/R/library") && !library.starts_with("/usr/lib");
    library.ancestors().nth(3).filter(|_| is_own).map(Path::to_owned)
}

/// The folders in which the library at `path` has its dependencies. A package's prefix comes first.
pub(super) fn run_path(path: &Path, tables: &Tables) -> Vec<PathBuf> {
    let listed = tables.texts(DT_RUNPATH).chain(tables.texts(DT_RPATH)).flat_map(|list| list.split(':'));
    let prefix = path.ancestors().nth(3).and_then(prefix_of).map(|prefix| prefix.join("lib"));
    prefix.into_iter().chain(listed.map(|folder| expand_origin(folder.as_bytes(), path))).collect()
}

fn own_fortran(scope: &Arc<Scope>, system: &Handle) -> Result<Arc<Library>> {
    if let Some(own) = lock(&scope.fortran).upgrade() {
        return Ok(own);
    }
    let linking =
        Linking { private: Some(&|_| None), own_functions_first: true, scope: Some(scope), ..Linking::default() };
    let own = Arc::new(Library::open(&shared::original_of(system), linking)?);
    *lock(&scope.fortran) = Arc::downgrade(&own);
    Ok(own)
}

/// A name from the dynamic section of `library`, with its folder in place of `$ORIGIN`.
pub(super) fn expand_origin(name: &[u8], library: &Path) -> PathBuf {
    let origin = library.parent().unwrap_or(Path::new(".")).as_os_str().as_bytes();
    let rest = name.strip_prefix(b"$ORIGIN").or(name.strip_prefix(b"${ORIGIN}"));
    OsString::from_vec(rest.map_or(name.to_vec(), |rest| [origin, rest].concat())).into()
}
