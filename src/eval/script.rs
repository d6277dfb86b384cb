//! Running a script as Rscript does.

use super::{Runtime, Uncaught};
use crate::guard::{Error, Result};
use crate::heap::{Env, Sexp, Type};
use crate::syntax::Parser;

impl Runtime {
    /// Runs each expression of `text` in turn, printing its value if that is visible, and then its warnings.
    pub fn evaluate_script(&self, text: &str, name: &str) -> Result<()> {
        let scope = self.heap.scope();
        for parsed in Parser::new(&self.heap, text) {
            let code = parsed.map_err(|fault| fault.describe(text, name))?;
            if let Err(error) = self.signalling(|| self.run_task(code)) {
                if !self.recovers_from_errors() {
                    return Err(error);
                }
                self.land_at_top_level(error)?;
                self.print_collected_warnings()?;
            }
            self.heap.end_scope(scope);
            self.safe_point()?;
        }
        Ok(())
    }

    fn run_task(&self, code: Sexp) -> Result<()> {
        let value = self.eval(code, self.heap.global_env)?;
        self.heap.update_base(".Last.value", value);
        let visible = self.visible.get();
        if visible {
            self.print_value(value, self.heap.global_env)?;
        }
        self.print_collected_warnings()?;
        if self.get_local(self.heap.base_env, ".tasks_are_watched")?.is_some_and(|on| self.heap.as_logical(on) == 1) {
            let task = self.heap.list([code, value, self.heap.logical(true), self.heap.logical(visible)]);
            self.call_base(".run_task_callbacks", [task], self.heap.base_env)?;
        }
        Ok(())
    }

    /// Whether the option `error` takes the errors that nothing handles, so that the script goes on.
    pub(super) fn recovers_from_errors(&self) -> bool {
        self.conditions.is_script.get() && !self.options.get("error").is_nil()
    }

    pub(super) fn shows_errors(&self) -> bool {
        self.heap.as_logical(self.options.get("show.error.messages")) != 0
    }

    fn land_at_top_level(&self, error: Error) -> Result<()> {
        self.land(error, super::Landing::TopLevel, Sexp::NIL).map(drop)
    }

    /// Prints an error, and runs the option `error` while the calls that led to it are still there.
    pub(super) fn run_error_option(&self, condition: Sexp) -> Error {
        if self.shows_errors() {
            self.report(&Uncaught::Error(condition));
        }
        let code = self.heap.hold(self.options.get("error"));
        let steps = if code.ty() == Type::Expression { code.elts().to_vec() } else { vec![code] };
        self.conditions.is_script.set(false);
        let outcome =
            self.top_level(|| steps.iter().try_for_each(|&step| self.eval(step, self.heap.global_env).map(drop)));
        self.conditions.is_script.set(true);
        match outcome {
            Err(Uncaught::Quit(status)) => return self.quit(status),
            Err(uncaught) => self.report(&uncaught),
            Ok(()) => {}
        }
        self.abandon(Sexp::NIL)
    }

    /// Prints a value as top level does, looking for methods from `env`.
    pub fn print_value(&self, value: Sexp, env: Env) -> Result<()> {
        let x = self.heap.symbol("x");
        // An S4 object is shown, even if it extends an S3 class that has a method for `print`.
        let is_s4 = value.flag(crate::heap::Flag::S4) && value.is_object();
        if is_s4 && self.heap.as_logical(self.call_base(".S4_show", [value], self.heap.base_env)?) == 1 {
            return Ok(());
        }
        self.apply(
            self.base_function("print")?,
            self.heap.language(self.heap.symbol("print"), [x]),
            &[self.heap.forced_promise(x, value).into()],
            env,
        )
        .map(drop)
    }
}
