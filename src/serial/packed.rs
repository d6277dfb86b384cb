//! Packed bodies: a closure's code as a few bytes for each cell, until something needs it.
//!
//! A run calls few of the functions that it reads with classes and tables of methods. The bytes are the objects in
//! prefix order, each begun by a token. Only what the parser can make is packed.

use super::read::corrupt;
use crate::guard::Result;
use crate::heap::{Encoding, Flag, Heap, Sexp, Type};
use crate::object::PairlistBuilder;
use smallvec::SmallVec;

mod token {
    pub const NIL: usize = 0;
    pub const MISSING: usize = 1;
    /// The cells' values follow each of these two, up to an `END`.
    pub const CALL: usize = 2;
    pub const PAIRLIST: usize = 3;
    pub const END: usize = 4;
    /// A symbol follows, which is the tag of the next value.
    pub const TAG: usize = 5;
    pub const LOGICAL: usize = 6;
    pub const INTEGER: usize = 7;
    pub const REAL: usize = 8;
    pub const NA_STRING: usize = 9;
    pub const NATIVE_STRING: usize = 10;
    pub const UTF8_STRING: usize = 11;
    pub const NEW_SYMBOL: usize = 12;
    /// From here on, a token is the number of an earlier symbol.
    pub const FIRST_SYMBOL: usize = 13;
}

/// Deeper code is left as it is, so that unpacking needs little stack.
const DEEPEST: usize = 100;

/// `None` if the body is no call, or holds an object with attributes or with an identity.
pub(super) fn pack(h: &Heap, body: Sexp) -> Option<Vec<u8>> {
    let mut packer = Packer { h, bytes: Vec::new(), symbols: Default::default() };
    (body.ty() == Type::Language).then_some(())?;
    packer.object(body, 0).map(|()| packer.bytes)
}

/// The code that [`pack`] was given.
pub fn unpack(h: &Heap, bytes: &[u8]) -> Result<Sexp> {
    let mut unpacker = Unpacker { h, bytes, symbols: SmallVec::new() };
    let body = unpacker.number().and_then(|token| unpacker.object(token, 0));
    body.ok_or_else(|| corrupt("packed code"))
}

struct Packer<'a> {
    h: &'a Heap,
    bytes: Vec<u8>,
    symbols: hashbrown::HashMap<Sexp, usize, foldhash::fast::FixedState>,
}

fn is_plain(x: Sexp) -> bool {
    !x.has_attributes() && !x.is_object() && x.level_bits() == 0 && !x.flag(Flag::ALTREP)
}

impl Packer<'_> {
    /// Seven bits in each byte, the lowest first. The top bit says that more follow.
    fn number(&mut self, mut number: usize) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    fn fixed(&mut self, token: usize, bytes: &[u8]) {
        self.number(token);
        self.bytes.extend(bytes);
    }

    fn text(&mut self, token: usize, text: &[u8]) {
        self.number(token);
        self.fixed(text.len(), text);
    }

    fn object(&mut self, x: Sexp, depth: usize) -> Option<()> {
        match x.ty() {
            Type::Nil => self.number(token::NIL),
            Type::Symbol if x == Sexp::MISSING => self.number(token::MISSING),
            Type::Symbol => self.symbol(x)?,
            _ if !is_plain(x) || depth > DEEPEST => return None,
            Type::Language => self.cells(token::CALL, x, depth)?,
            Type::Pairlist => self.cells(token::PAIRLIST, x, depth)?,
            _ if x.len() != 1 => return None,
            Type::Logical => self.fixed(token::LOGICAL, &x.int(0).to_le_bytes()),
            Type::Integer => self.fixed(token::INTEGER, &x.int(0).to_le_bytes()),
            Type::Real => self.fixed(token::REAL, &x.real(0).to_le_bytes()),
            Type::String if x.elt(0).is_na_string() => self.number(token::NA_STRING),
            Type::String => match x.elt(0).encoding() {
                Encoding::Native => self.text(token::NATIVE_STRING, &x.elt(0).bytes()),
                Encoding::Utf8 => self.text(token::UTF8_STRING, &x.elt(0).bytes()),
                _ => return None,
            },
            _ => return None,
        }
        Some(())
    }

    fn symbol(&mut self, symbol: Sexp) -> Option<()> {
        if let Some(&number) = self.symbols.get(&symbol) {
            self.number(token::FIRST_SYMBOL + number);
        } else {
            (self.h.existing_symbol(symbol.name_bytes())? == symbol).then_some(())?;
            self.symbols.insert(symbol, self.symbols.len());
            self.text(token::NEW_SYMBOL, symbol.name_bytes());
        }
        Some(())
    }

    fn cells(&mut self, token: usize, first: Sexp, depth: usize) -> Option<()> {
        self.number(token);
        for (cell, tag, value) in first.entries() {
            (is_plain(cell) && matches!(cell.cdr().ty(), Type::Nil | Type::Pairlist)).then_some(())?;
            if !tag.is_nil() {
                self.number(token::TAG);
                self.symbol(tag.as_symbol()?.sexp())?;
            }
            self.object(value, depth + 1)?;
        }
        self.number(token::END);
        Some(())
    }
}

/// Each method gives `None` if the bytes are corrupt.
struct Unpacker<'a> {
    h: &'a Heap,
    bytes: &'a [u8],
    symbols: SmallVec<[Sexp; 128]>,
}

impl<'a> Unpacker<'a> {
    #[inline(always)]
    fn number(&mut self) -> Option<usize> {
        let mut number = 0;
        for shift in (0..usize::BITS).step_by(7) {
            let byte = *self.bytes.split_off_first()?;
            number |= usize::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    fn fixed<const SIZE: usize>(&mut self) -> Option<[u8; SIZE]> {
        self.bytes.split_off(..SIZE)?.try_into().ok()
    }

    fn text(&mut self) -> Option<&'a [u8]> {
        let length = self.number()?;
        self.bytes.split_off(..length)
    }

    #[inline(always)]
    fn object(&mut self, token: usize, depth: usize) -> Option<Sexp> {
        let h = self.h;
        Some(match token {
            token::NEW_SYMBOL.. => self.symbol(token)?,
            token::CALL => self.cells(Type::Language, depth)?,
            token::PAIRLIST => self.cells(Type::Pairlist, depth)?,
            token::NIL => Sexp::NIL,
            token::MISSING => Sexp::MISSING,
            token::LOGICAL => h.logical(i32::from_le_bytes(self.fixed()?)),
            token::INTEGER => h.int(i32::from_le_bytes(self.fixed()?)),
            token::REAL => h.real(f64::from_le_bytes(self.fixed()?)),
            token::NA_STRING => h.string_of(h.na_string),
            token::NATIVE_STRING => h.string_of(h.encoded_chars(self.text()?, Encoding::Native)),
            token::UTF8_STRING => h.string_of(h.encoded_chars(self.text()?, Encoding::Utf8)),
            _ => return None,
        })
    }

    #[inline(always)]
    fn symbol(&mut self, token: usize) -> Option<Sexp> {
        if token != token::NEW_SYMBOL {
            return self.symbols.get(token.checked_sub(token::FIRST_SYMBOL)?).copied();
        }
        let symbol = self.h.symbol_from_bytes(self.text()?);
        self.symbols.push(symbol);
        Some(symbol)
    }

    fn cells(&mut self, mut ty: Type, depth: usize) -> Option<Sexp> {
        (depth <= DEEPEST).then_some(())?;
        let (mut cells, mut tag) = (PairlistBuilder::new(self.h), Sexp::NIL);
        loop {
            match self.number()? {
                token::END => return Some(cells.finish()),
                token::TAG => tag = self.number().and_then(|token| self.symbol(token))?,
                token => {
                    cells.push_as(ty, tag, self.object(token, depth + 1)?);
                    (ty, tag) = (Type::Pairlist, Sexp::NIL);
                }
            }
        }
    }
}
