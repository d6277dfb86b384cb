//! `x[...]`.

use super::subscript::{axis_names, cell_positions, resolve_axes, resolve_for};
use super::{as_cells_like, not_subsettable, operands, simple_cell, simple_position};
use crate::base::prelude::*;
use crate::heap::Flag;
use crate::heap::altrep::{self, Method};

pub const TABLE: &[Builtin] = &[
    primitive("[", "...", select).generic().accepts_missing().shortcut(select_simply),
    primitive(".subset", "...", select).accepts_missing(),
];

/// One subscript on a vector with no attributes, in the forms that need no list of positions.
fn select_simply(h: &Heap, x: Sexp, index: Sexp) -> Option<Sexp> {
    (!x.has_attributes() && x.ty().is_vector() && !x.flag(Flag::ALTREP)).then_some(())?;
    let (length, ty) = (x.plain_len(), x.ty());
    // The elements before one position, and those from a later one on.
    let spliced = |first: std::ops::Range<usize>, rest: usize| {
        let result = h.unfilled_vector(ty, first.len() + length - rest);
        h.copy_elements(result, 0, x, first.start, first.len());
        h.copy_elements(result, first.len(), x, rest, length - rest);
        result
    };
    if let Some(position) = simple_position(index, length) {
        return Some(if ty.is_list() { h.collect_objects(ty, [x.elt(position)]) } else { h.element(x, position) });
    } else if let Some(run) = index.as_sequence().filter(|run| run.start > 0 && run.start < run.last()) {
        return (run.last() as usize <= length).then(|| spliced(run.start as usize - 1..run.last() as usize, length));
    }
    let number = match index.bare_scalar_type()? {
        Type::Integer => i64::from(index.int(0)),
        Type::Real => index.real(0) as i64,
        _ => return None,
    };
    (-(length as i64)..0).contains(&number).then(|| spliced(0..-number as usize - 1, -number as usize))
}

fn select(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (x, subscripts, drop) = operands(args.dots, &[Known::Drop, Known::Exact])?;
    let drop = drop.is_none_or(|drop| rt.heap.as_logical(drop) != 0);
    let vector = match x.ty() {
        Type::Nil => return Ok(x),
        ty if ty.is_cons() => rt.heap.coerce(x, Type::List)?,
        ty if ty.is_vector() => x,
        _ => return Err(not_subsettable(&rt.heap, x)),
    };
    let result = match *subscripts {
        [] | [_] if subscripts.iter().all(|subscript| subscript.value == Sexp::MISSING) => {
            let loses_class = x.is_object() && x.ty().is_vector() && !x.is_factor() && !x.flag(Flag::S4);
            return Ok(if loses_class {
                rt.heap.store_attr(rt.heap.shallow_duplicate(x), Known::Class, Sexp::NIL)
            } else {
                x
            });
        }
        [subscript] => select_elements(&rt.heap, vector, subscript.value, drop)?,
        _ if subscripts.len() != vector.rank() => bail!("incorrect number of dimensions"),
        [i, j]
            if drop
                && x.attributes().cdr().is_nil()
                && let Some(cell) = simple_cell(x, i.value, j.value) =>
        {
            rt.heap.gather(x, &[cell])
        }
        _ => select_cells(&rt.heap, vector, &subscripts, drop)?,
    };
    if x.is_factor() {
        rt.heap.store_attr(result, Known::Levels, x.attr(Known::Levels));
        rt.heap.store_attr(result, Known::Class, x.class());
    }
    if x.ty() == Type::Language { as_cells_like(&rt.heap, result, Type::Language) } else { Ok(result) }
}

fn select_elements(h: &Heap, x: Sexp, subscript: Sexp, drop: bool) -> Result<Sexp> {
    let positions = resolve_for(h, x, subscript)?.positions;
    let (result, names) = (extract(h, x, &positions), x.names().non_nil().map(|names| h.gather(names, &positions)));
    if x.rank() == 1 && (positions.len() > 1 || !drop) {
        let extent = h.store_attr(h.ints([positions.len() as i32]), Known::Names, x.attr(Known::Dim).names());
        h.store_attr(result, Known::Dim, extent);
        let dimnames = names.map(|names| h.store_attr(h.list([names]), Known::Names, x.dimnames().names()));
        return Ok(h.store_attr(result, Known::Dimnames, dimnames.unwrap_or(Sexp::NIL)));
    }
    Ok(h.store_attr(result, Known::Names, names.unwrap_or(Sexp::NIL)))
}

/// The elements at `positions`, from an ALTREP class's own method if it has one that takes them.
fn extract(h: &Heap, x: Sexp, positions: &[usize]) -> Sexp {
    if x.flag(Flag::ALTREP) && altrep::has_method(x, Method::ExtractSubset) && x.len() <= i32::MAX as usize {
        let numbers = h.ints(positions.iter().map(|&at| if at < x.len() { at as i32 + 1 } else { NA_INTEGER }));
        if let Some(subset) = altrep::extract_subset(x, numbers, Sexp::NIL).filter(|subset| !subset.is_null_pointer()) {
            return h.hold(subset);
        }
    }
    h.gather(x, positions)
}

fn select_cells(h: &Heap, x: Sexp, subscripts: &[Tagged], drop: bool) -> Result<Sexp> {
    let axes = resolve_axes(h, x, subscripts)?;
    let result = match axes[0].len() > 8 && !x.flag(Flag::ALTREP) {
        true => h.gather_runs(x, &cell_positions(h, &[0], &axes[1..], &x.dim())?, &axes[0]),
        false => h.gather(x, &cell_positions(h, &axes[0], &axes[1..], &x.dim())?),
    };
    let labels = |axis: usize| match axis_names(x, axis) {
        names if names.is_nil() || axes[axis].is_empty() => Sexp::NIL,
        names => h.gather(names, &axes[axis]),
    };
    let kept: Vec<usize> = (0..axes.len()).filter(|&axis| !drop || axes[axis].len() != 1).collect();
    if let [axis] = kept[..] {
        return Ok(h.store_attr(result, Known::Names, labels(axis)));
    } else if kept.is_empty() {
        // A single cell is named only when that is unambiguous.
        let named: Vec<Sexp> = (0..axes.len()).filter_map(|axis| labels(axis).non_nil()).collect();
        return Ok(h.store_attr(result, Known::Names, if named.len() == 1 { named[0] } else { Sexp::NIL }));
    }
    let with_axis_names = |list: Sexp, source: Sexp| {
        h.store_attr(list, Known::Names, source.names().non_nil().map_or(Sexp::NIL, |names| h.gather(names, &kept)))
    };
    let dim = h.ints(kept.iter().map(|&axis| axes[axis].len() as i32));
    h.store_attr(result, Known::Dim, with_axis_names(dim, x.attr(Known::Dim)));
    if !x.dimnames().is_nil() {
        let dimnames = h.list(kept.iter().map(|&axis| labels(axis)));
        if kept.len() == axes.len() || dimnames.elts().iter().any(|labels| !labels.is_nil()) {
            h.store_attr(result, Known::Dimnames, with_axis_names(dimnames, x.dimnames()));
        }
    }
    Ok(result)
}
