//! Choosing builds that go together, and saying why there are none.

use crate::channel::Listing;
use crate::fetch::hex;
use crate::protocol::{Build, NAME_STARTS, Problem, Solution, Want};
use crate::{Client, Result};
use rattler_conda_types::{
    GenericVirtualPackage, MatchSpec, Matches, PackageRecord, ParseStrictness, RepoDataRecord, Version,
};
use rattler_solve::{ChannelPriority, SolveError, SolverImpl, SolverTask, resolvo};
use rattler_virtual_packages::{VirtualPackageOverrides, VirtualPackages};
use std::collections::{BTreeSet, HashSet};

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

/// The folder of the records that stand for packages from elsewhere.
const PROVIDED: &str = "provided";

const MOST_VERSIONS_SHOWN: usize = 12;
const MOST_LINES_SHOWN: usize = 6;

struct Solver<'a> {
    client: &'a Client,
    problem: &'a Problem,
    listings: Vec<&'a Listing>,
    /// For each channel, those that may matter.
    records: Vec<Vec<RepoDataRecord>>,
    machine: Vec<GenericVirtualPackage>,
    priority: ChannelPriority,
}

/// The builds, or the solver's account of why there are none.
type Outcome = std::result::Result<Vec<Build>, String>;

pub fn solve(client: &Client, problem: &Problem) -> Result<Solution> {
    let solver = Solver::new(client, problem)?;
    let (mut refused, mut possible) = (Vec::new(), Vec::new());
    for (index, want) in problem.wants.iter().enumerate() {
        match solver.why_absent(want)? {
            Some(reason) => refused.push((index, reason)),
            None => possible.push(index),
        }
    }
    if refused.is_empty()
        && let Ok(builds) = solver.attempt(&possible)?
    {
        return Ok(Solution { builds, refused });
    }
    let mut builds = solver.attempt(&[])?.map_err(|account| {
        let reasons = refused.iter().map(|(_, reason)| format!("{reason}\n")).collect::<String>();
        format!("{reasons}R's own packages cannot be had from {}:{}", solver.channels(), shorten(&account))
    })?;
    // Most go together, so they are tried in groups, which are halved when they fail.
    let (mut kept, mut groups) = (Vec::new(), vec![&possible[..]]);
    while let Some(group) = groups.pop() {
        match (solver.attempt(&[&kept[..], group].concat())?, group) {
            (Ok(found), _) => {
                builds = found;
                kept.extend(group);
            }
            (Err(account), &[index]) => refused.push((index, solver.explain(index, &kept, account)?)),
            (Err(_), _) => groups.extend([&group[group.len() / 2..], &group[..group.len() / 2]]),
        }
    }
    Ok(Solution { builds, refused })
}

impl<'a> Solver<'a> {
    fn new(client: &'a Client, problem: &'a Problem) -> Result<Self> {
        let listings = client.channels.iter().map(|channel| channel.listing(client)).collect::<Result<Vec<_>>>()?;
        let machine = VirtualPackages::detect(&VirtualPackageOverrides::from_env(), None)?;
        let priority = match client.settings.text("channel_priority").as_deref() {
            Some("strict") => ChannelPriority::Strict,
            Some("disabled") => ChannelPriority::VersionFirst,
            _ => ChannelPriority::Flexible,
        };
        let (records, machine) = (vec![Vec::new(); listings.len()], machine.into_generic_virtual_packages().collect());
        let mut solver = Self { client, problem, listings, records, machine, priority };
        solver.gather()?;
        Ok(solver)
    }

    fn channels(&self) -> String {
        self.client.channels.iter().map(|channel| channel.name()).collect::<Vec<_>>().join(" or ")
    }

    fn conda_name(&self, name: &str) -> String {
        let names = NAME_STARTS.map(|start| format!("{start}{name}"));
        let listed =
            self.listings.iter().find_map(|it| names.iter().find(|name| it.builds.contains_key(name.as_str())));
        listed.unwrap_or(&names[0]).clone()
    }

    fn spec(&self, want: &Want) -> Result<MatchSpec> {
        let text = format!("{} {}", self.conda_name(&want.name), want.conditions.join(",").replace('-', "_"));
        Ok(MatchSpec::from_str(text.trim(), ParseStrictness::Lenient)?)
    }

    /// Reads the records of what is asked for, and of all that those may need.
    fn gather(&mut self) -> Result<()> {
        let mut seen = HashSet::new();
        for (name, version) in &self.problem.provided {
            let version: Version = version.replace('-', "_").parse()?;
            for name in NAME_STARTS.map(|start| format!("{start}{name}")) {
                let record = PackageRecord::new(name.parse()?, version.clone(), "0".parse()?);
                self.add(0, PROVIDED, &format!("{name}-0-0.conda"), record)?;
                seen.insert(name);
            }
        }
        let mut pending: Vec<_> = self.problem.wants.iter().map(|want| self.conda_name(&want.name)).collect();
        pending.extend(self.problem.basics.iter().map(|spec| name_in(spec).to_owned()));
        while let Some(name) = pending.pop() {
            if !seen.insert(name.clone()) {
                continue;
            }
            for (channel, listing) in self.listings.clone().into_iter().enumerate() {
                for ((platform, _), (file, text)) in listing.builds.get(&*name).into_iter().flatten() {
                    // A build that cannot be understood or verified is never chosen.
                    let Ok(mut record @ PackageRecord { sha256: Some(_), .. }) = serde_json::from_str(text.get())
                    else {
                        continue;
                    };
                    record
                        .depends
                        .retain(|spec| !TOOLCHAIN.contains(&name_in(spec).split('_').next().unwrap_or_default()));
                    pending.extend(record.depends.iter().map(|spec| name_in(spec).to_owned()));
                    self.add(channel, platform, file, record)?;
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, channel: usize, platform: &str, file: &str, package_record: PackageRecord) -> Result<()> {
        let (identifier, url) = (file.parse()?, format!("channel://{channel}/{platform}/{file}").parse()?);
        let record =
            RepoDataRecord { package_record, identifier, url, channel: Some(self.client.channels[channel].name()) };
        self.records[channel].push(record);
        Ok(())
    }

    /// Solves for the wants at these places.
    fn attempt(&self, wants: &[usize]) -> Result<Outcome> {
        // The solver favours the first, so the packages decide the release of R.
        let mut specs = wants.iter().map(|&index| self.spec(&self.problem.wants[index])).collect::<Result<Vec<_>>>()?;
        for spec in &self.problem.basics {
            specs.push(MatchSpec::from_str(spec, ParseStrictness::Lenient)?);
        }
        let preferred: HashSet<_> = self.problem.preferred.iter().map(|build| &*build.sha256).collect();
        let mut names = HashSet::new();
        let is_preferred = |record: &&RepoDataRecord| {
            let PackageRecord { sha256, name, .. } = &record.package_record;
            sha256.is_some_and(|sha256| preferred.contains(&*hex(&sha256))) && names.insert(name.clone())
        };
        let task = SolverTask {
            specs,
            locked_packages: self.records.iter().flatten().filter(is_preferred).collect(),
            virtual_packages: self.machine.clone(),
            channel_priority: self.priority,
            ..SolverTask::from_iter(&self.records)
        };
        match resolvo::Solver.solve(task) {
            Ok(found) => {
                Ok(Ok(found.records.iter().map(describe).filter(|it| !it.file.starts_with(PROVIDED)).collect()))
            }
            Err(SolveError::Unsolvable(account)) => Ok(Err(account.join("\n"))),
            Err(other) => Err(other.into()),
        }
    }

    /// Says so if no build has the name and a version that will do.
    fn why_absent(&self, want: &Want) -> Result<Option<String>> {
        let (name, spec) = (self.conda_name(&want.name), self.spec(want)?);
        let all = self.records.iter().flatten().map(|record| &record.package_record);
        let records: Vec<_> = all.filter(|record| record.name.as_normalized() == name).collect();
        if records.iter().any(|record| spec.matches(*record)) {
            return Ok(None);
        } else if records.is_empty() {
            let others = self.listings.iter().flat_map(|listing| listing.builds.keys());
            let others = others.filter_map(|other| NAME_STARTS.iter().find_map(|start| other.strip_prefix(start)));
            let near = others.map(|other| (strsim::damerau_levenshtein(&want.name, other), other)).min();
            let hint = near.filter(|near| near.0 <= 2).map(|near| format!("; did you mean {}?", near.1));
            return Ok(Some(format!(
                "{} has no package called {}{}",
                self.channels(),
                want.name,
                hint.unwrap_or_default()
            )));
        }
        let versions: BTreeSet<_> = records.iter().map(|record| &record.version).collect();
        let mut shown: Vec<_> = versions.iter().rev().map(|version| version.to_string().replace('_', "-")).collect();
        if shown.len() > MOST_VERSIONS_SHOWN {
            shown.splice(MOST_VERSIONS_SHOWN.., ["and older ones".into()]);
        }
        Ok(Some(format!("{} has no build of {}, only of {}", self.channels(), title(want), shown.join(", "))))
    }

    /// Names what a want conflicts with: one of those that are `kept` if that is enough, which halving finds.
    fn explain(&self, index: usize, mut kept: &[usize], mut account: String) -> Result<String> {
        let name = title(&self.problem.wants[index]);
        if let Err(account) = self.attempt(&[index])? {
            return Ok(format!("no build of {name} suits this machine and release of R:{}", shorten(&account)));
        }
        'halving: while kept.len() > 1 {
            for half in <[_; 2]>::from(kept.split_at(kept.len() / 2)) {
                if let Err(shorter) = self.attempt(&[half, &[index]].concat())? {
                    (kept, account) = (half, shorter);
                    continue 'halving;
                }
            }
            break;
        }
        let others: Vec<_> = kept.iter().map(|&other| title(&self.problem.wants[other])).collect();
        Ok(format!("the builds of {name} conflict with those of {}:{}", others.join(", "), shorten(&account)))
    }
}

fn title(want: &Want) -> String {
    let name = if want.name == "base" { "R" } else { &want.name };
    format!("{name} {}", want.conditions.join(", ").trim_start_matches("==")).trim_end().to_owned()
}

/// The solver's account is a tree of every build that it tried. This keeps the steps that say what needs what.
fn shorten(account: &str) -> String {
    let lines = account.lines().map(|line| line.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '_'));
    let (lines, mut shown) = (lines.filter(|line| !line.is_empty()).collect::<Vec<_>>(), Vec::new());
    for pair in lines.windows(2) {
        let Some(asker) = pair[0].strip_suffix(" would require").or(pair[0].strip_suffix(" would constrain")) else {
            continue;
        };
        let need = pair[1]
            .split(", which")
            .next()
            .unwrap_or_default()
            .replace(", for which no candidates were found.", ", which is not there");
        let step = format!("{} needs {need}", asker.split(" | ").next().unwrap_or_default());
        if !shown.contains(&step) {
            shown.push(step);
        }
    }
    if shown.is_empty() {
        shown.extend(lines.iter().map(|line| line.chars().take(150).collect()));
    }
    shown.iter().take(MOST_LINES_SHOWN).map(|line| format!("\n    {line}")).collect()
}

fn name_in(spec: &str) -> &str {
    spec.split([' ', '<', '>', '=', '!', '~', '[']).next().unwrap_or_default()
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
