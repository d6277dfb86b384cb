//! What vectors hold: the pattern that marks unwritten elements, and checksums that show changes.

use crate::heap::{Complex, Env, Flag, Sexp, Type};
use std::any::Any;
use std::cell::LazyCell;
use std::collections::HashSet;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

/// An unlikely integer. Two of them are a signalling NaN, whose payload survives arithmetic.
const POISON: u32 = 0x7FF5_A5A5;
/// How far sums may have taken an integer from it.
const DRIFT: u32 = 1024;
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

/// The bytes before an `R_alloc` block that hold the pattern, to show a write there.
pub const CANARY: usize = 8;

/// # Safety
/// The canary's bytes before `data` must be writable.
pub unsafe fn set_canary(data: *mut u8) {
    // SAFETY: the caller's promise.
    unsafe { poison(data.sub(CANARY), CANARY) }
}

/// # Safety
/// As for `set_canary`.
pub unsafe fn is_canary(data: *mut u8) -> bool {
    // SAFETY: the caller's promise.
    unsafe { data.sub(CANARY).cast::<[u32; 2]>().read_unaligned() == [POISON; 2] }
}

/// Whether this could be the pattern, or for an integer a count that started from it.
#[inline(always)]
pub fn is_suspect(value: &dyn Any) -> bool {
    let real = |x: f64| x.abs().to_bits() & !QUIET_BIT == (u64::from(POISON) << 32 | u64::from(POISON));
    value.downcast_ref::<i32>().is_some_and(|&x| (x as u32).wrapping_sub(POISON - DRIFT) <= 2 * DRIFT)
        || value.downcast_ref().copied().is_some_and(real)
        || value.downcast_ref::<Complex>().is_some_and(|z| real(z.r) || real(z.i))
}

/// The first unwritten element within `range`.
pub fn first_unwritten(x: Sexp, range: Range<usize>) -> Option<usize> {
    if x.flag(Flag::ALTREP) || !x.ty().is_atomic() {
        return None;
    }
    let mut range = range.start..range.end.min(x.len());
    match x.ty() {
        Type::Logical | Type::Integer => {
            // Random integers come near the pattern now and then, but not one time in a hundred.
            let is_common =
                LazyCell::new(|| x.ints().iter().filter(|value| is_suspect(*value)).count() * 100 >= x.len());
            range.find(|&index| x.int(index) == POISON as i32 || is_suspect(&x.int(index)) && *is_common)
        }
        Type::Real => range.find(|&index| is_suspect(&x.real(index))),
        Type::Complex => range.find(|&index| is_suspect(&x.complexes()[index])),
        // Only four bytes in a row can be told from data.
        Type::Raw => {
            let is_pattern = |index: usize| x.bytes().get(index) == Some(&POISON.to_ne_bytes()[index % 4]);
            let starts_run = |start: usize| (start..start + 4).all(is_pattern);
            range.find(|&index| is_pattern(index) && (index.saturating_sub(3)..=index).any(starts_run))
        }
        _ => None,
    }
}

/// The data in `x`, through lists, calls, attributes and the environments that `is_entered` picks: its ordinary
/// vectors, cells and S4 objects, each once and after any that holds it.
pub fn parts_of(x: Sexp, is_entered: impl Fn(Sexp) -> bool) -> Vec<Sexp> {
    let (mut pending, mut seen, mut found) = (vec![x], HashSet::new(), Vec::new());
    while let Some(x) = pending.pop() {
        if x.is_null_pointer() || x.flag(Flag::ALTREP) || !seen.insert(x) {
            continue;
        }
        match x.ty() {
            Type::List | Type::Expression | Type::String => pending.extend(x.elts()),
            Type::Pairlist | Type::Language => pending.extend([x.car(), x.cdr()]),
            Type::Environment if is_entered(x) => {
                let env = Env::of(x);
                pending.extend([env.unslotted(), env.hash_table()].into_iter().chain(env.slot_values()));
            }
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
