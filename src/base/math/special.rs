//! Mapping real functions over vectors, and the special functions that libRmath computes.

use super::operands::{Scalar, Waiting, atoms_as, is_spare};
use crate::base::prelude::*;
use crate::dylib::rmath::Rmath;
use crate::eval::Group;
use crate::heap::{NA_REAL, is_na_real};
use crate::numeric::parts::{self, COSTLY_PART};
use smallvec::SmallVec;

macro_rules! in_math_group {
    ($name:literal, $routine:ident) => {
        primitive($name, "x", |rt, args| {
            let library = Rmath::shared()?;
            map_recycled(rt, &[args.first()?], &|values| library.$routine(values[0]))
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

fn as_reals(h: &Heap, x: Sexp) -> Result<Sexp> {
    if !x.ty().is_number() || x.is_factor() {
        bail!("non-numeric argument to mathematical function");
    }
    Ok(atoms_as(h, x, Type::Real))
}

/// Applies `f` to each element that is not missing, keeping all attributes. `part` says how costly it is.
#[inline(always)]
pub fn map_reals(rt: &Runtime, x: Sexp, part: usize, f: impl Fn(f64) -> f64 + Sync) -> Result<Sexp> {
    map_in_place(rt, x, part, &|slots| {
        widely!(slots.iter_mut().fold(false, |made_nan, slot| {
            let was_nan = slot.is_nan();
            *slot = if was_nan { *slot } else { f(*slot) };
            made_nan | (slot.is_nan() & !was_nan)
        }))
    })
}

/// `change` says whether it has made a `NaN`.
fn map_in_place(rt: &Runtime, x: Sexp, part: usize, change: &(dyn Fn(&mut [f64]) -> bool + Sync)) -> Result<Sexp> {
    /// As many as stay in the nearest cache between being copied and being changed.
    const BLOCK: usize = 1024;
    let (h, source) = (&rt.heap, as_reals(&rt.heap, x)?);
    let result = if is_spare(source, Type::Real, x.len()) { source } else { h.unfilled_vector(Type::Real, x.len()) };
    let values = (result != source).then(|| source.reals());
    let values = values.as_deref();
    let made_nan = parts::fill(&mut result.reals_mut(), part, &Waiting(rt), &|start, slots| {
        let Some(values) = values else { return change(slots) };
        slots.chunks_mut(BLOCK).zip(values[start..].chunks(BLOCK)).fold(false, |made_nan, (block, values)| {
            block.copy_from_slice(values);
            made_nan | change(block)
        })
    })?;
    if made_nan {
        h.warn("NaNs produced");
    }
    Ok(if result == x { x } else { h.copy_attributes(x, result) })
}

/// Applies `f` across recycled operands. The first of full length gives the attributes.
pub fn map_recycled(rt: &Runtime, operands: &[Sexp], f: &dyn Fn(&[f64]) -> Result<f64>) -> Result<Sexp> {
    // In a loop they are mostly single numbers, for which setting up the rest would cost more than `f` does.
    let single = |&x: &Sexp| Scalar::of(x).map(Scalar::real).filter(|number| !number.is_nan());
    let singles: SmallVec<[f64; 3]> = operands.iter().map_while(single).collect();
    if singles.len() == operands.len() {
        let value = f(&singles)?;
        if value.is_nan() {
            rt.heap.warn("NaNs produced");
        }
        return Ok(rt.heap.real(value));
    }
    let columns: SmallVec<[View<f64>; 3]> =
        operands.iter().map(|&x| Ok(as_reals(&rt.heap, x)?.reals())).collect::<Result<_>>()?;
    let lengths = || columns.iter().map(|column| column.len());
    let length = if lengths().any(|length| length == 0) { 0 } else { lengths().max().unwrap_or(0) };
    let (result, mut made_nan) = (rt.heap.unfilled_vector(Type::Real, length), false);
    let mut row = SmallVec::<[f64; 3]>::from_elem(0.0, columns.len());
    for (i, slot) in result.reals_mut().iter_mut().enumerate() {
        row.iter_mut().zip(&columns).for_each(|(value, column)| *value = *recycled(column, i));
        if row.iter().any(|value| value.is_nan()) {
            *slot = if row.iter().any(|&value| is_na_real(value)) { NA_REAL } else { f64::NAN };
        } else {
            *slot = f(&row)?;
            made_nan |= slot.is_nan();
        }
        if i % COSTLY_PART == COSTLY_PART - 1 {
            rt.check_interrupt()?;
        }
    }
    if made_nan {
        rt.heap.warn("NaNs produced");
    }
    Ok(operands.iter().find(|x| x.len() == length).map_or(result, |&x| rt.heap.copy_attributes(x, result)))
}
