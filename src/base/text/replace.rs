//! Replacing and splitting at patterns.

use super::letters::{lower, upper};
use super::pattern::{Pattern, Syntax};
use super::positions::{Search, only_string};
use super::{encoding_from, rewrite_strings, text_argument};
use crate::base::prelude::*;
use crate::heap::{Encoding, StringList};

const SIGNATURE: &str = "pattern, replacement, x, ignore.case = FALSE, perl = FALSE, fixed = FALSE, useBytes = FALSE";

pub const TABLE: &[Builtin] = &[
    function("sub", SIGNATURE, |rt, args| substitute(rt, args, false)),
    function("gsub", SIGNATURE, |rt, args| substitute(rt, args, true)),
    function("strsplit", "x, split, fixed = FALSE, perl = FALSE, useBytes = FALSE", strsplit),
];

/// Appends the replacement for the last match of `pattern` in `text`.
fn expand(mut template: &[u8], pattern: &Pattern, text: &[u8], out: &mut Vec<u8>) {
    let mut case = b'E';
    while let Some(&byte) = template.split_off_first() {
        if byte != b'\\' {
            out.push(byte);
            continue;
        }
        match template.split_off_first().copied() {
            Some(digit @ b'0'..=b'9') if digit != b'0' || pattern.syntax.perl => {
                let group = &text[pattern.group(usize::from(digit - b'0')).unwrap_or_default()];
                let recased =
                    |change: fn(char) -> char| String::from_utf8_lossy(group).chars().map(change).collect::<String>();
                match case {
                    b'U' => out.extend(recased(upper).bytes()),
                    b'L' => out.extend(recased(lower).bytes()),
                    _ => out.extend(group),
                }
            }
            Some(letter @ (b'U' | b'L' | b'E')) if pattern.syntax.perl => case = letter,
            other => out.extend(other),
        }
    }
}

fn substitute(rt: &Runtime, args: &Args, all: bool) -> Result<Sexp> {
    let (x, replacement) = (text_argument(rt, args, "x")?, only_string(rt, args, "replacement")?);
    let (mut search, mut out) = (Search::from_arguments(rt, args, &x.elts())?, Vec::new());
    let template = search.bytes_of(replacement);
    rewrite_strings(&rt.heap, x, |index, chars, results| {
        let text = search.bytes_of(chars);
        let (subject, pattern) = (search.subject(&text, index)?, &mut search.pattern);
        let (mut from, mut copied) = (Some(0), None);
        out.clear();
        while let Some(found) = from.map(|from| pattern.find(subject, from)).transpose()?.flatten() {
            // An empty match that touches the previous one does not count.
            if !(found.is_empty() && copied == Some(found.end)) {
                rt.heap.reserve(&mut out, found.start - copied.unwrap_or(0).min(found.start) + template.len())?;
                out.extend(&text[copied.unwrap_or(0).min(found.start)..found.start]);
                if pattern.syntax.fixed {
                    out.extend(&*template)
                } else {
                    expand(&template, pattern, &text, &mut out)
                }
                copied = Some(found.end);
            }
            from = pattern.resume(subject, &found).filter(|_| all);
        }
        pattern.report(&rt.heap, index);
        Ok(match copied {
            _ if search.is_na => results.push(rt.heap.na_string),
            None => results.push(chars),
            Some(_) if replacement.is_na_string() => results.push(replacement),
            Some(copied) => {
                out.extend(&text[copied..]);
                results.push_text(&out, if pattern.syntax.bytewise { Encoding::Native } else { Encoding::Utf8 })
            }
        })
    })
}

fn split(h: &Heap, search: &mut Search, chars: Sexp, index: usize) -> Result<Sexp> {
    let text = search.bytes_of(chars);
    let mut rest = match search.subject(&text, index) {
        _ if chars.is_na_string() || search.is_na => return Ok(h.string_of(chars)),
        Ok(subject) => subject,
        Err(invalid) => {
            h.warn(invalid.to_string());
            return Ok(h.string_of(h.na_string));
        }
    };
    let encoding = if search.pattern.syntax.bytewise { Encoding::Native } else { encoding_from([chars]) };
    if search.pattern.is_empty() {
        return Ok(characters(h, rest.bytes(), search.pattern.syntax.bytewise || rest.is_ascii(), encoding));
    }
    let mut pieces = StringList::new(h);
    // Each search sees only what is left, so `^` matches again after every piece.
    while let length @ 1.. = rest.bytes().len() {
        let separator = match search.pattern.find(rest, 0)? {
            Some(found) if found.end == 0 => {
                search.pattern.resume(rest, &found).map_or(length..length, |next| next..next)
            }
            found => found.unwrap_or(length..length),
        };
        pieces.push_text(&rest.bytes()[..separator.start], encoding);
        rest = rest.slice(separator.end..length);
    }
    search.pattern.report(h, index);
    Ok(pieces.finish())
}

/// A string for each character of valid text, or for each byte.
fn characters(h: &Heap, text: &[u8], bytewise: bool, encoding: Encoding) -> Sexp {
    if bytewise {
        return h.strings_of(text.chunks_exact(1).map(|byte| h.encoded_chars(byte, encoding)));
    }
    let is_continued = |_: &u8, next: &u8| next & 0xc0 == 0x80;
    h.strings_of(text.chunk_by(is_continued).map(|character| h.encoded_chars(character, encoding)))
}

fn strsplit(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let x = args.typed("x", Type::String).map_err(|_| error!("non-character argument"))?;
    let on = |name| args.get(name).map(|value| rt.heap.as_logical(value) == 1);
    let syntax = Syntax { fixed: on("fixed")?, perl: on("perl")?, ignore_case: false, bytewise: on("useBytes")? };
    let (patterns, blank, result) =
        (text_argument(rt, args, "split")?.elts(), [rt.heap.blank_string], rt.heap.vector(Type::List, x.len()));
    let patterns = if patterns.is_empty() { &blank[..] } else { &patterns };
    for (first, &pattern) in patterns.iter().enumerate().take(x.len()) {
        let mut search = Search::new(rt, pattern, syntax, &x.elts())?;
        for index in (first..x.len()).step_by(patterns.len()) {
            result.set_elt(index, split(&rt.heap, &mut search, x.elt(index), index)?);
        }
    }
    Ok(rt.heap.store_attr(result, Known::Names, x.names()))
}
