//! Workspaces from before R 1.4, in which old packages keep their data.
//!
//! Two formats are read into one table of nodes, from which the objects are then built and checked.

mod fields;
mod formats;

use super::descend;
use super::read::{check_shape, corrupt, is_tagged_list};
use crate::guard::Result;
use crate::heap::{Complex, Encoding, Env, Flag, Heap, Sexp, Type};
use fields::Fields;
use std::collections::HashMap;

/// A node's key in the table, or one of the constants below.
type Key = i64;
const NIL: Key = -1;
const GLOBAL_ENV: Key = -2;
const UNBOUND: Key = -3;
const MISSING: Key = -4;

enum Contents {
    Text(Vec<u8>),
    Integers(Vec<i32>),
    /// A complex number is two.
    Doubles(Vec<f64>),
    Elements(Vec<Key>),
    /// CAR, CDR and TAG, or what an environment, a closure or a promise has in their places.
    Fields([Key; 3]),
}

struct Node {
    ty: Type,
    attributes: Key,
    contents: Contents,
}

type Table = HashMap<Key, Node>;

/// The workspace that follows these first bytes, or `None` if they are not those of an old one.
pub fn read(h: &Heap, magic: &[u8; 5], source: &mut dyn std::io::Read) -> Result<Option<Sexp>> {
    type Parser = fn(Fields) -> Result<(Table, Key)>;
    let (parse, encoding): (Parser, _) = match magic {
        b"RDA1\n" => (formats::nested, fields::Encoding::Ascii),
        b"RDX1\n" => (formats::nested, fields::Encoding::Xdr),
        b"1976\n" => (formats::flat, fields::Encoding::Ascii),
        b"1977\n" => (formats::flat, fields::Encoding::Xdr),
        b"RDB1\n" | b"1975\n" => bail!("rsub does not read workspaces from before R 1.4 in a machine's own byte order"),
        b"1971\n" | b"1972\n" => bail!("rsub does not read workspaces from before R 0.50"),
        _ => return Ok(None),
    };
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes)?;
    let (table, root) = parse(Fields { rest: &bytes, encoding })?;
    Builder { h, table: &table, built: HashMap::new(), depth: 0 }.object(root).map(Some)
}

struct Builder<'a> {
    h: &'a Heap,
    table: &'a Table,
    /// `None` while a node is being built. Only an environment may contain itself.
    built: HashMap<Key, Option<Sexp>>,
    depth: usize,
}

impl<'a> Builder<'a> {
    fn object(&mut self, key: Key) -> Result<Sexp> {
        match key {
            NIL => return Ok(Sexp::NIL),
            GLOBAL_ENV => return Ok(self.h.global_env.sexp()),
            MISSING => return Ok(Sexp::MISSING),
            UNBOUND => bail!("rsub does not read promises in workspaces from before R 1.4"),
            _ => {}
        }
        if let Some(built) = self.built.get(&key) {
            return built.ok_or_else(|| corrupt("cycle"));
        }
        let node = self.table.get(&key).ok_or_else(|| corrupt("reference"))?;
        self.built.insert(key, None);
        self.depth += 1;
        let object = descend(self.depth, || self.build(key, node))?;
        self.depth -= 1;
        self.built.insert(key, Some(object));
        Ok(object)
    }

    fn checked(&mut self, key: Key, what: &str, is_valid: fn(Sexp) -> bool) -> Result<Sexp> {
        self.object(key).and_then(|object| if is_valid(object) { Ok(object) } else { Err(corrupt(what)) })
    }

    /// In those days, `NULL` stood for the base environment.
    fn enclosure(&mut self, key: Key) -> Result<Env> {
        let env = self.checked(key, "environment", |env| matches!(env.ty(), Type::Environment | Type::Nil))?;
        Ok(env.as_env().unwrap_or(self.h.base_env))
    }

    fn build(&mut self, key: Key, node: &'a Node) -> Result<Sexp> {
        let h = self.h;
        let object = match (node.ty, &node.contents) {
            (Type::Char, Contents::Text(text)) => return Ok(h.encoded_chars(text, Encoding::Native)),
            (Type::Symbol, Contents::Text(name)) => return Ok(h.symbol_from_bytes(name)),
            (_, Contents::Text(name)) => {
                let name = h.symbol_from_bytes(name);
                let function = h.stored(h.base_env, name).filter(|function| function.ty().is_function());
                return function.ok_or_else(|| error!("rsub lacks the primitive function '{}'", name.name()));
            }
            (ty, Contents::Integers(values)) => h.copy_vector(ty, values),
            (Type::Real, Contents::Doubles(values)) => h.copy_vector(Type::Real, values),
            (ty, Contents::Doubles(parts)) => {
                h.collect_vector(ty, parts.chunks_exact(2).map(|pair| Complex::new(pair[0], pair[1])))
            }
            (ty, Contents::Elements(keys)) => {
                let elements = keys.iter().map(|&key| self.object(key)).collect::<Result<Vec<_>>>()?;
                if elements.iter().any(|element| (element.ty() == Type::Char) != (ty == Type::String)) {
                    return Err(corrupt("element"));
                }
                h.collect_objects(ty, elements)
            }
            (Type::Environment, &Contents::Fields(fields)) => self.environment(key, fields)?,
            (Type::Closure, &Contents::Fields([formals, body, env])) => {
                let formals = self.checked(formals, "formals", is_tagged_list)?;
                h.node(Type::Closure, formals, self.object(body)?, self.enclosure(env)?.sexp())
            }
            (ty, &Contents::Fields([first, rest, tag])) if ty.is_cons() => {
                let tag = self.checked(tag, "tag", |tag| matches!(tag.ty(), Type::Symbol | Type::Nil))?;
                h.node(ty, self.object(first)?, self.object(rest)?, tag)
            }
            (ty, Contents::Fields(_)) => bail!("rsub does not read a {ty} in a workspace from before R 1.4"),
        };
        object.set_attributes(self.checked(node.attributes, "attributes", is_tagged_list)?);
        object.set_flag(Flag::OBJECT, !object.class().is_nil());
        check_shape(object).map(|()| object)
    }

    fn environment(&mut self, key: Key, [frame, parent, table]: [Key; 3]) -> Result<Sexp> {
        let env = self.h.sized_env(self.h.empty_env, 0);
        self.built.insert(key, Some(env.sexp()));
        let parent = self.enclosure(parent)?;
        if parent.ancestors().any(|ancestor| ancestor == env) {
            return Err(corrupt("enclosure"));
        }
        env.set_parent(parent);
        let table = self.checked(table, "hash table", |table| table.is_nil() || table.is_plain(Type::List))?;
        for chain in table.elts().into_iter().chain([self.object(frame)?]) {
            if !is_tagged_list(chain) {
                return Err(corrupt("frame"));
            }
            chain.tagged().try_for_each(|variable| self.h.bind(env, variable.tag, variable.value).map(drop))?;
        }
        Ok(env.sexp())
    }
}
