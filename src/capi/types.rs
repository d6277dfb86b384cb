//! The C API's types, under the names that the headers give them.

use crate::guard::Result;
use crate::heap::{Complex, Sexp, Type};
use std::ffi::{c_int, c_uint};

pub type SEXP = Sexp;
pub type SEXPTYPE = c_uint;
/// C's `bool`, under a name that no package takes.
pub type rsub_bool = bool;
/// 0 or 1: convert a `bool` with `into`.
pub type Rboolean = c_int;
pub type R_xlen_t = isize;
pub type R_len_t = c_int;
pub type Rbyte = u8;
pub type Rcomplex = Complex;
pub type cetype_t = c_int;
pub type PROTECT_INDEX = c_int;

/// The result of a function that does not return.
pub enum Never {}

pub fn type_from_code(code: SEXPTYPE) -> Result<Type> {
    Type::from_code(code).ok_or_else(|| error!("invalid type code {code}"))
}
