//! Configuring and compiling a package's `src/`.

use super::{Job, Options, files, legacy};
use crate::command::Result;
use crate::command::toolchain::{Language, cache, finish, finish_watching, make_archive};
use std::cell::Cell;
use std::collections::BTreeSet;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// What `configure` finds in its environment, unless the user has put something else there.
const TOOLS: [&str; 10] = ["CC", "CFLAGS", "CPPFLAGS", "CXX", "CXXFLAGS", "FC", "FCFLAGS", "F77", "FFLAGS", "LDFLAGS"];

pub fn build(job: &Job) -> Result<()> {
    if job.options.cleans_before {
        clean(job)?;
    }
    let configure = job.source.join("configure");
    if job.options.wants("configure") && configure.exists() {
        job.step("configuring");
        make_executable(&configure)?;
        let tools = TOOLS.into_iter().zip(job.home.variables(&TOOLS, &dialect(job))?);
        let mut shell = job.command("sh", job.source)?;
        shell.envs(tools.filter(|(name, _)| env::var_os(name).is_none())).envs(dialect(job));
        // The shell also runs a script that has no `#!` line.
        finish(shell.args(["-c", &format!("./configure {}", job.options.configure_arguments)]), "configure")?;
    }
    let src = job.source.join("src");
    if job.options.wants("libs") && src.is_dir() {
        job.step("compiling");
        if !job.is_in_source() {
            // These were left by a build against other headers.
            remove_objects(&src)?;
        }
        make(job)?;
        cache::trim();
        keep_notes(job)?;
        install_libraries(job, &src)?;
    }
    if job.options.keeps_archive {
        keep_archive(job, &src)?;
    }
    if job.options.cleans_after { clean(job) } else { Ok(()) }
}

fn keep_notes(job: &Job) -> Result<()> {
    let Some(folder) = &job.options.notes_folder else { return Ok(()) };
    for file in files::walk(job.source)?.iter().filter(|file| has_extension(file, "gcno")) {
        let copy = folder.join(file.strip_prefix(job.home.path())?);
        fs::create_dir_all(copy.parent().expect("it is in a folder"))?;
        fs::copy(file, copy)?;
    }
    Ok(())
}

fn make_executable(script: &Path) -> Result<()> {
    let mode = fs::metadata(script)?.permissions().mode();
    if mode & 0o100 == 0 { Ok(fs::set_permissions(script, fs::Permissions::from_mode(mode | 0o100))?) } else { Ok(()) }
}

fn remove_objects(src: &Path) -> Result<()> {
    let is_built = |file: &PathBuf| has_extension(file, "o") || has_extension(file, "so");
    Ok(files::list(src)?.into_iter().filter(is_built).try_for_each(fs::remove_file)?)
}

/// Removes what a build leaves in the sources.
fn clean(job: &Job) -> Result<()> {
    remove_objects(&job.source.join("src"))?;
    let script = job.source.join("cleanup");
    if script.exists() {
        make_executable(&script)?;
        finish(job.command("sh", job.source)?.args(["-c", "./cleanup"]), "cleanup")?;
    }
    Ok(())
}

fn keep_archive(job: &Job, src: &Path) -> Result<()> {
    if !src.is_dir() || src.join("Makefile").exists() {
        return Err("--static needs a src/ folder with no Makefile of its own".into());
    }
    let settings = [job.options.settings.clone(), vec!["rsub-link-words".into()]].concat();
    make(&Job { options: &Options { settings, ..job.options.clone() }, ..*job })?;
    let archive = job.staged.join(format!("libs/lib{}.a", job.name));
    let flags = make_archive(job.home, src, &archive, Some(job.name))?;
    Ok(fs::write(archive.with_extension("flags"), flags.join("\n"))?)
}

/// Runs make in `src/`.
pub fn make(job: &Job) -> Result<()> {
    let src = &job.source.join("src");
    let names = files::list(src)?.into_iter().filter_map(|file| file.file_name().map(PathBuf::from));
    let sources: Vec<_> =
        names.filter(|name| Language::of(name).is_some() && !name.to_string_lossy().starts_with('.')).collect();
    let headers = linked_headers(job)? + if declares_bool(src)? { " -DRSUB_NO_BOOL" } else { "" };
    let mut lenience = String::new();
    if job.options.is_legacy {
        let folder = job.home.path().join("old-headers");
        legacy::write_headers(&folder)?;
        let operators = if legacy::defines_operator_names(src)? { "-fno-operator-names" } else { "" };
        lenience = format!("-idirafter {} {operators}", folder.display());
    }
    let mut habits = BTreeSet::new();
    let (may_clash, hides_later_api) = (Cell::new(false), Cell::new(false));
    let mut make = |has_old_names: bool, serially: bool| {
        let mut make = if src.join("Makefile").exists() {
            let mut make = job.home.command("make", src)?;
            make.arg("-f").arg(job.home.path().join("etc/Makeconf")).args(["-f", "Makefile"]);
            make
        } else {
            job.home.make_library(src, format!("{}.so", job.name).as_ref(), &sources)?
        };
        make.env("CLINK_CPPFLAGS", &headers)
            .envs(dialect(job))
            .env("RSUB_OLD_CXX", &lenience)
            .env("RSUB_NEW_NAMES", if has_old_names { "" } else { "yes" });
        let mut make = job.prepare(make);
        make.args(&job.options.settings).args(serially.then_some("-j1"));
        make.envs(job.options.notes_folder.iter().map(|_| ("RSUB_KEEPS_NOTES", "yes")));
        if hides_later_api.get() {
            job.home.hide_later_api(&mut make);
        }
        if !job.is_in_source() {
            cache::use_in(&mut make, job.source, job.origin);
        }
        finish_watching(&mut make, "compilation", |message| {
            habits.extend(legacy::habit(message));
            may_clash.update(|may| may || job.home.may_clash(message));
        })
    };
    // R 4.5 dropped names such as `PI` and `Free`. Older packages need them, and newer ones may have their own.
    let has_old_names = job.options.is_legacy || job.home.minor_release() < 5;
    // R builds one file at a time, so packages get away without stating the order of modules or of their own rules.
    let outcome = make(has_old_names, false).or_else(|_| {
        job.step("trying again, one file at a time");
        make(has_old_names, true)
    });
    let outcome = outcome.or_else(|cause| {
        if !may_clash.get() {
            return Err(cause);
        }
        job.step(&format!("trying again with only the declarations of R {}", job.home.release()));
        hides_later_api.set(true);
        make(has_old_names, true)
    });
    let outcome = outcome.or_else(|_| {
        job.step(&format!(
            "trying again {} the names that R 4.5 dropped",
            if has_old_names { "without" } else { "with" }
        ));
        make(!has_old_names, true)
    });
    outcome.map_err(|cause| match Vec::from_iter(habits).join(" and ") {
        habits if habits.is_empty() || job.options.is_legacy => cause,
        habits => format!("{cause}: the package has {habits}, which --legacy allows").into(),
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

/// The variables with which `Makeconf` chooses the standards of the languages.
fn dialect(job: &Job) -> Vec<(&'static str, String)> {
    let requirements = job.description.field("SystemRequirements").unwrap_or_default();
    let asked = |prefix: &str, years: &[u8]| {
        years.iter().copied().find(|year| requirements.contains(&format!("{prefix}{year}")))
    };
    let cxx = asked("C++", &[26, 23, 20, 17, 14, 11]).map(|year| ("CXX_STD", format!("CXX{year}")));
    let c = asked("USE_C", &[23, 17, 99, 90]).map(|year| ("RSUB_C_STD", year.to_string()));
    [cxx, c, job.options.is_legacy.then(|| ("RSUB_LEGACY", "yes".into()))].into_iter().flatten().collect()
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
        let mut rsub = job.command(env::current_exe()?, src)?;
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
