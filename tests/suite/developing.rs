//! A maintainer's daily loop: builds that are repeated, `R CMD INSTALL`, pkgload and the debugger.

use crate::support::{RSUB, Scratch, assert_has, project, succeed};

const TWICE: &str =
    "#include <Rinternals.h>\n#include \"factor.h\"\nSEXP times(SEXP x) { return ScalarReal(FACTOR * asReal(x)); }\n";

fn package() -> Scratch {
    let scratch = Scratch::new();
    scratch
        .write("twice/DESCRIPTION", "Package: twice\nVersion: 1.0\nImports: stats\n")
        .write(
            "twice/NAMESPACE",
            "useDynLib(twice, times)\nexport(twice)\nimportFrom(stats, sd)\nS3method(format, two)\n",
        )
        .write(
            "twice/R/twice.R",
            "twice <- function(x) .Call(times, x) # kept\nformat.two <- function(x, ...) sd(1:3)\n",
        )
        .write("twice/src/factor.h", "#define FACTOR 2\n")
        .write("twice/src/other.f", "      subroutine other()\n      end\n")
        .write("twice/src/times.c", TWICE);
    scratch
}

#[test]
fn a_build_compiles_only_what_has_changed() {
    let scratch = package();
    let compiled = || {
        let printed = scratch.ok(&["install", "twice", "--library", "library"]);
        ["times.c", "other.f"].map(|file| printed.contains(&format!("-c {file}")))
    };
    assert_eq!([compiled(), compiled()], [[true, true], [false, false]]);
    scratch.write("twice/src/factor.h", "#define FACTOR 3\n");
    assert_eq!(compiled(), [true, false]);
    assert_eq!(scratch.ok(&["eval", "twice::twice(2)"]), "[1] 6\n");
    scratch.write("twice/src/Makevars", "PKG_FFLAGS = -O0\n");
    assert_eq!(compiled(), [false, true]);
    scratch.shell("truncate --size=-1 cache/rsub/objects/*");
    assert_eq!(compiled(), [true, true]);

    let information = scratch.shell("readelf --debug-dump=info library/twice/libs/twice.so");
    assert_has(&information, scratch.path("twice/src").to_str().unwrap());
    assert!(!scratch.path("twice/src/times.o").exists());
}

#[test]
fn r_cmd_install_builds_in_the_sources_and_takes_parts() {
    let scratch = package();
    scratch.write("twice/tests/first.R", "1");
    scratch.shell("rsub as-r R --vanilla CMD INSTALL --no-R --no-test-load --library=library twice");
    assert!(scratch.path("twice/src/twice.so").exists() && !scratch.path("library/twice/R/twice").exists());
    let again = scratch.shell("rsub as-r R CMD INSTALL -l library --with-keep.source --install-tests --clean twice");
    assert!(!again.contains("times.c") && !scratch.path("twice/src/times.o").exists());
    assert!(scratch.path("library/twice/tests/first.R").exists());

    // This is what covr does to an installed package.
    scratch.shell("sed -i '$i options(hooked = environmentName(ns))' library/twice/R/twice");
    let code = "writeLines(c(getSrcFilename(twice::twice, full.names = TRUE), getOption('hooked')))";
    assert_eq!(scratch.ok(&["eval", code]), format!("{}\ntwice\n", scratch.path("twice/R/twice.R").display()));
}

#[test]
fn install_packages_takes_a_folder() {
    let code =
        "dir.create('library'); install.packages('twice', 'library', repos = NULL, type = 'source', quiet = TRUE)
        loadNamespace('twice', 'library')$twice(2)";
    assert_eq!(package().ok(&["eval", code]), "[1] 4\n");
}

#[test]
fn install_packages_hands_on_its_options() {
    let scratch = package();
    scratch.write("twice/tests/first.R", "1");
    let code = "dir.create('my library')
        install.packages('twice', 'my library', NULL, quiet = TRUE, INSTALL_opts = '--no-docs --install-tests')
        loadNamespace('twice', 'my library')$twice(2)";
    assert_eq!(scratch.ok(&["eval", code]), "[1] 4\n");
    assert!(scratch.path("my library/twice/tests/first.R").exists());
}

#[test]
fn a_class_belongs_to_the_package_that_its_environment_names() {
    let code = "home <- list2env(list(.packageName = 'mine')); setClass('A', where = home); getClass('A')@package";
    assert_eq!(package().ok(&["eval", code]), "[1] \"mine\"\n");
}

#[test]
fn attributes_of_the_table_of_methods_are_installed() {
    let scratch = package();
    scratch.write("twice/R/table.R", "local({ table <- .__S3MethodsTable__.; attr(table, 'pending') <- 7 })");
    scratch.shell("rsub as-r R CMD INSTALL -l library twice");
    let code = "attr(loadNamespace('twice', 'library')$.__S3MethodsTable__., 'pending')";
    assert_eq!(scratch.ok(&["eval", code]), "[1] 7\n");
}

#[test]
fn pkgload_loads_a_folder_again_and_again() {
    let scratch = package();
    scratch.shell("cd twice/src && rsub shlib -o twice.so times.c");
    let code = "load <- function() pkgload::load_all('twice', compile = FALSE, quiet = TRUE)
        load(); cat(twice::twice(2), format(structure(1, class = 'two')), '')
        cat('twice <- function(x) 0\nformat.two <- function(x, ...) 7', file = 'twice/R/twice.R')
        load(); cat(twice(2), format(structure(1, class = 'two')))";
    let libraries = std::env::join_paths(["testing", "library"].map(|name| project("target/packages").join(name)));
    assert_eq!(succeed(scratch.program(RSUB, &["eval", code]).env("R_LIBS", libraries.unwrap())), "4 1 0 7");
}

#[test]
fn a_build_has_its_releases_version_and_may_supply_later_functions() {
    let scratch = package();
    let source = "#include <Rversion.h>\n#if R_VERSION < R_Version(4, 5, 0)
        static SEXP R_ClosureEnv(SEXP x) { return CLOENV(x); }\n#endif
        SEXP version(void) { return ScalarInteger(R_VERSION / 256 % 256); }";
    scratch.write("twice/src/version.c", format!("#include <Rinternals.h>\n{source}"));
    for (release, minor) in [("4.2", "2"), ("4.6", "6")] {
        let script = "rsub install twice -l library >&2; rsub shlib -o loose.so twice/src/version.c
            rsub call twice version; rsub call loose.so version";
        let printed = succeed(scratch.program("bash", &["-euc", script]).env("RSUB_R_VERSION", release));
        assert_eq!(printed, format!("[1] {minor}\n").repeat(2));
    }
}

#[test]
fn a_makevars_can_link_a_program_and_onload_can_make_an_export() {
    let scratch = package();
    scratch
        .write("twice/NAMESPACE", "export(late)\n")
        .write("twice/R/twice.R", ".onLoad <- function(...) late <<- 1\n")
        .write(
            "twice/src/tool/main.c",
            "#include <Rembedded.h>\nint main(int n, char **v) { return !Rf_initEmbeddedR(n, v); }",
        )
        .write(
            "twice/src/Makevars",
            "all: $(SHLIB) runner\nrunner:\n\t$(CC) $(ALL_CPPFLAGS) -o $@ tool/main.c $(ALL_LIBS)\n",
        );
    scratch.shell("rsub as-r R CMD INSTALL -l library twice && rsub as-r R CMD twice/src/runner");
    assert!(!scratch.shell("readelf --dynamic library/twice/libs/twice.so").contains("librsub"));
}

#[test]
fn test_and_check_take_a_legacy_package() {
    let scratch = package();
    std::fs::remove_file(scratch.path("twice/NAMESPACE")).unwrap();
    scratch
        .write(
            "twice/R/twice.R",
            ".First.lib <- function(lib, pkg) library.dynam(pkg, pkg, lib)\nanswer <- function() .Call('times', 21)",
        )
        .write("twice/src/old.c", "#include <R_ext/Mathlib.h>\ndouble old(void) { return lgammafn(3); }")
        .write("twice/tests/first.R", "library(twice); stopifnot(answer() == 42)")
        .write(
            "twice/tests/native/test-a.c",
            "#include <rsub_test.h>\nRSUB_TEST(a) { RSUB_R(\"library(twice); stopifnot(answer() == 42)\"); }",
        );
    assert_has(&scratch.shell("cd twice; ! rsub test 2>&1"), "--legacy");
    scratch.shell("cd twice && rsub test --legacy && rsub check --legacy");
}

#[test]
fn legacy_takes_what_only_old_compilers_and_parsers_did() {
    let scratch = Scratch::new();
    let code = ".First.lib_function(lib, pkg) { library(mva); library (ts); library.dynam(pkg, pkg, lib) }
        answer_function() { a_\"_\"; return(a, b = .Fortran(NAME = 'add', x = 1)$x, .C('seven', x = 0L, )$x) } # a_b";
    let c = "void unused(double[][]);\nvoid seven(int *x) {\n  static int help();\n  *x = help(); }
        static int help() { return 7; }";
    scratch
        .write("old/DESCRIPTION", "Package: old\nVersion: 1\nDepends: ts, some of it\n  needs more\nTitle: Old\n")
        .write("old/R/old.R", code)
        .write("old/src/a.f", "      subroutine add(x)\n      double precision x\n      x = x +\n& 2\n      end\n")
        .write("old/src/b.c", c)
        .write("old/src/c.cc", "#include <iostream.h>\n#define not !\nvoid say() { cout << (not 1); }")
        .ok(&["install", "--legacy", "old", "--library", "library"]);
    assert_eq!(scratch.ok(&["eval", "x <- old::answer(); cat(x$a, x$b, x[[3]])"]), "_ 3 7");
}

#[test]
fn workspaces_from_before_r_1_4_load() {
    let scratch = Scratch::new();
    let nested = "RDA1\n1 0\n1 x\n2 0 0\n1 0 0\n1\n-1\n16 0 0\n1\n 3 a\\040b\n-1\n-1\n-1\n";
    let flat = "1976\n1 2 4\n0 7 \"y\"\n1 8\n2 9\n1 2 0 0 -1 9 -1 7\n2 14 0 0 -1 2\n1.5 NA\n8\n";
    scratch.write("nested.rda", nested).write("flat.rda", flat).write("cycle.rda", flat.replace("9 -1 7", "9 8 7"));
    assert_eq!(scratch.ok(&["eval", "load('nested.rda'); load('flat.rda'); cat(x, y)"]), "a b 1.5 NA");
    assert_has(&scratch.fails(&["eval", "load('cycle.rda')"]), "corrupt");
    scratch.write("short.rda", &nested[..30]);
    assert_has(&scratch.fails(&["eval", "load('short.rda')"]), "ends too soon");
}
