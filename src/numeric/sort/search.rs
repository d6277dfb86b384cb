//! Finding a value's interval, and a row's greatest element.

/// How `findInterval` treats the ends of intervals.
#[derive(Clone, Copy)]
pub struct Ends {
    /// The outermost interval is closed on its open side too.
    pub outermost_closed: bool,
    /// Values outside all intervals go to the nearest.
    pub all_inside: bool,
    pub left_open: bool,
}

/// How many of the sorted `breaks` lie below `x`, and -1, 0 or 1 for `x` before, among or after them.
pub fn find_interval(breaks: &[f64], x: f64, ends: Ends) -> (usize, i32) {
    interval(breaks, x, breaks.partition_point(|&at| if ends.left_open { at < x } else { at <= x }), ends)
}

/// Fills `intervals` with the first of those numbers for each of `values`. Several searches go in step, since each one
/// is a chain of reads that wait for each other.
pub fn find_intervals(breaks: &[f64], values: &[f64], ends: Ends, intervals: &mut [i32]) {
    const AT_ONCE: usize = 8;
    for (values, intervals) in values.chunks(AT_ONCE).zip(intervals.chunks_mut(AT_ONCE)) {
        // With open left ends, a break lies below a value if it is at most the one before it.
        let limit = |x: f64| {
            if ends.left_open && x == f64::NEG_INFINITY {
                f64::NAN
            } else if ends.left_open {
                x.next_down()
            } else {
                x
            }
        };
        let limits: [f64; AT_ONCE] = std::array::from_fn(|lane| values.get(lane).map_or(0.0, |&x| limit(x)));
        let (mut below, mut size) = ([0; AT_ONCE], breaks.len() + 1);
        while size > 1 {
            let half = size / 2;
            for (below, limit) in below.iter_mut().zip(limits) {
                *below = std::hint::select_unpredictable(breaks[*below + half - 1] <= limit, *below + half, *below);
            }
            size -= half;
        }
        for ((&x, below), found) in values.iter().zip(below).zip(intervals) {
            *found = if x.is_nan() { crate::heap::NA_INTEGER } else { interval(breaks, x, below, ends).0 as i32 };
        }
    }
}

#[inline(always)]
fn interval(breaks: &[f64], x: f64, below: usize, ends: Ends) -> (usize, i32) {
    let moves_inside = |edge: f64| ends.all_inside || (ends.outermost_closed && x == edge);
    match breaks {
        [] => (0, 0),
        [first, ..] if below == 0 => (usize::from(moves_inside(*first)), -1),
        [.., last] if below == breaks.len() => (below - usize::from(moves_inside(*last)), 1),
        _ => (below, 0),
    }
}

pub enum Ties<'a> {
    /// Near ties are settled by uniform variates.
    Random(&'a mut dyn FnMut() -> f64),
    First,
    Last,
}

/// The column, from 0, of each row's maximum in a column-major matrix; `None` for a row with a NaN.
pub fn max_columns(matrix: &[f64], rows: usize, ties: Ties) -> Vec<Option<usize>> {
    match ties {
        _ if matrix.is_empty() => vec![None; rows],
        Ties::First => winning_columns(matrix, rows, |value, greatest| value > greatest),
        Ties::Last => winning_columns(matrix, rows, |value, greatest| value >= greatest),
        Ties::Random(uniform) => {
            // A row is read from memory once, since its elements are far apart.
            let mut copy: Vec<f64> = Vec::new();
            let of_row = |row: usize| {
                copy.clear();
                copy.extend(matrix.iter().skip(row).step_by(rows));
                (!copy.iter().any(|x| x.is_nan())).then(|| greatest_at_random(&copy, uniform))
            };
            (0..rows).map(of_row).collect()
        }
    }
}

/// Goes through the matrix in the order of its memory.
fn winning_columns(matrix: &[f64], rows: usize, wins: impl Fn(f64, f64) -> bool) -> Vec<Option<usize>> {
    let (mut greatest, mut best) = (matrix[..rows].to_vec(), vec![0; rows]);
    for (column, values) in matrix.chunks(rows).enumerate().skip(1) {
        widely!(for ((&value, greatest), best) in values.iter().zip(&mut greatest).zip(&mut best) {
            // A NaN takes the lead, and nothing wins against it.
            let takes_lead = wins(value, *greatest) | value.is_nan();
            *greatest = if takes_lead { value } else { *greatest };
            *best = if takes_lead { column } else { *best };
        });
    }
    greatest.iter().zip(best).map(|(greatest, best)| (!greatest.is_nan()).then_some(best)).collect()
}

fn greatest_at_random(values: &[f64], uniform: &mut dyn FnMut() -> f64) -> usize {
    let tolerance = 1e-5 * values.iter().filter(|x| x.is_finite()).fold(0.0, |largest, x| x.abs().max(largest));
    let (mut best, mut greatest, mut tied) = (0, values[0], 1.0);
    for (column, &value) in values.iter().enumerate().skip(1) {
        if value > greatest + tolerance {
            (best, greatest, tied) = (column, value, 1.0);
        } else if value >= greatest - tolerance {
            tied += 1.0;
            if tied * uniform() < 1.0 {
                best = column;
            }
        }
    }
    best
}
