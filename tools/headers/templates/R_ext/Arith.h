@GUARD R_ARITH_H_ arith
/* Missing values and infinities. */
#include <R_ext/libextern.h>
#ifndef __cplusplus
#include <math.h>
#endif

@C
extern double R_NaN, R_NaReal, R_NegInf, R_PosInf;
extern int R_NaInt;

@EXPORTS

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
