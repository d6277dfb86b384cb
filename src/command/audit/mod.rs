//! `rsub audit`: what a package's library needs, and what it would share between threads.

mod inspect;

use crate::command::{Result, Session};
use clap::{ArgMatches, Command, arg};
use inspect::{Audit, Writable};
use serde_json::json;
use std::io::{Write, stdout};
use std::process::ExitCode;

pub fn command() -> Command {
    Command::new("audit")
        .about("Report a library's missing imports, system libraries and shared state, without running it")
        .arg(crate::command::package_argument())
        .arg(arg!(--json "Print JSON"))
        .after_help("Examples:\n  rsub audit quadprog\n  rsub audit ./fit.so --json")
}

pub fn run(arguments: &ArgMatches) -> Result {
    let package: &String = arguments.get_one("PACKAGE").expect("it is required");
    let mut reports = Vec::new();
    for library in Session::open()?.library_files(package)? {
        let name = library.display().to_string();
        let audit = inspect::audit(&library)?;
        match arguments.get_flag("json") {
            true => reports.push(as_json(&name, &audit)),
            false => print(&name, &audit)?,
        }
    }
    if !reports.is_empty() {
        writeln!(stdout(), "{:#}", json!(reports))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Compilers name variables in ways that show what they are.
fn kind(variable: &Writable) -> &'static str {
    let is_numbered = variable.name.rsplit_once('.').is_some_and(|(_, end)| end.parse::<u32>().is_ok());
    match variable.is_global {
        true if variable.name.contains("_MOD_") => "Fortran module variable",
        true if variable.name.ends_with('_') && !variable.name.starts_with("_Z") => "Fortran COMMON block",
        true => "global",
        false if is_numbered => "local static or Fortran SAVE",
        false => "static",
    }
}

fn as_json(library: &str, audit: &Audit) -> serde_json::Value {
    let systems = audit.system_libraries.iter().map(|(name, found)| json!({"name": name, "found": found}));
    let variable = |found: &Writable| json!({"name": found.name, "size": found.size, "kind": kind(found)});
    json!({
        "library": library,
        "missing_functions": audit.missing_functions,
        "missing_variables": audit.missing_variables,
        "removed_by_cxxr": audit.removed_by_cxxr,
        "system_libraries": systems.collect::<Vec<_>>(),
        "writable": audit.writable.iter().map(variable).collect::<Vec<_>>(),
        "writable_bytes": audit.writable_bytes,
        "stripped": audit.is_stripped,
    })
}

fn print(library: &str, audit: &Audit) -> std::io::Result<()> {
    let mut out = stdout().lock();
    let systems = audit
        .system_libraries
        .iter()
        .map(|(name, found)| format!("{name}{}", if *found { "" } else { " (not found)" }));
    writeln!(out, "{library}")?;
    for (title, names) in [
        ("Missing functions, each an error when called", &audit.missing_functions),
        ("Missing variables, which prevent loading", &audit.missing_variables),
        ("Imports that CXXR removed", &audit.removed_by_cxxr),
        ("System libraries to ship", &systems.collect()),
    ] {
        writeln!(out, "{title}: {}", if names.is_empty() { "none".to_owned() } else { names.join(", ") })?;
    }
    let caveat = if audit.is_stripped { " (the file is stripped, so its statics have no names)" } else { "" };
    writeln!(out, "Writable data, unsafe to share between threads: {} bytes{caveat}", audit.writable_bytes)?;
    audit.writable.iter().try_for_each(|found| writeln!(out, "{:>10}  {}  ({})", found.size, found.name, kind(found)))
}
