//! What is checked around a routine and around each export that it calls.

use super::Checker;
use super::contents::{checksum, first_unwritten, parts_of};
use super::settings::{Kind, Kinds};
use super::sites::Site;
use crate::guard::Result;
use crate::heap::{Heap, PROTECT_LIMIT, Sexp};
use std::collections::HashSet;

/// Foreign code that is about to be called.
pub struct Routine<'a> {
    pub name: &'a str,
    pub address: usize,
    /// The objects that it is given and must not change.
    pub arguments: &'a [Sexp],
}

/// A value that others can see, as it was when the routine got it.
struct Shared {
    role: String,
    obtained: Site,
    checksums: Vec<(Sexp, u64)>,
}

pub(super) struct Running {
    pub name: String,
    pub address: usize,
    pub kinds: Kinds,
    /// Where each of its entries on the protect stack was made.
    pub protections: Vec<Site>,
    shared: Vec<Shared>,
    /// The shared values that exports gave it, which are kept until it returns.
    borrowed: HashSet<Sexp>,
}

impl Shared {
    fn new(x: Sexp, role: String, obtained: Site) -> Self {
        Self { role, obtained, checksums: parts_of(x).into_iter().map(|part| (part, checksum(part))).collect() }
    }
}

/// The state before an export, for [`Checker::after_export`].
pub struct BeforeExport {
    allocations: usize,
}

impl Checker {
    /// Runs `body`, which calls `routine`. A finding becomes its error.
    pub fn around(&self, h: &Heap, routine: &Routine, body: impl FnOnce() -> Result<Sexp>) -> Result<Sexp> {
        let kinds = self.settings.borrow().kinds_in(routine.name);
        let is_shared = |(_, x): &(usize, &Sexp)| kinds.has(Kind::SharedMutation) && x.references() > 0;
        let shared = routine.arguments.iter().enumerate().filter(is_shared);
        let shared =
            shared.map(|(index, &x)| Shared::new(x, format!("argument {}", index + 1), Site::default())).collect();
        let (name, address) = (routine.name.to_owned(), routine.address);
        self.running.borrow_mut().push(Running {
            name,
            address,
            kinds,
            protections: Vec::new(),
            shared,
            borrowed: HashSet::new(),
        });

        let (depth, outer_floor, outer_site) = (h.protect_depth(), h.protect_floor(), self.sites.export.take());
        h.set_protect_bounds(if kinds.has(Kind::ProtectImbalance) { depth } else { 0 }, 0);
        h.watch_safe_points(true);
        self.evaluating.set(false);
        let result = crate::guard::contain(body);
        if let Ok(value) = result {
            self.check_return(h, value, depth);
        }

        let ended = self.running.borrow_mut().pop();
        ended.into_iter().flat_map(|ended| ended.borrowed).for_each(|x| {
            h.unpreserve(x);
            x.release();
        });
        let is_nested = self.is_running();
        h.set_protect_bounds(outer_floor, if is_nested { 0 } else { PROTECT_LIMIT });
        h.watch_safe_points(is_nested);
        self.sites.export.set(outer_site);
        let verdict = self.verdict();
        result.and_then(|value| verdict.and(Ok(value)))
    }

    fn born(&self, x: Sexp) -> (&'static str, Site) {
        ("allocated at", self.pages.find(x.address()).map(|record| record.born).unwrap_or_default())
    }

    fn check_return(&self, h: &Heap, value: Sexp, depth: usize) {
        // Reading the value faults if it has been collected.
        std::hint::black_box(value.ty());
        self.check_canaries(Site::default);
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
        // A part is read only if what holds it is unchanged, and so still holds it.
        let changed = |shared: &Shared| shared.checksums.iter().position(|&(part, before)| checksum(part) != before);
        if let Some((shared, index)) = running.shared.iter().find_map(|shared| Some((shared, changed(shared)?))) {
            let (part, within) = (shared.checksums[index].0, if index == 0 { "" } else { "a part of " });
            let problem = format!("{within}{}, of type '{}', was changed in place", shared.role, part.ty());
            self.report(Kind::SharedMutation, &problem, &[("obtained at", shared.obtained), self.born(part)]);
        }
        let parts = if self.wants(Kind::Uninitialised) { parts_of(value) } else { Vec::new() };
        if let Some((part, index)) = parts.into_iter().find_map(|part| Some((part, first_unwritten(part, usize::MAX)?)))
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
        self.evaluating.set(false);
        self.sites.export.set(Some(None));
        Ok(BeforeExport { allocations: self.allocations.get() })
    }

    /// Ends that export, whose arguments and result are still held. If it allocated, GNU R could have collected.
    pub fn after_export(&self, h: &Heap, before: BeforeExport, value: Option<Sexp>) {
        self.evaluating.set(false);
        value.inspect(|&x| self.note_obtained(h, x));
        if self.allocations.get() != before.allocations {
            self.collection_point(h);
        }
        self.sites.export.set(None);
    }

    pub fn is_running(&self) -> bool {
        !self.running.borrow().is_empty()
    }

    /// A place where GNU R could have collected.
    pub fn collection_point(&self, h: &Heap) {
        let Some(kinds) = self.running.borrow().last().map(|running| running.kinds) else { return };
        self.check_canaries(|| self.sites.caller());
        if kinds.collect_always() {
            h.forget_lent();
            h.collect();
        }
    }

    /// Told of a value that the routine has been given. If it is shared, it must be the same when the routine returns.
    pub(super) fn note_obtained(&self, h: &Heap, x: Sexp) {
        if self.wants(Kind::SharedMutation)
            && !x.is_null_pointer()
            && x.ty().is_vector()
            && x.references() > 1
            && let Some(running) = self.running.borrow_mut().last_mut()
            && running.borrowed.insert(x)
        {
            running.shared.push(Shared::new(h.preserve(x), "a shared value".into(), self.sites.caller()));
        }
    }
}
