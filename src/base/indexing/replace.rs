//! `x[...] <- value`.

use super::line::Line;
use super::subscript::{Selection, cell_positions, resolve_axes, resolve_for};
use super::{as_cells_like, few_positions, not_subsettable, simple_cell, simple_position};
use crate::base::prelude::*;
use crate::heap::{Flag, NA_COMPLEX};
use crate::object::{NA_INDEX, common_type, real_from_int};

pub const TABLE: &[Builtin] = &[primitive("[<-", "...", replace).generic().replaces(Op::Subset).accepts_missing()];

/// The object, the subscripts and the new value.
pub fn assignment_operands(args: &[Tagged]) -> Result<(Sexp, &[Tagged], Sexp)> {
    match args {
        [x, subscripts @ .., value] => Ok((x.value, subscripts, value.value)),
        _ => bail!("SubAssignArgs: invalid number of arguments"),
    }
}

/// Stores one number in place of another, if that is all there is to do.
#[inline]
pub fn replace_number(args: &Args, x: Sexp, subscripts: &[Tagged], value: Sexp) -> Option<Sexp> {
    let fits = value.is_bare_scalar(x.ty()) || (x.ty() == Type::Real && value.is_bare_scalar(Type::Integer));
    (x.ty().is_number() && !x.flag(Flag::ALTREP) && fits).then_some(())?;
    let position = match subscripts {
        [i] => simple_position(i.value, x.plain_len())?,
        [i, j] => simple_cell(x, i.value, j.value)?,
        _ => return None,
    };
    let x = args.modifiable(x);
    match x.ty() {
        Type::Real if value.ty() == Type::Integer => x.set(position, real_from_int(value.int(0))),
        Type::Real => x.set(position, value.real(0)),
        _ => x.set(position, value.int(0)),
    }
    Some(x)
}

fn replace(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (x, subscripts, value) = assignment_operands(args.dots)?;
    if let Some(x) = replace_number(args, x, subscripts, value) {
        return Ok(x);
    } else if let Some(line) = Line::of(x, subscripts).filter(|line| line.takes(x, value)) {
        let x = args.modifiable(x);
        line.store(&rt.heap, x, value);
        return Ok(x);
    }
    let is_by_name = matches!(subscripts, [only] if only.value.ty() == Type::String && !only.value.is_matrix());
    let loses_shape = is_by_name && x.rank() > 0 && !rt.heap.follows(Change::NamedAssignmentKeepsShape);
    let x = if loses_shape && x.ty().is_vector() { flattened(&rt.heap, x) } else { x };
    if let [subscript] = subscripts
        && x.ty().is_atomic()
        && [x, value].iter().all(|operand| operand.is_plain(x.ty()))
        && let Some(positions) = few_positions(x, subscript.value, &mut [0; _])
        && (value.len() == 1 || value.len() == positions.len())
        && value != x
    {
        let x = args.modifiable(x);
        rt.heap.scatter(x, positions, value);
        return Ok(x);
    }
    let value = match value.ty() {
        Type::S4 if x.ty().is_atomic() && !x.is_empty() => rt.call_base("as.vector", [value], args.env)?,
        _ => value,
    };
    match x.ty() {
        Type::Nil if value.is_empty() => Ok(x),
        Type::Nil => {
            replace_in_vector(&rt.heap, rt.heap.vector(common_type(Type::Nil, value.ty()), 0), subscripts, value)
        }
        Type::Pairlist => replace_in_vector(&rt.heap, rt.heap.coerce(x, Type::List)?, subscripts, value),
        ty if ty.is_cons() => {
            let parts = replace_in_vector(&rt.heap, rt.heap.coerce(x, Type::List)?, subscripts, value)?;
            if parts.is_empty() {
                bail!("result is zero-length and so cannot be a language object");
            }
            as_cells_like(&rt.heap, parts, ty)
        }
        ty if ty.is_vector()
            && x.is_empty()
            && value.is_empty()
            && (value.is_nil() || value.ty() == ty || value.ty().is_list()) =>
        {
            Ok(x)
        }
        ty if ty.is_vector() => replace_in_vector(&rt.heap, writable(&rt.heap, args, x), subscripts, value),
        _ => Err(not_subsettable(&rt.heap, x)),
    }
}

/// An array as a vector, with its names.
fn flattened(h: &Heap, x: Sexp) -> Sexp {
    h.store_attr(h.copy_most_attributes(x, h.bare_copy(x)), Known::Names, x.names())
}

/// `value` as elements to be stored in a vector of type `ty`.
pub fn as_elements(h: &Heap, value: Sexp, ty: Type) -> Result<Sexp> {
    let elements = h.coerce(value, ty)?;
    if ty == Type::Complex && value.ty() != ty && !h.follows(Change::AssignedMissingNumbersAreReal) {
        let numbers = elements.complexes();
        return Ok(h.collect_vector(ty, numbers.iter().map(|&z| if z.is_na() { NA_COMPLEX } else { z })));
    }
    Ok(elements)
}

/// An ordinary vector that may be changed in place.
pub fn writable(h: &Heap, args: &Args, x: Sexp) -> Sexp {
    if x.flag(Flag::ALTREP) { h.copy_attributes(x, h.bare_copy(x)) } else { args.modifiable(x) }
}

/// `x` in the type that can also hold elements of type `other`, with its attributes. An atomic vector
/// that becomes a list keeps only its names.
pub fn promoted(h: &Heap, x: Sexp, other: Type) -> Result<Sexp> {
    let ty = common_type(x.ty(), other);
    if ty.is_atomic() && (x.ty() == Type::Raw) != (other == Type::Raw) {
        bail!("incompatible types (from {other} to {}) in subassignment type fix", x.ty());
    }
    Ok(match ty {
        _ if ty == x.ty() => x,
        Type::List | Type::Expression if x.ty().is_atomic() => {
            h.store_attr(h.coerce(h.bare_copy(x), ty)?, Known::Names, x.names())
        }
        _ => h.copy_attributes(x, h.coerce(x, ty)?),
    })
}

fn replace_in_vector(h: &Heap, x: Sexp, subscripts: &[Tagged], value: Sexp) -> Result<Sexp> {
    let selection = match subscripts {
        [] => resolve_for(h, x, Sexp::MISSING)?,
        [subscript] => resolve_for(h, x, subscript.value)?,
        [_, _] if !x.is_matrix() => bail!("incorrect number of subscripts on matrix"),
        _ if subscripts.len() != x.rank() => bail!("incorrect number of subscripts"),
        _ => Selection {
            positions: resolve_axes(h, x, subscripts)
                .and_then(|axes| cell_positions(h, &axes[0], &axes[1..], &x.dim()))?,
            extent: x.len(),
            new_names: Vec::new(),
        },
    };
    let positions = &selection.positions;
    if value.is_nil() && x.ty().is_list() && subscripts.len() < 2 {
        return Ok(without(h, grown(h, x, selection.extent, &selection.new_names), positions));
    }
    let value = match value.ty() {
        Type::Pairlist => h.coerce(value, Type::List)?,
        Type::Language if x.ty().is_list() && !x.is_empty() => h.list(value.cars()),
        ty if ty.is_vector() || ty == Type::Nil => value,
        _ if x.ty().is_list() || x.is_empty() => h.list([value]),
        ty => bail!("incompatible types (from {ty} to {}) in subassignment type fix", x.ty()),
    };
    let x = if value.is_nil() { x } else { promoted(h, x, value.ty())? };
    let mismatch = "number of items to replace is not a multiple of replacement length";
    match value.len() {
        _ if positions.is_empty() => return Ok(grown(h, x, selection.extent, &[])),
        0 => bail!("replacement has length zero"),
        2.. if positions.contains(&NA_INDEX) => bail!("NAs are not allowed in subscripted assignments"),
        length if positions.len().is_multiple_of(length) => {}
        _ if subscripts.len() > 1 => bail!("{mismatch}"),
        _ => h.warn(mismatch),
    }
    let value = if value == x { h.bare_copy(value) } else { as_elements(h, value, x.ty())? };
    let x = grown(h, x, selection.extent, &selection.new_names);
    h.scatter(x, positions, value);
    Ok(x)
}

/// A writable vector lengthened with `NA`s, the last of which get `new_names`.
pub fn grown(h: &Heap, x: Sexp, length: usize, new_names: &[Sexp]) -> Sexp {
    if length <= x.len() {
        return x;
    }
    let (names, old_length) = (x.names(), x.len());
    let longer = lengthened(h, x, length);
    [Known::Dim, Known::Dimnames].into_iter().for_each(|name| longer.remove_attr(name));
    if !names.is_nil() || !new_names.is_empty() {
        let is_owned = names.references() == 1 && names.is_plain(Type::String) && names.len() == old_length;
        let names =
            if is_owned && x.references() <= 1 && longer == x { names } else { h.padded_names(names, old_length) };
        let padded = lengthened(h, names, length);
        let first_new = length - new_names.len();
        (old_length..length)
            .for_each(|at| padded.set_elt(at, at.checked_sub(first_new).map_or(h.blank_string, |at| new_names[at])));
        if padded != longer.attr(Known::Names) {
            h.store_attr(longer, Known::Names, padded);
        }
    }
    if longer != x {
        h.copy_most_attributes(x, longer);
    }
    longer.remove_attr(Known::Tsp);
    longer
}

/// Leaves spare room, so that appending in a loop takes linear time.
fn lengthened(h: &Heap, x: Sexp, length: usize) -> Sexp {
    let old_length = x.len();
    if length <= x.capacity() {
        x.set_len(length);
        h.copy_elements(x, old_length, h.na_vector(x.ty(), length - old_length), 0, length - old_length);
        return x;
    }
    let longer = h.resized(x, length.max(old_length + old_length / 4));
    longer.set_len(length);
    longer
}

/// A list with the elements at `positions` taken out.
pub fn without(h: &Heap, x: Sexp, positions: &[usize]) -> Sexp {
    let mut is_kept = h.buffer(std::iter::repeat_n(true, x.len()));
    positions.iter().filter(|&&position| position < x.len()).for_each(|&position| is_kept[position] = false);
    let kept: Vec<usize> = (0..x.len()).filter(|&position| is_kept[position]).collect();
    if kept.len() == x.len() {
        return x;
    }
    let names = x.names().non_nil().map_or(Sexp::NIL, |names| h.gather(names, &kept));
    h.copy_most_attributes(x, h.store_attr(h.gather(x, &kept), Known::Names, names))
}
