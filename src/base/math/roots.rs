//! The zeros of a complex polynomial, by the three stages of Jenkins and Traub (CACM algorithm 419).
//!
//! Coefficients run from the highest power down.

use crate::base::prelude::*;
use crate::heap::Complex;
use crate::numeric::complex::ZERO;
use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

pub const TABLE: &[Builtin] = &[pure_function("polyroot", "z", polyroot)];

/// Bounds on the relative errors of a complex sum and product.
const SUM_ERROR: f64 = f64::EPSILON;
const PRODUCT_ERROR: f64 = 2.0 * SQRT_2 * f64::EPSILON;

fn polyroot(h: &Heap, args: &Args) -> Result<Sexp> {
    let given = h.coerce(args.first()?, Type::Complex)?.complexes();
    if given.iter().any(|z| !z.r.is_finite() || !z.i.is_finite()) {
        bail!("invalid polynomial coefficient");
    }
    let coefficients = given.iter().rev().copied().skip_while(|&z| is_zero(z)).collect();
    let found = zeros(coefficients).ok_or_else(|| error!("root finding failed in 'polyroot'"))?;
    Ok(h.collect_vector(Type::Complex, found))
}

fn is_zero(z: Complex) -> bool {
    z.r == 0.0 && z.i == 0.0
}

/// Horner's partial sums: the quotient by `x - at`, followed by the value there.
fn horner(coefficients: &[Complex], at: Complex) -> (Vec<Complex>, Complex) {
    let mut value = ZERO;
    let sums = coefficients.iter().map(|&coefficient| (value = value * at + coefficient, value).1).collect();
    (sums, value)
}

fn zeros(mut p: Vec<Complex>) -> Option<Vec<Complex>> {
    let mut found = Vec::new();
    while p.len() > 1 && p.pop_if(|last| is_zero(*last)).is_some() {
        found.push(ZERO);
    }
    // A power of two changes no digit, and keeps the values far from overflow and underflow.
    let exponents = || p.iter().filter(|&&z| !is_zero(z)).map(|z| z.modulus().log2());
    let middle = (exponents().fold(f64::MIN, f64::max) + exponents().fold(f64::MAX, f64::min)) / 2.0;
    let scale = (-middle.round().max(-1000.0)).exp2();
    p.iter_mut().for_each(|z| *z = z.scale(scale));
    let (sine, cosine) = 94f64.to_radians().sin_cos();
    let mut direction = Complex::new(FRAC_1_SQRT_2, -FRAC_1_SQRT_2);
    while p.len() > 2 {
        let radius = least_modulus(&p);
        let attempt = |number: usize| {
            direction = direction * Complex::new(cosine, sine);
            Search::new(&p, direction.scale(radius)).with_fixed_shift(10 * (number % 9 + 1))
        };
        let zero = (0..18).find_map(attempt)?;
        found.push(zero);
        p = horner(&p, zero).0;
        p.pop();
    }
    if let [leading, constant] = p[..] {
        found.push(-constant / leading);
    }
    Some(found)
}

/// Cauchy's lower bound on the moduli of the zeros, to two digits.
fn least_modulus(p: &[Complex]) -> f64 {
    let degree = p.len() - 1;
    let mut moduli: Vec<f64> = p.iter().map(|z| z.modulus()).collect();
    let mut x = ((moduli[degree].ln() - moduli[0].ln()) / degree as f64).exp().min(moduli[degree] / moduli[degree - 1]);
    moduli[degree] = -moduli[degree];
    let value_and_slope =
        |x: f64| moduli.iter().fold((0.0, 0.0), |(value, slope), a| (value * x + a, slope * x + value));
    while value_and_slope(0.1 * x).0 > 0.0 {
        x *= 0.1;
    }
    let mut step = x;
    while (step / x).abs() > 0.005 {
        let (value, slope) = value_and_slope(x);
        step = value / slope;
        x -= step;
    }
    x
}

/// The search for one zero of `p`. The polynomial `h` tends to `p` with that zero divided out.
#[derive(Clone)]
struct Search<'a> {
    p: &'a [Complex],
    h: Vec<Complex>,
    shift: Complex,
    /// Horner's sums for `p` at the shift.
    sums: Vec<Complex>,
}

impl<'a> Search<'a> {
    /// The first stage: five steps with no shift, from the derivative.
    fn new(p: &'a [Complex], shift: Complex) -> Self {
        let degree = p.len() - 1;
        let h = (0..degree)
            .map(|k| p[k].scale((degree - k) as f64))
            .map(|z| Complex::new(z.r / degree as f64, z.i / degree as f64));
        let mut search = Self { p, h: h.collect(), shift: ZERO, sums: p.to_vec() };
        (0..5).for_each(|_| search.improve());
        search.move_to(shift);
        search
    }

    fn move_to(&mut self, shift: Complex) {
        (self.shift, self.sums) = (shift, horner(self.p, shift).0);
    }

    fn value(&self) -> Complex {
        self.sums[self.h.len()]
    }

    /// The step from the shift towards the zero, unless `h` vanishes there.
    fn step(&self) -> Option<Complex> {
        let at_shift = horner(&self.h, self.shift).1;
        (at_shift.modulus() > 10.0 * SUM_ERROR * self.h[self.h.len() - 1].modulus()).then(|| -self.value() / at_shift)
    }

    fn improve(&mut self) {
        let (step, quotient) = (self.step(), horner(&self.h, self.shift).0);
        let lower = std::iter::once(ZERO).chain(quotient);
        let next = lower.zip(&self.sums).map(|(own, &sum)| step.map_or(own, |step| step * own + sum));
        self.h = next.take(self.h.len()).collect();
    }

    /// The second stage, which tries the third once two estimates in a row have settled.
    fn with_fixed_shift(mut self, steps: usize) -> Option<Complex> {
        let (mut may_try, mut has_settled, mut step) = (true, false, self.step());
        for number in 1..=steps {
            let before = step.unwrap_or(ZERO);
            self.improve();
            step = self.step();
            let Some(step) = step.filter(|_| may_try && number < steps) else { continue };
            let settles = (step - before).modulus() < 0.5 * (self.shift + step).modulus();
            if settles && has_settled {
                if let Some(zero) = self.clone().with_moving_shift(self.shift + step) {
                    return Some(zero);
                }
                may_try = false;
            }
            has_settled = settles;
        }
        let start = self.shift + step.unwrap_or(ZERO);
        self.with_moving_shift(start)
    }

    /// A bound on the rounding error in the value at the shift.
    fn value_error(&self) -> f64 {
        let (radius, both) = (self.shift.modulus(), SUM_ERROR + PRODUCT_ERROR);
        let start = self.sums[0].modulus() * PRODUCT_ERROR / both;
        self.sums.iter().fold(start, |error, sum| error * radius + sum.modulus()) * both
            - self.value().modulus() * PRODUCT_ERROR
    }

    /// The third stage.
    fn with_moving_shift(mut self, start: Complex) -> Option<Complex> {
        let (mut previous, mut relative_step, mut has_stalled) = (f64::INFINITY, f64::INFINITY, false);
        self.move_to(start);
        for _ in 0..10 {
            let size = self.value().modulus();
            if size <= 20.0 * self.value_error() {
                return Some(self.shift);
            } else if !has_stalled && size >= previous && relative_step < 0.05 {
                // In a cluster of zeros, a few steps from a point nearby let one of them dominate.
                let offset = relative_step.max(f64::EPSILON).sqrt();
                self.move_to(self.shift * Complex::new(1.0 + offset, offset));
                (0..5).for_each(|_| self.improve());
                (has_stalled, previous) = (true, f64::INFINITY);
            } else if 0.1 * size > previous {
                return None;
            } else {
                previous = size;
            }
            self.improve();
            if let Some(step) = self.step() {
                relative_step = step.modulus() / self.shift.modulus();
                self.move_to(self.shift + step);
            }
        }
        None
    }
}
