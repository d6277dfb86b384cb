//! The base library as the layers below see it.

use super::prelude::*;
use crate::eval::{Abridgement, Library, Stream};
use crate::heap::Language;
use crate::package;
use crate::release::Release;
use std::sync::LazyLock;

/// The definitions under `r/`, sorted by name.
static R_SOURCE: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/base_source.rs"));

static BUILTINS: LazyLock<Vec<&Builtin>> =
    LazyLock::new(|| super::TOPICS.iter().copied().flatten().copied().flatten().collect());

static NUMBERS: LazyLock<hashbrown::HashMap<&str, usize, foldhash::fast::FixedState>> =
    LazyLock::new(|| BUILTINS.iter().enumerate().map(|(number, builtin)| (builtin.name, number)).collect());

static ABRIDGEMENTS: LazyLock<Vec<&Abridgement>> =
    LazyLock::new(|| super::abridged::TABLES.iter().copied().flatten().collect());

/// The names of everything in the base library.
pub fn names() -> Vec<&'static str> {
    BUILTINS.iter().map(|builtin| builtin.name).chain(R_SOURCE.iter().map(|definition| definition.0)).collect()
}

/// A runtime with the base library. `Runtime::enter` it before use.
pub fn new_runtime() -> Box<Runtime> {
    let rt = Runtime::new(&Base);
    let scope = rt.heap.scope();
    super::language::set_default_options(&rt);
    rt.heap.end_scope(scope);
    rt
}

fn define(h: &Heap, code: Sexp) -> Sexp {
    match code.ty() {
        Type::Language if code.car().is(Known::Function) => h.closure(code.cadr(), code.caddr(), h.base_namespace),
        Type::Language | Type::Symbol => h.promise(code, h.base_namespace),
        _ => code,
    }
}

struct Base;

impl Language for Base {
    fn load_base(&self, h: &Heap, name: &str) -> Option<Sexp> {
        let made = match NUMBERS.get(name) {
            Some(&number) => BUILTINS[number].instantiate(h, number),
            None => {
                let index = R_SOURCE.binary_search_by_key(&name, |definition| definition.0).ok()?;
                crate::syntax::parse(h, R_SOURCE[index].1).map(|parsed| define(h, parsed[0]))
            }
        };
        let made = made.unwrap_or_else(|error| error!("the base function '{name}' is faulty: {error}").raise());
        let number = ABRIDGEMENTS.iter().position(|abridgement| abridgement.name == name);
        number.zip(made.as_closure()).inspect(|&(number, function)| function.set_abridgement(number));
        Some(made)
    }

    fn base_names(&self) -> Vec<&'static str> {
        names()
    }

    fn deparse(&self, h: &Heap, x: Sexp) -> String {
        let is_code = matches!(x.ty(), Type::Language | Type::Symbol);
        crate::syntax::deparse(h, x, 20_000, crate::syntax::Control::SIMPLE, is_code).join("\n")
    }

    fn find_release(&self) -> Result<Release> {
        Runtime::if_current(super::release::find).unwrap_or(Ok(Release::NEWEST))
    }
}

impl Library for Base {
    fn builtins(&self) -> &'static [&'static Builtin] {
        &BUILTINS
    }

    fn abridgements(&self) -> &'static [&'static Abridgement] {
        &ABRIDGEMENTS
    }

    fn has_more_to_autoload(&self, rt: &Runtime) -> bool {
        package::has_defaults_to_attach(rt)
    }

    fn autoload(&self, rt: &Runtime, symbol: Sexp, env: Env) -> Result<bool> {
        package::autoload(rt, symbol, env)
    }

    fn find_namespace(&self, rt: &Runtime, name: &str) -> Result<Option<Env>> {
        package::find_namespace(rt, name)
    }

    fn find_class_home(&self, rt: &Runtime, class: &str) -> Result<Option<Env>> {
        package::find_class_home(rt, class)
    }

    fn redirect(&self, rt: &Runtime, stream: Stream, text: &[u8]) -> Result<bool> {
        super::io::sink::redirect(rt, stream, text)
    }

    fn close(&self, rt: &Runtime) {
        rt.close_libraries();
    }
}
