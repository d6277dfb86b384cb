//! `rsub batch`.

use crate::support::{RSUB, Scratch, assert_has, text};

#[test]
fn output_is_whole_and_in_order_despite_a_failure() {
    let scratch = Scratch::new();
    scratch.write("slow.R", "x <- 1; cat('a'); Sys.sleep(0.3); cat('b')").write("bad.R", "cat('c'); stop('no')");
    scratch.write("last.R", "cat(exists('x'))");
    let output =
        scratch.program(RSUB, &["batch", "-j", "2", "slow.R", "bad.R", "absent.R", "last.R"]).output().unwrap();
    assert_eq!((text(&output.stdout).as_str(), output.status.code()), ("abcFALSE", Some(1)));
    assert_has(&text(&output.stderr), "bad.R failed");
    assert_has(&text(&output.stderr), "absent.R: No such file");
}

#[test]
fn each_runtime_has_its_own_statics() {
    let scratch = Scratch::with_legacy();
    scratch.build(
        "unique.cpp",
        "inline int &count() { static int n; return n; } extern \"C\" SEXP next() { \
        return Rf_ScalarInteger(++count()); }",
    );
    scratch.write("count.R", "dyn.load('unique.so'); for (i in 1:3) cat(legacy::ticket(), .Call('next'), '')");
    assert_eq!(scratch.ok(&[&["batch", "-j", "4"][..], &["count.R"; 12]].concat()), "1 1 2 2 3 3 ".repeat(12));
}

#[test]
fn rcpp_packages_run_on_many_threads() {
    let scratch = Scratch::new();
    scratch.write("roll.R", "for (i in 1:50) m <- RcppRoll::roll_mean(c(1, 3, 5, 9), 2); cat(m, '')");
    assert_eq!(scratch.ok(&[&["batch", "-j", "4"][..], &["roll.R"; 8]].concat()), "2 4 7 ".repeat(8));
}

#[test]
fn a_package_frees_its_own_vectors_before_it_is_unloaded() {
    let scratch = Scratch::new();
    let source = r#"#include <R_ext/Rallocators.h>
        static void *take(R_allocator_t *self, size_t size) { return malloc(size); }
        static void give(R_allocator_t *self, void *block) { free(block); puts("freed"); }
        SEXP make(void) { R_allocator_t own = {take, give, NULL, NULL}; return allocVector3(RAWSXP, 9, &own); }"#;
    scratch.build("own.c", source).write("keep.R", "dyn.load('own.so'); x <- .Call('make')");
    assert_eq!(scratch.ok(&["batch", "keep.R", "keep.R"]), "freed\nfreed\n");
}

#[test]
fn a_destructor_may_call_a_library_that_was_loaded_later() {
    let scratch = Scratch::new();
    let early = r#"static struct Last { DL_FUNC words; ~Last() { words(); } } last;
        extern "C" SEXP look_up(void) { last.words = R_GetCCallable("late", "words"); return R_NilValue; }"#;
    let late = r#"static void words(void) { puts("goodbye"); }
        void R_init_late(DllInfo *dll) { R_RegisterCCallable("late", "words", (DL_FUNC) words); }"#;
    scratch.build("early.cpp", early).build("late.c", late);
    scratch.write("both.R", "dyn.load('early.so'); dyn.load('late.so'); x <- .Call('look_up')");
    assert_eq!(scratch.ok(&["batch", "both.R", "both.R"]), "goodbye\ngoodbye\n");
}

#[test]
fn a_copy_that_opens_its_own_file_gets_itself() {
    let scratch = Scratch::new();
    let source = r#"#include <dlfcn.h>
        int state;
        __attribute__((constructor)) static void start(void) { state = 1; }
        SEXP again(void) { state = 7; return ScalarInteger(*(int *) dlsym(dlopen("./own.so", RTLD_NOW), "state")); }"#;
    scratch.build("own.c", source).write("again.R", "dyn.load('own.so'); cat(.Call('again'))");
    assert_eq!(scratch.ok(&["batch", "-j", "2", "again.R", "again.R"]), "77");
}
