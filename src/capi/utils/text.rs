//! Numbers, truth values and file names in C strings.

use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;

use crate::base::io::paths::{path_of, temporary_path};
use crate::capi::prelude::*;
use crate::heap::{Encoding, NA_REAL};
use crate::object::number::parse_real_prefix;

/// The number at the start of `text`, or `NA`. `end` gets the first byte that is not part of it.
pub(in crate::capi) fn read_number(text: In<c_char>, end: InOut<*mut c_char>, point: u8, accept_na: bool) -> f64 {
    // The text may be the rest of a large buffer, so its length is not taken.
    let bytes = |from: usize| (from..).map(move |at| text.skip(at).load() as u8);
    let blanks = bytes(0).take_while(u8::is_ascii_whitespace).count();
    let length = blanks
        + bytes(blanks).take_while(|&byte| byte.is_ascii_alphanumeric() || [b'+', b'-', point].contains(&byte)).count();
    let number = parse_real_prefix(text.unsigned().elements(length), point)
        .filter(|number| accept_na || !crate::heap::is_na_real(number.0));
    let (value, used) = number.unwrap_or((NA_REAL, 0));
    end.store(text.skip(used).raw().cast_mut());
    value
}

fn temporary_name(
    rt: &Runtime,
    prefix: In<c_char>,
    folder: In<c_char>,
    extension: Option<In<c_char>>,
) -> Result<*mut c_char> {
    let text = |given: Option<In<c_char>>| given.filter(|text| !text.is_null()).map(|text| text.c_text().into_owned());
    let [prefix, folder, extension] =
        [text(Some(prefix)), text(Some(folder)), text(extension)].map(Option::unwrap_or_default);
    let path = temporary_path(rt, &*prefix, (!folder.is_empty()).then(|| std::path::Path::new(&*folder)), &*extension)?;
    let name = CString::new(path.as_os_str().as_bytes()).unwrap_or_default();
    // SAFETY: the name is a C string.
    Ok(unsafe { libc::strdup(name.as_ptr()) })
}

entry! {
    /// As `strtod`, with R's rounding and `NA`, whatever the locale. Gives `NA` if there is no number.
    leaf fn R_strtod(text: *const c_char, end: *mut *mut c_char) -> f64 { Ok(read_number(text, end, b'.', false)) }

    /// `R_strtod` without the end.
    leaf fn R_atof(text: *const c_char) -> f64 { Ok(read_number(text, InOut::UNWANTED, b'.', false)) }

    /// Whether `text` is one of R's spellings of `TRUE`.
    leaf fn Rf_StringTrue(text: *const c_char) -> Rboolean {
        Ok(matches!(text.c_bytes(), b"T" | b"True" | b"TRUE" | b"true").into())
    }

    /// Whether `text` is one of R's spellings of `FALSE`.
    leaf fn Rf_StringFalse(text: *const c_char) -> Rboolean {
        Ok(matches!(text.c_bytes(), b"F" | b"False" | b"FALSE" | b"false").into())
    }

    /// Whether `text` holds nothing but white space.
    leaf fn Rf_isBlankString(text: *const c_char) -> Rboolean { Ok(text.c_text().trim().is_empty().into()) }

    /// `name` with a leading `~` expanded. The text lasts until the next call.
    steady fn R_ExpandFileName(rt, name: *const c_char) -> *const c_char {
        if !name.c_bytes().starts_with(b"~") {
            return Ok(name.raw());
        }
        crate::capi::prtutil::lend(
            rt,
            4,
            &path_of(rt, rt.heap.encoded_chars(name.c_bytes(), Encoding::Native)).to_string_lossy(),
            0,
        )
    }

    /// An unused name in `folder`, to be freed with `R_free_tmpnam`.
    steady fn R_tmpnam(rt, prefix: *const c_char, folder: *const c_char) -> *mut c_char {
        temporary_name(rt, prefix, folder, None)
    }

    /// `R_tmpnam` with an extension.
    steady fn R_tmpnam2(rt, prefix: *const c_char, folder: *const c_char, extension: *const c_char) -> *mut c_char {
        temporary_name(rt, prefix, folder, Some(extension))
    }

    /// Frees a name that `R_tmpnam` gave.
    leaf fn R_free_tmpnam(name: *mut c_char) {
        // SAFETY: the name came from `strdup`.
        unsafe { crate::check::free_block(name.raw().cast()) };
        Ok(())
    }
}
