//! `x[[...]] <- value`, `x$name <- value` and `x@name <- value`.

use super::element::{exact_position, member_name};
use super::replace::{as_elements, assignment_operands, grown, promoted, replace_number, without, writable};
use super::subscript::{Pick, pick, pick_cell};
use super::{as_cells_like, not_subsettable, simple_position};
use crate::base::prelude::*;
use crate::eval::s4;

pub const TABLE: &[Builtin] = &[
    primitive("[[<-", "...", replace_element).generic().replaces(Op::Element).accepts_missing(),
    primitive("$<-", "x, name, value", replace_member).generic().replaces(Op::Member).quotes_second(),
    primitive("@<-", "object, name, value", replace_slot).generic().quotes_second(),
];

fn replace_slot(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let [object, name, value] = args.take()?;
    let name = member_name(name)?;
    s4::check_slot(rt, object, name, value)?;
    s4::set_slot(rt, args.modifiable(object), rt.heap.symbol_from_chars(name), value)
}

fn with_element(list: Sexp, position: usize, value: Sexp) -> Sexp {
    list.set_elt(position, value);
    list
}

fn replace_member(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let [mut x, name, value] = args.take()?;
    let name = member_name(name)?;
    if let Some(position) =
        exact_position(x, name).filter(|_| !value.is_nil() && !name.is_empty() && !name.is_na_string())
    {
        return Ok(with_element(args.modifiable(x), position, value));
    } else if let Some(env) = x.as_environment() {
        return rt.define(env, rt.heap.symbol_from_chars(name), value).map(|()| x);
    } else if x.ty() == Type::S4 {
        bail!("no method for assigning subsets of this S4 class");
    } else if x.ty().is_atomic() {
        if !x.is_empty() {
            rt.heap.warn("Coercing LHS to a list");
        }
        x = rt.heap.store_attr(rt.heap.coerce(rt.heap.bare_copy(x), Type::List)?, Known::Names, x.names());
    }
    store(&rt.heap, args, x, &[rt.heap.string_of(name).into()], 0, value)
}

fn replace_element(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (x, subscripts, value) = assignment_operands(args.dots)?;
    if let Some(x) = replace_number(args, x, subscripts, value) {
        return Ok(x);
    }
    if let ([index], true) = (subscripts, x.is_plain(Type::List) && !value.is_nil())
        && let Some(position) = simple_position(index.value, x.len())
    {
        return Ok(with_element(args.modifiable(x), position, value));
    }
    match (x.as_environment(), subscripts) {
        (Some(env), [name]) if name.value.ty() == Type::String && name.value.len() == 1 => {
            rt.define(env, rt.heap.symbol_from_chars(name.value.elt(0)), value).map(|()| x)
        }
        (Some(_), _) => bail!("wrong args for environment subassignment"),
        (None, _) if subscripts.first().is_none_or(|first| first.value == Sexp::MISSING) => {
            Err(super::missing_subscript(&rt.heap).unwrap_or_else(|| error!("[[ ]] with missing subscript")))
        }
        (None, _) => store(&rt.heap, args, x, subscripts, 0, value),
    }
}

/// Stores `value` in `x`, following a recursive subscript from `level` on.
fn store(h: &Heap, args: &Args, x: Sexp, subscripts: &[Tagged], level: usize, value: Sexp) -> Result<Sexp> {
    let x = match x.ty() {
        Type::Nil if value.is_nil() => return Ok(x),
        Type::Nil => h.vector(Type::List, 0),
        ty if ty.is_cons() => {
            // A call that loses its function is a plain pairlist.
            let subscript = subscripts[0].value;
            let loses_head = value.is_nil()
                && subscript.ty().is_number()
                && subscript.len() == level + 1
                && h.as_int(h.element(subscript, level)) == 1;
            let changed = store(h, args, h.coerce(x, Type::List)?, subscripts, level, value)?;
            return as_cells_like(h, changed, if loses_head { Type::Pairlist } else { ty });
        }
        ty if ty.is_vector() && level == 0 => writable(h, args, x),
        ty if ty.is_vector() => h.copy_attributes(x, h.bare_copy(x)),
        Type::S4 => bail!("[[<- defined for objects of type \"S4\""),
        _ => return Err(not_subsettable(h, x)),
    };
    let subscript = subscripts[0].value;
    let place = match subscripts.len() {
        1 if subscript.is_empty() => bail!("attempt to select less than one element in OneIndex"),
        1 => pick(subscript, level, x.len(), x.names(), false)?,
        count if count != x.rank() => bail!("[[ ]] improper number of subscripts"),
        _ => Pick::At(pick_cell(x, subscripts)?),
    };
    if subscripts.len() == 1 && level + 1 < subscript.len() {
        return match place {
            _ if !x.ty().is_list() => bail!("attempt to select more than one element in vectorIndex"),
            Pick::At(position) if position < x.len() => {
                let inner = || store(h, args, x.elt(position), subscripts, level + 1, value);
                x.set_elt(position, stacker::maybe_grow(128 << 10, 4 << 20, inner)?);
                Ok(x)
            }
            _ => bail!("no such index at level {}", level + 1),
        };
    }
    let (position, new_name) = match place {
        Pick::At(position) => (position, None),
        Pick::Unknown(name) => (x.len(), Some(name)),
        Pick::Missing => bail!("[[ ]] subscript out of bounds"),
    };
    if x.ty().is_list() && value.is_nil() && subscripts.len() == 1 {
        return Ok(without(h, x, &[position]));
    } else if x.ty().is_atomic() {
        match value.len() {
            0 => bail!("replacement has length zero"),
            2.. if value.ty().is_vector() => bail!("more elements supplied than there are to replace"),
            _ if !value.ty().is_vector() && !x.is_empty() => {
                bail!("incompatible types (from {} to {}) in subassignment type fix", value.ty(), x.ty())
            }
            _ => {}
        }
    }
    let x = grown(h, if x.ty().is_list() { x } else { promoted(h, x, value.ty())? }, position + 1, new_name.as_slice());
    if x.ty().is_list() {
        x.set_elt(position, value)
    } else {
        h.scatter(x, &[position], as_elements(h, value, x.ty())?)
    }
    Ok(x)
}
