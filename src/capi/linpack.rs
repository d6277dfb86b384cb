//! `R_ext/Linpack.h`. The arguments, and the decimal digits of each `job`, are those of the LINPACK Users' Guide.

use super::prelude::*;
use crate::dylib::blas::SystemBlas;
use crate::numeric::linpack::triangular::{self, Triangle};
use crate::numeric::linpack::{Matrix, cholesky, qr, svd};

pub(super) fn matrix<'a>(data: InOut<'a, f64>, stride: InOut<c_int>, rows: c_int, columns: c_int) -> Matrix<'a> {
    let [stride, rows, columns] = [stride.load(), rows, columns].map(|size| size.max(0) as usize);
    let length = if columns == 0 { 0 } else { stride * (columns - 1) + rows };
    Matrix { data: data.elements_mut(length), stride, rows, columns }
}

fn square<'a>(data: InOut<'a, f64>, stride: InOut<'a, c_int>, order: InOut<'a, c_int>) -> Matrix<'a> {
    matrix(data, stride, order.load(), order.load())
}

pub(super) fn factors<'a>(
    x: InOut<'a, f64>,
    stride: InOut<'a, c_int>,
    n: InOut<'a, c_int>,
    k: InOut<'a, c_int>,
    qraux: InOut<'a, f64>,
) -> Result<qr::Factors<'a>> {
    let columns = k.load().min(n.load());
    Ok(qr::Factors { blas: blas()?, x: matrix(x, stride, n.load(), columns), extra: qraux.elements(columns) })
}

/// The digit of `job` in the place of `unit`.
fn digit(job: InOut<c_int>, unit: c_int) -> c_int {
    job.load() / unit % 10
}

fn triangle(code: c_int) -> Triangle {
    if code == 0 { Triangle::Lower } else { Triangle::Upper }
}

fn failed_minor<T>(result: std::result::Result<T, usize>) -> c_int {
    result.err().unwrap_or(0) as c_int
}

/// Worker threads call these routines too, and have no runtime to ask for a prefix.
pub(super) fn blas() -> Result<&'static SystemBlas> {
    SystemBlas::get(|| Runtime::if_current(|rt| crate::package::prefix_folders(rt, "lib")).unwrap_or_default())
}

entry! {
    leaf fn dpofa_(a: *mut f64, lda: *mut c_int, n: *mut c_int, info: *mut c_int) {
        info.store(failed_minor(cholesky::factor(blas()?, &mut square(a, lda, n))));
        Ok(())
    }

    leaf fn dposl_(a: *mut f64, lda: *mut c_int, n: *mut c_int, b: *mut f64) {
        cholesky::solve(blas()?, &square(a, lda, n), b.elements_mut(n.load()));
        Ok(())
    }

    leaf fn dpoco_(a: *mut f64, lda: *mut c_int, n: *mut c_int, rcond: *mut f64, z: *mut f64, info: *mut c_int) {
        let result = cholesky::factor_with_condition(blas()?, &mut square(a, lda, n), z.elements_mut(n.load()));
        info.store(failed_minor(result.map(|condition| rcond.store(condition))));
        Ok(())
    }

    leaf fn dpodi_(a: *mut f64, lda: *mut c_int, n: *mut c_int, det: *mut f64, job: *mut c_int) {
        if digit(job, 10) != 0 {
            det.elements_mut(2).copy_from_slice(&cholesky::determinant(&square(a, lda, n)));
        }
        if digit(job, 1) != 0 {
            cholesky::invert(blas()?, &mut square(a, lda, n));
        }
        Ok(())
    }

    leaf fn dpbfa_(abd: *mut f64, lda: *mut c_int, n: *mut c_int, m: *mut c_int, info: *mut c_int) {
        info.store(failed_minor(cholesky::factor_band(blas()?, &mut matrix(abd, lda, m.load() + 1, n.load()))));
        Ok(())
    }

    leaf fn dpbsl_(abd: *mut f64, lda: *mut c_int, n: *mut c_int, m: *mut c_int, b: *mut f64) {
        cholesky::solve_band(blas()?, &matrix(abd, lda, m.load() + 1, n.load()), b.elements_mut(n.load()));
        Ok(())
    }

    leaf fn dchdc_(
        a: *mut f64,
        lda: *mut c_int,
        p: *mut c_int,
        work: *mut f64,
        jpvt: *mut c_int,
        job: *mut c_int,
        info: *mut c_int,
    ) {
        let pivots = (job.load() != 0).then(|| jpvt.elements_mut(p.load()));
        let rank = cholesky::factor_pivoted(blas()?, &mut square(a, lda, p), work.elements_mut(p.load()), pivots);
        info.store(rank as c_int);
        Ok(())
    }

    leaf fn dtrsl_(t: *mut f64, ldt: *mut c_int, n: *mut c_int, b: *mut f64, job: *mut c_int, info: *mut c_int) {
        let t = square(t, ldt, n);
        let zero = (0..t.columns).find(|&j| t[(j, j)] == 0.0);
        info.store(zero.map_or(0, |j| j as c_int + 1));
        if zero.is_none() {
            triangular::solve(blas()?, &t, triangle(digit(job, 1)), digit(job, 10) != 0, b.elements_mut(t.rows));
        }
        Ok(())
    }

    leaf fn dtrco_(t: *mut f64, ldt: *mut c_int, n: *mut c_int, rcond: *mut f64, z: *mut f64, job: *mut c_int) {
        let (t, z) = (square(t, ldt, n), z.elements_mut(n.load()));
        rcond.store(triangular::reciprocal_condition(blas()?, &t, triangle(job.load()), z));
        Ok(())
    }

    leaf fn dqrdc_(
        x: *mut f64,
        ldx: *mut c_int,
        n: *mut c_int,
        p: *mut c_int,
        qraux: *mut f64,
        jpvt: *mut c_int,
        _work: *mut f64,
        job: *mut c_int,
    ) {
        let pivots = (job.load() != 0).then(|| jpvt.elements_mut(p.load()));
        qr::decompose(blas()?, &mut matrix(x, ldx, n.load(), p.load()), qraux.elements_mut(p.load()), pivots);
        Ok(())
    }

    /// Results may share storage with `y` and with `qty`, as the guide allows.
    leaf fn dqrsl_(
        x: *mut f64,
        ldx: *mut c_int,
        n: *mut c_int,
        k: *mut c_int,
        qraux: *mut f64,
        y: *mut f64,
        qy: *mut f64,
        qty: *mut f64,
        b: *mut f64,
        rsd: *mut f64,
        xb: *mut f64,
        job: *mut c_int,
        info: *mut c_int,
    ) {
        let (factors, mut y) = (factors(x, ldx, n, k, qraux)?, y.elements(n.load()).to_vec());
        let put = |target: InOut<f64>, values: &[f64]| target.elements_mut(values.len()).copy_from_slice(values);
        info.store(0);
        if job.load() / 10000 != 0 {
            let mut product = y.clone();
            factors.multiply_by_q(&mut product);
            put(qy, &product);
        }
        if job.load() % 10000 != 0 {
            factors.multiply_by_q_transposed(&mut y);
            put(qty, &y);
        }
        if digit(job, 100) != 0 {
            let (coefficients, zero) = factors.coefficients(&y);
            put(b, &coefficients);
            info.store(zero as c_int);
        }
        if digit(job, 1) != 0 {
            put(xb, &factors.fitted(&y));
        }
        if digit(job, 10) != 0 {
            put(rsd, &factors.residuals(&y));
        }
        Ok(())
    }

    /// `u` or `v` may share storage with `x`.
    leaf fn dsvdc_(
        x: *mut f64,
        ldx: *mut c_int,
        n: *mut c_int,
        p: *mut c_int,
        s: *mut f64,
        e: *mut f64,
        u: *mut f64,
        ldu: *mut c_int,
        v: *mut f64,
        ldv: *mut c_int,
        _work: *mut f64,
        job: *mut c_int,
        info: *mut c_int,
    ) {
        let (n, p) = (n.load(), p.load());
        info.store(0);
        if n < 1 || p < 1 {
            return Ok(());
        }
        let Matrix { data, stride, rows, columns } = matrix(x, ldx, n, p);
        let mut copy = data.to_vec();
        let mut decomposition = svd::Decomposition {
            blas: blas()?,
            values: s.elements_mut(p.min(n + 1)),
            above: e.elements_mut(p),
            left: (digit(job, 10) != 0).then(|| matrix(u, ldu, n, if digit(job, 10) > 1 { n.min(p) } else { n })),
            right: (digit(job, 1) != 0).then(|| matrix(v, ldv, p, p)),
        };
        info.store(decomposition.compute(&mut Matrix { data: &mut copy, stride, rows, columns }) as c_int);
        if x != u && x != v {
            matrix(x, ldx, n, p).data.copy_from_slice(&copy);
        }
        Ok(())
    }
}
