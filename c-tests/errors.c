/* Errors and warnings cross C frames, and leave the runtime as it was. */
#include <R.h>
#include <Rinternals.h>
#include "expect.h"

static SEXP fail(void *number)
{
    PROTECT(allocVector(REALSXP, 100));
    memset(R_alloc(1000, 1), 1, 1000);
    error("failure %d", *(int *) number);
}

static SEXP wrong_type(void *unused)
{
    (void) unused;
    return ScalarReal(REAL(mkString("text"))[0]);
}

static SEXP evaluate_nowhere(void *code) { return eval(code, NULL); }

static void mark(void *flag) { *(int *) flag += 100; }
static SEXP fail_with_cleanup(void *number) { return R_ExecWithCleanup(fail, number, mark, number); }

static SEXP warn(void *unused)
{
    (void) unused;
    warning("only %s", "a warning");
    return ScalarInteger(1);
}

static SEXP protect_depth(void *depth)
{
    PROTECT_WITH_INDEX(R_NilValue, depth);
    UNPROTECT(1);
    return R_NilValue;
}

static void keep(void *text, const char *message) { strcpy(text, message); }

RSUB_HOST_TEST(errors_leave_the_runtime_as_it_was)
{
    rsub_runtime *rt;
    int number = 7, before, after;
    char warned[100] = "";
    RSUB_ASSERT(rsub_open(&rt) == RSUB_OK);
    OK(rsub_guarded(rt, protect_depth, &before, NULL));

    FAILS_WITH(rsub_guarded(rt, fail, &number, NULL), "failure 7");
    FAILS_WITH(rsub_guarded(rt, fail_with_cleanup, &number, NULL), "failure 7");
    RSUB_ASSERT(number == 107);
    RSUB_ASSERT(rsub_guarded(rt, wrong_type, NULL, NULL) == RSUB_ERROR && strstr(rsub_last_error(rt)->message, "REAL"));
    FAILS_WITH(rsub_guarded(rt, evaluate_nowhere, NULL, NULL), "the code to evaluate cannot be C NULL: detected in C-level eval");
    FAILS_WITH(rsub_guarded(rt, evaluate_nowhere, R_NamesSymbol, NULL), "'rho' cannot be C NULL: detected in C-level eval");

    OK(rsub_on_warning(rt, keep, warned));
    OK(rsub_guarded(rt, warn, NULL, NULL));
    RSUB_ASSERT_TEXT(warned, "only a warning");

    long size = 0, total = rounds(1000000);
    for (number = 0; number < total; number++) {
        RSUB_ASSERT(rsub_guarded(rt, fail, &number, NULL) == RSUB_ERROR);
        if (number == total / 10) size = resident_kb();
    }
    RSUB_ASSERT(resident_kb() - size < 4096);
    OK(rsub_guarded(rt, protect_depth, &after, NULL));
    RSUB_ASSERT(before == after);
    OK(rsub_close(rt));
}
