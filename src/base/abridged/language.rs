//! What wrappers call to check their arguments.

use super::is_simple;
use crate::base::language::matched_call;
use crate::base::prelude::*;
use crate::eval::{Abridgement, Frame, Given, abridged};

pub const TABLE: &[Abridgement] = &[
    abridged("force", |given| last_evaluation(given, given.positional::<1>()?[0])),
    abridged("identity", |given| last_evaluation(given, given.positional::<1>()?[0])),
    abridged("%||%", |given| {
        let [x, y] = given.positional()?;
        given.value(x)?.non_nil().or_else(|| last_evaluation(given, y))
    }),
    abridged("match.fun", |given| given.only().filter(|function| function.ty().is_function())),
    abridged("getOption", |given| {
        let [name, default] = given.matched()?;
        let name = given.value(name)?.bare::<Sexp>(Type::String).filter(|name| name.is_ascii() && !name.is_empty())?;
        let value = given.rt.options.get(given.h.symbol_from_chars(name));
        if value.is_nil() && default != Sexp::MISSING { given.value(default) } else { Some(value) }
    }),
    abridged("match.arg", match_arg),
    abridged("match.call", match_call),
    abridged("stopifnot", stop_if_not),
];

/// An argument's value, which is as visible as evaluating it leaves it.
fn last_evaluation(given: &Given, argument: Sexp) -> Option<Sexp> {
    given.rt.visible.set(true);
    given.visible.set(None);
    given.value(argument)
}

/// The call that `sys.parent()` means, if only one runs in the calling environment.
fn parent(given: &Given) -> Option<Frame> {
    let frame = given.rt.stack.frame_of(given.caller).filter(|_| given.caller != given.h.global_env)?;
    (given.rt.stack.outermost_number(given.caller) == Some(frame.number)).then_some(frame)
}

fn match_arg(given: &Given) -> Option<Sexp> {
    let (argument, choices) = match given.positional() {
        Some([argument, choices]) => (given.value(argument)?, given.value(choices)?),
        None => {
            let [argument] = given.positional()?;
            let default =
                parent(given)?.function.formals().tagged().find(|formal| formal.tag == argument.expression())?.value;
            let is_literal =
                default.ty() == Type::Language && default.cdr().cars().all(|part| part.is_bare_scalar(Type::String));
            (is_literal && default.car().name_bytes() == b"c").then_some(())?;
            let choices = given.evaluate(|| given.rt.eval(default, given.caller))?;
            (given.value(argument)?, choices)
        }
    };
    let is_text = |x: Sexp| x.ty() == Type::String && !x.has_attributes() && !x.is_empty();
    let first = (is_text(argument) && is_text(choices)).then(|| argument.elt(0))?;
    let is_exact = argument.len() == 1 && !first.is_empty() && !first.is_na_string() && choices.elts().contains(&first);
    (is_exact || argument.elts() == choices.elts()).then(|| given.h.string_of(first))
}

fn match_call(given: &Given) -> Option<Sexp> {
    let expands = match given.args {
        [] => true,
        [only] if only.tag.name_bytes() == b"expand.dots" => super::flag(given, only.value, true)?,
        _ => return None,
    };
    let frame = parent(given).filter(|frame| frame.call.ty() == Type::Language)?;
    matched_call(given.rt, frame.function, frame.call, expands, frame.caller.sexp()).ok()
}

fn stop_if_not(given: &Given) -> Option<Sexp> {
    let is_option = |arg: &Tagged| matches!(arg.tag.name_bytes(), b"exprs" | b"exprObject" | b"local");
    let holds = |x: Sexp| x.ty() == Type::Logical && is_simple(x) && x.ints().iter().all(|&truth| truth > 0);
    given.visible.set(Some(false));
    let all_hold = || given.args.iter().all(|arg| given.value(arg.value).is_some_and(holds));
    (!given.args.iter().any(is_option) && all_hold()).then_some(Sexp::NIL)
}
