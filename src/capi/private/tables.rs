//! GNU R's internals that the libraries of `utils` and `tools` use to read and write tables and documentation.

use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;

use crate::base::data::{matching::positions_in, matching::repeats, ordering::sorting_positions};
use crate::base::io::paths::path_of;
use crate::base::print::Settings;
use crate::capi::connections::{Rconnection, connection_behind, describe, print_to};
use crate::capi::prelude::*;
use crate::capi::prtutil::lend;
use crate::capi::utils::text::read_number;
use crate::heap::{Encoding, NA_REAL};
use crate::object::number::{NumberStyle, RealFormat};

#[repr(C)]
#[derive(Clone, Copy)]
pub struct R_StringBuffer {
    data: *mut c_char,
    size: usize,
    step: usize,
}

entry! {
    /// The structure of connection `number`.
    steady fn getConnection(rt, number: c_int) -> Rconnection {
        describe(rt, number as usize)
    }

    /// The next byte of text, with any line ending as `\n`, or -1 at the end.
    steady fn Rconn_fgetc(rt, con: Rconnection) -> c_int {
        Ok(connection_behind(rt, con)?.get()?.next_text_byte()?.map_or(-1, c_int::from))
    }

    steady fn rsub_internal_connection_print(rt, con: Rconnection, format: *const c_char, arguments: *mut c_void) -> c_int {
        print_to(rt, con, format, arguments)
    }

    /// Puts `line` back, to be read next.
    steady fn Rf_con_pushback(rt, con: Rconnection, newline: Rboolean, line: *mut c_char) {
        let line = [line.c_bytes(), if newline != 0 { b"\n" } else { b"" }].concat();
        if !line.is_empty() {
            connection_behind(rt, con)?.get()?.pushed_back.push_front(line);
        }
        Ok(())
    }

    /// `R_strtod` with a decimal mark. If `exact` is true, digits that a double cannot hold are no number; if it is
    /// `NA` they give a warning.
    steady fn R_strtod5(rt, text: *const c_char, end: *mut *mut c_char, mark: c_char, accept_na: Rboolean, exact: c_int) -> f64 {
        let digits = text.c_bytes().trim_ascii().iter().filter(|&&byte| byte != mark as u8 && byte != b'-');
        let whole = digits.take_while(|byte| byte.is_ascii_digit()).fold(0u64, |whole, digit| whole.saturating_mul(10).saturating_add((digit - b'0').into()));
        match exact {
            NA_INTEGER if whole > 1 << 53 => rt.warn(format!("accuracy loss in conversion from \"{}\" to numeric", text.c_text())),
            1 if whole > 1 << 53 => {
                end.store(text.cast_mut());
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
            Type::Integer if x.ints()[index as usize] != NA_INTEGER => {
                return lend(rt, 2, &x.ints()[index as usize].to_string(), 0);
            }
            Type::Real if x.reals()[index as usize].is_finite() && mark.c_bytes() == b"." => {
                let scipen = Some(rt.as_int(rt.option("scipen"))).filter(|&scipen| scipen != NA_INTEGER).unwrap_or(0);
                let (value, style) = (x.reals()[index as usize], NumberStyle { scipen, ..NumberStyle::with_digits(15) });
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

    /// Makes room for `length` bytes and a NUL, keeping what the buffer holds.
    leaf fn R_AllocStringBuffer(length: usize, buffer: *mut R_StringBuffer) -> *mut c_void {
        let old = buffer.load();
        if length >= old.size {
            let size = (length + 1).next_multiple_of(old.step.max(1));
            // SAFETY: the data is null or came from this call.
            let data: *mut c_char = unsafe { libc::realloc(old.data.cast(), size) }.cast();
            if data.is_null() {
                bail!("could not allocate {size} bytes for a string");
            }
            data.elements_mut(size)[old.size] = 0;
            buffer.store(R_StringBuffer { data, size, ..old });
        }
        Ok(buffer.load().data.cast())
    }

    leaf fn R_FreeStringBuffer(buffer: *mut R_StringBuffer) {
        // SAFETY: the data is null or came from `R_AllocStringBuffer`.
        unsafe { libc::free(buffer.load().data.cast()) };
        buffer.store(R_StringBuffer { data: std::ptr::null_mut(), size: 0, ..buffer.load() });
        Ok(())
    }

    /// Whether a string is marked as Latin-1 or as UTF-8.
    leaf fn ENC_KNOWN(chars: SEXP) -> c_int {
        Ok(matches!(chars.encoding(), Encoding::Latin1 | Encoding::Utf8).into())
    }

    leaf fn IS_ASCII(chars: SEXP) -> c_int {
        Ok(chars.is_ascii().into())
    }

    leaf fn IS_UTF8(chars: SEXP) -> c_int {
        Ok((chars.encoding() == Encoding::Utf8).into())
    }

    /// `duplicated` for a character vector.
    fn Rf_csduplicated(rt, x: SEXP) -> SEXP {
        Ok(rt.logicals(repeats(rt, x, Sexp::NIL, false, "duplicated")?))
    }

    /// `match`, with methods looked up from `env`.
    fn Rf_matchE(rt, table: SEXP, x: SEXP, absent: c_int, env: SEXP) -> SEXP {
        positions_in(rt, x, table, absent, Sexp::NIL, env)
    }

    /// Sorts an atomic vector in place.
    fn Rf_sortVector(rt, x: SEXP, decreasing: Rboolean) {
        let sorted = rt.gather(x, &sorting_positions(rt, &[x], Some(true), &[decreasing != 0])?);
        rt.copy_elements(x, 0, sorted, 0, x.len());
        Ok(())
    }

    /// The number of variables in an environment.
    steady fn Rf_envxlength(rt, env: SEXP) -> R_xlen_t {
        Ok(rt.bindings(env).len() as isize)
    }

    /// A hashed environment.
    fn R_NewHashedEnv(rt, parent: SEXP, _size: c_int) -> SEXP {
        Ok(rt.new_env(parent))
    }

    /// A `CHARSXP` as wide characters, in memory from `R_alloc`.
    steady fn Rf_wtransChar(rt, chars: SEXP) -> *const u32 {
        let letters: Vec<u32> = chars.text().chars().map(u32::from).chain([0]).collect();
        let wide = rt.transient(4 * letters.len()).cast::<u32>();
        wide.elements_mut(letters.len()).copy_from_slice(&letters);
        Ok(wide)
    }

    /// `mbrtowc` for UTF-8, whatever the process's locale.
    leaf fn Rf_mbrtowc(letter: *mut u32, text: *const c_char, length: usize, _state: *mut c_void) -> usize {
        let bytes: Vec<u8> = (0..length.min(4)).map(|at| text.wrapping_add(at).load() as u8).take_while(|&byte| byte != 0).collect();
        let Some(chunk) = bytes.utf8_chunks().next() else { return Ok(0) };
        let first = chunk.valid().chars().next().ok_or_else(|| error!("invalid multibyte string at '{}'", bytes.escape_ascii()))?;
        letter.store(first.into());
        Ok(first.len_utf8())
    }

    /// `strchr`, which UTF-8 leaves correct for ASCII.
    leaf fn Rf_strchr(text: *const c_char, byte: c_int) -> *mut c_char {
        // SAFETY: the text is a C string.
        Ok(unsafe { libc::strchr(text, byte) })
    }

    /// `fopen` of the file that a `CHARSXP` names.
    steady fn RC_fopen(rt, name: SEXP, mode: *const c_char, _expand: Rboolean) -> *mut c_void {
        let path = CString::new(path_of(rt, name).as_os_str().as_bytes()).unwrap_or_default();
        // SAFETY: both are C strings.
        Ok(unsafe { libc::fopen(path.as_ptr(), mode) }.cast())
    }

    steady fn R_FileExists(rt, name: *const c_char) -> Rboolean {
        Ok(path_of(rt, rt.encoded_chars(name.c_bytes(), Encoding::Native)).exists().into())
    }

    leaf fn rsub_internal_no_history() {
        bail!("rsub keeps no history of commands")
    }

    /// Starts a context for C code. rsub keeps no list of these, so a clean-up function stored in one is not run if
    /// an error leaves it.
    leaf fn Rf_begincontext(_context: *mut c_void, kind: c_int) {
        if kind == 8 { Ok(()) } else { bail!("rsub supports only the contexts of C code (CTXT_CCODE) in Rf_begincontext") }
    }

    leaf fn Rf_endcontext(_context: *mut c_void) {
        Ok(())
    }
}
