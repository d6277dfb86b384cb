//! Nash's variable metric (algorithm 21) and conjugate gradient (algorithm 22) methods.

use super::{Objective, Outcome, Stopping, dot};
use crate::guard::Result;

const STEP_REDUCTION: f64 = 0.2;
/// The share of the predicted decrease that a step must achieve.
const ACCEPTANCE: f64 = 1e-4;

/// Whether a coordinate has moved by more than rounding on the scale of 10.
fn moved(from: f64, to: f64) -> bool {
    10.0 + from != 10.0 + to
}

/// The lower triangle of the approximate inverse Hessian, by rows.
struct Metric(Vec<Vec<f64>>);

impl Metric {
    fn new(order: usize) -> Self {
        Self((1..=order).map(|length| vec![0.0; length]).collect())
    }

    fn reset_to_identity(&mut self) {
        for (i, row) in self.0.iter_mut().enumerate() {
            row.fill(0.0);
            row[i] = 1.0;
        }
    }

    fn multiply(&self, x: &[f64], product: &mut [f64]) {
        for (i, row) in self.0.iter().enumerate() {
            product[i] = dot(row, x);
            product[..i].iter_mut().zip(row).for_each(|(sum, element)| *sum += element * x[i]);
        }
    }

    /// The BFGS update. Returns false if it would lose positive definiteness. `image` is scratch space.
    fn update(&mut self, step: &[f64], change: &[f64], image: &mut [f64]) -> bool {
        let curvature = dot(step, change);
        if curvature > 0.0 {
            self.multiply(change, image);
            let weight = 1.0 + dot(image, change) / curvature;
            for (i, row) in self.0.iter_mut().enumerate() {
                for (j, element) in row.iter_mut().enumerate() {
                    *element += (weight * step[i] * step[j] - step[j] * image[i] - step[i] * image[j]) / curvature;
                }
            }
        }
        curvature > 0.0
    }
}

/// Varies the coordinates listed in `free`, and traces every `report` iterations.
pub fn variable_metric(
    f: &dyn Objective,
    x: &mut [f64],
    free: &[usize],
    stop: Stopping,
    report: i32,
) -> Result<Outcome> {
    let mut outcome = Outcome { value: f.value(x)?, evaluations: 1, gradients: 1, failure: 0 };
    if stop.iterations == 0 {
        return Ok(outcome);
    }
    if report <= 0 {
        bail!("REPORT must be > 0 (method = \"BFGS\")");
    }
    if !outcome.value.is_finite() {
        bail!("initial value in 'vmmin' is not finite");
    }
    f.trace(format_args!("initial  value {:.6} \n", outcome.value))?;
    let gather = |all: &[f64], part: &mut [f64]| part.iter_mut().zip(free).for_each(|(slot, &i)| *slot = all[i]);
    let [mut origin, mut old_gradient, mut direction, mut image] = std::array::from_fn(|_| vec![0.0; free.len()]);
    let mut gradient = vec![0.0; x.len()];
    f.gradient(x, &mut gradient)?;
    let (mut value, mut iteration, mut restarted_at) = (outcome.value, 1, 1);
    let mut metric = Metric::new(free.len());
    loop {
        let is_fresh = restarted_at == outcome.gradients;
        if is_fresh {
            metric.reset_to_identity();
        }
        gather(x, &mut origin);
        gather(&gradient, &mut old_gradient);
        metric.multiply(&old_gradient, &mut direction);
        direction.iter_mut().for_each(|d| *d = -*d);
        let slope = dot(&direction, &old_gradient);
        let (mut length, mut progressed) = (1.0, false);
        if slope < 0.0 {
            loop {
                free.iter().enumerate().for_each(|(k, &i)| x[i] = origin[k] + length * direction[k]);
                progressed = free.iter().zip(&origin).any(|(&i, &from)| moved(from, x[i]));
                if !progressed {
                    break;
                }
                value = f.value(x)?;
                outcome.evaluations += 1;
                if value.is_finite() && value <= outcome.value + slope * length * ACCEPTANCE {
                    break;
                }
                length *= STEP_REDUCTION;
            }
            let threshold = stop.relative * (outcome.value.abs() + stop.relative);
            let enough = value > stop.absolute && (value - outcome.value).abs() > threshold;
            progressed &= enough;
            if progressed || !enough {
                outcome.value = value;
            }
        }
        let mut keeps_metric = false;
        if progressed {
            f.gradient(x, &mut gradient)?;
            outcome.gradients += 1;
            iteration += 1;
            let (step, change) = (&mut direction, &mut old_gradient);
            step.iter_mut().for_each(|d| *d *= length);
            change.iter_mut().zip(free).for_each(|(old, &i)| *old = gradient[i] - *old);
            keeps_metric = metric.update(step, change, &mut image);
        }
        if iteration % report == 0 {
            f.trace(format_args!("iter{iteration:4} value {value:.6}\n"))?;
        }
        if iteration >= stop.iterations || (is_fresh && !progressed) {
            break;
        }
        if !keeps_metric || outcome.gradients - restarted_at > 2 * free.len() as i32 {
            restarted_at = outcome.gradients;
        }
    }
    outcome.failure = i32::from(iteration >= stop.iterations);
    f.trace(format_args!("final  value {:.6} \n", outcome.value))?;
    match outcome.failure {
        0 => f.trace(format_args!("converged\n"))?,
        _ => f.trace(format_args!("stopped after {iteration} iterations\n"))?,
    }
    Ok(outcome)
}

#[derive(Clone, Copy, Debug)]
pub enum Conjugacy {
    FletcherReeves,
    PolakRibiere,
    BealeSorenson,
}

impl Conjugacy {
    /// The numerator and denominator of the old direction's weight in the new one.
    fn weight(self, gradient: &[f64], previous: &[f64], direction: &[f64]) -> (f64, f64) {
        let change: Vec<f64> = gradient.iter().zip(previous).map(|(new, old)| new - old).collect();
        match self {
            Self::FletcherReeves => (dot(gradient, gradient), dot(previous, previous)),
            Self::PolakRibiere => (dot(gradient, &change), dot(previous, previous)),
            Self::BealeSorenson => (dot(gradient, &change), dot(direction, &change)),
        }
    }
}

/// Searches from `x`, and leaves in `best` the last point whose gradient was taken.
pub fn conjugate_gradient(
    f: &dyn Objective,
    x: &mut [f64],
    best: &mut [f64],
    conjugacy: Conjugacy,
    stop: Stopping,
) -> Result<Outcome> {
    let mut outcome = Outcome { value: f.value(x)?, evaluations: 1, gradients: 1, failure: 0 };
    best.copy_from_slice(x);
    if stop.iterations <= 0 {
        return Ok(outcome);
    }
    if !outcome.value.is_finite() {
        bail!("Function cannot be evaluated at initial parameters");
    }
    f.trace(format_args!("  Conjugate gradients function minimizer\nMethod: {conjugacy:?}\n"))?;
    let n = x.len();
    let tolerance = stop.relative * n as f64 * stop.relative.sqrt();
    let (mut value, mut gradient) = (outcome.value, vec![0.0; n]);
    outcome.gradients = 0;
    loop {
        let (mut direction, mut previous) = (vec![0.0; n], vec![0.0; n]);
        let (mut old_step, mut cycle, mut stalled) = (1f64, 0, false);
        while !stalled && cycle < n.max(1) {
            cycle += 1;
            outcome.gradients += 1;
            if outcome.gradients > stop.iterations {
                return Ok(Outcome { failure: 1, ..outcome });
            }
            f.trace(format_args!(" i {} {:.6}\n", outcome.evaluations, outcome.value))?;
            f.gradient(x, &mut gradient)?;
            best.copy_from_slice(x);
            let (numerator, denominator) = conjugacy.weight(&gradient, &previous, &direction);
            previous.copy_from_slice(&gradient);
            stalled = numerator <= tolerance || numerator.is_nan();
            if stalled {
                break;
            }
            let weight = if denominator > 0.0 { numerator / denominator } else { 1.0 };
            direction.iter_mut().zip(&gradient).for_each(|(d, g)| *d = *d * weight - g);
            let slope = dot(&direction, &gradient);
            let step_by = |x: &mut [f64], length: f64| {
                (0..n).for_each(|i| x[i] = best[i] + length * direction[i]);
                (0..n).any(|i| moved(best[i], x[i]))
            };
            let mut length = old_step;
            loop {
                stalled = !step_by(x, length);
                if stalled {
                    break;
                }
                value = f.value(x)?;
                outcome.evaluations += 1;
                if value.is_finite() && value <= outcome.value + slope * length * ACCEPTANCE {
                    outcome.value = value;
                    break;
                }
                length *= STEP_REDUCTION;
            }
            // Tries the minimum of a parabola along the direction.
            let bend = 2.0 * (value - outcome.value - slope * length);
            if !stalled && bend > 0.0 {
                step_by(x, -(slope * length * length / bend));
                value = f.value(x)?;
                outcome.evaluations += 1;
                if value < outcome.value {
                    outcome.value = value;
                } else {
                    step_by(x, length);
                }
            }
            old_step = (1.7 * length).min(1.0);
        }
        if cycle == 1 && (stalled || outcome.value <= stop.absolute) {
            return Ok(outcome);
        }
    }
}
