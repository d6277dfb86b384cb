//! Selecting, counting and splitting by codes.

use crate::base::prelude::*;
use crate::numeric::extended::Extended;

pub const TABLE: &[Builtin] = &[
    pure_primitive(".which", "x", which),
    pure_function("tabulate", "bin, nbins = max(1L, unclass(bin), na.rm = TRUE)", tabulate),
    pure_primitive(".split", "x, f", split),
    pure_primitive(".group_sums", "x, groups, count, na.rm", group_sums),
];

/// The elements at `positions`, with their names.
fn named_part(h: &Heap, x: Sexp, positions: &[usize]) -> Sexp {
    let names = x.names().non_nil().map_or(Sexp::NIL, |names| h.gather(names, positions));
    h.store_attr(h.gather(x, positions), Known::Names, names)
}

fn which(h: &Heap, args: &Args) -> Result<Sexp> {
    let x = args.first()?;
    if x.ty() != Type::Logical {
        bail!("argument to 'which' is not logical");
    }
    Ok(true_positions(h, x))
}

pub fn true_positions(h: &Heap, x: Sexp) -> Sexp {
    let (flags, names) = (x.ints(), x.names());
    let is_true = |flag: i32| (flag != 0) & (flag != NA_INTEGER);
    if i32::try_from(flags.len()).is_err() {
        let positions = h.buffer((0..flags.len()).filter(|&position| is_true(flags[position])));
        let result = h.reals(positions.iter().map(|&position| (position + 1) as f64));
        return h.store_attr(result, Known::Names, names.non_nil().map_or(names, |names| h.gather(names, &positions)));
    }
    let result = h.unfilled_vector(
        Type::Integer,
        widely!(flags.iter().map(|&flag| u32::from(is_true(flag))).sum::<u32>()) as usize,
    );
    let (mut numbers, mut kept) = (result.ints_mut(), 0);
    // Each position is written, and kept by moving past it. A branch on the flag would be unpredictable.
    for (position, &flag) in flags.iter().enumerate() {
        let Some(number) = numbers.get_mut(kept) else { break };
        *number = position as i32 + 1;
        kept += usize::from(is_true(flag));
    }
    let names =
        names.non_nil().map_or(names, |names| h.gather(names, &h.buffer(numbers.iter().map(|&n| n as usize - 1))));
    h.store_attr(result, Known::Names, names)
}

fn tabulate(h: &Heap, args: &Args) -> Result<Sexp> {
    let bins = args.first()?;
    if !matches!(bins.ty(), Type::Integer | Type::Real) {
        bail!("'bin' must be numeric or a factor");
    }
    let result = h.vector(Type::Integer, args.size("nbins")?);
    let mut counts = result.ints_mut();
    for bin in h.coerce(bins, Type::Integer)?.ints() {
        if let Some(count) = counts.get_mut((bin as usize).wrapping_sub(1)) {
            *count += 1;
        }
    }
    Ok(result)
}

fn split(h: &Heap, args: &Args) -> Result<Sexp> {
    let [x, factor] = args.take()?;
    let (codes, levels) = (factor.ints(), factor.attr(Known::Levels));
    if !x.ty().is_vector() {
        bail!("first argument must be a vector");
    } else if codes.is_empty() && !x.is_empty() {
        bail!("group length is 0 but data length > 0");
    } else if !codes.is_empty() && x.len() % codes.len() != 0 {
        h.warn("data length is not a multiple of split variable");
    }
    h.afford(x.len() * size_of::<usize>())?;
    let mut groups = h.scratch_of(Vec::new(), levels.len())?;
    for (position, &code) in (0..x.len()).zip(codes.iter().cycle()).filter(|&(_, &code)| code != NA_INTEGER) {
        groups.get_mut((code as usize).wrapping_sub(1)).ok_or_else(|| error!("factor has bad level"))?.push(position);
    }
    let parts = h.list(groups.iter().map(|positions| named_part(h, x, positions)));
    Ok(h.store_attr(parts, Known::Names, h.coerce(levels, Type::String)?))
}

/// For each column of `x`, the sum of the rows in each group. Groups are numbered from 1 to `count`.
fn group_sums(h: &Heap, args: &Args) -> Result<Sexp> {
    let (values, groups) = (h.coerce(args.first()?, Type::Real)?.reals(), args.typed("groups", Type::Integer)?.ints());
    let (count, skip_missing) = (args.size("count")?, args.flag("na.rm")?);
    let mut sums = Vec::new();
    for column in values.chunks(groups.len().max(1)) {
        let mut totals = h.buffer(std::iter::repeat_n(Extended::ZERO, count));
        for (&value, group) in
            column.iter().zip(groups.iter().copied()).filter(|(value, _)| !(skip_missing && value.is_nan()))
        {
            totals[group as usize - 1] = totals[group as usize - 1].plus(value);
        }
        sums.extend(totals.into_iter().map(Extended::to_f64));
    }
    Ok(h.reals(sums))
}
