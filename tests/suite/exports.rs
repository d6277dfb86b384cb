//! The cases in `tests/conformance/exports`, held to what each release of GNU R printed for the same binary.

use crate::support::{RSUB, Scratch, project, succeed};
use std::fs;

const RELEASES: [&str; 3] = ["4.2", "4.5", "4.6"];

/// The recorded line of a case. If this release lacks the function, that of the nearest that has it.
fn recorded<'a>(record: &'a str, code: &str, release: usize) -> Option<&'a str> {
    let distance = |releases: &str| {
        let givers = (0..RELEASES.len()).filter(|&other| releases.is_empty() || releases.contains(RELEASES[other]));
        givers.map(|other| (other.abs_diff(release), other < release)).min()
    };
    let lines = record.lines().map(split_releases).filter(|(_, line)| code_of(line) == code);
    lines.min_by_key(|(releases, _)| distance(releases)).map(|(_, line)| line)
}

/// The releases that gave a line of a record, which are none if all did, and the rest of it.
fn split_releases(line: &str) -> (&str, &str) {
    line.strip_prefix('[').and_then(|rest| rest.split_once("] ")).unwrap_or(("", line))
}

fn code_of(line: &str) -> &str {
    line.split_once(" =>").map_or(line, |(code, _)| code)
}

fn hold_to_record(name: &str) {
    let (folder, scratch) = (project("tests/conformance/exports"), Scratch::new());
    let mut compiler = scratch.program("cc", &["-shared", "-fpic", "-o", "cases.so", "-I"]);
    succeed(compiler.arg(project("include")).arg(folder.join(format!("{name}.c"))));
    let record = fs::read_to_string(folder.join(format!("{name}.txt"))).unwrap();
    let differences = fs::read_to_string(folder.join("differences.md")).unwrap();
    let section = differences.split("\n## ").find(|section| section.starts_with(&format!("{name}.c\n")));
    let known: Vec<_> = section.unwrap_or_default().lines().filter_map(|line| line.strip_prefix("    ")).collect();
    let (mut wrong, mut stale) = (Vec::new(), known.clone());
    for (index, release) in RELEASES.iter().enumerate() {
        let mut rsub = scratch.program(RSUB, &["run"]);
        let printed = succeed(rsub.arg(folder.join("run.R")).arg("./cases.so").env("RSUB_R_VERSION", release));
        for line in printed.lines() {
            match recorded(&record, code_of(line), index) {
                Some(wanted) if wanted == line => {}
                _ if known.contains(&line) => stale.retain(|other| *other != line),
                wanted => wrong.push(format!("{line}\n    but R {release} has {wanted:?}")),
            }
        }
        let cases = record.lines().map(|line| code_of(split_releases(line).1));
        wrong.extend(cases.filter(|code| !printed.contains(code)).map(|code| format!("{code} did not run")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(stale.is_empty(), "take these out of differences.md: {stale:#?}");
}

macro_rules! files {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            hold_to_record(stringify!($name));
        }
    )*};
}

files!(altrep language layouts streams text utilities vectors);
