//! Exports that no generated declaration covers: variadic functions, and internals of GNU R that binaries import.

mod collections;
mod connections;
mod encodings;
pub(super) mod events;
mod fields;
mod folders;
mod fortran;
pub(super) mod graphics;
mod internals;
mod session;
pub mod string_buffers;
mod text;
mod variadic;

pub(super) use session::rsub_internal_no_history;
