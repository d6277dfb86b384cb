//! Which statement of the source is running, for code that was parsed with source references.

use super::{Frame, Runtime};
use crate::guard::{Result, contain};
use crate::heap::{Env, Known, Sexp, Type};

/// Evaluates statements in turn. `sources` is the list of their `srcref`s from position `first` on, or `NULL`.
#[inline(never)]
pub fn eval_with_sources(
    rt: &Runtime,
    statements: impl Iterator<Item = Sexp>,
    sources: Sexp,
    first: usize,
    env: Env,
) -> Result<Sexp> {
    let known = if sources.ty() == Type::List { rt.heap.hold(sources).len() } else { 0 };
    let (scope, mut value) = (rt.heap.scope(), Sexp::NIL);
    for (index, statement) in (first..).zip(statements) {
        rt.heap.end_scope(scope);
        rt.safe_point()?;
        let source = if index < known { sources.elt(index) } else { Sexp::NIL };
        rt.stack.statements.borrow_mut().push((rt.stack.depth(), source));
        let result = contain(|| rt.run_promised(statement, env).map(|value| rt.heap.hold(value)));
        rt.stack.statements.borrow_mut().pop();
        value = result?;
    }
    Ok(value)
}

/// The `srcref` of what the frame with this number is running, or `NULL`.
pub(super) fn source_in_frame(rt: &Runtime, number: usize) -> Sexp {
    let statements = rt.stack.statements.borrow();
    match statements[..statements.partition_point(|statement| statement.0 <= number)].last() {
        Some(&(depth, source)) if depth == number => source,
        _ => rt.stack.numbered(number).map_or(Sexp::NIL, |frame| frame.function.attr(Known::Srcref)),
    }
}

/// A frame's call, with the `srcref` of the statement that made it.
pub fn located_call(rt: &Runtime, frame: &Frame) -> Sexp {
    match source_in_frame(rt, frame.number - 1).non_nil().filter(|_| frame.call.ty() == Type::Language) {
        Some(source) => rt.heap.store_attr(rt.heap.shallow_duplicate(frame.call), Known::Srcref, source),
        None => frame.call,
    }
}

/// `R_GetCurrentSrcref`
pub fn running_source(rt: &Runtime, skip: i32) -> Sexp {
    let mut sources = (0..=rt.stack.depth()).filter_map(|number| source_in_frame(rt, number).non_nil());
    let found = if skip < 0 { sources.nth(!skip as usize) } else { sources.nth_back(skip as usize) };
    found.unwrap_or(Sexp::NIL)
}
