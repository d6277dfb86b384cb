//! Package code that is linked into a program, and programs that were written as front ends for GNU R.

use crate::support::{RSUB, Scratch, assert_has, project, succeed};

const ROUTINES: &str = r#"#include <Rinternals.h>
    #include <R_ext/Rdynload.h>
    static SEXP missing(SEXP x) { return ScalarLogical(STRING_ELT(x, 0) == NA_STRING); }
    void init(DllInfo *dll) {
        static const R_CallMethodDef calls[] = {{"missing", (DL_FUNC) missing, 1}, {0}};
        R_registerRoutines(dll, NULL, calls, NULL, NULL);
        R_RegisterCCallable("splines", "missing", (DL_FUNC) missing);
    }"#;

/// What a program prints on both streams. It is linked to an archive of `ROUTINES`.
fn run(source: &str) -> String {
    let scratch = Scratch::new();
    scratch.write("old.c", ROUTINES).write("host.c", source).shell(
        r#"flags=$(rsub shlib -o libold.a old.c)
        eval "cc host.c libold.a $flags $(rsub config --cflags --libs) -o host"; ./host 2>&1 || echo "status $?""#,
    )
}

#[test]
fn linked_code_is_a_package_in_the_first_runtime_and_refused_in_another() {
    let printed = run(r#"#include <Rinternals.h>
        #include <R_ext/Rdynload.h>
        #include <rsub.h>
        void init(DllInfo *);
        static SEXP as_host(void *data) { init(R_getEmbeddingDllInfo()); return R_NilValue; }
        static SEXP callable(void *data) { return ScalarLogical(!!R_GetCCallable("splines", "missing")); }
        #define SHOW(rt, call) puts(call ? rsub_last_error(rt)->message : "ok")
        int main(void) {
            rsub_runtime *first, *second;
            const rsub_routine *routines;
            size_t count;
            if (rsub_open(&first) || rsub_open(&second)) return 1;
            SHOW(first, rsub_link(first, "splines", init, NULL) || rsub_link(first, "other", init, NULL));
            SHOW(first, rsub_eval(first, "stopifnot(.Call('missing', NA_character_, PACKAGE = 'splines'))", NULL));
            SHOW(first, rsub_guarded(first, callable, NULL, NULL));
            SHOW(first, rsub_list_routines(first, "splines", &routines, &count) || count != 1);
            SHOW(first, rsub_find_routine(first, "other", "missing", RSUB_REGISTERED, &routines));
            SHOW(first, rsub_eval(first, ".Call('spline_value', PACKAGE = 'splines')", NULL));
            SHOW(first, rsub_link(first, "splines", init, NULL));
            SHOW(second, rsub_link(second, "splines", init, NULL));
            SHOW(second, rsub_guarded(second, as_host, NULL, NULL));
        }"#);
    assert!(printed.starts_with("ok\nok\nok\nok\nok\n\"spline_value\" not available"), "{printed}");
    for refusal in ["loaded already", "only the first runtime", "uses the first runtime's R_NaString"] {
        assert_has(&printed, refusal);
    }
}

#[test]
fn a_front_end_has_the_console_the_warnings_and_the_end() {
    let printed = run(r#"#define R_INTERFACE_PTRS
        #include <Rembedded.h>
        #include <Rinterface.h>
        #include <stdlib.h>
        static const char *lines[] = {".Last <- function() cat('last')\n", "readline(\n", "'name? ')\n", " Al \n",
            "{ warning('w'); stop('e') }\n", "{ warning('late'); quit(status = 3) }\n"};
        static int count;
        static int read(const char *prompt, unsigned char *line, int size, int remembers) {
            return printf("%s", prompt), snprintf((char *) line, size, "%s", lines[count++]);
        }
        static void write(const char *text, int length, int kind) { printf(kind ? "<%.*s>" : "%.*s", length, text); }
        static void end(SA_TYPE saves, int status, int runs_last) { R_dot_Last(); Rf_endEmbeddedR(0); \
            exit(status + 1); }
        int main(int count, char **words) {
            Rf_initEmbeddedR(count, words);
            R_Outputfile = R_Consolefile = NULL;
            ptr_R_WriteConsole = NULL, ptr_R_WriteConsoleEx = write, ptr_R_ReadConsole = read, ptr_R_CleanUp = end;
            run_Rmainloop();
        }"#);
    let expected = "> > + name? [1] \"Al\"\n> <Error: e\n><In addition: ><Warning message:\nw\n>\
                    > last<Warning message:\nlate\n>status 4\n";
    assert_eq!(printed, expected);
}

#[test]
fn linked_packages_keep_their_names_to_themselves_under_cmake() {
    let scratch = Scratch::new();
    for name in ["first", "second"] {
        let code = format!(
            r#"#include <Rinternals.h>
            inline int shared() {{ return {}; }}
            int (*volatile helper)() = shared;
            extern "C" SEXP size() {{ return Rf_ScalarInteger(helper()); }}"#,
            name.len()
        );
        scratch
            .write(&format!("{name}/DESCRIPTION"), format!("Package: {name}\nVersion: 1.0\n"))
            .write(&format!("{name}/NAMESPACE"), format!("useDynLib({name})"))
            .write(&format!("{name}/src/code.cpp"), code)
            .write(&format!("{name}/src/program.f"), "      program stray\n      end\n")
            .ok(&["install", "--static", name, "--library", "library"]);
    }
    let host = r#"#include <stdio.h>
        #include <rsub.h>
        int main(void) {
            rsub_runtime *rt;
            return rsub_open(&rt) || rsub_link(rt, "first", NULL, NULL) || rsub_link(rt, "second", NULL, NULL) ||
                rsub_eval(rt, "stopifnot(.Call('size', PACKAGE = 'first') == 5)", NULL) ||
                rsub_eval(rt, "stopifnot(.Call('size', PACKAGE = 'second') == 6)", NULL) || puts("apart") < 0;
        }"#;
    let lists = "cmake_minimum_required(VERSION 3.13)\nproject(host C)\nfind_package(rsub REQUIRED)\n\
                 add_executable(host host.c)\nrsub_link_package(host library/first library/second)\n";
    scratch.write("host.c", host).write("CMakeLists.txt", lists);
    // CMake cannot build in a folder whose name has a `#`.
    let (plain, build) = (tempfile::tempdir().unwrap(), std::path::Path::new(RSUB).parent().unwrap());
    succeed(scratch.program(project("tools/install"), &[]).arg(build).arg(plain.path().join("prefix")));
    let script = "rm library/*/libs/*.so; mv library host.c CMakeLists.txt \"$1\"; cd \"$1\"
                  { cmake -B build -DCMAKE_PREFIX_PATH=\"$1/prefix\" && cmake --build build; } >&2; build/host";
    assert_eq!(succeed(scratch.program("sh", &["-ec", script, "sh"]).arg(plain.path())), "apart\n");
}
