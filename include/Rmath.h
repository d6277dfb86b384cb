/* Generated from tools/headers/templates/Rmath.h by `make headers`. */
#ifndef RMATH_H
#define RMATH_H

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
#define bessel_i Rf_bessel_i
#define bessel_i_ex Rf_bessel_i_ex
#define bessel_j Rf_bessel_j
#define bessel_j_ex Rf_bessel_j_ex
#define bessel_k Rf_bessel_k
#define bessel_k_ex Rf_bessel_k_ex
#define bessel_y Rf_bessel_y
#define bessel_y_ex Rf_bessel_y_ex
#define beta Rf_beta
#define choose Rf_choose
#define dbeta Rf_dbeta
#define dbinom Rf_dbinom
#define dbinom_raw Rf_dbinom_raw
#define dcauchy Rf_dcauchy
#define dchisq Rf_dchisq
#define dexp Rf_dexp
#define df Rf_df
#define dgamma Rf_dgamma
#define dgeom Rf_dgeom
#define dhyper Rf_dhyper
#define digamma Rf_digamma
#define dlnorm Rf_dlnorm
#define dlogis Rf_dlogis
#define dnbeta Rf_dnbeta
#define dnbinom Rf_dnbinom
#define dnbinom_mu Rf_dnbinom_mu
#define dnchisq Rf_dnchisq
#define dnf Rf_dnf
#define dnorm4 Rf_dnorm4
#define dnt Rf_dnt
#define dpois Rf_dpois
#define dpois_raw Rf_dpois_raw
#define dpsifn Rf_dpsifn
#define dsignrank Rf_dsignrank
#define dt Rf_dt
#define dtukey Rf_dtukey
#define dunif Rf_dunif
#define dweibull Rf_dweibull
#define dwilcox Rf_dwilcox
#define fmax2 Rf_fmax2
#define fmin2 Rf_fmin2
#define fprec Rf_fprec
#define fround Rf_fround
#define fsign Rf_fsign
#define ftrunc Rf_ftrunc
#define gammafn Rf_gammafn
#define imax2 Rf_imax2
#define imin2 Rf_imin2
#define lbeta Rf_lbeta
#define lchoose Rf_lchoose
#define lgamma1p Rf_lgamma1p
#define lgammafn Rf_lgammafn
#define lgammafn_sign Rf_lgammafn_sign
#define log1mexp Rf_log1mexp
#define log1pexp Rf_log1pexp
#define log1pmx Rf_log1pmx
#define logspace_add Rf_logspace_add
#define logspace_sub Rf_logspace_sub
#define logspace_sum Rf_logspace_sum
#define pbeta Rf_pbeta
#define pbeta_raw Rf_pbeta_raw
#define pbinom Rf_pbinom
#define pcauchy Rf_pcauchy
#define pchisq Rf_pchisq
#define pentagamma Rf_pentagamma
#define pexp Rf_pexp
#define pf Rf_pf
#define pgamma Rf_pgamma
#define pgeom Rf_pgeom
#define phyper Rf_phyper
#define plnorm Rf_plnorm
#define plogis Rf_plogis
#define pnbeta Rf_pnbeta
#define pnbinom Rf_pnbinom
#define pnbinom_mu Rf_pnbinom_mu
#define pnchisq Rf_pnchisq
#define pnf Rf_pnf
#define pnorm5 Rf_pnorm5
#define pnorm_both Rf_pnorm_both
#define pnt Rf_pnt
#define pow1p Rf_pow1p
#define ppois Rf_ppois
#define psigamma Rf_psigamma
#define psignrank Rf_psignrank
#define pt Rf_pt
#define ptukey Rf_ptukey
#define punif Rf_punif
#define pweibull Rf_pweibull
#define pwilcox Rf_pwilcox
#define qbeta Rf_qbeta
#define qbinom Rf_qbinom
#define qcauchy Rf_qcauchy
#define qchisq Rf_qchisq
#define qchisq_appr Rf_qchisq_appr
#define qexp Rf_qexp
#define qf Rf_qf
#define qgamma Rf_qgamma
#define qgeom Rf_qgeom
#define qhyper Rf_qhyper
#define qlnorm Rf_qlnorm
#define qlogis Rf_qlogis
#define qnbeta Rf_qnbeta
#define qnbinom Rf_qnbinom
#define qnbinom_mu Rf_qnbinom_mu
#define qnchisq Rf_qnchisq
#define qnf Rf_qnf
#define qnorm5 Rf_qnorm5
#define qnt Rf_qnt
#define qpois Rf_qpois
#define qsignrank Rf_qsignrank
#define qt Rf_qt
#define qtukey Rf_qtukey
#define qunif Rf_qunif
#define qweibull Rf_qweibull
#define qwilcox Rf_qwilcox
#define rbeta Rf_rbeta
#define rbinom Rf_rbinom
#define rcauchy Rf_rcauchy
#define rchisq Rf_rchisq
#define rexp Rf_rexp
#define rf Rf_rf
#define rgamma Rf_rgamma
#define rgeom Rf_rgeom
#define rhyper Rf_rhyper
#define rlnorm Rf_rlnorm
#define rlogis Rf_rlogis
#define rmultinom Rf_rmultinom
#define rnbeta Rf_rnbeta
#define rnbinom Rf_rnbinom
#define rnbinom_mu Rf_rnbinom_mu
#define rnchisq Rf_rnchisq
#define rnf Rf_rnf
#define rnorm Rf_rnorm
#define rnt Rf_rnt
#define rpois Rf_rpois
#define rsignrank Rf_rsignrank
#define rt Rf_rt
#define rtukey Rf_rtukey
#define runif Rf_runif
#define rweibull Rf_rweibull
#define rwilcox Rf_rwilcox
#define sign Rf_sign
#define tetragamma Rf_tetragamma
#define trigamma Rf_trigamma
#endif

#ifdef __cplusplus
extern "C" {
#endif
/* Rcpp's headers name this. Like GNU R, rsub does not provide it. */
double Rf_rnbeta(double a, double b, double ncp);
double Rf_dbeta(double x, double a, double b, int give_log);
double Rf_pbeta(double x, double a, double b, int lower_tail, int log_p);
double Rf_qbeta(double p, double a, double b, int lower_tail, int log_p);
double Rf_rbeta(double a, double b);
double Rf_dbinom(double x, double size, double prob, int give_log);
double Rf_pbinom(double x, double size, double prob, int lower_tail, int log_p);
double Rf_qbinom(double p, double size, double prob, int lower_tail, int log_p);
double Rf_rbinom(double size, double prob);
double Rf_dcauchy(double x, double location, double scale, int give_log);
double Rf_pcauchy(double x, double location, double scale, int lower_tail, int log_p);
double Rf_qcauchy(double p, double location, double scale, int lower_tail, int log_p);
double Rf_rcauchy(double location, double scale);
double Rf_dchisq(double x, double freedom, int give_log);
double Rf_pchisq(double x, double freedom, int lower_tail, int log_p);
double Rf_qchisq(double p, double freedom, int lower_tail, int log_p);
double Rf_rchisq(double freedom);
double Rf_dexp(double x, double scale, int give_log);
double Rf_pexp(double x, double scale, int lower_tail, int log_p);
double Rf_qexp(double p, double scale, int lower_tail, int log_p);
double Rf_rexp(double scale);
double Rf_df(double x, double freedom1, double freedom2, int give_log);
double Rf_pf(double x, double freedom1, double freedom2, int lower_tail, int log_p);
double Rf_qf(double p, double freedom1, double freedom2, int lower_tail, int log_p);
double Rf_rf(double freedom1, double freedom2);
double Rf_dgamma(double x, double shape, double scale, int give_log);
double Rf_pgamma(double x, double shape, double scale, int lower_tail, int log_p);
double Rf_qgamma(double p, double shape, double scale, int lower_tail, int log_p);
double Rf_rgamma(double shape, double scale);
double Rf_dgeom(double x, double prob, int give_log);
double Rf_pgeom(double x, double prob, int lower_tail, int log_p);
double Rf_qgeom(double p, double prob, int lower_tail, int log_p);
double Rf_rgeom(double prob);
double Rf_dhyper(double x, double white, double black, double drawn, int give_log);
double Rf_phyper(double x, double white, double black, double drawn, int lower_tail, int log_p);
double Rf_qhyper(double p, double white, double black, double drawn, int lower_tail, int log_p);
double Rf_rhyper(double white, double black, double drawn);
double Rf_dlnorm(double x, double meanlog, double sdlog, int give_log);
double Rf_plnorm(double x, double meanlog, double sdlog, int lower_tail, int log_p);
double Rf_qlnorm(double p, double meanlog, double sdlog, int lower_tail, int log_p);
double Rf_rlnorm(double meanlog, double sdlog);
double Rf_dlogis(double x, double location, double scale, int give_log);
double Rf_plogis(double x, double location, double scale, int lower_tail, int log_p);
double Rf_qlogis(double p, double location, double scale, int lower_tail, int log_p);
double Rf_rlogis(double location, double scale);
double Rf_dnbeta(double x, double a, double b, double ncp, int give_log);
double Rf_pnbeta(double x, double a, double b, double ncp, int lower_tail, int log_p);
double Rf_qnbeta(double p, double a, double b, double ncp, int lower_tail, int log_p);
double Rf_dnbinom(double x, double size, double prob, int give_log);
double Rf_pnbinom(double x, double size, double prob, int lower_tail, int log_p);
double Rf_qnbinom(double p, double size, double prob, int lower_tail, int log_p);
double Rf_rnbinom(double size, double prob);
double Rf_dnbinom_mu(double x, double size, double mu, int give_log);
double Rf_pnbinom_mu(double x, double size, double mu, int lower_tail, int log_p);
double Rf_qnbinom_mu(double p, double size, double mu, int lower_tail, int log_p);
double Rf_rnbinom_mu(double size, double mu);
double Rf_dnchisq(double x, double freedom, double ncp, int give_log);
double Rf_pnchisq(double x, double freedom, double ncp, int lower_tail, int log_p);
double Rf_qnchisq(double p, double freedom, double ncp, int lower_tail, int log_p);
double Rf_rnchisq(double freedom, double ncp);
double Rf_dnf(double x, double freedom1, double freedom2, double ncp, int give_log);
double Rf_pnf(double x, double freedom1, double freedom2, double ncp, int lower_tail, int log_p);
double Rf_qnf(double p, double freedom1, double freedom2, double ncp, int lower_tail, int log_p);
double Rf_dnorm4(double x, double mu, double sigma, int give_log);
double Rf_pnorm5(double x, double mu, double sigma, int lower_tail, int log_p);
double Rf_qnorm5(double p, double mu, double sigma, int lower_tail, int log_p);
double Rf_dnt(double x, double freedom, double ncp, int give_log);
double Rf_pnt(double x, double freedom, double ncp, int lower_tail, int log_p);
double Rf_qnt(double p, double freedom, double ncp, int lower_tail, int log_p);
double Rf_dpois(double x, double lambda, int give_log);
double Rf_ppois(double x, double lambda, int lower_tail, int log_p);
double Rf_qpois(double p, double lambda, int lower_tail, int log_p);
double Rf_rpois(double lambda);
double Rf_dt(double x, double freedom, int give_log);
double Rf_pt(double x, double freedom, int lower_tail, int log_p);
double Rf_qt(double p, double freedom, int lower_tail, int log_p);
double Rf_rt(double freedom);
double Rf_dunif(double x, double min, double max, int give_log);
double Rf_punif(double x, double min, double max, int lower_tail, int log_p);
double Rf_qunif(double p, double min, double max, int lower_tail, int log_p);
double Rf_dweibull(double x, double shape, double scale, int give_log);
double Rf_pweibull(double x, double shape, double scale, int lower_tail, int log_p);
double Rf_qweibull(double p, double shape, double scale, int lower_tail, int log_p);
double Rf_rweibull(double shape, double scale);
double Rf_dsignrank(double x, double n, int give_log);
double Rf_psignrank(double x, double n, int lower_tail, int log_p);
double Rf_qsignrank(double p, double n, int lower_tail, int log_p);
double Rf_rsignrank(double n);
double Rf_dwilcox(double x, double m, double n, int give_log);
double Rf_pwilcox(double x, double m, double n, int lower_tail, int log_p);
double Rf_qwilcox(double p, double m, double n, int lower_tail, int log_p);
double Rf_rwilcox(double m, double n);
void signrank_free(void);
void wilcox_free(void);
void Rf_rmultinom(int size, double *prob, int classes, int *counts);
double Rf_dbinom_raw(double x, double size, double p, double q, int give_log);
double Rf_dpois_raw(double x, double lambda, int give_log);
void Rf_pnorm_both(double x, double *lower, double *upper, int tails, int log_p);
double Rf_ptukey(double x, double ranges, double means, double freedom, int lower_tail, int log_p);
double Rf_qtukey(double p, double ranges, double means, double freedom, int lower_tail, int log_p);
double Rf_runif(double min, double max);
double Rf_rnorm(double mu, double sigma);
double R_pow(double x, double y);
double R_pow_di(double x, int exponent);
/* `(1 + x)^y`, accurate for small `x`. */
double Rf_pow1p(double x, double y);
int Rf_imax2(int x, int y);
int Rf_imin2(int x, int y);
double Rf_fmax2(double x, double y);
double Rf_fmin2(double x, double y);
double Rf_sign(double x);
/* The size of `x` with the sign of `y`. */
double Rf_fsign(double x, double y);
double Rf_ftrunc(double x);
/* `round(x, digits)` */
double Rf_fround(double x, double digits);
/* `signif(x, digits)` */
double Rf_fprec(double x, double digits);
double cospi(double x);
double sinpi(double x);
double tanpi(double x);
double Rtanpi(double x);
double Rf_gammafn(double x);
double Rf_lgammafn(double x);
double Rf_lgammafn_sign(double x, int *sign_of_gamma);
double Rf_lgamma1p(double x);
double Rf_digamma(double x);
double Rf_trigamma(double x);
double Rf_tetragamma(double x);
double Rf_pentagamma(double x);
double Rf_psigamma(double x, double order);
void Rf_dpsifn(double x, int order, int scaling, int count, double *results, int *underflows, int *status);
double Rf_beta(double a, double b);
double Rf_lbeta(double a, double b);
double Rf_choose(double n, double k);
double Rf_lchoose(double n, double k);
double Rf_bessel_i(double x, double order, double scaling);
double Rf_bessel_j(double x, double order);
double Rf_bessel_k(double x, double order, double scaling);
double Rf_bessel_y(double x, double order);
double Rf_bessel_i_ex(double x, double order, double scaling, double *work);
double Rf_bessel_j_ex(double x, double order, double *work);
double Rf_bessel_k_ex(double x, double order, double scaling, double *work);
double Rf_bessel_y_ex(double x, double order, double *work);
double Rf_log1mexp(double x);
double Rf_log1pexp(double x);
double Rf_log1pmx(double x);
double Rf_logspace_add(double log_x, double log_y);
double Rf_logspace_sub(double log_x, double log_y);
double Rf_logspace_sum(const double *logs, int count);

#ifdef __cplusplus
}
#endif

#endif
