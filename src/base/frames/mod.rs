//! The parts of data frames: their columns, their rows, and putting them together again.

use crate::base::data::groups::true_positions;
use crate::base::indexing::select_plainly;
use crate::base::prelude::*;

pub const TABLE: &[Builtin] = &[
    pure_primitive(".bare_columns", "x", |h, args| bare_columns(h, args.first()?)),
    pure_primitive(".rebuild_frame", "x, columns, rows", rebuild),
    primitive(".rows_of_columns", "columns, rows", rows_of_columns),
];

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
