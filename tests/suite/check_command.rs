//! `rsub check`, on a small package that has bugs.

use crate::support::{RSUB, Scratch, assert_has, text};
use serde_json::{Value, json};
use std::fs;

const CODE: &str = r#"#include <R.h>
#include <Rinternals.h>
#include <R_ext/Rdynload.h>
SEXP pair(void) {
    SEXP x = allocVector(VECSXP, 1);
    SEXP y = mkString("a");
    SET_VECTOR_ELT(x, 0, y);
    return x;
}
SEXP past(SEXP x) { return ScalarLogical(REAL(x)[LENGTH(x)] > 0); }
SEXP fill(SEXP x) { REAL(x)[0] = 1; return R_NilValue; }
SEXP crash(void) { return ScalarInteger(*(volatile int *) 8); }
SEXP idle(void) { return R_NilValue; }
void R_init_buggy(DllInfo *dll) {
    R_CallMethodDef calls[] = {{"pair", (DL_FUNC) pair, 0}, {"past", (DL_FUNC) past, 1}, {"fill", (DL_FUNC) fill, 1},
        {"crash", (DL_FUNC) crash, 0}, {"idle", (DL_FUNC) idle, 0}, {0}};
    R_registerRoutines(dll, NULL, calls, NULL, NULL);
}
"#;

const WRAPPERS: &str = "pair <- function() .Call(C_pair)
past <- function(x) .Call(C_past, x)
one <- function() { buffer <- numeric(2); .Call(C_fill, buffer); buffer[1] }
`first<-` <- function(x, value) { .Call(C_fill, x); x }
crash <- function() .Call(C_crash)
";

fn package() -> Scratch {
    let scratch = Scratch::new();
    scratch
        .write("p/DESCRIPTION", "Package: buggy\nVersion: 1.0\n")
        .write("p/src/a.c", CODE)
        .write("p/R/a.R", WRAPPERS);
    scratch.write("p/NAMESPACE", "useDynLib(buggy, .registration = TRUE, .fixes = 'C_')\nexportPattern('^[a-z]')\n");
    scratch.write(
        "p/tests/clean.R",
        "library(buggy)\nx <- numeric(2)\nfirst(x) <- one()\ntry(past('a'), silent = TRUE)\n",
    );
    scratch
}

/// The status, the standard output and the standard error.
fn check(scratch: &Scratch, arguments: &[&str]) -> (i32, String, String) {
    let output = scratch.program(RSUB, &["check", "p"]).args(arguments).output().unwrap();
    (output.status.code().unwrap(), text(&output.stdout), text(&output.stderr))
}

#[test]
fn a_wrappers_buffer_and_an_expected_error_are_clean_and_unreached_routines_are_named() {
    let (status, said, _) = check(&package(), &[]);
    assert_eq!(status, 0, "{said}");
    assert_has(&said, "are not checked:\n  pair, crash, idle\n");
    assert_has(&said, "buggy: 0 findings, 0 failing tests; 2 of 5 routines reached");
}

#[test]
fn it_goes_on_after_a_finding_a_failure_a_crash_and_a_hang() {
    let scratch = package();
    scratch
        .write("p/tests/a.R", "library(buggy)\nfor (i in 1:3) stopifnot(pair()[[1]] == 'a')\nstop('wrong')\ncrash()\n");
    scratch.write("p/tests/b.R", "repeat Sys.sleep(1)\n").write("p/configure", "echo this is not JSON\n");
    scratch.write("p/man/past.Rd", "\\name{past}\n\\examples{\n\\dontrun{stop()}\npast(c(1, 5 \\%\\% 2))\n}\n");
    let (status, said, _) = check(&scratch, &["--json", "--timeout", "5", "--sarif", "out.sarif"]);
    let report: Value = said.parse().unwrap();
    let summary = |finding: &Value| {
        let frame = &finding["places"][0]["frames"][0];
        json!([finding["kind"], finding["count"], finding["test"], frame["file"], frame["line"]])
    };
    let expected = json!([
        ["unprotected-use", 3, "tests/a.R:2", "src/a.c", 7],
        ["crash", 1, "tests/a.R:4", "src/a.c", 12],
        ["out-of-bounds", 1, "man/past.Rd:4", "src/a.c", 10],
    ]);
    assert_eq!((status, report["findings"].as_array().unwrap().iter().map(summary).collect()), (3, expected));
    for (index, part) in ["tests/a.R:3: wrong", "tests/a.R: it crashed", "tests/b.R: it was stopped"].iter().enumerate()
    {
        assert_has(report["failures"][index].as_str().unwrap(), part);
    }
    let sarif: Value = fs::read_to_string(scratch.path("out.sarif")).unwrap().parse().unwrap();
    let result = &sarif["runs"][0]["results"][0];
    let at = |line: u32| json!({"artifactLocation": {"uri": "src/a.c"}, "region": {"startLine": line}});
    assert_eq!(result["locations"][0]["physicalLocation"], at(5));
    assert_eq!([0, 1, 2].map(|index| result["relatedLocations"][index]["physicalLocation"].clone()), [7, 5, 6].map(at));
}

#[test]
fn suppressions_are_written_and_outlast_an_edit() {
    let scratch = package();
    scratch.write("p/tests/a.R", "buggy::pair()\n");
    assert_eq!(check(&scratch, &["--suppress"]).0, 0);
    let file = scratch.path("p/tests/rsub-suppressions.txt");
    assert!(fs::read_to_string(&file).unwrap().ends_with("\nunprotected-use src/a.c pair\n"));
    scratch.write("p/src/a.c", format!("\n\n{CODE}")).write("p/tests/b.R", "stop('wrong')\n");
    let (status, said, _) = check(&scratch, &["--thorough"]);
    assert_eq!(status, 4);
    assert_has(&said, "0 findings (1 suppressed), 1 failing test;");
    fs::write(&file, "\u{feff}# remark\r\nleak\r\n").unwrap();
    assert_has(&check(&scratch, &[]).2, "rsub-suppressions.txt:2: a line needs");
}

#[test]
fn a_failed_build_and_a_missing_dependency_have_their_own_status() {
    let scratch = package();
    scratch.write("p/src/b.c", "not C");
    let (status, _, said) = check(&scratch, &[]);
    assert_eq!(status, 1);
    assert_has(&said, "compilation failed");
    scratch.write("p/DESCRIPTION", "Package: buggy\nVersion: 1.0\nImports: absent\n");
    assert_has(&check(&scratch, &[]).2, "needs absent, which is not installed");
}
