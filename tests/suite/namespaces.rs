//! `NAMESPACE` directives, and what is loaded when.

use crate::support::{Scratch, assert_has, assert_transcript};

const ROUTINES: &str = r#"
SEXP one(void) { return ScalarInteger(1); }
SEXP two(void) { return ScalarInteger(2); }
static const R_CallMethodDef calls[] = {{"one", (DL_FUNC) one, 0}, {"two", (DL_FUNC) two, 0}, {NULL, NULL, 0}};
void R_init_p(DllInfo *dll) { R_registerRoutines(dll, NULL, calls, NULL, NULL); }"#;

pub fn package(scratch: &Scratch, name: &str, directives: &str, code: &str) {
    scratch.write(&format!("library/{name}/DESCRIPTION"), format!("Package: {name}\nVersion: 1.0\n"));
    scratch.write(&format!("library/{name}/NAMESPACE"), directives).write(&format!("library/{name}/R/{name}"), code);
}

fn with_library() -> Scratch {
    let scratch = Scratch::new();
    scratch.build("library/p/libs/p.c", ROUTINES);
    scratch
}

#[test]
fn use_dyn_lib_binds_routines_in_every_form() {
    let scratch = with_library();
    let forms = [
        ("useDynLib(p)", ""),
        ("useDynLib('p', two, 'one')", "one=1 two=2"),
        ("useDynLib(p, first = one)", "first=1"),
        ("useDynLib(p, .registration = TRUE)", "one=1 two=2"),
        ("useDynLib(p, .registration = TRUE, .fixes = 'C_')", "C_one=1 C_two=2"),
        ("useDynLib(p, .registration = TRUE, .fixes = c('C_', '_r'))", "C_one_r=1 C_two_r=2"),
        ("useDynLib(p, one, .fixes = 'N_')", "N_one=1"),
        ("useDynLib(p, one)\nuseDynLib(p, second = two)", "one=1 second=2"),
        ("if (.Platform$OS.type == 'windows') useDynLib(p, one) else { useDynLib(p, two) }", "two=2"),
    ];
    let listing = "ns <- asNamespace('p'); cat(vapply(ls(ns), function(n) paste0(n, '=', .Call(ns[[n]])), ''))";
    for (directives, bound) in forms {
        package(&scratch, "p", directives, "");
        assert_eq!(scratch.ok(&["eval", listing]), bound, "{directives}");
    }
}

#[test]
fn a_routine_does_not_replace_a_variable() {
    let scratch = with_library();
    package(&scratch, "p", "useDynLib(p, .registration = TRUE)", "one <- 'mine'");
    let code = "withCallingHandlers(cat(p:::one), warning = function(w) cat(conditionMessage(w), ''))";
    assert_has(&scratch.ok(&["eval", code]), "one is already defined in the \u{2018}p\u{2019} namespace mine");
}

#[test]
fn an_import_brings_its_exports_and_methods() {
    let scratch = Scratch::new();
    package(
        &scratch,
        "low",
        "export(half)\nS3method(format, coin)",
        "half <- function(x) x / 2\nformat.coin <- function(x, ...) 'a coin'",
    );
    package(
        &scratch,
        "high",
        "importFrom(low, halve = half)\nexportPattern('^q')",
        "quarter <- function(x) halve(halve(x))\nhidden <- 1",
    );
    let code = "library(high); cat(isNamespaceLoaded('low'), quarter(8), format(structure(1, class = 'coin')))";
    assert_eq!(scratch.ok(&["eval", code]), "TRUE 2 a coin");
    assert_has(&scratch.fails(&["eval", "high::hidden"]), "'hidden' is not an exported object from 'namespace:high'");
}

#[test]
fn stats_starts_no_other_package() {
    assert_eq!(Scratch::new().ok(&["eval", "cat(stats::var(1:3), sort(loadedNamespaces()))"]), "1 base stats");
}

#[test]
fn any_failure_in_code_or_a_hook_stops_the_load() {
    let scratch = with_library();
    for code in [".onLoad <- function(...) no_such_function()", "x <- 1\nx <- no_such_function()"] {
        package(&scratch, "p", "useDynLib(p, one)", code);
        assert_has(&scratch.fails(&["eval", "p:::one"]), "could not find function \"no_such_function\"");
        assert_eq!(scratch.ok(&["call", "library/p/libs/p.so", "one"]), "[1] 1\n");
    }
    package(&scratch, "p", "", ".onLoad <- function(...) stop('refused')");
    assert_eq!(
        scratch.ok(&["eval", "cat(requireNamespace('p', quietly = TRUE), isNamespaceLoaded('p'))"]),
        "FALSE FALSE"
    );
}

#[test]
fn a_generic_that_masks_one_of_base_keeps_its_methods_to_itself() {
    let scratch = Scratch::new();
    let code = "rev <- function(x) UseMethod('rev')\nfallback <- function(x) c('own', base::rev(x))";
    package(&scratch, "masking", "export(rev)\nS3method(rev, default, fallback)", code);
    assert_eq!(scratch.ok(&["eval", "cat(masking::rev(1:2), rev(1:2))"]), "own 2 1 2 1");
}

#[test]
fn a_condition_has_utils_whatever_the_default_packages_are() {
    let scratch = Scratch::new();
    package(&scratch, "low", "", "");
    package(&scratch, "high", "if (packageVersion('low') >= '1.0') export(new) else export(old)", "new <- old <- 1");
    let code = "Sys.setenv(R_DEFAULT_PACKAGES = 'NULL'); cat(getNamespaceExports('high'))";
    assert_eq!(scratch.ok(&["eval", code]), "new");
}

#[test]
fn a_version_is_that_of_the_files_now_in_the_package_s_folder() {
    let scratch = Scratch::new();
    package(&scratch, "low", "", "");
    scratch.write("other/low/DESCRIPTION", "Package: low\nVersion: 3.1-4\n");
    let code = "show <- function(...) cat(format(packageVersion(...)), '')
        show('low'); show('low', 'other'); invisible(loadNamespace('low', 'other')); show('low')
        writeLines(c('Package: low', 'Version: 3.2'), 'other/low/DESCRIPTION'); show('low')
        cat(class(packageVersion('base')), packageVersion('base') == getRversion(), '')
        tryCatch(packageVersion('absent'), packageNotFoundError = function(e) cat(deparse(conditionCall(e))))";
    let expected = "1.0 3.1.4 3.1.4 3.2 package_version numeric_version TRUE packageVersion(\"absent\")";
    assert_eq!(scratch.ok(&["eval", code]), expected);
}

#[test]
fn imports_are_loaded_first_for_a_library_that_needs_theirs() {
    let scratch = Scratch::new();
    scratch.build("shared.c", "int shared_seven(void) { return 7; }");
    scratch.build(
        "library/p/libs/p.c",
        "int shared_seven(void); SEXP get(void) { return ScalarInteger(shared_seven()); }",
    );
    package(&scratch, "low", "", ".onLoad <- function(...) dyn.load('shared.so', local = FALSE)");
    package(&scratch, "p", "import(low)\nuseDynLib(p, get)", "");
    assert_eq!(scratch.ok(&["eval", "cat(.Call(p:::get))"]), "7");
}

#[test]
fn native_code_finds_the_classes_of_an_import() {
    let scratch = Scratch::new();
    scratch.build("library/p/libs/p.c", "SEXP make(void) { return R_do_new_object(R_do_MAKE_CLASS(\"dgCMatrix\")); }");
    package(&scratch, "p", "importFrom(Matrix, sparseMatrix)\nuseDynLib(p, make)", "");
    assert_eq!(scratch.ok(&["eval", "cat(class(.Call(p:::make)))"]), "dgCMatrix");
}

#[test]
fn stand_ins_serve_the_packages_that_come_with_r() {
    assert_transcript("stand_ins");
}

#[test]
fn what_packages_own_suites_rely_on_holds() {
    assert_transcript("suites");
    assert_transcript("signals");
}

#[test]
fn a_setter_in_c_changes_only_its_own_variable() {
    let scratch = Scratch::new();
    scratch.build("a.c", "SEXP mark(SEXP x, SEXP value) { setAttrib(x, install(\"mark\"), value); return x; }");
    let code = "dyn.load('a.so'); `mark<-` <- function(x, value) .Call('mark', x, value)
        x <- y <- c(1, 2); mark(y) <- 3; cat(length(attributes(x)), attr(y, 'mark'))";
    assert_eq!(scratch.ok(&["eval", code]), "0 3");
}

#[test]
fn code_keeps_its_source_references() {
    assert_transcript("sources");
}

#[test]
fn the_methods_of_default_packages_are_found_before_any_of_their_names_is_used() {
    assert_eq!(Scratch::new().ok(&["eval", "y ~ x"]), "y ~ x\n");
    assert_eq!(Scratch::new().ok(&["eval", "structure(4L, class = 'roman')"]), "[1] IV\n");
}

#[test]
fn an_import_is_loaded_for_its_s4_classes_and_methods() {
    let scratch = Scratch::new();
    package(
        &scratch,
        "low",
        "import(methods)\nexport(size)",
        "setGeneric('size', function(x) standardGeneric('size'))",
    );
    let code = "setClass('Coin', representation(n = 'numeric'))\nsetMethod('size', 'numeric', function(x) 'small')";
    package(&scratch, "middle", "import(methods, low)\nexportClasses(Coin)\nexportMethods(size)", code);
    package(&scratch, "high", "import(methods, low)\nimportClassesFrom(middle, Coin)\nimportFrom(middle, size)", "");
    let after = |code: &str| scratch.ok(&["eval", &format!("library(high); cat({code})")]);
    assert_eq!(after("class(new('Coin'))"), "Coin");
    assert_eq!(after("low::size(1), middle::size(1)"), "small small");
}

#[test]
fn a_package_that_comes_with_r_is_attached_before_the_defaults_when_another_depends_on_it() {
    let scratch = Scratch::new();
    package(&scratch, "p", "", "");
    scratch.write("library/p/DESCRIPTION", "Package: p\nVersion: 1.0\nDepends: stats4\n");
    assert_eq!(scratch.ok(&["eval", "x <- var(1:2); library(p); isS4(coef)"]), "[1] TRUE\n");
}

#[test]
fn native_code_finds_an_import_in_the_registry() {
    let scratch = Scratch::new();
    scratch.build(
        "library/p/libs/p.c",
        "SEXP low(void) { return findVarInFrame(R_NamespaceRegistry, install(\"low\")); }",
    );
    package(&scratch, "low", "", "");
    package(&scratch, "p", "import(low)\nuseDynLib(p, low)", "");
    assert_eq!(scratch.ok(&["eval", "cat(environmentName(.Call(p:::low)))"]), "low");
}

#[test]
fn a_namespace_can_be_unloaded() {
    let scratch = Scratch::new();
    package(&scratch, "p", "export(a, b)", "a <- b <- 1\n.onUnload <- function(path) cat('gone ')");
    let code = "library(p, exclude = 'a'); cat(ls('package:p'), ''); unloadNamespace('p'); \
        cat(isNamespaceLoaded('p'), exists('b'))";
    assert_eq!(scratch.ok(&["eval", code]), "b gone FALSE FALSE");
}

#[test]
fn a_stored_copy_of_a_base_function_runs_the_original() {
    let code =
        "copy <- function(x, mode = 'any') .Internal(is.vector(x, mode)); environment(copy) <- .BaseNamespaceEnv";
    assert_eq!(Scratch::new().ok(&["eval", &format!("{code}; cat(copy(1), copy(1, 'list'))")]), "TRUE FALSE");
}

#[test]
fn a_package_may_add_to_its_environment_as_it_is_attached() {
    let scratch = Scratch::new();
    package(&scratch, "p", "", ".onAttach <- function(...) assign('late', 1, as.environment('package:p'))");
    assert_eq!(scratch.ok(&["eval", "library(p); late"]), "[1] 1\n");
}

#[test]
fn base_is_found_where_no_folder_holds_it() {
    assert_eq!(Scratch::new().ok(&["eval", "cat(basename(find.package('base', 'library')))"]), "base");
}

#[test]
fn a_package_outside_the_library_folders_finds_the_imports_beside_it() {
    let scratch = Scratch::new();
    package(&scratch, "low", "export(half)", "half <- function(x) x / 2");
    package(&scratch, "high", "import(low)\nexport(quarter)", "quarter <- function(x) half(half(x))");
    std::fs::rename(scratch.path("library"), scratch.path("elsewhere")).unwrap();
    assert_eq!(scratch.ok(&["eval", "cat(loadNamespace('high', lib.loc = 'elsewhere')$quarter(8))"]), "2");
}

#[test]
fn generics_of_one_name_keep_their_methods_apart() {
    let scratch = Scratch::new();
    for name in ["one", "two"] {
        let directives = format!("export(say)\nS3method(say, default)\nS3method(say, both)\nS3method(say, {name})");
        let code = format!(
            "say <- function(x) UseMethod('say')\nsay.default <- function(x) 'plain'
             say.both <- function(x) '{name}'\nsay.{name} <- function(x) 'own'"
        );
        package(&scratch, name, &directives, &code);
    }
    package(
        &scratch,
        "user",
        "importFrom(one, say)\nS3method(say, more)",
        "say.more <- function(x) c('+', NextMethod())",
    );
    let code = "of <- function(...) structure(1, class = c(...)); invisible(loadNamespace('user'))
        registerS3method('say', 'late', function(x) 'late', asNamespace('two'))
        for (say in c(one::say, two::say)) cat(say(of('more', 'both')), say(of('one')), say(of('late')), '')";
    assert_eq!(scratch.ok(&["eval", code]), "+ one own plain two plain late ");
}

#[test]
fn versions_are_checked() {
    let scratch = Scratch::new();
    package(&scratch, "low", "", "");
    package(&scratch, "high", "import(low)", "");
    let needing = |version| format!("Package: high\nVersion: 1.0\nImports: low\n  (>= {version})\n");
    scratch.write("library/high/DESCRIPTION", needing("0.10-2")).ok(&["eval", "library(high)"]);
    let refusal = scratch.write("library/high/DESCRIPTION", needing("1.0.1")).fails(&["eval", "library(high)"]);
    assert_has(&refusal, "1.0 is being loaded, but >= 1.0.1 is required");
    let code = "loadNamespace('low', versionCheck = list(op = '>', version = package_version('1.0')))";
    assert_has(&scratch.fails(&["eval", code]), "but > 1.0 is required");
}

#[test]
fn a_package_is_attached_where_asked_and_told_of_being_detached() {
    let scratch = Scratch::new();
    package(&scratch, "p", "", ".onDetach <- function(path) cat('left', basename(path))");
    let code = "library(p, pos = 4); cat(search()[3:4], ''); detach('package:p')
        library(p, pos = 'package:base'); cat('', rev(search())[2])";
    assert_eq!(scratch.ok(&["eval", code]), "package:graphics package:p left p package:p");
}

#[test]
fn classes_are_exported_by_pattern() {
    let scratch = Scratch::new();
    let code = "setClass('Shown', representation(x = 'numeric'))\nsetClass('Hidden', representation(x = 'numeric'))";
    package(&scratch, "p", "import(methods)\nexportClassPattern('^S')", code);
    assert_eq!(scratch.ok(&["eval", "cat(getNamespaceExports('p'))"]), ".__C__Shown");
}

#[test]
fn a_database_can_be_read_by_hand() {
    let code = "fetch <- function(db) lazyLoadDBfetch(db$vals[[1]], db$datafile, db$compressed, db$envhook)
        base <- file.path(system.file('R', package = 'stats'), 'stats')
        cat(names(formals(lazyLoadDBexec(base, fetch, function(names) names == 'sd'))))";
    assert_eq!(Scratch::new().ok(&["eval", code]), "x na.rm");
}

#[test]
fn jobs_run_in_forked_processes() {
    assert_transcript("forked-jobs");
}

#[test]
fn loading_reads_no_variable_that_has_the_name_of_a_generic() {
    let scratch = Scratch::new();
    package(
        &scratch,
        "p",
        "S3method(rev, coin)",
        "delayedAssign('rev', stop('read'))\nrev.coin <- function(x) 'tails'",
    );
    assert_eq!(scratch.ok(&["eval", "cat(isNamespace(loadNamespace('p')))"]), "TRUE");
}
