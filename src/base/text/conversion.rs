//! One conversion of C's `printf`, such as `%-8.3f`.

use std::ffi::{CString, c_int};

use crate::heap::{NA_INTEGER, is_na_real};

#[derive(Clone, Copy, Default)]
pub struct Conversion {
    pub left: bool,
    pub plus: bool,
    pub space: bool,
    pub zero: bool,
    pub alternate: bool,
    pub width: usize,
    pub precision: Option<usize>,
    pub letter: u8,
}

impl Conversion {
    /// Takes `byte` as a flag, if it is one.
    pub fn add_flag(&mut self, byte: u8) -> bool {
        match byte {
            b'-' => self.left = true,
            b'+' => self.plus = true,
            b' ' => self.space = true,
            b'0' => self.zero = true,
            b'#' => self.alternate = true,
            _ => return false,
        }
        true
    }

    /// The C format, which takes the width and the precision as arguments.
    fn c_format(&self) -> CString {
        let flags =
            [(self.left, b'-'), (self.plus, b'+'), (self.space, b' '), (self.zero, b'0'), (self.alternate, b'#')];
        let flags = flags.into_iter().filter_map(|(on, flag)| on.then_some(flag));
        CString::new([b'%'].into_iter().chain(flags).chain([b'*', b'.', b'*', self.letter]).collect::<Vec<_>>())
            .unwrap_or_default()
    }

    fn through_c(&self, out: &mut Vec<u8>, print: impl Fn(&mut [u8], &CString, c_int, c_int) -> c_int) {
        let (start, precision) = (out.len(), self.precision.map_or(-1, |digits| digits as c_int));
        // The largest double has 309 digits before its point.
        out.resize(start + 330 + self.width + self.precision.unwrap_or(0), 0);
        let length = print(&mut out[start..], &self.c_format(), self.width as c_int, precision);
        out.truncate(start + length.max(0) as usize);
    }

    /// Appends `text` padded to the width, which counts bytes as it does in C.
    pub fn pad(&self, text: &[u8], out: &mut Vec<u8>) {
        let padding = std::iter::repeat_n(b' ', self.width.saturating_sub(text.len()));
        if self.left {
            out.extend(text.iter().copied().chain(padding));
        } else {
            out.extend(padding.chain(text.iter().copied()));
        }
    }

    pub fn integer(&self, x: i32, out: &mut Vec<u8>) {
        assert!(b"dioxX".contains(&self.letter));
        if x == NA_INTEGER {
            return self.pad(b"NA", out);
        }
        self.through_c(out, |buffer, format, width, precision| {
            // SAFETY: the format takes two ints and an int, and the buffer's length is given.
            unsafe { libc::snprintf(buffer.as_mut_ptr().cast(), buffer.len(), format.as_ptr(), width, precision, x) }
        });
    }

    pub fn real(&self, x: f64, out: &mut Vec<u8>) {
        assert!(b"feEgGaA".contains(&self.letter));
        if x.is_finite() {
            return self.through_c(out, |buffer, format, width, precision| {
                // SAFETY: the format takes two ints and a double, and the buffer's length is given.
                unsafe {
                    libc::snprintf(buffer.as_mut_ptr().cast(), buffer.len(), format.as_ptr(), width, precision, x)
                }
            });
        }
        let text = match x {
            _ if is_na_real(x) => " NA",
            _ if x.is_nan() => " NaN",
            ..0.0 => "-Inf",
            _ if self.plus => "+Inf",
            _ => " Inf",
        };
        let text = if self.space { text } else { text.trim_start() };
        self.pad(text.as_bytes(), out);
    }
}
