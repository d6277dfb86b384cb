//! `rsub init-tests`: a first test and a Makefile for a package.

use crate::command::{Result, about, test};
use clap::{ArgMatches, Command, arg, value_parser};
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

const INCLUDE: &str = "include $(shell rsub config --makefile)";

const STARTER: &str = r#"/* Run with `make check`, `make check-memory`, `make check-valgrind` or `make check-asan`.
   Declare a function of src/, or include its header, and call it. */
#include <rsub_test.h>

RSUB_TEST(values_and_assertions)
{
    SEXP x = RSUB_DOUBLES(1, 2, 3);
    RSUB_ASSERT_NEAR(REAL(x)[1], 2, 1e-12);
    RSUB_ASSERT_IDENTICAL(Rf_coerceVector(x, INTSXP), RSUB_R("1:3"));
    RSUB_ASSERT_WARNING(Rf_asInteger(RSUB_STRINGS("one")), "NAs introduced");
    RSUB_ASSERT_ERROR(RSUB_R("stop('too few points')"), "too few");
}
"#;

pub fn command() -> Command {
    Command::new("init-tests")
        .about("Write a first native test, and a Makefile that runs it, into a package")
        .arg(arg!([FOLDER] "The package's folder").default_value(".").value_parser(value_parser!(PathBuf)))
        .after_help("No file is replaced.\n\nExample:\n  rsub init-tests && make check")
}

pub fn run(arguments: &ArgMatches) -> Result {
    let package: &PathBuf = arguments.get_one("FOLDER").expect("it has a default");
    if !package.join("DESCRIPTION").is_file() {
        return Err(format!("{} is not a package: it has no DESCRIPTION file", package.display()).into());
    }
    about(package, fs::create_dir_all(package.join(test::FOLDER)))?;
    let files = [
        (format!("{}/test-first.c", test::FOLDER), STARTER.to_owned(), String::new()),
        ("Makefile".to_owned(), format!("{INCLUDE}\n"), format!("; it needs the line: {INCLUDE}")),
    ];
    for (name, text, advice) in files {
        if package.join(&name).symlink_metadata().is_ok() {
            print_line!("kept {name}{advice}")?;
        } else {
            about(&name, fs::write(package.join(&name), text))?;
            print_line!("wrote {name}")?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
