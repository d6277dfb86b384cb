//! The runtime that a thread is running, for code that foreign callers give no handle.
#![allow(unsafe_code)]

use super::Runtime;
use crate::heap::Heap;

/// Makes a runtime current on this thread until it is dropped. Forgetting it is sound only if the runtime never moves
/// or goes.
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

    /// Makes this the runtime that foreign code on this thread finds. Do it before evaluating anything.
    #[inline]
    pub fn enter(&self) -> Entered<'_> {
        self.stack_floor.set(usize::MAX);
        // SAFETY: the guard borrows the runtime for as long as it is current.
        Entered(unsafe { Heap::make_current(std::ptr::from_ref(self).cast()) }, self)
    }
}
