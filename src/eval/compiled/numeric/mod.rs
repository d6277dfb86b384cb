//! Byte code for a loop that only computes with numbers. Its variables are unboxed in registers, and have fixed types.
//!
//! It evaluates, allocates and signals nothing. A turn that would, for an overflow or a subscript out of bounds, is
//! undone and left to the loop's nodes.

mod expressions;
mod machine;
mod program;
mod statements;

use super::layout::Layout;
use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::{Env, Sexp};
use machine::Machine;
use program::Program;
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

/// How many short runs in a row make a loop stay with its nodes.
const PATIENCE: u8 = 8;
/// Unboxing the variables costs about as much as this many turns save.
const FEWEST_TURNS: usize = 3;

#[derive(PartialEq)]
pub enum Progress {
    Finished,
    /// This many turns were taken, and the next is for the caller.
    Turns(usize),
}

pub struct NumericLoop {
    layout: Rc<Layout>,
    /// That of a `for`.
    variable: Option<Sexp>,
    /// That of a `while`.
    test: Option<Sexp>,
    body: Sexp,
    program: RefCell<Option<Program>>,
    patience: Cell<u8>,
}

impl NumericLoop {
    pub fn new(layout: Rc<Layout>, variable: Option<Sexp>, test: Option<Sexp>, body: Sexp) -> Self {
        Self { layout, variable, test, body, program: RefCell::new(None), patience: Cell::new(PATIENCE) }
    }

    /// Takes as many of `turns` as it can. A `for` loop's variable has its value for the first.
    #[inline(always)]
    pub fn advance(&self, rt: &Runtime, env: Env, sequence: Sexp, turns: Range<usize>) -> Result<Progress> {
        if self.patience.get() == 0 || turns.len() < FEWEST_TURNS {
            return Ok(Progress::Turns(0));
        }
        self.attempt(rt, env, sequence, turns)
    }

    #[inline(never)]
    fn attempt(&self, rt: &Runtime, env: Env, sequence: Sexp, turns: Range<usize>) -> Result<Progress> {
        let program = &mut *self.program.borrow_mut();
        let load = |program: &Option<Program>| Machine::load(rt, program.as_ref()?, env, sequence);
        let mut machine = load(program);
        // The first turn is where the body's own variables get their types.
        if machine.is_none() && turns.start > 0 {
            *program = statements::compile(rt, self, env);
            machine = load(program);
            self.patience.set(self.patience.get().saturating_sub(if machine.is_some() { 1 } else { PATIENCE / 2 }));
        }
        let Some((mut machine, compiled)) = machine.zip(program.as_ref()) else { return Ok(Progress::Turns(0)) };
        let (taken, is_finished) = machine.run(&compiled.ops, turns);
        machine.store(rt, compiled, env)?;
        if taken >= FEWEST_TURNS {
            self.patience.set(PATIENCE);
        } else {
            self.patience.set(self.patience.get().saturating_sub(1));
            *program = program.take().filter(|_| is_finished);
        }
        Ok(if is_finished { Progress::Finished } else { Progress::Turns(taken) })
    }
}
