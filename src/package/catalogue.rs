//! Library folders, and what is known of an installed package before it is loaded.

use super::Directives;
use super::description::Description;
use super::release::Defaults;
use crate::dylib::blas::SystemBlas;
use crate::dylib::{placeholders, prefix_of};
use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::Sexp;
use crate::native;
use crate::os::Stamp;
use crate::package::PackageState;
use crate::processor::names::{VENDOR, platform};
use crate::release::Release;
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// Where Debian, Fedora and builds from source keep packages.
const SYSTEM_FOLDERS: [&str; 7] = [
    "/usr/local/lib/R/site-library",
    "/usr/lib/R/site-library",
    "/usr/lib/R/library",
    "/usr/lib64/R/library",
    "/usr/share/R/library",
    "/usr/local/lib/R/library",
    "/usr/local/lib64/R/library",
];

/// The packages that come with GNU R itself.
#[rustfmt::skip]
pub const OF_R: [&str; 14] = [
    "base", "compiler", "datasets", "graphics", "grDevices", "grid", "methods", "parallel", "splines", "stats",
    "stats4", "tcltk", "tools", "utils",
];

/// The prefix that `rsub get` keeps inside a library.
pub const GOTTEN: &str = ".rsub/current";

#[derive(Default)]
pub struct Catalogue {
    folders: RefCell<Option<Vec<PathBuf>>>,
    pub(super) defaults: RefCell<Defaults>,
    /// The installed folders that a host has given with its linked code.
    linked: RefCell<BTreeMap<String, Rc<Installed>>>,
    /// The prefixes that packages have been found in.
    prefixes: RefCell<BTreeSet<PathBuf>>,
    packages: RefCell<BTreeMap<PathBuf, Rc<Installed>>>,
}

/// `.libPaths()`.
pub fn library_folders(rt: &Runtime) -> Vec<PathBuf> {
    let known = PackageState::of(rt).catalogue.folders.borrow().clone();
    known.unwrap_or_else(|| {
        let listed =
            |name| std::env::split_paths(&native::process(rt).variable(name).unwrap_or_default()).collect::<Vec<_>>();
        let [first, mut user, site] = ["R_LIBS", "R_LIBS_USER", "R_LIBS_SITE"].map(listed);
        let home = native::process(rt).variable("HOME").map(PathBuf::from);
        // Its name has the release of R, which the packages in the other folders decide.
        if let Some(home) = home.filter(|home| user.iter().all(|folder| folder == "") && home.join("R").is_dir()) {
            set_library_folders(rt, first.iter().chain(&site).cloned());
            let asked = native::process(rt).variable("RSUB_R_VERSION");
            let release = super::find_release(rt, asked.as_ref().and_then(|asked| asked.to_str()));
            user = release.iter().flat_map(|&release| user_folders(&home, release)).collect();
        }
        set_library_folders(rt, [first, user, site].into_iter().flatten())
    })
}

/// Where `install.packages` puts a user's packages, under the names that builds of GNU R have for this platform.
fn user_folders(home: &Path, release: Release) -> [PathBuf; 3] {
    [VENDOR, "conda", "redhat"]
        .map(|vendor| home.join(format!("R/{}-library/{}.{}", platform(vendor), release.major, release.minor)))
}

/// A folder such as `lib` in each prefix that packages come from, other than the system's.
pub fn prefix_folders(rt: &Runtime, name: &str) -> Vec<PathBuf> {
    let libraries = library_folders(rt);
    let prefix = |folder: &PathBuf| Some(folder.join(GOTTEN)).filter(|at| at.exists()).or_else(|| prefix_of(folder));
    libraries.iter().filter_map(prefix).map(|prefix| prefix.join(name)).collect()
}

/// Where `rsub get` puts a user's packages.
pub fn own_library_folder(rt: &Runtime) -> Option<PathBuf> {
    let variable = |name| native::process(rt).variable(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    Some(variable("XDG_DATA_HOME").or_else(|| Some(variable("HOME")?.join(".local/share")))?.join("rsub/library"))
}

/// What to do about a condition, if it says that a package is not installed. Programs match on the message itself.
pub fn advice(rt: &Runtime, condition: Sexp) -> Option<String> {
    let message = rt.message_of(condition);
    let name = message.split_once("there is no package called \u{2018}")?.1.split_once('\u{2019}')?.0;
    let own = own_library_folder(rt).and_then(|own| own.canonicalize().ok());
    let gotten = library_folders(rt).into_iter().find(|folder| folder.join(GOTTEN).exists());
    let option = gotten.filter(|folder| Some(folder) != own.as_ref()).map(|at| format!(" --library {}", at.display()));
    let command = format!("`rsub get {name}{}` fetches it", option.unwrap_or_default());
    Some(match PackageState::of(rt).catalogue.defaults.borrow().explain(name) {
        Some(reason) => format!("{reason}; {command} for that release"),
        None => command,
    })
}

/// The BLAS that goes with the packages.
pub fn blas(rt: &Runtime) -> Result<&'static SystemBlas> {
    SystemBlas::get(|| prefix_folders(rt, "lib"))
}

/// Searches those of `first` that exist, then a bundle's packages, those of `rsub get`, and the system's folders.
/// Any of the last three that is for another release of R is left out.
pub fn set_library_folders(rt: &Runtime, first: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let existing = |folders: &mut dyn Iterator<Item = PathBuf>| -> Vec<_> {
        folders.filter_map(|folder| folder.canonicalize().ok()).filter(|folder| folder.is_dir()).collect()
    };
    let bundled = crate::dylib::own_folder().map(|own| own.with_file_name("R/library"));
    let bundled = bundled.filter(|folder| !SYSTEM_FOLDERS.iter().any(|usual| folder == Path::new(usual)));
    let groups = [
        existing(&mut bundled.into_iter()),
        existing(&mut own_library_folder(rt).into_iter()),
        existing(&mut SYSTEM_FOLDERS.into_iter().map(PathBuf::from)),
    ];
    let folders = super::release::choose_folders(rt, existing(&mut first.into_iter()), groups);
    PackageState::of(rt).catalogue.folders.replace(Some(folders.clone()));
    *crate::os::lock(&rt.libraries.scope.prefix_libraries) = prefix_folders(rt, "lib");
    folders
}

/// Makes `folder` the only place of the package `name`.
pub fn set_linked_folder(rt: &Runtime, name: &str, folder: &Path) -> Result<()> {
    let package = Installed::at(rt, &folder.canonicalize().map_err(|cause| error!("{}: {cause}", folder.display()))?)?;
    if package.name != name {
        bail!("{} holds the package '{}', not '{name}'", folder.display(), package.name);
    }
    PackageState::of(rt).catalogue.linked.borrow_mut().insert(name.to_owned(), package);
    Ok(())
}

pub fn linked_folder(rt: &Runtime, name: &str) -> Option<Rc<Installed>> {
    PackageState::of(rt).catalogue.linked.borrow().get(name).cloned()
}

/// Some of a prefix's files hold its path.
fn follow_move(rt: &Runtime, prefix: PathBuf) -> Result<()> {
    if PackageState::of(rt).catalogue.prefixes.borrow_mut().insert(prefix.clone())
        && let Err(cause) = placeholders::follow_move(&prefix)
    {
        let advice = "load one of its packages once with the right to write there";
        let message =
            format!("{} has moved, and a file still names its old place ({cause}); {advice}", prefix.display());
        rt.warning(&message, Sexp::NIL)?;
    }
    Ok(())
}

pub struct Installed {
    pub name: String,
    pub folder: PathBuf,
    pub description: Description,
    /// That of its `DESCRIPTION`.
    stamp: Option<Stamp>,
    directives: OnceCell<Directives>,
    /// Set once its S3 methods have been registered as promises.
    pub(super) is_announced: std::cell::Cell<bool>,
}

impl Installed {
    /// The package `name` in the first of `folders` that has it. Without those, it is the one that was imported or
    /// attached, or else is in the library folders.
    pub fn find(rt: &Runtime, name: &str, folders: Option<Vec<PathBuf>>) -> Result<Option<Rc<Self>>> {
        if let Some(linked) = linked_folder(rt, name) {
            return Ok(Some(linked));
        } else if folders.is_none()
            && let Some(announced) = Self::announced(rt, |package| package.name == name)
        {
            return Ok(Some(announced));
        }
        let mut candidates = folders.unwrap_or_else(|| library_folders(rt)).into_iter().map(|folder| folder.join(name));
        let is_package =
            |folder: &PathBuf| !name.is_empty() && !name.contains('/') && folder.join("DESCRIPTION").is_file();
        let found = candidates
            .find(|folder| is_package(folder) && PackageState::of(rt).catalogue.defaults.borrow().admit(folder));
        found.map(|folder| Self::at(rt, &folder)).transpose()
    }

    /// A package that this one needs: in the library folders, or else beside it.
    pub(super) fn dependency(&self, rt: &Runtime, name: &str) -> Result<Rc<Self>> {
        let beside = || Self::require(rt, name, Some(self.folder.parent().map(Path::to_owned).into_iter().collect()));
        Self::find(rt, name, None)?.map_or_else(beside, Ok)
    }

    pub fn require(rt: &Runtime, name: &str, folders: Option<Vec<PathBuf>>) -> Result<Rc<Self>> {
        let message = || format!("there is no package called \u{2018}{name}\u{2019}");
        Self::find(rt, name, folders)?.ok_or_else(|| crate::guard::Error::classed(&["packageNotFoundError"], message()))
    }

    /// A package that is imported or attached, though perhaps not loaded yet.
    pub(super) fn announced(rt: &Runtime, is_wanted: impl Fn(&Self) -> bool) -> Option<Rc<Self>> {
        let catalogue = &PackageState::of(rt).catalogue;
        catalogue.packages.borrow().values().find(|package| package.is_announced.get() && is_wanted(package)).cloned()
    }

    /// Whether directives that have been read export this S4 class, or have a pattern that only loading can match.
    pub(super) fn exports_class(&self, class: &str, is_loaded: bool) -> bool {
        self.directives.get().is_some_and(|directives| {
            !directives.export_class_patterns.is_empty() && !is_loaded
                || directives.export_classes.iter().any(|name| name.name() == class)
        })
    }

    fn at(rt: &Runtime, folder: &Path) -> Result<Rc<Self>> {
        let catalogue = &PackageState::of(rt).catalogue;
        let stamp = folder.join("DESCRIPTION").metadata().ok().map(|found| Stamp::of(&found));
        // What is known of a package that has been installed anew holds only while the old one is in use.
        let is_current = |package: &&Rc<Self>| package.stamp == stamp || package.is_announced.get();
        if let Some(package) = catalogue.packages.borrow().get(folder).filter(is_current) {
            return Ok(package.clone());
        }
        if let Some(prefix) = folder.canonicalize().ok().and_then(|folder| prefix_of(folder.parent()?)) {
            follow_move(rt, prefix)?;
        }
        let description = Description::read(folder)?;
        let name = description
            .field("Package")
            .ok_or_else(|| error!("{}/DESCRIPTION has no Package field", folder.display()))?
            .to_owned();
        let package = Rc::new(Self {
            name,
            folder: folder.to_owned(),
            description,
            stamp,
            directives: OnceCell::new(),
            is_announced: false.into(),
        });
        catalogue.packages.borrow_mut().insert(folder.to_owned(), package.clone());
        Ok(package)
    }

    pub fn directives(&self, rt: &Runtime) -> Result<&Directives> {
        if let Some(directives) = self.directives.get() {
            return Ok(directives);
        }
        let path = self.folder.join("NAMESPACE");
        let text = if path.exists() { self.description.read_text(&path)? } else { String::new() };
        let directives = Directives::parse(rt, &text, &path.to_string_lossy())?;
        Ok(self.directives.get_or_init(|| directives))
    }

    /// Whether it is one of GNU R's own packages, whose libraries may use that runtime's internals.
    pub(super) fn is_part_of_r(&self) -> bool {
        self.description.field("Priority") == Some("base")
    }
}
