//! `rsub install`: builds a source package and puts it in a library.

pub mod code;
pub mod files;
pub mod legacy;
pub mod native;
mod session;
pub mod steps;

use crate::command::get::request::{NEEDS, Named, Place, Requests};
use crate::command::get::{self, Change};
use crate::command::scratch::Scratch;
use crate::command::toolchain::{Home, finish};
use crate::command::{Description, Result, Session, about};
use clap::{ArgMatches, Command, arg, value_parser};
use std::fs;
use std::path::{Path, PathBuf, absolute};
use std::process::{self, ExitCode};

pub fn command() -> Command {
    Command::new("install")
        .about("Build a source package and install it")
        .arg(arg!(<SOURCE> "A package's folder or tarball").value_parser(value_parser!(PathBuf)))
        .arg(arg!(-l --library <DIR> "The folder to install into").required(true).value_parser(value_parser!(PathBuf)))
        .arg(arg!(--get "Fetch the packages that it needs and lacks, as `rsub get` does"))
        .arg(arg!(--static "Also keep a static archive of its code, for `rsub config --link`"))
        .arg(legacy::argument())
        .arg(arg!(--"configure-args" <WORDS> "Arguments for its configure script").allow_hyphen_values(true))
        .after_help(
            "The package's configure script, makefiles and R code run with your rights. SOURCE is left as it is.\n\n\
             Example:\n  rsub install quadprog_1.5-8.tar.gz --library ~/rlib\n  R_LIBS=~/rlib rsub routines quadprog",
        )
}

#[derive(Clone, Default)]
pub struct Options {
    pub gets: bool,
    pub is_legacy: bool,
    pub keeps_archive: bool,
    pub configure_arguments: String,
    /// More arguments for make.
    pub settings: Vec<String>,
    /// More variables for each program of the build.
    pub environment: Vec<(&'static str, String)>,
    /// `LD_PRELOAD`, for the steps that run the package's code.
    pub preload: Option<String>,
    /// Where to keep the compiler's notes for `gcov`, at their paths within the stand-in home.
    pub notes_folder: Option<PathBuf>,
    /// The folder that the sources were copied from, if they are a copy already.
    pub origin: Option<PathBuf>,
    /// Whether to configure and compile in the sources' own folder, leaving objects there, as `R CMD INSTALL` does.
    pub builds_in_source: bool,
    pub cleans_before: bool,
    pub cleans_after: bool,
    pub keeps_source: bool,
    pub keeps_tests: bool,
    /// What `R CMD INSTALL` was told to leave out, by what follows `--no-`: `R`, `libs`, `test-load` and so on.
    pub left_out: Vec<String>,
}

impl Options {
    pub fn wants(&self, part: &str) -> bool {
        !self.left_out.iter().any(|unwanted| unwanted == part)
    }
}

/// One package on its way from a copy of its sources to a folder in or beside its final place.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub home: &'a Home,
    pub name: &'a str,
    pub session: &'a Session,
    pub description: &'a Description,
    pub source: &'a Path,
    /// The folder of the real sources, which a tarball lacks.
    pub origin: Option<&'a Path>,
    pub staged: &'a Path,
    pub library: &'a Path,
    pub options: &'a Options,
}

pub fn run(arguments: &ArgMatches) -> Result {
    let path = |name| arguments.get_one::<PathBuf>(name).expect("it is required");
    let options = Options {
        gets: arguments.get_flag("get"),
        keeps_archive: arguments.get_flag("static"),
        is_legacy: arguments.get_flag("legacy"),
        configure_arguments: arguments.get_one("configure-args").cloned().unwrap_or_default(),
        ..Options::default()
    };
    let name = install(path("SOURCE"), path("library"), &options)?;
    if let Err(cause) = get::record_installed(&name, path("library")) {
        eprintln!("warning: rsub.lock does not list {name}: {cause}");
    }
    Ok(ExitCode::SUCCESS)
}

/// Gives the package's name.
pub fn install(source: &Path, library: &Path, options: &Options) -> Result<String> {
    about(library, fs::create_dir_all(library))?;
    let (source, library) = (absolute(source)?, library.canonicalize()?);
    if options.gets {
        get_needs(&source, None, &library)?;
    }
    match attempt(&source, &library, options, false)? {
        Some(name) => Ok(name),
        None => Ok(attempt(&source, &library, options, true)?.expect("a package that is in place need not be moved")),
    }
}

/// Gives nothing if the package turns out to work only where it was built.
fn attempt(original: &Path, library: &Path, options: &Options, is_in_place: bool) -> Result<Option<String>> {
    let session = &Session::open()?;
    let home = &Home::with_release(session.release_with(library)?)?;
    let source = &unpack(original, &home.path().join("source"))?;
    let lacks_namespace = options.wants("R") && legacy::prepare(source, options.is_legacy)?;
    let description = &Description::read(source).map_err(|cause| cause.to_string())?;
    let name = package_name(description)?;
    let target = library.join(name);
    if description.field("Built").is_some() {
        return Err(format!("{name} is built already: put its folder in a library that R_LIBS names").into());
    } else if target.exists() && !Description::read(&target).is_ok_and(|old| old.field("Built").is_some()) {
        return Err(format!("{} is in the way, and is not an installed package", target.display()).into());
    } else if description.field("OS_type") == Some("windows") {
        return Err(format!("{name} is only for Windows").into());
    }
    check_needs(session, description, library)?;

    let is_in_place =
        is_in_place || description.flag("StagedInstall") == Some(false) || !options.wants("staged-install");
    let staging = if is_in_place { Scratch::setting_aside(&target)? } else { Scratch::new(library, ".rsub-")? };
    let staged = &if is_in_place { target.clone() } else { staging.path().join(name) };
    fs::create_dir(staged)?;
    let origin = Some(options.origin.as_deref().unwrap_or(original)).filter(|origin| origin.is_dir());
    let job = Job { home, session, name, description, source, origin, staged, library, options };
    let built = match origin.filter(|_| options.builds_in_source) {
        // The copy is made again, since configure may have written R code.
        Some(origin) => native::build(&Job { source: origin, ..job }).and_then(|()| files::copy_tree(origin, source)),
        None => native::build(&job),
    };
    for failure in home.failures().lines() {
        eprintln!("warning: the build asked for this, and may have turned a feature off without it:\n  {failure}");
    }
    built?;
    job.step("installing R code and data");
    let records_path = code::install(&job, lacks_namespace)?;
    if !is_in_place && (records_path || files::mentions(staged, staged)?) {
        job.step("it records where it is installed, so it is built again in its final place");
        return Ok(None);
    }
    if is_in_place {
        // The path may be hidden in compressed code. This shows it to whoever would copy the folder.
        fs::write(staged.join(".installed-at"), staged.as_os_str().as_encoded_bytes())?;
    }
    if options.wants("test-load") {
        job.step("testing that it loads");
        steps::run_step(&job, "load", "loading the package")?;
    } else {
        steps::run_step(&job, "describe", "describing the package")?;
    }
    about(&target, if is_in_place { staging.discard_previous() } else { files::replace(staged, &target) })?;
    job.step(&format!("installed in {}", library.display()));
    Ok(Some(name.to_owned()))
}

fn check_needs(session: &Session, description: &Description, library: &Path) -> Result<()> {
    let unmet = session.unmet(description, NEEDS, library)?;
    let needs: Vec<_> = unmet.iter().map(|(name, reason)| format!("{name}, {reason}")).collect();
    let advice = if unmet.iter().any(|need| need.0 != "R") { ". --get fetches packages" } else { "" };
    if needs.is_empty() { Ok(()) } else { Err(format!("the package needs {}{advice}", needs.join("; and ")).into()) }
}

/// Fetches into `library` what a source package needs and R's own packages, unless they are installed. If it is to be
/// tested with some `frameworks`, those come too, and what it suggests.
pub fn get_needs(source: &Path, frameworks: Option<&[&str]>, library: &Path) -> Result<()> {
    let (work, source) = (Scratch::new(&std::env::temp_dir(), "rsub-")?, absolute(source)?);
    let description = Description::read(&unpack(&source, &work.path().join("source"))?);
    let description = description.map_err(|cause| cause.to_string())?;
    let suggests: &[&str] = if frameworks.is_some() { &["Suggests"] } else { &[] };
    let mut asked = Vec::new();
    // What is fetched may be for another release of R than the system's packages, which then no longer count.
    loop {
        let session = Session::open()?;
        session.release_with(library)?;
        let mut named = Vec::new();
        for (fields, is_optional) in [(NEEDS, false), (suggests, true)] {
            let unmet = session.unmet(&description, fields, library)?;
            let is_unmet =
                |need: &Named| unmet.iter().any(|(name, _)| *name == need.name || name == "R" && need.name == "base");
            let listed = Named::listed_in(&description, fields).into_iter();
            named.extend(listed.filter(is_unmet).map(|need| Named { is_optional, ..need }));
        }
        let folders = session.library_folders()?;
        let is_absent = |name: &&&str| folders.iter().all(|folder| !folder.join(name).exists());
        named
            .extend(frameworks.unwrap_or_default().iter().chain(&["stats"]).filter(is_absent).map(|it| Named::any(it)));
        named.retain(|need| !asked.contains(&need.name) && description.field("Package") != Some(&need.name));
        if named.is_empty() {
            return Ok(());
        }
        let places =
            if asked.is_empty() { Place::remotes_of(&description, &source, frameworks.is_some())? } else { Vec::new() };
        asked.extend(named.iter().map(|need| need.name.clone()));
        get::get(Change::Add(Requests { named, places }), library, &Default::default())?;
    }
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

    fn is_in_source(&self) -> bool {
        self.origin == Some(self.source)
    }

    /// A program that runs in `folder` with the environment that R gives to a package's build.
    fn command(&self, program: impl AsRef<std::ffi::OsStr>, folder: &Path) -> Result<process::Command> {
        self.home.command(program, folder).map(|command| self.prepare(command))
    }

    fn prepare(&self, mut command: process::Command) -> process::Command {
        let inherited = std::env::var_os("R_LIBS").unwrap_or_default();
        let first = self.staged.parent().unwrap_or(self.library);
        command.env("R_LIBS", [first.as_os_str(), self.library.as_os_str(), &inherited].join(":".as_ref()));
        command.env("R_PACKAGE_NAME", self.name).env("R_PACKAGE_DIR", self.staged).env("R_LIBRARY_DIR", self.library);
        command.env("R_INSTALL_PKG", self.name).env("MAKE", "make");
        command.envs(self.options.environment.iter().cloned());
        command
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
