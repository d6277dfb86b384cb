//! The packed copy of a package's code that `rsub get` makes.

use crate::get::{channel, get};
use crate::support::Scratch;

const CODE: &str = r#"
twice <- function(x, by = 2L) if (is.null(x)) NA_character_ else x * by
tools <- list(first = function(x) x[, 1, drop = FALSE], greet = function() paste("é", 1.5))
counter <- local({ n <- 0; list(up = function() n <<- n + 1, read = function() n) })
with_object <- eval(bquote(function() .(emptyenv())))
"#;

const ACCESSORS: &str = "SEXP by_body(SEXP f) { return R_ClosureBody(f); } SEXP by_cdr(SEXP f) { return CDR(f); }";

/// A library with the package `stored`, whose code is in a database.
fn library() -> Scratch {
    let scratch = channel();
    scratch.write("stored/DESCRIPTION", "Package: stored\nVersion: 1.0\nEncoding: UTF-8\n");
    scratch.write("stored/NAMESPACE", "exportPattern('^[a-z]')").write("stored/R/code.R", CODE);
    scratch.write("builds/r-stored-1.0-0/depends", "r-base").build("accessors.c", ACCESSORS);
    scratch.shell("rsub install stored --library builds/r-stored-1.0-0/lib/R/library; python3 publish.py");
    scratch.ok(&get(&["stored"]));
    scratch
}

#[test]
fn packed_code_is_the_code_that_was_stored() {
    let scratch = library();
    // Each is the first to look at its function, in a process of its own.
    let uses = [
        "cat(stored::twice(4), stored::twice(NULL), stored::tools$greet())",
        "cat(deparse(stored::tools$first))",
        "f <- stored::twice; environment(f) <- baseenv(); cat(f(1), identical(body(f), body(stored::twice)))",
        "cat(identical(stored::tools$greet, function() paste('é', 1.5), ignore.environment = TRUE))",
        "stored::counter$up(); invisible(gc()); cat(stored::counter$read(), typeof(stored::with_object()))",
        "cat(serialize(stored::tools, NULL))",
        "dyn.load('accessors.so'); print(.Call('by_body', stored::twice)); print(.Call('by_cdr', stored::tools$first))",
    ];
    let results = || uses.map(|code| scratch.ok(&["eval", code]));
    let packed = results();
    assert_eq!(packed[0], "8 NA é 1.5");
    // As a library from an earlier release is.
    scratch.shell("rm library/stored/R/stored.packed*");
    assert_eq!(packed, results());
}

#[test]
fn the_copy_is_used_only_while_the_original_is_unchanged() {
    let scratch = library();
    let twice = ["eval", "cat(stored::twice(4))"];
    scratch.shell("f=library/stored/R/stored.rdb; touch -r $f time; shred -x -n 0 -z $f; touch -r time $f");
    assert_eq!(scratch.ok(&twice), "8");
    assert_eq!(scratch.shell("rsub bundle stored -o app; env -i app/bin/rsub eval 'cat(stored::twice(4))'"), "8");
    scratch.shell("touch -d tomorrow library/stored/R/stored.rdb");
    assert!(scratch.fails(&twice).contains("stored.rdb' is corrupt"));
}
