//! The uniform generators.

use super::{Generator, MOST_WORDS, knuth};

/// The values are the codes in `.Random.seed`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UniformKind {
    WichmannHill = 0,
    Multicarry = 1,
    SuperDuper = 2,
    MersenneTwister = 3,
    Knuth1997 = 4,
    Knuth2002 = 6,
    LEcuyer = 7,
}

const TWISTER_WORDS: usize = 624;
const WICHMANN_HILL: [(u32, u32); 3] = [(171, 30269), (172, 30307), (170, 30323)];
const LECUYER_MODULI: [u32; 2] = [4_294_967_087, 4_294_944_443];
/// The reciprocal of the largest word, to the digits that R's streams depend on.
const PER_LARGEST_WORD: f64 = 2.328_306_437_080_797e-10;

impl UniformKind {
    pub fn from_code(code: i32) -> Option<Self> {
        use UniformKind::*;
        let kinds = [WichmannHill, Multicarry, SuperDuper, MersenneTwister, Knuth1997, Knuth2002, LEcuyer];
        kinds.into_iter().find(|&kind| kind as i32 == code)
    }

    pub(super) fn words(self) -> usize {
        match self {
            Self::WichmannHill => 3,
            Self::Multicarry | Self::SuperDuper => 2,
            Self::MersenneTwister => 1 + TWISTER_WORDS,
            Self::Knuth1997 | Self::Knuth2002 => knuth::LONG_LAG + 1,
            Self::LEcuyer => 6,
        }
    }

    pub(super) fn seed(self, words: &mut [u32], seed: u32) {
        let step = |word: u32| word.wrapping_mul(69069).wrapping_add(1);
        let mut word = (0..50).fold(seed, |word, _| step(word));
        if matches!(self, Self::Knuth1997 | Self::Knuth2002) {
            return knuth::seed(words, word, self == Self::Knuth2002);
        }
        for slot in words.iter_mut() {
            word = step(word);
            while self == Self::LEcuyer && word >= LECUYER_MODULI[1] {
                word = step(word);
            }
            *slot = word;
        }
        if self == Self::MersenneTwister {
            words[0] = TWISTER_WORDS as u32;
        }
        self.repair(words);
    }

    /// Brings a state into range. Returns false if it is beyond repair.
    pub(super) fn repair(self, words: &mut [u32]) -> bool {
        let alive = |words: &[u32]| words.iter().any(|&word| word != 0);
        match self {
            Self::WichmannHill => {
                words.iter_mut().zip(WICHMANN_HILL).for_each(|(word, (_, modulus))| *word = (*word % modulus).max(1));
            }
            Self::Multicarry => words.iter_mut().for_each(|word| *word = (*word).max(1)),
            Self::SuperDuper => (words[0], words[1]) = (words[0].max(1), words[1] | 1),
            Self::MersenneTwister | Self::Knuth1997 | Self::Knuth2002 => {
                let last = words.len() - 1;
                let (position, state) = if self == Self::MersenneTwister { (0, 1..last + 1) } else { (last, 0..last) };
                if words[position] as i32 <= 0 {
                    words[position] = last as u32;
                }
                return alive(&words[state]);
            }
            Self::LEcuyer => {
                let valid = |(half, modulus): (&[u32], u32)| alive(half) && half.iter().all(|&word| word < modulus);
                return words.chunks(3).zip(LECUYER_MODULI).all(valid);
            }
        }
        true
    }
}

impl Generator {
    /// A variate strictly between 0 and 1.
    #[inline]
    pub fn uniform(&mut self) -> f64 {
        if self.kind != UniformKind::MersenneTwister {
            return self.uniform_of_other_kind();
        }
        twister_fraction(self.twister_word())
    }

    /// A variate made of two: one alone has too few bits to reach the tails of a distribution.
    #[inline(always)]
    pub(super) fn uniform_of_59_bits(&mut self) -> f64 {
        const SCALE: f64 = (1 << 27) as f64;
        if self.kind != UniformKind::MersenneTwister {
            return ((SCALE * self.uniform_of_other_kind()).trunc() + self.uniform_of_other_kind()) / SCALE;
        }
        fraction(self.twister_word() & !31) + twister_fraction(self.twister_word()) / SCALE
    }

    #[inline(always)]
    fn twister_word(&mut self) -> u32 {
        if self.words[0] as usize >= TWISTER_WORDS {
            self.passed += u64::from(self.words[0]);
            twist(&mut self.words);
        }
        self.words[0] += 1;
        let mut word = self.words[self.words[0] as usize];
        word ^= word >> 11;
        word ^= (word << 7) & 0x9D2C_5680;
        word ^= (word << 15) & 0xEFC6_0000;
        word ^ (word >> 18)
    }

    #[inline(never)]
    fn uniform_of_other_kind(&mut self) -> f64 {
        self.passed += 1;
        let words = &mut self.words;
        let value = match self.kind {
            UniformKind::WichmannHill => {
                let parts = words.iter_mut().zip(WICHMANN_HILL).map(|(word, (multiplier, modulus))| {
                    *word = *word * multiplier % modulus;
                    f64::from(*word) / f64::from(modulus)
                });
                parts.sum::<f64>().fract()
            }
            UniformKind::Multicarry => {
                words[0] = 36969 * (words[0] & 0xFFFF) + (words[0] >> 16);
                words[1] = 18000 * (words[1] & 0xFFFF) + (words[1] >> 16);
                f64::from((words[0] << 16) ^ (words[1] & 0xFFFF)) * PER_LARGEST_WORD
            }
            UniformKind::SuperDuper => {
                words[0] ^= words[0] >> 15;
                words[0] ^= words[0] << 17;
                words[1] = words[1].wrapping_mul(69069);
                f64::from(words[0] ^ words[1]) * PER_LARGEST_WORD
            }
            UniformKind::LEcuyer => combined_recursive(&mut words[..6]),
            _ => f64::from(knuth::next(words)) * 9.313_225_746_154_79e-10,
        };
        match value {
            ..=0.0 => 0.5 * PER_LARGEST_WORD,
            1.0.. => 1.0 - 0.5 * PER_LARGEST_WORD,
            _ => value,
        }
    }
}

/// `word` over 2^32, exactly. A conversion instruction would wait for its register's old value: the last variate.
#[inline(always)]
fn fraction(word: u32) -> f64 {
    f64::from_bits(1f64.to_bits() | u64::from(word) << 20) - 1.0
}

#[inline(always)]
fn twister_fraction(word: u32) -> f64 {
    if word == 0 { 0.5 * PER_LARGEST_WORD } else { fraction(word) }
}

/// Matsumoto and Nishimura's MT19937. The first word is the position; three loops keep the indices linear.
#[inline(never)]
fn twist(words: &mut [u32; MOST_WORDS]) {
    const SHIFT: usize = 397;
    let mix = |upper: u32, lower: u32| {
        let joined = (upper & 0x8000_0000) | (lower & 0x7FFF_FFFF);
        (joined >> 1) ^ ((joined & 1).wrapping_neg() & 0x9908_B0DF)
    };
    let [position, state @ ..] = words;
    for k in 0..TWISTER_WORDS - SHIFT {
        state[k] = state[k + SHIFT] ^ mix(state[k], state[k + 1]);
    }
    for k in TWISTER_WORDS - SHIFT..TWISTER_WORDS - 1 {
        state[k] = state[k + SHIFT - TWISTER_WORDS] ^ mix(state[k], state[k + 1]);
    }
    state[TWISTER_WORDS - 1] = state[SHIFT - 1] ^ mix(state[TWISTER_WORDS - 1], state[0]);
    *position = 0;
}

/// L'Ecuyer's MRG32k3a (1999).
fn combined_recursive(words: &mut [u32]) -> f64 {
    let [m1, m2] = LECUYER_MODULI.map(i64::from);
    let word = |i: usize| i64::from(words[i]);
    let first = (1_403_580 * word(1) - 810_728 * word(0)).rem_euclid(m1);
    let second = (527_612 * word(5) - 1_370_589 * word(3)).rem_euclid(m2);
    words.copy_from_slice(&[words[1], words[2], first as u32, words[4], words[5], second as u32]);
    (if first > second { first - second } else { first - second + m1 }) as f64 * 2.328_306_549_295_728e-10
}
