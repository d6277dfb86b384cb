//! Numerical code that knows nothing of R objects: slices in, slices out.

pub mod complex;
pub mod extended;
pub mod kernel;
pub mod linpack;
pub mod optimise;
pub mod parts;
pub mod products;
pub mod quadrature;
pub mod random;
pub mod rounding;
pub mod scalar;
pub mod sort;
pub mod whole_sums;
