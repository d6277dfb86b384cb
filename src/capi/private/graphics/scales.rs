//! Units, the ticks of axes, and contour lines.

use super::*;
use crate::graphics::contour::contour_lines;
use crate::graphics::{Axis, Device, Unit};

fn unit(code: c_int) -> Result<Unit> {
    let units = [Unit::Device, Unit::Fraction, Unit::Inches, Unit::Centimetres];
    units.get(code as usize).copied().ok_or_else(|| error!("invalid unit of the graphics engine"))
}

/// Replaces an axis's limits and its wanted number of intervals by what `?par` calls `xaxp`.
fn tick_range(rt: &Runtime, low: InOut<f64>, high: InOut<f64>, count: InOut<c_int>, is_log: bool) -> Result<()> {
    let h = &rt.heap;
    let args = [h.reals([low.load(), high.load()]), h.logical(is_log), h.int(count.load())];
    let range = rt.call_base(".tick_range", args, h.base_env)?;
    low.store(range.real(0));
    high.store(range.real(1));
    count.store(range.real(2) as c_int);
    Ok(())
}

macro_rules! conversions {
    ($($name:ident $method:ident $axis:ident,)*) => {
        entry! {$(
            steady fn $name(rt, value: f64, other: c_int, device: pGEDevDesc) -> f64 {
                Ok(Device::at(rt, device)?.$method(unit(other)?, Axis::$axis, value))
            }
        )*}
    };
}

conversions! {
    GEfromDeviceX place_in X,
    GEfromDeviceY place_in Y,
    GEtoDeviceX place_from X,
    GEtoDeviceY place_from Y,
    GEfromDeviceWidth length_in X,
    GEfromDeviceHeight length_in Y,
    GEtoDeviceWidth length_from X,
    GEtoDeviceHeight length_from Y,
}

entry! {
    steady fn GEPretty(rt, low: *mut f64, high: *mut f64, count: *mut c_int) {
        tick_range(rt, low, high, count, false)
    }
    steady fn Rf_GPretty(rt, low: *mut f64, high: *mut f64, count: *mut c_int) {
        tick_range(rt, low, high, count, false)
    }
    steady fn Rf_GAxisPars(rt, low: *mut f64, high: *mut f64, count: *mut c_int, is_log: Rboolean, _axis: c_int) {
        tick_range(rt, low, high, count, is_log != 0)
    }
    /// `limits` is read only for a logarithmic axis.
    fn Rf_CreateAtVector(rt, range: *mut f64, limits: *const f64, count: c_int, is_log: Rboolean) -> SEXP {
        let (h, range) = (&rt.heap, range.elements(3));
        let limits = limits.elements(if is_log != 0 && range[2] >= 0.0 { 2 } else { 0 });
        let [range, limits] = [range, limits].map(|numbers| h.copy_vector(Type::Real, numbers));
        rt.call_base(".tick_places", [range, limits, h.int(count), h.logical(is_log != 0)], h.base_env)
    }

    fn GEcontourLines(
        rt,
        x: *mut f64,
        columns: c_int,
        y: *mut f64,
        rows: c_int,
        z: *mut f64,
        levels: *mut f64,
        count: c_int,
    ) -> SEXP {
        let (x, y) = (x.elements(columns), y.elements(rows));
        contour_lines(&rt.heap, x, y, z.elements(x.len() * y.len()), levels.elements(count))
    }
    /// The body of `contourLines`.
    fn do_contourLines(rt, _call: SEXP, _op: SEXP, args: SEXP, _env: SEXP) -> SEXP {
        let numbers = args.cars().map(|x| Ok(rt.heap.coerce(x, Type::Real)?.slice::<f64>()));
        let [x, y, z, levels] = &numbers.collect::<Result<Vec<_>>>()?[..] else { bail!("invalid arguments") };
        contour_lines(&rt.heap, x, y, z, levels)
    }
}
