//! The contents of `rsub.lock`. It holds no login and no token.

use super::protocol::Build;
use crate::command::{Result, about};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Lock {
    /// The packages that the user has named, in lower case. Each has a version, conditions, a place or nothing.
    pub requested: BTreeMap<String, String>,
    /// What `--channel` has named. Any mirror will do in their place, since builds go by their checksums.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub channels: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repositories: Vec<String>,
    /// Whether Bioconductor's repositories for the release of R come after those.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bioconductor: bool,
    pub builds: Vec<Build>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Locked>,
    /// What `rsub install` has put in the library.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub installed: Vec<ByHand>,
}

/// A package that is compiled here.
#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub struct Locked {
    pub name: String,
    pub version: String,
    #[serde(flatten)]
    pub origin: Origin,
}

#[derive(Clone, Deserialize, PartialEq, Serialize)]
#[serde(tag = "from", rename_all = "lowercase")]
pub enum Origin {
    /// `file` is under the repository's `src/contrib`, until a newer version sends it to the archive.
    Repository {
        address: String,
        file: String,
        sha256: String,
    },
    Git {
        address: String,
        commit: String,
        folder: String,
    },
    Tarball {
        address: String,
        sha256: String,
    },
    Folder {
        path: String,
        sha256: String,
    },
}

#[derive(Clone, Deserialize, Serialize)]
pub struct ByHand {
    pub name: String,
    pub version: String,
    /// Of the installed folder.
    pub sha256: String,
}

pub fn read_json(file: &Path) -> Result<serde_json::Value> {
    let text = about(file, std::fs::read_to_string(file))?;
    let value = serde_json::from_str(text.trim_start_matches('\u{feff}'));
    Ok(value.map_err(|cause| format!("{} is not a lock file: {cause}", file.display()))?)
}

impl Lock {
    pub fn read(file: &Path) -> Result<Self> {
        let lock = serde_json::from_value(read_json(file)?);
        Ok(lock.map_err(|cause| format!("{} is not a lock file of rsub or renv: {cause}", file.display()))?)
    }

    /// The release of R, such as `4.5`.
    pub fn series(&self) -> Option<String> {
        series_of(&self.builds)
    }
}

pub fn series_of(builds: &[Build]) -> Option<String> {
    builds.iter().find(|build| build.name == "r-base").map(|build| series(&build.version))
}

pub fn series(release: &str) -> String {
    release.trim().split('.').take(2).collect::<Vec<_>>().join(".")
}
