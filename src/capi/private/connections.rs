//! GNU R's internals for connections and files, which the libraries of `utils` and `tools` import.

use crate::base::io::paths::path_of;
use crate::capi::connections::{Rconnection, connection_behind, describe, print_to};
use crate::capi::prelude::*;
use crate::heap::Encoding;
use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;

entry! {
    /// The structure of connection `number`.
    steady fn getConnection(rt, number: c_int) -> Rconnection { describe(rt, number as usize) }

    /// The next byte of text, with any line ending as `\n`, or -1 at the end.
    steady fn Rconn_fgetc(rt, con: Rconnection) -> c_int {
        Ok(connection_behind(rt, con)?.get()?.next_text_byte()?.map_or(-1, c_int::from))
    }

    steady fn rsub_internal_connection_print(
        rt,
        con: Rconnection,
        format: *const c_char,
        arguments: *mut c_void,
    ) -> c_int {
        print_to(rt, con, format, arguments)
    }

    steady fn rsub_internal_connection_text(rt, con: Rconnection, text: *const c_char) -> c_int {
        connection_behind(rt, con)?.get()?.print(text.c_bytes()).and(Ok(text.c_bytes().len() as c_int))
    }

    /// Puts `line` back, to be read next.
    steady fn Rf_con_pushback(rt, con: Rconnection, newline: Rboolean, line: *mut c_char) {
        let line = [line.read_only().c_bytes(), if newline != 0 { b"\n" } else { b"" }].concat();
        if !line.is_empty() {
            connection_behind(rt, con)?.get()?.pushed_back.push_front(line);
        }
        Ok(())
    }

    /// `fopen` of the file that a `CHARSXP` names.
    steady fn RC_fopen(rt, name: SEXP, mode: *const c_char, expand: Rboolean) -> *mut c_void {
        let path =
            if expand != 0 { path_of(rt, name).as_os_str().as_bytes().to_vec() } else { name.utf8_bytes().to_vec() };
        let path = CString::new(path).unwrap_or_default();
        // SAFETY: both are C strings.
        Ok(unsafe { libc::fopen(path.as_ptr(), mode.raw()) }.cast())
    }

    steady fn R_FileExists(rt, name: *const c_char) -> Rboolean {
        Ok(path_of(rt, rt.heap.encoded_chars(name.c_bytes(), Encoding::Native)).exists().into())
    }
}
