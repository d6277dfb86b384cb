//! `R CMD INSTALL`.

use crate::command::install::{Options, install};
use crate::command::{Result, Session};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// What `--no-` may leave out.
const PARTS: [&str; 10] =
    ["R", "libs", "data", "demo", "exec", "inst", "docs", "configure", "test-load", "staged-install"];
/// These ask for what rsub does anyway, or choose among forms that behave alike. It builds no help, byte code or second
/// architecture, and keeps parse data with source references.
const IDLE: &str = "--no-help --no-html --no-multiarch --byte-compile --no-byte-compile --example --staged-install \
                    --with-keep.parse.data --without-keep.parse.data --lock --pkglock --no-lock --use-vanilla";

pub fn run(words: &[&str]) -> Result {
    let (mut library, mut sources) = (None, Vec::new());
    let keeps_source = std::env::var("R_KEEP_PKG_SOURCE").is_ok_and(|value| value == "yes");
    let mut options = Options { builds_in_source: true, keeps_source, ..Options::default() };
    let mut words = words.iter().copied();
    while let Some(word) = words.next() {
        match word.split_once('=').unwrap_or((word, "")) {
            ("-l", _) => library = words.next().map(PathBuf::from),
            ("--library", folder) => library = Some(folder.into()),
            ("--configure-args" | "--configure-vars", more) => options.configure_arguments += &format!(" {more}"),
            ("--preclean", _) => options.cleans_before = true,
            ("--clean" | "-c", _) => options.cleans_after = true,
            ("--install-tests", _) => options.keeps_tests = true,
            ("--with-keep.source", _) => options.keeps_source = true,
            ("--without-keep.source", _) => options.keeps_source = false,
            // The data is the same however it is stored.
            ("--data-compress", "none" | "gzip" | "bzip2" | "xz") => {}
            _ if IDLE.split(' ').any(|idle| idle == word) => {}
            _ => match word.strip_prefix("--no-").filter(|part| PARTS.contains(part)) {
                Some(part) => options.left_out.push(part.to_owned()),
                None if word.starts_with('-') => return Err(format!("rsub does not support the option {word}").into()),
                None => sources.push(Path::new(word)),
            },
        }
    }
    let library = match library {
        Some(library) => library,
        None => Session::open()?.library_folders()?.into_iter().next().ok_or("no library was given")?,
    };
    if sources.is_empty() {
        return Err("no package was given".into());
    }
    sources.iter().try_for_each(|source| install(source, &library, &options).map(drop))?;
    Ok(ExitCode::SUCCESS)
}
