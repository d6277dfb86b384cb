//! The tests and examples of a package. Each runs in a process of its own.

use super::file_names;
use crate::command::{Result, about, examples};
use std::fs;
use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Native,
    Testthat,
    Tinytest,
    Runit,
    Script,
    Example,
    /// Edge cases of one function's calls.
    Varied,
}

impl Kind {
    pub fn name(self) -> &'static str {
        ["native", "testthat", "tinytest", "RUnit", "script", "example", "varied"][self as usize]
    }

    /// The package that runs such tests.
    pub fn framework(self) -> Option<&'static str> {
        matches!(self, Self::Testthat | Self::Tinytest | Self::Runit).then(|| self.name())
    }
}

pub struct Unit {
    pub kind: Kind,
    /// Its path in the package.
    pub file: String,
    /// The R code to run: an example, a script, or the script that starts the file's framework.
    pub code: Vec<u8>,
}

/// Each framework, with its folder and the functions that start a whole suite.
const FRAMEWORKS: [(Kind, &str, [&str; 2]); 2] = [
    (Kind::Testthat, "tests/testthat", ["test_check", "test_package"]),
    (Kind::Tinytest, "inst/tinytest", ["test_package", "test_all"]),
];

fn is_r_file(name: &str) -> bool {
    name.ends_with(".R") || name.ends_with(".r")
}

/// RUnit has no fixed place, so its files are known by their folder's name, their own, and their assertions.
fn runit_files(source: &Path) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for parent in ["inst", "tests"] {
        let is_likely = |name: &String| name.to_lowercase().contains("unit") || name == "tests";
        for folder in file_names(&source.join(parent))?.into_iter().filter(is_likely) {
            for name in file_names(&source.join(parent).join(&folder))? {
                let file = format!("{parent}/{folder}/{name}");
                if is_r_file(&name) && (name.starts_with("runit") || name.starts_with("test")) {
                    let code = String::from_utf8_lossy(&about(&file, fs::read(source.join(&file)))?).into_owned();
                    let assertions = ["checkEquals", "checkTrue", "checkIdentical", "checkException"];
                    found.extend(assertions.iter().any(|name| code.contains(name)).then_some(file));
                }
            }
        }
    }
    Ok(found)
}

pub fn find(source: &Path) -> Result<Vec<Unit>> {
    let read = |file: &str| about(file, fs::read(source.join(file)));
    let mut units = Vec::new();
    if source.join(crate::command::test::FOLDER).is_dir() {
        units.push(Unit { kind: Kind::Native, file: crate::command::test::FOLDER.into(), code: Vec::new() });
    }
    let mut scripts = Vec::new();
    for name in file_names(&source.join("tests"))?.into_iter().filter(|name| is_r_file(name)) {
        let file = format!("tests/{name}");
        scripts.push(Unit { kind: Kind::Script, code: read(&file)?, file });
    }
    for (kind, folder, starters) in FRAMEWORKS {
        let mut names = file_names(&source.join(folder))?;
        names.retain(|name| name.starts_with("test") && is_r_file(name));
        let starts_suite = |script: &mut Unit| {
            let code = String::from_utf8_lossy(&script.code);
            !names.is_empty() && code.contains(kind.name()) && starters.iter().any(|name| code.contains(name))
        };
        let starter = scripts.extract_if(.., starts_suite).next().map(|script| script.code).unwrap_or_default();
        units.extend(names.iter().map(|name| Unit { kind, file: format!("{folder}/{name}"), code: starter.clone() }));
    }
    let files = runit_files(source)?;
    let starts_suite = |script: &mut Unit| {
        let code = String::from_utf8_lossy(&script.code);
        !files.is_empty() && ["runTestSuite(", "testPackage("].iter().any(|call| code.contains(call))
    };
    let starter = scripts.extract_if(.., starts_suite).next().map(|script| script.code).unwrap_or_default();
    units.extend(files.into_iter().map(|file| Unit { kind: Kind::Runit, file, code: starter.clone() }));
    units.append(&mut scripts);
    for folder in ["man", "man/unix"] {
        for name in file_names(&source.join(folder))?.iter().filter(|name| name.to_lowercase().ends_with(".rd")) {
            let file = format!("{folder}/{name}");
            units.extend(examples::with_slow_ones(&read(&file)?).map(|code| Unit { kind: Kind::Example, file, code }));
        }
    }
    Ok(units)
}
