//! Minimisers. Those of `optim` follow Nash's Compact Numerical Methods for Computers (1990), and that of `nlm`
//! follows Dennis and Schnabel's Numerical Methods for Unconstrained Optimization and Nonlinear Equations (1983).

#![forbid(unsafe_code)]

pub mod annealing;
pub mod bounded;
pub mod differences;
pub mod gradient;
mod hessian;
pub mod newton;
pub mod simplex;
pub mod trust;

use crate::guard::Result;

/// What stands in for a value that is not finite.
const HUGE: f64 = 1e35;

/// The function to minimise.
pub trait Objective {
    fn value(&self, x: &mut [f64]) -> Result<f64>;
    fn gradient(&self, x: &mut [f64], gradient: &mut [f64]) -> Result<()>;
    /// Shows progress, if the caller asked to see it.
    fn trace(&self, text: std::fmt::Arguments) -> Result<()>;

    /// Fills the lower triangle of a square, column-major matrix.
    fn hessian(&self, _x: &mut [f64], _hessian: &mut [f64]) -> Result<()> {
        bail!("no Hessian function was given")
    }

    fn finite_value(&self, x: &mut [f64]) -> Result<f64> {
        self.value(x).map(|value| if value.is_finite() { value } else { HUGE })
    }
}

#[derive(Clone, Copy)]
pub struct Stopping {
    pub iterations: i32,
    pub absolute: f64,
    pub relative: f64,
}

/// How a search ended. The point is left in the caller's slice.
#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    pub value: f64,
    pub evaluations: i32,
    pub gradients: i32,
    /// `optim`'s code: 0 for convergence, 1 for the iteration limit, more for a breakdown.
    pub failure: i32,
}

fn dot(x: &[f64], y: &[f64]) -> f64 {
    x.iter().zip(y).fold(0.0, |sum, (x, y)| sum + x * y)
}
