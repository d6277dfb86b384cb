#include <R.h>
#include <Rinternals.h>
#include <stdlib.h>

// CALL: try(.Call("lost"), silent = TRUE)
SEXP lost(void) {
    double *work = R_Calloc(8, double); // HERE
    if (!BUG) R_Free(work);
    error("no convergence");
}

static void release(SEXP pointer) { free(R_ExternalPtrAddr(pointer)); }

// CALL: try(.Call("owned"), silent = TRUE)
SEXP owned(void) {
    int *state = R_Calloc(2, int); // HERE
    if (!BUG) R_RegisterCFinalizer(PROTECT(R_MakeExternalPtr(state, R_NilValue, R_NilValue)), release);
    error("bad input");
}

static int **volatile table;

// CALL: try(.Call("kept"), silent = TRUE)
SEXP kept(void) {
    table = R_Calloc(1, int *);
    int *row = R_Calloc(3, int); // HERE
    if (!BUG) table[0] = row;
    error("bad input");
}

// CALL: .Call("forgotten")
SEXP forgotten(void) {
    double *work = R_Calloc(8, double); // HERE
    if (!BUG) R_Free(work);
    return R_NilValue;
}

// CALL: .Call("forgotten_malloc")
SEXP forgotten_malloc(void) {
    char *volatile text = malloc(5); // HERE
    if (!BUG) free(text);
    return R_NilValue;
}

// CALL: handle <- .Call("kept_in_bytes")
SEXP kept_in_bytes(void) {
    SEXP handle = allocVector(RAWSXP, sizeof(int *));
    int *state = R_Calloc(3, int); // HERE
    *(int **)RAW(handle) = BUG ? NULL : state;
    return handle;
}
