//! The typed cases of builtins: what they do to single numbers and elements, with nothing boxed.
//!
//! Each case decides before it has any effect, and declines whatever would need a warning or an error.

use crate::heap::{Flag, Heap, Known, NA_INTEGER, Sexp, Type, is_na_real};
use crate::numeric::kernel::{Arithmetic, Comparison, Logic};
use crate::numeric::scalar::{integer_to_real, modulo_is_meaningless};

/// An R value. A single number that has just been computed has no object.
///
/// Each case holds one whole word, such as a double's bits, so that functions pass it in two registers.
#[derive(Clone, Copy)]
pub enum Value {
    Real(u64),
    Integer(i64),
    Logical(i64),
    Object(Sexp),
}

/// What a value holds, with a single number taken out of its object.
#[derive(Clone, Copy)]
pub enum Unboxed {
    Real(f64),
    Integer(i32),
    Logical(i32),
    Object(Sexp),
}

#[derive(Clone, Copy)]
pub enum Op {
    /// With one operand, `Subtract` negates.
    Arithmetic(Arithmetic),
    Comparison(Comparison),
    Not,
    Abs,
    /// A function from a double to a double, whose NaN may need a warning.
    Math(fn(f64) -> f64),
    /// The same of two doubles.
    Math2(&'static Forms),
    /// `&` or `|`.
    Logic(Logic),
    Test(Test),
    /// `as.logical`, `as.integer` or `as.double`.
    Convert(Type),
    /// A function of two integers' bits, which gives `None` for `NA`.
    Bitwise(fn(u32, u32) -> Option<u32>),
    /// `min` or `max` of two numbers: the second if it has this order to the first.
    Extreme(std::cmp::Ordering),
    Length,
    /// `[`.
    Subset,
    /// `[[`.
    Element,
    /// `$`.
    Member,
}

/// A mathematical function with and without its second argument.
pub struct Forms {
    pub of_one: Option<fn(f64) -> f64>,
    pub of_two: fn(f64, f64) -> f64,
}

/// A question about a number, whose answer is never `NA`.
#[derive(Clone, Copy, PartialEq)]
pub enum Test {
    Missing,
    NotANumber,
    Finite,
    Infinite,
    /// `isTRUE` or `isFALSE`.
    Is(bool),
}

impl Value {
    #[inline(always)]
    pub fn real(number: f64) -> Self {
        Self::Real(number.to_bits())
    }

    #[inline(always)]
    pub fn integer(number: i32) -> Self {
        Self::Integer(number.into())
    }

    #[inline(always)]
    pub fn logical(truth: impl Into<i64>) -> Self {
        Self::Logical(truth.into())
    }

    /// Only a number with no attributes leaves its object.
    #[inline(always)]
    pub fn unboxed(self) -> Unboxed {
        let x = match self {
            Self::Real(bits) => return Unboxed::Real(f64::from_bits(bits)),
            Self::Integer(number) => return Unboxed::Integer(number as i32),
            Self::Logical(truth) => return Unboxed::Logical(truth as i32),
            Self::Object(x) => x,
        };
        let number = x.bare(Type::Real).map(Unboxed::Real);
        let number = number.or_else(|| x.bare(Type::Integer).map(Unboxed::Integer));
        number.or_else(|| x.bare(Type::Logical).map(Unboxed::Logical)).unwrap_or(Unboxed::Object(x))
    }

    #[inline(always)]
    fn double(self) -> Option<f64> {
        match self {
            Self::Real(bits) => Some(f64::from_bits(bits)),
            Self::Object(x) => x.bare(Type::Real),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn object(self) -> Option<Sexp> {
        if let Self::Object(x) = self { Some(x) } else { None }
    }

    /// The value as an operator gives it, where a logical is one of the shared three.
    #[inline(always)]
    pub fn boxed(self, h: &Heap) -> Sexp {
        match self {
            Self::Real(bits) => h.scalar(Type::Real, f64::from_bits(bits)),
            Self::Integer(number) => h.scalar(Type::Integer, number as i32),
            Self::Logical(truth) => h.shared_logical(truth as i32),
            Self::Object(x) => x,
        }
    }

    /// What `if` makes of it.
    #[inline(always)]
    pub fn truth(self) -> Option<bool> {
        self.unboxed().truth()
    }

    /// A subscript as a position from 0, if it is below `length`.
    #[inline(always)]
    fn position(self, length: usize) -> Option<usize> {
        let number = match self.unboxed() {
            Unboxed::Integer(number) => i64::from(number),
            Unboxed::Real(number) => number as i64,
            _ => return None,
        };
        Some((number as usize).wrapping_sub(1)).filter(|&position| position < length)
    }

    /// Writes it over `old`, if that is a number of its type that only one variable holds.
    #[inline(always)]
    pub fn overwrite(self, old: Sexp) -> bool {
        let is_spare = |ty| old.is_bare_scalar(ty) && old.references() == 1;
        match self {
            Self::Real(bits) if is_spare(Type::Real) => old.set(0, f64::from_bits(bits)),
            Self::Integer(number) if is_spare(Type::Integer) => old.set(0, number as i32),
            _ => return false,
        }
        true
    }
}

impl Unboxed {
    #[inline(always)]
    pub fn real(self) -> Option<f64> {
        match self {
            Self::Real(number) => Some(number),
            Self::Integer(number) | Self::Logical(number) => Some(integer_to_real(number)),
            Self::Object(_) => None,
        }
    }

    #[inline(always)]
    fn truth(self) -> Option<bool> {
        match self {
            Self::Logical(number) | Self::Integer(number) if number != NA_INTEGER => Some(number != 0),
            Self::Real(number) if !number.is_nan() => Some(number != 0.0),
            _ => None,
        }
    }

    /// What `as.integer` makes of it, unless that is `NA`.
    #[inline(always)]
    fn whole(self) -> Option<i32> {
        match self {
            Self::Logical(number) | Self::Integer(number) if number != NA_INTEGER => Some(number),
            Self::Real(number) if number.abs() <= f64::from(i32::MAX) => Some(number as i32),
            _ => None,
        }
    }

    /// What the bitwise functions make of it. They refuse a logical.
    #[inline(always)]
    fn bits(self) -> Option<u32> {
        if let Self::Logical(_) = self { None } else { self.whole().map(|number| number as u32) }
    }
}

impl Test {
    #[inline(always)]
    fn holds(self, x: Unboxed) -> Option<bool> {
        let number = x.real()?;
        Some(match self {
            Self::Missing => number.is_nan(),
            Self::NotANumber => number.is_nan() && !is_na_real(number),
            Self::Finite => number.is_finite(),
            Self::Infinite => number.is_infinite(),
            Self::Is(truth) => matches!(x, Unboxed::Logical(_)) && x.truth() == Some(truth),
        })
    }
}

impl Op {
    /// Whether it has a case for this many single numbers.
    pub fn takes_numbers(self, count: usize) -> bool {
        match self {
            Self::Arithmetic(op) => count == 2 || (count == 1 && op == Arithmetic::Subtract),
            Self::Comparison(_) | Self::Logic(_) | Self::Bitwise(_) | Self::Extreme(_) => count == 2,
            Self::Not | Self::Abs | Self::Math(_) | Self::Test(_) | Self::Convert(_) => count == 1,
            Self::Math2(forms) => count == 2 || (count == 1 && forms.of_one.is_some()),
            Self::Length | Self::Subset | Self::Element | Self::Member => false,
        }
    }

    #[inline(always)]
    pub fn on_one(self, x: Value) -> Option<Value> {
        let (value, x) = (x, x.unboxed());
        match (self, x) {
            (Self::Arithmetic(Arithmetic::Subtract), Unboxed::Real(x)) => Some(Value::real(-x)),
            (Self::Arithmetic(Arithmetic::Subtract), Unboxed::Integer(x)) => Some(Value::integer(x.wrapping_neg())),
            (Self::Not, _) => Some(Value::logical(!value.truth()?)),
            (Self::Abs, Unboxed::Real(x)) => Some(Value::real(x.abs())),
            (Self::Abs, Unboxed::Integer(x)) => Some(Value::integer(x.wrapping_abs())),
            (Self::Math(function), _) => unless_nan(function(x.real()?)),
            (Self::Math2(forms), _) => unless_nan(forms.of_one?(x.real()?)),
            (Self::Test(test), _) => Some(Value::logical(test.holds(x)?)),
            (Self::Convert(Type::Logical), _) => Some(Value::logical(value.truth()?)),
            (Self::Convert(Type::Integer), _) => Some(Value::integer(x.whole()?)),
            (Self::Convert(_), _) => Some(Value::real(x.real()?)),
            (Self::Length, Unboxed::Object(x)) if x.ty().is_vector() && !x.flag(Flag::ALTREP) => {
                i32::try_from(x.plain_len()).ok().map(Value::integer)
            }
            (Self::Length, Unboxed::Real(_) | Unboxed::Integer(_) | Unboxed::Logical(_)) => Some(Value::integer(1)),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn on_two(self, x: Value, y: Value) -> Option<Value> {
        if let Self::Subset | Self::Element = self {
            let x = x.object()?;
            return if x.flag(Flag::ALTREP) { element_of_sequence(x, y) } else { self.read(x, position(x, &[y])?) };
        }
        if let (Self::Member, Value::Object(list), Value::Object(name)) = (self, x, y) {
            return field_position(list, name).map(|position| Value::Object(list.elt(position)));
        }
        // The commonest case, ahead of telling all the types apart.
        if let Self::Arithmetic(op) = self
            && let (Some(x), Some(y)) = (x.double(), y.double())
        {
            return arithmetic(op, Unboxed::Real(x), Unboxed::Real(y));
        }
        let (x, y) = (x.unboxed(), y.unboxed());
        match (self, x, y) {
            (Self::Arithmetic(op), ..) => arithmetic(op, x, y),
            (Self::Comparison(op), Unboxed::Integer(x), Unboxed::Integer(y)) if x != NA_INTEGER && y != NA_INTEGER => {
                Some(Value::logical(op.holds(x, y)))
            }
            (Self::Comparison(op), ..) => {
                let (x, y) = (x.real()?, y.real()?);
                (!x.is_nan() && !y.is_nan()).then(|| Value::logical(op.holds(x, y)))
            }
            (Self::Bitwise(function), ..) => Some(Value::integer(function(x.bits()?, y.bits()?)? as i32)),
            (Self::Extreme(wanted), ..) => extreme(wanted, x, y),
            (Self::Math2(forms), ..) => unless_nan((forms.of_two)(x.real()?, y.real()?)),
            (Self::Logic(op), ..) => {
                let (x, y) = (x.truth()?, y.truth()?);
                Some(Value::logical(if op == Logic::And { x & y } else { x | y }))
            }
            _ => None,
        }
    }

    /// `x[i, j]`, `x[[i, j]]`, or the least or greatest of three.
    #[inline(always)]
    pub fn on_three(self, x: Value, i: Value, j: Value) -> Option<Value> {
        match (self, x) {
            (Self::Subset | Self::Element, Value::Object(x)) => self.read(x, position(x, &[i, j])?),
            (Self::Extreme(wanted), _) => {
                extreme(wanted, extreme(wanted, x.unboxed(), i.unboxed())?.unboxed(), j.unboxed())
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn read(self, x: Sexp, position: usize) -> Option<Value> {
        let attributes = x.attributes();
        let has_no_names = attributes.is_nil() || (attributes.cdr().is_nil() && attributes.tag().is(Known::Dim));
        match (x.ty(), matches!(self, Self::Element)) {
            (Type::List, true) => Some(Value::Object(x.elt(position))),
            (_, false) if !has_no_names => None,
            _ if x.is_object() => None,
            (Type::Real, _) => Some(Value::real(x.real(position))),
            (Type::Integer, _) => Some(Value::integer(x.int(position))),
            (Type::Logical, _) => Some(Value::logical(x.int(position))),
            _ => None,
        }
    }

    /// Changes or adds a part of `x` in place. The caller owns `x`, unless it is an environment.
    #[inline(always)]
    pub fn write(self, h: &Heap, x: Sexp, subscripts: &[Value], value: Value) -> Option<()> {
        let position = match (self, subscripts) {
            (Self::Subset | Self::Element, &[Value::Object(name)])
                if x.ty().is_atomic() && name.ty() == Type::String =>
            {
                named_position(x, name.bare(Type::String)?)?
            }
            (Self::Member | Self::Element, &[Value::Object(name)]) if !name.ty().is_number() => {
                return self.write_member(h, x, name, value);
            }
            (Self::Subset | Self::Element, _) => match position(x, subscripts) {
                Some(position) => position,
                None => return self.append(h, x, subscripts, value),
            },
            _ => return None,
        };
        self.store(h, x, position, value)
    }

    /// Adds an element to a vector that has room for it, and no attributes to adjust.
    #[inline(never)]
    fn append(self, h: &Heap, x: Sexp, subscripts: &[Value], value: Value) -> Option<()> {
        let (&[index], true) = (subscripts, x.ty().is_vector() && !x.flag(Flag::ALTREP)) else { return None };
        let length = x.plain_len();
        (!x.has_attributes() && index.position(x.capacity()) == Some(length)).then_some(())?;
        // Nothing may fail to be allocated while the vector is longer.
        let value = if x.ty() == Type::List { Value::Object(value.boxed(h)) } else { value };
        x.set_len(length + 1);
        let stored = self.store(h, x, length, value);
        if stored.is_none() {
            x.set_len(length);
        }
        stored
    }

    #[inline(always)]
    fn store(self, h: &Heap, x: Sexp, position: usize, value: Value) -> Option<()> {
        match (x.ty(), value.unboxed()) {
            (Type::Real, Unboxed::Real(number)) => x.set(position, number),
            (Type::Real, Unboxed::Integer(number)) => x.set(position, integer_to_real(number)),
            (Type::Integer, Unboxed::Integer(number)) | (Type::Logical, Unboxed::Logical(number)) => {
                x.set(position, number)
            }
            // Its names or other attributes are not stored.
            (Type::Real, Unboxed::Object(number)) if number.is_plain(Type::Real) && number.plain_len() == 1 => {
                x.set(position, number.real(0))
            }
            (Type::String, Unboxed::Object(text)) => x.set_elt(position, text.bare(Type::String)?),
            (Type::Raw, Unboxed::Object(byte)) => x.set(position, byte.bare::<u8>(Type::Raw)?),
            (Type::List, _) if matches!(self, Self::Element) && value.overwrite(x.elt(position)) => {}
            (Type::List, _) if matches!(self, Self::Element) => x.set_elt(position, value.boxed(h).non_nil()?),
            _ => return None,
        }
        Some(())
    }

    #[inline(never)]
    fn write_member(self, h: &Heap, x: Sexp, name: Sexp, value: Value) -> Option<()> {
        if let Some(position) = field_position(x, name).filter(|_| matches!(self, Self::Member)) {
            if !value.overwrite(x.elt(position)) {
                x.set_elt(position, value.boxed(h).non_nil()?);
            }
            return Some(());
        }
        let name = match self {
            Self::Member if name.ty() == Type::Symbol => name.printname(),
            _ => name.bare::<Sexp>(Type::String)?,
        };
        (name.is_ascii() && !name.is_empty()).then_some(())?;
        if let Some(env) = x.as_env() {
            let binding = h.binding(env, h.symbol_from_chars(name))?;
            return (!binding.is_locked() && !binding.is_active()).then(|| binding.store(value.boxed(h)));
        }
        let position = x.is_plain(Type::List).then(|| x.names().position_of(name))??;
        (position < x.plain_len()).then_some(())?;
        x.set_elt(position, value.boxed(h).non_nil()?);
        Some(())
    }
}

#[inline(always)]
fn unless_nan(number: f64) -> Option<Value> {
    (!number.is_nan()).then(|| Value::real(number))
}

#[inline(always)]
fn arithmetic(op: Arithmetic, x: Unboxed, y: Unboxed) -> Option<Value> {
    if let (Unboxed::Integer(a) | Unboxed::Logical(a), Unboxed::Integer(b) | Unboxed::Logical(b)) = (x, y)
        && let Some(value) = op.on_integers(a, b)
    {
        return (value != NA_INTEGER).then_some(Value::integer(value));
    }
    let (a, b) = (x.real()?, y.real()?);
    (op != Arithmetic::Modulo || !modulo_is_meaningless(a, b)).then(|| Value::real(op.on_reals(a, b)))
}

#[inline(always)]
fn extreme(wanted: std::cmp::Ordering, x: Unboxed, y: Unboxed) -> Option<Value> {
    let (a, b) = (x.real()?, y.real()?);
    let best = if b.partial_cmp(&a)? == wanted { b } else { a };
    let is_real = matches!(x, Unboxed::Real(_)) || matches!(y, Unboxed::Real(_));
    Some(if is_real { Value::real(best) } else { Value::integer(best as i32) })
}

/// An element of a vector such as `1:n`.
#[inline(never)]
fn element_of_sequence(x: Sexp, subscript: Value) -> Option<Value> {
    (!x.has_attributes()).then_some(())?;
    let Some(sequence) = x.as_sequence() else {
        let numbers = x.written_sequence()?;
        return Op::Element.read(numbers, position(numbers, &[subscript])?);
    };
    let number = sequence.at(subscript.position(sequence.length)?);
    Some(if x.ty() == Type::Real { Value::real(number as f64) } else { Value::integer(number as i32) })
}

/// Where a list whose first attribute is its names has the field that a symbol in ASCII names.
#[inline(always)]
fn field_position(list: Sexp, name: Sexp) -> Option<usize> {
    (list.is_plain(Type::List) && name.ty() == Type::Symbol && name.printname().is_ascii()).then_some(())?;
    let names = Some(list.attributes()).filter(|first| first.tag().is(Known::Names))?.car();
    names.position_of(name.printname()).filter(|&position| position < list.plain_len())
}

/// The first element with a name in ASCII, of an ordinary vector that is no array.
#[inline]
pub fn named_position(x: Sexp, name: Sexp) -> Option<usize> {
    let can_name = name.is_ascii() && !name.is_empty() && !name.is_na_string();
    (can_name && !x.flag(Flag::ALTREP) && x.attr(Known::Dim).is_nil()).then_some(())?;
    x.attr(Known::Names).position_of(name).filter(|&position| position < x.plain_len())
}

/// The element of an ordinary vector that one number picks, or of a matrix that two do.
#[inline(always)]
fn position(x: Sexp, subscripts: &[Value]) -> Option<usize> {
    (x.ty().is_vector() && !x.flag(Flag::ALTREP)).then_some(())?;
    match *subscripts {
        [i] => i.position(x.plain_len()),
        [i, j] => {
            let dim = Some(x.attr(Known::Dim)).filter(|dim| dim.is_plain(Type::Integer) && dim.plain_len() == 2)?;
            let (rows, columns) = (dim.int(0) as usize, dim.int(1) as usize);
            Some(i.position(rows)? + j.position(columns)? * rows).filter(|&cell| cell < x.plain_len())
        }
        _ => None,
    }
}
