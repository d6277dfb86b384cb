//! GNU R's internals for matching, sorting and environments.

use crate::base::data::{matching::positions_in, matching::repeats, ordering::sorting_positions};
use crate::capi::prelude::*;
use crate::release::Change;

entry! {
    /// `duplicated` for a character vector.
    fn Rf_csduplicated(rt, x: SEXP) -> SEXP {
        if x.ty() != Type::String {
            bail!("C function 'csduplicated' not called on a STRSXP");
        }
        Ok(rt.heap.logicals(repeats(&rt.heap, x, Sexp::NIL, false, "duplicated")?))
    }

    /// `match`, with methods looked up from `env`.
    fn Rf_matchE(rt, table: SEXP, x: SEXP, absent: c_int, env: SEXP) -> SEXP {
        positions_in(rt, x, table, absent, Sexp::NIL, Env::of(env))
    }

    /// Sorts an atomic vector in place.
    fn Rf_sortVector(rt, x: SEXP, decreasing: Rboolean) {
        let sorted = rt.heap.gather(x, &sorting_positions(&rt.heap, &[x], Some(true), &[decreasing != 0])?);
        rt.heap.copy_elements(x, 0, sorted, 0, x.len());
        Ok(())
    }

    /// The number of variables in an environment.
    steady fn Rf_envxlength(rt, env: SEXP) -> R_xlen_t { Ok(rt.heap.bindings(Env::of(env)).len() as isize) }

    /// A hashed environment. Its size is an `int`, which R 4.2 passes as an object.
    fn R_NewHashedEnv(rt, parent: SEXP, size: usize) -> SEXP {
        let size = match rt.heap.follows(Change::TableSizeIsInt) {
            true => size as c_int,
            // SAFETY: the callers of that release pass an object.
            false => rt.heap.as_int(unsafe { Sexp::from_address(size) }),
        };
        Ok(rt.heap.sized_env(Env::of(parent), if size > 0 { size as usize } else { 29 }).sexp())
    }
}
