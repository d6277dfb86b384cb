//! Cholesky factors of full and banded matrices, held in the upper triangle.
//!
//! A failed factorisation gives the order of the leading minor that is not positive definite.

use super::triangular::{self, Triangle::Upper};
use super::{Blas, Matrix, arrange_pivots, scale};

/// `dpofa`. As in R, a pivot must exceed rounding noise.
pub fn factor(blas: &dyn Blas, a: &mut Matrix) -> Result<(), usize> {
    for j in 0..a.columns {
        let mut squares = 0.0;
        for k in 0..j {
            let element = (a[(k, j)] - blas.dot(a.column(k, 0..k), a.column(j, 0..k))) / a[(k, k)];
            a[(k, j)] = element;
            squares += element * element;
        }
        let pivot = a[(j, j)] - squares;
        if pivot <= 1e-14 * a[(j, j)].abs() {
            return Err(j + 1);
        }
        a[(j, j)] = pivot.sqrt();
    }
    Ok(())
}

/// `dposl`
pub fn solve(blas: &dyn Blas, r: &Matrix, b: &mut [f64]) {
    triangular::solve(blas, r, Upper, true, b);
    triangular::solve(blas, r, Upper, false, b);
}

/// `dpoco`: factors `a` and estimates its reciprocal condition number.
pub fn factor_with_condition(blas: &dyn Blas, a: &mut Matrix, z: &mut [f64]) -> Result<f64, usize> {
    for j in 0..a.columns {
        z[j] = blas.absolute_sum(a.column(j, 0..j + 1));
        (0..j).for_each(|i| z[i] += a[(i, j)].abs());
    }
    let norm = z.iter().copied().fold(0.0, f64::max);
    factor(blas, a)?;
    triangular::solve_for_growth(blas, a, Upper, z);
    triangular::solve_scaled(blas, a, Upper, false, z);
    let growth = triangular::solve_scaled(blas, a, Upper, true, z) * triangular::solve_scaled(blas, a, Upper, false, z);
    Ok(if norm == 0.0 { 0.0 } else { growth / norm })
}

/// Half of `dpodi`: the determinant as a mantissa in `1..10` and a power of ten.
pub fn determinant(r: &Matrix) -> [f64; 2] {
    let (mut mantissa, mut exponent) = (1.0, 0.0);
    for i in 0..r.columns {
        mantissa *= r[(i, i)].powi(2);
        if mantissa == 0.0 || !mantissa.is_finite() {
            break;
        }
        while mantissa < 1.0 {
            (mantissa, exponent) = (mantissa * 10.0, exponent - 1.0);
        }
        while mantissa >= 10.0 {
            (mantissa, exponent) = (mantissa / 10.0, exponent + 1.0);
        }
    }
    [mantissa, exponent]
}

/// The other half: replaces the factor with the upper triangle of the inverse.
pub fn invert(blas: &dyn Blas, r: &mut Matrix) {
    for k in 0..r.columns {
        let reciprocal = 1.0 / r[(k, k)];
        r[(k, k)] = reciprocal;
        scale(r.column_mut(k, 0..k), -reciprocal);
        for j in k + 1..r.columns {
            let factor = std::mem::take(&mut r[(k, j)]);
            let [source, target] = r.pair(k, j, 0..k + 1);
            blas.add_multiple(factor, source, target);
        }
    }
    for j in 0..r.columns {
        for k in 0..j {
            let [source, target] = r.pair(j, k, 0..k + 1);
            blas.add_multiple(source[k], source, target);
        }
        let diagonal = r[(j, j)];
        scale(r.column_mut(j, 0..j + 1), diagonal);
    }
}

/// `dpbfa`. The last row of `band` is the diagonal.
pub fn factor_band(blas: &dyn Blas, band: &mut Matrix) -> Result<(), usize> {
    let width = band.rows - 1;
    for j in 0..band.columns {
        let (top, mut squares) = (width.saturating_sub(j), 0.0);
        for k in top..width {
            let earlier = j + k - width;
            let overlap = blas.dot(band.column(earlier, width + top - k..width), band.column(j, top..k));
            let element = (band[(k, j)] - overlap) / band[(width, earlier)];
            band[(k, j)] = element;
            squares += element * element;
        }
        let pivot = band[(width, j)] - squares;
        if pivot <= 0.0 {
            return Err(j + 1);
        }
        band[(width, j)] = pivot.sqrt();
    }
    Ok(())
}

/// `dpbsl`
pub fn solve_band(blas: &dyn Blas, band: &Matrix, b: &mut [f64]) {
    let width = band.rows - 1;
    let above = |k: usize| (band.column(k, width.saturating_sub(k)..width), k.saturating_sub(width)..k);
    for k in 0..b.len() {
        let (column, rows) = above(k);
        b[k] = (b[k] - blas.dot(column, &b[rows])) / band[(width, k)];
    }
    for k in (0..b.len()).rev() {
        let (column, rows) = above(k);
        b[k] /= band[(width, k)];
        blas.add_multiple(-b[k], column, &mut b[rows]);
    }
}

/// Exchanges rows and columns `k <= l` of a symmetric matrix held in its upper triangle.
fn swap_symmetric(a: &mut Matrix, k: usize, l: usize) {
    let stride = a.stride;
    let at = |i: usize, j: usize| i.min(j) + i.max(j) * stride;
    a.data.swap(at(k, k), at(l, l));
    (0..a.columns).filter(|&j| j != k && j != l).for_each(|j| a.data.swap(at(k, j), at(l, j)));
}

/// `dchdc`. With `pivots`, the greatest free diagonal element is taken next. Returns how many pivots were positive.
pub fn factor_pivoted(blas: &dyn Blas, a: &mut Matrix, work: &mut [f64], mut pivots: Option<&mut [i32]>) -> usize {
    let free = pivots.as_mut().map_or(0..0, |pivots| arrange_pivots(pivots, &mut |k, l| swap_symmetric(a, k, l)));
    for k in 0..a.columns {
        let candidates = if free.contains(&k) { k..free.end } else { k..k };
        let greatest = candidates.fold(k, |best, l| if a[(l, l)] > a[(best, best)] { l } else { best });
        if a[(greatest, greatest)] <= 0.0 {
            return k;
        }
        if let Some(pivots) = &mut pivots {
            swap_symmetric(a, k, greatest);
            pivots.swap(k, greatest);
        }
        work[k] = a[(k, k)].sqrt();
        a[(k, k)] = work[k];
        for j in k + 1..a.columns {
            work[j] = a[(k, j)] / work[k];
            a[(k, j)] = work[j];
            blas.add_multiple(-work[j], &work[k + 1..=j], a.column_mut(j, k + 1..j + 1));
        }
    }
    a.columns
}
