@GUARD RMATH_H rmath
/* Distributions and special functions. They are computed by the standalone libRmath. */
#ifdef __cplusplus
extern "C++" {
#include <cmath>
}
#endif
#include <math.h>
#include <Rconfig.h>
#include <R_ext/Boolean.h>
#include <R_ext/Random.h>

#define R_VERSION_STRING "4.6.1"
#define HAVE_EXPM1 1
#define HAVE_HYPOT 1
#define HAVE_LOG1P 1
#define HAVE_WORKING_LOG1P 1

/* Strict ISO C leaves these out of math.h. */
#ifndef M_E
#define M_E 2.71828182845904523536
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#endif
#ifndef M_PI
#define M_PI 3.14159265358979323846
#endif
#ifndef M_2PI
#define M_2PI 6.28318530717958647693
#endif
#ifndef M_SQRT_3
#define M_SQRT_3 1.73205080756887729353
#endif
#ifndef M_SQRT_32
#define M_SQRT_32 5.65685424949238019521
#endif
#ifndef M_LOG10_2
#define M_LOG10_2 0.30102999566398119521
#endif
#ifndef M_SQRT_PI
#define M_SQRT_PI 1.77245385090551602730
#endif
#ifndef M_1_SQRT_2PI
#define M_1_SQRT_2PI 0.39894228040143267794
#endif
#ifndef M_SQRT_2dPI
#define M_SQRT_2dPI 0.79788456080286535588
#endif
#ifndef M_LN_2PI
#define M_LN_2PI 1.83787706640934548356
#endif
#ifndef M_LN_SQRT_PI
#define M_LN_SQRT_PI 0.57236494292470008707
#endif
#ifndef M_LN_SQRT_2PI
#define M_LN_SQRT_2PI 0.91893853320467274178
#endif
#ifndef M_LN_SQRT_PId2
#define M_LN_SQRT_PId2 0.22579135264472743236
#endif

#ifndef R_NO_REMAP_RMATH
#define dnorm dnorm4
#define pnorm pnorm5
#define qnorm qnorm5
@REMAP dtukey pbeta_raw qchisq_appr rnbeta rnf rnt rtukey
#endif

@C
/* Rcpp's headers name this. Like GNU R, rsub does not provide it. */
double Rf_rnbeta(double a, double b, double ncp);
@EXPORTS
