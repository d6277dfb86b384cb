//! The `R` and `Rscript` programs of the stand-in `R_HOME`, for the calls that configure scripts and makefiles make.

use crate::Result;
use crate::toolchain::{Home, finish};
use clap::{ArgMatches, Command, arg};
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode};

pub fn command() -> Command {
    let words = arg!([WORD]...).allow_hyphen_values(true).trailing_var_arg(true);
    Command::new("r-front").hide(true).disable_help_flag(true).arg(arg!(<PROGRAM>)).arg(words)
}

pub fn run(arguments: &ArgMatches) -> Result {
    let program: &String = arguments.get_one("PROGRAM").expect("it is required");
    let words: Vec<&str> = arguments.get_many::<String>("WORD").into_iter().flatten().map(String::as_str).collect();
    let home = Home::inherited()?;
    let outcome = match (program.as_str(), &words[..]) {
        ("R", ["CMD", "config", names @ ..]) => config(&home, names),
        // A failure here is an answer: configure scripts compile to find out what works.
        ("R", ["CMD", "SHLIB", words @ ..]) if is_supported_shlib(words) => return shlib(&home, words),
        ("R", ["CMD", ..]) => {
            Err("rsub supports only R CMD config, and R CMD SHLIB with sources, -o, -l and -L".into())
        }
        ("R", ["RHOME"]) => say(home.path().display()),
        (_, ["--version"]) => say(format_args!("R version {} (rsub {})", home.release(), env!("CARGO_PKG_VERSION"))),
        _ => evaluate(&words),
    };
    // Scripts tend to hide a failure and go on with a feature off, so the installer is told of it.
    outcome.inspect_err(|cause| home.note_failure(&format!("{program} {}: {cause}", words.join(" "))))
}

fn say(text: impl std::fmt::Display) -> Result {
    print_line!("{text}")?;
    Ok(ExitCode::SUCCESS)
}

fn config(home: &Home, names: &[&str]) -> Result {
    let name = match names.iter().find(|name| !matches!(**name, "--no-user-files" | "--no-site-files")) {
        Some(&"--cppflags") => return say(format_args!("-I{}/include", home.path().display())),
        // A package needs no flags, and a copy of rsub with no librsub.so cannot serve a front end.
        Some(&"--ldflags") => return say(crate::config::library_flags().unwrap_or_default()),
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
        finish(make.args(goal), "compilation")
    };
    let clean = |options: &[&str]| if has(options) { make(Some("shlib-clean")) } else { Ok(()) };
    clean(&["--preclean"])?;
    make(None)?;
    clean(&["--clean", "-c"]).map(|()| ExitCode::SUCCESS)
}

/// Runs `-e` expressions, a script, or standard input.
fn evaluate(words: &[&str]) -> Result {
    const IDLE: [&str; 7] = ["--vanilla", "--slave", "--no-", "--quiet", "-q", "--silent", "-s"];
    let (mut code, mut script) = (Vec::new(), None);
    let mut words = words.iter().copied();
    while let Some(word) = words.next() {
        match word {
            "-e" => code.extend(words.next()),
            "-f" => script = words.next(),
            "--args" => break,
            _ if word.starts_with("--file=") => script = word.strip_prefix("--file="),
            _ if IDLE.iter().any(|idle| word.starts_with(idle)) => {}
            _ if word.starts_with('-') => return Err(format!("rsub does not support the option {word}").into()),
            _ => {
                script = Some(word);
                break;
            }
        }
    }
    let mut rsub = process::Command::new(std::env::current_exe()?);
    // R has its library's folder there, and front ends make their run paths from it.
    if let Some(folder) = crate::config::library_folder().ok().filter(|_| std::env::var_os("LD_LIBRARY_PATH").is_none())
    {
        rsub.env("LD_LIBRARY_PATH", folder);
    }
    match code[..] {
        [] => rsub.args(["run", script.unwrap_or("/dev/stdin")]),
        _ => rsub.args(["eval", &code.join("\n")]).args(script),
    };
    finish(rsub.args(words), "the R code").map(|()| ExitCode::SUCCESS)
}
