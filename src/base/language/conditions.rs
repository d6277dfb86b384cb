//! Raising and handling conditions from R, and restarts.

use super::inner_frames::{under_handlers, under_later_handlers, under_restarts};
use crate::base::prelude::*;
use crate::eval::{Handler, Jump, Landing, Reaction};
use crate::object;

pub const TABLE: &[Builtin] = &[
    primitive(".suspend_interrupts", "on", |rt, args| Ok(rt.heap.logical(rt.suspend_interrupts(args.flag("on")?)))),
    function("stop", "..., call. = TRUE, domain = NULL", stop),
    function("warning", "..., call. = TRUE, immediate. = FALSE, noBreaks. = FALSE, domain = NULL", warning).invisible(),
    function("signalCondition", "cond, call", |rt, args| rt.signal_condition(args.first()?).map(|()| Sexp::NIL)),
    function("tryCatch", "expr, ..., finally", try_catch).lazy().own_visibility(),
    function("withCallingHandlers", "expr, ...", with_calling_handlers).lazy().own_visibility(),
    function("withRestarts", "expr, ...", with_restarts).lazy().own_visibility(),
    function("computeRestarts", "cond = NULL", |rt, args| Ok(rt.heap.list(offered(rt, args)?))),
    function("findRestart", "name, cond = NULL", |rt, args| {
        let name = args.text("name")?;
        Ok(offered(rt, args)?.into_iter().find(|&restart| is_called(restart, &name)).unwrap_or(Sexp::NIL))
    }),
    function("invokeRestart", "r, ...", invoke_restart),
    function(".describe_error", "condition", |rt, args| Ok(rt.heap.string(&rt.describe_error(args.first()?)))),
    function(".last_warnings", "", |rt, _| {
        let warnings = rt.conditions.last_warnings();
        let calls = rt.heap.strings(warnings.iter().map(|warning| warning.call.as_deref().unwrap_or("NULL")));
        Ok(rt.heap.store_attr(calls, Known::Names, rt.heap.strings(warnings.iter().map(|warning| &warning.message))))
    }),
    function("geterrmessage", "", |rt, _| Ok(rt.heap.string_of(rt.conditions.last_error.get()))),
    function(".Internal.seterrmessage", "message", |rt, args| {
        rt.conditions.last_error.set(rt.heap.as_chars(args.first()?));
        Ok(Sexp::NIL)
    }),
];

/// The call that `stop` or `warning` blames: that of the function running when it was called.
fn blamed_call(rt: &Runtime, args: &Args) -> Result<Sexp> {
    Ok(if args.flag("call.")? {
        rt.stack.frames().nth(1).map_or(Sexp::NIL, |frame| rt.public_call(frame.call))
    } else {
        Sexp::NIL
    })
}

fn given_condition(args: &Args) -> Option<Sexp> {
    args.dots.first().map(|first| first.value).filter(|first| args.dots.len() == 1 && first.inherits("condition"))
}

fn joined_message(rt: &Runtime, args: &Args) -> Result<String> {
    let mut message = String::new();
    for part in args.dot_values() {
        let text = if part.ty() == Type::String { part } else { rt.call_base("as.character", [part], args.env)? };
        message.extend(text.elts().iter().map(|piece| piece.shown()));
    }
    Ok(message)
}

/// Code that prints its errors itself, as rlang does, signals the error and then stops with a blank condition that is
/// no error, so that no handler runs twice. A host gets the one that `tryCatch` would have got.
fn error_behind(rt: &Runtime, condition: Sexp) -> Option<Sexp> {
    let declined = rt.heap.hold(rt.conditions.last_declined.get());
    rt.conditions.last_declined.set(Sexp::NIL);
    let is_blank = !condition.inherits("error") && rt.message_of(condition).is_empty();
    let is_akin = condition.class().elts().iter().all(|class| declined.class().elts().contains(class));
    declined.non_nil().filter(|_| is_blank && is_akin && !rt.conditions.is_script.get())
}

fn stop(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let Some(mut condition) = given_condition(args) else {
        return Err(rt.signal_simple_error(&joined_message(rt, args)?, blamed_call(rt, args)?));
    };
    // A condition's class may work out its message, and need not be an error's.
    let mut message = rt.call_base("conditionMessage", [condition], args.env)?;
    rt.signal_condition(condition)?;
    if let Some(original) = error_behind(rt, condition) {
        (condition, message) = (original, rt.call_base("conditionMessage", [original], args.env)?);
    }
    if condition.inherits("error") && object::identical(&rt.heap, message, condition.member("message")) {
        return Err(rt.abandon(condition));
    }
    let error = rt.error_condition(&rt.heap.as_chars(message).shown(), condition.member("call"), &[]);
    if condition.inherits("error") {
        rt.heap.store_attr(error, Known::Class, condition.class());
    }
    Err(rt.abandon(error))
}

fn warning(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (condition, message) = match given_condition(args) {
        Some(condition) => {
            (condition, rt.heap.as_chars(rt.call_base("conditionMessage", [condition], args.env)?).shown().into_owned())
        }
        None => {
            let message = joined_message(rt, args)?;
            (rt.condition(&message, blamed_call(rt, args)?, &["simpleWarning", "warning", "condition"]), message)
        }
    };
    rt.signal_warning(condition, &message, args.flag("immediate.")?)?;
    Ok(rt.heap.string(&message))
}

/// The named arguments in `...`, evaluated, each with its name as a `CHARSXP`.
fn named_functions(rt: &Runtime, args: &Args) -> Result<(Vec<Sexp>, Vec<Sexp>)> {
    let named = args.dots.iter().filter(|dot| !dot.tag.is_nil());
    named.map(|dot| Ok((dot.tag.printname(), rt.force(dot.value)?))).collect()
}

fn evaluate_body(rt: &Runtime, args: &Args) -> Result<Sexp> {
    args.optional("expr").map_or(Ok(Sexp::NIL), |body| rt.eval(body, args.env))
}

fn try_catch(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let body = || {
        let (classes, handlers) = named_functions(rt, args)?;
        let guarded = || under_handlers(rt, classes.len(), &|| evaluate_body(rt, args));
        let (mut outcome, mut first) = (rt.catching(&classes, guarded)?, 0);
        // Each handler runs within those that are listed after it.
        while let Err((index, condition)) = outcome {
            let handler = handlers[first + index];
            first += index + 1;
            let (later, handle) = (&classes[first..], || run_exiting_handler(rt, handler, condition, args.env));
            outcome = rt.catching(later, || under_later_handlers(rt, later.len(), &handle))?;
        }
        Ok(outcome.unwrap_or(Sexp::NIL))
    };
    match args.optional("finally").filter(|&cleanup| !rt.leads_to_missing(cleanup)) {
        Some(cleanup) => rt.finally(body, || rt.force(cleanup).map(drop)),
        None => body(),
    }
}

/// Packages tell that they are in an exiting handler by the calls of its frame and of the one below.
fn run_exiting_handler(rt: &Runtime, handler: Sexp, condition: Sexp, env: Env) -> Result<Sexp> {
    let call = rt.heap.language(rt.heap.symbol("tryCatchOne"), ["value", "cond"].map(|name| rt.heap.symbol(name)));
    let caught = rt.heap.list([condition, Sexp::NIL, handler]);
    let own_env = rt.stack.frames().next().map_or(env, |frame| frame.env);
    rt.apply(rt.base_function(".run_handler")?, call, &[caught.into(), condition.into()], own_env)
}

fn with_calling_handlers(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (classes, functions) = named_functions(rt, args)?;
    if classes.len() != args.dots.len() {
        bail!("condition handlers must be specified with a condition class");
    }
    // Packages look here for the call that set up a handler.
    if let Some(frame) = rt.stack.frames().next() {
        rt.heap.bind(frame.env, "handlers", rt.heap.list(functions.iter().copied()))?;
    }
    let handler = |(class, function)| Handler { class, reaction: Reaction::Call(function) };
    rt.with_handlers(&classes.into_iter().zip(functions).map(handler).collect::<Vec<_>>(), || evaluate_body(rt, args))
}

fn with_restarts(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (names, specifications) = named_functions(rt, args)?;
    let part = |specification: Sexp, name| (specification.ty() == Type::List).then(|| specification.member(name));
    let handler_of = |specification| part(specification, "handler").unwrap_or(specification);
    let describe = |(name, &specification): (_, &Sexp)| {
        let mut restart = rt.new_restart(name);
        let description = part(specification, "description").unwrap_or(specification);
        let description = if description.ty() == Type::String { description } else { rt.heap.string("") };
        let fields = [
            ("name", restart.object.elt(0)),
            ("exit", restart.object.elt(1)),
            ("handler", handler_of(specification)),
            ("description", description),
        ];
        let test = part(specification, "test").and_then(Sexp::non_nil).map(|test| ("test", test));
        let fields: Vec<_> = fields.into_iter().chain(test).collect();
        restart.object = rt.heap.with_class(rt.heap.named_list(&fields), &["restart"]);
        restart
    };
    let restarts: Vec<_> = names.into_iter().zip(&specifications).map(describe).collect();
    let guarded = || under_restarts(rt, restarts.len(), &|| evaluate_body(rt, args));
    rt.with_restarts(&restarts, guarded)?.or_else(|(index, arguments)| {
        let handler = handler_of(specifications[index]);
        if handler.ty().is_function() {
            rt.call(handler, rt.heap.tagged_elements(arguments), args.env)
        } else {
            Ok(Sexp::NIL)
        }
    })
}

/// The available restarts. The last, `abort`, has no exit: it leads to top level.
fn restarts(rt: &Runtime) -> impl Iterator<Item = Sexp> {
    let abort = || {
        rt.heap.with_class(rt.heap.named_list(&[("name", rt.heap.string("abort")), ("exit", Sexp::NIL)]), &["restart"])
    };
    rt.conditions.available_restarts().chain(std::iter::once_with(abort))
}

/// The restarts whose tests accept the argument `cond`, or all of them if that is `NULL`.
fn offered(rt: &Runtime, args: &Args) -> Result<Vec<Sexp>> {
    let (condition, mut accepted) = (args.get("cond")?, Vec::new());
    for restart in rt.heap.list(restarts(rt)).elts() {
        let test = restart.member("test");
        let call = || rt.heap.language(test, [rt.heap.quoted(condition)]);
        if condition.is_nil() || test.is_nil() || rt.heap.as_logical(rt.eval(call(), args.env)?) == 1 {
            accepted.push(restart);
        }
    }
    Ok(accepted)
}

fn is_called(restart: Sexp, name: &str) -> bool {
    restart.elt(0).elt(0).shown() == name
}

fn invoke_restart(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let restart = match args.first()? {
        restart if restart.inherits("restart") => restart,
        _ => {
            let name = args.text("r")?;
            restarts(rt)
                .find(|&restart| is_called(restart, &name))
                .ok_or_else(|| error!("no 'restart' '{name}' found"))?
        }
    };
    let target = restart.member("exit");
    if target.is_nil() {
        return Err(rt.abandon(Sexp::NIL));
    } else if rt.conditions.available_restarts().all(|available| available.elt(1) != target) {
        bail!("restart not on stack");
    }
    Err(rt.jump(Jump { landing: Landing::Catch, target, value: rt.heap.tagged_list(args.dots.iter().copied()) }))
}
