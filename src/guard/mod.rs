//! The two crossings between Rust and foreign code.
//!
//! Inside Rust an error is a [`Result`]. Every call out goes through [`call`], which sets a landing point. An export
//! that fails drops its Rust state and then calls [`jump`], so a longjmp only ever skips foreign frames and Rust frames
//! that own nothing.

#[macro_use]
mod error;
mod exceptions;

pub use error::{Error, Result, contain};
pub use exceptions::catching;

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;

/// What foreign code on a thread finds. It is one variable, since a shared library pays a call for each.
pub struct Thread {
    innermost: Cell<*mut c_void>,
    /// The heap of the runtime that the thread is running, or null.
    heap: Cell<*const ()>,
}

impl Thread {
    #[inline(always)]
    pub fn heap(&self) -> *const () {
        self.heap.get()
    }

    /// Where that is kept, for generated code to read.
    pub fn heap_address(&self) -> usize {
        self.heap.as_ptr().addr()
    }

    /// Gives the one that it replaces.
    ///
    /// # Safety
    /// `heap` must be null, or a heap that stays where it is until it has been replaced.
    #[inline(always)]
    pub unsafe fn replace_heap(&self, heap: *const ()) -> *const () {
        self.heap.replace(heap)
    }
}

thread_local! {
    static THREAD: Thread =
        const { Thread { innermost: Cell::new(std::ptr::null_mut()), heap: Cell::new(std::ptr::null()) } };
}

#[inline(always)]
pub fn with_thread<T>(action: impl FnOnce(&Thread) -> T) -> T {
    THREAD.with(action)
}

fn innermost() -> *mut c_void {
    with_thread(|thread| thread.innermost.get())
}

unsafe extern "C-unwind" {
    fn rsub_guard_call(
        innermost: *mut *mut c_void,
        body: unsafe extern "C-unwind" fn(*mut c_void),
        data: *mut c_void,
    ) -> c_int;
    fn rsub_guard_jump(guard: *mut c_void) -> !;
    fn rsub_guard_unwind(guard: *mut c_void) -> !;
}

/// Calls foreign code, giving `Error::Jump` if it left through [`jump`].
///
/// `body` must do nothing but make the call: its frame is skipped by a jump. `Copy` keeps it from owning anything.
#[inline(always)]
pub fn call<T: Copy, F: FnOnce() -> T + Copy>(body: F) -> Result<T> {
    unsafe extern "C-unwind" fn run<T, F: FnOnce() -> T + Copy>(data: *mut c_void) {
        // SAFETY: `data` is the pair that `call` keeps on its stack for the duration.
        let (body, result) = unsafe { &mut *data.cast::<(F, MaybeUninit<T>)>() };
        result.write(body());
    }
    let mut state = (body, MaybeUninit::<T>::uninit());
    // SAFETY: `run` matches `state`, and wrote the result unless there was a jump.
    unsafe {
        match rsub_guard_call(with_thread(|thread| thread.innermost.as_ptr()), run::<T, F>, (&raw mut state).cast()) {
            0 => Ok(state.1.assume_init()),
            _ => Err(Error::Jump),
        }
    }
}

/// Whether this thread has a guard for [`jump`] to land on.
pub fn is_guarded() -> bool {
    !innermost().is_null()
}

/// Jumps to the innermost guard.
///
/// # Safety
/// There must be a guard, and no Rust frame below it may own anything that needs dropping.
pub unsafe fn jump() -> ! {
    // SAFETY: the caller's promise.
    unsafe { rsub_guard_jump(innermost()) }
}

/// As [`jump`], but the foreign frames' destructors and cleanups run.
///
/// # Safety
/// As for [`jump`].
pub unsafe fn unwind() -> ! {
    // SAFETY: the caller's promise.
    unsafe { rsub_guard_unwind(innermost()) }
}
