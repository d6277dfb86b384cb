//! Configuring and compiling a package's `src/`.

use super::{Job, files};
use crate::Result;
use crate::toolchain::{Language, finish};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

pub fn build(job: &Job) -> Result<()> {
    let configure = job.source.join("configure");
    if configure.exists() {
        job.step("configuring");
        fs::set_permissions(&configure, fs::Permissions::from_mode(0o755))?;
        // The shell also runs a script that has no `#!` line.
        finish(prepare(job, job.home.command("sh", job.source)?)?.args(["-c", "./configure"]), "configure")?;
    }
    let src = job.source.join("src");
    if src.is_dir() {
        job.step("compiling");
        // These were left by a build against other headers.
        let is_stale = |file: &PathBuf| has_extension(file, "o") || has_extension(file, "so");
        files::list(&src)?.into_iter().filter(is_stale).try_for_each(fs::remove_file)?;
        make(job)?;
        install_libraries(job, &src)?;
    }
    Ok(())
}

/// Adds the environment that R gives to a package's build.
fn prepare(job: &Job, mut command: Command) -> Result<Command> {
    let inherited = env::var_os("R_LIBS").unwrap_or_default();
    let libraries = [job.library.as_os_str(), &inherited].join(":".as_ref());
    command.env("R_LIBS", libraries).env("R_PACKAGE_NAME", job.name).env("R_PACKAGE_DIR", job.staged);
    command.env("R_LIBRARY_DIR", job.library).env("MAKE", "make");
    Ok(command)
}

/// Runs make in `src/`.
pub fn make(job: &Job) -> Result<()> {
    let src = &job.source.join("src");
    let names = files::list(src)?.into_iter().filter_map(|file| file.file_name().map(PathBuf::from));
    let sources: Vec<_> =
        names.filter(|name| Language::of(name).is_some() && !name.to_string_lossy().starts_with('.')).collect();
    let headers = linked_headers(job)? + if declares_bool(src)? { " -DRSUB_NO_BOOL" } else { "" };
    let make = |serially: bool| {
        let mut make = if src.join("Makefile").exists() {
            let mut make = job.home.command("make", src)?;
            make.arg("-f").arg(job.home.path().join("etc/Makeconf")).args(["-f", "Makefile"]);
            make
        } else {
            job.home.make_library(src, format!("{}.so", job.name).as_ref(), &sources)?
        };
        make.env("CLINK_CPPFLAGS", &headers).envs(standard(job).map(|standard| ("CXX_STD", standard)));
        finish(prepare(job, make)?.args(job.settings).args(serially.then_some("-j1")), "compilation")
    };
    // R builds one file at a time, so packages get away without stating the order of modules or of their own rules.
    make(false).or_else(|_| {
        job.step("trying again, one file at a time");
        make(true)
    })
}

/// Whether the code has a type called `bool` of its own, as C written for R before 4.5 may.
fn declares_bool(path: &Path) -> Result<bool> {
    if path.is_dir() {
        return files::list(path)?.iter().try_fold(false, |found, entry| Ok(found || declares_bool(entry)?));
    }
    let is_c = has_extension(path, "c") || has_extension(path, "h");
    Ok(is_c && fs::read(path)?.windows(6).any(|text| text.ends_with(b"bool;") && b" \t}".contains(&text[0])))
}

/// The C++ standard that `SystemRequirements` asks for.
fn standard(job: &Job) -> Option<String> {
    let requirements = job.description.field("SystemRequirements")?;
    let year = [23, 20, 17, 14, 11].into_iter().find(|year| requirements.contains(&format!("C++{year}")))?;
    Some(format!("CXX{year}"))
}

/// The flags for `LinkingTo`. They go through links, whose paths need no quoting.
fn linked_headers(job: &Job) -> Result<String> {
    let mut flags = Vec::new();
    for name in job.description.packages("LinkingTo") {
        let mut folders = [job.library.to_owned()].into_iter().chain(job.session.library_folders()?);
        let found = folders.find(|folder| folder.join(name).join("DESCRIPTION").exists());
        let found = found.ok_or(format!("{} links to the package {name}, which is not installed", job.name))?;
        let link = job.home.path().join(format!("linking-{}", flags.len()));
        if !link.is_symlink() {
            symlink(std::path::absolute(found.join(name).join("include"))?, &link)?;
        }
        flags.push(format!("-I{}", link.display()));
    }
    Ok(flags.join(" "))
}

fn install_libraries(job: &Job, src: &Path) -> Result<()> {
    if src.join("install.libs.R").exists() {
        let code = "R_PACKAGE_NAME <- Sys.getenv('R_PACKAGE_NAME'); R_PACKAGE_DIR <- Sys.getenv('R_PACKAGE_DIR')
                    R_PACKAGE_SOURCE <- dirname(getwd()); R_ARCH <- ''; SHLIB_EXT <- '.so'; WINDOWS <- FALSE
                    source('install.libs.R')";
        let mut rsub = prepare(job, job.home.command(env::current_exe()?, src)?)?;
        return finish(rsub.args(["eval", code]), "install.libs.R");
    }
    for library in files::list(src)?.iter().filter(|file| has_extension(file, "so")) {
        fs::create_dir_all(job.staged.join("libs"))?;
        files::copy_tree(library, &job.staged.join("libs").join(library.strip_prefix(src)?))?;
    }
    Ok(())
}

fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|found| found == extension)
}
