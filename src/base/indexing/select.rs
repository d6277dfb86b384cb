//! `x[...]`.

use super::line::Line;
use super::subscript::{axis_names, cell_positions, resolve, resolve_axes, resolve_for};
use super::{as_cells_like, few_positions, not_subsettable, operands, simple_position};
use crate::base::prelude::*;
use crate::eval::named_position;
use crate::heap::Flag;
use crate::heap::altrep::{self, Method};

pub const TABLE: &[Builtin] = &[
    pure_primitive("[", "...", select).generic().typed(Op::Subset).accepts_missing().fast_path(select_simply),
    pure_primitive(".subset", "...", select).accepts_missing().fast_path(select_simply),
];

/// One subscript on a vector that has no class.
fn select_simply(h: &Heap, x: Sexp, index: Sexp) -> Option<Sexp> {
    if x.is_plain(Type::Real)
        && !x.has_attributes()
        && let Some(position) = simple_position(index, x.plain_len())
    {
        return Some(h.real(x.real(position)));
    }
    if x.is_plain(Type::Real)
        && !x.is_object()
        && let Some(name) = index.bare(Type::String)
        && let Some(position) = named_position(x, name)
    {
        let element = h.real(x.real(position));
        element.set_attributes(h.node(Type::Pairlist, h.string_of(name), Sexp::NIL, h.sym(Known::Names)));
        return Some(element);
    }
    (!x.is_object() && x.ty().is_vector() && (!x.has_attributes() || x.rank() != 1 && x.ty() != Type::Expression))
        .then(|| select_plainly(h, x, index))?
}

/// The elements of a vector, with their names, if a subscript with no class or extents finds each of them there.
pub fn select_plainly(h: &Heap, x: Sexp, index: Sexp) -> Option<Sexp> {
    let (length, names) = (x.len(), if x.has_attributes() { x.names() } else { Sexp::NIL });
    if let Some(position) = simple_position(index, length).filter(|_| names.is_nil() && x.ty().is_atomic()) {
        return Some(h.element(x, position));
    }
    let is_ordinary = |x: Sexp| !x.flag(Flag::ALTREP) || x.as_sequence().is_some() || x.as_numerals().is_some();
    let is_bare = !index.has_attributes() || (!index.is_object() && index.rank() == 0);
    (is_bare && is_ordinary(x) && is_ordinary(names) && (names.is_nil() || names.len() == length)).then_some(())?;
    let both = |part: &dyn Fn(Sexp) -> Sexp| {
        Some(names.non_nil().map_or_else(|| part(x), |names| h.store_attr(part(x), Known::Names, part(names))))
    };
    let is_plain = !x.flag(Flag::ALTREP) && !names.flag(Flag::ALTREP);
    // The elements before one position, and those from a later one on.
    let spliced = |x: Sexp, first: &std::ops::Range<usize>, rest: usize| {
        let result = h.unfilled_vector(x.ty(), first.len() + length - rest);
        (!first.is_empty()).then(|| h.copy_elements(result, 0, x, first.start, first.len()));
        (rest < length).then(|| h.copy_elements(result, first.len(), x, rest, length - rest));
        result
    };
    let number = index.bare(Type::Real).or_else(|| index.bare::<i32>(Type::Integer).map(f64::from));
    let omitted = number.map(|number| -number as usize).filter(|omitted| is_plain && (1..=length).contains(omitted));
    if let Some(omitted) = omitted {
        return both(&|x| spliced(x, &(0..omitted - 1), omitted));
    } else if let Some(run) = index.as_sequence().filter(|run| is_plain && run.start > 0 && run.step > 0) {
        let range = Some(run.start as usize - 1..run.last() as usize).filter(|range| range.end <= length)?;
        return both(&|x| spliced(x, &range, length));
    } else if let Some(positions) = few_positions(x, index, &mut [0; _]) {
        return both(&|x| h.gather(x, positions));
    }
    match index.ty() {
        Type::Logical if index.len() == length => {
            let flags = Some(index.ints())
                .filter(|flags| widely!(flags.iter().fold(true, |all, &flag| all & (flag != NA_INTEGER))))?;
            both(&|x| h.filter(x, &flags))
        }
        Type::Integer if is_plain && index.is_plain(Type::Integer) && are_within(&index.ints(), length) => {
            both(&|x| h.take(x, &index.ints()))
        }
        Type::Integer | Type::Real | Type::String | Type::Logical => {
            let positions = resolve(h, index, length, names).ok()?.positions;
            positions.iter().all(|&position| position < length).then(|| both(&|x| h.gather(x, &positions)))?
        }
        _ => None,
    }
}

/// Whether each number is a position from 1 among `count`.
fn are_within(numbers: &[i32], count: usize) -> bool {
    let count = count.min(i32::MAX as usize) as u32;
    widely!(numbers.iter().fold(true, |all, &number| all & ((number as u32).wrapping_sub(1) < count)))
}

fn select(h: &Heap, args: &Args) -> Result<Sexp> {
    let (x, subscripts, drop) = operands(args.dots, &[Known::Drop, Known::Exact])?;
    let drop = drop.is_none_or(|drop| h.as_logical(drop) != 0);
    let vector = match x.ty() {
        Type::Nil => return Ok(x),
        Type::Pairlist | Type::Language => h.coerce(x, Type::List)?,
        ty if ty.is_vector() => x,
        _ => return Err(not_subsettable(h, x)),
    };
    let result = match *subscripts {
        [] | [_] if subscripts.iter().all(|subscript| subscript.value == Sexp::MISSING) => {
            if x.ty() == Type::Pairlist {
                return Ok(h.store_attr(h.bare_copy(vector), Known::Names, vector.names()));
            }
            let loses_class = x.is_object() && x.ty().is_vector() && !x.is_factor() && !x.flag(Flag::S4);
            let copy = h.shallow_duplicate(x);
            return Ok(if loses_class { h.store_attr(copy, Known::Class, Sexp::NIL) } else { copy });
        }
        [subscript] => select_elements(h, vector, subscript.value, drop)?,
        _ if subscripts.len() != vector.rank() => bail!("incorrect number of dimensions"),
        _ => match Line::of(vector, &subscripts).filter(|_| drop).and_then(|line| line.select(h, vector)) {
            Some(line) => line,
            None => select_cells(h, vector, &subscripts, drop)?,
        },
    };
    if x.is_factor() {
        h.store_attr(result, Known::Levels, x.attr(Known::Levels));
        h.store_attr(result, Known::Class, x.class());
    }
    if x.ty() == Type::Language { as_cells_like(h, result, Type::Language) } else { Ok(result) }
}

fn select_elements(h: &Heap, x: Sexp, subscript: Sexp, drop: bool) -> Result<Sexp> {
    let positions = resolve_for(h, x, subscript)?.positions;
    let (result, names) = (extract(h, x, &positions), x.names().non_nil().map(|names| h.gather(names, &positions)));
    if x.ty() == Type::Expression
        && let Some(sources) = Some(x.attr("srcref")).filter(|sources| sources.ty() == Type::List)
    {
        h.store_attr(result, "srcref", h.gather(sources, &positions));
    }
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
    let kept: smallvec::SmallVec<[usize; 4]> = (0..axes.len()).filter(|&axis| !drop || axes[axis].len() != 1).collect();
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
