//! `Rinternals.h`.

mod allocation;
mod altrep;
mod attributes;
mod bindings;
mod cells;
mod conditions;
mod environments;
mod evaluation;
mod functions;
mod hash_tables;
pub(super) mod header;
mod matching;
mod predicates;
pub(super) mod protection;
mod resizing;
mod s4;
mod streams;
mod strings;
mod text;
pub(super) mod vectors;
