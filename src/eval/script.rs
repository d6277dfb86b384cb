//! Running a script as Rscript does.

use super::{Runtime, Uncaught};
use crate::guard::{Error, Result};
use crate::heap::{Env, Sexp, Type};
use crate::syntax::Parser;

/// Runs each expression of `text` in turn, printing its value if that is visible, and then its warnings.
pub fn evaluate_script(rt: &Runtime, text: &str, name: &str) -> Result<()> {
    let scope = rt.heap.scope();
    for parsed in Parser::new(&rt.heap, text) {
        let code = parsed.map_err(|fault| fault.describe(text, name))?;
        if let Err(error) = rt.signalling(|| run_task(rt, code)) {
            if !recovers_from_errors(rt) {
                return Err(error);
            }
            land_at_top_level(rt, error)?;
            rt.print_collected_warnings()?;
        }
        rt.heap.end_scope(scope);
        rt.safe_point()?;
    }
    Ok(())
}

fn run_task(rt: &Runtime, code: Sexp) -> Result<()> {
    rt.renew_time_limits()?;
    let value = rt.eval(code, rt.heap.global_env)?;
    rt.heap.update_base(".Last.value", value);
    let visible = rt.visible.get();
    if visible {
        print_value(rt, value, rt.heap.global_env)?;
    }
    rt.print_collected_warnings()?;
    if rt.get_local(rt.heap.base_env, ".tasks_are_watched")?.is_some_and(|on| rt.heap.as_logical(on) == 1) {
        let task = rt.heap.list([code, value, rt.heap.logical(true), rt.heap.logical(visible)]);
        rt.call_base(".run_task_callbacks", [task], rt.heap.base_env)?;
    }
    Ok(())
}

/// Whether the option `error` takes the errors that nothing handles, so that the script goes on.
pub(super) fn recovers_from_errors(rt: &Runtime) -> bool {
    rt.conditions.is_script.get() && !rt.options.get("error").is_nil()
}

pub(super) fn shows_errors(rt: &Runtime) -> bool {
    rt.heap.as_logical(rt.options.get("show.error.messages")) != 0
}

/// The `Calls:` line for an error that nothing handled, unless it would say no more than the error does.
pub fn calls_line(rt: &Runtime, condition: Sexp) -> Option<String> {
    const USUAL_LENGTH: usize = 50;
    let name = |call: Sexp| match call.ty() {
        Type::Language if call.car().ty() == Type::Symbol => call.car().name().to_owned(),
        _ => "<Anonymous>".to_owned(),
    };
    let blamed = name(condition.member("call").non_nil()?);
    let calls = rt.conditions.last_calls.get().non_nil()?;
    if rt.heap.as_logical(rt.options.get("showErrorCalls")) == 0 {
        return None;
    }
    let mut names: Vec<_> = calls.elts().into_iter().map(name).collect();
    // What `stop` itself runs is of no interest.
    if let Some(position) = names.iter().position(|name| name == "stop") {
        names.drain(..=position);
    }
    if names.is_empty() || names == [blamed] {
        return None;
    }
    let longest = usize::try_from(rt.heap.as_int(rt.options.get("showNCalls"))).unwrap_or(USUAL_LENGTH);
    let mut line = names[0].clone();
    for name in &names[1..] {
        if line.len() > longest {
            return Some(format!("Calls: {} ... {line}\n", names.last()?));
        }
        line = format!("{name} -> {line}");
    }
    Some(format!("Calls: {line}\n"))
}

fn land_at_top_level(rt: &Runtime, error: Error) -> Result<()> {
    rt.land(error, super::Landing::TopLevel, Sexp::NIL).map(drop)
}

/// Prints an error, and runs the option `error` while the calls that led to it are still there.
pub(super) fn run_error_option(rt: &Runtime, condition: Sexp) -> Error {
    if shows_errors(rt) {
        rt.report(&Uncaught::Error(condition));
        // A failure to print has nowhere to be reported.
        _ = calls_line(rt, condition).map(|line| rt.write(super::Stream::Messages, line));
    }
    let code = rt.heap.hold(rt.options.get("error"));
    let steps = if code.ty() == Type::Expression { code.elts().to_vec() } else { vec![code] };
    rt.conditions.is_script.set(false);
    let outcome = rt.top_level(|| steps.iter().try_for_each(|&step| rt.eval(step, rt.heap.global_env).map(drop)));
    rt.conditions.is_script.set(true);
    match outcome {
        Err(Uncaught::Quit(status)) => return rt.quit(status),
        Err(uncaught) => rt.report(&uncaught),
        Ok(()) => {}
    }
    rt.abandon(Sexp::NIL)
}

/// Prints a value as top level does, looking for methods from `env`.
pub fn print_value(rt: &Runtime, value: Sexp, env: Env) -> Result<()> {
    let x = rt.heap.symbol("x");
    // An S4 object is shown, even if it extends an S3 class that has a method for `print`.
    let is_s4 = value.flag(crate::heap::Flag::S4) && value.is_object();
    if is_s4 && rt.heap.as_logical(rt.call_base(".S4_show", [value], rt.heap.base_env)?) == 1 {
        return Ok(());
    }
    rt.apply(
        rt.base_function("print")?,
        rt.heap.language(rt.heap.symbol("print"), [x]),
        &[rt.heap.forced_promise(x, value).into()],
        env,
    )
    .map(drop)
}
