//! The common layout of a vector of complex numbers.

use super::digits::Scratch;
use super::format::{Extent, NumberStyle, RealFormat};
use crate::heap::Complex;

#[derive(Clone, Copy, Debug, Default)]
pub struct ComplexFormat {
    pub real: RealFormat,
    pub imaginary: RealFormat,
    /// The significant digits that the two parts share, unless each has its own.
    pub shared_digits: Option<usize>,
}

/// Rounds both parts at the place where the larger keeps `digits` significant digits.
fn round_together(z: Complex, digits: usize) -> Complex {
    let size = |x: f64| if x.is_finite() { x.abs() } else { 0.0 };
    let largest = size(z.r).max(size(z.i));
    if largest == 0.0 {
        return z;
    }
    let last_place = largest.log10().floor() as i32 + 1 - digits.max(1) as i32;
    let round = |x: f64| {
        if size(x) == 0.0 {
            return x;
        }
        match x.abs().log10().floor() as i32 - last_place {
            decimals @ 0.. => {
                let scratch = Scratch::scientific(x, decimals as usize);
                let (mantissa, exponent) = scratch.split();
                format!("{mantissa}e{exponent}").parse().unwrap_or(x)
            }
            _ if x.abs() > 0.5 * 10f64.powi(last_place) => 10f64.powi(last_place).copysign(x),
            _ => 0.0,
        }
    };
    Complex::new(round(z.r), round(z.i))
}

impl ComplexFormat {
    /// With `apart`, the parts are laid out as two separate vectors would be.
    pub fn of(values: impl IntoIterator<Item = Complex>, style: &NumberStyle, apart: bool) -> Self {
        let (mut real, mut imaginary) = (Extent::default(), Extent::default());
        let (mut any_na, mut any_real, mut any_imaginary) = (false, false, false);
        for z in values {
            if z.is_na() {
                any_na = true;
                continue;
            }
            let rounded = if apart { z } else { round_together(z, style.digits) };
            real.add(rounded.r, style);
            imaginary.add(rounded.i.abs(), style);
            any_real |= z.r != 0.0;
            any_imaginary |= z.i != 0.0;
        }
        let (real_fixed, imaginary_fixed) = if apart {
            (real.prefers_fixed(style.scipen), imaginary.prefers_fixed(style.scipen))
        } else if any_real && any_imaginary {
            let fixed = (real.fixed(0).width + imaginary.fixed(0).width) as i64;
            let scientific = (real.scientific().width + imaginary.scientific().width) as i64;
            let both = fixed < scientific + 2 * i64::from(style.scipen);
            (both, both)
        } else {
            (!any_real || real.prefers_fixed(style.scipen), !any_imaginary || imaginary.prefers_fixed(style.scipen))
        };
        let (real, imaginary) =
            (real.layout(real_fixed, style.nsmall), imaginary.layout(imaginary_fixed, style.nsmall));
        let mut format = Self { real, imaginary, shared_digits: (!apart).then_some(style.digits) };
        if any_na {
            format.real.width += style.na_width.saturating_sub(format.width());
        }
        format
    }

    pub fn width(&self) -> usize {
        self.real.width + self.imaginary.width + 2
    }

    /// Appends `z`, with the imaginary part padded to its common width but no padding in front.
    pub fn write(&self, z: Complex, out: &mut String) {
        if z.is_na() {
            return out.push_str("NA");
        }
        let rounded = self.shared_digits.map_or(z, |digits| round_together(z, digits));
        self.real.write(if rounded.r == 0.0 { 0.0 } else { z.r }, out);
        out.push(if z.i < 0.0 { '-' } else { '+' });
        let imaginary = self.imaginary.text(if rounded.i == 0.0 { 0.0 } else { z.i.abs() });
        out.push_str(&format!("{imaginary:>0$}i", self.imaginary.width));
    }

    pub fn text(&self, z: Complex) -> String {
        let mut out = String::new();
        self.write(z, &mut out);
        out
    }
}

/// Appends `z` as `as.character` gives it.
pub fn complex_to_text(z: Complex, apart: bool, out: &mut String) {
    ComplexFormat::of([z], &NumberStyle::with_digits(15), apart).write(z, out);
}
