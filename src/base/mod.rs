//! The base library. Each function is made when its name is first looked up.
//!
//! A function is written in Rust and listed in its file's `TABLE`, or in an R file of the same topic. There, a
//! definition starts in the first column with `name <- ` and runs until the next one. Its value is a function, a
//! constant, or another name. The R files of `src/library` are read in the same way.

#![forbid(unsafe_code)]

mod command_line;
pub mod data;
mod drawing;
#[cfg(test)]
mod formals;
mod frames;
pub mod front_end;
mod host;
mod indexing;
pub mod io;
mod jobs;
mod language;
mod library;
mod loading;
pub mod math;
pub mod print;
mod reports;
mod state;
pub mod text;
mod time;
#[cfg(test)]
mod transcripts;
mod vectors;

pub use front_end::FrontEnd;
pub use host::host_function;
pub use library::new_runtime;
pub use math::kernel_for;
pub use math::random::leave_parents_stream;
pub use state::BaseState;

use crate::eval::Builtin;

/// What most files of base functions need.
mod prelude {
    pub use super::BaseState;
    pub use crate::eval::{Args, Builtin, Op, Runtime, function, primitive, pure_function, pure_primitive, special};
    pub use crate::guard::Result;
    pub use crate::heap::{Bytes, Closure, Env, Heap, Known, NA_INTEGER, Sexp, Text, Type, View};
    pub use crate::object::Tagged;
    pub use crate::release::Change;

    /// Element `index` of items that are repeated without end. There must be one.
    #[inline(always)]
    pub fn recycled<T>(items: &[T], index: usize) -> &T {
        items.get(index).unwrap_or_else(|| if let [only] = items { only } else { &items[index % items.len()] })
    }
}

const TOPICS: &[&[&[Builtin]]] = &[
    &[command_line::TABLE, frames::TABLE, host::TABLE, jobs::TABLE, reports::TABLE, crate::package::TABLE],
    &[drawing::TABLE],
    indexing::TABLES,
    vectors::TABLES,
    io::TABLES,
    loading::TABLES,
    print::TABLES,
    text::TABLES,
    time::TABLES,
    language::TABLES, //
    math::TABLES,
    data::TABLES,
];

#[cfg(test)]
mod tests {
    #[test]
    fn each_name_is_defined_once() {
        let mut names = super::library::names();
        names.sort_unstable();
        let repeated: Vec<_> = names.windows(2).filter(|pair| pair[0] == pair[1]).collect();
        assert!(repeated.is_empty(), "{repeated:?}");
    }

    /// `UPDATE_DOCS=1 cargo test` writes the page again.
    #[test]
    fn the_manual_lists_every_public_name() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/base.md");
        let page = std::fs::read_to_string(path).unwrap();
        let mut names: Vec<_> = super::library::names().into_iter().filter(|name| !name.starts_with('.')).collect();
        let initial =
            |name: &str| name.chars().next().filter(char::is_ascii_alphabetic).map(|first| first.to_ascii_uppercase());
        names.sort_by_key(|name| (initial(name), name.to_lowercase(), *name));
        let mut wanted = page.split("\n## ").next().unwrap().to_owned();
        for group in names.chunk_by(|a, b| initial(a) == initial(b)) {
            let heading = initial(group[0]).map_or("Operators".into(), String::from);
            wanted += &format!("\n## {heading}\n\n`{}`\n", group.join("` `"));
        }
        if std::env::var_os("UPDATE_DOCS").is_some() {
            return std::fs::write(path, wanted).unwrap();
        }
        assert!(page == wanted, "docs/base.md is stale: run `UPDATE_DOCS=1 cargo test --lib manual_lists`");
    }

    #[test]
    fn every_definition_loads() {
        let rt = super::new_runtime();
        rt.entered(|| {
            for name in super::library::names() {
                let value = rt.top_level(|| rt.get_local(rt.heap.base_env, name));
                assert!(matches!(value, Ok(Some(_))), "{name}: {}", rt.conditions.last_error.get().text());
            }
        })
    }
}
