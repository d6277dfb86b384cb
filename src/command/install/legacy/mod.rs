//! Packages from before R 3.0, which GNU R no longer builds.

mod native_code;
mod r_code;

pub use native_code::{defines_operator_names, write_headers};

use super::{code, files};
use crate::command::{Description, Result, about, decode_source};
use std::fs;
use std::path::Path;

/// What compilers say of the habits that `--legacy` allows, and the name of each.
const HABITS: &[(&str, &str)] = &[
    ("multiple definition of", "common symbols"),
    ("PROBLEM", "PROBLEM ... ERROR"),
    ("-Wimplicit-function-declaration", "implicit declarations"),
    ("-Wimplicit-int", "implicit declarations"),
    ("mismatch in argument", "Fortran argument mismatches"),
    ("mismatch between actual argument", "Fortran argument mismatches"),
    ("contains too few elements", "Fortran argument mismatches"),
    ("-fno-allow-invalid-boz", "old Fortran constants"),
    ("Deleted feature", "Fortran that has been deleted from the standard"),
    ("-fpermissive", "C++ from before the standard"),
    ("stream.h: No such file", "C++ from before the standard"),
    ("new.h: No such file", "C++ from before the standard"),
    ("-fno-range-check", "old Fortran constants"),
    ("Non-numeric character in statement label", "f2c's continuation lines"),
    ("array type has incomplete element type", "declarations that GCC 3 took"),
    ("invalid storage class for function", "declarations that GCC 3 took"),
];

pub fn argument() -> clap::Arg {
    clap::arg!(--legacy "Build a package that was written for R before 3.0, by the rules of that time")
}

/// The habit that a compiler's message is about.
pub fn habit(message: &str) -> Option<&'static str> {
    HABITS.iter().find(|habit| message.contains(habit.0)).map(|habit| habit.1)
}

/// Brings a copy of the sources up to date if `is_legacy`, or else refuses those that need it. Says whether the
/// package had no `NAMESPACE`.
pub fn prepare(source: &Path, is_legacy: bool) -> Result<bool> {
    let (description, namespace) = (source.join("DESCRIPTION"), source.join("NAMESPACE"));
    let declared = String::from_utf8_lossy(&fs::read(&description)?).lines().any(|line| line.starts_with("Encoding:"));
    let scripts = [source.join("R"), source.join("R/unix"), source.join("data")].map(|folder| files::list(&folder));
    let mut scripts = scripts.into_iter().collect::<Result<Vec<_>>>()?.concat();
    scripts.retain(|file| code::is_code(file) && file.is_file());
    for file in [&description, &namespace].into_iter().chain(&scripts).filter(|file| !declared && file.is_file()) {
        let bytes = about(file, fs::read(file))?;
        match decode_source(&bytes, None) {
            Ok(_) => {}
            Err(_) if is_legacy => fs::write(file, decode_source(&bytes, Some("latin1"))?)?,
            Err(cause) => {
                let name = file.strip_prefix(source)?.display();
                return Err(format!("{name}: {cause} in DESCRIPTION, or pass --legacy").into());
            }
        }
    }
    if is_legacy {
        let pages = files::list(&source.join("man"))?.into_iter().filter(|page| page.is_file());
        r_code::update(&description, &scripts, &Vec::from_iter(pages))?;
        native_code::update(&source.join("src"))?;
    }
    if namespace.exists() {
        return Ok(false);
    } else if !is_legacy && source.join("R").is_dir() {
        return Err("the package has no NAMESPACE file; --legacy writes one that exports everything".into());
    }
    let description = Description::read(source).map_err(|cause| cause.to_string())?;
    let imports = description.packages("Depends").map(|name| format!("import({name:?})\n"));
    fs::write(namespace, imports.collect::<String>() + "exportPattern(\".\")\n")?;
    Ok(true)
}

/// Changes a file's bytes, and leaves its time alone if they are the same.
fn rewrite(file: &Path, change: impl FnOnce(&[u8]) -> Vec<u8>) -> Result<()> {
    let old = about(file, fs::read(file))?;
    let new = change(&old);
    if new == old { Ok(()) } else { about(file, fs::write(file, new)) }
}

fn replaced(text: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let (mut result, mut start) = (Vec::new(), 0);
    for found in memchr::memmem::find_iter(text, old) {
        result.extend([&text[start..found], new].concat());
        start = found + old.len();
    }
    [&result, &text[start..]].concat()
}
