//! The C API, with one module for each header. Exports only translate between C and the layers below.

#![allow(non_snake_case, non_camel_case_types, non_upper_case_globals, clippy::upper_case_acronyms)]

#[macro_use]
mod entry;
#[macro_use]
mod pointers;
mod types;
mod variables;

mod rdynload;
mod rembedded;
mod rsub;

mod altrep;
mod applic;
mod arith;
mod connections;
mod error;
mod linpack;
mod memory;
mod parse;
mod private;
mod prtutil;
mod r;
mod random;
mod riconv;
mod rinterface;
mod rinternals;
mod rmath;
mod rs;
mod rstartup;
mod state;
mod utils;

/// What most modules of exports need.
mod prelude {
    pub(super) use super::pointers::{Given, In, InOut};
    pub(super) use super::types::*;
    pub(super) use crate::eval::Runtime;
    pub(super) use crate::guard::Result;
    pub(super) use crate::heap::{Closure, Env, Flag, Known, NA_INTEGER, Sexp, Type};
    pub(super) use std::ffi::{c_char, c_int, c_uint, c_void};
}

use state::CapiState;
