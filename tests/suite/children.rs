//! The `R` and `Rscript` that a script finds in `R.home("bin")`.

use crate::support::{Scratch, assert_has};

/// Runs `code` with `run(program, ...)` defined, which gives the output of one of the two programs.
fn with_children(scratch: &Scratch, code: &str) -> String {
    let run = "run <- function(name, ...) writeLines(system2(file.path(R.home('bin'), name), ..., stdout = TRUE));";
    scratch.ok(&["eval", &format!("{run}{code}")])
}

#[test]
fn a_child_is_rsub_and_reads_the_start_up_files_that_are_named() {
    let scratch = Scratch::new();
    scratch.write("environ", "WORD=set\n").write("profile", "frames <- sys.nframe()\n");
    scratch
        .write("s.R", "cat(R.version$nickname, Sys.getenv('WORD', 'unset'), get0('frames'), commandArgs(TRUE), '\\n')");
    let code = "Sys.setenv(R_ENVIRON_USER = 'environ', R_PROFILE_USER = 'profile')
        run('Rscript', c('s.R', 'a')); run('R', c('--vanilla', '--slave', '-f', 's.R', '--args', 'b'))";
    assert_eq!(with_children(&scratch, code), "rsub set 0 a \nrsub unset b \n");
}

#[test]
fn a_child_answers_its_input_as_it_arrives() {
    let scratch = Scratch::new();
    let code = "child <- pipe(paste(shQuote(file.path(R.home('bin'), 'R')), '--slave'), 'w')
        writeLines(c('invisible(file.create(', '\"done\"))'), child); flush(child)
        for (i in 1:600) if (!file.exists('done')) Sys.sleep(0.05)
        cat(file.exists('done')); invisible(close(child))";
    assert_eq!(scratch.ok(&["eval", code]), "TRUE");
}

#[test]
fn a_child_builds_libraries_and_packages() {
    let scratch = Scratch::new();
    scratch.write("t.c", "void seven(int *x) { *x = 7; }").write("p/DESCRIPTION", "Package: p\nVersion: 1\n");
    scratch.write("p/NAMESPACE", "export(k)").write("p/R/k.R", "k <- 8");
    let code = "run('R', c('CMD', 'SHLIB', 't.c')); run('R', c('CMD', 'INSTALL', '-l', 'library', 'p'))
        dyn.load('t.so'); .libPaths('library'); cat('got', .C('seven', 0L)[[1]], p::k)";
    assert_has(&with_children(&scratch, code), "got 7 8");
}

#[test]
fn a_child_builds_a_source_archive() {
    let scratch = Scratch::new();
    let fields = "Title: P\nDescription: P.\nLicense: CC0\nAuthor: rsub\nMaintainer: rsub <rsub@example.org>\n";
    scratch
        .write("pkg/DESCRIPTION", format!("Package: pkg\nVersion: 1.0\n{fields}"))
        .write("pkg/NAMESPACE", "export(k)\n");
    scratch.write("pkg/R/k.R", "k <- 8\n").write("pkg/notes", "").write("pkg/.Rbuildignore", "^notes$\n");
    let code = "run('R', c('CMD', 'build', 'pkg')); cat('got', sort(untar('pkg_1.0.tar.gz', list = TRUE)), 'only')";
    assert_has(&with_children(&scratch, code), "got pkg/DESCRIPTION pkg/NAMESPACE pkg/R/ pkg/R/k.R only");
}

#[test]
fn r_shows_its_input() {
    let scratch = Scratch::new();
    scratch.write("s.R", "c(1,\n2)\nmessage('m')\n");
    let printed = with_children(&scratch, "run('R', c('CMD', 'BATCH', 's.R')); writeLines(readLines('s.Rout'))");
    assert_eq!(printed, "> c(1,\n+ 2)\n[1] 1 2\n> message('m')\nm\n> \n");
}
