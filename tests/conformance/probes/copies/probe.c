// Packages write into what they take for a new object, so a result may be its argument only where GNU R's is.
#include <R.h>
#include <Rinternals.h>
#include <R_ext/Parse.h>

static const char *inputs[] = {"c(3, 1, 2)", "c(1, 2)[1]", "c(a = 1L, b = 2L)", "c('a', 'b')", "list(a = c(1, 2))",
                               "matrix(c(2, 1, 1, 3), 2)", "data.frame(a = c(1, 2), b = c(3, 4))", "factor(1:2)"};

static const char *calls[] = {
    "x[]", "x[, ]", "x[, , drop = FALSE]", "x[TRUE]", "x[seq_along(x)]", "x[-99]", ".subset(x)", "unlist(list(x))",
    "c(x)", "rep(x, 1)", "rev(x)", "unique(x)", "head(x, 99)", "x + 0L", "min(x, x)", "max(x)", "sum(x)", "pmin(x, x)",
    "ifelse(TRUE, x, x)", "t(x)", "sapply(1, function(i) x)", "`dim<-`(x, NULL)", "`dimnames<-`(x, NULL)",
    "`oldClass<-`(x, NULL)", "`levels<-`(x, levels(x))", "`is.na<-`(x, integer())"};

static SEXP run(const char *text, SEXP env) {
    ParseStatus status;
    SEXP code = PROTECT(R_ParseVector(PROTECT(mkString(text)), 1, &status, R_NilValue));
    SEXP value = R_tryEvalSilent(VECTOR_ELT(code, 0), env, NULL);
    UNPROTECT(2);
    return value;
}

SEXP probe(void) {
    SEXP env = PROTECT(R_NewEnv(R_BaseEnv, FALSE, 0));
    run("{ options(warn = -1); head <- utils::head }", env);
    for (size_t call = 0; call < sizeof calls / sizeof *calls; call++) {
        Rprintf("%s:", calls[call]);
        for (size_t input = 0; input < sizeof inputs / sizeof *inputs; input++) {
            SEXP x = PROTECT(run(inputs[input], env));
            defineVar(install("x"), x, env);
            Rprintf(run(calls[call], env) == x ? " same" : " new");
            UNPROTECT(1);
        }
        Rprintf("\n");
    }
    UNPROTECT(1);
    return R_NilValue;
}
