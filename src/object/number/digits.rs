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

/// A magnitude times ten to the `decimals`, rounded exactly with ties to even, if 128 bits are enough for that.
#[inline]
fn scaled(magnitude: f64, decimals: usize) -> Option<u64> {
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    let (scale, bits) = (*POWERS[..20].get(decimals)? as u64, magnitude.to_bits());
    // The magnitude is its significand over two to this power.
    let shift =
        (1023 + u64::from(FRACTION_BITS)).checked_sub(bits >> FRACTION_BITS).filter(|it| (1..128).contains(it))?;
    let product = u128::from(bits % (1 << FRACTION_BITS) + (1 << FRACTION_BITS)) * u128::from(scale);
    let (below, rest, half) = (product >> shift, product & ((1 << shift) - 1), 1 << (shift - 1));
    u64::try_from(below + u128::from((rest > half) | ((rest == half) & (below % 2 == 1)))).ok()
}

/// A number in fixed notation.
pub struct FixedText {
    /// The text is at the end.
    bytes: [u8; 24],
    start: usize,
}

impl FixedText {
    /// What C's `%.*f` gives, for the usual sizes.
    #[inline]
    pub fn of(x: f64, decimals: usize) -> Option<Self> {
        Some(Self::of_digits(x < 0.0, scaled(x.abs(), decimals)?, decimals))
    }

    /// `whole / 10^decimals`, for fewer than 20 decimals.
    #[inline]
    pub fn of_digits(is_negative: bool, mut whole: u64, decimals: usize) -> Self {
        let (mut text, mut count) = (Self { bytes: [0; _], start: 24 }, 0);
        while whole > 0 || count <= decimals {
            if count == decimals && count > 0 {
                text.prepend(b'.');
            }
            text.prepend(b'0' + (whole % 10) as u8);
            whole /= 10;
            count += 1;
        }
        if is_negative {
            text.prepend(b'-');
        }
        text
    }

    #[inline(always)]
    fn prepend(&mut self, byte: u8) {
        self.start -= 1;
        self.bytes[self.start] = byte;
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[self.start..]
    }

    pub fn append_to(&self, out: &mut String) {
        out.push_str(str::from_utf8(self.as_bytes()).unwrap_or_default());
    }
}

/// The exponent of a magnitude that is rounded to so many significant digits, and how many of those are not trailing
/// zeros.
fn rounded(magnitude: f64, digits: usize) -> (i32, i32) {
    let by_integers = || {
        let exponent = magnitude.log10().floor() as i32;
        let decimals = usize::try_from(digits as i32 - 1 - exponent).ok()?;
        let (whole, least) = (scaled(magnitude, decimals)?, *POWERS[..19].get(digits - 1)? as u64);
        // At a power of ten, the logarithm may have been rounded to the wrong side.
        (least < whole && whole < 10 * least).then(|| (exponent, Significance::of_short((whole, decimals)).count))
    };
    by_integers().unwrap_or_else(|| {
        let scratch = Scratch::scientific(magnitude, digits - 1);
        let (mantissa, exponent) = scratch.split();
        (exponent, (mantissa.trim_end_matches('0').len() as i32 - 1).max(1))
    })
}

/// A magnitude as `whole / 10^decimals`, where `whole` has at most 15 digits and the quotient is the same double.
pub fn short_decimal(magnitude: f64) -> Option<(u64, usize)> {
    for (decimals, power) in POWERS[..9].iter().enumerate() {
        let scaled = magnitude * power;
        if scaled >= 1e15 {
            break;
        }
        let whole = (scaled + 0.5) as i64;
        if (scaled - whole as f64).abs() <= scaled * 3e-16 && whole as f64 / power == magnitude {
            return Some((whole as u64, decimals));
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
        let (exponent, count) = rounded(magnitude, digits);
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

#[test]
fn rounding_by_integers_gives_the_digits_of_the_standard_library() {
    let mut random = crate::numeric::random::Generator::seeded(2);
    for round in 0..50_000 {
        let (power, digits) = (10f64.powi(round % 23 - 8), 1 + round as usize % 17);
        let x = [random.uniform() * power, power.next_down(), (random.uniform() * 64.0).ceil() / 64.0];
        for x in x {
            let scratch = Scratch::scientific(x, digits - 1);
            let (mantissa, exponent) = scratch.split();
            let count = mantissa.replace('.', "").trim_end_matches('0').len() as i32;
            assert_eq!(rounded(x, digits), (exponent, count), "{x:e} to {digits} digits");
        }
    }
}
