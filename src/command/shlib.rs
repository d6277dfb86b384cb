//! `rsub shlib`: compiles loose sources into a library that rsub can load.

use crate::command::toolchain::{Home, Language, finish_watching, make_archive};
use crate::command::{Result, about};
use clap::{ArgMatches, Command, arg, value_parser};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf, absolute};
use std::process::ExitCode;

pub fn command() -> Command {
    Command::new("shlib")
        .about("Compile C, C++ and Fortran sources into a loadable library")
        .arg(
            arg!(-o --output <OUT> "The library to write, which is static if this ends in .a")
                .required(true)
                .value_parser(value_parser!(PathBuf)),
        )
        .arg(arg!(<SOURCE>... "Files ending in .c, .cc, .cpp, .f, .f90 or .f95").value_parser(value_parser!(PathBuf)))
        .after_help(
            "PKG_CPPFLAGS, PKG_CFLAGS, PKG_CXXFLAGS, PKG_FFLAGS, PKG_LIBS and CXX_STD are read from the environment\n\
             and from ./Makevars. Fortran files are compiled in the order given.\n\n\
             Examples:\n  rsub shlib -o fit.so fit.c solver.f\n  PKG_LIBS=-llapack rsub shlib -o qr.so qr.c",
        )
}

pub fn run(arguments: &ArgMatches) -> Result {
    let output: &PathBuf = arguments.get_one("output").expect("it is required");
    let sources: Vec<&PathBuf> = arguments.get_many("SOURCE").into_iter().flatten().collect();
    if Language::of(output).is_some() {
        return Err(format!("the output {} would replace a source file", output.display()).into());
    }
    let home = Home::new()?;
    let work = home.path().display();
    let mut make = home.make(Path::new("."))?;
    // Loose sources are not tied to the standard that a release of R prefers.
    make.arg("RSUB_USUAL_CXX=CXX17");
    // The user's paths reach the recipes through the environment, so neither make nor the shell interprets them.
    make.env("RSUB_OUTPUT", absolute(output)?);
    let (mut rules, mut languages, mut last_fortran) = (String::new(), Vec::new(), String::new());
    for (index, source) in sources.iter().enumerate() {
        about(source, fs::metadata(source))?;
        let language = Language::of(source).ok_or(format!("{} is not a C, C++ or Fortran source", source.display()))?;
        let object = format!("{work}/{index}.o");
        let (after, modules) = match language.is_fortran() {
            true => (std::mem::replace(&mut last_fortran, object.clone()), format!("-J{work}")),
            false => Default::default(),
        };
        let compile = language.compiler();
        writeln!(rules, "{object}: {after}\n\t{compile} {modules} -c \"$$RSUB_SOURCE_{index}\" -o $@")?;
        writeln!(rules, "rsub-library: {object}")?;
        make.env(format!("RSUB_SOURCE_{index}"), absolute(source)?);
        languages.push(language);
    }
    let is_static = output.extension().is_some_and(|end| end == "a");
    let link =
        if is_static { "$(call rsub-note-link,$^)" } else { "$(SHLIB_LINK) -o \"$$RSUB_OUTPUT\" $^ $(RSUB_OWN_LIBS)" };
    writeln!(rules, "rsub-library:\n\t{link}")?;
    fs::write(home.path().join("rules.mk"), rules)?;
    make.args(Language::link_settings(&languages)).args(["-s", "-f", &format!("{work}/rules.mk"), "rsub-library"]);
    let mut may_clash = false;
    let outcome = finish_watching(&mut make, "compilation", |message| may_clash |= home.may_clash(message));
    if outcome.is_err() && may_clash {
        eprintln!("* trying again with only the declarations of R {}", home.release());
        home.hide_later_api(&mut make);
        finish_watching(&mut make, "compilation", |_| {})?;
    } else {
        outcome?;
    }
    if is_static {
        print_line!("{}", make_archive(&home, ".".as_ref(), output, None)?.join(" "))?;
    }
    Ok(ExitCode::SUCCESS)
}
