//! Blocks, branches and the other syntax that only steers.

use super::code::{Branch, Code, node};
use super::compile::Compiler;
use super::head_of;
use crate::eval::{Connective, Runtime, chosen_arm, truth};
use crate::guard::{Result, contain};
use crate::heap::{Env, Known, NA_INTEGER, Sexp, Type};
use crate::object::Tagged;

impl Runtime {
    /// Signals what an operation left unsignalled, as coming from `call`.
    #[inline(always)]
    pub(super) fn within<T>(&self, call: Sexp, operation: impl FnOnce() -> Result<T>) -> Result<T> {
        match contain(operation) {
            Ok(value) if !self.heap.is_unsettled() => Ok(value),
            result => self.settle(result, call),
        }
    }

    /// The truth of the condition of `call`, an `if` or a `while`.
    #[inline(always)]
    pub(super) fn holds(&self, condition: Sexp, call: Sexp) -> Result<bool> {
        match condition.bare::<i32>(Type::Logical) {
            Some(value) if value != NA_INTEGER => Ok(value != 0),
            _ => self.holds_unusual(condition, call),
        }
    }

    #[cold]
    fn holds_unusual(&self, condition: Sexp, call: Sexp) -> Result<bool> {
        self.within(call, || truth(&self.heap, condition))
    }

    #[inline(always)]
    fn connective_operand(&self, op: Connective, value: Sexp, name: char, call: Sexp) -> Result<i32> {
        match value.bare::<i32>(Type::Logical) {
            Some(truth @ (0 | 1)) => Ok(truth),
            _ => self.unusual_operand(op, value, name, call),
        }
    }

    #[cold]
    fn unusual_operand(&self, op: Connective, value: Sexp, name: char, call: Sexp) -> Result<i32> {
        self.within(call, || op.operand(self, self.heap.hold(value), name, call))
    }

    #[inline(always)]
    pub(super) fn nothing(&self) -> Result<Sexp> {
        self.visible.set(false);
        Ok(Sexp::NIL)
    }
}

impl Compiler<'_> {
    pub fn block(&mut self, statements: &[Sexp], last: Sexp, is_tail: bool) -> Code {
        if statements.is_empty() {
            return self.compile(last, is_tail);
        }
        let statements: Box<[Code]> = statements.iter().map(|&statement| self.expression(statement)).collect();
        let last = self.compile(last, is_tail);
        node(move |rt, env| {
            let scope = rt.heap.scope();
            for statement in &statements {
                statement.result(rt, env)?;
                rt.heap.end_scope(scope);
                if rt.heap.collection_is_due() {
                    rt.safe_point()?;
                }
            }
            last.result(rt, env)
        })
    }

    pub fn parenthesis(&mut self, inner: Sexp) -> Code {
        let code = self.expression(inner);
        let is_operator = |known| (Known::Add as u8..=Known::AtLeast as u8).contains(&(known as u8));
        if head_of(inner).is_some_and(is_operator) && self.layout.syntax(inner.car()).is_some() {
            return code;
        }
        node(move |rt, env| code.value(rt, env).inspect(|_| rt.visible.set(true)))
    }

    pub fn condition(&mut self, call: Sexp, test: Sexp, yes: Sexp, no: Option<Sexp>, is_tail: bool) -> Code {
        let (test, yes) = (self.expression(test), self.branch(yes, is_tail));
        match no.map(|no| self.branch(no, is_tail)) {
            Some(no) => {
                node(move |rt, env| if rt.holds(test.value(rt, env)?, call)? { &yes } else { &no }.result(rt, env))
            }
            None => node(
                move |rt, env| if rt.holds(test.value(rt, env)?, call)? { yes.result(rt, env) } else { rt.nothing() },
            ),
        }
    }

    pub fn connective(&mut self, syntax: Known, call: Sexp, x: Sexp, y: Sexp) -> Code {
        let op = if syntax == Known::And { Connective::And } else { Connective::Or };
        let (x, y) = (self.expression(x), self.expression(y));
        node(move |rt, env| {
            let mut value = rt.connective_operand(op, x.value(rt, env)?, 'x', call)?;
            if value != op.decisive() {
                value = op.combine(value, rt.connective_operand(op, y.value(rt, env)?, 'y', call)?);
            }
            rt.visible.set(true);
            Ok(rt.heap.shared_logical(value))
        })
    }

    pub fn switch(&mut self, call: Sexp, is_tail: bool) -> Option<Code> {
        if call.cdr().is_nil() || call.cadr() == Sexp::MISSING || call.cars().any(|part| part.is(Known::Dots)) {
            return None;
        }
        let (selector, arms) = (self.expression(call.cadr()), call.cddr().tagged().collect::<Box<[Tagged]>>());
        let branches: Box<[Branch]> = arms.iter().map(|arm| self.branch(arm.value, is_tail)).collect();
        Some(node(move |rt, env| {
            let selector = rt.heap.hold(selector.value(rt, env)?);
            let arm = rt.within(call, || chosen_arm(rt, selector, &arms, call))?;
            arm.map_or_else(|| rt.nothing(), |arm| branches[arm].result(rt, env))
        }))
    }

    pub fn early_return(&mut self, call: Sexp) -> Code {
        let value = self.expression(call.cadr());
        node(move |rt, env| match rt.return_from(env, value.result(rt, env)?) {
            error @ crate::guard::Error::Jump => Err(error),
            error => Err(rt.signal(error, call)),
        })
    }

    pub fn function(&mut self, call: Sexp) -> Option<Code> {
        let (formals, body) = (call.cadr(), call.caddr());
        let is_sound = matches!(formals.ty(), Type::Nil | Type::Pairlist)
            && formals.cells().all(|formal| formal.tag().ty() == Type::Symbol);
        (is_sound && call.cddr().cadr().is_nil()).then(|| {
            node(move |rt, env: Env| {
                rt.visible.set(true);
                Ok(rt.heap.closure(formals, body, env))
            })
        })
    }
}
