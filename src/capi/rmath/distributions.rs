//! Densities, distribution functions, quantiles and variates.

use super::with_shared_rmath;
use crate::base::math::distributions::{normal_variate, uniform_variate};
use crate::base::math::random::with_own_rmath;
use crate::capi::prelude::*;

/// Variates always come from the runtime's own copy of the library.
macro_rules! distributions {
    ($with:path: $($density:ident $probability:ident $quantile:ident $parameters:tt $($variate:ident)?;)*) => {$(
        distributions!(@one $with, $density $probability $quantile $parameters);
        $(distributions!(@variate $variate $parameters);)?
    )*};
    (@one $with:path, $density:ident $probability:ident $quantile:ident ($($parameter:ident),*)) => {
        forward! {
            $with:
            $density(x: f64, $($parameter: f64,)* give_log: c_int) -> f64;
            $probability(x: f64, $($parameter: f64,)* lower_tail: c_int, log_p: c_int) -> f64;
            $quantile(p: f64, $($parameter: f64,)* lower_tail: c_int, log_p: c_int) -> f64;
        }
    };
    (@variate $variate:ident ($($parameter:ident),*)) => {
        forward! { with_own_rmath: $variate($($parameter: f64),*) -> f64; }
    };
}

distributions! {
    with_shared_rmath:
    Rf_dbeta Rf_pbeta Rf_qbeta (a, b) Rf_rbeta;
    Rf_dbinom Rf_pbinom Rf_qbinom (size, prob) Rf_rbinom;
    Rf_dcauchy Rf_pcauchy Rf_qcauchy (location, scale) Rf_rcauchy;
    Rf_dchisq Rf_pchisq Rf_qchisq (freedom) Rf_rchisq;
    Rf_dexp Rf_pexp Rf_qexp (scale) Rf_rexp;
    Rf_df Rf_pf Rf_qf (freedom1, freedom2) Rf_rf;
    Rf_dgamma Rf_pgamma Rf_qgamma (shape, scale) Rf_rgamma;
    Rf_dgeom Rf_pgeom Rf_qgeom (prob) Rf_rgeom;
    Rf_dhyper Rf_phyper Rf_qhyper (white, black, drawn) Rf_rhyper;
    Rf_dlnorm Rf_plnorm Rf_qlnorm (meanlog, sdlog) Rf_rlnorm;
    Rf_dlogis Rf_plogis Rf_qlogis (location, scale) Rf_rlogis;
    Rf_dnbeta Rf_pnbeta Rf_qnbeta (a, b, ncp);
    Rf_dnbinom Rf_pnbinom Rf_qnbinom (size, prob) Rf_rnbinom;
    Rf_dnbinom_mu Rf_pnbinom_mu Rf_qnbinom_mu (size, mu) Rf_rnbinom_mu;
    Rf_dnchisq Rf_pnchisq Rf_qnchisq (freedom, ncp) Rf_rnchisq;
    Rf_dnf Rf_pnf Rf_qnf (freedom1, freedom2, ncp);
    Rf_dnorm4 Rf_pnorm5 Rf_qnorm5 (mu, sigma);
    Rf_dnt Rf_pnt Rf_qnt (freedom, ncp);
    Rf_dpois Rf_ppois Rf_qpois (lambda) Rf_rpois;
    Rf_dt Rf_pt Rf_qt (freedom) Rf_rt;
    Rf_dunif Rf_punif Rf_qunif (min, max);
    Rf_dweibull Rf_pweibull Rf_qweibull (shape, scale) Rf_rweibull;
}

// These two keep tables between calls.
distributions! {
    with_own_rmath:
    Rf_dsignrank Rf_psignrank Rf_qsignrank (n) Rf_rsignrank;
    Rf_dwilcox Rf_pwilcox Rf_qwilcox (m, n) Rf_rwilcox;
}

forward! {
    with_own_rmath:
    signrank_free();
    wilcox_free();
    Rf_rmultinom(size: c_int, prob: *mut f64, classes: c_int, counts: *mut c_int);
}

forward! {
    with_shared_rmath:
    Rf_dbinom_raw(x: f64, size: f64, p: f64, q: f64, give_log: c_int) -> f64;
    Rf_dpois_raw(x: f64, lambda: f64, give_log: c_int) -> f64;
    Rf_pnorm_both(x: f64, lower: *mut f64, upper: *mut f64, tails: c_int, log_p: c_int);
    Rf_ptukey(x: f64, ranges: f64, means: f64, freedom: f64, lower_tail: c_int, log_p: c_int) -> f64;
    Rf_qtukey(p: f64, ranges: f64, means: f64, freedom: f64, lower_tail: c_int, log_p: c_int) -> f64;
}

entry! {
    leaf fn Rf_runif(min: f64, max: f64) -> f64 { uniform_variate(min, max) }

    leaf fn Rf_rnorm(mu: f64, sigma: f64) -> f64 { normal_variate(mu, sigma) }
}
