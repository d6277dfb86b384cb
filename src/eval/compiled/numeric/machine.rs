//! Running a loop's instructions.

use super::program::order;
use super::program::{Function, MOST_VECTORS, Op, Program, REGISTERS, Register};
use super::program::{is_plain_vector, means_base, unboxed, value_of};
use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::{Env, NA_INTEGER, Sexp, Type};
use crate::numeric::kernel::Arithmetic;
use crate::numeric::scalar::{add, integer_to_real, modulo_is_meaningless, multiply};
use std::ops::Range;

/// A turn is undone by going back to the start of its batch, and taking the turns before it again.
const BATCH: usize = 64;
/// The loop's nodes have a safe point after this many turns.
const MOST_TURNS: usize = 256 * BATCH;

/// Where a `for` loop's values come from.
#[derive(Clone, Copy)]
enum Sequence {
    None,
    Run { start: i64, step: i64 },
    Elements(Sexp),
}

#[derive(PartialEq)]
enum End {
    Next,
    Break,
}

pub struct Machine {
    registers: [f64; REGISTERS],
    vectors: [Sexp; MOST_VECTORS],
    /// Their rows and columns, or zeros.
    extents: [[u32; 2]; MOST_VECTORS],
    sequence: Sequence,
    /// The elements that this batch has overwritten.
    undo: Vec<(Sexp, usize, f64)>,
}

#[inline(always)]
fn element(x: Sexp, position: usize) -> f64 {
    if x.ty() == Type::Real { x.real(position) } else { integer_to_real(x.int(position)) }
}

#[inline(always)]
fn store(x: Sexp, position: usize, value: f64) {
    match x.ty() {
        Type::Real => x.set(position, value),
        _ => x.set(position, if value.is_nan() { NA_INTEGER } else { value as i32 }),
    }
}

/// Choosing between `NA` and `NaN` takes longer than the arithmetic, so it is done only when it matters.
#[inline(always)]
fn unless_nan(result: f64, exact: impl FnOnce() -> f64) -> f64 {
    if result.is_nan() {
        std::hint::cold_path();
        return std::hint::black_box(exact());
    }
    result
}

/// A subscript as a position from 0, if it is within `length`.
#[inline(always)]
fn position(subscript: f64, length: usize) -> Option<usize> {
    Some((subscript as i64 as usize).wrapping_sub(1)).filter(|&position| position < length)
}

impl Machine {
    /// A machine with the variables' values, if they are as the program needs them.
    #[inline(always)]
    pub fn load(rt: &Runtime, program: &Program, env: Env, sequence: Sexp) -> Option<Self> {
        let h = &rt.heap;
        let sequence = match sequence.as_sequence() {
            _ if sequence.is_nil() => Sequence::None,
            Some(run) => Sequence::Run { start: run.start, step: run.step },
            None if sequence.is_plain(Type::Real) || sequence.is_plain(Type::Integer) => Sequence::Elements(sequence),
            None => return None,
        };
        let (registers, vectors, extents) = ([0.0; _], [Sexp::NIL; _], [[0; 2]; _]);
        let mut machine = Self { registers, vectors, extents, sequence, undo: Vec::new() };
        for scalar in &program.scalars {
            let value = value_of(h, env, scalar.symbol, scalar.is_assigned).filter(|value| value.ty() == scalar.ty)?;
            machine.put(scalar.register, unboxed(value)?);
        }
        for (number, vector) in program.vectors.iter().enumerate() {
            let value = value_of(h, env, vector.symbol, vector.is_changed)?;
            (value.ty() == vector.ty && is_plain_vector(value, vector.is_changed)).then_some(())?;
            machine.vectors[number] = value;
            if let [rows, columns] = *value.dim() {
                machine.extents[number] = [rows as u32, columns as u32];
            }
            if let Some(register) = vector.length {
                machine.put(register, i32::try_from(value.len()).ok()?.into());
            }
        }
        program.constants.iter().for_each(|&(register, value)| machine.put(register, value));
        program.functions.iter().all(|&name| means_base(h, env, name)).then_some(machine)
    }

    /// Gives the variables their new values.
    pub fn store(&self, rt: &Runtime, program: &Program, env: Env) -> Result<()> {
        program.scalars.iter().filter(|scalar| scalar.is_assigned).try_for_each(|scalar| {
            let value = match (scalar.ty, self.at(scalar.register)) {
                (Type::Real, number) => rt.heap.real(number),
                (ty, number) => rt.heap.scalar(ty, number as i32),
            };
            rt.define(env, scalar.symbol, value)
        })
    }

    #[inline(always)]
    fn at(&self, register: Register) -> f64 {
        self.registers[usize::from(register) % REGISTERS]
    }

    #[inline(always)]
    fn put(&mut self, register: Register, value: f64) {
        self.registers[usize::from(register) % REGISTERS] = value;
    }

    /// Takes some of `turns`, and gives how many and whether the loop has ended.
    pub fn run(&mut self, ops: &[Op], turns: Range<usize>) -> (usize, bool) {
        let mut next = turns.start;
        while next < turns.end && next - turns.start < MOST_TURNS {
            let (registers, batch) = (self.registers, next..turns.end.min(next + BATCH));
            self.undo.clear();
            match self.take_turns(ops, batch.clone()) {
                (turn, Some(End::Next)) => next = turn,
                (turn, Some(End::Break)) => return (turn - turns.start, true),
                (turn, None) => {
                    self.registers = registers;
                    self.undo.drain(..).rev().for_each(|(x, position, value)| store(x, position, value));
                    self.take_turns(ops, batch.start..turn);
                    return (turn - turns.start, false);
                }
            }
        }
        (next - turns.start, next == turns.end)
    }

    /// Gives the turn at which it stopped, and `None` if that was left half done.
    #[inline(never)]
    fn take_turns(&mut self, ops: &[Op], turns: Range<usize>) -> (usize, Option<End>) {
        for turn in turns.clone() {
            match self.sequence {
                Sequence::None => {}
                Sequence::Run { start, step } => self.put(0, (start + step * turn as i64) as f64),
                Sequence::Elements(x) if element(x, turn).is_nan() => return (turn, None),
                Sequence::Elements(x) => self.put(0, element(x, turn)),
            }
            match self.take_turn(ops) {
                Some(End::Next) => {}
                end => return (turn, end),
            }
        }
        (turns.end, Some(End::Next))
    }

    #[inline(always)]
    fn take_turn(&mut self, ops: &[Op]) -> Option<End> {
        let mut next = 0;
        loop {
            let op = ops.get(next)?;
            next += 1;
            match *op {
                Op::Move(to, x) => self.put(to, self.at(x)),
                Op::Add(to, x, y) => self.put(to, unless_nan(self.at(x) + self.at(y), || add(self.at(x), self.at(y)))),
                Op::Subtract(to, x, y) => self.put(to, self.at(x) - self.at(y)),
                Op::Multiply(to, x, y) => {
                    self.put(to, unless_nan(self.at(x) * self.at(y), || multiply(self.at(x), self.at(y))))
                }
                Op::Divide(to, x, y) => self.put(to, self.at(x) / self.at(y)),
                Op::Other(_, x, y, Arithmetic::Modulo) if modulo_is_meaningless(self.at(x), self.at(y)) => return None,
                Op::Other(to, x, y, op) => self.put(to, op.on_reals(self.at(x), self.at(y))),
                Op::Least(to, x, y) => self.put(to, self.at(if self.order(y, x)? == 0 { y } else { x })),
                Op::Greatest(to, x, y) => self.put(to, self.at(if self.order(y, x)? == 2 { y } else { x })),
                // A NaN may have its warning.
                Op::Apply(to, x, function) => self.put(to, Some(function.of(self.at(x))).filter(|y| !y.is_nan())?),
                // The addition makes a negative zero positive.
                Op::ExpectInteger(x) => self.put(x, Some(self.at(x) + 0.0).filter(|x| x.abs() <= i32::MAX.into())?),
                Op::Cell(to, row, column, vector) => {
                    let [rows, columns] =
                        self.extents[usize::from(vector) % MOST_VECTORS].map(|extent| extent as usize);
                    let cell = position(self.at(row), rows)? + position(self.at(column), columns)? * rows;
                    self.put(to, (cell as i64 + 1) as f64);
                }
                Op::Real(to, index, vector) => self.place(vector, index).map(|(x, at)| self.put(to, x.real(at)))?,
                Op::Integer(to, index, vector) => {
                    let number = self.place(vector, index).map(|(x, at)| x.int(at)).filter(|&x| x != NA_INTEGER)?;
                    self.put(to, number.into());
                }
                Op::Store(index, from, vector) => {
                    let (x, at) = self.place(vector, index)?;
                    self.undo.push((x, at, element(x, at)));
                    store(x, at, self.at(from));
                }
                Op::JumpIf(x, y, orderings, target) if orderings >> self.order(x, y)? & 1 != 0 => next = target.into(),
                Op::JumpIf(..) => {}
                Op::Jump(target) => next = target.into(),
                Op::Next => return Some(End::Next),
                Op::Break => return Some(End::Break),
                Op::Leave => return None,
            }
        }
    }

    #[inline(always)]
    fn order(&self, x: Register, y: Register) -> Option<u8> {
        order(self.at(x), self.at(y))
    }

    #[inline(always)]
    fn place(&self, vector: u8, index: Register) -> Option<(Sexp, usize)> {
        let x = self.vectors[usize::from(vector) % MOST_VECTORS];
        Some((x, position(self.at(index), x.plain_len())?))
    }
}

impl Function {
    #[inline(always)]
    fn of(self, x: f64) -> f64 {
        match self {
            Self::Negate => -x,
            Self::Abs => x.abs(),
            Self::Sqrt => x.sqrt(),
            Self::Exp => x.exp(),
            Self::Log => x.ln(),
            Self::Sin => x.sin(),
            Self::Cos => x.cos(),
            Self::Floor => x.floor(),
            Self::Ceiling => x.ceil(),
        }
    }
}
