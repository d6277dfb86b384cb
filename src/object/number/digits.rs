//! The significant decimal digits of a double.

use std::fmt::Write;

/// The powers of ten that a double holds exactly.
pub const POWERS: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
    1e21, 1e22,
];

/// A short ASCII text on the stack.
pub struct Scratch {
    bytes: [u8; 48],
    len: usize,
}

impl Scratch {
    /// `x` as `d.ddde±x` with `decimals` (at most 30) digits after the point.
    pub fn scientific(x: f64, decimals: usize) -> Self {
        let mut scratch = Self { bytes: [0; 48], len: 0 };
        let _ = write!(scratch, "{x:.*e}", decimals.min(30));
        scratch
    }

    /// The text before the `e`, and the exponent.
    pub fn split(&self) -> (&str, i32) {
        let text = str::from_utf8(&self.bytes[..self.len]).unwrap_or_default();
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        (mantissa, exponent.parse().unwrap_or(0))
    }
}

impl Write for Scratch {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        let end = self.len + text.len();
        self.bytes.get_mut(self.len..end).ok_or(std::fmt::Error)?.copy_from_slice(text.as_bytes());
        self.len = end;
        Ok(())
    }
}

/// A magnitude as `whole / 10^decimals`, where `whole` has at most 15 digits and the quotient is the same double.
pub fn short_decimal(magnitude: f64) -> Option<(u64, usize)> {
    for (decimals, power) in POWERS[..9].iter().enumerate() {
        let scaled = magnitude * power;
        if scaled >= 1e15 {
            break;
        }
        let whole = (scaled + 0.5) as u64;
        if (scaled - whole as f64).abs() <= scaled * 3e-16 && whole as f64 / power == magnitude {
            return Some((whole, decimals));
        }
    }
    None
}

/// What a finite number needs in order to show a given count of significant digits.
#[derive(Clone, Copy)]
pub struct Significance {
    /// The exponent in scientific notation.
    pub exponent: i32,
    /// The significant digits left once trailing zeros are dropped.
    pub count: i32,
    /// The digits before the point in fixed notation.
    pub left: i32,
}

impl Significance {
    pub fn of(x: f64, digits: usize) -> Self {
        let (magnitude, digits) = (x.abs(), digits.max(1));
        if magnitude == 0.0 {
            return Self { exponent: 0, count: 1, left: 1 };
        }
        if let Some(short) = short_decimal(magnitude).filter(|_| digits <= 15).map(Self::of_short)
            && short.count as usize <= digits
        {
            return short;
        }
        let scratch = Scratch::scientific(magnitude, digits - 1);
        let (mantissa, exponent) = scratch.split();
        let count = (mantissa.trim_end_matches('0').len() as i32 - 1).max(1);
        // Fixed notation keeps more digits, so it may stay below a power of ten that scientific notation rounds up to.
        let half_unit = 0.5 / POWERS[(digits as i32 - exponent).clamp(0, 22) as usize];
        let stays_below = (1..=22).contains(&exponent) && magnitude < POWERS[exponent as usize] - half_unit;
        Self { exponent, count, left: exponent + 1 - i32::from(stays_below) }
    }

    pub fn of_short((mut whole, decimals): (u64, usize)) -> Self {
        let mut count = whole.max(1).ilog10() as i32 + 1;
        let exponent = count - 1 - decimals as i32;
        while whole > 0 && whole.is_multiple_of(10) {
            whole /= 10;
            count -= 1;
        }
        Self { exponent, count, left: exponent + 1 }
    }
}
