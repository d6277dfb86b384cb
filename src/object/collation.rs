//! The order of strings.
//!
//! GNU R uses ICU's root order in the C.UTF-8 locale. This follows it for ASCII and for letters with accents: first by
//! letters alone, then by accents, then with lower case first. Other characters go by code point within their kind.

use crate::heap::{Heap, Sexp};
use std::cmp::Ordering;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// What comes before other symbols, digits and letters.
const PUNCTUATION: &str = "\t\n\u{b}\u{c}\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
/// Acute, grave, breve, circumflex, caron, ring, diaeresis, double acute, tilde, dot, stroke, cedilla, ogonek, macron.
const ACCENTS: &str =
    "\u{301}\u{300}\u{306}\u{302}\u{30c}\u{30a}\u{308}\u{30b}\u{303}\u{307}\u{338}\u{327}\u{328}\u{304}";

/// Letters that Unicode does not decompose, but that sort as if it did.
fn spelled_out(letter: char) -> Option<&'static str> {
    let spellings = [
        ('ß', "s\u{36f}s"),
        ('æ', "a\u{36f}e"),
        ('œ', "o\u{36f}e"),
        ('ø', "o\u{338}"),
        ('ł', "l\u{338}"),
        ('đ', "d\u{338}"),
    ];
    spellings.into_iter().find(|spelling| spelling.0 == letter).map(|spelling| spelling.1)
}

/// The weights at each of the three levels. Zero is left to end a level.
#[derive(Default)]
struct Levels([Vec<u32>; 3]);

impl Levels {
    fn add(&mut self, lower: char, is_upper: bool) {
        let [letters, accents, cases] = &mut self.0;
        let place = |list: &str| list.chars().position(|listed| listed == lower).map(|place| place as u32 + 2);
        if is_combining_mark(lower) {
            return accents.push(place(ACCENTS).unwrap_or(lower.into()));
        }
        letters.push(match lower {
            _ if lower.is_alphanumeric() => 2 << 21 | u32::from(lower),
            _ if lower.is_control() && !lower.is_whitespace() => return,
            _ => place(PUNCTUATION).unwrap_or(1 << 21 | u32::from(lower)),
        });
        accents.push(1);
        cases.push(1 + u32::from(is_upper));
    }
}

impl Heap {
    /// Words that order `CHARSXP`s as they collate.
    pub fn collation_key(&self, string: Sexp) -> Vec<u32> {
        if self.collates_by_bytes.get() {
            return string.utf8_bytes().iter().map(|&byte| byte.into()).collect();
        }
        let mut levels = Levels::default();
        for letter in string.text().nfkd() {
            for lower in letter.to_lowercase() {
                match spelled_out(lower) {
                    Some(spelling) => spelling.chars().for_each(|part| levels.add(part, lower != letter)),
                    None => levels.add(lower, lower != letter),
                }
            }
        }
        levels.0.join(&0)
    }

    /// The order of two `CHARSXP`s that are not `NA`.
    pub fn collate(&self, x: Sexp, y: Sexp) -> Ordering {
        if x == y { Ordering::Equal } else { self.collation_key(x).cmp(&self.collation_key(y)) }
    }
}
