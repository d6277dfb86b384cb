//! Turning a fault in the checker's pages into a finding.

use super::Checker;
use super::pages::Record;
use super::settings::Kind;
use super::sites::Site;
use crate::heap::Type;
use std::ffi::{c_int, c_void};
use std::sync::OnceLock;

/// The bytes before a vector's data.
pub const HEADER: usize = 48;

/// What handled faults before, and gets those that are not the checker's.
static PREVIOUS_HANDLER: OnceLock<libc::sigaction> = OnceLock::new();

/// Installs the handler. It runs on the thread's own stack, since reading debug information needs room.
pub fn catch() {
    // SAFETY: all zeros is an empty action, and the handler has the signature that `SA_SIGINFO` asks for.
    PREVIOUS_HANDLER.get_or_init(|| unsafe {
        let mut previous = std::mem::zeroed();
        let action =
            libc::sigaction { sa_sigaction: on_fault as *const () as usize, sa_flags: libc::SA_SIGINFO, ..previous };
        libc::sigaction(libc::SIGSEGV, &action, &mut previous);
        previous
    });
}

/// These faults come from reads and writes of R objects, never from inside the allocator, so it may allocate.
unsafe extern "C" fn on_fault(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel passes both records.
    let (address, registers) =
        unsafe { ((*info).si_addr() as usize, &(*context.cast::<libc::ucontext_t>()).uc_mcontext) };
    #[cfg(target_arch = "x86_64")]
    let instruction = registers.gregs[libc::REG_RIP as usize] as usize;
    #[cfg(target_arch = "aarch64")]
    let instruction = registers.pc as usize;
    match Checker::current().filter(|checker| checker.pages.contains(address) && checker.pages.reopen(address)) {
        Some(checker) => checker.explain_fault(address, checker.sites.beyond(Some(instruction))),
        None => {
            if let Some(previous) = PREVIOUS_HANDLER.get() {
                // SAFETY: the earlier action is put back, and gets the fault when the instruction is tried again.
                unsafe { libc::sigaction(signal, previous, std::ptr::null_mut()) };
            }
        }
    }
}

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
}

impl Checker {
    fn explain_fault(&self, address: usize, site: Site) {
        let Some(record) = self.pages.find(address) else {
            return self.report(
                Kind::UnprotectedUse,
                "an object was used long after it was collected",
                &[("used at", site)],
            );
        };
        let (what, born) = (record.describe(), ("allocated at", record.born));
        let Some(died) = record.died else {
            let problem =
                format!("an access reached {} bytes or more past the end of {what}", address + 1 - record.object.end);
            return self.report(Kind::OutOfBounds, &problem, &[("at", site), born]);
        };
        let is_in_data = record.ty.has_data() && address >= record.object.start + HEADER;
        let (kind, problem, ending) = match record.transient {
            Some(_) => (Kind::StalePointer, format!("{what} was used after its release"), "released at"),
            None if is_in_data => {
                (Kind::StalePointer, format!("a pointer into {what} was used after its collection"), "collected at")
            }
            None => (Kind::UnprotectedUse, format!("{what} was used after its collection"), "collected at"),
        };
        // A pointer outlives its owner for want of a PROTECT too, so that kind reports it when it is on alone.
        let kind = if self.wants(kind) || record.transient.is_some() { kind } else { Kind::UnprotectedUse };
        self.report(kind, &problem, &[("used at", site), born, (ending, died)]);
    }

    /// Looks for writes just past the end of an object. `site` is where that is being noticed.
    pub(super) fn check_canaries(&self, site: impl Fn() -> Site) {
        if let Some(record) = self.wants(Kind::OutOfBounds).then(|| self.pages.overrun()).flatten() {
            let problem = format!("a write went past the end of {}", record.describe());
            self.report(Kind::OutOfBounds, &problem, &[("written before", site()), ("allocated at", record.born)]);
        }
    }
}
