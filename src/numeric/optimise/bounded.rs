//! L-BFGS-B, through the `rcompat-lbfgsb` crate.

use super::{Objective, Outcome};
use crate::guard::Result;
use rcompat_lbfgsb::{
    ArithmeticProfile, Bounds, OptimControl, OptimError, OptimEvent, optim_lbfgsb_with_gradient_observed,
};
use std::cell::OnceCell;

pub struct Settings {
    pub lower: Vec<f64>,
    pub upper: Vec<f64>,
    pub corrections: i32,
    pub iterations: i32,
    /// Iterations between two lines of trace.
    pub report: usize,
    pub reduction_factor: f64,
    pub gradient_tolerance: f64,
}

/// Returns the outcome and the method's closing message.
pub fn limited_memory(f: &dyn Objective, x: &mut [f64], settings: Settings) -> Result<(Outcome, String)> {
    let refuse = |message: &str| Ok((Outcome { failure: 52, ..Outcome::default() }, format!("ERROR: {message}")));
    if settings.lower.iter().zip(&settings.upper).any(|(lower, upper)| lower > upper) {
        return refuse("NO FEASIBLE SOLUTION");
    } else if settings.corrections <= 0 {
        return refuse("M .LE. 0");
    } else if settings.reduction_factor < 0.0 {
        return refuse("FACTR .LT. 0");
    }
    let control = OptimControl {
        maxit: settings.iterations.max(0) as usize,
        factr: settings.reduction_factor,
        pgtol: settings.gradient_tolerance,
        lmm: settings.corrections as usize,
        ..OptimControl::default_for_dimension(x.len())
    };
    // The crate's callbacks cannot fail, but it stops at a NaN. The first error waits here, and no call follows it.
    let failure = OnceCell::new();
    let attempt = |call: &mut dyn FnMut() -> Result<()>| {
        failure.get().is_none() && call().map_err(|error| failure.set(error)).is_ok()
    };
    let value = |point: &[f64]| {
        let mut value = f64::NAN;
        attempt(&mut || f.value(&mut point.to_vec()).map(|found| value = found));
        value
    };
    let gradient = |point: &[f64]| {
        let mut gradient = vec![0.0; point.len()];
        if !attempt(&mut || f.gradient(&mut point.to_vec(), &mut gradient)) {
            gradient.fill(f64::NAN);
        }
        gradient
    };
    let mut last = 0;
    let observe = |event| match event {
        OptimEvent::Accepted { iteration, value, .. } if iteration % settings.report == 0 => {
            attempt(&mut || f.trace(format_args!("iter {iteration:4} value {value:.6}\n")));
        }
        OptimEvent::Finished { iterations, .. } => last = iterations,
        _ => {}
    };
    let found = Bounds::new(settings.lower, settings.upper).and_then(|bounds| {
        optim_lbfgsb_with_gradient_observed(
            x.to_vec(),
            bounds,
            value,
            gradient,
            control,
            ArithmeticProfile::legacy(),
            observe,
        )
    });
    let found = match (failure.into_inner(), found) {
        (Some(error), _) => return Err(error),
        (_, Ok(found)) => found,
        (_, Err(OptimError::NonFiniteInitialValue { .. } | OptimError::NonFiniteObjective { .. })) => {
            bail!("L-BFGS-B needs finite values of 'fn'")
        }
        (_, Err(other)) => bail!("L-BFGS-B: {other}"),
    };
    x.copy_from_slice(&found.par);
    let ending = if found.convergence == 0 { "converged".into() } else { format!("stopped after {last} iterations") };
    f.trace(format_args!("final  value {:.6} \n{ending}\n", found.value))?;
    let (evaluations, gradients) = (found.counts.function as i32, found.counts.gradient as i32);
    Ok((Outcome { value: found.value, evaluations, gradients, failure: found.convergence }, found.message))
}
