//! Parsing, serializing, formatting and connections from C.

use crate::support::Scratch;

const SOURCE: &str = r#"
#include <string.h>
#include <R_ext/Connections.h>
#include <R_ext/Parse.h>
#include <R_ext/PrtUtil.h>

SEXP parse_status(SEXP text) {
    ParseStatus status;
    R_ParseVector(text, -1, &status, R_NilValue);
    return ScalarInteger(status);
}

SEXP through_file(SEXP x) {
    struct R_outpstream_st out;
    struct R_inpstream_st in;
    FILE *file = tmpfile();
    R_InitFileOutPStream(&out, file, R_pstream_xdr_format, 0, NULL, R_NilValue);
    R_Serialize(R_ParseEvalString("'first'", NULL), &out);
    R_Serialize(x, &out);
    rewind(file);
    R_InitFileInPStream(&in, file, R_pstream_any_format, NULL, R_NilValue);
    R_Unserialize(&in);
    x = R_Unserialize(&in);
    fclose(file);
    return x;
}

SEXP formatted(SEXP x) {
    int w, d, e;
    formatReal(REAL(x), XLENGTH(x), &w, &d, &e, 0);
    return mkString(EncodeReal0(R_atof(" 1.5e1 left"), w, d, e, ","));
}

static Rboolean start(Rconnection con) { con->private = "one\ntwo\n"; return con->isopen = TRUE; }
static void finish(Rconnection con) { con->isopen = FALSE; }
static size_t refuse(const void *bytes, size_t size, size_t n, Rconnection con) { error("no room"); }
static size_t supply(void *buffer, size_t size, size_t n, Rconnection con) {
    size_t count = strnlen(con->private, size * n);
    memcpy(buffer, con->private, count);
    con->private = (char *)con->private + count;
    return count / size;
}

SEXP custom(void) {
    Rconnection con;
    SEXP object = R_new_custom_connection("two lines", "r", "custom", &con);
    con->open = start, con->close = finish, con->read = supply, con->write = refuse;
    return object;
}

SEXP copy(SEXP from, SEXP to) {
    char buffer[5];
    Rconnection source = R_GetConnection(from);
    if (!source->isopen) source->open(source);
    R_WriteConnection(R_GetConnection(to), buffer, R_ReadConnection(source, buffer, sizeof buffer));
    return R_NilValue;
}
"#;

fn printed(code: &str) -> String {
    Scratch::new().build("streams.c", SOURCE).ok(&["eval", &format!("dyn.load('streams.so'); {code}")])
}

#[test]
fn parses_serializes_and_formats() {
    let code = "cat(sapply(c('1', 'f(', ')'), function(text) .Call('parse_status', text)), '')
        x <- list(a = 1:3, quote(b)); cat(identical(.Call('through_file', x), x), .Call('formatted', c(100, 0.25)))";
    assert_eq!(printed(code), "1 2 3 TRUE  15,00");
}

#[test]
fn connections_work_in_both_directions() {
    let code = "con <- .Call('custom'); cat(class(con), readLines(con), '')
        cat(tryCatch(writeLines('a', con), error = conditionMessage), '')
        invisible(.Call('copy', con, stdout())); cat(isOpen(con)); close(con)
        writeLines('abcdefg', 'a.txt'); invisible(.Call('copy', file('a.txt'), stdout()))";
    assert_eq!(printed(code), "custom connection one two no room one\ntTRUEabcde");
}

#[test]
fn every_compressed_reader_notices_damage() {
    let code = r#"x <- as.raw(seq_len(3000)^2 %% 251)
        refused <- function(code) inherits(try(code, silent = TRUE), "try-error")
        flip <- function(file) { b <- readBin(file, "raw", 1e5); b[length(b) - 6] <- !b[length(b) - 6];
            writeBin(b, file) }
        for (method in c("gzip", "bzip2", "xz", "zstd")) {
            save(x, file = "a", compress = method); saveRDS(x, "b", compress = method)
            stopifnot(identical(readRDS("b"), x), load("a") == "x",
                identical(memDecompress(memCompress(x, method), method), x))
            flip("a"); flip("b")
            cat(refused(load("a")), refused(readRDS("b")), refused(readRDS(gzfile("b"))),
                refused(readBin(gzfile("b"), "raw", 3031)), "")
        }"#;
    assert_eq!(Scratch::new().ok(&["eval", code]), "TRUE ".repeat(16));
}

#[test]
fn stored_dimensions_must_fit() {
    let code = "b <- serialize(matrix(1:6, 2), NULL); b[length(b) - 4] <- as.raw(9); unserialize(b)";
    assert!(Scratch::new().fails(&["eval", code]).contains("invalid 'dim' attribute"));
    let code = "b <- serialize(matrix(1:6, 2, dimnames = list(1:2, NULL)), NULL)
        b[grepRaw(as.raw(c(2, 0, 0, 0, 3)), b, fixed = TRUE, all = TRUE)[2] + c(0, 4)] <- as.raw(3:2); unserialize(b)";
    assert!(Scratch::new().fails(&["eval", code]).contains("invalid 'dimnames' attribute"));
}

#[test]
fn long_chains_of_environments_are_saved() {
    let code = "e <- NULL; for (i in 1:5000) e <- list2env(list(rest = e)); e <- unserialize(serialize(e, NULL))
        n <- 0; while (!is.null(e)) { e <- e$rest; n <- n + 1 }; cat(n)";
    assert_eq!(Scratch::new().ok(&["eval", code]), "5000");
}

#[test]
fn standard_input_has_a_name_and_forgotten_files_are_closed() {
    let scratch = Scratch::new();
    assert_eq!(scratch.shell("echo hi | rsub eval 'cat(readLines(\"stdin\"))'"), "hi");
    assert_eq!(scratch.shell("ulimit -n 128; rsub eval 'for (i in 1:500) file(\"a\", \"w\"); cat(i)' 2>&-"), "500");
}
