//! R's own least squares routines, which follow Fortran's conventions.

use crate::capi::linpack::blas;
use crate::capi::linpack::{factors, matrix};
use crate::capi::prelude::*;
use crate::numeric::linpack::qr::{Factors, decompose_in_order};

/// Gives `transform` a copy of each column of `y`, and stores what it returns as that column of `results`.
fn by_columns(
    factors: &Factors,
    y: InOut<f64>,
    count: InOut<c_int>,
    results: InOut<f64>,
    transform: &dyn Fn(usize, Vec<f64>) -> Vec<f64>,
) {
    let rows = factors.x.rows;
    for j in 0..count.load().max(0) as usize {
        let column = transform(j, y.skip(j * rows).elements(rows).to_vec());
        results.skip(j * column.len()).elements_mut(column.len()).copy_from_slice(&column);
    }
}

/// `Q'y`, which also replaces column `j` of `target`.
fn rotated_into(factors: &Factors, mut y: Vec<f64>, target: InOut<f64>, j: usize) -> Vec<f64> {
    factors.multiply_by_q_transposed(&mut y);
    target.skip(j * y.len()).elements_mut(y.len()).copy_from_slice(&y);
    y
}

entry! {
    /// The QR decomposition that moves only negligible columns. `work` has `2 * p` elements.
    leaf fn dqrdc2_(
        x: *mut f64,
        ldx: *mut c_int,
        n: *mut c_int,
        p: *mut c_int,
        tol: *mut f64,
        rank: *mut c_int,
        qraux: *mut f64,
        pivot: *mut c_int,
        work: *mut f64,
    ) {
        let (mut x, p) = (matrix(x, ldx, n.load(), p.load()), p.load());
        let (extra, pivots, norms) = (qraux.elements_mut(p), pivot.elements_mut(p), work.elements_mut(2 * p));
        rank.store(decompose_in_order(blas()?, &mut x, tol.load(), extra, pivots, norms) as c_int);
        Ok(())
    }

    /// Decomposes `x` and fits each of the `ny` columns of `y`.
    leaf fn dqrls_(
        x: *mut f64,
        n: *mut c_int,
        p: *mut c_int,
        y: *mut f64,
        ny: *mut c_int,
        tol: *mut f64,
        b: *mut f64,
        residuals: *mut f64,
        qty: *mut f64,
        rank: *mut c_int,
        pivot: *mut c_int,
        qraux: *mut f64,
        work: *mut f64,
    ) {
        let (mut whole, p) = (matrix(x, n, n.load(), p.load()), p.load());
        let (extra, pivots, norms) = (qraux.elements_mut(p), pivot.elements_mut(p), work.elements_mut(2 * p));
        rank.store(decompose_in_order(blas()?, &mut whole, tol.load(), extra, pivots, norms) as c_int);
        let factors = factors(x, n, n, rank, qraux)?;
        by_columns(&factors, y, ny, residuals, &|j, y| {
            let rotated = if rank.load() > 0 { rotated_into(&factors, y, qty, j) } else { y };
            let mut coefficients = factors.coefficients(&rotated).0;
            coefficients.resize(whole.columns, 0.0);
            b.skip(j * whole.columns).elements_mut(p).copy_from_slice(&coefficients);
            factors.residuals(&rotated)
        });
        Ok(())
    }

    leaf fn dqrqy_(
        x: *mut f64,
        n: *mut c_int,
        k: *mut c_int,
        qraux: *mut f64,
        y: *mut f64,
        ny: *mut c_int,
        qy: *mut f64,
    ) {
        let factors = factors(x, n, n, k, qraux)?;
        by_columns(&factors, y, ny, qy, &|_, mut y| {
            factors.multiply_by_q(&mut y);
            y
        });
        Ok(())
    }

    leaf fn dqrqty_(
        x: *mut f64,
        n: *mut c_int,
        k: *mut c_int,
        qraux: *mut f64,
        y: *mut f64,
        ny: *mut c_int,
        qty: *mut f64,
    ) {
        let factors = factors(x, n, n, k, qraux)?;
        by_columns(&factors, y, ny, qty, &|j, column| rotated_into(&factors, column, qty, j));
        Ok(())
    }

    /// The coefficients. This and the next two replace `y` with `Q'y`.
    leaf fn dqrcf_(
        x: *mut f64,
        n: *mut c_int,
        k: *mut c_int,
        qraux: *mut f64,
        y: *mut f64,
        ny: *mut c_int,
        b: *mut f64,
        info: *mut c_int,
    ) {
        let factors = factors(x, n, n, k, qraux)?;
        by_columns(&factors, y, ny, b, &|j, column| {
            let (coefficients, zero) = factors.coefficients(&rotated_into(&factors, column, y, j));
            info.store(zero as c_int);
            coefficients
        });
        Ok(())
    }

    leaf fn dqrrsd_(
        x: *mut f64,
        n: *mut c_int,
        k: *mut c_int,
        qraux: *mut f64,
        y: *mut f64,
        ny: *mut c_int,
        residuals: *mut f64,
    ) {
        let factors = factors(x, n, n, k, qraux)?;
        by_columns(&factors, y, ny, residuals, &|j, column| factors.residuals(&rotated_into(&factors, column, y, j)));
        Ok(())
    }

    leaf fn dqrxb_(
        x: *mut f64,
        n: *mut c_int,
        k: *mut c_int,
        qraux: *mut f64,
        y: *mut f64,
        ny: *mut c_int,
        fitted: *mut f64,
    ) {
        let factors = factors(x, n, n, k, qraux)?;
        by_columns(&factors, y, ny, fitted, &|j, column| factors.fitted(&rotated_into(&factors, column, y, j)));
        Ok(())
    }
}
