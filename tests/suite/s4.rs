//! S4 classes and methods, stored by packages or defined at run time. The expected values are GNU R's.

use crate::support::{Scratch, assert_has, assert_transcript};

const MATRIX: &str = "m <- Matrix::sparseMatrix(1:3, c(1, 3, 2), x = c(1, 2, 3));";

#[test]
fn stored_methods_are_dispatched() {
    let cases = [
        ("dim(m)", "3 3"),
        ("(m %*% m)@x", "1 6 6"),
        ("as.matrix(m + m)", "2 0 0 0 0 6 0 4 0"),
        ("m[2, ]", "0 0 2"),
        ("sum(m)", "6"),
        ("dim(cbind(m, 1))", "3 4"),
        ("dim(m %x% diag(2))", "6 6"),
        ("methods::as(c(0, 3), 'sparseVector')@i", "2"),
        ("as.matrix(methods::as(upper.tri(diag(2)), 'ldenseMatrix'))", "FALSE FALSE TRUE FALSE"),
        ("Matrix::solve(m, 1:3)@x", "1 1 1"),
        ("Matrix::diag(2)", "1 0 0 1"),
        ("methods::as(m, 'TsparseMatrix')@j", "0 1 2"),
        ("methods::is(m, 'sparseMatrix')", "TRUE"),
    ];
    let code: String = cases.iter().map(|(code, _)| format!("cat({code}, fill = TRUE);")).collect();
    let printed = Scratch::new().ok(&["eval", &format!("{MATRIX}{code}")]);
    assert_eq!(printed.lines().collect::<Vec<_>>(), cases.map(|case| case.1));
}

#[test]
fn invalid_objects_and_slots_are_refused() {
    let fails = |code: &str| Scratch::new().fails(&["eval", &format!("{MATRIX}{code}")]);
    assert_has(&fails("methods::new('dgeMatrix', x = 1, Dim = 2:3)"), "invalid class");
    assert_has(&fails("m@x <- 'text'"), "is not valid for @\u{2018}x\u{2019}");
}

#[test]
fn classes_and_methods_can_be_defined() {
    assert_transcript("classes");
}

#[test]
fn relations_groups_and_listings_are_as_in_gnu_r() {
    assert_transcript("relations");
}

#[test]
fn methods_see_their_arguments_as_in_gnu_r() {
    assert_transcript("generics");
}

#[test]
fn a_primitive_has_one_generic_however_it_is_reached() {
    assert_transcript("basic_generics");
}

#[test]
fn a_function_keeps_its_s3_methods_when_a_package_makes_it_an_s4_generic() {
    let scratch = Scratch::new();
    scratch.write("p/DESCRIPTION", "Package: p\nVersion: 1.0\nImports: methods, stats\n");
    scratch.write("p/NAMESPACE", "import(methods)\nimportFrom(stats, fitted)\nexport(Fit)\nS3method(fitted, Fit)");
    let code = "Fit <- setClass('Fit', representation(y = 'numeric')); fitted.Fit <- function(object, ...) object@y
                setMethod('fitted', 'Fit', fitted.Fit)";
    scratch.write("p/R/p.R", code).ok(&["install", "p", "--library", "library"]);
    assert_eq!(scratch.ok(&["eval", "x <- p::Fit(y = 3); cat(stats::fitted(x))"]), "3");
}

#[test]
fn reference_classes_can_be_defined() {
    assert_transcript("references");
}

#[test]
fn an_rcpp_module_gives_classes_and_functions() {
    let source = r#"#include <Rcpp.h>
struct Tally { double total; Tally(double start) : total(start) {} void add(double x) { total += x; } };
double twice(double x) { return 2 * x; }
RCPP_MODULE(tallies) {
    Rcpp::class_<Tally>("Tally").constructor<double>().field("total", &Tally::total).method("add", &Tally::add);
    Rcpp::function("twice", &twice);
}"#;
    let scratch = Scratch::new();
    scratch.write("p/DESCRIPTION", "Package: p\nVersion: 1.0\nLinkingTo: Rcpp\n").write("p/src/p.cpp", source);
    scratch.write("p/NAMESPACE", "useDynLib(p)\nimport(Rcpp)\nexport(Tally, twice)");
    scratch.write("p/R/p.R", "loadModule('tallies', TRUE)").ok(&["install", "p", "--library", "library"]);
    assert_eq!(scratch.ok(&["eval", "x <- new(p::Tally, 1); x$add(2); cat(p::twice(x$total))"]), "6");
}

#[test]
fn hot_code_calls_the_same_methods() {
    assert_transcript("inlined_methods");
}
