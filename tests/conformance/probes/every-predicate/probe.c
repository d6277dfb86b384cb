/* Each row has a digit for each kind of object. */
#include "../show.h"

#define ROW(test) \
    for (int i = 0; i < LENGTH(all); i++) Rprintf("%d", (test)(VECTOR_ELT(all, i)) != 0); \
    Rprintf(" %s\n", #test)

SEXP probe(void)
{
    SEXP all = r("list(NULL, TRUE, 1L, 1.5, 1i, 'a', character(), as.raw(1), list(1), list(1:2), quote(a),"
                 "quote(`%o%`), quote(f(x)), sum, function() 1, globalenv(), factor(1:3), ordered(1:2), matrix(1),"
                 "data.frame(a = 1), stats::ts(1:3), asS4(1))");
    ROW(ANY_ATTRIB);
    ROW(Rf_isArray);
    ROW(Rf_isComplex);
    ROW(Rf_isDataFrame);
    ROW(Rf_isEnvironment);
    ROW(Rf_isFactor);
    ROW(Rf_isFunction);
    ROW(Rf_isInteger);
    ROW(Rf_isLogical);
    ROW(Rf_isNull);
    ROW(Rf_isNumber);
    ROW(Rf_isNumeric);
    ROW(Rf_isObject);
    ROW(Rf_isOrdered);
    ROW(Rf_isPrimitive);
    ROW(Rf_isS4);
    ROW(Rf_isScalarString);
    ROW(Rf_isString);
    ROW(Rf_isSymbol);
    ROW(Rf_isTs);
    ROW(Rf_isUnordered);
    ROW(Rf_isValidString);
    ROW(Rf_isVectorAtomic);
    ROW(Rf_isVectorizable);
    ROW(Rf_nlevels);
    ROW(R_isHashtable);
    ROW(R_isResizable);
    return R_NilValue;
}
