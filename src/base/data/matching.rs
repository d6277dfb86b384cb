//! Finding equal elements: `match` and duplicates.

use super::positions::Positions;
use crate::base::prelude::*;
use crate::heap::{Encoding, NA_REAL, is_na_real};
use crate::object;
use foldhash::fast::FixedState;
use std::hash::BuildHasher;

pub const TABLE: &[Builtin] = &[
    function("match", "x, table, nomatch = NA_integer_, incomparables = NULL", |rt, args| {
        let [x, table, absent, incomparables] = args.take()?;
        positions_in(rt, x, table, rt.heap.as_int(absent), incomparables, args.env)
    })
    .fast_path(|h, x, table| few_positions(x, table).map(|found| h.ints(found.map(|at| at.unwrap_or(NA_INTEGER))))),
    function("%in%", "x, table", |rt, args| {
        let [x, table] = args.take()?;
        Ok(rt.heap.logicals(positions_in(rt, x, table, 0, Sexp::NIL, args.env)?.ints().iter().map(|&at| at > 0)))
    })
    .fast_path(|h, x, table| few_positions(x, table).map(|found| h.logicals(found.map(|at| at.is_some())))),
    pure_primitive(".duplicated", "x, incomparables, fromLast", |h, args| {
        Ok(h.logicals(repeats_of(h, args, "duplicated")?))
    }),
    pure_primitive(".any_duplicated", "x, incomparables, fromLast", |h, args| {
        Ok(h.count(first_repeat(&repeats_of(h, args, "anyDuplicated")?, args.flag("fromLast")?)))
    }),
    pure_primitive(".unique", "x, incomparables, fromLast", unique),
];

/// Tables start with room for this many values at most, since long vectors often hold few distinct ones.
const EXPECTED_DISTINCT: usize = 1 << 14;

/// How many elements ahead the wait for a table's memory begins.
const LOOK_AHEAD: usize = 12;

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

#[inline(always)]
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
        Type::String if x.elts().iter().all(|string| string.is_ascii()) => {
            h.buffer(x.elts().iter().map(|string| string.address() as u64))
        }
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

/// The least and the greatest, where `NA` is the least of all.
pub fn extremes(numbers: &[i32]) -> (i32, i32) {
    widely!(numbers.iter().fold((i32::MAX, i32::MIN), |(least, most), &x| (x.min(least), x.max(most))))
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

    #[inline]
    fn same(&self, i: usize, other: &Self, j: usize) -> bool {
        self.keys[i] == other.keys[j] && (self.are_keys_exact || self.same_elements(i, other, j))
    }

    #[inline(never)]
    fn same_elements(&self, i: usize, other: &Self, j: usize) -> bool {
        match self.vector.ty() {
            Type::List | Type::Expression => object::identical(self.h, self.vector.elt(i), other.vector.elt(j)),
            Type::Complex => {
                let (a, b) = (self.vector.complexes()[i], other.vector.complexes()[j]);
                a.is_na() || (real_key(a.r), real_key(a.i)) == (real_key(b.r), real_key(b.i))
            }
            _ => true,
        }
    }

    /// The position from 1 of the first equal element of `table`, for each of these.
    fn find_in(&self, table: &Self, absent: i32) -> Vec<i32> {
        let number = |position: Option<usize>| position.map_or(absent, |at| at as i32 + 1);
        let (count, table_count) = (self.keys.len(), table.keys.len());
        if count.min(table_count) <= 8 {
            return self.h.buffer((0..count).map(|i| number((0..table_count).find(|&j| self.same(i, table, j)))));
        }
        // A table seldom repeats itself.
        let mut seen = Seen::expecting(table, table_count);
        (0..table_count).for_each(|j| _ = seen.first_like(j));
        self.h.buffer((0..count).map(|i| number(seen.find(self, i))))
    }
}

/// The distinct elements of a vector that have been met so far.
struct Seen<'a> {
    source: &'a Keyed<'a>,
    hashed: Positions,
    /// For keys that lie close together, the least, and from it on a position or `u32::MAX` for each.
    dense: (u64, Vec<u32>),
}

impl<'a> Seen<'a> {
    fn new(source: &'a Keyed) -> Self {
        Self::expecting(source, source.keys.len().min(EXPECTED_DISTINCT))
    }

    fn expecting(source: &'a Keyed, distinct: usize) -> Self {
        let (count, integers) = (source.keys.len(), matches!(source.vector.ty(), Type::Logical | Type::Integer));
        let (least, most) = if integers { extremes(&source.vector.ints()) } else { (0, -1) };
        match usize::try_from(i64::from(most) - i64::from(least))
            .ok()
            .filter(|&span| span < 2 * count && count < u32::MAX as usize)
        {
            Some(span) => {
                let positions = source.h.buffer(std::iter::repeat_n(u32::MAX, span + 1));
                Self { source, hashed: Positions::default(), dense: (least as u64, positions) }
            }
            None => Self { source, hashed: Positions::with_room(source.h, distinct), dense: (0, Vec::new()) },
        }
    }

    /// The position of the element that equals element `i` of `other`.
    #[inline(always)]
    fn find(&self, other: &Keyed, i: usize) -> Option<usize> {
        let (key, (least, positions)) = (other.keys[i], &self.dense);
        if !positions.is_empty() {
            return positions.get(key.wrapping_sub(*least) as usize).filter(|&&j| j != u32::MAX).map(|&j| j as usize);
        }
        other.keys.get(i + LOOK_AHEAD).inspect(|&&later| self.hashed.expect(later));
        self.hashed.find(key, |j| other.same(i, self.source, j))
    }

    /// The position of the first element met that equals element `i`, which may be itself.
    #[inline(always)]
    fn first_like(&mut self, i: usize) -> usize {
        self.find(self.source, i).unwrap_or_else(|| {
            let key = self.source.keys[i];
            match self.dense.1.get_mut(key.wrapping_sub(self.dense.0) as usize) {
                Some(position) => *position = i as u32,
                None => self.hashed.add(self.source.h, key, i),
            }
            i
        })
    }
}

/// The elements of a vector in groups of equal ones, numbered from 0 as they first appear.
pub struct Groups {
    /// Each element's group.
    pub members: Vec<usize>,
    /// Each group's first element.
    pub firsts: Vec<usize>,
}

pub fn groups(h: &Heap, x: Sexp) -> Groups {
    let keyed = Keyed::new(h, x);
    let (mut seen, mut firsts, mut members) = (Seen::new(&keyed), Vec::new(), h.buffer(0..x.len()));
    for i in 0..members.len() {
        members[i] = match seen.first_like(i) {
            first if first < i => members[first],
            _ => {
                h.make_room(&mut firsts, 1);
                firsts.push(i);
                firsts.len() - 1
            }
        };
    }
    Groups { members, firsts }
}

/// Whether a vector can be seen to have no two equal elements without hashing it. Row names and knots mostly can.
fn is_plainly_distinct(x: Sexp) -> bool {
    match x.ty() {
        Type::Integer if x.as_sequence().is_some() => true,
        Type::Integer => x.ints().is_sorted_by(|a, b| a < b),
        Type::Real => x.reals().is_sorted_by(|a, b| a < b),
        Type::String => match x.as_numerals() {
            Some(integers) => is_plainly_distinct(integers),
            None => few_in_ascii(x).is_some_and(|few| (1..few.len()).all(|i| !few[..i].contains(&few[i]))),
        },
        _ => false,
    }
}

/// The strings of a short character vector, if each equals only itself.
#[inline]
fn few_in_ascii(x: Sexp) -> Option<View<Sexp>> {
    (x.is_plain(Type::String) && x.len() <= 16)
        .then(|| x.elts())
        .filter(|few| few.iter().all(|string| string.is_ascii()))
}

/// Factors match by their labels, and other objects as `mtfrm` says. Dates become text if the `other` side is text.
fn for_matching(rt: &Runtime, x: Sexp, other: Sexp, env: Env) -> Result<Sexp> {
    if !x.is_object() && x.ty().is_vector() {
        Ok(x)
    } else if x.is_factor() {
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

/// The position from 1 of each string in the table, where one side is so short that a search beats hashing.
fn few_positions(x: Sexp, table: Sexp) -> Option<impl ExactSizeIterator<Item = Option<i32>>> {
    let is_text = |x: Sexp| x.is_nil() || (x.ty() == Type::String && !x.is_object());
    let is_little = || x.len() <= 4 || table.len() <= 64;
    let is_short = || {
        x.is_empty() || table.is_empty() || few_in_ascii(table).is_some() || (is_little() && few_in_ascii(x).is_some())
    };
    let (wanted, table) = (is_text(x) && is_text(table) && is_short()).then(|| (x.elts(), table.elts()))?;
    Some(wanted.into_iter().map(move |string| table.iter().position(|&known| known == string).map(|at| at as i32 + 1)))
}

/// `match` for integers that need no hashing: those of a table that is very short, or has few gaps.
fn integer_positions(h: &Heap, x: &[i32], table: &[i32], absent: i32) -> Result<Option<Sexp>> {
    if x.len().min(table.len()) <= 8 {
        let position = |number: &i32| table.iter().position(|known| known == number).map_or(absent, |at| at as i32 + 1);
        return Ok(Some(h.ints(x.iter().map(position))));
    }
    let (least, most) = extremes(table);
    if least.abs_diff(most) as usize > 2 * (x.len() + table.len()) || table.len() >= i32::MAX as usize {
        return Ok(None);
    }
    let place = |number: i32| number.wrapping_sub(least) as u32 as usize;
    let mut positions = h.scratch_of(absent, place(most) + 1)?;
    table.iter().enumerate().rev().for_each(|(at, &number)| positions[place(number)] = at as i32 + 1);
    Ok(Some(h.ints(x.iter().map(|&number| positions.get(place(number)).copied().unwrap_or(absent)))))
}

/// `match`
pub fn positions_in(rt: &Runtime, x: Sexp, table: Sexp, absent: i32, incomparables: Sexp, env: Env) -> Result<Sexp> {
    let (x, table) = (for_matching(rt, x, table, env)?, for_matching(rt, table, x, env)?);
    if let Some(found) = few_positions(x, table).filter(|_| incomparables.is_nil()) {
        return Ok(rt.heap.ints(found.map(|at| at.unwrap_or(absent))));
    }
    let is_integer = |x: Sexp| x.is_nil() || x.ty() == Type::Integer;
    if is_integer(x)
        && is_integer(table)
        && incomparables.is_nil()
        && let Some(found) = integer_positions(&rt.heap, &x.ints(), &table.ints(), absent)?
    {
        return Ok(found);
    }
    let ty = x.ty().max(table.ty()).clamp(Type::Logical, Type::String);
    let x = Keyed::new(&rt.heap, as_type(&rt.heap, x, ty)?);
    let mut found = x.find_in(&Keyed::new(&rt.heap, as_type(&rt.heap, table, ty)?), absent);
    if let Some(excluded) = excluded(&rt.heap, &x, for_matching(rt, incomparables, table, env)?)? {
        found.iter_mut().zip(excluded).filter(|(_, excluded)| *excluded > 0).for_each(|(found, _)| *found = absent);
    }
    Ok(rt.heap.copy_vector(Type::Integer, &found))
}

/// Where each element is among `incomparables`, or 0, unless that is empty or `FALSE`.
fn excluded(h: &Heap, x: &Keyed, incomparables: Sexp) -> Result<Option<Vec<i32>>> {
    if incomparables.is_empty() || (incomparables.ty() == Type::Logical && incomparables.ints() == [0]) {
        return Ok(None);
    }
    Ok(Some(x.find_in(&Keyed::new(h, h.coerce(incomparables, x.vector.ty())?), 0)))
}

/// Whether each element equals an earlier one, or with `from_last` a later one.
pub fn repeats(h: &Heap, x: Sexp, incomparables: Sexp, from_last: bool, caller: &str) -> Result<Vec<bool>> {
    if !x.ty().is_vector() && !x.is_nil() {
        bail!("{caller}() applies only to vectors");
    } else if is_plainly_distinct(x) {
        return h.scratch_of(false, x.len());
    }
    let keyed = Keyed::new(h, x);
    let (mut seen, mut repeated) = (Seen::new(&keyed), h.scratch_of(false, x.len())?);
    let excluded = excluded(h, &keyed, incomparables)?;
    for step in 0..repeated.len() {
        let i = if from_last { repeated.len() - 1 - step } else { step };
        repeated[i] = seen.first_like(i) != i && excluded.as_ref().is_none_or(|excluded| excluded[i] == 0);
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

fn unique(h: &Heap, args: &Args) -> Result<Sexp> {
    let repeated = repeats_of(h, args, "unique")?;
    if args.first()?.ty().is_vector() && !repeated.contains(&true) {
        return Ok(h.bare_copy(args.first()?));
    }
    let kept: Vec<usize> = h.buffer((0..repeated.len()).filter(|&i| !repeated[i]));
    Ok(args.first()?.non_nil().map_or(Sexp::NIL, |x| h.gather(x, &kept)))
}

/// An argument as strings that are one object wherever their texts are equal. `NA` is taken as its two letters.
pub fn canonical_strings(rt: &Runtime, args: &Args, name: &str) -> Result<Vec<Sexp>> {
    let strings = as_type(&rt.heap, for_matching(rt, args.get(name)?, Sexp::NIL, args.env)?, Type::String)?;
    Ok(rt.heap.buffer(strings.elts().iter().map(|&string| match string.is_ascii() && !string.is_na_string() {
        true => string,
        false => rt.heap.encoded_chars(&string.utf8_bytes(), Encoding::Utf8),
    })))
}
