//! The exported variables. `embed::variables` gives them their values.

use crate::heap::{NA_INTEGER, NA_REAL, PROTECT_LIMIT, Sexp};
use std::ffi::{c_char, c_int};

macro_rules! variables {
    ($($name:ident: $type:ty = $value:expr;)*) => {$(
        #[unsafe(no_mangle)]
        pub(super) static mut $name: $type = $value;
    )*};
}

macro_rules! objects {
    ($($name:ident = $value:expr,)*) => { variables! { $($name: Sexp = Sexp::NULL_POINTER;)* } };
}
crate::embed::variables::object_variables!(objects);

variables! {
    R_PPStack: *mut Sexp = std::ptr::null_mut();
    R_PPStackTop: c_int = 0;
    R_TempDir: *mut c_char = std::ptr::null_mut();

    // The rest are the same for every runtime, and rsub never writes to them.
    R_NilValue: Sexp = Sexp::NIL;
    R_UnboundValue: Sexp = Sexp::UNBOUND;
    R_MissingArg: Sexp = Sexp::MISSING;
    R_NaInt: c_int = NA_INTEGER;
    R_NaReal: f64 = NA_REAL;
    R_NaN: f64 = f64::NAN;
    R_PosInf: f64 = f64::INFINITY;
    R_NegInf: f64 = f64::NEG_INFINITY;
    R_PPStackSize: c_int = PROTECT_LIMIT as c_int;
    R_num_math_threads: c_int = 1;
    R_DirtyImage: c_int = 0;
    R_Interactive: c_int = 0;
    // Embedding programs set these to turn off what rsub does not do anyway.
    R_SignalHandlers: c_int = 0;
    R_CStackLimit: usize = usize::MAX;
}
