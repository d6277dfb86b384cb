//! Exports that no generated declaration covers: variadic functions, and internals of GNU R that binaries import.

mod collections;
mod colours;
mod connections;
mod encodings;
mod events;
mod fields;
mod fortran;
mod graphics;
mod internals;
mod session;
mod text;
mod variadic;

pub(super) use session::rsub_internal_no_history;
