//! A library that `rsub get` fills.
//!
//! The files are in a folder under `.rsub`, laid out as a conda prefix, which is where their run paths lead. Each
//! package in the library is a link through `.rsub/current`, so replacing that one link changes everything at once.

use super::choice::Choice;
use super::client::Client;
use super::contents::{RECORDS, Record, marked_files};
use super::lock::{ByHand, Lock, Locked};
use crate::command::install::files;
use crate::command::{Description, GOTTEN, OF_R, Placeholders, Result, Session, about};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

const LOCK: &str = "rsub.lock";

pub struct Library {
    pub folder: PathBuf,
    current: PathBuf,
    /// What it holds before this run.
    pub old: Lock,
    _turn: File,
}

pub fn packages_in(prefix: &Path) -> PathBuf {
    prefix.join("lib/R/library")
}

fn name_and_version(package: &Path) -> Option<(String, String)> {
    let version = Description::read(package).ok()?.field("Version")?.to_owned();
    Some((package.file_name()?.to_str()?.to_owned(), version))
}

/// The version of each package in a prefix. R's own go by the one name `R`.
pub fn versions_in(prefix: &Path) -> Result<BTreeMap<String, String>> {
    let packages = files::list(&packages_in(prefix))?.into_iter().filter_map(|folder| name_and_version(&folder));
    Ok(packages.map(|(name, version)| (if OF_R.contains(&&*name) { "R".into() } else { name }, version)).collect())
}

impl Library {
    /// Waits until no other run has it.
    pub fn open(folder: &Path) -> Result<Self> {
        about(folder, fs::create_dir_all(folder.join(GOTTEN).with_file_name("")))?;
        let folder = about(folder, folder.canonicalize())?;
        let current = folder.join(GOTTEN);
        let turn = about(&folder, File::create(current.with_file_name("turn")))?;
        if turn.try_lock().is_err() {
            eprintln!("* waiting for another `rsub get` to finish with {}", folder.display());
            about(&folder, turn.lock())?;
        }
        let old = if current.exists() { Lock::read(&current.join(LOCK))? } else { Lock::default() };
        Ok(Self { folder, current, old, _turn: turn })
    }

    /// The real path of the prefix that is in use.
    pub fn prefix(&self) -> Result<PathBuf> {
        about(&self.current, self.current.canonicalize())
    }

    pub fn versions(&self) -> Result<BTreeMap<String, String>> {
        versions_in(&self.current)
    }

    /// The folder of a package that has been compiled from these very sources, and its `DESCRIPTION`.
    pub fn compiled(&self, locked: &Locked) -> Option<(PathBuf, Description)> {
        let folder = packages_in(&self.current).join(&locked.name);
        let description = self.old.sources.contains(locked).then(|| Description::read(&folder).ok())??;
        Some((folder, description))
    }

    /// The packages that `rsub get` has not put there.
    pub fn by_hand(&self, client: &Client) -> Result<Vec<ByHand>> {
        let mut found = Vec::new();
        for folder in files::list(&self.folder)?.into_iter().filter(|entry| !is_our_link(entry)) {
            if let Some((name, version)) = name_and_version(&folder) {
                found.push(ByHand { name, version, sha256: client.digest(&folder.canonicalize()?)? });
            }
        }
        Ok(found)
    }

    /// Fills a new prefix with the chosen builds, lets `finish` add to it, and only then puts it in use.
    pub fn replace(&self, choice: &Choice, lock: &Lock, finish: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        // Two names take turns. What has the other is left over from an interrupted run.
        let is_first = self.current.read_link().is_ok_and(|name| name == Path::new("a"));
        let (name, old) = if is_first { ("b", "a") } else { ("a", "b") };
        let (prefix, link) = (self.current.with_file_name(name), self.current.with_file_name("next"));
        files::remove(&prefix)?;
        if let Err(failure) = fill(&prefix, choice, lock).and_then(|()| finish(&prefix)).and_then(|()| pack(&prefix)) {
            files::remove(&prefix)?;
            return Err(failure);
        }
        self.write_lock(lock, &prefix)?;
        for package in files::list(&packages_in(&prefix))? {
            let name = package.file_name().unwrap_or_default();
            let place = self.folder.join(name);
            if place.symlink_metadata().is_err() {
                about(&place, symlink(packages_in(GOTTEN.as_ref()).join(name), &place))?;
            } else if !is_our_link(&place) {
                eprintln!("warning: {} was not put there by `rsub get`, and is left as it is", place.display());
            }
        }
        files::remove(&link)?;
        about(&self.current, symlink(name, &link).and_then(|()| fs::rename(&link, &self.current)))?;
        self.write_lock(lock, &self.folder)?;
        let is_stale = |entry: &PathBuf| !entry.exists() && is_our_link(entry);
        files::list(&self.folder)?.into_iter().filter(is_stale).try_for_each(fs::remove_file)?;
        files::remove(&self.current.with_file_name(old))
    }

    /// Changes only the record of what the library holds.
    pub fn relock(&self, lock: &Lock) -> Result<()> {
        self.write_lock(lock, &self.current).and_then(|()| self.write_lock(lock, &self.folder))
    }

    fn write_lock(&self, lock: &Lock, folder: &Path) -> Result<()> {
        let (draft, text) = (self.current.with_file_name("draft"), serde_json::to_string_pretty(lock)? + "\n");
        about(folder, fs::write(&draft, text).and_then(|()| fs::rename(&draft, folder.join(LOCK))))
    }
}

/// Makes the packages quicker to load.
fn pack(prefix: &Path) -> Result<()> {
    let session = Session::open()?;
    for package in files::list(&packages_in(prefix))? {
        session.run(|rt| crate::package::pack_code(rt, &package))?;
    }
    Ok(())
}

fn is_our_link(entry: &Path) -> bool {
    entry.read_link().is_ok_and(|target| target.starts_with(GOTTEN))
}

fn fill(prefix: &Path, choice: &Choice, lock: &Lock) -> Result<()> {
    for package in choice.packages.values() {
        let to = prefix.join("lib/R/library").join(&package.name);
        files::copy_some(&package.folder, &to, &|_| true)?;
    }
    for (place, build) in &choice.files {
        let to = prefix.join(place);
        about(&to, fs::create_dir_all(to.with_file_name("")))?;
        files::copy_some(&choice.folder_of(build).join(place), &to, &|_| true)?;
    }
    // `tools` reads Rd macros, tables of encodings and the list of repositories from R's own files.
    for place in ["lib/R/share", "lib/R/etc"] {
        let is_wanted = |file: &Path| place == "lib/R/share" || file.ends_with("repositories");
        files::copy_some(&choice.folder_of("r-base").join(place), &prefix.join(place), &is_wanted)?;
    }
    let mut placeholders = Placeholders::default();
    fs::create_dir(prefix.join(RECORDS))?;
    for build in &lock.builds {
        let name = Path::new(&build.name).file_name().ok_or(format!("'{}' is not a build's name", build.name))?;
        let (from, to) = (choice.folder_of(&build.name), prefix.join("share/licenses").join(name));
        about(&to, fs::create_dir_all(&to))?;
        for texts in ["info/licenses", "share/licenses"].map(|at| from.join(at)).iter().filter(|texts| texts.exists()) {
            files::copy_tree(texts, &to)?;
        }
        fs::write(to.join("ABOUT"), format!("{}, under: {}\n", build.file, build.license))?;
        let is_taken = |place: &PathBuf| prefix.join(place).symlink_metadata().is_ok_and(|file| file.is_file());
        placeholders.0.extend(marked_files(from)?.into_iter().filter(|(place, _)| is_taken(place)));
        let files = choice.files.iter().filter(|file| *file.1 == build.name).map(|file| file.0.clone()).collect();
        let record = Record { name: build.name.clone(), depends: build.depends.clone(), files };
        fs::write(prefix.join(RECORDS).join(name).with_added_extension("json"), serde_json::to_vec(&record)?)?;
    }
    about(prefix, placeholders.install(prefix, prefix))
}
