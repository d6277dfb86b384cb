//! Nobody can tell what loading has put off.

use crate::namespaces::package;
use crate::support::{Scratch, assert_has};

/// Installs a package, with its code in a database.
fn install(scratch: &Scratch, name: &str, version: &str, code: &str, library: &str) {
    scratch.write(&format!("{name}/DESCRIPTION"), format!("Package: {name}\nVersion: {version}\n"));
    scratch.write(&format!("{name}/NAMESPACE"), "exportPattern('.')").write(&format!("{name}/R/code.R"), code);
    scratch.ok(&["install", name, "--library", library]);
}

#[test]
fn a_loaded_package_keeps_its_values_when_it_is_replaced_or_removed() {
    let scratch = Scratch::new();
    install(&scratch, "rates", "1.0", "a <- 0; tax <- 0.1; vat <- 0.2", "library");
    install(&scratch, "rates", "2.0", "a <- 0; fee <- 0.9; tax <- 0.3; vat <- 0.4", "newer");
    let code = "library(rates); unlink('library/rates', recursive = TRUE); cat(tax, '')
        invisible(file.rename('newer/rates', 'library/rates')); cat(vat, '')
        unloadNamespace('rates'); cat(rates::fee, getNamespaceVersion('rates'))";
    assert_eq!(scratch.ok(&["eval", code]), "0.1 0.2 0.9 2.0");
}

#[test]
fn a_database_that_is_written_over_is_an_error_and_not_another_value() {
    let scratch = Scratch::new();
    install(&scratch, "rates", "1.0", "a <- 0; tax <- 0.1", "library");
    install(&scratch, "rates", "2.0", "a <- 0; fee <- 0.9; tax <- 0.1", "newer");
    let code = "library(rates); system('cp -r newer/rates library'); tax";
    assert_has(&scratch.fails(&["eval", code]), "written over while in use");
}

#[test]
fn an_import_comes_from_the_folders_of_the_moment_of_loading() {
    let scratch = Scratch::new();
    install(&scratch, "low", "2.0", "rate <- function() 2", "newer");
    package(&scratch, "low", "export(rate)", "rate <- function() 1");
    package(&scratch, "high", "import(low)\nexport(ask)", "ask <- function() rate()");
    let code = "usual <- .libPaths(); .libPaths(c('newer', usual)); library(high); .libPaths(usual); cat(ask())";
    assert_eq!(scratch.ok(&["eval", code]), "2");
}

#[test]
fn load_hooks_run_as_their_importer_loads_and_in_its_order() {
    let scratch = Scratch::new();
    for (name, directives) in [("a", ""), ("b", "import(a)"), ("c", ""), ("top", "import(c, b)")] {
        package(&scratch, name, directives, ".onLoad <- function(folder, name) cat(name, '')");
    }
    assert_eq!(scratch.ok(&["eval", "library(top); cat('done')"]), "c a b top done");
}

#[test]
fn a_package_that_fails_to_load_leaves_no_method_behind() {
    let scratch = Scratch::new();
    package(&scratch, "good", "S3method(format, coin)", "format.coin <- function(x, ...) 'good'");
    let code = "format.coin <- toString.coin <- function(x, ...) 'bad'\n.onLoad <- function(...) stop('refused')";
    package(&scratch, "bad", "S3method(format, coin)\nS3method(toString, coin)", code);
    let code = "library(good); try(library(bad), silent = TRUE); x <- structure(1, class = 'coin')
        cat(format(x), toString(x))";
    assert_eq!(scratch.ok(&["eval", code]), "good 1");
}
