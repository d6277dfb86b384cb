//! The system libraries that a package's library needs.

use super::elf::{Image, Tables};
use super::library::{Handle, address_in, load, resident};
use crate::guard::{Error, Result};
use object::elf::{DT_NEEDED, DT_RPATH, DT_RUNPATH};
use std::path::{Path, PathBuf};

/// System libraries are never unloaded: OpenMP's and BLAS's threads would be left without their code.
const FLAGS: i32 = libc::RTLD_LAZY | libc::RTLD_NODELETE;

/// Some builds of GNU R bundle these, and their packages name them.
const SUBSTITUTES: [(&str, &str); 2] = [("libRblas.so", "libblas.so.3"), ("libRlapack.so", "liblapack.so.3")];

/// Packages use these without linking to them, because GNU R's library brings them in. By the names they provide.
const IMPLIED: [(&str, &str); 10] = [
    ("libiconv", "libiconv.so.2"),
    ("lzma_", "liblzma.so.5"),
    ("BZ2_", "libbz2.so.1.0"),
    ("inflate", "libz.so.1"),
    ("deflate", "libz.so.1"),
    ("crc32", "libz.so.1"),
    ("gz", "libz.so.1"),
    ("pcre2_", "libpcre2-8.so.0"),
    ("GOMP_", "libgomp.so.1"),
    ("omp_", "libgomp.so.1"),
];

pub struct Dependencies<'a> {
    /// Those that the dynamic loader will connect to the library by itself.
    linked: Vec<Handle>,
    /// Those that it would not find under the name that the library uses.
    detached: Vec<(&'a str, Handle)>,
    failures: Vec<(&'a str, Error)>,
}

impl<'a> Dependencies<'a> {
    /// Loads what the library at `path` depends on. A copy of it could not follow `$ORIGIN` by itself.
    pub fn load(path: &Path, tables: &Tables<'a>) -> Self {
        let folders = search_path(path, tables);
        let mut found = Self { linked: Vec::new(), detached: Vec::new(), failures: Vec::new() };
        for name in tables.texts(DT_NEEDED) {
            if let Err(failure) = found.add(name, &folders) {
                found.failures.push((name, failure));
            }
        }
        found
    }

    fn add(&mut self, name: &'a str, folders: &[PathBuf]) -> Result<()> {
        if let Some((_, substitute)) = SUBSTITUTES.iter().find(|(bundled, _)| *bundled == name) {
            self.detached.push((name, system(substitute)?));
        } else if let Some(file) = folders.iter().map(|folder| folder.join(name)).find(|file| file.is_file())
            && resident(name.as_ref()).is_none()
        {
            let handle = load(&file, FLAGS)?;
            match resident(name.as_ref()) {
                Some(_) => self.linked.push(handle),
                None => self.detached.push((name, handle)),
            }
        } else {
            self.linked.push(system(name)?);
        }
        Ok(())
    }

    /// Whether the process and the system have everything that the library at `path` imports.
    pub fn satisfy(path: &Path) -> bool {
        let Ok(image) = super::prepare_process().and_then(|()| Image::open(path)) else { return false };
        image.tables().is_ok_and(|tables| {
            let found = Dependencies::load(path, &tables);
            found.failures.is_empty() && !tables.imports().any(|symbol| found.miss(symbol.name))
        })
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

    /// The address of a symbol that the dynamic loader would not find.
    pub fn find_elsewhere(&self, symbol: &str) -> Option<usize> {
        self.detached.iter().find_map(|(_, handle)| address_in(handle, symbol)).or_else(|| {
            let by_prefix = IMPLIED.iter().find(|(prefix, _)| symbol.starts_with(prefix)).map(|(_, name)| *name);
            let name = by_prefix.or(symbol.ends_with('_').then_some("libblas.so.3"))?;
            address_in(&system(name).ok()?, symbol)
        })
    }

    pub fn detached_names(&self) -> Vec<&'a str> {
        self.detached.iter().map(|(name, _)| *name).collect()
    }
}

pub fn system(name: &str) -> Result<Handle> {
    load(name.as_ref(), FLAGS)
        .map_err(|cause| error!("the system library {name} is needed, but cannot be loaded: {cause}"))
}

fn search_path(library: &Path, tables: &Tables) -> Vec<PathBuf> {
    let origin = library.parent().unwrap_or(Path::new(".")).to_string_lossy();
    let folders = tables.texts(DT_RUNPATH).chain(tables.texts(DT_RPATH)).flat_map(|list| list.split(':'));
    folders.map(|folder| folder.replace("${ORIGIN}", "$ORIGIN").replace("$ORIGIN", &origin).into()).collect()
}
