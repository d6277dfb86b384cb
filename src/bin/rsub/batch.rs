//! `rsub batch`: many scripts in one process, each in a fresh runtime.

use crate::{Result, process, run, words};
use clap::{ArgMatches, Command, arg, value_parser};
use rsub::internal::Session;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

pub fn command() -> Command {
    let jobs = arg!(-j --jobs <N> "How many to run at once (default: one for each processor)");
    Command::new("batch")
        .about("Run R scripts on several threads, each in a fresh runtime")
        .arg(jobs.value_parser(value_parser!(NonZeroUsize)))
        .arg(run::encoding_option())
        .arg(arg!(<SCRIPT>... "The scripts. Their output comes whole, in this order"))
        .after_help("The status is 1 if any script fails.\n\nExample:\n  rsub batch -j 4 models/*.R")
}

/// Stretches of text, each with whether it is for standard error.
type Printed = Vec<(bool, Vec<u8>)>;

pub fn run(arguments: &ArgMatches) -> Result {
    let scripts = &words(arguments, "SCRIPT");
    let jobs = arguments.get_one::<NonZeroUsize>("jobs").copied().map_or_else(thread::available_parallelism, Ok)?;
    let (next, (sender, finished)) = (&AtomicUsize::new(0), mpsc::channel());
    process::report_crashes();
    thread::scope(|scope| {
        for sender in vec![sender; jobs.get().min(scripts.len())] {
            process::worker().spawn_scoped(scope, move || {
                let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < scripts.len());
                std::iter::from_fn(claim)
                    .try_for_each(|index| sender.send((index, run_one(&scripts[index], arguments))))
            })?;
        }
        show_in_order(scripts, finished)
    })
}

fn run_one(script: &str, arguments: &ArgMatches) -> (i32, Printed) {
    let printed = Rc::new(RefCell::new(Printed::new()));
    let attempt = || -> Result<i32> {
        let (text, session, printed) = (run::read(script, arguments)?, Session::open()?, printed.clone());
        session.set_command_line(run::command_line(&[&format!("--file={script}")], &[]));
        session.capture(move |text, is_message| match &mut *printed.borrow_mut() {
            all if all.last().is_some_and(|last| last.0 == is_message) => {
                all.last_mut().into_iter().for_each(|last| last.1.extend(text))
            }
            all => all.push((is_message, text.to_vec())),
        });
        let status = session.run_script(&text, script);
        // Closing also runs finalizers that the end of a process would not.
        session.capture(|_, _| {});
        Ok(status)
    };
    attempt().map_or_else(|cause| (1, vec![(true, format!("{cause}\n").into())]), |status| (status, printed.take()))
}

fn show_in_order(scripts: &[String], finished: mpsc::Receiver<(usize, (i32, Printed))>) -> Result {
    let (mut waiting, mut shown, mut outcome) = (BTreeMap::new(), 0, ExitCode::SUCCESS);
    let progress = |text: &str| {
        if io::stderr().is_terminal() {
            eprint!("\r\x1b[K{text}");
        }
    };
    progress(&format!("0 of {} done", scripts.len()));
    for (index, result) in finished {
        waiting.insert(index, result);
        progress("");
        while let Some((status, printed)) = waiting.remove(&shown) {
            for (is_message, text) in printed {
                let stream: &mut dyn Write = if is_message { &mut io::stderr() } else { &mut io::stdout() };
                stream.write_all(&text).and_then(|()| stream.flush())?;
            }
            if status != 0 {
                eprintln!("rsub batch: {} failed with status {status}", scripts[shown]);
                outcome = ExitCode::FAILURE;
            }
            shown += 1;
        }
        if shown < scripts.len() {
            progress(&format!("{} of {} done", shown + waiting.len(), scripts.len()));
        }
    }
    Ok(if shown == scripts.len() { outcome } else { ExitCode::FAILURE })
}
