//! Matching and ordering vectors.

use crate::base::data::matching::{first_repeat, positions_in, repeats};
use crate::base::data::ordering::{is_unsorted, sorting_positions};
use crate::capi::prelude::*;

fn order_into(
    rt: &Runtime,
    index: InOut<c_int>,
    n: c_int,
    keys: &[Sexp],
    missing_last: Rboolean,
    decreasing: Rboolean,
) -> Result<()> {
    let positions = sorting_positions(&rt.heap, keys, Some(missing_last != 0), &[decreasing != 0])?;
    let wanted = positions.into_iter().map(|position| position as c_int).filter(|&position| position < n);
    index.elements_mut(n).iter_mut().zip(wanted).for_each(|(slot, position)| *slot = position);
    Ok(())
}

entry! {
    /// `match(x, table, nomatch)`. May allocate.
    fn Rf_match(rt, table: SEXP, x: SEXP, nomatch: c_int) -> SEXP {
        crate::check::must_be_protected(&rt.heap, "match", &[table])?;
        positions_in(rt, x, table, nomatch, Sexp::NIL, rt.heap.global_env)
    }

    /// May allocate.
    fn Rf_duplicated(rt, x: SEXP, from_last: Rboolean) -> SEXP {
        crate::check::must_be_protected(&rt.heap, "duplicated", &[x])?;
        Ok(rt.heap.logicals(repeats(
            &rt.heap,
            crate::check::all_were_written(x)?,
            Sexp::NIL,
            from_last != 0,
            "duplicated",
        )?))
    }

    /// The position from 1 of the first repeated element, or 0. May allocate.
    fn Rf_any_duplicated(rt, x: SEXP, from_last: Rboolean) -> R_xlen_t {
        crate::check::must_be_protected(&rt.heap, "any_duplicated", &[x])?;
        Ok(first_repeat(
            &repeats(&rt.heap, crate::check::all_were_written(x)?, Sexp::NIL, from_last != 0, "any_duplicated")?,
            from_last != 0,
        ) as R_xlen_t)
    }

    /// May allocate.
    fn Rf_any_duplicated3(rt, x: SEXP, incomparables: SEXP, from_last: Rboolean) -> R_xlen_t {
        crate::check::must_be_protected(&rt.heap, "any_duplicated3", &[x, incomparables])?;
        Ok(first_repeat(
            &repeats(&rt.heap, crate::check::all_were_written(x)?, incomparables, from_last != 0, "any_duplicated")?,
            from_last != 0,
        ) as R_xlen_t)
    }

    /// Fills `index` with the positions, from 0, that sort by the pairlist of vectors `keys`.
    steady fn R_orderVector(rt, index: *mut c_int, n: c_int, keys: SEXP, nalast: Rboolean, decreasing: Rboolean) {
        order_into(rt, index, n, &keys.cars().collect::<Vec<_>>(), nalast, decreasing)
    }

    steady fn R_orderVector1(rt, index: *mut c_int, n: c_int, key: SEXP, nalast: Rboolean, decreasing: Rboolean) {
        order_into(rt, index, n, &[key], nalast, decreasing)
    }

    steady fn Rf_isUnsorted(rt, x: SEXP, strictly: Rboolean) -> Rboolean {
        Ok(is_unsorted(&rt.heap, x, strictly != 0)?.into())
    }
}
