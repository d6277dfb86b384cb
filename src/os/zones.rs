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
    let spelt = |text: &str| TimeZoneSettings::new(&[], |_| Err("no file".into())).parse_posix_tz(text).ok();
    match files.find(|file| file.is_file()) {
        Some(file) => TimeZone::from_tz_data(&std::fs::read(file).ok()?).ok(),
        // Summer time with no dates follows the United States, as in the C library.
        None => spelt(name).or_else(|| spelt(&format!("{name},M3.2.0,M11.1.0"))),
    }
}
