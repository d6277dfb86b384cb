//! Byte code for the closures and loops that are hot.
//!
//! It is only a cache of an expression. Frames stay ordinary environments, promises keep their code, and whatever the
//! compiler does not know is handed to the tree walker, which is also the oracle for it.

mod calls;
mod code;
mod compile;
mod control;
mod machine;
mod operations;
mod primitives;
mod stepping;
mod steps;
mod values;

use super::Runtime;
use crate::guard::Result;
use crate::heap::{Env, Sexp};
use code::Unit;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// A call's code number counts its runs from 1 up to this, and beyond it is the position of its unit.
const FIRST_UNIT: u64 = 1 << 32;
/// How often code runs before it is compiled.
const WARM_RUNS: u64 = 4;
/// How many turns make a loop worth compiling on its own.
const WARM_TURNS: usize = 48;

/// When to compile: `RSUB_COMPILE`.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Policy {
    Never,
    #[default]
    WhenHot,
    Always,
}

impl std::str::FromStr for Policy {
    type Err = crate::guard::Error;

    fn from_str(when: &str) -> Result<Self> {
        let known = [("never", Self::Never), ("hot", Self::WhenHot), ("always", Self::Always)]
            .into_iter()
            .find(|known| known.0 == when);
        known.map(|known| known.1).ok_or_else(|| error!("RSUB_COMPILE must be never, hot or always, not '{when}'"))
    }
}

/// Whether `return` in a piece of code simply ends it.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Body,
    Fragment,
}

/// A runtime's units. Each lasts as long as the expression that it was made from.
#[derive(Default)]
pub struct Compiled {
    pub policy: Cell<Policy>,
    units: RefCell<Vec<Option<Rc<Unit>>>>,
    free: RefCell<Vec<usize>>,
    /// The positions that were filled since the last collection.
    young: RefCell<Vec<usize>>,
}

impl Compiled {
    fn add(&self, unit: Rc<Unit>) {
        let units = &mut *self.units.borrow_mut();
        let position = self.free.borrow_mut().pop().unwrap_or(units.len());
        units.resize(units.len().max(position + 1), None);
        unit.source.set_code_number(FIRST_UNIT + position as u64);
        units[position] = Some(unit);
        self.young.borrow_mut().push(position);
    }

    fn remove(&self, position: usize) {
        self.units.borrow_mut()[position] = None;
        self.free.borrow_mut().push(position);
    }

    /// Forgets the units whose expressions a collection did not reach.
    pub(super) fn forget_unmarked(&self, is_full: bool) {
        let (young, count) = (self.young.take(), self.units.borrow().len());
        let is_dead =
            |&position: &usize| self.units.borrow()[position].as_ref().is_some_and(|unit| !unit.source.is_marked());
        let old = 0..if is_full { count } else { 0 };
        old.chain(young).filter(is_dead).for_each(|position| self.remove(position));
    }

    pub(super) fn visit_sources(&self, visit: &mut dyn FnMut(Sexp)) {
        self.units.borrow().iter().flatten().for_each(|unit| visit(unit.source));
    }

    /// To be called when foreign code changes an expression that has been compiled.
    pub fn forget_all(&self) {
        self.units.take().into_iter().flatten().for_each(|unit| unit.source.set_code_number(1));
        self.free.take();
        self.young.take();
    }
}

impl Runtime {
    /// Evaluates the body of the closure whose frame is `env`.
    #[inline(always)]
    pub(super) fn run_body(&self, body: Sexp, env: Env) -> Result<Sexp> {
        self.run_counted(body, body.code_number(), Role::Body, env)
    }

    /// Evaluates a promise's code. Only parts of compiled code are counted, since other calls may yet be changed.
    #[inline(always)]
    pub(super) fn run_promised(&self, code: Sexp, env: Env) -> Result<Sexp> {
        match code.code_number() {
            0 => self.value_of(code, env),
            number => self.run_counted(code, number, Role::Fragment, env),
        }
    }

    #[inline(always)]
    fn run_counted(&self, code: Sexp, number: u64, role: Role, env: Env) -> Result<Sexp> {
        let known = self.compiled.units.borrow().get(number.wrapping_sub(FIRST_UNIT) as usize).and_then(Option::clone);
        match known.or_else(|| self.warm(code, number, role)) {
            Some(unit) if unit.role == role && self.is_valid(&unit, env) => self.execute(&unit, env),
            _ => self.value_of(code, env),
        }
    }

    /// Counts a run, and compiles the code if it is time.
    #[inline(never)]
    fn warm(&self, code: Sexp, runs: u64, role: Role) -> Option<Rc<Unit>> {
        let policy = self.compiled.policy.get();
        if code.ty() != crate::heap::Type::Language || policy == Policy::Never {
            return None;
        } else if runs < WARM_RUNS && policy != Policy::Always {
            code.set_code_number(runs + 1);
            return None;
        }
        let unit = Rc::new(compile::compile(self, code, role));
        self.compiled.add(unit.clone());
        Some(unit)
    }

    /// Whether a loop that the tree walker has reached should be compiled, given how many turns it is known to take.
    #[inline]
    pub fn is_hot_loop(&self, turns: usize) -> bool {
        turns >= [usize::MAX, WARM_TURNS, 0][self.compiled.policy.get() as usize]
    }

    /// Runs a loop as byte code, unless it has syntax that `env` redefines.
    pub fn run_loop(&self, call: Sexp, env: Env) -> Option<Result<Sexp>> {
        let unit = compile::compile(self, self.heap.hold(call), Role::Fragment);
        // Otherwise the tree walker would be handed the same loop again.
        let is_built_in = unit.assumed.iter().any(|assumed| assumed.0 == call.car());
        (is_built_in && unit.has_loop() && self.is_valid(&unit, env)).then(|| self.execute(&unit, env))
    }

    /// Whether each operator that the unit has built in still means the same from `env`.
    #[inline(always)]
    fn is_valid(&self, unit: &Unit, env: Env) -> bool {
        env.reaches_base() && unit.assumed.iter().all(|&(symbol, function)| self.still_means(symbol, function, env))
    }
}
