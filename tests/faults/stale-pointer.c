#include <R.h>
#include <Rinternals.h>
#include <stdlib.h>
#include <string.h>

static volatile double sink;

// CALL: .Call("text")
SEXP text(void) {
    SEXP string = mkChar("only here");
    const char *bytes = CHAR(string);
    PROTECT(BUG ? R_NilValue : string);
    ScalarReal(1);
    Rprintf("%s", bytes); // HERE
    UNPROTECT(1);
    return R_NilValue;
}

// CALL: .Call("grown", 2L)
// CALL: .Call("grown", 100000L)
SEXP grown(SEXP length) {
    PROTECT_INDEX index;
    SEXP x = allocVector(INTSXP, asInteger(length));
    PROTECT_WITH_INDEX(x, &index);
    int *values = INTEGER(x);
    REPROTECT(x = lengthgets(x, LENGTH(x) + 1), index);
    ScalarReal(1);
    (BUG ? values : INTEGER(x))[1] = 1; // HERE
    UNPROTECT(1);
    return R_NilValue;
}

// CALL: for (i in 1:2) .Call("kept_block")
// CALL: for (i in 1:2) .C("kept_block")
SEXP kept_block(void) {
    static volatile char *block;
    if (!block || !BUG) block = R_alloc(8, 1);
    *block = 1; // HERE
    return R_NilValue;
}

// CALL: for (i in 1:2) .C("kept_argument", c(1, 2))
void kept_argument(double *x) {
    static double *first;
    if (!first || !BUG) first = x;
    sink = *first; // HERE
}

static volatile char *made;

static SEXP fails(void *data) {
    made = R_alloc(1, 1);
    error("no");
}

// CALL: .Call("after_error")
SEXP after_error(void) {
    R_tryCatchError(fails, NULL, NULL, NULL);
    if (BUG) *made = 1; // HERE
    return R_NilValue;
}

// CALL: .Call("replaced_string")
SEXP replaced_string(void) {
    SEXP x = PROTECT(mkString("the first"));
    const char *bytes = CHAR(STRING_ELT(x, 0));
    if (BUG) SET_STRING_ELT(x, 0, R_BlankString);
    ScalarReal(1);
    sink = strlen(bytes); // HERE
    UNPROTECT(1);
    return x;
}

// CALL: .Call("freed")
SEXP freed(void) {
    int *volatile block = R_Calloc(4, int), *same = block;
    if (BUG) R_Free(same);
    int value = block[1]; // HERE
    R_Free(same);
    return ScalarInteger(value);
}

// CALL: .Call("moved")
SEXP moved(void) {
    int *volatile block = R_Calloc(4, int), *longer = realloc(block, 5 * sizeof(int));
    int value = (BUG ? block : longer)[1]; // HERE
    free(longer);
    return ScalarInteger(value);
}

// CALL: .Call("freed_twice")
SEXP freed_twice(void) {
    int *block = R_Calloc(4, int), *same = BUG ? block : NULL;
    R_Free(block);
    R_Free(same); // HERE
    return R_NilValue;
}
