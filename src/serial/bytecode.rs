//! Reading byte code, of which rsub keeps only the first constant: the expression that was compiled.

use super::code;
use super::read::{Reader, corrupt};
use crate::guard::Result;
use crate::heap::{Flag, Sexp, Type};
use crate::object::nested;

const PAIRLIST: u8 = Type::Pairlist as u8;
const CALL: u8 = Type::Language as u8;

/// The calls that several constants share, by number. A call enters once it is whole, so none can contain itself.
type Shared = hashbrown::HashMap<i32, Sexp, foldhash::fast::FixedState>;

impl Reader<'_> {
    pub fn bytecode(&mut self) -> Result<Sexp> {
        let _shared_count = self.input.integer()?;
        self.compiled(&mut Shared::default())
    }

    /// The other constants must still be read, since they may introduce symbols that later items refer to.
    fn compiled(&mut self, shared: &mut Shared) -> Result<Sexp> {
        self.depth = nested(self.depth);
        let (mut expression, was_discarding) = (None, std::mem::replace(&mut self.is_discarding, true));
        let _instructions = self.item()?;
        self.is_discarding = was_discarding;
        for _ in 0..self.input.integer()? {
            let kind = self.input.integer()? as u8;
            let constant =
                if kind == Type::Bytecode as u8 { self.compiled(shared) } else { self.constant(kind, shared) }?;
            expression.get_or_insert(constant);
            self.is_discarding = true;
        }
        self.is_discarding = was_discarding;
        self.depth -= 1;
        expression.ok_or_else(|| corrupt("byte code"))
    }

    fn constant(&mut self, mut kind: u8, shared: &mut Shared) -> Result<Sexp> {
        self.depth = nested(self.depth);
        let (mut first, mut last, mut defined) = (Sexp::NIL, Sexp::NIL, smallvec::SmallVec::<[_; 2]>::new());
        let tail = loop {
            let mut number = None;
            if kind == code::SHARED_DEFINITION {
                (number, kind) = (Some(self.input.integer()?), self.input.integer()? as u8);
            }
            let (ty, attributes) = match kind {
                PAIRLIST => (Type::Pairlist, Sexp::NIL),
                CALL => (Type::Language, Sexp::NIL),
                code::PAIRLIST_WITH_ATTRIBUTES => (Type::Pairlist, self.attributes()?),
                code::CALL_WITH_ATTRIBUTES => (Type::Language, self.attributes()?),
                code::SHARED_USE if self.is_discarding => break self.input.integer().and(Ok(Sexp::NIL))?,
                code::SHARED_USE => break *shared.get(&self.input.integer()?).ok_or_else(|| corrupt("byte code"))?,
                _ => break self.item()?,
            };
            let (tag, value_kind) = (self.tag()?, self.input.integer()? as u8);
            let value = self.constant(value_kind, shared)?;
            if self.is_discarding {
                kind = self.input.integer()? as u8;
                continue;
            }
            let cell = self.h.node(ty, value, Sexp::NIL, tag);
            if !attributes.is_nil() {
                cell.set_attributes(attributes);
                cell.set_flag(Flag::OBJECT, !cell.class().is_nil());
            }
            defined.extend(number.map(|number| (number, cell)));
            if last.is_nil() {
                first = cell
            } else {
                last.set_cdr(cell)
            }
            (last, kind) = (cell, self.input.integer()? as u8);
        };
        if last.is_nil() {
            first = tail
        } else {
            last.set_cdr(tail)
        }
        shared.extend(defined);
        self.depth -= 1;
        Ok(first)
    }
}
