//! `rsub as-r`: runs a build that asks `R` for its flags.

use crate::command::toolchain::Home;
use crate::command::{Result, about, words};
use clap::{ArgMatches, Command, arg};
use std::process::ExitCode;

pub fn command() -> Command {
    Command::new("as-r")
        .about("Run a command, such as make, with stand-ins for R and Rscript")
        .arg(arg!(<COMMAND>... "The command and its arguments").trailing_var_arg(true).allow_hyphen_values(true))
        .after_help("Example:\n  rsub as-r make")
}

pub fn run(arguments: &ArgMatches) -> Result {
    let (words, home) = (words(arguments, "COMMAND"), Home::new()?);
    let status = about(&words[0], home.command(&words[0], ".".as_ref())?.args(&words[1..]).status())?;
    Ok(status.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8)))
}
