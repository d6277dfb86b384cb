//! Real packages, built from the sources that Debian serves, pass their own tests.

use crate::support::{Scratch, assert_has, project, succeed};

/// Installs a package, and runs a script in its folder of tests.
fn run_suite(package: &str, script: &str) -> String {
    let scratch = Scratch::new();
    let steps = format!(
        r#"mkdir source; tar xf "$1"/sources/r-cran-{package}_*.orig.tar.* -C source --strip-components=1
        export R_LIBS=$R_LIBS:$1/testing; rsub install source --library library >&2; cd source/tests; {script}"#
    );
    succeed(scratch.program("sh", &["-ec", &steps, "sh"]).arg(project("target/packages")))
}

#[test]
fn glue() {
    assert_has(&run_suite("glue", "rsub run testthat.R"), "FAIL 0 ");
}

#[test]
fn jsonlite() {
    assert_has(&run_suite("jsonlite", "rsub run testthat.R"), "FAIL 0 ");
}

/// Its other scripts draw to files, or need more packages.
#[test]
fn mass() {
    let scripts = "for name in cov.mcd glm.nb hubers profile regression rlm; do rsub run $name.R; done; echo passed";
    assert_has(&run_suite("mass", scripts), "passed");
}
