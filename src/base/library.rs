//! The base library as the layers below see it.

use super::prelude::*;
use crate::eval::{Distribution, Library, Stream};
use crate::heap::{Language, packed_body};
use crate::native;
use crate::package;
use crate::release::Release;
use std::sync::LazyLock;

/// The names that the R files define, and their code in the same order.
static R_NAMES: Texts = include!(concat!(env!("OUT_DIR"), "/base_names.rs"));
static R_CODE: Texts = include!(concat!(env!("OUT_DIR"), "/base_code.rs"));

/// Strings side by side. Unlike a table of references, they need no relocation when the program starts.
struct Texts {
    all: &'static str,
    /// Where each starts and ends.
    spans: &'static [(u32, u32)],
}

impl Texts {
    fn text(&self, number: usize) -> &'static str {
        let (start, end) = self.spans[number];
        &self.all[start as usize..end as usize]
    }
}

/// The names that start with a dot and that GNU R's base has too. Any other of ours is a helper.
const PUBLIC_DOT_NAMES: &str = include_str!("public_dot_names.txt");

static BUILTINS: LazyLock<Vec<&Builtin>> =
    LazyLock::new(|| super::TOPICS.iter().copied().flatten().copied().flatten().collect());

/// Where a name is defined: by its place among the builtins, or among the definitions in R.
#[derive(Clone, Copy)]
enum Home {
    Builtin(u16),
    Source(u16),
}

static HOMES: LazyLock<hashbrown::HashMap<&str, Home, foldhash::fast::FixedState>> = LazyLock::new(|| {
    let builtins = BUILTINS.iter().enumerate().map(|(number, builtin)| (builtin.name, Home::Builtin(number as u16)));
    let sources = (0..R_NAMES.spans.len()).map(|number| (R_NAMES.text(number), Home::Source(number as u16)));
    sources.chain(builtins).collect()
});

/// The names of everything in the base library.
pub fn names() -> Vec<&'static str> {
    let in_r = (0..R_NAMES.spans.len()).map(|number| R_NAMES.text(number));
    BUILTINS.iter().map(|builtin| builtin.name).chain(in_r).collect()
}

/// A runtime with the base library. Use it inside `Runtime::entered`.
pub fn new_runtime() -> Box<Runtime> {
    let rt = Runtime::new(&Base);
    let scope = rt.heap.scope();
    super::language::set_default_options(&rt);
    rt.heap.end_scope(scope);
    rt
}

/// Starts the packed body of a function of the R files, which is its source. No other packed body starts so.
const SOURCE_MARK: &[u8] = b"\0";

fn define(h: &Heap, source: &str) -> Result<Sexp> {
    // Many functions are only looked at, as when a package lists what base has.
    if let Some((formals, body)) = crate::syntax::parse_formals(h, source)? {
        let body = packed_body(h, &[SOURCE_MARK, body.as_bytes()].concat());
        return Ok(h.closure(formals, body, h.base_namespace));
    }
    let code = parse_one(h, source)?;
    Ok(if code.is_self_evaluating() { code } else { h.promise(code, h.base_namespace) })
}

fn parse_one(h: &Heap, source: &str) -> Result<Sexp> {
    crate::syntax::parse(h, source)?.first().copied().ok_or_else(|| error!("a definition has no code"))
}

struct Base;

impl Language for Base {
    fn load_base(&self, h: &Heap, name: &str) -> Option<Sexp> {
        let made = match *HOMES.get(name)? {
            Home::Builtin(number) => BUILTINS[usize::from(number)].instantiate(h, number.into()),
            Home::Source(number) => define(h, R_CODE.text(number.into())),
        };
        Some(made.unwrap_or_else(|error| error!("the base function '{name}' is faulty: {error}").raise()))
    }

    fn base_names(&self) -> Vec<&'static str> {
        names()
    }

    fn is_private(&self, name: &str) -> bool {
        let is_public = || PUBLIC_DOT_NAMES.split_ascii_whitespace().any(|public| public == name);
        name.starts_with('.') && HOMES.contains_key(name) && !is_public()
    }

    fn deparse(&self, h: &Heap, x: Sexp) -> String {
        let is_code = matches!(x.ty(), Type::Language | Type::Symbol);
        crate::syntax::deparse(h, x, 20_000, crate::syntax::Control::SIMPLE, is_code).join("\n")
    }

    fn unpack(&self, h: &Heap, bytes: &[u8]) -> Result<Sexp> {
        match bytes.strip_prefix(SOURCE_MARK) {
            Some(source) => parse_one(h, &String::from_utf8_lossy(source)),
            None => crate::serial::unpack(h, bytes),
        }
    }

    fn find_release(&self) -> Result<Release> {
        Runtime::if_current(super::loading::release::find).unwrap_or(Ok(Release::NEWEST))
    }
}

impl Library for Base {
    fn builtins(&self) -> &'static [&'static Builtin] {
        &BUILTINS
    }

    fn autoload(&self, rt: &Runtime, symbol: Sexp, env: Env) -> Result<bool> {
        package::autoload(rt, symbol, env)
    }

    fn has_attached_defaults(&self, rt: &Runtime) -> bool {
        package::has_attached_defaults(rt)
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

    fn distribution(&self, rt: &Runtime, routine: Sexp) -> Option<Distribution> {
        super::math::distributions::of_routine(rt, routine)
    }

    fn load_stream(&self, rt: &Runtime) -> Option<()> {
        super::math::random::load_quietly(rt)
    }

    fn save_stream(&self, rt: &Runtime) {
        super::math::random::save_quietly(rt);
    }

    fn close_devices(&self, rt: &Runtime) {
        crate::graphics::table::close_all(rt);
    }

    fn close(&self, rt: &Runtime) {
        native::close_libraries(rt);
    }
}
