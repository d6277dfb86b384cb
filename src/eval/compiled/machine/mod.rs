//! The back end that turns a hot loop, with the loops inside it, or a hot recursion into machine code.
//!
//! The code works on unboxed numbers and on the elements of vectors. Each statement decides before it has any effect.
//! One that meets anything else, such as an overflow or a call that is not inlined, is run by its nodes, and the
//! machine code goes on after it.
//!
//! An innermost loop is emitted twice. Its typed version keeps numbers in registers while their types stay the same,
//! and where it declines, the general version takes over at the same statement.

mod actions;
mod activation;
mod closures;
mod emit;
mod emit_elements;
mod emit_numbers;
mod emit_recursion;
mod emit_variables;
mod executable;
mod expressions;
mod planning;
mod program;
mod recursion;
mod site;
mod stream;
mod variables;
mod vectors;

pub use recursion::HotRecursion;

use super::layout::Layout;
use crate::eval::{LoopOutcome, Policy, Runtime};
use crate::guard::Result;
use crate::heap::{Env, Sexp};
use activation::Activation;
use executable::Executable;
use program::{Program, Start};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// The nodes take about as long over this many turns as compiling does.
const HOT_TURNS: u32 = 4000;
/// Each time that a loop's code proves poor, it must be this much hotter to be compiled again.
const COOLING: u32 = 8;
/// Entering the code costs more than fewer turns save.
const FEWEST_TURNS: usize = 4;
/// How far machine code may fall behind the nodes before it is given up, in the units of `Body::weight`.
const MOST_CREDIT: i64 = 10_000;

pub enum Progress {
    Finished,
    /// The turn with this index is for the caller.
    At(usize),
}

struct Compiled {
    program: Program,
    code: Executable,
}

/// What a loop's node keeps for this back end.
pub struct HotLoop {
    layout: Rc<Layout>,
    call: Sexp,
    /// How many more turns the nodes take before the next try.
    turns_left: Cell<u32>,
    /// How many they took before the last one.
    threshold: Cell<u32>,
    credit: Cell<i64>,
    compiled: RefCell<Option<Rc<Compiled>>>,
}

impl HotLoop {
    pub fn new(rt: &Runtime, layout: Rc<Layout>, call: Sexp) -> Self {
        let turns = if rt.compiled.policy.get() == Policy::Always { 0 } else { HOT_TURNS };
        let (turns_left, threshold) = (Cell::new(turns), Cell::new(HOT_TURNS));
        Self { layout, call, turns_left, threshold, credit: Cell::new(0), compiled: RefCell::new(None) }
    }

    /// Offers the turns from `index` on. `sequence` is that of a `for`, or `None`.
    #[inline(always)]
    pub fn advance(&self, rt: &Runtime, env: Env, sequence: Option<Sexp>, index: usize) -> Result<Progress> {
        if let Some(left) = self.turns_left.get().checked_sub(1) {
            self.turns_left.set(left);
            return Ok(Progress::At(index));
        }
        self.run(rt, env, sequence, index)
    }

    #[inline(never)]
    fn run(&self, rt: &Runtime, env: Env, sequence: Option<Sexp>, index: usize) -> Result<Progress> {
        let is_forced = rt.compiled.policy.get() == Policy::Always;
        let is_worthwhile = |from| is_forced || sequence.is_none_or(|sequence| sequence.len() - from >= FEWEST_TURNS);
        // Code is planned for the values that the variables have, and the first turn is where many get theirs.
        let compile = || if index > 0 && is_worthwhile(0) { self.compile(rt, env) } else { None };
        let known = self.compiled.borrow().clone();
        let Some(compiled) = known.or_else(compile).filter(|_| is_worthwhile(index)) else {
            return Ok(Progress::At(index));
        };
        if let Some(observer) = rt.observer.get() {
            observer.hot_loop(rt, self.call, LoopOutcome::Compiled(&compiled.program.left_to_nodes));
        }
        let activation = Activation::new(rt, env, &compiled.program, &self.layout, self.credit.get());
        let progress = activation.run(&compiled.code, sequence, index);
        self.credit.set(activation.credit().min(MOST_CREDIT));
        if self.credit.get() < 0 {
            self.give_up(rt, LoopOutcome::Refused("it went back to the runtime so often that it gained nothing"));
        }
        progress
    }

    #[cold]
    fn compile(&self, rt: &Runtime, env: Env) -> Option<Rc<Compiled>> {
        let compiled = planning::plan(rt, &self.layout, env, self.call).and_then(|mut program| {
            for variable in &mut program.variables {
                let is_local = variable.starts.iter().all(|start| matches!(start, Start::Own | Start::Frame));
                variable.slot = self.layout.slot(variable.symbol).filter(|_| is_local);
            }
            let code = emit::compile(rt, &program, self.call).map_err(LoopOutcome::Refused)?;
            Ok(Rc::new(Compiled { program, code }))
        });
        self.credit.set(MOST_CREDIT);
        self.compiled.replace(compiled.as_ref().ok().cloned());
        compiled.map_err(|outcome| self.give_up(rt, outcome)).ok()
    }

    #[cold]
    fn give_up(&self, rt: &Runtime, outcome: LoopOutcome) {
        self.threshold.update(|turns| turns.saturating_mul(COOLING));
        self.turns_left.set(self.threshold.get());
        self.compiled.replace(None);
        if let Some(observer) = rt.observer.get() {
            observer.hot_loop(rt, self.call, outcome);
        }
    }
}
