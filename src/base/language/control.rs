//! Control flow and assignment.

use crate::base::prelude::*;
use crate::eval::compiled::{is_hot_loop, run_loop};
use crate::eval::sources;
use crate::eval::{Connective, Landing, assign, chosen_arm, loop_sequence, truth};

pub const TABLE: &[Builtin] = &[
    special("{", block),
    special("(", parenthesis),
    special("if", branch),
    special("for", for_loop).invisible(),
    special("while", |rt, call, env| repeat(rt, call, Some(call.cadr()), call.caddr(), env)).invisible(),
    special("repeat", |rt, call, env| repeat(rt, call, None, call.cadr(), env)).invisible(),
    special("break", |rt, _, env| Err(rt.leave_turn(Landing::Break, env))),
    special("next", |rt, _, env| Err(rt.leave_turn(Landing::Next, env))),
    special("return", leave),
    special("function", make_function),
    special("<-", |rt, call, env| assign(rt, call, env, false)).invisible(),
    special("=", |rt, call, env| assign(rt, call, env, false)).invisible(),
    special("<<-", |rt, call, env| assign(rt, call, env, true)).invisible(),
    special("&&", |rt, call, env| short_circuit(rt, call, env, Connective::And)),
    special("||", |rt, call, env| short_circuit(rt, call, env, Connective::Or)),
    special("switch", switch),
    primitive("invisible", "x = NULL", |_, args| args.first()).invisible(),
];

fn make_function(rt: &Runtime, call: Sexp, env: Env) -> Result<Sexp> {
    let formals = call.cadr();
    if !matches!(formals.ty(), Type::Nil | Type::Pairlist)
        || formals.cells().any(|formal| formal.tag().ty() != Type::Symbol)
    {
        bail!("invalid formal argument list for \"function\"");
    }
    let function = rt.heap.closure(formals, call.caddr(), env);
    Ok(call.cddr().cadr().non_nil().map_or(function, |source| rt.heap.store_attr(function, Known::Srcref, source)))
}

fn block(rt: &Runtime, call: Sexp, env: Env) -> Result<Sexp> {
    if !call.attributes().is_nil() {
        return sources::eval_with_sources(rt, call.cdr().cars(), call.attr(Known::Srcref), 1, env);
    }
    let (scope, mut cell) = (rt.heap.scope(), call.cdr());
    while !cell.cdr().is_nil() {
        rt.value_of(cell.car(), env)?;
        rt.heap.end_scope(scope);
        rt.safe_point()?;
        cell = cell.cdr();
    }
    rt.value_of(cell.car(), env)
}

#[inline]
fn condition(rt: &Runtime, code: Sexp, env: Env) -> Result<bool> {
    truth(&rt.heap, rt.value_of(code, env)?)
}

fn parenthesis(rt: &Runtime, call: Sexp, env: Env) -> Result<Sexp> {
    let value = match call.cadr() {
        dots if dots.is(Known::Dots) => match rt.dots(env)?.len() {
            1 => rt.force(rt.dot(env, 1)?)?,
            count => bail!("{count} arguments passed to '(' which requires 1"),
        },
        code => rt.eval(code, env)?,
    };
    rt.visible.set(true);
    Ok(value)
}

fn branch(rt: &Runtime, call: Sexp, env: Env) -> Result<Sexp> {
    let chosen = if condition(rt, call.cadr(), env)? { call.cddr() } else { call.cddr().cdr() };
    if chosen.is_nil() {
        rt.visible.set(false);
        return Ok(Sexp::NIL);
    }
    rt.value_of(chosen.car(), env)
}

/// Runs a loop's body once, and says whether to go on.
#[inline]
fn iterate(rt: &Runtime, body: Sexp, env: Env) -> Result<bool> {
    rt.safe_point()?;
    let Err(error) = rt.value_of(body, env) else { return Ok(true) };
    rt.land_in_loop(error, env)
}

fn repeat(rt: &Runtime, call: Sexp, test: Option<Sexp>, body: Sexp, env: Env) -> Result<Sexp> {
    let (scope, mut may_compile, _running) = (rt.heap.scope(), true, rt.stack.enter_loop(env));
    for turn in 0.. {
        // These loops have no state of their own, so compiled code can take over between any two turns.
        if may_compile && is_hot_loop(rt, turn) {
            may_compile = false;
            if let Some(result) = run_loop(rt, call, env) {
                return result;
            }
        }
        if !test.map_or(Ok(true), |test| condition(rt, test, env))? || !iterate(rt, body, env)? {
            break;
        }
        rt.heap.end_scope(scope);
    }
    Ok(Sexp::NIL)
}

fn for_loop(rt: &Runtime, call: Sexp, env: Env) -> Result<Sexp> {
    let (variable, body) = (call.cadr(), call.cddr().cadr());
    if variable.ty() != Type::Symbol {
        bail!("non-symbol loop variable");
    }
    let sequence = loop_sequence(&rt.heap, rt.eval(call.caddr(), env)?)?;
    if is_hot_loop(rt, sequence.len())
        && let Some(result) = run_loop(rt, rt.heap.language(rt.heap.symbol("for"), [variable, sequence, body]), env)
    {
        return result;
    }
    rt.define(env, variable, Sexp::NIL)?;
    let (scope, _running) = (rt.heap.scope(), rt.stack.enter_loop(env));
    sequence.retain();
    for index in 0..sequence.len() {
        rt.define(env, variable, rt.heap.element(sequence, index))?;
        if !iterate(rt, body, env)? {
            break;
        }
        rt.heap.end_scope(scope);
    }
    sequence.release();
    Ok(Sexp::NIL)
}

fn leave(rt: &Runtime, call: Sexp, env: Env) -> Result<Sexp> {
    if !call.cddr().is_nil() {
        bail!("multi-argument returns are not permitted");
    }
    Err(rt.return_from(env, rt.value_of(call.cadr(), env)?))
}

fn short_circuit(rt: &Runtime, call: Sexp, env: Env, op: Connective) -> Result<Sexp> {
    let operand = |code: Sexp, name| op.operand(rt, rt.eval(code, env)?, name, call);
    let first = operand(call.cadr(), 'x')?;
    let value = if first == op.decisive() { first } else { op.combine(first, operand(call.caddr(), 'y')?) };
    rt.visible.set(true);
    Ok(rt.heap.shared_logical(value))
}

fn switch(rt: &Runtime, call: Sexp, env: Env) -> Result<Sexp> {
    let mut arms = crate::eval::TaggedList::new();
    for arm in call.cdr().tagged() {
        if arm.value.is(Known::Dots) { arms.extend(rt.dots(env)?.tagged()) } else { arms.push(arm) }
    }
    let Some((selector, arms)) = arms.split_first() else { bail!("'EXPR' is missing") };
    match chosen_arm(rt, rt.eval(selector.value, env)?, arms, call)? {
        Some(arm) => rt.value_of(arms[arm].value, env),
        None => {
            rt.visible.set(false);
            Ok(Sexp::NIL)
        }
    }
}
