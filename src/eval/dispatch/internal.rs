//! Dispatch from builtins and group generics.

use super::lookup::{Method, Query, classes};
use super::s4;
use crate::eval::calls::{Callee, in_empty_frame};
use crate::eval::{Builtin, Group, Runtime, TaggedList};
use crate::guard::Result;
use crate::heap::{Closure, Env, Flag, Heap, Known, Sexp, Symbol, Type};
use crate::object;
use crate::object::Tagged;

#[inline(always)]
fn query(rt: &Runtime, builtin: &Builtin, classes: Sexp) -> Option<Query> {
    let (generic, group) = (rt.heap.constant_symbol(builtin.generic?), builtin.group);
    Some(Query { generic, group, classes, first: 0, tries_default: group.is_none() })
}

/// Base's own default method for a builtin only calls that builtin again.
#[inline(always)]
fn is_real(method: &Method) -> bool {
    !method.is_default || Symbol::of(method.symbol).base_value().value_or_unbound() != method.function
}

fn method_for(rt: &Runtime, builtin: &Builtin, x: Sexp, env: Env) -> Result<Option<Method>> {
    if !x.is_object() {
        return Ok(None);
    }
    let query = query(rt, builtin, classes(rt, rt.heap.hold(x))?);
    Ok(query.map_or(Ok(None), |query| query.select(rt, env))?.filter(is_real))
}

/// Whether `builtin` might not run its own code for the object `x`.
#[inline(always)]
pub fn may_dispatch(rt: &Runtime, builtin: &Builtin, x: Sexp, env: Env) -> bool {
    builtin.generic.is_some() && (x.flag(Flag::S4) || !matches!(method_for(rt, builtin, x, env), Ok(None)))
}

/// Whether it is known not to, with no code run.
#[inline]
pub fn lacks_method(rt: &Runtime, builtin: &Builtin, x: Sexp, env: Env) -> bool {
    !x.flag(Flag::S4)
        && (builtin.generic.is_none() || recalled_method_of_builtin(rt, builtin, [x].into_iter(), env) == Some(None))
}

/// The S3 method that `builtin` chooses for these operands, or that there is none, where that is remembered.
#[inline(always)]
pub fn recalled_method_of_builtin(
    rt: &Runtime,
    builtin: &Builtin,
    operands: impl Iterator<Item = Sexp>,
    env: Env,
) -> Option<Option<Closure>> {
    let mut chosen = None;
    for x in operands.filter(|x| x.is_object()) {
        if let Some(method) = query(rt, builtin, x.class())?.recall(rt, env)?.filter(is_real) {
            let method = method.function.as_closure()?;
            (*chosen.get_or_insert(method) == method).then_some(())?;
        }
    }
    Some(chosen)
}

/// Calls the S3 method that the first of `values` has for `generic`, if there is one.
pub fn on_values(rt: &Runtime, generic: &str, values: &[Sexp], call: Sexp, env: Env) -> Result<Option<Sexp>> {
    let generic = rt.heap.symbol(generic);
    let query = Query { generic, group: None, classes: classes(rt, values[0])?, first: 0, tries_default: false };
    let Some(method) = query.select(rt, env)? else { return Ok(None) };
    let promise = |(&value, code)| rt.heap.forced_promise(code, value).into();
    let args: TaggedList = values.iter().zip(call.cdr().cars()).map(promise).collect();
    method.call(rt, generic, &[], call, &args, env).map(Some)
}

/// Calls the method that a builtin's operands select, if there is one.
pub fn from_builtin(
    rt: &Runtime,
    builtin: &Builtin,
    [x, y]: [Sexp; 2],
    call: Sexp,
    args: &[Tagged],
    env: Env,
) -> Result<Option<Sexp>> {
    let generic = rt.heap.constant_symbol(builtin.generic.unwrap_or(builtin.name));
    let mut value = None;
    if x.flag(Flag::S4) || y.flag(Flag::S4) {
        value = s4::from_primitive(rt, generic, call, args, env)?;
    }
    if value.is_none() {
        value = call_s3_method(rt, builtin, generic, [x, y], call, args, env)?;
    }
    Ok(value.map(|value| {
        rt.visible.set(builtin.visible.unwrap_or(rt.visible.get()));
        if builtin.name == "length" { as_length(&rt.heap, value) } else { value }
    }))
}

fn call_s3_method(
    rt: &Runtime,
    builtin: &Builtin,
    generic: Sexp,
    [x, y]: [Sexp; 2],
    call: Sexp,
    args: &[Tagged],
    env: Env,
) -> Result<Option<Sexp>> {
    let h = &rt.heap;
    let mut methods = [method_for(rt, builtin, x, env)?, method_for(rt, builtin, y, env)?];
    if let [Some(left), Some(right)] = methods
        && left.function != right.function
        && !object::identical(h, left.function, right.function)
    {
        methods = settle_rivals(rt, generic, [x, y], [left, right], call, env)?;
    }
    let Some(method) = methods[0].or(methods[1]) else { return Ok(None) };
    let name = |method: Option<Method>| method.map_or(h.blank_string, |method| method.symbol.printname());
    let dot_method = builtin.group.map(|_| h.strings_of(methods.into_iter().take(args.len()).map(name)));
    let mut args = TaggedList::from_slice(args);
    // A data frame's method would return an S4 object whose other slots no longer fit it.
    if x.flag(Flag::S4) && method.symbol.name() == "[.data.frame" && !x.attr(Known::S3Class).is_nil() {
        let part = rt.call_base(".S4_S3_part", [x, h.logical(true)], h.base_env)?;
        args[0].value = h.forced_promise(args[0].value.expression(), part);
    }
    match builtin.group {
        None if builtin.name == "c" => {
            for arg in std::mem::take(&mut args) {
                if arg.value == Sexp::MISSING || !rt.force(arg.value)?.is_nil() {
                    args.push(arg);
                }
            }
        }
        Some(Group::Ops) => args.iter_mut().for_each(|arg| arg.tag = Sexp::NIL),
        Some(Group::Summary) if args.iter().all(|arg| arg.tag.name() != "na.rm") => {
            args.push(Tagged::new(h.symbol("na.rm"), h.shared_logical(0)));
        }
        _ => {}
    }
    let dot_method = dot_method.map(|names| Tagged::new(h.sym(Known::Method), names));
    let run = || method.call(rt, generic, dot_method.as_slice(), call, &args, env);
    if builtin.group.is_some() || builtin.ty != Type::Builtin {
        return run().map(Some);
    }
    // A primitive that dispatches leaves its call on the stack below the method's, where packages look for it.
    let function = Closure::of(rt.find_function(h.base_env, h.constant_symbol("identity"))?);
    in_empty_frame(rt, Callee { function, call, caller: env }, |_| run()).map(Some)
}

/// Keeps at most one of the two operands' different methods.
#[cold]
fn settle_rivals(
    rt: &Runtime,
    generic: Sexp,
    [x, y]: [Sexp; 2],
    [left, right]: [Method; 2],
    call: Sexp,
    env: Env,
) -> Result<[Option<Method>; 2]> {
    // R lets dates and times win over their differences.
    let outranks = |time: Method, other: Method| {
        other.symbol.name() == "Ops.difftime"
            && [".POSIXt", ".Date"].iter().any(|class| time.symbol.name().ends_with(class))
    };
    let prefers_own = |values: [Sexp; 4], is_reversed: bool| -> Result<bool> {
        let args = values.into_iter().chain([call, rt.heap.logical(is_reversed)]);
        Ok(rt.heap.as_logical(rt.call_base("chooseOpsMethod", args, env)?) == 1)
    };
    if outranks(right, left) {
        return Ok([None, Some(right)]);
    } else if outranks(left, right) || prefers_own([x, y, left.function, right.function], false)? {
        return Ok([Some(left), None]);
    } else if prefers_own([y, x, right.function, left.function], true)? {
        return Ok([None, Some(right)]);
    }
    let (left, right, generic) = (left.symbol.name(), right.symbol.name(), generic.name());
    rt.warning(&format!("Incompatible methods (\"{left}\", \"{right}\") for \"{generic}\""), call)?;
    Ok([None, None])
}

/// A method's value as `length` gives it: one that fits is an integer.
pub fn as_length(h: &Heap, value: Sexp) -> Sexp {
    let is_count = |count: f64| count >= 0.0 && f64::from(count as i32) == count;
    if value.ty() == Type::Real && value.len() == 1 && is_count(value.real(0)) {
        return h.copy_attributes(value, h.ints([value.real(0) as i32]));
    }
    value
}
