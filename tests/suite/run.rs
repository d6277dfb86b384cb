//! `rsub run` and `rsub eval`.

use crate::support::{RSUB, Scratch, assert_has, text};
use std::io::Read;
use std::process::Stdio;

#[test]
fn behaves_as_rscript() {
    let scratch = Scratch::new();
    scratch.write(
        "s.R",
        "commandArgs(TRUE)\ninvisible(1)\nf <- function() { warning('w'); stop('e') }\nf()\n'unreached'\n",
    );
    let output = scratch.program(RSUB, &["run", "s.R", "--help", "b"]).output().unwrap();
    assert_eq!(text(&output.stdout), "[1] \"--help\" \"b\"     \n");
    assert_eq!(text(&output.stderr), "Error in f() : e\nIn addition: Warning message:\nIn f() : w\nExecution halted\n");
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(scratch.program(RSUB, &["eval", "quit(status = 7)"]).status().unwrap().code(), Some(7));
}

#[test]
fn reads_a_project_s_settings() {
    let scratch = Scratch::new();
    scratch.write(".Renviron", "LIMIT=0.7\n").write(".Rprofile", b"# Ren\xe9\noptions(team = 1)\n");
    let code = "cat(Sys.getenv('LIMIT', '0.5'), getOption('team', 'unset'))";
    scratch.write("job.R", code);
    for [command, script] in [["run", "job.R"], ["batch", "job.R"], ["eval", code]] {
        assert_eq!(scratch.ok(&[command, script]), "0.7 1");
        assert_eq!(scratch.ok(&[command, "--vanilla", script]), "0.5 unset");
    }
    assert_eq!(scratch.ok(&["call", "base::getOption", "'team'"]), "NULL\n");
}

#[test]
fn reads_scripts_as_editors_save_them() {
    let scratch = Scratch::new();
    scratch.write("windows.R", "\u{feff}x <- 'a\r\nb'\r\nnchar(x)\r\n").write("latin.R", b"cat('caf\xe9')");
    assert_eq!(scratch.ok(&["run", "windows.R"]), "[1] 3\n");
    assert_eq!(scratch.ok(&["run", "--encoding", "latin1", "latin.R"]), "caf\u{e9}");
    assert_has(&scratch.fails(&["run", "latin.R"]), "--encoding");
}

#[test]
fn ctrl_c_interrupts_a_loop() {
    let scratch = Scratch::new();
    let mut command = scratch.program(RSUB, &["eval", "message('!'); repeat {}"]);
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    scratch.shell(&format!("kill -INT {}", child.id()));
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert_has(&text(&output.stderr), "Interrupted");
}

#[test]
fn the_options_for_errors_are_obeyed() {
    let scratch = Scratch::new();
    let code = "f <- function() stop('e'); options(error = function() print(sys.call(1))); f(); 'on'
        options(error = function() quit(status = 3)); f(); 'unreached'";
    let output = scratch.program(RSUB, &["eval", code]).output().unwrap();
    assert_eq!(text(&output.stdout), "f()\n[1] \"on\"\n");
    assert_eq!((&*text(&output.stderr), output.status.code()), ("Error in f() : e\nError in f() : e\n", Some(3)));
    let quiet = "local({ options(show.error.messages = FALSE); on.exit(options(show.error.messages = TRUE)); stop() })";
    assert_eq!(scratch.fails(&["eval", quiet]), "Execution halted\n");
}

#[test]
fn stop_with_a_plain_condition_passes_handlers_of_errors_and_keeps_its_arguments() {
    let scratch = Scratch::new();
    assert_eq!(
        scratch.fails(&["eval", "tryCatch(stop(simpleCondition('a')), error = c)"]),
        "Error: a\nExecution halted\n"
    );
    let code = "options(error = function() cat(evalq(..2, sys.frame(1)))); stop('a', 'b')";
    assert_eq!(scratch.ok(&["eval", code]), "b");
}
