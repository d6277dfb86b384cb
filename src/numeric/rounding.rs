//! Rounding to decimal places and to significant digits, and circular functions of multiples of pi.

#![forbid(unsafe_code)]

use super::scalar::whole_power;
use std::f64::consts::{LOG10_2, PI};

/// Two factors whose product is a power of ten that may not itself be a double.
fn split_power_of_ten(exponent: i32) -> (f64, f64) {
    let first = exponent.min(f64::MAX_10_EXP);
    (whole_power(10.0, first), whole_power(10.0, exponent - first))
}

#[inline(always)]
fn binary_exponent(size: f64) -> f64 {
    if size.is_normal() { f64::from((size.to_bits() >> 52) as i32 - 1023) } else { size.log2().floor() }
}

/// The nearer of the two doubles that stand for `x` cut and raised at `digits` places; on a tie, the even one.
#[inline(always)]
pub fn round(x: f64, digits: f64) -> f64 {
    if x.is_nan() || digits.is_nan() {
        return x + digits;
    }
    let (size, digits) = (x.abs(), (digits + 0.5).floor());
    if digits == 0.0 {
        return x.round_ties_even();
    } else if !x.is_finite() || x == 0.0 || digits + (binary_exponent(size) + 0.5) * LOG10_2 > f64::from(f64::DIGITS) {
        return x;
    } else if digits < -f64::from(f64::MAX_10_EXP) {
        return 0.0;
    }
    let (scale, extra) = split_power_of_ten(digits as i32);
    let scaled = scale * size * extra;
    let (down, up) = (scaled.floor() / scale / extra, scaled.ceil() / scale / extra);
    let goes_down = size - down < up - size || (size - down == up - size && scaled.floor() % 2.0 == 0.0);
    (if goes_down { down } else { up }).copysign(x)
}

pub fn signif(x: f64, digits: f64) -> f64 {
    if x.is_nan() || digits.is_nan() {
        return x + digits;
    } else if !x.is_finite() || x == 0.0 || digits.round() > 22.0 {
        return x;
    }
    let places = (digits.round().max(1.0) - 1.0 - x.abs().log10().floor()) as i32;
    let (scale, extra) = split_power_of_ten(places.abs());
    let rounded = if places > 0 {
        (x * scale * extra).round_ties_even() / scale / extra
    } else {
        (x / scale).round_ties_even() * scale
    };
    if rounded.is_finite() { rounded } else { (x / scale).trunc() * scale }
}

/// `x` less the multiple of `period` that brings it within half a period of zero.
fn reduced(x: f64, period: f64) -> f64 {
    match x % period {
        rest if rest <= -period / 2.0 => rest + period,
        rest if rest > period / 2.0 => rest - period,
        rest => rest,
    }
}

pub fn cos_pi(x: f64) -> f64 {
    let turn = x.abs() % 2.0;
    if turn % 1.0 == 0.5 { 0.0 } else { (PI * turn).cos() }
}

pub fn sin_pi(x: f64) -> f64 {
    let turn = reduced(x, 2.0);
    if turn % 1.0 == 0.0 { 0.0 } else { (PI * turn).sin() }
}

pub fn tan_pi(x: f64) -> f64 {
    match reduced(x, 1.0) {
        0.5 => f64::NAN,
        turn @ (0.25 | -0.25) => turn.signum(),
        turn => (PI * turn).tan() + 0.0,
    }
}

pub fn sign(x: f64) -> f64 {
    if x.is_nan() { x } else { f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)) }
}
