//! Extents, their labels, and making arrays.

use super::with_attribute;
use crate::base::data::arrays::transposed;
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
