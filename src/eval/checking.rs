//! Turning the checking mode on, and running foreign code under it.

use super::{Runtime, Stream};
use crate::check::{Checker, Routine};
use crate::guard::Result;
use crate::heap::Sexp;

struct CurrentRuntime;

impl crate::check::Host for CurrentRuntime {
    /// Findings pass any `sink`, so that they are never lost.
    fn print(&self, finding: &str) {
        Runtime::if_current(|rt| rt.write_to_console(Stream::Messages, finding.as_bytes()));
    }

    fn collect(&self) {
        Runtime::if_current(|rt| rt.heap.collect(rt));
    }
}

impl Runtime {
    /// Turns on a list of checks such as `all,-shared-mutation:routine`. Do it before loading the code to check.
    pub fn enable_checks(&self, list: &str) -> Result<()> {
        Checker::enable(&self.heap, list, &CurrentRuntime)
    }

    /// Follows `RSUB_CHECK`, `RSUB_VALGRIND` and `RSUB_VERIFY_HEAP`.
    pub fn enable_checks_from_environment(&self) -> Result<()> {
        if std::env::var_os("RSUB_VERIFY_HEAP").is_some_and(|value| !value.is_empty()) {
            self.heap.start_verifying();
        }
        match std::env::var("RSUB_VALGRIND").unwrap_or_default().as_bytes() {
            [] | b"0" => {}
            &[level @ b'1'..=b'3'] => Checker::enable_valgrind(&self.heap, level - b'0', &CurrentRuntime),
            _ => bail!("RSUB_VALGRIND must be 0, 1, 2 or 3"),
        }
        let list = std::env::var("RSUB_CHECK").unwrap_or_default();
        if list.is_empty() { Ok(()) } else { self.enable_checks(&list) }
    }

    /// How many findings there have been, including those whose errors were caught.
    pub fn findings(&self) -> usize {
        Checker::of(&self.heap).map_or(0, Checker::findings)
    }

    /// Runs `body`, which calls foreign code, under any checks that are on.
    pub fn checked(&self, routine: &Routine, body: impl FnOnce() -> Result<Sexp>) -> Result<Sexp> {
        match Checker::of(&self.heap) {
            Some(checker) => checker.around(&self.heap, routine, body),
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
        let Some(checker) = Checker::of(&self.heap) else { return body() };
        let routine = Routine { name: &name.to_string(), address, arguments: &[] };
        checker.around(&self.heap, &routine, || body().map(|()| Sexp::NIL)).map(drop)
    }
}
