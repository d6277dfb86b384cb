//! `rsub config`: the flags that build against rsub.

use crate::command::toolchain::headers;
use crate::command::{Result, Session, about};
use clap::{ArgAction, ArgGroup, ArgMatches, Command, arg};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

pub fn command() -> Command {
    Command::new("config")
        .about("Print the compiler and linker flags for rsub")
        .arg(arg!(--cflags "Flags that find the headers"))
        .arg(arg!(--libs "Flags that link a program to librsub.so"))
        .arg(
            arg!(--link <PACKAGE> "Flags that link in a package from `rsub install --static`")
                .action(ArgAction::Append),
        )
        .arg(arg!(--makefile "The path of rsub.mk, for a Makefile to include").exclusive(true))
        .group(ArgGroup::new("flags").args(["cflags", "libs", "link", "makefile"]).multiple(true).required(true))
        .after_help("Example:\n  cc host.c $(rsub config --cflags --libs)")
}

pub fn run(arguments: &ArgMatches) -> Result {
    let mut flags = Vec::new();
    if arguments.get_flag("cflags") {
        flags.push(format!("-I{}", quoted(&include_folder()?)));
    }
    for package in crate::command::words(arguments, "link") {
        flags.push(archive_flags(&package)?);
    }
    if arguments.get_flag("libs") {
        flags.push(library_flags()?);
    }
    if arguments.get_flag("makefile") {
        // Make's `include` has escapes of its own.
        flags.push(include_folder()?.join("rsub.mk").to_string_lossy().replace(' ', "\\ "));
    }
    print_line!("{}", flags.join(" "))?;
    Ok(ExitCode::SUCCESS)
}

pub fn library_flags() -> Result<String> {
    Ok(format!("-L{0} -Wl,-rpath,{0} -lrsub", quoted(&library_folder()?)))
}

/// Routines that a package does not register are found by name, so all of them are kept and exported.
fn archive_flags(package: &str) -> Result<String> {
    let mut files = crate::command::install::files::list(&Session::open()?.code_folder(package)?)?.into_iter();
    let listing = files.find(|file| file.extension().is_some_and(|end| end == "flags"));
    let listing = listing.ok_or(format!("{package} has no static archive: install it with --static"))?;
    let (archive, flags) = (quoted(&listing.with_extension("a")), about(&listing, fs::read_to_string(&listing))?);
    let flags: Vec<_> = flags.lines().map(|flag| quoted(flag.as_ref())).collect();
    Ok(format!("-rdynamic -Wl,--whole-archive {archive} -Wl,--no-whole-archive {}", flags.join(" ")))
}

pub fn library_folder() -> Result<PathBuf> {
    let beside = env::current_exe()?.with_file_name("");
    let found = [beside.with_file_name("lib"), beside].into_iter().rfind(|at| at.join("librsub.so").exists());
    Ok(found.ok_or("librsub.so is not installed beside this command; `make install` provides it")?)
}

pub fn cache_folder() -> Result<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let cache = chosen.or_else(|| Some(env::home_dir()?.join(".cache")));
    Ok(std::path::absolute(cache.ok_or("set XDG_CACHE_HOME to a folder for the cache")?)?.join("rsub"))
}

/// The installed headers, or else the command's own, written to the user's cache.
fn include_folder() -> Result<PathBuf> {
    let installed = env::current_exe()?.with_file_name("").with_file_name("include").join("rsub");
    if installed.join("Rinternals.h").exists() {
        return Ok(installed);
    }
    let cache = cache_folder()?;
    let mut contents = DefaultHasher::new();
    headers::FILES.hash(&mut contents);
    let folder = cache.join(format!("include-{:016x}", contents.finish()));
    if !folder.exists() {
        let fresh = about(&cache, fs::create_dir_all(&cache).and_then(|()| tempfile::tempdir_in(&cache)))?;
        headers::write(fresh.path())?;
        // Another process may have got there first, with the same files.
        about(&folder, fs::rename(&fresh, &folder).or_else(|cause| if folder.exists() { Ok(()) } else { Err(cause) }))?;
    }
    Ok(folder)
}

/// Escapes a path for a shell or a makefile's recipe, as pkg-config does.
fn quoted(path: &Path) -> String {
    let escape = |c: char| {
        (!crate::command::toolchain::is_plain(c) && !",=:".contains(c)).then_some('\\').into_iter().chain([c])
    };
    path.to_string_lossy().chars().flat_map(escape).collect()
}
