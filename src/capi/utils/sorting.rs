//! Sorting and searching arrays.

use crate::base::math::random::max_columns_at_random;
use crate::capi::prelude::*;
use crate::numeric::sort::{self, Ends, Sortable, Ties};

macro_rules! sorts {
    ($($type:ty: $whole:ident $partial:ident $($quick:ident $indexed:ident)?;)*) => {$(
        entry! {
            /// Sorts with missing values last.
            leaf fn $whole(x: *mut $type, n: c_int) {
                x.elements_mut(n).sort_by(|a, b| a.order(*b));
                Ok(())
            }

            /// Puts the element that belongs at `k`, counting from 0, there.
            leaf fn $partial(x: *mut $type, n: c_int, k: c_int) {
                if (0..n).contains(&k) {
                    sort::partial_sort(x.elements_mut(n), k as usize, Sortable::order);
                }
                Ok(())
            }
        }
        $(entry! {
            /// Sorts from position `first` to `last`, counting from 1. No element may be missing.
            leaf fn $quick(x: *mut $type, first: usize, last: usize) {
                sort::quick_sort(between(x, first, last), None);
                Ok(())
            }

            /// The same, moving `index` alongside.
            leaf fn $indexed(x: *mut $type, index: *mut c_int, first: c_int, last: c_int) {
                let (first, last) = (first.max(0) as usize, last.max(0) as usize);
                sort::quick_sort(between(x, first, last), Some(between(index, first, last)));
                Ok(())
            }
        })?
    )*};
}

sorts! {
    c_int: R_isort Rf_iPsort R_qsort_int R_qsort_int_I;
    f64: R_rsort Rf_rPsort R_qsort R_qsort_I;
    Rcomplex: R_csort Rf_cPsort;
}

fn between<'a, T>(x: InOut<'a, T>, first: usize, last: usize) -> &'a mut [T] {
    x.skip(first.wrapping_sub(1)).elements_mut((last + 1).saturating_sub(first))
}

fn interval(breaks: &[f64], x: f64, [closed, inside, left_open]: [Rboolean; 3], side: InOut<c_int>) -> Result<c_int> {
    let ends = Ends { outermost_closed: closed != 0, all_inside: inside != 0, left_open: left_open != 0 };
    let (interval, found_side) = sort::find_interval(breaks, x, ends);
    side.store(found_side);
    Ok(interval as c_int)
}

entry! {
    /// Sorts with missing values last, moving `index` alongside.
    leaf fn rsort_with_index(x: *mut f64, index: *mut c_int, n: c_int) {
        sort::shell_sort(x.elements_mut(n), index.elements_mut(n));
        Ok(())
    }

    /// Sorts into descending order, moving `index` alongside.
    leaf fn Rf_revsort(x: *mut f64, index: *mut c_int, n: c_int) {
        sort::heap_sort_descending(x.elements_mut(n), index.elements_mut(n));
        Ok(())
    }

    leaf fn qsort3_(x: *mut f64, first: *mut c_int, last: *mut c_int) {
        sort::quick_sort(between(x, first.load() as usize, last.load() as usize), None);
        Ok(())
    }

    leaf fn qsort4_(x: *mut f64, index: *mut c_int, first: *mut c_int, last: *mut c_int) {
        let (first, last) = (first.load() as usize, last.load() as usize);
        sort::quick_sort(between(x, first, last), Some(between(index, first, last)));
        Ok(())
    }

    /// How many of the sorted `breaks` are at most `x`. `side` becomes -1, 0 or 1 for `x` before, among or after them.
    leaf fn findInterval(
        breaks: *mut f64,
        n: c_int,
        x: f64,
        rightmost_closed: Rboolean,
        all_inside: Rboolean,
        _guess: c_int,
        side: *mut c_int,
    ) -> c_int {
        interval(breaks.elements(n), x, [rightmost_closed, all_inside, 0], side)
    }

    leaf fn findInterval2(
        breaks: *mut f64,
        n: c_int,
        x: f64,
        rightmost_closed: Rboolean,
        all_inside: Rboolean,
        left_open: Rboolean,
        _guess: c_int,
        side: *mut c_int,
    ) -> c_int {
        interval(breaks.elements(n), x, [rightmost_closed, all_inside, left_open], side)
    }

    leaf fn interv_(
        breaks: *mut f64,
        n: *mut c_int,
        x: *mut f64,
        rightmost_closed: *mut Rboolean,
        all_inside: *mut Rboolean,
        _guess: *mut c_int,
        side: *mut c_int,
    ) -> c_int {
        interval(breaks.elements(n.load()), x.load(), [rightmost_closed.load(), all_inside.load(), 0], side)
    }

    /// The column of each row's maximum, from 1. `ties` is 1 for a random column, 2 for the first and 3 for the last.
    steady fn R_max_col(
        rt,
        matrix: *mut f64,
        rows: *mut c_int,
        columns: *mut c_int,
        results: *mut c_int,
        ties: *mut c_int,
    ) {
        let rows = rows.load().max(0) as usize;
        let values = matrix.elements(rows * columns.load().max(0) as usize);
        let found = match ties.load() {
            1 => max_columns_at_random(rt, values, rows)?,
            2 => sort::max_columns(values, rows, Ties::First),
            3 => sort::max_columns(values, rows, Ties::Last),
            other => bail!("invalid 'ties_meth' {other}"),
        };
        for (result, column) in results.elements_mut(rows).iter_mut().zip(found) {
            *result = column.map_or(NA_INTEGER, |column| column as c_int + 1);
        }
        Ok(())
    }
}
