//! Special functions.

use super::with_shared_rmath;
use crate::capi::prelude::*;

forward! {
    with_shared_rmath:
    Rf_gammafn(x: f64) -> f64;
    Rf_lgammafn(x: f64) -> f64;
    Rf_lgammafn_sign(x: f64, sign_of_gamma: *mut c_int) -> f64;
    Rf_lgamma1p(x: f64) -> f64;
    Rf_digamma(x: f64) -> f64;
    Rf_trigamma(x: f64) -> f64;
    Rf_tetragamma(x: f64) -> f64;
    Rf_pentagamma(x: f64) -> f64;
    Rf_psigamma(x: f64, order: f64) -> f64;
    Rf_dpsifn(x: f64, order: c_int, scaling: c_int, count: c_int, results: *mut f64, underflows: *mut c_int,
        status: *mut c_int);
    Rf_beta(a: f64, b: f64) -> f64;
    Rf_lbeta(a: f64, b: f64) -> f64;
    Rf_choose(n: f64, k: f64) -> f64;
    Rf_lchoose(n: f64, k: f64) -> f64;
    Rf_bessel_i(x: f64, order: f64, scaling: f64) -> f64;
    Rf_bessel_j(x: f64, order: f64) -> f64;
    Rf_bessel_k(x: f64, order: f64, scaling: f64) -> f64;
    Rf_bessel_y(x: f64, order: f64) -> f64;
    Rf_bessel_i_ex(x: f64, order: f64, scaling: f64, work: *mut f64) -> f64;
    Rf_bessel_j_ex(x: f64, order: f64, work: *mut f64) -> f64;
    Rf_bessel_k_ex(x: f64, order: f64, scaling: f64, work: *mut f64) -> f64;
    Rf_bessel_y_ex(x: f64, order: f64, work: *mut f64) -> f64;
    Rf_log1mexp(x: f64) -> f64;
    Rf_log1pexp(x: f64) -> f64;
    Rf_log1pmx(x: f64) -> f64;
    Rf_logspace_add(log_x: f64, log_y: f64) -> f64;
    Rf_logspace_sub(log_x: f64, log_y: f64) -> f64;
    Rf_logspace_sum(logs: *const f64, count: c_int) -> f64;
}
