//! The encodings of strings, and strings as bytes or code points.

use super::{map_strings, text_argument};
use crate::base::prelude::*;
use crate::heap::Encoding;
use crate::os::iconv::{Converter, Utf8Locale};

pub const TABLE: &[Builtin] = &[
    pure_function("Encoding", "x", |h, args| {
        Ok(h.strings(strings(args)?.iter().map(|chars| MARKS[chars.encoding() as usize].0)))
    }),
    function("Encoding<-", "x, value", set_encoding),
    pure_primitive("enc2utf8", "x", enc2utf8),
    pure_primitive("enc2native", "x", enc2native),
    primitive(".reads_ascii", "on = NULL", |rt, args| {
        Ok(rt.heap.logical(rt.heap.reads_ascii.replace(args.flag("on").unwrap_or(rt.heap.reads_ascii.get()))))
    }),
    pure_function("validUTF8", "x", |h, args| {
        Ok(h.logicals(args.strings("x")?.iter().map(|x| str::from_utf8(&x.bytes()).is_ok())))
    }),
    function("iconv", "x, from = '', to = '', sub = NA, mark = TRUE, toRaw = FALSE", iconv),
    pure_function("utf8ToInt", "x", utf8_to_int),
    pure_function("intToUtf8", "x, multiple = FALSE, allow_surrogate_pairs = FALSE", int_to_utf8),
    pure_function("charToRaw", "x", |h, args| Ok(h.raw(&one_string(h, args)?.bytes()))),
    pure_function("rawToChar", "x, multiple = FALSE", raw_to_char),
];

const MARKS: [(&str, Encoding); 4] = [
    ("unknown", Encoding::Native),
    ("UTF-8", Encoding::Utf8),
    ("latin1", Encoding::Latin1),
    ("bytes", Encoding::Bytes),
];

/// The mark that R calls `name`. Any other name means none.
pub fn mark_named(name: &str) -> Encoding {
    MARKS.iter().find(|mark| mark.0 == name).map_or(Encoding::Native, |mark| mark.1)
}

fn strings(args: &Args) -> Result<View<Sexp>> {
    args.strings("x").map_err(|_| error!("a character vector argument expected"))
}

fn one_string(h: &Heap, args: &Args) -> Result<Sexp> {
    let strings = args.strings("x");
    let Ok([first, others @ ..]) = strings.as_deref() else { bail!("argument must be a character vector of length 1") };
    if !others.is_empty() {
        h.warn("argument should be a character vector of length 1\nall but the first element will be ignored");
    }
    Ok(*first)
}

fn set_encoding(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (_, marks) = (strings(args)?, args.strings("value")?);
    if marks.is_empty() && !args.first()?.is_empty() {
        bail!("'value' must be of positive length");
    }
    map_strings(&rt.heap, args.first()?, |index, chars| {
        if chars.is_ascii() {
            return Ok(chars);
        }
        Ok(rt.heap.encoded_chars(&chars.bytes(), mark_named(&marks[index % marks.len()].text())))
    })
}

/// Valid UTF-8, in which each invalid byte is spelled as `<ff>`.
pub fn with_invalid_bytes_shown(bytes: &[u8]) -> String {
    let spell = |chunk: std::str::Utf8Chunk| {
        chunk.invalid().iter().fold(chunk.valid().to_owned(), |text, byte| format!("{text}<{byte:02x}>"))
    };
    bytes.utf8_chunks().map(spell).collect()
}

fn enc2native(h: &Heap, args: &Args) -> Result<Sexp> {
    if !h.reads_ascii.get() {
        return enc2utf8(h, args);
    }
    map_strings(h, args.typed("x", Type::String)?, |_, chars| match chars.encoding() {
        Encoding::Native | Encoding::Bytes => Ok(chars),
        _ => Ok(h.chars(&crate::syntax::spelt_in_ascii(&chars.text()))),
    })
}

fn enc2utf8(h: &Heap, args: &Args) -> Result<Sexp> {
    let x = args.typed("x", Type::String).map_err(|_| error!("argument is not a character vector"))?;
    let is_settled = |chars: &Sexp| chars.is_ascii() || matches!(chars.encoding(), Encoding::Utf8 | Encoding::Bytes);
    if x.elts().iter().all(is_settled) {
        return Ok(x);
    }
    map_strings(h, x, |_, chars| {
        Ok(if is_settled(&chars) { chars } else { h.chars(&with_invalid_bytes_shown(&chars.utf8_bytes())) })
    })
}

/// What `sub` puts in place of the start of `rest`, and how many bytes that stands for.
fn substitution(sub: &str, rest: &[u8]) -> (Vec<u8>, usize) {
    let letter = rest[..rest.len().min(4)].utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    let (text, length) = match (sub, letter.map(|c| (c as u32, c.len_utf8()))) {
        ("Unicode", Some((point @ ..0x10000, length))) => (format!("<U+{point:04X}>"), length),
        ("Unicode", Some((point, length))) => (format!("<U+{point:08X}>"), length),
        ("c99", Some((point @ ..0x10000, length))) => (format!("\\u{point:04x}"), length),
        ("c99", Some((point, length))) => (format!("\\U{point:08x}"), length),
        ("byte" | "Unicode" | "c99", _) => (format!("<{:02x}>", rest[0]), 1),
        _ => (sub.to_owned(), 1),
    };
    (text.into_bytes(), length)
}

fn iconv(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let x = if args.first()?.ty() == Type::List { args.first()? } else { text_argument(rt, args, "x")? };
    let (from, to, to_raw) = (args.text("from")?, args.text("to")?, args.flag("toRaw")?);
    let extends_ascii = |name: &str| ["", "UTF-8", "ASCII", "latin1"].iter().any(|own| own.eq_ignore_ascii_case(name));
    let is_ascii = x.ty() == Type::String && x.elts().iter().all(|chars| chars.is_ascii());
    if is_ascii && !to_raw && extends_ascii(&from) && extends_ascii(&to) {
        return Ok(x);
    }
    let mut converter =
        Converter::new(&from, &to).ok_or_else(|| error!("unsupported conversion from '{from}' to '{to}'"))?;
    let _locale = to.contains("TRANSLIT").then(Utf8Locale::enter);
    let sub = Some(rt.heap.as_chars(args.get("sub")?)).filter(|sub| !sub.is_na_string()).map(Sexp::text);
    let mark = match &*to.to_lowercase() {
        "" | "utf-8" | "utf8" if args.flag("mark")? => Encoding::Utf8,
        "latin1" | "iso-8859-1" | "iso8859-1" | "iso_8859-1" if args.flag("mark")? => Encoding::Latin1,
        _ => Encoding::Native,
    };
    let result = rt.heap.vector(if to_raw { Type::List } else { Type::String }, x.len());
    for (index, &element) in x.elts().iter().enumerate() {
        let bytes =
            if from.is_empty() && element.ty() == Type::Char { element.utf8_bytes() } else { element.bytes().into() };
        let converted = converter.convert(&bytes, |rest| Some(substitution(sub.as_ref()?, rest)));
        result.set_elt(
            index,
            match converted.filter(|_| !element.is_nil() && !element.is_na_string()) {
                Some(bytes) if to_raw => rt.heap.raw(&bytes),
                Some(bytes) => rt.heap.encoded_chars(&bytes, mark),
                None if to_raw => Sexp::NIL,
                None => rt.heap.na_string,
            },
        );
    }
    Ok(rt.heap.copy_attributes(x, result))
}

fn utf8_to_int(h: &Heap, args: &Args) -> Result<Sexp> {
    let chars = one_string(h, args)?;
    let bytes = chars.bytes();
    let text = str::from_utf8(&bytes).ok().filter(|_| !chars.is_na_string());
    Ok(text.map_or_else(|| h.int(NA_INTEGER), |text| h.ints(text.chars().map(|c| c as i32))))
}

fn int_to_utf8(h: &Heap, args: &Args) -> Result<Sexp> {
    let mut points = h.coerce(args.first()?, Type::Integer)?.ints().into_iter().map(|point| point as u32).peekable();
    let finish = |text: Option<String>| text.map_or(h.na_string, |text| h.chars(&text.replace('\0', "")));
    if args.flag("multiple")? {
        return Ok(h.strings_of(points.map(|point| finish(char::from_u32(point).map(String::from)))));
    }
    let pairs = args.flag("allow_surrogate_pairs")?;
    let letters = std::iter::from_fn(|| {
        let high = points.next()?;
        let low = points.next_if(|low| pairs && (0xd800..0xdc00).contains(&high) && (0xdc00..0xe000).contains(low));
        Some(char::from_u32(low.map_or(high, |low| 0x10000 + ((high & 0x3ff) << 10 | low & 0x3ff))))
    });
    Ok(h.string_of(finish(letters.collect())))
}

fn raw_to_char(h: &Heap, args: &Args) -> Result<Sexp> {
    let bytes = args.typed("x", Type::Raw).map_err(|_| error!("argument 'x' must be a raw vector"))?.bytes();
    let string = |bytes: &[u8]| {
        h.encoded_chars(
            &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)],
            Encoding::Native,
        )
    };
    Ok(if args.flag("multiple")? { h.strings_of(bytes.chunks(1).map(string)) } else { h.string_of(string(&bytes)) })
}
