//! GNU R's internals for contexts and the history of commands.

use crate::capi::prelude::*;

entry! {
    leaf fn rsub_internal_no_history() { bail!("rsub keeps no history of commands") }

    /// Starts a context for C code. rsub keeps no list of these, so a clean-up function stored in one is not run if
    /// an error leaves it.
    leaf fn Rf_begincontext(_context: *mut c_void, kind: c_int) {
        if kind == 8 {
            Ok(())
        } else {
            bail!("rsub supports only the contexts of C code (CTXT_CCODE) in Rf_begincontext")
        }
    }

    leaf fn Rf_endcontext(_context: *mut c_void) { Ok(()) }
}
