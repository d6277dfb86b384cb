//! One conversion of C's `printf`, such as `%-8.3f`.

use crate::heap::{NA_INTEGER, is_na_real};
use crate::object::number::FixedText;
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
        let padding = self.width.saturating_sub(text.len());
        let (before, after) = if self.left { (0, padding) } else { (padding, 0) };
        out.resize(out.len() + before, b' ');
        out.extend_from_slice(text);
        out.resize(out.len() + after, b' ');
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
        let is_plain = self.letter == b'f' && !(self.plus || self.space || self.zero || self.alternate);
        if let Some(text) = is_plain.then(|| FixedText::of(x, self.precision.unwrap_or(6))).flatten() {
            return self.pad(text.as_bytes(), out);
        } else if x.is_finite() {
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

#[test]
fn fixed_notation_is_that_of_c() {
    let mut random = crate::numeric::random::Generator::seeded(1);
    for round in 0..20_000 {
        let spread = (random.uniform() - 0.5) * 10f64.powi(round % 30 - 12);
        let x = if round % 2 == 0 { spread } else { (spread * 64.0).round() / 64.0 };
        let conversion = Conversion { letter: b'f', precision: Some(round as usize % 23), ..Conversion::default() };
        let (mut own, mut of_c) = (Vec::new(), Vec::new());
        conversion.real(x, &mut own);
        conversion.through_c(Number::Real(x), &mut of_c);
        assert_eq!(own, of_c, "{x:e}");
    }
}
