//! The process's handlers for faults and single steps.
//!
//! They allocate nothing, take no lock and read no thread-local variable. A fault in a checker's arena is put in a
//! fixed queue and let through, and the checker judges it later. Any other signal goes to the handler that was there.

use super::records::{Fault, reopen};
use super::sites::{DEPTH, Site};
use super::watch::Watch;
use crate::processor::registers::{Interrupted, thread_pointer};
use std::ffi::{c_int, c_void};
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize, Ordering::SeqCst};

const SIGNALS: [c_int; 2] = [libc::SIGSEGV, libc::SIGTRAP];
/// After this many faults that nothing has judged, the code is running away, and is left to crash.
const MOST_UNJUDGED: usize = 2048;
/// Room to walk the stack, and for a crash's handler to read debug information.
const SIGNAL_STACK: usize = 1 << 20;

static PREVIOUS_HANDLERS: [OnceLock<libc::sigaction>; 2] = [const { OnceLock::new() }; 2];
static ARENAS: [Arena; 1024] = [const { Arena::unused() }; 1024];
static ARENAS_USED: AtomicUsize = zero();
static QUEUE: [Queued; 256] = [const { Queued::unused() }; 256];
/// The instruction of the last fault that was passed on.
static CRASH: AtomicUsize = AtomicUsize::new(0);

/// What the handlers know of a checker.
pub struct Arena {
    start: AtomicUsize,
    end: AtomicUsize,
    unjudged: AtomicUsize,
    /// While a routine runs, its thread and what is being watched.
    thread: AtomicUsize,
    watch: AtomicPtr<Watch>,
}

struct Queued {
    is_taken: AtomicBool,
    /// Stored last. It is 0 until the rest is there.
    address: AtomicUsize,
    order: AtomicUsize,
    instruction: AtomicUsize,
    is_write: AtomicBool,
    site: [AtomicUsize; DEPTH],
}

const fn zero() -> AtomicUsize {
    AtomicUsize::new(0)
}

impl Queued {
    const fn unused() -> Self {
        let (is_taken, is_write) = (AtomicBool::new(false), AtomicBool::new(false));
        Self {
            is_taken,
            address: zero(),
            order: zero(),
            instruction: zero(),
            is_write,
            site: [const { zero() }; DEPTH],
        }
    }

    fn take(&self) -> (usize, Fault, Site) {
        let (instruction, is_write) = (self.instruction.load(SeqCst), self.is_write.load(SeqCst));
        let (order, site) = (self.order.load(SeqCst), Site(self.site.each_ref().map(|word| word.load(SeqCst))));
        let address = self.address.swap(0, SeqCst);
        self.is_taken.store(false, SeqCst);
        (order, Fault { address, instruction, is_write }, site)
    }
}

impl Arena {
    const fn unused() -> Self {
        Self {
            start: zero(),
            end: zero(),
            unjudged: zero(),
            thread: zero(),
            watch: AtomicPtr::new(std::ptr::null_mut()),
        }
    }

    /// Takes the faults at these addresses, until `forget`.
    pub fn register(addresses: &Range<usize>) -> Option<&'static Self> {
        // The unwinder sets itself up on its first use, which must not be in a handler.
        Site::beyond(None);
        SIGNALS.iter().zip(&PREVIOUS_HANDLERS).for_each(|(&signal, before)| _ = before.get_or_init(|| install(signal)));
        provide_signal_stack();
        let index =
            ARENAS.iter().position(|arena| arena.start.compare_exchange(0, addresses.start, SeqCst, SeqCst).is_ok())?;
        let arena = &ARENAS[index];
        arena.end.store(addresses.end, SeqCst);
        ARENAS_USED.fetch_max(index + 1, SeqCst);
        Some(arena)
    }

    pub fn forget(&self) {
        self.take_faults();
        self.end.store(0, SeqCst);
        self.start.store(0, SeqCst);
    }

    pub fn holding(address: usize) -> Option<&'static Self> {
        ARENAS[..ARENAS_USED.load(SeqCst)].iter().find(|arena| arena.contains(address))
    }

    #[inline]
    pub fn contains(&self, address: usize) -> bool {
        address < self.end.load(SeqCst) && address >= self.start.load(SeqCst)
    }

    /// Runs `body`, in which this thread's faults may be accesses to what `watch` has closed.
    pub fn watching<T>(&self, watch: &Watch, body: impl FnOnce() -> T) -> T {
        provide_signal_stack();
        self.watch.store(std::ptr::from_ref(watch).cast_mut(), SeqCst);
        let outer = self.thread.swap(thread_pointer(), SeqCst);
        let value = body();
        self.thread.store(outer, SeqCst);
        value
    }

    fn own_watch(&self) -> Option<&Watch> {
        // SAFETY: this thread is inside `watching`, which borrows it.
        (self.thread.load(SeqCst) == thread_pointer()).then(|| unsafe { &*self.watch.load(SeqCst) })
    }

    #[inline]
    pub fn has_faults(&self) -> bool {
        self.unjudged.load(SeqCst) > 0
    }

    /// Oldest first.
    pub fn take_faults(&self) -> Vec<(Fault, Site)> {
        self.unjudged.store(0, SeqCst);
        let own = QUEUE.iter().filter(|queued| self.contains(queued.address.load(SeqCst)));
        let mut faults: Vec<_> = own.map(Queued::take).collect();
        faults.sort_by_key(|fault| fault.0);
        faults.into_iter().map(|(_, fault, site)| (fault, site)).collect()
    }

    /// A full queue drops the fault, since the first ones tell the story. Gives how many were waiting.
    fn enqueue(&self, fault: Fault) -> usize {
        let order = self.unjudged.fetch_add(1, SeqCst);
        if let Some(queued) = QUEUE.iter().find(|queued| !queued.is_taken.swap(true, SeqCst)) {
            let site = Site::beyond(Some(fault.instruction));
            queued.site.iter().zip(site.0).for_each(|(word, address)| word.store(address, SeqCst));
            queued.order.store(order, SeqCst);
            queued.instruction.store(fault.instruction, SeqCst);
            queued.is_write.store(fault.is_write, SeqCst);
            queued.address.store(fault.address, SeqCst);
        }
        order
    }

    /// Says whether the access can now go on.
    fn on_fault(&self, fault: Fault, registers: &mut Interrupted) -> bool {
        let Some(is_notable) = self.own_watch().and_then(|watch| watch.begin_step(fault)) else {
            return self.enqueue(fault) < MOST_UNJUDGED && reopen(fault.address);
        };
        if is_notable {
            self.enqueue(fault);
        }
        registers.trap_after_next_instruction(true);
        true
    }
}

/// Where the code was when a fault last went to the earlier handler.
pub fn last_crash() -> Option<usize> {
    Some(CRASH.load(SeqCst)).filter(|&instruction| instruction != 0)
}

/// The handlers run on the signal stack, so that a stack overflow still reaches the earlier one.
fn install(signal: c_int) -> libc::sigaction {
    // SAFETY: all zeros is an empty action, and the handler has the signature that `SA_SIGINFO` asks for.
    unsafe {
        let (mut previous, sa_flags) = (std::mem::zeroed(), libc::SA_SIGINFO | libc::SA_ONSTACK);
        let action = libc::sigaction { sa_sigaction: on_signal as *const () as usize, sa_flags, ..previous };
        libc::sigaction(signal, &action, &mut previous);
        previous
    }
}

/// Where this thread's handlers run.
pub fn signal_stack() -> Range<usize> {
    // SAFETY: the call only fills in the record, for which all zeros is valid.
    let stack = unsafe {
        let mut stack: libc::stack_t = std::mem::zeroed();
        libc::sigaltstack(std::ptr::null(), &mut stack);
        stack
    };
    stack.ss_sp.addr()..stack.ss_sp.addr() + stack.ss_size
}

fn provide_signal_stack() {
    struct SignalStack(Vec<u8>);
    fn set(ss_sp: *mut u8, ss_flags: c_int) {
        let stack = libc::stack_t { ss_sp: ss_sp.cast(), ss_flags, ss_size: SIGNAL_STACK };
        // SAFETY: the memory has that size, and is kept until it is disabled.
        unsafe { libc::sigaltstack(&stack, std::ptr::null_mut()) };
    }
    impl Drop for SignalStack {
        fn drop(&mut self) {
            set(self.0.as_mut_ptr(), libc::SS_DISABLE);
        }
    }
    thread_local! {
        static STACK: SignalStack = {
            let mut memory = Vec::with_capacity(SIGNAL_STACK);
            set(memory.as_mut_ptr(), 0);
            SignalStack(memory)
        };
    }
    _ = STACK.try_with(|_| ());
}

unsafe extern "C" fn on_signal(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel passes both records, and the C library has an `errno` for each thread.
    let (details, registers, errno) =
        unsafe { (&*info, &mut (*context.cast::<libc::ucontext_t>()).uc_mcontext, &mut *libc::__errno_location()) };
    let (saved_errno, was_sent) = (*errno, details.si_code <= 0);
    let registers = &mut Interrupted(registers);
    let instruction = registers.instruction();
    let is_handled = if was_sent {
        false
    } else if signal == libc::SIGTRAP {
        let was_step = ARENAS[..ARENAS_USED.load(SeqCst)].iter().filter_map(Arena::own_watch).any(Watch::end_step);
        if was_step {
            registers.trap_after_next_instruction(false);
        }
        was_step
    } else {
        // SAFETY: a fault's record has an address.
        let address = unsafe { details.si_addr() } as usize;
        Arena::holding(address).is_some_and(|arena| {
            let fault = Fault { address, instruction, is_write: registers.was_writing() };
            arena.on_fault(fault, registers)
        })
    };
    *errno = saved_errno;
    if !is_handled {
        CRASH.store(instruction, SeqCst);
        // SAFETY: these are the kernel's own arguments.
        unsafe { pass_on(signal, info, context, was_sent) };
        CRASH.store(0, SeqCst);
    }
}

/// Does what the earlier action would have done. If its handler returns, ours is still in place.
///
/// # Safety
/// The arguments must be those of a running handler.
unsafe fn pass_on(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void, was_sent: bool) {
    type Detailed = unsafe extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);
    let Some(previous) = PREVIOUS_HANDLERS[usize::from(signal == libc::SIGTRAP)].get() else { return };
    // SAFETY: the action's flags say which signature its handler has. The kernel restores the mask on return.
    unsafe {
        match previous.sa_sigaction {
            libc::SIG_IGN if was_sent => {}
            libc::SIG_DFL | libc::SIG_IGN => {
                libc::signal(signal, libc::SIG_DFL);
                libc::raise(signal);
            }
            handler => {
                libc::pthread_sigmask(libc::SIG_BLOCK, &previous.sa_mask, std::ptr::null_mut());
                if previous.sa_flags & libc::SA_RESETHAND != 0 {
                    libc::signal(signal, libc::SIG_DFL);
                }
                if previous.sa_flags & libc::SA_SIGINFO != 0 {
                    std::mem::transmute::<usize, Detailed>(handler)(signal, info, context);
                } else {
                    std::mem::transmute::<usize, unsafe extern "C" fn(c_int)>(handler)(signal);
                }
            }
        }
    }
}
