//! Products of a vector with the columns of a matrix.

/// How many sums are made side by side, so that none waits for its last addition.
const AT_ONCE: usize = 8;

/// Gives each element of `result` the dot product of `vector` and one column, added up in order as the reference BLAS
/// does. The columns start `stride` apart.
pub fn dots(matrix: &[f64], stride: usize, vector: &[f64], result: &mut [f64]) {
    for (group, cells) in result.chunks_mut(AT_ONCE).enumerate() {
        let column = |index: usize| &matrix[(group * AT_ONCE + index.min(cells.len() - 1)) * stride..][..vector.len()];
        let (columns, mut sums): ([_; AT_ONCE], _) = (std::array::from_fn(column), [0.0; AT_ONCE]);
        for (row, factor) in vector.iter().enumerate() {
            for (sum, column) in sums.iter_mut().zip(columns) {
                *sum += column[row] * factor;
            }
        }
        cells.copy_from_slice(&sums[..cells.len()]);
    }
}
