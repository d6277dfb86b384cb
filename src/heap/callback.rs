//! Foreign functions that safe code may call, since whoever made the value vouched for them.

use super::{Heap, Sexp};
use crate::guard::Result;
use std::ffi::c_void;

pub type HandlerCode = unsafe extern "C-unwind" fn(Sexp, *mut c_void) -> Sexp;
pub type FinalizerCode = unsafe extern "C-unwind" fn(Sexp);

/// A C function of one object.
#[derive(Clone, Copy)]
pub struct Callback(Code);

#[derive(Clone, Copy)]
enum Code {
    Handler(HandlerCode, *mut c_void),
    Finalizer(FinalizerCode),
}

impl Callback {
    /// # Safety
    /// The function must take a condition and `data` for as long as the result is kept.
    pub unsafe fn handler(function: HandlerCode, data: *mut c_void) -> Self {
        Self(Code::Handler(function, data))
    }

    /// # Safety
    /// The function must take the key that it is registered for.
    pub unsafe fn finalizer(function: FinalizerCode) -> Self {
        Self(Code::Finalizer(function))
    }

    pub fn address(self) -> usize {
        match self.0 {
            Code::Handler(function, _) => function as usize,
            Code::Finalizer(function) => function as usize,
        }
    }

    pub fn call(self, h: &Heap, x: Sexp) -> Result<()> {
        // SAFETY: the promise of whoever made this.
        h.foreign(move || unsafe {
            match self.0 {
                Code::Handler(function, data) => _ = function(x, data),
                Code::Finalizer(function) => function(x),
            }
        })
    }
}
