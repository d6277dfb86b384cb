//! The common layout of a vector of numbers: fixed notation unless scientific notation is narrower.

use std::fmt::Write;

use super::digits::{FixedText, Scratch, Significance, short_decimal};
use crate::heap::{NA_INTEGER, is_na_real};

/// The settings that decide a layout.
#[derive(Clone, Copy, Debug)]
pub struct NumberStyle {
    /// Significant digits.
    pub digits: usize,
    /// How much wider than scientific notation fixed notation may be.
    pub scipen: i32,
    /// The least number of decimals in fixed notation.
    pub nsmall: usize,
    /// The width of the text for `NA`.
    pub na_width: usize,
}

impl NumberStyle {
    pub const fn with_digits(digits: usize) -> Self {
        Self { digits, scipen: 0, nsmall: 0, na_width: 2 }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RealFormat {
    pub width: usize,
    pub decimals: usize,
    /// Zero for fixed notation, else one less than the digits of the exponent.
    pub exponent: usize,
}

/// Both layouts of a set of doubles.
#[derive(Default)]
pub(super) struct Extent {
    finite: bool,
    negative: bool,
    left: i32,
    right: i32,
    count: i32,
    wide_exponent: bool,
    special_width: usize,
}

impl Extent {
    pub fn add(&mut self, x: f64, style: &NumberStyle) {
        if x.is_finite() {
            self.add_finite(x < 0.0, Significance::of(x, style.digits));
        } else {
            let width = if is_na_real(x) { style.na_width } else { special_text(x).len() };
            self.special_width = self.special_width.max(width);
        }
    }

    fn add_finite(&mut self, negative: bool, digits: Significance) {
        self.finite = true;
        self.negative |= negative;
        self.left = self.left.max(digits.left.max(1) + i32::from(negative));
        self.right = self.right.max(digits.count - digits.left).min(350);
        self.count = self.count.max(digits.count);
        self.wide_exponent |= digits.exponent.abs() >= 100;
    }

    pub fn fixed(&self, nsmall: usize) -> RealFormat {
        if !self.finite {
            return RealFormat::default();
        }
        let decimals = (self.right as usize).max(nsmall);
        RealFormat { width: self.left as usize + decimals + usize::from(decimals > 0), decimals, exponent: 0 }
    }

    pub fn scientific(&self) -> RealFormat {
        if !self.finite {
            return RealFormat::default();
        }
        let (decimals, exponent) = (self.count as usize - 1, 1 + usize::from(self.wide_exponent));
        let width = usize::from(self.negative) + usize::from(decimals > 0) + decimals + 4 + exponent;
        RealFormat { width, decimals, exponent }
    }

    pub fn prefers_fixed(&self, scipen: i32) -> bool {
        self.fixed(0).width as i64 <= self.scientific().width as i64 + i64::from(scipen)
    }

    pub fn layout(&self, fixed: bool, nsmall: usize) -> RealFormat {
        let format = if fixed { self.fixed(nsmall) } else { self.scientific() };
        RealFormat { width: format.width.max(self.special_width), ..format }
    }
}

fn special_text(x: f64) -> &'static str {
    match x {
        _ if is_na_real(x) => "NA",
        _ if x.is_nan() => "NaN",
        _ if x > 0.0 => "Inf",
        _ => "-Inf",
    }
}

impl RealFormat {
    /// The narrowest layout that shows every value to the style's digits.
    pub fn of(values: impl IntoIterator<Item = f64>, style: &NumberStyle) -> Self {
        let mut extent = Extent::default();
        values.into_iter().for_each(|x| extent.add(x, style));
        extent.layout(extent.prefers_fixed(style.scipen), style.nsmall)
    }

    /// Appends `x` without padding.
    pub fn write(&self, x: f64, out: &mut String) {
        // Adding zero drops the sign of a negative zero.
        let _ = match self.exponent {
            _ if !x.is_finite() => out.write_str(special_text(x)),
            0 => match FixedText::of(x, self.decimals) {
                Some(text) => return text.append_to(out),
                None => write!(out, "{:.*}", self.decimals, x + 0.0),
            },
            _ => {
                let scratch = Scratch::scientific(x + 0.0, self.decimals);
                let (mantissa, exponent) = scratch.split();
                write!(out, "{mantissa}e{exponent:+03}")
            }
        };
    }

    /// `x` without padding.
    pub fn text(&self, x: f64) -> String {
        let mut out = String::new();
        self.write(x, &mut out);
        out
    }
}

/// Appends `x` as `as.character` gives it: the fewest digits, up to 15, that show its value.
pub fn real_to_text(x: f64, scipen: i32, out: &mut String) {
    if let Some((whole, decimals)) = short_decimal(x.abs()) {
        let mut extent = Extent::default();
        extent.add_finite(x < 0.0, Significance::of_short((whole, decimals)));
        if extent.prefers_fixed(scipen) {
            return FixedText::of_digits(x < 0.0, whole, decimals).append_to(out);
        }
    }
    RealFormat::of([x], &NumberStyle { scipen, ..NumberStyle::with_digits(15) }).write(x, out);
}

/// The width of the widest integer.
pub fn integer_width(values: impl IntoIterator<Item = i32>, na_width: usize) -> usize {
    let width = |x: i32| match x {
        NA_INTEGER => na_width,
        _ => x.unsigned_abs().max(1).ilog10() as usize + 1 + usize::from(x < 0),
    };
    values.into_iter().map(width).max().unwrap_or(1).max(1)
}

pub fn logical_text(x: i32) -> &'static str {
    match x {
        NA_INTEGER => "NA",
        0 => "FALSE",
        _ => "TRUE",
    }
}

/// A normal number in C's hexadecimal notation, which is exact.
pub fn hexadecimal_text(x: f64) -> String {
    let (bits, sign) = (x.to_bits(), if x < 0.0 { "-" } else { "" });
    let fraction = format!("1.{:013x}", bits & ((1 << 52) - 1));
    format!("{sign}0x{}p{:+}", fraction.trim_end_matches('0').trim_end_matches('.'), (bits >> 52 & 0x7ff) as i32 - 1023)
}
