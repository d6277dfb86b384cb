//! What long computations call now and then. On a worker thread they do nothing.

use crate::capi::prelude::*;

entry! {
    /// Signals an interrupt if one has been asked for.
    leaf fn R_CheckUserInterrupt() { Runtime::with_current(|rt| rt.map_or(Ok(()), Runtime::check_interrupt)) }
    /// Raises an error if the C stack is nearly full.
    leaf fn R_CheckStack() { Runtime::with_current(|rt| rt.map_or(Ok(()), |rt| rt.check_stack(0))) }
    /// Raises an error if `bytes` more would nearly fill the C stack.
    leaf fn R_CheckStack2(bytes: usize) { Runtime::with_current(|rt| rt.map_or(Ok(()), |rt| rt.check_stack(bytes))) }
}
