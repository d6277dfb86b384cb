//! `rsub install`.

use crate::support::{RSUB, Scratch, assert_has, text};

const INSTALL: &[&str] = &["install", "my pkg", "--library", "library"];

/// A package `p`, whose function `f` returns the C macro `VALUE`.
fn package(scratch: &Scratch, fields: &str) {
    scratch.write("my pkg/DESCRIPTION", format!("Package: p\r\nVersion: 1.0\r\n{fields}"));
    scratch.write("my pkg/NAMESPACE", "\u{feff}useDynLib(p, value)\r\nexport(f)\r\n");
    scratch.write("my pkg/R/f.R", "f <- function() .Call(value)");
    scratch.write(
        "my pkg/src/p.c",
        "#include <Rinternals.h>\nint sub(void);\nSEXP value(void) { return ScalarInteger(VALUE); }",
    );
    scratch.write("my pkg/src/Makevars", "PKG_CPPFLAGS = -DVALUE=1");
}

#[test]
fn runs_configure_with_a_stand_in_for_r() {
    let scratch = Scratch::new();
    package(&scratch, "");
    let configure = r#"#!/bin/sh -e
        echo 'int x;' >t.c; "$R_HOME/bin/R" CMD SHLIB t.c; test -f t.so
        $("$R_HOME/bin/R" CMD config CC) -c t.c; $CC $CFLAGS -c t.c
        echo 'int y;' >t.c; touch -d yesterday t.c; "$R_HOME/bin/R" CMD SHLIB --preclean t.c; nm t.so | grep -qw y
        "$R_HOME/bin/R" CMD check >/dev/null 2>&1 || true
        echo "PKG_CPPFLAGS = -DVALUE=$("$R_HOME/bin/Rscript" -e 'cat(6 * 7)')" >src/Makevars"#;
    let before = scratch.write("my pkg/configure", configure).shell("ls -R 'my pkg'");
    assert_has(&text(&scratch.program(RSUB, INSTALL).output().unwrap().stderr), "R CMD check");
    assert_eq!(scratch.ok(&["call", "p::f"]), "[1] 42\n");
    assert_eq!(scratch.shell("ls -R 'my pkg'"), before);
}

#[test]
fn honours_custom_targets_modules_and_linking_to() {
    let scratch = Scratch::new();
    package(&scratch, "LinkingTo: h (>= 1)\r\nEncoding: latin1\r\nCollate: 'z.R' f.R\r\n");
    scratch.write("library/h/DESCRIPTION", "Package: h\nVersion: 1").write("library/h/include/h.h", "#define FIVE 5");
    scratch.write("my pkg/R/z.R", b"word <- 'caf\xe9'").write("my pkg/inst/note", "kept");
    scratch.write("my pkg/src/sub/s.c", "#include <h.h>\nint sub(void) { return FIVE; }");
    scratch.write("my pkg/src/a.f90", "module a\ninteger, parameter :: k = 1\nend module\n");
    scratch.write("my pkg/src/b.f90", "subroutine b(i)\nuse a\ni = k\nend subroutine\n");
    let makevars = "PKG_CPPFLAGS = '-DVALUE=sub()'\nPKG_LIBS = sub/s.a\nall: $(SHLIB)\n$(SHLIB): \
        sub/s.a\nsub/s.a: sub/s.o\n\t$(AR) rcs $@ $^\n";
    scratch.write("my pkg/src/Makevars", makevars).shell("tar czf 'p 1.tgz' 'my pkg'");
    scratch.ok(&["install", "p 1.tgz", "--library", "library"]);
    assert_eq!(
        scratch.ok(&["eval", "cat(p::f(), p:::word, readLines(system.file('note', package = 'p'), warn = FALSE))"]),
        "5 caf\u{e9} kept"
    );
}

#[test]
fn takes_names_that_older_headers_left_free() {
    let scratch = Scratch::new();
    package(&scratch, "");
    let old = "#include <R.h>\nenum { WARN, ERROR };\nint one(void) { int true = 1; return true; }\n";
    scratch.write("my pkg/src/old.c", old).write("my pkg/src/new.c", "#include <R.h>\nbool yes = true;").ok(INSTALL);
    scratch.write("my pkg/src/new.c", "#include <R.h>\ntypedef enum { false, true } bool;").ok(INSTALL);
    assert_eq!(scratch.ok(&["call", "p::f"]), "[1] 1\n");
}

#[test]
fn stores_compressed_system_data_and_s4_definitions() {
    let scratch = Scratch::new();
    package(&scratch, "");
    scratch.write("my pkg/R/s4.R", "setClass('a', list(n = 'numeric')); setMethod('length', 'a', function(x) x@n)");
    scratch.ok(&["eval", "table <- 3; save(table, file = 'my pkg/R/sysdata.rda', compress = 'bzip2')"]);
    scratch.ok(INSTALL);
    assert_eq!(scratch.ok(&["eval", "cat(p:::table, length(new('a', n = p::f())))"]), "3 1");
}

#[test]
fn a_namespace_orders_its_names_and_its_superclasses_as_gnu_r_does() {
    let scratch = Scratch::new();
    package(&scratch, "");
    let classes = "setClass('Top', representation(n = 'numeric')); setClass('High', contains = 'Top')
        setClass('Mid', contains = 'High'); setClass('Low', contains = 'Mid'); setClassUnion('Any', 'Mid')";
    scratch.write("my pkg/R/s4.R", classes).ok(INSTALL);
    let code = "cat(substring(grep('^.__C__', names(loadNamespace('p')), value = TRUE), 7), '|', extends('Mid'), '|',
        extends('Low'))";
    assert_eq!(scratch.ok(&["eval", code]), "Any Mid Top Low High | Mid High Any Top | Low Mid High Top Any");
}

#[test]
fn runs_the_code_once_among_the_sources() {
    let scratch = Scratch::new();
    package(&scratch, "");
    scratch.write("my pkg/R/read.R", "words <- c(base::readLines('tools/words.txt'), 'DESCRIPTION')");
    let shared = "cat('ran'); state <- new.env(); a <- list(state); delayedAssign('late', Sys.getenv('LATE'))";
    scratch.write("my pkg/R/state.R", shared);
    scratch.write("my pkg/tools/words.txt", "kept\n").ok(INSTALL);
    assert_eq!(scratch.shell("rm -r 'my pkg'; rsub eval 'cat(p:::words)'"), "kept DESCRIPTION");
    assert_eq!(scratch.shell("LATE=now rsub eval 'cat(identical(p:::a[[1]], p:::state), p:::late)'"), "TRUE now");
}

#[test]
fn a_failure_leaves_the_previous_install() {
    let scratch = Scratch::new();
    package(&scratch, "");
    scratch.ok(INSTALL);
    assert_has(&scratch.write("my pkg/src/Makevars", "").fails(INSTALL), "compilation failed");
    scratch.write("my pkg/src/Makevars", "PKG_CPPFLAGS = -DVALUE=2");
    assert_has(&scratch.write("my pkg/R/g.R", "g <- (").fails(INSTALL), "g.R");
    assert_eq!(scratch.shell("ls -A library; rsub call p::f"), "p\n[1] 1\n");
    for staged in ["yes", "no"] {
        scratch.write("my pkg/DESCRIPTION", format!("Package: p\nVersion: 2\nStagedInstall: {staged}\n"));
        assert_has(&scratch.write("my pkg/R/g.R", "stop('early')").fails(INSTALL), "early");
        assert_has(&scratch.write("my pkg/R/g.R", ".onLoad <- function(...) stop('late')").fails(INSTALL), "late");
        assert_has(&scratch.write("my pkg/R/g.R", "rm(f)").fails(INSTALL), "undefined exports: f");
        assert_eq!(scratch.shell("ls -A library; rsub call p::f"), "p\n[1] 1\n");
    }
    scratch.write("my pkg/R/g.R", "").write("my pkg/src/Makevars", "PKG_CPPFLAGS = '-DVALUE=sub()'");
    assert_has(&scratch.fails(INSTALL), "undefined symbol: sub");
    scratch.write("my pkg/src/Makevars", "PKG_CPPFLAGS = -DVALUE=2").ok(INSTALL);
    assert_eq!(scratch.shell("ls -A library; rsub call p::f"), "p\n[1] 2\n");
}

#[test]
fn never_replaces_a_source_folder() {
    let scratch = Scratch::new();
    package(&scratch, "");
    scratch.shell("mv 'my pkg' p");
    assert_has(&scratch.fails(&["install", "p", "--library", "."]), "is in the way");
}

#[test]
fn a_tarball_stays_in_its_folder() {
    let scratch = Scratch::new();
    package(&scratch, "");
    scratch.shell(
        "tar cPf up.tar --transform 's,my pkg/R,../R,' 'my pkg'; ln -s \"$PWD\" 'my pkg/inst'; \
        tar cf link.tar 'my pkg'",
    );
    assert_has(&scratch.fails(&["install", "up.tar", "--library", "library"]), "unpacking failed");
    assert_has(&scratch.fails(&["install", "link.tar", "--library", "library"]), "nothing inside the tarball");
}

#[test]
fn takes_code_with_the_names_that_r_dropped_and_code_with_its_own() {
    for (release, standard) in [("4.2", "201402"), ("4.5", "201703"), ("4.6", "202002")] {
        let scratch = Scratch::new();
        package(&scratch, "");
        let install = format!("RSUB_R_VERSION={release} rsub install 'my pkg' -l library");
        let own = format!("#include <Rdefines.h>\nstatic_assert(__cplusplus == {standard}, \"\");\nRboolean b = TRUE;");
        scratch.write("my pkg/src/own.cpp", own + "\n#include <R.h>\nconst double PI = 3; void Free(int, int);");
        scratch.shell(&install);
        scratch.write("my pkg/src/own.cpp", "");
        scratch.write("my pkg/src/old.c", "#include <R.h>\nvoid release(double *x) { Free(x); }").shell(&install);
    }
}

#[test]
fn stores_every_object_of_every_data_file() {
    let scratch = Scratch::new();
    package(&scratch, "LazyData: yes\r\n");
    scratch.write("my pkg/data/t.csv", "x;y\n1;a\n").write("my pkg/data/u.tab", "x\n2\n");
    scratch.write("my pkg/data/made.R", "made <- 3; also <- 4").write("my pkg/R/g.R", "early <- p::also");
    scratch.shell("gzip 'my pkg/data/u.tab'; rsub eval 'a <- 5; b <- 6; save(a, b, file = \"my pkg/data/two.rda\")'");
    scratch.ok(INSTALL);
    let code = "data(two, package = 'p'); cat(class(p::t$y), p::u$x, p::made, p:::early, a, p::b)";
    assert_eq!(scratch.ok(&["eval", code]), "factor 2 3 4 5 6");
}

#[test]
fn honours_depends_and_the_files_to_ignore() {
    let scratch = Scratch::new();
    package(&scratch, "Depends: R (>= 9.0), absent, MASS (>= 99)\r\n");
    let complaint = scratch.fails(INSTALL);
    for part in ["R, in a version >= 9.0", "absent, which is not installed", "MASS, in a version >= 99"] {
        assert_has(&complaint, part);
    }
    package(&scratch, "Depends: R (>= 3.0), MASS\r\n");
    scratch.write("my pkg/R/g.R", "rows <- nrow(cats)").write("my pkg/.Rinstignore", "inst/.*[.]tmp$\n");
    scratch.write("my pkg/inst/a.TMP", "").write("my pkg/inst/a.txt", "").ok(INSTALL);
    let code = "cat(p:::rows, dir('library/p', '^a'), installed.packages('library')[, 'Version'])";
    assert_eq!(scratch.ok(&["eval", code]), "144 a.txt 1.0");
}

#[test]
fn a_package_that_records_its_path_is_built_in_place() {
    let scratch = Scratch::new();
    package(&scratch, "");
    scratch.write("my pkg/R/g.R", "home <- system.file(package = 'p')").ok(INSTALL);
    assert_eq!(scratch.shell("ls -A library; rsub eval 'p:::home == find.package(\"p\")'"), "p\n[1] TRUE\n");
}

#[test]
fn old_habits_need_the_flag_that_the_error_names() {
    let both = "int shared;\n";
    let habits: [(&str, &[u8], &str); 6] = [
        ("src/b.c", both.as_bytes(), "common symbols"),
        ("src/c.c", b"#include <R.h>\nvoid c(void) { PROBLEM \"at %d\", 3 ERROR; }", "PROBLEM"),
        ("src/d.f", b"      subroutine d(i)\n      end\n      subroutine e\n      call d(1.0)\n      end\n", "Fortran"),
        ("R/e.R", b"word <- \"caf\xe9\"\n", "not valid UTF-8"),
        ("NAMESPACE", b"", "no NAMESPACE"),
        ("NAMESPACE", b"export(f)", ".First.lib"),
    ];
    for (file, contents, cause) in habits {
        let scratch = Scratch::new();
        package(&scratch, "");
        let code = ".First.lib <- function(lib, pkg) library.dynam('p', pkg, lib)
                    f <- function() structure(.Call('value'), class = 'old'); format.old <- function(x, ...) 'old'";
        scratch.write("my pkg/R/f.R", code).write("my pkg/src/a.c", both).write(&format!("my pkg/{file}"), contents);
        if contents.is_empty() {
            scratch.shell("rm 'my pkg/NAMESPACE'");
        }
        let complaint = scratch.fails(INSTALL);
        [cause, "--legacy"].into_iter().for_each(|part| assert_has(&complaint, part));
        scratch.ok(&[INSTALL, &["--legacy"]].concat());
        let wanted = if contents.is_empty() { "1 old" } else { "1 1" };
        assert_eq!(scratch.ok(&["eval", "cat(p::f(), format(p::f()))"]), wanted);
    }
}

/// Version 0.1.0 installed the code as text, and its headers read objects inline if `rsub_layout_1` was set.
#[test]
fn loads_what_the_first_release_installed() {
    let scratch = Scratch::new();
    let built = "Built: R 4.6.1; x86_64-pc-linux-gnu; rsub; unix";
    scratch.write("library/p/DESCRIPTION", format!("Package: p\nVersion: 1.0\nLazyData: yes\n{built}\n"));
    scratch.write("library/p/NAMESPACE", "useDynLib(p, first)\nexport(f)").write("library/p/R/files/n", "7\n");
    let code = "\u{feff}n <- readLines(base::system.file('R', 'files', \"n\", package = 'p'))
                f <- function(x) .Call(first, x)";
    scratch.write("library/p/R/p", code).write("library/p/data/made.R", "made <- 8").build(
        "p.c",
        "__attribute__((weak, visibility(\"protected\"))) unsigned short rsub_layout_1;
         SEXP first(SEXP x) { return rsub_layout_1 ? mkString(\"inline\") : ScalarReal(REAL(x)[0]); }",
    );
    scratch.shell("mkdir library/p/libs; mv p.so library/p/libs");
    scratch.ok(&["eval", "hidden <- 9; save(hidden, file = 'library/p/R/sysdata.rda')"]);
    assert_eq!(scratch.ok(&["eval", "cat(p::f(6), p:::n, p::made, p:::hidden)"]), "6 7 8 9");
}

#[test]
fn examples_are_kept_and_a_reloaded_package_has_fresh_methods() {
    let scratch = Scratch::new();
    package(&scratch, "");
    scratch.write("my pkg/NAMESPACE", "useDynLib(p, value)\nexport(f)\nS3method(format, own)\n");
    scratch.write(
        "my pkg/R/g.R",
        "format.own <- function(x, ...) f()\n.onUnload <- function(at) library.dynam.unload('p', at)",
    );
    scratch.write(
        "my pkg/man/f.Rd",
        "\\name{f}\n\\alias{f}\\alias{other}\n\\examples{\ntwo <- f() + 1\n\\dontrun{stop()}\n}",
    );
    scratch.ok(INSTALL);
    let code = "example(other, 'p', echo = FALSE); x <- structure(0, class = 'own'); cat(two, format(x))
        unloadNamespace('p'); library(p); cat('', format(x))";
    assert_eq!(scratch.ok(&["eval", code]), "2 1 1");
}
