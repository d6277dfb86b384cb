//! Clocks, and the conversions behind the classes of dates and times.

mod calendar;
mod template;

use std::time::{Duration, Instant, SystemTime};

use super::io::variables::variable;
use super::prelude::*;
use crate::heap::NA_REAL;
use calendar::{Civil, Zone};

pub const TABLES: &[&[Builtin]] = &[&[
    primitive(".now", "", |rt, _| Ok(rt.heap.real(now()))),
    primitive(".processTimes", "", process_times),
    function("Sys.sleep", "time", sleep).invisible(),
    primitive(".civilTime", "x, tz", |rt, args| {
        let zone = zone(rt, args)?;
        let seconds = args.typed("x", Type::Real)?.reals();
        let times: Vec<_> = seconds.iter().map(|&time| zone.civil(time)).collect();
        posixlt(rt, args, &zone, &times, |index| if seconds[index].is_finite() { NA_REAL } else { seconds[index] })
    }),
    primitive(".clockTime", "x, tz", |rt, args| {
        let (zone, times, seconds) =
            (zone(rt, args)?, readings(&rt.heap, args.first()?)?, second_field(&rt.heap, args.first()?)?);
        let time = |(index, civil): (usize, &Option<Civil>)| {
            civil.as_ref().map_or_else(|| unbounded(seconds, index), |civil| zone.time(civil))
        };
        Ok(rt.heap.reals(times.iter().enumerate().map(time)))
    }),
    primitive(".formatTime", "x, format, tz, digits", format_time),
    primitive(".parseTime", "x, format, tz", parse_time),
]];

/// The seconds from 1970 to `time`.
pub fn seconds_at(time: SystemTime) -> f64 {
    time.duration_since(SystemTime::UNIX_EPOCH)
        .map_or_else(|before| -before.duration().as_secs_f64(), |after| after.as_secs_f64())
}

fn now() -> f64 {
    seconds_at(SystemTime::now())
}

/// Elapsed time counts from the first time that a runtime asks for it.
pub struct Stopwatch(Instant);

impl Default for Stopwatch {
    fn default() -> Self {
        Self(Instant::now())
    }
}

fn process_times(rt: &Runtime, _: &Args) -> Result<Sexp> {
    let [[user, system], [child_user, child_system]] = crate::os::system::processor_times();
    let times = [user, system, rt.base().stopwatch.0.elapsed().as_secs_f64(), child_user, child_system];
    Ok(rt.heap.reals(times.map(|seconds| (seconds * 1e3).floor() / 1e3)))
}

fn sleep(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (start, seconds @ 0.0..) = (Instant::now(), args.real("time")?) else { bail!("invalid 'time' value") };
    while let left @ 0.0.. = seconds - start.elapsed().as_secs_f64() {
        rt.wait_for_input(Duration::from_secs_f64(left.min(0.02)))?;
        rt.check_interrupt()?;
    }
    Ok(Sexp::NIL)
}

fn zone_name(rt: &Runtime, args: &Args) -> Result<String> {
    let name = args.text("tz").map_err(|_| error!("invalid 'tz' value"))?;
    Ok(if name.is_empty() { variable(rt, "TZ").unwrap_or_default() } else { name.into() })
}

fn zone(rt: &Runtime, args: &Args) -> Result<Zone> {
    Ok(Zone::named(rt, &zone_name(rt, args)?))
}

/// The elements of a `POSIXlt` object, whose fields are recycled.
fn readings(h: &Heap, x: Sexp) -> Result<Vec<Option<Civil>>> {
    if x.ty() != Type::List || x.len() < 9 {
        bail!("invalid 'x' argument");
    }
    let numbers = |field: Sexp| h.coerce(field, Type::Real).map(Sexp::reals);
    let fields = x.elts()[..9].iter().map(|&field| numbers(field)).collect::<Result<Vec<_>>>()?;
    let (zones, offsets) = (h.coerce(x.member("zone"), Type::String)?.elts(), numbers(x.member("gmtoff"))?);
    let reading = |index: usize| {
        let cycled = |values: &[f64]| {
            values
                .get(index)
                .or_else(|| values.get(index.checked_rem(values.len())?))
                .copied()
                .filter(|value| value.abs() < 3e9)
        };
        let whole = |field: usize| cycled(&fields[field]).map(|value| value as i64);
        Some(Civil {
            second: cycled(&fields[0])?,
            minute: whole(1)?,
            hour: whole(2)?,
            day: whole(3)?,
            month: whole(4)?,
            year: whole(5)? + 1900,
            summer: whole(8).unwrap_or(-1) as i32,
            offset: cycled(&offsets).map(|offset| offset as i32),
            zone: index.checked_rem(zones.len()).map(|index| (&*zones[index].text()).into()).unwrap_or_default(),
        })
    };
    Ok((0..fields[..6].iter().map(|field| field.len()).max().unwrap_or(0)).map(reading).collect())
}

fn second_field(h: &Heap, x: Sexp) -> Result<Sexp> {
    h.coerce(x.elt(0), Type::Real)
}

/// What stands for a time that no clock reads: an infinity or `NaN` is kept in the field of seconds.
fn unbounded(seconds: Sexp, index: usize) -> f64 {
    let second = index.checked_rem(seconds.len()).map(|index| seconds.real(index));
    second.filter(|second| !second.is_finite()).unwrap_or(NA_REAL)
}

/// `gap` gives the seconds of each element that has no reading.
fn posixlt(
    rt: &Runtime,
    args: &Args,
    zone: &Zone,
    times: &[Option<Civil>],
    gap: impl Fn(usize) -> f64,
) -> Result<Sexp> {
    let field = |get: fn(&Civil) -> i64| {
        rt.heap.ints(times.iter().map(|time| time.as_ref().map_or(NA_INTEGER, |time| get(time) as i32)))
    };
    let mut fields = vec![
        (
            "sec",
            rt.heap.reals(
                times
                    .iter()
                    .enumerate()
                    .map(|(index, time)| time.as_ref().map_or_else(|| gap(index), |time| time.second)),
            ),
        ),
        ("min", field(|time| time.minute)),
        ("hour", field(|time| time.hour)),
        ("mday", field(|time| time.day)),
        ("mon", field(|time| time.month)),
        ("year", field(|time| time.year - 1900)),
        ("wday", field(Civil::weekday)),
        ("yday", field(Civil::day_of_year)),
        ("isdst", rt.heap.ints(times.iter().map(|time| time.as_ref().map_or(-1, |time| time.summer)))),
    ];
    let name = zone_name(rt, args)?;
    let (mut names, is_full) = (vec![&*name], rt.heap.follows(Change::FullClockReadings));
    if name != "UTC" && name != "GMT" {
        names.extend(zone.abbreviations());
        fields.push(("zone", rt.heap.strings(times.iter().map(|time| time.as_ref().map_or("", |time| &time.zone)))));
        fields.push(("gmtoff", field(|time| time.offset.unwrap_or(NA_INTEGER).into())));
    } else if is_full {
        fields.push(("zone", rt.heap.strings(times.iter().map(|_| &*name))));
        fields.push(("gmtoff", rt.heap.ints(times.iter().map(|_| 0))));
    }
    let result = rt.heap.store_attr(
        rt.heap.with_class(rt.heap.named_list(&fields), &["POSIXlt", "POSIXt"]),
        "tzone",
        rt.heap.strings(names),
    );
    Ok(if is_full { rt.heap.store_attr(result, "balanced", rt.heap.logical(true)) } else { result })
}

/// Each of `items` with its element of the `format` argument, both recycled.
fn with_formats<'a, T>(args: &Args, items: &'a [T]) -> Result<impl Iterator<Item = (&'a T, Sexp)> + use<'a, T>> {
    let formats = args.strings("format")?;
    if formats.is_empty() {
        return Err(args.invalid("format"));
    }
    Ok(items.iter().cycle().take(items.len().max(formats.len())).zip(formats.into_iter().cycle()))
}

fn format_time(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (times, zone, digits) = (readings(&rt.heap, args.first()?)?, zone(rt, args)?, args.size("digits")?);
    Ok(rt.heap.strings_of(with_formats(args, &times)?.map(|(time, format)| {
        let Some(time) = time.as_ref().filter(|_| !format.is_na_string()) else { return rt.heap.na_string };
        let (offset, _, abbreviation) = zone.rule(zone.time(time));
        let normal = if time.is_valid() && time.hour < 24 {
            time.clone()
        } else {
            Civil::at(time.seconds()).unwrap_or_default()
        };
        let name = if time.zone.is_empty() { abbreviation } else { &time.zone };
        let mut text = String::new();
        template::write(
            &Civil { offset: time.offset.or(Some(offset)), zone: name.into(), ..normal },
            &format.text(),
            digits,
            &mut text,
        );
        rt.heap.chars(&text)
    })))
}

fn parse_time(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let zone = zone(rt, args)?;
    let today = zone.civil(now()).unwrap_or_default();
    let read = |(text, format): (&Sexp, Sexp)| {
        let time = template::read(&text.text(), &format.text(), &today)
            .filter(|_| !text.is_na_string() && !format.is_na_string())?;
        if let Some(offset) = time.offset {
            return zone.civil(time.seconds() - f64::from(offset));
        }
        let Civil { summer, zone, .. } = zone.civil(zone.time(&time))?;
        Some(Civil { summer, zone, ..if time.hour == 24 { Civil::at(time.seconds())? } else { time } })
    };
    let texts = args.strings("x")?;
    let gap = |index: usize| match &*texts[index % texts.len()].text() {
        "Inf" if rt.heap.follows(Change::InfiniteTimesParse) => f64::INFINITY,
        "-Inf" if rt.heap.follows(Change::InfiniteTimesParse) => f64::NEG_INFINITY,
        _ => NA_REAL,
    };
    posixlt(rt, args, &zone, &with_formats(args, &texts)?.map(read).collect::<Vec<_>>(), gap)
}
