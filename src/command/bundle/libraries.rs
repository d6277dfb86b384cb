//! Copying files into a bundle, and then the shared libraries that they need.

use super::prefix::Prefix;
use crate::command::install::files;
use crate::command::{Need, Placeholders, Result, about, needs, without_debugging};
use crate::processor::names::LOADER;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

/// rsub itself is linked to it, so the system's is loaded before any folder of the bundle is known.
const UNWINDER: &str = "libgcc_s.so.1";
const LOCALE: &str = "/usr/lib/locale/C.utf8";

pub struct Libraries<'a> {
    root: &'a Path,
    /// Where the packages' own prefixes keep libraries. These are at least as new as the system's.
    preferred: Vec<PathBuf>,
    prefixes: Vec<Prefix>,
    placeholders: Placeholders,
    has_system: bool,
    /// Each with the run path of the file that needs it.
    pending: VecDeque<(Need, Vec<PathBuf>)>,
    /// The place in the bundle of each ELF file that has been copied, by its real path.
    places: BTreeMap<PathBuf, PathBuf>,
}

impl<'a> Libraries<'a> {
    pub fn new(root: &'a Path, prefixes: &[PathBuf], has_system: bool) -> Result<Self> {
        let preferred = prefixes.iter().map(|prefix| prefix.join("lib")).collect();
        let prefixes = prefixes.iter().map(|folder| Prefix::read(folder)).collect::<Result<_>>()?;
        let (placeholders, pending, places) = Default::default();
        Ok(Self { root, preferred, prefixes, placeholders, has_system, pending, places })
    }

    pub fn want(&mut self, need: Need) {
        self.pending.push_back((need, Vec::new()));
    }

    /// `place` is relative to the bundle. A library of a prefix brings its data.
    pub fn copy(&mut self, file: &Path, place: &Path) -> Result<()> {
        let real = about(file, file.canonicalize())?;
        let Some(prefix) = self.prefixes.iter_mut().find(|prefix| real.starts_with(&prefix.folder)) else {
            return self.copy_alone(file, place);
        };
        let (folder, inner) = (prefix.folder.clone(), real.strip_prefix(&prefix.folder)?);
        let data = if inner.parent() == Some("lib".as_ref()) { prefix.take_data(inner) } else { Vec::new() };
        let (marked, source) = prefix.marked(inner)?.unzip();
        self.placeholders.0.extend(marked.map(|marked| (place.to_owned(), marked)));
        self.copy_alone(source.as_deref().unwrap_or(file), place)?;
        data.iter().try_for_each(|place| self.copy(&folder.join(place), place))
    }

    fn copy_alone(&mut self, file: &Path, place: &Path) -> Result<()> {
        let to = self.root.join(place);
        fs::create_dir_all(to.with_file_name(""))?;
        let Some((needs, run_path)) = needs(file) else { return files::copy_tree(file, &to) };
        let bytes = about(file, fs::read(file))?;
        about(&to, fs::write(&to, without_debugging(&bytes).unwrap_or(bytes)))?;
        fs::set_permissions(&to, fs::Permissions::from_mode(0o755))?;
        self.places.insert(file.canonicalize()?, place.to_owned());
        self.pending.extend(needs.into_iter().map(|need| (need, run_path.clone())));
        Ok(())
    }

    /// Copies all that is needed, for a bundle that will be at `location`. Gives the original of every ELF file in it.
    pub fn complete(mut self, location: &Path) -> Result<Vec<PathBuf>> {
        if self.has_system {
            self.copy_system()?;
        }
        // It supplies what an older one of the system lacks.
        if let Some(own) = self.preferred.iter().map(|folder| folder.join(UNWINDER)).find(|file| file.is_file()) {
            self.place(&own, &Path::new("lib").join(UNWINDER))?;
        }
        let mut done = BTreeSet::new();
        while let Some((need, run_path)) = self.pending.pop_front() {
            let is_of_system = need.is_of_glibc() || need.name == UNWINDER;
            if done.contains(&need.name) || is_of_system && !self.has_system {
                continue;
            }
            let folders = if is_of_system { Vec::new() } else { [self.preferred.clone(), run_path].concat() };
            match need.locate(&folders) {
                // The loader looks for these where this system has them.
                Some(file) if is_of_system => self.place(&file, file.strip_prefix("/")?)?,
                Some(file) => {
                    self.place(&file, &Path::new("lib").join(need.name.rsplit('/').next().unwrap_or_default()))?
                }
                None if need.is_implied => continue,
                None => return Err(format!("the library {} is needed, and cannot be found", need.name).into()),
            }
            done.insert(need.name);
        }
        about(location, self.placeholders.install(self.root, location))?;
        Ok(self.places.into_keys().collect())
    }

    /// A package's link to one of its prefix's libraries stays a link, since the library must lie beside the others.
    pub fn copy_or_link(&mut self, file: &Path, place: &Path) -> Result<()> {
        let real = file.canonicalize()?;
        if self.preferred.iter().any(|folder| real.parent() == Some(folder)) {
            self.place(&real, &Path::new("lib").join(real.file_name().unwrap_or_default()))?;
            return self.place(&real, place);
        }
        self.copy(file, place)
    }

    /// A file that is in the bundle already gets a link, so that it is loaded only once.
    fn place(&mut self, file: &Path, place: &Path) -> Result<()> {
        let Some(first) = self.places.get(&file.canonicalize()?) else { return self.copy(file, place) };
        if first != place && self.root.join(place).symlink_metadata().is_err() {
            let up: PathBuf = place.components().skip(1).map(|_| "..").collect();
            fs::create_dir_all(self.root.join(place).with_file_name(""))?;
            symlink(up.join(first), self.root.join(place))?;
        }
        Ok(())
    }

    /// What glibc opens by path: the loader, the locale and the converters between encodings.
    fn copy_system(&mut self) -> Result<()> {
        self.copy(LOADER.as_ref(), LOADER[1..].as_ref())?;
        let libc = Need::named("libc.so.6").locate(&[]).ok_or("the C library cannot be found")?;
        let converters =
            Path::new("/usr").join(libc.strip_prefix("/usr").or(libc.strip_prefix("/"))?).with_file_name("gconv");
        for folder in [Path::new(LOCALE), &converters].into_iter().filter(|folder| folder.is_dir()) {
            files::copy_tree(folder, &self.root.join(folder.strip_prefix("/")?))?;
        }
        for folder in ["dev", "proc", "tmp"] {
            fs::create_dir(self.root.join(folder))?;
        }
        Ok(fs::set_permissions(self.root.join("tmp"), fs::Permissions::from_mode(0o1777))?)
    }
}
