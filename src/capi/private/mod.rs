//! Exports that no generated declaration covers: variadic functions, and internals of GNU R that binaries import.

mod fortran;
mod text;
mod variadic;
