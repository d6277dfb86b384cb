//! `rsub batch`: many scripts in one process, each in a fresh runtime.

use crate::command::{
    Result, Session, Tenure, about, lock, process, replace_umask, run, separate_working_folder, words,
};
use clap::{ArgMatches, Command, arg, value_parser};
use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{env, thread};

pub fn command() -> Command {
    let jobs = arg!(-j --jobs <N> "How many to run at once (default: one for each processor)");
    Command::new("batch")
        .about("Run R scripts on several threads, each in a fresh runtime")
        .arg(jobs.value_parser(value_parser!(NonZeroUsize)))
        .args([run::encoding_option(), run::vanilla_option()])
        .arg(arg!(<SCRIPT>... "The scripts. Their output comes whole, in this order"))
        .after_help("The status is 1 if any script fails.\n\nExample:\n  rsub batch -j 4 models/*.R")
}

/// How often to look for a crash, which a signal handler cannot announce through a channel.
const VIGIL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Default)]
enum Stage {
    #[default]
    Waiting,
    Running,
    Ended(i32),
}

#[derive(Default)]
struct Progress {
    stage: Stage,
    /// Stretches of text, each with whether it is for standard error.
    printed: Vec<(bool, Vec<u8>)>,
}

struct Script {
    path: String,
    progress: Arc<Mutex<Progress>>,
}

pub fn run(arguments: &ArgMatches) -> Result {
    let scripts: &Vec<_> =
        &words(arguments, "SCRIPT").into_iter().map(|path| Script { path, progress: Arc::default() }).collect();
    let jobs = arguments.get_one::<NonZeroUsize>("jobs").copied().map_or_else(thread::available_parallelism, Ok)?;
    let (workers, folder) = (jobs.get().min(scripts.len()), &env::current_dir()?);
    // Only setting the umask tells what it is.
    let umask = replace_umask(0);
    replace_umask(umask);
    let (next, (sender, finished)) = (&AtomicUsize::new(0), mpsc::channel());
    process::report_crashes();
    process::wait_after_crashes();
    thread::scope(|scope| {
        for sender in vec![sender; workers] {
            process::worker().spawn_scoped(scope, move || {
                let tenure = if separate_working_folder() || workers == 1 { Tenure::Thread } else { Tenure::Shared };
                let claim = || scripts.get(next.fetch_add(1, Ordering::Relaxed)).filter(|_| !process::has_crashed());
                std::iter::from_fn(claim).try_for_each(|script| {
                    replace_umask(umask);
                    script.run(folder, tenure, arguments);
                    sender.send(())
                })
            })?;
        }
        show_in_order(scripts, finished)
    })
}

impl Progress {
    fn add(&mut self, text: &[u8], is_message: bool) {
        match self.printed.last_mut().filter(|last| last.0 == is_message) {
            Some(last) => last.1.extend(text),
            None => self.printed.push((is_message, text.to_vec())),
        }
    }
}

impl Script {
    fn run(&self, folder: &Path, tenure: Tenure, arguments: &ArgMatches) {
        lock(&self.progress).stage = Stage::Running;
        let attempt = || -> Result<()> {
            about(folder, env::set_current_dir(folder))?;
            let (text, session, progress) =
                (run::read(&self.path, arguments)?, Session::open()?, self.progress.clone());
            session.hold(tenure);
            session.set_command_line(run::command_line(&[&format!("--file={}", self.path)], &[]));
            session.capture(move |text, is_message| lock(&progress).add(text, is_message));
            let status = session.run_script(run::start_up(arguments), crate::command::Script::new(&text, &self.path));
            lock(&self.progress).stage = Stage::Ended(status);
            // Closing also runs finalizers that the end of a process would not.
            session.capture(|_, _| {});
            Ok(())
        };
        if let Err(cause) = attempt() {
            let mut progress = lock(&self.progress);
            progress.add(format!("{cause}\n").as_bytes(), true);
            progress.stage = Stage::Ended(1);
        }
    }

    fn has_ended(&self) -> bool {
        matches!(lock(&self.progress).stage, Stage::Ended(_))
    }

    /// Prints what it has printed, and what became of it unless it succeeded. Says whether it did.
    fn show(&self) -> io::Result<bool> {
        let mut progress = lock(&self.progress);
        for (is_message, text) in std::mem::take(&mut progress.printed) {
            let stream: &mut dyn Write = if is_message { &mut io::stderr() } else { &mut io::stdout() };
            stream.write_all(&text).and_then(|()| stream.flush())?;
        }
        match progress.stage {
            Stage::Ended(0) => return Ok(true),
            Stage::Ended(status) => eprintln!("rsub batch: {} failed with status {status}", self.path),
            Stage::Running => eprintln!("rsub batch: {} was cut off", self.path),
            Stage::Waiting => eprintln!("rsub batch: {} never started", self.path),
        }
        Ok(false)
    }
}

fn show_in_order(scripts: &[Script], finished: mpsc::Receiver<()>) -> Result {
    let (mut unshown, mut done, mut all_succeeded) = (scripts.iter().peekable(), 0, true);
    let progress = |text: &str| {
        if io::stderr().is_terminal() {
            eprint!("\r\x1b[K{text}");
        }
    };
    progress(&format!("0 of {} done", scripts.len()));
    while !process::has_crashed() {
        match finished.recv_timeout(VIGIL) {
            Ok(()) => done += 1,
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => break,
        }
        progress("");
        while let Some(script) = unshown.next_if(|script| script.has_ended()) {
            all_succeeded &= script.show()?;
        }
        progress(&format!("{done} of {} done", scripts.len()));
    }
    progress("");
    for script in unshown {
        all_succeeded &= script.show()?;
    }
    process::finish_waiting();
    Ok(if all_succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
