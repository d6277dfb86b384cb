//! Blocks, branches and the other syntax that only steers.

use super::{Branch, Builder, Code, Operand, node};
use crate::eval::builtin::typed::Value;
use crate::eval::compiled::ir::Ir;
use crate::eval::{Connective, Runtime, chosen_arm, truth};
use crate::guard::{Error, Result};
use crate::heap::{Env, Sexp, Type};
use crate::object::Tagged;

impl Operand {
    /// The truth of the condition of `call`, an `if` or a `while`.
    #[inline(always)]
    pub fn holds(&self, rt: &Runtime, env: Env, call: Sexp) -> Result<bool> {
        if let Some(truth) = self.speculate(rt, env).and_then(Value::truth) {
            return Ok(truth);
        }
        holds(rt, self.code.value(rt, env)?, call)
    }
}

#[inline(always)]
pub fn holds(rt: &Runtime, condition: Sexp, call: Sexp) -> Result<bool> {
    match condition.bare::<i32>(Type::Logical) {
        Some(truth @ (0 | 1)) => Ok(truth == 1),
        _ => unusual_truth(rt, condition, call),
    }
}

#[inline(never)]
fn unusual_truth(rt: &Runtime, condition: Sexp, call: Sexp) -> Result<bool> {
    Value::Object(condition).truth().map_or_else(|| rt.within(call, || truth(&rt.heap, condition)), Ok)
}

#[inline(always)]
fn connective_operand(rt: &Runtime, op: Connective, value: Sexp, name: char, call: Sexp) -> Result<i32> {
    match value.bare::<i32>(Type::Logical) {
        Some(truth @ (0 | 1)) => Ok(truth),
        _ => unusual_operand(rt, op, value, name, call),
    }
}

#[cold]
fn unusual_operand(rt: &Runtime, op: Connective, value: Sexp, name: char, call: Sexp) -> Result<i32> {
    rt.within(call, || op.operand(rt, rt.heap.hold(value), name, call))
}

/// An invisible `NULL`.
#[inline(always)]
pub fn nothing(rt: &Runtime) -> Result<Sexp> {
    rt.visible.set(false);
    Ok(Sexp::NIL)
}

impl Builder<'_> {
    pub fn block(&self, statements: &[Ir], is_used: bool) -> Code {
        let Some((last, earlier)) = statements.split_last() else { return Code::Constant(Sexp::NIL) };
        let earlier: Box<[Code]> = earlier.iter().map(|statement| self.build(statement, false)).collect();
        let last = self.build(last, is_used);
        node(move |rt, env| {
            let scope = rt.heap.scope();
            for (index, statement) in earlier.iter().enumerate() {
                earlier.get(index + 1).unwrap_or(&last).expect_use();
                statement.result(rt, env)?;
                rt.heap.end_scope(scope);
                if rt.heap.collection_is_due() {
                    rt.safe_point()?;
                }
            }
            last.result(rt, env)
        })
    }

    pub fn parenthesis(&self, inner: &Ir) -> Code {
        let code = self.value(inner);
        match inner {
            Ir::Primitive { callee, .. } if callee.guard.is_none() && callee.builtin.visible == Some(true) => code,
            _ => node(move |rt, env| code.value(rt, env).inspect(|_| rt.visible.set(true))),
        }
    }

    pub fn condition(&self, call: Sexp, test: &Ir, yes: &Ir, no: Option<&Ir>, is_used: bool) -> Code {
        let (test, yes) = (self.operand(test), self.branch(yes, is_used));
        match no.map(|no| self.branch(no, is_used)) {
            Some(no) => node(move |rt, env| {
                yes.expect_use();
                no.expect_use();
                if test.holds(rt, env, call)? { &yes } else { &no }.result(rt, env)
            }),
            None => node(move |rt, env| if test.holds(rt, env, call)? { yes.result(rt, env) } else { nothing(rt) }),
        }
    }

    pub fn connective(&self, call: Sexp, op: Connective, [x, y]: &[Ir; 2]) -> Code {
        let (x, y) = (self.value(x), self.value(y));
        node(move |rt, env| {
            y.expect_use();
            let mut value = connective_operand(rt, op, x.value(rt, env)?, 'x', call)?;
            if value != op.decisive() {
                value = op.combine(value, connective_operand(rt, op, y.value(rt, env)?, 'y', call)?);
            }
            rt.visible.set(true);
            Ok(rt.heap.shared_logical(value))
        })
    }

    pub fn switch(&self, call: Sexp, selector: &Ir, arms: &[Ir], is_used: bool) -> Code {
        let (selector, written) = (self.value(selector), call.cddr().tagged().collect::<Box<[Tagged]>>());
        let branches: Box<[Branch]> = arms.iter().map(|arm| self.branch(arm, is_used)).collect();
        node(move |rt, env| {
            let selector = rt.heap.hold(selector.value(rt, env)?);
            let arm = rt.within(call, || chosen_arm(rt, selector, &written, call))?;
            arm.map_or_else(|| nothing(rt), |arm| branches[arm].result(rt, env))
        })
    }

    pub fn early_return(&self, call: Sexp, value: &Ir) -> Code {
        let value = self.value(value);
        node(move |rt, env| match rt.return_from(env, value.result(rt, env)?) {
            error @ Error::Jump => Err(error),
            error => Err(rt.signal(error, call)),
        })
    }
}
