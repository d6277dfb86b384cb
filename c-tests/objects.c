/* Vectors, strings, lists, attributes, environments and the collector, through Rinternals.h. */
#include <R.h>
#include <Rinternals.h>
#include <rsub.h>
#include "expect.h"

static void vectors(void)
{
    SEXP x = PROTECT(allocMatrix(INTSXP, 2, 3));
    for (int i = 0; i < 6; i++) INTEGER(x)[i] = i ? i : NA_INTEGER;
    SEXP y = PROTECT(coerceVector(x, REALSXP));
    EXPECT(nrows(y) == 2 && ncols(y) == 3 && XLENGTH(y) == 6);
    EXPECT(ISNA(REAL(y)[0]) && REAL(y)[5] == 5);
    SEXP copy = PROTECT(duplicate(y));
    REAL(copy)[5] = 7;
    EXPECT(REAL(y)[5] == 5 && isMatrix(copy));
    UNPROTECT(3);
}

static void strings(void)
{
    SEXP latin = PROTECT(mkCharCE("caf\xe9", CE_LATIN1));
    EXPECT(latin == mkCharCE("caf\xe9", CE_LATIN1));
    EXPECT_TEXT(translateCharUTF8(latin), "caf\xc3\xa9");
    EXPECT(mkChar("NA") != NA_STRING && install("names") == R_NamesSymbol);
    UNPROTECT(1);
}

static void calls(void)
{
    SEXP env = PROTECT(R_NewEnv(R_BaseEnv, TRUE, 0));
    defineVar(install("x"), ScalarReal(20), env);
    SEXP call = PROTECT(lang3(install("+"), install("x"), ScalarInteger(22)));
    EXPECT(length(call) == 3 && CADR(call) == install("x") && CDDDR(call) == R_NilValue);
    EXPECT(asReal(eval(call, env)) == 42);
    EXPECT(findVar(install("x"), R_GlobalEnv) == R_UnboundValue);
    UNPROTECT(2);
}

static void count(SEXP pointer) { ++*(int *) R_ExternalPtrAddr(pointer); }

static void collection(void)
{
    int finalized = 0;
    SEXP pointer = R_MakeExternalPtr(&finalized, R_NilValue, R_NilValue);
    R_PreserveObject(pointer);
    R_RegisterCFinalizer(pointer, count);
    R_gc();
    EXPECT(finalized == 0);
    R_ReleaseObject(pointer);
    R_gc();
    EXPECT(finalized == 1);
}

static SEXP all(void *unused)
{
    (void) unused;
    vectors();
    strings();
    calls();
    collection();
    return R_NilValue;
}

int main(void)
{
    /* The second runtime has variables of its own, which rsub.h maps. */
    rsub_runtime *first, *second, *rt;
    EXPECT(rsub_open(&first) == RSUB_OK && rsub_open(&second) == RSUB_OK);
    OK(rsub_guarded(rt = first, all, NULL, NULL));
    OK(rsub_guarded(rt = second, all, NULL, NULL));
    return rsub_close(first) || rsub_close(second);
}
