//! `R.h`.

use crate::base::front_end;
use crate::capi::prelude::*;

entry! {
    leaf fn R_FlushConsole() {
        crate::eval::Stream::flush_process();
        let flush = |rt: &Runtime| front_end::front_end(rt).map_or(Ok(()), |front_end| front_end.flush(rt));
        Runtime::if_current(flush).unwrap_or(Ok(()))
    }
    /// There is no event loop, so an interrupt is the only event.
    leaf fn R_ProcessEvents() { Runtime::with_current(|rt| rt.map_or(Ok(()), Runtime::check_interrupt)) }
}
