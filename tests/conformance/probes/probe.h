/* What the probes share: evaluating text, and printing objects with the accessors alone. */
#include <R_ext/Parse.h>

/* Evaluate R text in the global environment; the result is not protected. */
static inline SEXP ev(const char *src)
{
    ParseStatus status;
    SEXP text = PROTECT(Rf_mkString(src));
    SEXP exprs = PROTECT(R_ParseVector(text, -1, &status, R_NilValue));
    SEXP value = R_NilValue;
    if (status != PARSE_OK) Rf_error("cannot parse: %s", src);
    for (int i = 0; i < LENGTH(exprs); i++)
        value = Rf_eval(VECTOR_ELT(exprs, i), R_GlobalEnv);
    UNPROTECT(2);
    return value;
}

static inline void let(const char *name, SEXP value)
{
    PROTECT(value);
    Rf_defineVar(Rf_install(name), value, R_GlobalEnv);
    UNPROTECT(1);
}

static inline void num(const char *label, long long n) { Rprintf("%s: %lld\n", label, n); }

static inline void yes(const char *label, int b) { Rprintf("%s: %s\n", label, b ? "yes" : "no"); }

/* Print type, contents and stored attributes, using the C accessors alone. */
static inline void dump(SEXP x)
{
    int type = TYPEOF(x);
    if (x == R_NilValue) { Rprintf("NULL"); return; }
    if (x == R_MissingArg) { Rprintf("<missing>"); return; }
    if (x == R_UnboundValue) { Rprintf("<unbound>"); return; }
    if (x == NA_STRING) { Rprintf("NA"); return; }
    if (type == CHARSXP) { Rprintf("\"%s\"", CHAR(x)); return; }
    if (type == SYMSXP) { Rprintf("`%s`", CHAR(PRINTNAME(x))); return; }
    Rprintf("%s(", Rf_type2char(type));
    if (type == LISTSXP || type == LANGSXP || type == DOTSXP) {
        for (SEXP c = x; c != R_NilValue; c = CDR(c)) {
            if (c != x) Rprintf(" ");
            if (TAG(c) != R_NilValue) Rprintf("%s=", CHAR(PRINTNAME(TAG(c))));
            dump(CAR(c));
        }
    } else if (Rf_isVector(x)) {
        for (R_xlen_t i = 0; i < XLENGTH(x); i++) {
            if (i) Rprintf(" ");
            if (type == LGLSXP || type == INTSXP) {
                int v = type == LGLSXP ? LOGICAL_ELT(x, i) : INTEGER_ELT(x, i);
                if (v == NA_INTEGER) Rprintf("NA"); else Rprintf("%d", v);
            } else if (type == REALSXP) {
                double v = REAL_ELT(x, i);
                if (ISNAN(v)) Rprintf(R_IsNA(v) ? "NA" : "NaN"); else Rprintf("%.15g", v);
            } else if (type == CPLXSXP) {
                Rcomplex v = COMPLEX_ELT(x, i);
                if (ISNAN(v.r)) Rprintf("NA"); else Rprintf("%g%+gi", v.r, v.i);
            } else if (type == RAWSXP) Rprintf("%02x", RAW_ELT(x, i));
            else dump(type == STRSXP ? STRING_ELT(x, i) : VECTOR_ELT(x, i));
        }
    }
    Rprintf(")");
    for (SEXP a = ATTRIB(x); a != R_NilValue; a = CDR(a)) {
        Rprintf("{%s=", CHAR(PRINTNAME(TAG(a))));
        dump(CAR(a));
        Rprintf("}");
    }
}

static inline void show(const char *label, SEXP x)
{
    PROTECT(x);
    Rprintf("%s: ", label);
    dump(x);
    Rprintf("\n");
    UNPROTECT(1);
}

/* Run a step on x and print its value, or the kind of condition it raised. */
static inline SEXP note_condition(SEXP cond, void *kind)
{
    *(const char **) kind = Rf_inherits(cond, "error") ? "error" : "warning";
    return R_NilValue;
}

static inline void attempt(const char *label, SEXP (*step)(void *), SEXP x)
{
    const char *kind = NULL;
    PROTECT(x);
    SEXP classes = PROTECT(Rf_allocVector(STRSXP, 2));
    SET_STRING_ELT(classes, 0, Rf_mkChar("error"));
    SET_STRING_ELT(classes, 1, Rf_mkChar("warning"));
    SEXP value = R_tryCatch(step, x, classes, note_condition, &kind, NULL, NULL);
    if (kind) Rprintf("%s: %s\n", label, kind); else show(label, value);
    UNPROTECT(2);
}

#define STEP(name, ...) static SEXP name(void *p) { SEXP x = (SEXP) p; __VA_ARGS__; return x; }
