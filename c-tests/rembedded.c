/* A program written to embed GNU R. */
#include <Rembedded.h>
#include <Rinterface.h>
#include <Rinternals.h>
#include "expect.h"

static SEXP twice(SEXP x) { return ScalarReal(2 * asReal(x)); }

RSUB_HOST_TEST(a_program_for_gnu_r_runs)
{
    char *arguments[] = {"host", "--silent", "--vanilla"};
    const R_CallMethodDef routines[] = {{"twice", (DL_FUNC) (void (*)(void)) twice, 1}, {NULL, NULL, 0}};
    int failed;
    Rf_initEmbeddedR(3, arguments);
    structRstart settings;
    R_DefParams(&settings);
    settings.R_Interactive = FALSE;
    R_SetParams(&settings);
    RSUB_ASSERT(!asLogical(R_ParseEvalString("interactive()", R_GlobalEnv)));
    R_registerRoutines(R_getEmbeddingDllInfo(), NULL, routines, NULL, NULL);

    SEXP call = PROTECT(lang3(install(".Call"), mkString("twice"), R_NilValue));
    SETCADDR(call, ScalarReal(21));
    RSUB_ASSERT(asReal(R_tryEval(call, R_GlobalEnv, &failed)) == 42 && !failed);
    SETCAR(call, install("no_such_function"));
    R_tryEvalSilent(call, R_GlobalEnv, &failed);
    RSUB_ASSERT(failed);
    RSUB_ASSERT_TEXT(CHAR(asChar(R_ParseEvalString("commandArgs()[3]", R_GlobalEnv))), "--vanilla");
    UNPROTECT(1);
    R_ParseEvalString(".Last <- function() ended <<- TRUE", R_GlobalEnv);
    R_dot_Last();
    RSUB_ASSERT(asLogical(R_ParseEvalString("ended", R_GlobalEnv)));
    Rf_endEmbeddedR(0);
}

RSUB_HOST_TEST(a_front_end_runs_its_input)
{
    char *arguments[] = {"host", "--no-echo"};
    const char code[] = "first <- 1 +\n2\nsecond <- first * 2\nthird <- second + 1\n";
    int ends[2];
    RSUB_ASSERT(!pipe(ends) && write(ends[1], code, sizeof code - 1) > 0 && !close(ends[1]) && !dup2(ends[0], 0));
    RSUB_ASSERT(Rf_initialize_R(2, arguments) == 0);
    setup_Rmainloop();
    R_ReplDLLinit();
    RSUB_ASSERT(R_ReplDLLdo1() == 1);
    RSUB_ASSERT(asLogical(R_ParseEvalString("first == 3 && !exists('second')", R_GlobalEnv)));
    run_Rmainloop();
    RSUB_ASSERT(asReal(R_ParseEvalString("third", R_GlobalEnv)) == 7 && R_ReplDLLdo1() == -1);
    Rf_endEmbeddedR(0);
}

static void init(DllInfo *info)
{
    const R_CallMethodDef routines[] = {{"twice", (DL_FUNC) (void (*)(void)) twice, 1}, {NULL, NULL, 0}};
    R_registerRoutines(info, NULL, routines, NULL, NULL);
}

RSUB_HOST_TEST(its_routines_can_be_a_package)
{
    rsub_runtime *rt;
    RSUB_ASSERT(!rsub_open(&rt) && !rsub_link(rt, "mine", init, NULL));
    RSUB_ASSERT(!rsub_eval(rt, "stopifnot(.Call('twice', 2, PACKAGE = 'mine') == 4)", NULL) && !rsub_close(rt));
}
