//! Converting single elements between the atomic types.

use super::number;
use crate::heap::{Complex, Element, Heap, NA_COMPLEX, NA_INTEGER, NA_REAL, QueuedWarning, Sexp, Type, is_na_real};
use crate::release::Change;
use std::fmt::Write;

/// What a run of conversions lost, so that each kind is reported once.
#[derive(Default)]
pub struct Losses {
    not_a_number: bool,
    integer_range: bool,
    imaginary_part: bool,
    raw_range: bool,
}

impl Losses {
    #[inline]
    pub fn report(self, h: &Heap) {
        let warnings = [
            (self.not_a_number, "NAs introduced by coercion"),
            (self.integer_range, "NAs introduced by coercion to integer range"),
            (self.imaginary_part, "imaginary parts discarded in coercion"),
            (self.raw_range, "out-of-range values treated as 0 in coercion to raw"),
        ];
        for (_, message) in warnings.into_iter().filter(|warning| warning.0) {
            h.queue(QueuedWarning { message: message.into(), is_of_coercion: true });
        }
    }
}

/// One element of an atomic vector.
#[derive(Clone, Copy)]
pub enum Atom {
    Logical(i32),
    Integer(i32),
    Real(f64),
    Complex(Complex),
    /// A `CHARSXP`.
    String(Sexp),
    Raw(u8),
}

#[inline]
pub fn real_from_int(value: i32) -> f64 {
    if value == NA_INTEGER { NA_REAL } else { value.into() }
}

/// Reads a string as a number. Blank and missing strings are `NA` with no warning.
fn parsed<T>(string: Sexp, parse: fn(&[u8]) -> Option<T>, na: T, losses: &mut Losses) -> T {
    let bytes = string.bytes();
    let text = bytes.trim_ascii();
    if string.is_na_string() || text.is_empty() {
        return na;
    }
    // The text "NA" is not the missing string, and is no number either.
    parse(&bytes).filter(|_| text != b"NA").unwrap_or_else(|| {
        losses.not_a_number = true;
        na
    })
}

impl Atom {
    /// Element `index` of an atomic vector.
    #[inline]
    pub fn at(x: Sexp, index: usize) -> Self {
        match x.ty() {
            Type::Logical => Self::Logical(x.get(index)),
            Type::Integer => Self::Integer(x.get(index)),
            Type::Complex => Self::Complex(x.get(index)),
            Type::String => Self::String(x.get(index)),
            Type::Raw => Self::Raw(x.get(index)),
            _ => Self::Real(x.get(index)),
        }
    }

    /// The first element of an atomic vector, or a `CHARSXP` itself.
    #[inline]
    pub fn first(x: Sexp) -> Option<Self> {
        if x.ty().is_atomic() && !x.is_empty() {
            Some(Self::at(x, 0))
        } else {
            (x.ty() == Type::Char).then_some(Self::String(x))
        }
    }

    #[inline]
    pub fn logical(self) -> i32 {
        match self {
            Self::Logical(NA_INTEGER) | Self::Integer(NA_INTEGER) => NA_INTEGER,
            Self::Logical(value) | Self::Integer(value) => (value != 0).into(),
            Self::Real(value) if value.is_nan() => NA_INTEGER,
            Self::Real(value) => (value != 0.0).into(),
            Self::Complex(value) if value.is_nan() => NA_INTEGER,
            Self::Complex(value) => (value.r != 0.0 || value.i != 0.0).into(),
            Self::Raw(value) => (value != 0).into(),
            Self::String(string) => match &*string.bytes() {
                b"T" | b"True" | b"TRUE" | b"true" => 1,
                b"F" | b"False" | b"FALSE" | b"false" => 0,
                _ => NA_INTEGER,
            },
        }
    }

    #[inline]
    pub fn integer(self, losses: &mut Losses) -> i32 {
        match self {
            Self::Logical(value) | Self::Integer(value) => value,
            _ => match self.real(losses) {
                value if value.abs() < 2_147_483_648.0 => value as i32,
                value => {
                    losses.integer_range |= !value.is_nan();
                    NA_INTEGER
                }
            },
        }
    }

    #[inline]
    pub fn real(self, losses: &mut Losses) -> f64 {
        match self {
            Self::Logical(value) | Self::Integer(value) => real_from_int(value),
            Self::Real(value) => value,
            Self::Complex(value) if value.r.is_nan() => value.r,
            Self::Complex(value) if value.i.is_nan() => NA_REAL,
            Self::Complex(value) => {
                losses.imaginary_part |= value.i != 0.0;
                value.r
            }
            Self::Raw(value) => value.into(),
            Self::String(string) => parsed(string, number::parse_real, NA_REAL, losses),
        }
    }

    pub fn complex(self, losses: &mut Losses) -> Complex {
        match self {
            Self::Complex(value) => value,
            Self::String(string) => parsed(string, number::parse_complex, NA_COMPLEX, losses),
            Self::Logical(NA_INTEGER) | Self::Integer(NA_INTEGER) => NA_COMPLEX,
            _ => Complex::new(self.real(losses), 0.0),
        }
    }

    pub fn raw(self, losses: &mut Losses) -> u8 {
        u8::try_from(self.integer(losses)).unwrap_or_else(|_| {
            losses.raw_range = true;
            0
        })
    }

    /// As a `CHARSXP`. `buffer` is scratch space, to be reused between calls.
    pub fn chars(self, h: &Heap, buffer: &mut String) -> Sexp {
        self.chars_or_text(h, buffer).unwrap_or_else(|| h.chars(buffer))
    }

    /// A `CHARSXP` that exists already, or else `None` with the text in `buffer`.
    pub(super) fn chars_or_text(self, h: &Heap, buffer: &mut String) -> Option<Sexp> {
        buffer.clear();
        let (scipen, mark) = h.number_options.get();
        match self {
            Self::String(string) => return Some(string),
            Self::Logical(NA_INTEGER) | Self::Integer(NA_INTEGER) => return Some(h.na_string),
            Self::Real(value) if is_na_real(value) => return Some(h.na_string),
            Self::Complex(value) if value.is_na() => return Some(h.na_string),
            Self::Logical(value) => buffer.push_str(if value == 0 { "FALSE" } else { "TRUE" }),
            Self::Integer(value) => buffer.push_str(itoa::Buffer::new().format(value)),
            Self::Real(value) => number::real_to_text(value, scipen, buffer),
            Self::Complex(value) => number::complex_to_text(value, h.follows(Change::ComplexPartsApart), buffer),
            Self::Raw(value) => _ = write!(buffer, "{value:02x}"),
        }
        if mark != '.' {
            *buffer = buffer.replace('.', mark.encode_utf8(&mut [0; 4]));
        }
        None
    }
}

#[inline(always)]
fn plain_first<T: Element>(x: Sexp, ty: Type) -> Option<T> {
    if x.is_plain(ty) { x.slice().first().copied() } else { None }
}

/// `asLogical` and its kin: the first element converted, or `NA`.
impl Heap {
    #[inline(never)]
    fn first_as<T>(&self, x: Sexp, convert: impl FnOnce(Atom, &mut Losses) -> T, na: T) -> T {
        let mut losses = Losses::default();
        let value = Atom::first(x).map_or(na, |atom| convert(atom, &mut losses));
        if !matches!(x.ty(), Type::Logical | Type::Integer) {
            losses.report(self);
        }
        value
    }

    #[inline]
    pub fn as_logical(&self, x: Sexp) -> i32 {
        plain_first(x, Type::Logical).map(Atom::Logical).or_else(|| Atom::first(x)).map_or(NA_INTEGER, Atom::logical)
    }

    #[inline]
    pub fn as_int(&self, x: Sexp) -> i32 {
        plain_first(x, Type::Integer).unwrap_or_else(|| self.first_as(x, Atom::integer, NA_INTEGER))
    }

    #[inline]
    pub fn as_real(&self, x: Sexp) -> f64 {
        plain_first(x, Type::Real).unwrap_or_else(|| self.first_as(x, Atom::real, NA_REAL))
    }

    pub fn as_complex(&self, x: Sexp) -> Complex {
        self.first_as(x, Atom::complex, NA_COMPLEX)
    }

    /// `asChar`, which also gives a symbol's name.
    #[inline]
    pub fn as_chars(&self, x: Sexp) -> Sexp {
        match plain_first(x, Type::String).map(Atom::String).or_else(|| Atom::first(x)) {
            Some(Atom::String(string)) => string,
            Some(atom) => atom.chars(self, &mut String::new()),
            None if x.ty() == Type::Symbol => x.printname(),
            None => self.na_string,
        }
    }
}
