//! Which lines of the package's native code ran, from the counts that GCC's `--coverage` leaves.

use super::Package;
use crate::command::install::files;
use crate::command::{Result, about};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::process::Command;

/// How often each line that has code ran, by file.
#[derive(Default)]
pub struct Coverage(BTreeMap<String, BTreeMap<u64, u64>>);

impl Coverage {
    /// `folder` has the compiler's notes, and the counts beside them.
    pub fn read(folder: &Path, package: &Package) -> Result<Self> {
        let mut notes = files::walk(folder)?;
        notes.retain(|file| file.extension().is_some_and(|end| end == "gcno"));
        let mut coverage = Self::default();
        if notes.is_empty() {
            return Ok(coverage);
        }
        let program = std::env::var_os("GCOV").unwrap_or("gcov".into());
        let output = about("gcov", Command::new(program).args(["--json-format", "--stdout"]).args(notes).output())?;
        let messages = String::from_utf8_lossy(&output.stderr);
        if !output.status.success() || messages.contains(", prefer") {
            return Err(format!("gcov failed: {}", messages.lines().next().unwrap_or_default()).into());
        }
        for object in serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>() {
            coverage.add(&object?, package);
        }
        Ok(coverage)
    }

    fn add(&mut self, object: &Value, package: &Package) {
        let folder = Path::new(object["current_working_directory"].as_str().unwrap_or_default());
        for file in object["files"].as_array().into_iter().flatten() {
            let path = folder.join(file["file"].as_str().unwrap_or_default());
            let Some(path) = package.own_path(&path.to_string_lossy()) else { continue };
            for line in file["lines"].as_array().into_iter().flatten() {
                if let Some((number, count)) = line["line_number"].as_u64().zip(line["count"].as_u64()) {
                    let total = self.0.entry(path.clone()).or_default().entry(number).or_default();
                    *total = total.saturating_add(count);
                }
            }
        }
    }

    /// How many lines ran, and how many there are.
    pub fn totals(&self) -> (usize, usize) {
        let counts = || self.0.values().flat_map(BTreeMap::values);
        (counts().filter(|&&count| count > 0).count(), counts().count())
    }

    /// The first and last line of each run of lines that nothing reached, for each file that has any.
    pub fn gaps(&self) -> Vec<(&str, Vec<[u64; 2]>)> {
        let gaps_in = |lines: &BTreeMap<u64, u64>| {
            let lines = Vec::from_iter(lines);
            let runs = lines.chunk_by(|before, after| (*before.1 == 0) == (*after.1 == 0)).filter(|run| *run[0].1 == 0);
            runs.map(|run| [*run[0].0, *run[run.len() - 1].0]).collect::<Vec<_>>()
        };
        self.0.iter().map(|(file, lines)| (file.as_str(), gaps_in(lines))).filter(|file| !file.1.is_empty()).collect()
    }

    /// The tracefile that `geninfo(1)` describes. `prefix` leads from the repository's root to the package.
    pub fn as_lcov(&self, prefix: &Path) -> String {
        let mut text = String::new();
        for (file, lines) in &self.0 {
            let records: String = lines.iter().map(|(number, count)| format!("DA:{number},{count}\n")).collect();
            let (path, hit) = (prefix.join(file), lines.values().filter(|&&count| count > 0).count());
            _ = writeln!(text, "TN:\nSF:{}\n{records}LH:{hit}\nLF:{}\nend_of_record", path.display(), lines.len());
        }
        text
    }
}
