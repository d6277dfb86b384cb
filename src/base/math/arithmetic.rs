//! `+`, `-`, `*`, `/`, `^`, `%%` and `%/%`.

use super::operands::{Scalar, Shape, atoms_as, is_numeric_or_complex, run, run_for, simple_shape, with_simple_shape};
use crate::base::prelude::*;
use crate::eval::Group;
use crate::heap::{Complex, Flag};
use crate::numeric::kernel::{ANY_WIDTH, Arithmetic};
use crate::numeric::parts::{CHEAP_PART, Patient};
use crate::numeric::scalar;

macro_rules! operators {
    ($($name:literal $op:ident)*) => {
        pub const TABLE: &[Builtin] = &[$(
            primitive($name, "e1, e2", |rt, args| operate(rt, args, Arithmetic::$op))
                .group(Group::Ops)
                .typed(Op::Arithmetic(Arithmetic::$op))
                .fast_path(|h, x, y| fast_path(h, Arithmetic::$op, x, y))
        ),*];

        pub fn named(name: &str) -> Option<Arithmetic> {
            match name { $($name => Some(Arithmetic::$op),)* _ => None }
        }
    };
}

operators! { "+" Add "-" Subtract "*" Multiply "/" Divide "^" Power "%%" Modulo "%/%" FloorDivide }

/// The longest vector for which a plain loop beats choosing a kernel.
pub const SHORT: usize = 16;

#[inline(always)]
fn fast_path(h: &Heap, op: Arithmetic, x: Sexp, y: Sexp) -> Option<Sexp> {
    let (Some(a), Some(b)) = (Scalar::of(x), Scalar::of(y)) else {
        let is_short = |x: Sexp| x.is_plain(Type::Real) && x.plain_len() <= SHORT;
        return if x.has_attributes() || y.has_attributes() {
            shaped_doubles(h, op, x, y)
        } else if is_short(x) && is_short(y) && op != Arithmetic::Modulo {
            short_doubles(h, op, x, y)
        } else if x.ty() == Type::Complex || y.ty() == Type::Complex {
            single_complex(h, op, x, y)
        } else {
            bare_doubles(h, op, x, y)
        };
    };
    if let (Scalar::Integer(a), Scalar::Integer(b)) = (a, b)
        && let Some(value) = op.on_integers(a, b)
    {
        return (value != NA_INTEGER).then(|| h.int(value));
    }
    let (a, b) = (a.real(), b.real());
    (op != Arithmetic::Modulo || !scalar::modulo_is_meaningless(a, b)).then(|| h.real(op.on_reals(a, b)))
}

/// Doubles with no attributes that need no warning, and no check for an interrupt. One may be a single integer.
#[inline(never)]
fn bare_doubles(h: &Heap, op: Arithmetic, x: Sexp, y: Sexp) -> Option<Sexp> {
    let is_bare = |x: Sexp, most: usize| x.is_plain(Type::Real) && !x.has_attributes() && x.plain_len() <= most;
    match op {
        Arithmetic::Subtract if y == Sexp::MISSING => match x.bare::<i32>(Type::Integer) {
            Some(number) => Some(h.int(number.wrapping_neg())),
            None => is_bare(x, CHEAP_PART).then(|| h.zip_reals(x, x, |x, _| -x))?,
        },
        Arithmetic::Modulo => None,
        _ => {
            let as_double = |x: Sexp, other: Sexp| match x.bare(Type::Integer).filter(|_| is_bare(other, CHEAP_PART)) {
                Some(number) => Some(h.real(scalar::integer_to_real(number))),
                None => is_bare(x, CHEAP_PART).then_some(x),
            };
            let (x, y) = (as_double(x, y)?, as_double(y, x)?);
            let (shorter, length) = (x.len().min(y.len()), x.len().max(y.len()));
            let run = || run_for(h, &op.real_kernel(ANY_WIDTH), [x, y], Type::Real, length, &Patient).ok();
            if length <= SHORT {
                short_doubles(h, op, x, y)
            } else {
                Some((shorter == 1 || shorter == length).then(run)??.0)
            }
        }
    }
}

#[inline(always)]
fn short_doubles(h: &Heap, op: Arithmetic, x: Sexp, y: Sexp) -> Option<Sexp> {
    match op {
        Arithmetic::Add => h.zip_reals(x, y, scalar::add),
        Arithmetic::Subtract => h.zip_reals(x, y, |x, y| x - y),
        Arithmetic::Multiply => h.zip_reals(x, y, scalar::multiply),
        Arithmetic::Divide => h.zip_reals(x, y, |x, y| x / y),
        Arithmetic::Power if y.bare(Type::Real) == Some(2.0) => h.zip_reals(x, x, |x, _| x * x),
        _ => h.zip_reals(x, y, |x, y| op.on_reals(x, y)),
    }
}

#[inline(never)]
fn single_complex(h: &Heap, op: Arithmetic, x: Sexp, y: Sexp) -> Option<Sexp> {
    // What `NA` becomes as a complex number depends on the release.
    let widened = |x: Sexp| Some(Complex::new(Scalar::of(x)?.real(), 0.0)).filter(|z| !z.is_nan());
    let [x, y] = [x, y].map(|operand| operand.bare(Type::Complex).or_else(|| widened(operand)));
    Some(h.scalar(Type::Complex, op.on_complex(x?, y?)?))
}

/// A few doubles that have only names or dimensions.
#[inline(never)]
fn shaped_doubles(h: &Heap, op: Arithmetic, x: Sexp, y: Sexp) -> Option<Sexp> {
    let shape = simple_shape(x, y).filter(|_| op != Arithmetic::Modulo)?;
    Some(with_simple_shape(h, short_doubles(h, op, x, y)?, shape))
}

fn operate(rt: &Runtime, args: &Args, op: Arithmetic) -> Result<Sexp> {
    match args.optional("e2") {
        Some(y) => binary(rt, op, args.first()?, y),
        None => unary(&rt.heap, op, args.first()?),
    }
}

fn unary(h: &Heap, op: Arithmetic, x: Sexp) -> Result<Sexp> {
    if !matches!(op, Arithmetic::Add | Arithmetic::Subtract) {
        bail!("invalid unary operator");
    }
    let sign = if op == Arithmetic::Add { 1 } else { -1 };
    let result = match x.ty() {
        Type::Integer | Type::Real | Type::Complex if op == Arithmetic::Add => return Ok(x),
        Type::Logical | Type::Integer => h.ints(x.ints().iter().map(|x| x.wrapping_mul(sign))),
        Type::Real => h.reals(x.reals().iter().map(|x| -x)),
        Type::Complex => h.collect_vector(Type::Complex, x.complexes().iter().map(|&x| -x)),
        _ => bail!("invalid argument to unary operator"),
    };
    Ok(if x.ty() == Type::Logical { h.copy_shape(x, result) } else { h.copy_attributes(x, result) })
}

/// An array of one element combines with a longer vector as a plain number does.
fn unless_single_cell(h: &Heap, x: Sexp, other: Sexp, order: &str) -> Sexp {
    if !x.has_attributes() || x.len() != 1 || x.dim().is_empty() || other.len() == 1 || !other.dim().is_empty() {
        return x;
    }
    if !other.is_empty() {
        h.warn(format!(
            "Recycling array of length 1 in {order} arithmetic is deprecated.\n  Use c() or as.vector() instead.\n"
        ));
    }
    h.copy_most_attributes(x, h.bare_copy(x))
}

fn binary(rt: &Runtime, op: Arithmetic, x: Sexp, y: Sexp) -> Result<Sexp> {
    if [x, y].iter().any(|&operand| !is_numeric_or_complex(operand) && !operand.is_nil()) {
        bail!("non-numeric argument to binary operator");
    }
    let (x, y) =
        (unless_single_cell(&rt.heap, x, y, "array-vector"), unless_single_cell(&rt.heap, y, x, "vector-array"));
    let shape = Shape::of(&rt.heap, x, y)?;
    let operands = |ty| [atoms_as(&rt.heap, x, ty), atoms_as(&rt.heap, y, ty)];
    let ty = x.ty().max(y.ty());
    let ((result, suspect), warning) = match op.integer_kernel(ANY_WIDTH) {
        Some(kernel) if ty < Type::Real => (
            run(rt, &kernel, operands(Type::Integer), Type::Integer, shape.length)?,
            "NAs produced by integer overflow",
        ),
        _ if ty == Type::Complex => {
            let kernel = op.complex_kernel(ANY_WIDTH).ok_or_else(|| error!("unimplemented complex operation"))?;
            (run(rt, &kernel, operands(ty), ty, shape.length)?, "")
        }
        _ => (
            run(rt, &op.real_kernel(ANY_WIDTH), operands(Type::Real), Type::Real, shape.length)?,
            "probable complete loss of accuracy in modulus",
        ),
    };
    if suspect {
        rt.heap.warn(warning);
    }
    // The first operand's attributes win.
    for operand in [y, x].into_iter().filter(|&operand| operand != result && operand.has_attributes()) {
        if operand.len() == shape.length && shape.length > 0 {
            rt.heap.copy_most_attributes(operand, result);
        }
    }
    if x.flag(Flag::S4) || y.flag(Flag::S4) {
        result.set_flag(Flag::S4, true);
    }
    Ok(shape.apply(&rt.heap, result))
}
