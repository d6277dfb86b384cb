//! Turning the checking mode on, and running foreign code under it.

use super::{Runtime, Stream};
use crate::check::{Checker, Routine};
use crate::guard::Result;
use crate::heap::Sexp;

/// Findings pass any `sink`, so that they are never lost.
fn print(finding: &str) {
    Runtime::current().inspect(|rt| rt.write_to_console(Stream::Messages, finding.as_bytes()));
}

impl Runtime {
    /// Turns on a list of checks such as `all,-shared-mutation:routine`. Do it before loading the code to check.
    pub fn enable_checks(&self, list: &str) -> Result<()> {
        self.native.forbids_inlining.set(true);
        Checker::enable(self, list, print)
    }

    /// Follows `RSUB_CHECK` and `RSUB_VALGRIND`.
    pub fn enable_checks_from_environment(&self) -> Result<()> {
        match std::env::var("RSUB_VALGRIND").unwrap_or_default().as_bytes() {
            [] | b"0" => {}
            &[level @ b'1'..=b'3'] => Checker::enable_valgrind(self, level - b'0', print),
            _ => bail!("RSUB_VALGRIND must be 0, 1, 2 or 3"),
        }
        let list = std::env::var("RSUB_CHECK").unwrap_or_default();
        if list.is_empty() { Ok(()) } else { self.enable_checks(&list) }
    }

    /// How many findings there have been, including those whose errors were caught.
    pub fn findings(&self) -> usize {
        Checker::of(self).map_or(0, Checker::findings)
    }

    /// Runs `body`, which calls foreign code, under any checks that are on.
    pub fn checked(&self, routine: &Routine, body: impl FnOnce() -> Result<Sexp>) -> Result<Sexp> {
        match Checker::of(self) {
            Some(checker) => checker.around(self, routine, body),
            None => body(),
        }
    }

    /// The same for an initialiser or a finalizer.
    pub fn checked_hook(
        &self,
        name: std::fmt::Arguments,
        address: usize,
        body: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let Some(checker) = Checker::of(self) else { return body() };
        let routine = Routine { name: &name.to_string(), address, arguments: &[] };
        checker.around(self, &routine, || body().map(|()| Sexp::NIL)).map(drop)
    }
}
