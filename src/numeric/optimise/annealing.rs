//! Simulated annealing with Bélisle's logarithmic cooling (1992).

use super::Objective;
use crate::guard::Result;

pub struct Schedule {
    pub evaluations: i32,
    pub per_temperature: i32,
    pub start_temperature: f64,
    /// Temperatures between two lines of trace, or 0.
    pub report: i32,
}

/// The sources of chance.
pub trait Chance {
    /// A candidate near `x`, with a spread of about `scale`.
    fn candidate(&self, x: &[f64], scale: f64) -> Result<Vec<f64>>;
    fn uniform(&self) -> f64;
}

/// Leaves the best point seen in `best`, and returns its value.
pub fn anneal(f: &dyn Objective, chance: &dyn Chance, best: &mut [f64], schedule: Schedule) -> Result<f64> {
    let mut least = f.finite_value(best)?;
    let (mut current, mut value, mut count) = (best.to_vec(), least, 1);
    f.trace(format_args!("sann objective function values\ninitial       value {least:.6}\n"))?;
    for stage in 1.. {
        if count >= schedule.evaluations || best.is_empty() {
            break;
        }
        let temperature = schedule.start_temperature / (f64::from(count) + 1.718_281_8).ln();
        for _ in 0..schedule.per_temperature.max(1).min(schedule.evaluations - count) {
            let mut candidate = chance.candidate(&current, 1.0 / schedule.start_temperature * temperature)?;
            let at_candidate = f.finite_value(&mut candidate)?;
            if at_candidate <= value || chance.uniform() < ((value - at_candidate) / temperature).exp() {
                (current, value) = (candidate, at_candidate);
                if value <= least {
                    best.copy_from_slice(&current);
                    least = value;
                }
            }
            count += 1;
        }
        if schedule.report > 0 && stage % schedule.report == 0 {
            f.trace(format_args!("iter {:8} value {least:.6}\n", count - 1))?;
        }
    }
    f.trace(format_args!("final         value {least:.6}\nsann stopped after {} iterations\n", count - 1))?;
    Ok(least)
}
