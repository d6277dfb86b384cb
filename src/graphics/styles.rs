//! Line types, ends and joins, between R's values and the codes that devices get.

#![forbid(unsafe_code)]

use crate::guard::Result;
use crate::heap::{Sexp, Type};

pub const BLANK: i32 = -1;

/// Each hexadecimal digit of a code, from the lowest, is the length of a dash or of a gap.
const LINE_TYPES: [(&str, i32); 7] = [
    ("blank", BLANK),
    ("solid", 0),
    ("dashed", 0x44),
    ("dotted", 0x31),
    ("dotdash", 0x3431),
    ("longdash", 0x37),
    ("twodash", 0x2622),
];

/// A parameter that takes one of a few words. Their codes count from 1.
pub struct Choice {
    name: &'static str,
    words: [&'static str; 3],
}

pub const LINE_END: Choice = Choice { name: "line end", words: ["round", "butt", "square"] };
pub const LINE_JOIN: Choice = Choice { name: "line join", words: ["round", "mitre", "bevel"] };

/// The place in a table that a number means. Numbers past its end go round, leaving out the first place.
fn place(values: Sexp, index: usize, count: usize) -> Option<usize> {
    let number = match values.ty() {
        Type::Integer if !values.is_factor() => f64::from(values.int(index)),
        Type::Real => values.real(index),
        _ => return None,
    };
    (number.is_finite() && number >= 0.0).then(|| (number as usize).checked_sub(1).map_or(0, |n| n % (count - 1) + 1))
}

impl Choice {
    pub fn code(&self, values: Sexp, index: usize) -> Result<i32> {
        let place = match values.ty() {
            Type::String => self.words.iter().position(|word| values.elt(index).has_bytes(word.as_bytes())),
            _ => place(values, index, self.words.len()),
        };
        place.map(|place| place as i32 + 1).ok_or_else(|| error!("invalid {}", self.name))
    }

    pub fn word(&self, code: i32) -> Result<&'static str> {
        self.words.get((code as usize).wrapping_sub(1)).copied().ok_or_else(|| error!("invalid {}", self.name))
    }
}

pub fn line_type(values: Sexp, index: usize) -> Result<i32> {
    let invalid = || error!("invalid line type: must be length 2, 4, 6 or 8 which are non-zero");
    if values.ty() != Type::String {
        return place(values, index, LINE_TYPES.len()).map(|place| LINE_TYPES[place].1).ok_or_else(invalid);
    }
    let text = values.elt(index).text();
    if let Some(&(_, code)) = LINE_TYPES.iter().find(|(name, _)| *name == &*text) {
        return Ok(code);
    }
    if ![2, 4, 6, 8].contains(&text.len()) {
        return Err(invalid());
    }
    text.chars().rev().try_fold(0, |code, digit| match digit.to_digit(16) {
        None => bail!("invalid hex digit in 'color' or 'lty'"),
        Some(0) => bail!("invalid line type: zeroes are not allowed"),
        Some(length) => Ok(code << 4 | length as i32),
    })
}

pub fn line_type_name(code: i32) -> String {
    match LINE_TYPES.iter().find(|(_, known)| *known == code) {
        Some((name, _)) => (*name).to_owned(),
        None => format!("{code:X}").chars().rev().take_while(|&digit| digit != '0').collect(),
    }
}
