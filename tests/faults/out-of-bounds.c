#include <R.h>
#include <Rinternals.h>
#include <stdio.h>
#include <stdlib.h>
#include <pthread.h>
#include <string.h>

static volatile double sink;

// CALL: .Call("real_past", c(1, 2))
// CALL: .Call("real_past", 1)
// CALL: .Call("real_past", numeric(1e6))
SEXP real_past(SEXP x) {
    sink = REAL(x)[LENGTH(x) - 1 + BUG]; // HERE
    return x;
}

// CALL: .Call("integer_past", c(1L, 2L, 3L))
// CALL: .Call("integer_past", TRUE)
// CALL: .Call("integer_past", integer(100001))
SEXP integer_past(SEXP x) {
    sink = INTEGER(x)[LENGTH(x) - 1 + BUG]; // HERE
    return x;
}

// CALL: .Call("raw_past", as.raw(1:5))
SEXP raw_past(SEXP x) {
    sink = RAW(x)[LENGTH(x) - 1 + BUG]; // HERE
    return x;
}

// CALL: .Call("string_past", paste0("ab", "c"))
SEXP string_past(SEXP x) {
    sink = CHAR(STRING_ELT(x, 0))[3 + BUG]; // HERE
    return x;
}

// CALL: .Call("strings_past", c("a", "b"))
SEXP strings_past(SEXP x) {
    sink = !STRING_PTR_RO(x)[1 + BUG]; // HERE
    return x;
}

// CALL: .Call("element_past", list(1, 2))
SEXP element_past(SEXP x) {
    sink = !VECTOR_ELT(x, 1 + BUG); // HERE
    return x;
}

// CALL: .Call("element_before", 1:3)
SEXP element_before(SEXP x) {
    sink = INTEGER_ELT(x, -BUG); // HERE
    return x;
}

// CALL: .Call("far_past")
SEXP far_past(void) {
    SEXP x = PROTECT(allocMatrix(REALSXP, 3, 3));
    PROTECT(allocVector(REALSXP, 3000));
    REAL(x)[BUG * 2000] = 1; // HERE
    UNPROTECT(2);
    return R_NilValue;
}

// CALL: .Call("copied_past")
SEXP copied_past(void) {
    const char *volatile text = "seven!!";
    strcpy((char *)RAW(allocVector(RAWSXP, 8 - BUG)), text); // HERE
    return R_NilValue;
}

// CALL: .Call("differences", c(1, 4, 9))
SEXP differences(SEXP x) {
    volatile double *values = REAL(x);
    for (int i = !BUG; i < LENGTH(x); i++) sink = values[i] - values[i - 1]; // HERE
    return x;
}

// CALL: .Call("written_before", 4L, -1L)
// CALL: .Call("written_before", 4L, -4L)
// CALL: .Call("written_before", 4L, -100L)
// CALL: .Call("written_before", 4L, -2000L)
SEXP written_before(SEXP length, SEXP index) {
    SEXP x = PROTECT(allocVector(INTSXP, asInteger(length)));
    int i = BUG * asInteger(index);
    INTEGER(x)[i] = 7; // HERE
    UNPROTECT(1);
    return R_NilValue;
}

// CALL: .Call("written_before_large")
SEXP written_before_large(void) {
    SEXP x = allocVector(REALSXP, 100000); // HERE
    REAL(x)[-BUG] = 7;
    return R_NilValue;
}

// CALL: .Call("block_past")
SEXP block_past(void) {
    volatile char *block = R_alloc(3, 1);
    block[2 + BUG] = 0; // HERE
    return R_NilValue;
}

// CALL: .Call("block_before")
SEXP block_before(void) {
    volatile char *block = R_alloc(3, 1); // HERE
    block[-BUG] = 1;
    return R_NilValue;
}

// CALL: .Call("zeroed_block_before")
SEXP zeroed_block_before(void) {
    volatile double *block = (double *)S_alloc(3, sizeof(double));
    sink = block[-BUG]; // HERE
    return R_NilValue;
}

// CALL: .Call("unterminated")
SEXP unterminated(void) {
    char *text = memset(S_alloc(4 - BUG, 1), 'a', 3);
    sink = !mkChar(text); // HERE
    return R_NilValue;
}

// CALL: .C("argument_past", 1:3)
void argument_past(int *x) {
    x[2 + BUG] = 2; // HERE
}

// CALL: .C("argument_before", c(1, 2))
void argument_before(double *x) {
    sink = x[-BUG]; // HERE
}

// CALL: .C("text_past", "abc")
void text_past(char **x) {
    x[0][3 + BUG] = 0; // HERE
}

// CALL: .Call("on_worker", 1:3 + 0)
static void *work(void *values) {
    sink = ((double *)values)[2 + BUG]; // HERE
    return NULL;
}

SEXP on_worker(SEXP x) {
    pthread_t worker;
    pthread_create(&worker, NULL, work, REAL(x));
    pthread_join(worker, NULL);
    return x;
}

// CALL: .Call("heap_block", 6L)
// CALL: .Call("heap_block", -1L)
SEXP heap_block(SEXP index) {
    double *values = R_Realloc(R_Calloc(2, double), 6, double);
    double value = values[BUG ? asInteger(index) : 5]; // HERE
    R_Free(values);
    return ScalarReal(value);
}

// CALL: .Call("before_long", numeric(5000))
// CALL: .Call("before_long", numeric(100003))
SEXP before_long(SEXP x) {
    volatile int first = BUG ? -1 : 0;
    return ScalarReal(REAL(x)[first]); // HERE
}

// CALL: .Call("malloc_past")
SEXP malloc_past(void) {
    volatile int last = 4 + BUG;
    volatile int *counts = malloc(5 * sizeof(int));
    counts[last] = 1; // HERE
    free((void *)counts);
    return R_NilValue;
}

// CALL: .Call("resized_by_libc")
SEXP resized_by_libc(void) {
    size_t room = 2;
    char *line = malloc(room), *volatile other = malloc(3);
    FILE *text = fmemopen("a longer line", 13, "r");
    ((volatile char *)other)[getline(&line, &room, text) - 11 + BUG] = 0; // HERE
    fclose(text);
    free(line);
    free(other);
    return R_NilValue;
}

// CALL: .Call("wild_index")
SEXP wild_index(void) {
    volatile int index = BUG * 50000000;
    SEXP x = ScalarReal(0);
    REAL(x)[index] = 1; // HERE
    return x;
}
