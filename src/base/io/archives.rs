//! Reading zip archives.

use std::fs::File;
use std::io::{self, BufReader};

use zip::ZipArchive;

use super::paths::path_of;
use crate::base::prelude::*;
use crate::heap::Encoding;

pub const TABLE: &[Builtin] =
    &[function(".zipEntries", "zipfile", entries), function(".zipExtract", "zipfile, entries, paths", extract)];

fn open(rt: &Runtime, args: &Args) -> Result<ZipArchive<BufReader<File>>> {
    let path = path_of(rt, rt.heap.as_chars(args.typed("zipfile", Type::String)?));
    let archive = File::open(&path).and_then(|file| Ok(ZipArchive::new(BufReader::new(file))?));
    archive.map_err(|error| error!("zip file '{}' cannot be opened: {}", path.display(), super::reason(&error)))
}

/// The name, size and time of each entry.
fn entries(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (mut archive, mut names, mut sizes, mut times) = (open(rt, args)?, Vec::new(), Vec::new(), Vec::new());
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(io::Error::from)?;
        names.push(rt.heap.encoded_chars(entry.name_raw(), Encoding::Native));
        sizes.push(entry.size() as f64);
        times.push(entry.last_modified().unwrap_or_default().to_string());
    }
    Ok(rt.heap.named_list(&[
        ("name", rt.heap.strings_of(names)),
        ("size", rt.heap.reals(sizes)),
        ("time", rt.heap.strings(times)),
    ]))
}

/// Writes each of the entries, counted from 1, to its path. One that is damaged leaves any earlier file whole.
fn extract(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let mut archive = open(rt, args)?;
    for (&number, path) in args.typed("entries", Type::Integer)?.ints().iter().zip(args.strings("paths")?) {
        rt.check_interrupt()?;
        let written = crate::serial::replace_file_with(&path_of(rt, path), |file| {
            io::copy(&mut archive.by_index((number as usize).wrapping_sub(1))?, file).map(drop)
        });
        written.map_err(|error| error!("cannot extract '{}': {}", path.shown(), super::reason(&error)))?;
    }
    Ok(Sexp::NIL)
}
