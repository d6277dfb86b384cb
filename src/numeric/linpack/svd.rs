//! The singular value decomposition of Golub and Reinsch: `dsvdc`.

use super::{Blas, Matrix, make_reflector, reflect, scale};

const MOST_SWEEPS: usize = 30;

/// Where the results go. `values` has `min(rows + 1, columns)` elements, and `above` one for each column.
pub struct Decomposition<'a> {
    pub blas: &'a dyn Blas,
    pub values: &'a mut [f64],
    /// The superdiagonal of the bidiagonal form, which is zero on success.
    pub above: &'a mut [f64],
    pub left: Option<Matrix<'a>>,
    pub right: Option<Matrix<'a>>,
}

fn rotate(vectors: &mut Option<Matrix>, first: usize, second: usize, cosine: f64, sine: f64) {
    let Some(vectors) = vectors.as_mut().filter(|vectors| first.max(second) < vectors.columns) else { return };
    let [xs, ys] = vectors.pair(first, second, 0..vectors.rows);
    for (x, y) in xs.iter_mut().zip(ys) {
        (*x, *y) = (cosine * *x + sine * *y, cosine * *y - sine * *x);
    }
}

/// Multiplies out the reflectors in the first `count` columns, where that of column `l` starts at row `l + shift`.
fn accumulate(blas: &dyn Blas, vectors: &mut Matrix, norms: &[f64], count: usize, shift: usize) {
    let rows = vectors.rows;
    for l in (0..vectors.columns).rev() {
        let reflects = l < count && norms[l] != 0.0;
        for j in (l + 1..vectors.columns).filter(|_| reflects) {
            let [reflector, column] = vectors.pair(l, j, l + shift..rows);
            reflect(blas, reflector, column);
        }
        let column = vectors.column_mut(l, 0..rows);
        let cleared = if reflects && shift == 0 { l } else { rows };
        column[..cleared].fill(0.0);
        scale(&mut column[cleared..], -1.0);
        column[l] += 1.0;
    }
}

impl Decomposition<'_> {
    /// Destroys `x`. Returns how many of the leading values failed to converge.
    pub fn compute(&mut self, x: &mut Matrix) -> usize {
        self.bidiagonalise(x);
        let (mut end, mut sweeps) = (self.values.len(), 0);
        while end > 0 && sweeps < MOST_SWEEPS {
            let (s, e) = (&mut *self.values, &mut *self.above);
            let negligible = |part: f64, whole: f64| part.abs() / whole <= 1e-15 || whole + part.abs() == whole;
            let start = (1..end).rev().find(|&l| negligible(e[l - 1], s[l - 1].abs() + s[l].abs())).unwrap_or(0);
            if start > 0 {
                e[start - 1] = 0.0;
            }
            if start == end - 1 {
                self.settle(start);
                (end, sweeps) = (end - 1, 0);
                continue;
            }
            let neighbours =
                |l: usize| (if l + 1 < end { e[l].abs() } else { 0.0 }) + if l > start { e[l - 1].abs() } else { 0.0 };
            match (start..end).rev().find(|&l| negligible(s[l], neighbours(l))) {
                Some(zero) => self.deflate(start, zero, end),
                None => {
                    self.sweep(start, end - 1);
                    sweeps += 1;
                }
            }
        }
        end
    }

    fn bidiagonalise(&mut self, x: &mut Matrix) {
        let Self { blas, values: s, above: e, left, right } = self;
        let (n, p) = (x.rows, x.columns);
        let (column_steps, row_steps) = ((n - 1).min(p), p.saturating_sub(2).min(n));
        for l in 0..column_steps.max(row_steps) {
            if l < column_steps {
                s[l] = -make_reflector(*blas, x.column_mut(l, l..n));
                if let Some(u) = left {
                    u.column_mut(l, l..n).copy_from_slice(x.column(l, l..n));
                }
            }
            for j in l + 1..p {
                if l < column_steps && s[l] != 0.0 {
                    let [reflector, column] = x.pair(l, j, l..n);
                    reflect(*blas, reflector, column);
                }
                e[j] = x[(l, j)];
            }
            if l < row_steps {
                e[l] = -make_reflector(*blas, &mut e[l + 1..]);
                if l + 1 < n && e[l] != 0.0 {
                    let mut product = vec![0.0; n - l - 1];
                    (l + 1..p).for_each(|j| blas.add_multiple(e[j], x.column(j, l + 1..n), &mut product));
                    (l + 1..p).for_each(|j| blas.add_multiple(-e[j] / e[l + 1], &product, x.column_mut(j, l + 1..n)));
                }
                if let Some(v) = right {
                    v.column_mut(l, l + 1..p).copy_from_slice(&e[l + 1..]);
                }
            }
        }
        let order = s.len();
        if column_steps < p {
            s[column_steps] = x[(column_steps, column_steps)];
        }
        if n < order {
            s[order - 1] = 0.0;
        }
        if row_steps + 1 < order {
            e[row_steps] = x[(row_steps, order - 1)];
        }
        e[order - 1] = 0.0;
        left.iter_mut().for_each(|u| accumulate(*blas, u, s, column_steps, 0));
        right.iter_mut().for_each(|v| accumulate(*blas, v, e, row_steps, 1));
    }

    /// Chases away the superdiagonal element beside a negligible value.
    fn deflate(&mut self, start: usize, zero: usize, end: usize) {
        let (s, e) = (&mut *self.values, &mut *self.above);
        s[zero] = 0.0;
        let is_last = zero == end - 1;
        let mut bulge = std::mem::take(&mut e[zero - usize::from(is_last)]);
        for k in if is_last { (start..zero).rev().collect() } else { Vec::from_iter(zero + 1..end) } {
            let (length, cosine, sine) = self.blas.rotation(s[k], bulge);
            s[k] = length;
            if !is_last || k != start {
                let next = &mut e[k - usize::from(is_last)];
                (bulge, *next) = (-sine * *next, cosine * *next);
            }
            rotate(if is_last { &mut self.right } else { &mut self.left }, k, zero, cosine, sine);
        }
    }

    /// One implicitly shifted QR step on the block `first..=last`.
    fn sweep(&mut self, first: usize, last: usize) {
        let (s, e) = (&mut *self.values, &mut *self.above);
        let corners = [s[last], s[last - 1], e[last - 1], s[first], e[first]];
        let size = corners.iter().fold(0.0, |size, x| x.abs().max(size));
        let [s_last, s_before, e_before, s_first, e_first] = corners.map(|x| x / size);
        let b = ((s_before + s_last) * (s_before - s_last) + e_before * e_before) / 2.0;
        let c = (s_last * e_before).powi(2);
        let root = if b < 0.0 { -(b * b + c).sqrt() } else { (b * b + c).sqrt() };
        let shift = if b == 0.0 && c == 0.0 { 0.0 } else { c / (b + root) };
        let (mut f, mut g) = ((s_first + s_last) * (s_first - s_last) + shift, s_first * e_first);
        for k in first..last {
            let (length, cosine, sine) = self.blas.rotation(f, g);
            if k != first {
                e[k - 1] = length;
            }
            (f, e[k]) = (cosine * s[k] + sine * e[k], cosine * e[k] - sine * s[k]);
            (g, s[k + 1]) = (sine * s[k + 1], cosine * s[k + 1]);
            rotate(&mut self.right, k, k + 1, cosine, sine);
            let (length, cosine, sine) = self.blas.rotation(f, g);
            s[k] = length;
            (f, s[k + 1]) = (cosine * e[k] + sine * s[k + 1], -sine * e[k] + cosine * s[k + 1]);
            (g, e[k + 1]) = (sine * e[k + 1], cosine * e[k + 1]);
            rotate(&mut self.left, k, k + 1, cosine, sine);
        }
        e[last - 1] = f;
    }

    /// Makes a converged value positive, and moves it to its place in descending order.
    fn settle(&mut self, mut l: usize) {
        if self.values[l] < 0.0 {
            self.values[l] = -self.values[l];
            self.right.iter_mut().for_each(|v| scale(v.column_mut(l, 0..v.rows), -1.0));
        }
        while self.values.get(l + 1).is_some_and(|&next| self.values[l] < next) {
            self.values.swap(l, l + 1);
            for vectors in self.left.iter_mut().chain(&mut self.right).filter(|vectors| l + 1 < vectors.columns) {
                vectors.swap_columns(l, l + 1);
            }
            l += 1;
        }
    }
}
