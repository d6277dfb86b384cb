//! Choosing the files that packages need. Conda's own dependencies hold far more, so a build is downloaded only when
//! something is sought in it.

use super::client::Client;
use super::conda_name;
use super::protocol::Build;
use crate::Result;
use crate::install::files;
use rsub::internal::{Description, Need, OF_R, needs, used_by};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// A build this small holds only links, and costs nothing to look in.
const TINY: u64 = 50_000;

pub struct Package {
    pub name: String,
    pub version: String,
    pub folder: PathBuf,
}

pub struct Choice<'a> {
    client: &'a Client,
    solution: BTreeMap<&'a str, &'a Build>,
    /// The folders of the builds that have been looked in.
    unpacked: BTreeMap<&'a str, PathBuf>,
    used: BTreeSet<&'a str>,
    /// By their names in lower case.
    pub packages: BTreeMap<String, Package>,
    /// Shared libraries and links to them, by name.
    pub libraries: BTreeMap<String, PathBuf>,
    /// Names that are not sought again, since a package holds such a file or no build does.
    settled: BTreeSet<String>,
}

/// The files of a package that are of use without GNU R. Some of its own have a library for drawing too.
pub fn is_wanted(package: &Package, file: &Path) -> bool {
    let is_extra =
        file.parent() == Some(&package.folder.join("libs")) && file.file_stem() != Some(package.name.as_ref());
    !(is_extra && OF_R.contains(&&*package.name))
}

impl<'a> Choice<'a> {
    pub fn make<'n>(client: &'a Client, builds: &'a [Build], named: impl Iterator<Item = &'n String>) -> Result<Self> {
        let solution = builds.iter().map(|build| (&*build.name, build)).collect();
        let (unpacked, used, packages, libraries, settled) = Default::default();
        let mut choice = Self { client, solution, unpacked, used, packages, libraries, settled };
        let of_r = OF_R.into_iter().filter(|name| *name != "tcltk").map(String::from);
        choice.take_packages(named.cloned().chain(of_r).filter(|name| name != "base").collect())?;
        choice.take_builds(&["tzdata".into(), "libblas".into(), "liblapack".into()])?;
        let mut contents = Vec::new();
        for package in choice.packages.values() {
            let found = files::walk(&package.folder)?.into_iter().filter(|file| is_wanted(package, file));
            contents.extend(found.map(|file| (conda_name(&package.name), file)));
        }
        choice.settled.extend(contents.iter().filter_map(|file| Some(file.1.file_name()?.to_str()?.to_owned())));
        for name in ["libblas.so.3", "liblapack.so.3"] {
            choice.take_library(&Need::named(name), "r-base")?;
        }
        contents.iter().try_for_each(|(owner, file)| choice.take_needs_of(file, owner))?;
        Ok(choice)
    }

    pub fn builds(&self) -> Vec<Build> {
        self.used.iter().map(|name| self.solution[name].clone()).collect()
    }

    pub fn folder_of(&self, build: &str) -> &Path {
        &self.unpacked[build]
    }

    fn take_builds(&mut self, names: &[String]) -> Result<()> {
        let find = |name: &String| self.solution.get(&**name).copied().ok_or(format!("{name} is needed too: add it"));
        let builds = names.iter().map(find).collect::<std::result::Result<Vec<_>, _>>()?;
        self.used.extend(builds.iter().map(|build| &*build.name));
        self.unpack(builds)
    }

    fn unpack(&mut self, mut builds: Vec<&'a Build>) -> Result<()> {
        builds.retain(|build| !self.unpacked.contains_key(&*build.name));
        builds.sort_by_key(|build| &build.name);
        builds.dedup_by_key(|build| &build.name);
        if !builds.is_empty() {
            let folders = self.client.fetch(builds.iter().copied().cloned().collect())?;
            self.unpacked.extend(builds.iter().map(|build| &*build.name).zip(folders));
        }
        Ok(())
    }

    fn take_packages(&mut self, mut names: Vec<String>) -> Result<()> {
        names.retain(|name| !self.packages.contains_key(&name.to_lowercase()));
        if names.is_empty() {
            return Ok(());
        }
        self.take_builds(&names.iter().map(|name| conda_name(name)).collect::<Vec<_>>())?;
        let mut next = Vec::new();
        for name in names {
            let folders = files::list(&self.folder_of(&conda_name(&name)).join("lib/R/library"))?;
            let is_it = |folder: &PathBuf| folder.file_name().is_some_and(|own| own.eq_ignore_ascii_case(&name));
            let folder =
                folders.into_iter().find(is_it).ok_or(format!("{} holds no package {name}", conda_name(&name)))?;
            let description = Description::read(&folder).map_err(|cause| cause.to_string())?;
            next.extend(used_by(&description).map(String::from));
            let own = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let version = description.field("Version").unwrap_or_default().to_owned();
            self.packages.insert(name.to_lowercase(), Package { name: own, version, folder });
        }
        self.take_packages(next)
    }

    fn take_needs_of(&mut self, file: &Path, owner: &str) -> Result<()> {
        needs(file).unwrap_or_default().0.iter().try_for_each(|need| self.take_library(need, owner))
    }

    fn take_library(&mut self, need: &Need, asker: &str) -> Result<()> {
        if need.is_of_glibc() || self.libraries.contains_key(&need.name) || self.settled.contains(&need.name) {
            return Ok(());
        }
        for build in self.likeliest_first(need, asker) {
            self.unpack(vec![build])?;
            let file = self.folder_of(&build.name).join("lib").join(&need.name);
            if file.symlink_metadata().is_ok() && !need.name.contains('/') {
                self.used.insert(&build.name);
                self.libraries.insert(need.name.clone(), file.clone());
                return match file.read_link() {
                    Ok(target) => self.take_library(&Need::named(&target.to_string_lossy()), &build.name),
                    Err(_) => self.take_needs_of(&file, &build.name),
                };
            }
        }
        if !need.is_implied {
            eprintln!("warning: {asker} needs {}, which the system must provide", need.name);
        }
        self.settled.insert(need.name.clone());
        Ok(())
    }

    /// No index says which build has a file, but its name is usually like the file's.
    fn likeliest_first(&self, need: &Need, asker: &str) -> Vec<&'a Build> {
        let asker = self.solution[if need.is_implied { "r-base" } else { asker }];
        let stem = |name: &str| name.trim_start_matches("lib").split('.').next().unwrap_or_default().to_lowercase();
        let rank = |build: &&Build| {
            let likeness = strsim::jaro_winkler(&stem(&need.name), &stem(&build.name));
            let is_near = asker.depends.contains(&build.name);
            let score = (100.0 * likeness) as i32 + 30 * i32::from(is_near);
            (!self.unpacked.contains_key(&*build.name), !(is_near && build.size < TINY), -score)
        };
        let is_possible = |build: &&Build| {
            let may_have_it = !need.is_implied || asker.depends.contains(&build.name);
            !build.name.starts_with("r-") && (may_have_it || self.unpacked.contains_key(&*build.name))
        };
        let mut builds: Vec<_> = self.solution.values().copied().filter(is_possible).collect();
        builds.sort_by_cached_key(rank);
        builds
    }
}
