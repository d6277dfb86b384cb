//! The sampling profiler behind `Rprof`, which writes GNU R's format.
//!
//! An alarm only sets a flag. The stack is read at the next safe point or as the running builtin returns, and is
//! written once for each interval that has passed. So no signal is used, and each runtime has its own profile.

use super::sources::source_in_frame;
use super::{Frame, Runtime};
use crate::guard::Result;
use crate::heap::{Sexp, Type};
use crate::os::Alarm;
use crate::os::system::processor_times;
use std::fs::File;
use std::io::{self, Write};
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub struct Settings {
    pub interval: Duration,
    /// Whether time that is spent waiting counts.
    pub is_elapsed: bool,
    pub shows_memory: bool,
    pub shows_collections: bool,
    pub shows_lines: bool,
    /// Whether a frame is followed by its caller's, and not by the one below it.
    pub filters_frames: bool,
}

pub struct Profile {
    settings: Settings,
    output: File,
    /// The first failure to write, which is reported at the end.
    outcome: io::Result<()>,
    start: Instant,
    /// The reading of the clock up to which samples have been written.
    sampled: f64,
    /// The source files that the output has named. It numbers them from 1.
    files: Vec<String>,
    _alarm: Alarm,
}

impl Profile {
    fn clock(&self) -> f64 {
        if self.settings.is_elapsed { self.start.elapsed().as_secs_f64() } else { processor_times()[0].iter().sum() }
    }

    fn write(&mut self, text: &str) {
        if self.outcome.is_ok() {
            self.outcome = self.output.write_all(text.as_bytes());
        }
    }

    /// Where the frame with this number is in its source, as `FILE#LINE` and a space, if that is known and wanted.
    fn place(&mut self, rt: &Runtime, number: usize) -> Option<String> {
        let source = self.settings.shows_lines.then(|| source_in_frame(rt, number))?.non_nil()?;
        let name = rt.heap.stored(source.attr("srcfile").as_environment()?, "filename")?;
        let name = (name.ty() == Type::String && !name.is_empty()).then(|| name.elt(0).shown().into_owned())?;
        let index = self.files.iter().position(|known| *known == name).unwrap_or(self.files.len());
        if index == self.files.len() {
            self.write(&format!("#File {}: {name}\n", index + 1));
            self.files.push(name);
        }
        Some(format!("{}#{} ", index + 1, rt.heap.as_int(source)))
    }

    fn sample(&mut self, rt: &Runtime, innermost: Option<String>) {
        let interval = self.settings.interval.as_secs_f64();
        let count = ((self.clock() - self.sampled) / interval) as usize;
        if count == 0 {
            return;
        }
        self.sampled += count as f64 * interval;
        let mut line: String = innermost.iter().map(|name| format!("\"{name}\" ")).collect();
        let filters = self.settings.filters_frames;
        let next = |frame: &Frame| {
            let below = frame.number - 1;
            rt.stack.numbered(if filters { rt.stack.outermost_number(frame.caller)?.min(below) } else { below })
        };
        for frame in std::iter::successors(rt.stack.frames().next(), next) {
            line.extend(self.place(rt, frame.number));
            line += &format!("\"{}\" ", callee_name(frame.call));
        }
        if line.is_empty() {
            return;
        }
        if self.settings.shows_memory {
            // The fields are small vectors and large ones in words, other objects in bytes, and copies.
            line.insert_str(0, &format!(":0:{}:0:0:", rt.heap.usage().bytes / 8));
        }
        self.write(&(line + "\n").repeat(count));
    }
}

fn callee_name(call: Sexp) -> String {
    let is_name = |part: Sexp| part.ty() == Type::Symbol;
    let callee = if call.ty() == Type::Language { call.car() } else { Sexp::NIL };
    if is_name(callee) {
        return callee.name().to_owned();
    }
    let parts: Vec<_> = if callee.ty() == Type::Language { callee.cars().collect() } else { Vec::new() };
    match parts[..] {
        [operator, left, right]
            if parts.iter().all(|&part| is_name(part)) && ["::", ":::", "$"].contains(&operator.name()) =>
        {
            [left.name(), operator.name(), right.name()].concat()
        }
        _ => "<Anonymous>".to_owned(),
    }
}

impl Runtime {
    pub fn start_profile(&self, mut output: File, settings: Settings) -> Result<()> {
        let kinds =
            [(settings.shows_memory, "memory"), (settings.shows_collections, "GC"), (settings.shows_lines, "line")];
        let kinds: String = kinds.iter().filter(|kind| kind.0).map(|kind| format!("{} profiling: ", kind.1)).collect();
        writeln!(output, "{kinds}sample.interval={}", settings.interval.as_micros())?;
        let (_alarm, start) = (self.request_samples_every(settings.interval)?, Instant::now());
        let mut profile = Profile { settings, output, outcome: Ok(()), start, sampled: 0.0, files: Vec::new(), _alarm };
        profile.sampled = profile.clock();
        self.profile.replace(Some(Box::new(profile)));
        self.heap.unsettle();
        Ok(())
    }

    pub fn stop_profile(&self) -> io::Result<()> {
        self.profile.take().map_or(Ok(()), |profile| profile.outcome)
    }

    /// Takes the samples that are due. `call` is that of the builtin that is returning, or `NULL`.
    pub(super) fn sample(&self, call: Sexp) {
        if let Some(profile) = &mut *self.profile.borrow_mut() {
            // Each builtin then returns by the slow path, which comes here while its caller's frame is still there.
            self.heap.unsettle();
            if self.take_sample_request() {
                let has_no_frame = !call.is_nil() && call != self.stack.current_call();
                profile.sample(self, has_no_frame.then(|| callee_name(call)));
            }
        }
    }

    /// Takes those that fell due during a collection.
    pub(super) fn sample_collection(&self) {
        if let Some(profile) = self.profile.borrow_mut().as_mut().filter(|profile| profile.settings.shows_collections)
            && self.take_sample_request()
        {
            profile.sample(self, Some("<GC>".to_owned()));
        }
    }
}
