//! `R_ext/Error.h`. `Rf_error` and `Rf_warning` are variadic, and so are in `private`.

use crate::capi::prelude::*;
use crate::eval::Stream;

entry! {
    /// Prints a line on the message stream.
    steady fn R_ShowMessage(rt, message: *const c_char) {
        let is_shown = super::rinterface::show_message(rt, message)?;
        if is_shown { Ok(()) } else { rt.write(Stream::Messages, [message.c_bytes(), b"\n"].concat()) }
    }
    leaf fn UNIMPLEMENTED(feature: *const c_char) -> Never { bail!("unimplemented feature in {}", feature.c_text()) }
}
