//! `Rinternals.h`.

mod matching;
mod streams;
mod text;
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
mod header;
mod predicates;
mod resizing;
mod s4;
mod strings;
mod vectors;
pub(super) mod protection;
