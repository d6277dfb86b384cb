//! Functions for text that R exports without declaring, and that packages import all the same.

use crate::capi::prelude::*;
use crate::syntax::{Control, deparse};

fn deparsed(rt: &Runtime, x: Sexp, cutoff: usize, abbreviate: Rboolean, options: u32) -> Vec<String> {
    let lines = deparse(&rt.heap, x, cutoff, Control(options), true);
    if abbreviate == 0 {
        return lines;
    }
    let start: String = lines[0].chars().take(10).collect();
    vec![if lines.len() > 1 || start != lines[0] { start + "..." } else { start }]
}

entry! {
    /// `x` as lines of R code.
    fn Rf_deparse1(rt, x: SEXP, abbreviate: Rboolean, options: c_int) -> SEXP {
        Ok(rt.heap.strings(deparsed(rt, x, 60, abbreviate, options as u32)))
    }

    /// `x` as R code in one string.
    fn Rf_deparse1line(rt, x: SEXP, abbreviate: Rboolean) -> SEXP {
        Ok(rt.heap.string(&deparsed(rt, x, 500, abbreviate, 0).join("\n")))
    }

    /// Makes printing follow the options. In rsub it always does, since they are read whenever they are needed.
    leaf fn Rf_PrintDefaults() { Ok(()) }

    /// Writes a code point in UTF-8 with a final NUL, and gives its length.
    leaf fn Rf_ucstoutf8(out: *mut c_char, point: c_uint) -> usize {
        let letter = char::from_u32(point).unwrap_or(char::REPLACEMENT_CHARACTER);
        let out = out.unsigned().elements_mut(letter.len_utf8() + 1);
        out.fill(0);
        Ok(letter.encode_utf8(out).len())
    }
}
