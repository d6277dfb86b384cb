//! GNU R's internals for reading and writing the fields of a table.

use crate::base::print::Settings;
use crate::capi::prelude::*;
use crate::capi::prtutil::lend;
use crate::capi::utils::text::read_number;
use crate::heap::NA_REAL;
use crate::object::number::{NumberStyle, RealFormat};

entry! {
    /// `R_strtod` with a decimal mark. If `exact` is true, digits that a double cannot hold are no number; if it is
    /// `NA` they give a warning.
    steady fn R_strtod5(
        rt,
        text: *const c_char,
        end: *mut *mut c_char,
        mark: c_char,
        accept_na: Rboolean,
        exact: c_int,
    ) -> f64 {
        let digits = text.c_bytes().trim_ascii().iter().filter(|&&byte| byte != mark as u8 && byte != b'-');
        let whole = digits
            .take_while(|byte| byte.is_ascii_digit())
            .fold(0u64, |whole, digit| whole.saturating_mul(10).saturating_add((digit - b'0').into()));
        match exact {
            NA_INTEGER if whole > 1 << 53 => {
                rt.heap.warn(format!("accuracy loss in conversion from \"{}\" to numeric", text.c_text()))
            }
            1 if whole > 1 << 53 => {
                end.store(text.raw().cast_mut());
                return Ok(NA_REAL);
            }
            _ => {}
        }
        Ok(read_number(text, end, mark as u8, accept_na != 0))
    }

    /// One element as `write.table` shows it, to 15 digits.
    fn Rf_EncodeElement0(rt, x: SEXP, index: R_xlen_t, quote: c_int, mark: *const c_char) -> *const c_char {
        // A table has many cells, and looking up all the options of printing would cost more than a number does.
        match x.ty() {
            Type::Integer if x.int(index as usize) != NA_INTEGER => {
                return lend(rt, 2, &x.int(index as usize).to_string(), 0);
            }
            Type::Real if x.real(index as usize).is_finite() && mark.c_bytes() == b"." => {
                let (scipen, _) = rt.heap.number_options.get();
                let (value, style) = (x.real(index as usize), NumberStyle { scipen, ..NumberStyle::with_digits(15) });
                return lend(rt, 2, &RealFormat::of([value], &style).text(value), 0);
            }
            _ => {}
        }
        let mut settings = Settings { quote: quote != 0, decimal_mark: mark.c_text().into(), ..Settings::current(rt) };
        settings.number.digits = 15;
        if !x.ty().is_atomic() {
            bail!("unimplemented type '{}' in 'EncodeElement'", x.ty());
        }
        lend(rt, 2, &settings.cells(x, index as usize..index as usize + 1).texts[0], 0)
    }
}
