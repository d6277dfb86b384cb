//! Calls of closures, and of whatever else a name turns out to mean.

use super::code::{Code, node};
use super::compile::Compiler;
use super::layout::is_variable;
use super::variables::Name;
use crate::eval::evaluate::release_promise;
use crate::eval::{Runtime, TaggedList};
use crate::guard::Result;
use crate::heap::{Env, Flag, Known, Promise, Sexp};
use crate::object::Tagged;

enum Passed {
    /// GNU R makes no promise for a constant in code that it has compiled.
    Constant(Sexp),
    /// Code, and if it is a variable the slot that it may have.
    Promised(Sexp, u8),
    Dots(Box<Name>),
}

struct Arguments {
    call: Sexp,
    passed: Box<[(Sexp, Passed)]>,
}

impl Arguments {
    #[inline(always)]
    fn apply(&self, function: Sexp, rt: &Runtime, env: Env) -> Result<Sexp> {
        let Some(function) = function.as_closure().filter(|function| !function.flag(Flag::NEEDS_NO_FRAME)) else {
            return rt.call_function(function, self.call, env);
        };
        let (h, scope, args) = (&rt.heap, rt.heap.scope(), &mut TaggedList::new());
        for (tag, passed) in &self.passed {
            match *passed {
                Passed::Constant(value) => args.push(Tagged::new(*tag, value)),
                Passed::Promised(code, slot) => {
                    let promise = h.promise(code, env);
                    Promise::of(promise).expect_slot(slot);
                    args.push(Tagged::new(*tag, promise));
                }
                Passed::Dots(ref name) => match name.dots(rt, env) {
                    Some(dots) if dots == Sexp::MISSING => {}
                    Some(dots) => rt.pass_on(dots, args, env),
                    None => rt.push_dots(args, env)?,
                },
            }
        }
        let result = rt.apply_closure(function, self.call, args, env, &[]);
        args.iter().for_each(|arg| release_promise(arg.value));
        h.end_scope(scope);
        result.map(|value| h.hold(value))
    }
}

impl Compiler<'_> {
    pub fn general_call(&mut self, call: Sexp) -> Code {
        let pass = |Tagged { tag, value }| match value {
            _ if value.is(Known::Dots) => (tag, Passed::Dots(Box::new(self.name(value)))),
            _ if value == Sexp::MISSING || value.is_self_evaluating() => (tag, Passed::Constant(value.frozen())),
            _ => (tag, Passed::Promised(value.frozen(), self.layout.slot(value).unwrap_or(0))),
        };
        let arguments = Arguments { call, passed: call.cdr().tagged().map(pass).collect() };
        if is_variable(call.car()) {
            let name = self.name(call.car());
            node(move |rt, env| arguments.apply(name.function(rt, env, call)?, rt, env))
        } else if call.car().ty() == crate::heap::Type::Symbol {
            node(move |rt, env| rt.value_of(call, env))
        } else {
            let head = self.expression(call.car());
            node(move |rt, env| arguments.apply(rt.heap.hold(head.value(rt, env)?), rt, env))
        }
    }
}
