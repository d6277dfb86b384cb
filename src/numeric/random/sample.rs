//! Drawing positions, counted from 0, with and without replacement.

use super::{Generator, SampleKind};
use crate::numeric::sort::heap_sort_descending;

pub fn with_replacement(random: &mut Generator, population: f64, count: usize) -> Vec<usize> {
    (0..count).map(|_| random.index(population) as usize).collect()
}

pub fn without_replacement(random: &mut Generator, population: usize, count: usize) -> Vec<usize> {
    let mut left: Vec<usize> = (0..population).collect();
    (0..count).map(|_| left.swap_remove(random.index(left.len() as f64) as usize)).collect()
}

/// Redraws on a repeat, so it needs no list of a large population.
pub fn by_rejecting_repeats(random: &mut Generator, population: usize, count: usize) -> Vec<usize> {
    let mut seen = std::collections::HashSet::with_capacity(count);
    let draws = std::iter::repeat_with(|| random.index(population as f64) as usize);
    draws.filter(|&position| seen.insert(position)).take(count).collect()
}

/// Sorts probabilities so that searches end early, and gives their former positions.
fn likeliest_first(probabilities: &mut [f64]) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..probabilities.len()).collect();
    heap_sort_descending(probabilities, &mut positions);
    positions
}

/// `probabilities` sum to 1, here and below.
pub fn weighted_with_replacement(random: &mut Generator, mut probabilities: Vec<f64>, count: usize) -> Vec<usize> {
    let population = probabilities.len();
    if probabilities.iter().filter(|&&p| population as f64 * p > 0.1).count() > 200 {
        return by_aliases(random, &probabilities, count);
    }
    let positions = likeliest_first(&mut probabilities);
    for i in 1..population {
        probabilities[i] += probabilities[i - 1];
    }
    let cumulative = &probabilities[..population - 1];
    let draws = std::iter::repeat_with(|| random.uniform()).take(count);
    draws.map(|u| positions[cumulative.partition_point(|&p| p < u)]).collect()
}

pub fn weighted_without_replacement(random: &mut Generator, mut probabilities: Vec<f64>, count: usize) -> Vec<usize> {
    let mut positions = likeliest_first(&mut probabilities);
    let mut total = 1.0;
    let draw = |_| {
        let (target, mut mass) = (total * random.uniform(), 0.0);
        let reached = probabilities.iter().position(|p| {
            mass += p;
            target <= mass
        });
        let chosen = reached.unwrap_or(probabilities.len() - 1);
        total -= probabilities.remove(chosen);
        positions.remove(chosen)
    };
    (0..count).map(draw).collect()
}

/// Walker's alias method, with the table built as in Ripley's Stochastic Simulation (1987).
fn by_aliases(random: &mut Generator, probabilities: &[f64], count: usize) -> Vec<usize> {
    let population = probabilities.len();
    let mut shares: Vec<f64> = probabilities.iter().map(|p| p * population as f64).collect();
    let (mut queue, rich): (Vec<usize>, Vec<usize>) = (0..population).partition(|&i| shares[i] < 1.0);
    let mut donor = queue.len();
    queue.extend(rich.iter().rev());
    let mut aliases: Vec<usize> = (0..population).collect();
    if donor > 0 {
        for &poor in &queue[..population - 1] {
            let Some(&rich) = queue.get(donor) else { break };
            aliases[poor] = rich;
            shares[rich] += shares[poor] - 1.0;
            donor += usize::from(shares[rich] < 1.0);
        }
    }
    let draw = |_| {
        let (cell, keeps) = if random.sample_kind == SampleKind::Rounding {
            let point = random.uniform() * population as f64;
            (point as usize, point < shares[point as usize] + point.floor())
        } else {
            let cell = random.index(population as f64) as usize;
            (cell, random.uniform() < shares[cell])
        };
        if keeps { cell } else { aliases[cell] }
    };
    (0..count).map(draw).collect()
}
