/* Generated from tools/headers/templates/R_ext/Arith.h by `make headers`. */
#ifndef R_ARITH_H_
#define R_ARITH_H_

/* Missing values and infinities. */
#include <R_ext/libextern.h>
#ifndef __cplusplus
#include <math.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif
extern double R_NaN, R_NaReal, R_NegInf, R_PosInf;
extern int R_NaInt;

/* Whether `x` is `NA`, as opposed to any other NaN. */
int R_IsNA(double x);
/* Whether `x` is a NaN other than `NA`. */
int R_IsNaN(double x);
int R_finite(double x);
/* Whether `x` is any NaN. */
int R_isnancpp(double x);

#define NA_INTEGER R_NaInt
#define NA_LOGICAL R_NaInt
#define NA_REAL R_NaReal
#define ISNA(x) R_IsNA(x)
#ifdef __FAST_MATH__
#define ISNAN(x) R_isnancpp(x)
#define R_FINITE(x) R_finite(x)
#else
#define ISNAN(x) (__builtin_isnan((double) (x)) != 0)
#define R_FINITE(x) (__builtin_isfinite((double) (x)) != 0)
#endif

#ifdef __cplusplus
}
#endif

#endif
