//! GNU R's internals for encodings and wide characters.

use crate::capi::prelude::*;
use crate::heap::Encoding;

entry! {
    /// Whether a string is marked as Latin-1 or as UTF-8.
    leaf fn ENC_KNOWN(chars: SEXP) -> c_int { Ok(matches!(chars.encoding(), Encoding::Latin1 | Encoding::Utf8).into()) }

    leaf fn IS_ASCII(chars: SEXP) -> c_int { Ok(chars.is_ascii().into()) }

    leaf fn IS_UTF8(chars: SEXP) -> c_int { Ok((chars.encoding() == Encoding::Utf8).into()) }

    /// A `CHARSXP` as wide characters, in memory from `R_alloc`.
    steady fn Rf_wtransChar(rt, chars: SEXP) -> *const u32 {
        let letters: Vec<u32> = chars.text().chars().map(u32::from).chain([0]).collect();
        let wide = rt.heap.transient(4 * letters.len()).cast::<u32>();
        // SAFETY: the block was just made with room for them.
        unsafe { Given::new(wide) }.elements_mut(letters.len()).copy_from_slice(&letters);
        Ok(wide)
    }

    /// `mbrtowc` for UTF-8, whatever the process's locale.
    leaf fn Rf_mbrtowc(letter: *mut u32, text: *const c_char, length: usize, _state: *mut c_void) -> usize {
        let bytes: Vec<u8> =
            (0..length.min(4)).map(|at| text.skip(at).load() as u8).take_while(|&byte| byte != 0).collect();
        let Some(chunk) = bytes.utf8_chunks().next() else { return Ok(0) };
        let first = chunk
            .valid()
            .chars()
            .next()
            .ok_or_else(|| error!("invalid multibyte string at '{}'", bytes.escape_ascii()))?;
        letter.store(first.into());
        Ok(first.len_utf8())
    }

    /// `strchr`, which UTF-8 leaves correct for ASCII.
    leaf fn Rf_strchr(text: *const c_char, byte: c_int) -> *mut c_char {
        // SAFETY: the text is a C string.
        Ok(unsafe { libc::strchr(text.raw(), byte) })
    }
}
