//! The small functions, which work without libRmath.

use crate::capi::prelude::*;
use crate::numeric::{rounding, scalar};

macro_rules! simple {
    ($($(#[$doc:meta])* $name:ident($($argument:ident: $type:ty),*) -> $result:ty = $value:expr;)*) => {
        entry! { $($(#[$doc])* leaf fn $name($($argument: $type),*) -> $result { Ok($value) })* }
    };
}

#[inline]
fn unless_nan(x: f64, y: f64, value: f64) -> f64 {
    if x.is_nan() || y.is_nan() { scalar::add(x, y) } else { value }
}

simple! {
    R_pow(x: f64, y: f64) -> f64 = scalar::power(x, y);
    R_pow_di(x: f64, exponent: c_int) -> f64 = scalar::whole_power(x, exponent);
    /// `(1 + x)^y`, accurate for small `x`.
    Rf_pow1p(x: f64, y: f64) -> f64 =
        if (x + 1.0) - 1.0 == x || x.abs() > 0.5 || y == 0.0 { (1.0 + x).powf(y) } else { (y * x.ln_1p()).exp() };
    Rf_imax2(x: c_int, y: c_int) -> c_int = x.max(y);
    Rf_imin2(x: c_int, y: c_int) -> c_int = x.min(y);
    Rf_fmax2(x: f64, y: f64) -> f64 = unless_nan(x, y, if x < y { y } else { x });
    Rf_fmin2(x: f64, y: f64) -> f64 = unless_nan(x, y, if x < y { x } else { y });
    Rf_sign(x: f64) -> f64 = rounding::sign(x);
    /// The size of `x` with the sign of `y`.
    Rf_fsign(x: f64, y: f64) -> f64 = unless_nan(x, y, if y >= 0.0 { x.abs() } else { -x.abs() });
    Rf_ftrunc(x: f64) -> f64 = x.trunc();
    /// `round(x, digits)`
    Rf_fround(x: f64, digits: f64) -> f64 = rounding::round(x, digits);
    /// `signif(x, digits)`
    Rf_fprec(x: f64, digits: f64) -> f64 = rounding::signif(x, digits);
    cospi(x: f64) -> f64 = rounding::cos_pi(x);
    sinpi(x: f64) -> f64 = rounding::sin_pi(x);
    tanpi(x: f64) -> f64 = rounding::tan_pi(x);
    Rtanpi(x: f64) -> f64 = rounding::tan_pi(x);
}
