//! The runtime that a thread is running, for code that foreign callers give no handle.
#![allow(unsafe_code)]

use super::Runtime;
use crate::heap::Heap;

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
