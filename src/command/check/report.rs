//! The summary of a run, as text and as JSON.

use super::coverage::Coverage;
use super::findings::{Finding, Frame, ROUTINE};
use super::running::Outcome;
use super::suppressions::Suppression;
use super::units::Kind;
use super::{Package, sanitizers};
use crate::command::Result;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt;
use std::process::{Command, Stdio};

/// How many failing tests the text lists.
const MOST_FAILURES: usize = 20;
/// How many files with unreached lines it lists, and how many runs of lines in each.
const MOST_FILES: usize = 20;
const MOST_GAPS: usize = 10;

#[derive(Default)]
pub struct Report {
    package: String,
    pub findings: Vec<Finding>,
    suppressed: usize,
    pub failures: Vec<String>,
    /// The files that could not run in full, by the package that they lack.
    lacking: BTreeMap<String, BTreeSet<String>>,
    /// The functions whose edge cases took too long.
    cut_short: BTreeSet<String>,
    pub is_stopped_by_bounds_check: bool,
    pub coverage: Coverage,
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
    rsub.envs(package.instruments.options()).envs(package.instruments.preload().map(|it| ("LD_PRELOAD", it)));
    let output = rsub.env("GCOV_PREFIX", package.library.join(".counts")).stderr(Stdio::inherit()).output()?.stdout;
    // The package may print as it loads. The list starts on a line of its own.
    let text = format!("\n{}", String::from_utf8_lossy(&output));
    let listed: Vec<Value> =
        serde_json::from_str(&text[text.rfind("\n[").ok_or("cannot list the package's routines")?..])?;
    Ok(listed.iter().filter_map(|routine| routine["name"].as_str().map(String::from)).collect())
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The missing package that a failure is about, if any.
fn lacked_in<'a>(failure: &str, missing: &'a [String]) -> Option<&'a String> {
    let message = failure.split_once(": ")?.1;
    let words = || message.split(|c: char| !c.is_alphanumeric() && c != '.').map(|word| word.trim_end_matches('.'));
    let is_about_packages = ["package", "install"].iter().any(|word| message.to_lowercase().contains(word));
    missing.iter().find(|name| is_about_packages && words().any(|word| word == *name))
}

/// Each distinct line of a log, and how often it comes. A process that is stopped may leave half a line.
fn distinct_lines(log: &str) -> Vec<(Value, usize)> {
    let mut repeats = HashMap::new();
    let lines: Vec<&str> =
        log.lines().filter(|line| repeats.entry(*line).and_modify(|n| *n += 1).or_insert(1) == &1).collect();
    lines.iter().filter_map(|line| Some((line.parse().ok()?, repeats[line]))).collect()
}

impl Report {
    /// With `is_alone`, a finding that has no place in the package is left out. `checks` is the list of them.
    pub fn new(package: &Package, outcomes: &[Outcome], checks: &str, is_alone: bool) -> Result<Self> {
        let (mut report, mut reached) = (Self { package: package.name.clone(), ..Self::default() }, HashSet::new());
        let is_off = |line: &Value| checks.split([',', ' ']).any(|it| it.strip_prefix('-') == line["kind"].as_str());
        for outcome in outcomes {
            let (unit, has_failed) = (outcome.unit, report.add_failures(outcome, &package.missing));
            let (logged, mut pages) = (distinct_lines(&outcome.log), Vec::new());
            for (line, _) in &logged {
                reached.extend(line["reached"].as_str().map(str::to_lowercase));
                pages.extend(line["pages"][0].as_u64().zip(line["pages"][1].as_u64()).map(|(start, end)| start..end));
            }
            let printed = sanitizers::findings(&outcome.output, &unit.file, &pages, package);
            let all = logged.into_iter().chain(printed.into_iter().map(|line| (line, 1)));
            // A crash is what some other finding leads to. Tests pass the wrong type on purpose, to see the error.
            let mut all = Vec::from_iter(all.filter(|(line, _)| line["kind"].is_string() && !is_off(line)));
            all.sort_by_key(|(line, _)| line["kind"] == "crash");
            for (line, count) in all.into_iter().filter(|(line, _)| line["refused"] == false || has_failed) {
                report.add(Finding { count, ..Finding::new(&line, unit, package) }, is_alone);
            }
            report.is_stopped_by_bounds_check |= sanitizers::is_stopped_by_bounds_check(&outcome.output);
            report.runs.push((unit.file.clone(), outcome.seconds));
        }
        // Only the checker tells which routines are called.
        if !checks.is_empty() {
            report.unreached = registered_routines(package)?;
            report.routines = report.unreached.len();
            report.unreached.retain(|routine| !reached.contains(&routine.to_lowercase()));
        }
        Ok(report)
    }

    /// Says whether there are any. An edge case may fail as it likes.
    fn add_failures(&mut self, outcome: &Outcome, missing: &[String]) -> bool {
        let unit = outcome.unit;
        if unit.kind == Kind::Varied {
            self.cut_short.extend(outcome.is_stopped.then(|| unit.file.clone()));
            return false;
        }
        let mut failures = Vec::new();
        for failure in &outcome.failures {
            let Some(name) = lacked_in(failure, missing) else {
                failures.push(failure);
                continue;
            };
            self.note_lack(name, &unit.file);
            // What follows in a script fails for the same reason.
            if unit.kind.framework().is_none() {
                break;
            }
        }
        for failure in failures.iter().copied().chain(&outcome.ending) {
            if !self.failures.contains(failure) {
                self.failures.push(failure.clone());
            }
        }
        !failures.is_empty() || outcome.ending.is_some()
    }

    pub fn note_lack(&mut self, package: &str, file: &str) {
        self.lacking.entry(package.into()).or_default().insert(file.into());
    }

    /// A suggested package may be missed by tests that skip themselves, and tell nobody.
    pub fn note_missing(&mut self, packages: &[String]) {
        packages.iter().for_each(|name| _ = self.lacking.entry(name.clone()).or_default());
    }

    fn add(&mut self, finding: Finding, is_alone: bool) {
        match self.findings.iter_mut().find(|known| known.is_like(&finding)) {
            Some(known) => known.absorb(finding),
            None if finding.is_own || !is_alone => self.findings.push(finding),
            None => {}
        }
    }

    /// Takes those findings of another run that this one lacks.
    pub fn add_new(&mut self, mut findings: Vec<Finding>) {
        findings.retain(|finding| !self.findings.iter().any(|known| known.is_like(finding)));
        self.findings.append(&mut findings);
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
        let finding = |Finding { kind, problem, advice, routine, test, call, places, count, .. }: &Finding| {
            let places = places
                .iter()
                .map(|at| json!({"role": at.role, "frames": at.frames.iter().map(frame).collect::<Value>()}));
            json!({
                "kind": kind, "problem": problem, "advice": advice, "count": count, "routine": routine, "test": test,
                "call": call, "places": places.collect::<Value>(),
            })
        };
        let (reached, lines) = self.coverage.totals();
        let gaps = self.coverage.gaps().into_iter().map(|(file, gaps)| json!({"file": file, "lines": gaps}));
        json!({
            "package": self.package,
            "findings": self.findings.iter().map(finding).collect::<Value>(),
            "suppressed": self.suppressed,
            "failures": self.failures,
            "missing": self.lacking,
            "cut_short": self.cut_short,
            "lines": {"all": lines, "reached": reached, "unreached": gaps.collect::<Value>()},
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
        writeln!(f, "  seen {}{routine}, first from {}", counted(self.count, "time"), self.test)?;
        if let Some(call) = &self.call {
            writeln!(f, "  to reproduce it: {call}")?;
        }
        writeln!(f, "  {}", self.advice)
    }
}

impl Report {
    /// Lists what went unchecked.
    fn write_omissions(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let lack = |(name, files): (&String, &BTreeSet<String>)| match files.len() {
            0 => name.clone(),
            count => format!("{name} (which stopped {})", counted(count, "file")),
        };
        let lists = [
            ("Packages that are missing or too old, which --get fetches", self.lacking.iter().map(lack).collect()),
            ("Stopped for taking too long", Vec::from_iter(self.cut_short.iter().cloned())),
            ("Routines that no test reached, and that are not checked", self.unreached.clone()),
        ];
        for (heading, items) in lists.iter().filter(|list| !list.1.is_empty()) {
            writeln!(f, "{heading}:\n  {}\n", items.join(", "))?;
        }
        let files = self.coverage.gaps();
        if files.is_empty() {
            return Ok(());
        }
        writeln!(f, "Lines that nothing reached (--lcov and --json have them all):")?;
        for (file, gaps) in files.iter().take(MOST_FILES) {
            let show =
                |&[first, last]: &[u64; 2]| if first == last { first.to_string() } else { format!("{first}-{last}") };
            let more = if gaps.len() > MOST_GAPS { ", ..." } else { "" };
            writeln!(f, "  {file}: {}{more}", Vec::from_iter(gaps.iter().take(MOST_GAPS).map(show)).join(", "))?;
        }
        if files.len() > MOST_FILES {
            writeln!(f, "  and {}", counted(files.len() - MOST_FILES, "more file"))?;
        }
        writeln!(f)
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
        self.write_omissions(f)?;
        let suppressed = if self.suppressed > 0 { format!(" ({} suppressed)", self.suppressed) } else { String::new() };
        let (findings, failures) =
            (counted(self.findings.len(), "finding"), counted(self.failures.len(), "failing test"));
        write!(f, "{}: {findings}{suppressed}, {failures}", self.package)?;
        let totals =
            [((self.routines - self.unreached.len(), self.routines), "routine"), (self.coverage.totals(), "line")];
        for ((reached, all), noun) in totals.into_iter().filter(|((_, all), _)| *all > 0) {
            write!(f, "; {reached} of {} reached", counted(all, noun))?;
        }
        Ok(())
    }
}
