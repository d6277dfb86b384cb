//! Making factors, and taking them apart.

use super::is_simple;
use crate::base::data::matching::{Groups, groups, repeats};
use crate::base::data::ordering::sorting_positions;
use crate::base::indexing::{are_within, select_plainly};
use crate::base::prelude::*;
use crate::eval::{Abridgement, Given, abridged};
use crate::heap::Flag;

pub const TABLE: &[Abridgement] = &[
    abridged("levels", |given| levels(given.only_by_default("levels")?)),
    abridged("nlevels", |given| {
        let levels = inner_levels(given, given.only()?).filter(|levels| !levels.is_object())?;
        Some(given.h.count(levels.len()))
    }),
    abridged("is.ordered", |given| {
        given.only().filter(|x| !x.flag(Flag::S4)).map(|x| given.h.shared_logical(x.inherits("ordered").into()))
    }),
    abridged("as.factor", |given| {
        given.only().and_then(|x| if x.inherits("factor") { Some(x) } else { factor(given, x) })
    }),
    abridged("factor", |given| factor(given, given.only()?)),
    abridged("as.character.factor", |given| {
        let x = given.only().filter(|x| x.is_plain(Type::Integer) && x.rank() == 0)?;
        let levels = inner_levels(given, x).filter(|levels| levels.is_plain(Type::String))?;
        are_within(&x.ints(), levels.len()).then(|| given.h.take(levels, &x.ints()))
    }),
    abridged("[.factor", |given| {
        let [x, index] = given.positional()?;
        part(given.h, given.value(x)?, given.value(index)?)
    }),
];

/// `attr(x, "levels")`, unless that might match a longer name.
fn levels(x: Sexp) -> Option<Sexp> {
    let is_longer = |attribute: Tagged| attribute.tag.name_bytes().starts_with(b"levels");
    x.attr(Known::Levels).non_nil().or_else(|| (!x.attributes().tagged().any(is_longer)).then_some(Sexp::NIL))
}

/// `levels(x)`, as base's own code calls it.
fn inner_levels(given: &Given, x: Sexp) -> Option<Sexp> {
    given.used_method("levels", x, given.h.base_namespace)?.is_nil().then(|| levels(x))?
}

/// `x[index]`, for a factor with no attributes but the usual ones.
pub(super) fn part(h: &Heap, x: Sexp, index: Sexp) -> Option<Sexp> {
    let is_usual = |tag: Sexp| tag.is(Known::Levels) || tag.is(Known::Class) || tag.is(Known::Names);
    (x.is_factor() && !x.flag(Flag::S4) && x.attributes().tagged().all(|own| is_usual(own.tag))).then_some(())?;
    let codes = h.store_attr(select_plainly(h, x, index)?, Known::Levels, x.attr(Known::Levels));
    Some(h.store_attr(codes, Known::Class, x.class()))
}

fn factor(given: &Given, x: Sexp) -> Option<Sexp> {
    let h = given.h;
    let (codes, levels) = if x.is_object() { used_levels(given, x)? } else { new_levels(given, x)? };
    let codes = h.store_attr(h.store_attr(codes, Known::Names, x.names()), Known::Levels, levels);
    Some(h.with_class(codes, if x.inherits("ordered") { &["ordered", "factor"] } else { &["factor"] }))
}

/// The codes and the levels of a factor, without the levels that it does not use.
fn used_levels(given: &Given, x: Sexp) -> Option<(Sexp, Sexp)> {
    let is_usual = |class: &Sexp| class.has_bytes(b"factor") || class.has_bytes(b"ordered");
    (x.is_factor() && x.is_plain(Type::Integer) && x.rank() == 0 && x.class().elts().iter().all(is_usual))
        .then_some(())?;
    let (h, codes) = (given.h, x.ints());
    let levels =
        inner_levels(given, x).filter(|levels| levels.is_plain(Type::String) && are_within(&codes, levels.len()))?;
    given.inner_method("as.character", x).and(given.used_method("unique", x, h.base_namespace))?;
    let mut is_used = h.scratch_of(0, levels.len()).ok()?;
    codes.iter().for_each(|&code| is_used[code as usize - 1] = 1);
    let kept = distinct_texts(h, h.filter(levels, &is_used))?;
    let recoded = h.ints(is_used.iter().scan(0, |count, &is_used| {
        *count += is_used;
        Some(*count)
    }));
    Some((h.take(recoded, &codes), kept))
}

fn new_levels(given: &Given, x: Sexp) -> Option<(Sexp, Sexp)> {
    let h = given.h;
    (is_simple(x) && (x.ty().is_number() || x.ty() == Type::String)).then_some(())?;
    given.used_method("unique", x, h.base_namespace)?.is_nil().then_some(())?;
    let Groups { members, firsts } = groups(h, x);
    let distinct = h.gather(x, &firsts);
    let (texts, order) =
        (h.coerce(distinct, Type::String).ok()?, sorting_positions(h, &[distinct], Some(true), &[false]).ok()?);
    let order = h.buffer(order.into_iter().filter(|&group| !texts.elt(group).is_na_string()));
    let mut codes = h.scratch_of(NA_INTEGER, firsts.len()).ok()?;
    order.iter().zip(1..).for_each(|(&group, code)| codes[group] = code);
    Some((h.ints(members.iter().map(|&group| codes[group])), distinct_texts(h, h.gather(texts, &order))?))
}

/// The texts, if none is missing or repeated.
fn distinct_texts(h: &Heap, texts: Sexp) -> Option<Sexp> {
    let repeated = repeats(h, texts, Sexp::NIL, false, "unique").ok()?;
    (!repeated.contains(&true) && !texts.elts().contains(&h.na_string)).then_some(texts)
}
