//! Internals of GNU R that its own packages, or inline code from its headers, import.

use crate::base::data::matching::positions_in;
use crate::capi::prelude::*;
use crate::capi::rinternals::{header::references, protection};
use crate::heap::altrep;

entry! {
    /// Functions since R 4.5, and macros in our headers.
    leaf fn NO_REFERENCES(x: SEXP) -> c_int { Ok((references(x) == 0).into()) }
    leaf fn MAYBE_SHARED(x: SEXP) -> c_int { Ok((references(x) > 1).into()) }
    leaf fn Rf_XLENGTH(x: SEXP) -> R_xlen_t { Ok(x.len() as R_xlen_t) }
    /// `class(x)`. If `is_single`, only the first.
    fn R_data_class(rt, x: SEXP, is_single: Rboolean) -> SEXP {
        let classes = rt.heap.class_of(x);
        Ok(if is_single != 0 && classes.len() > 1 { rt.heap.string_of(classes.elt(0)) } else { classes })
    }
    leaf fn ALTREP_LENGTH(x: SEXP) -> R_xlen_t { Ok(x.len() as R_xlen_t) }
    steady fn ALTSTRING_ELT(_, x: SEXP, i: R_xlen_t) -> SEXP { Ok(x.elt(i as usize)) }
    steady fn ALTVEC_DATAPTR(_, x: SEXP) -> *mut c_void { Ok(altrep::data(x, true)) }
    steady fn ALTVEC_DATAPTR_RO(_, x: SEXP) -> *mut c_void { Ok(altrep::data(x, false)) }
    leaf fn R_BadLongVector(_x: SEXP, file: *const c_char, line: c_int) -> Never {
        bail!("long vectors not supported yet: {}:{line}", file.c_text())
    }
    leaf fn R_signal_protect_error() -> Never { Err(protection::overflow()) }
    steady fn R_signal_reprotect_error(rt, index: PROTECT_INDEX) -> Never {
        Err(protection::bad_index(&rt.heap, index))
    }
    steady fn R_signal_unprotect_error(rt) -> Never {
        bail!("unprotect(): only {} protected items", rt.heap.protect_depth())
    }
    leaf fn UNIMPLEMENTED_TYPE(place: *const c_char, x: SEXP) -> Never {
        bail!("unimplemented type '{}' in '{}'\n", x.ty(), place.c_text())
    }
    steady fn Rf_onintr(rt) {
        rt.interrupter().interrupt();
        rt.check_interrupt()
    }
    /// Tells a front end that work has started or ended. rsub has none to tell.
    leaf fn R_Busy(_is_busy: c_int) { Ok(()) }
    /// Reports a copy of an object that `tracemem` marked. rsub marks none.
    leaf fn Rf_memtrace_report(_old: *mut c_void, _new: *mut c_void) { Ok(()) }
    steady fn Rf_envlength(rt, env: SEXP) -> R_len_t { Ok(rt.heap.bindings(Env::of(env)).len() as R_len_t) }
    /// `match(x, table, nomatch, incomparables)`, as if called from `env`.
    fn match5(rt, table: SEXP, x: SEXP, nomatch: c_int, incomparables: SEXP, env: SEXP) -> SEXP {
        positions_in(
            rt,
            x,
            table,
            nomatch,
            if incomparables.is_null_pointer() { Sexp::NIL } else { incomparables },
            Env::of(env),
        )
    }
    fn Rf_mkTrue(rt) -> SEXP { Ok(rt.heap.logical(true)) }
    fn Rf_mkFalse(rt) -> SEXP { Ok(rt.heap.logical(false)) }
    /// As `copyMostAttrib`, leaving out what makes a time series.
    fn Rf_copyMostAttribNoTs(rt, from: SEXP, to: SEXP) {
        rt.heap.copy_most_attributes(from, to).remove_attr(Known::Tsp);
        let classes = rt.heap.strings_of(to.class().elts().into_iter().filter(|class| class.bytes() != b"ts"));
        rt.heap.set_attr(to, Known::Class, classes)
    }
    /// As `R_alloc`, for `long double`s. C's type has no name in Rust, so the header's template declares it.
    fn R_allocLD(rt, count: usize) -> *mut c_void {
        let block = rt.heap.transient(count.saturating_add(1).saturating_mul(16));
        Ok(block.map_addr(|address| address.next_multiple_of(16)).cast())
    }

    /// Prints an object at once, for use in a debugger.
    steady fn R_PV(rt, x: SEXP) {
        crate::base::print::print_value(rt, x, rt.heap.global_env).map(|()| crate::eval::Stream::flush_process())
    }
    /// Prints how an object is stored, for use in a debugger.
    steady fn R_inspect(rt, x: SEXP) -> SEXP {
        rt.call_base(".Internal.inspect", [x], rt.heap.base_env).inspect(|_| crate::eval::Stream::flush_process())
    }

    /// Seconds since 1970, which `parallel` asks for when its namespace is finalized.
    leaf fn Rf_currentTime() -> f64 { Ok(std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()) }
}
