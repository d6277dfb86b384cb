//! The steps of an installation that run a package's R code, each in a process of its own.

use super::Job;
use super::session::RECORDS_ITS_PATH;
use crate::command::{Result, about, process};
use clap::{ArgMatches, Command, arg, value_parser};
use std::path::PathBuf;
use std::process::Stdio;

pub fn command() -> Command {
    Command::new("install-step").hide(true).arg(arg!(<STEP>)).arg(arg!(<FOLDER>).value_parser(value_parser!(PathBuf)))
}

pub fn run(arguments: &ArgMatches) -> Result {
    let step: &String = arguments.get_one("STEP").expect("it is required");
    let folder: &PathBuf = arguments.get_one("FOLDER").expect("it is required");
    process::in_session(|session| Ok(session.install_step(step, folder)))
}

/// Says whether the step stored the path of the package's folder. `what` names it if it fails.
pub fn run_step(job: &Job, step: &str, what: &str) -> Result<bool> {
    let program = std::env::current_exe()?;
    // Without the stand-in for `R_HOME`, whose path the code might store.
    let mut rsub = job.prepare(std::process::Command::new(&program));
    rsub.current_dir(job.source).envs(job.options.preload.iter().map(|libraries| ("LD_PRELOAD", libraries)));
    // Findings belong to the runs that ask for them, and not to the installation before those.
    rsub.args(["install-step", step]).arg(job.staged).env_remove("RSUB_CHECK").stdin(Stdio::null());
    match about(&program, rsub.stdout(std::io::stderr()).status())?.code() {
        Some(0) => Ok(false),
        Some(RECORDS_ITS_PATH) => Ok(true),
        _ => Err(format!("{what} failed").into()),
    }
}
