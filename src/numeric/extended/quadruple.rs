//! The 128-bit numbers of aarch64. Their arithmetic is in software, and stable Rust has no type for them.

#[repr(C, align(16))]
#[derive(Clone, Copy)]
pub struct Extended([u64; 2]);

// In `quadruple.c`. Each changes its first argument.
unsafe extern "C" {
    safe fn rsub_quadruple_set(x: &mut Extended, y: f64);
    safe fn rsub_quadruple_add(x: &mut Extended, y: &Extended);
    safe fn rsub_quadruple_subtract(x: &mut Extended, y: &Extended);
    safe fn rsub_quadruple_multiply(x: &mut Extended, y: f64);
    safe fn rsub_quadruple_divide(x: &mut Extended, y: f64);
    safe fn rsub_quadruple_round(x: &Extended) -> f64;
}

impl Extended {
    /// The bits of the significand.
    pub const DIGITS: i32 = 113;
    pub const ZERO: Self = Self([0, 0]);
    pub const ONE: Self = Self([0, 0x3FFF << 48]);

    fn of(x: f64) -> Self {
        let mut result = Self::ZERO;
        rsub_quadruple_set(&mut result, x);
        result
    }

    pub fn to_f64(self) -> f64 {
        rsub_quadruple_round(&self)
    }

    pub fn plus(self, x: f64) -> Self {
        self.plus_extended(Self::of(x))
    }

    pub fn times(mut self, x: f64) -> Self {
        rsub_quadruple_multiply(&mut self, x);
        self
    }

    pub fn over(mut self, x: f64) -> Self {
        rsub_quadruple_divide(&mut self, x);
        self
    }

    pub fn plus_extended(mut self, x: Self) -> Self {
        rsub_quadruple_add(&mut self, &x);
        self
    }

    /// The sum of `values`, in order.
    pub fn sum(values: &[f64]) -> Self {
        values.iter().fold(Self::ZERO, |total, &value| total.plus(value))
    }

    /// The sums of four lines of `count` values that are `step` apart.
    pub fn sums(lines: [&[f64]; 4], step: usize, count: usize) -> [Self; 4] {
        lines.map(|line| (0..count).fold(Self::ZERO, |total, index| total.plus(line[index * step])))
    }

    /// Replaces each value with the sum up to it.
    pub fn accumulate(values: &mut [f64]) {
        let mut total = Self::ZERO;
        for value in values {
            total = total.plus(*value);
            *value = total.to_f64();
        }
    }

    /// The product of `values`, in order.
    pub fn product(values: &[f64]) -> Self {
        values.iter().fold(Self::ONE, |total, &value| total.times(value))
    }

    /// Replaces each value with the product up to it.
    pub fn accumulate_products(values: &mut [f64]) {
        let mut total = Self::ONE;
        for value in values {
            total = total.times(*value);
            *value = total.to_f64();
        }
    }

    pub(super) fn sum_of_deviations(values: &[f64], centre: Self) -> Self {
        let mut total = Self::ZERO;
        for &value in values {
            let mut deviation = Self::of(value);
            rsub_quadruple_subtract(&mut deviation, &centre);
            total = total.plus_extended(deviation);
        }
        total
    }
}
