//! `scan`: fields of text as values.

use std::io::BufRead;

use super::connection::{BYTE_ORDER_MARK, Connection};
use super::table::with_open;
use crate::base::prelude::*;
use crate::base::text::encodings::mark_named;
use crate::heap::{Encoding, NA_REAL, StringList};
use crate::object::{Atom, Losses};

pub const TABLE: &[Builtin] = &[function(
    ".scan",
    "file, what, nmax, sep, quote, dec, skip, nlines, na.strings, flush, fill, strip.white, blank.lines.skip, \
     multi.line, comment.char, allowEscapes, encoding, skipNul",
    scan,
)];

/// How a line falls into fields.
struct Dialect {
    /// Blanks separate fields if nothing else does.
    separator: Option<u8>,
    quotes: Vec<u8>,
    comment: Option<u8>,
    escapes: bool,
    skip_nul: bool,
}

type FieldText = smallvec::SmallVec<[u8; 32]>;

struct Field {
    text: FieldText,
    /// The part of the text from the first quote to the last, which keeps its blanks.
    quoted: Option<std::ops::Range<usize>>,
}

/// Room for a line and its fields, which serves for each in turn.
struct Record {
    line: Vec<u8>,
    fields: Vec<Field>,
    /// What `Dialect::is_ordinary` says of each byte.
    ordinary: [bool; 256],
}

impl Field {
    fn stripped(&self) -> &[u8] {
        let (start, end) = (self.text.len() - self.text.trim_ascii_start().len(), self.text.trim_ascii_end().len());
        &self.text[self.quoted.as_ref().map_or(start.min(end)..end, |kept| start.min(kept.start)..end.max(kept.end))]
    }
}

/// Replaces C's escapes with the bytes that they stand for. A quote keeps its backslash, for the quoting rules.
fn unescape(mut rest: &[u8], quotes: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(rest.len());
    while let Some(&byte) = rest.split_off_first() {
        let (radix, skipped, most) = match rest {
            _ if byte != b'\\' => (0, 0, 0),
            [b'0'..=b'7', ..] => (8, 0, 3),
            [b'x', digit, ..] if digit.is_ascii_hexdigit() => (16, 1, 2),
            [letter, after @ ..] if !quotes.contains(letter) => {
                out.push(b"abtnvfr".iter().position(|known| known == letter).map_or(*letter, |index| 7 + index as u8));
                rest = after;
                continue;
            }
            _ => (0, 0, 0),
        };
        let digits = rest[skipped..].iter().take(most).map_while(|&digit| char::from(digit).to_digit(radix));
        let (value, length) = digits.fold((0, 0), |(value, length), digit| (value * radix + digit, length + 1));
        out.push(if length == 0 { byte } else { value as u8 });
        rest = &rest[skipped + length..];
    }
    out
}

impl Dialect {
    fn next_line(&self, source: &mut Connection, line: &mut Vec<u8>) -> Result<Option<bool>> {
        let ended = source.next_line(line)?;
        if self.skip_nul {
            line.retain(|&byte| byte != 0);
        }
        if self.escapes {
            *line = unescape(line, &self.quotes);
        }
        Ok(ended)
    }

    /// Whether a byte is simply part of a field.
    fn is_ordinary(&self, byte: u8) -> bool {
        let is_special = Some(byte) == self.separator || Some(byte) == self.comment || self.quotes.contains(&byte);
        !is_special && !byte.is_ascii_whitespace()
    }

    /// Reads the fields of the next line, which runs on while a quote is open, and says whether there was one.
    /// What follows the first `most` is put back.
    fn read(&self, source: &mut Connection, most: usize, record: &mut Record) -> Result<bool> {
        let Record { line, fields, ordinary } = record;
        let (mut field, mut at) = (None::<Field>, 0);
        fields.clear();
        if self.next_line(source, line)?.is_none() {
            return Ok(false);
        }
        let blank = || Field { text: FieldText::new(), quoted: None };
        while let Some(&byte) = line.get(at).filter(|&&byte| Some(byte) != self.comment) {
            at += 1;
            let mut ends_field = false;
            if Some(byte) == self.separator || byte == b'\n' && self.separator.is_some() {
                fields.push(field.replace(blank()).unwrap_or_else(blank));
            } else if self.separator.is_none() && byte.is_ascii_whitespace() {
                fields.extend(field.take());
            } else if self.quotes.contains(&byte) && (self.separator.is_some() || field.is_none()) {
                let field = field.get_or_insert_with(blank);
                let start = field.quoted.as_ref().map_or(field.text.len(), |kept| kept.start);
                self.quoted(source, byte, line, &mut at, &mut field.text)?;
                field.quoted = Some(start..field.text.len());
                ends_field = self.separator.is_none();
            } else {
                let run = line[at..].iter().take_while(|&&byte| ordinary[usize::from(byte)]).count();
                field.get_or_insert_with(blank).text.extend_from_slice(&line[at - 1..at + run]);
                at += run;
            }
            if ends_field {
                fields.extend(field.take());
            }
            if fields.len() == most {
                if at < line.len() {
                    source.pushed_back.push_front([&line[at..], b"\n"].concat());
                }
                return Ok(true);
            }
        }
        fields.extend(field);
        Ok(true)
    }

    fn quoted(
        &self,
        source: &mut Connection,
        quote: u8,
        line: &mut Vec<u8>,
        at: &mut usize,
        text: &mut FieldText,
    ) -> Result<()> {
        let escape = if self.separator.is_some() { quote } else { b'\\' };
        loop {
            let (byte, length) = match line[*at..] {
                [] => self
                    .next_line(source, line)?
                    .map(|_| (b'\n', 0))
                    .ok_or_else(|| error!("EOF within quoted string"))?,
                [first, second, ..] if first == escape && second == quote => (quote, *at + 2),
                [first, ..] if first == quote => break,
                [first, ..] => (first, *at + 1),
            };
            text.push(byte);
            *at = length;
        }
        *at += 1;
        Ok(())
    }
}

/// A field that is known to convert to its type. Doubles are kept as numbers, and the rest as strings.
#[derive(Clone, Copy)]
enum Item {
    Text(Sexp),
    /// By its position among the new strings.
    NewText(usize),
    Real(f64),
}

struct Reading<'a> {
    h: &'a Heap,
    missing: &'a [Sexp],
    decimal_mark: u8,
    encoding: Encoding,
    new_strings: StringList<'a>,
}

impl Reading<'_> {
    fn value(&mut self, field: &Field, ty: Type, strip: bool) -> Result<Item> {
        let is_text = matches!(ty, Type::String | Type::Nil);
        let mut text = if strip || !is_text { field.stripped() } else { &field.text[..] };
        if let Some(end) = text.iter().position(|&byte| byte == 0) {
            self.h.warn("embedded nul(s) found in input");
            text = &text[..end];
        }
        if self.missing.iter().any(|word| word.has_bytes(text)) || !is_text && text.is_empty() {
            return Ok(Item::Text(self.h.na_string));
        } else if is_text {
            return Ok(Item::NewText(self.new_strings.push_text(text, self.encoding)));
        }
        if ty == Type::Real
            && self.decimal_mark == b'.'
            && let Some(number) = crate::object::number::parse_real(text)
        {
            return Ok(Item::Real(number));
        }
        let plain = text.iter().map(|&byte| match byte {
            _ if byte == self.decimal_mark => b'.',
            // A full stop that is not the decimal mark may group digits, so it must not parse.
            b'.' => b'?',
            _ => byte,
        });
        let plain: FieldText =
            if ty == Type::Raw { b"0x".iter().copied().chain(plain).collect() } else { plain.collect() };
        if let Some(number) = (ty == Type::Real).then(|| crate::object::number::parse_real(&plain)).flatten() {
            return Ok(Item::Real(number));
        }
        let (chars, losses) = (self.h.encoded_chars(&plain, self.encoding), &mut Losses::default());
        let (fits, expected) = match ty {
            Type::Logical => (Atom::String(chars).logical() != NA_INTEGER, "a logical"),
            Type::Integer => (chars.text().parse::<i32>().is_ok(), "an integer"),
            Type::Complex => (!Atom::String(chars).complex(losses).is_na(), "a complex"),
            _ => {
                (crate::object::number::parse_real(&plain).is_some(), if ty == Type::Raw { "a raw" } else { "a real" })
            }
        };
        if fits {
            Ok(Item::Text(chars))
        } else {
            bail!("scan() expected '{expected}', got '{}'", String::from_utf8_lossy(text))
        }
    }
}

fn scan(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let what = args.get("what")?;
    let types: Vec<Type> =
        if what.ty() == Type::List { what.elts().iter().map(|x| x.ty()).collect() } else { vec![what.ty()] };
    if types.is_empty() || types.iter().any(|ty| !ty.is_atomic() && *ty != Type::Nil) {
        bail!("invalid 'what' specified");
    }
    let byte = |name, complaint: &str| match rt
        .heap
        .coerce(args.get(name)?, Type::String)?
        .elts()
        .first()
        .map(|text| text.bytes())
        .as_deref()
    {
        None | Some([]) => Ok(None),
        Some(&[byte]) => Ok(Some(byte)),
        Some(_) => bail!("{complaint}"),
    };
    let decimal_mark = byte("dec", "invalid decimal separator: must be one byte")?.unwrap_or(b'.');
    let dialect = Dialect {
        separator: byte("sep", "invalid 'sep' value: must be one byte")?,
        quotes: args.text("quote").unwrap_or_default().bytes().collect(),
        comment: byte("comment.char", "invalid 'comment.char' value")?,
        escapes: args.flag("allowEscapes")?,
        skip_nul: args.flag("skipNul")?,
    };
    let (missing, encoding) =
        (rt.heap.coerce(args.get("na.strings")?, Type::String)?.elts(), mark_named(&args.text("encoding")?));
    let new_strings = StringList::new(&rt.heap);
    let mut reading = Reading { h: &rt.heap, missing: &missing, decimal_mark, encoding, new_strings };
    let limit = |name| args.real(name).map(|count| if count >= 1.0 { count as usize } else { usize::MAX });
    let (most, strip) =
        (limit("nmax")?.saturating_mul(types.len()), rt.heap.coerce(args.get("strip.white")?, Type::Logical)?.ints());
    let (fill, flush, keeps_blank) = (args.flag("fill")?, args.flag("flush")?, !args.flag("blank.lines.skip")?);
    let padding = |index: usize| {
        let is_blank = types[index % types.len()] == Type::String && !missing.contains(&rt.heap.blank_string);
        Item::Text(if is_blank { rt.heap.blank_string } else { rt.heap.na_string })
    };
    let ordinary = std::array::from_fn(|byte| dialect.is_ordinary(byte as u8));
    let (mut values, mut record) = (Vec::new(), Record { line: Vec::new(), fields: Vec::new(), ordinary });
    with_open(rt, args.first()?, "r", |source| {
        if source.fill_buf()?.starts_with(BYTE_ORDER_MARK) {
            source.consume(BYTE_ORDER_MARK.len());
        }
        (0..args.size("skip")?).try_for_each(|_| source.next_line(&mut Vec::new()).map(drop))?;
        for line in 1..=limit("nlines")? {
            rt.check_interrupt()?;
            // Records are read to the end of their line, even past `nmax`.
            let wanted = if what.ty() == Type::List || flush { usize::MAX } else { most - values.len() };
            if values.len() >= most || !dialect.read(source, wanted, &mut record)? {
                break;
            }
            let fields = &mut record.fields;
            if fields.is_empty() && keeps_blank {
                fields.push(Field { text: FieldText::new(), quoted: None });
            }
            let room = if flush { types.len() - values.len() % types.len() } else { wanted };
            for field in fields.iter().take(room) {
                let column = values.len() % types.len();
                values.push(reading.value(field, types[column], strip.get(column % strip.len().max(1)) == Some(&1))?);
            }
            if fill {
                values.extend((values.len()..values.len().next_multiple_of(types.len())).map(padding));
            } else if !values.len().is_multiple_of(types.len()) && !args.flag("multi.line")? {
                bail!("line {line} did not have {} elements", types.len());
            }
        }
        Ok(())
    })?;
    if !values.len().is_multiple_of(types.len()) {
        rt.heap.warn("number of items read is not a multiple of the number of columns");
        values.extend((values.len()..values.len().next_multiple_of(types.len())).map(padding));
    }
    let column = |(index, &ty): (usize, &Type)| {
        let items = values.iter().skip(index).step_by(types.len());
        let text = |item: &Item| match *item {
            Item::Text(text) => text,
            Item::NewText(position) => reading.new_strings.get(position),
            Item::Real(_) => rt.heap.na_string,
        };
        match ty {
            Type::Nil => Sexp::NIL,
            Type::Real => {
                rt.heap.reals(items.map(|item| if let Item::Real(number) = *item { number } else { NA_REAL }))
            }
            _ => rt.heap.convert_atoms(rt.heap.strings_of(items.map(text)), ty),
        }
    };
    let columns = rt.heap.list(types.iter().enumerate().map(column));
    Ok(if what.ty() == Type::List { rt.heap.store_attr(columns, Known::Names, what.names()) } else { columns.elt(0) })
}
