//! The PCRE2 library behind a safe interface.

use std::ffi::{CStr, c_int};
use std::ops::Range;
use std::ptr::null_mut;

use pcre2_sys::*;

use crate::guard::Result;

pub use pcre2_sys::{PCRE2_ANCHORED, PCRE2_CASELESS, PCRE2_DOTALL, PCRE2_NO_AUTO_POSSESS, PCRE2_UCP, PCRE2_UTF};

/// A compiled pattern, with the positions of its last match.
pub struct Pcre {
    code: *mut pcre2_code_8,
    data: *mut pcre2_match_data_8,
    utf: bool,
}

type Context = pcre2_match_context_8;

/// The start of `pcre2_callout_block`, which the crate leaves out.
#[repr(C)]
struct Callout {
    _numbers: [u32; 4],
    _pointers_and_sizes: [usize; 5],
    current_position: usize,
}

unsafe extern "C" {
    fn pcre2_set_callout_8(context: *mut Context, callout: *const (), datum: *mut ()) -> c_int;
}

fn describe(code: c_int) -> String {
    let mut buffer = [0u8; 256];
    // SAFETY: the length given is the buffer's.
    unsafe { pcre2_get_error_message_8(code, buffer.as_mut_ptr(), buffer.len()) };
    CStr::from_bytes_until_nul(&buffer).unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether the library was built with Unicode, and with its compiler to machine code.
pub fn abilities() -> [bool; 2] {
    [PCRE2_CONFIG_UNICODE, PCRE2_CONFIG_JIT].map(|what| {
        let mut answer = 0u32;
        // SAFETY: both requests answer with 32 bits.
        unsafe { pcre2_config_8(what, (&raw mut answer).cast()) };
        answer != 0
    })
}

/// Text that a pattern may search: under `PCRE2_UTF` the library trusts it to be valid.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    bytes: &'a [u8],
    valid: bool,
    ascii: bool,
}

impl<'a> Subject<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let ascii = bytes.is_ascii();
        Self { bytes, valid: ascii || str::from_utf8(bytes).is_ok(), ascii }
    }

    pub fn bytes(self) -> &'a [u8] {
        self.bytes
    }

    pub fn is_valid(self) -> bool {
        self.valid
    }

    /// False for an ASCII slice of other text.
    pub fn is_ascii(self) -> bool {
        self.ascii
    }

    fn is_boundary(self, at: usize) -> bool {
        self.bytes.get(at).is_none_or(|byte| byte & 0xc0 != 0x80)
    }

    pub fn slice(self, range: Range<usize>) -> Self {
        let valid = self.valid && self.is_boundary(range.start) && self.is_boundary(range.end);
        Self { bytes: &self.bytes[range], valid, ..self }
    }
}

impl Pcre {
    /// The pattern, or the library's reason for refusing it.
    pub fn compile(pattern: &[u8], flags: u32) -> Result<Self, String> {
        let (mut problem, mut offset) = (0, 0);
        // SAFETY: the pattern's length is given, and the other pointers are to locals.
        let code =
            unsafe { pcre2_compile_8(pattern.as_ptr(), pattern.len(), flags, &mut problem, &mut offset, null_mut()) };
        if code.is_null() {
            return Err(describe(problem));
        }
        // SAFETY: `code` is a compiled pattern.
        let data = unsafe { pcre2_match_data_create_from_pattern_8(code, null_mut()) };
        let mut compiled = Self { code, data, utf: false };
        compiled.utf = compiled.number(PCRE2_INFO_ALLOPTIONS) as u32 & PCRE2_UTF != 0;
        if data.is_null() { Err("out of memory".into()) } else { Ok(compiled) }
    }

    /// Compiles the pattern to machine code where that is possible, which pays off over much text.
    pub fn accelerate(&mut self) {
        // SAFETY: `code` is a compiled pattern. On failure the interpreter is used.
        unsafe { pcre2_jit_compile_8(self.code, PCRE2_JIT_COMPLETE) };
    }

    fn number(&self, what: u32) -> usize {
        let mut value = 0u32;
        // SAFETY: every request made through this function answers with 32 bits.
        unsafe { pcre2_pattern_info_8(self.code, what, (&raw mut value).cast()) };
        value as usize
    }

    pub fn group_count(&self) -> usize {
        self.number(PCRE2_INFO_CAPTURECOUNT)
    }

    /// The name of each group, empty where it has none.
    pub fn group_names(&self) -> Vec<String> {
        let (count, size) = (self.number(PCRE2_INFO_NAMECOUNT), self.number(PCRE2_INFO_NAMEENTRYSIZE));
        let mut names = vec![String::new(); self.group_count()];
        let mut table: *const u8 = std::ptr::null();
        // SAFETY: this request answers with a pointer.
        unsafe { pcre2_pattern_info_8(self.code, PCRE2_INFO_NAMETABLE, (&raw mut table).cast()) };
        for index in 0..count {
            // SAFETY: the table has `count` entries of `size` bytes: a group's number, then its name.
            let entry = unsafe { std::slice::from_raw_parts(table.add(index * size), size) };
            let name = CStr::from_bytes_until_nul(&entry[2..]).unwrap_or_default();
            names[usize::from(u16::from_be_bytes([entry[0], entry[1]])) - 1] = name.to_string_lossy().into_owned();
        }
        names
    }

    fn trust(&self, subject: Subject, from: usize) -> u32 {
        if self.utf && subject.valid && subject.is_boundary(from) { PCRE2_NO_UTF_CHECK } else { 0 }
    }

    fn run(&mut self, subject: Subject, from: usize, options: u32, context: *mut Context) -> Result<bool> {
        let (text, options) = (subject.bytes, options | self.trust(subject, from));
        // SAFETY: the text's length is given, and its check is skipped only if it is valid.
        match unsafe { pcre2_match_8(self.code, text.as_ptr(), text.len(), from, options, self.data, context) } {
            PCRE2_ERROR_JIT_STACKLIMIT => self.run(subject, from, options | PCRE2_NO_JIT, context),
            PCRE2_ERROR_NOMATCH => Ok(false),
            failure @ ..0 => bail!("{}", describe(failure)),
            _ => Ok(true),
        }
    }

    /// Looks for the first match at or after `from`.
    pub fn find(&mut self, subject: Subject, from: usize) -> Result<bool> {
        self.run(subject, from, 0, null_mut())
    }

    /// Looks for the first match. `^` does not match at the start of a text that `is_continued`.
    pub fn find_in_rest(&mut self, subject: Subject, is_continued: bool) -> Result<bool> {
        self.run(subject, 0, if is_continued { PCRE2_NOTBOL } else { 0 }, null_mut())
    }

    /// For a pattern that ends in a callout: tries every way to match, and counts those that reach `end` or beyond.
    /// It stops at two.
    pub fn count_ways(&mut self, subject: Subject, from: usize, is_continued: bool, end: usize) -> Result<usize> {
        extern "C" fn count(callout: &Callout, (end, ways): &mut (usize, usize)) -> c_int {
            const BACKTRACK: c_int = 1;
            *ways += usize::from(callout.current_position >= *end);
            if *ways < 2 { BACKTRACK } else { PCRE2_ERROR_NOMATCH }
        }
        let mut tally = (end, 0);
        // SAFETY: the context is used only in this match, during which the tally lives.
        unsafe {
            let context = pcre2_match_context_create_8(null_mut()).as_mut().ok_or_else(|| error!("out of memory"))?;
            pcre2_set_callout_8(context, count as *const (), (&raw mut tally).cast());
            let outcome = self.run(subject, from, if is_continued { PCRE2_NOTBOL } else { 0 }, context);
            pcre2_match_context_free_8(context);
            outcome.and(Ok(tally.1))
        }
    }

    /// The bytes that a group took in the last match; group 0 is the whole.
    pub fn group(&self, index: usize) -> Option<Range<usize>> {
        // SAFETY: the match data owns that many pairs of offsets.
        let offsets = unsafe {
            let pairs = pcre2_get_ovector_count_8(self.data) as usize;
            std::slice::from_raw_parts(pcre2_get_ovector_pointer_8(self.data), 2 * pairs)
        };
        let (&start, &end) = (offsets.get(2 * index)?, offsets.get(2 * index + 1)?);
        (start != usize::MAX).then_some(start.min(end)..end)
    }
}

impl Drop for Pcre {
    fn drop(&mut self) {
        // SAFETY: both were made in `compile` and are freed once.
        unsafe {
            pcre2_match_data_free_8(self.data);
            pcre2_code_free_8(self.code);
        }
    }
}
