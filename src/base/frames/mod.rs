//! The parts of data frames: their columns, their rows, and putting them together again.

use crate::base::data::groups::true_positions;
use crate::base::data::matching::repeats;
use crate::base::indexing::{select_plainly, simple_position};
use crate::base::prelude::*;

pub const TABLE: &[Builtin] = &[
    pure_function("dim.data.frame", "x", |h, args| Ok(extents(h, args.first()?))),
    pure_function("as.list.data.frame", "x, ...", as_list),
    pure_primitive(".bare_columns", "x", |h, args| bare_columns(h, args.first()?)),
    primitive(".select_columns", "x, j", select_columns),
    primitive(".with_column", "x, index, value", with_column),
    primitive(".chosen_row_names", "x, i", chosen_row_names),
    pure_primitive(".rebuild_frame", "x, columns, rows", rebuild),
    primitive(".rows_of_columns", "columns, rows", rows_of_columns),
];

fn extents(h: &Heap, x: Sexp) -> Sexp {
    let rows = x.attr(Known::RowNames);
    h.ints([rows.compact_row_count().map_or(rows.len() as i32, i32::abs), x.len() as i32])
}

fn as_list(h: &Heap, args: &Args) -> Result<Sexp> {
    let x = args.first()?;
    let columns = h.shallow_duplicate(if x.ty().is_vector() { x } else { h.coerce(x, Type::List)? });
    [Known::Class, Known::RowNames].into_iter().try_for_each(|name| h.set_attr(columns, name, Sexp::NIL))?;
    Ok(columns)
}

/// `x[index]`, for a vector with no class.
fn part(rt: &Runtime, x: Sexp, index: Sexp) -> Result<Sexp> {
    select_plainly(&rt.heap, x, index).map_or_else(|| rt.call_base("[", [x, index], rt.heap.base_namespace), Ok)
}

fn has_repeats(h: &Heap, x: Sexp) -> Result<bool> {
    Ok(repeats(h, x, Sexp::NIL, false, "duplicated")?.contains(&true))
}

fn select_columns(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (h, [x, index]) = (&rt.heap, args.take()?);
    let numbers = part(rt, h.store_attr(h.ints(1..x.len() as i32 + 1), Known::Names, x.names()), index)?;
    if numbers.ints().contains(&NA_INTEGER) {
        bail!("undefined columns selected");
    }
    let (columns, mut names) = (h.take(bare_columns(h, x)?, &numbers.ints()), numbers.names());
    if has_repeats(h, names)? {
        names = rt.call_base("make.unique", [names], args.env)?;
    }
    for (name, value) in [(Known::Names, names), (Known::RowNames, x.attr(Known::RowNames)), (Known::Class, x.class())]
    {
        h.set_attr(columns, name, value)?;
    }
    Ok(columns)
}

/// `x[[index]] <- value`, as for a list. The class comes last among the attributes.
fn with_column(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (h, [x, index, value]) = (&rt.heap, args.take()?);
    let mut columns = h.shallow_duplicate(args.typed("x", Type::List)?);
    h.set_attr(columns, Known::Class, Sexp::NIL)?;
    let position = match index.bare::<Sexp>(Type::String) {
        Some(name) => {
            x.names().position_of(name).filter(|&at| at < x.len() && !name.is_empty() && !name.is_na_string())
        }
        None => simple_position(index, x.len()),
    };
    match position.filter(|_| !value.is_nil()) {
        Some(position) => columns.set_elt(position, value),
        None => columns = rt.call_base("[[<-", [columns, index, value], args.env)?,
    }
    // Only `class<-` knows what a class with a package means for the S4 bit.
    if x.class().has_attributes() {
        return rt.call_base("class<-", [columns, x.class()], args.env);
    }
    h.set_attr(columns, Known::Class, x.class())?;
    Ok(columns)
}

/// The names of the rows `i`, made distinct.
fn chosen_row_names(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (h, [x, index]) = (&rt.heap, args.take()?);
    let labels = part(rt, h.get_attr(x, Known::RowNames), index)?;
    let has_gaps = match labels.ty() {
        Type::Integer => labels.as_sequence().is_none() && labels.ints().contains(&NA_INTEGER),
        _ => labels.elts().contains(&h.na_string),
    };
    if has_gaps || has_repeats(h, labels)? { rt.call_base(".distinct_labels", [labels], args.env) } else { Ok(labels) }
}

/// The elements with their names, and no other attribute.
fn bare_columns(h: &Heap, x: Sexp) -> Result<Sexp> {
    let x = if x.ty().is_vector() { x } else { h.coerce(x, Type::List)? };
    Ok(h.store_attr(h.bare_copy(x), Known::Names, x.names()))
}

/// `x` with other columns and stored row names, and its remaining attributes in their order.
fn rebuild(h: &Heap, args: &Args) -> Result<Sexp> {
    let [x, columns, rows] = args.take()?;
    let names = if columns.is_empty() { h.vector(Type::String, 0) } else { columns.names() };
    let frame = if columns.is_nil() { h.list([]) } else { h.bare_copy(columns) };
    for Tagged { tag, value } in x.attributes().tagged() {
        if !tag.is(Known::RowNames) && !tag.is(Known::Class) {
            h.set_attr(frame, tag, if tag.is(Known::Names) { names } else { value })?;
        }
    }
    h.set_attr(frame, Known::Names, names)?;
    h.set_attr(frame, Known::RowNames, rows)?;
    h.set_attr(frame, Known::Class, x.class())?;
    Ok(frame)
}

/// Some rows of each column. One that has a class or extents is asked for its own.
fn rows_of_columns(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (h, [columns, rows]) = (&rt.heap, args.take()?);
    let columns = bare_columns(h, columns)?;
    let is_simple = |x: Sexp| x.ty().is_vector() && x.attributes().tagged().all(|own| own.tag.is(Known::Names));
    // Flags are read once, however many columns there are.
    let are_flags = rows.is_plain(Type::Logical) && !rows.has_attributes() && !rows.ints().contains(&NA_INTEGER);
    let positions = if are_flags { true_positions(h, rows) } else { rows };
    for at in 0..columns.len() {
        let column = columns.elt(at);
        let index = if column.len() == rows.len() { positions } else { rows };
        let part = match is_simple(column).then(|| select_plainly(h, column, index)).flatten() {
            Some(part) => part,
            None => rt.call_base(".take_rows", [column, rows], args.env)?,
        };
        columns.set_elt(at, part);
    }
    Ok(columns)
}
