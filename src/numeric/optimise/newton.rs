//! Newton's and the secant method with a line search or a trust region, after Schnabel, Koontz and Weiss (1985).

use super::differences::Differences;
use super::hessian::Factor;
use super::trust::{Model, Region};
use super::{Objective, dot};
use crate::guard::Result;

type Report<'a> = dyn Fn(i32, &Point, &[f64]) -> Result<()> + 'a;

#[derive(Clone, Copy, PartialEq)]
pub enum Derivative {
    Numerical,
    Analytic { checked: bool },
}

pub struct Settings<'a> {
    /// The typical size of each coordinate, which is positive.
    pub typical: &'a [f64],
    pub typical_value: f64,
    pub digits: i32,
    pub iterations: i32,
    pub gradient: Derivative,
    /// `None` for secant updates.
    pub hessian: Option<Derivative>,
    pub gradient_tolerance: f64,
    pub step_tolerance: f64,
    pub longest_step: f64,
    /// `None` for a line search.
    pub region: Option<Region>,
}

/// The values are `nlm`'s codes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    SmallGradient = 1,
    SmallStep = 2,
    NoLowerPoint = 3,
    IterationLimit = 4,
    Unbounded = 5,
    WrongGradient = -21,
    WrongHessian = -22,
}

#[derive(Clone)]
pub struct Point {
    pub x: Vec<f64>,
    pub value: f64,
    pub gradient: Vec<f64>,
}

pub struct Search<'a> {
    f: &'a dyn Objective,
    settings: Settings<'a>,
    differences: Differences<'a>,
    scales: Vec<f64>,
    /// Forward differences have failed to give a direction of descent.
    central: bool,
    pub iteration: i32,
}

impl<'a> Search<'a> {
    pub fn new(f: &'a dyn Objective, settings: Settings<'a>) -> Self {
        let noise = 10f64.powf(-f64::from(settings.digits)).max(f64::EPSILON);
        let differences = Differences { f, typical: settings.typical, noise };
        let scales = settings.typical.iter().map(|size| 1.0 / size).collect();
        Self { f, settings, differences, scales, central: false, iteration: 0 }
    }

    /// Calls `report` with the iteration, point and step, at the start and after each step but the last.
    pub fn run(&mut self, start: Vec<f64>, report: &Report) -> Result<(Point, Ending)> {
        let mut here = Point { x: start, value: 0.0, gradient: Vec::new() };
        here.value = self.f.value(&mut here.x)?;
        self.take_gradient(&mut here)?;
        if self.settings.gradient == (Derivative::Analytic { checked: true }) && !self.gradient_is_right(&mut here)? {
            return Ok((here, Ending::WrongGradient));
        }
        if self.is_stationary(&here) {
            return Ok((here, Ending::SmallGradient));
        }
        if self.settings.hessian == Some(Derivative::Analytic { checked: true }) && !self.hessian_is_right(&mut here)? {
            return Ok((here, Ending::WrongHessian));
        }
        report(0, &here, &vec![0.0; here.x.len()])?;
        let (mut factor, mut long_steps) = (Factor::diagonal(self.scales.iter().copied()), 0);
        loop {
            self.iteration += 1;
            if let Some(source) = self.settings.hessian {
                factor = Factor::of_perturbed(self.hessian(&mut here, source)?, &self.scales);
            }
            let mut found = self.advance(&here, &factor)?;
            if found.is_none() && self.settings.gradient == Derivative::Numerical && !self.central {
                self.central = true;
                self.take_gradient(&mut here)?;
                found = self.advance(&here, &factor)?;
            }
            let Some((mut next, was_longest)) = found else { return Ok((here, Ending::NoLowerPoint)) };
            self.take_gradient(&mut next)?;
            let step: Vec<f64> = next.x.iter().zip(&here.x).map(|(to, from)| to - from).collect();
            long_steps = if was_longest { long_steps + 1 } else { 0 };
            let endings = [
                (self.is_stationary(&next), Ending::SmallGradient),
                (self.relative_length(&step, &next.x) <= self.settings.step_tolerance, Ending::SmallStep),
                (self.iteration >= self.settings.iterations, Ending::IterationLimit),
                (long_steps >= 5, Ending::Unbounded),
            ];
            if let Some((_, ending)) = endings.into_iter().find(|(reached, _)| *reached) {
                return Ok((next, ending));
            }
            if self.settings.hessian.is_none() {
                let noise = self.differences.noise;
                let noise = if self.settings.gradient == Derivative::Numerical { noise.sqrt() } else { noise };
                factor.update(&step, &here.gradient, &next.gradient, noise);
            }
            report(self.iteration, &next, &step)?;
            here = next;
        }
    }

    fn size(&self, x: &[f64], i: usize) -> f64 {
        x[i].abs().max(self.settings.typical[i])
    }

    fn relative_length(&self, step: &[f64], x: &[f64]) -> f64 {
        (0..x.len()).fold(0.0, |longest, i| (step[i].abs() / self.size(x, i)).max(longest))
    }

    fn is_stationary(&self, point: &Point) -> bool {
        let size = point.value.abs().max(self.settings.typical_value);
        let relative = |i: usize| point.gradient[i].abs() * self.size(&point.x, i) / size;
        (0..point.x.len()).all(|i| relative(i) <= self.settings.gradient_tolerance)
    }

    fn take_gradient(&self, point: &mut Point) -> Result<()> {
        point.gradient = match self.settings.gradient {
            Derivative::Numerical if self.central => self.differences.central_gradient(&mut point.x)?,
            Derivative::Numerical => self.differences.forward_gradient(&mut point.x, point.value)?,
            Derivative::Analytic { .. } => {
                let mut gradient = vec![0.0; point.x.len()];
                self.f.gradient(&mut point.x, &mut gradient)?;
                gradient
            }
        };
        Ok(())
    }

    fn hessian(&self, point: &mut Point, source: Derivative) -> Result<Vec<f64>> {
        match (source, self.settings.gradient) {
            (Derivative::Analytic { .. }, _) => {
                let mut hessian = vec![0.0; point.x.len().pow(2)];
                self.f.hessian(&mut point.x, &mut hessian).map(|()| hessian)
            }
            (_, Derivative::Numerical) => self.differences.hessian_from_values(&mut point.x, point.value),
            _ => self.differences.hessian_from_gradients(&mut point.x, &point.gradient),
        }
    }

    fn is_close(&self, analytic: f64, numerical: f64, natural_size: f64) -> bool {
        (analytic - numerical).abs() <= analytic.abs().max(natural_size) * self.differences.noise.sqrt().max(0.1)
    }

    fn gradient_is_right(&self, point: &mut Point) -> Result<bool> {
        let numerical = self.differences.forward_gradient(&mut point.x, point.value)?;
        let size = point.value.abs().max(self.settings.typical_value);
        Ok((0..numerical.len()).all(|i| self.is_close(point.gradient[i], numerical[i], size / self.size(&point.x, i))))
    }

    fn hessian_is_right(&self, point: &mut Point) -> Result<bool> {
        let numerical = self.hessian(point, Derivative::Numerical)?;
        let analytic = self.hessian(point, Derivative::Analytic { checked: false })?;
        let n = point.x.len();
        Ok((0..n).flat_map(|j| (j..n).map(move |i| (i, j))).all(|(i, j)| {
            let size = point.gradient[j].abs().max(1.0) / self.size(&point.x, j);
            (analytic[i + j * n] - numerical[i + j * n]).abs() <= point.gradient[i].abs().max(size) * 0.1
                || self.is_close(analytic[i + j * n], numerical[i + j * n], size)
        }))
    }

    /// A lower point, and whether the step to it was the longest allowed.
    fn advance(&mut self, from: &Point, factor: &Factor) -> Result<Option<(Point, bool)>> {
        let mut step: Vec<f64> = from.gradient.iter().map(|g| -g).collect();
        factor.solve(&mut step);
        let Some(mut region) = self.settings.region else { return self.line_search(from, step) };
        let model = Model { from, factor, scales: &self.scales, newton_step: &step };
        let is_negligible = |step: &[f64]| self.relative_length(step, &from.x) <= self.settings.step_tolerance;
        let found = region.advance(self.f, &model, self.settings.longest_step, &is_negligible)?;
        if found.is_some() {
            self.settings.region = Some(region);
        }
        Ok(found)
    }

    /// Backtracks along the Newton step by quadratic, then cubic, interpolation (algorithm A6.3.1).
    fn line_search(&self, from: &Point, mut step: Vec<f64>) -> Result<Option<(Point, bool)>> {
        let longest = self.settings.longest_step;
        let length = step.iter().zip(&self.scales).map(|(p, scale)| scale * scale * p * p).sum::<f64>().sqrt();
        if length > longest {
            step.iter_mut().for_each(|p| *p *= longest / length);
        }
        let slope = dot(&from.gradient, &step);
        let least_share = self.settings.step_tolerance / self.relative_length(&step, &from.x);
        let (mut share, mut previous) = (1.0, None);
        loop {
            let mut x: Vec<f64> = from.x.iter().zip(&step).map(|(x, p)| x + share * p).collect();
            let value = self.f.value(&mut x)?;
            if value <= from.value + slope * 1e-4 * share {
                return Ok(Some((Point { x, value, gradient: Vec::new() }, share == 1.0 && length > 0.99 * longest)));
            }
            if share < least_share || share == 0.0 {
                return Ok(None);
            }
            if value >= f64::MAX || value.is_nan() {
                (share, previous) = (share * 0.1, None);
                continue;
            }
            let excess = value - from.value - share * slope;
            let proposal = match previous.replace((share, excess)) {
                None => -share * slope / (((value - from.value) / share - slope) * 2.0),
                Some((old_share, old_excess)) => {
                    let (new, old) = (excess / (share * share), old_excess / (old_share * old_share));
                    let spread = 1.0 / (share - old_share);
                    let (cubic, quadratic) = (3.0 * spread * (new - old), spread * (old * share - new * old_share));
                    let discriminant = quadratic * quadratic - cubic * slope;
                    let root = discriminant.sqrt().copysign(cubic);
                    let root = if discriminant > quadratic * quadratic { root } else { -root };
                    ((root - quadratic) / cubic).min(share * 0.5)
                }
            };
            share = proposal.max(share * 0.1);
        }
    }
}
