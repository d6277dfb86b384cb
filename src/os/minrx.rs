//! The MinRX library behind a safe interface: POSIX's matches and groups, in linear time.
//!
//! Patterns must not name character classes. The library keeps those in a cache that all threads share without a lock.

use std::ffi::c_int;
use std::ops::Range;

use minrx_sys::*;

use crate::guard::Result;

/// The library reads the encoding from the thread's locale, which is the host's to choose.
struct Locale(libc::locale_t);

impl Locale {
    fn new(bytewise: bool) -> Result<Self> {
        let name = if bytewise { c"C" } else { c"C.UTF-8" };
        // SAFETY: the name is a C string.
        let locale = unsafe { libc::newlocale(libc::LC_CTYPE_MASK, name.as_ptr(), std::ptr::null_mut()) };
        if locale.is_null() { bail!("this regular expression needs the locale C.UTF-8") } else { Ok(Self(locale)) }
    }

    fn during(&self, body: impl FnOnce() -> c_int) -> u32 {
        // SAFETY: the locale lives until the earlier one is back; the bodies are single calls of C.
        let earlier = unsafe { libc::uselocale(self.0) };
        let status = body();
        // SAFETY: as above.
        unsafe { libc::uselocale(earlier) };
        status as u32
    }
}

impl Drop for Locale {
    fn drop(&mut self) {
        // SAFETY: it was made in `new`, and no thread is using it.
        unsafe { libc::freelocale(self.0) };
    }
}

/// A compiled pattern, with the positions of its last match.
pub struct Minrx {
    code: minrx_regex_t,
    spans: Vec<minrx_regmatch_t>,
    locale: Locale,
}

impl Minrx {
    pub fn compile(pattern: &[u8], bytewise: bool) -> Result<Self> {
        let flags = minrx_regcomp_flags_t_MINRX_REG_EXTENDED
            | minrx_regcomp_flags_t_MINRX_REG_BRACK_ESCAPE
            | minrx_regcomp_flags_t_MINRX_REG_EXTENSIONS_BSD
            | minrx_regcomp_flags_t_MINRX_REG_EXTENSIONS_GNU
            | minrx_regcomp_flags_t_MINRX_REG_NATIVE1B;
        let code = minrx_regex_t { re_regexp: std::ptr::null_mut(), re_nsub: 0, re_compflags: 0 };
        let mut compiled = Self { code, spans: Vec::new(), locale: Locale::new(bytewise)? };
        // SAFETY: the pattern's length is given.
        let compile =
            || unsafe { minrx_regncomp(&mut compiled.code, pattern.len(), pattern.as_ptr().cast(), flags as c_int) };
        let status = compiled.locale.during(compile);
        if status != minrx_result_t_MINRX_REG_SUCCESS {
            bail!("the regular expression cannot be compiled: MinRX gives error {status}");
        }
        compiled.spans = vec![minrx_regmatch_t { rm_so: -1, rm_eo: -1 }; compiled.code.re_nsub + 1];
        Ok(compiled)
    }

    /// Looks for the leftmost longest match at or after `from`. `^` does not match in a text that `is_continued`.
    pub fn find(&mut self, text: &[u8], from: usize, is_continued: bool) -> Result<bool> {
        self.spans[0].rm_eo = from.min(text.len()) as isize;
        let (count, spans) = (self.spans.len(), self.spans.as_mut_ptr());
        let flags = minrx_regexec_flags_t_MINRX_REG_RESUME
            | if is_continued { minrx_regexec_flags_t_MINRX_REG_NOTBOL } else { 0 };
        // SAFETY: the pattern is compiled, and the text and the spans come with their lengths.
        let run = || unsafe {
            minrx_regnexec(&mut self.code, text.len(), text.as_ptr().cast(), count, spans, flags as c_int)
        };
        let status = self.locale.during(run);
        if status != minrx_result_t_MINRX_REG_SUCCESS && status != minrx_result_t_MINRX_REG_NOMATCH {
            bail!("regular expression failed: out of memory");
        }
        Ok(status == minrx_result_t_MINRX_REG_SUCCESS)
    }

    /// The bytes that a group took in the last match; group 0 is the whole.
    pub fn group(&self, index: usize) -> Option<Range<usize>> {
        let span = self.spans.get(index)?;
        Some(span.rm_so.try_into().ok()?..span.rm_eo.try_into().ok()?)
    }
}

impl Drop for Minrx {
    fn drop(&mut self) {
        // SAFETY: the pattern is compiled or null, and is freed once.
        unsafe { minrx_regfree(&mut self.code) };
    }
}
