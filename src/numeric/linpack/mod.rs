//! The algorithms of the LINPACK Users' Guide (1979) that R exports, in the order of operations that it gives.

#![forbid(unsafe_code)]

pub mod cholesky;
pub mod qr;
pub mod svd;
pub mod triangular;

use std::ops::{Index, IndexMut, Range};

/// The vector operations whose rounding depends on the system's BLAS. Paired slices have the same length.
pub trait Blas {
    fn dot(&self, x: &[f64], y: &[f64]) -> f64;
    /// `y += factor * x`
    fn add_multiple(&self, factor: f64, x: &[f64], y: &mut [f64]);
    fn norm(&self, x: &[f64]) -> f64;
    fn absolute_sum(&self, x: &[f64]) -> f64;
    /// The length, cosine and sine of the rotation that zeroes `b`.
    fn rotation(&self, a: f64, b: f64) -> (f64, f64, f64);
}

/// A column-major matrix whose columns start `stride` apart.
pub struct Matrix<'a> {
    pub data: &'a mut [f64],
    pub stride: usize,
    pub rows: usize,
    pub columns: usize,
}

impl<'a> Matrix<'a> {
    pub fn dense(data: &'a mut [f64], rows: usize, columns: usize) -> Self {
        Self { data, stride: rows, rows, columns }
    }

    pub fn column(&self, j: usize, rows: Range<usize>) -> &[f64] {
        &self.data[j * self.stride..][rows]
    }

    pub fn column_mut(&mut self, j: usize, rows: Range<usize>) -> &mut [f64] {
        &mut self.data[j * self.stride..][rows]
    }

    /// The same rows of two different columns.
    fn pair(&mut self, first: usize, second: usize, rows: Range<usize>) -> [&mut [f64]; 2] {
        let within = |j: usize| j * self.stride + rows.start..j * self.stride + rows.end;
        self.data.get_disjoint_mut([within(first), within(second)]).expect("two columns of one matrix")
    }

    fn swap_columns(&mut self, first: usize, second: usize) {
        if first != second {
            let [first, second] = self.pair(first, second, 0..self.rows);
            first.swap_with_slice(second);
        }
    }
}

impl Index<(usize, usize)> for Matrix<'_> {
    type Output = f64;
    fn index(&self, (i, j): (usize, usize)) -> &f64 {
        &self.data[i + j * self.stride]
    }
}

impl IndexMut<(usize, usize)> for Matrix<'_> {
    fn index_mut(&mut self, (i, j): (usize, usize)) -> &mut f64 {
        &mut self.data[i + j * self.stride]
    }
}

fn scale(x: &mut [f64], factor: f64) {
    x.iter_mut().for_each(|x| *x *= factor);
}

/// Turns `x` into a Householder vector, and returns the signed norm that it had. A zero vector stays as it is.
fn make_reflector(blas: &dyn Blas, x: &mut [f64]) -> f64 {
    let mut norm = blas.norm(x);
    if norm != 0.0 {
        if x[0] != 0.0 {
            norm = norm.copysign(x[0]);
        }
        scale(x, 1.0 / norm);
        x[0] += 1.0;
    }
    norm
}

fn reflect(blas: &dyn Blas, reflector: &[f64], y: &mut [f64]) {
    blas.add_multiple(-blas.dot(reflector, y) / reflector[0], reflector, y);
}

/// Decodes pivoting requests: positive for columns to come first, negative for last. Calls `swap` for each move,
/// leaves the permutation in `pivots`, and returns the columns that are free to move.
fn arrange_pivots(pivots: &mut [i32], swap: &mut dyn FnMut(usize, usize)) -> Range<usize> {
    let mut free = 0..pivots.len();
    for j in 0..pivots.len() {
        let request = pivots[j];
        pivots[j] = if request < 0 { -(j as i32 + 1) } else { j as i32 + 1 };
        if request > 0 {
            swap(free.start, j);
            pivots.swap(free.start, j);
            free.start += 1;
        }
    }
    for j in (0..pivots.len()).rev() {
        if pivots[j] < 0 {
            pivots[j] = -pivots[j];
            free.end -= 1;
            swap(j, free.end);
            pivots.swap(j, free.end);
        }
    }
    free
}
