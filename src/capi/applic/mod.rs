//! `R_ext/Applic.h`: optimisers, quadrature and least squares.

mod least_squares;
mod newton;
mod optim;
mod quadrature;

use super::prelude::*;

/// Calls a package's function under a guard, on any thread.
#[inline(always)]
fn call_back<T: Copy>(body: impl FnOnce() -> T + Copy) -> Result<T> {
    Runtime::with_current(|current| match current {
        Some(rt) => rt.heap.foreign(body),
        None => crate::guard::call(body),
    })
}
