//! Finding equal elements: `match` and duplicates.

use crate::base::prelude::*;
use crate::heap::{Encoding, NA_REAL, is_na_real};
use foldhash::fast::FixedState;
use hashbrown::hash_table::{Entry, HashTable};
use std::hash::BuildHasher;

pub const TABLE: &[Builtin] = &[
    function("match", "x, table, nomatch = NA_integer_, incomparables = NULL", |rt, args| {
        let [x, table, absent, incomparables] = args.take()?;
        positions_in(rt, x, table, rt.heap.as_int(absent), incomparables, args.env)
    }),
    function("%in%", "x, table", |rt, args| {
        let [x, table] = args.take()?;
        Ok(rt.heap.logicals(positions_in(rt, x, table, 0, Sexp::NIL, args.env)?.ints().iter().map(|&at| at > 0)))
    }),
    primitive(".duplicated", "x, incomparables, fromLast", |rt, args| {
        Ok(rt.heap.logicals(repeats_of(&rt.heap, args, "duplicated")?))
    }),
    primitive(".any_duplicated", "x, incomparables, fromLast", |rt, args| {
        Ok(rt.heap.count(first_repeat(&repeats_of(&rt.heap, args, "anyDuplicated")?, args.flag("fromLast")?)))
    }),
    primitive(".unique", "x, incomparables, fromLast", unique),
];

/// Tables start with room for this many values at most, since long vectors often hold few distinct ones.
const EXPECTED_DISTINCT: usize = 1 << 14;

/// What is nested deeper than this is told apart by `identical` alone.
const DEEPEST_KEY: usize = 200;

/// One word for all values that `match` takes as equal.
fn real_key(x: f64) -> u64 {
    match x {
        _ if is_na_real(x) => NA_REAL,
        _ if x.is_nan() => f64::NAN,
        _ => x + 0.0,
    }
    .to_bits()
}

fn string_key(h: &Heap, x: Sexp) -> u64 {
    let is_canonical = x.is_ascii() || x.is_na_string() || matches!(x.encoding(), Encoding::Utf8 | Encoding::Bytes);
    (if is_canonical { x } else { h.encoded_chars(&x.utf8_bytes(), Encoding::Utf8) }).address() as u64
}

/// A word for each element. Equal words mean equal elements, except for complex numbers and lists.
fn keys(h: &Heap, x: Sexp, depth: usize) -> Vec<u64> {
    let mix = |words: &[u64]| FixedState::default().hash_one(words);
    let inner = |item: Sexp| mix(&keys(h, item, depth + 1));
    match x.ty() {
        Type::Logical | Type::Integer => h.buffer(x.ints().iter().map(|&x| x as u64)),
        Type::Real => h.buffer(x.reals().iter().map(|&x| real_key(x))),
        Type::String => h.buffer(x.elts().iter().map(|&x| string_key(h, x))),
        Type::Raw => h.buffer(x.bytes().iter().map(|&x| x.into())),
        Type::Complex => {
            h.buffer(x.complexes().iter().map(|z| if z.is_na() { 0 } else { mix(&[real_key(z.r), real_key(z.i)]) }))
        }
        Type::Symbol | Type::Environment => vec![x.address() as u64],
        _ if depth >= DEEPEST_KEY => Vec::new(),
        Type::List | Type::Expression => h.buffer(x.elts().into_iter().map(inner)),
        Type::Pairlist | Type::Language => h.buffer(x.cars().map(inner)),
        Type::Closure => vec![Closure::of(x).env().sexp().address() as u64],
        // Slots may come in any order.
        Type::S4 => vec![x.attributes().cars().map(inner).fold(0, u64::wrapping_add)],
        _ => Vec::new(),
    }
}

/// A vector with its keys.
struct Keyed<'a> {
    h: &'a Heap,
    vector: Sexp,
    keys: Vec<u64>,
    /// Whether equal keys mean equal elements.
    are_keys_exact: bool,
}

impl<'a> Keyed<'a> {
    fn new(h: &'a Heap, vector: Sexp) -> Self {
        Self {
            h,
            vector,
            keys: keys(h, vector, 0),
            are_keys_exact: !vector.ty().is_list() && vector.ty() != Type::Complex,
        }
    }

    fn hash(&self, i: usize) -> u64 {
        FixedState::default().hash_one(self.keys[i])
    }

    #[inline]
    fn same(&self, i: usize, other: &Self, j: usize) -> bool {
        self.keys[i] == other.keys[j] && (self.are_keys_exact || self.same_elements(i, other, j))
    }

    #[inline(never)]
    fn same_elements(&self, i: usize, other: &Self, j: usize) -> bool {
        match self.vector.ty() {
            Type::List | Type::Expression => self.h.identical(self.vector.elt(i), other.vector.elt(j)),
            Type::Complex => {
                let (a, b) = (self.vector.complexes()[i], other.vector.complexes()[j]);
                a.is_na() || (real_key(a.r), real_key(a.i)) == (real_key(b.r), real_key(b.i))
            }
            _ => true,
        }
    }

    /// Adds element `i` to `seen` unless an equal one is there, and says whether one was.
    #[inline(always)]
    fn is_repeat(&self, seen: &mut HashTable<usize>, i: usize) -> bool {
        if seen.len() == seen.capacity() {
            self.h.afford(seen.len() * 20).unwrap_or_else(|error| error.raise());
        }
        match seen.entry(self.hash(i), |&j| self.same(i, self, j), |&j| self.hash(j)) {
            Entry::Occupied(_) => true,
            Entry::Vacant(place) => {
                place.insert(i);
                false
            }
        }
    }

    /// The first equal element of `table` for each of these.
    fn find_in(&self, table: &Self) -> Vec<Option<usize>> {
        let (count, table_count) = (self.keys.len(), table.keys.len());
        if count.min(table_count) <= 8 {
            return self.h.buffer((0..count).map(|i| (0..table_count).find(|&j| self.same(i, table, j))));
        }
        let mut seen = HashTable::with_capacity(table_count.min(EXPECTED_DISTINCT));
        (0..table_count).for_each(|j| _ = table.is_repeat(&mut seen, j));
        self.h.buffer((0..count).map(|i| seen.find(self.hash(i), |&j| self.same(i, table, j)).copied()))
    }
}

/// Factors match by their labels, and other objects as `mtfrm` says. Dates become text if the `other` side is text.
fn for_matching(rt: &Runtime, x: Sexp, other: Sexp, env: Env) -> Result<Sexp> {
    if x.is_factor() {
        let levels = rt.heap.coerce(x.attr(Known::Levels), Type::String)?;
        Ok(rt.heap.gather(levels, &rt.heap.buffer(x.ints().iter().map(|&code| (code as usize).wrapping_sub(1)))))
    } else if x.is_object() && rt.heap.follows(Change::ObjectsMatchByMethod) {
        let method = if x.inherits("Date") && other.ty() == Type::String { "as.character" } else { "mtfrm" };
        Some(rt.call_base(method, [x], env)?)
            .filter(|keys| keys.ty().is_vector())
            .ok_or_else(|| error!("'match' requires vector arguments"))
    } else if x.inherits("POSIXlt") {
        rt.call_base("as.POSIXct", [x], env)
    } else if x.ty().is_vector() || x.is_nil() {
        Ok(x)
    } else {
        bail!("'match' requires vector arguments")
    }
}

fn as_type(h: &Heap, x: Sexp, ty: Type) -> Result<Sexp> {
    if x.is_nil() { Ok(h.vector(ty, 0)) } else { h.coerce(x, ty) }
}

/// `match`
pub fn positions_in(rt: &Runtime, x: Sexp, table: Sexp, absent: i32, incomparables: Sexp, env: Env) -> Result<Sexp> {
    let (x, table) = (for_matching(rt, x, table, env)?, for_matching(rt, table, x, env)?);
    let ty = x.ty().max(table.ty()).clamp(Type::Logical, Type::String);
    let x = Keyed::new(&rt.heap, as_type(&rt.heap, x, ty)?);
    let mut found = x.find_in(&Keyed::new(&rt.heap, as_type(&rt.heap, table, ty)?));
    if let Some(excluded) = excluded(&rt.heap, &x, for_matching(rt, incomparables, table, env)?)? {
        found.iter_mut().zip(excluded).for_each(|(found, excluded)| *found = found.filter(|_| excluded.is_none()));
    }
    Ok(rt.heap.ints(found.into_iter().map(|at| at.map_or(absent, |at| at as i32 + 1))))
}

/// Where each element is among `incomparables`, unless that is empty or `FALSE`.
fn excluded(h: &Heap, x: &Keyed, incomparables: Sexp) -> Result<Option<Vec<Option<usize>>>> {
    if incomparables.is_empty() || (incomparables.ty() == Type::Logical && incomparables.ints() == [0]) {
        return Ok(None);
    }
    Ok(Some(x.find_in(&Keyed::new(h, h.coerce(incomparables, x.vector.ty())?))))
}

/// Whether each element equals an earlier one, or with `from_last` a later one.
pub fn repeats(h: &Heap, x: Sexp, incomparables: Sexp, from_last: bool, caller: &str) -> Result<Vec<bool>> {
    if !x.ty().is_vector() && !x.is_nil() {
        bail!("{caller}() applies only to vectors");
    }
    let (keyed, mut seen, mut repeated) =
        (Keyed::new(h, x), HashTable::with_capacity(x.len().min(EXPECTED_DISTINCT)), h.scratch_of(false, x.len())?);
    let excluded = excluded(h, &keyed, incomparables)?;
    for step in 0..repeated.len() {
        let i = if from_last { repeated.len() - 1 - step } else { step };
        repeated[i] = keyed.is_repeat(&mut seen, i) && excluded.as_ref().is_none_or(|excluded| excluded[i].is_none());
    }
    Ok(repeated)
}

/// The position from 1 of the first repeat that is met, or 0.
pub fn first_repeat(repeated: &[bool], from_last: bool) -> usize {
    let mut all = repeated.iter();
    (if from_last { all.rposition(|&is| is) } else { all.position(|&is| is) }).map_or(0, |at| at + 1)
}

fn repeats_of(h: &Heap, args: &Args, caller: &str) -> Result<Vec<bool>> {
    let [x, incomparables] = args.take()?;
    repeats(h, x, incomparables, args.flag("fromLast")?, caller)
}

fn unique(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let repeated = repeats_of(&rt.heap, args, "unique")?;
    let kept: Vec<usize> = rt.heap.buffer((0..repeated.len()).filter(|&i| !repeated[i]));
    Ok(args.first()?.non_nil().map_or(Sexp::NIL, |x| rt.heap.gather(x, &kept)))
}

/// An argument as strings that are one object wherever their texts are equal. `NA` is taken as its two letters.
pub fn canonical_strings(rt: &Runtime, args: &Args, name: &str) -> Result<Vec<Sexp>> {
    let strings = as_type(&rt.heap, for_matching(rt, args.get(name)?, Sexp::NIL, args.env)?, Type::String)?;
    Ok(rt.heap.buffer(strings.elts().iter().map(|&string| match string.is_ascii() && !string.is_na_string() {
        true => string,
        false => rt.heap.encoded_chars(&string.utf8_bytes(), Encoding::Utf8),
    })))
}
