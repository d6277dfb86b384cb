#include <R.h>
#include <Rinternals.h>
#include <string.h>

/* A vector of two elements, whose first is not written. */
static SEXP half(SEXPTYPE type, size_t size) {
    SEXP x = allocVector(type, 2);
    memset((char *)DATAPTR(x) + BUG * size, 0, (2 - BUG) * size);
    return x;
}

#define READ(name, type, size, use) SEXP name(void) { SEXP x = PROTECT(half(type, size)); use; UNPROTECT(1); return R_NilValue; }

// CALL: .Call("element")
READ(element, INTSXP, 4, INTEGER_ELT(x, 0)) // HERE
// CALL: .Call("complex_element")
READ(complex_element, CPLXSXP, 16, COMPLEX_ELT(x, 0)) // HERE
// CALL: .Call("raw_element")
SEXP raw_element(void) {
    SEXP x = allocVector(RAWSXP, 8);
    memset(RAW(x), 0, BUG ? 4 : 8);
    RAW_ELT(x, 5); // HERE
    return R_NilValue;
}
// CALL: .Call("scalar")
READ(scalar, REALSXP, 8, asInteger(x)) // HERE
// CALL: .Call("as_text")
READ(as_text, REALSXP, 8, asChar(x)) // HERE
// CALL: .Call("coerced")
READ(coerced, INTSXP, 4, coerceVector(x, REALSXP)) // HERE
// CALL: .Call("region")
READ(region, REALSXP, 8, double buffer[2]; REAL_GET_REGION(x, 0, 2, buffer)) // HERE
// CALL: .Call("printed")
READ(printed, LGLSXP, 4, PrintValue(x)) // HERE
// CALL: .Call("compared")
READ(compared, INTSXP, 4, R_compute_identical(x, duplicate(x), 16)) // HERE
// CALL: .Call("evaluated")
READ(evaluated, LGLSXP, 4, eval(PROTECT(lang2(install("which"), x)), R_BaseEnv); UNPROTECT(1)) // HERE
// CALL: .Call("repeated")
READ(repeated, INTSXP, 4, any_duplicated(x, FALSE)) // HERE

// CALL: .Call("returned", 2L)
// CALL: .Call("returned", 100000L)
SEXP returned(SEXP length) {
    SEXP x = allocVector(REALSXP, asInteger(length)); // HERE
    memset(REAL(x), 0, (LENGTH(x) - BUG) * sizeof(double));
    return x;
}

// CALL: .Call("last_bytes")
SEXP last_bytes(void) {
    SEXP x = allocVector(RAWSXP, 7); // HERE
    memset(RAW(x), 0, BUG ? 3 : 7);
    return x;
}

// CALL: .Call("nested")
SEXP nested(void) {
    SEXP list = PROTECT(allocVector(VECSXP, 1)), note = install("note");
    SEXP x = allocMatrix(INTSXP, 1, 1); // HERE
    if (!BUG) *INTEGER(x) = 1;
    setAttrib(list, note, list1(x));
    UNPROTECT(1);
    return list;
}

// CALL: .Call("in_environment")
SEXP in_environment(void) {
    SEXP env = PROTECT(R_NewEnv(R_EmptyEnv, 0, 0)), name = install("x");
    SEXP x = allocVector(REALSXP, 1); // HERE
    if (!BUG) *REAL(x) = 1;
    defineVar(name, x, env);
    UNPROTECT(1);
    return env;
}

// CALL: .Call("accumulated")
SEXP accumulated(void) {
    double *sum = (double *)(BUG ? R_alloc(1, 8) : S_alloc(1, 8));
    for (int i = 0; i < 3; i++) *sum += i;
    SEXP x = ScalarReal(-*sum); // HERE
    return PROTECT(x), UNPROTECT(1), x;
}

// CALL: .Call("counted")
SEXP counted(void) {
    SEXP counts = allocVector(INTSXP, 2); // HERE
    if (!BUG) memset(INTEGER(counts), 0, 2 * sizeof(int));
    for (int i = 0; i < 5; i++) INTEGER(counts)[i % 2]++;
    return counts;
}

// CALL: .C("copied_out", 1)
void copied_out(double *x) { // HERE
    *x = *(double *)(BUG ? R_alloc(1, 8) : S_alloc(1, 8));
}
