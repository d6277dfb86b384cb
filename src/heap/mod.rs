//! Object layout, allocation and collection.

mod scalar;

pub use scalar::*;
