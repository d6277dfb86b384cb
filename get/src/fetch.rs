//! The cache, which holds builds unpacked and other files as they are, each under its checksum.

use crate::network::{self, Reply, refusal, shown};
use crate::protocol::{Build, Download};
use crate::{Client, Result};
use rattler_digest::{HashingWriter, Md5, Sha256, compute_file_digest, parse_digest_from_hex};
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::thread;

const AT_ONCE: usize = 6;

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn checksum(file: &mut File) -> io::Result<String> {
    let mut sink = HashingWriter::<_, Sha256>::new(io::sink());
    io::copy(file, &mut sink).and_then(|_| file.rewind())?;
    Ok(hex(&sink.finalize().1))
}

/// A checksum becomes part of a path.
fn check_form(sha256: &str, name: &str) -> Result<()> {
    Ok(parse_digest_from_hex::<Sha256>(sha256).map(drop).ok_or(format!("{name} has no valid checksum"))?)
}

pub fn download(client: &Client, address: &str, known: Option<&str>) -> Result<Option<Download>> {
    let address = network::parse(address)?;
    let place = |sha256: &str| client.cache.join(format!("{sha256}.file"));
    known.map_or(Ok(()), |sha256| check_form(sha256, &shown(&address)))?;
    let is_kept = |sha256: &&str| {
        File::open(place(sha256)).and_then(|mut file| checksum(&mut file)).is_ok_and(|it| it == *sha256)
    };
    let sha256 = match known.filter(is_kept) {
        Some(sha256) => sha256.to_owned(),
        None => {
            let mut file = match client.network.download(&address, None, &client.cache)? {
                Reply::Copied(file, _) => file,
                Reply::Refused(status) if status != 403 => return Err(refusal(&address, status).into()),
                _ => return Ok(None),
            };
            let (sha256, mut draft) = (checksum(&mut file)?, tempfile::NamedTempFile::new_in(&client.cache)?);
            io::copy(&mut file, &mut draft)?;
            draft.persist(place(&sha256))?;
            sha256
        }
    };
    let file = place(&sha256);
    Ok(Some(Download { md5: hex(&compute_file_digest::<Md5>(&file)?), file, sha256 }))
}

pub fn fetch_all(client: &Client, builds: &[Build]) -> Result<Vec<PathBuf>> {
    let shares = builds.chunks(builds.len().div_ceil(AT_ONCE).max(1));
    let fetch_share = |share: &[Build]| share.iter().map(|build| fetch(client, build)).collect::<Result<Vec<_>>>();
    thread::scope(|scope| {
        let workers: Vec<_> = shares.map(|share| scope.spawn(move || fetch_share(share))).collect();
        let folders = workers.into_iter().map(|worker| worker.join().expect("a download does not panic"));
        Ok(folders.collect::<Result<Vec<_>>>()?.concat())
    })
}

fn fetch(client: &Client, build: &Build) -> Result<PathBuf> {
    let Build { file, sha256, .. } = build;
    check_form(sha256, file)?;
    let [folder, draft, seal, turn] =
        ["", ".part", ".digest", ".lock"].map(|end| client.cache.join(format!("{sha256}{end}")));
    let turn = File::create(turn)?;
    turn.lock()?;
    if fs::read_to_string(&seal).is_ok_and(|sealed| digest_of_tree(&folder).is_ok_and(|found| found == sealed)) {
        return Ok(folder);
    }
    let archive = find_archive(client, build)?;
    // An interrupted run may have left a draft, and the folder may be damaged.
    for old in [&draft, &folder].into_iter().filter(|old| old.exists()) {
        fs::remove_dir_all(old)?;
    }
    unpack(archive, file, &draft).map_err(|cause| format!("cannot unpack {file}: {cause}"))?;
    fs::write(seal, digest_of_tree(&draft)?)?;
    fs::rename(draft, &folder)?;
    Ok(folder)
}

/// The build from the first channel that has its very bytes. Only if none does are the indexes asked where files are.
fn find_archive(client: &Client, Build { file, sha256, .. }: &Build) -> Result<File> {
    let (mut tried, mut failure) = (Vec::new(), None);
    for asks_index in [false, true] {
        for channel in &client.channels {
            if asks_index && (failure.is_some() || channel.listing(client).is_err())
                || tried.contains(&channel.address_of(file))
            {
                continue;
            }
            let address = channel.address_of(file);
            match client.network.download(&address, None, &client.cache) {
                Err(cause) => failure = failure.or(Some(cause.to_string())),
                Ok(Reply::Copied(mut archive, _)) => {
                    if checksum(&mut archive)?.eq_ignore_ascii_case(sha256) {
                        return Ok(archive);
                    }
                    failure = Some(format!("{file} is damaged or has been changed: its checksum is not {sha256}"));
                }
                Ok(Reply::Refused(status)) => failure = failure.or(Some(refusal(&address, status))),
                _ => {}
            }
            tried.push(address);
        }
    }
    let names: Vec<_> = client.channels.iter().map(|channel| channel.name()).collect();
    Err(failure.unwrap_or(format!("{file} is not in {}", names.join(" or "))).into())
}

/// Changes when any name, link, mode or byte under `path` does. Cleaners of caches delete single files.
pub fn digest_of_tree(path: &Path) -> io::Result<String> {
    let (about, mut sink) = (path.symlink_metadata()?, HashingWriter::<_, Sha256>::new(io::sink()));
    if about.is_symlink() {
        sink.write_all(path.read_link()?.as_os_str().as_bytes())?;
    } else if about.is_dir() {
        let mut names = path.read_dir()?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
        names.sort();
        for name in names.into_iter().filter(|name| name != ".git") {
            sink.write_all(&[name.as_bytes(), digest_of_tree(&path.join(&name))?.as_bytes()].concat())?;
        }
    } else {
        sink.write_all(&[u8::from(about.mode() & 0o100 != 0)])?;
        io::copy(&mut File::open(path)?, &mut sink)?;
    }
    Ok(hex(&sink.finalize().1))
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
