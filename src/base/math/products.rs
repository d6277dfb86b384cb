//! Matrix products.

use super::operands::{atoms_as, is_numeric_or_complex};
use crate::base::prelude::*;
use crate::dylib::lapack::{Operand, multiply, square};
use crate::eval::Group;
use crate::heap::{Complex, Number};
use crate::numeric::complex;
use crate::package::blas;
use smallvec::{SmallVec, smallvec};
use std::ops::{Add, Mul};

pub const TABLE: &[Builtin] = &[
    primitive("%*%", "x, y", |rt, args| product(rt, args, [false, false])).group(Group::Matrix),
    primitive("crossprod", "x, y = NULL, ...", |rt, args| product(rt, args, [true, false]))
        .by_name()
        .group(Group::Matrix),
    primitive("tcrossprod", "x, y = NULL, ...", |rt, args| product(rt, args, [false, true]))
        .by_name()
        .group(Group::Matrix),
];

/// Products with fewer multiplications than this do not repay a call of BLAS.
const SMALL: usize = 4096;
/// About how many multiplications one call of BLAS is given.
const BLOCK: usize = 1 << 29;

/// An operand as it enters the product, after any transposition.
#[derive(Clone, Copy)]
struct Factor {
    value: Sexp,
    rows: usize,
    columns: usize,
    transposed: bool,
}

impl Factor {
    /// The ways to read `value`, in order of preference: a vector may be a column or a row.
    fn readings(value: Sexp, transposed: bool, prefers_row: bool) -> SmallVec<[Self; 2]> {
        let read = |rows, columns| match transposed {
            true => Self { value, rows: columns, columns: rows, transposed },
            false => Self { value, rows, columns, transposed },
        };
        match *value.dim() {
            [rows, columns] => smallvec![read(rows as usize, columns as usize)],
            _ if prefers_row => smallvec![read(1, value.len()), read(value.len(), 1)],
            _ => smallvec![read(value.len(), 1), read(1, value.len())],
        }
    }

    fn operand(self, data: &[f64]) -> Operand<'_> {
        Operand { data, stride: if self.transposed { self.columns } else { self.rows }, transposed: self.transposed }
    }

    fn emptied(self) -> Self {
        Self { rows: 0, columns: 0, ..self }
    }

    fn position(&self, row: usize, column: usize) -> usize {
        if self.transposed { column + row * self.columns } else { row + column * self.rows }
    }

    /// The labels of its rows (0) or columns (1), with the name of that margin.
    fn labels(&self, margin: usize) -> Option<(Sexp, Option<Sexp>)> {
        let dimnames = self.value.dimnames().non_nil()?;
        let is_along = [self.rows, self.columns][margin] == self.value.len() && self.value.len() > 1;
        let index =
            if dimnames.len() == 2 { Some(margin ^ usize::from(self.transposed)) } else { is_along.then_some(0) }?;
        Some((dimnames.elt(index), dimnames.names().non_nil().map(|names| names.elt(index))))
    }
}

fn product(rt: &Runtime, args: &Args, transposed: [bool; 2]) -> Result<Sexp> {
    let [x, y] = args.take()?;
    let is_symmetric = y.is_nil() && transposed != [false; 2];
    let y = if is_symmetric { x } else { y };
    if [x, y].iter().any(|&operand| !is_numeric_or_complex(operand) || operand.is_factor()) {
        bail!("requires numeric/complex matrix/vector arguments");
    }
    let lefts = Factor::readings(x, transposed[0], transposed == [false; 2] || (transposed[1] && y.is_matrix()));
    let rights = Factor::readings(y, transposed[1], transposed[1] && x.is_matrix());
    let mut pairs = lefts.iter().flat_map(|&left| rights.iter().map(move |&right| (left, right)));
    // Of two plain vectors in `%*%`, the first is a row.
    let first_is_row = transposed == [false; 2] && !x.is_matrix() && !y.is_matrix();
    // Beside a matrix that is empty along the shared margin, a vector of any length counts as empty.
    let emptied = || match (x.is_matrix(), y.is_matrix()) {
        (true, false) if lefts[0].columns == 0 && !transposed[1] => Some((lefts[0], rights[0].emptied())),
        (false, true) if rights[0].rows == 0 => Some((lefts[0].emptied(), rights[0])),
        _ => None,
    };
    let fits = |(left, right): &(Factor, Factor)| {
        let is_allowed = match (transposed, x.is_matrix(), y.is_matrix()) {
            ([true, false], false, _) => left.rows == 1,
            // A vector is a row only of a matrix with one row, and otherwise a column.
            ([false, true], true, false) => {
                if left.rows == 1 {
                    right.columns == 1
                } else {
                    right.rows == 1
                }
            }
            _ => left.rows == 1 || !first_is_row,
        };
        left.columns == right.rows && is_allowed
    };
    let Some((left, right)) = pairs.find(fits).or_else(emptied) else {
        bail!("non-conformable arguments");
    };
    let ty = x.ty().max(y.ty()).max(Type::Real);
    let result = rt.heap.unfilled_vector(ty, left.rows.saturating_mul(right.columns));
    rt.heap.store_attr(result, Known::Dim, rt.heap.ints([left.rows as i32, right.columns as i32]));
    let converted = [left, right].map(|factor| Factor { value: atoms_as(&rt.heap, factor.value, ty), ..factor });
    let is_small = left.columns == 1 || result.len() * left.columns < SMALL;
    if ty == Type::Complex {
        by_loops::<Complex>(rt, converted, result, complex::ZERO)?;
    } else if is_small || !try_blas(rt, converted, is_symmetric && left.rows > 1, result)? {
        by_loops(rt, converted, result, 0.0)?;
    }
    let margins = [left.labels(0), right.labels(1)];
    if margins.iter().flatten().any(|(labels, _)| !labels.is_nil()) {
        let dimnames = rt.heap.list(margins.map(|margin| margin.map_or(Sexp::NIL, |margin| margin.0)));
        let names = margins.map(|margin| margin.and_then(|margin| margin.1));
        if names.iter().any(Option::is_some) {
            rt.heap.store_attr(
                dimnames,
                Known::Names,
                rt.heap.strings_of(names.map(|name| name.unwrap_or(rt.heap.blank_string))),
            );
        }
        rt.heap.store_attr(result, Known::Dimnames, dimnames);
    }
    Ok(result)
}

fn by_loops<T>(rt: &Runtime, [left, right]: [Factor; 2], result: Sexp, zero: T) -> Result<()>
where
    T: Number + Add<Output = T> + Mul<Output = T>,
{
    let (xs, ys) = (left.value.slice::<T>(), right.value.slice::<T>());
    for (j, column) in result.slice_mut::<T>().chunks_mut(left.rows.max(1)).enumerate() {
        if left.columns == 1 {
            let y = ys[j];
            widely!(column.iter_mut().zip(xs.iter()).for_each(|(cell, &x)| *cell = zero + x * y));
        } else {
            for (i, cell) in column.iter_mut().enumerate() {
                let term = |k| xs[left.position(i, k)] * ys[right.position(k, j)];
                *cell = (0..left.columns).fold(zero, |sum, k| sum + term(k));
            }
        }
        rt.check_interrupt()?;
    }
    Ok(())
}

/// Makes the product if both factors are finite. BLAS may skip a zero, and so lose the NaN that it should meet.
fn try_blas(rt: &Runtime, factors: [Factor; 2], is_symmetric: bool, result: Sexp) -> Result<bool> {
    let is_finite = |x: Sexp| x.reals().iter().fold(true, |all, x| all & (x.abs() < f64::INFINITY));
    let [x, y] = factors.map(|factor| factor.value);
    let (smaller, larger) = if x.len() < y.len() { (x, y) } else { (y, x) };
    // With no zero to skip, a finite result shows that the larger one is finite, which saves reading it twice.
    let is_shown_later = result.len() + smaller.len() < larger.len() && !smaller.reals().contains(&0.0);
    if !is_finite(smaller) || !(is_shown_later || is_finite(larger)) || blas(rt).is_err() {
        return Ok(false);
    }
    if is_symmetric {
        symmetric_by_blas(rt, factors, result)?;
    } else {
        by_blas(rt, factors, result)?;
    }
    Ok(!is_shown_later || is_finite(result) || is_finite(larger))
}

/// How many columns of the result are made at a time, so that an interrupt is soon seen.
fn block_width(left: Factor) -> usize {
    (BLOCK / (left.rows * left.columns)).max(1).next_multiple_of(32)
}

/// The product of a matrix and its own transpose is symmetric, so only the upper triangle is computed.
fn symmetric_by_blas(rt: &Runtime, [left, right]: [Factor; 2], result: Sexp) -> Result<()> {
    let (xs, order, inner) = (left.value.reals(), left.rows, left.columns);
    let mut cells = result.reals_mut();
    for first in (0..order).step_by(block_width(left)) {
        let width = block_width(left).min(order - first);
        let mut above = rt.heap.scratch_of(0.0, first * width)?;
        let mut diagonal = rt.heap.scratch_of(0.0, width * width)?;
        if first > 0 {
            let operands = [left.operand(&xs), right.operand(&xs[right.position(0, first)..])];
            multiply(blas(rt)?, operands, first, inner, &mut above)?;
        }
        square(blas(rt)?, left.operand(&xs[left.position(first, 0)..]), width, inner, &mut diagonal)?;
        for j in 0..width {
            let upper_part = above[j * first..][..first].iter().chain(&diagonal[j * width..][..=j]);
            for (row, &value) in upper_part.enumerate() {
                cells[row + (first + j) * order] = value;
                cells[first + j + row * order] = value;
            }
        }
        rt.check_interrupt()?;
    }
    Ok(())
}

fn by_blas(rt: &Runtime, [left, right]: [Factor; 2], result: Sexp) -> Result<()> {
    let (xs, ys, width) = (left.value.reals(), right.value.reals(), block_width(left));
    for (index, block) in result.reals_mut().chunks_mut(width * left.rows).enumerate() {
        // Some releases of OpenBLAS multiply what was there by zero.
        block.fill(0.0);
        let operands = [left.operand(&xs), right.operand(&ys[right.position(0, index * width)..])];
        multiply(blas(rt)?, operands, left.rows, left.columns, block)?;
        rt.check_interrupt()?;
    }
    Ok(())
}
