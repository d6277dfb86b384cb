//! Parsing, printing, measuring and re-encoding text.

use crate::base::print::print_value;
use crate::base::text::measure::Unit;
use crate::capi::prelude::*;
use crate::os::iconv::Converter;

type nchar_type = c_int;

fn parse_one(rt: &Runtime, text: In<c_char>) -> Result<Sexp> {
    let [expression] = crate::syntax::parse(&rt.heap, &text.c_text())?[..] else {
        bail!("parse error: expected exactly one expression")
    };
    Ok(expression)
}

/// `text` in another encoding, or as it was if there is no such conversion.
fn recode(rt: &Runtime, text: In<c_char>, from: &str, to: &str, substitution: c_int) -> Result<*const c_char> {
    let replacement = |rest: &[u8]| match substitution {
        1 => Some((format!("<{:02x}>", rest[0]).into_bytes(), 1)),
        2 => Some((b".".to_vec(), 1)),
        3 => Some((b"?".to_vec(), 1)),
        _ => Some((Vec::new(), 1)),
    };
    let converted = Converter::new(from, to)
        .filter(|_| from != to)
        .and_then(|mut converter| converter.convert(text.c_bytes(), replacement));
    Ok(converted.map_or(text.raw(), |bytes| rt.heap.transient_text(&bytes)))
}

entry! {
    /// The one expression in `text`. May allocate.
    fn R_ParseString(rt, text: *const c_char) -> SEXP { parse_one(rt, text) }

    /// The value of the one expression in `text`, in `env` or, if that is null, in the base namespace. May allocate.
    fn R_ParseEvalString(rt, text: *const c_char, env: SEXP) -> SEXP {
        rt.eval(parse_one(rt, text)?, if env.is_null_pointer() { rt.heap.base_namespace } else { Env::of(env) })
    }

    /// Prints `x` as the top level does. May allocate.
    fn Rf_PrintValue(rt, x: SEXP) { print_value(rt, crate::check::all_were_written(x)?, rt.heap.global_env) }

    /// `nchar` of a `CHARSXP`, or -1 if it is invalid and `allow_na` is set. An error calls the string `name`.
    leaf fn R_nchar(
        string: SEXP,
        unit: nchar_type,
        allow_na: Rboolean,
        keep_na: Rboolean,
        name: *const c_char,
    ) -> c_int {
        let unit = Unit::ALL.get(unit as usize).ok_or_else(|| error!("invalid 'type' argument"))?;
        let count = unit.count(string, allow_na != 0, keep_na, || name.c_text().into_owned())?;
        Ok(if count == NA_INTEGER && !string.is_na_string() { -1 } else { count })
    }

    /// `text` converted, in memory from `R_alloc`. A byte that cannot be becomes `<xx>`, `.` or `?` if
    /// `substitution` is 1, 2 or 3, and is dropped otherwise.
    steady fn Rf_reEnc(rt, text: *const c_char, from: cetype_t, to: cetype_t, substitution: c_int) -> *const c_char {
        let name = |encoding: cetype_t| ["UTF-8", "UTF-8", "CP1252"].get(encoding as usize).copied();
        name(from).zip(name(to)).map_or(Ok(text.raw()), |(from, to)| recode(rt, text, from, to, substitution))
    }

    /// `reEnc` between encodings that iconv knows by name.
    steady fn Rf_reEnc3(
        rt,
        text: *const c_char,
        from: *const c_char,
        to: *const c_char,
        substitution: c_int,
    ) -> *const c_char {
        recode(rt, text, &from.c_text(), &to.c_text(), substitution)
    }
}
