//! The exported variables. `embed::variables` gives them their values.

use crate::heap::{NA_INTEGER, NA_REAL, PROTECT_LIMIT, Sexp};
use std::ffi::{c_char, c_int};

macro_rules! variables {
    ($($name:ident: $type:ty = $value:expr;)*) => {$(
        #[unsafe(no_mangle)]
        pub(super) static mut $name: $type = $value;
    )*};
}

// SAFETY: only C reads these variables, and they are set before any of its code runs.
const NOT_YET_SET: Sexp = unsafe { Sexp::null_pointer() };

macro_rules! objects {
    ($($name:ident = $value:expr,)*) => { variables! { $($name: Sexp = NOT_YET_SET;)* } };
}
crate::embed::variables::object_variables!(objects);

variables! {
    R_PPStack: *mut Sexp = std::ptr::null_mut();
    R_PPStackTop: c_int = 0;
    R_TempDir: *mut c_char = std::ptr::null_mut();

    // Other runtimes have their own: see `native::private_variables`.
    R_Visible: c_int = 1;
    OutDec: *const c_char = c".".as_ptr();
    baseRegisterIndex: c_int = -1;
    max_contour_segments: c_int = 25000;

    // A front end's settings and hooks: see `rinterface`.
    R_Interactive: c_int = 0;
    R_NoEcho: c_int = 0;
    R_Consolefile: usize = 0;
    R_Outputfile: usize = 0;
    ptr_R_Busy: usize = 0;
    ptr_R_CleanUp: usize = 0;
    ptr_R_ClearerrConsole: usize = 0;
    ptr_R_FlushConsole: usize = 0;
    ptr_R_ReadConsole: usize = 0;
    ptr_R_ResetConsole: usize = 0;
    ptr_R_ShowMessage: usize = 0;
    ptr_R_WriteConsole: usize = 0;
    ptr_R_WriteConsoleEx: usize = 0;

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
    // Embedding programs set these to turn off what rsub does not do anyway.
    R_SignalHandlers: c_int = 0;
    R_CStackLimit: usize = usize::MAX;

    // GNU R's private variables, without which the libraries of `utils`, `tools`, `parallel` and `grDevices` do not
    // load.
    utf8locale: c_int = 1;
    mbcslocale: c_int = 1;
    known_to_be_latin1: c_int = 0;
    R_MB_CUR_MAX: c_int = 6;
    // Each runtime keeps its own input handlers, and this only stands for them.
    R_InputHandlers: usize = 0;
    // R's default, which is inversion. Packages that link libRmath's code import it.
    N01_kind: c_int = 4;
    R_wait_usec: c_int = 0;
    R_CStackDir: c_int = 1;
    R_CStackStart: usize = usize::MAX;
    R_GUIType: *const c_char = c"unknown".as_ptr();
    R_Home: *const c_char = c"".as_ptr();
    ptr_R_addhistory: usize = 0;
    ptr_do_dataentry: usize = 0;
    ptr_do_dataviewer: usize = 0;
    ptr_do_selectlist: usize = 0;
    ptr_R_loadhistory: unsafe extern "C-unwind" fn() = super::private::rsub_internal_no_history;
    ptr_R_savehistory: unsafe extern "C-unwind" fn() = super::private::rsub_internal_no_history;
    // Those libraries write to these, and rsub never reads them.
    R_PolledEvents: extern "C" fn() = nothing_to_poll;
    R_print: [usize; 32] = [0; 32];
    R_ParseContext: [c_char; 256] = [0; 256];
    R_ParseErrorMsg: [c_char; 256] = [0; 256];
    R_ParseContextLast: c_int = 0;
    R_ParseContextLine: c_int = 0;
    R_ParseError: c_int = 0;
    R_ignore_SIGPIPE: c_int = 0;
    R_isForkedChild: c_int = 0;
    R_interrupts_suspended: c_int = 0;
    R_interrupts_pending: c_int = 0;
}

/// Packages chain to the function that they find in `R_PolledEvents`.
extern "C" fn nothing_to_poll() {}
