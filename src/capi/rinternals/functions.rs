//! Closures and promises.

use super::cells::write;
use crate::capi::prelude::*;
use crate::check;
use crate::heap::Closure;

#[inline(always)]
pub(super) fn typed(accessor: &str, wanted: Type, x: Sexp) -> Result<Sexp> {
    if x.ty() == wanted {
        Ok(x)
    } else {
        Err(check::wrong_type(error!("{accessor}() can only be applied to a '{wanted}', not a '{}'", x.ty())))
    }
}

/// A field of `x`. Like GNU R's, these accessors take `R_NilValue` and give it back.
#[inline(always)]
pub(super) fn field(accessor: &str, wanted: Type, x: Sexp, index: usize) -> Result<Sexp> {
    // SAFETY: each type that is asked for has three pointers.
    if x.is_nil() { Ok(x) } else { typed(accessor, wanted, x).map(|x| unsafe { x.raw_field(index) }) }
}

macro_rules! getters {
    ($($ty:ident $index:literal: $($name:ident)*;)*) => {$($(entry! {
        leaf fn $name(x: SEXP) -> SEXP { field(stringify!($name), Type::$ty, x, $index) }
    })*)*};
}

getters! {
    Closure 0: FORMALS R_ClosureFormals;
    Closure 2: CLOENV R_ClosureEnv;
    Promise 1: PRCODE R_PromiseExpr;
    Promise 2: PRENV;
    Promise 0: PRVALUE;
}

fn body(accessor: &str, x: Sexp) -> Result<Sexp> {
    if x.is_nil() { Ok(x) } else { typed(accessor, Type::Closure, x).map(|x| Closure::of(x).body()) }
}

fn set_closure_part(accessor: &str, x: Sexp, index: usize, value: Sexp) -> Result<()> {
    check::cxxr_forbids(format_args!("{accessor}"))?;
    write(typed(accessor, Type::Closure, x)?, index, value)?;
    // A base function that is changed is no longer the one written in Rust.
    x.set_builtin_number(None);
    Ok(())
}

fn closure(rt: &Runtime, formals: Sexp, body: Sexp, env: Sexp) -> Result<Sexp> {
    if !matches!(formals.ty(), Type::Nil | Type::Pairlist)
        || formals.cells().any(|formal| formal.tag().ty() != Type::Symbol)
    {
        bail!("invalid formal argument list for \"R_mkClosure\"");
    }
    let env = typed("R_mkClosure", Type::Environment, env.non_nil().unwrap_or(rt.heap.global_env.sexp()))?;
    Ok(rt.heap.closure(formals, body, Env::of(env)))
}

entry! {
    leaf fn BODY(x: SEXP) -> SEXP { body("BODY", x) }
    leaf fn R_ClosureBody(x: SEXP) -> SEXP { body("R_ClosureBody", x) }
    leaf fn R_ClosureExpr(x: SEXP) -> SEXP { body("R_ClosureExpr", x) }
    leaf fn SET_FORMALS(x: SEXP, formals: SEXP) { set_closure_part("SET_FORMALS", x, 0, formals) }
    leaf fn SET_BODY(x: SEXP, body: SEXP) { set_closure_part("SET_BODY", x, 1, body) }
    leaf fn SET_CLOENV(x: SEXP, env: SEXP) { write(typed("SET_CLOENV", Type::Closure, x)?, 2, env).map(drop) }
    fn R_mkClosure(rt, formals: SEXP, body: SEXP, env: SEXP) -> SEXP { closure(rt, formals, body, env) }
    fn Rf_mkCLOSXP(rt, formals: SEXP, body: SEXP, env: SEXP) -> SEXP { closure(rt, formals, body, env) }
    /// A copy of a closure's body, less the source references of its outermost call.
    fn R_body_no_src(rt, x: SEXP) -> SEXP {
        let body = rt.heap.shallow_duplicate(body("R_body_no_src", x)?);
        if body.ty() == Type::Language {
            ["srcref", "srcfile", "wholeSrcref"].into_iter().for_each(|name| body.remove_attr(name));
        }
        Ok(body)
    }
    /// Gives `code`: rsub keeps only the expression of byte code.
    leaf fn R_BytecodeExpr(code: SEXP) -> SEXP { Ok(code) }

    fn Rf_mkPROMISE(rt, code: SEXP, env: SEXP) -> SEXP { Ok(rt.heap.node(Type::Promise, Sexp::UNBOUND, code, env)) }
    leaf fn SET_PRVALUE(x: SEXP, value: SEXP) { write(typed("SET_PRVALUE", Type::Promise, x)?, 0, value).map(drop) }
    leaf fn SET_PRCODE(x: SEXP, code: SEXP) {
        check::cxxr_forbids(format_args!("SET_PRCODE"))?;
        write(typed("SET_PRCODE", Type::Promise, x)?, 1, code).map(drop)
    }
    leaf fn SET_PRENV(x: SEXP, env: SEXP) {
        check::cxxr_forbids(format_args!("SET_PRENV"))?;
        typed("SET_PRENV", Type::Promise, x).map(|x| crate::heap::Promise::of(x).set_env(env.as_env()))
    }
}
