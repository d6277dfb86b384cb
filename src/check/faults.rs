//! Turning a fault in the checker's pages into a finding.

use super::Checker;
use super::contents::{is_canary, set_canary};
use super::records::{Allocator, Content, Death, Fault, HEADER, Record};
use super::settings::Kind;
use super::sites::{Site, is_in_libc, is_own};
use crate::heap::{Heap, Sexp, Type};
use crate::processor::page_size;

/// Where the attributes are in any object, where the words that only rsub may write start, and where a cell's fields
/// do.
const ATTRIBUTES: usize = 8;
const PRIVATE_WORDS: usize = 16;
const FIELDS: usize = 32;
/// Where `TRUELENGTH` is. R's own binaries read the words before it inline.
const LAST_WORD: usize = 40;

/// How many of a routine's newest objects are searched for a write just before them.
const SEARCHED: usize = 64;

impl Record {
    pub fn describe(&self) -> String {
        match self.content {
            Content::Transient(bytes) => format!("an R_alloc block of {bytes} bytes"),
            Content::Block(bytes, Allocator::R) => format!("an R_Calloc block of {bytes} bytes"),
            Content::Block(bytes, Allocator::Malloc) => format!("a block of {bytes} bytes from malloc"),
            Content::Block(bytes, Allocator::New) => format!("a block of {bytes} bytes from new"),
            Content::Object(bytes, Type::Char) => format!("a CHARSXP of {} bytes", bytes - HEADER - 1),
            Content::Object(_, ty) if ty.has_data() => {
                format!("a vector of type '{ty}' and length {}", (self.object.len() - HEADER) / ty.element_size())
            }
            Content::Object(..) => "a cons cell or another object that is not a vector".into(),
        }
    }

    pub fn data_start(&self) -> usize {
        match self.content {
            Content::Object(_, ty) => self.object.start + if ty.has_data() { HEADER } else { FIELDS },
            Content::Transient(bytes) | Content::Block(bytes, _) => self.object.end - bytes,
        }
    }

    /// The C library reads in aligned runs of this many bytes, so an access to an object may start outside it.
    fn is_near(&self, address: usize) -> bool {
        const RUN: usize = 128;
        (self.object.start - RUN..self.object.end + RUN).contains(&address)
    }

    /// Whether package code that makes this access has gone before the data.
    pub fn is_underrun(&self, fault: Fault) -> bool {
        let allowed = match self.content {
            Content::Object(_, ty) if !ty.has_data() => return false,
            Content::Object(..) if fault.is_write => PRIVATE_WORDS,
            Content::Object(..) => LAST_WORD,
            _ => 0,
        };
        // The C library's string functions read whole words, from before where they are pointed.
        let is_meant = !is_own(fault.instruction) && (fault.is_write || !is_in_libc(fault.instruction));
        let is_allowed = (self.object.start..self.object.start + allowed).contains(&fault.address);
        is_meant && fault.address < self.data_start() && !is_allowed
    }

    /// Whether the access writes the object's elements or attributes.
    pub fn is_change(&self, fault: Fault) -> bool {
        fault.is_write && (fault.address >= self.data_start() || fault.address == self.object.start + ATTRIBUTES)
    }

    /// Whether something other than rsub has written just before the data. It is mended, to be found only once.
    fn take_underwrite(&self) -> bool {
        let data = self.data_start() as *mut u8;
        match self.content {
            Content::Object(_, ty) => {
                // SAFETY: the record is of a live object.
                let x = unsafe { Sexp::from_address(self.object.start) };
                ty.has_data() && x.has_stray_true_len().then(|| x.set_true_len(0)).is_some()
            }
            // SAFETY: a live block, which has a canary before its bytes.
            _ => unsafe { (!is_canary(data)).then(|| set_canary(data)).is_some() },
        }
    }
}

impl Checker {
    /// Judges the faults that the signal handler has let through.
    #[inline]
    pub(super) fn judge_faults(&self) {
        if let Some(arena) = self.pages.arena().filter(|arena| arena.has_faults()) {
            self.watch.paused(|| arena.take_faults().into_iter().for_each(|(fault, site)| self.judge(fault, site)));
        }
    }

    #[cold]
    fn judge(&self, fault: Fault, site: Site) {
        let record = self.pages.find(fault.address);
        let is_wild = match &record {
            Some(record) => record.is_dead && !record.is_near(fault.address),
            None => !self.pages.may_have_held(fault.address),
        };
        if is_wild {
            return self.report(Kind::OutOfBounds, "an access went far outside every live object", &[("at", site)]);
        }
        let Some(record) = record else {
            let problem = "an object was used long after it was collected, or an index is far out of range";
            self.report(Kind::UnprotectedUse, problem, &[("used at", site)]);
            return self.findings.end_routine(format!("rsub: {problem}"));
        };
        if let Some(died) = record.died() {
            let is_in_data = is_in_libc(fault.instruction) || fault.address >= record.data_start();
            self.report_dead(&record, is_in_data, site, died.site);
            return self.revive(&record, died);
        }
        let problem = if fault.address >= record.object.end {
            format!("{} bytes or more past the end", fault.address + 1 - record.object.end)
        } else if fault.address < record.pages.start || record.is_underrun(fault) {
            format!("{} bytes before the start", record.data_start() - fault.address)
        } else {
            if record.is_change(fault) {
                self.writes.borrow_mut().entry(record.object.start).or_insert(site);
            }
            return;
        };
        let access = if fault.is_write { "a write" } else { "an access" };
        let problem = format!("{access} reached {problem} of {}", record.describe());
        self.report(Kind::OutOfBounds, &problem, &[("at", site), ("allocated at", record.born)]);
    }

    fn report_dead(&self, record: &Record, is_in_data: bool, site: Site, died: Site) {
        let what = record.describe();
        let (kind, problem, ending) = match record.content {
            Content::Transient(_) => (Kind::StalePointer, format!("{what} was used after its release"), "released at"),
            Content::Block(..) => (Kind::StalePointer, format!("{what} was used after it was freed"), "freed at"),
            // A pointer outlives its owner for want of a PROTECT too, so that kind reports it when it is on alone.
            Content::Object(_, ty) if is_in_data && ty.has_data() => {
                let kind = if self.wants(Kind::StalePointer) { Kind::StalePointer } else { Kind::UnprotectedUse };
                (kind, format!("a pointer into {what} was used after its collection"), "collected at")
            }
            Content::Object(..) => {
                (Kind::UnprotectedUse, format!("{what} was used after its collection"), "collected at")
            }
        };
        self.report(kind, &problem, &[("used at", site), ("allocated at", record.born), (ending, died)]);
    }

    /// Brings a dead object back with all that it holds, so that the code can go on. Too late for that, it stops.
    fn revive(&self, record: &Record, died: Death) {
        Heap::with_current(|h| match h {
            _ if !matches!(record.content, Content::Object(..)) => {}
            Some(h) if h.usage().collections == died.collections => {
                let mut pending = vec![record.object.start];
                while let Some(address) = pending.pop() {
                    let parts = self.pages.revive(address).map(|x| h.take_back(x)).unwrap_or_default();
                    pending.extend(parts.into_iter().map(Sexp::address));
                }
            }
            _ => self.findings.end_routine(format!("rsub: {} was used after its collection", record.describe())),
        })
    }

    /// Looks for what could not be reported when it happened, in the objects from the address `start` on. `site` is
    /// where that is being noticed.
    pub(super) fn check_late(&self, start: usize, site: impl Fn() -> Site) {
        self.judge_faults();
        if self.wants(Kind::OutOfBounds)
            && let Some(record) = self.pages.find_recent(start, SEARCHED, Record::take_underwrite)
        {
            self.report_underwrite(&record, site());
        }
    }

    /// The same for one live object or block.
    pub(super) fn check_start(&self, record: &Record, site: impl Fn() -> Site) {
        if record.take_underwrite() {
            self.report_underwrite(record, site());
        }
    }

    fn report_underwrite(&self, record: &Record, site: Site) {
        let problem = format!("a write went before the start of {}", record.describe());
        self.report(Kind::OutOfBounds, &problem, &[("written before", site), ("allocated at", record.born)]);
    }

    /// Watches for accesses before an array. The kernel fails on a closed page where a program would fault, so data
    /// on that page is watched only if it is numbers, and if it is short or its library calls for no transfers.
    pub(super) fn watch_start(&self, address: usize) {
        if self.watch.is_active()
            && self.wants(Kind::OutOfBounds)
            && let Some(record) = self.pages.find(address).filter(|record| !record.is_dead)
        {
            let (is_array, is_numbers) = match record.content {
                Content::Object(_, ty) => {
                    (ty.has_data(), matches!(ty, Type::Logical | Type::Integer | Type::Real | Type::Complex))
                }
                _ => (true, true),
            };
            let library = self.running.borrow().last().and_then(|running| self.library_of(running.address));
            let is_short = record.pages.len() == page_size() && !matches!(record.content, Content::Block(..));
            let is_harmless = || is_short || library.is_some_and(|code| !code.transfers_memory());
            if is_array && self.settings.borrow().guards_front || is_numbers && is_harmless() {
                self.watch.add(&record, true);
            }
        }
    }
}
