//! `for`, `while` and `repeat`. Each offers its turns to the byte code for numbers, and runs those that are left.

use super::code::{Code, node};
use super::compile::{Compiler, is_plain};
use super::layout::is_variable;
use super::numeric::{NumericLoop, Progress};
use crate::eval::{Runtime, loop_sequence};
use crate::guard::Result;
use crate::heap::{Env, Known, Sexp, Type};

impl Runtime {
    /// Runs a loop's body once, and says whether to go on.
    #[inline(always)]
    fn take_turn(&self, body: &Code, env: Env) -> Result<bool> {
        self.safe_point()?;
        body.result(self, env).map_or_else(|error| self.land_in_loop(error, env), |_| Ok(true))
    }
}

impl Compiler<'_> {
    pub fn any_loop(&mut self, call: Sexp) -> Option<Code> {
        let parts: Vec<Sexp> =
            call.cdr().cells().map(|cell| is_plain(cell).then(|| cell.car())).collect::<Option<_>>()?;
        self.adopt(call);
        match (self.layout.syntax(call.car())?, &parts[..]) {
            (Known::For, &[name, sequence, body]) if is_variable(name) => {
                Some(self.for_loop(call, name, sequence, body))
            }
            (Known::While, &[test, body]) => Some(self.while_loop(call, Some(test), body)),
            (Known::Repeat, &[body]) => Some(self.while_loop(call, None, body)),
            _ => None,
        }
    }

    fn for_loop(&mut self, call: Sexp, name: Sexp, sequence: Sexp, body: Sexp) -> Code {
        let numeric = NumericLoop::new(self.layout.clone(), Some(name), None, body);
        let (variable, sequence, body) = (self.target(name), self.expression(sequence), self.expression(body));
        node(move |rt, env| {
            let (h, sequence) = (&rt.heap, rt.heap.hold(sequence.value(rt, env)?));
            let sequence = rt.within(call, || loop_sequence(h, sequence))?.retain();
            let _running = rt.stack.enter_loop(env);
            rt.within(call, || {
                variable.assign(rt, env, Sexp::NIL)?;
                let (scope, length, mut index) = (h.scope(), sequence.len(), 0);
                let run = sequence.as_sequence().filter(|_| sequence.ty() == Type::Integer);
                let element = |index| run.map_or_else(|| h.element(sequence, index), |run| h.int(run.at(index) as i32));
                while index < length {
                    variable.assign(rt, env, element(index))?;
                    match numeric.advance(rt, env, sequence, index..length)? {
                        Progress::Finished => break,
                        Progress::Turns(0) => {}
                        Progress::Turns(turns) => {
                            index += turns;
                            variable.assign(rt, env, element(index))?;
                        }
                    }
                    if !rt.take_turn(&body, env)? {
                        break;
                    }
                    h.end_scope(scope);
                    index += 1;
                }
                Ok(())
            })?;
            sequence.release();
            rt.nothing()
        })
    }

    fn while_loop(&mut self, call: Sexp, test: Option<Sexp>, body: Sexp) -> Code {
        let numeric = NumericLoop::new(self.layout.clone(), None, test, body);
        let (test, body) = (test.map(|test| self.expression(test)), self.expression(body));
        node(move |rt, env| {
            let (scope, mut turn, _running) = (rt.heap.scope(), 0, rt.stack.enter_loop(env));
            while numeric.advance(rt, env, Sexp::NIL, turn..usize::MAX)? != Progress::Finished
                && test.as_ref().map_or(Ok(true), |test| rt.holds(test.value(rt, env)?, call))?
                && rt.take_turn(&body, env)?
            {
                rt.heap.end_scope(scope);
                turn += 1;
            }
            rt.nothing()
        })
    }
}
