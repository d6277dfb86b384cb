//! Limiting and profiling the time that R code takes.

use crate::base::io::paths::path_of;
use crate::base::prelude::*;
use crate::eval::profile::Settings;
use crate::eval::time_limits::Allowance;
use std::fs::File;
use std::time::Duration;

pub const TABLE: &[Builtin] = &[
    function("setTimeLimit", "cpu = Inf, elapsed = Inf, transient = FALSE", |rt, args| {
        rt.limit_time(allowance(args)?, args.flag("transient")?).and(Ok(Sexp::NIL))
    })
    .invisible(),
    function("setSessionTimeLimit", "cpu = Inf, elapsed = Inf", |rt, args| {
        rt.limit_session_time(allowance(args)?).and(Ok(Sexp::NIL))
    })
    .invisible(),
    function(".start_profile", "filename, append, interval, memory, gc, lines, filter, elapsed", start_profile),
    function(".stop_profile", "", |rt, _| {
        rt.stop_profile().and(Ok(Sexp::NIL)).map_err(|cause| error!("Rprof: cannot write the profile: {cause}"))
    }),
];

const SHORTEST_INTERVAL: Duration = Duration::from_millis(1);

/// Only a positive number is a limit.
fn allowance(args: &Args) -> Result<Allowance> {
    let limit = |name| args.real(name).map(|seconds| if seconds > 0.0 { seconds } else { f64::INFINITY });
    Ok(Allowance { cpu: limit("cpu")?, elapsed: limit("elapsed")? })
}

fn start_profile(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let seconds = Some(args.real("interval")?).filter(|seconds| (0.0..1e6).contains(seconds));
    let interval = Duration::from_micros((seconds.ok_or_else(|| args.invalid("interval"))? * 1e6).round() as u64);
    if interval < SHORTEST_INTERVAL {
        rt.heap.warn(format!("interval too short for this platform, using '{:.6}'", SHORTEST_INTERVAL.as_secs_f64()));
    }
    let settings = Settings {
        interval: interval.max(SHORTEST_INTERVAL),
        is_elapsed: args.flag("elapsed")?,
        shows_memory: args.flag("memory")?,
        shows_collections: args.flag("gc")?,
        shows_lines: args.flag("lines")?,
        filters_frames: args.flag("filter")?,
    };
    let (path, appends) = (path_of(rt, rt.heap.as_chars(args.typed("filename", Type::String)?)), args.flag("append")?);
    let output = File::options().create(true).write(true).append(appends).truncate(!appends).open(&path);
    let output = output.map_err(|cause| error!("Rprof: cannot open profile file '{}': {cause}", path.display()))?;
    rt.start_profile(output, settings).and(Ok(Sexp::NIL))
}
