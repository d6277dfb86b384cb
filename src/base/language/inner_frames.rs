//! The frames that `sys.calls` shows inside `tryCatch` and `withRestarts`.
//!
//! They do nothing here. But loggers find their caller by counting frames, and an error names the innermost one.

use crate::base::prelude::*;
use crate::eval::{Callee, in_empty_frame};
use crate::heap::Closure;
use std::ops::Range;

/// Each handler or restart has one frame for the list that it ends, one for itself, and one for what it guards.
const EACH: usize = 3;

/// The elements of `.inner_frames`, which are a function for all the frames and then their calls.
const FUNCTION: usize = 0;
const CATCHING: usize = 1;
const RESTARTING: usize = CATCHING + EACH;

pub fn under_handlers(rt: &Runtime, count: usize, body: &dyn Fn() -> Result<Sexp>) -> Result<Sexp> {
    under(rt, CATCHING, 0..(EACH * count).max(1), body)
}

/// An exiting handler runs under the `later` ones, and under the list that it ends.
pub fn under_later_handlers(rt: &Runtime, later: usize, body: &dyn Fn() -> Result<Sexp>) -> Result<Sexp> {
    under(rt, CATCHING, 0..EACH * later + 1, body)
}

pub fn under_restarts(rt: &Runtime, count: usize, body: &dyn Fn() -> Result<Sexp>) -> Result<Sexp> {
    // A single restart has no list.
    under(rt, RESTARTING, usize::from(count == 1)..EACH * count, body)
}

fn under(rt: &Runtime, first: usize, frames: Range<usize>, body: &dyn Fn() -> Result<Sexp>) -> Result<Sexp> {
    let parts = rt.get_local(rt.heap.base_env, Known::InnerFrames)?.unwrap_or(Sexp::NIL);
    let function = Closure::of(parts.elt(FUNCTION));
    let mut calls = frames.map(|frame| parts.elt(first + frame % EACH));
    let caller = rt.stack.frames().next().map_or(rt.heap.global_env, |frame| frame.env);
    nest(rt, function, &mut calls, caller, body)
}

fn nest(
    rt: &Runtime,
    function: Closure,
    calls: &mut impl Iterator<Item = Sexp>,
    caller: Env,
    body: &dyn Fn() -> Result<Sexp>,
) -> Result<Sexp> {
    let Some(call) = calls.next() else { return body() };
    rt.check_stack(0)?;
    in_empty_frame(rt, Callee { function, call, caller }, |env| nest(rt, function, calls, env, body))
}
