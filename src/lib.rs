//! R's C API without R.

#[macro_use]
mod guard;

mod heap;

mod object;

mod numeric;

mod dylib;

mod syntax;

mod serial;

mod check;

mod eval;

mod package;

mod base;

mod embed;

mod capi;
