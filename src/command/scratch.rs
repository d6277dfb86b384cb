//! Temporary folders that go even if the command is killed.

use crate::command::{Result, about};
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// Waits for the end of its input, which comes when the command ends in any way. It puts back what was set aside, for
/// which a plain file stands if there was nothing. A compiler that was interrupted may still be writing then, so it
/// tries again.
const SWEEPER: &str = r#"read -r _
sweep() { rm -rf -- "$1" 2>/dev/null || { sleep 2; rm -rf -- "$1"; }; }
if [ -n "$2" ] && { [ -e "$1/previous" ] || [ -L "$1/previous" ]; }; then
    sweep "$2" && { [ -f "$1/previous" ] || mv -- "$1/previous" "$2"; } || exit
fi
sweep "$1""#;

pub struct Scratch {
    path: PathBuf,
    sweeper: Child,
}

impl Scratch {
    pub fn new(parent: &Path, prefix: &str) -> Result<Self> {
        Self::guarding(parent, prefix, "".as_ref())
    }

    /// Moves away what is at `place`. It comes back, whatever is there by then, unless it has been discarded.
    pub fn setting_aside(place: &Path) -> Result<Self> {
        let scratch = Self::guarding(place.parent().ok_or("the root cannot be replaced")?, ".rsub-", place)?;
        let previous = scratch.path.join("previous");
        about(place, if place.exists() { fs::rename(place, previous) } else { fs::write(previous, "") })?;
        Ok(scratch)
    }

    pub fn discard_previous(&self) -> std::io::Result<()> {
        fs::rename(self.path.join("previous"), self.path.join("discarded"))
    }

    fn guarding(parent: &Path, prefix: &str, place: &Path) -> Result<Self> {
        let folder = about(parent, tempfile::Builder::new().prefix(prefix).tempdir_in(parent))?;
        let mut shell = Command::new("/bin/sh");
        // In a group of its own, Ctrl-C does not reach it.
        shell.args(["-c", SWEEPER, "rsub"]).args([folder.path(), place]).stdin(Stdio::piped()).process_group(0);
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
