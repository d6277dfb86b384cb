//! The stand-ins for the programs `R` and `Rscript`, which configure scripts, makefiles and packages run.

mod evaluate;
mod install;

use crate::command::toolchain::{Home, finish};
use crate::command::{Result, Session, about};
use clap::{ArgMatches, Command, arg};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const UNSUPPORTED_COMMAND: &str =
    "rsub supports only R CMD config, build, INSTALL, BATCH, SHLIB with sources, -o, -l and -L, and a program's path";

pub fn command() -> Command {
    let words = arg!([WORD]...).allow_hyphen_values(true).trailing_var_arg(true);
    Command::new("r-front").hide(true).disable_help_flag(true).arg(arg!(<PROGRAM>)).arg(words)
}

pub fn run(arguments: &ArgMatches) -> Result {
    let program: &String = arguments.get_one("PROGRAM").expect("it is required");
    let words: Vec<&str> = arguments.get_many::<String>("WORD").into_iter().flatten().map(String::as_str).collect();
    // Scripts tend to hide a failure and go on with a feature off, so the installer is told of it.
    let note_failure = |cause: &dyn Display| Home::note_failure(&format!("{program} {}: {cause}", words.join(" ")));
    // What comes before `CMD` is for the R that a command starts, as only `BATCH` does.
    let start = words.iter().position(|word| !word.starts_with("--") || *word == "--args");
    let (options, rest) = words.split_at(start.filter(|&start| program == "R" && words[start] == "CMD").unwrap_or(0));
    let outcome = match (program.as_str(), rest) {
        ("R", ["CMD", "config", names @ ..]) => config(&Home::inherited()?, names),
        // A failure here is an answer: configure scripts compile to find out what works.
        ("R", ["CMD", "SHLIB", words @ ..]) if is_supported_shlib(words) => return shlib(&Home::inherited()?, words),
        ("R", ["CMD", "INSTALL", words @ ..]) => install::run(words),
        ("R", ["CMD", "build", words @ ..]) => {
            let start = ["--no-echo", "-e", "tools:::.build_packages(commandArgs(TRUE))", "--args"];
            evaluate::run("R", &[&start, words].concat(), &note_failure)
        }
        ("R", ["CMD", "BATCH", words @ ..]) => batch(&[options, words].concat()),
        ("R", ["CMD", program, words @ ..]) if program.contains('/') => run_program(program, words),
        ("R", ["CMD", ..]) => Err(UNSUPPORTED_COMMAND.into()),
        ("R", ["RHOME"]) => evaluate::run("R", &["--vanilla", "-e", "writeLines(R.home())"], &note_failure),
        ("Rscript", [] | ["--help"]) => {
            print_line!("Usage: Rscript [OPTION]... FILE [ARG]...\n   or: Rscript [OPTION]... -e EXPRESSION [ARG]...")?;
            Ok(if words.is_empty() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
        }
        (_, ["--version"]) => {
            say(format_args!("R version {} (rsub {})", Session::open()?.release()?, env!("CARGO_PKG_VERSION")))
        }
        _ => evaluate::run(program, &words, &note_failure),
    };
    outcome.inspect_err(|cause| note_failure(cause))
}

fn say(text: impl Display) -> Result {
    print_line!("{text}")?;
    Ok(ExitCode::SUCCESS)
}

fn config(home: &Home, names: &[&str]) -> Result {
    let name = match names.iter().find(|name| !matches!(**name, "--no-user-files" | "--no-site-files")) {
        Some(&"--cppflags") => return say(format_args!("-I{}/include", home.path().display())),
        // A package needs no flags, and a copy of rsub with no librsub.so cannot serve a front end.
        Some(&"--ldflags") => return say(crate::command::config::library_flags().unwrap_or_default()),
        Some(name) if name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') => name,
        _ => return Err("rsub supports only a variable's name, --cppflags and --ldflags".into()),
    };
    say(home.variables(&[name], &[])?.concat())
}

fn is_supported_shlib(words: &[&str]) -> bool {
    let known = ["-o", "--output=", "-l", "-L", "-Wl,", "--preclean", "--clean", "-c", "--dry-run", "-n"];
    words.iter().all(|word| !word.starts_with('-') || known.iter().any(|start| word.starts_with(start)))
}

fn shlib(home: &Home, words: &[&str]) -> Result {
    let (mut output, mut sources, mut libraries) = (None, Vec::new(), Vec::new());
    let has = |options: &[&str]| words.iter().any(|word| options.contains(word));
    let mut words = words.iter().copied();
    while let Some(word) = words.next() {
        match word {
            "-o" => output = words.next().map(PathBuf::from),
            "--preclean" | "--clean" | "-c" | "--dry-run" | "-n" => {}
            _ if word.starts_with("--output=") => output = word.split_once('=').map(|(_, name)| name.into()),
            _ if word.starts_with('-') || word.ends_with(".a") => libraries.push(word),
            _ => sources.push(PathBuf::from(word)),
        }
    }
    let output = output.or_else(|| Some(sources.first()?.with_extension("so"))).ok_or("no source was given")?;
    let make = |goal: Option<&str>| {
        let mut make = home.make_library(Path::new("."), &output, &sources)?;
        make.arg(format!("SHLIB_LIBADD={}", libraries.join(" "))).args(has(&["--dry-run", "-n"]).then_some("-n"));
        home.hide_later_api(&mut make);
        finish(make.args(goal), "compilation")
    };
    let clean = |options: &[&str]| if has(options) { make(Some("shlib-clean")) } else { Ok(()) };
    clean(&["--preclean"])?;
    make(None)?;
    clean(&["--clean", "-c"]).map(|()| ExitCode::SUCCESS)
}

/// Runs a program in R's environment, as packages that bring one do.
fn run_program(program: &str, words: &[&str]) -> Result {
    let status = about(program, Home::inherited()?.command(program, ".".as_ref())?.args(words).status())?;
    Ok(status.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8)))
}

/// Runs a script with its input, output and messages going to a file.
fn batch(words: &[&str]) -> Result {
    let (options, files) = words.split_at(words.iter().take_while(|word| word.starts_with('-')).count());
    let (script, output) = match *files {
        [script] => (script, format!("{}.Rout", Path::new(script).file_stem().unwrap_or_default().display())),
        [script, output] => (script, output.to_owned()),
        _ => return Err("it takes a script, and perhaps a file for the output".into()),
    };
    let options = options.iter().filter(|option| **option != "--no-timing").flat_map(|option| option.split(' '));
    let output = about(&output, std::fs::File::create(&output))?;
    let mut child = std::process::Command::new(std::env::current_exe()?);
    child.args(["r-front", "--", "R", "-f", script]).args(options).stderr(output.try_clone()?).stdout(output);
    Err(std::os::unix::process::CommandExt::exec(&mut child).into())
}
