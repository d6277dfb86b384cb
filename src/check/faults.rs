//! Turning a fault in the checker's pages into a finding.

use super::Checker;
use super::contents::{is_canary, set_canary};
use super::pages::{Record, page_size, reopen};
use super::settings::Kind;
use super::signals::Fault;
use super::sites::Site;
use crate::heap::{Sexp, Type};

/// The bytes before a vector's data.
pub const HEADER: usize = 48;
/// Where the attributes are in any object, where the words that only rsub may write start, and where a cell's fields
/// do.
const ATTRIBUTES: usize = 8;
const PRIVATE_WORDS: usize = 16;
const FIELDS: usize = 32;
/// Where `TRUELENGTH` is. R's own binaries read the words before it inline.
const LAST_WORD: usize = 40;

impl Record {
    pub fn describe(&self) -> String {
        match (self.transient, self.ty) {
            (Some(bytes), _) => format!("an R_alloc block of {bytes} bytes"),
            (_, Type::Char) => format!("a CHARSXP of {} bytes", self.object.len() - HEADER - 1),
            (_, ty) if ty.has_data() => {
                format!("a vector of type '{ty}' and length {}", (self.object.len() - HEADER) / ty.element_size())
            }
            _ => "a cons cell or another object that is not a vector".into(),
        }
    }

    fn data_start(&self) -> usize {
        self.transient.map_or(self.object.start + if self.ty.has_data() { HEADER } else { FIELDS }, |bytes| {
            self.object.end - bytes
        })
    }

    /// Whether a package that makes this access has gone before the data.
    fn is_underrun(&self, fault: Fault) -> bool {
        let allowed = match self.transient {
            Some(_) => 0,
            None if fault.is_write => PRIVATE_WORDS,
            None => LAST_WORD,
        };
        let is_allowed = (self.object.start..self.object.start + allowed).contains(&fault.address);
        self.ty.has_data() && fault.address < self.data_start() && !is_allowed
    }

    /// Whether something other than rsub has written just before the data. It is mended, to be found only once.
    fn take_underwrite(&self) -> bool {
        // SAFETY: the record is of a live object.
        let (x, data) = (unsafe { Sexp::from_address(self.object.start) }, self.data_start() as *mut u8);
        match self.transient {
            // SAFETY: a live block, which has a canary before its bytes.
            Some(_) => unsafe { (!is_canary(data)).then(|| set_canary(data)).is_some() },
            None => self.ty.has_data() && x.has_stray_true_len().then(|| x.set_true_len(0)).is_some(),
        }
    }
}

impl Checker {
    /// Judges a fault in the arena, and says whether the access can now go on.
    pub(super) fn on_fault(&self, fault: Fault) -> bool {
        self.judge(fault, || self.sites.beyond(Some(fault.instruction)));
        self.watch.begin_step(fault.address) || reopen(fault.address)
    }

    fn judge(&self, fault: Fault, site: impl Fn() -> Site) {
        let Some(record) = self.pages.find(fault.address) else {
            let problem = "an object was used long after it was collected";
            return self.report(Kind::UnprotectedUse, problem, &[("used at", site())]);
        };
        // The C library's string functions read whole words, from before where they are pointed.
        let is_in_libc = self.sites.is_in_libc(fault.instruction);
        if let Some(died) = record.died {
            return self.report_dead(&record, is_in_libc || fault.address >= record.data_start(), site(), died);
        }
        let is_meant = !self.sites.is_own(fault.instruction) && (fault.is_write || !is_in_libc);
        let problem = if fault.address >= record.object.end {
            format!("{} bytes or more past the end", fault.address + 1 - record.object.end)
        } else if fault.address < record.pages.start || is_meant && record.is_underrun(fault) {
            format!("{} bytes before the start", record.data_start() - fault.address)
        } else {
            let is_contents = fault.address >= record.data_start() || fault.address == record.object.start + ATTRIBUTES;
            if fault.is_write && is_contents && self.watch.wants_write_at(fault.address) {
                self.writes.borrow_mut().insert(record.object.start, site());
                self.watch.drop_at(fault.address);
            }
            return;
        };
        let problem = format!(
            "{} reached {problem} of {}",
            if fault.is_write { "a write" } else { "an access" },
            record.describe()
        );
        self.report(Kind::OutOfBounds, &problem, &[("at", site()), ("allocated at", record.born)]);
    }

    fn report_dead(&self, record: &Record, is_in_data: bool, site: Site, died: Site) {
        let what = record.describe();
        let (kind, problem, ending) = match record.transient {
            Some(_) => (Kind::StalePointer, format!("{what} was used after its release"), "released at"),
            None if is_in_data && record.ty.has_data() => {
                (Kind::StalePointer, format!("a pointer into {what} was used after its collection"), "collected at")
            }
            None => (Kind::UnprotectedUse, format!("{what} was used after its collection"), "collected at"),
        };
        // A pointer outlives its owner for want of a PROTECT too, so that kind reports it when it is on alone.
        let kind = if self.wants(kind) || record.transient.is_some() { kind } else { Kind::UnprotectedUse };
        self.report(kind, &problem, &[("used at", site), ("allocated at", record.born), (ending, died)]);
    }

    /// Looks for what could not be reported when it happened. `site` is where that is being noticed.
    pub(super) fn check_late(&self, site: impl Fn() -> Site) {
        self.pages.faults_of_workers().into_iter().for_each(|(fault, site)| self.judge(fault, || site));
        if let Some(record) =
            self.wants(Kind::OutOfBounds).then(|| self.pages.find_live(Record::take_underwrite)).flatten()
        {
            let problem = format!("a write went before the start of {}", record.describe());
            self.report(Kind::OutOfBounds, &problem, &[("written before", site()), ("allocated at", record.born)]);
        }
    }

    /// Watches for accesses before an array of numbers. Bytes and longer arrays are left open, since they are often
    /// given to the kernel, which fails where a program would fault.
    pub(super) fn watch_start(&self, address: usize) {
        let is_numbers = |ty| matches!(ty, Type::Logical | Type::Integer | Type::Real | Type::Complex);
        if self.watch.is_active()
            && self.wants(Kind::OutOfBounds)
            && let Some(record) = self.pages.find(address)
            && (is_numbers(record.ty) || record.transient.is_some())
            && record.died.is_none()
            && record.pages.len() == page_size()
        {
            self.watch.add(&record, true);
        }
    }
}
