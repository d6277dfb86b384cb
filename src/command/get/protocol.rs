//! What `rsub get` and its conda client say to each other, as JSON. Both programs include this file.

use serde::{Deserialize, Serialize};
use std::path::PathBuf;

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

#[derive(Deserialize, Serialize)]
pub enum Task {
    /// Answered with builds that go together. Those that are `preferred` stay if they can.
    Solve { specs: Vec<String>, preferred: Vec<Build>, glibc: String },
    /// Answered with the folder in which each build is unpacked.
    Fetch(Vec<Build>),
}

#[derive(Deserialize, Serialize)]
pub struct Request {
    pub channel: Option<String>,
    pub cache: PathBuf,
    pub task: Task,
}
