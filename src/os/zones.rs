//! Finding the rules of a time zone.

use super::ProcessView;
use std::path::PathBuf;
use tz::{TimeZone, TimeZoneSettings};

/// The rules of a zone that is named, as `Europe/Paris` is, or spelt out, as `CET-1CEST` is.
/// Files are sought in `TZDIR`, then in `folders`, then in the system's places.
pub fn find_zone(view: &ProcessView, name: &str, folders: &[PathBuf]) -> Option<TimeZone> {
    let name = name.strip_prefix(':').unwrap_or(name);
    let chosen = view.variable("TZDIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let system = TimeZoneSettings::DEFAULT_DIRECTORIES.iter().map(PathBuf::from);
    let mut files = chosen.into_iter().chain(folders.iter().cloned()).chain(system).map(|folder| folder.join(name));
    match files.find(|file| file.is_file()) {
        Some(file) => TimeZone::from_tz_data(&std::fs::read(file).ok()?).ok(),
        // Summer time with no dates follows the United States, as in the C library.
        None => spelt(name).or_else(|| spelt(&format!("{name},M3.2.0,M11.1.0"))),
    }
}

/// Only as the last line of a zone's file does the library take a rule that switches at an hour past 24, or below 0.
fn spelt(rule: &str) -> Option<TimeZone> {
    // Version 3, with one kind of local time, one byte of names and no transitions.
    let counts = [0u32, 0, 0, 0, 1, 1].map(u32::to_be_bytes).concat();
    let block = [&b"TZif3"[..], &[0; 15], &counts, &[0; 7]].concat();
    let zone = TimeZone::from_tz_data(&[&block[..], &block, b"\n", rule.as_bytes(), b"\n"].concat()).ok()?;
    zone.as_ref().extra_rule().is_some().then_some(zone)
}
