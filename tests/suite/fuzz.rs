//! The evaluator's fuzz target, on seeded inputs.

use crate::support::{RSUB, Scratch, project, succeed};

#[test]
fn arbitrary_language_objects_evaluate_alike_in_the_tree_walker_and_compiled() {
    let scratch = Scratch::new();
    scratch.write(
        "seeded.R",
        "check <- source(commandArgs(TRUE))$value
        set.seed(1)
        for (run in 1:300) check(as.raw(sample(0:255, 200, TRUE)))
        cat(run)",
    );
    let target = project("fuzz/fuzz_targets/evaluate.R");
    assert_eq!(succeed(scratch.program(RSUB, &["run", "seeded.R"]).arg(target)), "300");
}
