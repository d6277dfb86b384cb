//! Dates to and from text. They have no zone, so they do without the fields of a `POSIXlt`.

use super::calendar::Civil;
use super::{now, template, with_formats};
use crate::base::prelude::*;
use crate::heap::{Encoding, NA_REAL, StringList, is_na_real};

const DAY: f64 = 86_400.0;

pub fn format(h: &Heap, args: &Args) -> Result<Sexp> {
    let (days, zone, mut text) = (h.coerce(args.first()?, Type::Real)?.reals(), h.chars("UTC"), String::new());
    let mut texts = StringList::new(h);
    with_formats(h, args, &days, |&day, format| match (Civil::at(day.floor() * DAY), format) {
        _ if day.is_infinite() => _ = texts.push(h.chars(if day > 0.0 { "Inf" } else { "-Inf" })),
        _ if day.is_nan() && !is_na_real(day) => _ = texts.push(h.chars("NaN")),
        (Some(date), Some(format)) => {
            text.clear();
            let format = if format.is_empty() { "%Y-%m-%d" } else { format };
            template::write(&Civil { offset: Some(0), zone: Some(zone), ..date }, format, 0, &mut text);
            texts.push_text(text.as_bytes(), Encoding::Utf8);
        }
        _ => _ = texts.push(h.na_string),
    })?;
    Ok(texts.finish())
}

pub fn parse(h: &Heap, args: &Args) -> Result<Sexp> {
    let today = Civil::at(now()).unwrap_or_default();
    let day = |text: &Sexp, format: Option<&str>| match &*text.text() {
        "Inf" if h.follows(Change::InfiniteTimesParse) => f64::INFINITY,
        "-Inf" if h.follows(Change::InfiniteTimesParse) => f64::NEG_INFINITY,
        words => {
            let time = format.filter(|_| !text.is_na_string()).and_then(|format| template::read(words, format, &today));
            // A leap second belongs to the day that it ends.
            let seconds = |time: Civil| Civil { second: 0.0, ..time }.seconds() - f64::from(time.offset.unwrap_or(0));
            time.map_or(NA_REAL, |time| (seconds(time) / DAY).floor())
        }
    };
    Ok(h.reals(with_formats(h, args, &args.strings("x")?, day)?))
}
