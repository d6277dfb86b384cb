//! The checking mode, which finds memory bugs in package code. `docs/checking.md` describes what it reports.
//!
//! Objects and blocks get pages of their own (`pages`, `blocks`, `allocators`), which turn a stray access into a fault
//! (`signals`, `faults`). While a routine runs (`routine`), an export that allocates buries what is unreachable
//! (`collecting`), and some accesses are seen one by one (`watch`). The rest is noticed by checksums (`shared`) and by
//! the API's own tests (`hooks`). Hot code is sampled (`budget`, `call_sites`). `leaks` come last.

mod allocators;
mod blocks;
mod budget;
mod call_sites;
mod collecting;
mod contents;
mod faults;
mod findings;
mod hooks;
mod leaks;
mod libraries;
mod pages;
mod placing;
mod records;
mod routine;
mod settings;
mod shared;
mod signals;
mod sites;
mod valgrind;
mod watch;

pub use blocks::{allocate_block, free_block, pointed_to, resize_block};
pub use hooks::*;
pub use placing::Purpose;
pub use routine::{BeforeExport, Routine};
pub use valgrind::is_present as is_under_valgrind;

use crate::guard::Result;
use crate::heap::{Heap, Sexp};
use settings::{Kind, Settings};
use sites::{ExportSite, Site};
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;

pub struct Checker {
    settings: RefCell<Settings>,
    /// The routine that is running, innermost last.
    running: RefCell<Vec<routine::Running>>,
    pages: pages::Pages,
    watch: watch::Watch,
    budget: budget::Budget,
    libraries: libraries::Libraries,
    allocators: allocators::Allocators,
    call_sites: call_sites::CallSites,
    orphans: leaks::Orphans,
    findings: findings::Findings,
    /// Where each shared object, by its address, was first written.
    writes: RefCell<HashMap<usize, Site>>,
    /// The strings that the routine has made since its last safe point.
    new_strings: RefCell<Vec<Sexp>>,
    export: ExportSite,
    valgrind: valgrind::Blocks,
    /// Whether the evaluator, rather than an export itself, is making objects.
    evaluating: Cell<bool>,
    purpose: Cell<placing::Purpose>,
    host: &'static dyn Host,
}

/// What the checker needs of the runtime that is current.
pub trait Host {
    /// Shows a finding.
    fn print(&self, finding: &str);
    /// As `Heap::probe`.
    fn probe(&self, suspects: &mut Vec<Sexp>, is_full: bool) -> usize;
    fn collect(&self);
    fn collect_and_finalize(&self);
    /// The file and line of the innermost few statements of R code that have source references.
    fn running_lines(&self) -> Vec<String>;
    /// Whether the running R code is a test's or is in a package that `is_checked`. R's own packages count as their
    /// callers.
    fn runs_for(&self, is_checked: &dyn Fn(&str) -> bool) -> bool;
}

impl Checker {
    #[inline(always)]
    pub fn of(h: &Heap) -> Option<&Self> {
        (h.placer()? as &dyn Any).downcast_ref()
    }

    #[inline(always)]
    fn with_current<T>(action: impl FnOnce(Option<&Self>) -> T) -> T {
        Heap::with_current(|h| action(h.and_then(Self::of)))
    }

    /// Turns on the checks in `list`, in place of any earlier ones.
    pub fn enable(h: &Heap, list: &str, host: &'static dyn Host) -> Result<()> {
        let settings = Settings::parse(list)?;
        let checker = Self::install(h, host);
        if settings.needs_pages() {
            checker.pages.prepare()?;
        }
        checker.budget.is_unlimited.set(settings.is_exhaustive);
        checker.settings.replace(settings);
        Ok(())
    }

    /// Has findings appended to `log`, and the code go on where it can, in place of a message and an error.
    pub fn log_to(&self, log: std::fs::File) {
        self.budget.first_allowance.set(budget::SUITE_ALLOWANCE);
        self.findings.log.replace(Some(log));
        if let Some(addresses) = self.pages.addresses() {
            self.findings.append(serde_json::json!({"pages": [addresses.start, addresses.end]}));
        }
    }

    /// Lays objects out for valgrind or AddressSanitizer, at a level from 1 to 3.
    pub fn enable_valgrind(h: &Heap, level: u8, host: &'static dyn Host) {
        Self::install(h, host).valgrind.level.set(level);
    }

    fn install<'h>(h: &'h Heap, host: &'static dyn Host) -> &'h Self {
        crate::dylib::bypass_stand_in();
        h.install_placer(|| {
            Box::new(Self {
                settings: RefCell::default(),
                running: RefCell::default(),
                pages: pages::Pages::default(),
                watch: watch::Watch::default(),
                budget: budget::Budget::default(),
                libraries: libraries::Libraries::default(),
                allocators: allocators::Allocators::default(),
                call_sites: call_sites::CallSites::default(),
                orphans: leaks::Orphans::default(),
                findings: findings::Findings::default(),
                writes: RefCell::default(),
                new_strings: RefCell::default(),
                export: ExportSite::default(),
                valgrind: valgrind::Blocks::default(),
                evaluating: Cell::new(false),
                purpose: Cell::default(),
                host,
            })
        });
        Self::of(h).expect("the checker is the only placer")
    }

    /// Whether `kind` is checked in the routine that is running.
    fn wants(&self, kind: Kind) -> bool {
        self.running.borrow().last().map_or(self.settings.borrow().kinds, |running| running.kinds).has(kind)
    }
}
