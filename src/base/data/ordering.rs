//! Ordering vectors.

use super::matching::{Groups, extremes, groups};
use crate::base::prelude::*;
use crate::numeric::sort::{self, Ends};
use crate::object;
use std::cmp::Ordering;

pub const TABLE: &[Builtin] = &[
    pure_primitive(".order", "keys, na.last, decreasing, radix", order),
    pure_primitive(".counted_sort", "x", |h, args| Ok(counted_sort(h, args.first()?)?.unwrap_or(Sexp::NIL))),
    pure_primitive(".is_ascending", "x", |h, args| Ok(h.logical(is_ascending(args.first()?)))),
    primitive(".collate_by_bytes", "on = NULL", |rt, args| {
        let before = rt.heap.collates_by_bytes.get();
        rt.heap.collates_by_bytes.set(args.flag("on").unwrap_or(before));
        Ok(rt.heap.logical(before))
    }),
    pure_primitive(".quick_order", "x", quick_order),
    pure_primitive(".shell_order", "x", shell_order),
    pure_primitive(".partial_sort", "x, partial", partial_sort),
    pure_primitive(".is_unsorted", "x, strictly", |h, args| {
        Ok(h.logical(is_unsorted(h, args.first()?, args.flag("strictly")?)?))
    }),
    pure_primitive(".find_interval", "x, vec, rightmost.closed, all.inside, left.open", find_interval),
];

/// Whether it is a vector of numbers with no attributes, which sorting would leave as it is.
fn is_ascending(x: Sexp) -> bool {
    match x.ty() {
        _ if x.has_attributes() => false,
        Type::Integer => match x.as_sequence() {
            Some(sequence) => sequence.step > 0,
            None => x.ints().is_sorted() && x.ints().first() != Some(&NA_INTEGER),
        },
        Type::Real => x.reals().is_sorted() && !x.reals().first().is_some_and(|first| first.is_nan()),
        _ => false,
    }
}

/// The place of a missing element in [`ranks`].
const MISSING: u64 = u64::MAX;

/// Words in the order of the elements.
fn ranks(h: &Heap, x: Sexp) -> Result<Vec<u64>> {
    let of_real = |x: f64| match (x + 0.0).to_bits() {
        _ if x.is_nan() => MISSING,
        bits if x < 0.0 => !bits,
        bits => bits | 1 << 63,
    };
    Ok(match x.ty() {
        Type::Logical | Type::Integer => {
            h.buffer(x.ints().iter().map(|&x| if x == NA_INTEGER { MISSING } else { x.abs_diff(NA_INTEGER).into() }))
        }
        Type::Real => h.buffer(x.reals().iter().map(|&x| of_real(x))),
        Type::Raw => h.buffer(x.bytes().iter().map(|&byte| u64::from(byte) + 1)),
        Type::Complex => ranks_by(h, x.complexes().iter().map(|z| (!z.is_nan()).then(|| [of_real(z.r), of_real(z.i)]))),
        // Such strings are their own keys, so finding the distinct ones first would save nothing.
        Type::String if h.collates_by_bytes.get() && seem_distinct(&x.elts()) => string_ranks(h, &x.elts())?,
        Type::String => {
            // Each distinct string is collated once.
            let (Groups { members, firsts }, strings) = (groups(h, x), x.elts());
            let ranks = string_ranks(h, &h.buffer(firsts.iter().map(|&first| strings[first])))?;
            h.buffer(members.iter().map(|&group| ranks[group]))
        }
        Type::Nil => Vec::new(),
        other => bail!("unimplemented type '{other}' in 'orderVector1'\n"),
    })
}

/// Whether a sample of the strings has no repeats.
fn seem_distinct(strings: &[Sexp]) -> bool {
    let mut sample: Vec<usize> = strings.iter().step_by(strings.len().isqrt() / 4 + 1).map(|x| x.address()).collect();
    sample.sort_unstable();
    sample.is_sorted_by(|a, b| a < b)
}

/// Sorts by eight bytes of the strings' keys at a time, going on only among those that are still tied.
fn string_ranks(h: &Heap, strings: &[Sexp]) -> Result<Vec<u64>> {
    let (mut keys, mut ends) = (Vec::new(), h.scratch(strings.len() + 1)?);
    ends.push(0);
    for index in 0..strings.len() {
        let string = Sexp::next_of(strings, index);
        let mut add = |key: &[u8]| h.reserve(&mut keys, key.len()).map(|()| keys.extend_from_slice(key));
        let is_own_key = h.collates_by_bytes.get() && string.is_ascii();
        if is_own_key {
            add(&string.bytes())?
        } else {
            add(&object::collation_key(h, string))?
        }
        ends.push(keys.len());
    }
    let key_from = |index: usize, offset: usize| keys[ends[index]..ends[index + 1]].get(offset..).unwrap_or_default();
    let present = (0..strings.len()).filter(|&index| !strings[index].is_na_string());
    let (mut sorted, mut ranks) = (h.buffer(present), h.scratch_of(MISSING, strings.len())?);
    let mut ties = vec![(0..sorted.len(), 0)];
    while let Some((range, offset)) = ties.pop() {
        let (mut start, tied) = (range.start, h.buffer(sorted[range].iter().copied()));
        if tied.iter().all(|&index| key_from(index, offset).is_empty()) {
            tied.iter().for_each(|&index| ranks[index] = start as u64 + 1);
            continue;
        }
        let words = h.buffer(tied.iter().map(|&index| first_word(key_from(index, offset))));
        for run in sort::by_radix(&words).chunk_by(|&a, &b| words[a] == words[b]) {
            if let [only] = *run {
                ranks[tied[only]] = start as u64 + 1;
            } else {
                sorted[start..].iter_mut().zip(run).for_each(|(index, &at)| *index = tied[at]);
                ties.push((start..start + run.len(), offset + 8));
            }
            start += run.len();
        }
    }
    Ok(ranks)
}

/// Up to eight bytes, as a number that sorts as they do.
fn first_word(bytes: &[u8]) -> u64 {
    bytes.iter().zip((0..8).rev()).fold(0, |word, (&byte, place)| word | u64::from(byte) << (8 * place))
}

fn ranks_by<Key: Ord>(h: &Heap, keys: impl ExactSizeIterator<Item = Option<Key>>) -> Vec<u64> {
    let mut ranks = h.buffer(std::iter::repeat_n(MISSING, keys.len()));
    let mut present: Vec<(Key, usize)> = h.buffer(keys.zip(0..).filter_map(|(key, i)| Some((key?, i))));
    present.sort_unstable();
    for (tied, rank) in present.chunk_by(|a, b| a.0 == b.0).zip(1..) {
        tied.iter().for_each(|&(_, i)| ranks[i] = rank);
    }
    ranks
}

/// The positions that sort by each key in turn, with ties in their first order. `decreasing` is recycled over the
/// keys. Missing elements go last, first, or for `None` away.
pub fn sorting_positions(
    h: &Heap,
    keys: &[Sexp],
    missing_last: Option<bool>,
    decreasing: &[bool],
) -> Result<Vec<usize>> {
    let length = keys.first().map_or(0, |key| key.len());
    if let Some(index) = keys.iter().position(|key| !key.ty().is_vector() && !key.is_nil()) {
        bail!("argument {} is not a vector", index + 1);
    } else if keys.iter().any(|key| key.len() != length) {
        bail!("argument lengths differ");
    }
    let mut positions: Option<Vec<usize>> = None;
    for (index, &key) in keys.iter().enumerate().rev() {
        let (mut places, reversed) = (ranks(h, key)?, decreasing[index % decreasing.len()]);
        let (least, most) = widely!(places.iter().fold((MISSING, 0), |(least, most), &rank| {
            (rank.min(least), if rank == MISSING { most } else { rank.max(most) })
        }));
        // Places run from 1, with one at each end for what is missing.
        let last = most.saturating_sub(least) + 2;
        let of_missing = if missing_last == Some(false) { 0 } else { last };
        let place = move |rank: u64| match rank {
            MISSING => of_missing,
            _ => 1 + if reversed { most - rank } else { rank - least },
        };
        widely!(places.iter_mut().for_each(|rank| *rank = place(*rank)));
        let mut sorted = match positions {
            Some(earlier) => {
                let order = by_place(h, &h.buffer(earlier.iter().map(|&position| places[position])), last)?;
                order.into_iter().map(|at| earlier[at]).collect()
            }
            None => by_place(h, &places, last)?,
        };
        if missing_last.is_none() {
            sorted.truncate(sorted.partition_point(|&position| places[position] < last));
        }
        positions = Some(sorted);
    }
    Ok(positions.unwrap_or_default())
}

/// The positions that sort places which reach `last`, with ties in order.
fn by_place(h: &Heap, places: &[u64], last: u64) -> Result<Vec<usize>> {
    if last > 2 * places.len() as u64 {
        return h.afford(2 * size_of_val(places)).map(|()| sort::by_radix(places));
    }
    let mut starts = h.scratch_of(0, last as usize + 1)?;
    places.iter().for_each(|&place| starts[place as usize] += 1);
    sort::counts_to_starts(&mut starts);
    let mut sorted = h.scratch_of(0, places.len())?;
    for (position, &place) in places.iter().enumerate() {
        let start = &mut starts[place as usize];
        sorted[std::mem::replace(start, *start + 1)] = position;
    }
    Ok(sorted)
}

/// The least and the greatest of some integers, if all are present and they lie close enough together to be counted.
fn countable_range(values: &[i32]) -> Option<(i32, i32)> {
    let (least, most) = extremes(values);
    let is_dense = least != NA_INTEGER && least.abs_diff(most) as usize <= values.len();
    (is_dense && values.len() <= i32::MAX as usize).then_some((least, most))
}

/// Such integers in ascending order, if they have no attributes that would need their positions.
fn counted_sort(h: &Heap, x: Sexp) -> Result<Option<Sexp>> {
    if x.ty() != Type::Integer || x.has_attributes() {
        return Ok(None);
    }
    let values = x.ints();
    let Some((least, most)) = countable_range(&values) else { return Ok(None) };
    let mut counts = h.scratch_of(0_u32, least.abs_diff(most) as usize + 1)?;
    values.iter().for_each(|&value| counts[value.abs_diff(least) as usize] += 1);
    let sorted = h.unfilled_vector(Type::Integer, values.len());
    let (mut slots, mut filled) = (sorted.ints_mut(), 0);
    for (offset, &count) in counts.iter().enumerate() {
        let (value, rest) = (least.wrapping_add(offset as i32), &mut slots[filled..]);
        // Most runs are short. Writing a few too many, which later runs replace, saves a branch on each length.
        match rest.first_chunk_mut::<4>() {
            Some(few) if count <= 4 => few.fill(value),
            _ => rest[..count as usize].fill(value),
        }
        filled += count as usize;
    }
    Ok(Some(sorted))
}

/// The order of such integers.
fn counted_order(h: &Heap, x: Sexp, reversed: bool) -> Result<Option<Sexp>> {
    let values = x.ints();
    let Some((least, most)) = countable_range(&values) else { return Ok(None) };
    let first = if reversed { most } else { least };
    let place = move |value: i32| value.abs_diff(first) as usize;
    let (order, places) = (h.unfilled_vector(Type::Integer, values.len()), least.abs_diff(most) as usize + 1);
    // With few places, each count would wait for the last change to it. Parts with counts of their own do not.
    if places <= 8 {
        sort::by_counting::<4>(&values, place, &mut h.scratch_of([0; _], places)?, &mut order.ints_mut());
    } else {
        sort::by_counting::<1>(&values, place, &mut h.scratch_of([0; _], places)?, &mut order.ints_mut());
    }
    Ok(Some(order))
}

fn order(h: &Heap, args: &Args) -> Result<Sexp> {
    let [keys, missing_last, decreasing] = args.take()?;
    if keys.elts().first().is_some_and(|key| key.ty() == Type::Raw && key.len() > 1) {
        bail!("raw vectors cannot be sorted");
    }
    let decreasing = h.coerce(decreasing, Type::Logical)?.ints();
    if decreasing.is_empty() || decreasing.contains(&NA_INTEGER) {
        bail!("'decreasing' must be TRUE or FALSE");
    }
    let decreasing: Vec<bool> = decreasing.iter().map(|&flag| flag != 0).collect();
    let missing_last = Some(h.as_logical(missing_last)).filter(|&flag| flag != NA_INTEGER).map(|flag| flag != 0);
    if let [key] = *keys.elts()
        && matches!(key.ty(), Type::Integer | Type::Logical)
        && let Some(order) = counted_order(h, key, decreasing[0])?
    {
        return Ok(order);
    }
    // R's radix sort never collates.
    let by_bytes = h.collates_by_bytes.replace(args.flag("radix")? || h.collates_by_bytes.get());
    let positions = sorting_positions(h, &keys.elts(), missing_last, &decreasing);
    h.collates_by_bytes.set(by_bytes);
    Ok(h.ints(positions?.into_iter().map(|position| position as i32 + 1)))
}

fn shell_order(h: &Heap, args: &Args) -> Result<Sexp> {
    let x = h.coerce(args.first()?, Type::Real)?;
    let mut values = h.buffer(x.reals());
    // Only the places of ties show which algorithm has sorted.
    let order = sorting_positions(h, &[x], Some(true), &[false])?;
    if order.is_sorted_by(|&a, &b| values[a] < values[b]) {
        return Ok(h.ints(order.into_iter().map(|position| position as i32 + 1)));
    }
    let positions = h.ints(1..values.len() as i32 + 1);
    sort::shell_sort(&mut values, &mut positions.ints_mut());
    Ok(positions)
}

fn quick_order(h: &Heap, args: &Args) -> Result<Sexp> {
    let mut values = h.buffer(h.coerce(args.first()?, Type::Real)?.reals());
    let positions = h.ints(1..values.len() as i32 + 1);
    sort::quick_sort(&mut values, Some(&mut positions.ints_mut()));
    Ok(positions)
}

fn partial_sort(h: &Heap, args: &Args) -> Result<Sexp> {
    /// Settles the target nearest the middle, then those on each side of it.
    fn settle<T: Copy>(part: &mut [T], offset: usize, targets: &[usize], order: impl Fn(T, T) -> Ordering + Copy) {
        if !targets.is_empty() && part.len() > 1 {
            let chosen = targets.partition_point(|&target| target - offset <= (part.len() - 1) / 2).saturating_sub(1);
            let at = targets[chosen] - offset;
            sort::partial_sort(part, at, order);
            settle(&mut part[..at], offset, &targets[..chosen], order);
            settle(&mut part[at + 1..], offset + at + 1, &targets[chosen + 1..], order);
        }
    }
    let [x, wanted] = args.take()?;
    if x.ty() == Type::Raw {
        bail!("raw vectors cannot be sorted");
    }
    let mut targets = Vec::new();
    for target in h.coerce(wanted, Type::Integer)?.ints() {
        if target < 1 || target as usize > x.len() {
            bail!("index {target} outside bounds");
        }
        targets.push(target as usize - 1);
    }
    targets.sort_unstable();
    targets.dedup();
    if x.ty() == Type::Real && !x.reals().iter().fold(false, |any, x| any | x.is_nan()) {
        let sorted = h.bare_copy(x);
        settle(&mut sorted.reals_mut(), 0, &targets, |a, b| (i8::from(a > b) - i8::from(a < b)).cmp(&0));
        return Ok(sorted);
    }
    let mut ranked: Vec<(u64, usize)> = h.buffer(ranks(h, x)?.into_iter().zip(0..x.len()));
    settle(&mut ranked, 0, &targets, |a, b| a.0.cmp(&b.0));
    Ok(h.gather(x, &ranked.into_iter().map(|pair| pair.1).collect::<Vec<_>>()))
}

pub fn is_unsorted(h: &Heap, x: Sexp, strictly: bool) -> Result<bool> {
    if !x.ty().is_atomic() {
        bail!("only atomic vectors can be tested to be sorted");
    }
    Ok(!ranks(h, x)?.is_sorted_by(|a, b| if strictly { a < b } else { a <= b }))
}

fn find_interval(h: &Heap, args: &Args) -> Result<Sexp> {
    let [x, breaks] = args.take()?;
    let (outermost_closed, all_inside) = (args.flag("rightmost.closed")?, args.flag("all.inside")?);
    let ends = Ends { outermost_closed, all_inside, left_open: args.flag("left.open")? };
    let intervals = h.unfilled_vector(Type::Integer, x.len());
    sort::find_intervals(&breaks.reals(), &x.reals(), ends, &mut intervals.ints_mut());
    Ok(intervals)
}
