//! Wynn's epsilon algorithm, which extrapolates a sequence of areas to its limit.

const LONGEST: usize = 50;

pub struct Table {
    /// The last two diagonals of the table, interleaved.
    cells: [f64; LONGEST + 2],
    pub length: usize,
    /// The results so far.
    limits: Vec<f64>,
}

impl Table {
    pub fn new(first: f64, second: f64) -> Self {
        let mut cells = [0.0; LONGEST + 2];
        (cells[0], cells[1]) = (first, second);
        Self { cells, length: 2, limits: Vec::new() }
    }

    /// Adds a term. Returns the limit and its error.
    pub fn extend(&mut self, term: f64) -> (f64, f64) {
        let (cells, full_length) = (&mut self.cells, self.length + 1);
        let (last, columns) = (full_length - 1, (full_length - 1) / 2);
        (cells[last], cells[last + 2]) = (f64::MAX, term);
        let (mut limit, mut least_error, mut length) = (term, f64::MAX, full_length);
        let close = |a: f64, b: f64| (a - b).abs() <= a.abs().max(b.abs()) * f64::EPSILON;
        let floored = |limit: f64, error: f64| (limit, error.max(5.0 * f64::EPSILON * limit.abs()));
        for column in 0..columns {
            let k = last - 2 * column;
            let (e0, e1, e2, e3) = (cells[k - 2], cells[k - 1], cells[k + 2], cells[k]);
            if close(e2, e1) && close(e1, e0) {
                self.length = full_length.min(LONGEST - 1);
                return floored(e2, (e2 - e1).abs() + (e1 - e0).abs());
            }
            cells[k] = e1;
            let sum = 1.0 / (e1 - e3) + 1.0 / (e2 - e1) - 1.0 / (e1 - e0);
            if close(e1, e3) || close(e2, e1) || close(e1, e0) || (sum * e1).abs() <= 1e-4 {
                length = 2 * column + 1;
                break;
            }
            cells[k] = e1 + 1.0 / sum;
            let error = (e2 - e1).abs() + (cells[k] - e2).abs() + (e1 - e0).abs();
            if error <= least_error {
                (limit, least_error) = (cells[k], error);
            }
        }
        self.length = length.min(LONGEST - 1);
        (last % 2..=last).step_by(2).for_each(|k| cells[k] = cells[k + 2]);
        cells.copy_within(full_length - self.length..full_length, 0);
        let error = match self.limits[..] {
            [.., a, b, c] => (limit - c).abs() + (limit - b).abs() + (limit - a).abs(),
            _ => f64::MAX,
        };
        self.limits.push(limit);
        floored(limit, error)
    }
}
