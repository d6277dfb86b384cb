//! The element types of atomic vectors, and their missing values.

/// The missing integer, which is also the missing logical.
pub const NA_INTEGER: i32 = i32::MIN;
/// The missing double: a NaN whose low word is 1954.
pub const NA_REAL: f64 = f64::from_bits(0x7FF0_0000_0000_07A2);
pub const NA_COMPLEX: Complex = Complex { r: NA_REAL, i: NA_REAL };

/// Whether `x` is `NA` as opposed to any other NaN.
#[inline]
pub fn is_na_real(x: f64) -> bool {
    x.is_nan() && x.to_bits() as u32 == 1954
}

/// A complex number, laid out as `Rcomplex`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Complex {
    pub r: f64,
    pub i: f64,
}

impl Complex {
    pub const fn new(r: f64, i: f64) -> Self {
        Self { r, i }
    }

    pub fn is_nan(self) -> bool {
        self.r.is_nan() || self.i.is_nan()
    }

    pub fn is_na(self) -> bool {
        is_na_real(self.r) || is_na_real(self.i)
    }
}
