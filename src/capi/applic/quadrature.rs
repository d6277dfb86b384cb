//! The quadrature behind `integrate`.

use super::call_back;
use crate::capi::prelude::*;
use crate::numeric::quadrature::{self, Goal};

pub type integr_fn = extern "C-unwind" fn(*mut f64, c_int, *mut c_void);

macro_rules! integrators {
    ($($(#[$doc:meta])* $name:ident($first:ident, $second:ident: $type:ty) = $method:path;)*) => {$(
        entry! {
            $(#[$doc])*
            /// `work` has `work_length` elements, at least 4 for each of `limit` intervals, and gets their left ends,
            /// right ends, areas and errors. `order` gets their positions by decreasing error.
            leaf fn $name(
                f: integr_fn, data: *mut c_void, $first: *mut f64, $second: *mut $type, epsabs: *mut f64,
                epsrel: *mut f64, result: *mut f64, error: *mut f64, evaluations: *mut c_int, status: *mut c_int,
                limit: *mut c_int, work_length: *mut c_int, intervals: *mut c_int, order: *mut c_int, work: *mut f64,
            ) {
                let most_pieces = if work_length.load() / 4 < limit.load() { 0 } else { limit.load().max(0) as usize };
                let goal = Goal { absolute: epsabs.load(), relative: epsrel.load(), most_pieces };
                let integrand = |points: &mut [f64]| {
                    let (count, points) = (points.len() as c_int, points.as_mut_ptr());
                    call_back(|| f(points, count, data))
                };
                let integral = $method(&integrand, $first.load(), $second.load(), goal)?;
                result.store(integral.value);
                error.store(integral.error);
                evaluations.store(integral.evaluations as c_int);
                status.store(integral.trouble.map_or(0, |trouble| trouble as c_int));
                intervals.store(integral.pieces.len() as c_int);
                let (order, work) = (order.elements_mut(most_pieces), work.elements_mut(4 * most_pieces));
                for (i, piece) in integral.pieces.iter().enumerate() {
                    order[i] = integral.order[i] as c_int + 1;
                    let fields = [piece.from, piece.to, piece.area, piece.error];
                    work[i..].iter_mut().step_by(most_pieces).zip(fields).for_each(|(slot, field)| *slot = field);
                }
                Ok(())
            }
        }
    )*};
}

integrators! {
    /// Integrates over a finite interval.
    Rdqags(from, to: f64) = quadrature::over_interval;
    /// Integrates from `bound` upwards for a `direction` of 1, downwards for -1, and over the whole line for 2.
    Rdqagi(bound, direction: c_int) = quadrature::to_infinity;
}
