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
        (_, ["--version"]) => {
            let release = rsub::internal::Session::open()?.release()?;
            say(format_args!("R version {release} (rsub {})", env!("CARGO_PKG_VERSION")))
        }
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
        Some(&"--ldflags") => return say(""),
        Some(name) if name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') => name,
        _ => return Err("rsub supports only a variable's name, --cppflags and --ldflags".into()),
    };
    let mut make = home.make(home.path())?;
    make.env_remove("MAKEFLAGS").args(["-s", "--no-print-directory", "rsub-print", &format!("RSUB_VARIABLE={name}")]);
    finish(&mut make, "reading the variable").map(|()| ExitCode::SUCCESS)
}

fn is_supported_shlib(words: &[&str]) -> bool {
    let known = ["-o", "--output=", "-l", "-L", "--preclean", "--clean"];
    words.iter().all(|word| !word.starts_with('-') || known.iter().any(|start| word.starts_with(start)))
}

fn shlib(home: &Home, words: &[&str]) -> Result {
    let (mut output, mut sources, mut libraries) = (None, Vec::new(), Vec::new());
    let mut words = words.iter().copied();
    while let Some(word) = words.next() {
        match word {
            "-o" => output = words.next().map(PathBuf::from),
            "--preclean" | "--clean" => {}
            _ if word.starts_with("--output=") => output = word.split_once('=').map(|(_, name)| name.into()),
            _ if word.starts_with('-') => libraries.push(word),
            _ => sources.push(PathBuf::from(word)),
        }
    }
    let output = output.or_else(|| Some(sources.first()?.with_extension("so"))).ok_or("no source was given")?;
    let mut make = home.make_library(Path::new("."), &output, &sources)?;
    make.arg(format!("SHLIB_LIBADD={}", libraries.join(" ")));
    finish(&mut make, "compilation").map(|()| ExitCode::SUCCESS)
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
    match code[..] {
        [] => rsub.args(["run", script.unwrap_or("/dev/stdin")]),
        _ => rsub.args(["eval", &code.join("\n")]).args(script),
    };
    finish(rsub.args(words), "the R code").map(|()| ExitCode::SUCCESS)
}
