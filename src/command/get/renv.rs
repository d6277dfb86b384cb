//! renv's lock files, and projects that activate renv.

use super::lock::read_json;
use super::repository::bioconductor;
use super::request::{Named, Place, Requests, compares, is_name, server_of};
use crate::command::Result;
use crate::eval::Runtime;
use crate::package::Installed;
use serde_json::Value;
use std::path::Path;

pub struct Project {
    pub release: Option<String>,
    pub repositories: Vec<String>,
    /// Whether it has Bioconductor's packages, and does not say of which release.
    pub bioconductor: bool,
    pub requests: Requests,
}

/// Nothing for a lock file of another kind.
pub fn read(file: &Path) -> Result<Option<Project>> {
    let lock = read_json(file)?;
    if lock.get("Packages").is_none() {
        return Ok(None);
    }
    let text = |value: &Value| value.as_str().map(String::from);
    let listed = lock["R"]["Repositories"].as_array().into_iter().flatten();
    let mut repositories: Vec<_> = listed.filter_map(|it| text(&it["URL"])).filter(|it| it != "@CRAN@").collect();
    let (mut requests, mut has_bioconductor) = (Requests::default(), false);
    for (name, record) in lock["Packages"].as_object().into_iter().flatten() {
        let version = record["Version"].as_str().filter(|version| is_name(name) && compares(version, "==", version));
        let version =
            version.ok_or(format!("{}: the record of '{name}' has no valid name or version", file.display()))?;
        requests.named.push(Named::from_lock(name, version));
        requests.places.extend(place_of(record, file).map_err(|cause| format!("{}: {name} {cause}", file.display()))?);
        has_bioconductor |= record["Source"] == "Bioconductor";
        repositories.extend(text(&record["Repository"]).filter(|repository| repository.contains("://")));
    }
    let version = text(&lock["Bioconductor"]["Version"]).filter(|_| has_bioconductor);
    repositories.extend(version.iter().flat_map(|version| bioconductor(version)));
    if let Some(others) = std::env::var("RENV_CONFIG_REPOS_OVERRIDE").ok().filter(|others| !others.is_empty()) {
        let address =
            |entry: &str| entry.split_once('=').filter(|it| is_name(it.0)).map_or(entry, |it| it.1).to_owned();
        repositories = others.split(';').map(address).collect();
    }
    let bioconductor = has_bioconductor && version.is_none();
    Ok(Some(Project { release: text(&lock["R"]["Version"]), repositories, bioconductor, requests }))
}

/// Nothing for a package of a repository.
fn place_of(record: &Value, lock: &Path) -> Result<Option<Place>> {
    let field = |name: &str| record[name].as_str().filter(|text| !text.is_empty());
    let needed = |name: &str| field(name).ok_or(format!("has no {name}"));
    let kind = field("Source").unwrap_or("repository").to_lowercase();
    let address = match (&*kind, server_of(&kind)) {
        (_, Some(usual)) => {
            // The record has the address of the server's API.
            let host = field("RemoteHost").unwrap_or(usual).trim_start_matches("https://").trim_start_matches("api.");
            let host = host.split('/').next().unwrap_or_default();
            format!("https://{host}/{}/{}.git", needed("RemoteUsername")?, needed("RemoteRepo")?)
        }
        ("git" | "git2r" | "xgit", _) => needed("RemoteUrl")?.to_owned(),
        ("url", _) => return Ok(Some(Place::Tarball(needed("RemoteUrl")?.to_owned()))),
        ("local", _) => {
            let path = field("Path").map_or_else(|| needed("RemoteUrl"), Ok)?;
            let home = path.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
            let path = home.unwrap_or(std::path::absolute(lock)?.with_file_name("").join(path));
            return Place::parse(&path.to_string_lossy()).map_err(|_| format!("is not at {}", path.display()).into());
        }
        ("cellar", _) => {
            let (name, cellar) = (needed("Package")?, std::path::absolute(lock)?.with_file_name("renv/cellar"));
            let file = format!("{name}_{}.tar.gz", needed("Version")?);
            let found = [cellar.join(&file), cellar.join(name).join(&file)].into_iter().find(|file| file.exists());
            return Ok(found.map(|file| Place::Tarball(file.to_string_lossy().into())));
        }
        _ => return Ok(None),
    };
    let reference = field("RemoteSha").or(field("RemoteRef")).unwrap_or("HEAD").to_owned();
    Ok(Some(Place::Git { address, reference, folder: field("RemoteSubdir").unwrap_or_default().to_owned() }))
}

/// Whether the working folder is a project of renv whose packages the runtime finds already, in their locked versions.
/// Activating renv would then hide them, and download renv first.
pub fn is_restored(rt: &Runtime) -> bool {
    let Ok(lock) = read_json("renv.lock".as_ref()) else { return false };
    let (mut any_found, mut any_absent) = (false, false);
    for (name, record) in lock["Packages"].as_object().into_iter().flatten().filter(|(name, _)| *name != "renv") {
        let Ok(Some(package)) = Installed::find(rt, name, None) else {
            any_absent = true;
            continue;
        };
        let version = package.description.field("Version").unwrap_or_default();
        if !compares(version, "==", record["Version"].as_str().unwrap_or_default()) {
            return false;
        }
        any_found = true;
    }
    // A bundle holds only the packages that it was made for.
    let is_bundle = crate::dylib::own_folder().is_some_and(|own| own.with_file_name("R/library").is_dir());
    !any_absent || any_found && (is_bundle || !Path::new("renv/library").exists())
}
