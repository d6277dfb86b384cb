//! `rsub_test.h`, `rsub.mk` and `rsub init-tests`, as a package's author uses them.

use crate::support::{Scratch, assert_has, project, succeed, text};

/// A copy of the example package in the scratch folder itself, with one more file of tests.
fn package(tests: &str) -> Scratch {
    let scratch = Scratch::new();
    succeed(scratch.program("cp", &["-R"]).arg(project("examples/legacy/.")).arg("."));
    scratch.write("tests/native/more.c", format!("#include <rsub_test.h>\n{tests}"));
    scratch
}

fn failure(scratch: &Scratch, arguments: &[&str]) -> String {
    let output = scratch.program("make", arguments).output().unwrap();
    assert!(!output.status.success(), "{arguments:?} succeeded");
    text(&output.stdout) + &text(&output.stderr)
}

#[test]
fn the_starter_passes_under_every_tool() {
    let scratch = package("");
    scratch.shell("rm Makefile; rsub init-tests");
    assert_has(&scratch.ok(&["init-tests"]), "kept Makefile");
    assert_has(&scratch.shell("make -s check"), "ok 3 - running_mean_is_registered\n1..3\n");
    for target in ["check-memory", "check-asan", "check-valgrind"] {
        assert_has(
            &scratch.shell(&format!("make -s {target} FILTER=horner")),
            "ok 1 - horner_evaluates_a_polynomial\n1..1\n",
        );
    }
    assert_eq!(scratch.shell("find . -name '*.o'"), "");
}

#[test]
fn each_kind_of_failure_is_reported_and_the_rest_still_run() {
    let scratch = package(
        r#"RSUB_TEST(near) { RSUB_ASSERT_NEAR(1, 2, 0.5); }
        RSUB_TEST(same) { RSUB_ASSERT_IDENTICAL(RSUB_INTEGERS(1), RSUB_DOUBLES(1)); }
        RSUB_TEST(quiet) { RSUB_ASSERT_ERROR(0, "x"); }
        RSUB_TEST(other) { RSUB_ASSERT_ERROR(Rf_error("y"), "x"); }
        RSUB_TEST(not_a_warning) { RSUB_ASSERT_WARNING(Rf_error("x"), "x"); }
        RSUB_TEST(raises) { Rf_error("unexpected"); }
        RSUB_TEST(exits) { exit(0); }
        RSUB_TEST(exits_for_an_error) { RSUB_ASSERT_ERROR(exit(0), "x"); }
        RSUB_TEST(close) { RSUB_ASSERT_IDENTICAL(RSUB_DOUBLES(0.1 + 0.2), RSUB_DOUBLES(0.3)); }
        RSUB_TEST(crashes) { abort(); }"#,
    );
    let report = failure(&scratch, &["check"]);
    assert_eq!((report.matches("\nnot ok ").count(), report.matches("\nok ").count()), (10, 2), "{report}");
    ["more.c:3: got 1L, not 1", "# error: unexpected", "signal 6", "ended the process", "0.30000000000000004"]
        .iter()
        .for_each(|part| assert_has(&report, part));
}

#[test]
fn the_memory_targets_find_an_overflow() {
    let scratch =
        package("RSUB_TEST(over) { SEXP x = Rf_allocVector(REALSXP, 2); volatile int i = 2; REAL(x)[i] = 1; }");
    for (target, finding) in [
        ("check-memory", "rsub: out-of-bounds"),
        ("check-asan", "heap-buffer-overflow"),
        ("check-valgrind", "Invalid write"),
    ] {
        assert_has(&failure(&scratch, &[target, "FILTER=over"]), finding);
    }
    assert_has(&scratch.shell("ulimit -v 4000000; ! make -s check-memory FILTER=over"), "ulimit -v");
}

#[test]
fn tests_reach_the_linked_code_by_every_name() {
    let scratch = package(
        r#"void seven_(int *);
        RSUB_TEST(names) {
            RSUB_R("stopifnot(.C('ticket', 0L, PACKAGE = 'legacy')[[1]] == 1, .C(C_ticket, 0L)[[1]] == 2)");
            RSUB_ASSERT_IDENTICAL(RSUB_R("legacy::polynomial(c(1, 0, 2), 10)"), RSUB_DOUBLES(102));
            RSUB_ASSERT_TEXT(CHAR(Rf_asChar(RSUB_R("legacy:::C_ticket$dll[['path']]"))), "(linked)");
        }
        RSUB_TEST(namesake) { int i; seven_(&i); RSUB_ASSERT(i == 7); }"#,
    );
    scratch.write("tests/native/more.f90", "subroutine seven(i)\ni = 7\nend subroutine\n");
    assert_has(&scratch.shell("make -s check FILTER=name"), "1..2");
}
