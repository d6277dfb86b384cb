//! What Fortran code calls. The length of each string comes after the other arguments.

use crate::capi::prelude::*;
use crate::eval::Stream;

/// It ends early at a NUL, as it would once C had it.
fn text(start: In<c_char>, length: usize) -> String {
    let bytes = start.unsigned().elements(length);
    String::from_utf8_lossy(&bytes[..memchr::memchr(0, bytes).unwrap_or(length)]).into_owned()
}

/// A message, cut to the length that R allows Fortran.
fn limited(rt: &Runtime, kind: &str, start: In<c_char>, length: usize) -> Result<String> {
    if length > 255 {
        rt.warning(&format!("{kind} message truncated to 255 chars"), rt.stack.current_call())?;
    }
    Ok(text(start, length.min(255)))
}

/// Prints the first `count` characters of a label, or all for a negative count, and then `values` unless it is empty.
fn show(rt: &Runtime, label: In<c_char>, count: InOut<c_int>, length: usize, values: Sexp) -> Result<()> {
    match usize::try_from(count.load()).unwrap_or(length) {
        0 => {}
        256.. => rt.heap.warn("invalid character length in a Fortran label"),
        count => rt.write(Stream::Output, text(label, count) + "\n")?,
    }
    if values.is_empty() { Ok(()) } else { rt.call_base("print", [values], rt.heap.base_env).map(drop) }
}

macro_rules! printers {
    ($($array:ident $scalar:ident: $type:ty as $vector:ident;)*) => {$(
        entry! {
            fn $array(rt, label: *const c_char, count: *mut c_int, data: *mut $type, n: *mut c_int, length: usize) {
                show(rt, label, count, length, rt.heap.$vector(data.elements(n.load()).iter().map(|&x| x.into())))
            }

            fn $scalar(rt, label: *const c_char, count: *mut c_int, datum: *mut $type, length: usize) {
                show(rt, label, count, length, rt.heap.$vector([datum.load().into()]))
            }
        }
    )*};
}

printers! {
    intpr_ intpr1_: c_int as ints;
    dblepr_ dblepr1_: f64 as reals;
    realpr_ realpr1_: f32 as reals;
}

entry! {
    fn labelpr_(rt, label: *const c_char, count: *mut c_int, length: usize) {
        show(rt, label, count, length, Sexp::NIL)
    }

    steady fn rexit_(rt, message: *const c_char, length: usize) {
        bail!("{}", limited(rt, "error", message, length)?)
    }

    fn rwarn_(rt, message: *const c_char, length: usize) {
        rt.heap.warn(limited(rt, "warning", message, length)?);
        Ok(())
    }

    fn rchkusr_(rt) { rt.check_interrupt() }

    /// BLAS and LAPACK report a bad argument here. Their own version ends the process.
    leaf fn xerbla_(routine: *const c_char, argument: *mut c_int, length: usize) {
        bail!("BLAS/LAPACK routine '{:6}' gave error code {}", text(routine, length.min(6)), -argument.load())
    }

    /// The constants of doubles, numbered as in the PORT library.
    leaf fn d1mach_(which: *mut c_int) -> f64 {
        let constants = [f64::MIN_POSITIVE, f64::MAX, f64::EPSILON / 2.0, f64::EPSILON, std::f64::consts::LOG10_2];
        Ok(constants.get((which.load() as usize).wrapping_sub(1)).copied().unwrap_or(0.0))
    }

    /// The unit numbers and the constants of integers, floats and doubles, numbered as in the PORT library.
    leaf fn i1mach_(which: *mut c_int) -> c_int {
        let constants =
            [5, 6, 0, 0, 32, 4, 2, 31, i32::MAX, 2, 24, f32::MIN_EXP, f32::MAX_EXP, 53, f64::MIN_EXP, f64::MAX_EXP];
        Ok(constants.get((which.load() as usize).wrapping_sub(1)).copied().unwrap_or(0))
    }
}
