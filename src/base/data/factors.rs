//! Finding the levels of a vector, and giving codes the attributes of a factor.

use super::matching::{Groups, groups};
use super::ordering::sorting_positions;
use crate::base::prelude::*;

pub const TABLE: &[Builtin] = &[
    pure_primitive(".sorted_groups", "x", |h, args| sorted_groups(h, args.first()?)),
    pure_primitive(".like_factor", "codes, x", |h, args| args.take().and_then(|[codes, x]| like_factor(h, codes, x))),
];

/// The distinct values in order, as text, and each element's position among them. It is `NULL` for what has methods of
/// its own to ask.
fn sorted_groups(h: &Heap, x: Sexp) -> Result<Sexp> {
    let is_usual = |class: &Sexp| class.has_bytes(b"factor") || class.has_bytes(b"ordered");
    let is_plain = (x.ty().is_number() || x.ty() == Type::String) && x.rank() == 0;
    if !is_plain || (x.is_object() && !(x.is_factor() && x.class().elts().iter().all(is_usual))) {
        return Ok(Sexp::NIL);
    }
    let Groups { members, firsts } = groups(h, x);
    let distinct = h.gather(x, &firsts);
    let order = sorting_positions(h, &[distinct], Some(true), &[false])?;
    let sorted = h.gather(distinct, &order);
    let texts = match x.is_object() {
        true => h.factor_labels(h.copy_most_attributes(x, sorted))?,
        false => h.coerce(sorted, Type::String)?,
    };
    let mut places = h.scratch_of(0, order.len())?;
    order.iter().zip(1..).for_each(|(&group, place)| places[group] = place);
    Ok(h.list([texts, h.ints(members.iter().map(|&group| places[group]))]))
}

fn like_factor(h: &Heap, codes: Sexp, x: Sexp) -> Result<Sexp> {
    if !codes.ty().is_vector() {
        bail!("adding class \"factor\" to an invalid object");
    }
    let part = h.shallow_duplicate(codes);
    h.set_attr(part, "contrasts", x.attr(h.symbol("contrasts")))?;
    [Known::Levels, Known::Class].into_iter().try_for_each(|name| h.set_attr(part, name, x.attr(name)))?;
    Ok(part)
}
