//! Changing the letters of strings, and reading integers from them.

use super::{encoding_from, map_strings, text_argument, valid_text};
use crate::base::prelude::*;

pub const TABLE: &[Builtin] = &[
    function("toupper", "x", |rt, args| map_letters(rt, args, upper)),
    function("tolower", "x", |rt, args| map_letters(rt, args, lower)),
    function("chartr", "old, new, x", chartr),
    function("strtoi", "x, base = 0L", strtoi),
];

/// The capital of a letter, as the C library has it: always one character.
pub fn upper(letter: char) -> char {
    let mut capitals = letter.to_uppercase();
    match letter {
        // Greek letters with an iota below have a title case, and a capital of two characters.
        '\u{1f80}'..='\u{1faf}' => char::from_u32(u32::from(letter) | 8).unwrap_or(letter),
        '\u{1fb3}' | '\u{1fc3}' | '\u{1ff3}' => char::from_u32(u32::from(letter) + 9).unwrap_or(letter),
        _ if capitals.len() == 1 => capitals.next().unwrap_or(letter),
        _ => letter,
    }
}

/// The same for a small letter. Only the dotted capital I gives more than one, of which the first is `i`.
pub fn lower(letter: char) -> char {
    letter.to_lowercase().next().unwrap_or(letter)
}

fn map_letters(rt: &Runtime, args: &Args, change: impl Fn(char) -> char) -> Result<Sexp> {
    let (x, mut buffer) = (text_argument(rt, args, "x")?, Vec::new());
    // For many strings it pays to know what becomes of each letter in ASCII, if they all stay there.
    let table = (x.len() > 8).then(|| std::array::from_fn::<_, 128, _>(|byte| change(char::from(byte as u8))));
    let table = table.filter(|table| table.iter().all(char::is_ascii));
    map_strings(&rt.heap, x, |index, chars| {
        if let Some(table) = table.as_ref().filter(|_| chars.is_ascii()) {
            buffer.clear();
            chars.append_to(&mut buffer);
            buffer.iter_mut().for_each(|byte| *byte = table[usize::from(*byte % 128)] as u8);
            return Ok(rt.heap.encoded_chars(&buffer, chars.encoding()));
        }
        let text: String = valid_text(chars, index)?.chars().map(&change).collect();
        Ok(if chars.is_ascii() {
            rt.heap.chars(&text)
        } else {
            rt.heap.encoded_chars(text.as_bytes(), encoding_from([chars]))
        })
    })
}

/// The letters of a specification such as "a-cX".
fn expand(specification: &str) -> Result<Vec<char>> {
    let (letters, mut expanded) = (specification.chars().collect::<Vec<_>>(), Vec::new());
    let mut rest = &letters[..];
    loop {
        let (range, after) = match rest {
            [from, '-', to, ..] if from > to => bail!("decreasing range specification ('{from}-{to}')"),
            [from, '-', to, after @ ..] => (*from..=*to, after),
            [only, after @ ..] => (*only..=*only, after),
            [] => return Ok(expanded),
        };
        expanded.extend(range);
        rest = after;
    }
}

fn chartr(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (old, new) = (expand(&args.text("old")?)?, expand(&args.text("new")?)?);
    if old.len() > new.len() {
        bail!("'old' is longer than 'new'");
    }
    map_letters(rt, args, |c| old.iter().rposition(|&letter| letter == c).map_or(c, |index| new[index]))
}

fn strtoi(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let base =
        Some(args.int("base")? as u32).filter(|base| matches!(base, 0 | 2..=36)).ok_or_else(|| args.invalid("base"))?;
    let read = |text: &str| {
        let text = text.trim_start();
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (digits, base) = match (unsigned.strip_prefix("0x").or(unsigned.strip_prefix("0X")), base) {
            (Some(digits), 0 | 16) => (digits, 16),
            (_, 0) => (unsigned, if unsigned.starts_with('0') { 8 } else { 10 }),
            _ => (unsigned, base),
        };
        let magnitude = i32::from_str_radix(digits, base).ok().filter(|_| !digits.starts_with(['-', '+']))?;
        Some(if text.starts_with('-') { -magnitude } else { magnitude })
    };
    let value = |chars: &Sexp| read(&chars.text()).filter(|_| !chars.is_na_string()).unwrap_or(NA_INTEGER);
    Ok(rt.heap.ints(text_argument(rt, args, "x")?.elts().iter().map(value)))
}
