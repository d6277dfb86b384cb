//! What is checked around a routine and around each export that it calls.

use super::Checker;
use super::budget::{Account, PART_COST, Rarity, STEP_COST};
use super::contents::{first_unwritten, parts_of};
use super::settings::{Kind, Kinds};
use super::shared::{Role, Shared};
use super::sites::Site;
use super::watch::GLANCE;
use crate::guard::{Result, contain};
use crate::heap::{Env, Heap, Known, PROTECT_LIMIT, Sexp};
use crate::os::stack_position;

/// Foreign code that is about to be called.
pub struct Routine<'a> {
    pub name: &'a str,
    pub address: usize,
    /// The objects that it is given and must not change.
    pub arguments: &'a [Sexp],
    /// The frame of the R function that calls it.
    pub wrapper: Option<Env>,
}

#[derive(Default)]
pub(super) struct Running {
    pub name: String,
    pub address: usize,
    /// The code of its library.
    pub code: std::ops::Range<usize>,
    /// None for the routine of a package that is not checked.
    pub kinds: Kinds,
    /// Whether this call gets the checks that cost time in proportion to its arguments and its value.
    pub is_sampled: bool,
    /// The depth of the protect stack when it was called, and where each of its own entries was made.
    pub depth: usize,
    pub protections: Vec<Site>,
    pub shared: Shared,
    /// Where the C stack was when it was called, and where its pages start.
    pub stack: usize,
    pub first_page: usize,
    /// How many pages and probes it has had, and how many more a rare place has earned.
    pub attended: u32,
    pub aftermath: u32,
}

/// The state before an export, for [`Checker::after_export`].
pub struct BeforeExport {
    allocations: u64,
}

impl Routine<'_> {
    /// Whether anything but the wrapper holds the argument `x`. A setter is given its object to change.
    fn shares(&self, h: &Heap, x: Sexp) -> bool {
        let is_private = |stored: Sexp| match stored.as_promise() {
            Some(given) => given.value() == Some(x) && (x.references() == 1 || stored.expression().is(Known::Tmp)),
            None => stored == x && x.references() == 1,
        };
        let frame = self.wrapper.filter(|&frame| frame != h.global_env);
        x.references() > 0
            && !frame.is_some_and(|frame| h.bindings(frame).iter().any(|local| is_private(local.stored())))
    }
}

impl Checker {
    /// Runs `body`, which calls `routine`. A finding becomes its error.
    pub fn around(&self, h: &Heap, routine: &Routine, body: impl FnOnce() -> Result<Sexp>) -> Result<Sexp> {
        let (address, is_nested) = (routine.address, self.is_running());
        self.libraries.refresh();
        let library = self.library_of(address).inspect(|library| self.allocators.prepare(library));
        let is_checked = library.as_ref().is_none_or(|library| library.is_checked);
        if !is_checked && !is_nested {
            return body();
        }
        self.judge_faults();
        self.share_new_strings();
        if !is_nested && self.settings.borrow().renews_allowance {
            self.budget.renew();
        }
        let kinds = if is_checked { self.settings.borrow().kinds_in(routine.name) } else { Kinds::default() };
        let rarity = self.budget.rarity(address);
        let is_rare = is_checked && rarity > Rarity::Common;
        let is_sampled = is_checked && self.budget.allows(Account::Calls, rarity);
        if is_checked {
            self.note_reached(routine.name, address);
        }
        let (depth, outer_floor, outer_site) = (h.protect_depth(), h.protect_floor(), self.export.0.take());
        if kinds.collect_always() && self.budget.allows(Account::Exports, rarity) {
            // R code could have collected since the last routine, which may have kept something.
            self.watch.paused(|| self.bury_unreachable(h, 0, is_rare));
        }
        let (name, stack, first_page) = (routine.name.to_owned(), stack_position(), self.pages.next_address());
        let code = library.map_or(0..0, |library| library.loaded.segment.clone());
        let running =
            Running { name, address, code, kinds, is_sampled, depth, stack, first_page, ..Running::default() };
        self.running.borrow_mut().push(running);
        if !is_nested && is_sampled && self.budget.allows(Account::Steps, rarity) {
            self.watch
                .begin(address, GLANCE.max((self.budget.left(Account::Steps, Rarity::Common) / STEP_COST) as usize));
        }
        let run = || self.run_routine(h, routine, is_nested, body);
        let result = match self.pages.arena() {
            Some(arena) => arena.watching(&self.watch, run),
            None => run(),
        };
        if let Ok(value) = result {
            self.check_return(h, routine, value);
        }
        self.leave_blocks(first_page, result.is_err());

        let ended = self.running.borrow_mut().pop();
        ended.into_iter().for_each(|ended| ended.shared.release());
        if !is_nested {
            self.writes.take();
        }
        h.set_protect_bounds(outer_floor, if is_nested { 0 } else { PROTECT_LIMIT });
        h.watch_safe_points(is_nested);
        self.export.0.set(outer_site);
        self.evaluating.set(is_nested);
        let verdict = self.verdict();
        result.and_then(|value| verdict.and(Ok(value)))
    }

    fn run_routine(
        &self,
        h: &Heap,
        routine: &Routine,
        is_nested: bool,
        body: impl FnOnce() -> Result<Sexp>,
    ) -> Result<Sexp> {
        self.watch.pause(true);
        if self.is_sampled() {
            h.constants().for_each(|constant| self.share(constant, Role::Constant));
            for (position, &x) in (1..).zip(routine.arguments) {
                routine.shares(h, x).then(|| self.share(x, Role::Argument(position)));
                self.watch_start(x.address());
            }
        }
        h.set_protect_bounds(if self.wants(Kind::ProtectImbalance) { h.protect_depth() } else { 0 }, 0);
        h.watch_safe_points(true);
        self.evaluating.set(false);
        self.watch.pause(false);
        let result = contain(body);
        self.watch.pause(true);
        if !is_nested {
            self.budget.charge(Account::Steps, self.watch.end(routine.address) as u64 * STEP_COST);
        }
        // Reading the value faults if it has been collected.
        _ = result.as_ref().map(|value| std::hint::black_box(value.ty()));
        self.judge_faults();
        self.share_new_strings();
        result
    }

    pub(super) fn born(&self, x: Sexp) -> (&'static str, Site) {
        ("allocated at", self.pages.find(x.address()).map(|record| record.born).unwrap_or_default())
    }

    fn check_return(&self, h: &Heap, routine: &Routine, value: Sexp) {
        let running = self.running.borrow();
        let Some(running) = running.last() else { return };
        let depth = running.depth;
        if h.protect_depth() != depth {
            let left =
                running.protections.iter().take(h.protect_depth().saturating_sub(depth).min(super::MOST_PROTECTIONS));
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
        if !running.is_sampled {
            return;
        }
        self.check_late(running.first_page, Site::default);
        let arguments = routine.arguments.iter().filter_map(|x| self.pages.find(x.address()));
        arguments.filter(|record| !record.is_dead).for_each(|record| self.check_start(&record, Site::default));
        self.check_shared(running.shared.parts.keys().copied());
        // An environment that R code made may be anyone's.
        let is_own = |x: Sexp| x.references() <= 1 && self.born(x).1.is_known();
        let parts = if self.wants(Kind::Uninitialised) { parts_of(value, is_own) } else { Vec::new() };
        self.charge_for_parts(&parts);
        if let Some((part, index)) =
            parts.into_iter().find_map(|part| Some((part, first_unwritten(part, 0..usize::MAX)?)))
        {
            self.report_unwritten(part, &format!("element {index} of a returned vector"), Site::default());
        }
    }

    /// Each is found, and its data is read.
    pub(super) fn charge_for_parts(&self, parts: &[Sexp]) {
        let bytes: usize = parts.iter().filter(|x| x.ty().has_data()).map(|x| x.len() * x.ty().element_size()).sum();
        self.budget.charge(Account::Calls, PART_COST * (parts.len() as u64 + 1) + bytes as u64 / 4);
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
        self.export.0.set(Some(None));
        Ok(BeforeExport { allocations: self.budget.allocations.get() })
    }

    /// Ends that export, whose arguments and result are still held. If it allocated or evaluated a call, GNU R could
    /// have collected.
    pub fn after_export(&self, h: &Heap, before: BeforeExport, value: Option<Sexp>) {
        if self.evaluating.replace(false) || self.budget.allocations.get() != before.allocations {
            self.collection_point(h);
        }
        value.inspect(|x| self.watch_start(x.address()));
        self.export.0.set(None);
        self.watch.pause(false);
    }

    pub fn is_running(&self) -> bool {
        !self.running.borrow().is_empty()
    }

    /// Whether the innermost routine is one that is checked.
    #[inline]
    pub(super) fn is_checking(&self) -> bool {
        self.running.borrow().last().is_some_and(|running| running.kinds.is_any())
    }

    pub(super) fn is_sampled(&self) -> bool {
        self.running.borrow().last().is_some_and(|running| running.is_sampled)
    }
}
