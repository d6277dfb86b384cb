//! Matching, ordering, grouping and arranging data.

pub mod arrays;
mod bind;
mod factors;
pub mod groups;
pub mod matching;
pub mod ordering;
mod positions;
mod prefixes;

pub const TABLES: &[&[crate::eval::Builtin]] =
    &[arrays::TABLE, bind::TABLE, factors::TABLE, groups::TABLE, matching::TABLE, prefixes::TABLE, ordering::TABLE];
