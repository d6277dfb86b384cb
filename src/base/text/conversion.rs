//! One conversion of C's `printf`, such as `%-8.3f`.

use crate::heap::{NA_INTEGER, is_na_real};
use crate::os::numbers::{self, Number};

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

    fn through_c(&self, x: Number, out: &mut Vec<u8>) {
        let flags =
            [(self.left, b'-'), (self.plus, b'+'), (self.space, b' '), (self.zero, b'0'), (self.alternate, b'#')];
        let flags: Vec<u8> = flags.into_iter().filter_map(|(on, flag)| on.then_some(flag)).collect();
        numbers::print(out, &flags, self.width, self.precision, self.letter, x);
    }

    /// Appends `text` padded to the width, which counts bytes as it does in C.
    pub fn pad(&self, text: &[u8], out: &mut Vec<u8>) {
        let padding = std::iter::repeat_n(b' ', self.width.saturating_sub(text.len()));
        if self.width <= text.len() {
            out.extend_from_slice(text);
        } else if self.left {
            out.extend(text.iter().copied().chain(padding));
        } else {
            out.extend(padding.chain(text.iter().copied()));
        }
    }

    pub fn integer(&self, x: i32, out: &mut Vec<u8>) {
        if x == NA_INTEGER {
            return self.pad(b"NA", out);
        }
        let is_plain =
            !(self.plus || self.space || self.zero) && self.precision.is_none() && b"di".contains(&self.letter);
        if is_plain {
            self.pad(itoa::Buffer::new().format(x).as_bytes(), out)
        } else {
            self.through_c(Number::Integer(x), out)
        }
    }

    pub fn real(&self, x: f64, out: &mut Vec<u8>) {
        if x.is_finite() {
            return self.through_c(Number::Real(x), out);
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
