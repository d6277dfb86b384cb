//! Reporting a finding: as text and an error, or as a line of JSON in the log that `rsub check` reads.

use super::Checker;
use super::settings::Kind;
use super::sites::{Frame, Site};
use crate::guard::{Error, Result};
use serde_json::{Value, json};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::io::Write;

/// The log gets no more than this many lines for one finding.
const MOST_REPEATS: usize = 1000;

type Places<'a> = &'a [(&'a str, Site)];

/// What was running when a bug happened.
#[derive(Clone, Default)]
pub struct Occasion {
    routine: Option<(String, Site)>,
    /// The running lines of R code that has source references.
    lines: Vec<String>,
}

#[derive(Default)]
pub struct Findings {
    pub log: RefCell<Option<std::fs::File>>,
    /// The places of each logged finding, named, and how often it has come.
    logged: RefCell<HashMap<Vec<Site>, (Value, usize)>>,
    /// The first line of a finding that has yet to become an error.
    pending: RefCell<Option<String>>,
    pub count: Cell<usize>,
}

impl Findings {
    pub fn is_logged(&self) -> bool {
        self.log.borrow().is_some()
    }

    pub fn is_pending(&self) -> bool {
        self.pending.borrow().is_some()
    }

    /// One write for each line, since several processes append to the file.
    pub fn append(&self, line: Value) {
        if let Some(Err(cause)) =
            self.log.borrow().as_ref().map(|mut log| log.write_all(format!("{line}\n").as_bytes()))
        {
            self.end_routine(format!("cannot write the log of findings: {cause}"));
        }
    }

    pub fn forget_pending(&self) {
        self.pending.take();
    }

    /// Makes the next verdict an error.
    pub fn end_routine(&self, message: String) {
        self.pending.borrow_mut().get_or_insert(message);
    }
}

fn name_places(places: Places) -> Value {
    let frame = |Frame { source, function, library }| {
        let (file, line) = source.unzip();
        json!({"file": file, "line": line, "function": function, "library": library})
    };
    let frames = |site: &Site| site.frames().into_iter().map(frame).collect::<Value>();
    let place = |(role, site): &(&str, Site)| json!({"role": role, "frames": frames(site)});
    places.iter().filter(|(_, site)| site.is_known()).map(place).collect()
}

impl Checker {
    pub(super) fn occasion(&self) -> Occasion {
        let running = self.running.borrow();
        let routine = running.last().map(|running| (running.name.clone(), Site::function(running.address)));
        Occasion { routine, lines: self.host.running_lines() }
    }

    /// Reports a finding with the places that explain it, if its kind is checked.
    #[cold]
    pub(super) fn report(&self, kind: Kind, problem: &str, places: Places) {
        if self.wants(kind) {
            self.report_on(&self.occasion(), kind, problem, places);
        }
    }

    /// Without a log, only the first counts until it has become an error.
    pub(super) fn report_on(&self, occasion: &Occasion, kind: Kind, problem: &str, places: Places) {
        if self.findings.is_logged() {
            return self.log(occasion, kind, problem, places, false);
        } else if self.findings.is_pending() {
            return;
        }
        let mut text = format!("rsub: {}: {problem}", kind.name());
        let places = places.iter().filter_map(|(role, site)| Some((role, site.describe()?)));
        places.for_each(|(role, place)| text += &format!("\n  {role} {place}"));
        if let Some((name, site)) = &occasion.routine {
            text += &format!("\n  in the routine '{name}', {}", site.describe().unwrap_or_default());
        }
        self.findings.end_routine(text.lines().take(2).map(str::trim).collect::<Vec<_>>().join(", "));
        self.findings.count.update(|count| count + 1);
        self.host.print(&format!("{text}\n  {}\n", kind.advice()));
    }

    /// `is_refused` says that GNU R too would stop this with a plain error.
    pub(super) fn log(&self, occasion: &Occasion, kind: Kind, problem: &str, places: Places, is_refused: bool) {
        let (routine, entry) = occasion.routine.clone().unzip();
        let places = [places, &[("in the routine at", entry.unwrap_or_default())]].concat();
        let logged = &mut *self.findings.logged.borrow_mut();
        let (named, count) =
            logged.entry(places.iter().map(|place| place.1).collect()).or_insert_with(|| (name_places(&places), 0));
        *count += 1;
        if *count <= MOST_REPEATS {
            self.findings.append(json!({
                "kind": kind.name(), "problem": problem, "advice": kind.advice(), "refused": is_refused,
                "routine": routine, "lines": occasion.lines, "places": named,
            }));
        }
    }

    /// Fails if there has been a finding since this was last asked.
    pub(super) fn verdict(&self) -> Result<()> {
        self.judge_faults();
        self.findings.pending.take().map_or(Ok(()), |finding| Err(Error::classed(&["rsubCheckError"], finding)))
    }

    /// Reports what can only be known at the end, and gives how many findings were printed in all.
    pub fn conclude(&self) -> usize {
        self.judge_faults();
        self.report_leaks(crate::os::stack_position());
        self.findings.count.get()
    }

    /// The last words of a process that is crashing.
    pub fn report_crash(&self, cause: &str) {
        let site = Site::beyond(super::signals::last_crash());
        self.judge_faults();
        if self.findings.is_logged() {
            self.log(&self.occasion(), Kind::Crash, &format!("the process ended with {cause}"), &[("at", site)], false);
        }
    }
}
