//! What a register holds, and a running unit's variables.

use super::code::{Index, Operand, Unit};
use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::{Env, Flag, Heap, Scope, Sexp, Type};
use crate::object::Binding;

/// A register's object is a temporary of the heap, or is used before anything else is evaluated.
#[derive(Clone, Copy)]
pub enum Value {
    Object(Sexp),
    /// An object with one more reference, which the operation that uses it gives back.
    Kept(Sexp),
    Logical(i32),
    Integer(i32),
    Real(f64),
    /// How far a `for` loop has come.
    Position(usize),
    /// The next number of a loop over consecutive integers, and how many are left.
    Run(i32, u32),
    Mark(Scope),
}

impl Value {
    /// A number with no attributes, unboxed. Anything else stays an object.
    #[inline(always)]
    pub fn of(x: Sexp) -> Self {
        if x.is_bare_scalar(Type::Real) {
            Self::Real(x.real(0))
        } else if x.is_bare_scalar(Type::Integer) {
            Self::Integer(x.int(0))
        } else if x.is_bare_scalar(Type::Logical) {
            Self::Logical(x.int(0))
        } else {
            Self::Object(x)
        }
    }

    #[inline(always)]
    pub fn boxed(self, h: &Heap) -> Sexp {
        match self {
            Self::Object(x) => x,
            Self::Kept(x) => {
                x.release();
                x
            }
            Self::Logical(value) => h.shared_logical(value),
            Self::Integer(value) => h.int(value),
            Self::Real(value) => h.real(value),
            Self::Position(_) | Self::Run(..) | Self::Mark(_) => unreachable!("not the value of an expression"),
        }
    }

    #[inline(always)]
    pub fn kept(self, h: &Heap) -> Self {
        if let Self::Object(x) = self { Self::Kept(h.hold(x).retain()) } else { self }
    }
}

/// One run of a unit.
pub struct Machine<'a> {
    pub rt: &'a Runtime,
    pub unit: &'a Unit,
    pub env: Env,
    pub registers: &'a mut [Value],
    /// The cell in `env` of each variable that has been found there, or `NULL`.
    pub slots: &'a mut [Sexp],
    /// The heap's count of removed bindings when the slots were last known to be right.
    pub removals: u64,
}

impl Machine<'_> {
    #[inline(always)]
    fn in_slot(&self, variable: Index) -> Option<Sexp> {
        let cell = *self.slots.get(usize::from(variable))?;
        (self.removals == self.rt.heap.removals.get() && cell.is_ordinary_binding()).then_some(cell)
    }

    /// The cell of a local variable that is neither locked nor active.
    #[inline(always)]
    pub fn local(&mut self, variable: Index) -> Option<Sexp> {
        self.in_slot(variable).or_else(|| self.find_local(variable))
    }

    #[inline(never)]
    fn find_local(&mut self, variable: Index) -> Option<Sexp> {
        self.search_local(variable)
    }

    #[inline(always)]
    fn search_local(&mut self, variable: Index) -> Option<Sexp> {
        self.check_slots();
        let Binding(cell) = self.rt.heap.binding(self.env, self.unit.variables[usize::from(variable)])?;
        self.remember(variable, cell)
    }

    #[inline(always)]
    fn remember(&mut self, variable: Index, cell: Sexp) -> Option<Sexp> {
        cell.is_ordinary_binding().then_some(())?;
        if let Some(slot) = self.slots.get_mut(usize::from(variable)) {
            cell.set_flag(Flag::IN_SLOT, true);
            *slot = cell;
        }
        Some(cell)
    }

    /// What a variable holds, with no code run. An active binding or none gives `Sexp::MISSING`.
    #[inline(always)]
    fn stored(&mut self, variable: Index) -> Sexp {
        self.in_slot(variable).map_or_else(|| self.look_up(variable), Sexp::car)
    }

    #[inline(never)]
    fn look_up(&mut self, variable: Index) -> Sexp {
        let symbol = self.unit.variables[usize::from(variable)];
        let may_be_local = self.env.name_bits() & symbol.name_bit() != 0 || !self.env.hash_table().is_nil();
        if may_be_local && let Some(cell) = self.search_local(variable) {
            return cell.car();
        }
        let binding = self.rt.heap.find_binding(self.env, symbol).filter(|binding| !binding.is_active());
        binding.map_or(Sexp::MISSING, Binding::stored)
    }

    /// A variable's value, if that needs no code to be run.
    #[inline(always)]
    fn ready(&mut self, variable: Index) -> Option<Sexp> {
        let stored = self.stored(variable);
        stored.as_promise().map_or(Some(stored), |promise| promise.value()).filter(|&value| value != Sexp::MISSING)
    }

    /// A variable's value. If `may_be_missing`, an argument that has none gives `Sexp::MISSING`.
    #[inline(always)]
    pub fn variable(&mut self, variable: Index, may_be_missing: bool) -> Result<Sexp> {
        self.ready(variable).map_or_else(|| self.unready_variable(variable, may_be_missing), Ok)
    }

    /// An operand, unboxed if it can be, if reading it runs no code and gives back no reference.
    #[inline(always)]
    pub fn peek(&mut self, operand: Operand) -> Option<Value> {
        match operand {
            Operand::Register(register) => match self.registers[usize::from(register)] {
                Value::Object(x) => Some(Value::of(x)),
                Value::Real(value) => Some(Value::Real(value)),
                Value::Integer(value) => Some(Value::Integer(value)),
                Value::Logical(value) => Some(Value::Logical(value)),
                _ => None,
            },
            Operand::Variable(variable) => self.ready(variable).map(Value::of),
            Operand::Constant(constant) => Some(self.unit.constants[usize::from(constant)].1),
        }
    }

    #[inline(never)]
    fn unready_variable(&mut self, variable: Index, may_be_missing: bool) -> Result<Sexp> {
        let (rt, symbol) = (self.rt, self.unit.variables[usize::from(variable)]);
        match self.in_slot(variable).map(Sexp::car).filter(|stored| stored.ty() == Type::Promise) {
            Some(promise) if may_be_missing && rt.leads_to_missing(promise) => Ok(Sexp::MISSING),
            Some(promise) => rt.force(promise),
            None if may_be_missing && rt.lacks_value(symbol, self.env) => Ok(Sexp::MISSING),
            None => rt.variable(symbol, self.env),
        }
    }

    /// An operand as an object.
    #[inline(always)]
    pub fn object(&mut self, operand: Operand, may_be_missing: bool) -> Result<Sexp> {
        match operand {
            Operand::Register(register) => Ok(self.registers[usize::from(register)].boxed(&self.rt.heap)),
            Operand::Variable(variable) => self.variable(variable, may_be_missing),
            Operand::Constant(constant) => Ok(self.unit.constants[usize::from(constant)].0),
        }
    }

    /// An operand, unboxed if it can be.
    #[inline(never)]
    pub fn number(&mut self, operand: Operand, may_be_missing: bool) -> Result<Value> {
        Ok(match operand {
            Operand::Register(register) => match self.registers[usize::from(register)] {
                held @ (Value::Object(_) | Value::Kept(_)) => Value::of(held.boxed(&self.rt.heap)),
                number => number,
            },
            Operand::Variable(variable) => Value::of(self.variable(variable, may_be_missing)?),
            Operand::Constant(constant) => self.unit.constants[usize::from(constant)].1,
        })
    }

    /// An operand as it is.
    #[inline(always)]
    pub fn value(&mut self, operand: Operand) -> Result<Value> {
        match operand {
            Operand::Register(register) => Ok(self.registers[usize::from(register)]),
            _ => self.object(operand, false).map(Value::Object),
        }
    }

    /// Assigns to a local variable. A number goes into the variable's own box, if nothing else holds that.
    #[inline(always)]
    pub fn assign(&mut self, variable: Index, value: Value) -> Result<()> {
        let Some(cell) = self.in_slot(variable) else { return self.define(variable, value.boxed(&self.rt.heap)) };
        let old = cell.car();
        match value {
            Value::Real(number) if old.references() == 1 && old.is_bare_scalar(Type::Real) => old.set(0, number),
            Value::Integer(number) if old.references() == 1 && old.is_bare_scalar(Type::Integer) => old.set(0, number),
            _ => cell.set_car(value.boxed(&self.rt.heap)),
        }
        cell.set_flag(Flag::MISSING, false);
        Ok(())
    }

    #[inline(never)]
    fn define(&mut self, variable: Index, value: Sexp) -> Result<()> {
        let (h, symbol) = (&self.rt.heap, self.unit.variables[usize::from(variable)]);
        self.check_slots();
        let Binding(cell) = match h.binding(self.env, symbol) {
            Some(binding) if !binding.0.is_ordinary_binding() => return self.rt.write_binding(binding, h.hold(value)),
            Some(binding) => {
                binding.store(value);
                binding
            }
            None => h.add_binding(self.env, symbol, value)?,
        };
        self.remember(variable, cell);
        Ok(())
    }

    /// Empties the slots if one of their cells may have been removed from its frame.
    #[inline(always)]
    fn check_slots(&mut self) {
        if self.removals != self.rt.heap.removals.get() {
            self.removals = self.rt.heap.removals.get();
            self.slots.fill(Sexp::NIL);
        }
    }
}
