//! The libraries that come with packages, such as a prefix's `libstdc++` and GDAL. All runtimes share them.
//!
//! The original file is loaded where that will do. Otherwise it is a copy. Beside a host or a rival that has no soname,
//! and those that need it ask for it by path. So a process can hold two versions of a library.

use super::borrowed_code::BorrowedCode;
use super::dependencies::run_path;
use super::elf::{Image, Tables};
use super::handle::{Handle, load, path_of, resident};
use super::host::{self, Shield};
use super::placeholders::Placeholder;
use super::private_copy::PrivateCopy;
use super::redirect::Caller;
use super::search::{count_versions, system_file};
use super::{Dependencies, Library, Linking, Scope};
use crate::guard::Result;
use crate::os::{Tenure, lock};
use object::elf::{DT_SONAME, DT_VERDEFNUM};
use std::cell::RefCell;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

/// They are never unloaded: OpenMP's and BLAS's threads would be left without their code.
pub const FLAGS: i32 = libc::RTLD_LAZY | libc::RTLD_NODELETE;

/// A device, an inode and a time of change. A path is not enough, since links lead to it and updates reuse it.
type FileId = (u64, u64, i64);

struct Opened {
    id: FileId,
    original: PathBuf,
    mapped: PathBuf,
}

static OPENED: Mutex<Vec<Opened>> = Mutex::new(Vec::new());

/// Held while a library and all that it needs are loaded, so that two threads do not each make a copy.
static TURN: Mutex<()> = Mutex::new(());

thread_local! {
    /// The libraries that this thread is loading, from the outermost.
    static BEGUN: RefCell<Vec<FileId>> = const { RefCell::new(Vec::new()) };
}

/// A library with no run path of its own may count on `inherited`, that of the one that needs it.
pub fn open(file: &Path, inherited: &[PathBuf]) -> Result<Handle> {
    let failed = |cause| error!("{}: {cause}", file.display());
    let about = file.metadata().map_err(failed)?;
    let id = (about.dev(), about.ino(), about.mtime());
    let _turn = BEGUN.with_borrow(Vec::is_empty).then(|| lock(&TURN));
    let known = lock(&OPENED).iter().find(|opened| opened.id == id).map(|opened| opened.mapped.clone());
    if let Some(mapped) = known {
        return load(&mapped, FLAGS);
    }
    // Libraries find their data by taking their own path apart.
    let folder = std::path::absolute(file).and_then(|file| file.with_file_name("").canonicalize()).map_err(failed)?;
    let file = &folder.join(file.file_name().unwrap_or_default());
    if BEGUN.with_borrow(|begun| begun.contains(&id)) {
        // Only the loader can load libraries that need each other.
        return load(file, FLAGS);
    }
    BEGUN.with_borrow_mut(|begun| begun.push(id));
    let library = link(file, inherited).map_err(|cause| error!("{}: {cause}", file.display()));
    BEGUN.with_borrow_mut(Vec::pop);
    let mapped = Box::leak(Box::new(library?)).path();
    lock(&OPENED).push(Opened { id, original: file.to_owned(), mapped: mapped.clone() });
    load(&mapped, FLAGS)
}

fn link(file: &Path, inherited: &[PathBuf]) -> Result<Library> {
    let placeholder = Placeholder::in_library(file)?;
    if placeholder.is_none() && resident(file).is_some() {
        return load(file, FLAGS).map(Library::of);
    }
    let image = Image::open(file)?;
    let tables = image.tables()?;
    let mut folders = run_path(file, &tables);
    folders.extend(inherited.iter().filter(|folder| !folders.contains(folder)).cloned().collect::<Vec<_>>());
    let dependencies = Dependencies::load_from(folders, file, &tables, None).complete()?;
    let shield = Shield::of(&tables, &dependencies);
    let has_rival = has_rival(file, &tables);
    if !(dependencies.need_a_copy || shield.is_needed || placeholder.is_some() || has_rival) {
        return load(file, FLAGS).map(Library::of);
    }
    let code = BorrowedCode::of(&image, &tables)?;
    let mut copy = PrivateCopy::lean(&image, &code, &tables, &dependencies.renamed)?;
    copy.isolate(&tables, Linking::default());
    // While it has its name, the libraries that need it can be loaded as they are.
    if has_rival || host::is_present() {
        copy.drop_soname(&tables);
    }
    copy.shield(&shield);
    placeholder.map_or(Ok(()), |placeholder| copy.fill_in(&image, &placeholder))?;
    // It belongs to no runtime, so it uses the process's own environment and working folder.
    let scope = Arc::<Scope>::default();
    scope.process.hold(Tenure::Process);
    let caller = Caller::new(&scope, &copy, &image, &tables, &dependencies.folders);
    Library::of_shared_copy(copy, code, &tables, caller)
}

/// Whether another library has its soname, or a host that asks for the system's later could be given an older one.
fn has_rival(file: &Path, tables: &Tables) -> bool {
    let Some(soname) = tables.texts(DT_SONAME).next().map(Path::new) else { return false };
    let is_as_new = |other: &Path| tables.value(DT_VERDEFNUM).is_some_and(|count| count >= count_versions(other));
    let is_preferred = |other: PathBuf| other.canonicalize().ok() != file.canonicalize().ok() && !is_as_new(&other);
    resident(soname).is_some() && resident(file).is_none()
        || host::is_present() && system_file(soname).is_some_and(is_preferred)
}

/// Whether the library is a copy, or was opened here.
pub fn is_ours(library: &Handle) -> bool {
    let path = path_of(library);
    path.starts_with("/proc") || lock(&OPENED).iter().any(|opened| opened.mapped == path)
}

/// The file that a library was loaded or copied from.
pub fn original_of(library: &Handle) -> PathBuf {
    let path = path_of(library);
    lock(&OPENED).iter().find(|opened| opened.mapped == path).map_or(path, |opened| opened.original.clone())
}
