//! Which release of R a runtime follows.

use crate::support::{RSUB, Scratch, assert_has, succeed};

const REPORT: &str =
    "cat(format(getRversion()), R.version$minor, R.version.string, is.atomic(NULL), serialize(1, NULL)[9:10])";

/// Only the description of `stats` is read to choose.
fn with_stats(library: &str, version: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write(&format!("{library}/stats/DESCRIPTION"), format!("Package: stats\nVersion: {version}\n"));
    scratch
}

#[test]
fn it_is_the_one_that_built_stats() {
    let scratch = with_stats("library", "4.4.1");
    assert_eq!(scratch.ok(&["eval", REPORT]), "4.4.1 4.1 R version 4.4.1 (rsub) FALSE 04 01");
    let home = succeed(scratch.program(RSUB, &["eval", "cat(R.home())"]).env_remove("R_HOME"));
    assert_eq!(home, scratch.path("").canonicalize().unwrap().to_str().unwrap());
}

#[test]
fn the_variable_overrides_it() {
    let scratch = with_stats("library", "4.4.1");
    let printed = succeed(scratch.program(RSUB, &["eval", REPORT]).env("RSUB_R_VERSION", "4.3.2"));
    assert_eq!(printed, "4.3.2 3.2 R version 4.3.2 (rsub) TRUE 03 02");
}

#[test]
fn library_folders_change_it_until_stats_is_loaded() {
    let scratch = with_stats("newer", "4.5.0");
    let change = "before <- R.version.string; .libPaths('newer')";
    assert_eq!(scratch.ok(&["eval", &format!("{change}; {REPORT}")]), "4.5.0 5.0 R version 4.5.0 (rsub) FALSE 05 00");
    let late = format!("stats <- loadNamespace('stats'); {change}; cat(before == R.version.string)");
    assert_eq!(scratch.ok(&["eval", &late]), "TRUE");
}

#[test]
fn one_that_rsub_cannot_follow_is_refused() {
    assert_has(&with_stats("library", "3.6.3").fails(&["eval", "getRversion()"]), "is from R 3.6.3");
}
