//! Building native code as R does: with make, R's variables and a stand-in for `R_HOME`.

mod archive;
pub mod cache;
pub mod headers;
mod home;
mod language;

pub use archive::make_archive;
pub use home::Home;
pub use language::Language;

use crate::command::Result;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, ExitStatus, Stdio};

/// Whether a character of a path means nothing to make or to a shell.
pub fn is_plain(c: char) -> bool {
    c.is_alphanumeric() || "/._-+".contains(c)
}

/// Runs a program to its end. `job` says what has failed if it does.
pub fn finish(command: &mut Command, job: &str) -> Result<()> {
    let status = command.status();
    judge(command, job, status)
}

/// The same, and shows `watch` each line of its messages as they pass.
pub fn finish_watching(command: &mut Command, job: &str, mut watch: impl FnMut(&str)) -> Result<()> {
    let status = command.stderr(Stdio::piped()).spawn().and_then(|mut child| {
        for line in BufReader::new(child.stderr.take().expect("it is piped")).split(b'\n') {
            let line = line?;
            std::io::stderr().write_all(&[&line, &b"\n"[..]].concat())?;
            watch(&String::from_utf8_lossy(&line));
        }
        child.wait()
    });
    judge(command, job, status)
}

fn judge(command: &Command, job: &str, status: std::io::Result<ExitStatus>) -> Result<()> {
    match status {
        Ok(status) if status.success() => Ok(()),
        Ok(_) => Err(format!("{job} failed").into()),
        Err(cause) => Err(format!("cannot run {}: {cause}", command.get_program().display()).into()),
    }
}
