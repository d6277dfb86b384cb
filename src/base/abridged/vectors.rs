//! Summaries, orders and sets of vectors that have no class.

use super::{flag, frames, is_simple, with_attribute};
use crate::base::data::groups::true_positions;
use crate::base::data::matching::{groups, has_repeats, positions_in, repeats};
use crate::base::data::ordering::sorting_positions;
use crate::base::math::{average, parallel_extremes};
use crate::base::prelude::*;
use crate::eval::{Abridgement, Given, abridged};
use std::cmp::Ordering;

pub const TABLE: &[Abridgement] = &[
    abridged("as.list", as_list),
    abridged("unname", unname),
    abridged("which", |given| given.only().filter(|x| x.ty() == Type::Logical).map(|x| true_positions(given.h, x))),
    abridged("mean", |given| Some(average(given.h, simple(given, "mean").filter(|x| x.ty().is_number())?))),
    abridged("rev", |given| {
        let x = simple(given, "rev").filter(|x| !x.is_empty())?;
        Some(rearranged(given.h, x, &given.h.buffer((0..x.len()).rev())))
    }),
    abridged("sort", |given| {
        let x = simple(given, "sort").filter(|x| x.ty() != Type::Raw)?;
        Some(rearranged(given.h, x, &sorting_positions(given.h, &[x], None, &[false]).ok()?))
    }),
    abridged("order", |given| {
        let x = given.only().filter(|&x| is_simple(x) && x.ty() != Type::Raw && i32::try_from(x.len()).is_ok())?;
        Some(given.h.ints(sorting_positions(given.h, &[x], Some(true), &[false]).ok()?.iter().map(|&at| at as i32 + 1)))
    }),
    abridged("unique", |given| simple(given, "unique").map(|x| given.h.gather(x, &groups(given.h, x).firsts))),
    abridged("duplicated", |given| {
        Some(given.h.logicals(repeats(given.h, simple(given, "duplicated")?, Sexp::NIL, false, "").ok()?))
    }),
    abridged("anyDuplicated", |given| (!has_repeats(given.h, simple(given, "anyDuplicated")?)).then(|| given.h.int(0))),
    abridged("diff", |given| {
        let x = simple(given, "diff").filter(|x| x.ty() == Type::Real && !x.has_attributes() && x.len() > 1)?.reals();
        Some(given.h.reals(x.windows(2).map(|pair| pair[1] - pair[0])))
    }),
    abridged("setdiff", |given| sifted(given, false)),
    abridged("intersect", |given| sifted(given, true)),
    abridged("pmin", |given| parallel(given, Ordering::Less)),
    abridged("pmax", |given| parallel(given, Ordering::Greater)),
    abridged("ifelse", |given| {
        let [test, yes, no] = given.positional()?;
        let truth = flag(given, Some(test).filter(|&test| test != Sexp::MISSING)?, false)?;
        given.value(if truth { yes } else { no }).filter(|chosen| chosen.bare_scalar_type().is_some())
    }),
    abridged(".simplified", simplified),
];

/// The only argument of a generic, if it is simple and the default method would get it.
fn simple(given: &Given, generic: &'static str) -> Option<Sexp> {
    given.only_by_default(generic).filter(|&x| is_simple(x))
}

fn rearranged(h: &Heap, x: Sexp, positions: &[usize]) -> Sexp {
    let names = x.names().non_nil().map_or(Sexp::NIL, |names| h.gather(names, positions));
    h.store_attr(h.gather(x, positions), Known::Names, names)
}

fn as_list(given: &Given) -> Option<Sexp> {
    let x = given.only()?;
    match given.used_method("as.list", x, given.caller)?.name_bytes() {
        b"as.list.data.frame" => frames::as_list(given.h, x),
        b"" if x.ty() == Type::List => Some(x),
        b"" if is_simple(x) || (!x.is_object() && x.ty().is_pairlist()) => given.h.coerce(x, Type::List).ok(),
        _ => None,
    }
}

fn unname(given: &Given) -> Option<Sexp> {
    let x = given.only().filter(|x| !x.is_object() && x.ty().is_vector() && x.dimnames().is_nil())?;
    if x.names().is_nil() { Some(x) } else { with_attribute(given.h, x, Known::Names, Sexp::NIL) }
}

/// The distinct elements of the first argument that are in the second, or that are not.
fn sifted(given: &Given, are_shared: bool) -> Option<Sexp> {
    let (h, [x, y]) = (given.h, given.positional()?);
    let x = given.value(x).filter(|&x| is_simple(x))?;
    let y = given.value(y).filter(|&y| is_simple(y) && y.ty() == x.ty())?;
    given.used_method("duplicated", x, h.base_namespace)?.is_nil().then_some(())?;
    let (found, mut kept) =
        (positions_in(given.rt, x, y, 0, Sexp::NIL, given.caller).ok()?.ints(), groups(h, x).firsts);
    kept.retain(|&first| (found[first] > 0) == are_shared);
    Some(h.gather(x, &kept))
}

fn parallel(given: &Given, wanted: Ordering) -> Option<Sexp> {
    let [x, y] = given.positional()?;
    let x = given.value(x).filter(|x| x.ty().is_number() && !x.has_attributes() && !x.is_empty())?;
    let y = given.value(y).filter(|y| y.ty().is_number() && !y.is_object() && !y.is_empty())?;
    let (ty, fits) = (x.ty().max(y.ty()), x.len() == y.len() || x.len().min(y.len()) == 1);
    (fits && ty != Type::Logical).then(|| parallel_extremes(given.h, &[x, y], ty, wanted, false))
}

/// What `sapply` makes of single values of one type.
fn simplified(given: &Given) -> Option<Sexp> {
    let (h, [values, how]) = (given.h, given.positional()?);
    flag(given, how, true)?.then_some(())?;
    let values = given.value(values).filter(|values| values.is_plain(Type::List) && !values.is_empty())?;
    let (ty, names) = (values.elt(0).bare_scalar_type()?, values.names());
    let has_only_names = values.attributes().tagged().all(|own| own.tag.is(Known::Names)) && !names.has_attributes();
    (has_only_names && values.elts().iter().all(|value| value.is_bare_scalar(ty))).then_some(())?;
    let result = h.unfilled_vector(ty, values.len());
    values.elts().iter().enumerate().for_each(|(index, &value)| h.copy_elements(result, index, value, 0, 1));
    Some(h.store_attr(result, Known::Names, names))
}
