//! Deparsing vectors.

use super::{Control, Deparser};
use crate::heap::{NA_INTEGER, Sexp, Type, is_na_real};
use crate::object::Atom;
use crate::object::number::{
    NumberStyle, RealFormat, complex_to_text, hexadecimal_text, logical_text, parse_real, real_to_text,
};
use crate::release::Change;
use crate::syntax::quote::escaped_chars;

fn is_missing(atom: Atom) -> bool {
    match atom {
        Atom::Logical(x) | Atom::Integer(x) => x == NA_INTEGER,
        Atom::Real(x) => is_na_real(x),
        Atom::Complex(z) => is_na_real(z.r) && is_na_real(z.i),
        Atom::String(text) => text.is_na_string(),
        Atom::Raw(_) => false,
    }
}

impl Deparser<'_> {
    /// The ends of a vector that can be written as `from:to`.
    pub(super) fn as_range(&self, x: Sexp) -> Option<(i32, i32)> {
        let last = x.len().checked_sub(1).filter(|&last| last > 0)?;
        let whole = |index| match x.ty() {
            Type::Integer => Some(x.get::<i32>(index)).filter(|&value| value != NA_INTEGER),
            _ => None,
        };
        let (from, to) = (whole(0)?, whole(last)?);
        let step = if to > from { 1 } else { -1 };
        (1..=last)
            .all(|index| whole(index).map(i64::from) == Some(i64::from(from) + step * index as i64))
            .then_some((from, to))
    }

    /// Whether `c(name = value)` gives the names back faithfully.
    pub(super) fn shows_names_inline(&self, x: Sexp) -> bool {
        let names = x.names();
        if names.ty() != Type::String || names.len() != x.len() {
            return false;
        }
        let swallowed = |name: &Sexp| x.ty().is_atomic() && matches!(&*name.bytes(), b"recursive" | b"use.names");
        (self.wants(Control::NICE_NAMES) || x.ty().is_list() && self.wants(Control::SHOW_ATTRIBUTES))
            && !names.elts().iter().any(|name| name.is_na_string() || swallowed(name))
            && names.elts().iter().any(|name| !name.is_empty())
            && self.as_range(x).is_none()
            && (x.rank() != 1 || self.wants(Control::NICE_NAMES))
    }

    fn element_name(&mut self, x: Sexp, index: usize) {
        let name = x.names().elt(index);
        if !name.is_empty() {
            self.label(&name.text());
        }
    }

    pub(super) fn elements(&mut self, x: Sexp, named: bool) {
        let base = self.indent;
        for (index, &element) in x.elts().iter().enumerate() {
            self.put(if index > 0 { ", " } else { "" });
            self.wrap(base);
            if named {
                self.element_name(x, index);
            }
            self.value(element);
        }
        self.indent = base;
    }

    pub(super) fn atoms(&mut self, x: Sexp, named: bool) {
        let (length, ty) = (x.len(), x.ty());
        if length == 0 {
            return self.put(&format!("{}(0)", if ty == Type::Real { "numeric" } else { ty.name() }));
        }
        if let Some((from, to)) = self.as_range(x) {
            return self.put(&format!("{from}:{to}"));
        }
        // A plain NA takes its type from its neighbours, if it has any.
        let keeps_type = self.wants(Control::KEEP_NA) || ty == Type::Integer && self.wants(Control::KEEP_INTEGER);
        let is_typed = keeps_type && (0..length).all(|index| is_missing(Atom::at(x, index)));
        // S has no suffix for integers, and only one NA.
        let conversion = match ty {
            _ if !self.wants(Control::S_COMPATIBLE) => None,
            Type::Integer if self.wants(Control::KEEP_INTEGER) => Some(ty),
            Type::Integer | Type::Real | Type::Complex | Type::String if is_typed => Some(ty),
            _ => None,
        };
        let conversion = conversion.or((ty == Type::Raw).then_some(ty));
        let missing = match ty {
            _ if !is_typed || conversion.is_some() => "NA",
            Type::Integer => "NA_integer_",
            Type::Real => "NA_real_",
            Type::Complex => "NA_complex_",
            Type::String => "NA_character_",
            _ => "NA",
        };
        let combined = length > 1 || named;
        self.put(&conversion.map(|ty| format!("as.{}(", ty.name())).unwrap_or_default());
        self.put(if combined { "c(" } else { "" });
        for index in 0..length {
            if named {
                self.element_name(x, index);
            }
            let atom = Atom::at(x, index);
            self.put(&if is_missing(atom) { missing.to_owned() } else { self.literal(atom) });
            self.put(if index + 1 < length { ", " } else { "" });
            if length > 1 && self.is_full() {
                self.newline();
            }
        }
        self.put(&")".repeat(usize::from(combined) + usize::from(conversion.is_some())));
    }

    fn literal(&self, atom: Atom) -> String {
        let mut text = String::new();
        match atom {
            Atom::Logical(x) => text.push_str(logical_text(x)),
            Atom::Integer(x) if self.wants(Control::S_COMPATIBLE) => text = x.to_string(),
            Atom::Integer(x) => text = format!("{x}{}", if self.wants(Control::KEEP_INTEGER) { "L" } else { "" }),
            Atom::Real(x) => {
                text = self.real(x);
                let looks_whole = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
                text.extend(
                    (looks_whole && self.wants(Control::S_COMPATIBLE) && self.wants(Control::KEEP_INTEGER))
                        .then_some('.'),
                );
            }
            Atom::Complex(z) if z.r.is_nan() || !z.i.is_finite() => {
                text = format!("complex(real={}, imaginary={})", self.real(z.r), self.real(z.i));
            }
            Atom::Complex(z) if self.wants(Control::HEX_NUMERIC | Control::DIGITS_17) => {
                text = format!("{}{}{}i", self.real(z.r), if z.i < 0.0 { '-' } else { '+' }, self.real(z.i.abs()));
            }
            Atom::Complex(z) => complex_to_text(z, self.h.follows(Change::ComplexPartsApart), &mut text),
            Atom::String(chars) => text = escaped_chars(chars, Some('"')),
            Atom::Raw(byte) => text = format!("0x{byte:02x}"),
        }
        text
    }

    fn real(&self, x: f64) -> String {
        let mut text = String::new();
        real_to_text(x, 0, &mut text);
        if self.wants(Control::HEX_NUMERIC) && x.is_normal() && x != x.floor() {
            hexadecimal_text(x)
        } else if self.wants(Control::DIGITS_17) && x == x.floor() && x.abs() <= 1e15 {
            x.to_string()
        } else if self.wants(Control::DIGITS_17)
            && x.is_finite()
            && (x != x.floor() || parse_real(text.as_bytes()) != Some(x))
        {
            RealFormat::of([x], &NumberStyle::with_digits(17)).text(x)
        } else {
            text
        }
    }
}
