//! The checking mode, which finds memory bugs in package code. `docs/checking.md` describes what it reports.
//!
//! Objects get pages of their own (`pages`), which turn a stray access into a fault (`faults`). While a routine runs,
//! every export that allocates also collects (`routine`), and some accesses are seen one by one (`watch`). The rest is
//! noticed by checksums (`shared`) and by the API's own tests (`hooks`).

mod contents;
mod faults;
mod hooks;
mod pages;
mod placing;
mod routine;
mod settings;
mod shared;
mod signals;
mod sites;
mod valgrind;
mod watch;

pub use hooks::*;
pub use routine::{BeforeExport, Routine};
pub use valgrind::is_present as is_under_valgrind;

use crate::guard::{Error, Result};
use crate::heap::{Heap, Sexp};
use settings::{Kind, Settings};
use sites::{Site, Sites};
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;

pub struct Checker {
    settings: RefCell<Settings>,
    /// The routine that is running, innermost last.
    running: RefCell<Vec<routine::Running>>,
    pages: pages::Pages,
    watch: watch::Watch,
    /// Where each shared object, by its address, was first written.
    writes: RefCell<HashMap<usize, Site>>,
    /// The strings that the routine has made since its last safe point.
    new_strings: RefCell<Vec<Sexp>>,
    sites: Sites,
    valgrind: valgrind::Blocks,
    /// Whether the evaluator, rather than an export itself, is making objects.
    evaluating: Cell<bool>,
    allocations: Cell<usize>,
    /// How many of R code's small objects have been given pages.
    small_placings: Cell<usize>,
    /// The first line of a finding that has yet to become an error.
    pending: RefCell<Option<String>>,
    findings: Cell<usize>,
    host: &'static dyn Host,
}

/// What the checker needs of the runtime that is current.
pub trait Host {
    /// Shows a finding.
    fn print(&self, finding: &str);
    fn collect(&self);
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
        checker.settings.replace(settings);
        Ok(())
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
                writes: RefCell::default(),
                new_strings: RefCell::default(),
                sites: Sites::new(),
                valgrind: valgrind::Blocks::default(),
                evaluating: Cell::new(false),
                allocations: Cell::new(0),
                small_placings: Cell::new(0),
                pending: RefCell::default(),
                findings: Cell::new(0),
                host,
            })
        });
        Self::of(h).expect("the checker is the only placer")
    }

    /// How many findings there have been, whether or not R code caught their errors.
    pub fn findings(&self) -> usize {
        self.findings.get()
    }

    /// Whether `kind` is checked in the routine that is running.
    fn wants(&self, kind: Kind) -> bool {
        self.running.borrow().last().map_or(self.settings.borrow().kinds, |running| running.kinds).has(kind)
    }

    /// Prints a finding with the places that explain it. Only the first counts until it has become an error.
    #[cold]
    fn report(&self, kind: Kind, problem: &str, places: &[(&str, Site)]) {
        if !self.wants(kind) || self.pending.borrow().is_some() {
            return;
        }
        let routine =
            self.running.borrow().last().map(|running| (running.name.clone(), Site::function(running.address)));
        let mut text = format!("rsub: {}: {problem}", kind.name());
        let places = places.iter().filter_map(|(role, site)| Some((role, site.describe()?)));
        places.for_each(|(role, place)| text += &format!("\n  {role} {place}"));
        if let Some((name, site)) = routine {
            text += &format!("\n  in the routine '{name}', {}", site.describe().unwrap_or_default());
        }
        self.pending.replace(Some(text.lines().take(2).map(str::trim).collect::<Vec<_>>().join(", ")));
        self.findings.set(self.findings.get() + 1);
        self.host.print(&format!("{text}\n  {}\n", kind.advice()));
    }

    /// Fails if there has been a finding since this was last asked.
    fn verdict(&self) -> Result<()> {
        self.pending.take().map_or(Ok(()), |finding| Err(Error::classed(&["rsubCheckError"], finding)))
    }
}
