//! Sums, products and means, of vectors and along the margins of matrices.

use super::missing::has_nan;
use super::operands::{atoms_as, is_numeric_or_complex};
use crate::base::prelude::*;
use crate::eval::Group;
use crate::heap::{Complex, Flag, NA_REAL, altrep, is_na_real};
use crate::numeric::extended::{self, Extended};
use crate::numeric::whole_sums;
use crate::numeric::{complex, scalar};
use std::borrow::Cow;

pub const TABLE: &[Builtin] = &[
    pure_primitive("sum", "..., na.rm = FALSE", sum).group(Group::Summary).fast_path(|h, x, y| {
        (y == Sexp::MISSING && x.is_plain(Type::Real)).then(|| h.real(Extended::sum(&x.reals()).to_f64()))
    }),
    pure_primitive("prod", "..., na.rm = FALSE", product).group(Group::Summary),
    pure_primitive(".mean", "x", |h, args| Ok(average(h, args.first()?))),
    pure_primitive(".long_double_digits", "", |h, _| Ok(h.int(Extended::DIGITS))),
    pure_primitive(".totals", "x, rows, columns, na.rm, by_row, average", margin_totals),
];

/// The widest type among the arguments.
fn summary_type(args: &Args) -> Result<Type> {
    match args.dot_values().find(|&x| !is_numeric_or_complex(x) && !x.is_nil()) {
        Some(other) => bail!("invalid 'type' ({}) of argument", other.ty()),
        None => Ok(args.dot_values().map(Sexp::ty).fold(Type::Integer, Type::max)),
    }
}

fn present<'a>(h: &Heap, values: &'a [f64], skip_missing: bool) -> Cow<'a, [f64]> {
    if !skip_missing || !has_nan(values) {
        return values.into();
    }
    let mut kept = h.buffer(values.iter().copied());
    kept.retain(|x| !x.is_nan());
    kept.into()
}

fn present_complexes(h: &Heap, x: Sexp, skip_missing: bool) -> Vec<Complex> {
    h.buffer(atoms_as(h, x, Type::Complex).complexes().into_iter().filter(|z| !(skip_missing && z.is_nan())))
}

fn by_parts(values: &[Complex], f: fn(&[f64]) -> f64) -> Complex {
    let (real, imaginary): (Vec<_>, Vec<_>) = values.iter().map(|z| (z.r, z.i)).unzip();
    Complex::new(f(&real), f(&imaginary))
}

/// Each argument has the extra bits for itself, and their totals meet as doubles. `NA` outranks `NaN`.
fn add_totals(so_far: f64, total: f64) -> f64 {
    if is_na_real(total) { total } else { scalar::add(so_far, total) }
}

/// `None` if a missing value counts.
fn integer_sum(values: &[i32], skip_missing: bool) -> Option<i64> {
    let add = |(sum, missing): (i64, bool), &x: &i32| {
        (sum + i64::from(if x == NA_INTEGER { 0 } else { x }), missing | (x == NA_INTEGER))
    };
    let (sum, missing) = widely!(values.iter().fold((0, false), add));
    (skip_missing || !missing).then_some(sum)
}

/// What the ALTREP class of a lone argument answers, if it does.
pub fn own_summary(h: &Heap, args: &Args, ask: fn(Sexp, i32) -> Option<Sexp>, skip_missing: bool) -> Option<Sexp> {
    let [Tagged { value: x, .. }] = *args.dots else { return None };
    let is_asked = x.flag(Flag::ALTREP) && matches!(x.ty(), Type::Integer | Type::Real);
    is_asked
        .then(|| ask(x, skip_missing.into()))?
        .filter(|answer| !answer.is_null_pointer())
        .map(|answer| h.hold(answer))
}

fn sum(h: &Heap, args: &Args) -> Result<Sexp> {
    let skip_missing = h.as_logical(args.first()?) == 1;
    if let [x] = args.dots
        && let Some(run) = x.value.as_sequence()
    {
        let total = i128::from(run.start + run.last()) * run.length as i128 / 2;
        let is_integer = x.value.ty() == Type::Integer && total.abs() <= i32::MAX.into();
        return Ok(if is_integer { h.int(total as i32) } else { h.real(total as f64) });
    } else if let Some(answer) = own_summary(h, args, altrep::sum, skip_missing) {
        return Ok(answer);
    }
    Ok(match summary_type(args)? {
        Type::Complex => {
            let of_one = |x| by_parts(&present_complexes(h, x, skip_missing), |parts| Extended::sum(parts).to_f64());
            let add = |x: Complex, y: Complex| Complex::new(add_totals(x.r, y.r), add_totals(x.i, y.i));
            h.complex(args.dot_values().map(of_one).fold(complex::ZERO, add))
        }
        Type::Real => {
            let of_one = |x| Extended::sum(&present(h, &atoms_as(h, x, Type::Real).reals(), skip_missing)).to_f64();
            h.real(args.dot_values().map(of_one).fold(0.0, add_totals))
        }
        _ => match args.dot_values().map(|x| integer_sum(&x.ints(), skip_missing)).sum::<Option<i64>>() {
            None => h.int(NA_INTEGER),
            Some(total) if total.abs() <= i64::from(i32::MAX) => h.int(total as i32),
            Some(total) => h.real(total as f64),
        },
    })
}

fn product(h: &Heap, args: &Args) -> Result<Sexp> {
    let skip_missing = h.as_logical(args.first()?) == 1;
    if summary_type(args)? == Type::Complex {
        let factors = args.dot_values().flat_map(|x| present_complexes(h, x, skip_missing));
        return Ok(h.complex(factors.fold(complex::ONE, |a, b| a * b)));
    }
    let of_one = |x| Extended::product(&present(h, &atoms_as(h, x, Type::Real).reals(), skip_missing)).to_f64();
    Ok(h.real(args.dot_values().map(of_one).fold(1.0, scalar::multiply)))
}

fn average(h: &Heap, x: Sexp) -> Sexp {
    let share = |total: i64| Extended::ZERO.plus(total as f64).over(x.len() as f64).to_f64();
    match x.ty() {
        Type::Complex => h.complex(by_parts(&x.complexes(), extended::mean)),
        Type::Real => h.real(extended::mean(&x.reals())),
        _ => h.real(integer_sum(&x.ints(), false).map_or(NA_REAL, share)),
    }
}

fn margin_totals(h: &Heap, args: &Args) -> Result<Sexp> {
    let (x, rows, columns) = (args.first()?, args.size("rows")?, args.size("columns")?);
    if !x.ty().is_number() {
        bail!("'x' must be numeric");
    } else if x.len() < rows.saturating_mul(columns) {
        bail!("'x' is too short");
    }
    let (skip_missing, average, by_row) = (args.flag("na.rm")?, args.flag("average")?, args.flag("by_row")?);
    // Lines start `gap` apart, and their cells are `step` apart.
    let (lines, gap, cells, step) = if by_row { (rows, 1, columns, rows) } else { (columns, rows, rows, 1) };
    let finish = |total: Extended, count: usize| if average { total.over(count as f64) } else { total }.to_f64();
    let mut totals = h.scratch_of(0.0, lines)?;
    let are_counts = match x.ty() {
        Type::Real => whole_sums::of_margin(&x.reals()[..rows * columns], rows, by_row, &mut totals),
        _ => whole_sums::of_margin(&x.ints()[..rows * columns], rows, by_row, &mut totals),
    };
    if are_counts {
        return Ok(h.reals(totals.iter().map(|&sum| if average { finish(Extended::sum(&[sum]), cells) } else { sum })));
    }
    totals.clear();
    let values = atoms_as(h, x, Type::Real).reals();
    let line = |index: usize| values.get(index * gap..).unwrap_or_default();
    if skip_missing && has_nan(&values) {
        let mut kept = h.scratch(cells)?;
        for index in 0..lines {
            kept.clear();
            kept.extend(line(index).iter().step_by(step).take(cells).filter(|value| !value.is_nan()));
            totals.push(finish(Extended::sum(&kept), kept.len()));
        }
    } else {
        for first in (0..lines).step_by(4) {
            let four = [0, 1, 2, 3].map(|offset| line((first + offset).min(lines - 1)));
            totals.extend(Extended::sums(four, step, cells).iter().take(lines - first).map(|&sum| finish(sum, cells)));
        }
    }
    Ok(h.copy_vector(Type::Real, &totals))
}
