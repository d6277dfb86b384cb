//! A library that `rsub get` fills.
//!
//! The files are in a folder under `.rsub`, laid out as a conda prefix, which is where their run paths lead. Each
//! package in the library is a link through `.rsub/current`, so replacing that one link changes everything at once.

use super::Lock;
use super::choice::{Choice, is_wanted};
use super::contents::{RECORDS, Record, marked_files};
use crate::command::install::files;
use crate::command::{Description, GOTTEN, OF_R, Placeholders, Result, about};
use std::collections::BTreeMap;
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

    /// The version of each package that `rsub get` has put there, but for R's own, which go by the name `R`.
    pub fn versions(&self) -> Result<BTreeMap<String, String>> {
        let mut versions = BTreeMap::new();
        for folder in files::list(&self.current.join("lib/R/library"))? {
            let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let version = Description::read(&folder).ok().and_then(|read| Some(read.field("Version")?.to_owned()));
            versions.insert(if OF_R.contains(&&*name) { "R".into() } else { name }, version.unwrap_or_default());
        }
        Ok(versions)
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
    for (place, build) in &choice.files {
        let to = prefix.join(place);
        about(&to, fs::create_dir_all(to.with_file_name("")))?;
        files::copy_some(&choice.folder_of(build).join(place), &to, &|_| true)?;
    }
    // `tools` reads Rd macros and tables of encodings from R's own shared files.
    files::copy_some(&choice.folder_of("r-base").join("lib/R/share"), &prefix.join("lib/R/share"), &|_| true)?;
    let mut placeholders = Placeholders::default();
    fs::create_dir(prefix.join(RECORDS))?;
    for build in &lock.builds {
        let name = Path::new(&build.name).file_name().ok_or(format!("'{}' is not a build's name", build.name))?;
        let (from, to) = (choice.folder_of(&build.name), prefix.join("share/licenses").join(name));
        about(&to, fs::create_dir_all(&to))?;
        for texts in ["info/licenses", "share/licenses"].map(|at| from.join(at)).iter().filter(|texts| texts.exists()) {
            files::copy_tree(texts, &to)?;
        }
        fs::write(to.join("ABOUT"), format!("{} from conda-forge, under: {}\n", build.file, build.license))?;
        let is_taken = |place: &PathBuf| prefix.join(place).symlink_metadata().is_ok_and(|file| file.is_file());
        placeholders.0.extend(marked_files(from)?.into_iter().filter(|(place, _)| is_taken(place)));
        let files = choice.files.iter().filter(|file| *file.1 == build.name).map(|file| file.0.clone()).collect();
        let record = Record { name: build.name.clone(), depends: build.depends.clone(), files };
        fs::write(prefix.join(RECORDS).join(name).with_added_extension("json"), serde_json::to_vec(&record)?)?;
    }
    about(prefix, placeholders.install(prefix, &prefix.canonicalize()?))?;
    Ok(fs::write(prefix.join(LOCK), serde_json::to_string_pretty(lock)? + "\n")?)
}
