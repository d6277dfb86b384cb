//! The 80-bit numbers of x86-64.

use std::arch::asm;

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
    /// The bits of the significand.
    pub const DIGITS: i32 = 64;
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

    pub fn plus_extended(mut self, x: Self) -> Self {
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

    /// The sums of four lines of `count` values that are `step` apart. Together they hide each addition's latency.
    pub fn sums(lines: [&[f64]; 4], step: usize, count: usize) -> [Self; 4] {
        assert!(count == 0 || lines.iter().all(|line| (count - 1).saturating_mul(step) < line.len()));
        let mut totals = [Self::ZERO; 4];
        x87!("fldz", "fldz", "fldz", "fldz", "jmp 3f",
            "2:", "fld qword ptr [{a} + 8 * {at}]", "faddp st(1), st(0)",
            "fld qword ptr [{b} + 8 * {at}]", "faddp st(2), st(0)",
            "fld qword ptr [{c} + 8 * {at}]", "faddp st(3), st(0)",
            "fld qword ptr [{d} + 8 * {at}]", "faddp st(4), st(0)", "add {at}, {step}",
            "3:", "sub {left}, 1", "jae 2b",
            "fstp tbyte ptr [{totals}]", "fstp tbyte ptr [{totals} + 16]",
            "fstp tbyte ptr [{totals} + 32]", "fstp tbyte ptr [{totals} + 48]";
            a = in(reg) lines[0].as_ptr(), b = in(reg) lines[1].as_ptr(), c = in(reg) lines[2].as_ptr(),
            d = in(reg) lines[3].as_ptr(), at = inout(reg) 0usize => _, step = in(reg) step,
            left = inout(reg) count => _, totals = in(reg) &mut totals);
        totals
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

    /// The product of `values`, in order.
    pub fn product(values: &[f64]) -> Self {
        let mut total = Self::ONE;
        let range = values.as_ptr_range();
        x87!("fld1", "jmp 3f",
            "2:", "fld qword ptr [{at}]", "fmulp", "add {at}, 8",
            "3:", "cmp {at}, {end}", "jne 2b",
            "fstp tbyte ptr [{total}]";
            at = inout(reg) range.start => _, end = in(reg) range.end, total = in(reg) &mut total);
        total
    }

    /// Replaces each value with the product up to it.
    pub fn accumulate_products(values: &mut [f64]) {
        let range = values.as_mut_ptr_range();
        x87!("fld1", "jmp 3f",
            "2:", "fmul qword ptr [{at}]", "fst qword ptr [{at}]", "add {at}, 8",
            "3:", "cmp {at}, {end}", "jne 2b",
            "fstp st(0)";
            at = inout(reg) range.start => _, end = in(reg) range.end);
    }

    pub(super) fn sum_of_deviations(values: &[f64], centre: Self) -> Self {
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
