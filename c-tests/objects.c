/* Vectors, strings, lists, attributes, environments and the collector, through Rinternals.h. */
#include <R.h>
#include <Rinternals.h>
#include "expect.h"

static void vectors(void)
{
    SEXP x = PROTECT(allocMatrix(INTSXP, 2, 3));
    for (int i = 0; i < 6; i++) INTEGER(x)[i] = i ? i : NA_INTEGER;
    SEXP y = PROTECT(coerceVector(x, REALSXP));
    RSUB_ASSERT(nrows(y) == 2 && ncols(y) == 3 && XLENGTH(y) == 6);
    RSUB_ASSERT(ISNA(REAL(y)[0]) && REAL(y)[5] == 5);
    SEXP copy = PROTECT(duplicate(y));
    REAL(copy)[5] = 7;
    RSUB_ASSERT(REAL(y)[5] == 5 && isMatrix(copy));
    UNPROTECT(3);
}

static void strings(void)
{
    SEXP latin = PROTECT(mkCharCE("caf\xe9", CE_LATIN1));
    RSUB_ASSERT(latin == mkCharCE("caf\xe9", CE_LATIN1));
    RSUB_ASSERT_TEXT(translateCharUTF8(latin), "caf\xc3\xa9");
    RSUB_ASSERT(mkChar("NA") != NA_STRING && install("names") == R_NamesSymbol);
    UNPROTECT(1);
}

/* The expected values are GNU R's. */
static void conversions(void)
{
    RSUB_ASSERT_TEXT(CHAR(asChar(RSUB_DOUBLES(123456.789))), "123456.8");
    RSUB_ASSERT_TEXT(CHAR(asChar(RSUB_R("pi + 1i"))), "3.141593+1i");
    RSUB_ASSERT(asChar(RSUB_DOUBLES(NA_REAL)) != NA_STRING && asChar(RSUB_INTEGERS(NA_INTEGER)) == NA_STRING);
    RSUB_ASSERT_TEXT(translateCharUTF8(mkChar("a\xff")), "a<ff>");
    RSUB_ASSERT(DATAPTR(R_NilValue) != NULL);
}

static void calls(void)
{
    SEXP env = PROTECT(R_NewEnv(R_BaseEnv, TRUE, 0));
    defineVar(install("x"), ScalarReal(20), env);
    SEXP call = PROTECT(lang3(install("+"), install("x"), ScalarInteger(22)));
    RSUB_ASSERT(length(call) == 3 && CADR(call) == install("x") && CDDDR(call) == R_NilValue);
    RSUB_ASSERT(asReal(eval(call, env)) == 42);
    RSUB_ASSERT(findVar(install("x"), R_GlobalEnv) == R_UnboundValue);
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
    RSUB_ASSERT(finalized == 0);
    R_ReleaseObject(pointer);
    R_gc();
    RSUB_ASSERT(finalized == 1);
}

/* Some binaries find this method in the class itself. */
static void subset_method(void)
{
    typedef SEXP (*subset)(SEXP, SEXP, SEXP);
    SEXP x = PROTECT(R_ParseEvalString("1:100", R_BaseEnv));
    RSUB_ASSERT(ALTREP(x));
    subset *methods = STDVEC_DATAPTR(ALTREP_CLASS(x));
    RSUB_ASSERT(methods[10](x, x, R_NilValue) == NULL);
    UNPROTECT(1);
}

static SEXP all(void *unused)
{
    (void) unused;
    vectors();
    strings();
    conversions();
    calls();
    collection();
    subset_method();
    return R_NilValue;
}

RSUB_HOST_TEST(a_second_runtime_has_its_own_variables)
{
    /* The second runtime has variables of its own, which rsub.h maps. */
    rsub_runtime *first, *second, *rt;
    RSUB_ASSERT(rsub_open(&first) == RSUB_OK && rsub_open(&second) == RSUB_OK);
    OK(rsub_guarded(rt = first, all, NULL, NULL));
    OK(rsub_guarded(rt = second, all, NULL, NULL));
    RSUB_ASSERT(rsub_close(first) == RSUB_OK && rsub_close(second) == RSUB_OK);
}
