//! Text as R shows it: escaped, quoted and measured in columns.

use std::fmt::Write;

use unicode_width::UnicodeWidthChar;

use super::token::is_syntactic_name;
use crate::heap::{Encoding, Heap, Sexp};

pub fn char_width(c: char) -> usize {
    c.width().unwrap_or(0)
}

/// The columns that `text` takes on a terminal.
pub fn display_width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().map(char_width).sum() }
}

/// Appends `bytes`, which should be UTF-8, with unprintable characters escaped, between `quote`s if one is given.
fn write_escaped(bytes: &[u8], quote: Option<char>, out: &mut String) {
    out.extend(quote);
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            let _ = match c {
                '\\' => out.write_str("\\\\"),
                _ if Some(c) == quote => write!(out, "\\{c}"),
                ' '..='~' => out.write_char(c),
                '\x07'..='\r' => write!(out, "\\{}", char::from(b"abtnvfr"[c as usize - 7])),
                '\0'..='\x7f' => write!(out, "\\{:03o}", c as u32),
                '\u{80}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}' => {
                    write!(out, "\\u{:04x}", c as u32)
                }
                _ => out.write_char(c),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(out, "\\x{byte:02x}");
        }
    }
    out.extend(quote);
}

pub fn escaped(bytes: &[u8], quote: Option<char>) -> String {
    let mut out = String::with_capacity(bytes.len() + 2);
    write_escaped(bytes, quote, &mut out);
    out
}

/// `name`, between backticks unless it is syntactic or empty.
pub fn backticked(name: &str) -> String {
    if name.is_empty() || is_syntactic_name(name) { name.to_owned() } else { escaped(name.as_bytes(), Some('`')) }
}

/// A `CHARSXP` as `print` shows it.
pub fn escaped_chars(chars: Sexp, quote: Option<char>) -> String {
    if chars.encoding() == Encoding::Bytes {
        return escaped(&spelt_bytes(&chars.bytes()), quote);
    } else if chars.is_ascii() || !reads_ascii() {
        return escaped(&chars.utf8_bytes(), quote);
    } else if chars.encoding() != Encoding::Native {
        return escaped(spelt_in_ascii(&chars.text()).as_bytes(), quote);
    }
    let mut out = String::from_iter(quote);
    for letter in chars.bytes().iter().map(|&byte| char::from(byte)) {
        let _ = match letter {
            _ if Some(letter) == quote => write!(out, "\\{letter}"),
            '\0'..='\x7f' => out.write_str(&escaped(&[letter as u8], None)),
            _ => write!(out, "\\{:03o}", u32::from(letter)),
        };
    }
    out.extend(quote);
    out
}

/// Whether the current runtime has the C locale's characters.
pub fn reads_ascii() -> bool {
    Heap::with_current(|heap| heap.is_some_and(|heap| heap.reads_ascii.get()))
}

/// `text` with the characters outside ASCII as `<U+00E9>`.
pub fn spelt_in_ascii(text: &str) -> String {
    let spell = |letter: char| match u32::from(letter) {
        ..128 => letter.to_string(),
        code @ ..0x10000 => format!("<U+{code:04X}>"),
        code => format!("<U+{code:08X}>"),
    };
    text.chars().map(spell).collect()
}

/// `bytes` with those outside ASCII as `\xNN`.
pub fn spelt_bytes(bytes: &[u8]) -> Vec<u8> {
    bytes
        .iter()
        .flat_map(|&byte| if byte.is_ascii() { vec![byte] } else { format!("\\x{byte:02x}").into_bytes() })
        .collect()
}
