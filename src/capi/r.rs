//! `R.h`.

use crate::capi::prelude::*;

entry! {
    leaf fn R_FlushConsole() {
        crate::eval::Stream::flush_process();
        Runtime::if_current(|rt| rt.front_end().map_or(Ok(()), |front_end| front_end.flush(rt))).unwrap_or(Ok(()))
    }
    /// There is no event loop, so an interrupt is the only event.
    leaf fn R_ProcessEvents() { Runtime::with_current(|rt| rt.map_or(Ok(()), Runtime::check_interrupt)) }
}
