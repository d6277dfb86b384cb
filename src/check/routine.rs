//! What is checked around a routine and around each export that it calls.

use super::Checker;
use super::contents::{first_unwritten, parts_of};
use super::settings::{Kind, Kinds};
use super::shared::{Role, Shared};
use super::sites::Site;
use crate::guard::Result;
use crate::heap::{Heap, PROTECT_LIMIT, Sexp};

/// Foreign code that is about to be called.
pub struct Routine<'a> {
    pub name: &'a str,
    pub address: usize,
    /// The objects that it is given and must not change.
    pub arguments: &'a [Sexp],
}

pub(super) struct Running {
    pub name: String,
    pub address: usize,
    pub kinds: Kinds,
    /// The depth of the protect stack when it was called, and where each of its own entries was made.
    pub depth: usize,
    pub protections: Vec<Site>,
    pub shared: Shared,
}

/// The state before an export, for [`Checker::after_export`].
pub struct BeforeExport {
    allocations: usize,
}

impl Checker {
    /// Runs `body`, which calls `routine`. A finding becomes its error.
    pub fn around(&self, h: &Heap, routine: &Routine, body: impl FnOnce() -> Result<Sexp>) -> Result<Sexp> {
        let kinds = self.settings.borrow().kinds_in(routine.name);
        let (name, address, is_nested) = (routine.name.to_owned(), routine.address, self.is_running());
        self.share_new_strings();
        if kinds.collect_always() {
            // R code could have collected since the last routine, which may have kept something.
            h.forget_lent();
            self.host.collect();
        }
        let (depth, outer_floor, outer_site) = (h.protect_depth(), h.protect_floor(), self.sites.export.take());
        let running = Running { name, address, kinds, depth, protections: Vec::new(), shared: Shared::default() };
        self.running.borrow_mut().push(running);
        if !is_nested {
            self.watch.begin(address);
        }
        self.watch.pause(true);
        h.constants().for_each(|constant| self.share(constant, Role::Constant));
        for (position, &x) in (1..).zip(routine.arguments) {
            (x.references() > 0).then(|| self.share(x, Role::Argument(position)));
            self.watch_start(x.address());
        }

        h.set_protect_bounds(if kinds.has(Kind::ProtectImbalance) { depth } else { 0 }, 0);
        h.watch_safe_points(true);
        self.evaluating.set(false);
        self.watch.pause(false);
        let result = crate::guard::contain(body);
        self.watch.pause(true);
        if !is_nested {
            self.watch.end(address);
        }
        self.share_new_strings();
        if let Ok(value) = result {
            self.check_return(h, value, depth);
        }

        let ended = self.running.borrow_mut().pop();
        ended.into_iter().for_each(|ended| ended.shared.release());
        if !is_nested {
            self.writes.take();
        }
        h.set_protect_bounds(outer_floor, if is_nested { 0 } else { PROTECT_LIMIT });
        h.watch_safe_points(is_nested);
        self.sites.export.set(outer_site);
        let verdict = self.verdict();
        result.and_then(|value| verdict.and(Ok(value)))
    }

    pub(super) fn born(&self, x: Sexp) -> (&'static str, Site) {
        ("allocated at", self.pages.find(x.address()).map(|record| record.born).unwrap_or_default())
    }

    fn check_return(&self, h: &Heap, value: Sexp, depth: usize) {
        // Reading the value faults if it has been collected.
        std::hint::black_box(value.ty());
        self.check_late(Site::default);
        let running = self.running.borrow();
        let Some(running) = running.last() else { return };
        if h.protect_depth() != depth {
            let left = running.protections.iter().take(h.protect_depth().saturating_sub(depth).min(5));
            let problem = format!(
                "the protect stack is at {:+} when the routine returns",
                h.protect_depth() as isize - depth as isize
            );
            self.report(
                Kind::ProtectImbalance,
                &problem,
                &left.map(|&site| ("protected at", site)).collect::<Vec<_>>(),
            );
        }
        self.check_shared(|_| true);
        // An environment that R code made may be anyone's.
        let is_own = |x: Sexp| x.references() <= 1 && self.born(x).1.is_known();
        let parts = if self.wants(Kind::Uninitialised) { parts_of(value, is_own) } else { Vec::new() };
        if let Some((part, index)) =
            parts.into_iter().find_map(|part| Some((part, first_unwritten(part, 0..usize::MAX)?)))
        {
            self.report_unwritten(part, &format!("element {index} of a returned vector"), Site::default());
        }
    }

    pub(super) fn report_unwritten(&self, x: Sexp, element: &str, site: Site) {
        let problem = format!("{element}, of type '{}' and length {}, was never written", x.ty(), x.len());
        self.report(Kind::Uninitialised, &problem, &[("read at", site), self.born(x)]);
    }

    /// Told of the evaluator's safe points.
    pub fn note_evaluation(&self) {
        self.evaluating.set(true);
    }

    /// Begins an export that may allocate. A fault that was let through ends the routine here.
    pub fn before_export(&self) -> Result<BeforeExport> {
        self.verdict()?;
        self.watch.pause(true);
        self.evaluating.set(false);
        self.sites.export.set(Some(None));
        Ok(BeforeExport { allocations: self.allocations.get() })
    }

    /// Ends that export, whose arguments and result are still held. If it allocated or evaluated a call, GNU R could
    /// have collected.
    pub fn after_export(&self, h: &Heap, before: BeforeExport, value: Option<Sexp>) {
        if self.evaluating.replace(false) || self.allocations.get() != before.allocations {
            self.collection_point(h);
        }
        value.inspect(|x| self.watch_start(x.address()));
        self.sites.export.set(None);
        self.watch.pause(false);
    }

    pub fn is_running(&self) -> bool {
        !self.running.borrow().is_empty()
    }

    /// A place where GNU R could have collected.
    pub fn collection_point(&self, h: &Heap) {
        let Some(kinds) = self.running.borrow().last().map(|running| running.kinds) else { return };
        self.watch.paused(|| {
            self.share_new_strings();
            self.check_late(|| self.sites.caller());
            if kinds.collect_always() {
                h.forget_lent();
                self.host.collect();
            }
        });
    }
}
