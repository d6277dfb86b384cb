//! The arguments of `.C` and `.Fortran`: copied out to plain C data, and back again after the call.

use crate::guard::Result;
use crate::heap::{Flag, Heap, NA_INTEGER, Sexp, Type};
use std::ffi::{CStr, c_char};

/// The registered type of an argument made by `as.single`.
pub const SINGLE: u32 = 302;
/// A Fortran routine may take its string to be this long.
const FORTRAN_STRING: usize = 255;
/// Routines write short messages over an empty string.
const EMPTY_STRING_ROOM: usize = 128;

#[derive(Clone, Copy)]
pub struct Rules {
    pub is_fortran: bool,
    pub allows_na: bool,
}

/// One argument while the routine has it.
pub struct Argument {
    /// The object to return, or to take its attributes from.
    value: Sexp,
    /// What the routine is given.
    pub word: usize,
}

fn is_single(h: &Heap, x: Sexp) -> bool {
    x.has_attributes() && h.as_logical(x.attr("Csingle")) == 1
}

pub fn has_type(h: &Heap, x: Sexp, registered: u32) -> bool {
    registered == Type::Any as u32 || registered == x.ty() as u32 || (registered == SINGLE && is_single(h, x))
}

impl Argument {
    /// `position` counts from 1. `is_repeated` says that the same object is also another argument.
    pub fn new(h: &Heap, x: Sexp, position: usize, is_repeated: bool, rules: Rules) -> Result<Self> {
        if !rules.allows_na {
            refuse_missing(x, position)?;
        }
        let lent = |value: Sexp, data: *const u8| Ok(Self { value, word: data.addr() });
        match x.ty() {
            Type::Real if is_single(h, x) => {
                let singles = h.ints(x.reals().iter().map(|&value| (value as f32).to_bits() as i32));
                lent(x, singles.plain_data())
            }
            Type::Logical | Type::Integer | Type::Real | Type::Complex | Type::Raw => {
                let is_spare = x.references() == 0 && !is_repeated && !x.flag(Flag::ALTREP) && h.placer().is_none();
                let own = if is_spare { x } else { h.copy_attributes(x, plain_copy(h, x)) };
                lent(own, own.plain_data())
            }
            Type::String if rules.is_fortran => {
                h.warn(match x.len() {
                    0 => bail!("zero-length char vector passed to .Fortran (arg {position})"),
                    1 => "passing a char vector to .Fortran is not portable",
                    _ => "only the first string in a char vector used in .Fortran",
                });
                lent(x, buffer(h, x.elt(0), FORTRAN_STRING))
            }
            Type::String => {
                let room = |text: Sexp| if text.is_empty() { EMPTY_STRING_ROOM } else { 0 };
                let pointers = x.elts().into_iter().flat_map(|text| buffer(h, text, room(text)).addr().to_ne_bytes());
                lent(x, h.raw(&pointers.collect::<Vec<_>>()).plain_data())
            }
            Type::Nil => bail!("invalid mode (NULL) to pass to C or Fortran (arg {position})"),
            ty if rules.is_fortran => bail!("invalid mode ('{ty}') to pass to .Fortran (arg {position})"),
            Type::List => lent(x, h.list(x.elts()).plain_data()),
            ty => {
                if !ty.is_function() && ty != Type::Environment {
                    h.warn(format!("passing an object of type '{ty}' to .C (arg {position}) is deprecated"));
                }
                Ok(Self { value: x, word: x.address() })
            }
        }
    }

    /// The argument as the routine has left it.
    pub fn finish(&self, h: &Heap, rules: Rules) -> Sexp {
        let x = self.value;
        let chars = |text: *const c_char| {
            // SAFETY: the routine was given C strings, and may replace them only by others.
            h.encoded_chars(unsafe { CStr::from_ptr(text) }.to_bytes(), crate::heap::Encoding::Native)
        };
        let fresh = match x.ty() {
            Type::Logical => {
                x.ints_mut()
                    .iter_mut()
                    .filter(|value| **value != NA_INTEGER)
                    .for_each(|value| *value = i32::from(*value != 0));
                return x;
            }
            Type::Real if is_single(h, x) => h.reals(self.lent::<f32>().iter().map(|&value| f64::from(value))),
            Type::String if rules.is_fortran => return h.string_of(chars(self.word as *const c_char)),
            Type::String => h.strings_of(self.lent().iter().map(|&text| chars(text))),
            _ => return x,
        };
        h.copy_attributes(x, fresh)
    }

    fn lent<T>(&self) -> &[T] {
        // SAFETY: `new` made an array of this length, of the type that `finish` asks for, and it is still held.
        unsafe { std::slice::from_raw_parts(self.word as *const T, self.value.len()) }
    }
}

fn refuse_missing(x: Sexp, position: usize) -> Result<()> {
    let kind = match x.ty() {
        Type::Logical | Type::Integer if x.ints().contains(&NA_INTEGER) => "NAs",
        Type::Real if !x.reals().iter().fold(true, |all, value| all & value.is_finite()) => "NA/NaN/Inf",
        Type::Complex if x.complexes().iter().any(|z| !z.r.is_finite() || !z.i.is_finite()) => "complex NA/NaN/Inf",
        _ => return Ok(()),
    };
    bail!("{kind} in foreign function call (arg {position})")
}

fn plain_copy(h: &Heap, x: Sexp) -> Sexp {
    let copy = h.unfilled_vector(x.ty(), x.len());
    h.copy_elements(copy, 0, x, 0, x.len());
    copy
}

/// A writable, terminated copy of a string, with room for at least `room` bytes.
fn buffer(h: &Heap, text: Sexp, room: usize) -> *const u8 {
    let bytes = text.utf8_bytes();
    let copy = h.vector(Type::Raw, bytes.len().max(room) + 1);
    copy.bytes_mut()[..bytes.len()].copy_from_slice(&bytes);
    copy.plain_data()
}
