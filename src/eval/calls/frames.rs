//! Promises for a call's arguments, and the frame of cells that a closure has until it is compiled.

use super::match_arguments;
use crate::eval::{Runtime, TaggedList};
use crate::guard::Result;
use crate::heap::{Closure, Env, Flag, Heap, Known, Sexp, Type};
use crate::object::Tagged;

/// Adds a promise for each of a call's argument `cells`.
///
/// Compiled code passes on what `...` holds as it is. Other code wraps each promise in a new one,
/// which is what C code sees in GNU R.
#[inline]
pub fn push_promises(rt: &Runtime, args: &mut TaggedList, cells: Sexp, env: Env) -> Result<()> {
    for Tagged { tag, value } in cells.tagged() {
        if value.is(Known::Dots) {
            for dot in rt.heap.hold(rt.dots(env).map_err(|error| rt.fail(error))?).tagged() {
                let wraps = dot.value.ty() == Type::Promise && !cells.flag(Flag::COMPILED);
                args.push(if wraps { Tagged::new(dot.tag, rt.heap.promise(dot.value, env)) } else { dot });
            }
        } else if value == Sexp::MISSING || (cells.flag(Flag::COMPILED) && value.is_self_evaluating()) {
            // Nor does GNU R make a promise for a constant in code that it has compiled.
            args.push(Tagged::new(tag, value.frozen()));
        } else {
            args.push(Tagged::new(tag, rt.heap.promise(value, env)));
        }
    }
    Ok(())
}

/// A new frame that binds each formal to its argument, its default or the missing marker.
pub(super) fn bind_arguments(h: &Heap, function: Closure, args: &[Tagged]) -> Result<Env> {
    let matched = match_arguments(h, function.formals(), args)?;
    let env = h.sized_env(function.env(), 0);
    let mut last = Sexp::NIL;
    for (index, (_, name, default)) in function.formals().entries().enumerate() {
        let value = match matched.source(index) {
            Some(source) => args[source].value,
            None if name.is(Known::Dots) => {
                matched.dots(args).rfold(Sexp::MISSING, |later, arg| dots_cell(h, arg, later))
            }
            None => Sexp::MISSING,
        };
        let is_omitted = value == Sexp::MISSING;
        let cell = h.binding_cell(name, if is_omitted { default_value(h, default, env) } else { value }, is_omitted);
        if last.is_nil() {
            env.link_frame(cell)
        } else {
            last.link_cdr(cell)
        }
        env.note_unslotted(name.name_bit());
        last = cell;
    }
    Ok(env)
}

/// What an omitted argument is bound to. A constant needs no promise.
#[inline(always)]
pub fn default_value(h: &Heap, code: Sexp, env: Env) -> Sexp {
    if code == Sexp::MISSING || code.is_self_evaluating() {
        return code.frozen();
    }
    let promise = h.loose_node(Type::Promise, [Sexp::UNBOUND, code, env.sexp()]);
    promise.set_flag(Flag::DEFAULT, true);
    promise
}

/// `...` with one more argument in front. An empty one is the missing marker.
#[inline(always)]
pub fn dots_cell(h: &Heap, arg: Tagged, later: Sexp) -> Sexp {
    // Only the first cell has the type, unless another frame has the rest as its own `...`.
    if later.ty() == Type::Dots && later.references() == 0 {
        later.set_type(Type::Pairlist);
    }
    let later = if later == Sexp::MISSING { Sexp::NIL } else { later.retain() };
    h.loose_node(Type::Dots, [arg.value.retain(), later, arg.tag])
}
