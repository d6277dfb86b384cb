//! Compiled code, for the closures, loops and expressions that are hot.
//!
//! It is only a cache of an expression. Frames stay environments, arguments keep their code, and whatever the compiler
//! does not know is handed to the tree walker, which is also the oracle for it.

mod inlining;
mod ir;
mod layout;
mod lower;
mod machine;
mod names;
mod nodes;
mod plan;
mod print;
mod speculation;
mod speculative_builtins;
mod units;

pub use units::{Compiled, Policy};

use super::Runtime;
use crate::guard::Result;
use crate::heap::{Closure, Env, Flag, Known, Sexp, Type};
use ir::Ir;
use layout::{Layout, head_of, redefined_syntax};
use lower::Lowering;
use std::rc::Rc;
use units::{HOT, Unit, expect_to_run, key_of};

/// How many turns make a loop worth compiling on its own.
const HOT_TURNS: usize = 48;

/// The compiled form of a closure, if it has one.
#[inline(always)]
fn unit_of(rt: &Runtime, function: Closure) -> Option<Rc<Unit>> {
    let unit = rt.compiled.unit(key_of(function.body(), function.formals()))?;
    unit.is_of(rt, function).then_some(unit)
}

/// The same, counting this call, and compiling the closure if it is time.
#[inline(always)]
pub(super) fn warm_unit(rt: &Runtime, function: Closure) -> Option<Rc<Unit>> {
    unit_of(rt, function).or_else(|| warm(rt, function))
}

#[cold]
fn warm(rt: &Runtime, function: Closure) -> Option<Rc<Unit>> {
    let (formals, body, policy) = (function.formals(), function.body(), rt.compiled.policy.get());
    let is_loop = |code: Sexp| matches!(head_of(code), Some(Known::For | Known::While | Known::Repeat));
    let key = key_of(body, formals);
    if key.is_nil() || policy == Policy::Never || rt.compiled.unit(key).is_some() {
        return None;
    }
    add_heat(rt, key);
    if !is_hot(key) && !body.cars().any(is_loop) {
        return None;
    }
    let outside = redefined_syntax(rt, function.env());
    let layout = Rc::new(Layout::of_closure(rt.compiled.new_layout_number(), formals, body, outside)?);
    formals.frozen().cells().for_each(|cell| cell.set_flag(Flag::COMPILED, true));
    formals.cars().for_each(expect_to_run);
    let ir = Lowering::new(rt, &layout, function.env()).tail(body);
    let code = nodes::build(rt, &layout, function.env(), &ir);
    Some(rt.compiled.add(&rt.heap, Unit::new(&rt.heap, body, formals, layout, code)))
}

/// Counts a run of an expression that `eval` was given.
#[inline]
pub fn count_run(rt: &Runtime, code: Sexp) {
    if code.ty() == Type::Language {
        add_heat(rt, code);
    }
}

#[inline]
fn add_heat(rt: &Runtime, code: Sexp) {
    if !is_hot(code) {
        code.set_code_number(if rt.compiled.policy.get() == Policy::Always { HOT } else { code.code_number() + 1 });
    }
}

#[inline(always)]
pub(super) fn is_hot(code: Sexp) -> bool {
    code.code_number() >= HOT
}

/// Evaluates a hot expression that is no closure's body.
#[inline(always)]
pub(super) fn run_part(rt: &Runtime, code: Sexp, env: Env) -> Result<Sexp> {
    match rt.compiled.unit(code) {
        Some(unit) if unit.layout_number == env.layout() && unit.is_part() && env.layout() != 0 => {
            unit.code.result(rt, env)
        }
        known => run_unusual_part(rt, known, code, env),
    }
}

#[inline(never)]
fn run_unusual_part(rt: &Runtime, known: Option<Rc<Unit>>, code: Sexp, env: Env) -> Result<Sexp> {
    rt.check_stack(0)?;
    let is_outgrown = |unit: &Unit| env.layout() != 0 && rt.compiled.layout(unit.layout_number).is_none();
    let unit = match known {
        Some(unit) if !unit.is_part() => None,
        Some(unit) if unit.layout_number == env.layout() => unit.syntax.holds_from(rt, env).then_some(unit),
        Some(unit) if !is_outgrown(&unit) => None,
        _ if rt.compiled.policy.get() == Policy::Never => None,
        _ => layout_for(rt, code, env).map(|layout| {
            let nodes = nodes::build(rt, &layout, env, &Lowering::new(rt, &layout, env).expression(code));
            rt.compiled.add(&rt.heap, Unit::new(&rt.heap, code, Sexp::UNBOUND, layout, nodes))
        }),
    };
    unit.map_or_else(|| rt.value_of(code, env), |unit| unit.code.result(rt, env))
}

/// The layout of `env`, or for an environment with no slots one that serves `code`.
fn layout_for(rt: &Runtime, code: Sexp, env: Env) -> Option<Rc<Layout>> {
    match env.layout() {
        0 => Some(Rc::new(Layout::without_slots(code, redefined_syntax(rt, env)))),
        number => rt.compiled.layout(number),
    }
}

/// Whether a loop that the tree walker has reached should be compiled, given how many turns it is known to take.
#[inline]
pub fn is_hot_loop(rt: &Runtime, turns: usize) -> bool {
    turns >= [usize::MAX, HOT_TURNS, 0][rt.compiled.policy.get() as usize]
}

/// Compiles a loop and runs it, unless that would hand it back to the tree walker.
pub fn run_loop(rt: &Runtime, call: Sexp, env: Env) -> Option<Result<Sexp>> {
    let layout = layout_for(rt, rt.heap.hold(call), env)?;
    let ir = Lowering::new(rt, &layout, env).expression(call);
    matches!(ir, Ir::For { .. } | Ir::While { .. }).then(|| nodes::build(rt, &layout, env, &ir).value(rt, env))
}

/// The intermediate representation of a closure's body, as lines of text.
pub fn describe(rt: &Runtime, function: Closure) -> Option<Vec<String>> {
    let layout =
        Layout::of_closure(u64::MAX, function.formals(), function.body(), redefined_syntax(rt, function.env()))?;
    let mut lowering = Lowering::new(rt, &layout, function.env());
    let ir = lowering.tail(function.body());
    let mut printer = print::Printer { lowering: &lowering, lines: Vec::new() };
    printer.print(&ir, 0);
    Some(printer.lines)
}
