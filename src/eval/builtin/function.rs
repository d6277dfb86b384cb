//! Running the builtins that R has as closures.

use super::Builtin;
use super::arguments::Gathered;
use crate::eval::calls::default_value;
use crate::eval::{Runtime, TaggedList, dispatch};
use crate::guard::Result;
use crate::heap::{Env, Known, Sexp};
use crate::object::{Binding, Tagged};

/// Runs the builtin on the arguments in its frame `env`.
#[inline(never)]
pub fn run_function(rt: &Runtime, builtin: &Builtin, formals: Sexp, env: Env) -> Result<Sexp> {
    let frame = rt.stack.frame_of(env).ok_or_else(|| error!("there is no .Internal function '{}'", builtin.name))?;
    let (gathered, dots) = (&mut Gathered::default(), &mut TaggedList::new());
    for (slot, (formal, name, _)) in (0..).zip(formals.entries()) {
        let binding = match env.uses_slots() && env.slot_name(slot) == name {
            true => Binding::in_slot(env, slot),
            false => rt.heap.binding(env, name).ok_or_else(|| error!("a formal argument was removed"))?,
        };
        let value = if name.is(Known::Dots) {
            push_dots(rt, builtin, binding.stored(), dots)?;
            dots.first().map_or(Sexp::NIL, |first| first.value)
        } else {
            let (value, is_omitted) = argument(rt, builtin, binding, formal.car(), env)?;
            gathered.push(rt.heap.hold(value), is_omitted);
            value
        };
        // `NextMethod` comes here for the builtin's own code.
        if slot == 0
            && value.is_object()
            && dispatch::may_dispatch(rt, builtin, value, frame.caller)
            && dispatch::variable(rt, env, Known::Generic).is_none()
        {
            let args = rt.stack.arguments(&frame);
            if let Some(value) =
                dispatch::from_builtin(rt, builtin, [value, Sexp::NIL], frame.call, &args, frame.caller)?
            {
                return Ok(value);
            }
        }
    }
    builtin.run(rt, &gathered.args(&rt.heap, builtin, dots, frame.call, frame.caller))
}

/// A formal's value, and whether it was left out. One that is missing in the caller gets its `default`.
#[inline(always)]
fn argument(rt: &Runtime, builtin: &Builtin, binding: Binding, default: Sexp, env: Env) -> Result<(Sexp, bool)> {
    let is_omitted = binding.was_omitted();
    if builtin.lazy {
        return Ok((binding.stored(), is_omitted));
    } else if builtin.computes_defaults && !default.is_self_evaluating() && (is_omitted || rt.is_unsupplied(binding)) {
        return Ok((Sexp::MISSING, true));
    } else if !is_omitted && rt.is_unsupplied(binding) {
        binding.store(default_value(&rt.heap, default, env));
        return Ok((rt.value_unheld(binding)?, true));
    }
    Ok((rt.value_unheld(binding)?, is_omitted))
}

fn push_dots(rt: &Runtime, builtin: &Builtin, cells: Sexp, dots: &mut TaggedList) -> Result<()> {
    for Tagged { tag, value } in rt.heap.hold(cells).tagged() {
        let value = match value {
            _ if builtin.accepts_missing && rt.leads_to_missing(value) => Sexp::MISSING,
            _ if builtin.lazy => value,
            _ if value == Sexp::MISSING => bail!("argument is missing, with no default"),
            _ => rt.force(value)?,
        };
        dots.push(Tagged::new(tag, value));
    }
    Ok(())
}
