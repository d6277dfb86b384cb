//! The lengths of strings, and parts of them.

use super::{choice, encoding_from, map_strings, recycled_ints, rewrite_strings, text_argument, valid_text};
use crate::base::prelude::*;
use crate::heap::{Encoding, StringList};
use crate::syntax::{char_width, display_width};

pub const TABLE: &[Builtin] = &[
    pure_function("nchar", "x, type = 'chars', allowNA = FALSE, keepNA = NA", nchar).generic(),
    pure_primitive("nzchar", "x, keepNA = FALSE", nzchar).by_name(),
    function("substr", "x, start, stop", substr),
    function("substr<-", "x, start, stop, value", replace_substr),
    function("strtrim", "x, width", strtrim),
    pure_function("startsWith", "x, prefix", |h, args| affixed(h, args, |_| 0)),
    pure_function("endsWith", "x, suffix", |h, args| affixed(h, args, |spare| spare)),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Bytes,
    Chars,
    Width,
}

impl Unit {
    pub const ALL: [Self; 3] = [Self::Bytes, Self::Chars, Self::Width];

    /// The length of a `CHARSXP`, as `nchar` counts it. `place` names the string in an error.
    pub fn count(self, chars: Sexp, allow_na: bool, keep_na: i32, place: impl Fn() -> String) -> Result<i32> {
        if chars.is_na_string() {
            return Ok(if keep_na == 0 || keep_na == NA_INTEGER && self == Self::Width { 2 } else { NA_INTEGER });
        }
        if self == Self::Bytes || self == Self::Chars && chars.is_ascii() || is_native_bytes(chars) {
            return Ok(chars.len() as i32);
        }
        match valid_text(chars, 0).ok().filter(|_| chars.encoding() != Encoding::Bytes) {
            Some(text) if self == Self::Chars => Ok(text.chars().count() as i32),
            Some(text) if text.contains(char::is_control) => Ok(text.chars().map(char_width).sum::<usize>() as i32),
            Some(text) => Ok(display_width(&text) as i32),
            None if allow_na => Ok(NA_INTEGER),
            None if chars.encoding() == Encoding::Bytes => {
                bail!("number of characters is not computable in \"bytes\" encoding, {}", place())
            }
            None => bail!("invalid multibyte string, {}", place()),
        }
    }
}

fn countable(h: &Heap, x: Sexp, function: &str) -> Result<View<Sexp>> {
    if x.is_factor() {
        bail!("'{function}()' requires a character vector");
    }
    h.coerce(x, Type::String).map(Sexp::elts)
}

fn nchar(h: &Heap, args: &Args) -> Result<Sexp> {
    let (x, unit) = (args.first()?, Unit::ALL[choice(args, "type", &["bytes", "chars", "width"])?]);
    let keep_na = h.as_logical(args.get("keepNA")?);
    let (strings, allow_na) = (countable(h, x, "nchar")?, args.flag("allowNA")?);
    let counts = h.vector(Type::Integer, strings.len());
    for (index, (count, chars)) in counts.ints_mut().iter_mut().zip(strings).enumerate() {
        *count = unit.count(chars, allow_na, keep_na, || format!("element {}", index + 1))?;
    }
    Ok(h.copy_shape(x, counts))
}

fn nzchar(h: &Heap, args: &Args) -> Result<Sexp> {
    let [x, keep_na] = args.take()?;
    let keep_na = h.as_logical(keep_na) == 1;
    let filled = |chars: &Sexp| if keep_na && chars.is_na_string() { NA_INTEGER } else { i32::from(!chars.is_empty()) };
    Ok(h.logicals(countable(h, x, "nzchar")?.iter().map(filled)))
}

/// A string's bytes, with a way to step through its characters.
struct Characters {
    bytes: Bytes,
    single_bytes: bool,
}

/// Whether each byte of a string is a character, as the C locale takes it to be where there is no mark.
fn is_native_bytes(chars: Sexp) -> bool {
    !chars.is_ascii() && chars.encoding() == Encoding::Native && crate::syntax::reads_ascii()
}

impl Characters {
    fn of(chars: Sexp) -> Self {
        Self {
            bytes: chars.utf8_bytes(),
            single_bytes: chars.is_ascii() || chars.encoding() == Encoding::Bytes || is_native_bytes(chars),
        }
    }

    /// The byte that is `count` characters on from `from`, or the end.
    fn advance(&self, from: usize, count: i32) -> usize {
        let (count, end) = (count.max(0) as usize, self.bytes.len());
        if self.single_bytes {
            end.min(from + count)
        } else {
            (from..end).filter(|&at| self.bytes[at] & 0xc0 != 0x80).nth(count).unwrap_or(end)
        }
    }

    fn span(&self, start: i32, stop: i32) -> std::ops::Range<usize> {
        let from = self.advance(0, start.max(1) - 1);
        from..self.advance(from, stop.max(0) - (start.max(1) - 1))
    }

    fn count(&self, range: std::ops::Range<usize>) -> i32 {
        self.bytes[range].iter().filter(|&byte| self.single_bytes || byte & 0xc0 != 0x80).count() as i32
    }
}

/// Applies `change` to each string with its `start` and `stop`. A `stop` of `NULL` is the end.
fn map_spans(
    rt: &Runtime,
    args: &Args,
    mut change: impl FnMut(usize, Sexp, [i32; 2], &mut StringList) -> usize,
) -> Result<Sexp> {
    let x = text_argument(rt, args, "x")?;
    let bound = |name| recycled_ints(&rt.heap, args, name, x.len()).map_err(|_| error!("invalid substring arguments"));
    let (start, stop) = (bound("start")?, args.get("stop")?.non_nil().map(|_| bound("stop")).transpose()?);
    let mut checked = Sexp::NIL;
    rewrite_strings(&rt.heap, x, |index, chars, results| {
        match (start(index), stop.as_ref().map_or(i32::MAX, |stop| stop(index))) {
            (NA_INTEGER, _) | (_, NA_INTEGER) => Ok(results.push(rt.heap.na_string)),
            (start, stop) => {
                rt.check_interrupt()?;
                if std::mem::replace(&mut checked, chars) != chars && chars.encoding() == Encoding::Utf8 {
                    valid_text(chars, index)?;
                }
                Ok(change(index, chars, [start, stop], results))
            }
        }
    })
}

fn substr(rt: &Runtime, args: &Args) -> Result<Sexp> {
    // `substring` cuts one text many times, so each search starts from the last: a character, and its first byte.
    let mut last: Option<(Sexp, Characters, i32, usize)> = None;
    map_spans(rt, args, |_, chars, [start, stop], results| {
        let skipped = start.max(1) - 1;
        last.take_if(|last| last.0 != chars);
        let (_, text, character, byte) = last.get_or_insert_with(|| (chars, Characters::of(chars), 0, 0));
        if skipped < *character {
            (*character, *byte) = (0, 0);
        }
        if chars.encoding() == Encoding::Latin1 {
            let end = chars.len().min(stop.max(0) as usize);
            return results.push_text(&chars.bytes()[end.min(skipped as usize)..end], Encoding::Latin1);
        }
        (*character, *byte) = (skipped, text.advance(*byte, skipped - *character));
        results.push_text(&text.bytes[*byte..text.advance(*byte, stop.max(0) - skipped)], encoding_from([chars]))
    })
}

fn replace_substr(rt: &Runtime, args: &Args) -> Result<Sexp> {
    args.strings("x").map_err(|_| error!("replacing substrings in a non-character object"))?;
    let values = text_argument(rt, args, "value")?.elts();
    if values.is_empty() && !args.first()?.is_empty() {
        bail!("invalid value");
    }
    map_spans(rt, args, |index, chars, [start, stop], results| {
        let value = values[index % values.len()];
        let (old, new) = (Characters::of(chars), Characters::of(value));
        let span = old.span(start, stop);
        let count = old.count(span.clone()).min(new.count(0..new.bytes.len()));
        let parts = [
            &old.bytes[..span.start],
            &new.bytes[..new.advance(0, count)],
            &old.bytes[old.advance(span.start, count)..],
        ];
        if value.is_na_string() {
            results.push(value)
        } else {
            results.push_text(&parts.concat(), encoding_from([chars, value]))
        }
    })
}

fn strtrim(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let x = text_argument(rt, args, "x")?;
    let width = recycled_ints(&rt.heap, args, "width", x.len())?;
    map_strings(&rt.heap, x, |index, chars| {
        let mut room = Some(usize::try_from(width(index)).map_err(|_| args.invalid("width"))?);
        let fits = |c: &char| {
            room = room.and_then(|room| room.checked_sub(char_width(*c)));
            room.is_some()
        };
        Ok(rt.heap.chars(&valid_text(chars, index)?.chars().take_while(fits).collect::<String>()))
    })
}

/// `start` says where the affix would begin, given by how many bytes the text is longer.
fn affixed(h: &Heap, args: &Args, start: impl Fn(usize) -> usize) -> Result<Sexp> {
    let [x, affixes] = args.take()?;
    if x.ty() != Type::String || affixes.ty() != Type::String {
        bail!("non-character object(s)");
    }
    let length = if x.is_empty() || affixes.is_empty() { 0 } else { x.len().max(affixes.len()) };
    let (texts, affixes) = (x.elts(), affixes.elts());
    let has = |text: Sexp, affix: &[u8]| {
        // Affixes are short, and most texts differ at once, which a loop sees sooner than `memcmp`.
        let fits = |text: &[u8], spare| text[start(spare)..].iter().zip(affix).all(|(a, b)| a == b);
        let test = |text: &[u8]| text.len().checked_sub(affix.len()).is_some_and(|spare| fits(text, spare));
        if text == h.na_string { NA_INTEGER } else { test(&text.utf8_bytes()).into() }
    };
    if let [affix] = *affixes
        && affix != h.na_string
    {
        let affix = &*affix.utf8_bytes();
        return Ok(h.logicals(texts.iter().map(|&text| has(text, affix))));
    }
    Ok(h.logicals((0..length).map(|at| match *recycled(&affixes, at) {
        affix if affix == h.na_string => NA_INTEGER,
        affix => has(*recycled(&texts, at), &affix.utf8_bytes()),
    })))
}
