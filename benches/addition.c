/* x + y on doubles, beside the same loop in C with its result already allocated. */
#define _POSIX_C_SOURCE 200809L
#include <R.h>
#include <Rinternals.h>
#include <time.h>

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

__attribute__((noinline)) static void add(double *restrict sum, const double *x, const double *y, R_xlen_t n)
{
    for (R_xlen_t i = 0; i < n; i++) sum[i] = x[i] + y[i];
}

/* Gives the best seconds for one addition: by the evaluator, then by C. */
SEXP time_addition(SEXP x, SEXP y)
{
    R_xlen_t n = XLENGTH(x), repeats = 1 + 20000000 / n;
    SEXP call = PROTECT(lang3(install("+"), x, y)), sum = PROTECT(duplicate(x));
    SEXP best = PROTECT(allocVector(REALSXP, 2));
    REAL(best)[0] = REAL(best)[1] = R_PosInf;
    for (int trial = 0; trial < 30; trial++) {
        double start = seconds();
        for (R_xlen_t i = 0; i < repeats; i++) {
            if (trial % 2) add(REAL(sum), REAL(x), REAL(y), n);
            else eval(call, R_GlobalEnv);
        }
        double each = (seconds() - start) / repeats;
        if (each < REAL(best)[trial % 2]) REAL(best)[trial % 2] = each;
    }
    UNPROTECT(3);
    return best;
}
