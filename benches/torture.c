/* A typical small routine: it builds a named list of short vectors, and drops some temporaries on the way. */
#include <R.h>
#include <Rinternals.h>

SEXP records(SEXP count)
{
    int n = asInteger(count);
    SEXP result = PROTECT(allocVector(VECSXP, n)), names = PROTECT(allocVector(STRSXP, n));
    for (int i = 0; i < n; i++) {
        char name[32];
        SEXP pair = PROTECT(allocVector(INTSXP, 2));
        INTEGER(pair)[0] = INTEGER(pair)[1] = i;
        SET_VECTOR_ELT(result, i, coerceVector(pair, REALSXP));
        UNPROTECT(1);
        snprintf(name, sizeof name, "record %d", i);
        SET_STRING_ELT(names, i, mkChar(name));
    }
    setAttrib(result, R_NamesSymbol, names);
    UNPROTECT(2);
    return result;
}
