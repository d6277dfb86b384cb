//! `for`, `while` and `repeat`. Each offers its turns to machine code, and runs those that are left.

use super::control::nothing;
use super::{Builder, Code, node};
use crate::eval::builtin::typed::Value;
use crate::eval::compiled::ir::{Ir, Variable};
use crate::eval::compiled::machine::{HotLoop, Progress};
use crate::eval::{Runtime, loop_sequence};
use crate::guard::Result;
use crate::heap::{Env, Sexp, Type};

/// Runs a loop's body once, and says whether to go on.
#[inline(always)]
fn take_turn(rt: &Runtime, body: &Code, env: Env) -> Result<bool> {
    rt.safe_point()?;
    body.result(rt, env).map_or_else(|error| rt.land_in_loop(error, env), |_| Ok(true))
}

impl Builder<'_> {
    fn inside_loop(&self) -> Self {
        Self { in_loop: true, ..*self }
    }

    pub fn for_loop(&self, call: Sexp, variable: Variable, sequence: &Ir, body: &Ir) -> Code {
        let machine = HotLoop::new(self.rt, self.layout.clone(), call);
        let (variable, sequence) = (self.target(variable, false), self.value(sequence));
        let body = self.inside_loop().build(body, false);
        node(move |rt, env| {
            let (h, sequence) = (&rt.heap, rt.heap.hold(sequence.value(rt, env)?));
            let sequence = rt.within(call, || loop_sequence(h, sequence))?.retain();
            let _running = rt.stack.enter_loop(env);
            rt.within(call, || {
                let (scope, length, mut index) = (h.scope(), sequence.len(), 0);
                if length == 0 {
                    variable.assign(rt, env, Value::Object(Sexp::NIL))?;
                }
                let run = sequence.as_sequence().filter(|_| sequence.ty() == Type::Integer);
                let element = |index| match (run, sequence.ty()) {
                    (Some(run), _) => Value::integer(run.at(index) as i32),
                    (_, Type::Integer) => Value::integer(sequence.int(index)),
                    (_, Type::Real) => Value::real(sequence.real(index)),
                    _ => Value::Object(h.element(sequence, index)),
                };
                while index < length {
                    match machine.advance(rt, env, Some(sequence), index)? {
                        Progress::At(next) if next < length => index = next,
                        _ => break,
                    }
                    variable.assign(rt, env, element(index))?;
                    if !take_turn(rt, &body, env)? {
                        break;
                    }
                    h.end_scope(scope);
                    index += 1;
                }
                Ok(())
            })?;
            sequence.release();
            nothing(rt)
        })
    }

    pub fn while_loop(&self, call: Sexp, test: Option<&Ir>, body: &Ir) -> Code {
        let machine = HotLoop::new(self.rt, self.layout.clone(), call);
        let inside = self.inside_loop();
        let (test, body) = (test.map(|test| inside.operand(test)), inside.build(body, false));
        node(move |rt, env| {
            let (scope, _running) = (rt.heap.scope(), rt.stack.enter_loop(env));
            let mut index = 0;
            while let Progress::At(_) = machine.advance(rt, env, None, index)?
                && test.as_ref().map_or(Ok(true), |test| test.holds(rt, env, call))?
                && take_turn(rt, &body, env)?
            {
                rt.heap.end_scope(scope);
                index += 1;
            }
            nothing(rt)
        })
    }
}
