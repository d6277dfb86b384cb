//! What a builtin can answer in a speculation: its typed case, its fast path, and its body if that is pure.

use super::inlining::Callees;
use super::ir::Callee;
use super::speculation::{Guard, Operands, Scope, Speculation, Values, step};
use crate::eval::builtin::placement::Placement;
use crate::eval::builtin::primitive::PrimitiveCall;
use crate::eval::builtin::typed::{Op, Value};
use crate::eval::{Builtin, Runtime, match_arguments};
use crate::heap::{Flag, Primitive, Sexp};
use crate::numeric::kernel::Arithmetic;

/// A pure builtin's body is run only on vectors up to this length, since its value may never be needed.
const LONGEST_VECTOR: usize = 128;

/// One call of a primitive.
struct Cases {
    builtin: &'static Builtin,
    guard: Guard,
    callees: Callees,
    pure: Option<Box<Placement>>,
}

impl Cases {
    #[inline(never)]
    fn run(&self, scope: &Scope, values: &[Value]) -> Option<Value> {
        run_builtin(scope, self.builtin, &self.callees, values, self.pure.as_deref())
    }

    /// The fast path, where no operand has a class.
    #[inline(always)]
    fn quickly(&self, scope: &Scope, x: Value, y: Value) -> Option<Value> {
        let (fast_path, h) = (self.builtin.fast_path?, &scope.rt.heap);
        let (x, y) = (x.boxed(h), y.boxed(h));
        (self.builtin.generic.is_none() || !(x.is_object() || y.is_object())).then_some(())?;
        fast_path(h, x, y).filter(|&value| value != Sexp::MISSING).map(Value::Object)
    }

    /// For one operand that has no typed case.
    #[inline(never)]
    fn on_object(&self, scope: &Scope, x: Value) -> Option<Value> {
        self.quickly(scope, x, Value::Object(Sexp::MISSING)).or_else(|| self.run(scope, &[x]))
    }

    /// For two operands that have no typed case.
    #[inline(never)]
    fn on_objects(&self, scope: &Scope, x: Value, y: Value) -> Option<Value> {
        self.quickly(scope, x, y).or_else(|| self.run(scope, &[x, y]))
    }
}

pub fn primitive_call(
    rt: &Runtime,
    Callee { function, builtin, .. }: Callee,
    guard: Guard,
    callees: Callees,
    operands: Operands,
) -> Option<Speculation> {
    let (formals, count) = (Primitive::of(function).formals(), operands.written.len());
    let (tags, is_short) = (callees.tags(count), !callees.has_tags && count <= 3);
    let matched = match (PrimitiveCall { function, builtin, call: callees.call }).matching(rt, &tags).ok()? {
        _ if !builtin.is_pure() => is_short.then_some(None)?,
        None if builtin.signature.count > 0 && !is_short => return None,
        matched => matched.or_else(|| match_arguments(&rt.heap, formals, &tags).ok()),
    };
    let pure = matched.and_then(|matched| Placement::new(builtin, formals, &matched, &tags)).map(Box::new);
    let cases = Cases { builtin, guard, callees, pure };
    let has_dots = operands.dots_at.is_some() || operands.empty_dots.is_some();
    if !is_short || has_dots || !(1..=2).contains(&count) {
        return Some(step(move |scope| {
            cases.guard.check(scope)?;
            let values = &mut Values::new();
            operands.run(scope, values)?;
            cases.run(scope, values)
        }));
    }
    let mut written = operands.written.into_vec();
    if count == 1 {
        let x = written.pop()?;
        return Some(match builtin.op {
            Some(Op::Length) => unary(cases, x, || Some(Op::Length)),
            Some(Op::Arithmetic(Arithmetic::Subtract)) => {
                unary(cases, x, || Some(Op::Arithmetic(Arithmetic::Subtract)))
            }
            Some(op) => unary(cases, x, move || Some(op)),
            None => unary(cases, x, || None),
        });
    }
    let operands = <[Speculation; 2]>::try_from(written).ok()?;
    let Some(op) = builtin.op else { return Some(binary(cases, operands, || None)) };
    Some(match op {
        Op::Arithmetic(Arithmetic::Add) => binary(cases, operands, || Some(Op::Arithmetic(Arithmetic::Add))),
        Op::Arithmetic(Arithmetic::Subtract) => binary(cases, operands, || Some(Op::Arithmetic(Arithmetic::Subtract))),
        Op::Arithmetic(Arithmetic::Multiply) => binary(cases, operands, || Some(Op::Arithmetic(Arithmetic::Multiply))),
        Op::Comparison(op) => binary(cases, operands, move || Some(Op::Comparison(op))),
        Op::Arithmetic(op) => binary(cases, operands, move || Some(Op::Arithmetic(op))),
        Op::Subset => binary(cases, operands, || Some(Op::Subset)),
        Op::Element => binary(cases, operands, || Some(Op::Element)),
        Op::Member => binary(cases, operands, || Some(Op::Member)),
        _ => binary(cases, operands, move || Some(op)),
    })
}

/// `op` is as for `binary`.
#[inline(always)]
fn unary(cases: Cases, x: Speculation, op: impl Fn() -> Option<Op> + 'static) -> Speculation {
    step(move |scope| {
        cases.guard.check(scope)?;
        let x = x.run(scope)?;
        let typed = op().filter(|_| !x.object().is_some_and(Sexp::is_object)).and_then(|op| op.on_one(x));
        typed.or_else(|| cases.on_object(scope, x))
    })
}

/// `op` gives a constant for the commonest operators, so that each has its own code.
#[inline(always)]
fn binary(cases: Cases, [x, y]: [Speculation; 2], op: impl Fn() -> Option<Op> + 'static) -> Speculation {
    step(move |scope| {
        cases.guard.check(scope)?;
        let (x, y) = (x.run(scope)?, y.run(scope)?);
        let has_class = matches!(op(), Some(Op::Element | Op::Member)) && x.object().is_some_and(Sexp::is_object);
        op().filter(|_| !has_class).and_then(|op| op.on_two(x, y)).or_else(|| cases.on_objects(scope, x, y))
    })
}

#[inline(always)]
pub fn run_builtin(
    scope: &Scope,
    builtin: &Builtin,
    callees: &Callees,
    values: &[Value],
    pure: Option<&Placement>,
) -> Option<Value> {
    let (rt, h) = (scope.rt, &scope.rt.heap);
    let is_object = |value: &Value| value.object().is_some_and(Sexp::is_object);
    let has_class = builtin.generic.is_some() && values.iter().any(is_object);
    if has_class && let Some(method) = callees.method_of_builtin(scope, builtin, values)? {
        return callees.call_method_of_builtin(scope, builtin, method, values);
    }
    let has_classed_operand = has_class && builtin.group.is_some();
    if !callees.has_tags && !has_classed_operand {
        let value = match (builtin.op.and_then(|op| on_any(op, values)), builtin.fast_path, values) {
            (None, Some(fast_path), [x]) => fast_path(h, x.boxed(h), Sexp::MISSING).map(Value::Object),
            (None, Some(fast_path), [x, y]) => fast_path(h, x.boxed(h), y.boxed(h)).map(Value::Object),
            (typed, ..) => typed,
        };
        if let Some(value) = value {
            return value.object().is_none_or(|x| x != Sexp::MISSING).then_some(value);
        }
    }
    run_pure_body(rt, pure.filter(|_| callees.is_cheap.get())?, callees, values)
}

#[inline(never)]
fn on_any(op: Op, values: &[Value]) -> Option<Value> {
    match *values {
        [x] => op.on_one(x),
        [x, y] => op.on_two(x, y),
        [x, i, j] => op.on_three(x, i, j),
        _ => None,
    }
}

#[inline(never)]
fn run_pure_body(rt: &Runtime, pure: &Placement, callees: &Callees, values: &[Value]) -> Option<Value> {
    // The methods of a package's ALTREP class can do anything.
    let is_own = |x: Sexp| !x.flag(Flag::ALTREP) || x.as_sequence().is_some() || x.as_numerals().is_some();
    let is_short = |x: Sexp| !x.ty().is_vector() || (is_own(x) && x.len() <= LONGEST_VECTOR);
    values.iter().filter_map(|value| value.object()).all(is_short).then_some(())?;
    let value = pure.speculate(&rt.heap, values, callees.call)?;
    callees.is_cheap.set(is_short(value));
    (value != Sexp::MISSING).then_some(Value::Object(value))
}
