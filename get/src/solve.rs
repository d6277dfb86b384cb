//! Choosing builds that go together, from a channel's index.

use crate::Result;
use crate::channel::{Channel, Reply};
use crate::protocol::Build;
use rattler_conda_types::{GenericVirtualPackage, MatchSpec, PackageRecord, ParseStrictness, RepoDataRecord};
use rattler_digest::{Sha256, compute_bytes_digest};
use rattler_solve::{SolverImpl, SolverTask, resolvo};
use serde_json::value::RawValue;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::Path;

const PLATFORMS: [&str; 2] = ["linux-64", "noarch"];

/// R asks for these so that it can build packages, which running one does not need.
const TOOLCHAIN: [&str; 9] = [
    "gcc",
    "gxx",
    "gfortran",
    "binutils",
    "sysroot",
    "kernel-headers",
    "c-compiler",
    "cxx-compiler",
    "fortran-compiler",
];

/// An index is hundreds of megabytes, so a record is parsed only once its package is known to matter.
#[derive(serde::Deserialize)]
struct Index<'a> {
    #[serde(borrow, default)]
    packages: HashMap<&'a str, &'a RawValue>,
    #[serde(borrow, default, rename = "packages.conda")]
    newer: HashMap<&'a str, &'a RawValue>,
}

/// Each package's builds, by their paths less the extension. Of two forms of one build, the newer is kept.
type Listing<'a> = HashMap<&'a str, BTreeMap<(&'a str, &'a str), (&'a str, &'a RawValue)>>;

fn read_index(channel: &Channel, cache: &Path, platform: &str) -> Result<Vec<u8>> {
    let key = hex(&compute_bytes_digest::<Sha256>(channel.name())[..8]);
    let kept = cache.join(format!("index-{key}-{platform}"));
    // The file has the server's tag for a first line. One that is damaged counts as absent.
    let old = fs::read(&kept).unwrap_or_default();
    let mut parts = old.splitn(2, |&byte| byte == b'\n');
    let tag = parts.next().and_then(|tag| str::from_utf8(tag).ok());
    let old = parts.next().and_then(|packed| zstd::decode_all(packed).ok()).filter(|text| is_index(text));
    let damaged = || format!("what {} gave for {platform}/repodata.json is not an index", channel.name());
    let mut bytes = Vec::new();
    match channel.download(&format!("{platform}/repodata.json.zst"), old.as_ref().and(tag), &mut bytes)? {
        Reply::Unchanged => Ok(old.ok_or_else(damaged)?),
        Reply::Copied(tag) => {
            let text = zstd::decode_all(&bytes[..]).ok().filter(|text| is_index(text)).ok_or_else(damaged)?;
            if let Some(tag) = tag {
                let draft = tempfile::NamedTempFile::new_in(cache)?;
                fs::write(&draft, [tag.as_bytes(), b"\n", &bytes].concat())?;
                draft.persist(kept)?;
            }
            Ok(text)
        }
        Reply::Absent => match channel.download(&format!("{platform}/repodata.json"), None, &mut bytes)? {
            Reply::Copied(_) => Ok(bytes),
            _ => Err(format!("{} is not a conda channel: it has no {platform}/repodata.json", channel.name()).into()),
        },
    }
}

fn is_index(text: &[u8]) -> bool {
    text.trim_ascii_start().starts_with(b"{") && serde_json::from_slice::<serde::de::IgnoredAny>(text).is_ok()
}

fn list(indexes: &[Vec<u8>]) -> Result<Listing<'_>> {
    let mut listing = Listing::new();
    for (platform, text) in PLATFORMS.into_iter().zip(indexes) {
        let index: Index = serde_json::from_slice(text).map_err(|cause| format!("the index is damaged: {cause}"))?;
        for (file, record) in index.packages.into_iter().chain(index.newer) {
            let stem = file.trim_end_matches(".conda").trim_end_matches(".tar.bz2");
            let name = stem.rsplitn(3, '-').last().unwrap_or_default();
            listing.entry(name).or_default().insert((platform, stem), (file, record));
        }
    }
    Ok(listing)
}

fn name_in(spec: &str) -> &str {
    spec.split([' ', '<', '>', '=', '!', '~', '[']).next().unwrap_or_default()
}

/// The records of the named packages, and of all that those may need.
fn reachable(listing: &Listing, mut pending: Vec<String>) -> Result<Vec<RepoDataRecord>> {
    let (mut seen, mut records) = (HashSet::new(), Vec::new());
    while let Some(name) = pending.pop() {
        for ((platform, _), (file, text)) in listing.get(&*name).filter(|_| seen.insert(name)).into_iter().flatten() {
            // A build that cannot be understood or verified is never chosen.
            let Ok(mut record @ PackageRecord { sha256: Some(_), .. }) = serde_json::from_str(text.get()) else {
                continue;
            };
            record.depends.retain(|spec| !TOOLCHAIN.contains(&name_in(spec).split('_').next().unwrap_or_default()));
            pending.extend(record.depends.iter().map(|spec| name_in(spec).to_owned()));
            let url = format!("file:///{platform}/{file}").parse()?;
            records.push(RepoDataRecord { package_record: record, identifier: file.parse()?, url, channel: None });
        }
    }
    Ok(records)
}

fn unknown(channel: &Channel, listing: &Listing, name: &str) -> String {
    let cran = |name: &str| name.strip_prefix("r-").map(String::from);
    let near = listing.keys().map(|other| (strsim::damerau_levenshtein(name, other), other)).min();
    let hint =
        near.filter(|near| near.0 <= 2).and_then(|near| cran(near.1)).map(|near| format!("; did you mean {near}?"));
    format!(
        "{} has no package called {}{}",
        channel.name(),
        cran(name).unwrap_or(name.into()),
        hint.unwrap_or_default()
    )
}

pub fn solve(
    channel: &Channel,
    cache: &Path,
    specs: &[String],
    preferred: &[Build],
    glibc: &str,
) -> Result<Vec<Build>> {
    let indexes = PLATFORMS.iter().map(|platform| read_index(channel, cache, platform)).collect::<Result<Vec<_>>>()?;
    let listing = list(&indexes)?;
    let names: Vec<_> = specs.iter().map(|spec| name_in(spec).to_owned()).collect();
    if let Some(name) = names.iter().find(|name| !listing.contains_key(name.as_str())) {
        return Err(unknown(channel, &listing, name).into());
    }
    let records = reachable(&listing, names)?;
    let is_preferred = |record: &&RepoDataRecord| preferred.iter().any(|build| build.file == record.url.path()[1..]);
    let system = |(name, version): (&str, &str)| -> Result<_> {
        Ok(GenericVirtualPackage { name: name.parse()?, version: version.parse()?, build_string: "0".parse()? })
    };
    let kernel = fs::read_to_string("/proc/sys/kernel/osrelease")?;
    let kernel = kernel.split(|c: char| !c.is_ascii_digit()).take(2).collect::<Vec<_>>().join(".");
    let machine = [("__glibc", glibc), ("__unix", "0"), ("__linux", &kernel)];
    let specs = specs.iter().map(|spec| MatchSpec::from_str(spec, ParseStrictness::Lenient));
    let task = SolverTask {
        specs: specs.collect::<std::result::Result<_, _>>()?,
        locked_packages: records.iter().filter(is_preferred).collect(),
        virtual_packages: machine.into_iter().map(system).collect::<Result<_>>()?,
        ..SolverTask::from_iter([&records])
    };
    let solution = resolvo::Solver.solve(task).map_err(|cause| cause.to_string().trim_end().to_owned())?;
    Ok(solution.records.iter().map(describe).collect())
}

fn describe(chosen: &RepoDataRecord) -> Build {
    let record = &chosen.package_record;
    Build {
        name: record.name.as_normalized().into(),
        version: record.version.to_string(),
        file: chosen.url.path()[1..].into(),
        sha256: hex(&record.sha256.unwrap_or_default()),
        size: record.size.unwrap_or_default(),
        license: record.license.clone().unwrap_or_default(),
        depends: record.depends.iter().map(|spec| name_in(spec).into()).collect(),
    }
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
