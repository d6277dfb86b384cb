//! `rsub which`: where code really runs.

mod trace;

use crate::command::{Result, process};
use clap::{ArgMatches, Command, arg};
pub use trace::Trace;

pub fn command() -> Command {
    Command::new("which")
        .about("Run R code, and show the methods, kernels and native routines that its last expression reaches")
        .arg(arg!(<CODE> "R code").allow_hyphen_values(true))
        .after_help("Examples:\n  rsub which 'x <- 1:1000; x + 0.5'\n  rsub which 'stats::var(c(1, 2, 4))'")
}

pub fn run(arguments: &ArgMatches) -> Result {
    let code: &String = arguments.get_one("CODE").expect("it is required");
    process::in_session(|session| Ok(session.which(code)))
}
