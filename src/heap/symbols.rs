//! Symbols. They are never freed, and each holds its own binding in the base environment.
//!
//! They have no table of their own. A name is looked up among the strings, and its string points to the symbol.

use super::ages::Ages;
use super::collect::Extent;
use super::frames::{HIDDEN_BIT, ORDINARY_BITS, SYNTAX_BIT};
use super::intern::hash_bytes;
use super::{Encoding, Flag, Heap, Known, Sexp, Symbol, Type};

/// A symbol's spare word has its hash, then which known symbol it is, then its bit in the summary of a frame.
const KNOWN_SHIFT: u32 = 32;
const BIT_SHIFT: u32 = 56;

/// P. J. Weinberger's hash. Serialized environments store their bindings in its buckets.
fn pjw_hash(name: &[u8]) -> u32 {
    name.iter().fold(0u32, |hash, &byte| {
        let hash = (hash << 4).wrapping_add(byte as std::ffi::c_char as u32);
        let high = hash & 0xF000_0000;
        hash ^ (high >> 24) ^ high
    })
}

/// All symbols, oldest first. Each is a root.
#[derive(Default)]
pub(super) struct SymbolList {
    all: Vec<Sexp>,
    ages: Ages,
}

impl SymbolList {
    /// Those that a collection must look at.
    pub fn within(&self, extent: Extent) -> &[Sexp] {
        &self.all[self.ages.first_of(extent)..]
    }

    /// To be called after each collection.
    pub fn age(&mut self, tenures: bool) {
        self.ages.advance(self.all.len(), tenures);
    }
}

impl Heap {
    #[inline]
    pub fn symbol(&self, name: &str) -> Sexp {
        self.symbol_from_bytes(name.as_bytes())
    }

    /// As `symbol`, without reading the name each time.
    #[inline(always)]
    pub fn constant_symbol(&self, name: &'static str) -> Sexp {
        let scattered = name.as_ptr().addr().wrapping_mul(0x9E37_79B9) >> 16;
        let entry = &self.constant_symbols[scattered % self.constant_symbols.len()];
        if !std::ptr::eq(entry.get().0, name) {
            entry.set((name, self.symbol(name)));
        }
        entry.get().1
    }

    /// The symbol for a `CHARSXP`.
    #[inline]
    pub fn symbol_from_chars(&self, name: Sexp) -> Sexp {
        name.named_symbol().unwrap_or_else(|| self.translated_symbol(name))
    }

    #[inline(never)]
    fn translated_symbol(&self, name: Sexp) -> Sexp {
        self.symbol_from_bytes(&name.utf8_bytes())
    }

    /// Raises an error if the name is empty.
    #[inline]
    pub fn symbol_from_bytes(&self, name: &[u8]) -> Sexp {
        self.existing_symbol(name).unwrap_or_else(|| self.new_symbol(name))
    }

    #[inline]
    pub fn existing_symbol(&self, name: &[u8]) -> Option<Sexp> {
        let is_name = |string: Sexp| string.flag(Flag::NAMES_SYMBOL) && string.has_bytes(name);
        self.strings.borrow().find(hash_bytes(name), is_name)?.named_symbol()
    }

    fn new_symbol(&self, name: &[u8]) -> Sexp {
        if name.is_empty() {
            error!("attempt to use zero-length variable name").raise();
        }
        let string = self.encoded_chars(name, Encoding::Native);
        let symbol = self.loose_node(Type::Symbol, [string, Sexp::UNBOUND, Sexp::NIL]).frozen();
        let bit = ORDINARY_BITS.start + hash_bytes(name) % (ORDINARY_BITS.end - ORDINARY_BITS.start);
        symbol.header().extra.set(u64::from(pjw_hash(name)) | bit << BIT_SHIFT);
        let number = name.strip_prefix(b"..").filter(|digits| !digits.is_empty());
        symbol.set_flag(Flag::DOT_DOT, number.is_some_and(|digits| digits.iter().all(u8::is_ascii_digit)));
        self.symbols.borrow_mut().all.push(symbol);
        string.header().extra.set(symbol.0.expose_provenance() as u64);
        string.set_layout_flag(Flag::NAMES_SYMBOL, true);
        symbol
    }

    /// One of the symbols that the runtime itself uses.
    #[inline(always)]
    pub fn sym(&self, known: Known) -> Sexp {
        self.known[known as usize]
    }

    pub fn all_symbols(&self) -> Vec<Sexp> {
        self.symbols.borrow().all.clone()
    }
}

impl Sexp {
    /// The symbol whose name is this very `CHARSXP`, if there is one.
    #[inline(always)]
    pub fn named_symbol(self) -> Option<Sexp> {
        let symbol = || Sexp(std::ptr::with_exposed_provenance_mut(self.header().extra.get() as usize));
        (self.ty() == Type::Char && self.flag(Flag::NAMES_SYMBOL)).then(symbol)
    }

    /// A symbol's name as a `CHARSXP`. An absent tag has the empty name.
    #[inline]
    pub fn printname(self) -> Sexp {
        let name = if self.is_nil() { self } else { Symbol::of(self).field(0) };
        name.non_nil().unwrap_or_else(|| Heap::with_current(|heap| heap.map_or(Sexp::NIL, |heap| heap.blank_string)))
    }

    /// A symbol's name. Anything else, such as an absent tag, has the empty name.
    #[inline]
    pub fn name(&self) -> &str {
        match self.name_bytes() {
            // SAFETY: ASCII is valid UTF-8.
            bytes if !bytes.is_empty() && self.field(0).is_ascii() => unsafe { str::from_utf8_unchecked(bytes) },
            bytes => str::from_utf8(bytes).unwrap_or("\u{FFFD}"),
        }
    }

    #[inline(always)]
    pub fn name_bytes(&self) -> &[u8] {
        match self.as_symbol().map(|symbol| symbol.field(0)).filter(|name| name.ty() == Type::Char) {
            // SAFETY: a symbol and its name are never freed or changed, so they last as long as any handle to them.
            Some(name) => unsafe { std::slice::from_raw_parts(name.plain_data(), name.plain_len()) },
            None => &[],
        }
    }

    #[inline(always)]
    pub fn symbol_hash(self) -> u32 {
        self.header().extra.get() as u32
    }

    /// Whether this is the symbol `known`.
    #[inline(always)]
    pub fn is(self, known: Known) -> bool {
        (self.header().extra.get() >> KNOWN_SHIFT) as u8 == known as u8 + 1 && self.ty() == Type::Symbol
    }

    /// Which known symbol this is, if any.
    pub fn known(self) -> Option<Known> {
        let number = (self.as_symbol()?.header().extra.get() >> KNOWN_SHIFT) as u8;
        Known::ALL.get(usize::from(number).checked_sub(1)?).copied()
    }

    /// A symbol's bit in the summary of a frame.
    #[inline(always)]
    pub fn name_bit(self) -> u64 {
        1 << ((self.header().extra.get() >> BIT_SHIFT) % 64)
    }

    pub(super) fn known_as(self, known: Known) -> Sexp {
        let bit = match known {
            _ if Known::SYNTAX.contains(&known) => SYNTAX_BIT,
            Known::Tmp | Known::Generic | Known::DotClass | Known::Method | Known::Group => HIDDEN_BIT,
            Known::GenericEnv | Known::LaterMethods => HIDDEN_BIT,
            _ => self.name_bit(),
        };
        if bit == HIDDEN_BIT {
            // A frame can have these with no cell, and making a cell is what flags any other name.
            self.set_flag(Flag::SHADOWED, true);
        }
        let (number, bit) = (known as u64 + 1, u64::from(bit.trailing_zeros()));
        self.header().extra.set(u64::from(self.symbol_hash()) | number << KNOWN_SHIFT | bit << BIT_SHIFT);
        self
    }
}
