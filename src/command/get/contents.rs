//! What conda's builds hold, and which of it is of use to a running program.

use crate::command::{Kind, Marked, Result, about, needs};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

/// The folder of a prefix in which conda keeps a [`Record`] for each build.
pub const RECORDS: &str = "conda-meta";

/// These hold programs, manuals and what it takes to compile against a library.
#[rustfmt::skip]
const NOT_DATA: [&str; 27] = [
    "bin", "sbin", "libexec", "include", "info", "man", "etc/conda", "lib/R", "lib/cmake", "lib/gcc",
    "lib/girepository-1.0", "lib/icu", "lib/pkgconfig", "share/aclocal", "share/bash-completion", "share/cmake",
    "share/doc", "share/examples", "share/gdb", "share/gir-1.0", "share/gtk-doc", "share/info", "share/licenses",
    "share/locale", "share/man", "share/pkgconfig", "share/terminfo",
];

#[derive(Deserialize, Serialize)]
pub struct Record {
    pub name: String,
    pub depends: Vec<String>,
    pub files: Vec<PathBuf>,
}

/// Whether a library may read the file at this path of its prefix: a database, a certificate or a plug-in.
pub fn is_data(file: &Path) -> bool {
    let is_for_building =
        file.extension().is_some_and(|end| ["a", "la", "cmake", "service"].iter().any(|it| end == *it));
    let is_of_python = file.to_string_lossy().starts_with("lib/python");
    let is_below = file.parent().is_some_and(|folder| folder != "" && folder != "lib");
    is_below && !is_for_building && !is_of_python && !NOT_DATA.iter().any(|folder| file.starts_with(folder))
}

/// Whether a build with these dependencies has only data, as those of certificates and fonts do. Compiled code asks
/// for the C library or the compiler's.
pub fn is_only_data(depends: &[String]) -> bool {
    !depends.iter().any(|name| ["__glibc", "libgcc", "python", "r-base"].iter().any(|start| name.starts_with(start)))
}

/// Where a link at `place` leads, if that is in the prefix too.
pub fn follow(place: &Path, target: &Path) -> Option<PathBuf> {
    let mut path = place.parent()?.to_owned();
    for part in target.components() {
        match part {
            Component::Normal(name) => path.push(name),
            Component::CurDir => {}
            Component::ParentDir if path.pop() => {}
            _ => return None,
        }
    }
    Some(path)
}

/// The files of an unpacked build that have a placeholder for the prefix.
pub fn marked_files(build: &Path) -> Result<BTreeMap<PathBuf, Marked>> {
    #[derive(Deserialize)]
    struct List {
        paths: Vec<Entry>,
    }
    #[derive(Deserialize)]
    struct Entry {
        _path: PathBuf,
        prefix_placeholder: Option<String>,
        file_mode: Option<String>,
    }
    let (file, mut found) = (build.join("info/paths.json"), BTreeMap::new());
    if !file.exists() {
        return Ok(found);
    }
    let list: List = about(&file, std::fs::read(&file).and_then(|text| Ok(serde_json::from_slice(&text)?)))?;
    for entry in list.paths {
        if let Some(placeholder) = entry.prefix_placeholder.filter(|text| !text.is_empty()) {
            let kind = kind_of(&build.join(&entry._path), entry.file_mode.as_deref() == Some("binary"));
            found.insert(entry._path, Marked { kind, placeholder });
        }
    }
    Ok(found)
}

pub fn kind_of(file: &Path, is_binary: bool) -> Kind {
    let is_library = file.file_name().is_some_and(|name| name.to_string_lossy().contains(".so"));
    match is_binary {
        true if is_library && needs(file).is_some() => Kind::Library,
        true => Kind::Binary,
        false => Kind::Text,
    }
}
