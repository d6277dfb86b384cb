#include <R.h>
#include <Rinternals.h>
#include <string.h>

static SEXP own(SEXP x) { return PROTECT(BUG ? x : duplicate(x)); }

static SEXP done(int count) {
    UNPROTECT(count);
    return R_NilValue;
}

// CALL: x <- c(1, 2); .Call("argument", x)
// CALL: x <- 1; .Call("argument", x)
// CALL: x <- numeric(1e5); .Call("argument", x)
// CALL: f <- function() .Call("argument", 3); f()
SEXP argument(SEXP x) {
    double *values = REAL(own(coerceVector(x, REALSXP)));
    values[LENGTH(x) - 1] = 5; // HERE
    return done(1);
}

// CALL: x <- c(2L, 1L); .External("sorted", x)
SEXP sorted(SEXP args) {
    R_isort(INTEGER(own(CADR(args))), 2); // HERE
    return done(1);
}

// CALL: x <- list(c(1, 2)); .Call("inner", x)
SEXP inner(SEXP x) {
    SEXP copy = PROTECT(BUG ? shallow_duplicate(x) : duplicate(x));
    SET_REAL_ELT(VECTOR_ELT(copy, 0), 0, 5); // HERE
    return done(1);
}

// CALL: x <- c(1, 2); .Call("attribute", x)
SEXP attribute(SEXP x) {
    x = own(x);
    setAttrib(x, R_ClassSymbol, mkString("a")); // HERE
    return done(1);
}

// CALL: x <- c(a = 1); .Call("renamed", x)
SEXP renamed(SEXP x) {
    SEXP names = own(getAttrib(x, R_NamesSymbol));
    SET_STRING_ELT(names, 0, mkChar("b")); // HERE
    return done(1);
}

// CALL: x <- quote(f(1)); .Call("call_argument", x)
SEXP call_argument(SEXP x) {
    SETCADR(own(x), R_NilValue); // HERE
    return done(1);
}

// CALL: .Call("constant")
SEXP constant(void) {
    *LOGICAL(own(ScalarLogical(1))) = 2; // HERE
    return done(1);
}

// CALL: .Call("blank")
SEXP blank(void) { // HERE
    SET_STRING_ELT(own(R_BlankScalarString), 0, NA_STRING);
    return done(1);
}

// CALL: .Call("string")
SEXP string(void) {
    SEXP text = PROTECT(mkChar("lower")); // HERE
    volatile char *bytes = BUG ? (char *)CHAR(text) : R_alloc(1, 1);
    *bytes = 'L';
    return done(1);
}

// CALL: a <- b <- c(1, 2); .Call("looked_up")
SEXP looked_up(void) {
    SEXP x = own(findVar(install("a"), R_GlobalEnv));
    REAL(x)[0] = 5; // HERE
    return done(1);
}

// CALL: a <- b <- quote(f(1)); .Call("looked_up_call")
SEXP looked_up_call(void) {
    SEXP x = own(findVar(install("a"), R_GlobalEnv));
    SETCADR(x, R_NilValue); // HERE
    return done(1);
}

// CALL: f <- function() 1; .Call("evaluated", quote(f()))
// CALL: .Call("evaluated", quote(pi))
// CALL: a <- list(c(1, 2)); b <- a[[1]]; .Call("evaluated", quote(a[[1]]))
SEXP evaluated(SEXP code) {
    SEXP x = own(eval(code, R_GlobalEnv));
    REAL(x)[0] = 5; // HERE
    return done(1);
}

// CALL: .Call("bound_twice")
SEXP bound_twice(void) {
    SEXP x = PROTECT(ScalarReal(1));
    defineVar(install("a"), x, R_GlobalEnv);
    defineVar(install(BUG ? "b" : "a"), x, R_GlobalEnv);
    REAL(x)[0] = 5; // HERE
    return done(1);
}

// CALL: .Call("shallow_copy")
SEXP shallow_copy(void) {
    SEXP list = PROTECT(allocVector(VECSXP, 1));
    SET_VECTOR_ELT(list, 0, ScalarReal(1));
    defineVar(install("original"), list, R_GlobalEnv);
    SEXP copy = PROTECT(BUG ? shallow_duplicate(list) : duplicate(list));
    REAL(VECTOR_ELT(copy, 0))[0] = 5; // HERE
    return done(2);
}

// CALL: f <- function(x) { buffer <- x; .Call("buffer", buffer) }; x <- c(1, 2); f(x)
SEXP buffer(SEXP x) {
    REAL(own(x))[0] = 5; // HERE
    return done(1);
}
