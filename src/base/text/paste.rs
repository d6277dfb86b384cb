//! Joining and repeating strings.

use super::{as_text, encoding_from, recycled_ints, text_argument};
use crate::base::prelude::*;

pub const TABLE: &[Builtin] = &[
    function("paste", "..., sep = ' ', collapse = NULL, recycle0 = FALSE", |rt, args| {
        paste(rt, args, separator(args, "sep")?)
    }),
    function("paste0", "..., collapse = NULL, recycle0 = FALSE", |rt, args| paste(rt, args, rt.heap.blank_string)),
    function("file.path", "..., fsep = '/'", |rt, args| side_by_side(rt, args, separator(args, "fsep")?, true)),
    function("strrep", "x, times", strrep),
];

fn separator(args: &Args, name: &str) -> Result<Sexp> {
    match args.strings(name).as_deref() {
        Ok([first, ..]) if !first.is_na_string() => Ok(*first),
        _ if name == "collapse" => Err(args.invalid(name)),
        _ => bail!("invalid separator"),
    }
}

fn join(h: &Heap, parts: impl Iterator<Item = Sexp> + Clone, separator: Sexp, buffer: &mut Vec<u8>) -> Sexp {
    buffer.clear();
    for (index, part) in parts.clone().enumerate() {
        h.make_room(buffer, separator.plain_len() + part.plain_len());
        if index > 0 {
            separator.append_to(buffer);
        }
        part.append_to(buffer);
    }
    h.encoded_chars(buffer, encoding_from(parts.chain([separator])))
}

/// Joins the vectors in `...` element by element. An empty one counts as "", unless it `empties` the result.
fn side_by_side(rt: &Runtime, args: &Args, separator: Sexp, empties: bool) -> Result<Sexp> {
    let column = |x: Sexp| if x.is_object() { rt.call_base("as.character", [x], args.env) } else { Ok(x) };
    let columns = args.dot_values().map(|x| Ok(as_text(rt, column(x)?, args.env)?.elts()));
    let columns = columns.collect::<Result<smallvec::SmallVec<[_; 8]>>>()?;
    let emptied = empties && columns.iter().any(|column| column.is_empty());
    let length = if emptied { 0 } else { columns.iter().map(|column| column.len()).max().unwrap_or(0) };
    let (h, mut buffer) = (&rt.heap, Vec::with_capacity(64));
    let parts = |row: usize| {
        columns.iter().map(move |column| if column.is_empty() { h.blank_string } else { *recycled(column, row) })
    };
    if let [only] = &columns[..]
        && only.iter().all(|string| string.is_ascii())
    {
        return Ok(h.copy_vector(Type::String, &only[..length]));
    } else if length < 256 {
        return Ok(h.strings_of((0..length).map(|row| join(h, parts(row), separator, &mut buffer))));
    }
    // Long columns are often labels, whose rows repeat.
    let mut recent = [None; 128];
    Ok(h.strings_of((0..length).map(|row| {
        let hash = parts(row).fold(0, |hash: usize, part| hash.wrapping_mul(31) ^ part.scattered());
        match &mut recent[(hash >> 8) % 128] {
            Some((known, earlier, text)) if *known == hash && parts(*earlier).eq(parts(row)) => *text,
            place => place.insert((hash, row, join(h, parts(row), separator, &mut buffer))).2,
        }
    })))
}

fn paste(rt: &Runtime, args: &Args, between: Sexp) -> Result<Sexp> {
    let rows = side_by_side(rt, args, between, args.flag("recycle0")?)?;
    if args.get("collapse")?.is_nil() {
        return Ok(rows);
    }
    Ok(rt.heap.string_of(join(&rt.heap, rows.elts().into_iter(), separator(args, "collapse")?, &mut Vec::new())))
}

fn strrep(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (x, counts) = (text_argument(rt, args, "x")?, args.get("times")?.len());
    let length = if x.is_empty() || counts == 0 { 0 } else { x.len().max(counts) };
    let (result, times) = (rt.heap.vector(Type::String, length), recycled_ints(&rt.heap, args, "times", length)?);
    for index in 0..length {
        let chars = x.elt(index % x.len());
        let repeated = match times(index) {
            count if count == NA_INTEGER || chars.is_na_string() => rt.heap.na_string,
            ..0 => bail!("invalid 'times' value"),
            count if count as usize * chars.len() > i32::MAX as usize => {
                bail!("R character strings are limited to 2^31-1 bytes")
            }
            count => {
                rt.heap.afford(count as usize * chars.len())?;
                rt.heap.encoded_chars(&chars.bytes().repeat(count as usize), chars.encoding())
            }
        };
        result.set_elt(index, repeated);
    }
    Ok(if length == x.len() { rt.heap.store_attr(result, Known::Names, x.names()) } else { result })
}
