//! `==`, `!=`, `<`, `>`, `<=` and `>=`.

use super::operands::{Scalar, Shape, atoms_as, run, simple_shape, with_simple_shape};
use crate::base::prelude::*;
use crate::eval::Group;
use crate::numeric::kernel::{ANY_WIDTH, Comparison};
use crate::numeric::scalar::logical;
use crate::object;
use std::cmp::Ordering;

macro_rules! operators {
    ($($name:literal $op:ident)*) => {
        pub const TABLE: &[Builtin] = &[$(
            primitive($name, "e1, e2", |rt, args| compare(rt, args, Comparison::$op, $name))
                .group(Group::Ops)
                .typed(Op::Comparison(Comparison::$op))
                .fast_path(|h, x, y| fast_path(h, Comparison::$op, x, y))
        ),*];

        pub fn named(name: &str) -> Option<Comparison> {
            match name { $($name => Some(Comparison::$op),)* _ => None }
        }
    };
}

operators! { "==" Equal "!=" Unequal "<" Less ">" Greater "<=" AtMost ">=" AtLeast }

#[inline(always)]
fn fast_path(h: &Heap, op: Comparison, x: Sexp, y: Sexp) -> Option<Sexp> {
    let value = match (Scalar::of(x), Scalar::of(y)) {
        (Some(x), Some(y)) => op.on_reals(x.real(), y.real()),
        _ if x.is_bare_scalar(Type::String) && y.is_bare_scalar(Type::String) => on_strings(h, op, x.elt(0), y.elt(0)),
        _ => return short_doubles(h, op, x, y),
    };
    Some(h.shared_logical(value))
}

/// A few doubles against one.
#[inline(never)]
fn short_doubles(h: &Heap, op: Comparison, x: Sexp, y: Sexp) -> Option<Sexp> {
    let (shape, limit) = (simple_shape(x, y).filter(|_| y.plain_len() == 1)?, y.real(0));
    let truths = h.collect_vector(Type::Logical, x.reals().iter().map(|&x| op.on_reals(x, limit)));
    Some(with_simple_shape(h, truths, shape))
}

fn on_strings(h: &Heap, op: Comparison, x: Sexp, y: Sexp) -> i32 {
    let holds = match op {
        Comparison::Equal => x.same_text(y),
        Comparison::Unequal => !x.same_text(y),
        _ => op.holds(object::collate(h, x, y), Ordering::Equal),
    };
    logical(x.is_na_string() || y.is_na_string(), holds)
}

/// Symbols and calls compare as their text.
fn as_comparable(h: &Heap, x: Sexp, name: &str) -> Result<Sexp> {
    Ok(match x.ty() {
        Type::Symbol | Type::Language if !matches!(name, "==" | "!=") && h.follows(Change::LanguageHasNoOrder) => {
            bail!("comparison ({name}) is not possible for language types")
        }
        Type::Symbol => h.string_of(x.printname()),
        Type::Language => h.string(&h.services.deparse(h, x)),
        ty if ty.is_vector() || x.is_nil() => x,
        _ => bail!("comparison ({name}) is possible only for atomic and list types"),
    })
}

fn compare(rt: &Runtime, args: &Args, op: Comparison, name: &str) -> Result<Sexp> {
    let [x, y] = args.take().map_err(|_| error!("operator needs exactly two arguments"))?;
    let (x, y) = (as_comparable(&rt.heap, x, name)?, as_comparable(&rt.heap, y, name)?);
    let shape = Shape::of(&rt.heap, x, y)?;
    if shape.length == 0 {
        return Ok(shape.apply(&rt.heap, rt.heap.vector(Type::Logical, 0)));
    }
    // A list takes the type of the other operand, and raw bytes that of any number.
    let atomic = [x.ty(), y.ty()].into_iter().filter(|&ty| ty.is_atomic());
    let ty = atomic.map(|ty| if ty == Type::Raw { Type::Nil } else { ty }).max();
    let ty = match ty {
        Some(Type::Nil) => Type::Integer,
        Some(ty) => ty,
        None => bail!("comparison of these types is not implemented"),
    };
    let convert = |x: Sexp| if x.ty().is_list() { rt.heap.coerce(x, ty) } else { Ok(atoms_as(&rt.heap, x, ty)) };
    let operands = [convert(x)?, convert(y)?];
    let result = match ty {
        Type::String => {
            let [xs, ys] = operands.map(|operand| operand.elts().into_iter().cycle());
            rt.heap.logicals(xs.zip(ys).take(shape.length).map(|(x, y)| on_strings(&rt.heap, op, x, y)))
        }
        Type::Complex => {
            let kernel = op.complex_kernel().ok_or_else(|| error!("invalid comparison with complex values"))?;
            run(rt, &kernel, operands, Type::Logical, shape.length)?.0
        }
        Type::Real => run(rt, &op.real_kernel(ANY_WIDTH), operands, Type::Logical, shape.length)?.0,
        _ => {
            // A comparison cannot write over its operands, even logical ones.
            let held = operands.map(Sexp::retain);
            let result = run(rt, &op.integer_kernel(ANY_WIDTH), held, Type::Logical, shape.length);
            held.into_iter().for_each(Sexp::release);
            result?.0
        }
    };
    Ok(shape.apply(&rt.heap, result))
}
