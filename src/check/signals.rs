//! The process's handlers for faults and single steps, which find the checker that each belongs to.

use super::Checker;
use super::sites::{Site, Sites};
use std::ffi::{c_int, c_void};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

const SIGNALS: [c_int; 2] = [libc::SIGSEGV, libc::SIGTRAP];

/// What handled those before, and gets the ones that are not a checker's.
static PREVIOUS_HANDLERS: OnceLock<[libc::sigaction; 2]> = OnceLock::new();
/// Each checker's addresses, with the faults that threads without a runtime have left for it.
static CHECKED_ARENAS: Mutex<Vec<Arena>> = Mutex::new(Vec::new());

type Arena = (Range<usize>, Vec<(Fault, Site)>);

#[derive(Clone, Copy)]
pub struct Fault {
    pub address: usize,
    pub instruction: usize,
    pub is_write: bool,
}

fn arenas() -> MutexGuard<'static, Vec<Arena>> {
    CHECKED_ARENAS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Takes the faults in `arena`. The handlers run on the thread's own stack, since reading debug information needs room.
pub fn catch(arena: Range<usize>) {
    arenas().push((arena, Vec::new()));
    // SAFETY: all zeros is an empty action, and the handler has the signature that `SA_SIGINFO` asks for.
    let install = |signal| unsafe {
        let mut previous = std::mem::zeroed();
        let action =
            libc::sigaction { sa_sigaction: on_signal as *const () as usize, sa_flags: libc::SA_SIGINFO, ..previous };
        libc::sigaction(signal, &action, &mut previous);
        previous
    };
    PREVIOUS_HANDLERS.get_or_init(|| SIGNALS.map(install));
}

pub fn forget(arena: &Range<usize>) {
    arenas().retain(|(known, _)| known != arena);
}

pub fn faults_of_workers(arena: &Range<usize>) -> Vec<(Fault, Site)> {
    arenas().iter_mut().find(|(known, _)| known == arena).map(|(_, faults)| std::mem::take(faults)).unwrap_or_default()
}

/// Lets a worker's access through, to be judged by the thread that owns the arena.
fn leave_for_owner(fault: Fault) -> bool {
    let mut arenas = arenas();
    let Some((_, faults)) = arenas.iter_mut().find(|(arena, _)| arena.contains(&fault.address)) else { return false };
    faults.push((fault, Sites::new().beyond(Some(fault.instruction))));
    super::pages::reopen(fault.address)
}

/// These faults come from reads and writes of R objects, never from inside the allocator, so it may allocate.
unsafe extern "C" fn on_signal(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    Checker::with_current(|current| {
        // SAFETY: the kernel passes both records.
        let (address, registers) =
            unsafe { ((*info).si_addr() as usize, &mut (*context.cast::<libc::ucontext_t>()).uc_mcontext) };
        let is_handled = match current {
            checker if signal == libc::SIGTRAP => {
                set_stepping(registers, false) && checker.is_some_and(|checker| checker.watch.end_step())
            }
            Some(checker) if checker.pages.contains(address) => {
                let is_open = checker.on_fault(fault(address, registers));
                set_stepping(registers, checker.watch.is_stepping());
                is_open
            }
            _ => leave_for_owner(fault(address, registers)),
        };
        if !is_handled && let Some(previous) = PREVIOUS_HANDLERS.get() {
            // SAFETY: the earlier action is put back. A fault comes again when its instruction is retried; a trap does
            // not.
            unsafe {
                libc::sigaction(signal, &previous[usize::from(signal == libc::SIGTRAP)], std::ptr::null_mut());
                (signal == libc::SIGTRAP).then(|| libc::raise(signal));
            }
        }
    })
}

fn fault(address: usize, registers: &libc::mcontext_t) -> Fault {
    #[cfg(target_arch = "x86_64")]
    let (instruction, is_write) =
        (registers.gregs[libc::REG_RIP as usize] as usize, registers.gregs[libc::REG_ERR as usize] & 2 != 0);
    #[cfg(target_arch = "aarch64")]
    let (instruction, is_write) = (registers.pc as usize, false);
    Fault { address, instruction, is_write }
}

/// Sets the flag that traps after one instruction, and gives what it was.
#[cfg(target_arch = "x86_64")]
fn set_stepping(registers: &mut libc::mcontext_t, on: bool) -> bool {
    const TRAP_FLAG: i64 = 0x100;
    let flags = &mut registers.gregs[libc::REG_EFL as usize];
    std::mem::replace(flags, if on { *flags | TRAP_FLAG } else { *flags & !TRAP_FLAG }) & TRAP_FLAG != 0
}

#[cfg(not(target_arch = "x86_64"))]
fn set_stepping(_: &mut libc::mcontext_t, _: bool) -> bool {
    false
}
