//! The file in a package that lists the findings that its authors mean, or have yet to mend.

use super::findings::Finding;
use crate::command::{Result, about};
use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

const FILE: &str = "tests/rsub-suppressions.txt";
const HEADING: &str = "# Findings that `rsub check` leaves out: KIND FILE FUNCTION. Each may end in *.\n";

/// A kind, a file and a function. It names no line, so it outlasts edits.
pub struct Suppression([String; 3]);

fn fields(finding: &Finding) -> [String; 3] {
    let frame = finding.identity().first().and_then(|frame| Some((frame.source.as_ref()?, frame)));
    // A blank would end the field.
    let (file, function) = frame.map_or(("-".into(), finding.routine.as_deref().unwrap_or("-")), |(source, frame)| {
        (source.0.replace(' ', "%20"), &frame.function)
    });
    [finding.kind.clone(), file, function.split_whitespace().collect::<Vec<_>>().join(" ")]
}

impl Suppression {
    pub fn covers(&self, finding: &Finding) -> bool {
        let fits = |(pattern, text): (&String, String)| {
            pattern.strip_suffix('*').map_or(*pattern == text, |start| text.starts_with(start))
        };
        self.0.iter().zip(fields(finding)).all(fits)
    }
}

fn text(package: &Path) -> Result<String> {
    match fs::read_to_string(package.join(FILE)) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(HEADING.into()),
        text => about(FILE, text),
    }
}

pub fn read(package: &Path) -> Result<Vec<Suppression>> {
    let mut suppressions = Vec::new();
    for (line, number) in text(package)?.trim_start_matches('\u{feff}').lines().zip(1..) {
        match &line.split_whitespace().take_while(|word| !word.starts_with('#')).collect::<Vec<_>>()[..] {
            [] => {}
            [kind, file, function @ ..] if !function.is_empty() => {
                suppressions.push(Suppression([kind.to_string(), file.to_string(), function.join(" ")]));
            }
            _ => return Err(format!("{FILE}:{number}: a line needs a kind, a file and a function").into()),
        }
    }
    Ok(suppressions)
}

/// Keeps what the file has.
pub fn add(package: &Path, findings: &[Finding]) -> Result<()> {
    let lines: BTreeSet<String> = findings.iter().map(|finding| fields(finding).join(" ") + "\n").collect();
    let all = format!("{}\n{}", text(package)?.trim_end(), String::from_iter(lines));
    about(FILE, fs::create_dir_all(package.join("tests")).and_then(|()| fs::write(package.join(FILE), all)))?;
    eprintln!("* wrote {FILE}");
    Ok(())
}
