#include <R.h>
#include <Rinternals.h>
#include <string.h>

// CALL: .Call("leak", 1)
// CALL: .External("leak", 1)
SEXP leak(SEXP x) {
    PROTECT(x); // HERE
    UNPROTECT(!BUG);
    return x;
}

// CALL: .Call("extra", 1)
SEXP extra(SEXP x) {
    UNPROTECT(BUG); // HERE
    return x;
}

// CALL: .C("leak_in_loop", 3L)
void leak_in_loop(int *count) {
    for (int i = 0; i < *count; i++) PROTECT(ScalarInteger(i)); // HERE
    UNPROTECT(BUG ? 1 : *count);
}

static PROTECT_INDEX callers;

SEXP outer(SEXP code) {
    PROTECT_WITH_INDEX(code, &callers);
    eval(code, R_GlobalEnv);
    UNPROTECT(1);
    return code;
}

// CALL: .Call("outer", quote(.Call("reprotects_callers", 1)))
SEXP reprotects_callers(SEXP x) {
    if (BUG) REPROTECT(x, callers); // HERE
    return x;
}

// CALL: .Call("outer", quote(.Call("borrows_callers", 1)))
SEXP borrows_callers(SEXP x) {
    UNPROTECT(BUG); // HERE
    if (BUG) PROTECT(x);
    return x;
}

// CALL: .Call("never_protected", 1)
SEXP never_protected(SEXP x) {
    if (!BUG) PROTECT(x);
    UNPROTECT_PTR(x); // HERE
    return x;
}

// CALL: .Call("leaking_callback")
static void leaks(void *data) {
    PROTECT(R_NilValue); // HERE
    UNPROTECT(!BUG);
}

SEXP leaking_callback(void) {
    R_ToplevelExec(leaks, NULL);
    return R_NilValue;
}

// CALL: .Call("popping_callback")
static SEXP pops(void *data) {
    UNPROTECT(BUG); // HERE
    if (BUG) PROTECT(R_NilValue);
    return R_NilValue;
}

SEXP popping_callback(void) {
    PROTECT(R_NilValue);
    R_tryCatchError(pops, NULL, NULL, NULL);
    UNPROTECT(1);
    return R_NilValue;
}
