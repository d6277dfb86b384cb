//! `Rinternals.h`.

mod streams;
mod text;
