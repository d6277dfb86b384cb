//! Findings as SARIF 2.1.0, which code hosts and editors show at their lines.

use super::findings::{Finding, Frame, Place};
use super::report::Report;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// A path as a relative URI.
fn uri(path: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/._-~".contains(&byte);
    path.bytes().map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") }).collect()
}

fn location(frame: &Frame, role: &str) -> Value {
    let mut location =
        json!({"message": {"text": role}, "logicalLocations": [{"name": frame.function, "kind": "function"}]});
    if let Some((file, line)) = &frame.source {
        location["physicalLocation"] = json!({"artifactLocation": {"uri": uri(file)}, "region": {"startLine": line}});
    }
    location
}

fn result(finding: &Finding) -> Value {
    let innermost = |place: &Place| location(&place.frames[0], &place.role);
    let stack = |place: &Place| {
        let frames = place.frames.iter().map(|frame| json!({"location": location(frame, &place.role)}));
        json!({"message": {"text": place.role}, "frames": frames.collect::<Value>()})
    };
    json!({
        "ruleId": finding.kind,
        "level": "error",
        "message": {"text": format!("{}. It is reached from {}.", finding.problem, finding.test)},
        "occurrenceCount": finding.count,
        "locations": finding.cause().into_iter().map(innermost).collect::<Value>(),
        "relatedLocations": finding.places.iter().map(innermost).collect::<Value>(),
        "stacks": finding.places.iter().map(stack).collect::<Value>(),
    })
}

pub fn of(report: &Report) -> Value {
    let advice: BTreeMap<_, _> = report.findings.iter().map(|finding| (&finding.kind, &finding.advice)).collect();
    let rules: Value = advice.iter().map(|(kind, advice)| json!({"id": kind, "help": {"text": advice}})).collect();
    let failures = report.failures.iter().map(|failure| json!({"level": "warning", "message": {"text": failure}}));
    json!({
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "rsub", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": failures.collect::<Value>()}],
            "results": report.findings.iter().map(result).collect::<Value>(),
        }],
    })
}
