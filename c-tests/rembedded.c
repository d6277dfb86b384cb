/* A program written to embed GNU R. */
#include <Rembedded.h>
#include <Rinternals.h>
#include "expect.h"

static SEXP twice(SEXP x) { return ScalarReal(2 * asReal(x)); }

RSUB_HOST_TEST(a_program_for_gnu_r_runs)
{
    char *arguments[] = {"host", "--silent", "--vanilla"};
    const R_CallMethodDef routines[] = {{"twice", (DL_FUNC) (void (*)(void)) twice, 1}, {NULL, NULL, 0}};
    int failed;
    Rf_initEmbeddedR(3, arguments);
    R_registerRoutines(R_getEmbeddingDllInfo(), NULL, routines, NULL, NULL);

    SEXP call = PROTECT(lang3(install(".Call"), mkString("twice"), R_NilValue));
    SETCADDR(call, ScalarReal(21));
    RSUB_ASSERT(asReal(R_tryEval(call, R_GlobalEnv, &failed)) == 42 && !failed);
    SETCAR(call, install("no_such_function"));
    R_tryEvalSilent(call, R_GlobalEnv, &failed);
    RSUB_ASSERT(failed);
    RSUB_ASSERT_TEXT(CHAR(asChar(R_ParseEvalString("commandArgs()[3]", R_GlobalEnv))), "--vanilla");
    UNPROTECT(1);
    Rf_endEmbeddedR(0);
}
