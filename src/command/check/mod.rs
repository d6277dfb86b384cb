//! `rsub check`: builds a package, runs its tests and examples in the checking mode, and sums up what was found.

mod findings;
mod report;
mod running;
mod sarif;
mod suppressions;
mod units;

use crate::command::install::{Options, files, get_needs, install, legacy, package_name, unpack};
use crate::command::toolchain::Home;
use crate::command::{Description, Result, Session, about};
use clap::{ArgMatches, Command, arg, value_parser};
use report::Report;
use std::path::{Path, PathBuf, absolute};
use std::process::ExitCode;
use std::time::Duration;
use std::{fs, thread};

const FINDINGS: u8 = 3;
const FAILING_TESTS: u8 = 4;

pub fn command() -> Command {
    let path = |argument: clap::Arg| argument.value_parser(value_parser!(PathBuf));
    let count = |argument: clap::Arg| argument.value_parser(value_parser!(u32).range(1..));
    Command::new("check")
        .about("Find a source package's memory bugs, by running its tests and examples")
        .arg(path(arg!([SOURCE] "A package's folder or tarball")).default_value("."))
        .arg(path(arg!(--sarif <FILE> "Also write the findings as SARIF 2.1.0")))
        .arg(arg!(--get "Fetch the packages that it needs or suggests and lacks, for this run"))
        .arg(legacy::argument())
        .arg(arg!(--json "Print the summary as JSON"))
        .arg(arg!(--suppress "Add today's findings to the package's tests/rsub-suppressions.txt"))
        .arg(arg!(--only <TEXT> "Run only the tests and examples whose file names hold this"))
        .arg(arg!(--thorough "Check hot code every time, and run again with the guard in front of each block"))
        .arg(arg!(--"all-packages" "Check the code of the packages that it uses, too"))
        .arg(count(arg!(-j --jobs <N> "How many tests to run at once [default: one for each core]")))
        .arg(count(arg!(--timeout <SECONDS> "How long one test file or example may take")).default_value("300"))
        .after_help(
            "The package's build, tests and examples run with your rights. R_LIBS names the packages that it needs.\n\n\
             Status: 0 clean, 1 not built or not run, 3 findings, 4 failing tests but no finding.\n\n\
             Examples:\n  rsub check\n  rsub check glue_1.8.0.tar.gz --sarif glue.sarif\n  \
             rsub check --check=all,-leak",
        )
}

/// A package that has been built for checking.
pub struct Package {
    name: String,
    /// A copy of its sources as they were given.
    source: PathBuf,
    library: PathBuf,
    /// The file names of its shared libraries.
    binaries: Vec<String>,
    is_legacy: bool,
}

pub fn run(arguments: &ArgMatches) -> Result {
    let given = absolute(arguments.get_one::<PathBuf>("SOURCE").expect("it has a default"))?;
    if arguments.get_flag("suppress") && !given.is_dir() {
        return Err("--suppress writes into the package, so it needs a folder".into());
    }
    let kinds = arguments.get_one::<String>("check").map_or("all", String::as_str);
    // A mistake in the list, or in the suppressions, shows before the build.
    crate::Runtime::new()?.enable_checks(kinds)?;
    let home = Home::new()?;
    let source = unpack(&given, &home.path().join("source"))?;
    let suppressions = suppressions::read(&source)?;
    let mut units = units::find(&source)?;
    units.retain(|unit| arguments.get_one::<String>("only").is_none_or(|text| unit.file.contains(text)));
    if units.is_empty() {
        return Err("there is no test and no example to run, so nothing can be checked".into());
    }
    let library = home.path().join("library");
    if arguments.get_flag("get") {
        get_needs(&source, Some(&Vec::from_iter(units.iter().filter_map(|unit| unit.kind.framework()))), &library)?;
    }
    let options =
        Options { is_legacy: arguments.get_flag("legacy"), origin: Some(given.clone()), ..Options::default() };
    let package = build(source, library, &units, options)?;

    let is_alone = !arguments.get_flag("all-packages");
    let passes: &[&str] = if arguments.get_flag("thorough") { &[",exhaustive", ",exhaustive,front"] } else { &[""] };
    let plan = running::Plan {
        home: &home,
        package: &package,
        checks: passes
            .iter()
            .map(|pass| if kinds.is_empty() { String::new() } else { format!("{kinds}{pass}") })
            .collect(),
        is_alone,
        jobs: arguments.get_one::<u32>("jobs").map_or(thread::available_parallelism()?.get(), |&jobs| jobs as usize),
        timeout: Duration::from_secs((*arguments.get_one::<u32>("timeout").expect("it has a default")).into()),
    };
    let mut report = Report::new(&package, &plan.run(&units)?, is_alone)?;
    report.suppress(&suppressions);
    if arguments.get_flag("suppress") && !report.findings.is_empty() {
        suppressions::add(&given, &report.findings)?;
        report.suppress(&suppressions::read(&given)?);
    }
    if let Some(file) = arguments.get_one::<PathBuf>("sarif") {
        about(file, fs::write(file, format!("{:#}\n", sarif::of(&report))))?;
    }
    if arguments.get_flag("json") {
        print_line!("{:#}", report.as_json())?
    } else {
        print_line!("{report}")?
    }
    Ok(ExitCode::from(match (report.findings.len(), report.failures.len()) {
        (0, 0) => 0,
        (0, _) => FAILING_TESTS,
        _ => FINDINGS,
    }))
}

fn build(source: PathBuf, library: PathBuf, units: &[units::Unit], options: Options) -> Result<Package> {
    let description = Description::read(&source).map_err(|cause| cause.to_string())?;
    let name = package_name(&description)?.to_owned();
    let session = Session::open()?;
    let folders = [vec![library.clone()], session.library_folders()?].concat();
    let is_missing = |name: &str| folders.iter().all(|folder| !folder.join(name).join("DESCRIPTION").is_file());
    let mut frameworks = units.iter().filter_map(|unit| unit.kind.framework());
    if let Some(missing) = frameworks.find(|&framework| framework != name && is_missing(framework)) {
        return Err(format!("the tests need {missing}, which is not installed (see R_LIBS and --get)").into());
    }
    for (missing, reason) in session.unmet(&description, &["Suggests"], &library)? {
        eprintln!("* {name}: it suggests {missing}, {reason}");
    }
    let settings = crate::command::test::settings_for_checking().to_vec();
    let options = Options { settings: [vec!["-s".into()], settings].concat(), ..options };
    // The standard output is for the summary alone.
    crate::command::with_output_as_messages(|| install(&source, &library, &options))??;
    let binaries = file_names(&library.join(&name).join("libs"))?.into_iter().filter(|file| file.ends_with(".so"));
    Ok(Package { binaries: binaries.collect(), name, source, library, is_legacy: options.is_legacy })
}

/// In order. A folder that is not there has none.
fn file_names(folder: &Path) -> Result<Vec<String>> {
    Ok(files::list(folder)?.iter().filter_map(|file| Some(file.file_name()?.to_string_lossy().into_owned())).collect())
}
