//! Taking and replacing parts of data frames.

use super::arrays::frame_extents;
use super::{factors, flag, is_simple};
use crate::base::data::matching::has_repeats;
use crate::base::indexing::{find_name, select_plainly, simple_position};
use crate::base::prelude::*;
use crate::eval::{Abridgement, Given, abridged};
use crate::heap::Flag;

pub const TABLE: &[Abridgement] = &[
    abridged("[.data.frame", select),
    abridged("[[.data.frame", |given| {
        let [x, index] = given.positional()?;
        let (index, x) = (given.value(index)?, given.value(x)?);
        column_position(x, index).map(|position| x.elt(position))
    }),
    abridged("[[<-.data.frame", replace_column),
    abridged("$<-.data.frame", replace_column),
    abridged("[<-.data.frame", replace_cell),
    abridged("as.list.data.frame", |given| as_list(given.h, given.only()?)),
    abridged("row.names", |given| {
        let x = given.only()?;
        (given.used_method("row.names", x, given.caller)?.name_bytes() == b"row.names.data.frame").then_some(())?;
        let rows = Some(given.h.get_attr(x, Known::RowNames)).filter(|rows| !rows.has_attributes())?;
        given.h.coerce(rows, Type::String).ok()
    }),
    abridged(".bare_columns", |given| bare_columns(given.h, given.only()?)),
];

fn is_frame(x: Sexp) -> bool {
    x.is_plain(Type::List) && !x.flag(Flag::S4) && x.attr(Known::Names).is_plain(Type::String) && x.rank() == 0
}

fn bare_columns(h: &Heap, x: Sexp) -> Option<Sexp> {
    is_frame(x).then(|| h.store_attr(h.bare_copy(x), Known::Names, x.names()))
}

pub(super) fn as_list(h: &Heap, x: Sexp) -> Option<Sexp> {
    is_frame(x).then(|| with_others(h, x, h.bare_copy(x)))
}

/// The column that one name or number picks, if there is one.
fn column_position(x: Sexp, index: Sexp) -> Option<usize> {
    match is_frame(x).then(|| index.bare(Type::String))? {
        Some(name) => find_name(x.names(), name).filter(|&position| position < x.len()),
        None => simple_position(index, x.len()),
    }
}

fn replace_column(given: &Given) -> Option<Sexp> {
    let &[x, index, value] = given.args else { return None };
    (x.tag.is_nil() && index.tag.is_nil() && value.tag.is(Known::Value)).then_some(())?;
    let (h, x, value) = (given.h, given.value(x.value)?, given.value(value.value)?);
    let position = column_position(x, given.value(index.value)?).filter(|&at| !x.names().elt(at).is_empty())?;
    ["dim", "length", "names"].into_iter().try_for_each(|generic| given.without_method(generic, value))?;
    let height = value.dim().first().map_or(value.len(), |&rows| rows as usize);
    let fits = value.ty().is_atomic() && height == frame_extents(x)?[0] as usize && value.attr(Known::Names).is_nil();
    let changed = (fits && x.class().attr(Known::Package).is_nil()).then(|| h.shallow_duplicate(x))?;
    changed.set_elt(position, value);
    changed.remove_attr(Known::Class);
    Some(h.store_attr(changed, Known::Class, x.class()))
}

/// `x[i, j] <- value`, for one cell of a column that has no attributes.
fn replace_cell(given: &Given) -> Option<Sexp> {
    let &[x, i, j, value] = given.args else { return None };
    ([x, i, j].iter().all(|arg| arg.tag.is_nil()) && value.tag.is(Known::Value)).then_some(())?;
    let (h, x) = (given.h, given.value(x.value).filter(|&x| is_frame(x))?);
    given.without_method("length", x).and(given.without_method("names", x)).and(given.inner_method("dim", x))?;
    let row = simple_position(given.value(i.value)?, frame_extents(x)?[0] as usize)?;
    let (position, value) = (column_position(x, given.value(j.value)?)?, given.value(value.value)?);
    let column = Some(x.elt(position))
        .filter(|old| value.bare_scalar_type() == Some(old.ty()) && !old.has_attributes() && row < old.len())?;
    let (columns, column) = (bare_columns(h, x).filter(|all| !all.elts().contains(&Sexp::NIL))?, h.bare_copy(column));
    h.copy_elements(column, row, value, 0, 1);
    columns.set_elt(position, column);
    finish(h, with_others(h, x, columns), [(Known::RowNames, x.attr(Known::RowNames)), (Known::Class, x.class())])
}

/// The columns that a subscript chooses, with their names, if each is there once.
fn chosen_columns(h: &Heap, x: Sexp, index: Sexp) -> Option<Sexp> {
    select_plainly(h, x, index)
        .filter(|columns| !columns.names().elts().contains(&h.na_string) && !has_repeats(h, columns.names()))
}

/// Gives `columns` these attributes, in their order.
fn finish(h: &Heap, columns: Sexp, attributes: [(Known, Sexp); 2]) -> Option<Sexp> {
    attributes.into_iter().try_for_each(|(name, value)| h.set_attr(columns, name, value)).ok().and(Some(columns))
}

fn select(given: &Given) -> Option<Sexp> {
    let (h, [x, i, j, drop]) = (given.h, given.matched()?);
    let is_given = |argument: Sexp| !given.rt.leads_to_missing(argument);
    let x = given.value(x).filter(|&x| is_frame(x))?;
    given.without_method("length", x).and(given.without_method("names", x))?;
    let (rows, class) = ((Known::RowNames, x.attr(Known::RowNames)), (Known::Class, x.class()));
    if given.positional::<2>().is_some() {
        return finish(h, chosen_columns(h, x, given.value(i)?)?, [rows, class]);
    } else if given.args.len() != 3 + usize::from(drop != Sexp::MISSING) {
        return None;
    }
    let columns = if is_given(j) { chosen_columns(h, x, given.value(j)?)? } else { bare_columns(h, x)? };
    if !is_given(i) {
        return match flag(given, drop, true)? {
            true if columns.len() == 1 => Some(columns.elt(0)),
            true if drop != Sexp::MISSING => None,
            _ if is_given(j) => finish(h, columns, [class, rows]),
            _ => Some(h.shallow_duplicate(x)),
        };
    }
    let i = given.value(i).filter(|i| i.ty() != Type::String)?;
    let labels = select_plainly(h, h.get_attr(x, Known::RowNames), i).filter(|&labels| are_row_names(h, labels))?;
    let drops = flag(given, drop, columns.len() == 1)?;
    let height = frame_extents(x)?[0] as usize;
    (0..columns.len())
        .try_for_each(|at| take_rows(given, columns.elt(at), height, i).map(|part| columns.set_elt(at, part)))?;
    if drops && (columns.len() == 1 || labels.len() == 1) {
        return Some(if columns.len() == 1 { columns.elt(0) } else { columns });
    }
    let result = if is_given(j) { columns } else { with_others(h, x, columns) };
    finish(h, result, [(Known::RowNames, labels), class])
}

fn are_row_names(h: &Heap, labels: Sexp) -> bool {
    let is_complete = match labels.ty() {
        Type::Integer => labels.ints().iter().fold(true, |all, &label| all & (label != NA_INTEGER)),
        Type::String => !labels.elts().contains(&h.na_string),
        _ => false,
    };
    is_complete && !labels.has_attributes() && !has_repeats(h, labels)
}

/// Gives `columns` the attributes of `x` in their order, but for the row names and the class.
fn with_others(h: &Heap, x: Sexp, columns: Sexp) -> Sexp {
    let others = x.attributes().tagged().filter(|own| !own.tag.is(Known::RowNames) && !own.tag.is(Known::Class));
    others.fold(columns.clear_attributes(), |columns, own| h.store_attr(columns, own.tag, own.value))
}

/// It does not decline.
fn take_rows(given: &Given, column: Sexp, height: usize, rows: Sexp) -> Option<Sexp> {
    let h = given.h;
    let part = match column.len() == height {
        true if is_simple(column) => select_plainly(h, column, rows),
        true if given
            .without_method("dim", column)
            .and(given.inner_method("[", column))
            .is_some_and(|method| method.name_bytes() == b"[.factor") =>
        {
            factors::part(h, column, rows)
        }
        _ => None,
    };
    part.or_else(|| given.evaluate(|| given.rt.call_base(".take_rows", [column, rows], h.base_namespace)))
}
