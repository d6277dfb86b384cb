//! Numbers as the C library computes, reads and prints them.

use std::ffi::c_int;

#[link(name = "m")]
unsafe extern "C" {
    // The standard library computes these three by formulas of its own, which round differently.
    pub safe fn asinh(x: f64) -> f64;
    pub safe fn acosh(x: f64) -> f64;
    pub safe fn atanh(x: f64) -> f64;
    fn rsub_scale_decimal(text: *const u8, length: usize, exponent: c_int) -> f64;
}

/// The integer that `digits` spell, less any separator, times ten to the `exponent`, rounded through `long double`.
pub fn scale_decimal(digits: &[u8], exponent: i32) -> f64 {
    // SAFETY: the function only reads that many bytes.
    unsafe { rsub_scale_decimal(digits.as_ptr(), digits.len(), exponent) }
}

#[derive(Clone, Copy)]
pub enum Number {
    Integer(i32),
    Real(f64),
}

/// Appends what `printf` gives for one conversion, whose flags and letter must suit the number.
pub fn print(out: &mut Vec<u8>, flags: &[u8], width: usize, precision: Option<usize>, letter: u8, x: Number) {
    let letters: &[u8] = if matches!(x, Number::Integer(_)) { b"dioxX" } else { b"feEgGaA" };
    assert!(letters.contains(&letter) && flags.iter().all(|flag| b"-+ 0#".contains(flag)));
    let (format, start) = ([b"%", flags, b"*.*", &[letter, 0]].concat(), out.len());
    // The largest double has 309 digits before its point.
    let room = 330 + width + precision.unwrap_or(0);
    out.resize(start + room, 0);
    let (buffer, format) = (out[start..].as_mut_ptr().cast(), format.as_ptr().cast());
    let (width, precision) = (width as c_int, precision.map_or(-1, |digits| digits as c_int));
    // SAFETY: the format takes two ints and the number, as was checked, and the buffer's length is given.
    let length = unsafe {
        match x {
            Number::Integer(x) => libc::snprintf(buffer, room, format, width, precision, x),
            Number::Real(x) => libc::snprintf(buffer, room, format, width, precision, x),
        }
    };
    out.truncate(start + length.max(0) as usize);
}
