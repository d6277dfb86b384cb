//! Choosing the files that packages need. Conda's own dependencies hold far more, so a build is downloaded only when
//! something is sought in it.

use super::client::Client;
use super::contents::{follow, is_data, is_only_data};
use super::lock::Lock;
use super::protocol::{Build, NAME_STARTS};
use super::request::{Named, is_of_r};
use super::source::Source;
use crate::command::install::files;
use crate::command::{Description, Need, OF_R, Result, needs};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// A build this small holds only links, and costs nothing to look in.
const TINY: u64 = 50_000;

pub struct Package {
    pub name: String,
    pub version: String,
    pub needs: Vec<Named>,
    pub folder: PathBuf,
    build: String,
}

pub struct Choice<'a> {
    client: &'a Client,
    solution: BTreeMap<String, Build>,
    /// The folders of the builds that have been looked in.
    unpacked: BTreeMap<String, PathBuf>,
    used: BTreeSet<String>,
    /// Those that come as builds, by their names in lower case.
    pub packages: BTreeMap<String, Package>,
    /// The same names of the source packages that are needed.
    pub sources: BTreeSet<String>,
    /// Packages that are needed and are not there, each with the build that should have held it, if there is one.
    /// Nothing else is chosen while there are any.
    pub lacking: BTreeSet<(String, Option<String>)>,
    /// Shared libraries, their data and links to them, by their paths in the prefix, each with its build.
    pub files: BTreeMap<PathBuf, String>,
    /// Paths that are not sought again, since a package holds a library of that name or no build has the file.
    settled: BTreeSet<PathBuf>,
    /// The builds whose data has been taken.
    with_data: BTreeSet<String>,
}

impl<'a> Choice<'a> {
    pub fn make(
        client: &'a Client,
        builds: Vec<Build>,
        sources: &BTreeMap<String, Source>,
        lock: &Lock,
    ) -> Result<Self> {
        let solution = builds.into_iter().map(|build| (build.name.clone(), build)).collect();
        let (unpacked, used, packages, lacking, files, settled, with_data) = Default::default();
        let mut choice = Self {
            client,
            solution,
            unpacked,
            used,
            packages,
            sources: BTreeSet::new(),
            lacking,
            files,
            settled,
            with_data,
        };
        let of_r = OF_R.into_iter().filter(|name| *name != "tcltk").map(String::from);
        let mut names: Vec<_> = lock.requested.keys().cloned().chain(of_r).collect();
        while !names.is_empty() {
            names = choice.take_packages(names, sources)?;
        }
        choice.lacking.retain(|(name, _)| lock.installed.iter().all(|by_hand| by_hand.name != *name));
        if !choice.lacking.is_empty() {
            return Ok(choice);
        }
        choice.take_builds(&["tzdata".into(), "libblas".into(), "liblapack".into()])?;
        choice.take_data("tzdata")?;
        let mut contents = Vec::new();
        for package in choice.packages.values() {
            let found = files::walk(&package.folder)?.into_iter();
            contents.extend(found.map(|file| (package.build.clone(), file)));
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
        self.used.extend(names.iter().cloned());
        self.unpack(names)
    }

    fn unpack(&mut self, names: &[String]) -> Result<()> {
        let names: BTreeSet<_> = names.iter().filter(|name| !self.unpacked.contains_key(*name)).cloned().collect();
        let find = |name: &String| self.solution.get(name).cloned().ok_or(format!("the lock file lacks {name}"));
        if !names.is_empty() {
            let folders = self.client.fetch(names.iter().map(find).collect::<Result<_, _>>()?)?;
            self.unpacked.extend(names.into_iter().zip(folders));
        }
        Ok(())
    }

    /// The build that should hold an R package.
    fn build_for(&self, package: &str) -> Option<String> {
        let name = if is_of_r(package) { "base".into() } else { package.to_lowercase() };
        NAME_STARTS.iter().map(|start| format!("{start}{name}")).find(|name| self.solution.contains_key(name))
    }

    /// Gives the packages that these need.
    fn take_packages(&mut self, mut names: Vec<String>, sources: &BTreeMap<String, Source>) -> Result<Vec<String>> {
        names.retain(|name| name != "base" && !self.packages.contains_key(&name.to_lowercase()));
        let (compiled, built): (Vec<_>, Vec<_>) =
            names.into_iter().partition(|it| sources.contains_key(&it.to_lowercase()));
        let mut next = Vec::new();
        for key in compiled.iter().map(|name| name.to_lowercase()) {
            if self.sources.insert(key.clone()) {
                next.extend(sources[&key].needs().into_iter().map(|need| need.name));
            }
        }
        self.take_builds(&built.iter().filter_map(|name| self.build_for(name)).collect::<Vec<_>>())?;
        for name in built {
            let Some(build) = self.build_for(&name) else {
                self.lacking.insert((name, None));
                continue;
            };
            let folders = files::list(&self.folder_of(&build).join("lib/R/library"))?;
            let is_it = |folder: &PathBuf| folder.file_name().is_some_and(|own| own.eq_ignore_ascii_case(&name));
            let Some(folder) = folders.into_iter().find(is_it) else {
                self.lacking.insert((name, Some(build)));
                continue;
            };
            let description = Description::read(&folder).map_err(|cause| cause.to_string())?;
            let version = description.field("Version").unwrap_or_default().to_owned();
            let needs = Named::listed_in(&description, &["Depends", "Imports"]);
            next.extend(needs.iter().map(|need| need.name.clone()));
            let own = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
            self.packages.insert(name.to_lowercase(), Package { name: own, version, needs, folder, build });
        }
        Ok(next)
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
            self.unpack(std::slice::from_ref(&build))?;
            if self.folder_of(&build).join(&place).symlink_metadata().is_ok() {
                self.files.insert(place.clone(), build.clone());
                self.take_needs_of(&place, &build)?;
                return self.take_data(&build);
            }
        }
        if !is_implied {
            eprintln!("warning: {asker} needs {name}, which the system must provide");
        }
        self.settled.insert(place);
        Ok(())
    }

    /// Takes what a build's libraries may read, which may be in a build of its own.
    fn take_data(&mut self, build: &str) -> Result<()> {
        if !self.with_data.insert(build.to_owned()) {
            return Ok(());
        }
        self.take_builds(&[build.to_owned()])?;
        let folder = self.folder_of(build).to_owned();
        let all = files::walk(&folder)?;
        let places = all.iter().filter_map(|file| file.strip_prefix(&folder).ok());
        let data: Vec<_> = places.filter(|place| is_data(place) && !self.files.contains_key(*place)).collect();
        self.files.extend(data.iter().map(|place| (place.to_path_buf(), build.to_owned())));
        for place in data.into_iter().filter(|place| place.starts_with("lib")) {
            self.take_needs_of(place, build)?;
        }
        let mut others = self.solution[build].depends.clone();
        others.retain(|name| self.solution.get(name).is_some_and(|other| is_only_data(&other.depends)));
        others.iter().try_for_each(|other| self.take_data(other))
    }

    /// No index says which build has a file, but its name is usually like the file's.
    fn likeliest_first(&self, need: &Need, asker: &str) -> Vec<String> {
        let asker = &self.solution[if need.is_implied { "r-base" } else { asker }];
        let stem = |name: &str| name.trim_start_matches("lib").split('.').next().unwrap_or_default().to_lowercase();
        let rank = |build: &&Build| {
            let likeness = strsim::jaro_winkler(&stem(&need.name), &stem(&build.name));
            let is_near = asker.depends.contains(&build.name);
            let score = (100.0 * likeness) as i32 + 30 * i32::from(is_near);
            (!self.unpacked.contains_key(&*build.name), !(is_near && build.size < TINY), -score)
        };
        let is_possible = |build: &&Build| {
            let may_have_it = !need.is_implied || asker.depends.contains(&build.name);
            !NAME_STARTS.iter().any(|start| build.name.starts_with(start))
                && (may_have_it || self.unpacked.contains_key(&*build.name))
        };
        let mut builds: Vec<_> = self.solution.values().filter(is_possible).collect();
        builds.sort_by_cached_key(rank);
        builds.into_iter().map(|build| build.name.clone()).collect()
    }
}
