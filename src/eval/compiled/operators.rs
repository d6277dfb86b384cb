//! Operators, with a short path for single numbers. Each leaves every other case to the primitive itself.

use super::code::{Code, node};
use super::compile::Compiler;
use super::layout::is_variable;
use super::variables::Optional;
use crate::eval::{Builtin, Runtime};
use crate::guard::Result;
use crate::heap::{Env, Heap, Known, NA_INTEGER, Sexp, Type};
use crate::numeric::kernel::{Arithmetic, Comparison};
use crate::numeric::scalar::integer_to_real;

pub(super) fn arithmetic(syntax: Known) -> Option<Arithmetic> {
    use Arithmetic::*;
    let all = [Add, Subtract, Multiply, Divide, Power, Modulo, FloorDivide];
    all.get((syntax as usize).wrapping_sub(Known::Add as usize)).copied()
}

pub(super) fn comparison(syntax: Known) -> Option<Comparison> {
    use Comparison::*;
    [Equal, Unequal, Less, Greater, AtMost, AtLeast].get((syntax as usize).wrapping_sub(Known::Equal as usize)).copied()
}

/// A bit for each of the results of `order` for which a comparison holds.
pub(super) fn orderings(op: Comparison) -> u8 {
    (0..3).fold(0, |set, x| set | u8::from(op.holds(x, 1)) << x)
}

/// 0, 1 or 2 for less, equal or greater.
#[inline(always)]
pub(super) fn order(x: f64, y: f64) -> Option<u8> {
    (!x.is_nan() && !y.is_nan()).then(|| u8::from(x >= y) + u8::from(x > y))
}

#[inline(always)]
fn number(x: Sexp) -> Option<f64> {
    x.bare(Type::Real).or_else(|| x.bare(Type::Integer).map(integer_to_real))
}

#[inline(always)]
fn compute(h: &Heap, op: Arithmetic, x: Sexp, y: Sexp) -> Option<Sexp> {
    if let Some(a) = x.bare(Type::Integer)
        && let Some(value) = y.bare(Type::Integer).and_then(|b| op.on_integers(a, b))
    {
        return (value != NA_INTEGER).then(|| h.scalar(Type::Integer, value));
    }
    Some(h.scalar(Type::Real, op.on_reals(number(x)?, number(y)?)))
}

/// The primitive of an operator, at one call.
#[derive(Clone, Copy)]
struct Site {
    function: Sexp,
    builtin: &'static Builtin,
    call: Sexp,
}

impl Site {
    #[inline(always)]
    fn binary(self, [x, y]: [Code; 2], short: impl Fn(&Heap, Sexp, Sexp) -> Option<Sexp> + 'static) -> Code {
        node(move |rt, env| {
            let x = x.value(rt, env)?;
            let y = y.after(x, rt, env)?;
            rt.visible.set(true);
            short(&rt.heap, x, y)
                .map_or_else(|| rt.apply_to_two(self.function, self.builtin, self.call, [x, y], env), Ok)
        })
    }

    #[inline(always)]
    fn index(self, rt: &Runtime, [x, index]: &[Optional; 2], env: Env) -> Result<Sexp> {
        let x = x.value(rt, env)?.unwrap_or(Sexp::MISSING);
        if x.is_object() && rt.may_dispatch(self.builtin, rt.heap.hold(x), env) {
            return rt.finish_lazily(self.function, self.call, x, env);
        }
        let index = index.after(x, rt, env)?;
        rt.apply_undispatched(self.function, self.builtin, self.call, [x, index], env)
    }
}

impl Compiler<'_> {
    pub fn operator(&mut self, syntax: Known, call: Sexp, parts: &[Sexp]) -> Option<Code> {
        let guard = self.guard(call.car())?;
        let site @ Site { function, builtin, .. } = Site { function: guard.function, builtin: guard.builtin, call };
        Some(match (syntax, parts) {
            (Known::Not, &[x]) => {
                let x = self.expression(x);
                node(move |rt, env| {
                    let x = x.value(rt, env)?;
                    rt.visible.set(true);
                    match x.bare::<i32>(Type::Logical) {
                        Some(truth @ (0 | 1)) => Ok(rt.heap.shared_logical(1 - truth)),
                        _ => rt.apply_to_one(function, builtin, call, x, env),
                    }
                })
            }
            (Known::Dollar, &[x, name]) if is_variable(name) => {
                let x = self.expression(x);
                node(move |rt, env| rt.member(function, builtin, call, env, rt.heap.hold(x.value(rt, env)?)))
            }
            (Known::Bracket | Known::Bracket2, &[x, index]) => {
                let operands = [self.optional(x), self.optional(index)];
                node(move |rt, env| site.index(rt, &operands, env))
            }
            (_, &[x, y]) if let Some(op) = comparison(syntax) => {
                let wanted = orderings(op);
                let short =
                    move |h: &Heap, x, y| Some(h.shared_logical((wanted >> order(number(x)?, number(y)?)? & 1).into()));
                site.binary([self.expression(x), self.expression(y)], short)
            }
            (_, &[x, y]) if let Some(op) = arithmetic(syntax) => {
                let operands = [self.expression(x), self.expression(y)];
                match op {
                    Arithmetic::Add => site.binary(operands, |h, x, y| compute(h, Arithmetic::Add, x, y)),
                    Arithmetic::Subtract => site.binary(operands, |h, x, y| compute(h, Arithmetic::Subtract, x, y)),
                    Arithmetic::Multiply => site.binary(operands, |h, x, y| compute(h, Arithmetic::Multiply, x, y)),
                    _ => site.binary(operands, |_, _, _| None),
                }
            }
            _ => return None,
        })
    }
}
