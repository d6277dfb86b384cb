//! What the user asks for: words of the command line, and the fields of a `DESCRIPTION`.

use super::protocol::without_secrets;
use crate::command::{Description, OF_R, Result};
use crate::package::Requirement;
use std::collections::BTreeMap;
use std::path::{Path, absolute};

/// The fields that name what it takes to build and load a package.
pub const NEEDS: &[&str] = &["Depends", "Imports", "LinkingTo"];

/// A package by its name. R itself is `base`.
#[derive(Clone, Default)]
pub struct Named {
    pub name: String,
    /// Such as `>=1.2-3`.
    pub conditions: Vec<String>,
    /// Whether the run may go on without it.
    pub is_optional: bool,
}

/// Where the sources of one package are.
#[derive(Clone)]
pub enum Place {
    Git { address: String, reference: String, folder: String },
    Tarball(String),
    Folder(String),
}

#[derive(Default)]
pub struct Requests {
    pub named: Vec<Named>,
    pub places: Vec<Place>,
}

impl Requests {
    /// Adds what a word of the command line stands for.
    pub fn add_word(&mut self, word: &str) -> Result<()> {
        let path = Path::new(word);
        if path.ends_with("DESCRIPTION") {
            let folder = absolute(path)?.with_file_name("");
            let description = Description::read(&folder).map_err(|cause| cause.to_string())?;
            self.named.extend(Named::listed_in(&description, NEEDS));
            self.places.extend(Place::remotes_of(&description, &folder, false)?);
        } else if let Some(place) = Place::parse(word)? {
            self.places.push(place);
        } else {
            let (name, version) = word.split_once(['@', '=']).unwrap_or((word, ""));
            let version = version.trim_start_matches('=');
            if !is_name(name) || !version.chars().all(|c| c.is_ascii_digit() || ".-_".contains(c)) {
                return Err(not_understood(word).into());
            }
            self.named.push(Named::from_lock(name, version));
        }
        Ok(())
    }
}

fn not_understood(word: &str) -> String {
    format!("'{}' is not a package's name, NAME@VERSION, git+URL@REF or a package's path", without_secrets(word))
}

pub fn is_name(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '.')
}

pub fn is_of_r(name: &str) -> bool {
    OF_R.iter().any(|own| own.eq_ignore_ascii_case(name))
}

/// Whether `version` stands in the relation `operator` to `other`.
pub fn compares(version: &str, operator: &str, other: &str) -> bool {
    Requirement { operator, version: other }.is_met_by(version) == Some(true)
}

impl Named {
    pub fn any(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// `text` is a version, or conditions between commas.
    pub fn from_lock(name: &str, text: &str) -> Self {
        let condition = |part: &str| if part.starts_with(char::is_numeric) { format!("=={part}") } else { part.into() };
        let parts = text.split(',').filter(|part| !part.is_empty());
        Self { conditions: parts.map(|part| condition(&part.replace('_', "-"))).collect(), ..Self::any(name) }
    }

    pub fn for_lock(&self) -> String {
        self.exact_version().map_or_else(|| self.conditions.join(","), String::from)
    }

    /// The packages in these fields, and R if they ask for a release of it.
    pub fn listed_in(description: &Description, fields: &[&str]) -> Vec<Self> {
        let mut all = BTreeMap::new();
        for field in fields {
            for name in description.packages(field) {
                all.entry(name).or_insert_with(|| Self::any(name));
            }
            // R's own may also be a revision such as `r56550`, which every release here has.
            for (name, it) in description.requirements(field).filter(|it| it.1.version.starts_with(char::is_numeric)) {
                let name = if name == "R" { "base" } else { name };
                let named = all.entry(name).or_insert_with(|| Self::any(name));
                named.conditions.push(format!("{}{}", it.operator, it.version));
            }
        }
        all.into_values().collect()
    }

    pub fn key(&self) -> String {
        self.name.to_lowercase()
    }

    pub fn exact_version(&self) -> Option<&str> {
        self.conditions.iter().find_map(|condition| condition.strip_prefix("=="))
    }

    pub fn admits(&self, version: &str) -> bool {
        self.conditions.iter().all(|condition| {
            let (operator, wanted) = condition.split_at(condition.find(char::is_numeric).unwrap_or(0));
            compares(version, operator, wanted)
        })
    }

    pub fn title(&self) -> String {
        format!("{} {}", self.name, self.conditions.join(", ").trim_start_matches("==")).trim_end().to_owned()
    }
}

impl Place {
    /// Nothing for a word that is not a path or an address. A folder's path needs a slash, or it is a name.
    pub fn parse(word: &str) -> Result<Option<Self>> {
        if let Some(rest) = word.strip_prefix("git+") {
            return Ok(Some(Self::git(rest)));
        } else if word.contains("://") {
            return Ok(Some(Self::Tarball(word.to_owned())));
        } else if !(word.contains('/') || word == "." || word.contains(".tar.") || word.ends_with(".tgz")) {
            return Ok(None);
        }
        let path = Path::new(word).canonicalize().map_err(|_| not_understood(word))?;
        let text = path.to_str().ok_or_else(|| not_understood(word))?.to_owned();
        Ok(Some(if path.is_dir() { Self::Folder(text) } else { Self::Tarball(text) }))
    }

    /// Reads `URL[@REF][#subdirectory=FOLDER]`. An `@` before the address's path belongs to its login.
    fn git(text: &str) -> Self {
        let (text, folder) = text.split_once("#subdirectory=").unwrap_or((text, ""));
        let path = match text.find("://") {
            Some(at) => text[at + 3..].find('/').map_or(text.len(), |length| at + 3 + length),
            None => text.find(':').unwrap_or(0),
        };
        let (end, reference) = text[path..].split_once('@').unwrap_or((&text[path..], "HEAD"));
        Self::Git { address: [&text[..path], end].concat(), reference: reference.into(), folder: folder.into() }
    }

    pub fn for_lock(&self) -> String {
        match self {
            Self::Git { address, reference, folder } => {
                let folder = if folder.is_empty() { String::new() } else { format!("#subdirectory={folder}") };
                format!("git+{}@{reference}{folder}", without_secrets(address))
            }
            Self::Tarball(place) | Self::Folder(place) => without_secrets(place),
        }
    }

    /// What the field `Remotes` of the package in `folder` lists. Those that look like a package that it only
    /// suggests are left out, unless it is to be tested.
    pub fn remotes_of(description: &Description, folder: &Path, is_tested: bool) -> Result<Vec<Self>> {
        let is_needed = |name: &str| NEEDS.iter().any(|field| description.packages(field).any(|it| it == name));
        let suggested: Vec<_> = description.packages("Suggests").filter(|name| !is_needed(name)).collect();
        let is_used = |entry: &&str| {
            let mut words = entry.split(['=', '/', '@', '#']).map(|word| word.trim_end_matches(".git"));
            let only_suggested = words.clone().any(|word| suggested.contains(&word)) && !words.any(is_needed);
            !entry.is_empty() && (is_tested || !only_suggested)
        };
        let entries = description.field("Remotes").unwrap_or_default().split(',').map(str::trim).filter(is_used);
        entries.filter_map(|entry| Self::remote(entry, folder).transpose()).collect()
    }

    /// Reads `[NAME=][TYPE::]WHERE`. One that only names a repository's package gives nothing.
    fn remote(entry: &str, folder: &Path) -> Result<Option<Self>> {
        let entry = entry.split_once('=').filter(|(name, _)| is_name(name)).map_or(entry, |(_, rest)| rest);
        let (kind, rest) = entry.split_once("::").unwrap_or(("github", entry));
        let (kind, host) = kind.split_once('@').map_or((kind, None), |(kind, host)| (kind, Some(host)));
        let unknown = || format!("the remote '{kind}::{}' is not of a form that rsub knows", without_secrets(rest));
        let server = match kind {
            "git" => return Ok(Some(Self::git(rest))),
            "url" => return Ok(Some(Self::Tarball(rest.to_owned()))),
            "local" => return Self::parse(&folder.join(rest).to_string_lossy()),
            "cran" | "bioc" | "any" | "standard" if is_name(rest.trim_start_matches("release/")) => return Ok(None),
            _ => host.or(server_of(kind)).ok_or_else(unknown)?,
        };
        let (path, reference) = match (rest.split_once('@'), rest.split_once('#')) {
            (Some((path, reference)), _) if reference != "*release" => (path, reference.to_owned()),
            (None, Some((path, number))) if kind == "github" => (path, format!("refs/pull/{number}/head")),
            (None, None) => (rest, "HEAD".to_owned()),
            _ => return Err(unknown().into()),
        };
        let mut parts = path.splitn(3, '/');
        let (Some(owner), Some(name)) = (parts.next(), parts.next()) else { return Err(unknown().into()) };
        let folder = parts.next().unwrap_or_default().to_owned();
        Ok(Some(Self::Git { address: format!("https://{server}/{owner}/{name}.git"), reference, folder }))
    }
}

/// The usual server of a kind of remote.
pub fn server_of(kind: &str) -> Option<&'static str> {
    match kind {
        "github" => Some("github.com"),
        "gitlab" => Some("gitlab.com"),
        "bitbucket" => Some("bitbucket.org"),
        _ => None,
    }
}
