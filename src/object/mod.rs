//! Typed views of heap objects, and R's rules for them.

pub mod number;
