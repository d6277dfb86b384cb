//! Libraries that are damaged, or that need what is not there.

use crate::support::{Scratch, assert_has};

#[test]
fn a_missing_function_fails_only_when_called() {
    let scratch = Scratch::new();
    scratch.build(
        "part.c",
        "SEXP GEabsent(void); SEXP bad(void) { return GEabsent(); } SEXP good(void) { return ScalarInteger(1); }",
    );
    assert_eq!(scratch.ok(&["call", "part.so", "good"]), "[1] 1\n");
    assert_has(&scratch.fails(&["call", "part.so", "bad"]), "the C function 'GEabsent' is not provided");
}

#[test]
fn a_missing_variable_is_named() {
    let scratch = Scratch::new();
    scratch.build("part.c", "extern SEXP R_Absent; SEXP f(void) { return R_Absent; }");
    assert_has(&scratch.fails(&["routines", "part.so"]), "undefined symbol: R_Absent");
}

#[test]
fn a_file_that_cannot_load_says_why() {
    let scratch = Scratch::new();
    let whole = std::fs::read(scratch.build("whole.c", "int x = 1;").path("whole.so")).unwrap();
    let foreign = [&whole[..18], &[8, 0], &whole[20..]].concat();
    for (contents, cause) in
        [(&b"text"[..], "not an ELF file"), (&whole[..2000], "truncated"), (&foreign, "another architecture")]
    {
        assert_has(&scratch.write("bad.so", contents).fails(&["routines", "bad.so"]), cause);
    }
}

#[test]
fn dependencies_are_found_beside_a_copy_or_named() {
    let scratch = Scratch::new();
    scratch.write("dep.c", "int answer(void) { return 42; }");
    scratch.write("user.c", "int answer(void); void ask(int *x) { *x = answer(); }");
    scratch.write("ask.R", "dyn.load('user.so'); cat(.C('ask', 0L)[[1]], ''); Sys.sleep(0.2)");
    scratch.shell(
        "cc -shared -fpic dep.c -o libdep.so; cc -shared -fpic user.c -o user.so -L. -ldep '-Wl,-rpath,$ORIGIN'",
    );
    assert_eq!(scratch.ok(&["batch", "-j2", "ask.R", "ask.R"]), "42 42 ");
    scratch.shell("rm libdep.so");
    assert_has(&scratch.fails(&["run", "ask.R"]), "the system library libdep.so is needed");
}

#[test]
fn an_error_in_a_static_initialiser_is_an_r_error() {
    let scratch = Scratch::new();
    scratch.build("early.cpp", "static int refuse() { Rf_error(\"too early\"); } int value = refuse();");
    let code = "for (i in 1:2) cat(tryCatch(dyn.load('early.so'), error = conditionMessage), stats::var(1:3), '')";
    assert_eq!(scratch.ok(&["eval", code]), "too early 1 too early 1 ");
}

#[test]
fn a_crash_names_the_routine_and_library() {
    let scratch = Scratch::new();
    scratch.build("wild.c", "SEXP poke(void) { *(volatile int *) 8 = 1; return R_NilValue; }");
    assert_has(&scratch.fails(&["call", "wild.so", "poke"]), "in the routine 'poke' of the library 'wild'");
}

#[test]
fn shlib_leaves_nothing_beside_its_sources() {
    let scratch = Scratch::new();
    scratch.write("src/a b.f90", "module half\ndouble precision, parameter :: h = 0.5d0\nend module\n");
    scratch.write("src/$(c).f90", "subroutine halve(x)\nuse half\ndouble precision x\nx = x * h\nend subroutine\n");
    scratch.ok(&["shlib", "-o", "out put.so", "src/a b.f90", "src/$(c).f90"]);
    assert_eq!(scratch.shell("find . -type f | wc -l"), "3\n");
    assert_eq!(scratch.ok(&["call", "out put.so", "halve", "x=3"]), "$x\n[1] 1.5\n\n");
}
