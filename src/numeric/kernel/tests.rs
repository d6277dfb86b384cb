//! Every kernel, in every shape and instruction set, against the scalar form of its operation.

use super::*;
use crate::heap::{NA_INTEGER, NA_REAL};
use crate::numeric::random::Generator;
use crate::numeric::scalar;

const LENGTHS: [(usize, usize); 8] = [(1, 1), (5, 5), (67, 67), (700, 1), (1, 700), (700, 3), (130, 700), (7, 2)];
const REALS: [f64; 9] = [0.0, -0.0, 1.0, -2.0, 2.0, NA_REAL, f64::NAN, f64::INFINITY, f64::NEG_INFINITY];
const INTEGERS: [i32; 7] = [0, 1, -1, NA_INTEGER, i32::MAX, -i32::MAX, 46341];

fn reals(random: &mut Generator, length: usize) -> Vec<f64> {
    (0..length)
        .map(|_| REALS.get(random.index(18.0) as usize).copied().unwrap_or(random.uniform() * 9.0 - 4.0))
        .collect()
}

fn integers(random: &mut Generator, length: usize) -> Vec<i32> {
    (0..length)
        .map(|_| INTEGERS.get(random.index(14.0) as usize).copied().unwrap_or(random.index(99.0) as i32 - 50))
        .collect()
}

/// `bits` makes results comparable, and `reuse` turns an operand into output storage where that is possible.
fn check<In: Copy + Sync, Out: Copy + Default + Send>(
    kernel: Kernel<In, Out>,
    draw: fn(&mut Generator, usize) -> Vec<In>,
    scalar: &dyn Fn(In, In) -> Out,
    bits: fn(Out) -> u64,
    reuse: Option<fn(In) -> Out>,
) {
    let mut random = Generator::seeded(1);
    for (x_length, y_length) in LENGTHS {
        let (x, y) = (draw(&mut random, x_length), draw(&mut random, y_length));
        let length = x_length.max(y_length);
        let expected: Vec<_> = (0..length).map(|i| bits(scalar(x[i % x_length], y[i % y_length]))).collect();
        let agrees = |mut out: Vec<Out>, x, y| {
            kernel.run(&mut out, x, y, &parts::Patient).unwrap();
            assert_eq!(out.into_iter().map(bits).collect::<Vec<_>>(), expected, "{:?}", kernel.description);
        };
        agrees(vec![Out::default(); length], Some(&x), Some(&y));
        if let Some(reuse) = reuse.filter(|_| x_length == length) {
            agrees(x.iter().copied().map(reuse).collect(), None, Some(&y));
        }
        if let Some(reuse) = reuse.filter(|_| y_length == length) {
            agrees(y.iter().copied().map(reuse).collect(), Some(&x), None);
        }
    }
}

#[test]
fn kernels_agree_with_scalar_forms() {
    use {Arithmetic::*, Comparison::*};
    let word = |x: i32| x as u64;
    for set in InstructionSet::ALL {
        for op in [Add, Subtract, Multiply, Divide, Power, Modulo, FloorDivide] {
            check(op.real_kernel(set), reals, &|x, y| op.on_reals(x, y), f64::to_bits, Some(|x| x));
            if let Some(kernel) = op.integer_kernel(set) {
                check(kernel, integers, &|x, y| op.on_integers(x, y).unwrap(), word, Some(|x| x));
            }
        }
        for op in [Equal, Unequal, Less, Greater, AtMost, AtLeast] {
            check(op.real_kernel(set), reals, &|x, y| op.on_reals(x, y), word, None);
            check(op.integer_kernel(set), integers, &|x, y| op.on_integers(x, y), word, None);
        }
        check(Logic::And.kernel(set), integers, &scalar::and, word, Some(|x| x));
        check(Logic::Or.kernel(set), integers, &scalar::or, word, Some(|x| x));
    }
}

#[test]
fn integer_arithmetic_agrees_with_wider_arithmetic() {
    for x in INTEGERS {
        for y in INTEGERS {
            let narrow =
                |wide: i64| i32::try_from(wide).ok().filter(|_| !scalar::either_is_na(x, y)).unwrap_or(NA_INTEGER);
            assert_eq!(scalar::add_integers(x, y), narrow(i64::from(x) + i64::from(y)));
            assert_eq!(scalar::subtract_integers(x, y), narrow(i64::from(x) - i64::from(y)));
            assert_eq!(scalar::multiply_integers(x, y), narrow(i64::from(x) * i64::from(y)));
        }
    }
}
