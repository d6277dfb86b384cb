/* Collects the names in an expression. Its state is in a struct that is passed down, so threads can share the code. */
#include <stdio.h>
#include <Rinternals.h>
#include <rsub.h>

struct walk {
    SEXP names; /* R_NilValue while counting */
    R_xlen_t count;
};

static void collect(SEXP x, struct walk *walk)
{
    if (TYPEOF(x) == SYMSXP) {
        if (walk->names != R_NilValue) SET_STRING_ELT(walk->names, walk->count, PRINTNAME(x));
        walk->count++;
    } else if (TYPEOF(x) == LANGSXP) {
        for (; x != R_NilValue; x = CDR(x)) collect(CAR(x), walk);
    }
}

static SEXP all_names(void *expression)
{
    struct walk walk = {R_NilValue, 0};
    collect(expression, &walk);
    walk = (struct walk) {PROTECT(Rf_allocVector(STRSXP, walk.count)), 0};
    collect(expression, &walk);
    UNPROTECT(1);
    return walk.names;
}

int main(void)
{
    rsub_runtime *rt;
    rsub_value expression, names;
    if (rsub_open(&rt) || rsub_eval(rt, "quote(sin(x + 2 * y))", &expression)) return 1;
    if (rsub_guarded(rt, all_names, expression, &names)) return 1;
    for (R_xlen_t i = 0; i < XLENGTH(names); i++) puts(CHAR(STRING_ELT(names, i)));
    return rsub_close(rt);
}
