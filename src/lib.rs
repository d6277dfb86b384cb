//! R's C API without R.

#[macro_use]
mod processor;

#[macro_use]
mod guard;

mod os;

mod release;

mod heap;

mod object;

mod numeric;

mod dylib;

mod syntax;

mod serial;

mod check;

mod eval;

mod native;

mod graphics;

mod package;

mod base;

mod embed;

mod command;

mod capi;

pub use embed::api::{Interrupter, IntoValue, Package, Routine, Runtime, SharedMemory, Value, Vector};
pub use embed::{Error, ErrorKind};

#[doc(hidden)]
pub mod internal {
    pub use crate::command::{OF_R, main};
    pub use crate::os::DirectAllocator;
    pub use crate::os::sockets::listen_without_delay;
}
