//! Printing and formatting.

mod cells;
mod format;
mod layout;
mod value;

pub use cells::{Align, Settings, pad};
pub use value::print_value;

use super::prelude::*;
use crate::object::number::{ComplexFormat, NumberStyle, RealFormat};

pub const TABLES: &[&[Builtin]] = &[format::TABLE, value::TABLE];

/// `asChar`
#[inline]
pub fn first_as_printed(rt: &Runtime, x: Sexp) -> Sexp {
    let shown = |text: &dyn Fn(&NumberStyle) -> String| {
        let settings = Settings::current(rt);
        rt.heap.chars(&text(&settings.number).replace('.', &settings.decimal_mark))
    };
    match x.ty() {
        Type::Real if !x.is_empty() => shown(&|style| RealFormat::of([x.get(0)], style).text(x.get(0))),
        Type::Complex if !x.is_empty() => shown(&|style| {
            ComplexFormat::of([x.get(0)], style, rt.heap.follows(Change::ComplexPartsApart)).text(x.get(0))
        }),
        Type::Raw => rt.heap.na_string,
        _ => rt.heap.as_chars(x),
    }
}

impl<'h> Settings<'h> {
    /// What the options ask for.
    pub fn current(rt: &'h Runtime) -> Self {
        let number = |name: &str, usual: i32| {
            Some(rt.heap.as_int(rt.options.get(name))).filter(|&value| value != NA_INTEGER).unwrap_or(usual)
        };
        let mark = rt.options.get("OutDec");
        Self {
            heap: &rt.heap,
            number: NumberStyle {
                scipen: number("scipen", 0),
                ..NumberStyle::with_digits(number("digits", 7).clamp(0, 22) as usize)
            },
            decimal_mark: if mark.is_nil() { ".".into() } else { rt.heap.as_chars(mark).text().into_owned() },
            width: number("width", 80).max(10) as usize,
            gap: 1,
            max: number("max.print", 99_999).max(0) as usize,
            quote: true,
            right: false,
            missing: None,
        }
    }

    /// Takes the `digits` argument, unless it is `NULL`.
    fn take_digits(&mut self, args: &Args) -> Result<()> {
        if !args.get("digits")?.is_nil() {
            let digits = args.size("digits").ok().filter(|digits| (1..=22).contains(digits));
            self.number.digits = digits.ok_or_else(|| args.invalid("digits"))?;
        }
        Ok(())
    }
}
