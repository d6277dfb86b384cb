//! `rsub config`: the flags that build against rsub.

use crate::toolchain::headers;
use crate::{Result, about};
use clap::{ArgGroup, ArgMatches, Command, arg};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

pub fn command() -> Command {
    Command::new("config")
        .about("Print the compiler and linker flags for rsub")
        .arg(arg!(--cflags "Flags that find the headers"))
        .arg(arg!(--libs "Flags that link a program to librsub.so"))
        .group(ArgGroup::new("flags").args(["cflags", "libs"]).multiple(true).required(true))
        .after_help("Example:\n  cc host.c $(rsub config --cflags --libs)")
}

pub fn run(arguments: &ArgMatches) -> Result {
    let program = env::current_exe()?;
    let beside = program.parent().ok_or("the command is in no folder")?;
    let mut flags = Vec::new();
    if arguments.get_flag("cflags") {
        flags.push(format!("-I{}", quoted(&include_folder(beside)?)));
    }
    if arguments.get_flag("libs") {
        let found =
            [beside.to_owned(), beside.with_file_name("lib")].into_iter().find(|at| at.join("librsub.so").exists());
        let folder =
            quoted(&found.ok_or("librsub.so is not installed beside this command; `make install` provides it")?);
        flags.push(format!("-L{folder} -Wl,-rpath,{folder} -lrsub"));
    }
    println!("{}", flags.join(" "));
    Ok(ExitCode::SUCCESS)
}

/// The installed headers, or else the command's own, written to the user's cache.
fn include_folder(beside: &Path) -> Result<PathBuf> {
    let installed = beside.with_file_name("include").join("rsub");
    if installed.join("Rinternals.h").exists() {
        return Ok(installed);
    }
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
    let cache = cache.ok_or("set XDG_CACHE_HOME to a folder for the headers")?.join("rsub");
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
    let escape = |c: char| (!crate::toolchain::is_plain(c)).then_some('\\').into_iter().chain([c]);
    path.to_string_lossy().chars().flat_map(escape).collect()
}
