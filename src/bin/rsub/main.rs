//! The `rsub` command.

mod config;
mod r_front;
mod shlib;
mod toolchain;

use clap::{ArgMatches, Command};
use std::process::ExitCode;

type Result<T = ExitCode> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A subcommand's description, and the function that carries it out.
type Subcommand = (fn() -> Command, fn(&ArgMatches) -> Result);

const SUBCOMMANDS: &[Subcommand] =
    &[(shlib::command, shlib::run), (config::command, config::run), (r_front::command, r_front::run)];

fn command() -> Command {
    Command::new("rsub")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Runs the compiled code of R packages with no R installed")
        .after_help("Example:\n  rsub call stats::var 'c(9.34, 8.50, 7.62, 6.93, 6.60)'")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(SUBCOMMANDS.iter().map(|(describe, _)| describe()))
}

fn main() -> ExitCode {
    let mut command = command();
    let matches = command.get_matches_mut();
    let (name, arguments) = matches.subcommand().expect("a subcommand is required");
    let index = command.get_subcommands().position(|known| known.get_name() == name).expect("clap knows the name");
    SUBCOMMANDS[index].1(arguments).unwrap_or_else(|failure| {
        eprintln!("rsub {name}: {failure}");
        ExitCode::FAILURE
    })
}

/// Says which file an I/O error is about.
fn about<T>(path: impl AsRef<std::path::Path>, outcome: std::io::Result<T>) -> Result<T> {
    outcome.map_err(|cause| format!("{}: {cause}", path.as_ref().display()).into())
}
