//! Generates `include/` and `docs/api.md` from the exports in `src/capi` and the templates beside this crate.
//!
//! A template is a header's text. Its first line is `@GUARD name module`, and other lines that start with `@` are:
//!
//! | Line | Becomes |
//! |---|---|
//! | `@C` | the start of `extern "C"`, which runs to `@END` or to the end |
//! | `@EXPORTS` | cbindgen's prototypes for the module, leaving out those that the template has itself |
//! | `@REMAP name...` | `#define name Rf_name` for the module's functions and for these; `-name` leaves one out |
//! | `@VARIABLES` | declarations of the variables that each runtime has, or with `mapped`, macros for them |
//! | `@FORTRAN file` | prototypes for a table of BLAS or LAPACK signatures |

mod coverage;
pub mod exports;
mod fortran;
mod template;

use exports::Item;
use std::fs;
use std::path::{Path, PathBuf};
use template::Template;

pub fn project() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn read(name: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
    fs::read_to_string(&path).unwrap_or_else(|cause| panic!("cannot read {}: {cause}", path.display()))
}

fn templates() -> Vec<Template> {
    let mut names = Vec::new();
    for folder in ["", "R_ext/"] {
        let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("templates").join(folder));
        let files = entries.into_iter().flatten().flatten().map(|entry| entry.file_name());
        names.extend(files.map(|file| format!("{folder}{}", file.display())).filter(|name| name.ends_with(".h")));
    }
    names.sort();
    names.into_iter().map(|name| Template::new(&name, &read(&format!("templates/{name}")))).collect()
}

/// Each generated file's path in the project, and its text.
pub fn generate(items: &[Item]) -> Vec<(String, String)> {
    let templates = templates();
    let header = |template: &Template| (format!("include/{}", template.name), template.fill(items, &templates));
    let page = ("docs/api.md".to_owned(), coverage::page(items, &templates));
    templates.iter().map(header).chain([page]).collect()
}
