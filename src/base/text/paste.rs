//! Joining and repeating strings.

use super::{as_text, encoding_from, joined_encoding, recycled_ints, text_argument};
use crate::base::prelude::*;
use crate::heap::{Encoding, StringList};
use smallvec::SmallVec;

pub const TABLE: &[Builtin] = &[
    function("paste", "..., sep = ' ', collapse = NULL, recycle0 = FALSE", |rt, args| {
        paste(rt, args, separator(args, "sep")?)
    }),
    function("paste0", "..., collapse = NULL, recycle0 = FALSE", |rt, args| paste(rt, args, rt.heap.blank_string)),
    function("file.path", "..., fsep = '/'", |rt, args| {
        let between = separator(args, "fsep")?;
        Ok(side_by_side(&rt.heap, &columns(rt, args)?, between, true))
    }),
    function("strrep", "x, times", strrep),
];

fn separator(args: &Args, name: &str) -> Result<Sexp> {
    match args.strings(name).as_deref() {
        Ok([first, ..]) if !first.is_na_string() => Ok(*first),
        _ if name == "collapse" => Err(args.invalid(name)),
        _ => bail!("invalid separator"),
    }
}

/// One of the vectors to join. Integers need no strings of their own.
enum Column {
    Strings(View<Sexp>),
    Integers(View<i32>),
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    String(Sexp),
    Integer(i32),
}

impl Column {
    fn len(&self) -> usize {
        match self {
            Self::Strings(strings) => strings.len(),
            Self::Integers(numbers) => numbers.len(),
        }
    }

    /// An empty column counts as "".
    #[inline(always)]
    fn part(&self, h: &Heap, row: usize) -> Part {
        match self {
            Self::Strings(strings) if strings.is_empty() => Part::String(h.blank_string),
            Self::Strings(strings) if row < strings.len() => Part::String(Sexp::next_of(strings, row)),
            Self::Strings(strings) => Part::String(*recycled(strings, row)),
            Self::Integers(numbers) => match *recycled(numbers, row) {
                NA_INTEGER => Part::String(h.na_string),
                number => Part::Integer(number),
            },
        }
    }
}

fn columns(rt: &Runtime, args: &Args) -> Result<SmallVec<[Column; 8]>> {
    let mut columns = SmallVec::new();
    for x in args.dot_values() {
        let x = if x.is_object() { rt.call_base("as.character", [x], args.env)? } else { x };
        columns.push(match x.as_numerals().unwrap_or(x) {
            numbers if numbers.ty() == Type::Integer && !numbers.is_object() && !numbers.is_empty() => {
                Column::Integers(numbers.ints())
            }
            _ => Column::Strings(as_text(rt, x, args.env)?.elts()),
        });
    }
    Ok(columns)
}

/// Puts the joined text in `buffer`, and gives its mark.
#[inline(always)]
fn join(h: &Heap, parts: impl Iterator<Item = Part>, separator: Sexp, buffer: &mut Vec<u8>) -> Encoding {
    let mut encoding = encoding_from([separator]);
    buffer.clear();
    for (index, part) in parts.enumerate() {
        if index > 0 {
            h.make_room(buffer, separator.plain_len());
            separator.append_to(buffer);
        }
        match part {
            Part::Integer(number) => buffer.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
            Part::String(string) => {
                h.make_room(buffer, string.plain_len());
                string.append_to(buffer);
                encoding = joined_encoding(encoding, string);
            }
        }
    }
    encoding
}

/// Joins the columns element by element. An empty one may be one that `empties` the result.
fn side_by_side(h: &Heap, columns: &[Column], separator: Sexp, empties: bool) -> Sexp {
    const FEW_ROWS: usize = 256;
    let emptied = empties && columns.iter().any(|column| column.len() == 0);
    let length = if emptied { 0 } else { columns.iter().map(Column::len).max().unwrap_or(0) };
    if let [Column::Strings(only)] = columns
        && only.iter().all(|string| string.is_ascii())
    {
        return h.copy_vector(Type::String, only);
    }
    let (mut rows, mut buffer) = (StringList::new(h), Vec::with_capacity(64));
    let parts = |row: usize| columns.iter().map(move |column| column.part(h, row));
    // Long columns are often labels, whose rows repeat. These are recent rows, by their hashes.
    let mut recent = if length < FEW_ROWS { Vec::new() } else { vec![None; FEW_ROWS] };
    for row in 0..length {
        let hash = if recent.is_empty() { 0 } else { parts(row).fold(0, mixed) };
        let place = recent.get_mut(hash >> 32 & (FEW_ROWS - 1));
        let earlier = place.and_then(|place| place.replace((hash, row))).filter(|&(known, _)| known == hash);
        let same = earlier.filter(|&(_, earlier)| parts(earlier).eq(parts(row)));
        if let Some((_, earlier)) = same {
            let text = rows.get(earlier);
            rows.push(text);
        } else {
            let encoding = join(h, parts(row), separator, &mut buffer);
            rows.push_text(&buffer, encoding);
        }
    }
    rows.finish()
}

#[inline(always)]
fn mixed(hash: usize, part: Part) -> usize {
    let word = match part {
        Part::String(string) => string.address(),
        Part::Integer(number) => number as usize,
    };
    (hash ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(7)
}

fn paste(rt: &Runtime, args: &Args, between: Sexp) -> Result<Sexp> {
    let (h, empties, mut columns) = (&rt.heap, args.flag("recycle0")?, columns(rt, args)?);
    if args.get("collapse")?.is_nil() {
        return Ok(side_by_side(h, &columns, between, empties));
    }
    // A lone column is its own rows, unless the separator's mark is to be given to them.
    let rows = match columns.pop() {
        Some(only) if columns.is_empty() && between.is_ascii() => only,
        last => {
            columns.extend(last);
            Column::Strings(side_by_side(h, &columns, between, empties).elts())
        }
    };
    let (parts, mut buffer) = ((0..rows.len()).map(|row| rows.part(h, row)), h.scratch(64 + 2 * rows.len())?);
    let encoding = join(h, parts, separator(args, "collapse")?, &mut buffer);
    Ok(h.string_of(h.encoded_chars(&buffer, encoding)))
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
