//! Running a script as Rscript does.

use super::Runtime;
use crate::guard::Result;
use crate::heap::{Env, Sexp};
use crate::syntax::Parser;

impl Runtime {
    /// Runs each expression of `text` in turn, printing its value if that is visible, and then its warnings.
    pub fn evaluate_script(&self, text: &str, name: &str) -> Result<()> {
        let scope = self.heap.scope();
        for parsed in Parser::new(&self.heap, text) {
            let code = parsed.map_err(|fault| fault.describe(text, name))?;
            let value = self.eval(code, self.heap.global_env)?;
            self.heap.update_base(".Last.value", value);
            let visible = self.visible.get();
            if visible {
                self.print_value(value, self.heap.global_env)?;
            }
            self.print_collected_warnings()?;
            if self.get_local(self.heap.base_env, ".tasks_are_watched")?.is_some_and(|on| self.heap.as_logical(on) == 1)
            {
                let task = self.heap.list([code, value, self.heap.logical(true), self.heap.logical(visible)]);
                self.call_base(".run_task_callbacks", [task], self.heap.base_env)?;
            }
            self.heap.end_scope(scope);
            self.safe_point()?;
        }
        Ok(())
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
