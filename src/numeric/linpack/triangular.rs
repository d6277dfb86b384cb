//! Triangular systems, and estimates of their condition.

use super::{Blas, Matrix, scale};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Triangle {
    Lower,
    Upper,
}

impl Triangle {
    /// The rows of column `j` that are inside the triangle and off its diagonal.
    fn beside_diagonal(self, j: usize, order: usize) -> Range<usize> {
        if self == Self::Upper { 0..j } else { j + 1..order }
    }

    /// The columns in the order that substitution takes them.
    fn sweep(self, transposed: bool, order: usize) -> impl Iterator<Item = usize> {
        (0..order).map(move |j| if (self == Self::Upper) == transposed { j } else { order - 1 - j })
    }
}

/// `dtrsl`, for a diagonal with no zero.
pub fn solve(blas: &dyn Blas, t: &Matrix, triangle: Triangle, transposed: bool, b: &mut [f64]) {
    for j in triangle.sweep(transposed, b.len()) {
        let rows = triangle.beside_diagonal(j, b.len());
        let column = t.column(j, rows.clone());
        if transposed {
            b[j] = (b[j] - blas.dot(column, &b[rows])) / t[(j, j)];
        } else {
            b[j] /= t[(j, j)];
            blas.add_multiple(-b[j], column, &mut b[rows]);
        }
    }
}

/// Scales `z` to a unit 1-norm, and returns the factor.
pub(super) fn normalise(blas: &dyn Blas, z: &mut [f64]) -> f64 {
    let factor = 1.0 / blas.absolute_sum(z);
    scale(z, factor);
    factor
}

/// Solves `T'z = e`, choosing the signs in `e` to make `z` grow (Cline, Moler, Stewart and Wilkinson, 1979).
pub(super) fn solve_for_growth(blas: &dyn Blas, t: &Matrix, triangle: Triangle, z: &mut [f64]) {
    z.fill(0.0);
    let mut e = 1f64;
    for k in triangle.sweep(true, z.len()) {
        let diagonal = t[(k, k)];
        if z[k] != 0.0 {
            e = e.copysign(-z[k]);
        }
        if (e - z[k]).abs() > diagonal.abs() {
            let shrink = diagonal.abs() / (e - z[k]).abs();
            scale(z, shrink);
            e *= shrink;
        }
        let (plus, minus) = (e - z[k], -e - z[k]);
        let (mut plus_size, mut minus_size) = (plus.abs(), minus.abs());
        let (plus, minus) = if diagonal == 0.0 { (1.0, 1.0) } else { (plus / diagonal, minus / diagonal) };
        let later = if triangle == Triangle::Upper { k + 1..z.len() } else { 0..k };
        for j in later.clone() {
            minus_size += (z[j] + minus * t[(k, j)]).abs();
            z[j] += plus * t[(k, j)];
            plus_size += z[j].abs();
        }
        z[k] = plus;
        if !later.is_empty() && plus_size < minus_size {
            later.for_each(|j| z[j] += (minus - plus) * t[(k, j)]);
            z[k] = minus;
        }
    }
    normalise(blas, z);
}

/// As [`solve`], but shrinks `z` to avoid overflow and normalises it at the end. Returns the whole factor applied.
pub(super) fn solve_scaled(blas: &dyn Blas, t: &Matrix, triangle: Triangle, transposed: bool, z: &mut [f64]) -> f64 {
    let mut factor = 1.0;
    for k in triangle.sweep(transposed, z.len()) {
        let (diagonal, rows) = (t[(k, k)], triangle.beside_diagonal(k, z.len()));
        let column = t.column(k, rows.clone());
        if transposed {
            z[k] -= blas.dot(column, &z[rows.clone()]);
        }
        if z[k].abs() > diagonal.abs() {
            let shrink = diagonal.abs() / z[k].abs();
            scale(z, shrink);
            factor *= shrink;
        }
        z[k] = if diagonal == 0.0 { 1.0 } else { z[k] / diagonal };
        if !transposed {
            blas.add_multiple(-z[k], column, &mut z[rows]);
        }
    }
    factor * normalise(blas, z)
}

/// `dtrco`: an estimate of the reciprocal condition number. `z` becomes an approximate null vector.
pub fn reciprocal_condition(blas: &dyn Blas, t: &Matrix, triangle: Triangle, z: &mut [f64]) -> f64 {
    let rows = |j: usize| if triangle == Triangle::Upper { 0..j + 1 } else { j..t.rows };
    let norm = (0..t.columns).map(|j| blas.absolute_sum(t.column(j, rows(j)))).fold(0.0, f64::max);
    solve_for_growth(blas, t, triangle, z);
    let growth = solve_scaled(blas, t, triangle, false, z);
    if norm == 0.0 { 0.0 } else { growth / norm }
}
