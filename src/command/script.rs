//! Running R code as Rscript does.

use super::Session;
use crate::eval::{Runtime, Stream, Uncaught};
use crate::guard::Result;

/// The status of a process that SIGINT has ended.
const INTERRUPTED: i32 = 130;

impl Session {
    /// Runs each expression of `text` in turn and prints those that are visible. Gives the exit status.
    pub fn run_script(&self, text: &str, name: &str) -> i32 {
        self.conclude("Execution halted\n", |rt| rt.evaluate_script(text, name))
    }

    /// Runs `body` as a whole program: reports how it ended, and gives the exit status. `halted` follows an error.
    pub(crate) fn conclude(&self, halted: &str, body: impl FnOnce(&Runtime) -> Result<()>) -> i32 {
        let rt = &*self.rt;
        let (_entered, scope) = (rt.enter(), rt.heap.scope());
        let outcome = rt.top_level(|| body(rt));
        let say = |text: &str| rt.write_to_console(Stream::Messages, text.as_bytes());
        if let Err(Uncaught::Error(condition)) = outcome {
            say(&rt.describe_error(condition));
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
        if rt.conclude_checks() > 0 && status == 0 { 1 } else { status }
    }
}
