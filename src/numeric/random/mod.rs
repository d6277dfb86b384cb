//! Random numbers, in streams that are bit-identical to GNU R's.

#![forbid(unsafe_code)]

mod knuth;
mod normal;
pub mod sample;
mod uniform;

pub use normal::NormalKind;
pub use uniform::UniformKind;

use crate::guard::Result;

const MOST_WORDS: usize = 625;

/// How a uniform variate becomes a whole number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SampleKind {
    Rounding,
    Rejection,
}

impl SampleKind {
    /// The kind in the first element of `.Random.seed`.
    pub fn from_code(code: i32) -> Self {
        if code < 10000 { Self::Rounding } else { Self::Rejection }
    }
}

/// A stream of random numbers: all that `.Random.seed` holds.
pub struct Generator {
    kind: UniformKind,
    pub normal_kind: NormalKind,
    pub sample_kind: SampleKind,
    words: [u32; MOST_WORDS],
    /// The second of Box and Muller's pair.
    spare_normal: Option<f64>,
    /// The part of `position` that the words do not show.
    passed: u64,
}

impl Generator {
    /// The default kinds, as after `set.seed(seed)`.
    pub fn seeded(seed: u32) -> Self {
        let mut generator = Self {
            kind: UniformKind::MersenneTwister,
            normal_kind: NormalKind::Inversion,
            sample_kind: SampleKind::Rejection,
            words: [0; MOST_WORDS],
            spare_normal: None,
            passed: 0,
        };
        generator.reseed(generator.kind, seed);
        generator
    }

    pub fn kind(&self) -> UniformKind {
        self.kind
    }

    pub fn reseed(&mut self, kind: UniformKind, seed: u32) {
        (self.kind, self.spare_normal) = (kind, None);
        kind.seed(&mut self.words[..kind.words()], seed);
    }

    /// The first element of `.Random.seed`.
    pub fn code(&self) -> i32 {
        self.kind as i32 + 100 * self.normal_kind as i32 + 10000 * self.sample_kind as i32
    }

    /// The rest of `.Random.seed`.
    pub fn words(&self) -> &[u32] {
        &self.words[..self.kind.words()]
    }

    /// Takes the kinds from the first element of `.Random.seed`, or says what is wrong with it.
    pub fn set_code(&mut self, code: i32) -> Result<(), &'static str> {
        let kind = UniformKind::from_code(code % 100).filter(|_| (0..=11000).contains(&code));
        let kind = kind.ok_or("'.Random.seed[1]' is not a valid RNG kind so ignored")?;
        let normal_kind = NormalKind::from_code(code % 10000 / 100);
        self.normal_kind = normal_kind.ok_or("'.Random.seed[1]' is not a valid Normal type, so ignored")?;
        self.sample_kind = SampleKind::from_code(code);
        self.kind = kind;
        Ok(())
    }

    pub fn save(&self, saved: &mut [i32]) {
        widely!(saved.iter_mut().zip(self.words()).for_each(|(slot, &word)| *slot = word as i32));
    }

    /// The same over the words that it was restored from. The twister mostly changes only its position.
    pub fn save_changes(&self, saved: &mut [i32]) {
        if self.kind == UniformKind::MersenneTwister && self.passed == 0 {
            saved[0] = self.words[0] as i32;
        } else {
            self.save(saved);
        }
    }

    /// Continues from saved words. Returns whether they are a state that the generator can leave.
    pub fn restore(&mut self, saved: &[i32]) -> Result<bool> {
        let count = self.kind.words();
        if saved.len() < count {
            bail!("'.Random.seed' has wrong length");
        }
        widely!(self.words[..count].iter_mut().zip(saved).for_each(|(word, &saved)| *word = saved as u32));
        self.passed = 0;
        Ok(self.kind.repair(&mut self.words[..count]))
    }

    /// A number that goes up by one with each uniform variate. Restoring the same words always gives the same one.
    #[inline(always)]
    pub fn position(&self) -> u64 {
        self.passed + if self.kind == UniformKind::MersenneTwister { self.words[0].into() } else { 0 }
    }

    /// A whole number in `0..limit`.
    pub fn index(&mut self, limit: f64) -> f64 {
        if self.sample_kind == SampleKind::Rounding {
            let coarse = matches!(self.kind, UniformKind::Knuth1997 | UniformKind::Knuth2002);
            let resolution = if coarse { 33_554_431.0 } else { f64::from(i32::MAX) };
            let fraction = if limit > resolution { self.fine_uniform() } else { self.uniform() };
            return (limit * fraction).floor();
        }
        if limit <= 0.0 || limit.is_nan() {
            return 0.0;
        }
        let bits = match limit as u32 {
            whole if f64::from(whole) == limit => u64::from(whole).next_power_of_two().ilog2(),
            _ => (limit.log2().ceil().max(0.0) as u32).min(63),
        };
        loop {
            let drawn =
                (0..=bits / 16).fold(0u64, |drawn, _| drawn << 16 | u64::from((self.uniform() * 65536.0) as u32));
            let candidate = (drawn & ((1 << bits) - 1)) as f64;
            if candidate < limit {
                return candidate;
            }
        }
    }

    /// A uniform variate with the bits of two.
    fn fine_uniform(&mut self) -> f64 {
        const SCALE: f64 = (1 << 25) as f64;
        ((SCALE * self.uniform()).floor() + self.uniform()) / SCALE
    }

    /// Ahrens and Dieter's algorithm SA (1972).
    pub fn exponential(&mut self) -> f64 {
        use std::f64::consts::LN_2;
        let (mut whole, mut fraction) = (0.0, 2.0 * self.uniform());
        while fraction <= 1.0 {
            fraction *= 2.0;
            whole += LN_2;
        }
        fraction -= 1.0;
        if fraction <= LN_2 {
            return whole + fraction;
        }
        // The partial sums of the series of exp(ln 2) - 1 decide how many uniforms to take the least of.
        let (mut least, mut term, mut sum) = (self.uniform(), LN_2, LN_2);
        for k in 2..=16 {
            least = least.min(self.uniform());
            term *= LN_2 / f64::from(k);
            sum += term;
            if fraction <= sum {
                break;
            }
        }
        whole + least * LN_2
    }
}
