//! The runtime that a thread is running, for code that foreign callers give no handle.
#![allow(unsafe_code)]

use super::Runtime;
use crate::dylib::Loan;
use crate::heap::Heap;
use std::sync::Arc;

/// Makes a runtime current on this thread until it is dropped.
pub struct Entered<'a>(*const Heap, &'a Runtime);

impl Drop for Entered<'_> {
    #[inline]
    fn drop(&mut self) {
        self.1.stack_floor.set(usize::MAX);
        // SAFETY: the runtime that was current before is still borrowed by its own guard.
        unsafe { Heap::make_current(self.0) };
    }
}

/// Makes a runtime current on a thread that one of its libraries has started, until it is dropped.
pub struct Borrowed(Arc<Loan>);

impl Borrowed {
    /// Does nothing on a thread that has a runtime, or that cannot borrow one.
    #[inline(always)]
    pub fn if_needed() -> Option<Self> {
        if Heap::with_current(|heap| heap.is_some()) { None } else { Self::take() }
    }

    #[cold]
    #[inline(never)]
    fn take() -> Option<Self> {
        let loan = Loan::of_this_thread()?;
        // SAFETY: the runtime's own thread waits, with the runtime in its place, until `drop` gives it back.
        unsafe { Heap::make_current(std::ptr::with_exposed_provenance(loan.take()?)) };
        Runtime::if_current(|rt| rt.stack_floor.set(usize::MAX));
        Some(Self(loan))
    }
}

impl Drop for Borrowed {
    #[cold]
    #[inline(never)]
    fn drop(&mut self) {
        Runtime::if_current(|rt| rt.stack_floor.set(usize::MAX));
        // SAFETY: the thread had no runtime before.
        self.0.offer(unsafe { Heap::make_current(std::ptr::null()) }.addr());
    }
}

impl Runtime {
    /// Lends the runtime that this thread is running, if there is one.
    #[inline(always)]
    pub fn with_current<T>(action: impl FnOnce(Option<&Self>) -> T) -> T {
        // SAFETY: only `enter` makes a heap current, and the heap is the first field.
        Heap::with_current(|heap| action(heap.map(|heap| unsafe { &*std::ptr::from_ref(heap).cast::<Self>() })))
    }

    /// What `action` gives for that runtime, if there is one.
    #[inline(always)]
    pub fn if_current<T>(action: impl FnOnce(&Self) -> T) -> Option<T> {
        Self::with_current(|rt| rt.map(action))
    }

    /// Runs `body` with this as the runtime that foreign code on this thread finds. All evaluation is inside one.
    #[inline(always)]
    pub fn entered<T>(&self, body: impl FnOnce() -> T) -> T {
        // SAFETY: the guard is dropped here, so in the right order.
        let _entered = unsafe { self.enter() };
        body()
    }

    /// # Safety
    /// Guards must be dropped in the reverse of the order they were made in. One may be forgotten only if its runtime
    /// never moves or goes.
    #[inline]
    pub unsafe fn enter(&self) -> Entered<'_> {
        self.stack_floor.set(usize::MAX);
        // SAFETY: the guard borrows the runtime for as long as it is current.
        Entered(unsafe { Heap::make_current(std::ptr::from_ref(self).cast()) }, self)
    }
}
