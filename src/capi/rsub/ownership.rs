//! Which thread a runtime belongs to.

use crate::processor::registers::thread_pointer;
use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

const NOBODY: usize = 0;

/// The identity of the thread that may use a runtime.
#[derive(Default)]
pub struct Owner(Arc<AtomicUsize>);

/// A thread that ends gives its runtimes up, or they could never be closed, and a new thread could inherit them.
struct Owned(Vec<Arc<AtomicUsize>>);

thread_local! {
    static OWNED: RefCell<Owned> = const { RefCell::new(Owned(Vec::new())) };
}

impl Drop for Owned {
    fn drop(&mut self) {
        for owner in &self.0 {
            _ = owner.compare_exchange(thread_pointer(), NOBODY, Ordering::Release, Ordering::Relaxed);
        }
    }
}

impl Owner {
    #[inline]
    pub fn is_this_thread(&self) -> bool {
        self.0.load(Ordering::Relaxed) == thread_pointer()
    }

    /// Makes this thread the owner, if there is none.
    pub fn take(&self) -> bool {
        let is_taken = self.0.compare_exchange(NOBODY, thread_pointer(), Ordering::Acquire, Ordering::Relaxed).is_ok();
        // SAFETY: the call takes nothing. The first thread keeps its runtimes for the handlers that `exit` runs.
        if is_taken && unsafe { libc::gettid() } as u32 != std::process::id() {
            _ = OWNED.try_with(|owned| owned.borrow_mut().0.push(self.0.clone()));
        }
        is_taken
    }

    /// Only the owner may do this.
    pub fn give_up(&self) {
        _ = OWNED.try_with(|owned| owned.borrow_mut().0.retain(|owner| !Arc::ptr_eq(owner, &self.0)));
        self.0.store(NOBODY, Ordering::Release);
    }
}
