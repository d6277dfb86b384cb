//! Interned strings (`CHARSXP`s) and their encodings. The native encoding is always UTF-8.

use super::intern::hash_bytes;
use super::{Flag, Heap, Sexp, Type};

/// The mark on a string, numbered as `cetype_t`. ASCII strings have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Native = 0,
    Utf8 = 1,
    Latin1 = 2,
    Bytes = 3,
}

const BYTES: u16 = 2;
const LATIN1: u16 = 4;
const UTF8: u16 = 8;
const CACHED: u16 = 32;
const ASCII: u16 = 64;
const MARKS: u16 = BYTES | LATIN1 | UTF8 | ASCII;

/// Two words that between them have each of up to 16 bytes, and no others. With the length, they are the text.
#[inline(always)]
fn words(bytes: &[u8]) -> Option<[u64; 2]> {
    let half = |half: &[u8; 4]| u64::from(u32::from_ne_bytes(*half));
    Some(match bytes.len() {
        8..=16 => [bytes.first_chunk()?, bytes.last_chunk()?].map(|word| u64::from_ne_bytes(*word)),
        4..8 => [half(bytes.first_chunk()?) << 32 | half(bytes.last_chunk()?); 2],
        length @ 1..4 => [half(&[bytes[0], bytes[length / 2], bytes[length - 1], bytes[0]]) * 0x1_0000_0001; 2],
        _ => return None,
    })
}

/// Whether the bytes are ASCII, with no NUL.
#[inline(always)]
fn is_plain(bytes: &[u8]) -> bool {
    let [ones, tops] = [1, 0x80].map(|byte| u64::from_ne_bytes([byte; 8]));
    match words(bytes) {
        Some([a, b]) => (a | b | a.wrapping_sub(ones) | b.wrapping_sub(ones)) & tops == 0,
        None => bytes.iter().fold(0, |all, &byte| all | byte | byte.wrapping_sub(1)) < 0x80,
    }
}

impl Heap {
    /// The one `CHARSXP` with these bytes and this mark. Raises an error on an embedded NUL.
    #[inline]
    pub fn encoded_chars(&self, bytes: &[u8], encoding: Encoding) -> Sexp {
        match *bytes {
            // The checking mode must see each string die.
            [letter @ 1..128] if self.placer().is_none() => {
                self.letters[usize::from(letter)].get().non_nil().unwrap_or_else(|| self.new_letter(letter))
            }
            _ => self.interned(bytes, encoding),
        }
    }

    #[cold]
    fn new_letter(&self, letter: u8) -> Sexp {
        let string = self.preserve(self.interned(&[letter], Encoding::Native));
        self.letters[usize::from(letter)].set(string);
        string
    }

    #[inline(never)]
    fn interned(&self, bytes: &[u8], encoding: Encoding) -> Sexp {
        self.interned_by_hash(bytes, encoding, hash_bytes(bytes))
    }

    #[inline(always)]
    pub(super) fn interned_by_hash(&self, bytes: &[u8], encoding: Encoding, hash: u64) -> Sexp {
        let is_plain = is_plain(bytes);
        let mark = if is_plain { ASCII } else { [0, UTF8, LATIN1, BYTES][encoding as usize] };
        let table = &mut self.strings.borrow_mut();
        let same = |string: Sexp| string.level_bits() & MARKS == mark && string.has_bytes(bytes);
        if let Some(string) = table.find(hash, same) {
            return self.hold(string);
        }
        if !is_plain && bytes.contains(&0) {
            error!("embedded nul in string: '{}'", String::from_utf8_lossy(bytes).replace('\0', "\\0")).raise();
        }
        let string = self.new_chars(bytes, mark | CACHED);
        table.insert(hash, string);
        string
    }

    /// A `CHARSXP`, marked as UTF-8 unless it is ASCII.
    #[inline]
    pub fn chars(&self, text: &str) -> Sexp {
        self.encoded_chars(text.as_bytes(), Encoding::Utf8)
    }

    /// Puts a string back in the table, unless another has taken its place.
    pub(super) fn intern_again(&self, string: Sexp) {
        let (bytes, table) = (string.bytes(), &mut self.strings.borrow_mut());
        let same = |other: Sexp| other.level_bits() & MARKS == string.level_bits() & MARKS && other.has_bytes(&bytes);
        if table.find(hash_bytes(&bytes), same).is_none() {
            table.insert(hash_bytes(&bytes), string);
        }
    }

    #[inline(always)]
    fn new_chars(&self, bytes: &[u8], levels: u16) -> Sexp {
        if i32::try_from(bytes.len()).is_err() {
            error!("R character strings are limited to 2^31-1 bytes").raise();
        }
        let string = self.unfilled_vector(Type::Char, bytes.len());
        // SAFETY: a string is allocated with one byte more than its length.
        unsafe {
            string.plain_data::<u8>().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            string.plain_data::<u8>().add(bytes.len()).write(0);
        }
        string.header().info.set(Type::Char as u32 | u32::from(levels) << 8);
        string.frozen()
    }

    pub(super) fn new_na_string(&self) -> Sexp {
        let string = self.new_chars(b"NA", CACHED);
        string.set_layout_flag(Flag::NA, true);
        string
    }
}

/// These apply to a `CHARSXP`.
impl Sexp {
    #[inline]
    pub fn is_na_string(self) -> bool {
        self.flag(Flag::NA) && self.ty() == Type::Char
    }

    #[inline]
    pub fn is_ascii(self) -> bool {
        self.level_bits() & ASCII != 0 && self.ty() == Type::Char
    }

    #[inline]
    pub fn encoding(self) -> Encoding {
        match self.level_bits() & (UTF8 | LATIN1 | BYTES) {
            0 => Encoding::Native,
            UTF8 => Encoding::Utf8,
            LATIN1 => Encoding::Latin1,
            _ => Encoding::Bytes,
        }
    }

    /// Whether the bytes as stored are these.
    #[inline(always)]
    pub fn has_bytes(self, bytes: &[u8]) -> bool {
        // SAFETY: the slice is the string's own data, and lasts only for the comparison.
        let own = || unsafe { std::slice::from_raw_parts(self.plain_data::<u8>(), bytes.len()) };
        self.ty() == Type::Char
            && self.plain_len() == bytes.len()
            && words(bytes).map_or_else(|| own() == bytes, |wanted| words(own()) == Some(wanted))
    }

    /// Whether two strings are equal once translated. `NA` equals only itself.
    #[inline]
    pub fn same_text(self, other: Sexp) -> bool {
        self == other || (!other.is_ascii() && self.translates_to(other))
    }

    #[cold]
    fn translates_to(self, other: Sexp) -> bool {
        let translatable = |x: Sexp| !x.is_ascii() && !x.is_na_string() && x.encoding() != Encoding::Bytes;
        translatable(self) && translatable(other) && self.utf8_bytes() == other.utf8_bytes()
    }
}
