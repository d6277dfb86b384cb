//! What a builtin can answer in a speculation: its typed case, its fast path, and its body if that is pure.

use super::inlining::Callees;
use super::ir::Callee;
use super::speculation::{Guard, Operands, Scope, Speculation, Values, step};
use crate::eval::builtin::primitive::PrimitiveCall;
use crate::eval::builtin::typed::{Op, Value};
use crate::eval::builtin::{Body, function};
use crate::eval::{Builtin, Matched, Runtime, dispatch, match_arguments};
use crate::heap::{Flag, Primitive, Sexp};
use crate::numeric::kernel::Arithmetic;

/// A pure builtin's body is run only on vectors up to this length, since its value may never be needed.
const LONGEST_VECTOR: usize = 128;

/// What it takes to run the body of a pure builtin.
pub struct Purely<'a> {
    pub formals: Sexp,
    pub matched: &'a Matched,
}

/// One call of a primitive.
struct Cases {
    builtin: &'static Builtin,
    guard: Guard,
    callees: Callees,
    formals: Sexp,
    /// If it is pure, how many arguments are written, and how they match.
    matched: Option<(usize, Matched)>,
}

impl Cases {
    #[inline(never)]
    fn run(&self, scope: &Scope, values: &[Value]) -> Option<Value> {
        let matched = self.matched.as_ref().filter(|matched| matched.0 == values.len());
        let purely = matched.map(|(_, matched)| Purely { formals: self.formals, matched });
        run_builtin(scope, self.builtin, &self.callees, values, purely)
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
    let (tags, is_short) = (callees.tags(count), !callees.has_tags() && count <= 3);
    let matched = match (PrimitiveCall { function, builtin, call: callees.call }).matching(rt, &tags).ok()? {
        _ if !matches!(builtin.body, Body::Pure(_)) => is_short.then_some(None)?,
        None if builtin.signature.count > 0 && !is_short => return None,
        matched => matched.or_else(|| match_arguments(&rt.heap, formals, &tags).ok()),
    };
    let cases = Cases { builtin, guard, callees, formals, matched: matched.map(|matched| (count, matched)) };
    let Some(op) = builtin.op.filter(|_| is_short && count == 2 && operands.dots_at.is_none()) else {
        return Some(step(move |scope| {
            cases.guard.check(scope)?;
            let values = &mut Values::new();
            operands.run(scope, values)?;
            cases.run(scope, values)
        }));
    };
    let operands = <[Speculation; 2]>::try_from(operands.written.into_vec()).ok()?;
    Some(match op {
        Op::Arithmetic(Arithmetic::Add) => binary(cases, operands, || Op::Arithmetic(Arithmetic::Add)),
        Op::Arithmetic(Arithmetic::Subtract) => binary(cases, operands, || Op::Arithmetic(Arithmetic::Subtract)),
        Op::Arithmetic(Arithmetic::Multiply) => binary(cases, operands, || Op::Arithmetic(Arithmetic::Multiply)),
        Op::Comparison(op) => binary(cases, operands, move || Op::Comparison(op)),
        Op::Member => binary(cases, operands, || Op::Member),
        _ => binary(cases, operands, move || op),
    })
}

/// `op` gives a constant for the commonest operators, so that each has its own code.
#[inline(always)]
fn binary(cases: Cases, [x, y]: [Speculation; 2], op: impl Fn() -> Op + 'static) -> Speculation {
    step(move |scope| {
        cases.guard.check(scope)?;
        let (x, y) = (x.run(scope)?, y.run(scope)?);
        let has_class = matches!(op(), Op::Element | Op::Member) && x.object().is_some_and(Sexp::is_object);
        if has_class { None } else { op().on_two(x, y) }.or_else(|| cases.run(scope, &[x, y]))
    })
}

#[inline(always)]
pub fn run_builtin(
    scope: &Scope,
    builtin: &Builtin,
    callees: &Callees,
    values: &[Value],
    purely: Option<Purely>,
) -> Option<Value> {
    let (rt, h) = (scope.rt, &scope.rt.heap);
    let objects = values.iter().filter_map(|value| value.object()).filter(|x| x.is_object());
    let lacks_method = |x| scope.method_env().is_some_and(|env| dispatch::lacks_method(rt, builtin, x, env));
    if builtin.generic.is_some() && !objects.clone().all(lacks_method) {
        return callees.call_method_of_builtin(scope, builtin, values);
    }
    if !callees.has_tags() {
        let typed = builtin.op.and_then(|op| match *values {
            [x] => op.on_one(x),
            [x, y] => op.on_two(x, y),
            [x, i, j] => op.on_three(x, i, j),
            _ => None,
        });
        let has_classed_operand = builtin.group.is_some() && objects.count() > 0;
        let fast = || match (builtin.fast_path.filter(|_| !has_classed_operand)?, values) {
            (fast_path, [x]) => fast_path(h, x.boxed(h), Sexp::MISSING),
            (fast_path, [x, y]) => fast_path(h, x.boxed(h), y.boxed(h)),
            _ => None,
        };
        if let Some(value) = typed.or_else(|| fast().map(Value::Object)) {
            return value.object().is_none_or(|x| x != Sexp::MISSING).then_some(value);
        }
    }
    run_pure_body(rt, builtin, callees, values, purely.filter(|_| callees.is_cheap.get())?)
}

#[inline(never)]
fn run_pure_body(
    rt: &Runtime,
    builtin: &Builtin,
    callees: &Callees,
    values: &[Value],
    purely: Purely,
) -> Option<Value> {
    // The methods of a package's ALTREP class can do anything.
    let is_own = |x: Sexp| !x.flag(Flag::ALTREP) || x.as_sequence().is_some() || x.as_numerals().is_some();
    let is_short = |x: Sexp| !x.ty().is_vector() || (is_own(x) && x.len() <= LONGEST_VECTOR);
    values.iter().filter_map(|value| value.object()).all(is_short).then_some(())?;
    let mut args = callees.tags(values.len());
    args.iter_mut().zip(values).for_each(|(arg, value)| arg.value = value.boxed(&rt.heap));
    let value = function::speculate(rt, builtin, purely.formals, purely.matched, &args, callees.call)?;
    callees.is_cheap.set(is_short(value));
    (value != Sexp::MISSING).then_some(Value::Object(value))
}
