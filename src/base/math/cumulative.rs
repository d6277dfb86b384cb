//! Running sums, products and extremes.

use super::missing::has_nan;
use super::operands::atoms_as;
use crate::base::prelude::*;
use crate::eval::Group;
use crate::heap::Complex;
use crate::numeric::extended::Extended;
use crate::numeric::{complex, scalar};

#[derive(Clone, Copy, PartialEq)]
enum Running {
    Sum,
    Product,
    Least,
    Greatest,
}

pub const TABLE: &[Builtin] = &[
    pure_primitive("cumsum", "x", |h, args| accumulate(h, args.first()?, Running::Sum)).group(Group::Math),
    pure_primitive("cumprod", "x", |h, args| accumulate(h, args.first()?, Running::Product)).group(Group::Math),
    pure_primitive("cummin", "x", |h, args| accumulate(h, args.first()?, Running::Least)).group(Group::Math),
    pure_primitive("cummax", "x", |h, args| accumulate(h, args.first()?, Running::Greatest)).group(Group::Math),
];

fn accumulate(h: &Heap, x: Sexp, running: Running) -> Result<Sexp> {
    let result = match x.ty() {
        Type::Logical | Type::Integer if running != Running::Product => integers(h, &x.ints(), running),
        Type::Complex => complexes(h, &x.complexes(), running)?,
        Type::Nil => h.vector(Type::Real, 0),
        ty if ty.is_atomic() => reals(h, &atoms_as(h, x, Type::Real).reals(), running),
        _ => reals(h, &h.coerce(x, Type::Real)?.reals(), running),
    };
    Ok(h.store_attr(result, Known::Names, x.names()))
}

fn integers(h: &Heap, values: &[i32], running: Running) -> Sexp {
    let result = h.copy_vector(Type::Integer, values);
    let mut totals = result.ints_mut();
    for i in 1..totals.len() {
        let (before, value) = (totals[i - 1], totals[i]);
        totals[i] = match running {
            _ if scalar::either_is_na(before, value) => NA_INTEGER,
            Running::Least => before.min(value),
            Running::Greatest => before.max(value),
            _ => scalar::add_integers(before, value),
        };
        if scalar::overflowed(before, value, totals[i]) {
            h.warn("integer overflow in 'cumsum'; use 'cumsum(as.numeric(.))'");
        }
    }
    result
}

fn reals(h: &Heap, values: &[f64], running: Running) -> Sexp {
    if matches!(running, Running::Sum | Running::Product) && !has_nan(values) {
        let totals = h.copy_vector(Type::Real, values);
        let accumulate = if running == Running::Sum { Extended::accumulate } else { Extended::accumulate_products };
        accumulate(&mut totals.reals_mut());
        return totals;
    }
    let mut total = if running == Running::Product { Extended::ONE } else { Extended::ZERO };
    let mut last = values.first().copied().unwrap_or_default();
    h.reals(values.iter().map(|&value| {
        last = match running {
            _ if last.is_nan() => last,
            Running::Sum | Running::Product => {
                total = if running == Running::Sum { total.plus(value) } else { total.times(value) };
                total.to_f64()
            }
            _ if value.is_nan() => value,
            Running::Least => last.min(value),
            Running::Greatest => last.max(value),
        };
        last
    }))
}

fn complexes(h: &Heap, values: &[Complex], running: Running) -> Result<Sexp> {
    let mut total = match running {
        Running::Sum => complex::ZERO,
        Running::Product => complex::ONE,
        Running::Least => bail!("'cummin' not defined for complex numbers"),
        Running::Greatest => bail!("'cummax' not defined for complex numbers"),
    };
    let totals = values.iter().map(|&value| {
        total = if running == Running::Sum { total + value } else { total * value };
        total
    });
    Ok(h.collect_vector(Type::Complex, totals))
}
