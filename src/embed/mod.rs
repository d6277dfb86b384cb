//! What hosts use: sessions, and the safe Rust API over them.

pub mod api;
mod error;
pub mod linking;
pub mod objects;
pub mod packages;
pub mod session;
mod state;
mod traceback;
mod uncaught;
pub mod variables;

pub use error::{Error, ErrorKind};
pub use state::EmbedState;
