/* Generated from tools/headers/templates/R_ext/Applic.h by `make headers`. */
#ifndef R_APPLIC_H_
#define R_APPLIC_H_

/* Optimisers, quadrature and least squares. */
#include <R_ext/BLAS.h>
#include <R_ext/Boolean.h>

#ifdef __cplusplus
extern "C" {
#endif
/* Replaces each of the n points in x by the integrand's value there. */
typedef void integr_fn(double *x, int n, void *data);
typedef double optimfn(int n, double *x, void *data);
typedef void optimgr(int n, double *x, double *gradient, void *data);
typedef void (*fcn_p)(int n, double *x, double *value, void *data);
typedef void (*d2fcn_p)(int rows, int n, double *x, double *hessian, void *data);

/* The QR decomposition that moves only negligible columns. `work` has `2 * p` elements. */
void dqrdc2_(double *x, int *ldx, int *n, int *p, double *tol, int *rank, double *qraux, int *pivot, double *work);
/* Decomposes `x` and fits each of the `ny` columns of `y`. */
void dqrls_(double *x,
            int *n,
            int *p,
            double *y,
            int *ny,
            double *tol,
            double *b,
            double *residuals,
            double *qty,
            int *rank,
            int *pivot,
            double *qraux,
            double *work);
void dqrqy_(double *x, int *n, int *k, double *qraux, double *y, int *ny, double *qy);
void dqrqty_(double *x, int *n, int *k, double *qraux, double *y, int *ny, double *qty);
/* The coefficients. This and the next two replace `y` with `Q'y`. */
void dqrcf_(double *x, int *n, int *k, double *qraux, double *y, int *ny, double *b, int *info);
void dqrrsd_(double *x, int *n, int *k, double *qraux, double *y, int *ny, double *residuals);
void dqrxb_(double *x, int *n, int *k, double *qraux, double *y, int *ny, double *fitted);
/*
 Newton's method, or the secant method if `expensive` is not 0. `method` is 1 for a line search, 2 for the
 double dogleg and 3 for the hook step.
 On entry the bits of `message` turn off the check of the gradient (2) and of the Hessian (4) and the first and
 last report (8), and turn on a report of each step (16). It becomes negative for bad input.
 */
void optif9(int _rows,
            int n,
            double *start,
            fcn_p value,
            fcn_p gradient,
            d2fcn_p hessian,
            void *data,
            double *typical_x,
            double typical_value,
            int method,
            int expensive,
            int *message,
            int digits,
            int iteration_limit,
            int has_gradient,
            int has_hessian,
            double radius,
            double gradient_tolerance,
            double longest_step,
            double step_tolerance,
            double *x,
            double *minimum,
            double *gradient_at_x,
            int *ending,
            double *_matrix_work,
            double *_work,
            int *iterations);
/* Fills the upper triangle of `hessian`, whose columns are `stride` apart, by forward differences. */
void fdhess(int n,
            double *x,
            double value_at_x,
            fcn_p value,
            void *data,
            double *hessian,
            int stride,
            double *steps,
            double *_work,
            int digits,
            double *typical_x);
/* The BFGS method, on the coordinates where `mask` is not 0. */
void vmmin(int n,
           double *x,
           double *minimum,
           optimfn value,
           optimgr gradient,
           int maxit,
           int trace,
           int *mask,
           double abstol,
           double reltol,
           int every,
           void *data,
           int *fncount,
           int *grcount,
           int *fail);
/* Nelder and Mead's method, from `start`, which it overwrites. */
void nmmin(int n,
           double *start,
           double *x,
           double *minimum,
           optimfn value,
           int *fail,
           double abstol,
           double reltol,
           void *data,
           double reflection,
           double contraction,
           double expansion,
           int trace,
           int *fncount,
           int maxit);
/* Conjugate gradients: `kind` is 1 for Fletcher-Reeves, 2 for Polak-Ribiere and 3 for Beale-Sorenson. */
void cgmin(int n,
           double *start,
           double *x,
           double *minimum,
           optimfn value,
           optimgr gradient,
           int *fail,
           double abstol,
           double reltol,
           void *data,
           int kind,
           int trace,
           int *fncount,
           int *grcount,
           int maxit);
/*
 L-BFGS-B. `bounded` is 0 for a free coordinate, 1 for a lower bound, 2 for both and 3 for an upper one.
 `message` has room for 60 bytes.
 */
void lbfgsb(int n,
            int corrections,
            double *x,
            double *lower,
            double *upper,
            int *bounded,
            double *minimum,
            optimfn value,
            optimgr gradient,
            int *fail,
            void *data,
            double factr,
            double pgtol,
            int *fncount,
            int *grcount,
            int maxit,
            char *message,
            int trace,
            int every);
/*
 Simulated annealing. `data` must start as that of `optim` does, with two calls, of which the second is
 `R_NilValue` or gives the next candidate.
 */
void samin(int n,
           double *x,
           double *minimum,
           optimfn value,
           int maxit,
           int tmax,
           double temperature,
           int trace,
           void *data);
/*
 Integrates over a finite interval.
 `work` has `work_length` elements, at least 4 for each of `limit` intervals, and gets their left ends,
 right ends, areas and errors. `order` gets their positions by decreasing error.
 */
void Rdqags(integr_fn f,
            void *data,
            double *from,
            double *to,
            double *epsabs,
            double *epsrel,
            double *result,
            double *error,
            int *evaluations,
            int *status,
            int *limit,
            int *work_length,
            int *intervals,
            int *order,
            double *work);
/*
 Integrates from `bound` upwards for a `direction` of 1, downwards for -1, and over the whole line for 2.
 `work` has `work_length` elements, at least 4 for each of `limit` intervals, and gets their left ends,
 right ends, areas and errors. `order` gets their positions by decreasing error.
 */
void Rdqagi(integr_fn f,
            void *data,
            double *bound,
            int *direction,
            double *epsabs,
            double *epsrel,
            double *result,
            double *error,
            int *evaluations,
            int *status,
            int *limit,
            int *work_length,
            int *intervals,
            int *order,
            double *work);

#ifdef __cplusplus
}
#endif

#endif
