//! What vectors hold: the pattern that marks unwritten elements, and checksums that show changes.

use crate::heap::{Complex, Flag, Sexp, Type};
use std::any::Any;
use std::collections::HashSet;
use std::hash::{BuildHasher, Hash, Hasher};

/// An unlikely integer. Two of them are a signalling NaN, whose payload survives arithmetic.
const POISON: u32 = 0x7FF5_A5A5;
const QUIET_BIT: u64 = 1 << 51;

/// Fills `length` bytes with the pattern.
///
/// # Safety
/// They must be writable.
pub unsafe fn poison(start: *mut u8, length: usize) {
    // SAFETY: the caller's promise.
    let bytes = unsafe { std::slice::from_raw_parts_mut(start, length) };
    bytes.chunks_mut(4).for_each(|word| word.copy_from_slice(&POISON.to_ne_bytes()[..word.len()]));
}

#[inline(always)]
pub fn is_poison(value: &dyn Any) -> bool {
    let real = |x: f64| x.to_bits() & !QUIET_BIT == (u64::from(POISON) << 32 | u64::from(POISON));
    value.downcast_ref() == Some(&(POISON as i32))
        || value.downcast_ref().copied().is_some_and(real)
        || value.downcast_ref::<Complex>().is_some_and(|z| real(z.r) || real(z.i))
}

/// The first unwritten element among the first `count`. Of raw bytes, only four in a row can be told.
pub fn first_unwritten(x: Sexp, count: usize) -> Option<usize> {
    match x.ty() {
        _ if x.flag(Flag::ALTREP) => None,
        Type::Logical | Type::Integer => x.ints().iter().take(count).position(|value| is_poison(value)),
        Type::Real => x.reals().iter().take(count).position(|value| is_poison(value)),
        Type::Complex => x.complexes().iter().take(count).position(|value| is_poison(value)),
        Type::Raw => {
            x.bytes().chunks(4).take(count / 4).position(|word| word == POISON.to_ne_bytes()).map(|word| 4 * word)
        }
        _ => None,
    }
}

/// The data in `x`, through lists, calls and attributes: its ordinary vectors, cells and S4 objects,
/// each once and after any that holds it.
pub fn parts_of(x: Sexp) -> Vec<Sexp> {
    let (mut pending, mut seen, mut found) = (vec![x], HashSet::new(), Vec::new());
    while let Some(x) = pending.pop() {
        if x.is_null_pointer() || x.flag(Flag::ALTREP) || !seen.insert(x) {
            continue;
        }
        match x.ty() {
            Type::List | Type::Expression | Type::String => pending.extend(x.elts()),
            Type::Pairlist | Type::Language => pending.extend([x.car(), x.cdr()]),
            Type::Char | Type::S4 => {}
            ty if ty.is_atomic() => {}
            _ => continue,
        }
        pending.extend(x.attributes().cars());
        found.push(x);
    }
    found
}

/// A checksum of an object's elements and of which attributes it has.
pub fn checksum(x: Sexp) -> u64 {
    let mut hasher = foldhash::fast::FixedState::default().build_hasher();
    if x.ty().has_data() {
        // SAFETY: an ordinary vector's own data.
        hasher.write(unsafe { std::slice::from_raw_parts(x.plain_data(), x.len() * x.ty().element_size()) });
    } else if x.ty().is_cons() {
        [x.car(), x.cdr(), x.tag()].hash(&mut hasher);
    }
    x.attributes().cells().for_each(|cell| (cell.tag(), cell.car()).hash(&mut hasher));
    hasher.finish()
}
