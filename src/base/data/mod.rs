//! Matching, ordering, grouping and arranging data.

mod arrays;
mod bind;
mod groups;
pub mod matching;
pub mod ordering;

pub use ordering::collate;

pub const TABLES: &[&[crate::eval::Builtin]] =
    &[arrays::TABLE, bind::TABLE, groups::TABLE, matching::TABLE, ordering::TABLE];
