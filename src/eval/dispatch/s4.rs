//! S4 dispatch. R code ranks a generic's methods, once for each combination of classes, and this remembers its answers.

use super::cache::Key;
use crate::eval::{Runtime, TaggedList, apply_closure, match_arguments};
use crate::guard::Result;
use crate::heap::{Closure, Env, Heap, Known, Sexp, Type};
use crate::object::Tagged;

/// Calls the first of a list of methods, leaving the rest in its frame for `callNextMethod`.
pub fn call_s4_method(
    rt: &Runtime,
    methods: Sexp,
    generic: Sexp,
    call: Sexp,
    args: &[Tagged],
    env: Env,
) -> Result<Sexp> {
    call_chosen(rt, chosen(&rt.heap, methods, generic), call, args, env)
}

/// The first of `methods` and the variables for its frame, as a cell. It is `NULL` for none.
fn chosen(h: &Heap, methods: Sexp, generic: Sexp) -> Sexp {
    let methods = methods.elts();
    let Some((&first, later)) = methods.split_first() else { return Sexp::NIL };
    let variables = [(Known::Generic, generic), (Known::LaterMethods, h.list(later.iter().copied()))];
    h.cons(first, h.pairlist(variables.map(|(name, value)| Tagged::new(h.sym(name), value.frozen()))))
}

fn call_chosen(rt: &Runtime, chosen: Sexp, call: Sexp, args: &[Tagged], env: Env) -> Result<Sexp> {
    match chosen.car().as_closure() {
        Some(method) => rt.heap.scoped(|| apply_closure(rt, method, call, args, env, chosen.cdr())),
        None => rt.apply(chosen.car(), call, args, env),
    }
}

/// `standardGeneric(name)` in the frame `env`.
pub fn standard_generic(rt: &Runtime, name: Sexp, env: Env) -> Result<Sexp> {
    let Some(frame) = rt.stack.frame_of(env) else {
        bail!("'standardGeneric' was called from outside a generic function")
    };
    let (h, function) = (&rt.heap, frame.function);
    let (generic, signature) = (function.attr(Known::GenericName), function.attr(Known::Signature));
    let class_at = |index: usize| {
        let name = Some(signature).filter(|all| index < all.len()).map(|all| h.symbol_from_chars(all.elt(index)));
        Ok(match name.map(|name| h.binding(env, name).filter(|_| !name.is(Known::Dots))) {
            None => Operand::Missing,
            Some(None) => Operand::Unknown,
            Some(Some(binding)) if binding.was_omitted() || rt.is_unsupplied(binding) => Operand::Missing,
            Some(Some(binding)) => Operand::Value(rt.value(binding)?),
        })
    };
    let rank =
        || Ok(chosen(h, rt.call_base(".S4_for_generic", [name, function.sexp(), env.sexp()], h.base_env)?, name));
    let method = choose(rt, &[h.as_chars(name), h.as_chars(generic.attr(Known::Package))], class_at, rank)?;
    let mut arguments = rt.stack.arguments(&frame);
    if function.body().car().name() != "standardGeneric" {
        take_assigned(rt, function.formals(), env, &mut arguments)?;
    }
    call_chosen(rt, method, frame.call, &arguments, frame.caller)
}

/// A generic may assign to its arguments before it dispatches, and then the method gets the new values.
fn take_assigned(rt: &Runtime, formals: Sexp, frame: Env, arguments: &mut TaggedList) -> Result<()> {
    let matched = match_arguments(&rt.heap, formals, arguments)?;
    for (index, name) in formals.cells().map(Sexp::tag).enumerate().filter(|(_, name)| !name.is(Known::Dots)) {
        let Some(binding) = rt.heap.binding(frame, name).filter(|binding| !binding.was_omitted()) else { continue };
        let source = matched.source(index);
        if source.is_some_and(|source| arguments[source].value == binding.stored()) {
            continue;
        }
        let value = rt.heap.forced_promise(name, rt.value(binding)?);
        match source {
            Some(source) => arguments[source].value = value,
            None => arguments.push(Tagged::new(name, value)),
        }
    }
    Ok(())
}

/// Runs a primitive's S4 method for these arguments, if a loaded package has one.
pub(super) fn from_primitive(
    rt: &Runtime,
    generic: Sexp,
    call: Sexp,
    args: &[Tagged],
    env: Env,
) -> Result<Option<Sexp>> {
    let h = &rt.heap;
    let name = || h.string_of(generic.printname());
    let ask = || rt.call_base(".S4_chooser", [name()], h.base_env);
    let Some(chooser) = rt.methods.remembered(h, &[h.sym(Known::Function), generic], ask)?.non_nil() else {
        return Ok(None);
    };
    let formals = Closure::of(chooser).formals();
    let matched = match_arguments(h, formals, args).map_err(|error| rt.signal(error, call))?;
    let class_at = |index: usize| {
        let formal = formals.cells().enumerate().filter(|(_, formal)| !formal.tag().is(Known::Dots)).nth(index);
        Ok(match formal.and_then(|(formal, _)| matched.source(formal)).map(|source| args[source].value) {
            Some(argument) if !rt.leads_to_missing(argument) => Operand::Value(rt.force(argument)?),
            _ => Operand::Missing,
        })
    };
    let rank = || Ok(chosen(h, rt.apply(chooser, call, args, env)?, name()));
    let owners = ["base", "methods"].map(|owner| rt.methods.generic_name(h, owner).printname());
    let method = choose(rt, &[generic.printname(), owners[0], owners[1]], class_at, rank)?;
    (method.car().ty() == Type::Closure).then(|| call_chosen(rt, method, call, args, env)).transpose()
}

/// An argument that methods are chosen by.
enum Operand {
    Value(Sexp),
    Missing,
    /// Its class is not one object's, as with `...`.
    Unknown,
}

/// What `rank` gives, asked once for each combination of the operands' classes. `generic` is its name and its owners.
#[inline(always)]
fn choose(
    rt: &Runtime,
    generic: &[Sexp],
    operand: impl Fn(usize) -> Result<Operand>,
    rank: impl FnOnce() -> Result<Sexp>,
) -> Result<Sexp> {
    let (h, version) = (&rt.heap, rt.methods.s4_version());
    let mut key = Key::new();
    key.push(h.sym(Known::Signature));
    key.extend_from_slice(generic);
    let Some(width) = rt.methods.s4_answer(h, &key).or_else(|| learn_width(rt, &key)) else { return rank() };
    for index in 0..h.as_int(width) as usize {
        key.push(Sexp::NIL);
        match operand(index)? {
            Operand::Value(x) if x.is_object() => key.extend_from_slice(&x.class().elts()),
            Operand::Value(x) => key.extend_from_slice(&rt.methods.implicit_class(h, x).elts()),
            Operand::Missing => {}
            Operand::Unknown => return rank(),
        }
    }
    // Evaluating the operands may have loaded more methods.
    if rt.methods.s4_version() == version { rt.methods.remembered(h, &key, rank) } else { rank() }
}

/// How many arguments of a generic matter, once `.S4_for_frame` has left that in its memory.
#[cold]
fn learn_width(rt: &Runtime, key: &[Sexp]) -> Option<Sexp> {
    let mut name = b"width ".to_vec();
    for word in &key[1..] {
        word.append_to(&mut name);
        name.push(b' ');
    }
    let width = rt.heap.stored(rt.methods.s4_memory(&rt.heap), rt.heap.symbol_from_bytes(&name))?;
    rt.methods.remembered(&rt.heap, key, || Ok(width)).ok().filter(|&width| rt.heap.as_int(width) > 0)
}
