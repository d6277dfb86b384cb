//! R's arithmetic and logic on single elements. The kernels and the evaluator's scalar paths share these.

#![forbid(unsafe_code)]

use super::extended::Extended;
use crate::heap::{NA_INTEGER, NA_REAL};

#[inline(always)]
pub fn integer_to_real(x: i32) -> f64 {
    if x == NA_INTEGER { NA_REAL } else { f64::from(x) }
}

/// The processor keeps the first of two NaNs, but the compiler may swap the operands of `+` and `*`.
/// Using the first operand twice makes the choice between `NA` and `NaN` the same in every instruction set.
#[inline(always)]
fn unless_first_is_nan(x: f64, y: f64) -> f64 {
    if x.is_nan() { x } else { y }
}

#[inline(always)]
pub fn add(x: f64, y: f64) -> f64 {
    x + unless_first_is_nan(x, y)
}

#[inline(always)]
pub fn multiply(x: f64, y: f64) -> f64 {
    x * unless_first_is_nan(x, y)
}

/// `x ^ y`. Unlike C's `pow`, it ignores the sign of zero and has no limit for a negative base.
#[inline]
pub fn power(x: f64, y: f64) -> f64 {
    if y == 2.0 {
        x * x
    } else if x == 1.0 || y == 0.0 {
        1.0
    } else if x.is_nan() || y.is_nan() {
        add(x, y)
    } else if x == 0.0 {
        if y > 0.0 { 0.0 } else { f64::INFINITY }
    } else if x < 0.0 && (y.is_infinite() || y.fract() != 0.0) {
        f64::NAN
    } else if x.is_infinite() && y < 0.0 {
        0.0
    } else {
        x.powf(y)
    }
}

/// `x` to a whole power, by squaring and multiplying, with the reciprocal taken last.
pub fn whole_power(mut x: f64, exponent: i32) -> f64 {
    if x.is_nan() {
        return x;
    }
    if exponent == NA_INTEGER {
        return NA_REAL;
    }
    if x.is_infinite() {
        return power(x, f64::from(exponent));
    }
    let (mut result, mut bits) = (1.0, exponent.unsigned_abs());
    while bits > 0 {
        if bits & 1 == 1 {
            result *= x;
        }
        bits >>= 1;
        x *= x;
    }
    if exponent < 0 { 1.0 / result } else { result }
}

/// `x %% y`, which has the sign of `y`.
#[inline]
pub fn modulo(x: f64, y: f64) -> f64 {
    const LARGEST_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    let (whole_x, whole_y) = (x as i64, y as i64);
    if whole_y > 0 && whole_x as f64 == x && whole_y as f64 == y && x.abs().max(y) < LARGEST_EXACT {
        return whole_x.rem_euclid(whole_y) as f64;
    }
    if y == 0.0 {
        return f64::NAN;
    }
    if x.is_nan() || y.is_nan() {
        return add(x, y);
    } else if is_rounded_product(x / y) {
        return divide_extended(x, y).1;
    }
    let rest = x % y;
    if rest != 0.0 && (rest < 0.0) != (y < 0.0) { rest + y } else { rest + 0.0 }
}

/// Whether a `long double` may lack the bits for this many times a double.
#[inline]
fn is_rounded_product(quotient: f64) -> bool {
    let spare_bits = Extended::DIGITS - f64::MANTISSA_DIGITS as i32;
    quotient.is_finite() && quotient.abs() >= (1_u64 << spare_bits) as f64
}

/// The whole quotient and the rest. R takes the multiple away in `long double`, so the last bits of its rest are not
/// those of the exact remainder.
fn divide_extended(x: f64, y: f64) -> (f64, f64) {
    let less_times = |rest: Extended, count: f64| rest.plus_extended(Extended::ZERO.plus(y).times(-count));
    let estimate = (x / y).floor();
    let rest = less_times(Extended::ZERO.plus(x), estimate);
    let correction = rest.over(y).to_f64().floor();
    (estimate + correction, less_times(rest, correction).to_f64())
}

/// Whether `x / y` is so large that `x %% y` depends only on rounding in `x`.
#[inline]
pub fn modulo_is_meaningless(x: f64, y: f64) -> bool {
    let quotient = (x / y).abs();
    quotient.is_finite() && quotient > (1u64 << 63) as f64
}

/// `x %/% y`, consistent with [`modulo`].
#[inline]
pub fn floor_divide(x: f64, y: f64) -> f64 {
    let quotient = x / y;
    if !quotient.is_finite() || modulo_is_meaningless(x, y) {
        quotient
    } else if y.is_infinite() {
        if x != 0.0 && (x < 0.0) != (y < 0.0) { -1.0 } else { 0.0 }
    } else if is_rounded_product(quotient) {
        divide_extended(x, y).0
    } else {
        ((x - modulo(x, y)) / y).round() + 0.0
    }
}

#[inline(always)]
pub fn either_is_na(x: i32, y: i32) -> bool {
    (x == NA_INTEGER) | (y == NA_INTEGER)
}

/// Whether an integer operation gave `NA` by overflowing.
#[inline(always)]
pub fn overflowed(x: i32, y: i32, result: i32) -> bool {
    (result == NA_INTEGER) & !either_is_na(x, y)
}

// The sign tests below find overflow without a branch, which `checked_add` would keep from being vectorised.

#[inline(always)]
pub fn add_integers(x: i32, y: i32) -> i32 {
    let sum = x.wrapping_add(y);
    if either_is_na(x, y) | ((x ^ sum) & (y ^ sum) < 0) { NA_INTEGER } else { sum }
}

#[inline(always)]
pub fn subtract_integers(x: i32, y: i32) -> i32 {
    let difference = x.wrapping_sub(y);
    if either_is_na(x, y) | ((x ^ y) & (x ^ difference) < 0) { NA_INTEGER } else { difference }
}

#[inline(always)]
pub fn multiply_integers(x: i32, y: i32) -> i32 {
    let too_large = (f64::from(x) * f64::from(y)).abs() > f64::from(i32::MAX);
    if either_is_na(x, y) | too_large { NA_INTEGER } else { x.wrapping_mul(y) }
}

#[inline]
pub fn modulo_integers(x: i32, y: i32) -> i32 {
    if either_is_na(x, y) || y == 0 {
        return NA_INTEGER;
    }
    let rest = x % y;
    if rest != 0 && (rest < 0) != (y < 0) { rest + y } else { rest }
}

#[inline]
pub fn floor_divide_integers(x: i32, y: i32) -> i32 {
    if either_is_na(x, y) || y == 0 {
        return NA_INTEGER;
    }
    x / y - i32::from(x % y != 0 && (x < 0) != (y < 0))
}

/// A logical that is `NA` when `missing`.
#[inline(always)]
pub fn logical(missing: bool, value: bool) -> i32 {
    if missing { NA_INTEGER } else { i32::from(value) }
}

#[inline(always)]
pub fn and(x: i32, y: i32) -> i32 {
    if (x == 0) | (y == 0) { 0 } else { logical(either_is_na(x, y), true) }
}

#[inline(always)]
pub fn or(x: i32, y: i32) -> i32 {
    let is_true = |x| (x != 0) & (x != NA_INTEGER);
    if is_true(x) | is_true(y) { 1 } else { logical(either_is_na(x, y), false) }
}
