//! The Rust ends of `guard/variadic.c`.
//!
//! rustc hides a C object's symbols in a shared library, so each is exported as a function that only jumps to it.

use crate::capi::prelude::*;
use crate::eval::Stream;

macro_rules! forward {
    ($($export:ident => $target:ident,)*) => {$(
        unsafe extern "C" {
            fn $target();
        }

        #[unsafe(naked)]
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $export() {
            std::arch::naked_asm!(jump!(), sym $target);
        }
    )*};
}

forward! {
    Rf_error => rsub_error,
    Rf_errorcall => rsub_errorcall,
    Rf_warning => rsub_warning,
    Rf_warningcall => rsub_warningcall,
    Rf_warningcall_immediate => rsub_warningcall_immediate,
    Rprintf => rsub_printf,
    REprintf => rsub_eprintf,
    Rvprintf => rsub_vprintf,
    REvprintf => rsub_evprintf,
    Rconn_printf => rsub_connection_printf,
}

fn call_or_current(rt: &Runtime, call: SEXP) -> Sexp {
    if call.is_null_pointer() { rt.stack.current_call() } else { call }
}

entry! {
    fn rsub_internal_error(rt, call: SEXP, message: *const c_char) -> Never {
        Err(rt.signal(crate::guard::Error::new(message.c_text()), call_or_current(rt, call)))
    }

    fn rsub_internal_warning(rt, call: SEXP, message: *const c_char, immediate: c_int) {
        let message = message.c_text();
        // `Rf_warning` drops a final newline, and `Rf_warningcall` keeps it.
        let message = message.strip_suffix('\n').filter(|_| call.is_null_pointer()).unwrap_or(&message);
        let condition = rt.condition(message, call_or_current(rt, call), &["simpleWarning", "warning", "condition"]);
        rt.signal_warning(condition, message, immediate != 0)
    }

    leaf fn rsub_internal_print(stream: c_int, text: *mut u8, length: usize, is_allocated: c_int) {
        Runtime::with_current(|current| {
            let (stream, bytes) = (if stream == 0 { Stream::Output } else { Stream::Messages }, text.elements(length));
            let written = match current {
                Some(rt) => rt.heap.scoped(|| rt.write(stream, bytes).map(|()| Sexp::NIL)).map(drop),
                None => {
                    stream.write_to_process(bytes);
                    Ok(())
                }
            };
            if is_allocated != 0 {
                // SAFETY: the C side allocated it, and cannot free it if this call jumps.
                unsafe { libc::free(text.raw().cast()) };
            }
            written
        })
    }
}
