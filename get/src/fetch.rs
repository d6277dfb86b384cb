//! Downloading builds, and unpacking each into the cache under its checksum.

use crate::Result;
use crate::channel::{Channel, Reply};
use crate::protocol::Build;
use rattler_digest::{HashingWriter, Sha256, parse_digest_from_hex};
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::thread;

const AT_ONCE: usize = 6;

pub fn fetch_all(channel: &Channel, cache: &Path, builds: &[Build]) -> Result<Vec<PathBuf>> {
    let shares = builds.chunks(builds.len().div_ceil(AT_ONCE).max(1));
    let fetch_share =
        |share: &[Build]| share.iter().map(|build| fetch(channel, cache, build)).collect::<Result<Vec<_>>>();
    thread::scope(|scope| {
        let workers: Vec<_> = shares.map(|share| scope.spawn(move || fetch_share(share))).collect();
        let folders = workers.into_iter().map(|worker| worker.join().expect("a download does not panic"));
        Ok(folders.collect::<Result<Vec<_>>>()?.concat())
    })
}

fn fetch(channel: &Channel, cache: &Path, build: &Build) -> Result<PathBuf> {
    let Build { file, sha256, .. } = build;
    let wanted = parse_digest_from_hex::<Sha256>(sha256).ok_or(format!("{file} has no valid checksum"))?;
    let [folder, draft, seal] = ["", ".part", ".digest"].map(|end| cache.join(format!("{sha256}{end}")));
    let turn = File::create(cache.join(format!("{sha256}.lock")))?;
    turn.lock()?;
    if fs::read(&seal).is_ok_and(|sealed| digest_of_tree(&folder).is_ok_and(|found| found == sealed)) {
        return Ok(folder);
    }
    let mut sink = HashingWriter::<_, Sha256>::new(tempfile::tempfile_in(cache)?);
    if let Reply::Absent = channel.download(file, None, &mut sink)? {
        return Err(format!("{} does not have {file}", channel.name()).into());
    }
    let (mut archive, found) = sink.finalize();
    if found != wanted {
        return Err(format!("{file} is damaged or has been changed: its checksum is not {sha256}").into());
    }
    archive.rewind()?;
    // An interrupted run may have left a draft, and the folder may be damaged.
    for old in [&draft, &folder].into_iter().filter(|old| old.exists()) {
        fs::remove_dir_all(old)?;
    }
    unpack(archive, file, &draft).map_err(|cause| format!("cannot unpack {file}: {cause}"))?;
    fs::write(seal, digest_of_tree(&draft)?)?;
    fs::rename(draft, &folder)?;
    Ok(folder)
}

/// Changes when any name, link, mode or byte under `path` does. Cleaners of caches delete single files.
fn digest_of_tree(path: &Path) -> io::Result<Vec<u8>> {
    let (about, mut sink) = (path.symlink_metadata()?, HashingWriter::<_, Sha256>::new(io::sink()));
    if about.is_symlink() {
        sink.write_all(path.read_link()?.as_os_str().as_bytes())?;
    } else if about.is_dir() {
        let mut names = path.read_dir()?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
        names.sort();
        for name in names {
            sink.write_all(&[name.as_bytes(), &digest_of_tree(&path.join(&name))?].concat())?;
        }
    } else {
        sink.write_all(&[u8::from(about.mode() & 0o100 != 0)])?;
        io::copy(&mut File::open(path)?, &mut sink)?;
    }
    Ok(sink.finalize().1.to_vec())
}

/// A `.conda` file is a zip of two tarballs. The tar crate writes nothing outside `folder`.
fn unpack(archive: File, name: &str, folder: &Path) -> Result<()> {
    let untar = |contents: &mut dyn Read| tar::Archive::new(contents).unpack(folder);
    if name.ends_with(".tar.bz2") {
        return Ok(untar(&mut bzip2::read::MultiBzDecoder::new(archive))?);
    }
    let mut zip = zip::ZipArchive::new(archive)?;
    for index in 0..zip.len() {
        let part = zip.by_index(index)?;
        if part.name_raw().ends_with(b".tar.zst") {
            untar(&mut zstd::Decoder::new(part)?)?;
        }
    }
    Ok(())
}
