//! The minimisers behind `optim`.

use super::call_back;
use crate::base::math::random::{load_state, normal, save_state, with_stream};
use crate::capi::prelude::*;
use crate::eval::Stream;
use crate::numeric::optimise::annealing::{Chance, Schedule, anneal};
use crate::numeric::optimise::bounded::{Settings, limited_memory};
use crate::numeric::optimise::gradient::{Conjugacy, conjugate_gradient, variable_metric};
use crate::numeric::optimise::simplex::{Factors, nelder_mead};
use crate::numeric::optimise::{Objective, Outcome, Stopping};
use crate::numeric::random::Generator;

pub type optimfn = extern "C-unwind" fn(c_int, *mut f64, *mut c_void) -> f64;
pub type optimgr = extern "C-unwind" fn(c_int, *mut f64, *mut f64, *mut c_void);

#[derive(Clone, Copy)]
struct Callbacks {
    value: optimfn,
    gradient: Option<optimgr>,
    data: *mut c_void,
    trace: c_int,
}

impl Objective for Callbacks {
    fn value(&self, x: &mut [f64]) -> Result<f64> {
        let (n, x) = (x.len() as c_int, x.as_mut_ptr());
        call_back(|| (self.value)(n, x, self.data))
    }

    fn gradient(&self, x: &mut [f64], gradient: &mut [f64]) -> Result<()> {
        let function = self.gradient.ok_or_else(|| error!("no gradient function was given"))?;
        let (n, x, gradient) = (x.len() as c_int, x.as_mut_ptr(), gradient.as_mut_ptr());
        call_back(|| function(n, x, gradient, self.data))
    }

    fn trace(&self, text: std::fmt::Arguments) -> Result<()> {
        Runtime::with_current(|current| {
            current.filter(|_| self.trace > 0).map_or(Ok(()), |rt| rt.write(Stream::Output, text.to_string()))
        })
    }
}

fn report(outcome: Outcome, value: InOut<f64>, evaluations: InOut<c_int>, gradients: InOut<c_int>, fail: InOut<c_int>) {
    value.store(outcome.value);
    evaluations.store(outcome.evaluations);
    gradients.store(outcome.gradients);
    fail.store(outcome.failure);
}

/// The start of the data that `stats` gives `samin`, which other callers must imitate.
#[repr(C)]
#[derive(Clone, Copy)]
struct AnnealingData {
    value_call: Sexp,
    /// A call whose one argument becomes the current point, or `NULL` for Gaussian steps.
    candidate_call: Sexp,
    env: Sexp,
    steps: *const f64,
    value_scale: f64,
    scales: *const f64,
}

struct Candidates<'a>(&'a Runtime, AnnealingData);

impl Chance for Candidates<'_> {
    fn candidate(&self, x: &[f64], scale: f64) -> Result<Vec<f64>> {
        let Self(rt, data) = *self;
        if data.candidate_call.is_null_pointer() || data.candidate_call.is_nil() {
            return x.iter().map(|x| Ok(x + scale * normal()?)).collect();
        }
        // SAFETY: the data have a scale for each coordinate, until `samin` returns.
        let (scales, scope) = (unsafe { Given::new(data.scales) }.elements(x.len()), rt.heap.scope());
        data.candidate_call.cdr().set_car(rt.heap.reals(x.iter().zip(scales).map(|(x, scale)| x * scale)));
        save_state(rt)?;
        let point = rt.heap.coerce(rt.eval(data.candidate_call, Env::of(data.env))?, Type::Real)?;
        load_state(rt)?;
        if point.len() != x.len() {
            bail!("candidate point in 'optim' evaluated to length {} not {}", point.len(), x.len());
        }
        let candidate = point.reals().iter().zip(scales).map(|(x, scale)| x / scale).collect();
        rt.heap.end_scope(scope);
        Ok(candidate)
    }

    fn uniform(&self) -> f64 {
        with_stream(Generator::uniform)
    }
}

entry! {
    /// The BFGS method, on the coordinates where `mask` is not 0.
    leaf fn vmmin(
        n: c_int,
        x: *mut f64,
        minimum: *mut f64,
        value: optimfn,
        gradient: optimgr,
        maxit: c_int,
        trace: c_int,
        mask: *mut c_int,
        abstol: f64,
        reltol: f64,
        every: c_int,
        data: *mut c_void,
        fncount: *mut c_int,
        grcount: *mut c_int,
        fail: *mut c_int,
    ) {
        let f = Callbacks { value, gradient: Some(gradient), data, trace };
        let free: Vec<usize> = (0..).zip(mask.elements(n)).filter(|(_, free)| **free != 0).map(|(i, _)| i).collect();
        let stop = Stopping { iterations: maxit, absolute: abstol, relative: reltol };
        variable_metric(&f, x.elements_mut(n), &free, stop, every)
            .map(|found| report(found, minimum, fncount, grcount, fail))
    }

    /// Nelder and Mead's method, from `start`, which it overwrites.
    leaf fn nmmin(
        n: c_int,
        start: *mut f64,
        x: *mut f64,
        minimum: *mut f64,
        value: optimfn,
        fail: *mut c_int,
        abstol: f64,
        reltol: f64,
        data: *mut c_void,
        reflection: f64,
        contraction: f64,
        expansion: f64,
        trace: c_int,
        fncount: *mut c_int,
        maxit: c_int,
    ) {
        let (f, point) = (Callbacks { value, gradient: None, data, trace }, start.elements_mut(n));
        let stop = Stopping { iterations: maxit, absolute: abstol, relative: reltol };
        let found = nelder_mead(&f, point, Factors { reflection, contraction, expansion }, stop)?;
        if maxit > 0 && x != start {
            x.elements_mut(n).copy_from_slice(point);
        }
        report(found, minimum, fncount, InOut::UNWANTED, fail);
        Ok(())
    }

    /// Conjugate gradients: `kind` is 1 for Fletcher-Reeves, 2 for Polak-Ribiere and 3 for Beale-Sorenson.
    leaf fn cgmin(
        n: c_int,
        start: *mut f64,
        x: *mut f64,
        minimum: *mut f64,
        value: optimfn,
        gradient: optimgr,
        fail: *mut c_int,
        abstol: f64,
        reltol: f64,
        data: *mut c_void,
        kind: c_int,
        trace: c_int,
        fncount: *mut c_int,
        grcount: *mut c_int,
        maxit: c_int,
    ) {
        let conjugacy = match kind {
            1 => Conjugacy::FletcherReeves,
            2 => Conjugacy::PolakRibiere,
            3 => Conjugacy::BealeSorenson,
            _ => bail!("unknown 'type' in \"CG\" method"),
        };
        let (f, mut best) = (Callbacks { value, gradient: Some(gradient), data, trace }, start.elements(n).to_vec());
        let stop = Stopping { iterations: maxit, absolute: abstol, relative: reltol };
        let found = conjugate_gradient(&f, start.elements_mut(n), &mut best, conjugacy, stop)?;
        x.elements_mut(n).copy_from_slice(&best);
        report(found, minimum, fncount, grcount, fail);
        Ok(())
    }

    /// L-BFGS-B. `bounded` is 0 for a free coordinate, 1 for a lower bound, 2 for both and 3 for an upper one.
    /// `message` has room for 60 bytes.
    leaf fn lbfgsb(
        n: c_int,
        corrections: c_int,
        x: *mut f64,
        lower: *mut f64,
        upper: *mut f64,
        bounded: *mut c_int,
        minimum: *mut f64,
        value: optimfn,
        gradient: optimgr,
        fail: *mut c_int,
        data: *mut c_void,
        factr: f64,
        pgtol: f64,
        fncount: *mut c_int,
        grcount: *mut c_int,
        maxit: c_int,
        message: *mut c_char,
        trace: c_int,
        every: c_int,
    ) {
        if every <= 0 {
            bail!("REPORT must be > 0 (method = \"L-BFGS-B\")");
        }
        let bounds = |given: InOut<f64>, own_code: c_int, none: f64| {
            let codes = bounded.elements(n).iter().enumerate();
            codes.map(|(i, &code)| if code == 2 || code == own_code { given.elements(n)[i] } else { none }).collect()
        };
        let settings = Settings {
            lower: bounds(lower, 1, f64::NEG_INFINITY),
            upper: bounds(upper, 3, f64::INFINITY),
            corrections,
            iterations: maxit,
            report: every as usize,
            reduction_factor: factr,
            gradient_tolerance: pgtol,
        };
        let f = Callbacks { value, gradient: Some(gradient), data, trace };
        let (found, ending) = limited_memory(&f, x.elements_mut(n), settings)?;
        let text: Vec<u8> = ending.bytes().take(59).chain([0]).collect();
        message.unsigned().elements_mut(text.len()).copy_from_slice(&text);
        report(found, minimum, fncount, grcount, fail);
        Ok(())
    }

    /// Simulated annealing. `data` must start as that of `optim` does, with two calls, of which the second is
    /// `R_NilValue` or gives the next candidate.
    steady fn samin(
        rt,
        n: c_int,
        x: *mut f64,
        minimum: *mut f64,
        value: optimfn,
        maxit: c_int,
        tmax: c_int,
        temperature: f64,
        trace: c_int,
        data: *mut c_void,
    ) {
        if trace < 0 {
            bail!("trace, REPORT must be >= 0 (method = \"SANN\")");
        }
        let f = Callbacks { value, gradient: None, data, trace };
        let schedule =
            Schedule { evaluations: maxit, per_temperature: tmax, start_temperature: temperature, report: trace };
        load_state(rt)?;
        // SAFETY: the header says how the data start.
        let candidates = Candidates(rt, unsafe { Given::new(data.cast::<AnnealingData>()) }.load());
        minimum.store(anneal(&f, &candidates, x.elements_mut(n), schedule)?);
        save_state(rt)
    }
}
