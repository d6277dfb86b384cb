//! The loop that runs a unit's instructions.

use super::code::{Index, MOST_REGISTERS, MOST_SLOTS, Op, Operand, Unit};
use super::values::{Machine, Value};
use crate::eval::{Landing, Runtime, chosen_arm, loop_sequence};
use crate::guard::{Error, Result};
use crate::heap::{Env, Sexp, Type};

impl Runtime {
    pub(super) fn execute(&self, unit: &Unit, env: Env) -> Result<Sexp> {
        const FEW: usize = 6;
        self.check_stack(0)?;
        if unit.registers <= FEW && unit.variables.len() <= FEW {
            self.execute_with::<FEW, FEW>(unit, env)
        } else {
            self.execute_with::<MOST_REGISTERS, MOST_SLOTS>(unit, env)
        }
    }

    #[inline(never)]
    fn execute_with<const REGISTERS: usize, const SLOTS: usize>(&self, unit: &Unit, env: Env) -> Result<Sexp> {
        let (registers, slots) = (&mut [Value::Position(0); REGISTERS], &mut [Sexp::NIL; SLOTS]);
        registers[0] = Value::Mark(self.heap.scope());
        let (mut machine, mut next) =
            (Machine { rt: self, unit, env, registers, slots, removals: self.heap.removals.get() }, 0);
        loop {
            match machine.run(&mut next) {
                Err(error) if unit.has_loop() => next = machine.resume(error, next - 1)?.into(),
                result => return result,
            }
        }
    }
}

impl Machine<'_> {
    /// Where to go on if the failure of the instruction at `position` is `next` or `break` in one of the unit's loops.
    #[cold]
    fn resume(&self, error: Error, position: usize) -> Result<Index> {
        let Some(inner) = self.unit.loops.iter().find(|inner| inner.body.contains(&position)) else {
            return Err(error);
        };
        let next = self.rt.land(error, Landing::Next, self.env).map(|_| inner.next);
        next.or_else(|error| self.rt.land(error, Landing::Break, self.env).map(|_| inner.end))
    }

    /// Signals what an operation left unsignalled, as coming from the site's call.
    #[inline(always)]
    pub(super) fn at<T>(&self, site: Index, result: Result<T>) -> Result<T> {
        match result {
            Ok(value) if !self.rt.heap.has_warnings() => Ok(value),
            result => self.rt.settle(result, self.unit.sites[usize::from(site)].call),
        }
    }

    #[inline(always)]
    pub(super) fn put(&mut self, register: u8, value: Value) {
        self.registers[usize::from(register)] = value;
    }

    #[inline(always)]
    pub(super) fn give(&mut self, register: u8, value: Value) -> Result<()> {
        self.put(register, value);
        Ok(())
    }

    #[inline(always)]
    fn keep(&mut self, register: u8) {
        if let Value::Object(x) = self.registers[usize::from(register)] {
            self.put(register, Value::Object(x).kept(&self.rt.heap));
        }
    }

    #[inline(always)]
    fn settle(&self, mark: u8) -> Result<()> {
        if let Value::Mark(scope) = self.registers[usize::from(mark)] {
            self.rt.heap.end_scope(scope);
        }
        self.rt.safe_point()
    }

    /// Runs from the instruction at `next`, which it leaves just past the last one that it started.
    #[inline(never)]
    fn run(&mut self, next: &mut usize) -> Result<Sexp> {
        let (rt, h, unit) = (self.rt, &self.rt.heap, self.unit);
        loop {
            let op = &unit.ops[*next];
            *next += 1;
            match *op {
                Op::Load { to, from } => self.object(from, false).map(|value| self.put(to, Value::Object(value)))?,
                Op::Keep(register) => self.keep(register),
                Op::LoadNumber { to, from } => {
                    let value = self.object(from, false)?;
                    self.put(to, Value::of(value).kept(h));
                }
                Op::Set { variable, from, site } => {
                    let value = self.value(from)?;
                    self.assign(variable, value).or_else(|error| self.at(site, Err(error)))?;
                }
                Op::SetOuter { variable, from, site } => self.set_outer(variable, from, site)?,
                Op::SetPart { from, inherits, site } => self.set_part(from, inherits, site)?,
                Op::ExpectVector { variable, otherwise } if self.local_vector(variable).is_none() => {
                    *next = otherwise.into()
                }
                Op::ExpectVector { .. } => {}
                Op::SetElement { variable, from, site } => self.set_element(variable, from, site)?,
                Op::Arithmetic { op, to, x, y, site } => self.arithmetic(op, to, x, y, site)?,
                Op::Compare { op, to, x, y, site } => self.compare(op, to, x, y, site)?,
                Op::Element { to, x, index, site } => self.element(to, x, index, site)?,
                Op::Not { to, x, site } => self.not(to, x, site)?,
                Op::ExpectPrimitive { to, site, end } if !self.reaches_primitive(site) => {
                    self.walk(site).map(|value| self.put(to, Value::Object(value)))?;
                    *next = end.into();
                }
                Op::ExpectPrimitive { .. } => {}
                Op::Dispatch { to, site, end } => {
                    if let Some(value) = self.dispatch(to, site)? {
                        self.put(to, Value::Object(value));
                        *next = end.into();
                    }
                }
                Op::Primitive { to, site } => self.primitive(site).map(|value| self.put(to, Value::Object(value)))?,
                Op::Call { to, site } => self.walk(site).map(|value| self.put(to, Value::Object(value)))?,
                Op::Jump(target) => *next = target.into(),
                Op::JumpUnless { condition, target, site } => {
                    if !self.holds(condition, site)? {
                        *next = target.into();
                    }
                }
                Op::Decide { op, to, from, end, site } => {
                    let first = self.logical_operand(op, from, 'x', site)?;
                    self.put(to, Value::Logical(first));
                    *next = if first == op.decisive() { end.into() } else { *next };
                }
                Op::Combine { op, to, from, site } => {
                    let second = self.logical_operand(op, from, 'y', site)?;
                    if let Value::Logical(first) = self.registers[usize::from(to)] {
                        self.put(to, Value::Logical(op.combine(first, second)));
                    }
                }
                Op::Switch { selector, site } => *next = self.switch(selector, site)?.into(),
                Op::StartFor { state, variable, site } => self.start_for(state, variable, site)?,
                Op::NextFor { state, variable, end, site } => {
                    if !self.next_for(state, variable, site)? {
                        *next = end.into();
                    }
                }
                Op::EndFor(state) => _ = self.registers[usize::from(state)].boxed(h),
                Op::Mark(register) => self.put(register, Value::Mark(h.scope())),
                Op::Settle(mark) => self.settle(mark)?,
                Op::Repeat { mark, start, number } => {
                    self.settle(mark)?;
                    *next = match &unit.loops[usize::from(number)].steps {
                        Some(steps) if steps.patience.get() > 0 => self.run_steps(steps, start.into())?,
                        _ => start.into(),
                    };
                }
                Op::Show => rt.visible.set(true),
                Op::Return { from, visible } => {
                    let value = self.object(from, false)?;
                    visible.inspect(|&visible| rt.visible.set(visible));
                    return Ok(value);
                }
            }
        }
    }

    #[inline(never)]
    fn switch(&mut self, selector: u8, site: Index) -> Result<Index> {
        let (selector, source) =
            (self.object(Operand::Register(selector), false)?, &self.unit.sites[usize::from(site)]);
        let (arms, starts) = &source.arms;
        Ok(starts
            [self.at(site, chosen_arm(self.rt, self.rt.heap.hold(selector), arms, source.call))?.unwrap_or(arms.len())])
    }

    #[inline(never)]
    fn start_for(&mut self, state: u8, variable: Index, site: Index) -> Result<()> {
        let h = &self.rt.heap;
        let sequence = loop_sequence(h, h.hold(self.object(Operand::Register(state), false)?));
        self.put(state, Value::Object(self.at(site, sequence)?).kept(h));
        self.put(state + 1, Value::Position(0));
        if let Value::Kept(sequence) = self.registers[usize::from(state)]
            && let Some(run) = sequence.as_sequence().filter(|run| sequence.ty() == Type::Integer && run.step == 1)
        {
            self.put(state + 1, Value::Run(run.start as i32, run.length as u32));
        }
        self.assign(variable, Value::Object(Sexp::NIL)).or_else(|error| self.at(site, Err(error)))
    }

    /// Gives the loop's variable its next value, or says that there is none.
    #[inline(always)]
    fn next_for(&mut self, state: u8, variable: Index, site: Index) -> Result<bool> {
        if let Value::Run(number, left) = self.registers[usize::from(state + 1)] {
            self.put(state + 1, Value::Run(number.wrapping_add(1), left.saturating_sub(1)));
            return if left == 0 {
                Ok(false)
            } else {
                self.assign(variable, Value::Integer(number)).or_else(|error| self.at(site, Err(error))).map(|()| true)
            };
        }
        self.next_element(state, variable, site)
    }

    #[inline(never)]
    fn next_element(&mut self, state: u8, variable: Index, site: Index) -> Result<bool> {
        let [Value::Kept(sequence), Value::Position(position)] = self.registers[usize::from(state)..][..2] else {
            unreachable!("the loop has not started")
        };
        if position >= sequence.len() {
            return Ok(false);
        }
        self.put(state + 1, Value::Position(position + 1));
        let value = match sequence.ty() {
            Type::Integer => Value::Integer(sequence.int(position)),
            Type::Real => Value::Real(sequence.real(position)),
            _ => Value::Object(self.rt.heap.element(sequence, position)),
        };
        self.assign(variable, value).or_else(|error| self.at(site, Err(error))).map(|()| true)
    }
}
