//! Findings as SARIF 2.1.0, with all that GitHub's "SARIF support for code scanning" calls required.

use super::findings::{Finding, Frame, Place};
use super::report::Report;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// Where the package's files are.
pub struct Files<'a> {
    pub source: &'a Path,
    /// From the repository's root to the package.
    pub prefix: &'a Path,
}

/// A path as a relative URI.
fn uri(path: &Path) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/._-~".contains(&byte);
    let bytes = path.as_os_str().as_bytes().iter();
    bytes.map(|&byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") }).collect()
}

impl Files<'_> {
    fn whole_line(&self, file: &str, line: u64) -> Value {
        let text = std::fs::read(self.source.join(file)).unwrap_or_default();
        let text = String::from_utf8_lossy(&text);
        let width = text.lines().nth(line as usize - 1).map_or(0, |line| line.encode_utf16().count());
        json!({
            "artifactLocation": {"uri": uri(&self.prefix.join(file))},
            "region": {"startLine": line, "startColumn": 1, "endLine": line, "endColumn": width + 1},
        })
    }

    fn location(&self, frame: &Frame, role: &str) -> Value {
        let mut location =
            json!({"message": {"text": role}, "logicalLocations": [{"name": frame.function, "kind": "function"}]});
        if let Some((file, line)) = &frame.source {
            location["physicalLocation"] = self.whole_line(file, *line);
        }
        location
    }

    /// A finding with no line of native code is shown at its test.
    fn main_location(&self, finding: &Finding) -> Value {
        if let Some(place) = finding.cause().filter(|place| place.frames[0].source.is_some()) {
            return self.location(&place.frames[0], &place.role);
        }
        let with_line = finding.test.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?)));
        let test = Some(with_line.unwrap_or((&finding.test, 1))).filter(|it| self.source.join(it.0).is_file());
        let (file, line) = test.unwrap_or(("DESCRIPTION", 1));
        json!({"message": {"text": "reached from"}, "physicalLocation": self.whole_line(file, line.max(1))})
    }

    fn result(&self, finding: &Finding) -> Value {
        let related = |(place, id): (&Place, usize)| {
            let mut location = self.location(&place.frames[0], &place.role);
            location["id"] = id.into();
            location
        };
        let stack = |place: &Place| {
            let frames = place.frames.iter().map(|frame| json!({"location": self.location(frame, &place.role)}));
            json!({"message": {"text": place.role}, "frames": frames.collect::<Value>()})
        };
        let in_files = finding.places.iter().filter(|place| place.frames[0].source.is_some());
        let origin = finding.call.as_ref().unwrap_or(&finding.test);
        json!({
            "ruleId": finding.kind,
            "level": "error",
            "message": {"text": format!("{}. It is reached from {origin}.", finding.problem)},
            "occurrenceCount": finding.count,
            "locations": [self.main_location(finding)],
            "relatedLocations": in_files.zip(1..).map(related).collect::<Value>(),
            "stacks": finding.places.iter().map(stack).collect::<Value>(),
        })
    }
}

fn rule(kind: &str, advice: &str) -> Value {
    let summary = match kind {
        "unprotected-use" => "An object is used after it could have been collected",
        "protect-imbalance" => "A routine leaves the protect stack unbalanced",
        "out-of-bounds" => "An access goes outside an array",
        "wrong-type" => "An accessor is applied to another type",
        "shared-mutation" => "A shared value is changed in place",
        "stale-pointer" => "A pointer is used after its memory has gone",
        "uninitialised" => "An element is read before it is written",
        "leak" => "A block of memory is lost",
        "cxxr" => "The code does what CXXR forbids",
        "crash" => "The native code crashes",
        _ => "The code's behaviour is undefined",
    };
    json!({
        "id": kind,
        "shortDescription": {"text": summary},
        "fullDescription": {"text": format!("{summary}. {advice}")},
        "help": {"text": advice},
    })
}

pub fn of(report: &Report, files: &Files) -> Value {
    let advice: BTreeMap<_, _> = report.findings.iter().map(|finding| (&finding.kind, &finding.advice)).collect();
    let rules: Value = advice.iter().map(|(kind, advice)| rule(kind, advice)).collect();
    let failures = report.failures.iter().map(|failure| json!({"level": "warning", "message": {"text": failure}}));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "rsub", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": failures.collect::<Value>()}],
            "results": report.findings.iter().map(|finding| files.result(finding)).collect::<Value>(),
        }],
    })
}
