//! The conda client behind `rsub get`. It is a program of its own, so that the command and librsub.so carry no solver
//! and no TLS.

#![forbid(unsafe_code)]

mod channel;
mod fetch;
#[path = "../../src/command/get/protocol.rs"]
mod protocol;
mod settings;
mod solve;

use channel::Channel;
use protocol::{Request, Task};
use std::io::{IsTerminal, stdin, stdout};
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn answer() -> Result<serde_json::Value> {
    if stdin().is_terminal() || std::env::args_os().len() > 1 {
        return Err("rsub-get is run by `rsub get`, and takes no arguments".into());
    }
    let Request { channel, cache, task } = serde_json::from_reader(stdin())?;
    let channel = Channel::open(channel)?;
    std::fs::create_dir_all(&cache).map_err(|cause| format!("{}: {cause}", cache.display()))?;
    Ok(match task {
        Task::Solve { specs, preferred, glibc } => {
            serde_json::to_value(solve::solve(&channel, &cache, &specs, &preferred, &glibc)?)?
        }
        Task::Fetch(builds) => serde_json::to_value(fetch::fetch_all(&channel, &cache, &builds)?)?,
    })
}

fn main() -> ExitCode {
    let answer = answer().map_err(|cause| cause.to_string());
    if serde_json::to_writer(stdout(), &answer).is_ok() && answer.is_ok() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}
