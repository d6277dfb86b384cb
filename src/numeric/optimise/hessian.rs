//! The model Hessian of Newton's method, kept as its Cholesky factor.

use super::dot;

/// A lower triangular factor `L`, square and column-major.
pub struct Factor {
    order: usize,
    pub elements: Vec<f64>,
    has_been_updated: bool,
}

impl Factor {
    pub fn diagonal(diagonal: impl ExactSizeIterator<Item = f64>) -> Self {
        let order = diagonal.len();
        let mut elements = vec![0.0; order * order];
        diagonal.enumerate().for_each(|(i, element)| elements[i * (order + 1)] = element);
        Self { order, elements, has_been_updated: false }
    }

    fn at(&self, i: usize, j: usize) -> f64 {
        self.elements[i + j * self.order]
    }

    /// `x'LL'x`
    pub fn quadratic_form(&self, x: &[f64]) -> f64 {
        (0..self.order).map(|j| dot(&self.elements[j * self.order..][j..self.order], &x[j..]).powi(2)).sum()
    }

    /// The factor of `LL'` plus `amount` times the squared scales on the diagonal.
    pub fn damped(&self, amount: f64, scales: &[f64]) -> Self {
        let n = self.order;
        let product = |cell: usize| (0..n).map(|k| self.at(cell % n, k) * self.at(cell / n, k)).sum();
        let mut hessian: Vec<f64> = (0..n * n).map(product).collect();
        hessian.iter_mut().step_by(n + 1).zip(scales).for_each(|(diagonal, scale)| *diagonal += amount * scale * scale);
        Self::of_forced(&hessian, n, 0.0, 0.0).0
    }

    /// Solves `LL'x = b`.
    pub fn solve(&self, b: &mut [f64]) {
        let n = self.order;
        for j in 0..n {
            b[j] /= self.at(j, j);
            (j + 1..n).for_each(|i| b[i] -= b[j] * self.at(i, j));
        }
        for j in (0..n).rev() {
            b[j] = (b[j] - dot(&self.elements[j * n..][j + 1..n], &b[j + 1..])) / self.at(j, j);
        }
    }

    /// Factors the lower triangle of `hessian`, plus the multiple of the identity that makes it safely positive
    /// definite (Dennis and Schnabel's algorithm A5.5.1).
    pub fn of_perturbed(mut hessian: Vec<f64>, scales: &[f64]) -> Self {
        let (n, tolerance) = (scales.len(), f64::EPSILON.sqrt());
        let lower = || (0..n).flat_map(|j| (j..n).map(move |i| (i, j)));
        lower().for_each(|(i, j)| hessian[i + j * n] /= scales[i] * scales[j]);
        let shift = |hessian: &mut [f64], by: f64| hessian.iter_mut().step_by(n + 1).for_each(|d| *d += by);
        let diagonal = hessian.iter().step_by(n + 1).copied();
        let (least, mut greatest) = diagonal.fold((f64::INFINITY, f64::NEG_INFINITY), |(a, b), d| (a.min(d), b.max(d)));
        let positive = greatest.max(0.0);
        if least <= positive * tolerance {
            let mut amount = tolerance * (positive - least) - least;
            if amount == 0.0 {
                let off = lower().filter(|(i, j)| i != j).fold(0.0, |off, (i, j)| hessian[i + j * n].abs().max(off));
                amount = if off == 0.0 { 1.0 } else { off * (tolerance + 1.0) };
            }
            shift(&mut hessian, amount);
            greatest += amount;
        }
        let (mut factor, added) = Self::of_forced(&hessian, n, greatest.max(tolerance), tolerance);
        if added > 0.0 {
            // Gershgorin's discs bound the eigenvalues, and may show that less is enough.
            let (mut lowest, mut highest) = (0f64, 0f64);
            for j in 0..n {
                let radius: f64 = (0..n).filter(|&i| i != j).map(|i| hessian[i.max(j) + i.min(j) * n].abs()).sum();
                let centre = hessian[j * (n + 1)];
                (lowest, highest) = (lowest.min(centre - radius), highest.max(centre + radius));
            }
            shift(&mut hessian, (tolerance * (highest - lowest) - lowest).min(added).max(0.0));
            factor = Self::of_forced(&hessian, n, 0.0, tolerance).0;
        }
        lower().for_each(|(i, j)| factor.elements[i + j * n] *= scales[i]);
        factor
    }

    /// Cholesky's method, raising any pivot that is too small. Also returns the most that a pivot was raised.
    fn of_forced(hessian: &[f64], n: usize, greatest: f64, tolerance: f64) -> (Self, f64) {
        let smallest = (greatest * tolerance).sqrt().powi(2);
        let (mut factor, mut added) = (Self::diagonal(std::iter::repeat_n(0.0, n)), 0f64);
        for i in 0..n {
            for j in 0..=i {
                let rest = hessian[i + j * n] - (0..j).map(|k| factor.at(i, k) * factor.at(j, k)).sum::<f64>();
                factor.elements[i + j * n] = if j < i {
                    rest / factor.at(j, j)
                } else if rest >= smallest {
                    rest.sqrt()
                } else {
                    let raised = (0..i).fold(smallest, |raised, k| factor.at(i, k).abs().max(raised));
                    added = added.max(raised - rest);
                    raised.sqrt()
                };
            }
        }
        (factor, added)
    }

    /// The factored BFGS update (algorithm A9.4.2). `noise` is the relative error in the gradients.
    pub fn update(&mut self, step: &[f64], old_gradient: &[f64], gradient: &[f64], noise: f64) {
        let n = self.order;
        let change: Vec<f64> = gradient.iter().zip(old_gradient).map(|(new, old)| new - old).collect();
        let curvature = dot(step, &change);
        if curvature < f64::EPSILON.sqrt() * dot(step, step).sqrt() * dot(&change, &change).sqrt() {
            return;
        }
        let mut u: Vec<f64> = (0..n).map(|j| dot(&self.elements[j * n..][j..n], &step[j..])).collect();
        let squared = dot(&u, &u);
        let mut alpha = (curvature / squared).sqrt();
        if !std::mem::replace(&mut self.has_been_updated, true) {
            u.iter_mut().chain(&mut self.elements).for_each(|x| *x *= alpha);
            alpha = 1.0;
        }
        let predicted: Vec<f64> = (0..n).map(|i| (0..=i).map(|j| self.at(i, j) * u[j]).sum()).collect();
        if (0..n).all(|i| (change[i] - predicted[i]).abs() < noise * old_gradient[i].abs().max(gradient[i].abs())) {
            return;
        }
        let v: Vec<f64> = (0..n).map(|i| change[i] - alpha * predicted[i]).collect();
        let weight = 1.0 / (curvature * dot(&u, &u)).sqrt();
        u.iter_mut().for_each(|u| *u *= weight);
        self.add_outer_product(&mut u, &v);
    }

    /// Replaces `L'` by the triangular factor of `L' + uv'` (algorithm A3.4.1).
    fn add_outer_product(&mut self, u: &mut [f64], v: &[f64]) {
        let last = u.iter().rposition(|&u| u != 0.0).unwrap_or(0);
        for i in (0..last).rev() {
            self.rotate(i, u[i], -u[i + 1]);
            u[i] = if u[i] == 0.0 { u[i + 1] } else { hypotenuse(u[i], u[i + 1]) };
        }
        self.elements.iter_mut().zip(v).for_each(|(element, v)| *element += u[0] * v);
        for i in 0..last {
            self.rotate(i, self.at(i, i), -self.at(i, i + 1));
        }
    }

    /// Rotates columns `i` and `i + 1` through the angle of `(a, b)`, or exchanges them if `a` is zero.
    fn rotate(&mut self, i: usize, a: f64, b: f64) {
        let (first, second) = self.elements[i * self.order..][..2 * self.order].split_at_mut(self.order);
        let (cosine, sine) = (a / hypotenuse(a, b), b / hypotenuse(a, b));
        for (y, z) in first.iter_mut().zip(second).skip(i) {
            (*y, *z) = if a == 0.0 { (*z, *y) } else { (cosine * *y - sine * *z, sine * *y + cosine * *z) };
        }
    }
}

fn hypotenuse(a: f64, b: f64) -> f64 {
    crate::heap::Complex::new(a, b).modulus()
}
