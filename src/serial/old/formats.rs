//! The two layouts of old workspaces. Each gives a table of nodes, and the key of the list of variables.

use super::fields::Fields;
use super::{Contents, Key, NIL, Node, Table};
use crate::guard::Result;
use crate::heap::Type;
use crate::serial::descend;
use crate::serial::read::corrupt;

fn key(input: &mut Fields) -> Result<Key> {
    input.number::<i32>().map(Key::from)
}

fn type_of(code: Key) -> Result<Type> {
    code.try_into().ok().and_then(Type::from_code).ok_or_else(|| corrupt("type"))
}

fn has_fields(ty: Type) -> bool {
    ty.is_cons() || matches!(ty, Type::Closure | Type::Promise | Type::Environment)
}

fn text(ty: Type, text: Vec<u8>) -> Node {
    Node { ty, attributes: NIL, contents: Contents::Text(text) }
}

/// The numbers of a vector, which both layouts write alike.
fn numbers(input: &mut Fields, ty: Type) -> Result<Contents> {
    let length = input.count()?;
    match ty {
        Type::Logical | Type::Integer => input.several(length, Fields::number).map(Contents::Integers),
        Type::Real => input.several(length, Fields::number).map(Contents::Doubles),
        Type::Complex => input.several(2 * length, Fields::number).map(Contents::Doubles),
        _ => bail!("rsub does not read a {ty} in a workspace from before R 1.4"),
    }
}

/// Before R 0.99: the symbols, each node's old address, and then the nodes, which refer to one another by those.
pub fn flat(mut input: Fields) -> Result<(Table, Key)> {
    let (symbols, nodes, _heap_size) = (input.count()?, input.count()?, input.count()?);
    let mut table = Table::new();
    for _ in 0..symbols {
        let (_index, address) = (input.count()?, key(&mut input)?);
        table.insert(address, text(Type::Symbol, input.quoted()?));
    }
    let addresses = input.several(nodes, |input| Ok((input.count()?, key(input)?)))?;
    let addresses: std::collections::HashMap<_, _> = addresses.into_iter().collect();
    for _ in 0..nodes {
        let address = *addresses.get(&input.count()?).ok_or_else(|| corrupt("index"))?;
        let ty = type_of(key(&mut input)?)?;
        let (_is_object, _levels, attributes) = (key(&mut input)?, key(&mut input)?, key(&mut input)?);
        let contents = match ty {
            _ if has_fields(ty) => Contents::Fields([key(&mut input)?, key(&mut input)?, key(&mut input)?]),
            Type::Char | Type::Builtin | Type::Special => {
                input.count().and_then(|_| input.quoted()).map(Contents::Text)?
            }
            Type::String | Type::List | Type::Expression => {
                input.count().and_then(|length| input.several(length, key)).map(Contents::Elements)?
            }
            _ => numbers(&mut input, ty)?,
        };
        table.insert(address, Node { ty, attributes, contents });
    }
    Ok((table, key(&mut input)?))
}

/// Version 1: the symbols, the environments, and then one object with all the others inside it.
pub fn nested(mut input: Fields) -> Result<(Table, Key)> {
    let (symbols, environments) = (input.count()? as Key, input.count()? as Key);
    let mut reader = Nested { input, table: Table::new(), symbols, environments, last: symbols + environments };
    for key in 1..=symbols {
        reader.table.insert(key, text(Type::Symbol, reader.input.counted()?));
    }
    for key in symbols + 1..=symbols + environments {
        let [parent, frame, table] = [reader.item(0)?, reader.item(0)?, reader.item(0)?];
        let contents = Contents::Fields([frame, parent, table]);
        reader.table.insert(key, Node { ty: Type::Environment, attributes: NIL, contents });
    }
    let root = reader.item(0)?;
    Ok((reader.table, root))
}

/// The symbols have the first keys, from 1, and the environments the next.
struct Nested<'a> {
    input: Fields<'a>,
    table: Table,
    symbols: Key,
    environments: Key,
    last: Key,
}

impl Nested<'_> {
    fn add(&mut self, node: Node) -> Key {
        self.last += 1;
        self.table.insert(self.last, node);
        self.last
    }

    fn item(&mut self, depth: usize) -> Result<Key> {
        match key(&mut self.input)? {
            constant @ ..0 => Ok(constant),
            code => descend(depth + 1, || self.object(type_of(code)?, depth + 1)),
        }
    }

    fn object(&mut self, ty: Type, depth: usize) -> Result<Key> {
        let (_levels, _is_object) = (key(&mut self.input)?, key(&mut self.input)?);
        let contents = match ty {
            Type::Symbol | Type::Environment => return self.shared(ty, depth),
            _ if has_fields(ty) => {
                let [tag, first, rest] = [self.item(depth)?, self.item(depth)?, self.item(depth)?];
                Contents::Fields([first, rest, tag])
            }
            Type::Char | Type::Builtin | Type::Special => Contents::Text(self.input.counted()?),
            Type::String => {
                let texts = self.input.count().and_then(|length| self.input.several(length, Fields::counted))?;
                Contents::Elements(texts.into_iter().map(|one| self.add(text(Type::Char, one))).collect())
            }
            Type::List | Type::Expression => {
                Contents::Elements((0..self.input.count()?).map(|_| self.item(depth)).collect::<Result<_>>()?)
            }
            _ => numbers(&mut self.input, ty)?,
        };
        let attributes = self.item(depth)?;
        Ok(self.add(Node { ty, attributes, contents }))
    }

    /// A symbol or an environment, by its place among those.
    fn shared(&mut self, ty: Type, depth: usize) -> Result<Key> {
        let (before, count) = if ty == Type::Symbol { (0, self.symbols) } else { (self.symbols, self.environments) };
        let (place, attributes) = (key(&mut self.input)?, self.item(depth)?);
        if !(1..=count).contains(&place) {
            return Err(corrupt("reference"));
        }
        if let Some(node) = self.table.get_mut(&(before + place)) {
            node.attributes = attributes;
        }
        Ok(before + place)
    }
}
