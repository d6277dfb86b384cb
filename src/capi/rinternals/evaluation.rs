//! Evaluating R from C, and options.

use super::environments::symbol;
use crate::capi::prelude::*;
use crate::check;
use crate::eval::TaggedList;
use crate::eval::sources;
use crate::object;

pub(super) fn evaluate(rt: &Runtime, code: Sexp, env: Sexp) -> Result<Sexp> {
    if code.is_null_pointer() {
        bail!("the code to evaluate cannot be C NULL: detected in C-level eval");
    }
    match code.ty() {
        Type::Symbol | Type::Language if env.is_null_pointer() => {
            bail!("'rho' cannot be C NULL: detected in C-level eval")
        }
        Type::Symbol | Type::Language if env.ty() != Type::Environment => {
            Err(check::wrong_type(error!("'rho' must be an environment not {}: detected in C-level eval", env.ty())))
        }
        Type::Dots => bail!("'...' used in an incorrect context"),
        ty @ (Type::Symbol | Type::Language | Type::Promise) => {
            if ty == Type::Language {
                check::calling(&rt.heap, code)?;
            }
            Ok(check::evaluated(
                &rt.heap,
                rt.eval(code, if ty == Type::Promise { rt.heap.global_env } else { Env::of(env) })?,
            ))
        }
        _ => rt.eval(code, rt.heap.global_env),
    }
}

entry! {
    fn Rf_eval(rt, code: SEXP, env: SEXP) -> SEXP {
        check::call_must_be_protected(&rt.heap, "eval", code)?;
        evaluate(rt, code, env)
    }
    /// Evaluates a call, forcing its first `count` arguments before the function starts.
    fn R_forceAndCall(rt, call: SEXP, count: c_int, env: SEXP) -> SEXP {
        check::call_must_be_protected(&rt.heap, "R_forceAndCall", call)?;
        rt.force_and_call(call, count.max(0) as usize, Env::of(env))
    }
    /// Calls a closure with a pairlist of arguments, adding the tagged `variables` to its frame.
    fn Rf_applyClosure(rt, call: SEXP, closure: SEXP, arguments: SEXP, env: SEXP, variables: SEXP) -> SEXP {
        let closure = super::functions::typed("applyClosure", Type::Closure, closure)?;
        check::must_be_protected(&rt.heap, "applyClosure", &[closure, arguments])?;
        let args = TaggedList::from_iter(arguments.tagged());
        crate::eval::apply_closure(rt, Closure::of(closure), call, &args, Env::of(env), variables)
    }
    fn Rf_substitute(rt, code: SEXP, env: SEXP) -> SEXP {
        if code.ty() == Type::Pairlist {
            Ok(code)
        } else {
            check::call_must_be_protected(&rt.heap, "substitute", code)?;
            object::substitute(&rt.heap, code, env.non_nil().map_or(rt.heap.empty_env, Env::of))
        }
    }
    /// The frame of the R function that is running, or the global environment.
    steady fn R_GetCurrentEnv(rt) -> SEXP {
        Ok(rt.stack.frames().next().map_or(rt.heap.global_env, |frame| frame.env).sexp())
    }
    /// The source reference of the running statement, `skip` calls further out, or `R_NilValue`. A negative `skip`
    /// counts from the outermost.
    steady fn R_GetCurrentSrcref(rt, skip: c_int) -> SEXP { Ok(sources::running_source(rt, skip)) }
    fn R_GetSrcFilename(rt, srcref: SEXP) -> SEXP {
        let file =
            srcref.attr("srcfile").as_environment().map(|file| rt.get_local(file, "filename")).transpose()?.flatten();
        Ok(file.filter(|name| name.ty() == Type::String).unwrap_or_else(|| rt.heap.string("")))
    }
    /// Runs a shell command and gives its exit status.
    fn R_system(rt, command: *const c_char) -> c_int {
        Ok(rt.heap.as_int(rt.call_base("system", [rt.heap.string(&command.c_text())], rt.heap.global_env)?))
    }

    steady fn Rf_GetOption1(rt, name: SEXP) -> SEXP { Ok(check::obtained(&rt.heap, rt.options.get(symbol(name)?))) }
    steady fn Rf_GetOption(rt, name: SEXP, _env: SEXP) -> SEXP { Ok(rt.options.get(symbol(name)?)) }
    steady fn Rf_GetOptionDigits(rt) -> c_int { Ok(rt.heap.as_int(rt.options.get("digits"))) }
    steady fn Rf_GetOptionWidth(rt) -> c_int { Ok(rt.heap.as_int(rt.options.get("width"))) }
}
