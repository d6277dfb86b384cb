//! Control flow and assignment.

use crate::base::prelude::*;
use crate::eval::{Jump, Landing};

pub const TABLE: &[Builtin] = &[
    special("{", block),
    special("(", |rt, call, env| rt.eval(call.cadr(), env).inspect(|_| rt.visible.set(true))),
    special("if", branch),
    special("for", for_loop).invisible(),
    special("while", |rt, call, env| repeat(rt, Some(call.cadr()), call.caddr(), env)).invisible(),
    special("repeat", |rt, call, env| repeat(rt, None, call.cadr(), env)).invisible(),
    special("break", |rt, _, env| Err(rt.jump(Jump { landing: Landing::Break, target: env.sexp(), value: Sexp::NIL }))),
    special("next", |rt, _, env| Err(rt.jump(Jump { landing: Landing::Next, target: env.sexp(), value: Sexp::NIL }))),
    special("return", leave),
    special("function", make_function),
    special("<-", |rt, call, env| rt.assign(call, env, false)).invisible(),
    special("=", |rt, call, env| rt.assign(call, env, false)).invisible(),
    special("<<-", |rt, call, env| rt.assign(call, env, true)).invisible(),
    special("&&", |rt, call, env| short_circuit(rt, call, env, 0, "&&")),
    special("||", |rt, call, env| short_circuit(rt, call, env, 1, "||")),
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
        return rt.eval_with_sources(call.cdr().cars(), call.attr(Known::Srcref), 1, env);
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
    let value = rt.value_of(code, env)?;
    if value.is_bare_scalar(Type::Logical) && value.int(0) != NA_INTEGER {
        return Ok(value.int(0) != 0);
    }
    match (value.len(), rt.heap.as_logical(value)) {
        (0, _) => bail!("argument is of length zero"),
        (2.., _) => bail!("the condition has length > 1"),
        (_, NA_INTEGER) if value.ty() == Type::Logical => bail!("missing value where TRUE/FALSE needed"),
        (_, NA_INTEGER) => bail!("argument is not interpretable as logical"),
        (_, truth) => Ok(truth != 0),
    }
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
    rt.land(error, Landing::Next, env).map(|_| true).or_else(|error| rt.land(error, Landing::Break, env).map(|_| false))
}

fn repeat(rt: &Runtime, test: Option<Sexp>, body: Sexp, env: Env) -> Result<Sexp> {
    let scope = rt.heap.scope();
    while test.map_or(Ok(true), |test| condition(rt, test, env))? && iterate(rt, body, env)? {
        rt.heap.end_scope(scope);
    }
    Ok(Sexp::NIL)
}

fn for_loop(rt: &Runtime, call: Sexp, env: Env) -> Result<Sexp> {
    let (variable, body) = (call.cadr(), call.cddr().cadr());
    let sequence = match rt.eval(call.caddr(), env)? {
        _ if variable.ty() != Type::Symbol => bail!("non-symbol loop variable"),
        factor if factor.is_factor() => rt.heap.factor_labels(factor)?,
        cells if cells.ty().is_cons() => rt.heap.list(cells.cars()),
        vector if vector.ty().is_vector() || vector.is_nil() => vector,
        _ => bail!("invalid for() loop sequence"),
    };
    rt.define(env, variable, Sexp::NIL)?;
    let scope = rt.heap.scope();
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
    let value = rt.value_of(call.cadr(), env)?;
    if rt.stack.frame_of(env).is_none() {
        bail!("no function to return from, jumping to top level");
    }
    Err(rt.jump(Jump { landing: Landing::Return, target: env.sexp(), value }))
}

/// `&&` and `||`. `decisive` is the value of the first operand that makes the second needless.
fn short_circuit(rt: &Runtime, call: Sexp, env: Env, decisive: i32, operator: &str) -> Result<Sexp> {
    let operand = |code: Sexp, name: &str| {
        let value = rt.value_of(code, env)?;
        if value.is_bare_scalar(Type::Logical) {
            return Ok(rt.heap.shared_logical(value.int(0)).int(0));
        }
        let truth = rt.heap.as_logical(value);
        if !value.ty().is_atomic() || (value.ty() == Type::String && truth == NA_INTEGER) {
            bail!("invalid '{name}' type in 'x {operator} y'");
        } else if value.len() > 1 && rt.heap.follows(Change::LongConditionIsError) {
            bail!("'length = {}' in coercion to 'logical(1)'", value.len());
        } else if value.len() > 1 {
            rt.warning(&format!("'length(x) = {} > 1' in coercion to 'logical(1)'", value.len()), call)?;
        }
        Ok(truth)
    };
    let first = operand(call.cadr(), "x")?;
    let second = if first == decisive { first } else { operand(call.caddr(), "y")? };
    rt.visible.set(true);
    Ok(rt.heap.shared_logical(if second == decisive || first != NA_INTEGER { second } else { NA_INTEGER }))
}

fn switch(rt: &Runtime, call: Sexp, env: Env) -> Result<Sexp> {
    let mut arms = crate::eval::TaggedList::new();
    for arm in call.cdr().tagged() {
        if arm.value.is(Known::Dots) { arms.extend(rt.dots(env)?.tagged()) } else { arms.push(arm) }
    }
    let Some((selector, arms)) = arms.split_first() else { bail!("'EXPR' is missing") };
    let selector = rt.eval(selector.value, env)?;
    if !selector.ty().is_vector() || selector.len() != 1 {
        bail!("EXPR must be a length 1 vector");
    } else if selector.is_factor() {
        rt.warning(
            "EXPR is a \"factor\", treated as integer.\n Consider using 'switch(as.character(*), ...)' instead.",
            call,
        )?;
    }
    let chosen = if selector.ty() == Type::String {
        let name = selector.elt(0).text();
        let named = arms.iter().position(|arm| !arm.tag.is_nil() && arm.tag.name() == name);
        let fallen_to = named.map(|start| arms[start..].iter().find(|arm| arm.value != Sexp::MISSING));
        fallen_to.unwrap_or_else(|| arms.iter().find(|arm| arm.tag.is_nil() && arm.value != Sexp::MISSING))
    } else {
        arms.get((rt.heap.as_int(selector) as usize).wrapping_sub(1))
    };
    match chosen {
        Some(arm) if arm.value == Sexp::MISSING => bail!("empty alternative in numeric switch"),
        Some(arm) => rt.value_of(arm.value, env),
        None => {
            rt.visible.set(false);
            Ok(Sexp::NIL)
        }
    }
}
