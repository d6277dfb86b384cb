/* Each macro prints its code and the value that it gives. */
#include <R.h>
#include <Rinternals.h>

/* The value of R code, which is kept for good. */
static inline SEXP r(const char *code)
{
    SEXP value = R_ParseEvalString(code, R_GlobalEnv);
    R_PreserveObject(value);
    return value;
}

static inline void show(const char *code, SEXP value)
{
    defineVar(install("shown"), value, R_GlobalEnv);
    Rprintf("%s: ", code);
    r("writeLines(paste(trimws(deparse(shown)), collapse = ' '))");
}

#define OBJ(code) show(#code, code)
#define NUM(code) Rprintf("%s: %.10g\n", #code, (double) (code))
#define TEXT(code) Rprintf("%s: %s\n", #code, code)
