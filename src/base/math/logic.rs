//! `!`, `&`, `|`, `any` and `all`.

use super::operands::{Shape, atoms_as, is_numeric_or_complex, run};
use crate::base::prelude::*;
use crate::eval::Group;
use crate::numeric::kernel::{ANY_WIDTH, Logic};
use crate::numeric::scalar::{and, logical, or};
use std::hint::select_unpredictable;

pub const TABLE: &[Builtin] = &[
    pure_primitive(".interleave", "test, yes, no", interleave),
    pure_primitive("!", "x", not).group(Group::Ops).typed(Op::Not).fast_path(|h, x, y| {
        (y == Sexp::MISSING && x.is_bare_scalar(Type::Logical)).then(|| h.shared_logical(negated(x.int(0))))
    }),
    primitive("&", "e1, e2", |rt, args| combine(rt, args, Logic::And))
        .typed(Op::Logic(Logic::And))
        .group(Group::Ops)
        .fast_path(|h, x, y| of_two(h, x, y, and)),
    primitive("|", "e1, e2", |rt, args| combine(rt, args, Logic::Or))
        .typed(Op::Logic(Logic::Or))
        .group(Group::Ops)
        .fast_path(|h, x, y| of_two(h, x, y, or)),
    pure_primitive("any", "..., na.rm = FALSE", |h, args| search(h, args, true))
        .group(Group::Summary)
        .fast_path(|h, x, y| of_one(h, x, y, true)),
    pure_primitive("all", "..., na.rm = FALSE", |h, args| search(h, args, false))
        .group(Group::Summary)
        .fast_path(|h, x, y| of_one(h, x, y, false)),
];

#[inline(always)]
fn of_two(h: &Heap, x: Sexp, y: Sexp, op: fn(i32, i32) -> i32) -> Option<Sexp> {
    Some(h.shared_logical(op(x.bare(Type::Logical)?, y.bare(Type::Logical)?)))
}

fn of_one(h: &Heap, x: Sexp, second: Sexp, wanted: bool) -> Option<Sexp> {
    let truths = (second == Sexp::MISSING && x.is_plain(Type::Logical)).then(|| x.ints())?;
    let mut saw_missing = false;
    let is_found = truths.chunks(64).any(|truths| {
        saw_missing |= truths.iter().fold(false, |saw, &truth| saw | (truth == NA_INTEGER));
        truths.iter().fold(false, |found, &truth| found | ((truth != NA_INTEGER) & ((truth != 0) == wanted)))
    });
    Some(h.shared_logical(logical(saw_missing && !is_found, is_found == wanted)))
}

fn negated(x: i32) -> i32 {
    logical(x == NA_INTEGER, x == 0)
}

fn not(h: &Heap, args: &Args) -> Result<Sexp> {
    let x = args.first()?;
    let result = match x.ty() {
        Type::Raw => h.collect_vector(Type::Raw, x.bytes().iter().map(|byte| !byte)),
        _ if is_numeric_or_complex(x) => h.logicals(atoms_as(h, x, Type::Logical).ints().iter().map(|&x| negated(x))),
        ty if ty.is_vector() && x.is_empty() => return Ok(h.vector(Type::Logical, 0)),
        _ => bail!("invalid argument type"),
    };
    Ok(if x.ty() == result.ty() { h.copy_attributes(x, result) } else { h.copy_shape(x, result) })
}

fn combine(rt: &Runtime, args: &Args, op: Logic) -> Result<Sexp> {
    let [x, y] = args.take()?;
    let both_raw = x.ty() == Type::Raw && y.ty() == Type::Raw;
    if !both_raw && [x, y].iter().any(|&operand| !is_numeric_or_complex(operand) && !operand.is_nil()) {
        bail!("operations are possible only for numeric, logical or complex types");
    }
    let shape = Shape::of(&rt.heap, x, y)?;
    let result = if both_raw {
        let pairs = x.bytes().into_iter().cycle().zip(y.bytes().into_iter().cycle()).take(shape.length);
        rt.heap.collect_vector(Type::Raw, pairs.map(|(x, y)| if op == Logic::And { x & y } else { x | y }))
    } else {
        let operands = [x, y].map(|operand| atoms_as(&rt.heap, operand, Type::Logical));
        run(rt, &op.kernel(ANY_WIDTH), operands, Type::Logical, shape.length)?.0
    };
    Ok(shape.apply(&rt.heap, result))
}

/// `any` looks for a true element, and `all` for a false one.
fn search(h: &Heap, args: &Args, wanted: bool) -> Result<Sexp> {
    let mut saw_missing = false;
    for mut x in args.dot_values().filter(|x| !x.is_empty()) {
        if !matches!(x.ty(), Type::Logical | Type::Integer) {
            if !x.ty().is_vector() {
                bail!("invalid 'type' ({}) of argument", x.ty());
            }
            h.warn(format!("coercing argument of type '{}' to logical", x.ty()));
            x = h.coerce(x, Type::Logical)?;
        }
        for value in x.ints() {
            if value == NA_INTEGER {
                saw_missing = true;
            } else if (value != 0) == wanted {
                return Ok(h.logical(wanted));
            }
        }
    }
    Ok(h.logical(logical(saw_missing && !args.flag("na.rm")?, !wanted)))
}

/// `ifelse` once its branches are evaluated, or `NULL` unless they are plain numbers.
fn interleave(h: &Heap, args: &Args) -> Result<Sexp> {
    fn choose<T: crate::heap::Number>(h: &Heap, [test, yes, no]: [Sexp; 3], missing: T) -> Sexp {
        let (result, truths) = (h.recycled(no, test.len()), test.ints());
        let yes = if yes.len() == 1 || yes.len() >= test.len() { yes } else { h.recycled(yes, test.len()) };
        let choose = |slot: &mut T, truth: i32, yes: T| {
            *slot = select_unpredictable(truth == NA_INTEGER, missing, select_unpredictable(truth != 0, yes, *slot));
        };
        let mut slots = result.slice_mut::<T>();
        let pairs = slots.iter_mut().zip(&truths);
        match *yes.slice::<T>() {
            [only] => widely!(pairs.for_each(|(slot, &truth)| choose(slot, truth, only))),
            ref all => widely!(pairs.zip(all).for_each(|((slot, &truth), &yes)| choose(slot, truth, yes))),
        }
        h.copy_attributes(test, result)
    }
    let [test, yes, no] = args.take()?;
    if [test, yes, no].iter().any(|x| !x.ty().is_number() || x.is_object() || x.is_empty()) {
        return Ok(Sexp::NIL);
    }
    let ty = yes.ty().max(no.ty());
    let [yes, no] = [yes, no].map(|branch| if branch.ty() == ty { branch } else { h.convert_atoms(branch, ty) });
    let operands = [test, yes, no];
    Ok(if ty == Type::Real { choose(h, operands, crate::heap::NA_REAL) } else { choose(h, operands, NA_INTEGER) })
}
