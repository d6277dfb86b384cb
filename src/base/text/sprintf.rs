//! `sprintf`.

use super::conversion::Conversion;
use super::{as_text, encoding_from};
use crate::base::prelude::*;
use crate::heap::{Encoding, StringList};

pub const TABLE: &[Builtin] = &[function("sprintf", "fmt, ...", sprintf)];

/// The widest field and the most digits that a format may ask for.
const FIELD_LIMIT: usize = 1 << 20;

/// A part of a format: text that stands for itself, or a conversion and the position of its argument.
struct Piece {
    spelling: std::ops::Range<usize>,
    field: Option<(Conversion, usize)>,
}

struct Formatter<'a> {
    rt: &'a Runtime,
    args: &'a Args<'a>,
    /// Each argument as a character vector, once a `%s` has needed that.
    texts: Vec<Option<Sexp>>,
    lengths: Vec<usize>,
    used: Vec<bool>,
    row: usize,
    next: usize,
    out: Vec<u8>,
    marked: bool,
}

fn sprintf(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let formats = args.typed("fmt", Type::String).map_err(|_| error!("'fmt' is not a character vector"))?;
    if args.dot_values().any(|x| matches!(x.ty(), Type::Language | Type::Symbol)) {
        bail!("unsupported type");
    }
    // An object that is stored as a list is as long as its text.
    let as_strings = |x: Sexp| (x.is_object() && !x.ty().is_atomic()).then(|| as_text(rt, x, args.env)).transpose();
    let texts = args.dot_values().map(as_strings).collect::<Result<Vec<_>>>()?;
    let lengths = args.dot_values().zip(&texts).map(|(x, text)| text.unwrap_or(x)).chain([formats]).map(Sexp::len);
    let length = if lengths.clone().any(|length| length == 0) { 0 } else { lengths.max().unwrap_or(0) };
    let (count, mut lines) = (args.dots.len(), StringList::new(&rt.heap));
    let mut formatter = Formatter {
        rt,
        args,
        texts,
        lengths: args.dot_values().map(Sexp::len).collect(),
        used: vec![false; count],
        row: 0,
        next: 0,
        out: Vec::new(),
        marked: false,
    };
    let (templates, mut pieces) = (formats.elts(), Vec::new());
    for row in 0..length {
        pieces.truncate(if templates.len() == 1 { usize::MAX } else { 0 });
        formatter.line(row, *recycled(&templates, row), &mut pieces)?;
        lines.push_text(&formatter.out, if formatter.marked { Encoding::Utf8 } else { Encoding::Native });
    }
    match formatter.used.iter().filter(|&&used| !used).count() {
        _ if length == 0 => {}
        0 => {}
        1 => rt.heap.warn(format!("one argument not used by format '{}'", formats.elt(0).shown())),
        unused => rt.heap.warn(format!("{unused} arguments not used by format '{}'", formats.elt(0).shown())),
    }
    Ok(lines.finish())
}

fn number(rest: &mut &[u8]) -> usize {
    let digits = rest.split_off(..rest.iter().take_while(|byte| byte.is_ascii_digit()).count()).unwrap_or_default();
    digits.iter().fold(0, |value, digit| (value * 10 + usize::from(digit - b'0')).min(FIELD_LIMIT + 1))
}

fn skip(rest: &mut &[u8], byte: u8) -> bool {
    rest.strip_prefix(&[byte]).map(|after| *rest = after).is_some()
}

/// The argument that a leading `n$` refers to.
fn reference(rest: &mut &[u8]) -> Option<usize> {
    let mut ahead = *rest;
    let position = number(&mut ahead).checked_sub(1).filter(|_| skip(&mut ahead, b'$'))?;
    *rest = ahead;
    Some(position)
}

impl Formatter<'_> {
    /// Writes a row to `out`. `pieces` is empty, or has what an earlier row learnt of the same format.
    fn line(&mut self, row: usize, format: Sexp, pieces: &mut Vec<Piece>) -> Result<()> {
        (self.row, self.next, self.marked) = (row, 0, encoding_from([format]) != Encoding::Native);
        self.out.clear();
        let bytes = format.utf8_bytes();
        if pieces.is_empty() {
            self.read(&bytes, pieces)
        } else {
            pieces.iter().try_for_each(|piece| self.write(&bytes, piece))
        }
    }

    /// Writes each piece of a format as it reads it, and keeps them unless a size came from an argument.
    fn read(&mut self, format: &[u8], pieces: &mut Vec<Piece>) -> Result<()> {
        let mut rest = format;
        while !rest.is_empty() {
            let start = format.len() - rest.len();
            let (length, field) = match rest {
                [b'%', b'%', after @ ..] => {
                    rest = after;
                    (1, None)
                }
                [b'%', after @ ..] => {
                    rest = after;
                    let field = self.field(&mut rest)?;
                    (format.len() - rest.len() - start, Some(field))
                }
                _ => {
                    (rest.split_off(..memchr::memchr(b'%', rest).unwrap_or(rest.len())).unwrap_or_default().len(), None)
                }
            };
            let piece = Piece { spelling: start..start + length, field };
            self.write(format, &piece)?;
            pieces.push(piece);
        }
        pieces.truncate(if format.contains(&b'*') { 0 } else { usize::MAX });
        Ok(())
    }

    fn argument(&mut self, reference: Option<usize>) -> Result<usize> {
        let index = reference.unwrap_or(self.next);
        self.next += usize::from(reference.is_none());
        match self.used.get_mut(index) {
            Some(used) => *used = true,
            None if reference.is_some() => bail!("reference to non-existent argument {}", index + 1),
            None => bail!("too few arguments"),
        }
        Ok(index)
    }

    /// A width or a precision, written out or taken from an argument.
    fn size(&mut self, rest: &mut &[u8]) -> Result<isize> {
        if !skip(rest, b'*') {
            return Ok(number(rest) as isize);
        }
        let x = self.args.dots[self.argument(reference(rest))?].value;
        let size = if x.ty().is_number() {
            self.rt.heap.as_int(self.rt.heap.element(x, self.row % x.len()))
        } else {
            NA_INTEGER
        };
        if size == NA_INTEGER {
            bail!("argument for '*' conversion specification must be a number of length 1");
        }
        Ok(size as isize)
    }

    fn field(&mut self, rest: &mut &[u8]) -> Result<(Conversion, usize)> {
        let (whole, mut spec) = (*rest, Conversion::default());
        let position = reference(rest);
        while rest.first().is_some_and(|&byte| spec.add_flag(byte)) {
            *rest = &rest[1..];
        }
        let width = self.size(rest)?;
        (spec.width, spec.left) = (width.unsigned_abs(), spec.left || width < 0);
        if skip(rest, b'.') {
            spec.precision = usize::try_from(self.size(rest)?).ok();
        }
        spec.letter = rest.split_off_first().copied().unwrap_or(0);
        let spelling = &whole[..whole.len() - rest.len()];
        let spelling = || String::from_utf8_lossy(spelling);
        if !b"dioxXfeEgGaAs".contains(&spec.letter) {
            bail!("unrecognised format specification '%{}'", spelling());
        } else if spec.width.max(spec.precision.unwrap_or(0)) > FIELD_LIMIT {
            bail!("a field's width and precision are limited to {FIELD_LIMIT}");
        }
        Ok((spec, self.argument(position)?))
    }

    #[inline(always)]
    fn write(&mut self, format: &[u8], piece: &Piece) -> Result<()> {
        let text = &format[piece.spelling.clone()];
        let Some((spec, index)) = piece.field else {
            self.out.extend_from_slice(text);
            return Ok(());
        };
        let (x, spelling) = (self.args.dots[index].value, || String::from_utf8_lossy(&text[1..]));
        let (at, integral) =
            (self.position_among(self.lengths[index]), matches!(spec.letter, b'd' | b'i' | b'o' | b'x' | b'X'));
        match x.ty() {
            _ if spec.letter == b's' => self.string(index, spec)?,
            Type::Logical | Type::Integer if integral => spec.integer(x.get(at), &mut self.out),
            Type::Logical | Type::Integer => spec.real(crate::object::real_from_int(x.get(at)), &mut self.out),
            Type::Real => match x.get::<f64>(at) {
                value if !integral => spec.real(value, &mut self.out),
                value if crate::heap::is_na_real(value) => spec.integer(NA_INTEGER, &mut self.out),
                value if f64::from(value as i32) == value => spec.integer(value as i32, &mut self.out),
                _ => bail!("invalid format '%{}'; use format %f, %e, %g or %a for numeric objects", spelling()),
            },
            Type::String => bail!("invalid format '%{}'; use format %s for character objects", spelling()),
            _ if x.is_object() => {
                let value = self.rt.call_base(if integral { "as.integer" } else { "as.double" }, [x], self.args.env)?;
                match (value.ty(), at < value.len()) {
                    (Type::Integer, true) => spec.integer(value.get(at), &mut self.out),
                    (Type::Real, true) => spec.real(value.get(at), &mut self.out),
                    _ => bail!("unsupported type"),
                }
            }
            _ => bail!("unsupported type"),
        }
        Ok(())
    }

    #[inline(always)]
    fn position_among(&self, length: usize) -> usize {
        if self.row < length { self.row } else { self.row % length.max(1) }
    }

    fn string(&mut self, index: usize, spec: Conversion) -> Result<()> {
        let texts =
            self.texts[index].map_or_else(|| as_text(self.rt, self.args.dots[index].value, self.args.env), Ok)?;
        self.texts[index] = Some(texts);
        let chars = texts.elt(self.position_among(texts.len()));
        self.marked |= chars.encoding() != Encoding::Native;
        if spec.width == 0 && spec.precision.is_none() {
            chars.append_to(&mut self.out);
            return Ok(());
        }
        let bytes = chars.utf8_bytes();
        let starts = || bytes.iter().enumerate().filter(|(_, byte)| *byte & 0xc0 != 0x80).map(|(at, _)| at);
        let end = spec.precision.and_then(|count| starts().nth(count)).unwrap_or(bytes.len());
        spec.pad(&bytes[..end], &mut self.out);
        Ok(())
    }
}
