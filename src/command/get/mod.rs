//! `rsub get`: puts conda-forge's builds of packages in a library, with what they need and no more.

mod choice;
mod client;
pub mod contents;
mod library;
mod protocol;

use crate::command::{OF_R, Result, Session, about, rmath_file, words};
use choice::Choice;
use clap::{ArgMatches, Command, arg, value_parser};
use client::Client;
use library::Library;
use protocol::Build;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub fn command() -> Command {
    let path = || value_parser!(PathBuf);
    Command::new("get")
        .about("Fetch built packages from conda-forge, with all that they need")
        .arg(arg!([PACKAGE]... "A name on CRAN, or NAME@VERSION").required_unless_present_any(["lock", "update"]))
        .arg(arg!(-l --library <DIR> "The folder to fill, in place of rsub's own").value_parser(path()))
        .arg(arg!(--lock <FILE> "Fetch exactly what a library's rsub.lock lists").value_parser(path()))
        .arg(arg!(--update "Bring the packages that are there up to date as well"))
        .arg(arg!(--channel <URL> "A mirror of conda-forge, or another channel, which may be a folder"))
        .mut_arg("lock", |lock| lock.conflicts_with_all(["PACKAGE", "update"]))
        .after_help(
            "Examples:\n  rsub get survival\n  rsub get glmnet@4.1-10 --library lib\n  rsub get --lock rsub.lock",
        )
}

/// The contents of a lock file.
#[derive(Default, Deserialize, Serialize)]
struct Lock {
    /// The packages that the user has named, each with its version or with nothing.
    requested: BTreeMap<String, String>,
    builds: Vec<Build>,
}

impl Lock {
    fn read(file: &Path) -> Result<Self> {
        let text = about(file, std::fs::read_to_string(file))?;
        let lock = serde_json::from_str(text.trim_start_matches('\u{feff}'));
        Ok(lock.map_err(|cause| format!("{} is not a lock file of rsub: {cause}", file.display()))?)
    }
}

#[derive(Default)]
pub struct Options {
    channel: Option<String>,
    lock: Option<PathBuf>,
    updates: bool,
}

pub fn run(arguments: &ArgMatches) -> Result {
    let options = Options {
        channel: arguments.get_one("channel").cloned(),
        lock: arguments.get_one("lock").cloned(),
        updates: arguments.get_flag("update"),
    };
    let library = match arguments.get_one::<PathBuf>("library") {
        Some(library) => library.clone(),
        None => Session::open()?.own_library_folder()?,
    };
    get(&words(arguments, "PACKAGE"), &library, &options).map(|()| ExitCode::SUCCESS)
}

pub fn get(packages: &[String], folder: &Path, options: &Options) -> Result<()> {
    rmath_file()?;
    let named = packages.iter().map(|package| parse(package)).collect::<Result<Vec<_>>>()?;
    let (client, library) = (Client::new(options.channel.clone())?, Library::open(folder)?);
    let mut lock = match &options.lock {
        Some(file) => Lock::read(file)?,
        None => library.lock()?,
    };
    if options.lock.is_none() {
        lock.requested.extend(named);
        let preferred = if options.updates { Vec::new() } else { lock.builds };
        let release = std::env::var("RSUB_R_VERSION").ok().filter(|release| !release.is_empty());
        lock.builds = client.solve(specs(&lock.requested, release.as_deref()), preferred)?;
    }
    let solution = std::mem::take(&mut lock.builds);
    let choice = Choice::make(&client, &solution, lock.requested.keys())?;
    lock.builds = choice.builds();
    let before = library.versions()?;
    library.replace(&choice, &lock)?;
    report(folder, &before, &library.versions()?);
    Ok(())
}

/// Says what a run has added, changed and removed.
fn report(folder: &Path, before: &BTreeMap<String, String>, after: &BTreeMap<String, String>) {
    let only_in = |these: &BTreeMap<String, String>, those: &BTreeMap<String, String>| -> Vec<String> {
        these.iter().filter(|it| !those.contains_key(it.0)).map(|(name, version)| format!("{name} {version}")).collect()
    };
    let changed = after.iter().filter_map(|(name, new)| {
        before.get(name).filter(|old| *old != new).map(|old| format!("{name} {old} to {new}"))
    });
    let lists =
        [("added", only_in(after, before)), ("changed", changed.collect()), ("removed", only_in(before, after))];
    for (verb, names) in lists.iter().filter(|(_, names)| !names.is_empty()) {
        eprintln!("* {verb} {}", names.join(", "));
    }
    eprintln!("* {} has packages for R {}", folder.display(), after.get("R").map_or("", String::as_str));
}

/// A package's name in lower case, as conda has it, and its version if one is given.
fn parse(text: &str) -> Result<(String, String)> {
    let (name, version) = text.split_once(['@', '=']).unwrap_or((text, ""));
    let version = version.trim_start_matches('=');
    let is_name = name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '.');
    if !is_name || !version.chars().all(|c| c.is_ascii_digit() || ".-_".contains(c)) {
        return Err(format!("'{text}' is not a package's name, or NAME@VERSION").into());
    }
    Ok((name.to_lowercase(), version.to_owned()))
}

/// The conda package that holds one of R.
fn conda_name(package: &str) -> String {
    let is_of_r = OF_R.iter().any(|name| name.eq_ignore_ascii_case(package));
    if is_of_r { "r-base".into() } else { format!("r-{}", package.to_lowercase()) }
}

/// The solver favours the first, so the packages decide the release of R.
fn specs(requested: &BTreeMap<String, String>, release: Option<&str>) -> Vec<String> {
    let named = requested.iter().map(|(name, version)| match &**version {
        "" => conda_name(name),
        _ => format!("{} =={}", conda_name(name), version.replace('-', "_")),
    });
    let series = release.map(|release| release.split('.').take(2).collect::<Vec<_>>().join("."));
    let base = series.map_or("r-base >=4.2,<4.7".into(), |series| format!("r-base {series}.*"));
    named.chain([base]).chain(["libblas * *openblas", "liblapack", "tzdata"].map(String::from)).collect()
}
