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
    let at = |line: usize| {
        let end = CODE.lines().nth(line - 1).unwrap().len() + 1;
        let region = json!({"startLine": line, "startColumn": 1, "endLine": line, "endColumn": end});
        json!({"artifactLocation": {"uri": "src/a.c"}, "region": region})
    };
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

/// A package whose one test runs `test`, and whose C is `code` from the third line on.
fn small(code: &str, test: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("p/DESCRIPTION", "Package: small\nVersion: 1.0\n");
    scratch.write("p/NAMESPACE", "useDynLib(small)\nexportPattern('^[a-z]')\n");
    scratch.write("p/src/a.c", format!("#include <Rinternals.h>\n#include <stdlib.h>\n{code}"));
    scratch.write("p/tests/a.R", format!("library(small)\n{test}\n"));
    scratch
}

fn report(scratch: &Scratch, arguments: &[&str]) -> Value {
    let (_, said, messages) = check(scratch, &[arguments, &["--json"]].concat());
    said.parse().expect(&messages)
}

/// Each finding's kind, first line and test.
fn findings(report: &Value) -> Value {
    let brief = |it: &Value| json!([it["kind"], it["places"][0]["frames"][0]["line"], it["test"]]);
    report["findings"].as_array().unwrap().iter().map(brief).collect()
}

#[test]
fn the_sanitizers_reports_are_findings_and_the_users_flags_hold() {
    let code = "volatile int four = FOUR;
        SEXP stack(void) { double x[4] = {0}; return ScalarReal(x[four]); }
        SEXP product(void) { return ScalarReal(four * 1000000000); }
        SEXP freed(void) { int *volatile x = calloc(1, 4); free(x); return ScalarInteger(*x); }
        SEXP bytes(SEXP x) { return ScalarInteger(*(int *) RAW(x)); }
        SEXP jump(SEXP f) { volatile char room[900] = {0}; eval(PROTECT(lang1(f)), R_BaseEnv); return R_NilValue; }";
    let test = ".Call('stack')\n.Call('product')\n.Call('freed')\ntry(.Call('jump', stop)); .Call('bytes', raw(5))";
    let scratch = small(code, test);
    scratch.write("mine.mk", "CFLAGS = -O2 -DFOUR=4\n");
    let run = |flags| scratch.shell(&format!("R_MAKEVARS_USER=$PWD/mine.mk rsub check p --json {flags} 2>log || true"));
    let expected = json!([
        ["out-of-bounds", 4, "tests/a.R:2"],
        ["undefined-behaviour", 5, "tests/a.R:3"],
        ["stale-pointer", 6, "tests/a.R:4"],
    ]);
    assert_eq!(findings(&run("").parse().unwrap()), expected);
    assert_eq!(findings(&run("--no-sanitizers").parse().unwrap()), json!([expected[2]]));
}

#[test]
fn fortrans_bounds_are_checked_unless_it_declares_arguments_in_the_old_way() {
    let scratch = small("", ".Fortran('corner', 3L, numeric(4))");
    let routine = |shape, at| format!("subroutine corner(n, x)\ndouble precision x({shape})\nx({at}) = 1\nend\n");
    scratch.write("p/src/b.f90", routine("2, 2", "n, 1"));
    assert_eq!(findings(&report(&scratch, &[])), json!([["out-of-bounds", 3, "tests/a.R:2"]]));
    scratch.write("p/src/b.f90", routine("1", "n"));
    let (status, said, messages) = check(&scratch, &[]);
    assert_eq!(status, 0, "{said}");
    assert_has(&messages, "so it all runs again without those");
}

#[test]
fn unreached_lines_are_listed_from_the_repositorys_root_even_when_objects_come_from_the_cache() {
    let code = "SEXP sign(SEXP x) {\n if (asReal(x) < 0)\n  return ScalarReal(-1);\n return x;\n}\n";
    let scratch = small(code, "for (i in 1:2) .Call('sign', 1)");
    scratch.write(".git/HEAD", "");
    for _ in 0..2 {
        let lines = &report(&scratch, &["--lcov", "out.info"])["lines"];
        assert_eq!(lines["unreached"], json!([{"file": "src/a.c", "lines": [[5, 5]]}]));
        let tracefile = fs::read_to_string(scratch.path("out.info")).unwrap();
        assert_has(&tracefile, "SF:p/src/a.c\nDA:3,2\n");
        assert_has(&tracefile, "DA:5,0\nLH:2\nLF:3\nend_of_record\n");
    }
}

#[test]
fn edge_cases_go_on_after_a_crash_and_leave_paths_alone() {
    let code = "SEXP last(SEXP x) { return ScalarReal(REAL(x)[XLENGTH(x) - 1]); }
        SEXP scan(SEXP x) { if (!*CHAR(STRING_ELT(x, 0))) abort();
            return ScalarLogical(LENGTH(STRING_ELT(x, 0)) == 3 && 1 << (29 + LENGTH(STRING_ELT(x, 0)))); }";
    let scratch = small(code, "last(c(1, 2, 3), 'a/b'); scan_text('word')");
    let wrappers = "last <- function(x, to) { if (!identical(to, 'a/b')) .Call('scan', ''); .Call('last', x) }
        scan_text <- function(x) { stopifnot(length(x) == 1); .Call('scan', x) }";
    scratch.write("p/R/a.R", wrappers);
    let report = report(&scratch, &["--vary"]);
    let calls: Value = report["findings"].as_array().unwrap().iter().map(|it| it["call"].clone()).collect();
    let expected = ["last(x = numeric(0), to = \"a/b\")", "scan_text(x = \"\")", "scan_text(x = \"wor\")"];
    assert_eq!((calls, &report["failures"]), (json!(expected), &json!([])));
}

#[test]
fn slow_examples_run_and_a_missing_suggestion_is_said_once() {
    let scratch =
        small("SEXP past(void) { SEXP x = ScalarReal(0); REAL(x)[1] = 1; return x; }", "library(absent)\nf()");
    scratch.write("p/DESCRIPTION", "Package: small\nVersion: 1.0\nSuggests: absent\n");
    scratch.write("p/tests/b.R", "absent::f()\n");
    scratch.write("p/man/a.Rd", "\\name{a}\\examples{\\donttest{.Call('past')}}\n");
    let (_, said, messages) = check(&scratch, &[]);
    assert_has(&said, "small: 1 finding, 0 failing tests");
    assert_has(&said, "absent (which stopped 2 files)");
    assert_eq!((said + &messages).matches("absent").count(), 1);
}

#[test]
fn one_bad_line_is_one_finding_and_a_routines_own_buffer_is_none() {
    let code = "static SEXP tag(int n) { if (n) return ScalarInteger(1);
            return mkString(\"none\"); }
        SEXP label(SEXP n, SEXP f) {
            SEXP x = PROTECT(ScalarReal(1)), call = PROTECT(lang2(f, x));
            eval(call, R_BaseEnv);
            REAL(x)[0] = 2;
            SEXP value = tag(asInteger(n)), name = mkString(\"tag\");
            setAttrib(x, name, value);
            UNPROTECT(2);
            return x;
        }
        SEXP through(SEXP f) { SEXP x = label(PROTECT(ScalarInteger(1)), f); UNPROTECT(1); return x; }";
    let scratch = small(code, "for (n in 0:1) .Call('label', n, function(x) x)\n.Call('through', identity)");
    assert_eq!(findings(&report(&scratch, &[])), json!([["unprotected-use", 10, "tests/a.R:2"]]));
}
