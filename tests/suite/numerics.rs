//! Optimisers, quadrature, LINPACK, sorting and random streams against what GNU R gives.

use crate::support::{Scratch, project};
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
