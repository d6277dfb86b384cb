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
        $("$R_HOME/bin/R" CMD config CC) -c t.c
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
    scratch.write("library/h/DESCRIPTION", "Package: h").write("library/h/include/h.h", "#define FIVE 5");
    scratch.write("my pkg/R/z.R", b"word <- 'caf\xe9'").write("my pkg/inst/note", "kept");
    scratch.write("my pkg/src/sub/s.c", "#include <h.h>\nint sub(void) { return FIVE; }");
    scratch.write("my pkg/src/a.f90", "module a\ninteger, parameter :: k = 1\nend module\n");
    scratch.write("my pkg/src/b.f90", "subroutine b(i)\nuse a\ni = k\nend subroutine\n");
    let makevars = "PKG_CPPFLAGS = '-DVALUE=sub()'\nPKG_LIBS = sub/s.a\nall: $(SHLIB)\n$(SHLIB): sub/s.a\nsub/s.a: sub/s.o\n\t$(AR) rcs $@ $^\n";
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
fn loads_compressed_system_data_and_code_that_follows_what_rsub_lacks() {
    let scratch = Scratch::new();
    package(&scratch, "");
    scratch.write("my pkg/R/s4.R", "methods::setIs('a', 'b'); first <- methods::new('a')");
    scratch.ok(&["eval", "table <- 3; save(table, file = 'my pkg/R/sysdata.rda', compress = 'bzip2')"]);
    scratch.ok(INSTALL);
    assert_eq!(scratch.ok(&["eval", "cat(p:::table, p::f())"]), "3 1");
}

#[test]
fn keeps_the_files_that_the_code_reads_as_it_runs() {
    let scratch = Scratch::new();
    package(&scratch, "");
    scratch.write("my pkg/R/read.R", "words <- c(base::readLines('tools/words.txt'), 'DESCRIPTION')");
    scratch.write("my pkg/tools/words.txt", "kept\n").ok(INSTALL);
    assert_eq!(scratch.shell("rm -r 'my pkg'; rsub eval 'cat(p:::words)'"), "kept DESCRIPTION");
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
    scratch.write("my pkg/R/g.R", "").ok(INSTALL);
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
    scratch.shell("tar cPf up.tar --transform 's,my pkg/R,../R,' 'my pkg'; ln -s \"$PWD\" 'my pkg/inst'; tar cf link.tar 'my pkg'");
    assert_has(&scratch.fails(&["install", "up.tar", "--library", "library"]), "unpacking failed");
    assert_has(&scratch.fails(&["install", "link.tar", "--library", "library"]), "nothing inside the tarball");
}
