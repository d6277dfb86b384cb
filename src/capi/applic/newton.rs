//! The minimiser behind `nlm`, and its numerical Hessian.

use super::call_back;
use crate::capi::prelude::*;
use crate::eval::Stream;
use crate::numeric::optimise::Objective;
use crate::numeric::optimise::differences::second_differences;
use crate::numeric::optimise::newton::{Derivative, Ending, Point, Search, Settings};
use crate::numeric::optimise::trust::{Curve, Region};

pub type fcn_p = Option<extern "C-unwind" fn(c_int, *mut f64, *mut f64, *mut c_void)>;
pub type d2fcn_p = Option<extern "C-unwind" fn(c_int, c_int, *mut f64, *mut f64, *mut c_void)>;

struct Callbacks {
    value: fcn_p,
    gradient: fcn_p,
    hessian: d2fcn_p,
    data: *mut c_void,
}

impl Callbacks {
    fn fill(&self, function: fcn_p, x: &mut [f64], results: *mut f64) -> Result<()> {
        let (function, n, x) =
            (function.ok_or_else(|| error!("a function is missing"))?, x.len() as c_int, x.as_mut_ptr());
        call_back(|| function(n, x, results, self.data))
    }
}

impl Objective for Callbacks {
    fn value(&self, x: &mut [f64]) -> Result<f64> {
        let mut value = 0.0;
        self.fill(self.value, x, &raw mut value).map(|()| value)
    }

    fn gradient(&self, x: &mut [f64], gradient: &mut [f64]) -> Result<()> {
        self.fill(self.gradient, x, gradient.as_mut_ptr())
    }

    fn hessian(&self, x: &mut [f64], hessian: &mut [f64]) -> Result<()> {
        let function = self.hessian.ok_or_else(|| error!("no Hessian function was given"))?;
        let (n, x, hessian) = (x.len() as c_int, x.as_mut_ptr(), hessian.as_mut_ptr());
        call_back(|| function(n, n, x, hessian, self.data))
    }

    fn trace(&self, _: std::fmt::Arguments) -> Result<()> {
        Ok(())
    }
}

fn show(rt: &Runtime, iteration: i32, point: &Point, step: Option<&[f64]>) -> Result<()> {
    rt.write(Stream::Output, format!("iteration = {iteration}\n"))?;
    let parts = [
        ("Step:", step),
        ("Parameter:", Some(&point.x)),
        ("Function Value", Some(&[point.value])),
        ("Gradient:", Some(&point.gradient)),
    ];
    for (title, values) in parts {
        if let Some(values) = values {
            rt.write(Stream::Output, format!("{title}\n"))?;
            rt.call_base("print", [rt.heap.copy_vector(Type::Real, values)], rt.heap.base_env)?;
        }
    }
    rt.write(Stream::Output, "\n")
}

entry! {
    /// Newton's method, or the secant method if `expensive` is not 0. `method` is 1 for a line search, 2 for the
    /// double dogleg and 3 for the hook step.
    /// On entry the bits of `message` turn off the check of the gradient (2) and of the Hessian (4) and the first and
    /// last report (8), and turn on a report of each step (16). It becomes negative for bad input.
    steady fn optif9(
        rt,
        _rows: c_int,
        n: c_int,
        start: *mut f64,
        value: fcn_p,
        gradient: fcn_p,
        hessian: d2fcn_p,
        data: *mut c_void,
        typical_x: *mut f64,
        typical_value: f64,
        method: c_int,
        expensive: c_int,
        message: *mut c_int,
        digits: c_int,
        iteration_limit: c_int,
        has_gradient: c_int,
        has_hessian: c_int,
        radius: f64,
        gradient_tolerance: f64,
        longest_step: f64,
        step_tolerance: f64,
        x: *mut f64,
        minimum: *mut f64,
        gradient_at_x: *mut f64,
        ending: *mut c_int,
        _matrix_work: *mut f64,
        _work: *mut f64,
        iterations: *mut c_int,
    ) {
        let is_set = |bit: c_int| message.load() & bit != 0;
        let faults = [
            (n < 0, -1),
            (n == 1 && !is_set(1), -2),
            (gradient_tolerance < 0.0, -3),
            (iteration_limit <= 0, -4),
            (digits == 0, -5),
        ];
        if let Some((_, code)) = faults.into_iter().find(|fault| fault.0) {
            message.store(code);
            return Ok(());
        }
        let positive = |size: f64| if size == 0.0 { 1.0 } else { size.abs() };
        let typical: Vec<f64> = typical_x.elements(n).iter().map(|&size| positive(size)).collect();
        let scaled_length =
            start.elements(n).iter().zip(&typical).map(|(x, size)| (x / size).powi(2)).sum::<f64>().sqrt();
        let source = |given: c_int, bit| {
            if given == 1 { Derivative::Analytic { checked: !is_set(bit) } } else { Derivative::Numerical }
        };
        let settings = Settings {
            typical: &typical,
            typical_value: positive(typical_value),
            digits: if digits < 0 { 15 } else { digits },
            iterations: iteration_limit,
            gradient: source(has_gradient, 2),
            hessian: (expensive == 0).then(|| source(has_hessian, 4)),
            gradient_tolerance,
            step_tolerance,
            region: [(2, Curve::DoubleDogleg), (3, Curve::Hook)]
                .into_iter()
                .find(|choice| choice.0 == method)
                .map(|(_, curve)| Region { curve, radius: (radius > 0.0).then_some(radius) }),
            longest_step: if longest_step > 0.0 { longest_step } else { 1e3 * scaled_length.max(1.0) },
        };
        let f = Callbacks { value, gradient, hessian, data };
        let mut search = Search::new(&f, settings);
        let (point, end) = search.run(start.elements(n).to_vec(), &|iteration, point, step| {
            let is_wanted = if iteration == 0 { !is_set(8) } else { is_set(16) };
            if is_wanted { show(rt, iteration, point, Some(step)) } else { Ok(()) }
        })?;
        if matches!(end, Ending::WrongGradient | Ending::WrongHessian) {
            message.store(end as c_int);
            return Ok(());
        }
        if !is_set(8) {
            show(rt, search.iteration, &point, None)?;
        }
        x.elements_mut(n).copy_from_slice(&point.x);
        gradient_at_x.elements_mut(n).copy_from_slice(&point.gradient);
        minimum.store(point.value);
        ending.store(end as c_int);
        iterations.store(search.iteration);
        message.store(0);
        Ok(())
    }

    /// Fills the upper triangle of `hessian`, whose columns are `stride` apart, by forward differences.
    leaf fn fdhess(
        n: c_int,
        x: *mut f64,
        value_at_x: f64,
        value: fcn_p,
        data: *mut c_void,
        hessian: *mut f64,
        stride: c_int,
        steps: *mut f64,
        _work: *mut f64,
        digits: c_int,
        typical_x: *mut f64,
    ) {
        let (x, steps, share) = (x.elements_mut(n), steps.elements_mut(n), 10f64.powf(-f64::from(digits) / 3.0));
        for ((step, &x), &typical) in steps.iter_mut().zip(&*x).zip(typical_x.elements(n)) {
            // Adding and subtracting makes the step exact.
            *step = (x + x.max(typical) * typical.signum() * share) - x;
        }
        let lower =
            second_differences(&Callbacks { value, gradient: None, hessian: None, data }, x, value_at_x, steps)?;
        for j in 0..x.len() {
            let column = hessian.skip(j * stride as usize).elements_mut(j + 1);
            column.iter_mut().enumerate().for_each(|(i, cell)| *cell = lower[j + i * x.len()]);
        }
        Ok(())
    }
}
