/* Written as packages were around 2005: Rdefines.h, short names, Calloc and a static. */
#include <R.h>
#include <Rdefines.h>
#include <R_ext/Rdynload.h>

void F77_NAME(horner)(double *a, int *n, double *x, double *value);

static SEXP running_mean(SEXP x, SEXP width)
{
    int n = GET_LENGTH(x), k = INTEGER_VALUE(width), i;
    double *sums;
    SEXP means;

    if (k < 1 || k > n) error("width must be between 1 and %d", n);
    PROTECT(x = AS_NUMERIC(x));
    PROTECT(means = NEW_NUMERIC(n - k + 1));
    sums = Calloc(n + 1, double);
    for (i = 0; i < n; i++) sums[i + 1] = sums[i] + NUMERIC_POINTER(x)[i];
    for (i = 0; i + k <= n; i++) NUMERIC_POINTER(means)[i] = (sums[i + k] - sums[i]) / k;
    Free(sums);
    UNPROTECT(2);
    return means;
}

static void ticket(int *number)
{
    static int issued;
    *number = ++issued;
}

#define ROUTINE(function) (DL_FUNC) (void (*)(void)) function

static R_NativePrimitiveArgType ticket_types[] = {INTSXP}, horner_types[] = {REALSXP, INTSXP, REALSXP, REALSXP};
static const R_CMethodDef c_routines[] = {{"ticket", ROUTINE(ticket), 1, ticket_types}, {NULL, NULL, 0, NULL}};
static const R_CallMethodDef call_routines[] = {{"running_mean", ROUTINE(running_mean), 2}, {NULL, NULL, 0}};
static const R_FortranMethodDef fortran_routines[] = {
    {"horner", ROUTINE(F77_NAME(horner)), 4, horner_types}, {NULL, NULL, 0, NULL}};

void R_init_legacy(DllInfo *dll)
{
    R_registerRoutines(dll, c_routines, call_routines, fortran_routines, NULL);
    R_useDynamicSymbols(dll, FALSE);
    R_forceSymbols(dll, TRUE);
}
