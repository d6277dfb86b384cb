//! `R_ext/PrtUtil.h`: numbers as R prints them.

use crate::capi::CapiState;
use std::cell::RefCell;
use std::ffi::CString;

use super::prelude::*;
use crate::base::print::{Settings, print_value};
use crate::eval::Stream;
use crate::heap::Heap;
use crate::object::number::{ComplexFormat, NumberStyle, RealFormat, integer_width, logical_text};
use crate::release::Change;

/// The texts that the encoders last gave, one for each, valid until its next call.
#[derive(Default)]
pub struct Encoded(RefCell<[CString; 5]>);

pub(super) fn lend(rt: &Runtime, encoder: usize, text: &str, width: c_int) -> Result<*const c_char> {
    let (slot, columns) =
        (&mut CapiState::of(rt).encoded.0.borrow_mut()[encoder], width.unsigned_abs().min(999) as usize);
    let padded = match width {
        0 => text.to_owned(),
        1.. => format!("{text:>columns$}"),
        _ => format!("{text:<columns$}"),
    };
    *slot = CString::new(padded).unwrap_or_default();
    Ok(slot.as_ptr())
}

fn style(rt: &Runtime, nsmall: c_int) -> NumberStyle {
    NumberStyle { nsmall: nsmall.max(0) as usize, ..Settings::current(rt).number }
}

fn layout(width: c_int, decimals: c_int, exponent: c_int) -> RealFormat {
    RealFormat {
        width: width.max(0) as usize,
        decimals: decimals.clamp(0, 999) as usize,
        exponent: exponent.max(0) as usize,
    }
}

fn report(format: RealFormat, places: [InOut<c_int>; 3]) {
    places
        .into_iter()
        .zip([format.width, format.decimals, format.exponent])
        .for_each(|(place, value)| place.store(value as c_int));
}

fn logical_width(values: &[c_int]) -> c_int {
    values.iter().map(|&value| logical_text(value).len()).max().unwrap_or(1) as c_int
}

fn report_complex(
    h: &Heap,
    values: &[Rcomplex],
    style: NumberStyle,
    real: [InOut<c_int>; 3],
    imaginary: [InOut<c_int>; 3],
) -> Result<()> {
    let format = ComplexFormat::of(values.iter().copied(), &style, h.follows(Change::ComplexPartsApart));
    report(format.real, real);
    report(format.imaginary, imaginary);
    Ok(())
}

fn print_vector(rt: &Runtime, x: Sexp, indexed: c_int) -> Result<()> {
    if indexed != 0 {
        print_value(rt, x, rt.heap.base_env)
    } else {
        rt.write(Stream::Output, Settings::current(rt).unlabelled(x))
    }
}

entry! {
    /// The width that holds each of `n` logical values.
    leaf fn Rf_formatLogical(x: *const c_int, n: R_xlen_t, width: *mut c_int) {
        width.store(logical_width(x.elements(n)));
        Ok(())
    }

    /// The width that holds each of `n` integers.
    leaf fn Rf_formatInteger(x: *const c_int, n: R_xlen_t, width: *mut c_int) {
        width.store(integer_width(x.elements(n).iter().copied(), 2) as c_int);
        Ok(())
    }

    /// The width `w`, decimals `d` and exponent digits `e` (0 for fixed notation) that show each of `n` doubles.
    steady fn Rf_formatReal(
        rt,
        x: *const f64,
        n: R_xlen_t,
        w: *mut c_int,
        d: *mut c_int,
        e: *mut c_int,
        nsmall: c_int,
    ) {
        report(RealFormat::of(x.elements(n).iter().copied(), &style(rt, nsmall)), [w, d, e]);
        Ok(())
    }

    /// As `formatReal`, for the real and the imaginary parts.
    steady fn Rf_formatComplex(
        rt,
        x: *const Rcomplex,
        n: R_xlen_t,
        wr: *mut c_int,
        dr: *mut c_int,
        er: *mut c_int,
        wi: *mut c_int,
        di: *mut c_int,
        ei: *mut c_int,
        nsmall: c_int,
    ) {
        report_complex(&rt.heap, x.elements(n), style(rt, nsmall), [wr, dr, er], [wi, di, ei])
    }

    /// `formatLogical` for the first `n` elements of a vector.
    leaf fn formatLogicalS(x: SEXP, n: R_xlen_t, width: *mut c_int) {
        width.store(logical_width(&x.ints()[..n as usize]));
        Ok(())
    }

    /// `formatInteger` for the first `n` elements of a vector.
    leaf fn formatIntegerS(x: SEXP, n: R_xlen_t, width: *mut c_int) {
        width.store(integer_width(x.ints()[..n as usize].iter().copied(), 2) as c_int);
        Ok(())
    }

    /// `formatReal` for the first `n` elements of a vector.
    steady fn formatRealS(rt, x: SEXP, n: R_xlen_t, w: *mut c_int, d: *mut c_int, e: *mut c_int, nsmall: c_int) {
        report(RealFormat::of(x.reals()[..n as usize].iter().copied(), &style(rt, nsmall)), [w, d, e]);
        Ok(())
    }

    /// `formatComplex` for the first `n` elements of a vector.
    steady fn formatComplexS(
        rt,
        x: SEXP,
        n: R_xlen_t,
        wr: *mut c_int,
        dr: *mut c_int,
        er: *mut c_int,
        wi: *mut c_int,
        di: *mut c_int,
        ei: *mut c_int,
        nsmall: c_int,
    ) {
        report_complex(&rt.heap, &x.complexes()[..n as usize], style(rt, nsmall), [wr, dr, er], [wi, di, ei])
    }

    /// A logical value in `width` columns. The text lasts until the next call, as it does for each encoder.
    steady fn Rf_EncodeLogical(rt, x: c_int, width: c_int) -> *const c_char { lend(rt, 0, logical_text(x), width) }

    /// An integer in `width` columns.
    steady fn Rf_EncodeInteger(rt, x: c_int, width: c_int) -> *const c_char {
        lend(rt, 1, &if x == NA_INTEGER { "NA".into() } else { x.to_string() }, width)
    }

    /// A double in the layout that `formatReal` gave, with `mark` for its decimal point.
    steady fn Rf_EncodeReal0(rt, x: f64, w: c_int, d: c_int, e: c_int, mark: *const c_char) -> *const c_char {
        lend(rt, 2, &layout(w, d, e).text(x).replace('.', &mark.c_text()), w)
    }

    /// `EncodeReal0` with a mark of one byte.
    steady fn Rf_EncodeReal(rt, x: f64, w: c_int, d: c_int, e: c_int, mark: c_char) -> *const c_char {
        lend(rt, 2, &layout(w, d, e).text(x).replace('.', &char::from(mark as u8).to_string()), w)
    }

    /// A complex number in the layout that `formatComplex` gave.
    steady fn Rf_EncodeComplex(
        rt,
        x: Rcomplex,
        wr: c_int,
        dr: c_int,
        er: c_int,
        wi: c_int,
        di: c_int,
        ei: c_int,
        mark: *const c_char,
    ) -> *const c_char {
        let shared_digits = (!rt.heap.follows(Change::ComplexPartsApart)).then(|| style(rt, 0).digits);
        let format = ComplexFormat { real: layout(wr, dr, er), imaginary: layout(wi, di, ei), shared_digits };
        lend(rt, 3, &format.text(x).replace('.', &mark.c_text()), format.width() as c_int)
    }

    /// The digits in an index.
    leaf fn Rf_IndexWidth(n: R_xlen_t) -> c_int { Ok(n.max(1).ilog10() as c_int + 1) }

    /// Prints `[index]` in `width` columns.
    steady fn Rf_VectorIndex(rt, index: R_xlen_t, width: c_int) {
        rt.write(Stream::Output, format!("{:>1$}", format!("[{index}]"), width.clamp(0, 999) as usize))
    }

    /// Prints `n` integers, with an index at the start of each line if `indexed`. May allocate.
    fn Rf_printIntegerVector(rt, x: *const c_int, n: R_xlen_t, indexed: c_int) {
        print_vector(rt, rt.heap.copy_vector(Type::Integer, x.elements(n)), indexed)
    }

    /// As `printIntegerVector`, for doubles.
    fn Rf_printRealVector(rt, x: *const f64, n: R_xlen_t, indexed: c_int) {
        print_vector(rt, rt.heap.copy_vector(Type::Real, x.elements(n)), indexed)
    }

    /// As `printIntegerVector`, for complex numbers.
    fn Rf_printComplexVector(rt, x: *const Rcomplex, n: R_xlen_t, indexed: c_int) {
        print_vector(rt, rt.heap.copy_vector(Type::Complex, x.elements(n)), indexed)
    }
}
