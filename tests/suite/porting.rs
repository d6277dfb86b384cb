//! CXXR's rules that are optional: the kind `cxxr`, `-DRSUB_CXXR`, and errors that unwind.

use crate::support::{RSUB, Scratch, assert_has, succeed, text};

/// C statements that each break one rule. `R` evaluates text.
const BREACHES: &[&str] = &[
    r#"SET_ATTRIB(R("c(1, 2)"), R("pairlist(dim = 3L)"))"#,
    r#"SET_ATTRIB(install("a"), R("pairlist(b = 1)"))"#,
    r#"VECTOR_ELT(R("expression(1)"), 0)"#,
    r#"CONS(R_NilValue, R("1"))"#,
    "allocSExp(ENVSXP)",
    r#"SET_TAG(PROTECT(allocS4Object()), install("a")); UNPROTECT(1)"#,
    "RDEBUG(R_GlobalEnv)",
    "TRACE(R_GlobalEnv)",
    r#"SET_TYPEOF(R("pairlist(1)"), LANGSXP)"#,
    r#"SET_OBJECT(R("c(1, 2)"), 0)"#,
    r#"SET_FORMALS(R("function() 1"), R_NilValue)"#,
    r#"SET_BODY(R("function() 1"), R_NilValue)"#,
    "SET_PRENV(promise(), R_BaseEnv)",
    "SET_PRCODE(promise(), R_NilValue)",
    "PRSEEN(promise())",
    "SET_PRSEEN(promise(), 0)",
    r#"ENVFLAGS(R("new.env()"))"#,
    r#"SET_ENVFLAGS(R("new.env()"), 0)"#,
    r#"HASHTAB(R("new.env()"))"#,
    r#"SET_HASHTAB(R("new.env()"), R_NilValue)"#,
    r#"SET_ENCLOS(R("new.env()"), R_BaseEnv)"#,
    r#"SET_FRAME(R("new.env()"), R_NilValue)"#,
    r#"LEVELS(R("c(1, 2)"))"#,
    r#"SETLEVELS(R("c(1, 2)"), 0)"#,
];

#[test]
fn the_kind_cxxr_reports_what_is_otherwise_allowed() {
    let mut source = String::from(
        "static SEXP kept(SEXP x) { R_PreserveObject(x); return x; }
         static SEXP R(const char *code) { return kept(R_ParseEvalString(code, R_BaseEnv)); }
         static SEXP promise(void) { return kept(mkPROMISE(R_NilValue, R_GlobalEnv)); }\n",
    );
    for (index, breach) in BREACHES.iter().enumerate() {
        source += &format!("SEXP rule{index}(void) {{ {breach}; return R_NilValue; }}\n");
    }
    let scratch = Scratch::new();
    scratch.build("rules.c", &source);
    for (index, breach) in BREACHES.iter().enumerate() {
        let arguments = ["call", "rules.so", &format!("rule{index}")];
        scratch.ok(&arguments);
        let checked = scratch.program(RSUB, &arguments).env("RSUB_CHECK", "cxxr").output().unwrap();
        assert!(!checked.status.success() && text(&checked.stderr).contains("rsub: cxxr"), "{breach} was not reported");
    }
}

#[test]
fn the_headers_can_refuse_what_cxxr_removed() {
    let scratch = Scratch::new();
    scratch.write("Makevars", "PKG_CPPFLAGS = -DRSUB_CXXR");
    scratch.build(
        "fine.cpp",
        "static_assert(__is_enum(SEXPTYPE), \"\"); SEXP like(SEXP x) { return allocVector(TYPEOF(x), 1); }",
    );
    scratch.write("retype.c", "#include <Rinternals.h>\nvoid f(SEXP x) { SET_TYPEOF(x, LANGSXP); }");
    assert_has(&scratch.fails(&["shlib", "-o", "retype.so", "retype.c"]), "poisoned");
}

#[test]
fn errors_unwind_in_the_libraries_that_ask() {
    let scratch = Scratch::new();
    let cxx = r#"#include <Rinternals.h>
        struct Guard { ~Guard() { Rprintf("destructor "); } };
        extern "C" void through_c(void);
        extern "C" SEXP outer() { Guard guard; through_c(); return R_NilValue; }"#;
    let c = r#"#include <R.h>
        void fail_(void);
        static void clean(int *unused) { Rprintf("cleanup "); }
        void through_c(void) { int x __attribute__((cleanup(clean))) = 0; fail_(); }"#;
    scratch.write("a.cpp", cxx).write("b.c", c).write("c.f90", "subroutine fail\ncall rexit('stop')\nend subroutine\n");
    scratch.write(
        "go.R",
        "dyn.load('lib.so'); for (i in 1:2) cat(tryCatch(.Call('outer'), error = conditionMessage), '')",
    );
    let build = |flags| scratch.write("Makevars", flags).ok(&["shlib", "-o", "lib.so", "a.cpp", "b.c", "c.f90"]);
    let run = |libraries| succeed(scratch.program(RSUB, &["run", "go.R"]).env("RSUB_UNWIND", libraries));
    let unwound = "cleanup destructor stop ".repeat(2);
    build("PKG_CFLAGS = -fexceptions");
    assert_eq!([run("other"), run("other,lib")], ["stop stop ", &unwound]);
    build("PKG_CFLAGS = -fexceptions -DRSUB_UNWIND");
    assert_eq!(run(""), unwound);
}
