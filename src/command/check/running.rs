//! Running the units, each in a process that may fail, crash or hang.

use super::sanitizers::LINE_MARK;
use super::units::{Kind, Unit};
use super::{Package, varying};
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
/// How long a process may take over one function's edge cases, and how often they go on after a crash or a hang.
const VARIED_TIME: Duration = Duration::from_secs(20);
const VARIED_PROCESSES: usize = 12;
const VARIED_HANGS: usize = 2;

#[derive(Clone)]
pub struct Plan<'a> {
    pub home: &'a Home,
    pub package: &'a Package,
    /// The list of checks for each pass.
    pub checks: Vec<String>,
    /// Whether other packages' code goes unchecked.
    pub is_alone: bool,
    pub jobs: usize,
    pub timeout: Duration,
    /// Whether to collect edge cases of the calls that the units make.
    pub records_calls: bool,
}

pub struct Outcome<'a> {
    pub unit: &'a Unit,
    /// The checker's lines of JSON.
    pub log: String,
    /// What it printed.
    pub output: String,
    pub failures: Vec<String>,
    /// How it ended, unless that was well.
    pub ending: Option<String>,
    pub is_stopped: bool,
    /// What `vary.R` wrote.
    pub calls: String,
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
    pub fn run<'a>(&self, units: &[&'a Unit]) -> Result<Vec<Outcome<'a>>> {
        let tasks: Vec<_> =
            self.checks.iter().flat_map(|checks| units.iter().map(move |&unit| (unit, checks))).collect();
        let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        fs::write(self.home.path().join("unit.R"), include_str!("unit.R"))?;
        fs::write(self.home.path().join("vary.R"), include_str!("vary.R"))?;
        if tasks.is_empty() {
            return Ok(Vec::new());
        }
        let stage = tempfile::Builder::new().prefix("run-").tempdir_in(self.home.path())?.keep();
        show_progress(0, tasks.len());
        let work = |worker: usize| -> Result<Vec<_>> {
            let (folder, mut outcomes) = (self.prepare_folder(&stage, worker)?, Vec::new());
            loop {
                let index = next.fetch_add(1, Relaxed);
                let Some(&(unit, checks)) = tasks.get(index) else { return Ok(outcomes) };
                outcomes.push((index, self.run_to_end(unit, checks, &folder, index)?));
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
        Ok(outcomes.into_iter().flat_map(|outcome| outcome.1).collect())
    }

    /// Tests write beside themselves, so each worker has its own copy.
    fn prepare_folder(&self, stage: &Path, worker: usize) -> Result<PathBuf> {
        let (folder, tests) = (stage.join(format!("worker-{worker}")), self.package.source.join("tests"));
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
        let Package { name, source, library, binaries, is_legacy, instruments, .. } = self.package;
        let (rsub, mut checks) = (env::current_exe()?, checks.to_owned());
        let mut command = Command::new(&rsub);
        if unit.kind == Kind::Native {
            command.args(["test", "--under", "memory"]).args(is_legacy.then_some("--legacy")).current_dir(source);
        } else {
            let is_example = matches!(unit.kind, Kind::Example | Kind::Varied);
            command = self.home.command(rsub, &folder.join(if is_example { "examples" } else { "tests" }))?;
            command.arg("run").arg(self.home.path().join("unit.R")).args([unit.kind.name(), name, &unit.file]);
            command.args([own_file("R"), own_file("failures")]).env("TMPDIR", folder.join("temporary"));
            command.args(self.records_calls.then(|| own_file("calls")));
            command.envs(instruments.preload().map(|libraries| ("LD_PRELOAD", libraries)));
            // An object names its counts by a path in the home that it was built in, which has gone.
            let counts = if self.records_calls { folder.join("counts") } else { super::counts_folder(self.home) };
            let depth = self.home.path().components().count() - 1;
            command.env("GCOV_PREFIX", counts).env("GCOV_PREFIX_STRIP", depth.to_string());
            if unit.kind == Kind::Varied {
                command.env("HOME", folder.join("examples"));
            }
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
        command.envs(instruments.options());
        let output = fs::File::create(own_file("output"))?;
        command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output);
        Ok(command)
    }

    /// Edge cases go on in a new process after one that crashes or hangs.
    fn run_to_end<'a>(&self, unit: &'a Unit, checks: &str, folder: &Path, index: usize) -> Result<Vec<Outcome<'a>>> {
        let (mut outcomes, mut code) = (Vec::new(), unit.code.clone());
        loop {
            let outcome = self.run_unit(unit, &code, checks, folder, &format!("{index}-{}", outcomes.len()))?;
            let last_line = outcome.output.lines().rev().find_map(|line| line.split_once(LINE_MARK)?.1.parse().ok());
            let done = last_line.filter(|_| unit.kind == Kind::Varied && outcome.ending.is_some());
            outcomes.push(outcome);
            let hangs = outcomes.iter().filter(|outcome| outcome.is_stopped).count();
            match done {
                Some(count) if outcomes.len() < VARIED_PROCESSES && hangs < VARIED_HANGS => {
                    code = varying::code_after(unit, count);
                }
                _ => return Ok(outcomes),
            }
        }
    }

    fn run_unit<'a>(
        &self,
        unit: &'a Unit,
        code: &[u8],
        checks: &str,
        folder: &Path,
        name: &str,
    ) -> Result<Outcome<'a>> {
        let own_file = |extension: &str| folder.join(format!("{name}.{extension}"));
        fs::write(own_file("R"), code)?;
        let timeout = if unit.kind == Kind::Varied { self.timeout.min(VARIED_TIME) } else { self.timeout };
        let start = Instant::now();
        let status = wait(about("rsub", self.command(unit, checks, folder, own_file)?.spawn())?, timeout)?;
        let [log, output, failures, calls] = ["log", "output", "failures", "calls"].map(|end| written(&own_file(end)));
        let ending = match status {
            None => Some(format!("it was stopped after {} s (see --timeout)", timeout.as_secs())),
            Some(status) if status.signal().is_some() => Some(format!("it crashed ({status})")),
            Some(status) => status.code().filter(|&code| code != 0).map(|code| format!("it ended with status {code}")),
        };
        let ending = ending.map(|ending| {
            let lines: Vec<_> =
                output.lines().filter(|line| !line.trim().is_empty() && !line.contains(LINE_MARK)).collect();
            let last = lines[lines.len().saturating_sub(LAST_LINES)..].iter().map(|line| format!("\n    {line:.200}"));
            format!("{}: {ending}{}", unit.file, last.collect::<String>())
        });
        let (failures, seconds) = (failures.lines().map(String::from).collect(), start.elapsed().as_secs_f64());
        Ok(Outcome { unit, log, output, failures, ending, is_stopped: status.is_none(), calls, seconds })
    }
}

/// `None` if it had to be stopped.
fn wait(mut child: Child, timeout: Duration) -> Result<Option<ExitStatus>> {
    let start = Instant::now();
    while start.elapsed() < timeout {
        match child.try_wait()? {
            None => thread::sleep(POLLING),
            status => return Ok(status),
        }
    }
    child.kill()?;
    child.wait()?;
    Ok(None)
}
