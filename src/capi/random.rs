//! `R_ext/Random.h`: the random stream.

use super::prelude::*;
use crate::base::math::random::{load_state, normal, sample_kind, save_state, with_stream};
use crate::numeric::random::Generator;

pub type Sampletype = c_int;

entry! {
    /// Continues the stream from `.Random.seed`.
    steady fn GetRNGstate(rt) { load_state(rt) }

    /// Stores the stream in `.Random.seed`. May allocate.
    fn PutRNGstate(rt) {
        // GNU R may make a new vector, even where rsub reuses the old one.
        crate::check::could_collect(&rt.heap, &[]);
        save_state(rt)
    }

    /// A uniform variate strictly between 0 and 1.
    leaf fn unif_rand() -> f64 { Ok(with_stream(Generator::uniform)) }

    leaf fn norm_rand() -> f64 { normal() }

    leaf fn exp_rand() -> f64 { Ok(with_stream(Generator::exponential)) }

    /// A whole number from 0 up to, but not including, `limit`.
    leaf fn R_unif_index(limit: f64) -> f64 { Ok(with_stream(|stream| stream.index(limit))) }

    steady fn R_sample_kind(rt) -> Sampletype { Ok(sample_kind(rt)? as Sampletype) }
}
