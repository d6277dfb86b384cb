//! `rsub call`, `rsub routines` and `rsub which` on real packages.

use crate::support::{RATES, Scratch, assert_has};

#[test]
fn calls_by_either_name_or_through_the_wrapper() {
    let scratch = Scratch::new();
    for name in ["C_cov", "cov"] {
        assert_eq!(scratch.ok(&["call", "stats", name, RATES, "NULL", "4L", "FALSE"]), "[1] 1.27272\n");
    }
    assert_eq!(scratch.ok(&["call", "stats::var", "na.rm=TRUE", "-c(1, NA, 3)"]), "[1] 2\n");
}

#[test]
fn takes_a_folder_or_a_library_for_a_package() {
    let scratch = Scratch::with_legacy();
    for package in ["library/legacy/", "library/legacy/libs/legacy.so"] {
        assert_eq!(scratch.ok(&["call", package, "running_mean", "-1:3", "4"]), "[1] 0.5 1.5\n");
    }
}

#[test]
fn mistakes_get_hints() {
    let scratch = Scratch::new();
    assert_has(&scratch.fails(&["call", "stast", "C_cov"]), "did you mean stats");
    assert_has(&scratch.fails(&["call", "stats", "C_cvo"]), "C_cov");
    assert_has(&scratch.fails(&["call", "stats", "C_cov", RATES]), "(1), expecting 4");
    assert_has(&scratch.fails(&["call", "stats::var", "c(1,"]), "unexpected end of input");
}

#[test]
fn solves_a_quadratic_program_in_fortran() {
    let problem =
        ["Dmat=diag(3)", "dvec=c(0, 5, 0)", "Amat=matrix(c(-4, -3, 0, 2, 1, 0, 0, -2, 1), 3)", "bvec=c(-8, 2, 0)"];
    let printed = Scratch::new().ok(&[&["call", "quadprog::solve.QP"], &problem[..]].concat());
    assert_has(&printed, "$solution\n[1] 0.4761905 1.0476190 2.0952381\n");
}

#[test]
fn lists_and_explains_routines() {
    let scratch = Scratch::with_legacy();
    let listed: serde_json::Value = scratch.ok(&["routines", "legacy", "--json"]).parse().unwrap();
    let types = ["double", "integer", "double", "double"];
    let horner = serde_json::json!({"interface": ".Fortran", "name": "horner",
        "r_name": "C_horner", "arguments": 4, "types": types});
    assert_eq!(listed[2], horner);
    assert_has(
        &scratch.ok(&["routines", "stats", "--explain", "cov"]),
        "var:\n    .Call(C_cov, x, y, na.method, FALSE)",
    );
}

#[test]
fn says_where_code_runs() {
    let scratch = Scratch::new();
    let arithmetic = scratch.ok(&["which", "1:6 + c(0.5, 2)"]);
    ["primitive +", "integer[6]", "double[2]", "recycled", "src/numeric/"]
        .iter()
        .for_each(|part| assert_has(&arithmetic, part));
    assert_has(
        &scratch.ok(&["which", "Ops.money <- function(e1, e2) 0; structure(1, class = 'money') + 1"]),
        "Ops.money",
    );
    let native = scratch.ok(&["which", "stats::var(c(1, 2, 4))"]);
    ["C_cov", ".Call", "stats.so", "double[3]"].iter().for_each(|part| assert_has(&native, part));
}

#[test]
fn a_routine_that_ends_the_process_is_named_and_fails() {
    let scratch = Scratch::new();
    scratch.write("early.f90", "subroutine early\nstop\nend subroutine\n").ok(&[
        "shlib",
        "-o",
        "early.so",
        "early.f90",
    ]);
    assert_has(&scratch.fails(&["call", "early.so", "early"]), "of the library 'early' ended the process");
}
