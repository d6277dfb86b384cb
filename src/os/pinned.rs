//! A file that can still be read after it has been replaced or removed.

use std::cell::RefCell;
use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};

/// Which file a path led to, and in what state.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Stamp {
    file: (u64, u64),
    size: u64,
    modified: (i64, i64),
}

impl Stamp {
    pub fn of(found: &Metadata) -> Self {
        Self { file: (found.dev(), found.ino()), size: found.size(), modified: (found.mtime(), found.mtime_nsec()) }
    }
}

/// A mapping keeps the file, since a descriptor for each would use up the process's. It is read only as a last resort,
/// because its pages count as the process's memory, and fault if the file is cut short.
pub struct PinnedFile {
    pub path: PathBuf,
    pub stamp: Stamp,
    mapping: memmap2::Mmap,
}

impl PinnedFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        // SAFETY: the mapping is read only once the path no longer leads to the file, when no installer writes to it.
        let mapping = unsafe { memmap2::Mmap::map(&file) }?;
        Ok(Self { path: std::path::absolute(path)?, stamp: Stamp::of(&file.metadata()?), mapping })
    }

    /// Bytes of the file as it was when it was opened, or `None` if it has no such range.
    pub fn read(&self, offset: usize, length: usize, recent: &RecentFiles) -> io::Result<Option<Vec<u8>>> {
        let Some(pinned) = self.mapping.get(offset..).and_then(|rest| rest.get(..length)) else { return Ok(None) };
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(length)?;
        let opened = recent.take(self.stamp).map_or_else(|| File::open(&self.path), Ok);
        match opened.and_then(|file| Ok((Stamp::of(&file.metadata()?), file))) {
            Ok((stamp, file)) if stamp == self.stamp => {
                bytes.resize(length, 0);
                file.read_exact_at(&mut bytes, offset as u64)?;
                recent.add(stamp, file);
            }
            Ok((stamp, _)) if stamp.file == self.stamp.file => {
                return Err(io::Error::other("it was written over while in use"));
            }
            _ => bytes.extend_from_slice(pinned),
        }
        Ok(Some(bytes))
    }
}

/// The few files that were read last, still open, since opening one costs more than reading a little of it.
#[derive(Default)]
pub struct RecentFiles(RefCell<Vec<(Stamp, File)>>);

impl RecentFiles {
    const MOST: usize = 8;

    fn take(&self, stamp: Stamp) -> Option<File> {
        let mut files = self.0.borrow_mut();
        let position = files.iter().position(|(known, _)| *known == stamp)?;
        Some(files.remove(position).1)
    }

    fn add(&self, stamp: Stamp, file: File) {
        let mut files = self.0.borrow_mut();
        files.insert(0, (stamp, file));
        files.truncate(Self::MOST);
    }
}
