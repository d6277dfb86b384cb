/* Makes the numerical parts of the C API callable from numerics.R. */
#include <R.h>
#include <Rinternals.h>
#include <R_ext/Applic.h>
#include <R_ext/Linpack.h>
#include <R_ext/Rdynload.h>
#include <Rmath.h>

static double valley(int n, double *x, void *data) {
    double sum = 0;
    for (int i = 1; i < n; i++) sum += 100 * R_pow_di(x[i] - x[i - 1] * x[i - 1], 2) + R_pow_di(1 - x[i - 1], 2);
    return sum;
}
static void slope(int n, double *x, double *g, void *data) {
    g[0] = 0;
    for (int i = 1; i < n; i++) {
        g[i] = 200 * (x[i] - x[i - 1] * x[i - 1]);
        g[i - 1] -= 2 * x[i - 1] * g[i] + 2 * (1 - x[i - 1]);
    }
}
static void valley_into(int n, double *x, double *value, void *data) { *value = valley(n, x, data); }

static void minimise(int *method, int *n, double *x, double *value, int *counts) {
    double start[4], lower[] = {-2, -2, -2, -2}, upper[] = {0.8, 2, 2, 2}, ones[] = {1, 1, 1, 1}, g[4], a[16], work[32];
    int all[] = {1, 1, 1, 1}, both[] = {2, 2, 2, 2}, message = 9, *fail = counts + 2;
    char text[60];
    SEXP calls[8] = {R_NilValue, R_NilValue};
    for (int i = 0; i < *n; i++) start[i] = x[i];
    switch (*method) {
    case 1: case 2: case 3:
        cgmin(*n, start, x, value, valley, slope, fail, R_NegInf, 1e-8, NULL, *method, 0, counts, counts + 1, 40);
        break;
    case 4: vmmin(*n, x, value, valley, slope, 100, 1, all, R_NegInf, 1e-8, 20, NULL, counts, counts + 1, fail); break;
    case 5: nmmin(*n, start, x, value, valley, fail, R_NegInf, 1e-8, NULL, 1, 0.5, 2, 0, counts, 500); break;
    case 6:
        lbfgsb(*n, 5, x, lower, upper, both, value, valley, slope, fail, NULL, 1e7, 0, counts, counts + 1, 25, text, 1, 10);
        Rprintf("%s\n", text);
        break;
    case 7: samin(*n, x, value, valley, 500, 10, 10, 0, calls); break;
    default:
        optif9(*n, *n, start, valley_into, slope, NULL, NULL, ones, 1, *method / 4 - 1, *method & 1, &message, 12, 200, *method >> 1 & 1,
               0, 1, 1e-6, 1000, 1e-6, x, value, g, fail, a, work, counts);
    }
}

static void hessian(int *n, double *x, double *h) {
    double ones[] = {1, 1, 1, 1}, steps[4], work[4];
    fdhess(*n, x, valley(*n, x, NULL), valley_into, NULL, h, *n, steps, work, 12, ones);
}

static void integrand(double *x, int n, void *f) {
    SEXP points = PROTECT(allocVector(REALSXP, n)), call = PROTECT(lang2(f, points));
    for (int i = 0; i < n; i++) REAL(points)[i] = x[i];
    SEXP values = eval(call, R_GlobalEnv);
    for (int i = 0; i < n; i++) x[i] = REAL(values)[i];
    UNPROTECT(2);
}

/* `to` is a limit, or an integer direction. */
static SEXP integral(SEXP f, SEXP from, SEXP to) {
    double tolerance = 1e-8, value, error, work[200];
    int evaluations, status, limit = 50, length = 200, last, order[50];
    if (isReal(to))
        Rdqags(integrand, f, REAL(from), REAL(to), &tolerance, &tolerance, &value, &error, &evaluations, &status, &limit, &length, &last, order, work);
    else
        Rdqagi(integrand, f, REAL(from), INTEGER(to), &tolerance, &tolerance, &value, &error, &evaluations, &status, &limit, &length, &last, order, work);
    Rprintf("%.10g +- %.1g, %d intervals, status %d\n", value, error, last, status);
    return R_NilValue;
}

static void draw(double *x) {
    GetRNGstate();
    for (int i = 0; i < 300; i++) {
        x[0] += unif_rand();
        x[1] += norm_rand();
        x[2] += exp_rand();
        x[3] += rgamma(0.5 + i % 3, 2) + rpois(i) + rbinom(i, 0.3) + rwilcox(3, 4) + rnorm(1, 2) + runif(1, 2);
    }
    PutRNGstate();
}

static void special(double *x) {
    x[0] = pnorm(1, 0, 2, 1, 0) + qt(0.1, 3, 1, 0) + pwilcox(5, 4, 4, 1, 0) + fround(2.567, 1) + fprec(2.567, 1);
    x[1] = dbinom(0.5, 3, 0.5, 0);
}

static void sort_by(int *method, double *x, int *index, int *n) {
    if (*method == 1) R_qsort_I(x, index, 1, *n);
    if (*method == 2) rsort_with_index(x, index, *n);
    if (*method == 3) revsort(x, index, *n);
    if (*method == 4) rPsort(x, *n, *n / 3);
}

static SEXP order_by(SEXP x, SEXP nalast, SEXP decreasing) {
    SEXP index = PROTECT(allocVector(INTSXP, LENGTH(x)));
    R_orderVector1(INTEGER(index), LENGTH(x), x, asLogical(nalast), asLogical(decreasing));
    UNPROTECT(1);
    return index;
}

#define ROUTINE(name) {#name, (DL_FUNC) (void (*)(void)) name, -1}
static const R_CMethodDef routines[] = {
    ROUTINE(minimise), ROUTINE(hessian), ROUTINE(draw), ROUTINE(special), ROUTINE(sort_by), ROUTINE(dpofa_), ROUTINE(dposl_),
    ROUTINE(dpoco_), ROUTINE(dpodi_), ROUTINE(dpbfa_), ROUTINE(dpbsl_), ROUTINE(dchdc_), ROUTINE(dtrsl_), ROUTINE(dtrco_),
    ROUTINE(dqrdc_), ROUTINE(dqrsl_), ROUTINE(dsvdc_), ROUTINE(dqrls_), ROUTINE(dqrrsd_), ROUTINE(dqrcf_), {NULL, NULL, 0}};
static const R_CallMethodDef calls[] = {ROUTINE(integral), ROUTINE(order_by), {NULL, NULL, 0}};

void R_init_numerics(DllInfo *dll) { R_registerRoutines(dll, routines, calls, NULL, NULL); }
