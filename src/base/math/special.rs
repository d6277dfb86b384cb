//! Mapping real functions over vectors, and the special functions that libRmath computes.

use super::operands::atoms_as;
use crate::base::prelude::*;
use crate::dylib::rmath::Rmath;
use crate::eval::Group;
use crate::heap::{NA_REAL, is_na_real};

/// Elements between two checks for an interrupt.
const CHUNK: usize = 1 << 14;

macro_rules! in_math_group {
    ($name:literal, $routine:ident) => {
        primitive($name, "x", |rt, args| {
            let library = Rmath::shared()?;
            map_reals(rt, args.first()?, |x| library.$routine(x))
        })
        .group(Group::Math)
    };
}

macro_rules! recycling {
    ($name:literal, $signature:literal, $routine:ident($($argument:ident),*)) => {
        function($name, $signature, |rt, args| {
            let ([$($argument),*], library) = (args.take()?, Rmath::shared()?);
            map_recycled(rt, &[$($argument),*], &|values| {
                let &[$($argument),*] = values else { unreachable!() };
                library.$routine($($argument),*)
            })
        })
    };
}

pub const TABLE: &[Builtin] = &[
    in_math_group!("gamma", gammafn),
    in_math_group!("lgamma", lgammafn),
    in_math_group!("digamma", digamma),
    in_math_group!("trigamma", trigamma),
    recycling!("psigamma", "x, deriv = 0L", psigamma(x, order)),
    recycling!("beta", "a, b", beta(a, b)),
    recycling!("lbeta", "a, b", lbeta(a, b)),
    recycling!("choose", "n, k", choose(n, k)),
    recycling!("lchoose", "n, k", lchoose(n, k)),
    recycling!("besselJ", "x, nu", bessel_j(x, order)),
    recycling!("besselY", "x, nu", bessel_y(x, order)),
    recycling!(".bessel_i", "x, nu, scaling", bessel_i(x, order, scaling)),
    recycling!(".bessel_k", "x, nu, scaling", bessel_k(x, order, scaling)),
];

fn reals_of(h: &Heap, x: Sexp) -> Result<View<f64>> {
    if !x.ty().is_number() || x.is_factor() {
        bail!("non-numeric argument to mathematical function");
    }
    Ok(atoms_as(h, x, Type::Real).reals())
}

/// Applies `f` to each element that is not missing, keeping all attributes.
pub fn map_reals(rt: &Runtime, x: Sexp, f: impl Fn(f64) -> Result<f64>) -> Result<Sexp> {
    let (values, mut made_nan) = (reals_of(&rt.heap, x)?, false);
    let result = rt.heap.unfilled_vector(Type::Real, values.len());
    for (slots, values) in result.reals_mut().chunks_mut(CHUNK).zip(values.chunks(CHUNK)) {
        for (slot, &value) in slots.iter_mut().zip(values) {
            *slot = if value.is_nan() { value } else { f(value)? };
            made_nan |= slot.is_nan() && !value.is_nan();
        }
        rt.check_interrupt()?;
    }
    if made_nan {
        rt.heap.warn("NaNs produced");
    }
    Ok(rt.heap.copy_attributes(x, result))
}

/// Applies `f` across recycled operands. The first of full length gives the attributes.
pub fn map_recycled(rt: &Runtime, operands: &[Sexp], f: &dyn Fn(&[f64]) -> Result<f64>) -> Result<Sexp> {
    let columns: Vec<View<f64>> = operands.iter().map(|&x| reals_of(&rt.heap, x)).collect::<Result<_>>()?;
    let lengths = || columns.iter().map(|column| column.len());
    let length = if lengths().any(|length| length == 0) { 0 } else { lengths().max().unwrap_or(0) };
    let (result, mut row, mut made_nan) =
        (rt.heap.unfilled_vector(Type::Real, length), vec![0.0; columns.len()], false);
    for (i, slot) in result.reals_mut().iter_mut().enumerate() {
        row.iter_mut()
            .zip(&columns)
            .for_each(|(value, column)| *value = *column.get(i).unwrap_or_else(|| &column[i % column.len()]));
        if row.iter().any(|value| value.is_nan()) {
            *slot = if row.iter().any(|&value| is_na_real(value)) { NA_REAL } else { f64::NAN };
        } else {
            *slot = f(&row)?;
            made_nan |= slot.is_nan();
        }
        if i % CHUNK == CHUNK - 1 {
            rt.check_interrupt()?;
        }
    }
    if made_nan {
        rt.heap.warn("NaNs produced");
    }
    Ok(operands.iter().find(|x| x.len() == length).map_or(result, |&x| rt.heap.copy_attributes(x, result)))
}
