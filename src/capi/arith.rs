//! `R_ext/Arith.h`: tests for missing values.

use super::prelude::*;
use crate::heap::is_na_real;

entry! {
    /// Whether `x` is `NA`, as opposed to any other NaN.
    leaf fn R_IsNA(x: f64) -> c_int { Ok(is_na_real(x).into()) }

    /// Whether `x` is a NaN other than `NA`.
    leaf fn R_IsNaN(x: f64) -> c_int { Ok((x.is_nan() && !is_na_real(x)).into()) }

    leaf fn R_finite(x: f64) -> c_int { Ok(x.is_finite().into()) }

    /// Whether `x` is any NaN.
    leaf fn R_isnancpp(x: f64) -> c_int { Ok(x.is_nan().into()) }
}
