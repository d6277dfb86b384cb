//! `rsub install`: builds a source package and puts it in a library.

mod code;
pub mod files;
pub mod native;

use crate::scratch::Scratch;
use crate::toolchain::{Home, finish};
use crate::{Result, about};
use clap::{ArgMatches, Command, arg, value_parser};
use rsub::internal::{Description, Session};
use std::fs;
use std::path::{Path, PathBuf, absolute};
use std::process::{self, ExitCode};

pub fn command() -> Command {
    Command::new("install")
        .about("Build a source package and install it")
        .arg(arg!(<SOURCE> "A package's folder or tarball").value_parser(value_parser!(PathBuf)))
        .arg(arg!(-l --library <DIR> "The folder to install into").required(true).value_parser(value_parser!(PathBuf)))
        .after_help(
            "The package's configure script and makefiles run with your rights. SOURCE is left as it is.\n\n\
             Example:\n  rsub install quadprog_1.5-8.tar.gz --library ~/rlib\n  R_LIBS=~/rlib rsub routines quadprog",
        )
}

/// One package on its way from a copy of its sources to a folder beside its final place.
pub struct Job<'a> {
    pub home: &'a Home,
    pub name: &'a str,
    pub session: &'a Session,
    pub description: &'a Description,
    pub source: &'a Path,
    pub staged: &'a Path,
    pub library: &'a Path,
    /// More arguments for make.
    pub settings: &'a [String],
}

pub fn run(arguments: &ArgMatches) -> Result {
    let path = |name| absolute(arguments.get_one::<PathBuf>(name).expect("it is required"));
    let (home, library) = (Home::new()?, path("library")?);
    let source = unpack(&path("SOURCE")?, &home.path().join("source"))?;
    let session = &Session::open()?;
    let description = Description::read(&source).map_err(|cause| cause.to_string())?;
    let name = package_name(&description)?;
    if description.field("Built").is_some() {
        return Err(format!("{name} is built already: put its folder in a library that R_LIBS names").into());
    }
    let target = library.join(name);
    if target.exists() && !Description::read(&target).is_ok_and(|old| old.field("Built").is_some()) {
        return Err(format!("{} is in the way, and is not an installed package", target.display()).into());
    }
    about(&library, fs::create_dir_all(&library))?;
    let staging = Scratch::new(&library, ".rsub-")?;
    let staged = staging.path().join(name);
    fs::create_dir(&staged)?;

    let job = Job {
        home: &home,
        session,
        name,
        description: &description,
        source: &source,
        staged: &staged,
        library: &library,
        settings: &[],
    };
    let built = native::build(&job);
    for failure in home.failures().lines() {
        eprintln!("warning: the build asked for this, and may have turned a feature off without it:\n  {failure}");
    }
    built?;
    job.step("installing R code and data");
    code::install(&job)?;
    about(&target, files::replace(&staged, &target))?;
    job.step(&format!("installed in {}", library.display()));
    Ok(ExitCode::SUCCESS)
}

pub fn package_name(description: &Description) -> Result<&str> {
    let name = description.field("Package").ok_or("DESCRIPTION has no Package field")?;
    let is_valid = name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '.');
    if is_valid { Ok(name) } else { Err(format!("'{name}' is not a valid package name").into()) }
}

impl Job<'_> {
    fn step(&self, text: &str) {
        eprintln!("* {}: {text}", self.name);
    }
}

/// Copies or unpacks the package under `work`, and gives its folder there.
pub fn unpack(source: &Path, work: &Path) -> Result<PathBuf> {
    fs::create_dir(work)?;
    if about(source, fs::metadata(source))?.is_dir() {
        if source.join("DESCRIPTION").exists() {
            files::copy_tree(source, &work.join("package"))?;
        }
    } else {
        // GNU tar refuses names with `..`, makes absolute ones relative, and creates outward links only at the end.
        let mut tar = process::Command::new("tar");
        tar.args(["--extract", "--no-same-owner", "--force-local", "--file"]).arg(source).current_dir(work);
        finish(&mut tar, "unpacking")?;
        files::refuse_outward_links(work, &work.canonicalize()?)?;
    }
    let folders = files::list(work)?.into_iter().chain([work.to_owned()]);
    match &folders.filter(|folder| folder.join("DESCRIPTION").is_file()).collect::<Vec<_>>()[..] {
        [package] => Ok(package.clone()),
        _ => Err(format!("{} does not hold one package with a DESCRIPTION file", source.display()).into()),
    }
}
