//! Repositories of source packages, laid out as CRAN is.

use super::client::Client;
use super::lock::Origin;
use super::protocol::{Download, without_secrets};
use super::request::Named;
use crate::command::{Result, about};
use crate::serial::control_fields;
use std::cell::OnceCell;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::io::Read;

pub const CRAN: &str = "https://cloud.r-project.org";

/// The last release of Bioconductor for each of R.
const BIOCONDUCTOR: [(&str, &str); 5] =
    [("4.2", "3.16"), ("4.3", "3.18"), ("4.4", "3.20"), ("4.5", "3.22"), ("4.6", "3.23")];

/// The repositories of a release of Bioconductor.
pub fn bioconductor(version: &str) -> [String; 3] {
    ["bioc", "data/annotation", "data/experiment"]
        .map(|part| format!("https://bioconductor.org/packages/{version}/{part}"))
}

/// The same for a release of R, such as `4.5`.
pub fn bioconductor_for(series: &str) -> Result<[String; 3]> {
    let version = BIOCONDUCTOR.iter().find(|pair| pair.0 == series).map(|pair| bioconductor(pair.1));
    Ok(version.ok_or(format!("no release of Bioconductor is known for R {series}"))?)
}

pub struct Repository {
    /// It may hold a login.
    address: String,
    /// By names in lower case. It is read only if a package is sought here.
    index: OnceCell<BTreeMap<String, Vec<Entry>>>,
}

#[derive(Clone)]
struct Entry {
    name: String,
    version: String,
    /// Under `src/contrib`.
    file: String,
    md5: Option<String>,
}

impl Repository {
    /// `place` is an address or a folder.
    pub fn new(place: &str) -> Result<Self> {
        let address = match place.contains("://") {
            true => place.trim_end_matches('/').to_owned(),
            false => about(place, std::path::absolute(place.trim_start_matches("file:")))?.to_string_lossy().into(),
        };
        Ok(Self { address, index: OnceCell::new() })
    }

    pub fn name(&self) -> String {
        without_secrets(&self.address)
    }

    fn address_of(&self, file: &str) -> String {
        format!("{}/src/contrib/{file}", self.address)
    }

    fn index(&self, client: &Client) -> Result<&BTreeMap<String, Vec<Entry>>> {
        if let Some(index) = self.index.get() {
            return Ok(index);
        }
        let download = |name| client.download(&self.address_of(name), None);
        let found = download("PACKAGES.gz")?.map_or_else(|| download("PACKAGES"), |found| Ok(Some(found)))?;
        let file =
            found.ok_or(format!("{} gives no src/contrib/PACKAGES; check its address and login", self.name()))?.file;
        let damaged = |cause: String| format!("the index of {} is damaged: {cause}", self.name());
        let mut text = about(&file, std::fs::read(&file))?;
        if text.starts_with(b"\x1f\x8b") {
            let packed = std::mem::take(&mut text);
            flate2::read::MultiGzDecoder::new(&packed[..])
                .read_to_end(&mut text)
                .map_err(|it| damaged(it.to_string()))?;
        }
        let fields = control_fields(text.split(|&byte| byte == b'\n')).map_err(|it| damaged(it.to_string()))?;
        let mut index = BTreeMap::<_, Vec<_>>::new();
        for record in fields.chunk_by(|one, next| one.record == next.record) {
            let value = |tag: &str| {
                let field = record.iter().find(|field| field.tag == tag.as_bytes())?;
                Some(String::from_utf8_lossy(&field.value(false)).trim().to_owned())
            };
            let (Some(name), Some(version)) = (value("Package"), value("Version")) else { continue };
            let file = value("File").unwrap_or(format!("{name}_{version}.tar.gz"));
            let file = value("Path").map_or(file.clone(), |folder| format!("{folder}/{file}"));
            index.entry(name.to_lowercase()).or_default().push(Entry { name, version, file, md5: value("MD5sum") });
        }
        Ok(self.index.get_or_init(|| index))
    }

    /// The newest version that will do, from the index or else from the archive. Failing that, all its versions.
    pub fn find(&self, client: &Client, wanted: &Named) -> Result<Result<(Origin, Download), Vec<String>>> {
        let mut entries = self.index(client)?.get(&wanted.key()).cloned().unwrap_or_default();
        if let Some(found) = self.take_newest(client, &mut entries, wanted)? {
            return Ok(Ok(found));
        }
        let name = entries.first().map_or(&wanted.name, |entry| &entry.name).clone();
        let entry = |version: &str, file| Entry { name: name.clone(), version: version.to_owned(), file, md5: None };
        let version_in =
            |file: &String| Some(file.strip_prefix(&format!("{name}_"))?.strip_suffix(".tar.gz")?.to_owned());
        let old = client.list(self.address_of(&format!("Archive/{name}")))?;
        let mut old: Vec<_> = old.iter().filter_map(version_in).map(|it| entry(&it, archived(&name, &it))).collect();
        // Not every server lists its folders, and some keep old versions beside the new.
        let mut guesses: Vec<_> = (wanted.exact_version().into_iter())
            .flat_map(|it| [entry(it, archived(&name, it)), entry(it, format!("{name}_{it}.tar.gz"))])
            .collect();
        for candidates in [&mut old, &mut guesses] {
            if let Some(found) = self.take_newest(client, candidates, wanted)? {
                return Ok(Ok(found));
            }
        }
        let mut versions: Vec<_> = entries.into_iter().chain(old).map(|entry| entry.version).collect();
        versions.dedup();
        Ok(Err(versions))
    }

    fn take_newest(
        &self,
        client: &Client,
        entries: &mut [Entry],
        wanted: &Named,
    ) -> Result<Option<(Origin, Download)>> {
        entries.sort_by(|one, other| newest_first(&one.version, &other.version));
        for Entry { file, md5, .. } in entries.iter().filter(|entry| wanted.admits(&entry.version)) {
            let Some(download) = client.download(&self.address_of(file), None)? else { continue };
            if md5.as_ref().is_some_and(|md5| !md5.eq_ignore_ascii_case(&download.md5)) {
                return Err(format!("{file} of {} is damaged: its checksum is not the index's", self.name()).into());
            }
            let origin =
                Origin::Repository { address: self.name(), file: file.clone(), sha256: download.sha256.clone() };
            return Ok(Some((origin, download)));
        }
        Ok(None)
    }

    /// The file that a lock file lists, from wherever it is now.
    pub fn find_again(&self, client: &Client, files: [&str; 2], sha256: &str) -> Result<Option<Download>> {
        for file in files {
            match client.download(&self.address_of(file), Some(sha256))? {
                Some(download) if download.sha256 != sha256 => {
                    return Err(
                        format!("{file} of {} has been changed: its checksum is not {sha256}", self.name()).into()
                    );
                }
                None => {}
                found => return Ok(found),
            }
        }
        Ok(None)
    }
}

pub fn archived(name: &str, version: &str) -> String {
    format!("Archive/{name}/{name}_{version}.tar.gz")
}

fn newest_first(one: &str, other: &str) -> Ordering {
    let numbers = |version: &str| version.split(['.', '-']).map(|part| part.parse::<u64>().ok()).collect::<Vec<_>>();
    numbers(other).cmp(&numbers(one))
}
