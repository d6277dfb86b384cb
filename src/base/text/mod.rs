//! Strings, regular expressions, encodings, raw bytes, and R code as text.

mod approximate;
mod bits;
mod code;
pub mod conversion;
pub mod encodings;
mod extended;
mod letters;
pub mod measure;
mod paste;
pub mod pattern;
mod positions;
mod replace;
mod sprintf;
mod words;

use super::prelude::*;
use crate::heap::{Encoding, StringList};

pub const TABLES: &[&[Builtin]] = &[
    approximate::TABLE,
    bits::TABLE,
    code::TABLE,
    encodings::TABLE,
    letters::TABLE,
    measure::TABLE,
    paste::TABLE,
    positions::TABLE,
    replace::TABLE,
    sprintf::TABLE,
    words::TABLE,
];

/// `x` itself if it is a character vector, and otherwise `as.character(x)`.
pub fn as_text(rt: &Runtime, x: Sexp, env: Env) -> Result<Sexp> {
    match x.ty() {
        Type::String => Ok(x),
        ty if ty.is_atomic() && !x.is_object() => Ok(rt.heap.convert_atoms(x, Type::String)),
        _ => Some(rt.call_base("as.character", [x], env)?)
            .filter(|text| text.ty() == Type::String)
            .ok_or_else(|| error!("'as.character' did not give a character vector")),
    }
}

/// The argument `name` as a character vector.
pub fn text_argument(rt: &Runtime, args: &Args, name: &str) -> Result<Sexp> {
    as_text(rt, args.get(name)?, args.env)
}

/// The mark for text made from the translated bytes of `sources`.
pub fn encoding_from(sources: impl IntoIterator<Item = Sexp>) -> Encoding {
    sources.into_iter().fold(Encoding::Native, joined_encoding)
}

/// The mark of text that had the mark `so_far`, once `source` has been added to it.
#[inline(always)]
fn joined_encoding(so_far: Encoding, source: Sexp) -> Encoding {
    match (so_far, source.encoding()) {
        (_, Encoding::Native) => so_far,
        (Encoding::Bytes, _) | (_, Encoding::Bytes) => Encoding::Bytes,
        _ => Encoding::Utf8,
    }
}

/// Applies `change` to the position and `CHARSXP` of each string that is not `NA`, keeping the attributes.
fn map_strings(h: &Heap, x: Sexp, mut change: impl FnMut(usize, Sexp) -> Result<Sexp>) -> Result<Sexp> {
    rewrite_strings(h, x, |index, chars, results| Ok(results.push(change(index, chars)?)))
}

/// The same where `change` adds its one result to a list, which is quicker for new texts.
fn rewrite_strings(
    h: &Heap,
    x: Sexp,
    mut change: impl FnMut(usize, Sexp, &mut StringList) -> Result<usize>,
) -> Result<Sexp> {
    let mut results = StringList::new(h);
    for (index, &chars) in x.elts().iter().enumerate() {
        let position = if chars.is_na_string() { results.push(chars) } else { change(index, chars, &mut results)? };
        debug_assert_eq!(position, index);
    }
    Ok(h.copy_attributes(x, results.finish()))
}

/// The text of element `index`, which must be valid.
fn valid_text(chars: Sexp, index: usize) -> Result<Text> {
    if chars.is_ascii() || chars.encoding() == Encoding::Latin1 || str::from_utf8(&chars.bytes()).is_ok() {
        return Ok(chars.text());
    }
    bail!("invalid multibyte string, element {}", index + 1)
}

/// The argument `name` as integers, to be recycled along `length` others.
fn recycled_ints(h: &Heap, args: &Args, name: &str, length: usize) -> Result<impl Fn(usize) -> i32 + use<>> {
    let values = h.coerce(args.get(name)?, Type::Integer)?.ints();
    if values.is_empty() && length > 0 {
        Err(args.invalid(name))
    } else {
        Ok(move |index: usize| *recycled(&values, index))
    }
}

/// The position of the argument `name`, which may be abbreviated, among `choices`. A whole vector means its first.
pub fn choice(args: &Args, name: &str, choices: &[&str]) -> Result<usize> {
    let given = args.text(name)?;
    let exact = choices.iter().position(|choice| *choice == given);
    exact.or_else(|| choices.iter().position(|choice| choice.starts_with(&*given))).ok_or_else(|| args.invalid(name))
}
