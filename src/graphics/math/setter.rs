//! The font and style that part of a formula is set in, and single runs of characters.

use super::boxes::{Formula, Mark};
use crate::graphics::text::{Charset, Label, SYMBOL_FACE};
use crate::graphics::{Axis, Context, Device, Unit, symbol_font};
use crate::guard::Result;

pub const PLAIN: i32 = 1;
/// How far italics lean for each unit of height.
const SLANT: f64 = 0.15;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Style {
    ScriptScript,
    Script,
    Text,
    Display,
}

#[derive(Clone, Copy)]
pub struct Setter<'a> {
    pub device: &'a Device<'a>,
    base: &'a Context,
    pub face: i32,
    pub style: Style,
    /// A cramped style raises superscripts less.
    pub is_cramped: bool,
    pub magnification: f64,
}

impl<'a> Setter<'a> {
    pub fn new(device: &'a Device<'a>, base: &'a Context) -> Self {
        Self { device, base, face: PLAIN, style: Style::Display, is_cramped: false, magnification: 1.0 }
    }

    pub fn in_face(self, face: i32) -> Self {
        Self { face, ..self }
    }

    pub fn cramped(self) -> Self {
        Self { is_cramped: true, ..self }
    }

    /// For delimiters and large operators.
    pub fn enlarged(self) -> Self {
        Self { magnification: 1.25, ..self }
    }

    pub fn superscript(self) -> Self {
        Self { style: if self.style >= Style::Text { Style::Script } else { Style::ScriptScript }, ..self }
    }

    pub fn subscript(self) -> Self {
        self.superscript().cramped()
    }

    pub fn numerator(self) -> Self {
        if self.style == Style::Display { Self { style: Style::Text, ..self } } else { self.superscript() }
    }

    fn context(self) -> Context {
        let scale = [0.5, 0.7, 1.0, 1.0][self.style as usize];
        Context { face: self.face, cex: self.base.cex * scale * self.magnification, ..*self.base }
    }

    /// The empty box of a character.
    pub fn measure(self, letter: char) -> Result<Formula> {
        let code = match u8::try_from(letter) {
            Ok(byte) if self.face == SYMBOL_FACE && self.device.wants_utf8_symbols() => {
                -(symbol_font::letter(byte) as i32)
            }
            _ => letter as i32,
        };
        let metric = self.device.metric(code, self.context())?;
        let [height, depth, width] = [metric.ascent, metric.descent, metric.width]
            .map(|size| self.device.length_in(Unit::Inches, Axis::Y, size));
        let lean = if matches!(self.face, 3 | 4) { SLANT * height } else { 0.0 };
        Ok(Formula { height, depth, width, lean, is_simple: true, marks: Vec::new() })
    }

    fn marked(self, formula: Formula, bytes: &[u8]) -> Formula {
        let charset = if self.face == SYMBOL_FACE { Charset::Symbol } else { Charset::Utf8 };
        let mark = Mark::Text { bytes: bytes.to_vec(), charset, face: self.face, cex: self.context().cex };
        Formula { marks: vec![([0.0; 2], mark)], ..formula }
    }

    pub fn letter(self, letter: char) -> Result<Formula> {
        Ok(self.marked(self.measure(letter)?, letter.encode_utf8(&mut [0; 4]).as_bytes()))
    }

    /// A character of the Symbol font, by its byte there.
    pub fn symbol(self, byte: u8) -> Result<Formula> {
        let setter = self.in_face(if matches!(byte, b'^' | b'~') { PLAIN } else { SYMBOL_FACE });
        Ok(setter.marked(setter.measure(byte.into())?, &[byte]))
    }

    /// Text that the device sets in one piece, with its kerning.
    pub fn string(self, text: &str) -> Result<Formula> {
        let mut formula = Formula::default();
        for letter in text.chars() {
            formula = formula.then(self.measure(letter)?);
        }
        if text.chars().count() > 1 {
            let charset = if self.face == SYMBOL_FACE { Charset::Symbol } else { Charset::Utf8 };
            let width = self.device.text_width(Label(text.as_bytes(), charset), self.context())?;
            formula.width = self.device.length_in(Unit::Inches, Axis::X, width);
        }
        Ok(self.marked(Formula { is_simple: true, ..formula }, text.as_bytes()))
    }

    /// Bytes of the Symbol font, in one piece.
    pub fn symbols(self, bytes: &[u8]) -> Result<Formula> {
        let row =
            bytes.iter().try_fold(Formula::default(), |row, &byte| self.measure(byte.into()).map(|it| row.then(it)));
        Ok(self.marked(row?, bytes))
    }

    /// A name, letter by letter. Its digits are upright.
    pub fn name(self, text: &str) -> Result<Formula> {
        let mut formula = Formula::default();
        for letter in text.chars() {
            let setter = if letter.is_ascii_digit() { self.in_face(PLAIN) } else { self };
            formula = formula.corrected().then(setter.letter(letter)?);
        }
        Ok(formula)
    }

    pub fn x_height(self) -> Result<f64> {
        Ok(self.measure('x')?.height)
    }

    pub fn capital_height(self) -> Result<f64> {
        Ok(self.measure('X')?.height)
    }

    /// The height of a fraction's rule.
    pub fn axis(self) -> Result<f64> {
        Ok(self.measure('+')?.height / 2.0)
    }

    /// A length in TeX's math units, of which 18 are as wide as an `m`.
    pub fn mu(self, count: f64) -> Result<f64> {
        Ok(self.measure('m')?.width * count / 18.0)
    }

    /// The space around an operator, which scripts do without.
    pub fn spacing(self, count: f64) -> Result<f64> {
        if self.style >= Style::Text { self.mu(count) } else { Ok(0.0) }
    }
}
