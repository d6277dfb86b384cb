//! Work that is too large, too deep or too long ends in an R error, and the host goes on.

use crate::support::{Scratch, assert_has};
use rsub::{Error, ErrorKind, Runtime};
use serial_test::serial;

#[test]
#[serial]
fn buffers_whose_size_comes_from_data_are_under_the_memory_limit() -> Result<(), Error> {
    let rt = Runtime::new()?;
    rt.set_memory_limit(Some(100 << 20));
    rt.eval("text <- strrep('a', 1e6); m <- matrix(0, 2, 2); many <- rep(1L, 1e6)")?;
    let too_large = [
        "rep(1:2, c(1e13, 1e13))",
        "(1:1e13)[-1]",
        "(1:1e13)[TRUE]",
        "(1:2)[1:1e13]",
        "m[many, many]",
        "m[many, many] <- 1",
        "paste(character(1e6), collapse = text)",
        "gsub('a', text, text)",
        "strrep(text, 2000)",
        "formatC('a', width = 2e9)",
        "format('a', width = 2e9)",
        "strwrap('a', indent = 1e13)",
        "writeLines(rep(text, 1e6), tempfile())",
        "cat(rep(text, 1e6), file = tempfile())",
        "writeBin(rep(text, 1e6), raw())",
        "writeChar('a', raw(), 2e9)",
        "serialize(rep(list(many), 1e6), NULL)",
        "sample(1e13, 1e12)",
        "sample(2e9)",
        "unlist(rep(list(many), 1e6))",
        "outer(many, many)",
        "order(1:2e9)",
        "match(1, 1:2e9)",
        "tabulate(1L, 2e9)",
        "array(0, c(1e5, 1e5, 1e3))",
        "deparse(rep(text, 1e6))",
        "format(rep(text, 1e6))",
        "strsplit(strrep(text, 30), '')",
        "con <- textConnection(NULL, 'w'); tryCatch(for (i in 1:200) cat(text, file = con), finally = close(con))",
        "con <- rawConnection(raw(), 'w'); tryCatch(for (i in 1:200) cat(text, file = con), finally = close(con))",
        "textConnection(rep(text, 1e3))",
        "system('cat /dev/zero', intern = TRUE)",
    ];
    for code in too_large {
        let message = rt.eval(code).err().map(|error| error.message().to_owned()).unwrap_or_default();
        assert!(message.contains("cannot allocate") || message.contains("too large"), "{code}: {message}");
    }
    assert_eq!(rt.eval("sum(many)")?.integers()?, [1_000_000]);
    Ok(())
}

#[test]
#[serial]
fn long_builtins_look_for_an_interrupt() -> Result<(), Error> {
    let rt = Runtime::new()?;
    let interrupter = rt.interrupter();
    let press = rt.function(move |rt, _| {
        let value = rt.value(());
        interrupter.interrupt();
        value
    })?;
    rt.assign("press", &press)?;
    for code in ["pmatch('a', c('ab', press()))", "substr('abc', 1, c(2, press()))", "diag(99) %*% c(1:99, press())"] {
        assert_eq!(rt.eval(code).err().map(|error| error.kind()), Some(ErrorKind::Interrupted), "{code}");
    }
    Ok(())
}

#[test]
fn a_recursive_subscript_may_be_of_any_depth() {
    let code = "x <- 0; for (i in 1:1e5) x <- list(x); path <- rep(1, 1e5); x[[path]] <- 7; cat(x[[path]])";
    assert_eq!(Scratch::new().ok(&["eval", code]), "7");
}

#[test]
fn lapack_is_never_given_an_array_that_is_too_short() {
    let scratch = Scratch::new();
    let refusal = |arguments: &str| scratch.fails(&["eval", &format!(".lapack({arguments})")]);
    assert_has(&refusal("'dpotrf', 'U', 999L, 1, 999L, 0L"), "argument 3 of 'dpotrf' has the wrong type or length");
    assert_has(&refusal("'dpotrf', 'U', 1L, 1L, 1L, 0L"), "argument 3");
    assert_has(&refusal("'dpotrf', 'U'"), "takes 5 arguments");
    assert_has(&refusal("'dcopy', 999L, 1, 1L, 1, 1L"), "not supported");
}

#[test]
fn the_command_removes_its_temporary_folder() {
    let folder = Scratch::new().ok(&["eval", "writeLines('x', tempfile()); cat(tempdir())"]);
    assert!(folder.contains("rsub") && !std::path::Path::new(&folder).exists());
}
