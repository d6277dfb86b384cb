//! Nelder and Mead's search, as Nash's algorithm 19.

use super::{Objective, Outcome, Stopping};
use crate::guard::Result;

#[derive(Clone, Copy)]
pub struct Factors {
    pub reflection: f64,
    pub contraction: f64,
    pub expansion: f64,
}

/// The start, and a step from it along each axis.
fn initial_vertices(start: &[f64]) -> Vec<Vec<f64>> {
    let step = start.iter().fold(0.0, |step, x| (0.1 * x.abs()).max(step));
    let step = if step == 0.0 { 0.1 } else { step };
    let mut vertices = vec![start.to_vec(); start.len() + 1];
    (0..start.len()).for_each(|i| vertices[i + 1][i] += step);
    vertices
}

fn size(vertices: &[Vec<f64>], centre: usize) -> f64 {
    vertices.iter().flat_map(|vertex| vertex.iter().zip(&vertices[centre])).map(|(x, c)| (x - c).abs()).sum()
}

/// `stop.iterations` limits evaluations.
pub fn nelder_mead(f: &dyn Objective, x: &mut [f64], factors: Factors, stop: Stopping) -> Result<Outcome> {
    let first = f.value(x)?;
    if stop.iterations <= 0 {
        return Ok(Outcome { value: first, ..Outcome::default() });
    }
    f.trace(format_args!("  Nelder-Mead direct search function minimizer\n"))?;
    if !first.is_finite() {
        bail!("function cannot be evaluated at initial parameters");
    }
    f.trace(format_args!("function value for initial parameters = {first:.6}\n"))?;
    let Factors { reflection, contraction, expansion } = factors;
    let (n, tolerance) = (x.len(), stop.relative * (first.abs() + stop.relative));
    let (mut vertices, mut values) = (initial_vertices(x), vec![first; n + 1]);
    let (mut old_size, mut low, mut stale, mut action) = (size(&vertices, 0), 0, true, "BUILD");
    let mut outcome = Outcome { evaluations: 1, ..Outcome::default() };
    let [mut centroid, mut reflected, mut trial] = std::array::from_fn(|_| vec![0.0; n]);
    while outcome.evaluations <= stop.iterations {
        let count = outcome.evaluations;
        let mut evaluate = |point: &[f64]| {
            outcome.evaluations += 1;
            x.copy_from_slice(point);
            f.finite_value(x)
        };
        let count = count + if stale { n as i32 } else { 0 };
        for j in (0..=n).filter(|&j| stale && j != low) {
            values[j] = evaluate(&vertices[j])?;
        }
        stale = false;
        let high = (0..=n).fold(low, |high, j| if values[j] > values[high] { j } else { high });
        low = (0..=n).fold(low, |low, j| if values[j] < values[low] { j } else { low });
        let (highest, lowest) = (values[high], values[low]);
        if highest <= lowest + tolerance || lowest <= stop.absolute {
            break;
        }
        f.trace(format_args!("{action:16}{count:4} {highest:.6} {lowest:.6}\n"))?;
        for (i, mean) in centroid.iter_mut().enumerate() {
            *mean = vertices.iter().fold(-vertices[high][i], |sum, vertex| sum + vertex[i]) / n as f64;
        }
        let blend = |blended: &mut [f64], weight: f64, point: &[f64], centroid_weight: f64| {
            blended.iter_mut().zip(point).zip(&centroid).for_each(|((b, p), c)| *b = weight * p + centroid_weight * c);
        };
        blend(&mut reflected, -reflection, &vertices[high], 1.0 + reflection);
        let at_reflected = evaluate(&reflected)?;
        if at_reflected < lowest {
            blend(&mut trial, expansion, &reflected, 1.0 - expansion);
            let at_expanded = evaluate(&trial)?;
            let better;
            (better, values[high], action) = if at_expanded < at_reflected {
                (&mut trial, at_expanded, "EXTENSION")
            } else {
                (&mut reflected, at_reflected, "REFLECTION")
            };
            std::mem::swap(&mut vertices[high], better);
            continue;
        }
        action = "HI-REDUCTION";
        if at_reflected < highest {
            std::mem::swap(&mut vertices[high], &mut reflected);
            (values[high], action) = (at_reflected, "LO-REDUCTION");
        }
        blend(&mut trial, 1.0 - contraction, &vertices[high], contraction);
        let at_contracted = evaluate(&trial)?;
        if at_contracted < values[high] {
            std::mem::swap(&mut vertices[high], &mut trial);
            values[high] = at_contracted;
        } else if at_reflected >= highest {
            let anchor = vertices[low].clone();
            for vertex in &mut vertices {
                vertex.iter_mut().zip(&anchor).for_each(|(x, a)| *x = contraction * (*x - a) + a);
            }
            let new_size = size(&vertices, low);
            if new_size >= old_size {
                outcome.failure = 10;
                break;
            }
            (old_size, stale, action) = (new_size, true, "SHRINK");
        }
    }
    f.trace(format_args!(
        "Exiting from Nelder Mead minimizer\n    {} function evaluations used\n",
        outcome.evaluations
    ))?;
    x.copy_from_slice(&vertices[low]);
    let failure = if outcome.evaluations > stop.iterations { 1 } else { outcome.failure };
    Ok(Outcome { value: values[low], failure, ..outcome })
}
