//! The summary of a run, as text and as JSON.

use super::Package;
use super::findings::{Finding, Frame, ROUTINE};
use super::running::Outcome;
use super::suppressions::Suppression;
use crate::command::Result;
use serde_json::{Value, json};
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::process::{Command, Stdio};

/// How many failing tests the text lists.
const MOST_FAILURES: usize = 20;

#[derive(Default)]
pub struct Report {
    package: String,
    pub findings: Vec<Finding>,
    suppressed: usize,
    pub failures: Vec<String>,
    routines: usize,
    unreached: Vec<String>,
    /// Each run of a test file or an example, with its seconds.
    runs: Vec<(String, f64)>,
}

/// They are asked of another process, since loading runs the package's code.
fn registered_routines(package: &Package) -> Result<Vec<String>> {
    if package.binaries.is_empty() {
        return Ok(Vec::new());
    }
    let mut rsub = Command::new(std::env::current_exe()?);
    let libraries = [package.library.as_os_str(), &std::env::var_os("R_LIBS").unwrap_or_default()].join(":".as_ref());
    rsub.args(["routines", "--json", &package.name]).env("R_LIBS", libraries).env_remove("RSUB_CHECK");
    let output = rsub.stderr(Stdio::inherit()).output()?.stdout;
    // The package may print as it loads. The list starts on a line of its own.
    let text = format!("\n{}", String::from_utf8_lossy(&output));
    let listed: Vec<Value> =
        serde_json::from_str(&text[text.rfind("\n[").ok_or("cannot list the package's routines")?..])?;
    Ok(listed.iter().filter_map(|routine| routine["name"].as_str().map(String::from)).collect())
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Report {
    /// With `is_alone`, a finding that has no place in the package is left out.
    pub fn new(package: &Package, outcomes: &[Outcome], is_alone: bool) -> Result<Self> {
        let (mut report, mut reached) = (Self { package: package.name.clone(), ..Self::default() }, HashSet::new());
        for Outcome { unit, log, failures, seconds } in outcomes {
            let mut repeats = HashMap::new();
            let lines: Vec<&str> =
                log.lines().filter(|line| repeats.entry(*line).and_modify(|n| *n += 1).or_insert(1) == &1).collect();
            // A process that is stopped may leave half a line.
            for (line, count) in lines.iter().filter_map(|line| Some((line.parse::<Value>().ok()?, repeats[line]))) {
                if let Some(routine) = line["reached"].as_str() {
                    reached.insert(routine.to_lowercase());
                // Tests pass the wrong type on purpose, to see the error.
                } else if line["refused"] == false || !failures.is_empty() {
                    report.add(Finding { count, ..Finding::new(&line, unit, package) }, is_alone);
                }
            }
            let new: Vec<_> = failures.iter().filter(|failure| !report.failures.contains(failure)).cloned().collect();
            report.failures.extend(new);
            report.runs.push((unit.file.clone(), *seconds));
        }
        report.unreached = registered_routines(package)?;
        report.routines = report.unreached.len();
        report.unreached.retain(|routine| !reached.contains(&routine.to_lowercase()));
        Ok(report)
    }

    fn add(&mut self, finding: Finding, is_alone: bool) {
        match self.findings.iter_mut().find(|known| known.is_like(&finding)) {
            Some(known) => known.absorb(finding),
            None if finding.is_own || !is_alone => self.findings.push(finding),
            None => {}
        }
    }

    pub fn suppress(&mut self, suppressions: &[Suppression]) {
        let is_suppressed = |finding: &mut Finding| suppressions.iter().any(|suppression| suppression.covers(finding));
        self.suppressed += self.findings.extract_if(.., is_suppressed).count();
    }

    pub fn as_json(&self) -> Value {
        let frame = |Frame { source, function }: &Frame| {
            let (file, line) = source.clone().unzip();
            json!({"file": file, "line": line, "function": function})
        };
        let finding = |Finding { kind, problem, advice, routine, test, places, count, .. }: &Finding| {
            let places = places
                .iter()
                .map(|at| json!({"role": at.role, "frames": at.frames.iter().map(frame).collect::<Value>()}));
            json!({
                "kind": kind, "problem": problem, "advice": advice, "count": count, "routine": routine, "test": test,
                "places": places.collect::<Value>(),
            })
        };
        json!({
            "package": self.package,
            "findings": self.findings.iter().map(finding).collect::<Value>(),
            "suppressed": self.suppressed,
            "failures": self.failures,
            "routines": self.routines,
            "unreached": self.unreached,
            "runs": Value::from_iter(self.runs.iter().map(|(file, seconds)| json!({"file": file, "seconds": seconds}))),
        })
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}: {}", self.kind, self.problem)?;
        for place in self.places.iter().filter(|place| place.role != ROUTINE || self.places.len() == 1) {
            let caller = place.frames.get(1).map(|frame| format!(", from {frame}")).unwrap_or_default();
            writeln!(f, "  {} {}{caller}", place.role, place.frames[0])?;
        }
        let routine = self.routine.as_ref().map(|name| format!(" in the routine '{name}'")).unwrap_or_default();
        writeln!(f, "  seen {}{routine}, first from {}\n  {}", counted(self.count, "time"), self.test, self.advice)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.findings.iter().try_for_each(|finding| writeln!(f, "{finding}"))?;
        if !self.failures.is_empty() {
            writeln!(f, "Failing tests:")?;
            self.failures.iter().take(MOST_FAILURES).try_for_each(|failure| writeln!(f, "  {failure}"))?;
            if self.failures.len() > MOST_FAILURES {
                writeln!(f, "  and {} more, which --json lists", self.failures.len() - MOST_FAILURES)?;
            }
            writeln!(f)?;
        }
        if !self.unreached.is_empty() {
            writeln!(f, "Routines that no test reached, and that are not checked:\n  {}\n", self.unreached.join(", "))?;
        }
        let suppressed = if self.suppressed > 0 { format!(" ({} suppressed)", self.suppressed) } else { String::new() };
        let (findings, failures) =
            (counted(self.findings.len(), "finding"), counted(self.failures.len(), "failing test"));
        write!(f, "{}: {findings}{suppressed}, {failures}; ", self.package)?;
        match self.routines {
            0 => write!(f, "it registers no routines, so what the tests miss is not known"),
            all => write!(f, "{} of {} reached", all - self.unreached.len(), counted(all, "routine")),
        }
    }
}
