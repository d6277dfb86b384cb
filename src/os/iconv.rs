//! Conversion between encodings, through the C library.

use std::ffi::CString;

pub struct Converter(libc::iconv_t);

/// The C library's name for one of R's encoding names. rsub's native encoding is UTF-8.
pub fn system_name(name: &str) -> Option<CString> {
    CString::new(match name {
        "" | "native.enc" | "UTF-8-BOM" => "UTF-8",
        other => other,
    })
    .ok()
}

/// Gives this thread a UTF-8 locale until it is dropped. Transliteration takes its tables from there.
pub struct Utf8Locale {
    previous: libc::locale_t,
}

impl Utf8Locale {
    pub fn enter() -> Option<Self> {
        // SAFETY: the name is a C string, and only a locale that was made is used.
        unsafe {
            let locale = libc::newlocale(libc::LC_CTYPE_MASK, c"C.UTF-8".as_ptr(), std::ptr::null_mut());
            (!locale.is_null()).then(|| Self { previous: libc::uselocale(locale) })
        }
    }
}

impl Drop for Utf8Locale {
    fn drop(&mut self) {
        // SAFETY: the locale that is given back is the one that `enter` made.
        unsafe { libc::freelocale(libc::uselocale(self.previous)) };
    }
}

impl Converter {
    pub fn new(from: &str, to: &str) -> Option<Self> {
        // SAFETY: both names are C strings.
        let handle = unsafe { libc::iconv_open(system_name(to)?.as_ptr(), system_name(from)?.as_ptr()) };
        (handle as isize != -1).then(|| Self(handle))
    }

    /// Converts `input`. `substitute` is given the rest of the input wherever it cannot be converted, and answers
    /// with a replacement and the count of bytes that it stands for, or `None` to give up.
    pub fn convert(
        &mut self,
        mut input: &[u8],
        substitute: impl Fn(&[u8]) -> Option<(Vec<u8>, usize)>,
    ) -> Option<Vec<u8>> {
        let (mut out, mut chunk) = (Vec::with_capacity(input.len()), [0u8; 1024]);
        loop {
            let finishing = input.is_empty();
            let (mut source, mut unread) = (input.as_ptr().cast_mut().cast(), input.len());
            let (mut target, mut room) = (chunk.as_mut_ptr().cast(), chunk.len());
            // A null source writes the sequence that ends any shift state.
            let source = if finishing { std::ptr::null_mut() } else { &raw mut source };
            // SAFETY: each pointer comes with its buffer's length, and the input is only read.
            let status = unsafe { libc::iconv(self.0, source, &mut unread, &mut target, &mut room) };
            let stuck = status == usize::MAX && std::io::Error::last_os_error().raw_os_error() != Some(libc::E2BIG);
            out.extend(&chunk[..chunk.len() - room]);
            input = &input[input.len() - unread..];
            if finishing {
                return Some(out);
            }
            if stuck && !input.is_empty() {
                let (replacement, length) = substitute(input)?;
                out.extend(replacement);
                input = &input[length..];
            }
        }
    }
}

impl Drop for Converter {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is closed once.
        unsafe { libc::iconv_close(self.0) };
    }
}
