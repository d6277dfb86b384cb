//! A second form for a loop that only computes with numbers, in which its variables are unboxed too.
//!
//! Each step stands for the instruction at the same position, so the machine can take over at any of them.

use super::code::{Index, MOST_REGISTERS, Op, Operand, Site, Unit};
use crate::eval::Connective;
use crate::numeric::kernel::{Arithmetic, Comparison};
use std::cell::Cell;

/// A register, or beyond those a variable or a constant.
pub type Place = u8;
pub const PLACES: usize = 2 * MOST_REGISTERS;
/// How many short runs in a row make a loop stay with the machine.
pub const PATIENCE: u8 = 8;

#[derive(Clone, Copy)]
pub enum Function {
    Negate,
    Abs,
    Sqrt,
    Exp,
    Floor,
}

#[derive(Clone, Copy)]
pub enum Step {
    Skip,
    /// Only the machine can do this.
    Leave,
    Load {
        to: Place,
        from: Place,
    },
    Keep(Place),
    Set {
        to: Place,
        from: Place,
    },
    Arithmetic {
        op: Arithmetic,
        to: Place,
        x: Place,
        y: Place,
    },
    Compare {
        op: Comparison,
        to: Place,
        x: Place,
        y: Place,
    },
    Apply {
        function: Function,
        to: Place,
        x: Place,
    },
    Not {
        to: Place,
        x: Place,
    },
    Element {
        to: Place,
        x: Place,
        row: Place,
        column: Option<Place>,
    },
    ExpectVector(Place),
    ExpectNoClass(Place),
    SetElement {
        x: Place,
        from: Place,
        row: Place,
        column: Option<Place>,
    },
    Jump(Index),
    JumpUnless {
        condition: Place,
        target: Index,
    },
    Decide {
        op: Connective,
        to: Place,
        from: Place,
        end: Index,
    },
    Combine {
        op: Connective,
        to: Place,
        from: Place,
    },
    NextFor {
        state: Place,
        variable: Place,
        end: Index,
    },
    Mark(Place),
    Repeat,
}

#[derive(Default)]
pub struct Steps {
    pub steps: Vec<Step>,
    /// What each place beyond the registers stands for.
    pub operands: Vec<Operand>,
    /// The sites whose names must mean their primitives.
    pub expected: Vec<Index>,
    pub patience: Cell<u8>,
}

impl Steps {
    /// The steps for the unit's instructions from `start` on, if each has one.
    pub fn of(unit: &Unit, start: Index) -> Option<Box<Self>> {
        let mut steps = Self { patience: Cell::new(PATIENCE), ..Self::default() };
        // An inner loop has steps of its own.
        unit.loops.iter().all(|earlier| earlier.body.end < start.into()).then_some(())?;
        steps.steps = unit.ops[start.into()..].iter().map(|&op| steps.step(op, unit)).collect::<Option<_>>()?;
        Some(Box::new(steps))
    }

    fn place(&mut self, operand: Operand) -> Option<Place> {
        if let Operand::Register(register) = operand {
            return Some(register);
        } else if !self.operands.contains(&operand) {
            self.operands.push(operand);
        }
        let place = MOST_REGISTERS + self.operands.iter().position(|&known| known == operand)?;
        (place < PLACES).then_some(place as Place)
    }

    fn places(&mut self, site: &Site) -> Option<Vec<Place>> {
        site.operands.iter().map(|&(tag, operand)| self.place(operand).filter(|_| tag.is_nil())).collect()
    }

    fn step(&mut self, op: Op, unit: &Unit) -> Option<Step> {
        Some(match op {
            Op::Load { to, from } => Step::Load { to, from: self.place(from)? },
            Op::LoadNumber { to, from } => Step::Set { to, from: self.place(from)? },
            Op::Keep(register) => Step::Keep(register),
            Op::Set { variable, from, .. } => {
                Step::Set { to: self.place(Operand::Variable(variable))?, from: self.place(from)? }
            }
            Op::Arithmetic { op, to, x, y, .. } => Step::Arithmetic { op, to, x: self.place(x)?, y: self.place(y)? },
            Op::Compare { op, to, x, y, .. } => Step::Compare { op, to, x: self.place(x)?, y: self.place(y)? },
            Op::Not { to, x, .. } => Step::Not { to, x: self.place(x)? },
            Op::Element { to, x, index, .. } => {
                Step::Element { to, x: self.place(x)?, row: self.place(index)?, column: None }
            }
            Op::ExpectVector { variable, .. } => Step::ExpectVector(self.place(Operand::Variable(variable))?),
            Op::SetElement { variable, from, site } => {
                let subscripts = self.places(&unit.sites[usize::from(site)])?;
                let x = self.place(Operand::Variable(variable))?;
                Step::SetElement { x, from, row: *subscripts.first()?, column: subscripts.get(1).copied() }
            }
            Op::Dispatch { to, .. } => Step::ExpectNoClass(to),
            Op::Primitive { to, site } => {
                self.expected.push(site);
                self.primitive(to, &unit.sites[usize::from(site)])?
            }
            Op::Jump(target) => Step::Jump(target),
            Op::JumpUnless { condition, target, .. } => Step::JumpUnless { condition: self.place(condition)?, target },
            Op::Decide { op, to, from, end, .. } => Step::Decide { op, to, from: self.place(from)?, end },
            Op::Combine { op, to, from, .. } => Step::Combine { op, to, from: self.place(from)? },
            Op::NextFor { state, variable, end, .. } => {
                Step::NextFor { state, variable: self.place(Operand::Variable(variable))?, end }
            }
            Op::Mark(register) => Step::Mark(register),
            Op::Repeat { .. } => Step::Repeat,
            Op::ExpectPrimitive { .. } | Op::Settle(_) | Op::Show => Step::Skip,
            Op::SetPart { .. } | Op::Return { .. } => Step::Leave,
            Op::SetOuter { .. } | Op::Call { .. } | Op::Switch { .. } | Op::StartFor { .. } | Op::EndFor(_) => {
                return None;
            }
        })
    }

    fn primitive(&mut self, to: Place, site: &Site) -> Option<Step> {
        let (function, x) = match (site.primitive?.1.name, &self.places(site)?[..]) {
            ("[" | "[[", &[x, row, column]) => return Some(Step::Element { to, x, row, column: Some(column) }),
            ("-", &[x]) => (Function::Negate, x),
            ("abs", &[x]) => (Function::Abs, x),
            ("sqrt", &[x]) => (Function::Sqrt, x),
            ("exp", &[x]) => (Function::Exp, x),
            ("floor", &[x]) => (Function::Floor, x),
            _ => return None,
        };
        Some(Step::Apply { function, to, x })
    }
}
