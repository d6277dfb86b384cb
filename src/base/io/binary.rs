//! Reading and writing binary data, on connections or raw vectors.

use std::io::{BufRead, Read};

use super::table::with_open;
use crate::base::prelude::*;
use crate::base::text::choice;
use crate::heap::{Complex, Encoding};
use crate::serial::{Compression, decompressing, read_all, write_all};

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
        let bytes = if from.ty() == Type::String {
            Bytes::from(lines())
        } else {
            args.typed("from", Type::Raw)?.bytes().into()
        };
        let method = METHODS[choice(args, "type", &METHOD_NAMES[..METHODS.len()])?];
        Ok(rt.heap.raw(&method.compress_polling(&bytes, None, &|| rt.check_interrupt())?))
    }),
    function("memDecompress", "from, type = 'unknown', asChar = FALSE", decompress),
];

const METHOD_NAMES: [&str; 6] = ["gzip", "bzip2", "xz", "zstd", "none", "unknown"];
const METHODS: [Compression; 5] =
    [Compression::Zlib, Compression::Bzip2, Compression::Xz, Compression::Zstd, Compression::None];

fn decompress(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (packed, mut bytes) = (args.typed("from", Type::Raw)?.bytes(), Vec::new());
    let mut contents = match METHODS.get(choice(args, "type", &METHOD_NAMES)?) {
        Some(Compression::Zlib) if Compression::of(&packed) == Compression::Gzip => decompressing(&*packed),
        Some(method) => method.reader(&*packed),
        None if packed.starts_with(&[0x78, 0x9c]) && rt.heap.follows(Change::ZlibIsRecognised) => {
            Compression::Zlib.reader(&*packed)
        }
        None => {
            if Compression::of(&packed) == Compression::None {
                rt.heap.warn("unknown compression, assuming none");
            }
            decompressing(&*packed)
        }
    }?;
    read_all(&mut contents, &mut bytes, &|| rt.check_interrupt())?;
    Ok(if args.flag("asChar")? {
        rt.heap.string_of(rt.heap.encoded_chars(&bytes, Encoding::Native))
    } else {
        rt.heap.raw(&bytes)
    })
}

fn reading<T>(rt: &Runtime, args: &Args, body: impl FnOnce(&mut dyn BufRead) -> Result<T>) -> Result<T> {
    let con = args.get("con")?;
    if con.ty() == Type::Raw {
        body(&mut &*con.bytes())
    } else {
        with_open(rt, con, "rb", |connection| body(connection))
    }
}

/// Writes `bytes` to the connection, or gives them back if a raw vector stands in its place.
fn deliver(rt: &Runtime, args: &Args, bytes: &[u8]) -> Result<Sexp> {
    let con = args.get("con")?;
    let result = if con.ty() == Type::Raw {
        rt.heap.raw(bytes)
    } else {
        with_open(rt, con, "wb", |to| write_all(to, bytes, &|| rt.check_interrupt())).and(Ok(Sexp::NIL))?
    };
    rt.visible.set(!result.is_nil());
    Ok(result)
}

/// The bytes in each number of type `ty`, and whether the most significant comes first.
fn word_layout(rt: &Runtime, args: &Args, ty: Type) -> Result<(usize, bool)> {
    let size = match (ty, rt.heap.as_int(args.get("size")?)) {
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
            let (mut strings, mut bytes) = (Vec::new(), Vec::new());
            while strings.len() < count && source.read_until(0, &mut bytes)? > 0 {
                if bytes.pop_if(|last| *last == 0).is_none() && args.get("con")?.ty() != Type::Raw {
                    rt.heap.warn("incomplete string at end of file has been discarded");
                    break;
                }
                strings.push(rt.heap.encoded_chars(&std::mem::take(&mut bytes), Encoding::Native));
            }
            Ok(rt.heap.strings_of(strings))
        });
    }
    let (size, big_endian) = word_layout(rt, args, ty)?;
    let (width, con) = (if ty == Type::Complex { 16 } else { size }, args.get("con")?);
    let count = if con.ty() == Type::Raw { count.min(con.len() / width) } else { count };
    let spare = if args.flag("signed")? || size > 2 { 64 - 8 * size } else { 0 };
    let (values, mut done, mut block) = (rt.heap.unfilled_vector(ty, count), 0, vec![0; width * count.min(1 << 13)]);
    reading(rt, args, |source| {
        while done < count {
            let wanted = block.len().min((count - done) * width);
            let length = fill(source, &mut block[..wanted])?;
            let bytes = &mut block[..length - length % width];
            if big_endian {
                bytes.chunks_exact_mut(size).for_each(<[u8]>::reverse);
            }
            decode(bytes, size, spare, values, done);
            done += length / width;
            if length < wanted {
                break;
            }
            rt.check_interrupt()?;
        }
        Ok(())
    })?;
    Ok(match ty {
        _ if done == count => values,
        Type::Raw => rt.heap.raw(&values.bytes()[..done]),
        Type::Real => rt.heap.copy_vector(ty, &values.reals()[..done]),
        Type::Complex => rt.heap.copy_vector(ty, &values.complexes()[..done]),
        _ => rt.heap.copy_vector(ty, &values.ints()[..done]),
    })
}

/// Reads until `block` is full or `source` has ended.
fn fill(source: &mut dyn BufRead, block: &mut [u8]) -> Result<usize> {
    let mut length = 0;
    while length < block.len() {
        match source.read(&mut block[length..])? {
            0 => break,
            count => length += count,
        }
    }
    Ok(length)
}

/// Stores little-endian words of `size` bytes in `values`, from `start`. A sign is extended over `spare` bits of 64.
fn decode(bytes: &[u8], size: usize, spare: usize, values: Sexp, start: usize) {
    fn store<T, const N: usize>(slots: &mut [T], bytes: &[u8], read: impl Fn([u8; N]) -> T) {
        slots.iter_mut().zip(bytes.as_chunks().0).for_each(|(slot, &word)| *slot = read(word));
    }
    match (values.ty(), size) {
        (Type::Raw, _) => values.bytes_mut()[start..][..bytes.len()].copy_from_slice(bytes),
        (Type::Real, 8) => store(&mut values.reals_mut()[start..], bytes, f64::from_le_bytes),
        (Type::Real, _) => store(&mut values.reals_mut()[start..], bytes, |word| f32::from_le_bytes(word).into()),
        (Type::Complex, _) => store(&mut values.complexes_mut()[start..], bytes, |pair| {
            let bits = u128::from_le_bytes(pair);
            Complex::new(f64::from_bits(bits as u64), f64::from_bits((bits >> 64) as u64))
        }),
        (_, 4) => store(&mut values.ints_mut()[start..], bytes, i32::from_le_bytes),
        _ => values.ints_mut()[start..].iter_mut().zip(bytes.chunks_exact(size)).for_each(|(slot, word)| {
            *slot = (word.iter().rev().fold(0, |word, &byte| word << 8 | i64::from(byte)) << spare >> spare) as i32;
        }),
    }
}

fn write_bin(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (x, mut bytes) = (args.first()?, Vec::new());
    let (size, big_endian) = word_layout(rt, args, x.ty())?;
    rt.heap.reserve(&mut bytes, if x.ty().is_number() { x.len() * size } else { 0 })?;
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
        Type::Raw => return deliver(rt, args, &x.bytes()),
        Type::String => {
            let as_stored = args.flag("useBytes")?;
            x.elts().iter().for_each(|text| {
                rt.heap.make_room(&mut bytes, text.len() + 1);
                bytes.extend(if as_stored { text.bytes().into() } else { text.utf8_bytes() }.iter().chain(&[0]))
            });
        }
        _ => bail!("can only write vector objects"),
    }
    deliver(rt, args, &bytes)
}

fn read_char(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (counts, bytewise) = (rt.heap.coerce(args.get("nchars")?, Type::Integer)?.ints(), args.flag("useBytes")?);
    reading(rt, args, |source| {
        let mut strings = Vec::new();
        for count in counts {
            let (mut text, mut left) = (Vec::new(), u32::try_from(count).map_err(|_| args.invalid("nchars"))?);
            while let Some(&first) = if left > 0 { source.fill_buf()?.first() } else { None } {
                let length = if bytewise { left } else { first.leading_ones().clamp(1, 4) };
                source.take(length.into()).read_to_end(&mut text)?;
                left -= if bytewise { left } else { 1 };
            }
            if text.is_empty() && count > 0 {
                break;
            }
            strings.push(
                rt.heap.encoded_chars(text.split(|&byte| byte == 0).next().unwrap_or_default(), Encoding::Native),
            );
        }
        Ok(rt.heap.strings_of(strings))
    })
}

fn write_char(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let ending = args
        .get("eos")?
        .non_nil()
        .map(|_| args.text("eos").map(|eos| format!("{eos}\0")))
        .transpose()?
        .unwrap_or_default();
    let (counts, mut out) = (rt.heap.coerce(args.get("nchars")?, Type::Integer)?.ints(), Vec::new());
    let texts = args.strings("object").map_err(|_| error!("can only write character objects"))?;
    for (text, count) in texts.iter().zip(counts) {
        let count = usize::try_from(count).map_err(|_| args.invalid("nchars"))?;
        let bytewise = args.flag("useBytes")? || text.encoding() == Encoding::Bytes;
        let bytes = if bytewise { text.bytes().into() } else { text.utf8_bytes() };
        let units = bytes.chunk_by(|_, next| !bytewise && next & 0xc0 == 0x80);
        rt.heap.reserve(&mut out, count.max(bytes.len()) + ending.len())?;
        out.extend(units.chain(std::iter::repeat(&[0][..])).take(count).flatten().chain(ending.as_bytes()));
    }
    deliver(rt, args, &out)
}
