//! Typed views of heap objects, and R's rules for them. Most are methods of `Heap` and `Sexp`.

#![forbid(unsafe_code)]

mod attribute_rules;
mod attributes;
mod binding;
mod build;
mod coerce;
mod collation;
mod convert;
mod copy;
mod environment;
mod hash_table;
mod identical;
pub mod number;
#[cfg(test)]
pub mod samples;
mod substitute;
mod top_level;

pub use attributes::Name;
pub use binding::{Binding, Content};
pub use build::{PairlistBuilder, Tagged};
pub use coerce::common_type;
pub use collation::{collate, collation_key};
pub use convert::{Atom, Losses, real_from_int};
pub use copy::{NA_INDEX, nested};
pub use hash_table::HashTable;
pub use identical::{Strictness, identical, identical_with};
pub use substitute::substitute;
