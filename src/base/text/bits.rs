//! Integers and raw bytes as bits.

use crate::base::prelude::*;

pub const TABLE: &[Builtin] = &[
    function("bitwAnd", "a, b", |rt, args| bitwise(rt, args, |a, b| Some(a & b))),
    function("bitwOr", "a, b", |rt, args| bitwise(rt, args, |a, b| Some(a | b))),
    function("bitwXor", "a, b", |rt, args| bitwise(rt, args, |a, b| Some(a ^ b))),
    function("bitwShiftL", "a, n", |rt, args| bitwise(rt, args, u32::checked_shl)),
    function("bitwShiftR", "a, n", |rt, args| bitwise(rt, args, u32::checked_shr)),
    function("bitwNot", "a", |rt, args| {
        Ok(rt.heap.ints(words(&rt.heap, args.first()?)?.iter().map(|&a| if a == NA_INTEGER { a } else { !a })))
    }),
    function("rawShift", "x, n", raw_shift),
    function("rawToBits", "x", |rt, args| Ok(bits_of(&rt.heap, args.typed("x", Type::Raw)?.bytes().into_iter()))),
    function("intToBits", "x", |rt, args| {
        Ok(bits_of(&rt.heap, words(&rt.heap, args.first()?)?.iter().flat_map(|word| word.to_le_bytes())))
    }),
    function("numToBits", "x", |rt, args| {
        let numbers = rt.heap.coerce(args.first()?, Type::Real)?.reals();
        Ok(bits_of(&rt.heap, numbers.iter().flat_map(|x| x.to_le_bytes())))
    }),
    function("numToInts", "x", |rt, args| {
        let numbers = rt.heap.coerce(args.first()?, Type::Real)?.reals();
        Ok(rt.heap.ints(numbers.iter().flat_map(|x| [x.to_bits() as i32, (x.to_bits() >> 32) as i32])))
    }),
    function("packBits", "x, type = c('raw', 'integer', 'double')", pack_bits),
];

fn words(h: &Heap, x: Sexp) -> Result<View<i32>> {
    if x.ty().is_number() {
        h.coerce(x, Type::Integer).map(Sexp::ints)
    } else {
        bail!("unsupported operand type: '{}'", x.ty())
    }
}

fn bitwise(rt: &Runtime, args: &Args, operation: fn(u32, u32) -> Option<u32>) -> Result<Sexp> {
    let [a, b] = args.take()?;
    let (a, b) = (words(&rt.heap, a)?, words(&rt.heap, b)?);
    let length = if a.is_empty() || b.is_empty() { 0 } else { a.len().max(b.len()) };
    Ok(rt.heap.ints((0..length).map(|index| match (a[index % a.len()], b[index % b.len()]) {
        (NA_INTEGER, _) | (_, NA_INTEGER) => NA_INTEGER,
        (a, b) => operation(a as u32, b as u32).map_or(NA_INTEGER, |word| word as i32),
    })))
}

fn raw_shift(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (x, shift @ -8..=8) = (args.typed("x", Type::Raw)?, args.int("n")?) else {
        bail!("argument 'n' must be a small integer")
    };
    let shifted = x.bytes().into_iter().map(|byte| (u32::from(byte) << (shift + 8) >> 8) as u8);
    Ok(rt.heap.copy_attributes(x, rt.heap.collect_vector(Type::Raw, shifted)))
}

fn bits_of(h: &Heap, bytes: impl Iterator<Item = u8>) -> Sexp {
    h.collect_vector(Type::Raw, bytes.flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1)))
}

fn pack_bits(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let bits = rt.heap.coerce(args.first()?, Type::Integer)?.ints();
    let size = [8, 32, 64][super::choice(args, "type", &["raw", "integer", "double"])?];
    if bits.contains(&NA_INTEGER) {
        bail!("argument 'x' must not contain NAs");
    } else if !bits.len().is_multiple_of(size) {
        bail!("argument 'x' must be a multiple of {size} long");
    }
    let words = bits.chunks(size).map(|bits| bits.iter().rev().fold(0u64, |word, bit| word << 1 | (bit & 1) as u64));
    Ok(match size {
        8 => rt.heap.collect_vector(Type::Raw, words.map(|word| word as u8)),
        32 => rt.heap.ints(words.map(|word| word as i32)),
        _ => rt.heap.reals(words.map(f64::from_bits)),
    })
}
