//! Lazy-load databases: an `.rdx` index, and an `.rdb` file from which each variable is read on first use.

use super::RuntimeHooks;
use super::hooks::Labels;
use crate::check::{self, Purpose};
use crate::eval::{Args, Builtin, Runtime, primitive};
use crate::guard::{Result, contain};
use crate::heap::{Env, Flag, Sexp, Type};
use crate::os::PinnedFile;
use crate::package::PackageState;
use crate::serial::{self, Format, Hooks, Persisting, Source};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

pub(super) const FETCH: Builtin = primitive(".fetch_stored", "key, database", fetch_variable);
pub(super) const RESTORE: Builtin = primitive(".restore_stored", "name, database", |rt, args| {
    let [name, database] = args.take()?;
    args.text("name")?;
    Reading::run(rt, database, |reading| reading.restore_environment(name))
});

pub(super) const FETCH_ELEMENT: Builtin = primitive(".stored_element", "env, variable, name", fetch_element);

/// Packages know a stored variable's promise by the name that it calls.
const FETCH_NAME: &str = "lazyLoadDBfetch";

/// The fields of the list that describes an open database to its promises.
const FILE: usize = 0;
const COMPRESSION: usize = 1;
const REFERENCES: usize = 2;
/// An environment of the environments that have been read, by their names in the index.
const RESTORED: usize = 3;
/// Its key among the open files. A list that another process stored may have none.
const STAMP: usize = 4;

/// The `.rdb` files as they were when their indexes were read, whatever has been installed in their place since.
pub type OpenFiles = RefCell<BTreeMap<String, Rc<PinnedFile>>>;

/// A database's index, and the list that describes it to `fetch`. `base` is the files' path without extension.
fn open(rt: &Runtime, base: &Path) -> Result<(Sexp, Sexp)> {
    let index = read_index(rt, base)?;
    let file = serial::open_entries(&base.with_added_extension("rdb"))?;
    let stamp = format!("{:?}", file.stamp);
    let database = rt.heap.list([
        rt.heap.string(&file.path.to_string_lossy()),
        index.member("compressed"),
        index.member("references"),
        rt.heap.new_env(rt.heap.empty_env).sexp(),
        rt.heap.string(&stamp),
    ]);
    PackageState::of(rt).open_files.borrow_mut().insert(stamp, Rc::new(file));
    Ok((index, database))
}

/// For `lazyLoadDBexec`: a database's index, and the hook that restores its environments.
pub fn open_database(rt: &Runtime, base: &Path) -> Result<Sexp> {
    let (index, database) = open(rt, base)?;
    Ok(rt.heap.named_list(&[
        ("index", index),
        ("database", database),
        ("restore", rt.base_function(".restore_stored")?),
    ]))
}

/// Binds a promise in `env` for each variable that `wanted` accepts.
pub fn lazy_load(rt: &Runtime, base: &Path, env: Env, wanted: impl Fn(Sexp) -> bool) -> Result<()> {
    let (index, database) = open(rt, base)?;
    let (fetch, home) = (rt.heap.symbol(FETCH_NAME), rt.heap.sized_env(rt.heap.base_env, 0));
    rt.heap.bind(home, fetch, rt.base_function(".fetch_stored")?)?;
    let (tail, variables) = (rt.heap.cons(database, Sexp::NIL), index.member("variables"));
    for (&name, key) in variables.names().elts().iter().zip(variables.elts()).filter(|(name, _)| wanted(**name)) {
        rt.heap.bind(
            env,
            rt.heap.symbol_from_chars(name),
            rt.heap.promise(rt.heap.lcons(fetch, rt.heap.cons(key, tail)), home),
        )?;
    }
    Ok(())
}

pub fn has_database(base: &Path) -> bool {
    base.with_added_extension("rdx").is_file()
}

pub fn read_index(rt: &Runtime, base: &Path) -> Result<Sexp> {
    let path = base.with_added_extension("rdx");
    check::making(&rt.heap, Purpose::Bookkeeping, || serial::read_rds(&rt.heap, &path, &serial::NoHooks))
}

fn fetch_variable(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let [key, database] = args.take()?;
    rt.force(Reading::run(rt, database, |reading| reading.fetch(key))?).map(Sexp::frozen)
}

/// `env[[variable]][[name]]`. If that list is still in its database, the environments of its other elements stay there.
fn fetch_element(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (env, variable, name) = (args.environment("env")?, args.text("variable")?, args.text("name")?);
    let binding = rt.heap.existing_binding(env, rt.heap.symbol(&variable))?;
    let code = binding.stored().as_promise().filter(|promise| promise.value().is_none()).map(|promise| promise.code());
    match code.filter(|code| code.ty() == Type::Language && code.car() == rt.heap.symbol(FETCH_NAME)) {
        Some(code) => Reading::run(rt, code.caddr(), |reading| reading.fetch_element(code.cadr(), &variable, &name)),
        None => Ok(rt.value(binding)?.member(&name)),
    }
}

/// R code can take these functions out of a promise, and call them with anything.
fn check(database: Sexp) -> Result<()> {
    let is_valid = database.ty() == Type::List
        && database.len() > RESTORED
        && (database.elt(FILE).ty(), database.elt(FILE).len()) == (Type::String, 1)
        && database.elt(RESTORED).ty() == Type::Environment;
    if is_valid { Ok(()) } else { bail!("not a lazy-load database") }
}

/// The reading of one variable, with the environments that it refers to.
struct Reading<'a> {
    rt: &'a Runtime,
    database: Sexp,
    file: Rc<PinnedFile>,
    /// The names of the environments that it has begun to restore.
    begun: RefCell<Vec<Sexp>>,
}

impl Reading<'_> {
    /// If `read` is cut short, no half-filled environment is left for the next attempt to find.
    fn run(rt: &Runtime, database: Sexp, read: impl FnOnce(&Reading) -> Result<Sexp>) -> Result<Sexp> {
        check(database)?;
        let stamp = database.elts().get(STAMP).map(|&stamp| rt.heap.as_chars(stamp).text());
        let pinned = stamp.and_then(|stamp| PackageState::of(rt).open_files.borrow().get(&*stamp).cloned());
        let file = match pinned {
            Some(file) => file,
            None => Rc::new(serial::open_entries(&database.elt(FILE).elt(0).path())?),
        };
        let reading = Reading { rt, database, file, begun: RefCell::default() };
        let result = contain(|| read(&reading));
        if result.is_err() {
            for name in reading.begun.take() {
                rt.heap.unbind(Env::of(database.elt(RESTORED)), name)?;
            }
        }
        result
    }

    fn fetch(&self, key: Sexp) -> Result<Sexp> {
        self.fetch_with(key, &self.restoring())
    }

    fn restoring(&self) -> impl Hooks {
        Persisting(RuntimeHooks(self.rt), |names: Sexp| Some(self.restore_environment(names)))
    }

    fn fetch_with(&self, key: Sexp, hooks: &dyn Hooks) -> Result<Sexp> {
        let compression = self.rt.heap.as_int(self.database.elt(COMPRESSION));
        let bytes = serial::read_entry(&self.file, key, compression, &PackageState::of(self.rt).entry_reader)?;
        serial::unserialize_binding(&self.rt.heap, Source::Bytes(&bytes), hooks)
    }

    /// The list is read once, with a label for each environment. Its one element is then written, and read in earnest.
    fn fetch_element(&self, key: Sexp, variable: &str, name: &str) -> Result<Sexp> {
        let (h, mut bytes) = (&self.rt.heap, Vec::new());
        let (restored, place) = (Env::of(self.database.elt(RESTORED)), h.symbol(&format!("labelled {variable}")));
        let list = h.stored(restored, place).map_or_else(|| self.fetch_with(key, &Labels(h)), Ok)?;
        h.bind(restored, place, list)?;
        let element = list.member(name);
        serial::serialize(h, element, &mut bytes, Format::Xdr, 3, &Labels(h))?;
        serial::unserialize(h, Source::Bytes(&bytes), &self.restoring())
    }

    /// Environments are stored apart and referred to by name, so that all variables share them.
    fn restore_environment(&self, names: Sexp) -> Result<Sexp> {
        let (rt, database, name) = (self.rt, self.database, names.elt(0).text());
        if let Some(env) = rt.heap.stored(Env::of(database.elt(RESTORED)), &*name) {
            return Ok(env);
        }
        rt.check_stack(0)?;
        let env = rt.heap.new_env(rt.heap.empty_env);
        self.begun.borrow_mut().push(rt.heap.symbol(&name));
        rt.heap.bind(Env::of(database.elt(RESTORED)), &*name, env.sexp())?;
        // There may be thousands, so their names are compared by address.
        let position = database.elt(REFERENCES).names().elts().iter().position(|&known| known == names.elt(0));
        let key =
            database.elt(REFERENCES).elt(position.ok_or_else(|| error!("the lazy-load database has no '{name}'"))?);
        let stored = self.fetch(if key.ty().is_list() { key.member("eagerKey") } else { key })?;
        env.set_parent(stored.member("enclos").as_environment().unwrap_or(rt.heap.empty_env));
        // An S4 generic that dispatches on `...` has a dispatcher of its own, which needs GNU R's tables.
        let is_dispatcher =
            |name: Sexp| name.name() == "standardGeneric" && !stored.member("bindings").member(".Generic").is_nil();
        for variable in rt
            .heap
            .tagged_elements(stored.member("bindings"))
            .into_iter()
            .filter(|variable| !is_dispatcher(variable.tag))
        {
            rt.heap.bind(env, variable.tag, variable.value)?;
        }
        for lazy in rt.heap.tagged_elements(key.member("lazyKeys")) {
            rt.heap.bind(
                env,
                lazy.tag,
                rt.heap.promise(
                    rt.heap.language(rt.base_function(".fetch_stored")?, [lazy.value, database]),
                    rt.heap.base_env,
                ),
            )?;
        }
        for attribute in rt.heap.tagged_elements(stored.member("attributes")) {
            rt.heap.store_attr(env.sexp(), attribute.tag, attribute.value);
        }
        env.set_flag(Flag::S4, rt.heap.as_logical(stored.member("isS4")) == 1);
        env.set_flag(Flag::LOCKED, rt.heap.as_logical(stored.member("locked")) == 1);
        Ok(env.sexp())
    }
}
