//! Running the units, each in a process that may fail, crash or hang.

use super::Package;
use super::units::{Kind, Unit};
use crate::command::install::files;
use crate::command::toolchain::Home;
use crate::command::{Result, about};
use std::io::IsTerminal;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

const POLLING: Duration = Duration::from_millis(5);
/// How much of its output shows why a process failed.
const LAST_LINES: usize = 6;

pub struct Plan<'a> {
    pub home: &'a Home,
    pub package: &'a Package,
    /// The list of checks for each pass.
    pub checks: Vec<String>,
    /// Whether other packages' code goes unchecked.
    pub is_alone: bool,
    pub jobs: usize,
    pub timeout: Duration,
}

pub struct Outcome<'a> {
    pub unit: &'a Unit,
    /// The checker's lines of JSON.
    pub log: String,
    pub failures: Vec<String>,
    pub seconds: f64,
}

/// Empty if the process did not write the file.
fn written(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

fn show_progress(done: usize, total: usize) {
    const WIDTH: usize = 40;
    if std::io::stderr().is_terminal() {
        let end = if done == total { "\n" } else { "" };
        eprint!("\r[{:WIDTH$}] {done}/{total}{end}", "#".repeat(done * WIDTH / total));
    }
}

impl Plan<'_> {
    pub fn run<'a>(&self, units: &'a [Unit]) -> Result<Vec<Outcome<'a>>> {
        let tasks: Vec<_> =
            self.checks.iter().flat_map(|checks| units.iter().map(move |unit| (unit, checks))).collect();
        let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        fs::write(self.home.path().join("unit.R"), include_str!("unit.R"))?;
        eprintln!("* {}: running {} test files and examples", self.package.name, units.len());
        show_progress(0, tasks.len());
        let work = |worker: usize| -> Result<Vec<_>> {
            let (folder, mut outcomes) = (self.prepare_folder(worker)?, Vec::new());
            loop {
                let index = next.fetch_add(1, Relaxed);
                let Some(&(unit, checks)) = tasks.get(index) else { return Ok(outcomes) };
                outcomes.push((index, self.run_unit(unit, checks, &folder, index)?));
                show_progress(done.fetch_add(1, Relaxed) + 1, tasks.len());
            }
        };
        let mut outcomes = Vec::new();
        thread::scope(|scope| {
            let start = |worker| scope.spawn(move || work(worker).map_err(|cause| cause.to_string()));
            let workers: Vec<_> = (0..self.jobs.min(tasks.len())).map(start).collect();
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().expect("no worker panics").map(|own| outcomes.extend(own)))
        })?;
        outcomes.sort_by_key(|outcome| outcome.0);
        Ok(outcomes.into_iter().map(|outcome| outcome.1).collect())
    }

    /// Tests write beside themselves, so each worker has its own copy.
    fn prepare_folder(&self, worker: usize) -> Result<PathBuf> {
        let (folder, tests) = (self.home.path().join(format!("worker-{worker}")), self.package.source.join("tests"));
        fs::create_dir_all(folder.join("examples"))?;
        fs::create_dir(folder.join("temporary"))?;
        if tests.is_dir() {
            files::copy_tree(&tests, &folder.join("tests"))?
        } else {
            fs::create_dir(folder.join("tests"))?
        }
        Ok(folder)
    }

    fn command(&self, unit: &Unit, checks: &str, folder: &Path, own_file: impl Fn(&str) -> PathBuf) -> Result<Command> {
        let Package { name, source, library, binaries, is_legacy } = self.package;
        let (rsub, mut checks) = (env::current_exe()?, checks.to_owned());
        let mut command = Command::new(&rsub);
        if unit.kind == Kind::Native {
            command.args(["test", "--under", "memory"]).args(is_legacy.then_some("--legacy")).current_dir(source);
        } else {
            fs::write(own_file("R"), &unit.code)?;
            command =
                self.home.command(rsub, &folder.join(if unit.kind == Kind::Example { "examples" } else { "tests" }))?;
            command.arg("run").arg(self.home.path().join("unit.R")).args([unit.kind.name(), name, &unit.file]);
            command.args([own_file("R"), own_file("failures")]).env("TMPDIR", folder.join("temporary"));
            if self.is_alone && !checks.is_empty() {
                let names = binaries.iter().map(|file| file.trim_end_matches(".so")).chain([name.as_str()]);
                checks.extend(names.map(|name| format!(",only:{name}")));
            }
        }
        // The tests run in another folder, so the caller's libraries cannot stay relative.
        let inherited = env::var_os("R_LIBS").unwrap_or_default();
        let others = env::split_paths(&inherited).filter_map(|folder| std::path::absolute(folder).ok());
        command.env("R_LIBS", env::join_paths([library.clone()].into_iter().chain(others))?);
        command.env("RSUB_CHECK", checks).env("RSUB_CHECK_LOG", own_file("log")).env("NO_COLOR", "1");
        let output = fs::File::create(own_file("output"))?;
        command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output);
        Ok(command)
    }

    fn run_unit<'a>(&self, unit: &'a Unit, checks: &str, folder: &Path, index: usize) -> Result<Outcome<'a>> {
        let own_file = |extension: &str| folder.join(format!("{index}.{extension}"));
        let start = Instant::now();
        let status = self.wait(about("rsub", self.command(unit, checks, folder, own_file)?.spawn())?)?;
        let mut failures: Vec<String> = written(&own_file("failures")).lines().map(String::from).collect();
        let ending = match status {
            None => Some(format!("it was stopped after {} s (see --timeout)", self.timeout.as_secs())),
            Some(status) if status.signal().is_some() => Some(format!("it crashed ({status})")),
            Some(status) => status.code().filter(|&code| code != 0).map(|code| format!("it ended with status {code}")),
        };
        if let Some(ending) = ending {
            let output = written(&own_file("output"));
            let lines: Vec<_> = output.lines().filter(|line| !line.trim().is_empty()).collect();
            let last = lines[lines.len().saturating_sub(LAST_LINES)..].iter().map(|line| format!("\n    {line:.200}"));
            failures.push(format!("{}: {ending}{}", unit.file, last.collect::<String>()));
        }
        Ok(Outcome { unit, log: written(&own_file("log")), failures, seconds: start.elapsed().as_secs_f64() })
    }

    /// `None` if it had to be stopped.
    fn wait(&self, mut child: Child) -> Result<Option<ExitStatus>> {
        let start = Instant::now();
        while start.elapsed() < self.timeout {
            match child.try_wait()? {
                None => thread::sleep(POLLING),
                status => return Ok(status),
            }
        }
        child.kill()?;
        child.wait()?;
        Ok(None)
    }
}
