//! Reading and writing binary data, on connections or raw vectors.

use std::io::{BufRead, Read, Write};

use super::table::with_open;
use crate::base::prelude::*;
use crate::base::text::choice;
use crate::heap::{Complex, Encoding};
use crate::serial::{Compression, decompressing};

pub const TABLE: &[Builtin] = &[
    function("readBin", "con, what, n = 1L, size = NA_integer_, signed = TRUE, endian = .Platform$endian", read_bin),
    function("writeBin", "object, con, size = NA_integer_, endian = .Platform$endian, useBytes = FALSE", write_bin)
        .own_visibility(),
    function("readChar", "con, nchars, useBytes = FALSE", read_char),
    function(
        "writeChar",
        "object, con, nchars = nchar(object, type = 'chars'), eos = '', useBytes = FALSE",
        write_char,
    )
    .own_visibility(),
    function("memCompress", "from, type = 'gzip'", |rt, args| {
        let from = args.first()?;
        let lines = || from.elts().iter().map(|line| line.bytes()).collect::<Vec<_>>().join(&b'\n');
        let bytes = if from.ty() == Type::String { &lines() } else { args.typed("from", Type::Raw)?.bytes() };
        Ok(rt.raw(&METHODS[choice(args, "type", &METHOD_NAMES[..4])?].compress(bytes)?))
    }),
    function("memDecompress", "from, type = 'unknown', asChar = FALSE", decompress),
];

const METHOD_NAMES: [&str; 5] = ["gzip", "bzip2", "xz", "none", "unknown"];
const METHODS: [Compression; 4] = [Compression::Zlib, Compression::Bzip2, Compression::Xz, Compression::None];

fn decompress(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (packed, mut bytes) = (args.typed("from", Type::Raw)?.bytes(), Vec::new());
    match METHODS.get(choice(args, "type", &METHOD_NAMES)?) {
        Some(Compression::Zlib) if Compression::of(packed) == Compression::Gzip => decompressing(packed),
        Some(method) => method.reader(packed),
        None => decompressing(packed),
    }?
    .read_to_end(&mut bytes)?;
    Ok(if args.flag("asChar")? { rt.string_of(rt.encoded_chars(&bytes, Encoding::Native)) } else { rt.raw(&bytes) })
}

fn reading<T>(rt: &Runtime, args: &Args, body: impl FnOnce(&mut dyn BufRead) -> Result<T>) -> Result<T> {
    let con = args.get("con")?;
    if con.ty() == Type::Raw { body(&mut con.bytes()) } else { with_open(rt, con, "rb", |connection| body(connection)) }
}

/// Writes `bytes` to the connection, or gives them back if a raw vector stands in its place.
fn deliver(rt: &Runtime, args: &Args, bytes: &[u8]) -> Result<Sexp> {
    let con = args.get("con")?;
    let result = if con.ty() == Type::Raw {
        rt.raw(bytes)
    } else {
        with_open(rt, con, "wb", |to| Ok(to.write_all(bytes)?)).and(Ok(Sexp::NIL))?
    };
    rt.visible.set(!result.is_nil());
    Ok(result)
}

/// The bytes in each number of type `ty`, and whether the most significant comes first.
fn word_layout(rt: &Runtime, args: &Args, ty: Type) -> Result<(usize, bool)> {
    let size = match (ty, rt.as_int(args.get("size")?)) {
        (Type::Complex, NA_INTEGER | 16) => 8,
        (_, NA_INTEGER) | (Type::String, _) => ty.element_size(),
        (Type::Logical | Type::Integer, size @ (1 | 2 | 4 | 8))
        | (Type::Real, size @ (4 | 8))
        | (Type::Raw, size @ 1) => size as usize,
        (_, size) => bail!("size {size} is unknown on this machine"),
    };
    Ok((size, [true, false, cfg!(target_endian = "little")][choice(args, "endian", &["big", "little", "swap"])?]))
}

fn read_bin(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (what, count) = (args.get("what")?, args.size("n")?);
    let named = args
        .text("what")
        .ok()
        .and_then(|name| if name == "int" { Some(Type::Integer) } else { Type::from_name(&name) });
    let ty = Some(named.unwrap_or(what.ty())).filter(|ty| ty.is_atomic()).ok_or_else(|| args.invalid("what"))?;
    if ty == Type::String {
        return reading(rt, args, |source| {
            let strings = source.split(0).take(count).map(|bytes| Ok(rt.encoded_chars(&bytes?, Encoding::Native)));
            Ok(rt.strings_of(strings.collect::<Result<Vec<_>>>()?))
        });
    }
    let ((size, big_endian), mut bytes) = (word_layout(rt, args, ty)?, Vec::new());
    let total = count.saturating_mul(if ty == Type::Complex { 16 } else { size });
    reading(rt, args, |source| Ok(source.take(total as u64).read_to_end(&mut bytes)?))?;
    let join = |word: u64, &byte: &u8| word << 8 | u64::from(byte);
    let words = bytes
        .chunks_exact(size)
        .map(|bytes| if big_endian { bytes.iter().fold(0, join) } else { bytes.iter().rev().fold(0, join) });
    let spare = if args.flag("signed")? { 64 - 8 * size } else { 0 };
    Ok(match ty {
        Type::Raw => rt.raw(&bytes),
        Type::Real => rt
            .reals(words.map(|word| if size == 4 { f32::from_bits(word as u32).into() } else { f64::from_bits(word) })),
        Type::Complex => {
            let parts: Vec<f64> = words.map(f64::from_bits).collect();
            rt.collect_vector(ty, parts.chunks_exact(2).map(|pair| Complex::new(pair[0], pair[1])))
        }
        _ => rt.collect_vector(ty, words.map(|word| ((word as i64) << spare >> spare) as i32)),
    })
}

fn write_bin(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (x, mut bytes) = (args.first()?, Vec::new());
    let (size, big_endian) = word_layout(rt, args, x.ty())?;
    let mut put = |word: u64| {
        if big_endian {
            bytes.extend(&word.to_be_bytes()[8 - size..])
        } else {
            bytes.extend(&word.to_le_bytes()[..size])
        }
    };
    match x.ty() {
        Type::Logical | Type::Integer => x.ints().iter().for_each(|&value| put(i64::from(value) as u64)),
        Type::Real => x
            .reals()
            .iter()
            .for_each(|&value| put(if size == 4 { (value as f32).to_bits().into() } else { value.to_bits() })),
        Type::Complex => x.complexes().iter().flat_map(|z| [z.r, z.i]).for_each(|part| put(part.to_bits())),
        Type::Raw => return deliver(rt, args, x.bytes()),
        Type::String => {
            let as_stored = args.flag("useBytes")?;
            x.elts().iter().for_each(|text| {
                bytes.extend(if as_stored { text.bytes().into() } else { text.utf8_bytes() }.iter().chain(&[0]))
            });
        }
        _ => bail!("can only write vector objects"),
    }
    deliver(rt, args, &bytes)
}

fn read_char(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (counts, bytewise) = (rt.coerce(args.get("nchars")?, Type::Integer)?.ints(), args.flag("useBytes")?);
    reading(rt, args, |source| {
        let mut strings = Vec::new();
        for &count in counts {
            let (mut text, mut left) = (Vec::new(), u32::try_from(count).map_err(|_| args.invalid("nchars"))?);
            while let Some(&first) = if left > 0 { source.fill_buf()?.first() } else { None } {
                let length = if bytewise { left } else { first.leading_ones().clamp(1, 4) };
                source.take(length.into()).read_to_end(&mut text)?;
                left -= if bytewise { left } else { 1 };
            }
            if text.is_empty() && count > 0 {
                break;
            }
            strings.push(rt.encoded_chars(text.split(|&byte| byte == 0).next().unwrap_or_default(), Encoding::Native));
        }
        Ok(rt.strings_of(strings))
    })
}

fn write_char(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let ending =
        args.get("eos")?.non_nil().map(|_| args.text("eos").map(|eos| eos + "\0")).transpose()?.unwrap_or_default();
    let (counts, mut out) = (rt.coerce(args.get("nchars")?, Type::Integer)?.ints(), String::new());
    for (text, &count) in
        args.strings("object").map_err(|_| error!("can only write character objects"))?.iter().zip(counts)
    {
        let count = usize::try_from(count).map_err(|_| args.invalid("nchars"))?;
        out.extend(text.text().chars().chain(std::iter::repeat('\0')).take(count).chain(ending.chars()));
    }
    deliver(rt, args, out.as_bytes())
}
