//! Running `rsub-get`, which solves, downloads and unpacks.

use super::protocol::{Build, Download, Problem, Setup, Solution, Task};
use crate::command::{Result, about, config};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// One process serves a whole run, so that it reads each index once.
pub struct Client(RefCell<Child>);

impl Client {
    pub fn new(channels: Vec<String>, locked: Vec<String>) -> Result<Self> {
        let program = std::env::current_exe()?.with_file_name("rsub-get");
        if !program.exists() {
            let advice = "`cargo install --locked --path get` in rsub's checkout builds it";
            return Err(format!("{} is missing; {advice}", program.display()).into());
        }
        let started = Command::new(&program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let client = Self(about(&program, started)?.into());
        client.send(&Setup { channels, locked, cache: config::cache_folder()?.join("conda") })?;
        Ok(client)
    }

    pub fn solve(&self, problem: Problem) -> Result<Solution> {
        self.ask(Task::Solve(problem))
    }

    pub fn fetch(&self, builds: Vec<Build>) -> Result<Vec<PathBuf>> {
        self.ask(Task::Fetch(builds))
    }

    /// A file that has the checksum `known` may come from the cache. The caller must check that of any other.
    pub fn download(&self, address: &str, known: Option<&str>) -> Result<Option<Download>> {
        self.ask(Task::Download { address: address.to_owned(), sha256: known.map(String::from) })
    }

    pub fn list(&self, address: String) -> Result<Vec<String>> {
        self.ask(Task::List(address))
    }

    pub fn digest(&self, folder: &Path) -> Result<String> {
        self.ask(Task::Digest(folder.to_owned()))
    }

    fn send(&self, message: &impl Serialize) -> Result<()> {
        let line = serde_json::to_string(message)? + "\n";
        about("rsub-get", self.0.borrow_mut().stdin.as_mut().expect("it is piped").write_all(line.as_bytes()))
    }

    fn ask<T: DeserializeOwned>(&self, task: Task) -> Result<T> {
        self.send(&task)?;
        let (mut child, mut line) = (self.0.borrow_mut(), String::new());
        // Nothing follows an answer until the next task, so the buffer loses nothing.
        BufReader::new(child.stdout.as_mut().expect("it is piped")).read_line(&mut line)?;
        match serde_json::from_str::<Result<T, String>>(&line) {
            Ok(answer) => Ok(answer?),
            Err(_) => Err(format!("rsub-get gave no answer, and ended with {}", child.wait()?).into()),
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // This closes its input, which ends it.
        _ = self.0.get_mut().wait();
    }
}
