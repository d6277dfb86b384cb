//! The `d`, `p`, `q` and `r` routines of stats, as compiled code calls them on single numbers.

use super::random::{normal, with_own_rmath, with_stream};
use crate::base::prelude::*;
use crate::dylib::rmath::{DistributionFunction, Rmath};
use crate::eval::{Distribution, Value};
use crate::guard::contain;
use crate::native::Target;
use crate::numeric::random::Generator;

/// The variates that R gives as integers.
const COUNTS: [&str; 5] = ["rbinom", "rgeom", "rnbinom", "rnbinom_mu", "rpois"];

/// The two commonest variates work without libRmath. A degenerate distribution draws nothing.
#[inline]
pub fn uniform_variate(min: f64, max: f64) -> Result<f64> {
    Ok(match () {
        _ if !min.is_finite() || !max.is_finite() || max < min => f64::NAN,
        _ if min == max => min,
        _ => min + (max - min) * with_stream(Generator::uniform),
    })
}

#[inline]
pub fn normal_variate(mu: f64, sigma: f64) -> Result<f64> {
    Ok(match () {
        _ if mu.is_nan() || !sigma.is_finite() || sigma < 0.0 => f64::NAN,
        _ if sigma == 0.0 || !mu.is_finite() => mu,
        _ => mu + sigma * normal()?,
    })
}

/// What `.Call(symbol, ...)` comes to, if it is one of these routines.
pub fn of_routine(rt: &Runtime, symbol: Sexp) -> Option<Distribution> {
    // The checking mode must see each call.
    rt.heap.placer().is_none().then_some(())?;
    let Ok(Target::Routine(routine)) = Target::of(symbol) else { return None };
    let name = Some(routine.name.as_str()).filter(|_| &*routine.library == "stats")?;
    Some(match name {
        "runif" => variate(2, false, |ends| uniform_variate(ends[0], ends[1])),
        "rnorm" => variate(2, false, |parameters| normal_variate(parameters[0], parameters[1])),
        _ if name.starts_with('r') => {
            let function = DistributionFunction::named(name)?;
            let draw = move |parameters: &[f64]| with_own_rmath(|library| function.call(library, parameters));
            variate(function.arity(), COUNTS.contains(&name), draw)
        }
        _ => {
            let function = DistributionFunction::named(name)?;
            Distribution::new(function.arity(), false, move |rt, arguments| {
                quietly(&rt.heap, || function.call(Rmath::shared()?, arguments)).map(Value::real)
            })
        }
    })
}

/// Its first argument is how many to draw.
fn variate(parameters: usize, is_count: bool, draw: impl Fn(&[f64]) -> Result<f64> + 'static) -> Distribution {
    Distribution::new(1 + parameters, true, move |rt, arguments| {
        let [1.0, parameters @ ..] = arguments else { return None };
        match quietly(&rt.heap, || draw(parameters))? {
            number if is_count => (number <= f64::from(i32::MAX)).then(|| Value::integer(number as i32)),
            number => Some(Value::real(number)),
        }
    })
}

/// `None` if there is anything to signal. The routine itself will then come to the same.
#[inline(always)]
fn quietly(h: &Heap, compute: impl FnOnce() -> Result<f64>) -> Option<f64> {
    (!h.is_unsettled()).then_some(())?;
    let number = contain(compute);
    if h.is_unsettled() {
        h.take_warnings();
        return None;
    }
    number.ok().filter(|number| !number.is_nan())
}
