//! `Tailcall` and `Exec`: calls that take the place of the one that makes them.

use crate::base::prelude::*;
use crate::eval::{Jump, Landing};

pub const TABLE: &[Builtin] = &[special("Tailcall", tailcall), special("Exec", exec)];

fn tailcall(rt: &Runtime, call: Sexp, env: Env) -> Result<Sexp> {
    let function = match call.cadr() {
        _ if call.cdr().is_nil() => bail!("argument \"FUN\" is missing, with no default"),
        name if name.ty() == Type::String && name.len() == 1 => rt.heap.symbol_from_chars(name.elt(0)),
        code => code,
    };
    replace_call(rt, call, env, rt.heap.lcons(function, call.cddr()), env.sexp())
}

fn exec(rt: &Runtime, call: Sexp, env: Env) -> Result<Sexp> {
    let formals = rt.heap.pairlist(["expr", "envir"].map(|name| Tagged::new(rt.heap.symbol(name), Sexp::MISSING)));
    let supplied: Vec<Tagged> = call.cdr().tagged().collect();
    let matched = crate::eval::match_arguments(&rt.heap, formals, &supplied)?;
    let argument = |formal| matched.source(formal).map(|source| rt.eval(supplied[source].value, env)).transpose();
    let code = argument(0)?.ok_or_else(|| error!("argument \"expr\" is missing, with no default"))?;
    let code = if code.ty() == Type::Expression && code.len() == 1 { code.elt(0) } else { code };
    if code.ty() != Type::Language {
        bail!("\"expr\" must be a call expression");
    }
    let scope =
        argument(1)?.unwrap_or(env.sexp()).as_environment().ok_or_else(|| error!("invalid 'envir' argument"))?;
    replace_call(rt, call, env, code, scope.sexp())
}

/// Evaluates `code` in `scope`: once the running closure has left, if `call` is the last thing that it does.
fn replace_call(rt: &Runtime, call: Sexp, env: Env, code: Sexp, scope: Sexp) -> Result<Sexp> {
    let can_leave = rt.stack.frames().next().is_some_and(|frame| {
        frame.env == env && frame.on_exit.is_nil() && ends_with(frame.function.body(), call, true, 0)
    });
    if !can_leave {
        return rt.eval(code, Env::of(scope));
    }
    Err(rt.jump(Jump { landing: Landing::Replace, target: env.sexp(), value: rt.heap.cons(code, scope) }))
}

/// Whether the value of `call`, somewhere in `code`, is the function's. `is_last` says so of `code` itself.
fn ends_with(code: Sexp, call: Sexp, is_last: bool, depth: usize) -> bool {
    if code == call || code.ty() != Type::Language {
        return code == call && is_last;
    }
    let (count, depth) = (code.cdr().len(), crate::object::nested(depth));
    code.cdr().cars().enumerate().any(|(index, part)| match code.car().name() {
        "return" => ends_with(part, call, true, depth),
        "{" | "(" => ends_with(part, call, is_last && index + 1 == count, depth),
        "if" | "switch" => ends_with(part, call, is_last && index > 0, depth),
        "for" | "while" | "repeat" => ends_with(part, call, false, depth),
        _ => false,
    })
}
