//! Building native code as R does: with make, R's variables and a stand-in for `R_HOME`.

pub mod headers;
mod home;
mod language;

pub use home::Home;
pub use language::Language;

use crate::Result;
use std::process::Command;

/// Whether a character of a path means nothing to make or to a shell.
pub fn is_plain(c: char) -> bool {
    c.is_alphanumeric() || "/._-+".contains(c)
}

/// Runs a program to its end. `job` says what has failed if it does.
pub fn finish(command: &mut Command, job: &str) -> Result<()> {
    match command.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(_) => Err(format!("{job} failed").into()),
        Err(cause) => Err(format!("cannot run {}: {cause}", command.get_program().display()).into()),
    }
}
