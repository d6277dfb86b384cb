//! Lending a runtime to a library's own threads, while its routine waits for them in `pthread_join`.
//!
//! Some packages make R objects on such threads, under a lock of their own. GNU R allows that by accident.

use crate::os::lock;
use std::cell::OnceCell;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

/// How long a thread waits for its routine to get to `pthread_join`.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Withheld,
    /// With the address of the runtime's heap.
    Offered(usize),
    Taken,
}

#[derive(Default)]
pub struct Loan {
    state: Mutex<State>,
    changed: Condvar,
}

thread_local! {
    static OF_THIS_THREAD: OnceCell<Arc<Loan>> = const { OnceCell::new() };
}

impl Loan {
    /// Lets this thread, which a library has just started, borrow.
    pub(super) fn admit_this_thread(self: Arc<Self>) {
        OF_THIS_THREAD.with(|own| _ = own.set(self));
    }

    /// The loan that this thread may take, if a library started it.
    pub fn of_this_thread() -> Option<Arc<Self>> {
        OF_THIS_THREAD.try_with(|own| own.get().cloned()).ok()?
    }

    /// Offers the heap at this address while `wait` runs, which must not use it.
    pub(super) fn offer_during<T>(&self, heap: usize, wait: impl FnOnce() -> T) -> T {
        self.offer(heap);
        let result = wait();
        let returned = self.changed.wait_while(lock(&self.state), |state| *state == State::Taken);
        *returned.unwrap_or_else(|poisoned| poisoned.into_inner()) = State::Withheld;
        result
    }

    /// Gives the heap's address, which nobody else uses until it is offered again.
    pub fn take(&self) -> Option<usize> {
        loop {
            let is_out_of_reach = |state: &mut State| !matches!(state, State::Offered(_));
            let (mut state, _) = self.changed.wait_timeout_while(lock(&self.state), PATIENCE, is_out_of_reach).ok()?;
            match *state {
                State::Withheld => return None,
                State::Taken => continue,
                State::Offered(heap) => {
                    *state = State::Taken;
                    return Some(heap);
                }
            }
        }
    }

    pub fn offer(&self, heap: usize) {
        *lock(&self.state) = State::Offered(heap);
        self.changed.notify_all();
    }
}
