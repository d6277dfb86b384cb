//! The two crossings between Rust and foreign code.
//!
//! Inside Rust an error is a [`Result`]. Every call out goes through [`call`], which sets a landing point. An export
//! that fails drops its Rust state and then calls [`jump`], so a longjmp only ever skips foreign frames and Rust frames
//! that own nothing.

#[macro_use]
mod error;

pub use error::{Error, Result, contain};

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;

thread_local! {
    static INNERMOST: Cell<*mut c_void> = const { Cell::new(std::ptr::null_mut()) };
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
#[inline]
pub fn call<T: Copy, F: FnOnce() -> T + Copy>(body: F) -> Result<T> {
    unsafe extern "C-unwind" fn run<T, F: FnOnce() -> T + Copy>(data: *mut c_void) {
        // SAFETY: `data` is the pair that `call` keeps on its stack for the duration.
        let (body, result) = unsafe { &mut *data.cast::<(F, MaybeUninit<T>)>() };
        result.write(body());
    }
    let mut state = (body, MaybeUninit::<T>::uninit());
    // SAFETY: `run` matches `state`, and wrote the result unless there was a jump.
    unsafe {
        match rsub_guard_call(INNERMOST.with(Cell::as_ptr), run::<T, F>, (&raw mut state).cast()) {
            0 => Ok(state.1.assume_init()),
            _ => Err(Error::Jump),
        }
    }
}

/// Whether this thread has a guard for [`jump`] to land on.
pub fn is_guarded() -> bool {
    !INNERMOST.get().is_null()
}

/// Jumps to the innermost guard.
///
/// # Safety
/// There must be a guard, and no Rust frame below it may own anything that needs dropping.
pub unsafe fn jump() -> ! {
    // SAFETY: the caller's promise.
    unsafe { rsub_guard_jump(INNERMOST.get()) }
}

/// As [`jump`], but the foreign frames' destructors and cleanups run.
///
/// # Safety
/// As for [`jump`].
pub unsafe fn unwind() -> ! {
    // SAFETY: the caller's promise.
    unsafe { rsub_guard_unwind(INNERMOST.get()) }
}
