//! The checking mode, on small routines that each have one bug.

use crate::support::{RSUB, Scratch, assert_has, project, text};
use std::fs;

/// Each call in a file of `tests/faults`, with the number of the line that its finding must name.
fn cases(source: &str) -> Vec<(&str, usize)> {
    let (mut cases, mut calls) = (Vec::new(), Vec::new());
    for (line, number) in source.lines().zip(1..) {
        calls.extend(line.split_once(" CALL: ").map(|(_, call)| call));
        if line.ends_with(" HERE") {
            cases.extend(calls.drain(..).map(|call| (call, number)));
        }
    }
    assert!(!cases.is_empty() && calls.is_empty());
    cases
}

fn build(source: &str, extension: &str, bug: &str) -> Scratch {
    let (scratch, file) = (Scratch::new(), format!("faults.{extension}"));
    scratch.write(&file, source.replace("BUG", bug)).ok(&["shlib", "-o", "faults.so", &file]);
    scratch
}

fn with_bugs(kind: &str) -> Scratch {
    build(&fs::read_to_string(project(&format!("tests/faults/{kind}.c"))).unwrap(), "c", "1")
}

fn script(code: &str) -> String {
    format!("dyn.load('faults.so'); {code}")
}

#[test]
fn each_bug_is_found_at_its_line_even_if_its_error_is_caught_and_its_mended_twin_passes() {
    for path in fs::read_dir(project("tests/faults")).unwrap().map(|entry| entry.unwrap().path()) {
        let (kind, extension) = path.file_name().unwrap().to_str().unwrap().split_once('.').unwrap();
        if extension == "md" {
            continue;
        }
        let source = fs::read_to_string(&path).unwrap();
        let [good, bad] = ["0", "1"].map(|bug| build(&source, extension, bug));
        for (call, line) in cases(&source) {
            let code = script(&format!("tryCatch({{ {call} }}, rsubCheckError = invisible)"));
            good.ok(&["eval", "--check", &code]);
            for checks in ["all", kind] {
                let said = bad.fails(&["eval", &format!("--check={checks}"), &code]);
                assert!(said.starts_with(&format!("rsub: {kind}: ")), "{call}: {said}");
                assert_has(&said, &format!("faults.{extension}:{line} "));
            }
        }
    }
}

const CORRECT: &str = "SEXP correct(SEXP f, SEXP x) {
    SEXP out = PROTECT(allocVector(VECSXP, 50)), call = PROTECT(lang2(f, x));
    for (int i = 0; i < 50; i++) { *(int *)R_alloc(1, sizeof(int)) = i; \
        SET_VECTOR_ELT(out, i, eval(call, R_GlobalEnv)); }
    setAttrib(out, install(\"note\"), PROTECT(mkString(\"done\")));
    UNPROTECT(3);
    return out;
}";

#[test]
fn correct_code_passes() {
    let scratch = Scratch::new();
    scratch.build("faults.c", CORRECT);
    let nested = script(
        "inner <- function(x) .Call('correct', rev, x)[[1]]; cat(.Call('correct', function(x) \
            paste(inner(x)), 1:2)[[50]])",
    );
    assert_eq!(scratch.ok(&["eval", "--check", &nested]), "2 1");
}

#[test]
fn a_handlers_frame_may_have_pages() {
    let scratch = Scratch::new();
    scratch.build("faults.c", "SEXP warn(void) { warning(\"low\"); return R_NilValue; }");
    let handled = "f <- function(w) { cat(conditionMessage(w)); invokeRestart('muffleWarning') }
        for (i in 1:5) withCallingHandlers(.Call('warn'), warning = f)";
    assert_eq!(scratch.ok(&["eval", "--check", &script(handled)]), "low".repeat(5));
}

#[test]
fn many_runtimes_share_the_limit_on_mappings() {
    let scratch = Scratch::new();
    scratch.write("a.R", "x <- lapply(1:9000, function(i) c(i, 2)); Sys.sleep(0.5); cat(stats::var(x[[4]]))");
    assert_eq!(scratch.shell("RSUB_CHECK=all rsub batch -j 6 a.R a.R a.R a.R a.R a.R"), "222222");
}

#[test]
fn findings_can_be_suppressed() {
    let scratch = with_bugs("shared-mutation");
    let changing = script("x <- list(c(1, 2)); invisible(.Call('inner', x)); cat(x[[1]])");
    for checks in ["all,-shared-mutation:inner", "all,-shared-mutation:in*", "all,-shared-mutation", "wrong-type"] {
        assert_eq!(scratch.ok(&["eval", &format!("--check={checks}"), &changing]), "5 2");
    }
    assert_has(&scratch.fails(&["eval", "--check=all,-shared-mutation:other", &changing]), "rsub: shared-mutation");
    assert_has(&scratch.fails(&["eval", "--check=al", "1"]), "'al' is not a kind of check");
}

#[test]
fn code_without_debug_information_is_named_by_function_and_offset() {
    let scratch = with_bugs("out-of-bounds");
    scratch.shell("strip faults.so");
    assert_has(&scratch.fails(&["eval", "--check", &script(".C('argument_past', 1:3)")]), "at argument_past+0x");
}

#[test]
fn valgrind_sees_what_each_level_shows_it() {
    let scratch = Scratch::new();
    let bugs = "SEXP branch(void) { if (*(volatile int *)R_alloc(1, 4)) Rprintf(\" \"); return R_NilValue; }
        void odd(int *x) { x[3] = 2; }";
    scratch.build("faults.c", &format!("{CORRECT}\n{bugs}"));
    let said = |level: &str, code: &str| {
        let mut command = scratch.program("valgrind", &["-q", RSUB, "eval", &script(code)]);
        text(&command.env("RSUB_VALGRIND", level).output().expect("valgrind is installed").stderr)
    };
    assert_has(&said("1", "invisible(.Call('branch'))"), "depends on uninitialised value");
    assert_has(&said("2", "invisible(.C('odd', 1:3))"), "Invalid write of size 4");
    assert_eq!(said("3", "invisible(.Call('correct', rev, 1:2)); invisible(gc())"), "");
}

#[test]
fn a_guard_in_front_shows_a_read_before_bytes() {
    let scratch = Scratch::new();
    scratch.build(
        "faults.c",
        "SEXP before(void) { volatile char *bytes = RAW(allocVector(RAWSXP, 9000)); return ScalarLogical(bytes[-1]); }",
    );
    assert_has(&scratch.fails(&["eval", "--check=all,front", &script(".Call('before')")]), "1 bytes before the start");
}

#[test]
fn only_the_chosen_package_is_checked() {
    let (scratch, code) = (with_bugs("out-of-bounds"), script(".C('argument_before', c(1, 2))"));
    scratch.ok(&["eval", "--check=all,only:other", &code]);
    assert_has(&scratch.fails(&["eval", "--check=all,only:other,only:faults", &code]), "rsub: out-of-bounds");
}

#[test]
fn a_stack_overflow_reaches_the_earlier_handler() {
    let scratch = Scratch::new();
    scratch.build("faults.c", "void deep(int *n) { volatile char room[4096] = {1}; if (*n) deep(n); *n = room[0]; }");
    assert_has(
        &scratch.fails(&["eval", "--check", &script(".C('deep', 1L)")]),
        "crashed with an invalid memory access",
    );
}

#[test]
fn a_hosts_handler_recovers_from_its_own_faults_and_checking_goes_on() {
    let scratch = with_bugs("out-of-bounds");
    let host = r#"#include <rsub.h>
        #include <setjmp.h>
        #include <signal.h>
        #include <stdio.h>
        static sigjmp_buf back;
        static void recover(int signal) { siglongjmp(back, signal); }
        int main(void) {
            rsub_runtime *rt;
            signal(SIGSEGV, recover);
            if (rsub_open(&rt) || rsub_enable_checks(rt, "all")) return 1;
            for (volatile int i = 0; i < 2; i++) if (sigsetjmp(back, 1)) puts("recovered");
                else *(volatile int *) 8 = 0;
            rsub_eval(rt, "dyn.load('faults.so'); .C('argument_past', 1:3)", NULL);
            puts(rsub_last_error(rt)->message);
        }"#;
    let build = "eval \"cc $(rsub config --cflags) host.c -o host $(rsub config --libs)\"";
    let said = scratch.write("host.c", host).shell(&format!("{build}; ./host"));
    assert!(said.starts_with("recovered\nrecovered\nrsub: out-of-bounds: "), "{said}");
}
