//! Text to numbers, with the rounding of `as.numeric`.

use crate::heap::{Complex, Heap, NA_COMPLEX, NA_REAL, is_na_real};
use crate::release::Change;

/// Larger exponents all overflow or underflow alike.
const EXPONENT_LIMIT: i32 = 99_999;

fn run(text: &[u8], accept: fn(&u8) -> bool) -> usize {
    text.iter().take_while(|byte| accept(byte)).count()
}

fn is_blank(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || *byte == 0x0b
}

/// Whether a sign makes the number negative, and the sign's length.
fn sign(text: &[u8]) -> (bool, usize) {
    (text.first() == Some(&b'-'), usize::from(matches!(text.first(), Some(b'-' | b'+'))))
}

/// The exponent after one of the letter's cases, and its length. In older releases the digits may be absent.
fn exponent(text: &[u8], letter: u8) -> Option<(i32, usize)> {
    if text.first().map(u8::to_ascii_lowercase) != Some(letter) {
        return Some((0, 0));
    }
    let (negative, signed) = sign(&text[1..]);
    let digits = &text[1 + signed..][..run(&text[1 + signed..], u8::is_ascii_digit)];
    if digits.is_empty() && Heap::with_current(|heap| heap.is_none_or(|h| h.follows(Change::ExponentsNeedDigits))) {
        return None;
    }
    let value = digits.iter().fold(0, |value, digit| (value * 10 + i32::from(digit - b'0')).min(EXPONENT_LIMIT));
    Some((if negative { -value } else { value }, 1 + signed + digits.len()))
}

/// The lengths of a mantissa and of its fraction, if it has a digit.
fn mantissa(text: &[u8], point: u8, digit: fn(&u8) -> bool) -> Option<(usize, usize)> {
    let whole = run(text, digit);
    let has_point = text.get(whole) == Some(&point);
    let fraction = if has_point { run(&text[whole + 1..], digit) } else { 0 };
    (whole + fraction > 0).then_some((whole + usize::from(has_point) + fraction, fraction))
}

fn hexadecimal(text: &[u8], point: u8) -> Option<(f64, usize)> {
    let (length, fraction) = mantissa(text, point, u8::is_ascii_hexdigit)?;
    let (mut bits, mut dropped) = (0u128, 0i32);
    for digit in text[..length].iter().filter_map(|&byte| char::from(byte).to_digit(16)) {
        if bits >> 120 == 0 { bits = bits << 4 | u128::from(digit) } else { dropped = dropped.saturating_add(4) }
    }
    let (power, suffix) = exponent(&text[length..], b'p')?;
    let power = (i64::from(power) + i64::from(dropped) - 4 * fraction as i64).clamp(-2000, 2000) as i32;
    // Two steps, because a subnormal result needs a scale that a double cannot hold.
    Some((bits as f64 * 2f64.powi(power / 2) * 2f64.powi(power - power / 2), length + suffix))
}

fn decimal(text: &[u8], point: u8) -> Option<(f64, usize)> {
    let (length, fraction) = mantissa(text, point, u8::is_ascii_digit)?;
    let (power, suffix) = exponent(&text[length..], b'e')?;
    let power = power - fraction.min(EXPONENT_LIMIT as usize) as i32;
    Some((crate::os::numbers::scale_decimal(&text[..length], power), length + suffix))
}

/// The number at the start of `text`, after any blanks, and the bytes it took. `point` is the decimal separator.
pub fn parse_real_prefix(text: &[u8], point: u8) -> Option<(f64, usize)> {
    let blanks = run(text, is_blank);
    if text[blanks..].starts_with(b"NA") && !text[blanks..].starts_with(b"NAN") {
        return Some((NA_REAL, blanks + 2));
    }
    let (negative, signed) = sign(&text[blanks..]);
    let rest = &text[blanks + signed..];
    let word = |word: &str| rest.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()));
    let (value, length) = match rest {
        [b'0', b'x' | b'X', digits @ ..] => hexadecimal(digits, point).map(|(value, length)| (value, length + 2))?,
        [b'0'..=b'9', ..] => decimal(rest, point)?,
        _ if word("nan") => (f64::NAN, 3),
        _ if word("infinity") => (f64::INFINITY, 8),
        _ if word("inf") => (f64::INFINITY, 3),
        _ => decimal(rest, point)?,
    };
    Some((if negative { -value } else { value }, blanks + signed + length))
}

/// The number that is the whole of `text`, blanks aside.
pub fn parse_real(text: &[u8]) -> Option<f64> {
    let (value, length) = parse_real_prefix(text, b'.')?;
    text[length..].iter().all(is_blank).then_some(value)
}

/// The complex number that is the whole of `text`: `1`, `2i` or `1+2i`.
pub fn parse_complex(text: &[u8]) -> Option<Complex> {
    let (first, length) = parse_real_prefix(text, b'.')?;
    let ends = |rest: &[u8]| rest.iter().all(is_blank);
    match &text[length..] {
        rest if ends(rest) => Some(if is_na_real(first) { NA_COMPLEX } else { Complex::new(first, 0.0) }),
        [b'i', rest @ ..] => ends(rest).then_some(Complex::new(0.0, first)),
        rest @ [b'+' | b'-', ..] => {
            let (second, length) = parse_real_prefix(rest, b'.')?;
            rest[length..].strip_prefix(b"i").is_some_and(ends).then_some(Complex::new(first, second))
        }
        _ => None,
    }
}
