//! Extents, their labels, and making arrays.

use super::with_attribute;
use crate::base::data::arrays::{permuted_positions, transposed};
use crate::base::math::Scalar;
use crate::base::prelude::*;
use crate::eval::{Abridgement, Given, abridged};

pub const TABLE: &[Abridgement] = &[
    abridged("nrow", |given| extent(given, given.only()?, 0)),
    abridged("ncol", |given| extent(given, given.only()?, 1)),
    abridged("NROW", |given| {
        let x = given.only()?;
        extent(given, x, 0)?.non_nil().or_else(|| length(given, x).map(|length| given.h.count(length)))
    }),
    abridged("NCOL", |given| extent(given, given.only()?.non_nil()?, 1)?.non_nil().or_else(|| Some(given.h.int(1)))),
    abridged("dim.data.frame", |given| given.only().and_then(frame_extents).map(|extents| given.h.ints(extents))),
    abridged("rownames", |given| labels(given, 0)),
    abridged("colnames", |given| labels(given, 1)),
    abridged("rownames<-", |given| with_labels(given, 0)),
    abridged("colnames<-", |given| with_labels(given, 1)),
    abridged("t", |given| transposed(given.h, given.only_by_default("t").filter(|x| !x.is_object())?).ok()),
    abridged("array", array),
    abridged("aperm", |given| {
        let [x, order] = given.positional()?;
        let x = given.value(x).filter(|&x| has_only_extents(x))?;
        given.used_method("aperm", x, given.caller)?.is_nil().then(|| permuted(given.h, x, given.value(order)?))?
    }),
    abridged("as.matrix", |given| given.only_by_default("as.matrix").filter(|x| !x.is_object() && x.is_matrix())),
    abridged(".numeric_matrix", doubles),
    abridged(".real_matrix", doubles),
    abridged("lower.tri", |given| triangle(given, |row, column| row > column)),
    abridged("upper.tri", |given| triangle(given, |row, column| row < column)),
    abridged("diag", diagonal),
];

fn length(given: &Given, x: Sexp) -> Option<usize> {
    given.without_method("length", x).and((x.ty().is_vector() || x.is_nil()).then(|| x.len()))
}

pub(super) fn frame_extents(x: Sexp) -> Option<[i32; 2]> {
    let rows = x.attr(Known::RowNames);
    (x.ty() == Type::List).then(|| [rows.compact_row_count().map_or(rows.len() as i32, i32::abs), x.len() as i32])
}

/// `dim(x)[axis + 1]`, which is `NULL` if there are no extents.
fn extent(given: &Given, x: Sexp, axis: usize) -> Option<Sexp> {
    match (given.inner_method("dim", x)?.name_bytes(), x.attr(Known::Dim)) {
        (b"dim.data.frame", _) => Some(given.h.int(frame_extents(x)?[axis])),
        (b"", dim) if dim.is_nil() => Some(dim),
        (b"", dim) => {
            (dim.ty() == Type::Integer && !dim.has_attributes() && axis < dim.len()).then(|| given.h.int(dim.int(axis)))
        }
        _ => None,
    }
}

fn labels(given: &Given, axis: usize) -> Option<Sexp> {
    let all = given.only().filter(|x| !x.is_object())?.dimnames();
    (all.is_nil() || all.ty() == Type::List).then(|| if axis < all.len() { all.elt(axis) } else { Sexp::NIL })
}

fn with_labels(given: &Given, axis: usize) -> Option<Sexp> {
    let (h, [x, value]) = (given.h, given.matched()?);
    let x = given.value(x).filter(|x| !x.is_object() && x.ty().is_atomic() && x.is_matrix())?;
    let value = given.value(value).filter(|value| value.ty() == Type::String)?;
    let all = x.dimnames().non_nil().map_or_else(|| h.vector(Type::List, 2), |all| h.shallow_duplicate(all));
    (all.is_plain(Type::List) && all.len() == 2).then(|| all.set_elt(axis, value))?;
    with_attribute(h, x, Known::Dimnames, all)
}

fn array(given: &Given) -> Option<Sexp> {
    let (h, [data, dim, labels]) = (given.h, given.matched()?);
    let data = given.value(data).filter(|data| data.ty().is_atomic() && !data.is_object() && !data.is_empty())?;
    let dim = given.value(dim).filter(|dim| matches!(dim.ty(), Type::Integer | Type::Real) && !dim.is_object())?;
    let extents = h.coerce(dim, Type::Real).ok()?.reals();
    let is_extent = |extent: &f64| (0.0..=f64::from(i32::MAX)).contains(extent);
    let count = extents
        .iter()
        .try_fold(1usize, |count, extent| count.checked_mul(is_extent(extent).then_some(*extent as usize)?))?;
    let result = if count == data.len() { h.bare_copy(data) } else { h.recycled(data, count) };
    h.set_attr(result, Known::Dim, dim).ok()?;
    let labels =
        if labels == Sexp::MISSING { Sexp::NIL } else { given.value(labels).filter(|labels| !labels.is_object())? };
    h.set_attr(result, Known::Dimnames, if labels.is_empty() { Sexp::NIL } else { labels }).ok().and(Some(result))
}

fn has_only_extents(x: Sexp) -> bool {
    x.ty().is_atomic() && x.attributes().len() == 1 && x.rank() > 0 && !x.attr(Known::Dim).has_attributes()
}

fn permuted(h: &Heap, x: Sexp, order: Sexp) -> Option<Sexp> {
    let is_usable = order.ty() == Type::Integer && !order.has_attributes() && order.len() == x.rank();
    let order: Vec<usize> =
        is_usable.then(|| order.ints().iter().map(|&margin| (margin as usize).wrapping_sub(1)).collect())?;
    let extents: Vec<usize> = x.dim().iter().map(|&extent| extent as usize).collect();
    let moved = (0..order.len())
        .all(|margin| order.contains(&margin))
        .then(|| h.gather(x, &permuted_positions(&extents, &order)))?;
    Some(h.store_attr(moved, Known::Dim, h.gather(x.attr(Known::Dim), &order)))
}

/// The first argument, if it is a matrix of doubles already.
fn doubles(given: &Given) -> Option<Sexp> {
    let x =
        given.value(given.positional::<2>()?[0]).filter(|x| x.ty() == Type::Real && !x.is_object() && x.is_matrix())?;
    given.used_method("as.matrix", x, given.h.base_namespace)?.is_nil().then_some(x)
}

fn triangle(given: &Given, is_inside: impl Fn(usize, usize) -> bool) -> Option<Sexp> {
    let [rows, columns] = *given.only().filter(|x| !x.is_object())?.dim() else { return None };
    let result = given.h.matrix(Type::Logical, rows as usize, columns as usize);
    for (column, cells) in result.ints_mut().chunks_mut(rows.max(1) as usize).enumerate() {
        cells.iter_mut().enumerate().for_each(|(row, cell)| *cell = is_inside(row, column).into());
    }
    Some(result)
}

fn diagonal(given: &Given) -> Option<Sexp> {
    let (h, x) = (given.h, given.only().filter(|x| !x.is_object() && x.ty().is_atomic())?);
    if let Some(order) = Some(x).filter(|x| x.ty() != Type::Logical).and_then(Scalar::of).map(Scalar::real) {
        let order = (0.0..1e4).contains(&order).then_some(order as usize)?;
        let result = h.matrix(Type::Real, order, order);
        result.reals_mut().iter_mut().step_by(order + 1).for_each(|cell| *cell = 1.0);
        return Some(result);
    }
    let [rows, columns] = *x.dim() else { return None };
    let has_both_labels = x.dimnames().ty() == Type::List && x.dimnames().elts().iter().all(|labels| !labels.is_nil());
    (!has_both_labels)
        .then(|| h.gather(x, &h.buffer((0..rows.min(columns) as usize).map(|at| at * (rows as usize + 1)))))
}
