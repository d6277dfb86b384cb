//! Householder QR decompositions, and what can be computed from one.

use super::triangular::{self, Triangle};
use super::{Blas, Matrix, arrange_pivots, make_reflector, reflect};

/// Eliminates below the diagonal of column `l`. `after` sees each later column once it is transformed.
fn eliminate(
    blas: &dyn Blas,
    x: &mut Matrix,
    l: usize,
    extra: &mut [f64],
    after: &mut dyn FnMut(usize, &[f64], &mut f64),
) {
    let rows = l..x.rows;
    let norm = make_reflector(blas, x.column_mut(l, rows.clone()));
    if norm == 0.0 {
        return;
    }
    for (j, extra) in extra.iter_mut().enumerate().skip(l + 1) {
        let [reflector, column] = x.pair(l, j, rows.clone());
        reflect(blas, reflector, column);
        after(j, column, extra);
    }
    extra[l] = std::mem::replace(&mut x[(l, l)], -norm);
}

/// The part of a column's squared norm that is left without its first element.
fn remaining_share(column: &[f64], norm: f64) -> f64 {
    (1.0 - (column[0].abs() / norm).powi(2)).max(0.0)
}

/// `dqrdc`. With `pivots`, the free column of greatest norm is reduced next.
pub fn decompose(blas: &dyn Blas, x: &mut Matrix, extra: &mut [f64], mut pivots: Option<&mut [i32]>) {
    let free = pivots.as_mut().map_or(0..0, |pivots| arrange_pivots(pivots, &mut |i, j| x.swap_columns(i, j)));
    let mut computed_norms = vec![0.0; x.columns];
    for j in free.clone() {
        extra[j] = blas.norm(x.column(j, 0..x.rows));
        computed_norms[j] = extra[j];
    }
    for l in 0..x.rows.min(x.columns) {
        if let Some(pivots) = pivots.as_mut().filter(|_| free.contains(&l)) {
            let greatest = (l..free.end).fold(l, |best, j| if extra[j] > extra[best] { j } else { best });
            x.swap_columns(l, greatest);
            pivots.swap(l, greatest);
            (extra[greatest], computed_norms[greatest]) = (extra[l], computed_norms[l]);
        }
        extra[l] = 0.0;
        if l + 1 < x.rows {
            eliminate(blas, x, l, extra, &mut |j, column, norm| {
                if free.contains(&j) && *norm != 0.0 {
                    let share = remaining_share(column, *norm);
                    if 1.0 + 0.05 * share * (*norm / computed_norms[j]).powi(2) == 1.0 {
                        *norm = blas.norm(&column[1..]);
                        computed_norms[j] = *norm;
                    } else {
                        *norm *= share.sqrt();
                    }
                }
            });
        }
    }
}

/// `dqrdc2`. Columns keep their order, except that one whose norm shrinks below `tolerance` times its original norm
/// goes last. Returns the rank. `norms` ends with each column's last computed norm, then each one's original norm.
pub fn decompose_in_order(
    blas: &dyn Blas,
    x: &mut Matrix,
    tolerance: f64,
    extra: &mut [f64],
    pivots: &mut [i32],
    norms: &mut [f64],
) -> usize {
    let (computed, original) = norms.split_at_mut(x.columns);
    for j in 0..x.columns {
        extra[j] = blas.norm(x.column(j, 0..x.rows));
        (computed[j], original[j]) = (extra[j], if extra[j] == 0.0 { 1.0 } else { extra[j] });
    }
    let mut rank = x.columns;
    for l in 0..x.rows.min(x.columns) {
        while l < rank && extra[l] < original[l] * tolerance {
            (l + 1..x.columns).for_each(|j| x.swap_columns(j - 1, j));
            pivots[l..].rotate_left(1);
            for per_column in [&mut *extra, &mut *computed, &mut *original] {
                per_column[l..].rotate_left(1);
            }
            rank -= 1;
        }
        if l + 1 < x.rows {
            eliminate(blas, x, l, extra, &mut |j, column, norm| {
                if *norm != 0.0 {
                    let share = remaining_share(column, *norm);
                    if share < 1e-6 {
                        *norm = blas.norm(&column[1..]);
                        computed[j] = *norm;
                    } else {
                        *norm *= share.sqrt();
                    }
                }
            });
        }
    }
    rank.min(x.rows)
}

/// A decomposition, cut to the columns that `x` has.
pub struct Factors<'a> {
    pub blas: &'a dyn Blas,
    pub x: Matrix<'a>,
    pub extra: &'a [f64],
}

impl Factors<'_> {
    fn apply(&self, order: &mut dyn Iterator<Item = usize>, y: &mut [f64]) {
        let mut reflector = Vec::with_capacity(self.x.rows);
        for j in order.filter(|&j| j + 1 < self.x.rows && self.extra[j] != 0.0) {
            reflector.clear();
            reflector.push(self.extra[j]);
            reflector.extend_from_slice(self.x.column(j, j + 1..self.x.rows));
            reflect(self.blas, &reflector, &mut y[j..]);
        }
    }

    pub fn multiply_by_q(&self, y: &mut [f64]) {
        self.apply(&mut (0..self.x.columns).rev(), y);
    }

    pub fn multiply_by_q_transposed(&self, y: &mut [f64]) {
        self.apply(&mut (0..self.x.columns), y);
    }

    /// From `Q'y`: the coefficients, and the position (from 1) of the zero on the diagonal that stopped them, or 0.
    pub fn coefficients(&self, rotated: &[f64]) -> (Vec<f64>, usize) {
        let mut b = rotated[..self.x.columns].to_vec();
        let zero = (0..b.len()).rposition(|j| self.x[(j, j)] == 0.0).map_or(0, |j| j + 1);
        if zero == 0 {
            triangular::solve(self.blas, &self.x, Triangle::Upper, false, &mut b);
        }
        (b, zero)
    }

    /// From `Q'y`.
    pub fn residuals(&self, rotated: &[f64]) -> Vec<f64> {
        let mut y = rotated.to_vec();
        y[..self.x.columns].fill(0.0);
        self.multiply_by_q(&mut y);
        y
    }

    /// From `Q'y`.
    pub fn fitted(&self, rotated: &[f64]) -> Vec<f64> {
        let mut y = rotated.to_vec();
        y[self.x.columns..].fill(0.0);
        self.multiply_by_q(&mut y);
        y
    }
}
