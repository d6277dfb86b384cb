//! Moving a package's files about.

use crate::command::{Result, about};
use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// A folder's entries in the C locale's order, or none if there is no such folder.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = about(folder, entries)?;
    paths.sort();
    Ok(paths)
}

/// Copies a file or a folder, keeping the times that make goes by, and leaving the copy writable.
pub fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    let original = about(from, fs::metadata(from))?;
    if original.is_dir() {
        about(to, fs::create_dir_all(to))?;
        let entries = list(from)?;
        let mut names = entries.iter().filter_map(|entry| entry.file_name()).filter(|name| *name != ".git");
        return names.try_for_each(|name| copy_tree(&from.join(name), &to.join(name)));
    }
    about(from, fs::copy(from, to))?;
    fs::set_permissions(to, fs::Permissions::from_mode(original.permissions().mode() & 0o777 | 0o600))?;
    about(to, fs::File::open(to)?.set_modified(original.modified()?))
}

/// The files under a folder, with links among them.
pub fn walk(path: &Path) -> Result<Vec<PathBuf>> {
    let below = |entry: PathBuf| if entry.is_dir() && !entry.is_symlink() { walk(&entry) } else { Ok(vec![entry]) };
    Ok(list(path)?.into_iter().map(below).collect::<Result<Vec<_>>>()?.concat())
}

/// Copies what `is_wanted` accepts of a file or a folder. A link stays a link.
pub fn copy_some(from: &Path, to: &Path, is_wanted: &dyn Fn(&Path) -> bool) -> Result<()> {
    if let Ok(target) = from.read_link() {
        return about(to, std::os::unix::fs::symlink(target, to));
    } else if !from.is_dir() {
        return copy_tree(from, to);
    }
    about(to, fs::create_dir_all(to))?;
    let mut wanted = list(from)?.into_iter().filter(|entry| is_wanted(entry));
    wanted.try_for_each(|entry| copy_some(&entry, &to.join(entry.strip_prefix(from)?), is_wanted))
}

/// Removes a file, a link or a folder, if it is there.
pub fn remove(path: &Path) -> Result<()> {
    match path.symlink_metadata() {
        Ok(found) => about(path, if found.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }),
        Err(_) => Ok(()),
    }
}

/// Whether a file or a link under `folder` holds `path`.
pub fn mentions(folder: &Path, path: &Path) -> Result<bool> {
    walk(folder)?.iter().try_fold(false, |found, file| match file.read_link() {
        Ok(target) => Ok(found || target.starts_with(path)),
        _ => Ok(found || memchr::memmem::find(&about(file, fs::read(file))?, path.as_os_str().as_bytes()).is_some()),
    })
}

/// Building writes into the package's folders, so none of them may lead outside `root`.
pub fn refuse_outward_links(folder: &Path, root: &Path) -> Result<()> {
    for entry in list(folder)? {
        if !entry.is_symlink() {
            refuse_outward_links(&entry, root)?;
        } else if !entry.canonicalize().is_ok_and(|target| target.starts_with(root)) {
            let name = entry.strip_prefix(root).unwrap_or(&entry).display();
            return Err(format!("the link {name} leads to nothing inside the tarball").into());
        }
    }
    Ok(())
}

/// Puts `new` at `target` in one step. Whatever was there is left at `new`.
pub fn replace(new: &Path, target: &Path) -> io::Result<()> {
    if !target.exists() {
        return fs::rename(new, target);
    }
    let (from, to) = (CString::new(new.as_os_str().as_bytes())?, CString::new(target.as_os_str().as_bytes())?);
    // SAFETY: both are C strings.
    if unsafe { libc::renameat2(libc::AT_FDCWD, from.as_ptr(), libc::AT_FDCWD, to.as_ptr(), libc::RENAME_EXCHANGE) }
        == 0
    {
        return Ok(());
    }
    // Network file systems cannot exchange.
    let aside = new.with_file_name(".previous");
    fs::rename(target, &aside)?;
    fs::rename(new, target).or_else(|cause| fs::rename(&aside, target).and(Err(cause)))
}
