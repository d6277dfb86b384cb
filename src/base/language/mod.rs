//! The language itself: control flow, calls, environments and conditions.

mod control;
mod options;

pub use options::set_default_options;

pub const TABLES: &[&[crate::eval::Builtin]] = &[control::TABLE, options::TABLE];
