//! `rsub get`: puts packages in a library, with what they need and no more. They come as builds from conda's channels,
//! or as sources that are compiled here.

mod choice;
mod client;
mod compile;
pub mod contents;
mod library;
mod lock;
mod plan;
mod prerequisites;
mod protocol;
pub mod renv;
mod repository;
pub mod request;
mod source;

use crate::command::{GOTTEN, Result, Session, rmath_file, words};
use crate::release::Release;
use clap::{ArgAction, ArgMatches, Command, arg, value_parser};
use client::Client;
use compile::Compiler;
use library::Library;
use lock::Lock;
use plan::Planner;
use repository::{CRAN, Repository};
use request::Requests;
use source::Fetcher;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub fn command() -> Command {
    let path = || value_parser!(PathBuf);
    let package = "NAME, NAME@VERSION, git+URL@REF, a package's path or address, or a DESCRIPTION for what it needs";
    Command::new("get")
        .about("Fetch packages with all that they need, as builds from conda-forge or as sources")
        .arg(arg!([PACKAGE]...).help(package).required_unless_present_any(["lock", "update"]))
        .arg(arg!(-l --library <DIR> "The folder to fill, in place of rsub's own").value_parser(path()))
        .arg(arg!(--lock <FILE> "Fetch exactly what an rsub.lock or a renv.lock lists").value_parser(path()))
        .arg(arg!(--update "Bring the packages that are there up to date as well"))
        .arg(arg!(--remove "Remove the packages, and what only they need").conflicts_with("update"))
        .arg(
            arg!(--channel <URL> "A conda channel's name, address or folder; earlier ones come first")
                .action(ArgAction::Append),
        )
        .arg(
            arg!(--repository <URL> "Compile what has no build from this, which is laid out as CRAN is")
                .action(ArgAction::Append),
        )
        .arg(arg!(--cran "Compile what has no build from CRAN"))
        .arg(arg!(--bioconductor "Compile what has no build from Bioconductor"))
        .arg(
            arg!(-j --jobs <N> "How much to compile at once [default: one for each core]")
                .value_parser(value_parser!(u32).range(1..)),
        )
        .mut_arg("lock", |lock| lock.conflicts_with_all(["PACKAGE", "update", "remove"]))
        .after_help(
            "A package that is compiled runs its build with your rights.\n\n\
             Examples:\n  rsub get survival\n  rsub get glmnet@4.1-8 --cran --library lib\n  rsub get --lock renv.lock",
        )
}

#[derive(Default)]
pub struct Options {
    channels: Vec<String>,
    repositories: Vec<String>,
    bioconductor: bool,
    jobs: Option<usize>,
}

pub enum Change {
    Add(Requests),
    /// Adds, and lets all that is there change its version.
    Update(Requests),
    Remove(Vec<String>),
    /// Replaces everything with what a lock file lists.
    Restore(PathBuf),
}

pub fn run(arguments: &ArgMatches) -> Result {
    let mut repositories = words(arguments, "repository");
    repositories.extend(arguments.get_flag("cran").then(|| CRAN.to_owned()));
    let options = Options {
        channels: words(arguments, "channel"),
        repositories,
        bioconductor: arguments.get_flag("bioconductor"),
        jobs: arguments.get_one::<u32>("jobs").map(|&jobs| jobs as usize),
    };
    let change = if let Some(file) = arguments.get_one::<PathBuf>("lock") {
        Change::Restore(file.clone())
    } else if arguments.get_flag("remove") {
        Change::Remove(words(arguments, "PACKAGE"))
    } else {
        let mut requests = Requests::default();
        words(arguments, "PACKAGE").iter().try_for_each(|word| requests.add_word(word))?;
        if arguments.get_flag("update") { Change::Update(requests) } else { Change::Add(requests) }
    };
    let library = match arguments.get_one::<PathBuf>("library") {
        Some(library) => library.clone(),
        None => Session::open()?.own_library_folder()?,
    };
    get(change, &library, &options).map(|()| ExitCode::SUCCESS)
}

/// What a run starts from: a lock, and the requests to add to it unless it is to be followed exactly.
struct Start {
    lock: Lock,
    requests: Option<Requests>,
    release: Option<String>,
    /// These may have logins, which the lock's do not.
    repositories: Vec<String>,
}

fn start(change: Change, library: &Library) -> Result<Start> {
    let mut start = Start { lock: library.old.clone(), requests: None, release: None, repositories: Vec::new() };
    match change {
        Change::Add(requests) => start.requests = Some(requests),
        Change::Update(requests) => {
            (start.lock.builds, start.lock.sources) = Default::default();
            start.requests = Some(requests);
        }
        Change::Remove(names) => {
            let others: Vec<_> =
                names.into_iter().filter(|it| start.lock.requested.remove(&it.to_lowercase()).is_none()).collect();
            if !others.is_empty() {
                let asked: Vec<_> = library.old.requested.keys().map(String::as_str).collect();
                let asked = if asked.is_empty() { "nothing".into() } else { asked.join(", ") };
                return Err(
                    format!("{} cannot be removed: this library was asked for {asked}", others.join(", ")).into()
                );
            }
        }
        Change::Restore(file) => match renv::read(&file)? {
            Some(project) => {
                let Lock { channels, builds, sources, .. } = start.lock;
                start.lock = Lock { channels, builds, sources, bioconductor: project.bioconductor, ..Lock::default() };
                (start.requests, start.release) = (Some(project.requests), project.release);
                start.repositories = project.repositories;
            }
            None => start.lock = Lock::read(&file)?,
        },
    }
    start.release = std::env::var("RSUB_R_VERSION").ok().filter(|release| !release.is_empty()).or(start.release);
    if let Some(release) = start.release.as_ref().filter(|release| Release::parse(release).is_none()) {
        let newest = Release::NEWEST;
        return Err(format!(
            "R {release} is asked for, but rsub follows only R 4.2 to {newest}; RSUB_R_VERSION names another"
        )
        .into());
    }
    Ok(start)
}

/// A library remembers channels' names. Their addresses serve only to fetch the same builds again.
fn connect(lock: &mut Lock, given: &[String], is_repeat: bool) -> Result<Client> {
    if !given.is_empty() {
        let recorded = |channel: &String| match Path::new(channel).canonicalize() {
            Ok(folder) => folder.to_string_lossy().into_owned(),
            Err(_) => protocol::without_secrets(channel),
        };
        lock.channels = given.iter().map(recorded).collect();
    }
    if !given.is_empty() || std::env::var_os("RSUB_CHANNEL").is_some_and(|channel| !channel.is_empty()) {
        Client::new(given.to_vec(), Vec::new())
    } else if is_repeat {
        Client::new(Vec::new(), lock.channels.clone())
    } else {
        lock.channels.retain(|channel| !channel.contains('/'));
        Client::new(lock.channels.clone(), Vec::new())
    }
}

pub fn get(change: Change, folder: &Path, options: &Options) -> Result<()> {
    rmath_file()?;
    let removed = if let Change::Remove(names) = &change { names.clone() } else { Vec::new() };
    let library = Library::open(folder)?;
    let Start { mut lock, requests, release, repositories } = start(change, &library)?;
    let client = connect(&mut lock, &options.channels, requests.is_none())?;
    let mut fetcher = Fetcher::new(&client)?;
    fetcher.add_repositories(&[&options.repositories[..], &repositories, &lock.repositories].concat())?;
    lock.repositories = fetcher.repositories.iter().map(Repository::name).collect();
    lock.bioconductor |= options.bioconductor;
    let listed = std::mem::replace(&mut lock.installed, library.by_hand(&client)?);
    let is_absent = |listed: &lock::ByHand| lock.installed.iter().all(|there| there.name != listed.name);
    let absent: Vec<_> =
        listed.into_iter().filter(|it| requests.is_none() && removed.is_empty() && is_absent(it)).collect();
    lock.installed.extend(absent.iter().cloned());

    // Compiling one package is a smaller change than moving all to another release of R.
    let can_compile = lock.bioconductor || !lock.repositories.is_empty();
    let release = release.or(lock.series().filter(|_| can_compile));
    let mut planner = Planner::new(fetcher, &library, lock);
    planner.release = release;
    let choice = match requests {
        Some(requests) => planner.plan(requests)?,
        None => planner.repeat()?,
    };
    let Planner { fetcher, mut lock, mut sources, .. } = planner;
    sources.retain(|key, _| choice.sources.contains(key));
    lock.sources = sources.values().map(|source| source.locked.clone()).collect();
    lock.builds = choice.builds();
    let (before, jobs) = (library.versions()?, options.jobs.unwrap_or(std::thread::available_parallelism()?.get()));
    library.replace(&choice, &lock, |prefix| {
        let compiler = Compiler { fetcher: &fetcher, library: &library, prefix, jobs };
        compiler.install(sources.into_values().collect(), lock.series())
    })?;

    let after = library.versions()?;
    for name in after.keys().filter(|name| removed.iter().any(|it| it.eq_ignore_ascii_case(name))) {
        eprintln!("* {name} stays, since other packages need it");
    }
    for package in absent {
        eprintln!(
            "warning: {} {} came from `rsub install`, which must put it there again",
            package.name, package.version
        );
    }
    report(folder, &before, &after);
    Ok(())
}

/// Adds what `rsub install` has put in a library to its lock file, if it has one.
pub fn record_installed(name: &str, folder: &Path) -> Result<()> {
    if !folder.join(GOTTEN).exists() {
        return Ok(());
    }
    let library = Library::open(folder)?;
    library
        .relock(&Lock { installed: library.by_hand(&Client::new(Vec::new(), Vec::new())?)?, ..library.old.clone() })?;
    eprintln!("* rsub.lock lists {name}, but can fetch it again only if it comes from `rsub get PATH`");
    Ok(())
}

/// Says what a run has added, changed and removed.
fn report(folder: &Path, before: &BTreeMap<String, String>, after: &BTreeMap<String, String>) {
    let only_in = |these: &BTreeMap<String, String>, those: &BTreeMap<String, String>| -> Vec<String> {
        these.iter().filter(|it| !those.contains_key(it.0)).map(|(name, version)| format!("{name} {version}")).collect()
    };
    let changed = after.iter().filter_map(|(name, new)| {
        before.get(name).filter(|old| *old != new).map(|old| format!("{name} {old} to {new}"))
    });
    let lists =
        [("added", only_in(after, before)), ("changed", changed.collect()), ("removed", only_in(before, after))];
    for (verb, names) in lists.iter().filter(|(_, names)| !names.is_empty()) {
        eprintln!("* {verb} {}", names.join(", "));
    }
    eprintln!("* {} has packages for R {}", folder.display(), after.get("R").map_or("", String::as_str));
}
