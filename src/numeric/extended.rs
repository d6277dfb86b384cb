//! The x87's 80-bit numbers, in which R accumulates sums and products.

use std::arch::asm;

/// C's `long double`.
#[repr(C, align(16))]
#[derive(Clone, Copy)]
pub struct Extended([u64; 2]);

/// Runs x87 instructions that leave the register stack empty, as they found it.
macro_rules! x87 {
    ($($line:literal),+; $($operands:tt)*) => {
        // SAFETY: each use reads and writes only what its operands point to, and pops all that it pushes.
        unsafe {
            asm!($($line),+, $($operands)*,
                out("st(0)") _, out("st(1)") _, out("st(2)") _, out("st(3)") _,
                out("st(4)") _, out("st(5)") _, out("st(6)") _, out("st(7)") _, options(nostack))
        }
    };
}

impl Extended {
    pub const ZERO: Self = Self([0, 0]);
    pub const ONE: Self = Self([1 << 63, 0x3FFF]);

    #[inline]
    pub fn to_f64(self) -> f64 {
        let mut result = 0.0;
        x87!("fld tbyte ptr [{}]", "fstp qword ptr [{}]"; in(reg) &self, in(reg) &mut result);
        result
    }

    #[inline]
    pub fn plus(mut self, x: f64) -> Self {
        x87!("fld qword ptr [{1}]", "fld tbyte ptr [{0}]", "faddp", "fstp tbyte ptr [{0}]";
            in(reg) &mut self, in(reg) &x);
        self
    }

    #[inline]
    pub fn times(mut self, x: f64) -> Self {
        x87!("fld qword ptr [{1}]", "fld tbyte ptr [{0}]", "fmulp", "fstp tbyte ptr [{0}]";
            in(reg) &mut self, in(reg) &x);
        self
    }

    #[inline]
    pub fn over(mut self, x: f64) -> Self {
        x87!("fld tbyte ptr [{0}]", "fdiv qword ptr [{1}]", "fstp tbyte ptr [{0}]"; in(reg) &mut self, in(reg) &x);
        self
    }

    fn plus_extended(mut self, x: Self) -> Self {
        x87!("fld tbyte ptr [{1}]", "fld tbyte ptr [{0}]", "faddp", "fstp tbyte ptr [{0}]";
            in(reg) &mut self, in(reg) &x);
        self
    }

    /// The sum of `values`, in order.
    pub fn sum(values: &[f64]) -> Self {
        let mut total = Self::ZERO;
        let range = values.as_ptr_range();
        x87!("fldz", "jmp 3f",
            "2:", "fld qword ptr [{at}]", "faddp", "add {at}, 8",
            "3:", "cmp {at}, {end}", "jne 2b",
            "fstp tbyte ptr [{total}]";
            at = inout(reg) range.start => _, end = in(reg) range.end, total = in(reg) &mut total);
        total
    }

    /// Replaces each value with the sum up to it.
    pub fn accumulate(values: &mut [f64]) {
        let range = values.as_mut_ptr_range();
        x87!("fldz", "jmp 3f",
            "2:", "fadd qword ptr [{at}]", "fst qword ptr [{at}]", "add {at}, 8",
            "3:", "cmp {at}, {end}", "jne 2b",
            "fstp st(0)";
            at = inout(reg) range.start => _, end = in(reg) range.end);
    }

    fn sum_of_deviations(values: &[f64], centre: Self) -> Self {
        let mut total = centre;
        let range = values.as_ptr_range();
        x87!("fld tbyte ptr [{total}]", "fldz", "jmp 3f",
            "2:", "fld qword ptr [{at}]", "fsub st(0), st(2)", "faddp", "add {at}, 8",
            "3:", "cmp {at}, {end}", "jne 2b",
            "fstp tbyte ptr [{total}]", "fstp st(0)";
            at = inout(reg) range.start => _, end = in(reg) range.end, total = in(reg) &mut total);
        total
    }
}

/// The mean, refined by a second pass over the deviations from the first estimate.
pub fn mean(values: &[f64]) -> f64 {
    let count = values.len() as f64;
    let estimate = Extended::sum(values).over(count);
    if !estimate.to_f64().is_finite() {
        return estimate.to_f64();
    }
    estimate.plus_extended(Extended::sum_of_deviations(values, estimate).over(count)).to_f64()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::heap::{NA_REAL, is_na_real};

    #[test]
    fn keeps_bits_that_a_double_would_lose() {
        assert_eq!(Extended::sum(&[1e16, 1.0, 1.0, -1e16]).to_f64(), 2.0);
        assert_eq!(Extended::ONE.times(1e300).times(1e300).over(1e300).to_f64(), 1e300);
        assert_eq!(mean(&[0.1; 10]), 0.1);
        assert!(mean(&[]).is_nan());
        assert!(is_na_real(Extended::sum(&[1.0, NA_REAL, f64::NAN]).to_f64()));
    }
}
