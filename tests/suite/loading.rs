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

#[test]
fn a_versioned_dependency_may_be_a_link_to_a_library_of_another_name() {
    let scratch = Scratch::new();
    scratch.write("dep.c", "int answer(void) { return 42; }").write("dep.map", "V1 { answer; };");
    scratch.write("user.c", "int answer(void); void ask(int *x) { *x = answer(); }");
    scratch.write("ask.R", "dyn.load('user.so'); cat(.C('ask', 0L)[[1]], ''); Sys.sleep(0.2)");
    scratch.shell(
        "build() { cc -shared -fpic dep.c -o $1 -Wl,-soname,$1,--version-script=dep.map; }; build libold.so
         cc -shared -fpic user.c -o user.so -L. -lold '-Wl,-rpath,$ORIGIN'; build libnew.so; ln -sf \
             libnew.so libold.so",
    );
    assert_eq!(scratch.ok(&["batch", "-j2", "ask.R", "ask.R"]), "42 42 ");
}

#[test]
fn a_copy_keeps_its_origin_and_its_soname() {
    let scratch = Scratch::new();
    let helper = r#"#include <dlfcn.h>
        #include <unistd.h>
        static int start = getpid() ? 40 : 0;
        extern "C" int count(void) {
            Dl_info self;
            dladdr(&start, &self);
            return ++start + (dlopen("$ORIGIN/libnear.so", RTLD_NOW) && !access(self.dli_fname, R_OK) && \
                self.dli_fname[1] != 'p');
        }"#;
    scratch.write("lib/helper.cpp", helper).write("lib/near.c", "int near;");
    scratch.write("user.c", "int count(void); void ask(int *x) { *x = count(); }");
    scratch.shell(
        "cd lib; cc -shared -fpic near.c -o libnear.so; c++ -shared -fpic helper.cpp -o libhelp.so \
            -Wl,-soname,libhelp.so
         cd ..; cc -shared -fpic user.c -o user.so -Llib -lhelp",
    );
    scratch
        .write("ask.R", "dyn.load('lib/libhelp.so'); dyn.load('user.so'); cat(.C('ask', 0L)[[1]], ''); Sys.sleep(0.2)");
    assert_eq!(scratch.ok(&["batch", "-j2", "ask.R", "ask.R"]), "42 42 ");
}

#[test]
fn input_handlers_run_while_a_script_sleeps() {
    let scratch = Scratch::new();
    let source = r#"#include <unistd.h>
        extern void *R_InputHandlers, *addInputHandler(void *, int, void (*)(void *), int);
        int removeInputHandler(void **, void *);
        static void *handler;
        static void heard(void *datum) { Rprintf("heard "); removeInputHandler(&R_InputHandlers, handler); }
        void listen(void) {
            int ends[2];
            if (!pipe(ends) && write(ends[1], "x", 1)) handler = addInputHandler(R_InputHandlers, ends[0], heard, 20);
        }"#;
    let code = "dyn.load('c.so'); x <- .C('listen'); cat('before '); Sys.sleep(0.1); cat('after')";
    assert_eq!(scratch.build("c.c", source).ok(&["eval", code]), "before heard after");
}

#[test]
fn time_zones_are_found_in_tzdir_or_spelt_out_or_warned_of() {
    let scratch = Scratch::new();
    // A file of version 1 with no changes, and one kind of time, three hours east.
    let counts = [0u32, 0, 0, 0, 1, 4].map(u32::to_be_bytes).concat();
    scratch.write("zones/Own/Town", [&b"TZif"[..], &[0; 16], &counts, &10800u32.to_be_bytes(), b"\0\0OWN\0"].concat());
    let code = "Sys.setenv(TZDIR = 'zones'); for (zone in c('Own/Town', 'CET-1CEST', 'No/Where'))
        cat(tryCatch(format(.POSIXct(1593561600, zone), '%H %Z'), warning = conditionMessage), '')";
    assert_eq!(scratch.ok(&["eval", code]), "03 OWN 02 CEST unknown timezone 'No/Where' ");
}

#[test]
fn a_lapack_that_the_host_has_bound_to_its_own_error_handler_is_not_used() {
    let scratch = Scratch::new();
    scratch.build(
        "bad.c",
        r#"void dpotrf_(const char *, int *, double *, int *, int *, size_t);
        void bad(void) { int n = -1, info; dpotrf_("U", &n, NULL, &n, &info, 1); }"#,
    );
    scratch.write("own.c", "#include <stdlib.h>\nvoid xerbla_(void) { abort(); }");
    let host = "import ctypes, os, sys
ctypes.CDLL('./own.so', os.RTLD_NOW)
rsub, rt = ctypes.CDLL(sys.argv[1]), ctypes.c_void_p()
rsub.rsub_open(ctypes.byref(rt))
print(rsub.rsub_eval(rt, b'dyn.load(\"bad.so\"); stopifnot(grepl(\"DPOTRF\", try(.C(\"bad\"))))', None))";
    scratch.write("host.py", host).shell(
        "cc -shared -fpic own.c -o own.so -Wl,--no-as-needed -l:liblapack.so.3
         eval \"cc -shared -fpic $(rsub config --cflags) bad.c -o bad.so -l:liblapack.so.3\"",
    );
    assert_eq!(scratch.shell("python3 host.py \"$(dirname \"$(command -v rsub)\")/librsub.so\""), "0\n");
}

/// Loads each of its later arguments as `MODE:FILE`, then runs `ask.R`, and prints what the first still answers.
const HOST: &str = "import ctypes, os, sys
held = [ctypes.CDLL(file, getattr(os, mode)) for mode, file in (word.split(':') for word in sys.argv[2:])]
rsub, rt = ctypes.CDLL(sys.argv[1]), ctypes.c_void_p()
rsub.rsub_open(ctypes.byref(rt))
assert rsub.rsub_eval(rt, b'sink(\"out\"); source(\"ask.R\"); sink()', None) == 0
print(*open('out').read().split(), held[0].answer())";

#[test]
fn a_package_gets_its_own_version_of_a_library_that_the_host_holds() {
    let scratch = Scratch::new();
    scratch.write("dep.c", "int n = N; int inner(void) { return n; } int answer(void) { return inner(); }");
    scratch.write("mid.c", "int answer(void); int twice(void) { return 2 * answer(); }");
    scratch.write("user.c", "int twice(void); extern int n; void ask(int *x) { *x = twice() + n; }");
    scratch.write("ask.R", "dyn.load('user.so'); cat(.C('ask', 0L)[[1]], '')").write("host.py", HOST).shell(
        "mkdir old new; build() { cc -shared -fpic \"$@\"; }
         build -DN=1 dep.c -o old/libdep.so.1 -Wl,-soname,libdep.so.1
         build -DN=7 dep.c -o new/libdep.so.1 -Wl,-soname,libdep.so.1
         build -DN=2 dep.c -o old/libother.so
         build mid.c -o new/libmid.so -Wl,-soname,libmid.so new/libdep.so.1
         build user.c -o user.so new/libmid.so new/libdep.so.1 '-Wl,-rpath,$ORIGIN/new'",
    );
    let host =
        |held| scratch.shell(&format!("python3 host.py \"$(dirname \"$(command -v rsub)\")/librsub.so\" {held}"));
    assert_eq!(host("RTLD_LOCAL:old/libdep.so.1"), "21 1\n");
    assert_eq!(host("RTLD_GLOBAL:old/libdep.so.1"), "21 1\n");
    assert_eq!(host("RTLD_GLOBAL:old/libother.so"), "21 2\n");
    assert_eq!(scratch.shell("LD_PRELOAD=old/libdep.so.1 rsub batch -j2 ask.R ask.R"), "21 21 ");
}

#[test]
fn a_second_cxx_library_has_working_streams_exceptions_and_threads() {
    let scratch = Scratch::new();
    let source = r#"#include <mutex>
        #include <sstream>
        #include <thread>
        #include <vector>
        extern "C" void ask(int *x) {
            std::once_flag once;
            std::thread([&] { std::call_once(once, [&] { std::istringstream("40") >> *x; }); }).join();
            try { std::vector<int>().at(1); } catch (const std::out_of_range &) { *x += 2; }
        }"#;
    // With one more version than the system's, this copy counts as the newer.
    let newer = "import struct
data = open('own/libstdc++.so.6', 'r+b'); at = data.read().index(struct.pack('Q', 0x6ffffffd)) + 8
data.seek(at); count = data.read(1)[0]; data.seek(at); data.write(bytes([count + 1]))";
    let code =
        "dyn.load('user.so'); cat(.C('ask', 0L)[[1]], any(grepl('memfd:.*own/libstdc', readLines('/proc/self/maps'))))";
    let printed = scratch.write("user.cpp", source).write("newer.py", newer).write("ask.R", code).shell(
        "system=$(c++ -print-file-name=libstdc++.so.6); mkdir own; cp $system own; python3 newer.py
         c++ -shared -fpic user.cpp -o user.so '-Wl,-rpath,$ORIGIN/own'; LD_PRELOAD=$system rsub run ask.R",
    );
    assert_eq!(printed, "42 TRUE");
}

#[test]
fn the_copy_of_a_package_shares_its_code_unless_it_is_being_debugged() {
    let scratch = Scratch::new();
    let padding = r#"asm(".text; .skip 65536");"#;
    let code = r#"static int start() { try { throw 7; } catch (int thrown) { return thrown; } }
        static int value = start();
        extern "C" void fill(int *x) { *x = value; }"#;
    scratch.write("seven.cpp", format!("{padding}\n{code}\n{padding}"));
    let report = "dyn.load('seven.so')
        cat(.C('fill', 0L)[[1]], any(grepl('r-xp.* /[^:]*seven.so', readLines('/proc/self/maps'))))";
    for (flags, expected) in [("", "7 TRUE"), ("-g", "7 FALSE")] {
        scratch.shell(&format!("c++ {flags} -shared -fpic -fno-toplevel-reorder seven.cpp -o seven.so"));
        assert_eq!(scratch.ok(&["eval", report]), expected);
    }
}
