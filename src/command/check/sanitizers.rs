//! Turning what AddressSanitizer, UBSan and Fortran's bounds checks print into lines like those of the checker's log.

use super::Package;
use serde_json::{Value, json};
use std::ops::Range;

/// A frame's number, line, file and function. The last may hold anything.
pub const FRAME_FORMAT: &str = "rsub-frame|%n|%l|%s|%f";
/// `unit.R` prints this and a number before each statement.
pub const LINE_MARK: &str = "rsub-line|";

const INDEX_ADVICE: &str = "Check the index against the length, and the size that was asked for.";
const STALE_ADVICE: &str = "Keep the block or the variable alive for as long as the pointer is used.";
const UNDEFINED_ADVICE: &str =
    "Test the operands first, or use a wider type: the compiler assumes that this cannot happen.";

struct Report {
    kind: &'static str,
    problem: String,
    /// The statement of the test that was running.
    statement: Option<String>,
    places: Vec<(&'static str, Vec<Value>)>,
    /// The role of the stack that comes next, if that is wanted.
    next_role: Option<&'static str>,
    is_in_stack: bool,
}

impl Report {
    fn new(kind: &'static str, problem: String, statement: Option<&str>) -> Self {
        let statement = statement.map(String::from);
        Self { kind, problem, statement, places: Vec::new(), next_role: Some("at"), is_in_stack: false }
    }

    /// Takes a later line of the report.
    fn read(&mut self, line: &str, package: &Package) {
        if let Some((index, frame)) = parse_frame(line, package) {
            if index == "0" {
                self.is_in_stack = self.next_role.take().map(|role| self.places.push((role, Vec::new()))).is_some();
            }
            if let Some((_, frames)) = self.places.last_mut().filter(|_| self.is_in_stack) {
                frames.push(frame);
            }
        } else if line.starts_with("freed by thread") {
            self.next_role = Some("freed at");
        } else if line.contains("allocated by thread") {
            self.next_role = Some("allocated at");
        } else if let Some((access, _)) = line.split_once(" at 0x").filter(|it| it.0.contains(" of size ")) {
            self.problem += &format!(": {}", access.to_lowercase());
        } else if let Some((_, after)) = line.split_once("global variable '").or(variable_on_stack(line)) {
            self.problem += &format!(", beside '{}'", after.split('\'').next().unwrap_or_default());
        }
    }

    fn as_log_line(&self, test: &str) -> Value {
        let advice = match self.kind {
            "out-of-bounds" => INDEX_ADVICE,
            "stale-pointer" => STALE_ADVICE,
            _ => UNDEFINED_ADVICE,
        };
        let places = self.places.iter().map(|(role, frames)| json!({"role": role, "frames": frames}));
        let lines = Vec::from_iter(self.statement.iter().map(|line| format!("{test}:{line}")));
        json!({
            "kind": self.kind, "problem": self.problem, "advice": advice, "refused": false, "lines": lines,
            "places": places.collect::<Value>(),
        })
    }
}

fn variable_on_stack(line: &str) -> Option<(&str, &str)> {
    line.split_once(") '").filter(|_| line.contains("<== Memory access"))
}

/// A library is a private copy with no name, so a frame is the package's if its file is.
fn frame(file: &str, line: &str, function: &str, package: &Package) -> Value {
    let library = package.own_path(file).and(package.binaries.first()).map_or("another library", String::as_str);
    // The checker names a C++ function without its parameters, and suppressions hold that name.
    let function = function.replace("[abi:cxx11]", "");
    let function = function.split_once('(').filter(|it| !it.0.is_empty()).map_or(&*function, |it| it.0);
    json!({"file": file, "line": line.parse::<u64>().ok(), "function": function, "library": library})
}

fn parse_frame<'a>(line: &'a str, package: &Package) -> Option<(&'a str, Value)> {
    let &["rsub-frame", index, number, file, function] = &line.splitn(5, '|').collect::<Vec<_>>()[..] else {
        return None;
    };
    Some((index, frame(file, number, function, package)))
}

fn address_problem(line: &str) -> Option<(&'static str, String)> {
    let text = line.split_once("==ERROR: AddressSanitizer: ")?.1.trim_start_matches("attempting ");
    let name = text.split([' ', ':']).next()?;
    let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    let kind = match () {
        () if has(&["use-after", "double-free"]) => "stale-pointer",
        () if has(&["overflow", "underflow", "unknown-crash", "negative-size"]) => "out-of-bounds",
        () => "undefined-behaviour",
    };
    Some((kind, format!("AddressSanitizer reports {}", if name == "free" { "a bad free" } else { name })))
}

fn undefined_problem(line: &str) -> Option<(&'static str, String)> {
    let (place, text) = line.split_once(": runtime error: ")?;
    let is_index = text.contains("out of bounds for type") || text.contains("with insufficient space");
    let kind = if is_index { "out-of-bounds" } else { "undefined-behaviour" };
    place.ends_with(|c: char| c.is_ascii_digit()).then(|| (kind, text.to_owned()))
}

/// The checker's pages end where an object does, so bytes there are less aligned than GNU R's would be.
fn is_misaligned_by_checker(problem: &str, pages: &[Range<u64>]) -> bool {
    let digits = problem.split_once("misaligned address 0x").and_then(|it| it.1.split(' ').next());
    let address = digits.and_then(|digits| u64::from_str_radix(digits, 16).ok());
    address.is_some_and(|address| pages.iter().any(|pages| pages.contains(&address)))
}

/// The message, if the line is from Fortran's bounds checks.
fn bounds_problem(line: &str) -> Option<&str> {
    let is_of_bounds =
        |problem: &&str| ["bound", "expected range", "string length"].iter().any(|it| problem.contains(it));
    line.strip_prefix("Fortran runtime error: ").filter(is_of_bounds)
}

pub fn is_stopped_by_bounds_check(output: &str) -> bool {
    output.lines().any(|line| bounds_problem(line).is_some())
}

/// R allows declaring an argument of any length as `x(1)`, and passing a string from C without its length.
fn is_old_habit(problem: &str) -> bool {
    problem.ends_with("above upper bound of 1") || problem.ends_with("range (1:1)") || problem.contains("string length")
}

/// `at` is the line before, which is `At line N of file F`.
fn fortran_report(at: &str, line: &str, statement: Option<&str>, package: &Package) -> Option<Report> {
    let problem = bounds_problem(line).filter(|problem| !is_old_habit(problem))?;
    let (number, file) = at.split_once("At line ")?.1.split_once(" of file ")?;
    let places = vec![("at", vec![frame(&format!("src/{file}"), number, "Fortran", package)])];
    Some(Report { places, next_role: None, ..Report::new("out-of-bounds", problem.to_owned(), statement) })
}

/// The reports in the `output` of the file `test`, whose checkers had these `pages`.
pub fn findings(output: &str, test: &str, pages: &[Range<u64>], package: &Package) -> Vec<Value> {
    let (mut reports, mut statement, mut previous, mut is_open) = (Vec::<Report>::new(), None, "", false);
    for line in output.lines() {
        if let Some((_, number)) = line.split_once(LINE_MARK) {
            (statement, is_open) = (Some(number), false);
        } else if let Some((kind, problem)) = address_problem(line).or_else(|| undefined_problem(line)) {
            reports.push(Report::new(kind, problem, statement));
            is_open = true;
        } else if let Some(report) = fortran_report(previous, line, statement, package) {
            reports.push(report);
        } else if let Some(report) = reports.last_mut().filter(|_| is_open) {
            report.read(line, package);
            is_open = !line.starts_with("SUMMARY: ");
        }
        previous = line;
    }
    reports.retain(|report| !is_misaligned_by_checker(&report.problem, pages));
    reports.iter().map(|report| report.as_log_line(test)).collect()
}
