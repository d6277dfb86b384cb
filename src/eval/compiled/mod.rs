//! Compiled code, for the closures and loops that are hot.
//!
//! It is only a cache of an expression. Frames stay ordinary environments, promises keep their code, and whatever the
//! compiler does not know is handed to the tree walker, which is also the oracle for it.

mod assignments;
mod binding;
mod builtins;
mod calls;
mod code;
mod compile;
mod control;
mod layout;
mod loops;
mod numeric;
mod operators;
mod plan;
mod units;
mod variables;

pub use units::{Compiled, Policy, expect_to_run};

use super::Runtime;
use crate::guard::Result;
use crate::heap::{Closure, Env, Known, Sexp, Type};
use compile::Compiler;
use layout::Layout;
use std::rc::Rc;
pub(super) use units::Unit;

/// How often a closure runs before it is compiled.
const WARM_RUNS: u64 = 2;
/// How many turns make a loop worth compiling on its own.
const WARM_TURNS: usize = 48;

impl Runtime {
    /// The compiled form of a closure, if it is hot.
    #[inline(always)]
    pub(super) fn unit_of(&self, function: Closure) -> Option<Rc<Unit>> {
        let unit = self.compiled.unit(function.body()).or_else(|| self.warm(function))?;
        (unit.formals.source == function.formals() && self.has_same_syntax(&unit, function.env())).then_some(unit)
    }

    #[inline(always)]
    fn has_same_syntax(&self, unit: &Unit, env: Env) -> bool {
        self.redefined_syntax(env) == unit.outline.redefined_outside
    }

    /// Counts a call, and compiles the closure if it is time.
    #[cold]
    fn warm(&self, function: Closure) -> Option<Rc<Unit>> {
        let (body, policy) = (function.body(), self.compiled.policy.get());
        let is_loop = |code: Sexp| matches!(head_of(code), Some(Known::For | Known::While | Known::Repeat));
        if body.ty() != Type::Language || policy == Policy::Never {
            return None;
        } else if body.code_number() < WARM_RUNS && policy != Policy::Always && !body.cars().any(is_loop) {
            body.set_code_number(body.code_number() + 1);
            return None;
        }
        let formals = binding::Formals::of(function.formals())?;
        let outside = self.redefined_syntax(function.env());
        let layout = Rc::new(Layout::of_closure(self.compiled.new_layout_number(), &formals, body, outside));
        let code = Compiler::new(self, layout.clone(), function.env()).tail(body);
        Some(self.compiled.add(Unit::new(body, formals, layout, code)))
    }

    /// Evaluates an argument's code. Only parts of compiled code are compiled, since other calls may yet be changed.
    #[inline(always)]
    pub(super) fn run_promised(&self, code: Sexp, env: Env) -> Result<Sexp> {
        if code.code_number() == 0 { self.value_of(code, env) } else { self.run_part(code, env) }
    }

    #[inline(always)]
    pub(super) fn run_part(&self, code: Sexp, env: Env) -> Result<Sexp> {
        self.check_stack(0)?;
        match self.compiled.unit(code) {
            Some(unit) if unit.outline.number == env.layout() && unit.is_part() && env.layout() != 0 => {
                unit.code.result(self, env)
            }
            known => self.run_unusual_part(known, code, env),
        }
    }

    #[inline(never)]
    fn run_unusual_part(&self, known: Option<Rc<Unit>>, code: Sexp, env: Env) -> Result<Sexp> {
        let is_outgrown = |unit: &Unit| env.layout() != 0 && self.compiled.layout(unit.outline.number).is_none();
        let unit = match known {
            Some(unit) if !unit.is_part() => None,
            Some(unit) if unit.outline.number == env.layout() => self.has_same_syntax(&unit, env).then_some(unit),
            Some(unit) if !is_outgrown(&unit) => None,
            _ if self.compiled.policy.get() == Policy::Never => None,
            _ => self.layout_for(code, env).map(|layout| {
                let compiled = Compiler::new(self, layout.clone(), env).expression(code);
                self.compiled.add(Unit::new(code, binding::Formals::none(), layout, compiled))
            }),
        };
        unit.map_or_else(|| self.value_of(code, env), |unit| unit.code.result(self, env))
    }

    /// The layout of `env`, or for an environment with no slots one that serves `code`.
    fn layout_for(&self, code: Sexp, env: Env) -> Option<Rc<Layout>> {
        match env.layout() {
            0 => Some(Rc::new(Layout::without_slots(code, self.redefined_syntax(env)))),
            number => self.compiled.layout(number),
        }
    }

    /// Whether a loop that the tree walker has reached should be compiled, given how many turns it is known to take.
    #[inline]
    pub fn is_hot_loop(&self, turns: usize) -> bool {
        turns >= [usize::MAX, WARM_TURNS, 0][self.compiled.policy.get() as usize]
    }

    /// Compiles a loop and runs it, unless that would hand it back to the tree walker.
    pub fn run_loop(&self, call: Sexp, env: Env) -> Option<Result<Sexp>> {
        let layout = self.layout_for(self.heap.hold(call), env)?;
        let code = Compiler::new(self, layout, env).any_loop(call)?;
        Some(code.value(self, env))
    }
}

/// The known symbol that a call starts with.
fn head_of(code: Sexp) -> Option<Known> {
    (code.ty() == Type::Language).then(|| code.car().known())?
}
