//! A library that `rsub get` fills.
//!
//! The files are in a folder under `.rsub`, laid out as a conda prefix, which is where their run paths lead. Each
//! package in the library is a link through `.rsub/current`, so replacing that one link changes everything at once.

use super::Lock;
use super::choice::{Choice, is_wanted};
use crate::install::files;
use crate::{Result, about};
use rsub::internal::GOTTEN;
use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

const LOCK: &str = "rsub.lock";

pub struct Library {
    folder: PathBuf,
    current: PathBuf,
    _turn: File,
}

impl Library {
    /// Waits until no other run has it.
    pub fn open(folder: &Path) -> Result<Self> {
        let current = folder.join(GOTTEN);
        about(folder, fs::create_dir_all(current.with_file_name("")))?;
        let turn = about(folder, File::create(current.with_file_name("turn")))?;
        if turn.try_lock().is_err() {
            eprintln!("* waiting for another `rsub get` to finish with {}", folder.display());
            about(folder, turn.lock())?;
        }
        Ok(Self { folder: folder.to_owned(), current, _turn: turn })
    }

    pub(super) fn lock(&self) -> Result<Lock> {
        if self.current.exists() { Lock::read(&self.current.join(LOCK)) } else { Ok(Lock::default()) }
    }

    pub(super) fn replace(&self, choice: &Choice, lock: &Lock) -> Result<()> {
        // Two names take turns. What has the other is left over from an interrupted run.
        let is_first = self.current.read_link().is_ok_and(|name| name == Path::new("a"));
        let (name, old) = if is_first { ("b", "a") } else { ("a", "b") };
        let (prefix, link) = (self.current.with_file_name(name), self.current.with_file_name("next"));
        files::remove(&prefix)?;
        fill(&prefix, choice, lock)?;
        let packages = Path::new(GOTTEN).join("lib/R/library");
        for package in choice.packages.values() {
            let place = self.folder.join(&package.name);
            if place.symlink_metadata().is_err() {
                about(&place, symlink(packages.join(&package.name), &place))?;
            } else if !place.read_link().is_ok_and(|target| target.starts_with(&packages)) {
                eprintln!("warning: {} was not put there by `rsub get`, and is left as it is", place.display());
            }
        }
        files::remove(&link)?;
        about(&self.current, symlink(name, &link).and_then(|()| fs::rename(&link, &self.current)))?;
        fs::copy(prefix.join(LOCK), &link).and_then(|_| fs::rename(&link, self.folder.join(LOCK)))?;
        let is_stale = |entry: &PathBuf| !entry.exists() && entry.read_link().is_ok_and(|to| to.starts_with(&packages));
        files::list(&self.folder)?.into_iter().filter(is_stale).try_for_each(fs::remove_file)?;
        files::remove(&self.current.with_file_name(old))
    }
}

fn fill(prefix: &Path, choice: &Choice, lock: &Lock) -> Result<()> {
    for package in choice.packages.values() {
        let to = prefix.join("lib/R/library").join(&package.name);
        files::copy_some(&package.folder, &to, &|file| is_wanted(package, file))?;
    }
    for (name, file) in &choice.libraries {
        files::copy_some(file, &prefix.join("lib").join(name), &|_| true)?;
    }
    // `tools` reads Rd macros and tables of encodings from R's own shared files.
    for (build, folder) in [("tzdata", "share/zoneinfo"), ("r-base", "lib/R/share")] {
        files::copy_some(&choice.folder_of(build).join(folder), &prefix.join(folder), &|_| true)?;
    }
    for build in &lock.builds {
        let name = Path::new(&build.name).file_name().ok_or(format!("'{}' is not a build's name", build.name))?;
        let (from, to) = (choice.folder_of(&build.name), prefix.join("share/licenses").join(name));
        about(&to, fs::create_dir_all(&to))?;
        for texts in ["info/licenses", "share/licenses"].map(|at| from.join(at)).iter().filter(|texts| texts.exists()) {
            files::copy_tree(texts, &to)?;
        }
        fs::write(to.join("ABOUT"), format!("{} from conda-forge, under: {}\n", build.file, build.license))?;
    }
    Ok(fs::write(prefix.join(LOCK), serde_json::to_string_pretty(lock)? + "\n")?)
}
