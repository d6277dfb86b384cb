//! Running a script as Rscript does.

use super::{Runtime, Uncaught};
use crate::guard::Result;
use crate::heap::Sexp;
use crate::syntax::Parser;

impl Runtime {
    /// Evaluates each top-level expression in turn, printing visible values, warnings and any error.
    pub fn run_script(&self, text: &str, name: &str) -> Result<(), Uncaught> {
        let (mut parser, scope) = (Parser::new(self, text), self.scope());
        loop {
            let outcome = self.top_level(|| match parser.next() {
                None => Ok(false),
                Some(Err(fault)) => bail!("{}", fault.describe(text, name)),
                Some(Ok(expression)) => self.eval_and_print(expression).map(|()| true),
            });
            let _ = outcome.as_ref().inspect_err(|uncaught| self.report(uncaught));
            self.top_level(|| self.print_collected_warnings())?;
            if !outcome? {
                return Ok(());
            }
            self.end_scope(scope);
        }
    }

    fn eval_and_print(&self, expression: Sexp) -> Result<()> {
        let value = self.eval(expression, self.global_env)?;
        if self.visible.get() { self.print_value(value, self.global_env) } else { Ok(()) }
    }

    /// Prints a value as top level does, looking for methods from `env`.
    pub fn print_value(&self, value: Sexp, env: Sexp) -> Result<()> {
        let x = self.symbol("x");
        self.apply(
            self.base_function("print")?,
            self.language(self.symbol("print"), [x]),
            &[self.forced_promise(x, value).into()],
            env,
        )
        .map(drop)
    }
}
