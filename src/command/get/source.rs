//! Fetching the sources of one package: from a repository, from git, or from a tarball or a folder.

use super::client::Client;
use super::lock::{Locked, Origin};
use super::protocol::without_secrets;
use super::repository::{Repository, archived};
use super::request::{NEEDS, Named, Place};
use crate::command::install::{package_name, unpack};
use crate::command::scratch::Scratch;
use crate::command::{Description, Result};
use std::cell::Cell;
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

pub struct Source {
    pub locked: Locked,
    pub description: Description,
    /// Its files. A package that is in the library already has none until it must be compiled again.
    pub tree: Option<PathBuf>,
}

impl Source {
    pub fn needs(&self) -> Vec<Named> {
        Named::listed_in(&self.description, NEEDS)
    }

    pub fn title(&self) -> String {
        format!("{} {}", self.locked.name, self.locked.version)
    }
}

pub struct Fetcher<'a> {
    pub client: &'a Client,
    /// In the order in which they are asked.
    pub repositories: Vec<Repository>,
    work: Scratch,
    count: Cell<usize>,
}

impl<'a> Fetcher<'a> {
    pub fn new(client: &'a Client) -> Result<Self> {
        let work = Scratch::new(&std::path::absolute(std::env::temp_dir())?, "rsub-")?;
        Ok(Self { client, repositories: Vec::new(), work, count: Cell::new(0) })
    }

    /// Of two addresses that differ only in their logins, the first stays.
    pub fn add_repositories(&mut self, places: &[String]) -> Result<()> {
        for place in places {
            let repository = Repository::new(place)?;
            if self.repositories.iter().all(|known| known.name() != repository.name()) {
                self.repositories.push(repository);
            }
        }
        Ok(())
    }

    /// A path that nothing has yet, and that goes at the end of the run.
    pub fn new_path(&self) -> PathBuf {
        self.work.path().join(self.count.replace(self.count.get() + 1).to_string())
    }

    /// The package from the first repository that has it, or else what each has.
    pub fn find(&self, wanted: &Named) -> Result<Result<Source, Vec<String>>> {
        let mut reasons = Vec::new();
        for repository in &self.repositories {
            let (name, package) = (repository.name(), &wanted.name);
            match repository.find(self.client, wanted)? {
                Ok((origin, download)) => {
                    let source = self.open(&download.file, origin)?;
                    if source.locked.name.to_lowercase() == wanted.key() && wanted.admits(&source.locked.version) {
                        return Ok(Ok(source));
                    }
                    return Err(format!("{name} gave {} in place of {}", source.title(), wanted.title()).into());
                }
                Err(versions) if versions.is_empty() => reasons.push(format!("{name} has no package called {package}")),
                Err(versions) => reasons.push(format!("{name} has {package} only as {}", versions.join(", "))),
            }
        }
        Ok(Err(reasons))
    }

    pub fn fetch(&self, place: &Place) -> Result<Source> {
        let fetched = match place {
            Place::Git { address, reference, folder } => self.clone_from(address, reference, folder),
            Place::Tarball(address) => self.download(address, None),
            Place::Folder(path) => self.copy(path),
        };
        fetched.map_err(|cause| format!("{}: {cause}", place.for_lock()).into())
    }

    /// The very sources that a lock file lists.
    pub fn fetch_again(&self, locked: &Locked) -> Result<Source> {
        let Locked { name, version, origin } = locked;
        let source = match origin {
            Origin::Repository { address, file, sha256 } => {
                let (own, old) = (Repository::new(address)?, archived(name, version));
                let mut all = self.repositories.iter().chain([&own]);
                let found = all.find_map(|it| it.find_again(self.client, [file, &old], sha256).transpose());
                self.open(&found.ok_or(format!("{address} no longer has {name} {version}"))??.file, origin.clone())
            }
            Origin::Git { address, commit, folder } => self.clone_from(address, commit, folder),
            Origin::Tarball { address, sha256 } => self.download(address, Some(sha256)),
            Origin::Folder { path, .. } => self.copy(path),
        };
        match source.map_err(|cause| format!("{name} {version}: {cause}"))? {
            source if source.locked == *locked => Ok(source),
            _ => Err(format!("the sources of {name} {version} have changed since they were locked").into()),
        }
    }

    fn download(&self, address: &str, known: Option<&str>) -> Result<Source> {
        let download = self.client.download(address, known)?.ok_or("there is no such file")?;
        self.open(&download.file, Origin::Tarball { address: without_secrets(address), sha256: download.sha256 })
    }

    fn copy(&self, path: &str) -> Result<Source> {
        let tree = unpack(path.as_ref(), &self.new_path())?;
        describe(Origin::Folder { path: path.to_owned(), sha256: self.client.digest(&tree)? }, tree)
    }

    fn open(&self, tarball: &Path, origin: Origin) -> Result<Source> {
        describe(origin, unpack(tarball, &self.new_path())?)
    }

    fn clone_from(&self, address: &str, reference: &str, folder: &str) -> Result<Source> {
        if reference.starts_with('-') || Path::new(folder).components().any(|it| !matches!(it, Component::Normal(_))) {
            return Err(
                format!("'{reference}' is not a reference, or '{folder}' is not a folder of a repository").into()
            );
        }
        let (clone, shown) = (self.new_path(), without_secrets(address));
        eprintln!("* cloning {shown}");
        std::fs::create_dir(&clone)?;
        let git = |words: &[&str]| git(&clone, words).map_err(|cause| cause.to_string().replace(address, &shown));
        let local = Path::new(address).canonicalize().ok().and_then(|path| Some(path.to_str()?.to_owned()));
        git(&["init", "--quiet"])?;
        git(&["remote", "add", "--", "origin", local.as_deref().unwrap_or(address)])?;
        let target = if git(&["fetch", "--quiet", "--depth=1", "origin", reference]).is_ok() {
            "FETCH_HEAD"
        } else {
            // Only the whole history knows a commit by the start of its name.
            git(&["fetch", "--quiet", "--tags", "origin"])?;
            reference
        };
        let commit = git(&["rev-parse", "--quiet", "--verify", &format!("{target}^{{commit}}")]);
        let commit = commit.map_err(|_| format!("it has no branch, tag or commit called {reference}"))?;
        git(&["checkout", "--quiet", "--detach", &commit])?;
        if clone.join(".gitmodules").exists() {
            git(&["submodule", "--quiet", "update", "--init", "--recursive"])?;
        }
        if !clone.join(folder).join("DESCRIPTION").is_file() {
            return Err("it has no DESCRIPTION there; `#subdirectory=FOLDER` names the package's folder".into());
        }
        describe(Origin::Git { address: local.unwrap_or(shown), commit, folder: folder.to_owned() }, clone.join(folder))
    }
}

fn describe(origin: Origin, tree: PathBuf) -> Result<Source> {
    let description = Description::read(&tree).map_err(|cause| cause.to_string())?;
    let name = package_name(&description)?.to_owned();
    let version = description.field("Version").ok_or(format!("the DESCRIPTION of {name} has no Version"))?.to_owned();
    Ok(Source { locked: Locked { name, version, origin }, description, tree: Some(tree) })
}

/// What git prints.
fn git(folder: &Path, words: &[&str]) -> Result<String> {
    let mut git = Command::new("git");
    // In a hook, these name the user's own repository.
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    let output = git.args(words).current_dir(folder).stdin(Stdio::null()).output();
    let output = output.map_err(|cause| format!("cannot run git: {cause}"))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned()),
        false => Err(String::from_utf8_lossy(&output.stderr).trim().into()),
    }
}
