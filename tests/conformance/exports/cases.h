/* A case is some C code, which runs in a child of its own. It gives one line: the code, " => ", and what it printed,
   with "error" or "warning" for a condition. A case that the runtime lacks a function for, or dies of, says "dies". */
#define _GNU_SOURCE
#define RSUB_NO_INLINE
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <R.h>
#include <Rinternals.h>

static int shows_messages;

/* run.R calls these two from its handlers. */
SEXP finish(void)
{
    R_FlushConsole();
    fflush(NULL);
    _exit(0);
}

SEXP report(SEXP kind, SEXP message)
{
    Rprintf("%s ", CHAR(STRING_ELT(kind, 0)));
    if (shows_messages) Rprintf("'%s' ", CHAR(STRING_ELT(message, 0)));
    return R_NilValue;
}

/* True in the child. The parent prints the line. */
static inline int begin(const char *code)
{
    static char text[1 << 16];
    int ends[2], status;
    size_t length = 0;
    ssize_t count;
    R_FlushConsole();
    fflush(NULL);
    if (pipe(ends)) error("no pipe");
    pid_t child = fork();
    if (!child) {
        dup2(ends[1], 1), dup2(ends[1], 2), close(ends[0]), close(ends[1]);
        for (int number = SIGILL; number <= SIGSEGV; number++) signal(number, SIG_DFL);
        alarm(60);
        return 1;
    }
    close(ends[1]);
    while ((count = read(ends[0], text + length, sizeof text - 1 - length)) > 0) length += count;
    close(ends[0]);
    waitpid(child, &status, 0);
    while (length && strchr(" \n", text[length - 1])) length--;
    text[length] = 0;
    for (char *end = text; (end = strchr(end, '\n'));) *end = '|';
    Rprintf("%s =>%s%s\n", code, status || length ? " " : "", status ? "dies" : text);
    return 0;
}

static inline SEXP keep(SEXP x)
{
    R_PreserveObject(x);
    return x;
}

/* The value of one expression of R. */
static inline SEXP r(const char *code) { return keep(R_ParseEvalString(code, R_GlobalEnv)); }

/* The same, with `x` bound to a value. */
static inline SEXP with(SEXP x, const char *code)
{
    defineVar(install("x"), keep(x), R_GlobalEnv);
    return r(code);
}

static inline void put_object(SEXP x)
{
    if (!x) Rprintf("null ");
    else if (x == R_UnboundValue || x == R_MissingArg) Rprintf(x == R_MissingArg ? "<missing> " : "<unbound> ");
    else if (x == NA_STRING) Rprintf("<NA> ");
    else if (TYPEOF(x) == CHARSXP) Rprintf("<%s> ", CHAR(x));
    else if (TYPEOF(x) == PROMSXP || TYPEOF(x) == BCODESXP) Rprintf("<%s> ", type2char(TYPEOF(x)));
    else Rprintf("%s ", CHAR(asChar(with(x, "paste(trimws(deparse(x)), collapse = ' ')"))));
}

static inline void put_text(const char *text) { Rprintf(text ? "\"%s\" " : "null ", text); }
static inline void put_whole(long long number) { Rprintf("%lld ", number); }
static inline void put_real(double x) { Rprintf(ISNA(x) ? "NA " : ISNAN(x) ? "NaN " : "%.12g ", x); }
static inline void put_complex(Rcomplex z) { put_real(z.r), put_real(z.i); }

#define put(...) _Generic((__VA_ARGS__), SEXP: put_object, char *: put_text, const char *: put_text, double: put_real, \
                          Rcomplex: put_complex, default: put_whole)(__VA_ARGS__)
#define put_all(array, count) for (int at = 0; at < (count); at++) put((array)[at])

/* Statements, which may use `x` and `y` for objects. */
#define CASE(label, ...) if (begin(label)) { SEXP x = NULL, y = NULL; (void) x, (void) y; __VA_ARGS__; finish(); }
#define DO(...) CASE(#__VA_ARGS__, __VA_ARGS__)
/* An expression, whose value is printed. */
#define IS(...) CASE(#__VA_ARGS__, put(__VA_ARGS__))
/* Statements, and the messages of their conditions. */
#define SAYS(...) CASE(#__VA_ARGS__, shows_messages = 1; __VA_ARGS__)
