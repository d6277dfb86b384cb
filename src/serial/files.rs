//! RDS files, saved workspaces and lazy-load databases.

use crate::os::{PinnedFile, RecentFiles};
use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use libdeflater::Decompressor;

use super::compression::lzma2_reader;
use super::{Compression, Hooks, Source, decompressing, read_all, unserialize};
use crate::guard::{Error, Result};
use crate::heap::{Heap, Sexp, Type};

fn unreadable(path: &Path, error: impl std::fmt::Display) -> Error {
    error!("cannot read file '{}': {error}", path.display())
}

/// The object in an RDS file. The file is read whole, so its checksum is verified first.
pub fn read_rds(h: &Heap, path: &Path, hooks: &dyn Hooks) -> Result<Sexp> {
    // Inflating is slow where there is little room left.
    let mut bytes = Vec::with_capacity(1 << 14);
    let mut read = || {
        let mut contents = decompressing(BufReader::with_capacity(1 << 16, File::open(path)?))?;
        // A file of another kind is refused by its first bytes, however large it is.
        contents.by_ref().take(2).read_to_end(&mut bytes)?;
        let is_serialized = matches!(bytes[..], [b'X' | b'A' | b'B', b'\n' | b'\r']);
        if is_serialized { read_all(&mut contents, &mut bytes, &|| hooks.poll()) } else { Ok(()) }
    };
    read().map_err(|error| if let Error::Jump = error { error } else { unreadable(path, error) })?;
    unserialize(h, Source::Bytes(&bytes), hooks)
}

/// The named objects that `save` wrote, as a pairlist.
pub fn read_rda(h: &Heap, source: &mut dyn Read, hooks: &dyn Hooks) -> Result<Sexp> {
    let mut magic = [0; 5];
    let unknown = || error!("bad restore file magic number (file may be corrupted) -- no data loaded");
    source.read_exact(&mut magic).map_err(|_| unknown())?;
    let objects = match magic {
        [b'R', b'D', b'X' | b'A' | b'B', b'2' | b'3', b'\n'] => unserialize(h, Source::Stream(source), hooks)?,
        _ => super::old::read(h, &magic, source)?.ok_or_else(unknown)?,
    };
    if !matches!(objects.ty(), Type::Nil | Type::Pairlist)
        || objects.cells().any(|cell| cell.tag().ty() != Type::Symbol)
    {
        bail!("loaded data is not in pair list form");
    }
    Ok(objects)
}

/// The same from a file, which is read whole, so its checksum is verified first.
pub fn read_rda_file(h: &Heap, path: &Path, hooks: &dyn Hooks) -> Result<Sexp> {
    let mut bytes = Vec::new();
    let mut read = || decompressing(BufReader::new(File::open(path)?))?.read_to_end(&mut bytes);
    read().map_err(|error| unreadable(path, error))?;
    read_rda(h, &mut &bytes[..], hooks)
}

/// Puts `contents` at `path` in one step, so that a failure leaves any earlier file whole.
pub fn replace_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    replace_file_with(path, |file| file.write_all(contents))
}

/// The same for what `fill` writes. A file that a new one could not stand in for is written in place: a device, or one
/// with other names, another owner, or a folder that takes no new files.
pub fn replace_file_with(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|old| !old.is_file() || old.nlink() != 1) {
        return fill(&mut File::create(path)?);
    }
    let path = final_target(path)?;
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Made as any file is, since a temporary one would be private to its owner.
    let draft = tempfile::Builder::new().suffix(".part").make_in(folder, |name| File::create_new(name));
    let mut draft = match (draft, existing) {
        (draft, None) => draft?,
        (Ok(draft), Some(old)) if can_stand_in(&draft.as_file().metadata()?, &old) => {
            // A file that may not be written may not be replaced either.
            File::options().write(true).open(&path)?;
            draft.as_file().set_permissions(old.permissions()).and(Ok(draft))?
        }
        _ => return fill(&mut File::create(path)?),
    };
    fill(draft.as_file_mut())?;
    match draft.persist(&path) {
        // The file is a mount point, as one that a container is given is.
        Err(failure) if failure.error.kind() == io::ErrorKind::ResourceBusy => fs::copy(&failure.file, path).map(drop),
        outcome => outcome.map(drop).map_err(|failure| failure.error),
    }
}

fn can_stand_in(new: &fs::Metadata, old: &fs::Metadata) -> bool {
    (new.uid(), new.gid()) == (old.uid(), old.gid())
}

/// Where symbolic links lead, even if nothing is there yet.
fn final_target(path: &Path) -> io::Result<PathBuf> {
    const LINK_LIMIT: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..LINK_LIMIT {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path = path.parent().unwrap_or(Path::new("")).join(target);
    }
    Err(io::Error::from_raw_os_error(libc::ELOOP))
}

/// What serves the many small entries of databases.
#[derive(Default)]
pub struct EntryReader {
    /// One for each entry would riddle `malloc`'s heap with holes.
    decompressor: RefCell<Option<Decompressor>>,
    recent: RecentFiles,
}

impl EntryReader {
    fn inflate(&self, packed: &[u8], size: usize) -> Option<Vec<u8>> {
        const GREATEST_RATIO: usize = 1032;
        let mut bytes = Vec::new();
        (size <= packed.len() * GREATEST_RATIO).then_some(())?;
        bytes.try_reserve_exact(size).ok()?;
        bytes.resize(size, 0);
        let mut decompressor = self.decompressor.borrow_mut();
        let filled = decompressor.get_or_insert_with(Decompressor::new).zlib_decompress(packed, &mut bytes);
        (filled == Ok(size)).then_some(bytes)
    }
}

/// The offset and the length that a key gives.
fn extent(key: Sexp) -> Option<(usize, usize)> {
    let part = |index| match key.ty() {
        Type::Integer if key.len() == 2 => usize::try_from(key.int(index)).ok(),
        Type::Real if key.len() == 2 => Some(key.real(index) as usize),
        _ => None,
    };
    Some((part(0)?, part(1)?))
}

fn unpack(stored: Vec<u8>, compressed: i32, entries: &EntryReader) -> Option<Vec<u8>> {
    if compressed == 0 {
        return Some(stored);
    }
    let (size, rest) = stored.split_first_chunk()?;
    let size = u32::from_be_bytes(*size) as usize;
    let reader = match (compressed, rest) {
        (1, packed) | (_, [b'1', packed @ ..]) => return entries.inflate(packed, size),
        (_, [b'0', packed @ ..]) => Compression::None.reader(packed),
        (_, [b'2', packed @ ..]) => Compression::Bzip2.reader(packed),
        (_, [b'Z', packed @ ..]) => lzma2_reader(packed, size),
        _ => return None,
    };
    let mut bytes = Vec::with_capacity(size.min(1 << 24) + 1);
    reader.ok()?.take(size as u64 + 1).read_to_end(&mut bytes).ok()?;
    (bytes.len() == size).then_some(bytes)
}

/// The serialized object at `key`, an offset and a length, in an `.rdb` file. `compressed` is the value in its index.
pub fn read_entry(file: &PinnedFile, key: Sexp, compressed: i32, reader: &EntryReader) -> Result<Vec<u8>> {
    let stored = extent(key).map_or(Ok(None), |(offset, length)| file.read(offset, length, &reader.recent));
    let stored = stored.map_err(|error| unreadable(&file.path, error))?;
    let bytes = stored.and_then(|stored| unpack(stored, compressed, reader));
    bytes.ok_or_else(|| error!("lazy-load database '{}' is corrupt", file.path.display()))
}

/// Opens the `.rdb` file of a lazy-load database.
pub fn open_entries(path: &Path) -> Result<PinnedFile> {
    PinnedFile::open(path).map_err(|error| unreadable(path, error))
}
