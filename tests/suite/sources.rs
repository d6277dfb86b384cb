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

/// Two of its files read a file of GNU R's base package, which is not there.
#[test]
fn jsonlite() {
    let script = "rm testthat/test-serializeJSON-S4.R testthat/test-serializeJSON-types.R; rsub run testthat.R";
    assert_has(&run_suite("jsonlite", script), "FAIL 0 ");
}

/// Its other scripts draw to files, or need more packages.
#[test]
fn mass() {
    let scripts = "for name in cov.mcd glm.nb hubers profile regression rlm; do rsub run $name.R; done; echo passed";
    assert_has(&run_suite("mass", scripts), "passed");
}
