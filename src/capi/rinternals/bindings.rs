//! Looking at bindings and at `...` without forcing their promises.

use super::environments::{binding, environment, symbol};
use crate::capi::prelude::*;
use crate::heap::Promise;

pub type R_BindingType_t = c_int;
pub type R_DotType_t = c_int;

/// What a binding holds, numbered as `R_DotType_t`. `R_BindingType_t` counts from one higher.
#[derive(Clone, Copy, PartialEq)]
enum Held {
    Value,
    Missing,
    Delayed,
    Forced,
}

/// The innermost of a chain of promises, with its state.
fn examine(mut stored: Sexp) -> (Held, Sexp) {
    while stored.ty() == Type::Promise && Promise::of(stored).code().ty() == Type::Promise {
        stored = Promise::of(stored).code();
    }
    match stored.ty() {
        Type::Promise if Promise::of(stored).value().is_none() => (Held::Delayed, stored),
        Type::Promise => (Held::Forced, stored),
        _ => (if stored == Sexp::MISSING { Held::Missing } else { Held::Value }, stored),
    }
}

/// `place` is what an error calls the binding.
fn promise(stored: Sexp, wanted: Held, place: &str) -> Result<Promise> {
    match examine(stored) {
        (held, promise) if held == wanted => promise.try_into(),
        _ => bail!("not a {} {place}", if wanted == Held::Delayed { "delayed" } else { "forced" }),
    }
}

fn home(promise: Promise) -> Sexp {
    promise.env().map_or(Sexp::NIL, Env::sexp)
}

fn stored(rt: &Runtime, name: Sexp, env: Sexp) -> Result<Sexp> {
    Ok(binding(rt, name, env)?.stored())
}

fn has_dots(rt: &Runtime, env: Sexp) -> Result<bool> {
    let stored = rt.heap.stored(environment(env)?, Known::Dots);
    Ok(stored.is_some_and(|dots| dots.ty() == Type::Dots || dots == Sexp::MISSING))
}

fn dots(rt: &Runtime, env: Sexp) -> Result<Sexp> {
    if !has_dots(rt, env)? {
        bail!("incorrect context: the current call has no '...' to look in");
    }
    rt.dots(environment(env)?)
}

fn dot(rt: &Runtime, number: c_int, env: Sexp) -> Result<Sexp> {
    dots(rt, env).and_then(|_| rt.dot(environment(env)?, number.max(0) as usize))
}

entry! {
    steady fn R_GetBindingType(rt, name: SEXP, env: SEXP) -> R_BindingType_t {
        Ok(match rt.heap.binding(environment(env)?, symbol(name)?) {
            None => 0,
            Some(binding) if binding.is_active() => 5,
            Some(binding) => examine(binding.stored()).0 as c_int + 1,
        })
    }
    steady fn R_DelayedBindingExpression(rt, name: SEXP, env: SEXP) -> SEXP {
        promise(stored(rt, name, env)?, Held::Delayed, "binding").map(Promise::code)
    }
    steady fn R_DelayedBindingEnvironment(rt, name: SEXP, env: SEXP) -> SEXP {
        promise(stored(rt, name, env)?, Held::Delayed, "binding").map(home)
    }
    steady fn R_ForcedBindingExpression(rt, name: SEXP, env: SEXP) -> SEXP {
        promise(stored(rt, name, env)?, Held::Forced, "binding").map(Promise::code)
    }
    fn R_MakeDelayedBinding(rt, name: SEXP, code: SEXP, code_env: SEXP, env: SEXP) {
        rt.define(environment(env)?, symbol(name)?, rt.heap.promise(code, environment(code_env)?))
    }
    fn R_MakeForcedBinding(rt, name: SEXP, code: SEXP, value: SEXP, env: SEXP) {
        rt.define(environment(env)?, symbol(name)?, rt.heap.forced_promise(code, value))
    }
    fn R_MakeMissingBinding(rt, name: SEXP, env: SEXP) { rt.define(environment(env)?, symbol(name)?, Sexp::MISSING) }

    /// The nearest environment that binds `...`, or `R_EmptyEnv`.
    steady fn R_findDotsEnv(rt, env: SEXP) -> SEXP {
        Ok(rt.find_owner(environment(env)?, rt.heap.sym(Known::Dots)).map_or(rt.heap.empty_env, |found| found.0).sexp())
    }
    steady fn R_DotsExist(rt, env: SEXP) -> Rboolean { has_dots(rt, env).map(Into::into) }
    steady fn R_DotsLength(rt, env: SEXP) -> c_int { Ok(dots(rt, env)?.len() as c_int) }
    fn R_DotsNames(rt, env: SEXP) -> SEXP { Ok(rt.heap.tag_names(dots(rt, env)?.tagged())) }
    /// The value of element `i` of `...`, counting from 1.
    fn R_DotsElt(rt, i: c_int, env: SEXP) -> SEXP { rt.eval(dot(rt, i, env)?, environment(env)?) }
    steady fn R_GetDotType(rt, i: c_int, env: SEXP) -> R_DotType_t { Ok(examine(dot(rt, i, env)?).0 as c_int) }
    steady fn R_DotDelayedExpression(rt, i: c_int, env: SEXP) -> SEXP {
        promise(dot(rt, i, env)?, Held::Delayed, "... argument").map(Promise::code)
    }
    steady fn R_DotDelayedEnvironment(rt, i: c_int, env: SEXP) -> SEXP {
        promise(dot(rt, i, env)?, Held::Delayed, "... argument").map(home)
    }
    steady fn R_DotForcedExpression(rt, i: c_int, env: SEXP) -> SEXP {
        promise(dot(rt, i, env)?, Held::Forced, "... argument").map(Promise::code)
    }
}
