//! Complex arithmetic, and the elementary functions from the C library.

use crate::heap::Complex;
use crate::numeric::scalar;
use std::hint::select_unpredictable as select;
use std::ops::{Add, Div, Mul, Neg, Sub};

// C passes a `double _Complex` exactly as it passes a struct of two doubles.
#[link(name = "m")]
unsafe extern "C" {
    safe fn cabs(z: Complex) -> f64;
    pub safe fn csqrt(z: Complex) -> Complex;
    pub safe fn cexp(z: Complex) -> Complex;
    pub safe fn clog(z: Complex) -> Complex;
    pub safe fn csin(z: Complex) -> Complex;
    pub safe fn ccos(z: Complex) -> Complex;
    pub safe fn ctan(z: Complex) -> Complex;
    pub safe fn csinh(z: Complex) -> Complex;
    pub safe fn ccosh(z: Complex) -> Complex;
    pub safe fn ctanh(z: Complex) -> Complex;
    safe fn casinh(z: Complex) -> Complex;
    safe fn catan(z: Complex) -> Complex;
    safe fn casin(z: Complex) -> Complex;
    safe fn cacos(z: Complex) -> Complex;
    safe fn catanh(z: Complex) -> Complex;
    safe fn cpow(z: Complex, w: Complex) -> Complex;
}

pub const ONE: Complex = Complex::new(1.0, 0.0);
pub const ZERO: Complex = Complex::new(0.0, 0.0);

impl Add for Complex {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // Of two NaNs R keeps the second here, though the first between doubles.
        Self::new(scalar::add(other.r, self.r), scalar::add(other.i, self.i))
    }
}

impl Sub for Complex {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.r - other.r, self.i - other.i)
    }
}

impl Neg for Complex {
    type Output = Self;
    fn neg(self) -> Self {
        Self::new(-self.r, -self.i)
    }
}

#[inline(always)]
fn plain_product(x: Complex, y: Complex) -> Complex {
    Complex::new(x.r * y.r - x.i * y.i, x.r * y.i + x.i * y.r)
}

/// As in C99's annex G, an infinity times a non-zero number is an infinity. With no branch, a loop of it is vectorised.
#[inline(always)]
pub fn multiply(x: Complex, y: Complex) -> Complex {
    let (product, infinite) = (plain_product(x, y), plain_product(x.direction(), y.direction()).scale(f64::INFINITY));
    let is_lost = product.r.is_nan() & product.i.is_nan() & (x.is_infinite() | y.is_infinite());
    Complex::new(select(is_lost, infinite.r, product.r), select(is_lost, infinite.i, product.i))
}

impl Mul for Complex {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        let product = plain_product(self, other);
        if product.r.is_nan() { multiply(self, other) } else { product }
    }
}

impl Div for Complex {
    type Output = Self;
    /// Smith's method, which avoids overflow in the squared modulus.
    fn div(self, by: Self) -> Self {
        if by == ZERO {
            Self::new(self.r / by.r, self.i / by.r)
        } else if by.is_infinite() && self.r.is_finite() && self.i.is_finite() {
            ZERO
        } else if by.r.abs() <= by.i.abs() {
            let ratio = by.r / by.i;
            let size = by.i * (1.0 + ratio * ratio);
            Self::new((self.r * ratio + self.i) / size, (self.i * ratio - self.r) / size)
        } else {
            let ratio = by.i / by.r;
            let size = by.r * (1.0 + ratio * ratio);
            Self::new((self.r + self.i * ratio) / size, (self.i - self.r * ratio) / size)
        }
    }
}

impl Complex {
    pub fn modulus(self) -> f64 {
        // The same as `hypot`, whose current version would need glibc 2.35.
        cabs(self)
    }

    pub fn conjugate(self) -> Self {
        Self::new(self.r, -self.i)
    }

    #[inline(always)]
    pub fn scale(self, by: f64) -> Self {
        Self::new(self.r * by, self.i * by)
    }

    #[inline(always)]
    pub fn is_infinite(self) -> bool {
        (self.r.abs() == f64::INFINITY) | (self.i.abs() == f64::INFINITY)
    }

    /// A finite number that points the same way.
    #[inline(always)]
    fn direction(self) -> Self {
        let finite_part = |x: f64| select(x.is_nan() | self.is_infinite(), 0.0, x);
        let part = |x: f64| select(x.abs() == f64::INFINITY, 1f64.copysign(x), finite_part(x));
        Self::new(part(self.r), part(self.i))
    }

    /// Small whole powers are exact products.
    pub fn power(self, exponent: Self) -> Self {
        if exponent == ZERO {
            ONE
        } else if self == ZERO {
            let real_power = Self::new(scalar::power(0.0, exponent.r), 0.0);
            if exponent.i == 0.0 { real_power } else { Self::new(f64::NAN, f64::NAN) }
        } else if exponent.i == 0.0 && exponent.r == 2.0 {
            self * self
        } else if exponent.i == 0.0 && exponent.r.fract() == 0.0 && exponent.r.abs() <= 65536.0 {
            let (mut result, mut base, mut bits) = (None, self, exponent.r.abs() as u32);
            while bits > 0 {
                if bits & 1 == 1 {
                    result = Some(result.map_or(base, |so_far| so_far * base));
                }
                bits >>= 1;
                base = base * base;
            }
            let result = result.unwrap_or(ONE);
            if exponent.r < 0.0 { ONE / result } else { result }
        } else {
            cpow(self, exponent)
        }
    }

    /// On the cuts along the real axis R is continuous from below on the right, and from above on the left.
    fn beside_cut(self) -> Self {
        if self.i == 0.0 && self.r.abs() > 1.0 { Self::new(self.r, 0f64.copysign(-self.r)) } else { self }
    }

    /// On the cuts along the imaginary axis it is continuous from the right above, and from the left below.
    fn beside_upright_cut(self) -> Self {
        if self.r == 0.0 && self.i.abs() > 1.0 { Self::new(0f64.copysign(self.i), self.i) } else { self }
    }

    pub fn asinh(self) -> Self {
        casinh(self.beside_upright_cut())
    }

    pub fn atan(self) -> Self {
        catan(self.beside_upright_cut())
    }

    /// The angle whose tangent is `self / run`, with its real part in (-pi, pi].
    pub fn atan2(self, run: Self) -> Self {
        use std::f64::consts::{FRAC_PI_2, PI};
        if run == ZERO {
            let quarter = if self.r.is_nan() {
                self.r
            } else if self.r >= 0.0 {
                FRAC_PI_2
            } else {
                -FRAC_PI_2
            };
            return if self == ZERO { crate::heap::NA_COMPLEX } else { Self::new(quarter, 0.0) };
        }
        let angle = catan(self / run);
        let turned = angle.r + if run.r < 0.0 { PI } else { 0.0 };
        Self::new(if turned > PI { turned - 2.0 * PI } else { turned }, angle.i)
    }

    pub fn asin(self) -> Self {
        casin(self.beside_cut())
    }

    pub fn acos(self) -> Self {
        cacos(self.beside_cut())
    }

    /// R takes the root whose imaginary part is positive, where C takes the one whose real part is.
    pub fn acosh(self) -> Self {
        let angle = self.acos();
        Self::new(0.0 - angle.i, angle.r)
    }

    pub fn atanh(self) -> Self {
        catanh(self.beside_cut())
    }
}
