//! Runs a loop's steps. None evaluates, allocates or warns: a step that would is left to the machine, undone.

use super::code::{MOST_REGISTERS, Operand};
use super::operations::{position_in, store_number};
use super::steps::{Function, PATIENCE, PLACES, Place, Step, Steps};
use super::values::{Machine, Value};
use crate::guard::Result;
use crate::heap::{Heap, NA_INTEGER, Type};

/// The machine has a safe point after this many turns.
const MOST_TURNS: usize = 4096;
/// Unboxing the variables costs about as much as this many turns save.
const FEWEST_TURNS: usize = 4;

/// What may be done to a place.
#[derive(Clone, Copy, PartialEq)]
enum Access {
    Read,
    Assign,
    /// Also to assign to its elements.
    Change,
    /// It has been assigned to, and its variable does not yet know.
    Assigned,
}

struct Places {
    values: [Value; PLACES],
    access: [Access; PLACES],
}

impl Machine<'_> {
    /// Runs turns of the loop at `start`, and gives the position at which the machine is to go on.
    #[inline(never)]
    pub(super) fn run_steps(&mut self, steps: &Steps, start: usize) -> Result<usize> {
        steps.patience.set(steps.patience.get() - 1);
        if !steps.expected.iter().all(|&site| self.reaches_primitive(site)) {
            return Ok(start);
        }
        let mut places = Places { values: [Value::Position(0); PLACES], access: [Access::Assign; PLACES] };
        places.values[..self.registers.len()].copy_from_slice(self.registers);
        for (place, &operand) in (MOST_REGISTERS..).zip(&steps.operands) {
            places.values[place] = self.peek(operand).unwrap_or(Value::Position(0));
            places.access[place] = match operand {
                Operand::Variable(variable) if self.local_vector(variable).is_some() => Access::Change,
                Operand::Variable(variable) if self.local(variable).is_some() => Access::Assign,
                _ => Access::Read,
            };
        }
        let (next, turns) = places.run(&self.rt.heap, &steps.steps, start);
        if turns >= FEWEST_TURNS {
            steps.patience.set(PATIENCE);
        }
        for (register, &value) in self.registers.iter_mut().zip(&places.values) {
            *register = value;
        }
        for (place, &operand) in (MOST_REGISTERS..).zip(&steps.operands) {
            match (operand, places.access[place], places.values[place]) {
                (Operand::Variable(variable), Access::Assigned, value) => self.assign(variable, value)?,
                // A register may have been given this object.
                (_, _, Value::Object(x)) => _ = self.rt.heap.hold(x),
                _ => {}
            }
        }
        Ok(next)
    }
}

impl Places {
    #[inline(always)]
    fn at(&self, place: Place) -> &Value {
        &self.values[usize::from(place) % PLACES]
    }

    #[inline(always)]
    fn access(&mut self, place: Place) -> &mut Access {
        &mut self.access[usize::from(place) % PLACES]
    }

    #[inline(always)]
    fn put(&mut self, place: Place, value: Value) {
        self.values[usize::from(place) % PLACES] = value;
    }

    #[inline(always)]
    fn number(&self, place: Place) -> Option<Value> {
        match *self.at(place) {
            Value::Real(number) => Some(Value::Real(number)),
            Value::Integer(number) => Some(Value::Integer(number)),
            Value::Logical(number) => Some(Value::Logical(number)),
            _ => None,
        }
    }

    #[inline(always)]
    fn truth(&self, place: Place) -> Option<i32> {
        if let Value::Logical(value @ (0 | 1)) = *self.at(place) { Some(value) } else { None }
    }

    /// Objects are left to the machine, since a register may still hold the one that would be replaced.
    #[inline(always)]
    fn assign(&mut self, place: Place, value: Value) -> Option<()> {
        let is_object = usize::from(place) >= MOST_REGISTERS && matches!(self.at(place), Value::Object(_));
        (*self.access(place) != Access::Read && !is_object).then_some(())?;
        *self.access(place) = Access::Assigned;
        self.put(place, value);
        Some(())
    }

    /// Gives the position of the first instruction that it did not run, and how many turns it finished.
    fn run(&mut self, h: &Heap, steps: &[Step], start: usize) -> (usize, usize) {
        let (mut position, mut turns) = (start, 0);
        while let Some(step) = steps.get(position.wrapping_sub(start)) {
            let next = match step {
                Step::Repeat if turns < MOST_TURNS => {
                    turns += 1;
                    Some(start)
                }
                _ => self.take(h, step, position + 1),
            };
            let Some(next) = next else { break };
            position = next;
        }
        (position, turns)
    }

    /// Takes a step and gives the next position, or changes nothing.
    #[inline(always)]
    fn take(&mut self, h: &Heap, step: &Step, next: usize) -> Option<usize> {
        match *step {
            Step::Skip => {}
            Step::Leave | Step::Repeat => return None,
            Step::Load { to, from } => match *self.at(from) {
                Value::Object(x) => self.put(to, Value::Object(x)),
                _ => self.put(to, self.number(from)?),
            },
            Step::Keep(place) => {
                if let Value::Object(x) = *self.at(place) {
                    self.put(place, Value::Kept(x.retain()));
                }
            }
            Step::Set { to, from } => self.assign(to, self.number(from)?)?,
            Step::Arithmetic { op, to, x, y } => self.put(to, self.at(x).combined(op, self.at(y))?),
            Step::Compare { op, to, x, y } => {
                self.put(to, Value::Logical(op.on_reals(self.at(x).real()?, self.at(y).real()?)))
            }
            Step::Apply { function, to, x } => self.put(to, function.of(self.at(x))?),
            Step::Not { to, x } => self.put(to, Value::Logical(1 - self.truth(x)?)),
            Step::Element { to, x, row, column } => self.element(to, x, row, column)?,
            Step::ExpectVector(place) => (*self.access(place) == Access::Change).then_some(())?,
            Step::ExpectNoClass(place) => matches!(self.at(place), Value::Kept(x) if !x.is_object()).then_some(())?,
            Step::SetElement { x, from, row, column } => {
                let (Value::Object(x), Access::Change) = (*self.at(x), *self.access(x)) else { return None };
                let subscripts = [self.number(row)?, self.number(column.unwrap_or(row))?];
                let subscripts = &subscripts[..1 + usize::from(column.is_some())];
                (x.references() == 1 && store_number(x, subscripts, self.number(from)?)).then_some(())?;
            }
            Step::Jump(target) => return Some(target.into()),
            Step::JumpUnless { condition, target } if self.truth(condition)? == 0 => return Some(target.into()),
            Step::JumpUnless { .. } => {}
            Step::Decide { op, to, from, end } => {
                let first = self.truth(from)?;
                self.put(to, Value::Logical(first));
                return Some(if first == op.decisive() { end.into() } else { next });
            }
            Step::Combine { op, to, from } => {
                self.put(to, Value::Logical(op.combine(self.truth(to)?, self.truth(from)?)))
            }
            Step::NextFor { state, variable, end } => match (*self.at(state), *self.at(state + 1)) {
                (_, Value::Run(_, 0)) => return Some(end.into()),
                (_, Value::Run(number, left)) => {
                    self.assign(variable, Value::Integer(number))?;
                    self.put(state + 1, Value::Run(number.wrapping_add(1), left - 1));
                }
                (Value::Kept(x), Value::Position(position)) => {
                    self.assign(variable, Value::element(x, position)?)?;
                    self.put(state + 1, Value::Position(position + 1));
                }
                _ => return None,
            },
            Step::Mark(place) => self.put(place, Value::Mark(h.scope())),
        }
        Some(next)
    }

    #[inline(always)]
    fn element(&mut self, to: Place, from: Place, row: Place, column: Option<Place>) -> Option<()> {
        let (Value::Object(x) | Value::Kept(x)) = *self.at(from) else { return None };
        (x.is_plain(Type::Real) || x.is_plain(Type::Integer) || x.is_plain(Type::Logical)).then_some(())?;
        let position = match column {
            None if !x.has_attributes() => self.at(row).position(x.plain_len()),
            // With no attribute but `dim`, the element has no name.
            Some(column) if x.attributes().cdr().is_nil() => position_in(x, &[self.number(row)?, self.number(column)?]),
            _ => None,
        };
        let element = Value::element(x, position?)?;
        if matches!(self.at(from), Value::Kept(_)) {
            x.release();
        }
        self.put(to, element);
        Some(())
    }
}

impl Function {
    #[inline(always)]
    fn of(self, x: &Value) -> Option<Value> {
        let result = match (self, *x) {
            (_, Value::Integer(NA_INTEGER) | Value::Logical(_)) => return None,
            (Self::Negate, Value::Integer(number)) => return Some(Value::Integer(-number)),
            (Self::Abs, Value::Integer(number)) => return Some(Value::Integer(number.abs())),
            (Self::Floor, Value::Integer(_)) => return None,
            (Self::Negate, _) => -x.real()?,
            (Self::Abs, _) => x.real()?.abs(),
            (Self::Sqrt, _) => x.real()?.sqrt(),
            (Self::Exp, _) => x.real()?.exp(),
            (Self::Floor, _) => x.real()?.floor(),
        };
        // A NaN may have its warning.
        (!result.is_nan()).then_some(Value::Real(result))
    }
}
