//! Deciding which packages come as builds and which are compiled.
//!
//! A build is preferred. What the solver refuses is sought in the repositories, and the needs of those sources go
//! back to the solver, until nothing is left open.

use super::choice::Choice;
use super::library::Library;
use super::lock::{Lock, Locked, Origin, series, series_of};
use super::protocol::{Build, Problem, Want};
use super::repository::bioconductor_for;
use super::request::{Named, Place, Requests, is_of_r};
use super::source::{Fetcher, Source};
use crate::command::Result;
use std::collections::BTreeMap;

/// What every library has beside R's own packages.
const BASICS: [&str; 3] = ["libblas * *openblas", "liblapack", "tzdata"];

/// The wanted packages that have no build, each with the reason.
type Refused = Vec<(Named, String)>;

pub struct Planner<'a> {
    pub fetcher: Fetcher<'a>,
    library: &'a Library,
    /// What is asked for, and what is to stay if it can.
    pub lock: Lock,
    /// The release of R that is asked for.
    pub release: Option<String>,
    /// All by their names in lower case. These have the conditions of everything that needs them.
    wanted: BTreeMap<String, Named>,
    pub sources: BTreeMap<String, Source>,
    /// Why a package that the channels list cannot come from them.
    unbuilt: BTreeMap<String, String>,
}

impl<'a> Planner<'a> {
    pub fn new(fetcher: Fetcher<'a>, library: &'a Library, lock: Lock) -> Self {
        let (release, wanted, sources, unbuilt) = Default::default();
        Self { fetcher, library, lock, release, wanted, sources, unbuilt }
    }

    /// Chooses exactly what the lock lists, as far as that is needed.
    pub fn repeat(&mut self) -> Result<Choice<'a>> {
        for locked in self.lock.sources.clone() {
            self.sources.insert(locked.name.to_lowercase(), self.restore(&locked)?);
        }
        let choice = self.choose(self.lock.builds.clone())?;
        let lacking: Vec<_> = choice.lacking.iter().map(|(name, _)| name.as_str()).collect();
        if lacking.is_empty() { Ok(choice) } else { Err(format!("the lock file lacks {}", lacking.join(", ")).into()) }
    }

    /// Adds to what the lock asks for, and chooses for all of that.
    pub fn plan(&mut self, requests: Requests) -> Result<Choice<'a>> {
        self.take_requests(requests)?;
        loop {
            self.keep_old_sources()?;
            let (builds, refused) = self.solve()?;
            if !refused.is_empty() {
                self.seek_sources(refused, &builds)?;
                continue;
            }
            let choice = self.choose(builds)?;
            if choice.lacking.is_empty() && self.is_consistent(&choice)? {
                return Ok(choice);
            }
            for (name, build) in choice.lacking {
                let named = Named::any(&name);
                let reason = build.map(|build| format!("{build} holds no package {name}, only a script to fetch it"));
                let reason = reason.or(self.wanted.get(&named.key()).map(|_| format!("no build holds {name}")));
                self.unbuilt.extend(reason.map(|reason| (named.key(), reason)));
                self.want(named);
            }
        }
    }

    fn take_requests(&mut self, requests: Requests) -> Result<()> {
        for named in requests.named {
            // Its name alone no longer asks for the commit or the folder that it came from.
            let is_replaced = |old: &Locked| !matches!(old.origin, Origin::Repository { .. });
            self.lock.sources.retain(|old| !(old.name.to_lowercase() == named.key() && is_replaced(old)));
            let key = named.key();
            self.want(named);
            self.lock.requested.insert(key.clone(), self.wanted[&key].for_lock());
        }
        let fetched = requests.places.iter().map(|place| self.fetcher.fetch(place)).collect::<Result<Vec<_>>>()?;
        for (place, source) in requests.places.iter().zip(fetched) {
            let key = source.locked.name.to_lowercase();
            self.lock.requested.insert(key.clone(), place.for_lock());
            self.sources.remove(&key);
            self.add_source(source)?;
        }
        for (key, text) in self.lock.requested.clone() {
            if !text.contains('/') {
                self.want(Named { is_optional: self.wanted.contains_key(&key), ..Named::from_lock(&key, &text) });
            } else if self.sources.contains_key(&key) {
                continue;
            } else if let Some(old) = self.old_source(&key) {
                self.add_source(self.restore(&old)?)?;
            } else if let Some(place) = Place::parse(&text)? {
                self.add_source(self.fetcher.fetch(&place)?)?;
            }
        }
        Ok(())
    }

    fn want(&mut self, named: Named) {
        let known = self.wanted.entry(named.key()).or_insert_with(|| Named { conditions: Vec::new(), ..named.clone() });
        known.is_optional &= named.is_optional;
        // A lock file has names in lower case, and an archive needs the right one.
        if named.name != named.key() {
            known.name = named.name;
        }
        known.conditions.extend(named.conditions);
        known.conditions.sort();
        known.conditions.dedup();
    }

    /// The first sources of a name stay, so that the user's come before a package's `Remotes`.
    fn add_source(&mut self, source: Source) -> Result<()> {
        let key = source.locked.name.to_lowercase();
        if self.sources.contains_key(&key) {
            return Ok(());
        } else if is_of_r(&key) {
            return Err(format!("{} comes with R, and cannot be replaced", source.locked.name).into());
        }
        let tree = source.tree.as_ref().filter(|_| !matches!(source.locked.origin, Origin::Repository { .. }));
        let folder = match &source.locked.origin {
            Origin::Folder { path, .. } => tree.map(|_| path.as_ref()),
            _ => tree.map(|tree| tree.as_path()),
        };
        let remotes = folder.map(|folder| Place::remotes_of(&source.description, folder, false)).transpose()?;
        for need in source.needs() {
            let is_by_hand = self.lock.installed.iter().any(|it| it.name == need.name && need.admits(&it.version));
            if !is_by_hand {
                self.want(need);
            }
        }
        self.sources.insert(key, source);
        for place in remotes.unwrap_or_default() {
            let remote = self.fetcher.fetch(&place)?;
            let name = remote.locked.name.to_lowercase();
            if self.lock.requested.get(&name).is_none_or(String::is_empty) {
                self.add_source(remote)?;
            }
        }
        Ok(())
    }

    fn old_source(&self, key: &str) -> Option<Locked> {
        self.lock.sources.iter().find(|old| old.name.to_lowercase() == key).cloned()
    }

    /// Needs no download if the library has it.
    fn restore(&self, locked: &Locked) -> Result<Source> {
        match self.library.compiled(locked) {
            Some((_, description)) => Ok(Source { locked: locked.clone(), description, tree: None }),
            None => self.fetcher.fetch_again(locked),
        }
    }

    /// What was compiled before keeps its version where it can. A repository's version that no longer fits goes.
    fn keep_old_sources(&mut self) -> Result<()> {
        loop {
            let fits =
                |locked: &Locked| self.wanted.get(&locked.name.to_lowercase()).map(|it| it.admits(&locked.version));
            if let Some((key, source)) = self.sources.iter().find(|(_, source)| fits(&source.locked) == Some(false)) {
                if !matches!(source.locked.origin, Origin::Repository { .. }) {
                    return Err(format!(
                        "{} is needed, but its sources are of {}",
                        self.wanted[key].title(),
                        source.title()
                    )
                    .into());
                }
                self.sources.remove(&key.clone());
                continue;
            }
            let is_new =
                |old: &&Locked| fits(old) == Some(true) && !self.sources.contains_key(&old.name.to_lowercase());
            let Some(old) = self.lock.sources.iter().find(is_new) else { return Ok(()) };
            self.add_source(self.restore(old)?)?;
        }
    }

    fn solve(&self) -> Result<(Vec<Build>, Refused)> {
        let is_open =
            |named: &&Named| !self.sources.contains_key(&named.key()) && !self.unbuilt.contains_key(&named.key());
        let mut open: Vec<_> = self.wanted.values().filter(is_open).cloned().collect();
        // The packages decide the release of R, and what the user has named comes before what that needs.
        open.sort_by_key(|it| (it.is_optional, is_of_r(&it.name), !self.lock.requested.contains_key(&it.key())));
        let exact = self.release.as_ref().filter(|release| series(release) != **release);
        let exact = exact.map(|release| Named::from_lock("base", release));
        let want = |named: &Named| Want {
            name: if is_of_r(&named.name) { "base".into() } else { named.key() },
            conditions: named.conditions.clone(),
        };
        let base = self.release.as_ref().map_or("r-base >=4.2,<4.7".into(), |it| format!("r-base {}.*", series(it)));
        let solution = self.fetcher.client.solve(Problem {
            wants: open.iter().chain(&exact).map(want).collect(),
            basics: [base].into_iter().chain(BASICS.map(String::from)).collect(),
            provided: self.sources.iter().map(|(key, source)| (key.clone(), source.locked.version.clone())).collect(),
            preferred: self.lock.builds.clone(),
        })?;
        // Another patch of the same release will do.
        let refused = solution.refused.into_iter().filter_map(|(at, reason)| Some((open.get(at)?.clone(), reason)));
        let unbuilt = self.unbuilt.iter().filter(|(key, _)| !self.sources.contains_key(*key));
        let unbuilt = unbuilt.filter_map(|(key, reason)| Some((self.wanted.get(key)?.clone(), reason.clone())));
        Ok((solution.builds, refused.chain(unbuilt).collect()))
    }

    /// Fails only once nothing more can be found, so that one run names all that is missing.
    fn seek_sources(&mut self, refused: Refused, builds: &[Build]) -> Result<()> {
        if let Some(series) = series_of(builds).filter(|_| self.lock.bioconductor) {
            self.fetcher.add_repositories(&bioconductor_for(&series)?)?;
        }
        let (mut problems, mut has_changed) = (Vec::new(), false);
        for (named, reason) in &refused {
            let found = if is_of_r(&named.name) { Err(Vec::new()) } else { self.fetcher.find(named)? };
            match found {
                Ok(source) => self.add_source(source)?,
                Err(_) if named.is_optional => {
                    eprintln!("* leaving out {}, which is only suggested: {reason}", named.title());
                    self.wanted.remove(&named.key());
                    self.lock.requested.remove(&named.key());
                }
                Err(others) => {
                    let askers = self.sources.values().filter(|it| it.needs().iter().any(|it| it.key() == named.key()));
                    let askers = askers.map(Source::title).collect::<Vec<_>>().join(", ");
                    let askers = (!askers.is_empty()).then(|| format!("it is needed by {askers}"));
                    problems.push(
                        [reason.clone()].into_iter().chain(others).chain(askers).collect::<Vec<_>>().join("\n    "),
                    );
                    continue;
                }
            }
            has_changed = true;
        }
        if has_changed {
            return Ok(());
        }
        let could_compile = self.fetcher.repositories.is_empty() && refused.iter().any(|it| !is_of_r(&it.0.name));
        let advice = "\nTo compile what has no build, pass --cran, --bioconductor or --repository URL.";
        let advice = if could_compile { advice } else { "" };
        Err(format!("the library is unchanged, since\n  {}{advice}", problems.join("\n  ")).into())
    }

    /// A build's record may leave out versions that its `DESCRIPTION` asks for. Any that is not met becomes a
    /// condition: on what is needed if that may change, or else on the build.
    fn is_consistent(&mut self, choice: &Choice) -> Result<bool> {
        let version = |key: &String| choice.packages.get(key).map(|package| &package.version);
        let mut more = Vec::new();
        for (key, package) in &choice.packages {
            for need in package.needs.iter().filter(|need| !is_of_r(&need.name)) {
                let found = version(&need.key()).or(self.sources.get(&need.key()).map(|it| &it.locked.version));
                let Some(found) = found.filter(|found| !need.admits(found)) else { continue };
                let is_fixed = |key: &String, condition: &[String]| {
                    let is_settled = |it: &Named| {
                        it.exact_version().is_some() || condition.iter().all(|c| it.conditions.contains(c))
                    };
                    self.wanted.get(key).is_some_and(is_settled)
                };
                let older = Named::from_lock(&package.name, &format!("<{}", package.version));
                if !is_fixed(&need.key(), &need.conditions) {
                    more.push(need.clone());
                } else if !is_fixed(key, &older.conditions) {
                    more.push(older);
                } else {
                    let asker = format!("{} {}", package.name, package.version);
                    return Err(format!("{asker} needs {}, and {found} is asked for", need.title()).into());
                }
            }
        }
        let is_consistent = more.is_empty();
        more.into_iter().for_each(|named| self.want(named));
        Ok(is_consistent)
    }

    fn choose(&self, builds: Vec<Build>) -> Result<Choice<'a>> {
        Choice::make(self.fetcher.client, builds, &self.sources, &self.lock)
    }
}
