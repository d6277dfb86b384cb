//! Solving square and triangular systems.

use super::algebra::Lent;
use crate::base::prelude::*;
use crate::dylib::lapack::{self, Argument::*};
use crate::heap::Complex;
use crate::package::blas;

pub const TABLE: &[Builtin] =
    &[primitive(".solve", "a, b, tol", solve), pure_primitive(".from_upper", "x, mirrored", from_upper)];

fn labels(x: Sexp, margin: usize) -> Sexp {
    x.dimnames().elts().get(margin).copied().unwrap_or(Sexp::NIL)
}

/// The largest sum of the sizes in a column. It is not finite if an element is not.
fn one_norm(x: Sexp, order: usize) -> f64 {
    let largest = |most: f64, sum: f64| if sum.is_nan() || sum > most { sum } else { most };
    match x.ty() {
        Type::Complex => {
            x.complexes().chunks(order).map(|own| own.iter().map(|z| z.r.hypot(z.i)).sum()).fold(0.0, largest)
        }
        _ => x.reals().chunks(order).map(|own| own.iter().map(|x| x.abs()).sum()).fold(0.0, largest),
    }
}

/// The reciprocal of the condition number, from the LU factors.
fn reciprocal_condition(rt: &Runtime, factors: Sexp, order: i32, norm: f64) -> Result<f64> {
    let (size, mut factors_lent, mut reciprocal) = (order as usize, Lent::of(factors)?, [0.0]);
    let (mut reals, mut integers) = (vec![0.0; 4 * size], vec![0; size]);
    let mut complexes = vec![Complex { r: 0.0, i: 0.0 }; 2 * size];
    let (routine, work, more_work) = match factors.ty() {
        Type::Complex => ("zgecon", Complexes(&mut complexes), Reals(&mut reals)),
        _ => ("dgecon", Reals(&mut reals), Integers(&mut integers)),
    };
    let (n, stride) = (&mut [order], &mut [order]);
    let (norm, result, status) = (&mut [norm], Reals(&mut reciprocal), &mut [0]);
    let matrix = factors_lent.argument();
    let arguments = &mut [
        Letter(b'1'),
        Integers(n),
        matrix,
        Integers(stride),
        Reals(norm),
        result,
        work,
        more_work,
        Integers(status),
    ];
    lapack::call(blas(rt)?, routine, arguments)?;
    Ok(reciprocal[0])
}

/// `a` and `b` are matrices, both of doubles or both complex. With `b` as `NULL` it gives the inverse.
fn solve(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (h, [a, b]) = (&rt.heap, args.take()?);
    let order = match *a.dim() {
        [0, _] => bail!("'a' is 0-diml"),
        [rows, columns] if rows != columns => bail!("'a' ({rows} x {columns}) must be square"),
        [order, _] => order,
        _ => return Err(args.invalid("a")),
    };
    let size = order as usize;
    let identity = || h.coerce(h.reals((0..size * size).map(|at| (at % (size + 1) == 0).into())), a.ty());
    let (solution, columns, column_labels) = match *b.dim() {
        [rows, columns] if rows != order => {
            bail!("'b' ({rows} x {columns}) must be compatible with 'a' ({order} x {order})")
        }
        [_, columns] => (h.bare_copy(b), columns, labels(b, 1)),
        _ => (identity()?, order, labels(a, 0)),
    };
    let (factors, routine) = (h.bare_copy(a), if a.ty() == Type::Complex { "zgesv" } else { "dgesv" });
    let mut status = [0];
    lapack::call(
        blas(rt)?,
        routine,
        &mut [
            Integers(&mut [order]),
            Integers(&mut [columns]),
            Lent::of(factors)?.argument(),
            Integers(&mut [order]),
            Integers(&mut vec![0; size]),
            Lent::of(solution)?.argument(),
            Integers(&mut [order]),
            Integers(&mut status),
        ],
    )?;
    if let pivot @ 1.. = status[0] {
        bail!("Lapack routine {routine}: system is exactly singular: U[{pivot},{pivot}] = 0");
    }
    let (tolerance, norm) = (args.real("tol")?, one_norm(a, size));
    if tolerance > 0.0 && norm.is_finite() {
        let reciprocal = reciprocal_condition(rt, factors, order, norm)?;
        if reciprocal < tolerance {
            let shown = rt.call_base("sprintf", [h.string("%g"), h.real(reciprocal)], args.env)?.elt(0);
            bail!("system is computationally singular: reciprocal condition number = {}", shown.text());
        }
    }
    let both = [labels(a, 1), column_labels];
    h.store_attr(solution, Known::Dim, h.ints([order, columns]));
    Ok(h.store_attr(solution, Known::Dimnames, if both == [Sexp::NIL; 2] { Sexp::NIL } else { h.list(both) }))
}

/// A square matrix of doubles with zeros below its diagonal, or with what is opposite.
fn from_upper(h: &Heap, args: &Args) -> Result<Sexp> {
    let (x, is_mirrored) = (h.shallow_duplicate(args.typed("x", Type::Real)?), args.flag("mirrored")?);
    let (size, mut cells) = (x.len().isqrt(), x.reals_mut());
    for (row, column) in (0..size).flat_map(|column| (column + 1..size).map(move |row| (row, column))) {
        cells[row + column * size] = if is_mirrored { cells[column + row * size] } else { 0.0 };
    }
    Ok(x)
}
