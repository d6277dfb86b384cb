//! What hosts use: sessions, the safe Rust API over them, and the work behind the `rsub` command.

pub mod api;
pub mod command;
mod error;
pub mod objects;
pub mod packages;
mod script;
pub mod session;
pub mod variables;

pub use error::{Error, ErrorKind};
