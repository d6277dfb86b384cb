//! Strings and symbols.

use crate::base::text::encodings::with_invalid_bytes_shown;
use crate::capi::prelude::*;
use crate::check;
use crate::heap::{Bytes, Encoding, Heap};

fn string(accessor: &str, x: Sexp) -> Result<Sexp> {
    if x.ty() == Type::Char {
        Ok(x)
    } else {
        Err(check::wrong_type(error!("'{accessor}' must be called on a CHARSXP, but got '{}'", x.ty())))
    }
}

#[inline]
fn make(h: &Heap, bytes: &[u8], encoding: cetype_t) -> Result<Sexp> {
    let encoding = match encoding {
        0 | 5 | 99 => Encoding::Native,
        1 => Encoding::Utf8,
        2 => Encoding::Latin1,
        3 => Encoding::Bytes,
        _ => bail!("unknown encoding: {encoding}"),
    };
    Ok(h.encoded_chars(bytes, encoding))
}

/// A string as UTF-8: its own bytes, or a translation on the `R_alloc` stack.
pub(super) fn translated(h: &Heap, x: Sexp) -> Result<*const c_char> {
    if string("translateChar", x)?.encoding() == Encoding::Bytes {
        bail!("translating strings with \"bytes\" encoding is not allowed");
    }
    Ok(match x.utf8_bytes() {
        Bytes::Stored(_) => x.plain_data(),
        Bytes::Made(bytes) => h.transient_text(&bytes),
    })
}

/// As `translated`, on any thread for a string that needs no translating.
fn translated_anywhere(x: Sexp) -> Result<*const c_char> {
    Heap::with_current(|current| {
        if matches!(string("translateChar", x)?.encoding(), Encoding::Native | Encoding::Utf8) {
            return Ok(x.plain_data::<c_char>().cast_const());
        }
        let h = current.ok_or_else(|| error!("a string cannot be translated on a worker thread"))?;
        let scope = h.scope();
        let text = translated(h, x);
        check::could_collect(h, &[x]);
        h.end_scope(scope);
        text
    })
}

/// Only a new symbol allocates, so only that is a safe point.
#[inline]
fn install(rt: &Runtime, name: &[u8]) -> Sexp {
    rt.heap.existing_symbol(name).unwrap_or_else(|| {
        let symbol = rt.heap.symbol_from_bytes(name);
        if !check::is_always_installed(&rt.heap, symbol) {
            rt.collect_if_due();
        }
        symbol
    })
}

/// The text that a symbol, a string or a character vector's first element gives as a name.
fn name_text(x: Sexp) -> Result<Bytes> {
    match x.ty() {
        Type::Symbol => Ok(x.printname().utf8_bytes()),
        Type::Char => Ok(x.utf8_bytes()),
        Type::String if !x.is_empty() => Ok(x.elt(0).utf8_bytes()),
        _ => bail!("invalid partial string match"),
    }
}

fn matches(whole: &[u8], part: &[u8], exact: Rboolean) -> Rboolean {
    if exact != 0 { whole == part } else { whole.starts_with(part) }.into()
}

/// The text may belong to a string that only the caller's pointer refers to, so the collection comes afterwards.
#[inline]
fn then_collect(rt: &Runtime, made: Result<Sexp>) -> Result<Sexp> {
    rt.collect_if_due();
    made
}

entry! {
    /// The one string with these bytes, in the native encoding, which is UTF-8.
    steady fn Rf_mkChar(rt, text: *const c_char) -> SEXP { then_collect(rt, make(&rt.heap, text.c_bytes(), 0)) }
    steady fn Rf_mkCharCE(rt, text: *const c_char, encoding: cetype_t) -> SEXP {
        then_collect(rt, make(&rt.heap, text.c_bytes(), encoding))
    }
    steady fn Rf_mkCharLen(rt, text: *const c_char, length: c_int) -> SEXP {
        then_collect(rt, make(&rt.heap, text.unsigned().elements(length), 0))
    }
    steady fn Rf_mkCharLenCE(rt, text: *const c_char, length: c_int, encoding: cetype_t) -> SEXP {
        then_collect(rt, make(&rt.heap, text.unsigned().elements(length), encoding))
    }
    /// A character vector of one string.
    steady fn Rf_mkString(rt, text: *const c_char) -> SEXP {
        then_collect(rt, Ok(rt.heap.string_of(make(&rt.heap, text.c_bytes(), 0)?)))
    }
    leaf fn Rf_getCharCE(x: SEXP) -> cetype_t { Ok(string("getCharCE", x)?.encoding() as cetype_t) }
    /// The text in the native encoding. A translation lasts as memory from `R_alloc` does.
    leaf fn Rf_translateChar(x: SEXP) -> *const c_char { translated_anywhere(x) }
    leaf fn Rf_translateCharUTF8(x: SEXP) -> *const c_char {
        Heap::with_current(|current| {
            let is_doubtful = !string("translateCharUTF8", x)?.is_ascii() && x.encoding() == Encoding::Native;
            match current.filter(|_| is_doubtful && str::from_utf8(&x.bytes()).is_err()) {
                Some(h) => Ok(h.transient_text(with_invalid_bytes_shown(&x.bytes()).as_bytes()).cast_const()),
                None => translated_anywhere(x),
            }
        })
    }
    /// As `translateChar`, but a string of bytes is left as it is.
    leaf fn Rf_translateChar0(x: SEXP) -> *const c_char {
        if string("translateChar0", x)?.encoding() == Encoding::Bytes {
            Ok(x.plain_data::<c_char>().cast_const())
        } else {
            translated_anywhere(x)
        }
    }
    /// A copy in memory from `R_alloc`.
    steady fn Rf_acopy_string(rt, text: *const c_char) -> *mut c_char { Ok(rt.heap.transient_text(text.c_bytes())) }

    /// The symbol with this name. Symbols need no protection.
    steady fn Rf_install(rt, name: *const c_char) -> SEXP { Ok(install(rt, name.c_bytes())) }
    steady fn Rf_installChar(rt, name: SEXP) -> SEXP { Ok(install(rt, &string("installChar", name)?.utf8_bytes())) }
    steady fn Rf_installTrChar(rt, name: SEXP) -> SEXP {
        Ok(install(rt, &string("installTrChar", name)?.utf8_bytes()))
    }
    steady fn Rf_installNoTrChar(rt, name: SEXP) -> SEXP {
        Ok(install(rt, &string("installNoTrChar", name)?.bytes()))
    }
    leaf fn PRINTNAME(x: SEXP) -> SEXP { super::functions::typed("PRINTNAME", Type::Symbol, x).map(Sexp::printname) }
    /// A symbol's value in the base environment.
    steady fn SYMVALUE(rt, x: SEXP) -> SEXP {
        let symbol = super::functions::typed("SYMVALUE", Type::Symbol, x)?;
        Ok(rt.heap.base_binding(symbol).map_or(Sexp::UNBOUND, |binding| binding.stored()))
    }
    /// `R_NilValue`: rsub has no table of internal functions.
    leaf fn INTERNAL(_x: SEXP) -> SEXP { Ok(Sexp::NIL) }

    /// Whether two strings are equal, and neither empty nor `NA`.
    leaf fn Rf_NonNullStringMatch(x: SEXP, y: SEXP) -> Rboolean {
        Ok((!x.is_empty() && !x.is_na_string() && x.same_text(y)).into())
    }
    /// Whether `part` is `whole` or, unless `exact`, its start.
    leaf fn Rf_psmatch(whole: *const c_char, part: *const c_char, exact: Rboolean) -> Rboolean {
        Ok(matches(whole.c_bytes(), part.c_bytes(), exact))
    }
    leaf fn Rf_pmatch(formal: SEXP, tag: SEXP, exact: Rboolean) -> Rboolean {
        Ok(matches(&name_text(formal)?, &name_text(tag)?, exact))
    }
    /// The position of `text` in a character vector, or -1.
    leaf fn Rf_stringPositionTr(strings: SEXP, text: *const c_char) -> c_int {
        Ok(strings
            .elts()
            .iter()
            .position(|string| string.utf8_bytes() == text.c_bytes())
            .map_or(-1, |position| position as c_int))
    }
}
