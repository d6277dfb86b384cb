//! Machine code for a closure that calls itself with single numbers.
//!
//! It is part of a speculation: it has no effects, so where it declines at any depth, the whole call starts again.

use super::activation::Activation;
use super::program::Expression;
use super::{Compiled, emit, planning};
use crate::eval::builtin::typed::Value;
use crate::eval::compiled::layout::Layout;
use crate::eval::compiled::speculation::{DEPTH_OF_ARGUMENTS, Patience, Scope};
use crate::eval::compiled::units::Unit;
use crate::eval::{Policy, Runtime};
use crate::heap::Sexp;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

/// Speculation takes about as long over this many calls as compiling does.
const HOT_CALLS: u32 = 4000;

/// What a closure's inlined body keeps for this back end.
pub struct HotRecursion {
    layout: Rc<Layout>,
    formals: Sexp,
    source: Sexp,
    calls_left: Cell<u32>,
    compiled: OnceCell<Option<Compiled>>,
    patience: Patience,
}

impl HotRecursion {
    pub fn new(rt: &Runtime, unit: &Unit) -> Self {
        Self {
            layout: unit.layout.clone(),
            formals: unit.formals,
            source: unit.source,
            calls_left: Cell::new(if rt.compiled.policy.get() == Policy::Always { 0 } else { HOT_CALLS }),
            compiled: OnceCell::new(),
            patience: Patience::default(),
        }
    }

    /// The value of the call whose arguments are the first variables of `scope`.
    #[inline(always)]
    pub fn call(&self, scope: &Scope) -> Option<Value> {
        if let Some(left) = self.calls_left.get().checked_sub(1) {
            self.calls_left.set(left);
            return None;
        }
        let compiled = self.compiled.get_or_init(|| self.compile(scope)).as_ref()?;
        (scope.depth < DEPTH_OF_ARGUMENTS).then(|| self.patience.attempt(|| self.run(compiled, scope)))?
    }

    #[inline(never)]
    fn run(&self, compiled: &Compiled, scope: &Scope) -> Option<Value> {
        let most_calls = scope.rt.stack.depth_limit.get().saturating_sub(scope.rt.stack.depth() + scope.depth);
        let activation = Activation::new(scope.rt, scope.env, &compiled.program, &self.layout, 0);
        activation.call(&compiled.code, scope.locals, most_calls)
    }

    #[cold]
    fn compile(&self, scope: &Scope) -> Option<Compiled> {
        let program = planning::plan_recursion(scope.rt, &self.layout, scope.env, self.formals, self.source)?;
        let code = emit::compile(scope.rt, &program, self.source).ok()?;
        Some(Compiled { program, code })
    }
}

impl Expression {
    pub fn recurses(&self) -> bool {
        matches!(self, Self::Recursion(_)) || self.parts().into_iter().any(Self::recurses)
    }

    /// Whether a body with this many formals can compute its calls' arguments at once. One that is itself a recursion
    /// may take for ever, so it must be certain that R would need it too.
    pub fn can_be_eager(&self, formal_count: usize) -> bool {
        !self.has_recursion_as_argument() || (0..formal_count).all(|formal| self.always_reads(formal))
    }

    fn has_recursion_as_argument(&self) -> bool {
        match self {
            Self::Recursion(arguments) => arguments.iter().any(Self::recurses),
            _ => self.parts().into_iter().any(Self::has_recursion_as_argument),
        }
    }

    /// By induction: a recursion is taken to read all of its arguments.
    fn always_reads(&self, temporary: usize) -> bool {
        let reads = |part: &Self| part.always_reads(temporary);
        match self {
            Self::Temporary(own) => *own == temporary,
            Self::If(parts) => reads(&parts[0]) || (reads(&parts[1]) && reads(&parts[2])),
            Self::Let(own, parts) => reads(&parts[1]) || (reads(&parts[0]) && parts[1].always_reads(*own)),
            _ => self.parts().into_iter().any(reads),
        }
    }
}
