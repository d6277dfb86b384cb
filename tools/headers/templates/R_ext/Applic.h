@GUARD R_APPLIC_H_ applic
/* Optimisers, quadrature and least squares. */
#include <R_ext/BLAS.h>
#include <R_ext/Boolean.h>

@C
/* Replaces each of the n points in x by the integrand's value there. */
typedef void integr_fn(double *x, int n, void *data);
typedef double optimfn(int n, double *x, void *data);
typedef void optimgr(int n, double *x, double *gradient, void *data);
typedef void (*fcn_p)(int n, double *x, double *value, void *data);
typedef void (*d2fcn_p)(int rows, int n, double *x, double *hessian, void *data);

@EXPORTS
