//! Margins of a matrix of counts. Sums of small whole numbers are exact, so they need no `long double` and no order.

/// Adding it to a small number rounds that to a whole one, and leaves it in the low bits.
const SHIFT: f64 = (3_u64 << 51) as f64;
/// The sum of so many numbers of 32 bits is exact in a double.
const MOST_TERMS: usize = 1 << 22;

/// An integer's `NA` is not one.
#[inline(always)]
fn is_count(value: f64) -> bool {
    (value.abs() <= f64::from(i32::MAX)) & (value + SHIFT - SHIFT == value)
}

/// Fills `sums`, which are zero, with one for each row or each column. Stops at a column that has anything but counts.
pub fn of_margin<T: Copy + Into<f64>>(cells: &[T], rows: usize, by_row: bool, sums: &mut [f64]) -> bool {
    let looks_whole = cells.iter().take(8).all(|&cell| is_count(cell.into()));
    if cells.is_empty() || !looks_whole || cells.len() / sums.len() > MOST_TERMS {
        return false;
    }
    widely!({
        for (index, column) in cells.chunks_exact(rows).enumerate() {
            let are_counts = if by_row { add_column(column, sums) } else { sum_column(column, &mut sums[index]) };
            if !are_counts {
                return false;
            }
        }
        true
    })
}

#[inline(always)]
fn add_column<T: Copy + Into<f64>>(column: &[T], sums: &mut [f64]) -> bool {
    let mut others = 0_u64;
    for (sum, &cell) in sums.iter_mut().zip(column) {
        *sum += cell.into();
        others |= u64::from(!is_count(cell.into()));
    }
    others == 0
}

#[inline(always)]
fn sum_column<T: Copy + Into<f64>>(column: &[T], sum: &mut f64) -> bool {
    let (mut total, mut others) = (0_u64, 0_u64);
    for &cell in column {
        total = total.wrapping_add((cell.into() + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()));
        others |= u64::from(!is_count(cell.into()));
    }
    *sum = total as i64 as f64;
    others == 0
}
