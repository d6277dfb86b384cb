//! Compiling one file, unless the same compilation has been done before.
//!
//! A build works on a fresh copy of the sources, so make sees everything as new. An object is therefore kept under a
//! hash of the compiler, its arguments and the preprocessed text, which covers every header that was read.

use crate::command::{Result, about, config};
use clap::{ArgMatches, Command, arg, value_parser};
use sha2::{Digest, Sha256};
use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode, Stdio};
use std::time::SystemTime;
use std::{env, fs};

/// Past this many bytes, the objects that were used longest ago go.
const ROOM: u64 = 1 << 30;
/// Arguments with which a compiler reads or writes more than we can see, or asks the processor.
const UNSEEN: [&str; 12] = [
    "@",
    "-M",
    "-Wp,",
    "--coverage",
    "-fprofile",
    "-ftest-coverage",
    "-fplugin",
    "-fdump",
    "-fstack-usage",
    "-gsplit-dwarf",
    "-save-temps",
    "-cpp",
];

pub fn command() -> Command {
    let words = arg!(<WORD>...).value_parser(value_parser!(OsString)).allow_hyphen_values(true).trailing_var_arg(true);
    Command::new("compile").hide(true).arg(words)
}

/// Has make compile through the cache. Debugging information names `original` in place of its `copy`.
pub fn use_in(make: &mut process::Command, copy: &Path, original: Option<&Path>) {
    make.env("RSUB_COMPILE_WITH", "@$(R_HOME)/bin/rsub compile --");
    if let Some(original) = original {
        make.env("RSUB_SOURCE_MAP", [copy.as_os_str(), original.as_os_str()].join("=".as_ref()));
    }
}

/// The words are a recipe of `Makeconf`, which ends `-c SOURCE -o OBJECT`.
pub fn run(arguments: &ArgMatches) -> Result {
    let words: Vec<OsString> = arguments.get_many("WORD").into_iter().flatten().cloned().collect();
    let [compiler @ .., _, source, _, object] = &words[..] else { return Err("this is not a compilation".into()) };
    let map = env::var_os("RSUB_SOURCE_MAP").map(|map| ["-fdebug-prefix-map=".as_ref(), &*map].join(OsStr::new("")));
    let compiler = [compiler, map.as_slice()].concat();
    // With no folder for a cache, as under a read-only home, everything is compiled.
    let folder = config::cache_folder().map(|cache| cache.join("objects")).ok();
    let folder = folder.filter(|folder| fs::create_dir_all(folder).is_ok() && tempfile::tempfile_in(folder).is_ok());
    let entry = folder.and_then(|folder| Some(folder.join(key(&compiler, source.as_ref())?)));
    let notes = keeps_notes(&compiler).then(|| Path::new(object).with_extension("gcno"));
    let restore_notes = |entry: &Path| match &notes {
        Some(file) => read(&entry.with_extension("gcno")).is_some_and(|(_, notes)| fs::write(file, notes).is_ok()),
        None => true,
    };
    if let Some((messages, code)) = entry.as_deref().filter(|entry| restore_notes(entry)).and_then(read) {
        std::io::stderr().write_all(&messages)?;
        about(object, fs::write(object, code))?;
        return Ok(ExitCode::SUCCESS);
    }
    let is_silent = env::var("MAKEFLAGS").is_ok_and(|flags| flags.split(' ').next().unwrap_or("").contains('s'));
    if !is_silent {
        print_line!("{}", words.join(" ".as_ref()).display())?;
    }
    let mut compilation = program(&compiler);
    compilation.arg("-c").arg(source).arg("-o").arg(object).stdin(Stdio::inherit()).stdout(Stdio::inherit());
    let outcome = compilation.output()?;
    std::io::stderr().write_all(&outcome.stderr)?;
    if !outcome.status.success() {
        return Ok(ExitCode::FAILURE);
    }
    if let Some(entry) = entry {
        if let Some(notes) = notes.filter(|notes| notes.exists()) {
            about(&entry, write(&entry.with_extension("gcno"), &[], &about(&notes, fs::read(&notes))?))?;
        }
        about(&entry, write(&entry, &outcome.stderr, &about(object, fs::read(object))?))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Whether the counts of lines are for `rsub check`. It tells them where to go, so the path in the object is no matter.
fn keeps_notes(compiler: &[OsString]) -> bool {
    env::var_os("RSUB_KEEPS_NOTES").is_some() && compiler.iter().any(|word| word == "--coverage")
}

/// Through `env`, since a compiler's words may start with settings of variables.
fn program(words: &[OsString]) -> process::Command {
    let mut program = process::Command::new("env");
    program.args(words);
    program
}

/// Nothing if the object may depend on something that the key would miss.
fn key(compiler: &[OsString], source: &Path) -> Option<String> {
    let is_unseen = |word: &OsString| {
        word.as_bytes().ends_with(b"=native")
            || UNSEEN.iter().any(|start| word.as_bytes().starts_with(start.as_bytes()))
    };
    let has_notes = keeps_notes(compiler);
    if compiler.iter().filter(|word| !(has_notes && *word == "--coverage")).any(is_unseen) {
        return None;
    }
    let text = fs::read(source).ok()?;
    let expanded = match super::Language::of(source)?.is_fortran() {
        true if has_fortran_imports(&text) => return None,
        true => Vec::new(),
        false => program(compiler).arg("-E").arg(source).output().ok().filter(|run| run.status.success())?.stdout,
    };
    if memchr::memmem::find(&expanded, b".incbin").is_some() {
        return None;
    }
    let programs: Vec<_> = compiler.iter().take_while(|word| !word.as_bytes().starts_with(b"-")).map(stamp).collect();
    let (programs, folder) = (format!("{programs:?}"), env::current_dir().ok()?);
    let parts = [programs.as_bytes(), folder.as_os_str().as_bytes(), source.as_os_str().as_bytes(), &text, &expanded];
    // The stand-in for `R_HOME`, which also holds the copy, has a new name in each build.
    let home = env::var_os("R_HOME")?;
    let mut hash = Sha256::new();
    if has_notes {
        // That many folders are cut from the path in the object.
        hash.update(Path::new(&home).components().count().to_le_bytes());
    }
    for part in compiler.iter().map(|word| word.as_bytes()).chain(parts) {
        let mut start = 0;
        for end in memchr::memmem::find_iter(part, home.as_bytes()).chain([part.len()]) {
            hash.update((end - start).to_le_bytes());
            hash.update(&part[start..end]);
            start = end + home.len();
        }
    }
    Some(hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}

/// Whether a statement may read or write another file.
fn has_fortran_imports(text: &[u8]) -> bool {
    text.to_ascii_lowercase().split(|byte| b"\n;".contains(byte)).any(|statement| {
        ["use", "module", "submodule", "include"].iter().any(|word| statement.trim_ascii().starts_with(word.as_bytes()))
    })
}

/// What changes when a program is replaced.
fn stamp(name: &OsString) -> Option<(PathBuf, u64, SystemTime)> {
    let path = env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(name)).find(|path| path.is_file())?;
    let about = path.metadata().ok()?;
    Some((path, about.len(), about.modified().ok()?))
}

/// An entry is the hash of the rest, the length of the compiler's messages, those, and the object.
fn write(entry: &Path, messages: &[u8], code: &[u8]) -> std::io::Result<()> {
    let rest = [&(messages.len() as u64).to_le_bytes(), messages, code].concat();
    crate::serial::replace_file(entry, &[&Sha256::digest(&rest)[..], &rest].concat())
}

fn read(entry: &Path) -> Option<(Vec<u8>, Vec<u8>)> {
    let bytes = fs::read(entry).ok()?;
    let (_, rest) = bytes.split_first_chunk::<32>().filter(|(hash, rest)| hash[..] == Sha256::digest(rest)[..])?;
    let (length, rest) = rest.split_first_chunk()?;
    let (messages, code) = rest.split_at_checked(u64::from_le_bytes(*length) as usize)?;
    fs::File::open(entry).and_then(|file| file.set_modified(SystemTime::now())).ok()?;
    Some((messages.to_vec(), code.to_vec()))
}

/// Keeps the cache within its room. Another build may be doing the same, so an entry that has gone is no failure.
pub fn trim() {
    let Ok(Ok(entries)) = config::cache_folder().map(|cache| fs::read_dir(cache.join("objects"))) else { return };
    let describe = |entry: fs::DirEntry| {
        let about = entry.metadata().ok()?;
        Some((about.modified().ok()?, about.len(), entry.path()))
    };
    let mut entries: Vec<_> = entries.flatten().filter_map(describe).collect();
    entries.sort();
    let mut total = 0;
    for (_, size, path) in entries.into_iter().rev() {
        total += size;
        if total > ROOM {
            _ = fs::remove_file(path);
        }
    }
}
