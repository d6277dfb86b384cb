//! Running `rsub-get`, which solves, downloads and unpacks.

use super::protocol::{Build, Request, Task};
use crate::command::{Result, about, config};
use serde::de::DeserializeOwned;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

pub struct Client {
    program: PathBuf,
    channel: Option<String>,
}

impl Client {
    pub fn new(channel: Option<String>) -> Result<Self> {
        let program = std::env::current_exe()?.with_file_name("rsub-get");
        if !program.exists() {
            return Err(format!(
                "{} is missing; `cargo install --locked --path get` in rsub's checkout builds it",
                program.display()
            )
            .into());
        }
        Ok(Self { program, channel })
    }

    pub fn solve(&self, specs: Vec<String>, preferred: Vec<Build>) -> Result<Vec<Build>> {
        self.ask(Task::Solve { specs, preferred, glibc: crate::command::glibc_version() })
    }

    pub fn fetch(&self, builds: Vec<Build>) -> Result<Vec<PathBuf>> {
        self.ask(Task::Fetch(builds))
    }

    fn ask<T: DeserializeOwned>(&self, task: Task) -> Result<T> {
        let request = Request { channel: self.channel.clone(), cache: config::cache_folder()?.join("conda"), task };
        let started = Command::new(&self.program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut client = about(&self.program, started)?;
        client.stdin.take().expect("it is piped").write_all(&serde_json::to_vec(&request)?)?;
        let output = client.wait_with_output()?;
        let answer = serde_json::from_slice::<std::result::Result<T, String>>(&output.stdout);
        Ok(answer.map_err(|_| format!("rsub-get gave no answer, and ended with {}", output.status))??)
    }
}
