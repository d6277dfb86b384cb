//! The cases in `tests/conformance`, whose expected output is GNU R's.

use crate::support::{RSUB, Scratch, assert_has, project, succeed, text};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

const CALL_PROBE: &str = "dyn.load('probe.so'); invisible(.Call('probe'))";

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut all: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    all.sort();
    assert!(!all.is_empty(), "{} is empty", folder.display());
    all
}

fn cases(kind: &str) -> impl Iterator<Item = PathBuf> {
    entries(&project("tests/conformance").join(kind)).into_iter().filter(|case| case.is_dir())
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let is_source =
        |file: &PathBuf| file.extension().is_some_and(|end| ["c", "cpp", "f", "f90"].iter().any(|&known| end == known));
    entries(folder).into_iter().filter(is_source).collect()
}

fn built(sources: &[PathBuf]) -> Scratch {
    let scratch = Scratch::new();
    succeed(scratch.program(RSUB, &["shlib", "-o", "probe.so"]).args(sources));
    scratch
}

#[test]
fn probes_print_what_they_do_in_gnu_r() {
    for case in cases("probes") {
        let expected = fs::read_to_string(case.join("expected.txt")).unwrap();
        assert_eq!(built(&sources(&case)).ok(&["eval", CALL_PROBE]), expected, "{}", case.display());
    }
}

#[test]
fn faults_are_found_and_their_repairs_are_clean() {
    for case in cases("faults") {
        let kind = fs::read_to_string(case.join("kind.txt")).unwrap();
        let report = built(&[case.join("bad.c")]).fails(&["--check", "eval", CALL_PROBE]);
        assert_has(&report, &format!("rsub: {}", kind.trim()));
        assert_has(&report, "bad.c:");
        let good = built(&[case.join("good.c")]).program(RSUB, &["--check", "eval", CALL_PROBE]).output().unwrap();
        assert!(good.status.success() && !text(&good.stderr).contains("rsub: "), "{}", text(&good.stderr));
    }
}

#[test]
fn scripts_print_what_they_do_in_gnu_r() {
    let all = entries(&project("tests/conformance/scripts"));
    for script in all.iter().filter(|file| file.extension().is_some_and(|end| end == "R")) {
        let printed = succeed(Scratch::new().program(RSUB, &["run"]).arg(script).env("TZ", "UTC"));
        assert_eq!(printed, fs::read_to_string(script.with_extension("out")).unwrap(), "{}", script.display());
    }
}

#[test]
fn a_collection_at_every_safe_point_changes_no_transcript() {
    for script in entries(&project("tests/language")).iter().filter(|file| file.extension() == Some("R".as_ref())) {
        let scratch = Scratch::new();
        scratch.write("tortured.R", format!("gctorture(TRUE); {}", fs::read_to_string(script).unwrap()));
        let mut command = scratch.program(RSUB, &["run"]);
        command.arg(scratch.path("tortured.R")).current_dir(project(""));
        let printed = succeed(command.envs([("R_DEFAULT_PACKAGES", "NULL"), ("TZ", "UTC"), ("RSUB_R_VERSION", "4.2")]));
        assert_eq!(printed, fs::read_to_string(script.with_extension("out")).unwrap(), "{}", script.display());
    }
}

#[test]
fn every_exported_function_is_used_by_a_test_program() {
    let scratch = Scratch::new();
    let programs = ["c-tests", "fortran-tests", "tests/numerics", "tests/conformance/exports"].map(project).into_iter();
    let files = programs.chain(cases("probes")).chain(cases("faults")).flat_map(|folder| sources(&folder));
    let files = files.chain([project("tests/suite/engine_calls.c")]);
    // The tests of graphics and of workers run R's own libraries, for which some exports exist.
    let of_r =
        r#"cd "${R_LIBS##*:}"; nm -D --undefined-only --just-symbols {graphics,grid,grDevices,parallel}/libs/*.so"#;
    let mut used: BTreeSet<_> = scratch.shell(of_r).lines().map(str::to_owned).collect();
    for file in files {
        let mut compiler = scratch.program("cc", &["-c", "-w", "-o", "one.o"]);
        succeed(compiler.arg("-I").arg(project("include")).arg("-I").arg(project("c-tests")).arg(file));
        used.extend(scratch.shell("nm --undefined-only --just-symbols one.o").lines().map(str::to_owned));
    }
    let symbols =
        succeed(scratch.program("nm", &["-D", "--defined-only"]).arg(Path::new(RSUB).with_file_name("librsub.so")));
    let functions = symbols.lines().filter_map(|line| Some(line.split_once(" T ")?.1));
    let unused: BTreeSet<_> =
        functions.filter(|&name| !name.starts_with("rsub_internal") && !used.contains(name)).collect();
    assert!(unused.is_empty(), "add cases for these to tests/conformance/exports: {unused:?}");
}
