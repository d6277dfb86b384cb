//! Choosing the release of R to follow, and keeping to packages that were built for it.

use super::{Description, Installed, loaded, namespace_info};
use crate::eval::Runtime;
use crate::guard::Result;
use crate::native;
use crate::package::PackageState;
use crate::release::Release;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The folders that are searched though the user has not named them. A release here has two numbers, as in `4.5`.
#[derive(Default)]
pub struct Defaults {
    /// That of the `stats` in use. It is not looked up while all packages come from one place.
    release: Option<String>,
    searched: Vec<PathBuf>,
    /// Those of the searched that came with no `stats`, so that each package must tell its own release.
    loose: Vec<PathBuf>,
    /// Each with its release.
    left_out: Vec<(PathBuf, String)>,
}

impl Defaults {
    /// Whether the package in this folder may be used.
    pub(super) fn admit(&self, package: &Path) -> bool {
        let is_loose = self.loose.iter().any(|folder| package.parent() == Some(folder));
        !is_loose || self.release.is_none() || built_for(package).is_none_or(|built| Some(built) == self.release)
    }

    /// Why a package is not found, if it is installed.
    pub(super) fn explain(&self, name: &str) -> Option<String> {
        let refused = self.loose.iter().filter_map(|folder| Some((folder.clone(), built_for(&folder.join(name))?)));
        let (folder, other) = self.left_out.iter().cloned().chain(refused).find(|at| at.0.join(name).exists())?;
        let release = self.release.as_ref().filter(|release| **release != other)?;
        Some(format!("the one in {} is for R {other}, and the packages in use are for R {release}", folder.display()))
    }
}

fn first_two_numbers(version: &str) -> String {
    version.split(['.', ';']).take(2).collect::<Vec<_>>().join(".")
}

fn built_for(package: &Path) -> Option<String> {
    Some(first_two_numbers(Description::read(package).ok()?.field("Built")?.strip_prefix("R ")?))
}

/// The release of the first `stats` in these folders.
fn release_in(folders: &[PathBuf]) -> Option<String> {
    let stats = folders.iter().find_map(|folder| Description::read(&folder.join("stats")).ok())?;
    stats.field("Version").map(first_two_numbers)
}

/// The folders to search: the `named` ones, and then each of the `groups` whose packages go with those.
///
/// The folders of a group belong to one installation of R. Its packages may have been built by an earlier release, as
/// Debian's are, so its `stats` speaks for them.
pub(super) fn choose_folders(rt: &Runtime, named: Vec<PathBuf>, groups: [Vec<PathBuf>; 3]) -> Vec<PathBuf> {
    // `.libPaths(c(new, .libPaths()))` names only the new one.
    let before = PackageState::of(rt).catalogue.defaults.take().searched;
    let chosen: Vec<_> = named.iter().filter(|folder| !before.contains(folder)).cloned().collect();
    let groups: Vec<_> = groups.into_iter().filter(|group| !group.is_empty()).collect();
    let has_choice = groups.len() + usize::from(!chosen.is_empty()) > 1 && !groups.is_empty();
    let releases: Vec<_> = groups.iter().map(|group| has_choice.then(|| release_in(group)).flatten()).collect();
    let mut defaults = Defaults::default();
    if has_choice {
        let in_use = library_of_loaded_stats(rt).and_then(|library| release_in(&[library]));
        let offered: Vec<_> = releases.iter().flatten().cloned().collect();
        defaults.release = in_use.or_else(|| release_in(&chosen)).or_else(|| prefer(rt, offered, &chosen));
    }
    for (group, release) in groups.into_iter().zip(releases) {
        let unnamed = group.into_iter().filter(|folder| !chosen.contains(folder));
        match release {
            Some(other) if Some(&other) != defaults.release.as_ref() => {
                defaults.left_out.extend(unnamed.map(|folder| (folder, other.clone())));
            }
            Some(_) => defaults.searched.extend(unnamed),
            None => {
                defaults.loose.extend(unnamed.clone());
                defaults.searched.extend(unnamed);
            }
        }
    }
    let mut folders = Vec::new();
    for folder in named.into_iter().chain(defaults.searched.clone()) {
        if !folders.contains(&folder) && defaults.left_out.iter().all(|(other, _)| *other != folder) {
            folders.push(folder);
        }
    }
    PackageState::of(rt).catalogue.defaults.replace(defaults);
    folders
}

/// Of the releases on offer, the one that is asked for, or that built the user's packages, or else the first.
fn prefer(rt: &Runtime, offered: Vec<String>, named: &[PathBuf]) -> Option<String> {
    let first = offered.first()?;
    if offered.iter().all(|release| release == first) {
        return Some(first.clone());
    }
    let asked = native::process(rt).variable("RSUB_R_VERSION").map(|asked| first_two_numbers(&asked.to_string_lossy()));
    let packages = named.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
    let mut wished = asked.into_iter().chain(packages.filter_map(|package| built_for(&package.path())));
    wished.find(|release| offered.contains(release)).or_else(|| Some(first.clone()))
}

fn library_of_loaded_stats(rt: &Runtime) -> Option<PathBuf> {
    let path = namespace_info(rt, loaded(rt, "stats")?, "path").non_nil()?;
    Some(Path::new(&*rt.heap.as_chars(path).text()).parent()?.to_owned())
}

/// The `stats` package that is loaded, or else the one that would be.
pub fn find_stats(rt: &Runtime) -> Result<Option<Rc<Installed>>> {
    Installed::find(rt, "stats", library_of_loaded_stats(rt).map(|library| vec![library]))
}

/// The release that is `asked` for, or else the one that built `stats`, or else the newest.
pub fn find_release(rt: &Runtime, asked: Option<&str>) -> Result<Release> {
    let unsupported = |source: String| error!("{source}, but rsub follows only R 4.2 to {}", Release::NEWEST);
    if let Some(asked) = asked.filter(|asked| !asked.is_empty()) {
        return Release::parse(asked).ok_or_else(|| unsupported(format!("RSUB_R_VERSION is '{asked}'")));
    }
    let Some(stats) = find_stats(rt)? else { return Ok(Release::NEWEST) };
    let version = stats.description.field("Version").unwrap_or_default();
    Release::parse(version).ok_or_else(|| unsupported(format!("{} is from R {version}", stats.folder.display())))
}
