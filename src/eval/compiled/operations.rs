//! Operations with a short path for numbers. Each leaves every other case to the primitive itself.

use super::code::{Index, Operand, Register};
use super::values::{Machine, Value};
use crate::eval::{Connective, TaggedList, truth};
use crate::guard::Result;
use crate::heap::{Flag, Known, NA_INTEGER, Sexp, Type};
use crate::numeric::kernel::{Arithmetic, Comparison};
use crate::numeric::scalar::{add, integer_to_real, modulo_is_meaningless, multiply};
use crate::object::Tagged;

impl Value {
    #[inline(always)]
    pub(super) fn real(&self) -> Option<f64> {
        match *self {
            Self::Real(value) => Some(value),
            Self::Integer(value) | Self::Logical(value) => Some(integer_to_real(value)),
            _ => None,
        }
    }

    /// As a position from 0, if it is a subscript within `length`.
    #[inline(always)]
    pub(super) fn position(&self, length: usize) -> Option<usize> {
        let position = match *self {
            Self::Integer(value) => value as usize,
            Self::Real(value) => value as usize,
            _ => 0,
        };
        Some(position.wrapping_sub(1)).filter(|&position| position < length)
    }

    /// An element of an ordinary vector of numbers.
    #[inline(always)]
    pub(super) fn element(x: Sexp, position: usize) -> Option<Self> {
        match x.ty() {
            ty @ (Type::Real | Type::Integer | Type::Logical) if !x.is_plain(ty) || position >= x.plain_len() => None,
            Type::Real => Some(Self::Real(x.real(position))),
            Type::Integer => Some(Self::Integer(x.int(position))),
            Type::Logical => Some(Self::Logical(x.int(position))),
            _ => None,
        }
    }

    /// The result of arithmetic on two numbers, unless that may have a warning.
    #[inline(always)]
    pub(super) fn combined(&self, op: Arithmetic, other: &Self) -> Option<Self> {
        let whole = match (op, self, other) {
            (Arithmetic::Add, &Self::Real(a), &Self::Real(b)) => return Some(Self::Real(add(a, b))),
            (Arithmetic::Multiply, &Self::Real(a), &Self::Real(b)) => return Some(Self::Real(multiply(a, b))),
            (_, &(Self::Integer(a) | Self::Logical(a)), &(Self::Integer(b) | Self::Logical(b))) => op.on_integers(a, b),
            _ => None,
        };
        if let Some(value) = whole {
            return (value != NA_INTEGER).then_some(Self::Integer(value));
        }
        let (a, b) = (self.real()?, other.real()?);
        (op != Arithmetic::Modulo || !modulo_is_meaningless(a, b)).then(|| Self::Real(op.on_reals(a, b)))
    }
}

impl Machine<'_> {
    /// Two operands in turn. The second may be a promise, whose code must not change or free the first.
    #[inline(always)]
    fn objects(&mut self, x: Sexp, y: Operand, may_be_missing: bool) -> Result<[Sexp; 2]> {
        let y = self.object(y, may_be_missing);
        x.release();
        Ok([x, self.rt.heap.hold(y?)])
    }

    #[inline(never)]
    fn in_full(&mut self, to: Register, x: Operand, y: Option<Operand>, site: Index) -> Result<()> {
        let x = self.rt.heap.hold(self.object(x, false)?);
        let operands = y.map_or(Ok([x, Sexp::MISSING]), |y| self.objects(x.retain(), y, false))?;
        let value = self.apply_untagged(&self.unit.sites[usize::from(site)], operands, 1 + usize::from(y.is_some()))?;
        self.put(to, Value::Object(value));
        Ok(())
    }

    #[inline(always)]
    fn peek_both(&mut self, x: Operand, y: Operand) -> Option<(Value, Value)> {
        Some((self.peek(x).filter(|x| !matches!(x, Value::Object(_)))?, self.peek(y)?))
    }

    #[inline(always)]
    pub(super) fn arithmetic(
        &mut self,
        op: Arithmetic,
        to: Register,
        x: Operand,
        y: Operand,
        site: Index,
    ) -> Result<()> {
        match self.peek_both(x, y).and_then(|(x, y)| x.combined(op, &y)) {
            Some(value) => self.give(to, value),
            None => self.in_full(to, x, Some(y), site),
        }
    }

    #[inline(always)]
    pub(super) fn compare(&mut self, op: Comparison, to: Register, x: Operand, y: Operand, site: Index) -> Result<()> {
        match self.peek_both(x, y).and_then(|(x, y)| x.real().zip(y.real())) {
            Some((a, b)) => self.give(to, Value::Logical(op.on_reals(a, b))),
            None => self.in_full(to, x, Some(y), site),
        }
    }

    #[inline(always)]
    pub(super) fn not(&mut self, to: Register, x: Operand, site: Index) -> Result<()> {
        match self.peek(x) {
            Some(Value::Logical(value)) if value != NA_INTEGER => self.give(to, Value::Logical((value == 0).into())),
            _ => self.in_full(to, x, None, site),
        }
    }

    #[inline(always)]
    pub(super) fn element(&mut self, to: Register, x: Operand, index: Operand, site: Index) -> Result<()> {
        let vector = self.object(x, true)?;
        if !vector.has_attributes()
            && (vector.is_plain(Type::Real) || vector.is_plain(Type::Integer))
            && let Some(position) = self.peek(index).and_then(|index| index.position(vector.plain_len()))
        {
            return match vector.ty() {
                Type::Real => self.give(to, Value::Real(vector.real(position))),
                _ => self.give(to, Value::Integer(vector.int(position))),
            };
        }
        self.element_in_full(vector, index, site).map(|value| self.put(to, Value::Object(value)))
    }

    #[inline(never)]
    fn element_in_full(&mut self, vector: Sexp, index: Operand, site: Index) -> Result<Sexp> {
        if vector.is_object() && !matches!(index, Operand::Register(_)) {
            return self.finish_lazily(site, vector);
        }
        let operands = self.objects(self.rt.heap.hold(vector).retain(), index, true)?;
        self.apply_untagged(&self.unit.sites[usize::from(site)], operands, 2)
    }

    #[inline(always)]
    pub(super) fn holds(&mut self, condition: Operand, site: Index) -> Result<bool> {
        match self.peek(condition) {
            Some(Value::Logical(value)) if value != NA_INTEGER => Ok(value != 0),
            _ => self.holds_in_full(condition, site),
        }
    }

    #[inline(never)]
    fn holds_in_full(&mut self, condition: Operand, site: Index) -> Result<bool> {
        let value = self.object(condition, false)?;
        self.at(site, truth(&self.rt.heap, value))
    }

    #[inline(always)]
    pub(super) fn logical_operand(&mut self, op: Connective, from: Operand, name: char, site: Index) -> Result<i32> {
        match self.peek(from) {
            Some(Value::Logical(value @ (0 | 1))) => Ok(value),
            _ => self.logical_operand_in_full(op, from, name, site),
        }
    }

    #[inline(never)]
    fn logical_operand_in_full(&mut self, op: Connective, from: Operand, name: char, site: Index) -> Result<i32> {
        let value = self.rt.heap.hold(self.object(from, false)?);
        self.at(site, op.operand(self.rt, value, name, self.unit.sites[usize::from(site)].call))
    }

    /// The value of a local variable that is an ordinary vector with no class.
    #[inline(always)]
    pub(super) fn local_vector(&mut self, variable: Index) -> Option<Sexp> {
        self.local(variable).map(Sexp::car).filter(|x| x.ty().is_vector() && !x.is_object() && !x.flag(Flag::ALTREP))
    }

    #[inline(never)]
    pub(super) fn set_outer(&mut self, variable: Index, from: Operand, site: Index) -> Result<()> {
        let (value, symbol) =
            (self.rt.heap.hold(self.object(from, false)?), self.unit.variables[usize::from(variable)]);
        self.at(site, self.rt.assign_inherited(self.env.parent().unwrap_or(self.env), symbol, value))
    }

    /// Leaves the value in its register.
    #[inline(never)]
    pub(super) fn set_part(&mut self, from: Register, inherits: bool, site: Index) -> Result<()> {
        let value = self.rt.heap.hold(self.object(Operand::Register(from), false)?);
        self.put(from, Value::Object(value));
        let call = self.unit.sites[usize::from(site)].call;
        self.at(site, crate::guard::contain(|| self.rt.assign_to_call(call, self.env, inherits, value)))
    }

    /// The value's register is kept, and is left plain.
    #[inline(never)]
    pub(super) fn set_element(&mut self, variable: Index, from: Register, site: Index) -> Result<()> {
        let (h, source) = (&self.rt.heap, &self.unit.sites[usize::from(site)]);
        let mut subscripts = [Value::Position(0); 2];
        for (subscript, &(_, operand)) in subscripts.iter_mut().zip(&source.operands) {
            *subscript = self.number(operand, true)?.kept(h);
        }
        let (subscripts, value) = (&subscripts[..source.operands.len()], self.registers[usize::from(from)]);
        let vector = self.local_vector(variable);
        let number = if let Value::Kept(x) = value { Value::of(x) } else { value };
        let is_stored = vector.filter(|x| x.references() == 1).is_some_and(|x| store_number(x, subscripts, number));
        if is_stored && !matches!(value, Value::Kept(_)) {
            return Ok(());
        }
        let value = h.hold(value.boxed(h));
        self.put(from, Value::Object(value));
        let (Some(vector), Some((function, _))) = (vector, source.primitive) else {
            // Evaluating a subscript has changed the variable.
            return self.set_part(from, false, site);
        };
        if is_stored {
            return Ok(());
        }
        let mut args: TaggedList = smallvec::smallvec![h.hold(vector).into()];
        args.extend(subscripts.iter().map(|subscript| Tagged::from(subscript.boxed(h))));
        args.push(Tagged::new(h.sym(Known::Value), value.retain()));
        let changed = self.rt.run_primitive(function, source.call, &args, self.env, vector.references() <= 1);
        value.release();
        self.assign(variable, Value::Object(changed?)).or_else(|error| self.at(site, Err(error)))
    }
}

/// The position of the one element that the subscripts select in an ordinary vector.
#[inline(always)]
pub(super) fn position_in(x: Sexp, subscripts: &[Value]) -> Option<usize> {
    match subscripts {
        [index] => index.position(x.plain_len()),
        [row, column] => match *x.dim() {
            [rows, columns] => Some(row.position(rows as usize)? + column.position(columns as usize)? * rows as usize),
            _ => None,
        },
        _ => None,
    }
}

/// Stores one number in place of another, if that is all there is to do.
#[inline(always)]
pub(super) fn store_number(x: Sexp, subscripts: &[Value], value: Value) -> bool {
    match (position_in(x, subscripts), x.ty(), value) {
        (Some(position), Type::Real, Value::Real(number)) => x.set(position, number),
        (Some(position), Type::Real, Value::Integer(number)) => x.set(position, integer_to_real(number)),
        (Some(position), Type::Integer, Value::Integer(number)) => x.set(position, number),
        (Some(position), Type::Logical, Value::Logical(number)) => x.set(position, number),
        _ => return false,
    }
    true
}
