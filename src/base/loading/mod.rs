//! Loading packages and their libraries, and the release of R that they were built for.

mod native;
mod packages;
pub mod release;

pub const TABLES: &[&[crate::eval::Builtin]] = &[native::TABLE, packages::TABLE, release::TABLE];
