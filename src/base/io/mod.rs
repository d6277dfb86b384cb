//! Connections, files and the operating system.

mod archives;
mod binary;
mod cat;
mod command;
pub mod connection;
mod control;
pub mod device;
mod disk;
mod fifo;
mod files;
mod lines;
mod memory;
mod objects;
mod opening;
pub mod paths;
mod process;
mod scan;
pub(super) mod sink;
mod sockets;
pub mod table;
mod url;
pub mod variables;
mod waiting;

use super::prelude::Builtin;

pub const TABLES: &[&[Builtin]] = &[
    archives::TABLE,
    binary::TABLE,
    control::TABLE,
    cat::TABLE,
    command::TABLE,
    files::TABLE,
    lines::TABLE,
    memory::TABLE,
    objects::TABLE,
    opening::TABLE,
    paths::TABLE,
    process::TABLE,
    scan::TABLE,
    sink::TABLE,
    sockets::TABLE,
    table::TABLE,
    url::TABLE,
    variables::TABLE,
];

/// The system's words for an error, without its number.
fn reason(error: &std::io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_owned()
}
