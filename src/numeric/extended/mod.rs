//! C's `long double`, in which R accumulates sums and products.

#[cfg_attr(target_arch = "x86_64", path = "x87.rs")]
#[cfg_attr(target_arch = "aarch64", path = "quadruple.rs")]
mod own;

pub use own::Extended;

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
