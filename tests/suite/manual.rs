//! Runs each `console` block of the manual: lines that start with `$ ` are commands, and the others are their output.

use crate::support::{Scratch, project};
use std::fs;

#[test]
fn examples_print_what_the_manual_says() {
    let pages = fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path()).chain([project("README.md")]);
    let mut blocks = 0;
    for page in pages {
        let scratch = Scratch::new();
        std::os::unix::fs::symlink(project("examples"), scratch.path("examples")).unwrap();
        for block in fs::read_to_string(&page).unwrap().split("```console\n").skip(1) {
            let (commands, output): (Vec<_>, Vec<_>) =
                block.lines().take_while(|line| *line != "```").partition(|line| line.starts_with("$ "));
            let printed = scratch.shell(&commands.iter().map(|line| &line[2..]).collect::<Vec<_>>().join("\n"));
            assert_eq!(printed.trim_end(), output.join("\n").trim_end(), "in {}: {commands:?}", page.display());
            blocks += 1;
        }
    }
    assert!(blocks > 5);
}
