//! A second copy of a package's code, which is quicker to read: it has no byte code and no compression, and the bodies
//! of its closures are packed. The first is left as it is, for whatever else reads it.

use super::hooks::Labels;
use super::lazy_load::{has_database, read_index};
use crate::eval::Runtime;
use crate::guard::{Result, contain};
use crate::heap::{Heap, Sexp, Type};
use crate::os::PinnedFile;
use crate::serial::{self, EntryReader, Format, NoHooks, Source};
use std::fs::{File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Part of the copy's name. A release that packs in another way has another, and passes these copies over.
const FORMAT: &str = "packed1";

/// A copy goes with the `.rdb` file whose size is in its name, and whose time of change it has.
fn copy_of(base: &Path, original: &Metadata) -> PathBuf {
    base.with_added_extension(format!("{FORMAT}-{}", original.len()))
}

/// The packed copy of a database, if it has a current one. Both paths have no extension.
pub(super) fn packed_database(base: &Path) -> Option<PathBuf> {
    let original = base.with_added_extension("rdb").metadata().ok()?;
    let copy = copy_of(base, &original);
    let changed = copy.with_added_extension("rdx").metadata().ok()?.modified().ok()?;
    (changed == original.modified().ok()?).then_some(copy)
}

/// Gives the installed package in `folder` a packed copy of its code, unless it needs none.
pub fn pack_code(rt: &Runtime, folder: &Path) -> Result<()> {
    let (h, base) = (&rt.heap, folder.join("R").join(folder.file_name().unwrap_or_default()));
    if !has_database(&base) || packed_database(&base).is_some() {
        return Ok(());
    }
    let (index, file) = (read_index(rt, &base)?, serial::open_entries(&base.with_added_extension("rdb"))?);
    let (original, compression) = (file.path.metadata()?, h.as_int(index.member("compressed")));
    let mut packing = Packing { rt, file, compression, reader: EntryReader::default(), entries: Vec::new() };
    let new_index = h.named_list(&[
        ("variables", packing.keys(index.member("variables"))?),
        ("references", packing.keys(index.member("references"))?),
        ("compressed", h.logical(false)),
    ]);
    let mut serialized = Vec::new();
    serial::serialize(h, new_index, &mut serialized, Format::Xdr, 3, &NoHooks)?;
    for (extension, bytes) in [("rdb", packing.entries), ("rdx", serialized)] {
        let path = copy_of(&base, &original).with_added_extension(extension);
        write_dated(&path, &bytes, &original).map_err(|cause| error!("cannot write {}: {cause}", path.display()))?;
    }
    Ok(())
}

fn write_dated(path: &Path, bytes: &[u8], original: &Metadata) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(bytes)?;
    file.set_modified(original.modified()?)
}

struct Packing<'a> {
    rt: &'a Runtime,
    file: PinnedFile,
    compression: i32,
    reader: EntryReader,
    entries: Vec<u8>,
}

impl Packing<'_> {
    /// Packs the entries of a key, or of a list of keys at any depth, and gives the same shape with their new keys.
    fn keys(&mut self, old: Sexp) -> Result<Sexp> {
        let h = &self.rt.heap;
        if old.is_nil() {
            return Ok(old);
        } else if old.ty() == Type::List {
            self.rt.check_stack(0)?;
            let new = h.shallow_duplicate(old);
            for position in 0..old.len() {
                new.set_elt(position, h.scoped(|| self.keys(old.elt(position)))?);
                self.rt.collect_if_due();
            }
            return Ok(new);
        }
        let entry = serial::read_entry(&self.file, old, self.compression, &self.reader)?;
        // An entry that needs its package, as an ALTREP object does, stays whole. So does one that is faulty, and that
        // is reported when it is used.
        let entry = packed_entry(h, &entry).unwrap_or(entry);
        let key = [self.entries.len(), entry.len()];
        self.entries.extend(entry);
        Ok(h.reals(key.map(|number| number as f64)))
    }
}

fn packed_entry(h: &Heap, entry: &[u8]) -> Option<Vec<u8>> {
    let mut packed = Vec::new();
    let outcome = contain(|| {
        let object = serial::unserialize_binding(h, Source::Bytes(entry), &Labels(h))?;
        serial::serialize_packing(h, object, &mut packed, &Labels(h))
    });
    (h.take_warnings().is_empty() && outcome.is_ok()).then_some(packed)
}
