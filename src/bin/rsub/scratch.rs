//! Temporary folders that go even if the command is killed.

use crate::{Result, about};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// Waits for the end of its input, which comes when the command ends in any way. A compiler that was interrupted may
/// still be writing then, so it tries again.
const SWEEPER: &str = r#"read -r _; rm -rf -- "$1" 2>/dev/null || { sleep 2; rm -rf -- "$1"; }"#;

pub struct Scratch {
    path: PathBuf,
    sweeper: Child,
}

impl Scratch {
    pub fn new(parent: &Path, prefix: &str) -> Result<Self> {
        let folder = about(parent, tempfile::Builder::new().prefix(prefix).tempdir_in(parent))?;
        let mut shell = Command::new("/bin/sh");
        // In a group of its own, Ctrl-C does not reach it.
        shell.args(["-c", SWEEPER, "rsub"]).arg(folder.path()).stdin(Stdio::piped()).process_group(0);
        Ok(Self { sweeper: about("/bin/sh", shell.stdout(Stdio::null()).spawn())?, path: folder.keep() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // This closes its input. It reports its own failure.
        _ = self.sweeper.wait();
    }
}
