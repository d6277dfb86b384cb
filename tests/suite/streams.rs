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
