//! `x[[...]]`, `x$name` and `x@name`.

use super::subscript::{Pick, find_name, find_prefix, pick, pick_cell};
use super::{not_subsettable, operands, out_of_bounds, simple_position};
use crate::base::prelude::*;
use crate::eval::s4;
use crate::heap::Flag;
use crate::object::Binding;

pub const TABLE: &[Builtin] = &[
    primitive("[[", "...", element).generic().typed(Op::Element).accepts_missing().fast_path(simple_element),
    primitive(".subset2", "...", element).fast_path(simple_element),
    primitive("$", "x, name", member).generic().typed(Op::Member).quotes_second().fast_path(simple_member),
    primitive("@", "object, name", slot).quotes_second().fast_path(simple_slot),
];

fn simple_element(h: &Heap, x: Sexp, index: Sexp) -> Option<Sexp> {
    if let Some(name) = index.bare::<Sexp>(Type::String).filter(|name| name.is_ascii() && !name.is_empty()) {
        return match x.as_env() {
            Some(env) => ready_variable(h, env, h.symbol_from_chars(name)),
            None if x.ty().is_atomic() && !x.is_object() && !x.flag(Flag::ALTREP) => {
                let position = find_name(x.names(), name).filter(|&position| position < x.plain_len())?;
                Some(h.element(x, position))
            }
            None => exact_position(x, name).map(|position| x.elt(position)),
        };
    } else if x.ty() == Type::Language {
        return x.cars().nth(simple_position(index, usize::MAX >> 1)?);
    }
    let length = (x.ty().is_vector() && (!x.flag(Flag::ALTREP) || x.as_sequence().is_some())).then(|| x.len())?;
    Some(h.element(x, simple_position(index, length)?))
}

/// The value of a variable, or `NULL` for none, if that needs no code to be run.
fn ready_variable(h: &Heap, env: Env, symbol: Sexp) -> Option<Sexp> {
    let Some(binding) = h.binding(env, symbol) else { return Some(Sexp::NIL) };
    Some(guarded(binding, binding.value_at_hand()?))
}

/// `env$name[i] <- value` changes in place a value that has one holder, so that must be an ordinary variable.
fn guarded(binding: Binding, value: Sexp) -> Sexp {
    if binding.assigned_value().is_some() { value } else { value.frozen() }
}

/// The first element of an ordinary list whose name is this very string.
#[inline]
pub fn exact_position(x: Sexp, name: Sexp) -> Option<usize> {
    x.is_plain(Type::List).then(|| x.names().position_of(name))?.filter(|&position| position < x.plain_len())
}

fn simple_member(h: &Heap, x: Sexp, name: Sexp) -> Option<Sexp> {
    match name.as_symbol().and(Some(x.ty()))? {
        Type::Nil => Some(x),
        Type::Environment => ready_variable(h, Env::of(x), name),
        _ => match exact_position(x, name.printname()) {
            Some(position) => Some(x.elt(position)),
            None => has_no_such_prefix(x, name.printname()).then_some(Sexp::NIL),
        },
    }
}

/// Whether it is plain to see that no name of a list starts with `prefix`, as when `x$option` has not been set.
#[inline(never)]
fn has_no_such_prefix(x: Sexp, prefix: Sexp) -> bool {
    if !x.is_plain(Type::List) || !prefix.is_ascii() || x.names().flag(Flag::ALTREP) {
        return false;
    }
    let (prefix, names) = (prefix.bytes(), x.names().elts());
    names.iter().all(|name| name.plain_len() < prefix.len() || !name.bytes().starts_with(&prefix))
}

/// The `CHARSXP` that the second argument of `$` or `@` gives.
pub fn member_name(name: Sexp) -> Result<Sexp> {
    match name.ty() {
        Type::Symbol => Ok(name.printname()),
        Type::String if name.len() == 1 => Ok(name.elt(0)),
        Type::String => bail!("invalid subscript length"),
        ty => bail!("invalid subscript type '{ty}'"),
    }
}

fn variable(rt: &Runtime, env: Env, name: Sexp) -> Result<Sexp> {
    let Some(binding) = rt.heap.binding(env, rt.heap.symbol_from_chars(name)) else { return Ok(Sexp::NIL) };
    Ok(guarded(binding, rt.value(binding)?))
}

fn member(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let [x, name] = args.take()?;
    let name = member_name(name)?;
    match x.ty() {
        Type::Nil => Ok(x),
        Type::S4 if rt.heap.type_name(x) == "object" => bail!("object of type 'object' is not subsettable"),
        Type::Environment | Type::S4 => {
            variable(rt, x.as_environment().ok_or_else(|| error!("$ operator not defined for this S4 class"))?, name)
        }
        ty if ty.is_atomic() => bail!("$ operator is invalid for atomic vectors"),
        ty if ty.is_list() || ty.is_cons() && ty != Type::Dots => {
            let names = rt.heap.get_attr(x, Known::Names);
            let position = find_name(names, name).or_else(|| {
                let position = find_prefix(names.elts().into_iter(), name)?;
                if rt.heap.as_logical(rt.options.get("warnPartialMatchDollar")) == 1 {
                    rt.heap.warn(format!("partial match of '{}' to '{}'", name.shown(), names.elt(position).shown()));
                }
                Some(position)
            });
            Ok(position.map_or(Sexp::NIL, |position| at(&rt.heap, x, position)))
        }
        _ => Err(not_subsettable(&rt.heap, x)),
    }
}

/// A slot that is stored as it is. A symbol may stand for `NULL`.
fn simple_slot(h: &Heap, object: Sexp, name: Sexp) -> Option<Sexp> {
    let is_stored =
        object.flag(Flag::S4) && name.ty() == Type::Symbol && name != Sexp::MISSING && !name.is(Known::Data);
    is_stored.then(|| h.get_attr(object, name))?.non_nil().filter(|value| value.ty() != Type::Symbol)
}

fn slot(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let [object, name] = args.take()?;
    let name = rt.heap.symbol_from_chars(member_name(name)?);
    if !object.flag(Flag::S4)
        && object.is_object()
        && let Some(value) = crate::eval::dispatch::on_values(
            rt,
            "@",
            &[object, rt.heap.string_of(name.printname())],
            args.call,
            args.env,
        )?
    {
        return Ok(value);
    } else if !object.flag(Flag::S4) && !name.is(Known::Data) {
        let (name, class) = (name.name(), rt.heap.class_of(object).elt(0).text());
        match object.is_object() {
            _ if rt.heap.follows(Change::SlotAccessIsGeneric) => {
                bail!("no applicable method for `@` applied to an object of class \"{class}\"")
            }
            true => bail!("trying to get slot \"{name}\" from an object (class \"{class}\") that is not an S4 object "),
            false => bail!("trying to get slot \"{name}\" from an object of a basic class (\"{class}\") with no slots"),
        }
    }
    s4::slot_value(rt, object, name)
}

fn at(h: &Heap, x: Sexp, position: usize) -> Sexp {
    if x.ty().is_cons() { x.cars().nth(position).unwrap_or(Sexp::NIL) } else { h.element(x, position) }
}

fn element(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (mut x, subscripts, exact) = operands(args.dots, &[Known::Exact, Known::Drop])?;
    let partial = exact.is_some_and(|exact| rt.heap.as_logical(exact) != 1);
    if subscripts.first().is_some_and(|first| first.value == Sexp::MISSING)
        && let Some(error) = super::missing_subscript(&rt.heap)
    {
        return Err(error);
    } else if x.is_nil() {
        return Ok(x);
    } else if let Some(env) = x.as_environment() {
        return match *subscripts {
            [name] if name.value.ty() == Type::String && name.value.len() == 1 => variable(rt, env, name.value.elt(0)),
            _ => bail!("wrong arguments for subsetting an environment"),
        };
    } else if !x.ty().is_vector() && !x.ty().is_cons() || x.ty() == Type::Dots {
        return Err(not_subsettable(&rt.heap, x));
    }
    let subscript = match *subscripts {
        [] => bail!("no index specified"),
        [subscript] => subscript.value,
        _ if subscripts.len() != x.rank() => bail!("incorrect number of subscripts"),
        _ => return Ok(at(&rt.heap, x, pick_cell(x, &subscripts)?)),
    };
    if subscript.is_empty() {
        bail!("attempt to select less than one element in get1index");
    }
    for level in 0..subscript.len() {
        let (is_last, is_recursive) = (level + 1 == subscript.len(), x.ty().is_list() || x.ty().is_cons());
        if !is_recursive && !is_last && level == 0 {
            bail!("attempt to select more than one element in vectorIndex");
        } else if !is_recursive && (!is_last || !x.ty().is_vector() && !x.is_nil()) {
            bail!("recursive indexing failed at level {level}\n");
        }
        x = match pick(subscript, level, x.len(), rt.heap.get_attr(x, Known::Names), partial)? {
            Pick::At(position) if position < x.len() => at(&rt.heap, x, position),
            _ if !is_last => bail!("no such index at level {}", level + 1),
            Pick::Unknown(_) | Pick::Missing if is_recursive => Sexp::NIL,
            // No vector is so long, and R takes such a number for `NA`.
            Pick::At(position) if position >> 52 > 0 && is_last && is_recursive => Sexp::NIL,
            _ => return Err(out_of_bounds()),
        };
    }
    Ok(x)
}
