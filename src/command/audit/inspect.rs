//! What a library's file says about running it on rsub and on threads. None of its code is run.

use crate::dylib::elf::Image;
pub use crate::dylib::elf::Writable;
use crate::dylib::{Dependencies, prepare_process};
use crate::embed::Error;
use crate::guard::Result;
use object::elf::DT_NEEDED;
use std::path::Path;

const REMOVED_BY_CXXR: [&str; 17] = [
    "ENVFLAGS",
    "HASHTAB",
    "LEVELS",
    "PRSEEN",
    "Rf_mkSYMSXP",
    "SETLEVELS",
    "SET_BODY",
    "SET_ENCLOS",
    "SET_ENVFLAGS",
    "SET_FORMALS",
    "SET_FRAME",
    "SET_HASHTAB",
    "SET_OBJECT",
    "SET_PRCODE",
    "SET_PRENV",
    "SET_PRSEEN",
    "SET_TYPEOF",
];

/// Variables that the compiler, the C++ library and our headers put into every library.
const TOOLCHAIN_VARIABLES: [&str; 7] =
    ["rsub_layout_", "rsub_unwinds", "completed.", "__dso_handle", "DW.ref.", "_ZStL8__ioinit", "dtor_idx."];

pub struct Audit {
    pub missing_functions: Vec<String>,
    pub missing_variables: Vec<String>,
    pub removed_by_cxxr: Vec<String>,
    /// Each system library, and whether this machine has it.
    pub system_libraries: Vec<(String, bool)>,
    /// Largest first.
    pub writable: Vec<Writable>,
    pub writable_bytes: u64,
    /// A stripped file names only its global variables.
    pub is_stripped: bool,
}

pub fn audit(path: &Path) -> Result<Audit, Error> {
    read(path).map_err(|cause| Error::new(format!("{}: {cause}", path.display())))
}

fn read(path: &Path) -> Result<Audit> {
    prepare_process()?;
    let image = Image::open(path)?;
    let tables = image.tables()?;
    let dependencies = Dependencies::load(&std::path::absolute(path).unwrap_or_default(), &tables, None);
    let imports = |is_wanted: &dyn Fn(&str, bool) -> bool| {
        let wanted = tables.imports().filter(|symbol| is_wanted(symbol.name, symbol.is_function()));
        let mut names: Vec<_> = wanted.map(|symbol| symbol.name.to_owned()).collect();
        names.sort();
        names
    };
    let needed = tables.texts(DT_NEEDED).filter(|name| *name != "libR.so");
    let (mut writable, writable_bytes) = image.writable_data()?;
    writable.retain(|variable| !TOOLCHAIN_VARIABLES.iter().any(|start| variable.name.starts_with(start)));
    writable.sort_by(|a, b| b.size.cmp(&a.size).then_with(|| a.name.cmp(&b.name)));
    Ok(Audit {
        missing_functions: imports(&|name, is_function| is_function && dependencies.miss(name)),
        missing_variables: imports(&|name, is_function| !is_function && dependencies.miss(name)),
        removed_by_cxxr: imports(&|name, _| REMOVED_BY_CXXR.contains(&name)),
        system_libraries: needed.map(|name| (name.to_owned(), !dependencies.lacks(name))).collect(),
        writable,
        writable_bytes,
        is_stripped: !image.has_symbol_table()?,
    })
}
