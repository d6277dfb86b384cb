//! The lagged Fibonacci generator of The Art of Computer Programming, section 3.6, with both of its seedings.

pub const LONG_LAG: usize = 100;
const SHORT_LAG: usize = 37;
const GAP: usize = LONG_LAG - SHORT_LAG;
const MODULUS: u32 = 1 << 30;
/// The coefficients of a squared polynomial.
const SQUARED: usize = 2 * LONG_LAG - 1;

fn minus(x: u32, y: u32) -> u32 {
    x.wrapping_sub(y) & (MODULUS - 1)
}

/// Moves the state on by `count` numbers.
fn advance(state: &mut [u32], count: usize) {
    let mut run = state[..LONG_LAG].to_vec();
    for j in LONG_LAG..count + LONG_LAG {
        run.push(minus(run[j - LONG_LAG], run[j - SHORT_LAG]));
    }
    state[..LONG_LAG].copy_from_slice(&run[count..]);
}

/// The word after the state is the position in it. Only 100 of each 1,009 numbers are used.
pub fn next(words: &mut [u32]) -> u32 {
    if words[LONG_LAG] as usize >= LONG_LAG {
        advance(words, 1009);
        words[LONG_LAG] = 0;
    }
    words[LONG_LAG] += 1;
    words[words[LONG_LAG] as usize - 1]
}

/// Raises a polynomial to a power given by the seed. The first edition reduced only the odd coefficients.
pub fn seed(words: &mut [u32], seed: u32, revised: bool) {
    let seed = seed % 1_073_741_821;
    let mut x = [0; SQUARED];
    let mut doubling = (seed + 2) & (MODULUS - 2);
    for coefficient in &mut x[..LONG_LAG] {
        *coefficient = doubling;
        doubling <<= 1;
        if doubling >= MODULUS {
            doubling -= MODULUS - 2;
        }
    }
    x[1] += 1;
    let reduces = |coefficient: u32| revised || coefficient & 1 == 1;
    for round in 0..seed.checked_ilog2().map_or(0, |bit| bit + 1) + 69 {
        for j in (1..LONG_LAG).rev() {
            x[2 * j] = x[j];
            if revised {
                x[2 * j - 1] = 0;
            }
        }
        if !revised {
            for j in (GAP + 1..SQUARED).rev().step_by(2) {
                x[SQUARED - j] = x[j] & (MODULUS - 2);
            }
        }
        for j in (LONG_LAG..SQUARED).rev() {
            if reduces(x[j]) {
                x[j - GAP] = minus(x[j - GAP], x[j]);
                x[j - LONG_LAG] = minus(x[j - LONG_LAG], x[j]);
            }
        }
        if seed.checked_shr(round).unwrap_or(0) & 1 == 1 {
            x.copy_within(..LONG_LAG, 1);
            x[0] = x[LONG_LAG];
            if reduces(x[0]) {
                x[SHORT_LAG] = minus(x[SHORT_LAG], x[0]);
            }
        }
    }
    x[..LONG_LAG].rotate_left(SHORT_LAG);
    words[..LONG_LAG].copy_from_slice(&x[..LONG_LAG]);
    if revised {
        advance(words, 10 * SQUARED);
    }
    words[LONG_LAG] = LONG_LAG as u32;
}
