//! Reading the command line, and starting the subcommand that it names.

use super::{
    as_r, audit, batch, bundle, call, check, config, eval, get, init_tests, install, manuals, process, r_front,
    routines, run, shlib, test, toolchain, which,
};
use crate::processor::registers::CAN_STEP;
use clap::{Arg, ArgMatches, Command, arg};
use std::process::ExitCode;

pub type Result<T = ExitCode, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

/// A subcommand's description, and the function that carries it out.
type Subcommand = (fn() -> Command, Run);
type Run = fn(&ArgMatches) -> Result;

const SUBCOMMANDS: &[Subcommand] = &[
    (call::command, call::run),
    (routines::command, routines::run),
    (run::command, run::run),
    (eval::command, eval::run),
    (batch::command, batch::run),
    (which::command, which::run),
    (audit::command, audit::run),
    (get::command, get::run),
    (bundle::command, bundle::run),
    (shlib::command, shlib::run),
    (install::command, install::run),
    (install::steps::command, install::steps::run),
    (toolchain::cache::command, toolchain::cache::run),
    (init_tests::command, init_tests::run),
    (test::command, test::run),
    (check::command, check::run),
    (config::command, config::run),
    (as_r::command, as_r::run),
    (r_front::command, r_front::run),
    (manuals::command, manuals::run),
];

pub fn command() -> Command {
    without_subcommands().subcommands(SUBCOMMANDS.iter().map(|(describe, _)| describe()))
}

fn without_subcommands() -> Command {
    Command::new("rsub")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Runs the compiled code of R packages with no R installed")
        .after_help("Example:\n  rsub call stats::var 'c(9.34, 8.50, 7.62, 6.93, 6.60)'")
        .arg(
            arg!(--check [KINDS] "Look for memory bugs in package code, as RSUB_CHECK does: all, or a list of kinds")
                .require_equals(true)
                .default_missing_value("all")
                .global(true),
        )
        .subcommand_required(true)
        .arg_required_else_help(true)
}

/// A subcommand's description and its function. Describing them all would be felt in a short run.
fn subcommand(name: &str) -> Option<(Command, Run)> {
    SUBCOMMANDS.iter().map(|&(describe, run)| (describe(), run)).find(|(command, _)| command.get_name() == name)
}

pub fn main() -> ExitCode {
    let mut words: Vec<_> = std::env::args_os().collect();
    if words.first().is_some_and(|program| std::path::Path::new(program).ends_with("Rscript")) {
        words.splice(..1, ["rsub", "r-front", "--", "Rscript"].map(Into::into));
    }
    let is_call = words.get(1).is_some_and(|name| name == "call");
    let named = words.get(1).and_then(|word| subcommand(word.to_str()?));
    let (command, run) = match named {
        Some((own, run)) => (without_subcommands().subcommand(own), Some(run)),
        None => (command(), None),
    };
    let words = words.into_iter().map(|word| if is_call { call::shield(word) } else { word });
    let matches = command.get_matches_from(words);
    process::stop_on_closed_pipe();
    process::use_utf8();
    let (name, arguments) = matches.subcommand().expect("a subcommand is required");
    if let Some(kinds) = arguments.get_one::<String>("check").filter(|_| name != "check") {
        // SAFETY: no other thread has started. Every runtime that the command opens reads the variable.
        unsafe { std::env::set_var("RSUB_CHECK", kinds) };
    }
    if !CAN_STEP && (name == "check" || arguments.contains_id("check")) {
        eprintln!("* this processor cannot watch single accesses: see \"Watched objects\" in the checking manual");
    }
    let run = run.or_else(|| Some(subcommand(name)?.1)).expect("clap knows the name");
    run(arguments).unwrap_or_else(|failure| {
        eprintln!("rsub {name}: {failure}");
        ExitCode::FAILURE
    })
}

pub fn package_argument() -> Arg {
    arg!(<PACKAGE> "A package's name (see R_LIBS), its folder, or a .so file")
}

/// The values of an argument that takes any number of them.
pub fn words(arguments: &ArgMatches, name: &str) -> Vec<String> {
    arguments.get_many(name).into_iter().flatten().cloned().collect()
}

/// Says which file an I/O error is about.
pub fn about<T>(path: impl AsRef<std::path::Path>, outcome: std::io::Result<T>) -> Result<T> {
    outcome.map_err(|cause| format!("{}: {cause}", path.as_ref().display()).into())
}
