//! Choosing the files that packages need. Conda's own dependencies hold far more, so a build is downloaded only when
//! something is sought in it.

use super::client::Client;
use super::conda_name;
use super::contents::{follow, is_data, is_only_data};
use super::protocol::Build;
use crate::command::install::files;
use crate::command::{Description, Need, OF_R, Result, needs, used_by};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// A build this small holds only links, and costs nothing to look in.
const TINY: u64 = 50_000;

pub struct Package {
    pub name: String,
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
    /// Shared libraries, their data and links to them, by their paths in the prefix, each with its build.
    pub files: BTreeMap<PathBuf, &'a str>,
    /// Paths that are not sought again, since a package holds a library of that name or no build has the file.
    settled: BTreeSet<PathBuf>,
    /// The builds whose data has been taken.
    with_data: BTreeSet<&'a str>,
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
        let (unpacked, used, packages, files, settled, with_data) = Default::default();
        let mut choice = Self { client, solution, unpacked, used, packages, files, settled, with_data };
        let of_r = OF_R.into_iter().filter(|name| *name != "tcltk").map(String::from);
        choice.take_packages(named.cloned().chain(of_r).filter(|name| name != "base").collect())?;
        choice.take_builds(&["tzdata".into(), "libblas".into(), "liblapack".into()])?;
        choice.take_data(choice.solution["tzdata"])?;
        let mut contents = Vec::new();
        for package in choice.packages.values() {
            let found = files::walk(&package.folder)?.into_iter().filter(|file| is_wanted(package, file));
            contents.extend(found.map(|file| (conda_name(&package.name), file)));
        }
        let own = contents.iter().filter(|(_, file)| !file.is_symlink()).filter_map(|(_, file)| file.file_name());
        choice.settled.extend(own.map(|name| Path::new("lib").join(name)));
        for name in ["libblas.so.3", "liblapack.so.3"] {
            choice.take_library(&Need::named(name), "r-base")?;
        }
        for (owner, file) in &contents {
            let place = file.strip_prefix(choice.folder_of(owner))?.to_owned();
            choice.take_needs_of(&place, owner)?;
        }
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
            self.packages.insert(name.to_lowercase(), Package { name: own, folder });
        }
        self.take_packages(next)
    }

    /// Takes what a build's file needs, or what it leads to if it is a link.
    fn take_needs_of(&mut self, place: &Path, owner: &str) -> Result<()> {
        let file = self.folder_of(owner).join(place);
        let Ok(target) = file.read_link() else {
            return needs(&file).unwrap_or_default().0.iter().try_for_each(|need| self.take_library(need, owner));
        };
        match follow(place, &target).filter(|target| !target.starts_with("lib/R/library")) {
            Some(target) => self.take_file(target, false, owner),
            None => Ok(()),
        }
    }

    fn take_library(&mut self, need: &Need, asker: &str) -> Result<()> {
        if need.is_of_glibc() || need.name.contains('/') {
            return Ok(());
        }
        self.take_file(Path::new("lib").join(&need.name), need.is_implied, asker)
    }

    fn take_file(&mut self, place: PathBuf, is_implied: bool, asker: &str) -> Result<()> {
        if self.files.contains_key(&place) || self.settled.contains(&place) {
            return Ok(());
        }
        let name = place.file_name().unwrap_or_default().to_string_lossy().into_owned();
        for build in self.likeliest_first(&Need { name: name.clone(), is_implied }, asker) {
            self.unpack(vec![build])?;
            if self.folder_of(&build.name).join(&place).symlink_metadata().is_ok() {
                self.files.insert(place.clone(), &build.name);
                self.take_needs_of(&place, &build.name)?;
                return self.take_data(build);
            }
        }
        if !is_implied {
            eprintln!("warning: {asker} needs {name}, which the system must provide");
        }
        self.settled.insert(place);
        Ok(())
    }

    /// Takes what a build's libraries may read, which may be in a build of its own.
    fn take_data(&mut self, build: &'a Build) -> Result<()> {
        if !self.with_data.insert(&build.name) {
            return Ok(());
        }
        self.take_builds(std::slice::from_ref(&build.name))?;
        let folder = self.folder_of(&build.name).to_owned();
        let all = files::walk(&folder)?;
        let places = all.iter().filter_map(|file| file.strip_prefix(&folder).ok());
        let data: Vec<_> = places.filter(|place| is_data(place) && !self.files.contains_key(*place)).collect();
        self.files.extend(data.iter().map(|place| (place.to_path_buf(), &*build.name)));
        for place in data.into_iter().filter(|place| place.starts_with("lib")) {
            self.take_needs_of(place, &build.name)?;
        }
        let others = build.depends.iter().filter_map(|name| self.solution.get(&**name).copied());
        let others: Vec<_> = others.filter(|other| is_only_data(&other.depends)).collect();
        others.into_iter().try_for_each(|other| self.take_data(other))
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
