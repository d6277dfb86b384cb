//! Integers and raw bytes as bits.

use crate::base::prelude::*;

macro_rules! bitwise {
    ($name:literal, $signature:literal, $operation:expr) => {
        function($name, $signature, |rt, args| bitwise(&rt.heap, args, $name, $operation))
            .typed(Op::Bitwise($operation))
    };
}

pub const TABLE: &[Builtin] = &[
    bitwise!("bitwAnd", "a, b", |a, b| Some(a & b)),
    bitwise!("bitwOr", "a, b", |a, b| Some(a | b)),
    bitwise!("bitwXor", "a, b", |a, b| Some(a ^ b)),
    bitwise!("bitwShiftL", "a, n", u32::checked_shl),
    bitwise!("bitwShiftR", "a, n", u32::checked_shr),
    pure_function("bitwNot", "a", |h, args| {
        if args.first()?.ty() == Type::Logical {
            bail!("unimplemented type 'logical' in 'bitwNot'\n");
        }
        Ok(h.ints(words(h, args.first()?)?.iter().map(|&a| if a == NA_INTEGER { a } else { !a })))
    }),
    pure_function("rawShift", "x, n", raw_shift),
    pure_function("rawToBits", "x", |h, args| Ok(bits_of(h, args.typed("x", Type::Raw)?.bytes().into_iter()))),
    pure_function("intToBits", "x", |h, args| {
        Ok(bits_of(h, words(h, args.first()?)?.iter().flat_map(|word| word.to_le_bytes())))
    }),
    pure_function("numToBits", "x", |h, args| {
        let numbers = h.coerce(args.first()?, Type::Real)?.reals();
        Ok(bits_of(h, numbers.iter().flat_map(|x| x.to_le_bytes())))
    }),
    pure_function("numToInts", "x", |h, args| {
        let numbers = h.coerce(args.first()?, Type::Real)?.reals();
        Ok(h.ints(numbers.iter().flat_map(|x| [x.to_bits() as i32, (x.to_bits() >> 32) as i32])))
    }),
    pure_function("packBits", "x, type = c('raw', 'integer', 'double')", pack_bits),
];

fn words(h: &Heap, x: Sexp) -> Result<View<i32>> {
    if x.ty().is_number() {
        h.coerce(x, Type::Integer).map(Sexp::ints)
    } else {
        bail!("unsupported operand type: '{}'", x.ty())
    }
}

fn bitwise(h: &Heap, args: &Args, name: &str, operation: fn(u32, u32) -> Option<u32>) -> Result<Sexp> {
    let [a, b] = args.take()?;
    let is_shift = name.starts_with("bitwShift");
    if a.ty() == Type::Logical && (is_shift || b.ty() == Type::Logical) {
        bail!("unimplemented type 'logical' in '{name}'\n");
    } else if !is_shift && [a, b].iter().any(|operand| operand.ty() == Type::Logical) {
        bail!("'a' and 'b' must have the same type");
    }
    let (a, b) = (words(h, a)?, words(h, b)?);
    let length = if a.is_empty() || b.is_empty() { 0 } else { a.len().max(b.len()) };
    Ok(h.ints((0..length).map(|index| match (a[index % a.len()], b[index % b.len()]) {
        (NA_INTEGER, _) | (_, NA_INTEGER) => NA_INTEGER,
        (a, b) => operation(a as u32, b as u32).map_or(NA_INTEGER, |word| word as i32),
    })))
}

fn raw_shift(h: &Heap, args: &Args) -> Result<Sexp> {
    let (x, shift @ -8..=8) = (args.typed("x", Type::Raw)?, args.int("n")?) else {
        bail!("argument 'n' must be a small integer")
    };
    let shifted = x.bytes().into_iter().map(|byte| (u32::from(byte) << (shift + 8) >> 8) as u8);
    Ok(h.copy_attributes(x, h.collect_vector(Type::Raw, shifted)))
}

fn bits_of(h: &Heap, bytes: impl Iterator<Item = u8>) -> Sexp {
    h.collect_vector(Type::Raw, bytes.flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1)))
}

fn pack_bits(h: &Heap, args: &Args) -> Result<Sexp> {
    let bits = h.coerce(args.first()?, Type::Integer)?.ints();
    let size = [8, 32, 64][super::choice(args, "type", &["raw", "integer", "double"])?];
    if bits.contains(&NA_INTEGER) {
        bail!("argument 'x' must not contain NAs");
    } else if !bits.len().is_multiple_of(size) {
        bail!("argument 'x' must be a multiple of {size} long");
    }
    let words = bits.chunks(size).map(|bits| bits.iter().rev().fold(0u64, |word, bit| word << 1 | (bit & 1) as u64));
    Ok(match size {
        8 => h.collect_vector(Type::Raw, words.map(|word| word as u8)),
        32 => h.ints(words.map(|word| word as i32)),
        _ => h.reals(words.map(f64::from_bits)),
    })
}
