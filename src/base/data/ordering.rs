//! Ordering vectors.

use crate::base::prelude::*;
use crate::numeric::sort::{self, Ends};

pub const TABLE: &[Builtin] = &[
    primitive(".order", "keys, na.last, decreasing, radix", order),
    primitive(".collate_by_bytes", "on = NULL", |rt, args| {
        let before = rt.heap.collates_by_bytes.get();
        rt.heap.collates_by_bytes.set(args.flag("on").unwrap_or(before));
        Ok(rt.heap.logical(before))
    }),
    primitive(".quick_order", "x", quick_order),
    primitive(".shell_order", "x", |rt, args| {
        let mut values = rt.heap.coerce(args.first()?, Type::Real)?.reals().to_vec();
        let positions = rt.heap.ints(1..values.len() as i32 + 1);
        sort::shell_sort(&mut values, &mut positions.ints_mut());
        Ok(positions)
    }),
    primitive(".partial_sort", "x, partial", partial_sort),
    primitive(".is_unsorted", "x, strictly", |rt, args| {
        Ok(rt.heap.logical(is_unsorted(&rt.heap, args.first()?, args.flag("strictly")?)?))
    }),
    primitive(".find_interval", "x, vec, rightmost.closed, all.inside, left.open", find_interval),
];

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
            x.ints().iter().map(|&x| if x == NA_INTEGER { MISSING } else { x.abs_diff(NA_INTEGER).into() }).collect()
        }
        Type::Real => x.reals().iter().map(|&x| of_real(x)).collect(),
        Type::Raw => x.bytes().iter().map(|&byte| u64::from(byte) + 1).collect(),
        Type::Complex => ranks_by(x.complexes().iter().map(|z| (!z.is_nan()).then(|| [of_real(z.r), of_real(z.i)]))),
        Type::String => {
            // Each distinct string is collated once.
            let mut distinct = x.elts().to_vec();
            distinct.sort_unstable_by_key(|string| string.address());
            distinct.dedup();
            let ranks =
                ranks_by(distinct.iter().map(|&string| (!string.is_na_string()).then(|| h.collation_key(string))));
            x.elts()
                .iter()
                .map(|string| ranks[distinct.partition_point(|other| other.address() < string.address())])
                .collect()
        }
        Type::Nil => Vec::new(),
        other => bail!("unimplemented type '{other}' in 'orderVector1'\n"),
    })
}

fn ranks_by<Key: Ord>(keys: impl ExactSizeIterator<Item = Option<Key>>) -> Vec<u64> {
    let mut ranks = vec![MISSING; keys.len()];
    let mut present: Vec<(Key, usize)> = keys.zip(0..).filter_map(|(key, i)| Some((key?, i))).collect();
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
    let mut positions: Vec<usize> = (0..length).collect();
    for (index, &key) in keys.iter().enumerate().rev() {
        let (ranks, reversed) = (ranks(h, key)?, decreasing[index % decreasing.len()]);
        let place = |position: usize| match (ranks[position], missing_last) {
            (MISSING, last) => last.map(|last| if last { MISSING } else { 0 }),
            (rank, _) => Some(if reversed { !rank } else { rank }),
        };
        let mut placed: Vec<(u64, usize)> =
            positions.iter().filter_map(|&position| Some((place(position)?, position))).collect();
        placed.sort_by_key(|pair| pair.0);
        positions = placed.into_iter().map(|pair| pair.1).collect();
    }
    Ok(positions)
}

fn order(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let [keys, missing_last, decreasing] = args.take()?;
    let decreasing = rt.heap.coerce(decreasing, Type::Logical)?.ints();
    if decreasing.is_empty() || decreasing.contains(&NA_INTEGER) {
        bail!("'decreasing' must be TRUE or FALSE");
    }
    let decreasing: Vec<bool> = decreasing.iter().map(|&flag| flag != 0).collect();
    let missing_last = Some(rt.heap.as_logical(missing_last)).filter(|&flag| flag != NA_INTEGER).map(|flag| flag != 0);
    // R's radix sort never collates.
    let by_bytes = rt.heap.collates_by_bytes.replace(args.flag("radix")? || rt.heap.collates_by_bytes.get());
    let positions = sorting_positions(&rt.heap, &keys.elts(), missing_last, &decreasing);
    rt.heap.collates_by_bytes.set(by_bytes);
    Ok(rt.heap.ints(positions?.into_iter().map(|position| position as i32 + 1)))
}

fn quick_order(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let mut values = rt.heap.coerce(args.first()?, Type::Real)?.reals().to_vec();
    let positions = rt.heap.ints(1..values.len() as i32 + 1);
    sort::quick_sort(&mut values, Some(&mut positions.ints_mut()));
    Ok(positions)
}

fn partial_sort(rt: &Runtime, args: &Args) -> Result<Sexp> {
    /// Settles the target nearest the middle, then those on each side of it.
    fn settle(part: &mut [(u64, usize)], offset: usize, targets: &[usize]) {
        if !targets.is_empty() && part.len() > 1 {
            let chosen = targets.partition_point(|&target| target - offset <= (part.len() - 1) / 2).saturating_sub(1);
            let at = targets[chosen] - offset;
            sort::partial_sort(part, at, |a, b| a.0.cmp(&b.0));
            settle(&mut part[..at], offset, &targets[..chosen]);
            settle(&mut part[at + 1..], offset + at + 1, &targets[chosen + 1..]);
        }
    }
    let [x, wanted] = args.take()?;
    let mut targets = Vec::new();
    for target in rt.heap.coerce(wanted, Type::Integer)?.ints() {
        if target < 1 || target as usize > x.len() {
            bail!("index {target} outside bounds");
        }
        targets.push(target as usize - 1);
    }
    targets.sort_unstable();
    targets.dedup();
    let mut ranked: Vec<(u64, usize)> = ranks(&rt.heap, x)?.into_iter().zip(0..).collect();
    settle(&mut ranked, 0, &targets);
    Ok(rt.heap.gather(x, &ranked.into_iter().map(|pair| pair.1).collect::<Vec<_>>()))
}

pub fn is_unsorted(h: &Heap, x: Sexp, strictly: bool) -> Result<bool> {
    if !x.ty().is_atomic() {
        bail!("only atomic vectors can be tested to be sorted");
    }
    Ok(!ranks(h, x)?.is_sorted_by(|a, b| if strictly { a < b } else { a <= b }))
}

fn find_interval(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let [x, breaks] = args.take()?;
    let (outermost_closed, all_inside) = (args.flag("rightmost.closed")?, args.flag("all.inside")?);
    let ends = Ends { outermost_closed, all_inside, left_open: args.flag("left.open")? };
    let interval =
        |&x: &f64| if x.is_nan() { NA_INTEGER } else { sort::find_interval(&breaks.reals(), x, ends).0 as i32 };
    Ok(rt.heap.ints(x.reals().iter().map(interval)))
}
