//! Exports that no generated declaration covers: variadic functions, and internals of GNU R that binaries import.

mod colours;
mod fortran;
mod tables;
mod text;
mod variadic;

pub(super) use tables::rsub_internal_no_history;
mod internals;
