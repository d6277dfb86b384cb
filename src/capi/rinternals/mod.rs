//! `Rinternals.h`.

mod matching;
mod streams;
mod text;
