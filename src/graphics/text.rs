//! Measuring and placing text.

#![forbid(unsafe_code)]

use super::clip::Region;
use super::{Axis, Context, Device, Metric, Point, Unit, symbol_font};
use crate::guard::Result;
use std::ffi::CString;

pub const SYMBOL_FACE: i32 = 5;

/// What a string's bytes mean. The native encoding is UTF-8.
#[derive(Clone, Copy, PartialEq)]
pub enum Charset {
    Utf8,
    Latin1,
    Symbol,
}

#[derive(Clone, Copy)]
pub struct Label<'a>(pub &'a [u8], pub Charset);

/// A line as the device takes it: in UTF-8, or else in the encoding of the Symbol font.
struct Line {
    text: CString,
    is_utf8: bool,
}

/// `point`, turned about the origin by an angle in degrees and then moved by `origin`.
pub(super) fn turned(origin: Point, [x, y]: Point, angle: f64) -> Point {
    let (sin, cos) = angle.to_radians().sin_cos();
    [origin[0] + x * cos - y * sin, origin[1] + x * sin + y * cos]
}

fn check_family(gc: &Context) -> Result<()> {
    if gc.family.starts_with(b"Hershey") {
        bail!("Hershey fonts are not supported by rsub");
    }
    Ok(())
}

impl Device<'_> {
    fn lines(&self, Label(bytes, charset): Label, gc: &Context) -> Result<Vec<Line>> {
        check_family(gc)?;
        let is_utf8 = self.wants_utf8_symbols() || (gc.face != SYMBOL_FACE && charset != Charset::Symbol);
        let line = |bytes: &[u8]| {
            let recoded = |letter: fn(u8) -> char| bytes.iter().map(|&byte| letter(byte)).collect::<String>().into();
            let bytes: Vec<u8> = match charset {
                Charset::Latin1 if is_utf8 => recoded(char::from),
                Charset::Symbol if is_utf8 => recoded(symbol_font::letter),
                _ => bytes.to_vec(),
            };
            if is_utf8 && str::from_utf8(&bytes).is_err() {
                bail!("invalid multibyte string at '{}'", bytes.escape_ascii());
            }
            Ok(Line { text: CString::new(bytes).map_err(|_| error!("embedded nul in string"))?, is_utf8 })
        };
        bytes.split(|&byte| byte == b'\n').map(line).collect()
    }

    /// A negative `code` is a Unicode code point.
    pub fn metric(&self, code: i32, gc: Context) -> Result<Metric> {
        check_family(&gc)?;
        self.ask_metric(code, gc)
    }

    /// The greatest ascent and descent among a line's characters.
    fn ink(&self, line: &Line, gc: Context) -> Result<(f64, f64)> {
        let sign = if self.has_utf8() || gc.face == SYMBOL_FACE { -1 } else { 1 };
        let codes: Vec<i32> = match line.text.to_str() {
            Ok(text) if line.is_utf8 => {
                text.chars().map(|letter| letter as i32 * if text.is_ascii() { 1 } else { sign }).collect()
            }
            _ => line.text.to_bytes().iter().map(|&byte| byte.into()).collect(),
        };
        let metrics = codes.into_iter().map(|code| self.ask_metric(code, gc)).collect::<Result<Vec<_>>>()?;
        let greatest = |part: fn(&Metric) -> f64| metrics.iter().map(part).reduce(f64::max).unwrap_or(0.0);
        Ok((greatest(|metric| metric.ascent), greatest(|metric| metric.descent)))
    }

    /// The height of a capital, unless the device cannot tell.
    fn capital_height(&self, gc: Context) -> Result<Option<f64>> {
        Ok(Some(self.metric('M' as i32, gc)?).filter(|metric| *metric != Metric::default()).map(|metric| metric.ascent))
    }

    pub fn text_width(&self, label: Label, gc: Context) -> Result<f64> {
        if label.0.is_empty() {
            return Ok(0.0);
        }
        let widen = |widest: f64, line: &Line| Ok(widest.max(self.ask_width(&line.text, line.is_utf8, gc)?));
        self.lines(label, &gc)?.iter().try_fold(0.0, widen)
    }

    /// From the last baseline to the top of a capital on the first.
    pub fn text_height(&self, text: &[u8], gc: Context) -> Result<f64> {
        let breaks = text.iter().filter(|&&byte| byte == b'\n').count() as f64;
        Ok(breaks * self.line_spacing(&gc) + self.capital_height(gc)?.unwrap_or_else(|| self.line_spacing(&gc)))
    }

    /// The ink above and below the last baseline.
    pub fn text_metric(&self, label: Label, gc: Context) -> Result<Metric> {
        let (lines, width) = (self.lines(label, &gc)?, self.text_width(label, gc)?);
        if self.capital_height(gc)?.is_none() {
            return Ok(Metric { ascent: self.text_height(label.0, gc)?, descent: 0.0, width });
        }
        let breaks = lines.len() - 1;
        let ascent = self.ink(&lines[0], gc)?.0.max(0.0) + breaks as f64 * self.line_spacing(&gc);
        Ok(Metric { ascent, descent: self.ink(&lines[breaks], gc)?.1.max(0.0), width })
    }

    /// `anchor` says which fraction of the text's width and height is at `at`. NA centres the ink.
    pub fn text(&self, label: Label, at: Point, anchor: Point, angle: f64, gc: Context) -> Result<()> {
        if label.0.is_empty() {
            return Ok(());
        }
        let lines = self.lines(label, &gc)?;
        let [across, up] = anchor.map(|fraction| if fraction.is_finite() { fraction } else { 0.5 });
        let by_device = match self.can_adjust() {
            2 => across,
            1 => ((2.0 * across + 0.5).floor() / 2.0).clamp(0.0, 1.0),
            _ => 0.0,
        };
        for (index, line) in lines.iter().enumerate() {
            let width = self.length_in(Unit::Inches, Axis::X, self.ask_width(&line.text, line.is_utf8, gc)?);
            let height = self.text_height(b"", gc)?;
            let drop = if anchor[1].is_finite() || lines.len() > 1 {
                up * height
            } else if self.capital_height(gc)?.is_some() {
                let (ascent, descent) = self.ink(line, gc)?;
                (ascent - descent) / 2.0
            } else {
                self.centre_offset() * height
            };
            let rise = ((1.0 - up) * (lines.len() - 1) as f64 - index as f64) * self.line_spacing(&gc);
            let offset = [(by_device - across) * width, self.length_in(Unit::Inches, Axis::Y, rise - drop)];
            let start = turned(self.to_inches(at), offset, angle);
            let (left, top) = (-by_device * width, self.length_in(Unit::Inches, Axis::Y, height));
            let corners = [[left, 0.0], [left + width, 0.0], [left, top], [left + width, top]];
            let bounds = Region::around(&corners.map(|corner| self.at_inches(turned(start, corner, angle))));
            // A device that cannot clip gets only text that fits whole.
            if self.region().contains(bounds) || (self.can_clip() && !self.region().misses(bounds)) {
                self.put_text(&line.text, line.is_utf8, self.at_inches(start), angle, by_device, gc)?;
            }
        }
        Ok(())
    }
}
