//! Short ways between dates and text, which do without the fields of a `POSIXlt`.

use super::calendar::Civil;
use super::{now, template};
use crate::base::prelude::*;
use crate::eval::{Abridgement, Given, abridged};
use crate::heap::{NA_REAL, is_na_real};

pub const TABLE: &[Abridgement] = &[abridged("format.Date", format), abridged("as.Date.character", parse)];

const DAY: f64 = 86_400.0;
const USUAL: &str = "%Y-%m-%d";

/// The `format` argument, if it is one template of dates and clock readings with no zone or fraction of a second.
fn template_of(given: &Given, format: Sexp) -> Option<Text> {
    if format == Sexp::MISSING {
        return Some(USUAL.into());
    }
    let text =
        given.value(format)?.bare::<Sexp>(Type::String).filter(|text| text.is_ascii() && !text.is_empty())?.text();
    (!text.contains(['O', 'z', 'Z', 's'])).then_some(text)
}

/// Declines if something other than base has a method that the R code would reach.
fn without_other_methods(given: &Given, generic: &'static str) -> Option<()> {
    let readings = given.h.with_class(given.h.list([]), &["POSIXlt", "POSIXt"]);
    given.used_method(generic, readings, given.h.base_namespace).map(drop)
}

fn format(given: &Given) -> Option<Sexp> {
    let (h, [x, format]) = (given.h, given.matched()?);
    let x =
        given.value(x).filter(|x| matches!(x.ty(), Type::Real | Type::Integer) && x.rank() == 0 && !x.is_empty())?;
    (given.used_method("as.POSIXlt", x, h.base_namespace)?.name_bytes() == b"as.POSIXlt.Date").then_some(())?;
    given
        .without_method("as.double", x)
        .and(given.without_method("names", x))
        .and(without_other_methods(given, "format"))?;
    let (template, days, mut text) =
        (template_of(given, format)?, h.coerce(x, Type::Real).ok()?.reals(), String::new());
    days.iter().all(|&day| day.abs() < 1e9 || is_na_real(day)).then_some(())?;
    let texts = h.strings_of(days.iter().map(|day| {
        let Some(date) = Civil::at(day.floor() * DAY) else { return h.na_string };
        text.clear();
        template::write(&date, &template, 0, &mut text);
        h.chars(&text)
    }));
    Some(h.store_attr(texts, Known::Names, x.names()))
}

fn parse(given: &Given) -> Option<Sexp> {
    let (h, [x, format]) = (given.h, given.matched()?);
    let x = given.value(x).filter(|x| x.ty() == Type::String && !x.has_attributes())?;
    without_other_methods(given, "as.Date")?;
    let (template, today, days) =
        (template_of(given, format)?, Civil::at(now())?, h.unfilled_vector(Type::Real, x.len()));
    for (day, text) in days.reals_mut().iter_mut().zip(x.elts()) {
        let date = || template::read(&text.checked_text().ok()?, &template, &today).filter(|date| date.hour < 24);
        *day = if text.is_na_string() { NA_REAL } else { date()?.days() as f64 };
    }
    Some(h.with_class(days, &["Date"]))
}
