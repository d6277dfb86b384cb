//! Steps within a trust region: Dennis and Schnabel's algorithms A6.4.1 to A6.4.5.

use super::hessian::Factor;
use super::newton::Point;
use super::{Objective, dot};
use crate::guard::Result;

#[derive(Clone, Copy, PartialEq)]
pub enum Curve {
    DoubleDogleg,
    /// Moré and Hebden's locally constrained optimal step.
    Hook,
}

#[derive(Clone, Copy)]
pub struct Region {
    pub curve: Curve,
    /// `None` starts from the length of the Cauchy step.
    pub radius: Option<f64>,
}

/// The quadratic model about a point.
pub struct Model<'a> {
    pub from: &'a Point,
    pub factor: &'a Factor,
    pub scales: &'a [f64],
    pub newton_step: &'a [f64],
}

impl Model<'_> {
    fn length(&self, step: &[f64]) -> f64 {
        step.iter().zip(self.scales).map(|(step, scale)| (step * scale).powi(2)).sum::<f64>().sqrt()
    }

    /// The minimum along the direction of steepest descent.
    fn cauchy_step(&self) -> Vec<f64> {
        let descent: Vec<f64> =
            self.from.gradient.iter().zip(self.scales).map(|(g, scale)| -g / (scale * scale)).collect();
        let share = -dot(&self.from.gradient, &descent) / self.factor.quadratic_form(&descent);
        descent.iter().map(|d| share * d).collect()
    }

    fn dogleg(&self, radius: f64) -> Vec<f64> {
        let (cauchy, newton) = (self.cauchy_step(), self.newton_step);
        let bias = 0.2 + 0.8 * dot(&self.from.gradient, &cauchy) / dot(&self.from.gradient, newton);
        let shortened = |step: &[f64]| step.iter().map(|s| s * radius / self.length(step)).collect();
        if bias * self.length(newton) <= radius {
            return shortened(newton);
        } else if self.length(&cauchy) >= radius {
            return shortened(&cauchy);
        }
        let leg: Vec<f64> = newton.iter().zip(&cauchy).map(|(n, c)| bias * n - c).collect();
        let along: f64 = (0..leg.len()).map(|i| leg[i] * cauchy[i] * self.scales[i].powi(2)).sum();
        let squared = self.length(&leg).powi(2);
        let share =
            ((along * along - squared * (self.length(&cauchy).powi(2) - radius * radius)).sqrt() - along) / squared;
        cauchy.iter().zip(leg).map(|(c, leg)| c + share * leg).collect()
    }

    /// Adds to the Hessian's diagonal until the step is about as long as the radius.
    fn hook(&self, radius: f64) -> Vec<f64> {
        let (mut step, mut damping, mut damped) = (self.newton_step.to_vec(), 0.0, None);
        // Newton's method on the reciprocal of the length rises to its root in a few steps.
        for _ in 0..50 {
            let length = self.length(&step);
            if length <= 1.5 * radius {
                break;
            }
            let weighted: Vec<f64> = step.iter().zip(self.scales).map(|(s, scale)| s * scale * scale).collect();
            let mut solved = weighted.clone();
            damped.as_ref().unwrap_or(self.factor).solve(&mut solved);
            damping += (length - radius) / radius * length * length / dot(&weighted, &solved);
            step = self.from.gradient.iter().map(|g| -g).collect();
            damped.insert(self.factor.damped(damping, self.scales)).solve(&mut step);
        }
        step
    }
}

impl Region {
    /// Finds a lower point and adjusts the radius, unless the step becomes negligible first.
    /// Also says whether the step was the longest allowed.
    pub fn advance(
        &mut self,
        f: &dyn Objective,
        model: &Model,
        longest: f64,
        is_negligible: &dyn Fn(&[f64]) -> bool,
    ) -> Result<Option<(Point, bool)>> {
        let (from, newton_length) = (model.from, model.length(model.newton_step));
        let radius = self.radius.get_or_insert_with(|| model.length(&model.cauchy_step()));
        *radius = radius.min(longest);
        let (mut before_doubling, mut has_shrunk) = (None::<Point>, false);
        loop {
            let is_newton = newton_length <= *radius * if self.curve == Curve::Hook { 1.5 } else { 1.0 };
            *radius = radius.min(newton_length);
            let step = match self.curve {
                _ if is_newton => model.newton_step.to_vec(),
                Curve::DoubleDogleg => model.dogleg(*radius),
                Curve::Hook => model.hook(*radius),
            };
            let mut x: Vec<f64> = from.x.iter().zip(&step).map(|(x, step)| x + step).collect();
            let value = f.finite_value(&mut x)?;
            let (change, slope) = (value - from.value, dot(&from.gradient, &step));
            let (point, is_enough) = (Point { x, value, gradient: Vec::new() }, change <= 1e-4 * slope);
            if let Some(earlier) = before_doubling.take().filter(|earlier| value >= earlier.value || !is_enough) {
                *radius *= 0.5;
                return Ok(Some((earlier, false)));
            } else if !is_enough && is_negligible(&step) {
                return Ok(None);
            } else if !is_enough {
                (*radius, has_shrunk) = (*radius * (-slope / (2.0 * (change - slope))).clamp(0.1, 0.5), true);
                continue;
            }
            let (predicted, is_longest) = (slope + model.factor.quadratic_form(&step) / 2.0, *radius > 0.99 * longest);
            let tries_further =
                !has_shrunk && !is_newton && !is_longest && (predicted - change).abs() <= 0.1 * change.abs();
            if change >= 0.1 * predicted {
                *radius *= 0.5;
            } else if change <= 0.75 * predicted {
                *radius = longest.min(2.0 * *radius);
            }
            if !tries_further {
                return Ok(Some((point, is_longest)));
            }
            before_doubling = Some(point);
        }
    }
}
