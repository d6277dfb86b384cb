//! Normal variates.

use super::Generator;

/// The values are the codes in `.Random.seed`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NormalKind {
    BuggyKindermanRamage = 0,
    AhrensDieter = 1,
    BoxMuller = 2,
    Inversion = 4,
    KindermanRamage = 5,
}

impl NormalKind {
    pub fn from_code(code: i32) -> Option<Self> {
        use NormalKind::*;
        let kinds = [BuggyKindermanRamage, AhrensDieter, BoxMuller, Inversion, KindermanRamage];
        kinds.into_iter().find(|&kind| kind as i32 == code)
    }
}

impl Generator {
    /// A standard normal variate, or `None` for the table-driven kinds, which libRmath draws.
    #[inline]
    pub fn normal(&mut self) -> Option<f64> {
        match self.normal_kind {
            NormalKind::Inversion => Some(quantile(self.uniform_of_59_bits())),
            NormalKind::BoxMuller => Some(self.box_muller()),
            _ => None,
        }
    }

    pub fn set_normal_kind(&mut self, kind: NormalKind) {
        (self.normal_kind, self.spare_normal) = (kind, None);
    }

    #[inline(never)]
    fn box_muller(&mut self) -> f64 {
        self.spare_normal.take().unwrap_or_else(|| {
            let angle = std::f64::consts::TAU * self.uniform();
            let radius = (-2.0 * self.uniform().ln()).sqrt();
            self.spare_normal = Some(radius * angle.sin());
            radius * angle.cos()
        })
    }
}

/// The numerator and denominator of a rational function, highest power first.
type Rational = [[f64; 8]; 2];

#[rustfmt::skip]
#[allow(clippy::excessive_precision, reason = "the coefficients are as published")]
const APPROXIMATIONS: [Rational; 3] = [
    [
        [2509.0809287301226727, 33430.575583588128105, 67265.770927008700853, 45921.953931549871457,
         13731.693765509461125, 1971.5909503065514427, 133.14166789178437745, 3.387132872796366608],
        [5226.495278852854561, 28729.085735721942674, 39307.89580009271061, 21213.794301586595867,
         5394.1960214247511077, 687.1870074920579083, 42.313330701600911252, 1.0],
    ],
    [
        [7.7454501427834140764e-4, 0.0227238449892691845833, 0.24178072517745061177, 1.27045825245236838258,
         3.64784832476320460504, 5.7694972214606914055, 4.6303378461565452959, 1.42343711074968357734],
        [1.05075007164441684324e-9, 5.475938084995344946e-4, 0.0151986665636164571966, 0.14810397642748007459,
         0.68976733498510000455, 1.6763848301838038494, 2.05319162663775882187, 1.0],
    ],
    [
        [2.01033439929228813265e-7, 2.71155556874348757815e-5, 0.0012426609473880784386, 0.026532189526576123093,
         0.29656057182850489123, 1.7848265399172913358, 5.4637849111641143699, 6.6579046435011037772],
        [2.04426310338993978564e-15, 1.4215117583164458887e-7, 1.8463183175100546818e-5, 7.868691311456132591e-4,
         0.0148753612908506148525, 0.13692988092273580531, 0.59983220655588793769, 1.0],
    ],
];

#[inline(always)]
fn horner([a, b, c, d, e, f, g, h]: &[f64; 8], x: f64) -> f64 {
    ((((((a * x + b) * x + c) * x + d) * x + e) * x + f) * x + g) * x + h
}

/// The standard normal quantile for `0 < p < 1`, by Wichura's algorithm AS 241 (1988).
#[inline]
fn quantile(p: f64) -> f64 {
    let [central, near, far] = &APPROXIMATIONS;
    let q = p - 0.5;
    if q.abs() <= 0.425 {
        let r = 0.180625 - q * q;
        return q * horner(&central[0], r) / horner(&central[1], r);
    }
    let r = (-p.min(0.5 - p + 0.5).ln()).sqrt();
    let ([numerator, denominator], r) = if r <= 5.0 { (near, r - 1.6) } else { (far, r - 5.0) };
    (horner(numerator, r) / horner(denominator, r)).copysign(q)
}
