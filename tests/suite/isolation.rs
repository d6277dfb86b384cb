//! What each runtime has for itself, though the system keeps it for the whole process.

use crate::support::{RSUB, Scratch, assert_has, text};

/// What `script` prints alone, which must be what each of four prints in a batch.
fn alone_and_together(scratch: &Scratch, script: &str) -> String {
    let alone = scratch.write("s.R", script).ok(&["run", "s.R"]);
    assert_eq!(scratch.ok(&["batch", "-j2", "s.R", "s.R", "s.R", "s.R"]), alone.repeat(4));
    alone
}

#[test]
fn the_c_librarys_generators_and_tokens() {
    let scratch = Scratch::new();
    let source = r#"#include <unistd.h>
        SEXP draw(void) {
            char words[] = "a b c";
            Rprintf("%d %s", rand(), strtok(words, " "));
            srand(7), srand48(7), usleep(50000);
            Rprintf(" %ld %.4f %ld %s ", random(), drand48(), lrand48(), strtok(NULL, " "));
            return R_NilValue;
        }"#;
    let printed = alone_and_together(scratch.build("c.c", source), "dyn.load('c.so'); x <- .Call('draw')");
    assert_has(&printed, "1804289383 a 1045618677 ");
}

#[test]
fn environment_variables_and_the_time_zone() {
    let scratch = Scratch::new();
    let source = r#"#include <time.h>
        SEXP look(void) {
            time_t july = 1593561600;
            struct tm *local = localtime(&july);
            Rprintf("%s %d %s ", getenv("MODE"), local->tm_hour, local->tm_zone);
            local->tm_mon = 0, local->tm_isdst = -1;
            setenv("REPLY", "back", 1);
            return ScalarReal(mktime(local));
        }"#;
    let script = "dyn.load('c.so'); cat(Sys.getenv('REPLY', 'none'), '')
        Sys.setenv(MODE = 'exact', TZ = 'CET-1CEST,M3.5.0,M10.5.0/3'); cat(.Call('look'), Sys.getenv('REPLY'))";
    assert_eq!(alone_and_together(scratch.build("c.c", source), script), "none exact 2 CEST 1577840400 back");
}

#[test]
fn fortran_units() {
    let scratch = Scratch::new();
    let source = "subroutine keep(x)\ninteger x\nlogical taken\ninquire(10, opened=taken)\n\
        if (taken) x = -1\nopen(10, status='scratch')\nwrite(10, *) x\nend subroutine\n\
        subroutine fetch(x)\ninteger x\nrewind(10)\nread(10, *) x\nend subroutine\n";
    scratch.write("f.f90", source).ok(&["shlib", "-o", "f.so", "f.f90"]);
    let script = "dyn.load('f.so'); x <- .Fortran('keep', 5L); Sys.sleep(0.1); cat(.Fortran('fetch', 0L)[[1]])";
    assert_eq!(alone_and_together(&scratch, script), "5");
}

#[test]
fn the_working_folder() {
    let scratch = Scratch::new();
    scratch.write("a/x", "A\n").write("b/x", "B\n").write("c.R", "cat(file.exists('a.R'))");
    scratch.write("a.R", "setwd('a'); Sys.sleep(0.3); cat(readLines('x'))");
    scratch.write("b.R", "Sys.sleep(0.1); setwd('b'); cat(readLines('x'))");
    assert_eq!(scratch.ok(&["batch", "-j1", "a.R", "b.R", "c.R"]), "ABTRUE");
    let output = scratch.program(RSUB, &["batch", "-j2", "a.R", "b.R", "c.R"]).output().unwrap();
    // A container may forbid a thread to have a folder of its own.
    let is_refused = text(&output.stderr).contains("other runtimes in this process share it");
    assert_eq!(text(&output.stdout), if is_refused { "TRUE" } else { "ABTRUE" });
}

#[test]
fn the_umask() {
    let scratch = Scratch::new();
    scratch
        .write("a.R", "old <- Sys.umask('077'); writeLines('', 'f'); cat(paste(old, Sys.umask(), file.mode('f'), ''))");
    scratch.write("b.R", "cat(format(Sys.umask()))");
    assert_eq!(scratch.shell("umask 022; rsub run a.R"), "22 77 600 ");
    assert_eq!(scratch.shell("umask 022; rsub batch -j1 a.R b.R"), "22 77 600 22");
}

#[test]
fn a_crash_keeps_what_was_printed_and_names_the_rest() {
    let scratch = Scratch::new();
    scratch.build("c.c", "SEXP fall(void) { *(volatile int *) 8 = 1; return R_NilValue; }");
    scratch.write("slow.R", "Sys.sleep(60)").write("quick.R", "cat('kept')").write("late.R", "cat('late')");
    scratch.write("fall.R", "dyn.load('c.so'); .Call('fall')");
    let output = scratch.program(RSUB, &["batch", "-j2", "slow.R", "quick.R", "fall.R", "late.R"]).output().unwrap();
    assert_eq!((text(&output.stdout).as_str(), output.status.success()), ("kept", false));
    for part in ["slow.R was cut off", "fall.R was cut off", "late.R never started"] {
        assert_has(&text(&output.stderr), part);
    }
}

#[test]
fn a_library_whose_threads_have_ended_is_unloaded_with_its_hook() {
    let scratch = Scratch::new();
    let source = r#"#include <pthread.h>
        #include <unistd.h>
        static pthread_t ticker;
        static void *tick(void *unused) { for (;;) sleep(1); }
        void R_init_tick(DllInfo *dll) { pthread_create(&ticker, NULL, tick, NULL); }
        void R_unload_tick(DllInfo *dll) { pthread_detach(ticker); pthread_cancel(ticker); }"#;
    let script = "dyn.load('tick.so'); maps <- grep('tick.so', readLines('/proc/self/maps'))
        cat(length(maps), length(dir('/proc/self/fd')), '\\n')";
    let printed =
        scratch.build("tick.c", source).write("s.R", script).ok(&[&["batch", "-j1"][..], &["s.R"; 9]].concat());
    assert_eq!(printed.lines().nth(1), printed.lines().last());
}

#[test]
fn temporary_folders_go_at_the_end_and_not_with_a_child() {
    let scratch = Scratch::new();
    let code = "d <- tempdir(); x <- parallel::mclapply(1:2, function(i) quit(), mc.cores = 2); cat(d[dir.exists(d)])";
    let folder = scratch.ok(&["eval", code]);
    assert!(!folder.is_empty() && !std::path::Path::new(&folder).exists(), "{folder}");
}

#[test]
fn an_install_that_is_killed_leaves_no_folders() {
    let scratch = Scratch::new();
    scratch.write("p/DESCRIPTION", "Package: p\nVersion: 1.0\n").write("p/configure", "#!/bin/sh\nkill -9 $PPID\n");
    let script = "chmod +x p/configure; mkdir work; TMPDIR=$(mktemp -d); export TMPDIR
        rsub install p --library work 2>&1 | cat >log; rmdir \"$TMPDIR\" work";
    scratch.shell(script);
}

#[test]
fn output_that_cannot_be_written_is_a_failure() {
    let scratch = Scratch::new();
    scratch.write("s.R", "cat('a')");
    for command in ["call base::sum 1:3", "eval 1", "run s.R", "batch s.R", "routines stats", "config --cflags"] {
        let status = scratch.shell(&format!("rsub {command} >/dev/full 2>log || echo $?; grep -c 'No space' log"));
        assert_eq!(status, "1\n1\n", "{command}");
    }
}
