/* .Fortran, and errors, warnings and output that cross Fortran frames. */
#include <R.h>
#include <Rinternals.h>
#include "expect.h"

void F77_NAME(root)(double *), F77_NAME(relay)(double *), F77_NAME(report)(int *);
void F77_NAME(solve)(double *, double *, int *);

void F77_SUB(callback)(double *x)
{
    if (*x == 0) error("zero reached C");
    F77_CALL(root)(x);
}

#define ROUTINE(name, arity) {#name, (DL_FUNC) (void (*)(void)) F77_NAME(name), arity, NULL}

static SEXP register_routines(void *unused)
{
    const R_FortranMethodDef routines[] = {ROUTINE(root, 1), ROUTINE(relay, 1), ROUTINE(report, 1), ROUTINE(solve, 3), {0}};
    R_registerRoutines(R_getEmbeddingDllInfo(), NULL, NULL, routines, NULL);
    (void) unused;
    return R_NilValue;
}

static void append(void *text, int is_message, const char *bytes, size_t length)
{
    if (!is_message) strncat(text, bytes, length);
}

static void keep(void *text, const char *message) { strcpy(text, message); }

RSUB_HOST_TEST(errors_and_output_cross_fortran)
{
    rsub_runtime *rt;
    char printed[100] = "", warned[100] = "";
    RSUB_ASSERT(rsub_open(&rt) == RSUB_OK);
    OK(rsub_guarded(rt, register_routines, NULL, NULL));
    OK(rsub_on_output(rt, append, printed));
    OK(rsub_on_warning(rt, keep, warned));

    OK(rsub_eval(rt, "x <- 16; stopifnot(.Fortran('RELAY', y = x)$y == 5, x == 16)", NULL));
    FAILS_WITH(rsub_eval(rt, ".Fortran('relay', 0)", NULL), "zero reached C");
    FAILS_WITH(rsub_eval(rt, ".Fortran('root', NaN)", NULL), "NA/NaN/Inf in foreign function call (arg 1)");
    for (long i = rounds(1000); i > 0; i--)
        FAILS_WITH(rsub_eval(rt, ".Fortran('relay', -1)", NULL), "a negative number has no root");

    OK(rsub_eval(rt, "stopifnot(.Fortran('root', 4e6)[[1]] == 2000)", NULL));
    RSUB_ASSERT_TEXT(warned, "that is large");
    OK(rsub_eval(rt, ".Fortran('report', 3:4)", NULL));
    RSUB_ASSERT_TEXT(printed, "counts\n[1] 3 4\n");
    OK(rsub_eval(rt, "stopifnot(.Fortran('solve', c(4, 2, 2, 5), b = c(8, 12), 0L)$b == c(1, 2))", NULL));
    OK(rsub_close(rt));
}
