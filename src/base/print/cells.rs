//! The elements of an atomic vector as text with a common layout, and the settings that decide it.

use std::ops::Range;

use crate::heap::{Complex, Heap, NA_INTEGER, Sexp, Type, is_na_real};
use crate::object::number::{ComplexFormat, NumberStyle, RealFormat, logical_text};
use crate::release::Change;
use crate::syntax::{display_width, escaped_chars};

#[derive(Clone)]
pub struct Settings<'h> {
    /// Knows the release to follow, which is found only for the few values whose layout depends on it.
    pub heap: &'h Heap,
    pub number: NumberStyle,
    pub decimal_mark: String,
    /// The columns in a line.
    pub width: usize,
    /// The blanks between columns.
    pub gap: usize,
    /// The most elements to show.
    pub max: usize,
    pub quote: bool,
    /// Whether strings are aligned on the right.
    pub right: bool,
    /// What stands for `NA`, if not the usual.
    pub missing: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Left,
    Right,
    Centre,
}

/// Appends `text` with the blanks that bring it to `width` columns.
pub fn pad(text: &str, width: usize, align: Align, out: &mut String) {
    let blanks = width.saturating_sub(display_width(text));
    if blanks > 1 << 16 {
        Heap::with_current(|heap| heap.map_or(Ok(()), |h| h.afford(out.len() + blanks)))
            .unwrap_or_else(|error| error.raise());
    }
    let before = match align {
        Align::Left => 0,
        Align::Right => blanks,
        Align::Centre => blanks / 2,
    };
    out.extend(std::iter::repeat_n(' ', before));
    out.push_str(text);
    out.extend(std::iter::repeat_n(' ', blanks - before));
}

pub fn widest(texts: &[String]) -> usize {
    texts.iter().map(|text| display_width(text)).max().unwrap_or(0)
}

/// Names as they are shown beside values.
pub fn labels(names: Sexp, missing: Option<&str>) -> Vec<String> {
    names
        .elts()
        .iter()
        .map(|&name| if name.is_na_string() { missing.unwrap_or("<NA>").into() } else { escaped_chars(name, None) })
        .collect()
}

/// Unpadded texts, and the width that they share.
pub struct Cells {
    pub texts: Vec<String>,
    pub width: usize,
}

impl Settings<'_> {
    /// The elements of `x` in `range`.
    pub fn cells(&self, x: Sexp, range: Range<usize>) -> Cells {
        let missing =
            self.missing.as_deref().unwrap_or(if x.ty() == Type::String && !self.quote { "<NA>" } else { "NA" });
        let style = NumberStyle { na_width: display_width(missing), ..self.number };
        let marked = |text: String| if self.decimal_mark == "." { text } else { text.replace('.', &self.decimal_mark) };
        let mut width = 0;
        let texts: Vec<Option<String>> = match x.ty() {
            Type::Logical => {
                x.ints()[range].iter().map(|&x| (x != NA_INTEGER).then(|| logical_text(x).into())).collect()
            }
            Type::Integer => x.ints()[range].iter().map(|&x| (x != NA_INTEGER).then(|| x.to_string())).collect(),
            Type::Real => {
                let format = RealFormat::of(x.reals()[range.clone()].iter().copied(), &style);
                width = format.width - usize::from(self.decimal_mark.is_empty() && format.decimals > 0);
                x.reals()[range].iter().map(|&x| (!is_na_real(x)).then(|| marked(format.text(x)))).collect()
            }
            Type::Complex => {
                let format = self.complex_format(&x.complexes()[range.clone()], &style);
                width = format.width();
                x.complexes()[range].iter().map(|&z| (!z.is_na()).then(|| marked(format.text(z)))).collect()
            }
            Type::Raw => x.bytes()[range].iter().map(|byte| Some(format!("{byte:02x}"))).collect(),
            _ => {
                let quote = self.quote.then_some('"');
                x.elts()[range]
                    .iter()
                    .map(|&chars| (!chars.is_na_string()).then(|| escaped_chars(chars, quote)))
                    .collect()
            }
        };
        let texts: Vec<String> = texts.into_iter().map(|text| text.unwrap_or_else(|| missing.to_owned())).collect();
        Cells { width: width.max(widest(&texts)), texts }
    }

    pub fn complex_format(&self, values: &[Complex], style: &NumberStyle) -> ComplexFormat {
        ComplexFormat::of(values.iter().copied(), style, self.heap.follows(Change::ComplexPartsApart))
    }

    pub fn alignment(&self, x: Sexp) -> Align {
        if x.ty() == Type::String && !self.right { Align::Left } else { Align::Right }
    }
}
