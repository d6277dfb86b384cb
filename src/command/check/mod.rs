//! `rsub check`: builds a package, runs its tests and examples in the checking mode, and sums up what was found.

mod coverage;
mod findings;
mod instruments;
mod report;
mod running;
mod sanitizers;
mod sarif;
mod suppressions;
mod units;
mod varying;

use crate::command::install::{Options, files, get_needs, install, legacy, package_name, unpack};
use crate::command::toolchain::Home;
use crate::command::{Description, Result, Session, about};
use clap::{ArgMatches, Command, arg, value_parser};
use coverage::Coverage;
use instruments::Instruments;
use report::Report;
use running::Plan;
use std::path::{Path, PathBuf, absolute};
use std::process::ExitCode;
use std::time::Duration;
use std::{fs, thread};
use units::{Kind, Unit};

const FINDINGS: u8 = 3;
const FAILING_TESTS: u8 = 4;

pub fn command() -> Command {
    let path = |argument: clap::Arg| argument.value_parser(value_parser!(PathBuf));
    let count = |argument: clap::Arg| argument.value_parser(value_parser!(u32).range(1..));
    Command::new("check")
        .about("Find a source package's memory bugs, by running its tests and examples")
        .arg(path(arg!([SOURCE] "A package's folder or tarball")).default_value("."))
        .arg(path(arg!(--sarif <FILE> "Also write the findings as SARIF 2.1.0")))
        .arg(path(arg!(--lcov <FILE> "Also write how often each native line ran, in lcov's format")))
        .arg(arg!(--vary "Also make the tests' calls with edge cases: empty, NA, unequal lengths, text cut short"))
        .arg(arg!(--"no-sanitizers" "Build without AddressSanitizer, UBSan and Fortran's bounds checks"))
        .arg(arg!(--"no-coverage" "Build without counting the lines that run").conflicts_with("lcov"))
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
    instruments: Instruments,
    /// The packages that its tests could use and that are not there.
    missing: Vec<String>,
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
    let is_legacy = arguments.get_flag("legacy");
    let wants_sanitizers = kinds.split([',', ' ']).any(|kind| kind == "all") && !arguments.get_flag("no-sanitizers");
    let wants_counts = arguments.contains_id("lcov") || !kinds.is_empty() && !arguments.get_flag("no-coverage");
    let mut instruments = Instruments::available(&home, wants_sanitizers, wants_counts)?;
    let options = Options { is_legacy, origin: Some(given.clone()), ..Options::default() };
    let run = |instruments: &Instruments| {
        check(&home, &build(&home, &source, &library, &units, &options, instruments)?, &units, kinds, arguments)
    };
    let mut report = run(&instruments)?;
    if report.is_stopped_by_bounds_check && instruments.checks_fortran_bounds {
        eprintln!("* a bounds check of Fortran's has ended a test, so it all runs again without those");
        instruments.checks_fortran_bounds = false;
        let first = std::mem::replace(&mut report, run(&instruments)?);
        report.add_new(first.findings);
    }
    report.suppress(&suppressions);
    if arguments.get_flag("suppress") && !report.findings.is_empty() {
        suppressions::add(&given, &report.findings)?;
        report.suppress(&suppressions::read(&given)?);
    }
    let prefix = &path_in_repository(&given)?;
    if let Some(file) = arguments.get_one::<PathBuf>("sarif") {
        about(file, fs::write(file, format!("{:#}\n", sarif::of(&report, &sarif::Files { source: &source, prefix }))))?;
    }
    if let Some(file) = arguments.get_one::<PathBuf>("lcov") {
        about(file, fs::write(file, report.coverage.as_lcov(prefix)))?;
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

fn check(home: &Home, package: &Package, units: &[Unit], kinds: &str, arguments: &ArgMatches) -> Result<Report> {
    let is_alone = !arguments.get_flag("all-packages");
    let with = |pass: &str| if kinds.is_empty() { String::new() } else { format!("{kinds}{pass}") };
    let passes: &[&str] = if arguments.get_flag("thorough") { &[",exhaustive", ",exhaustive,front"] } else { &[""] };
    let plan = Plan {
        home,
        package,
        checks: passes.iter().map(|pass| with(pass)).collect(),
        is_alone,
        jobs: arguments.get_one::<u32>("jobs").map_or(thread::available_parallelism()?.get(), |&jobs| jobs as usize),
        timeout: Duration::from_secs((*arguments.get_one::<u32>("timeout").expect("it has a default")).into()),
        records_calls: false,
    };
    let lacks_runit = |unit: &&Unit| unit.kind == Kind::Runit && package.missing.iter().any(|name| name == "RUnit");
    let (skipped, units): (Vec<_>, Vec<_>) = units.iter().partition(lacks_runit);
    if units.is_empty() {
        return Err("the tests need RUnit, which is not installed (see R_LIBS and --get)".into());
    }
    eprintln!("* {}: running test files and examples, {} in all", package.name, units.len());
    let edge_cases;
    let mut outcomes = plan.run(&units)?;
    if arguments.get_flag("vary") {
        eprintln!("* {}: running them again to record their calls", package.name);
        let in_r = Vec::from_iter(units.iter().copied().filter(|unit| unit.kind != Kind::Native));
        edge_cases =
            varying::units(&Plan { checks: vec![String::new()], records_calls: true, ..plan.clone() }.run(&in_r)?);
        let count: usize = edge_cases.iter().map(|unit| unit.code.iter().filter(|&&byte| byte == b'\n').count()).sum();
        eprintln!("* {}: trying {count} edge cases", package.name);
        outcomes.extend(Plan { checks: vec![with(",each-call")], ..plan }.run(&Vec::from_iter(&edge_cases))?);
    }
    let mut report = Report::new(package, &outcomes, kinds, is_alone)?;
    report.note_missing(&package.missing);
    skipped.iter().for_each(|unit| report.note_lack("RUnit", &unit.file));
    match Coverage::read(&counts_folder(home), package) {
        Ok(coverage) => report.coverage = coverage,
        Err(cause) if arguments.contains_id("lcov") => return Err(cause),
        Err(cause) => eprintln!("warning: the lines that nothing reached are not known: {cause}"),
    }
    Ok(report)
}

/// Has the compiler's notes on each object, and the counts of its lines.
fn counts_folder(home: &Home) -> PathBuf {
    home.path().join("counts")
}

/// The way to a package's folder from the root of its Git repository. It is empty if there is none.
fn path_in_repository(given: &Path) -> Result<PathBuf> {
    let folder = about(given, given.canonicalize())?;
    let root = folder.ancestors().find(|root| root.join(".git").exists()).filter(|_| folder.is_dir());
    Ok(folder.strip_prefix(root.unwrap_or(&folder))?.to_owned())
}

fn build(
    home: &Home,
    source: &Path,
    library: &Path,
    units: &[Unit],
    options: &Options,
    instruments: &Instruments,
) -> Result<Package> {
    let description = Description::read(source).map_err(|cause| cause.to_string())?;
    let name = package_name(&description)?.to_owned();
    let session = Session::open()?;
    let folders = [vec![library.to_owned()], session.library_folders()?].concat();
    let is_missing = |name: &str| folders.iter().all(|folder| !folder.join(name).join("DESCRIPTION").is_file());
    let mut missing = Vec::from_iter(session.unmet(&description, &["Suggests"], library)?.into_iter().map(|it| it.0));
    for framework in units.iter().filter_map(|unit| unit.kind.framework()).filter(|&it| it != name && is_missing(it)) {
        // R itself runs no folder of RUnit's, so a package need not mean those to run.
        if framework != "RUnit" {
            return Err(format!("the tests need {framework}, which is not installed (see R_LIBS and --get)").into());
        }
        missing.push(framework.into());
    }
    let counts = counts_folder(home);
    if counts.exists() {
        fs::remove_dir_all(&counts)?;
    }
    let mut environment = instruments.options();
    environment.push(("GCOV_PREFIX", home.path().join("counts-of-build").display().to_string()));
    let options = Options {
        settings: [vec!["-s".into()], instruments.settings()].concat(),
        environment,
        preload: instruments.preload(),
        notes_folder: instruments.counts_lines.then_some(counts),
        ..options.clone()
    };
    // The standard output is for the summary alone.
    crate::command::with_output_as_messages(|| install(source, library, &options))??;
    let binaries = file_names(&library.join(&name).join("libs"))?.into_iter().filter(|file| file.ends_with(".so"));
    Ok(Package {
        binaries: binaries.collect(),
        name,
        source: source.into(),
        library: library.into(),
        is_legacy: options.is_legacy,
        instruments: instruments.clone(),
        missing,
    })
}

/// In order. A folder that is not there has none.
fn file_names(folder: &Path) -> Result<Vec<String>> {
    Ok(files::list(folder)?.iter().filter_map(|file| Some(file.file_name()?.to_string_lossy().into_owned())).collect())
}
