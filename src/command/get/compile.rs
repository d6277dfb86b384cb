//! Compiling source packages into a library's new prefix, several at once, each after those that it needs.

use super::library::{Library, packages_in, versions_in};
use super::prerequisites;
use super::source::{Fetcher, Source};
use crate::command::install::files;
use crate::command::{Result, about};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Instant;
use std::{env, thread};

const LINES_OF_A_FAILURE: usize = 30;

pub struct Compiler<'a> {
    pub fetcher: &'a Fetcher<'a>,
    pub library: &'a Library,
    /// The new prefix, which has the builds already.
    pub prefix: &'a Path,
    pub jobs: usize,
}

impl Compiler<'_> {
    /// What the library has is copied, if it was compiled for `series` of R and against the same packages.
    pub fn install(&self, sources: Vec<Source>, series: Option<String>) -> Result<()> {
        let is_same_release = self.library.old.series() == series;
        let (before, mut after) = (self.library.versions()?, versions_in(self.prefix)?);
        after.extend(sources.iter().map(|source| (source.locked.name.clone(), source.locked.version.clone())));
        let is_changed = |name: &String| {
            let is_other_source = |it: &Source| it.locked.name == *name && self.library.compiled(&it.locked).is_none();
            before.get(name) != after.get(name) || sources.iter().any(is_other_source)
        };
        let is_current = |source: &Source| is_same_release && !source.needs().iter().any(|need| is_changed(&need.name));
        let (current, mut pending): (Vec<_>, _) = (sources.iter().map(is_current).collect(), Vec::new());
        for (source, is_current) in sources.into_iter().zip(current) {
            match self.library.compiled(&source.locked).filter(|_| is_current) {
                Some((old, _)) if !files::mentions(&old, &self.library.prefix()?)? => {
                    files::copy_some(&old, &packages_in(self.prefix).join(&source.locked.name), &|_| true)?
                }
                _ if source.tree.is_none() => pending.push(self.fetcher.fetch_again(&source.locked)?),
                _ => pending.push(source),
            }
        }
        if pending.is_empty() {
            return Ok(());
        }
        prerequisites::check(&pending, &packages_in(self.prefix))?;
        self.compile(&pending)
    }

    fn compile(&self, sources: &[Source]) -> Result<()> {
        let mut unfinished: BTreeSet<_> = sources.iter().map(|source| source.locked.name.clone()).collect();
        let (mut waiting, mut running, mut failures) = (Vec::from_iter(0..sources.len()), 0, Vec::new());
        // A configure script is the likeliest to refuse this machine, so those go first.
        waiting.sort_by_key(|&at| !sources[at].tree.iter().any(|tree| tree.join("configure").exists()));
        let (sender, receiver) = mpsc::channel();
        loop {
            let is_ready = |at: &usize| sources[*at].needs().iter().all(|need| !unfinished.contains(&need.name));
            let room = if failures.is_empty() { self.jobs - running } else { 0 };
            let starting: Vec<_> = waiting.iter().copied().filter(is_ready).take(room).collect();
            running += starting.len();
            for at in starting {
                waiting.retain(|&other| other != at);
                eprintln!(
                    "* compiling {} ({} of {})",
                    sources[at].title(),
                    sources.len() - waiting.len(),
                    sources.len()
                );
                let (log, sender, start) = (self.fetcher.new_path(), sender.clone(), Instant::now());
                let mut command = self.command(&sources[at], &log, self.jobs.div_ceil(running))?;
                thread::spawn(move || sender.send((at, command.status(), log, start.elapsed())));
            }
            if running == 0 {
                break;
            }
            let (at, status, log, time) = receiver.recv()?;
            running -= 1;
            if status?.success() {
                eprintln!("* compiled {} in {} s", sources[at].title(), time.as_secs());
                unfinished.remove(&sources[at].locked.name);
                read(&log)?.lines().filter(|line| is_warning(line)).for_each(|line| eprintln!("{line}"));
            } else {
                failures.push(failure(&sources[at], &read(&log)?));
            }
        }
        if failures.is_empty() && !unfinished.is_empty() {
            failures.push(format!("these need each other: {}", Vec::from_iter(unfinished).join(", ")));
        }
        if failures.is_empty() { Ok(()) } else { Err((failures.join("\n") + "\nThe library is unchanged.").into()) }
    }

    fn command(&self, source: &Source, log: &Path, jobs: usize) -> Result<Command> {
        let (mut rsub, log) = (Command::new(env::current_exe()?), about(log, File::create(log))?);
        rsub.arg("install").args(&source.tree).arg("--library").arg(packages_in(self.prefix));
        // Beside the new prefix it may use only what `rsub install` has put in the library.
        rsub.env("R_LIBS", &self.library.folder).env("R_LIBS_USER", "NULL").env_remove("R_LIBS_SITE");
        rsub.env_remove("RSUB_R_VERSION")
            .env("MAKEFLAGS", env::var_os("MAKEFLAGS").unwrap_or(format!("-j{jobs}").into()));
        rsub.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
        Ok(rsub)
    }
}

fn read(log: &PathBuf) -> Result<String> {
    Ok(String::from_utf8_lossy(&about(log, fs::read(log))?).into_owned())
}

/// Whether this is from one of rsub's own warnings, which say that a package will lack something.
fn is_warning(line: &str) -> bool {
    line.starts_with("warning: the build asked") || line.contains("rsub lacks")
}

fn failure(source: &Source, log: &str) -> String {
    let lines: Vec<_> = log.lines().collect();
    // The compiler's first error may be far above the end.
    let end = lines.len().saturating_sub(LINES_OF_A_FAILURE);
    let first = lines[..end].iter().find(|line| line.contains("error:"));
    let shown: String = first.into_iter().chain(&lines[end..]).map(|line| format!("\n  {line}")).collect();
    let needs = source.description.field("SystemRequirements").map(|it| format!("\nIt asks the system for: {it}"));
    format!("{} cannot be installed:{shown}{}", source.title(), needs.unwrap_or_default())
}
