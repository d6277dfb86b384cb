//! Derivatives by finite differences. Hessians are square and column-major.

use super::Objective;
use crate::guard::Result;

/// What decides the steps: the typical size of each coordinate, and the relative noise in the function.
#[derive(Clone, Copy)]
pub struct Differences<'a> {
    pub f: &'a dyn Objective,
    pub typical: &'a [f64],
    pub noise: f64,
}

/// Evaluates with some coordinates moved, and puts them back.
fn displaced(f: &dyn Objective, x: &mut [f64], moves: &[(usize, f64)]) -> Result<f64> {
    let saved: Vec<f64> = moves.iter().map(|&(i, _)| x[i]).collect();
    moves.iter().for_each(|&(i, step)| x[i] += step);
    let value = f.value(x);
    moves.iter().zip(saved).for_each(|(&(i, _), saved)| x[i] = saved);
    value
}

impl Differences<'_> {
    fn steps(&self, x: &[f64], share: f64) -> Vec<f64> {
        x.iter().zip(self.typical).map(|(x, &typical)| share * x.abs().max(typical)).collect()
    }

    pub fn forward_gradient(&self, x: &mut [f64], value: f64) -> Result<Vec<f64>> {
        let steps = self.steps(x, self.noise.sqrt()).into_iter().enumerate();
        steps.map(|(i, step)| Ok((displaced(self.f, x, &[(i, step)])? - value) / step)).collect()
    }

    pub fn central_gradient(&self, x: &mut [f64]) -> Result<Vec<f64>> {
        let steps = self.steps(x, self.noise.powf(1.0 / 3.0)).into_iter().enumerate();
        let slope = |(i, step): (usize, f64)| {
            Ok((displaced(self.f, x, &[(i, step)])? - displaced(self.f, x, &[(i, -step)])?) / (2.0 * step))
        };
        steps.map(slope).collect()
    }

    /// The lower triangle, from the analytic gradient.
    pub fn hessian_from_gradients(&self, x: &mut [f64], gradient: &[f64]) -> Result<Vec<f64>> {
        let n = x.len();
        let mut hessian = vec![0.0; n * n];
        for (j, step) in self.steps(x, self.noise.sqrt()).into_iter().enumerate() {
            let (saved, column) = (x[j], &mut hessian[j * n..][..n]);
            x[j] += step;
            self.f.gradient(x, column)?;
            x[j] = saved;
            column.iter_mut().zip(gradient).for_each(|(moved, here)| *moved = (*moved - here) / step);
        }
        for (i, j) in (0..n).flat_map(|i| (0..i).map(move |j| (i, j))) {
            hessian[i + j * n] = (hessian[i + j * n] + hessian[j + i * n]) / 2.0;
        }
        Ok(hessian)
    }

    /// The lower triangle, from values alone.
    pub fn hessian_from_values(&self, x: &mut [f64], value: f64) -> Result<Vec<f64>> {
        let steps = self.steps(x, self.noise.powf(1.0 / 3.0));
        second_differences(self.f, x, value, &steps)
    }
}

/// The lower triangle of the Hessian, with the given steps.
pub fn second_differences(f: &dyn Objective, x: &mut [f64], value: f64, steps: &[f64]) -> Result<Vec<f64>> {
    let n = x.len();
    let single: Vec<f64> = (0..n).map(|i| displaced(f, x, &[(i, steps[i])])).collect::<Result<_>>()?;
    let mut hessian = vec![0.0; n * n];
    for (i, j) in (0..n).flat_map(|i| (i..n).map(move |j| (i, j))) {
        let moves = if i == j { &[(i, 2.0 * steps[i])][..] } else { &[(i, steps[i]), (j, steps[j])] };
        hessian[j + i * n] = ((value - single[i]) + (displaced(f, x, moves)? - single[j])) / (steps[i] * steps[j]);
    }
    Ok(hessian)
}
