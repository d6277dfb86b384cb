//! Tests for missing and infinite elements.

use crate::base::prelude::*;
use crate::eval::Test;
use crate::heap::is_na_real;
use crate::object::nested;

pub const TABLE: &[Builtin] = &[
    pure_primitive("is.na", "x", is_na).generic().typed(Op::Test(Test::Missing)).fast_path(|h, x, y| {
        (y == Sexp::MISSING && x.ty().is_atomic() && x.is_bare_scalar(x.ty()))
            .then(|| h.shared_logical(is_missing_at(x, 0).into()))
    }),
    primitive("anyNA", "x, recursive = FALSE", |rt, args| {
        Ok(rt.heap.logical(any_missing(rt, args.first()?, args.flag("recursive")?, args.env, 0)?))
    })
    .by_name()
    .generic(),
    pure_primitive("is.nan", "x", |h, args| classify(h, args, |x| x.is_nan() && !is_na_real(x), false))
        .generic()
        .typed(Op::Test(Test::NotANumber)),
    pure_primitive("is.finite", "x", |h, args| classify(h, args, f64::is_finite, true))
        .generic()
        .typed(Op::Test(Test::Finite)),
    pure_primitive("is.infinite", "x", |h, args| classify(h, args, f64::is_infinite, false))
        .generic()
        .typed(Op::Test(Test::Infinite)),
];

/// In a list, an element is missing if it is one missing atom.
pub fn is_missing_at(x: Sexp, index: usize) -> bool {
    match x.ty() {
        Type::Logical | Type::Integer => x.get::<i32>(index) == NA_INTEGER,
        Type::Real => x.get::<f64>(index).is_nan(),
        Type::Complex => x.complexes()[index].is_nan(),
        Type::String => x.elt(index).is_na_string(),
        Type::List => {
            Some(x.elt(index)).is_some_and(|item| item.ty().is_atomic() && item.len() == 1 && is_missing_at(item, 0))
        }
        _ => false,
    }
}

fn as_vector(h: &Heap, x: Sexp) -> Result<Sexp> {
    if x.ty() == Type::Pairlist { h.coerce(x, Type::List) } else { Ok(x) }
}

fn is_na(h: &Heap, args: &Args) -> Result<Sexp> {
    let x = as_vector(h, args.first()?)?;
    let result = match x.ty() {
        Type::Logical | Type::Integer => h.logicals(x.ints().iter().map(|&x| x == NA_INTEGER)),
        Type::Real => h.logicals(x.reals().iter().map(|x| x.is_nan())),
        Type::String => h.logicals(x.elts().iter().map(|&string| string == h.na_string)),
        Type::Complex | Type::Raw | Type::List | Type::Nil => h.logicals((0..x.len()).map(|i| is_missing_at(x, i))),
        other => {
            h.warn(format!("is.na() applied to non-(list or vector) of type '{other}'"));
            return Ok(h.vector(Type::Logical, x.len()));
        }
    };
    Ok(h.copy_shape(x, result))
}

pub fn has_nan(values: &[f64]) -> bool {
    // Within a block there is no early exit, so that vector instructions can do the work.
    widely!(values.chunks(256).any(|block| block.iter().fold(false, |any, x| any | x.is_nan())))
}

fn any_missing(rt: &Runtime, x: Sexp, recursive: bool, env: Env, depth: usize) -> Result<bool> {
    let x = as_vector(&rt.heap, x)?;
    if x.is_object() && depth == 0 {
        return Ok(rt.heap.as_logical(rt.call_base("any", [rt.call_base("is.na", [x], env)?], env)?) == 1);
    }
    Ok(match x.ty() {
        Type::Logical | Type::Integer => x.ints().contains(&NA_INTEGER),
        Type::Real => has_nan(&x.reals()),
        Type::List if recursive => {
            for item in x.elts() {
                let found = match item.is_object() {
                    true => rt.heap.as_logical(rt.call_base("anyNA", [item, rt.heap.logical(true)], env)?) == 1,
                    false => any_missing(rt, item, true, env, nested(depth))?,
                };
                if found {
                    return Ok(true);
                }
            }
            false
        }
        Type::Complex | Type::String | Type::Raw | Type::List | Type::Nil => (0..x.len()).any(|i| is_missing_at(x, i)),
        other => bail!("anyNA() applied to non-(list or vector) of type '{other}'"),
    })
}

/// `is_usual` is the answer for an ordinary number; a complex number needs both parts to give that.
fn classify(h: &Heap, args: &Args, test: impl Fn(f64) -> bool, is_usual: bool) -> Result<Sexp> {
    let x = args.first()?;
    let result = match x.ty() {
        Type::Logical | Type::Integer => h.logicals(x.ints().iter().map(|&x| is_usual && x != NA_INTEGER)),
        Type::Real => h.logicals(x.reals().iter().map(|&x| test(x))),
        Type::Complex => h.logicals(
            x.complexes().iter().map(|z| if is_usual { test(z.r) && test(z.i) } else { test(z.r) || test(z.i) }),
        ),
        Type::String | Type::Raw | Type::Nil => h.vector(Type::Logical, x.len()),
        other => bail!("default method not implemented for type '{other}'"),
    };
    Ok(h.copy_shape(x, result))
}
