//! Running R code as Rscript does.

use super::{Session, StartUp};
use crate::base::front_end;
use crate::eval::checking;
use crate::eval::script;
use crate::eval::{Runtime, Stream, Uncaught};
use crate::guard::Result;
use std::io;

/// The status of a process that SIGINT has ended.
const INTERRUPTED: i32 = 130;

pub struct Script<'a> {
    /// The code and its name. Without it, standard input runs as it arrives.
    pub text: Option<(&'a str, &'a str)>,
    /// Whether each line is shown after a prompt.
    pub echoes: bool,
}

impl<'a> Script<'a> {
    pub fn new(text: &'a str, name: &'a str) -> Self {
        Self { text: Some((text, name)), echoes: false }
    }
}

impl Session {
    /// Runs the start-up files and then each expression, printing those that are visible. Gives the exit status.
    pub fn run_script(&self, start_up: StartUp, script: Script) -> i32 {
        self.rt.conditions.is_script.set(true);
        self.conclude("Execution halted\n", |rt| {
            start_up.run(rt)?;
            match script.text {
                Some((text, name)) if !script.echoes => script::evaluate_script(rt, text, name),
                Some((text, name)) => run_lines(rt, text.lines().map(|line| Ok(line.into())), name, true),
                None => {
                    let lines = std::iter::from_fn(|| io::stdin().lines().next());
                    run_lines(rt, lines, "<stdin>", script.echoes)
                }
            }?;
            front_end::run_last(rt)
        })
    }

    /// Runs `body` as a whole program: reports how it ended, and gives the exit status. `halted` follows an error.
    pub(crate) fn conclude(&self, halted: &str, body: impl FnOnce(&Runtime) -> Result<()>) -> i32 {
        let rt = &*self.rt;
        rt.entered(|| {
            let scope = rt.heap.scope();
            let outcome = rt.top_level(|| body(rt));
            let say = |text: &str| rt.write_to_console(Stream::Messages, text.as_bytes());
            if let Err(Uncaught::Error(condition)) = outcome {
                say(&rt.describe_error(condition));
                script::calls_line(rt, condition).inspect(|line| say(line));
                crate::package::advice(rt, condition).inspect(|advice| say(&format!("{advice}\n")));
                if rt.conditions.has_collected_warnings() {
                    say("In addition: ");
                }
            }
            // A failure to print them has nowhere to be reported.
            let _ = rt.top_level(|| rt.print_collected_warnings());
            let (status, farewell) = match outcome {
                Ok(()) => (0, None),
                Err(Uncaught::Quit(status)) => (status, None),
                Err(Uncaught::Interrupt) => (INTERRUPTED, Some("\nInterrupted\n")),
                Err(Uncaught::Error(_) | Uncaught::Abort) => (1, Some(halted)),
            };
            farewell.map(say);
            rt.heap.end_scope(scope);
            rt.run_exit_finalizers();
            rt.library.close_devices(rt);
            if checking::conclude_checks(rt) > 0 && status == 0 { 1 } else { status }
        })
    }
}

fn run_lines(rt: &Runtime, lines: impl Iterator<Item = io::Result<String>>, name: &str, echoes: bool) -> Result<()> {
    let (scope, mut text) = (rt.heap.scope(), String::new());
    let echo = |line: &str, prompt| match echoes {
        true => rt.write(Stream::Output, format!("{}{line}\n", rt.heap.as_chars(rt.options.get(prompt)).shown())),
        false => Ok(()),
    };
    Stream::flush_process();
    for line in lines {
        let line = line.map_err(|cause| error!("{name}: {cause}"))?;
        echo(&line, if text.is_empty() { "prompt" } else { "continue" })?;
        text.extend([&line, "\n"]);
        if !crate::syntax::is_incomplete(&rt.heap, &text) {
            script::evaluate_script(rt, &std::mem::take(&mut text), name)?;
        }
        rt.heap.end_scope(scope);
        // The program that writes the input may be waiting for the output.
        Stream::flush_process();
    }
    script::evaluate_script(rt, &text, name).and_then(|()| echo("", "prompt"))
}
