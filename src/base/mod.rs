//! The base library. Each function is made when its name is first looked up.
//!
//! A function is written in Rust and listed in its file's `TABLE`, or in R under `r/`. There, a definition starts in the
//! first column with `name <- ` and runs until the next one. Its value is a function, a constant, or another name.

mod command_line;
pub mod data;
mod indexing;
pub mod io;
mod jobs;
mod language;
pub mod math;
mod native;
mod packages;
pub mod print;
mod release;
pub mod text;
mod time;
#[cfg(test)]
mod transcripts;
mod vectors;

pub use command_line::CommandLine;
pub use math::kernel_for;

use crate::eval::{Builtin, Runtime};
use crate::heap::{Heap, Services, Sexp, Type};
use crate::release::Release;
use std::sync::LazyLock;

/// What most files of base functions need.
mod prelude {
    pub use crate::eval::{Args, Builtin, Runtime, function, primitive, special};
    pub use crate::guard::Result;
    pub use crate::heap::{Heap, Known, NA_INTEGER, Sexp, Type};
    pub use crate::object::Tagged;
    pub use crate::release::Change;
}

const TOPICS: &[&[&[Builtin]]] = &[
    &[command_line::TABLE, native::TABLE, packages::TABLE, jobs::TABLE, release::TABLE],
    indexing::TABLES,
    vectors::TABLES,
    io::TABLES,
    print::TABLES,
    text::TABLES,
    time::TABLES,
    language::TABLES, //
    math::TABLES,
    data::TABLES,
];

/// The definitions under `r/`, sorted by name.
static R_SOURCE: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/base_source.rs"));

static BUILTINS: LazyLock<hashbrown::HashMap<&str, &Builtin, foldhash::fast::FixedState>> =
    LazyLock::new(|| builtins().map(|builtin| (builtin.name, builtin)).collect());

fn builtins() -> impl Iterator<Item = &'static Builtin> {
    TOPICS.iter().copied().flatten().copied().flatten()
}

/// The names of everything in the base library.
pub fn names() -> Vec<&'static str> {
    builtins().map(|builtin| builtin.name).chain(R_SOURCE.iter().map(|definition| definition.0)).collect()
}

fn load(h: &Heap, name: &str) -> Option<Sexp> {
    let made = match BUILTINS.get(name) {
        Some(builtin) => builtin.instantiate(h),
        None => {
            let index = R_SOURCE.binary_search_by_key(&name, |definition| definition.0).ok()?;
            crate::syntax::parse(h, R_SOURCE[index].1).map(|parsed| define(h, parsed[0]))
        }
    };
    Some(made.unwrap_or_else(|error| error!("the base function '{name}' is faulty: {error}").raise()))
}

fn define(h: &Heap, code: Sexp) -> Sexp {
    match code.ty() {
        Type::Language if code.car().is(crate::heap::Known::Function) => {
            h.closure(code.cadr(), code.caddr(), h.base_namespace)
        }
        Type::Language | Type::Symbol => h.promise(code, h.base_namespace),
        _ => code,
    }
}

/// A runtime with the base library. `Runtime::enter` it before use.
pub fn new_runtime() -> Box<Runtime> {
    let deparse = |h: &Heap, x| {
        crate::syntax::deparse(
            h,
            x,
            20_000,
            crate::syntax::Control::SIMPLE,
            matches!(Sexp::ty(x), Type::Language | Type::Symbol),
        )
        .join("\n")
    };
    let find_release = || Runtime::current().map_or(Ok(Release::NEWEST), release::find);
    let rt = Runtime::new(Services { load_base: load, base_names: names, deparse, find_release });
    let scope = rt.scope();
    language::set_default_options(&rt);
    crate::package::connect(&rt);
    rt.end_scope(scope);
    rt
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_name_is_defined_once() {
        let mut names = super::names();
        names.sort_unstable();
        let repeated: Vec<_> = names.windows(2).filter(|pair| pair[0] == pair[1]).collect();
        assert!(repeated.is_empty(), "{repeated:?}");
    }

    /// `UPDATE_DOCS=1 cargo test` writes the page again.
    #[test]
    fn the_manual_lists_every_public_name() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/base.md");
        let page = std::fs::read_to_string(path).unwrap();
        let mut names: Vec<_> = super::names().into_iter().filter(|name| !name.starts_with('.')).collect();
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
        let _entered = rt.enter();
        for name in super::names() {
            let value = rt.top_level(|| rt.get_local(rt.base_env, name));
            assert!(matches!(value, Ok(Some(_))), "{name}: {}", rt.last_error.get().text());
        }
    }
}
