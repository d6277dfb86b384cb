//! What `rsub get` and its client say to each other, as lines of JSON. Both programs include this file.

use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// What conda's channels put before the name of an R package, in lower case. The second is bioconda's.
pub const NAME_STARTS: [&str; 2] = ["r-", "bioconductor-"];

/// The first line. Each later one is a [`Task`].
#[derive(Deserialize, Serialize)]
pub struct Setup {
    /// Names, addresses or folders. Without any, conda's settings decide.
    pub channels: Vec<String>,
    /// Those that a lock file was made with. They come before the others, and may be out of reach.
    pub locked: Vec<String>,
    pub cache: PathBuf,
}

#[derive(Deserialize, Serialize)]
pub enum Task {
    /// Answered with a [`Solution`].
    Solve(Problem),
    /// Answered with the folder in which each build is unpacked.
    Fetch(Vec<Build>),
    /// Answered with a [`Download`], or with nothing if there is no such file. The cache is used if `sha256` is known.
    Download { address: String, sha256: Option<String> },
    /// Answered with the names in a folder, or in a server's page for one.
    List(String),
    /// Answered with the checksum of all that a folder holds, but for `.git`.
    Digest(PathBuf),
}

/// One build of a conda package. It names no server, so a lock file works with any mirror.
#[derive(Clone, Deserialize, Serialize)]
pub struct Build {
    pub name: String,
    pub version: String,
    /// Its path in the channel.
    pub file: String,
    pub sha256: String,
    pub size: u64,
    pub license: String,
    /// The names of the conda packages that it asks for.
    pub depends: Vec<String>,
}

/// An R package by its name in lower case. R itself is `base`.
#[derive(Clone, Deserialize, Serialize)]
pub struct Want {
    pub name: String,
    /// Such as `>=1.2-3`.
    pub conditions: Vec<String>,
}

#[derive(Deserialize, Serialize)]
pub struct Problem {
    /// Where two conflict, the earlier one is kept.
    pub wants: Vec<Want>,
    /// Conda's specifications of what must be there in any case.
    pub basics: Vec<String>,
    /// The names and versions of R packages that come from elsewhere.
    pub provided: Vec<(String, String)>,
    /// These stay if they can.
    pub preferred: Vec<Build>,
}

#[derive(Deserialize, Serialize)]
pub struct Solution {
    pub builds: Vec<Build>,
    /// The place in `wants` of each that the builds do not meet, with the reason.
    pub refused: Vec<(usize, String)>,
}

#[derive(Deserialize, Serialize)]
pub struct Download {
    pub file: PathBuf,
    pub sha256: String,
    pub md5: String,
}

/// An address without its login, its query and conda's `/t/TOKEN`, for messages and lock files.
pub fn without_secrets(address: &str) -> String {
    let Some((scheme, rest)) = address.split_once("://").filter(|(scheme, _)| !["file", "ssh"].contains(scheme)) else {
        return address.to_owned();
    };
    // A password that should have been escaped may have a slash, and then what follows the colon is not a port.
    let port =
        rest.split(['/', '?']).next().filter(|start| !start.contains(['@', ']'])).and_then(|it| it.split_once(':'));
    let is_login = port.is_some_and(|(_, port)| port.parse::<u16>().is_err());
    let rest = if is_login { rest.rsplit('@').next().unwrap_or_default() } else { rest };
    let mut parts: Vec<_> = rest.split('?').next().unwrap_or_default().split('/').collect();
    parts[0] = parts[0].rsplit('@').next().unwrap_or_default();
    if let Some(at) = parts.windows(3).skip(1).position(|parts| parts[0] == "t" && !parts[2].is_empty()) {
        parts.drain(at + 1..at + 3);
    }
    format!("{scheme}://{}", parts.join("/"))
}
