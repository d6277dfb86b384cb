//! The checking mode, on small routines that each have one bug.

use crate::support::{RSUB, Scratch, assert_has, text};

/// The kind of finding, the call, and the routine. The line that ends in `//!` is the one that must be named.
const BUGS: &[(&str, &str, &str)] = &[
    (
        "unprotected-use",
        ".Call('late')",
        "SEXP late(void) { SEXP x = ScalarReal(1); mkChar(\"a\");\n int n = LENGTH(x); //!\n return ScalarInteger(n); }",
    ),
    (
        "unprotected-use",
        ".Call('evaluated', quote(sqrt(4)))",
        "SEXP evaluated(SEXP code) { SEXP x = eval(code, R_BaseEnv);\n SEXP y = allocVector(VECSXP, 1); //!\n SET_VECTOR_ELT(y, 0, x); return y; }",
    ),
    (
        "unprotected-use",
        ".Call('returned')",
        "SEXP returned(void) {\n SEXP x = cons(R_NilValue, R_NilValue); //!\n install(\"brand new\"); return x; }",
    ),
    ("protect-imbalance", ".Call('leak', 1)", "SEXP leak(SEXP x) {\n PROTECT(x); //!\n return x; }"),
    ("protect-imbalance", ".Call('extra', 1)", "SEXP extra(SEXP x) {\n UNPROTECT(1); //!\n return x; }"),
    (
        "out-of-bounds",
        ".Call('past', c(1, 2))",
        "SEXP past(SEXP x) {\n double y = REAL(x)[2]; //!\n return ScalarReal(y); }",
    ),
    (
        "out-of-bounds",
        ".Call('byte')",
        "SEXP byte(void) { volatile char *p = R_alloc(3, 1);\n p[3] = 0; //!\n return R_NilValue; }",
    ),
    ("out-of-bounds", ".C('copied', 1)", "void copied(double *x) {\n x[1] = 2; //!\n}"),
    ("out-of-bounds", ".C('odd', 1:3)", "void odd(int *x) { x[3] = 2; } //!"),
    (
        "wrong-type",
        ".Call('mistyped', 1L)",
        "SEXP mistyped(SEXP x) {\n double y = *REAL(x); //!\n return ScalarReal(y); }",
    ),
    (
        "shared-mutation",
        "x <- list(c(1, 2)); .Call('inner', x)",
        "SEXP inner(SEXP x) { REAL(VECTOR_ELT(x, 0))[0] = 5; return x; } //!",
    ),
    (
        "shared-mutation",
        ".Call('constant')",
        "SEXP constant(void) {\n SEXP x = ScalarLogical(1); //!\n *LOGICAL(x) = 2; return R_NilValue; }",
    ),
    (
        "stale-pointer",
        ".Call('dangling')",
        "SEXP dangling(void) { volatile const char *p = CHAR(mkChar(\"only here\")); ScalarReal(1);\n int c = *p; //!\n return ScalarInteger(c); }",
    ),
    (
        "stale-pointer",
        "for (i in 1:2) .Call('kept')",
        "SEXP kept(void) { static volatile char *p; if (!p) p = R_alloc(8, 1);\n *p = 1; //!\n return R_NilValue; }",
    ),
    (
        "uninitialised",
        ".Call('half')",
        "SEXP half(void) {\n SEXP x = allocVector(REALSXP, 2); //!\n REAL(x)[0] = 1; return x; }",
    ),
];

const CORRECT: &str = "SEXP correct(SEXP f, SEXP x) {
    SEXP out = PROTECT(allocVector(VECSXP, 50)), call = PROTECT(lang2(f, x));
    for (int i = 0; i < 50; i++) { *(int *)R_alloc(1, sizeof(int)) = i; SET_VECTOR_ELT(out, i, eval(call, R_GlobalEnv)); }
    setAttrib(out, install(\"note\"), PROTECT(mkString(\"done\")));
    UNPROTECT(3);
    return out;
}";

fn source() -> String {
    BUGS.iter().map(|bug| bug.2).chain([CORRECT]).collect::<Vec<_>>().join("\n")
}

fn script(code: &str) -> String {
    format!("dyn.load('bugs.so'); {code}")
}

#[test]
fn each_bug_is_found_at_its_line_even_if_its_error_is_caught() {
    let (scratch, source) = (Scratch::new(), source());
    scratch.build("bugs.c", &source);
    // Two lines of headers come first.
    let lines = source.lines().zip(3..).filter(|(line, _)| line.ends_with("//!")).map(|(_, number)| number);
    for ((kind, call, _), line) in BUGS.iter().zip(lines) {
        for checks in ["all", kind] {
            let code = script(&format!("tryCatch({{ {call} }}, rsubCheckError = function(e) message('caught'))"));
            let said = scratch.fails(&["eval", &format!("--check={checks}"), &code]);
            assert!(said.starts_with(&format!("rsub: {kind}: ")) && said.ends_with("caught\n"), "{call}: {said}");
            assert_has(&said, &format!("bugs.c:{line} "));
        }
    }
}

#[test]
fn correct_code_and_suppressed_findings_pass() {
    let scratch = Scratch::new();
    scratch.build("bugs.c", &source());
    let nested = script(
        "inner <- function(x) .Call('correct', rev, x)[[1]]; cat(.Call('correct', function(x) paste(inner(x)), 1:2)[[50]])",
    );
    assert_eq!(scratch.ok(&["eval", "--check", &nested]), "2 1");
    let changing = script("x <- list(c(1, 2)); cat(.Call('inner', x)[[1]])");
    for checks in ["all,-shared-mutation:inner", "all,-shared-mutation:in*", "all,-shared-mutation", "wrong-type"] {
        assert_eq!(scratch.ok(&["eval", &format!("--check={checks}"), &changing]), "5 2");
    }
    assert_has(&scratch.fails(&["eval", "--check=all,-shared-mutation:other", &changing]), "rsub: shared-mutation");
    assert_has(&scratch.fails(&["eval", "--check=al", "1"]), "'al' is not a kind of check");
}

#[test]
fn code_without_debug_information_is_named_by_function_and_offset() {
    let scratch = Scratch::new();
    scratch.build("bugs.c", &source()).shell("strip bugs.so");
    assert_has(&scratch.fails(&["eval", "--check", &script(".C('copied', 1)")]), "at copied+0x");
}

#[test]
fn valgrind_sees_what_each_level_shows_it() {
    let scratch = Scratch::new();
    let branch = "SEXP branch(void) { if (*(volatile int *)R_alloc(1, 4)) Rprintf(\" \"); return R_NilValue; }";
    scratch.build("bugs.c", &(source() + branch));
    let said = |level: &str, code: &str| {
        let mut command = scratch.program("valgrind", &["-q", RSUB, "eval", &script(code)]);
        text(&command.env("RSUB_VALGRIND", level).output().expect("valgrind is installed").stderr)
    };
    assert_has(&said("1", "invisible(.Call('branch'))"), "depends on uninitialised value");
    assert_has(&said("2", "invisible(.C('odd', 1:3))"), "Invalid write of size 4");
    assert_eq!(said("3", "invisible(.Call('correct', rev, 1:2)); invisible(gc())"), "");
}
