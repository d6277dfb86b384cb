//! Writing lazy-load databases, in the form that `lazy_load` reads.

use super::RuntimeHooks;
use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::{Env, Flag, Sexp};
use crate::object::Tagged;
use crate::serial::{Compression, Format, NoHooks, Persisting, serialize};
use std::cell::{Cell, RefCell};
use std::path::Path;

struct Database<'a> {
    rt: &'a Runtime,
    entries: RefCell<Vec<u8>>,
    /// Each environment that has been met is stored once, under a name made from its place here.
    environments: RefCell<Vec<Env>>,
    places: RefCell<hashbrown::HashMap<Sexp, usize, foldhash::fast::FixedState>>,
    watched: &'a [u8],
    has_watched: Cell<bool>,
}

/// The variables of `env`, with promises left as they are.
pub fn variables(rt: &Runtime, env: Env) -> Result<Vec<Tagged>> {
    let variable = |binding| Ok(Tagged::new(crate::object::Binding::symbol(binding), rt.heap.hold(rt.read(binding)?)));
    rt.heap.bindings(env).into_iter().map(variable).collect()
}

/// Stores `variables` in the files that have `base` for a path without extension. Says whether they hold `watched`.
pub fn write_database(rt: &Runtime, base: &Path, variables: &[Tagged], watched: &[u8]) -> Result<bool> {
    let (entries, environments, places, has_watched) = Default::default();
    let database = Database { rt, entries, environments, places, watched, has_watched };
    let keys = variables.iter().map(|variable| Ok(Tagged::new(variable.tag, database.add(variable.value)?)));
    let (keys, mut references) = (keys.collect::<Result<Vec<_>>>()?, Vec::new());
    while let Some(env) = database.environment(references.len()) {
        references.push(Tagged::new(rt.heap.symbol(&name(references.len())), database.add(contents(rt, env)?)?));
    }
    let index = rt.heap.named_list(&[
        ("variables", rt.heap.tagged_list(keys.into_iter())),
        ("references", rt.heap.tagged_list(references.into_iter())),
        ("compressed", rt.heap.logical(true)),
    ]);
    let mut serialized = Vec::new();
    serialize(&rt.heap, index, &mut serialized, Format::Xdr, 3, &NoHooks)?;
    for (extension, bytes) in [("rdb", database.entries.take()), ("rdx", Compression::Gzip.compress(&serialized)?)] {
        let path = base.with_added_extension(extension);
        std::fs::write(&path, bytes).map_err(|cause| error!("cannot write {}: {cause}", path.display()))?;
    }
    Ok(database.has_watched.get())
}

fn name(place: usize) -> String {
    format!("env::{}", place + 1)
}

fn contents(rt: &Runtime, env: Env) -> Result<Sexp> {
    Ok(rt.heap.named_list(&[
        ("bindings", rt.heap.tagged_list(variables(rt, env)?.into_iter())),
        ("enclos", env.parent().map_or(Sexp::NIL, Env::sexp)),
        ("attributes", rt.heap.tagged_list(env.sexp().attributes().tagged().collect::<Vec<_>>().into_iter())),
        ("isS4", rt.heap.logical(env.flag(Flag::S4))),
        ("locked", rt.heap.logical(env.flag(Flag::LOCKED))),
    ]))
}

impl Database<'_> {
    fn environment(&self, place: usize) -> Option<Env> {
        self.environments.borrow().get(place).copied()
    }

    fn name_of(&self, env: Env) -> Sexp {
        let mut places = self.places.borrow_mut();
        let place = *places.entry(env.sexp()).or_insert_with(|| {
            self.environments.borrow_mut().push(env);
            self.environments.borrow().len() - 1
        });
        self.rt.heap.string(&name(place))
    }

    /// Gives the entry's key: its offset and its length.
    fn add(&self, value: Sexp) -> Result<Sexp> {
        let hooks = Persisting(RuntimeHooks(self.rt), |object: Sexp| object.as_env().map(|env| Ok(self.name_of(env))));
        let mut serialized = Vec::new();
        serialize(&self.rt.heap, value, &mut serialized, Format::Xdr, 3, &hooks)?;
        self.has_watched.update(|has| has || memchr::memmem::find(&serialized, self.watched).is_some());
        let fitted = |size: usize| i32::try_from(size).map_err(|_| error!("a lazy-load database is limited to 2 GB"));
        let entry = [&fitted(serialized.len())?.to_be_bytes()[..], &Compression::Zlib.compress(&serialized)?].concat();
        let mut entries = self.entries.borrow_mut();
        let key = [fitted(entries.len())?, fitted(entry.len())?];
        entries.extend(entry);
        Ok(self.rt.heap.ints(key))
    }
}
