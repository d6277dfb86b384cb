//! `rsub test`, which `rsub.mk` runs: builds a package's `src/` and its native tests into one program, and runs that.

use crate::command::install::{Job, Options, code, files, legacy, native, unpack};
use crate::command::toolchain::{Home, Language, finish};
use crate::command::{Description, Result, Session, config};
use clap::{ArgMatches, Command, arg};
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{self, ExitCode};

pub const FOLDER: &str = "tests/native";
pub const PROGRAM: &str = "rsub-test-program";

pub fn command() -> Command {
    let tool = arg!(--under <TOOL> "Look for memory bugs, with the checking mode or another tool");
    Command::new("test")
        .about("Build and run the tests in tests/native of the package in this folder")
        .arg(tool.value_parser(["memory", "valgrind", "asan"]))
        .arg(legacy::argument())
        .arg(arg!([FILTER] "Run only the tests whose names hold this"))
        .after_help("Examples:\n  rsub test\n  rsub test --under memory mean")
}

pub fn run(arguments: &ArgMatches) -> Result {
    let tool = arguments.get_one::<String>("under").map(String::as_str);
    let (home, session) = (&Home::new()?, &Session::open()?);
    symlink(config::library_folder()?.join("librsub.so"), home.path().join("lib/librsub.so"))?;
    let (origin, is_legacy) = (&std::env::current_dir()?, arguments.get_flag("legacy"));
    let source = &unpack(origin, &home.path().join("source"))?;
    let lacks_namespace = legacy::prepare(source, is_legacy)?;
    let description = &Description::read(source).map_err(|cause| cause.to_string())?;
    let (name, library) = (crate::command::install::package_name(description)?, &home.path().join("library"));
    let mut settings = vec!["-s".to_owned()];
    if tool == Some("asan") {
        settings.extend(settings_for_checking("-O1 -fno-omit-frame-pointer -fsanitize=address"));
    } else if tool.is_some() {
        settings.extend(settings_for_checking(""));
    }
    let options = &Options { settings: settings.clone(), is_legacy, ..Options::default() };
    let job = Job {
        home,
        session,
        name,
        description,
        source,
        origin: Some(origin),
        staged: &library.join(name),
        library,
        options,
    };
    native::build(&job)?;
    let options = &Options { settings: [settings, test_settings(name, source)?].concat(), ..options.clone() };
    native::make(&Job { options, ..job })?;
    if is_legacy {
        // Its methods and its hook are known only once its code has run.
        code::install(&job, lacks_namespace)?;
    } else {
        // A fault in the R code shows only in the tests that ask for it.
        code::copy(&job, false)?;
    }

    let program = source.join("src").join(PROGRAM);
    let mut tests = process::Command::new(if tool == Some("valgrind") { "valgrind".as_ref() } else { &*program });
    tests.env("RSUB_TEST_PACKAGE", name).env("RSUB_TEST_FOLDER", job.staged);
    match tool {
        Some("memory") => tests.env("RSUB_CHECK", std::env::var_os("RSUB_CHECK").unwrap_or("all".into())),
        Some("valgrind") => tests.env("RSUB_VALGRIND", "3").args(["--quiet", "--error-exitcode=1"]).arg(&program),
        // AddressSanitizer too needs each object to be an allocation of its own.
        Some(_) => tests.env("RSUB_VALGRIND", "2"),
        None => &mut tests,
    };
    finish(tests.args(arguments.get_one::<String>("FILTER")), "a test").map(|()| ExitCode::SUCCESS)
}

/// Arguments for make, with which findings name exact lines, and no faulty read is optimised away. The `flags` too
/// follow the user's own.
pub fn settings_for_checking(flags: &str) -> Vec<String> {
    vec![format!("RSUB_MORE_FLAGS=-g -Og {flags}")]
}

/// The arguments that make `shlib.mk` build the program.
fn test_settings(package: &str, source: &Path) -> Result<Vec<String>> {
    let (mut sources, mut languages) = (Vec::new(), Vec::new());
    for file in files::list(&source.join(FOLDER))? {
        let Some(language) = Language::of(&file) else { continue };
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        if !stem.chars().all(crate::command::toolchain::is_plain) {
            return Err(format!("make cannot handle the file name '{stem}' in {FOLDER}").into());
        }
        std::fs::remove_file(file.with_extension("o")).ok();
        sources.push(Path::new("..").join(file.strip_prefix(source)?));
        languages.push(language);
    }
    let objects = Language::objects(&sources);
    if objects.is_empty() {
        return Err(format!("there are no tests in {FOLDER}; `rsub init-tests` writes a first one").into());
    }
    let init = format!("RSUB_TEST_INIT=R_init_{}", package.replace('.', "_"));
    let own = [format!("RSUB_TEST_OBJECTS={}", objects.join(" ")), init, PROGRAM.to_owned()];
    Ok(own.into_iter().chain(Language::link_settings(&languages).map(String::from)).collect())
}
