//! `R_ext/Riconv.h`.

use super::prelude::*;
use crate::os::iconv::system_name;

entry! {
    /// As `iconv_open`. The empty name is the native encoding, UTF-8.
    leaf fn Riconv_open(to: *const c_char, from: *const c_char) -> *mut c_void {
        let [to, from] = [to, from].map(|name| system_name(&name.c_text()).unwrap_or_default());
        // SAFETY: both names are C strings.
        Ok(unsafe { libc::iconv_open(to.as_ptr(), from.as_ptr()) })
    }

    /// As `iconv`.
    leaf fn Riconv(
        converter: *mut c_void,
        input: *mut *const c_char,
        unread: *mut usize,
        output: *mut *mut c_char,
        room: *mut usize,
    ) -> usize {
        // SAFETY: the export's contract is that of `iconv`.
        Ok(unsafe { libc::iconv(converter, input.raw().cast(), unread, output.raw(), room) })
    }

    /// As `iconv_close`.
    leaf fn Riconv_close(converter: *mut c_void) -> c_int {
        // SAFETY: the export's contract is that of `iconv_close`.
        Ok(if converter as isize == -1 { -1 } else { unsafe { libc::iconv_close(converter) } })
    }
}
