//! Clocks, and the conversions behind the classes of dates and times.

mod calendar;
mod days;
mod template;

use crate::native;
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
        let times: Vec<_> = seconds.iter().map(|&time| zone.civil(&rt.heap, time)).collect();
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
    pure_primitive(".formatDays", "x, format", days::format),
    primitive(".parseDays", "x, format", |rt, args| days::parse(&rt.heap, args)),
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
pub struct Stopwatch(std::cell::Cell<Instant>);

impl Stopwatch {
    pub fn restart(&self) {
        self.0.set(Instant::now());
    }
}

impl Default for Stopwatch {
    fn default() -> Self {
        Self(Instant::now().into())
    }
}

fn process_times(rt: &Runtime, _: &Args) -> Result<Sexp> {
    let [[user, system], [child_user, child_system]] = crate::os::system::processor_times();
    let times = [user, system, BaseState::of(rt).stopwatch.0.get().elapsed().as_secs_f64(), child_user, child_system];
    Ok(rt.heap.reals(times.map(|seconds| (seconds * 1e3).floor() / 1e3)))
}

fn sleep(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (start, seconds @ 0.0..) = (Instant::now(), args.real("time")?) else { bail!("invalid 'time' value") };
    crate::eval::Stream::flush_process();
    while let left @ 0.0.. = seconds - start.elapsed().as_secs_f64() {
        native::wait_for_input(rt, Duration::from_secs_f64(left.min(0.02)))?;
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
    let length = x.elts()[..6].iter().map(|field| field.len()).max().unwrap_or(0);
    if let Some(index) = x.elts()[..6].iter().position(|field| field.is_empty()).filter(|_| length > 0) {
        bail!("zero-length component [[{}]] in non-empty \"POSIXlt\" structure", index + 1);
    } else if !matches!(x.member("zone").ty(), Type::String | Type::Nil | Type::Logical) {
        bail!("invalid component [[10]] in \"POSIXlt\" should be 'zone'");
    }
    let mut times = h.scratch_of(Some(Civil { summer: -1, ..Civil::default() }), length)?;
    fill(h, &mut times, x.elt(0), |time, value| value.map(|value| time.second = value))?;
    fill(h, &mut times, x.elt(1), |time, value| value.map(|value| time.minute = value as i64))?;
    fill(h, &mut times, x.elt(2), |time, value| value.map(|value| time.hour = value as i64))?;
    fill(h, &mut times, x.elt(3), |time, value| value.map(|value| time.day = value as i64))?;
    fill(h, &mut times, x.elt(4), |time, value| value.map(|value| time.month = value as i64))?;
    fill(h, &mut times, x.elt(5), |time, value| value.map(|value| time.year = value as i64 + 1900))?;
    fill(h, &mut times, x.elt(8), |time, value| value.map(|value| time.summer = value as i32).or(Some(())))?;
    fill(h, &mut times, x.member("gmtoff"), |time, value| {
        value.map(|value| time.offset = Some(value as i32)).or(Some(()))
    })?;
    let zones = h.coerce(x.member("zone"), Type::String)?.elts();
    for (time, &zone) in times.iter_mut().zip(zones.iter().cycle()) {
        time.iter_mut().for_each(|time| time.zone = Some(zone));
    }
    Ok(times)
}

/// Gives each time its number from a field, or `None` if that is missing or absurd. A time goes if `set` gives `None`.
#[inline(always)]
fn fill(
    h: &Heap,
    times: &mut [Option<Civil>],
    field: Sexp,
    set: impl Fn(&mut Civil, Option<f64>) -> Option<()>,
) -> Result<()> {
    let values = h.coerce(field, Type::Real)?.reals();
    for (index, time) in times.iter_mut().enumerate() {
        let value = (!values.is_empty()).then(|| *recycled(&values, index)).filter(|value| value.abs() < 3e9);
        if time.as_mut().and_then(|time| set(time, value)).is_none() {
            *time = None;
        }
    }
    Ok(())
}

fn second_field(h: &Heap, x: Sexp) -> Result<Sexp> {
    h.coerce(x.elt(0), Type::Real)
}

/// What stands for a time that no clock reads: an infinity or `NaN` is kept in the field of seconds.
fn unbounded(seconds: Sexp, index: usize) -> f64 {
    let second = index.checked_rem(seconds.len()).map(|index| seconds.real(index));
    second.filter(|second| !second.is_finite()).unwrap_or(NA_REAL)
}

#[inline(always)]
fn field(h: &Heap, times: &[Option<Civil>], get: impl Fn(&Civil) -> i64) -> Sexp {
    h.ints(times.iter().map(|time| time.as_ref().map_or(NA_INTEGER, |time| get(time) as i32)))
}

/// `gap` gives the seconds of each element that has no reading.
fn posixlt(
    rt: &Runtime,
    args: &Args,
    zone: &Zone,
    times: &[Option<Civil>],
    gap: impl Fn(usize) -> f64,
) -> Result<Sexp> {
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
        ("min", field(&rt.heap, times, |time| time.minute)),
        ("hour", field(&rt.heap, times, |time| time.hour)),
        ("mday", field(&rt.heap, times, |time| time.day)),
        ("mon", field(&rt.heap, times, |time| time.month)),
        ("year", field(&rt.heap, times, |time| time.year - 1900)),
        ("wday", field(&rt.heap, times, Civil::weekday)),
        ("yday", field(&rt.heap, times, Civil::day_of_year)),
        ("isdst", rt.heap.ints(times.iter().map(|time| time.as_ref().map_or(-1, |time| time.summer)))),
    ];
    let name = zone_name(rt, args)?;
    let (mut names, is_full) = (vec![&*name], rt.heap.follows(Change::FullClockReadings));
    if name != "UTC" && name != "GMT" {
        names.extend(zone.abbreviations());
        fields.push((
            "zone",
            rt.heap
                .strings_of(times.iter().map(|time| time.and_then(|time| time.zone).unwrap_or(rt.heap.blank_string))),
        ));
        fields.push(("gmtoff", field(&rt.heap, times, |time| time.offset.unwrap_or(NA_INTEGER).into())));
    } else if is_full {
        fields.push(("zone", rt.heap.recycled(rt.heap.string(&name), times.len())));
        fields.push(("gmtoff", rt.heap.ints(times.iter().map(|_| 0))));
    }
    let result = rt.heap.store_attr(
        rt.heap.with_class(rt.heap.named_list(&fields), &["POSIXlt", "POSIXt"]),
        "tzone",
        rt.heap.strings(names),
    );
    Ok(if is_full { rt.heap.store_attr(result, "balanced", rt.heap.logical(true)) } else { result })
}

/// What `each` makes of each of `items` with its element of the `format` argument, both recycled.
fn with_formats<T, U>(
    h: &Heap,
    args: &Args,
    items: &[T],
    mut each: impl FnMut(&T, Option<&str>) -> U,
) -> Result<Vec<U>> {
    let formats = args.strings("format")?;
    if formats.is_empty() {
        return Err(args.invalid("format"));
    }
    let formats = h.buffer(formats.iter().map(|format| (!format.is_na_string()).then(|| format.text())));
    let length = if items.is_empty() { 0 } else { items.len().max(formats.len()) };
    Ok(h.buffer((0..length).map(|index| each(recycled(items, index), recycled(&formats, index).as_deref()))))
}

fn format_time(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (times, zone, digits) = (readings(&rt.heap, args.first()?)?, zone(rt, args)?, args.size("digits")?);
    let (h, mut text) = (&rt.heap, String::new());
    let texts = with_formats(h, args, &times, |time, format| {
        let (Some(time), Some(format)) = (time, format) else { return h.na_string };
        let (offset, _, abbreviation) = zone.rule_for(time);
        let normal =
            if time.is_valid() && time.hour < 24 { *time } else { Civil::at(time.seconds()).unwrap_or_default() };
        let name = time.zone.filter(|name| !name.is_empty()).unwrap_or_else(|| zone.chars(h, abbreviation));
        text.clear();
        template::write(
            &Civil { offset: time.offset.or(Some(offset)), zone: Some(name), ..normal },
            format,
            digits,
            &mut text,
        );
        h.chars(&text)
    });
    Ok(h.copy_vector(Type::String, &texts?))
}

fn parse_time(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let zone = zone(rt, args)?;
    let today = zone.civil(&rt.heap, now()).unwrap_or_default();
    let read = |text: &Sexp, format: Option<&str>| {
        let time = template::read(&text.text(), format.filter(|_| !text.is_na_string())?, &today)?;
        if let Some(offset) = time.offset {
            return zone.civil(&rt.heap, time.seconds() - f64::from(offset));
        }
        let (_, summer, name) = zone.rule_for(&time);
        let time = if time.hour == 24 { Civil::at(time.seconds())? } else { time };
        Some(Civil { summer: summer.into(), zone: Some(zone.chars(&rt.heap, name)), ..time })
    };
    let texts = args.strings("x")?;
    let gap = |index: usize| match &*texts[index % texts.len()].text() {
        "Inf" if rt.heap.follows(Change::InfiniteTimesParse) => f64::INFINITY,
        "-Inf" if rt.heap.follows(Change::InfiniteTimesParse) => f64::NEG_INFINITY,
        _ => NA_REAL,
    };
    posixlt(rt, args, &zone, &with_formats(&rt.heap, args, &texts, read)?, gap)
}
