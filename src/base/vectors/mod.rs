//! Making vectors, and reading and changing their types and attributes.

mod attributes;
mod combine;
mod sequences;
mod types;
mod versions;

pub use attributes::length_of;

pub const TABLES: &[&[crate::eval::Builtin]] =
    &[attributes::TABLE, combine::TABLE, sequences::TABLE, types::TABLE, versions::TABLE];
