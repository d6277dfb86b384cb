//! Optimisers, quadrature, LINPACK, sorting and random streams against what GNU R gives.

use crate::support::{Scratch, assert_transcript, project};
use std::fs::read_to_string;

#[test]
fn the_numerical_api_agrees_with_gnu_r() {
    let file = |extension: &str| read_to_string(project(&format!("tests/numerics/numerics.{extension}"))).unwrap();
    let scratch = Scratch::new();
    let printed = scratch.build("numerics.c", &file("c")).write("numerics.R", file("R")).ok(&["run", "numerics.R"]);
    let wanted = file("out");
    printed.lines().zip(wanted.lines()).for_each(|(printed, wanted)| assert_eq!(printed, wanted));
    assert_eq!(printed.lines().count(), wanted.lines().count());
}

#[test]
fn distributions_on_single_numbers_agree_with_those_on_vectors() {
    assert_transcript("distributions");
}

#[test]
fn long_operations_give_the_same_bits_on_threads_and_in_a_forked_child() {
    let code = "x <- seq_len(2e6) / 7; f <- function(...) list(exp(-x), x^0.3, sqrt(x), x + 1:2, x %% 3 > 1)
        Sys.setenv(OMP_NUM_THREADS = 1); alone <- f(); Sys.setenv(OMP_NUM_THREADS = '4,2')
        agrees <- function(...) identical(f(), alone, num.eq = FALSE)
        cat(agrees(), unlist(parallel::mclapply(1:2, agrees, mc.cores = 2)), length(dir('/proc/self/task')))";
    assert_eq!(Scratch::new().write("long.R", code).ok(&["run", "long.R"]), "TRUE TRUE TRUE 1");
}
