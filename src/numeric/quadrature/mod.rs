//! Adaptive integration with extrapolation: QAGS and QAGI of QUADPACK (Piessens, de Doncker, Überhuber and Kahaner,
//! 1983).

#![forbid(unsafe_code)]

mod epsilon;
mod rules;

pub use rules::Integrand;

use crate::guard::Result;
use rules::{Estimate, Rule};

#[derive(Clone, Copy)]
pub struct Goal {
    pub absolute: f64,
    pub relative: f64,
    pub most_pieces: usize,
}

impl Goal {
    fn bound(self, area: f64) -> f64 {
        self.absolute.max(self.relative * area.abs())
    }
}

/// The values are QUADPACK's codes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trouble {
    TooManyPieces = 1,
    Roundoff = 2,
    BadIntegrand = 3,
    ExtrapolationRoundoff = 4,
    Divergent = 5,
    InvalidInput = 6,
}

#[derive(Clone, Copy)]
pub struct Piece {
    pub from: f64,
    pub to: f64,
    pub area: f64,
    pub error: f64,
}

#[derive(Default)]
pub struct Integral {
    pub value: f64,
    pub error: f64,
    pub trouble: Option<Trouble>,
    pub evaluations: usize,
    pub pieces: Vec<Piece>,
    /// Positions in `pieces`, by decreasing error.
    pub order: Vec<usize>,
}

pub fn over_interval(f: Integrand, from: f64, to: f64, goal: Goal) -> Result<Integral> {
    Bisection::run(&rules::POINTS_21, f, from, to, goal)
}

/// Integrates from `bound` to infinity for a `direction` of 1, from minus infinity for -1, and everywhere for 2.
pub fn to_infinity(f: Integrand, bound: f64, direction: i32, goal: Goal) -> Result<Integral> {
    let (both, sign) = (direction == 2, f64::from(direction.min(1)));
    let mapped = |points: &mut [f64]| {
        let mut values: Vec<f64> =
            points.iter().map(|t| if both { 0.0 } else { bound } + sign * (1.0 - t) / t).collect();
        let mut mirrored: Vec<f64> = values.iter().map(|x| -x).collect();
        f(&mut values)?;
        if both {
            f(&mut mirrored)?;
            values.iter_mut().zip(mirrored).for_each(|(value, mirrored)| *value += mirrored);
        }
        points.iter_mut().zip(values).for_each(|(t, value)| *t = value / *t / *t);
        Ok(())
    };
    let mut integral = Bisection::run(&rules::POINTS_15, &mapped, 0.0, 1.0, goal)?;
    integral.evaluations *= 1 + usize::from(both);
    Ok(integral)
}

struct Bisection<'a> {
    rule: &'a Rule,
    f: Integrand<'a>,
    goal: Goal,
    /// Its value and error are the best found by extrapolation.
    result: Integral,
    area: f64,
    total_error: f64,
    /// The place in `result.order` of the piece to halve next.
    next: usize,
    /// Whether only the wider pieces are being refined, before an extrapolation.
    refining_wide: bool,
    /// Halvings that gained nothing, outside and inside such refinement, and those that lost accuracy.
    futile: [usize; 3],
}

impl<'a> Bisection<'a> {
    fn run(rule: &'a Rule, f: Integrand<'a>, from: f64, to: f64, goal: Goal) -> Result<Integral> {
        if goal.most_pieces == 0 || (goal.absolute <= 0.0 && goal.relative < 50.0 * f64::EPSILON) {
            return Ok(Integral { trouble: Some(Trouble::InvalidInput), ..Integral::default() });
        }
        let whole = rule.apply(f, from, to)?;
        let Estimate { area, error, .. } = whole;
        let mut result = Integral { value: area, error, order: vec![0], ..Integral::default() };
        result.pieces.push(Piece { from, to, area, error });
        if goal.most_pieces == 1 {
            result.trouble = Some(Trouble::TooManyPieces);
        } else if error <= 100.0 * f64::EPSILON * whole.magnitude && error > goal.bound(area) {
            result.trouble = Some(Trouble::Roundoff);
        } else if !(error <= goal.bound(area) && error != whole.variation || error == 0.0) {
            result.error = f64::MAX;
            let mut state =
                Self { rule, f, goal, result, area, total_error: error, next: 0, refining_wide: false, futile: [0; 3] };
            if !state.refine(whole, (to - from).abs())? {
                state.result.value = state.result.pieces.iter().map(|piece| piece.area).sum();
                state.result.error = state.total_error;
            }
            result = state.result;
        }
        result.evaluations = rule.points() * (2 * result.pieces.len() - 1);
        Ok(result)
    }

    /// Halves the next piece. Returns its error, the sum of the halves' errors, and their width.
    fn halve(&mut self) -> Result<(f64, f64, f64)> {
        let Integral { pieces, order, trouble, .. } = &mut self.result;
        let position = order.remove(self.next);
        let old = pieces[position];
        let middle = 0.5 * (old.from + old.to);
        let (left, right) = (self.rule.apply(self.f, old.from, middle)?, self.rule.apply(self.f, middle, old.to)?);
        let (area, error) = (left.area + right.area, left.error + right.error);
        self.total_error = self.total_error + error - old.error;
        self.area = self.area + area - old.area;
        if left.variation != left.error && right.variation != right.error {
            let no_gain = (old.area - area).abs() <= 1e-5 * area.abs() && error >= 0.99 * old.error;
            self.futile[usize::from(self.refining_wide)] += usize::from(no_gain);
            self.futile[2] += usize::from(pieces.len() >= 10 && error > old.error);
        }
        if old.from.abs().max(old.to.abs()) <= (1.0 + 100.0 * f64::EPSILON) * (middle.abs() + 1e3 * f64::MIN_POSITIVE) {
            *trouble = Some(Trouble::BadIntegrand);
        } else if pieces.len() + 1 == self.goal.most_pieces {
            *trouble = Some(Trouble::TooManyPieces);
        } else if self.futile[0] + self.futile[1] >= 10 || self.futile[2] >= 20 {
            *trouble = Some(Trouble::Roundoff);
        }
        let left = Piece { to: middle, area: left.area, error: left.error, ..old };
        let right = Piece { from: middle, area: right.area, error: right.error, ..old };
        let (worse, better) = if right.error > left.error { (right, left) } else { (left, right) };
        pieces[position] = worse;
        pieces.push(better);
        self.next = self.next.min(order.partition_point(|&k| pieces[k].error >= worse.error));
        let worse_at = self.next + order[self.next..].partition_point(|&k| pieces[k].error > worse.error);
        order.insert(worse_at, position);
        let better_at = order.partition_point(|&k| pieces[k].error > better.error).max(worse_at + 1);
        order.insert(better_at, pieces.len() - 1);
        Ok((old.error, error, (middle - old.from).abs()))
    }

    /// Returns whether the extrapolated value is to be preferred to the sum of the pieces.
    fn refine(&mut self, whole: Estimate, width: f64) -> Result<bool> {
        let (mut table, mut narrow) = (epsilon::Table::new(0.0, 0.0), 0.375 * width);
        let (mut wide_error, mut wanted, mut correction, mut stale_rounds) = (0.0, 0.0, 0.0, 0);
        loop {
            let (old_error, new_error, half_width) = self.halve()?;
            let count = self.result.pieces.len();
            if self.total_error <= self.goal.bound(self.area) {
                return Ok(false);
            } else if self.result.trouble.is_some() {
                break;
            } else if count == 2 {
                table = epsilon::Table::new(whole.area, self.area);
                (wide_error, wanted) = (self.total_error, self.goal.bound(self.area));
                continue;
            } else if table.length == 1 {
                continue;
            }
            wide_error = wide_error - old_error + if half_width > narrow { new_error } else { 0.0 };
            let Integral { pieces, order, .. } = &self.result;
            let is_wide = |place: usize| (pieces[order[place]].to - pieces[order[place]].from).abs() > narrow;
            if !self.refining_wide {
                if is_wide(self.next) {
                    continue;
                }
                (self.refining_wide, self.next) = (true, 1);
            }
            if self.futile[1] < 5 && wide_error > wanted {
                let limit = self.goal.most_pieces;
                let reachable = if count > limit / 2 + 2 { limit + 3 - count } else { count };
                if let Some(place) = (self.next..reachable).find(|&place| is_wide(place)) {
                    self.next = place;
                    continue;
                }
            }
            let (value, error) = table.extend(self.area);
            stale_rounds += 1;
            if stale_rounds > 5 && self.result.error < 1e-3 * self.total_error {
                self.result.trouble = Some(Trouble::ExtrapolationRoundoff);
            }
            if error < self.result.error {
                (self.result.value, self.result.error) = (value, error);
                (stale_rounds, correction, wanted) = (0, wide_error, self.goal.bound(value));
                if error <= wanted {
                    break;
                }
            }
            if self.result.trouble.is_some() {
                break;
            }
            (self.next, self.refining_wide, narrow, wide_error) = (0, false, 0.5 * narrow, self.total_error);
        }
        Ok(self.result.error != f64::MAX && self.trusts_extrapolation(whole, correction))
    }

    fn trusts_extrapolation(&mut self, whole: Estimate, correction: f64) -> bool {
        let (result, area) = (&mut self.result, self.area);
        if self.futile[1] >= 5 {
            result.error += correction;
            result.trouble = result.trouble.or(Some(Trouble::Roundoff));
        }
        if result.trouble.is_some() {
            let (size, sum_size) = if result.value != 0.0 && area != 0.0 { (result.value, area) } else { (1.0, 1.0) };
            if result.error / size.abs() > self.total_error / sum_size.abs() {
                return false;
            } else if area == 0.0 {
                return true;
            }
        }
        let changes_sign = whole.area.abs() < (1.0 - 50.0 * f64::EPSILON) * whole.magnitude;
        let cancels = changes_sign && result.value.abs().max(area.abs()) <= 0.01 * whole.magnitude;
        if !cancels && (!(0.01..=100.0).contains(&(result.value / area)) || self.total_error > area.abs()) {
            result.trouble = Some(Trouble::Divergent);
        }
        true
    }
}
