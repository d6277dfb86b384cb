//! Calling closures.

use super::frames::release_frame;
use super::jumps::NO_LOOP;
use super::{Landing, Runtime, TaggedList};
use crate::guard::{Error, Result, contain};
use crate::heap::{Closure, Env, Sexp, Type};
use crate::object::Tagged;

impl Runtime {
    /// Calls a closure, with `extra` variables added to its frame. The caller ends the scope.
    pub fn apply_closure(
        &self,
        function: Closure,
        call: Sexp,
        args: &[Tagged],
        caller: Env,
        extra: &[Tagged],
    ) -> Result<Sexp> {
        if function.abridgement().is_some()
            && let Some(value) = self.try_abridged(function, call, args, caller)?
        {
            return Ok(value);
        }
        let (result, env) = self.run_closure(function, call, args, caller, extra)?;
        if env.references() == 0 && result.as_ref().is_ok_and(|&value| value != env) {
            release_frame(env);
        }
        result.or_else(|error| self.run_tail_calls(self.left_early(error, call, env)?))
    }

    /// A primitive that dispatches leaves its call on the stack below the method's, where packages look for it.
    pub(super) fn in_primitive_frame(
        &self,
        call: Sexp,
        caller: Env,
        body: impl FnOnce() -> Result<Sexp>,
    ) -> Result<Sexp> {
        let (function, env) = (
            Closure::of(self.find_function(self.heap.base_env, self.methods.generic_name(&self.heap, "identity"))?),
            self.heap.sized_env(caller, 0),
        );
        let result = self.in_frame(function, call, &[], caller, env, body);
        if env.references() == 0 {
            release_frame(env);
        }
        result
    }

    /// Makes a frame and runs the closure in it. Gives how that ended, and the frame.
    #[inline(always)]
    fn run_closure(
        &self,
        function: Closure,
        call: Sexp,
        args: &[Tagged],
        caller: Env,
        extra: &[Tagged],
    ) -> Result<(Result<Sexp>, Env)> {
        self.check_stack(0)?;
        let unit = self.unit_of(function);
        let env = match &unit {
            Some(unit) => self.bind_in_slots(unit, function.env(), args),
            None => self.bind_arguments(function, args),
        };
        let env = env.and_then(|env| if extra.is_empty() { Ok(env) } else { self.bind_extra(env, extra) });
        let env = env.map_err(|error| self.signal(error, call))?;
        let result = self.in_frame(function, call, args, caller, env, || match (&unit, self.builtin(function)) {
            (Some(unit), None) => unit.code.result(self, env),
            (None, None) => self.walk_body(function.body(), env),
            (_, Some(builtin)) => self.run_function(builtin, function.formals(), env),
        });
        Ok((result, env))
    }

    #[inline(never)]
    fn walk_body(&self, body: Sexp, env: Env) -> Result<Sexp> {
        self.value_of(body, env)
    }

    #[inline(never)]
    fn bind_extra(&self, env: Env, extra: &[Tagged]) -> Result<Env> {
        let (h, are_new) = (&self.heap, extra.iter().all(|variable| env.lacks(variable.tag.name_bit())));
        for &Tagged { tag, value } in extra {
            if are_new { h.add_binding(env, tag, value) } else { h.bind(env, tag, value) }?;
        }
        Ok(env)
    }

    /// The jump that leaves the call whose frame is `env`.
    #[inline]
    pub fn return_from(&self, env: Env, value: Sexp) -> Error {
        match self.stack.frame_of(env) {
            Some(_) => self.jump(super::Jump { landing: Landing::Return, target: env.sexp(), value }),
            None => error!("no function to return from, jumping to top level"),
        }
    }

    /// The call that a closure gave way to, if that is why it left.
    #[cold]
    fn left_early(&self, error: Error, call: Sexp, env: Env) -> Result<Sexp> {
        match self.land(error, Landing::Break, env).or_else(|error| self.land(error, Landing::Next, env)) {
            Ok(_) => Err(self.signal(Error::new(NO_LOOP), call)),
            Err(error) => self.land(error, Landing::Replace, env),
        }
    }

    /// Makes the call that a closure gave way to, and each one that replaces that in turn, on a stack that stays flat.
    #[cold]
    fn run_tail_calls(&self, mut next: Sexp) -> Result<Sexp> {
        let scope = self.heap.scope();
        loop {
            let (call, caller) = (self.heap.hold(next).car(), Env::of(next.cdr()));
            let function = match call.car() {
                name if name.ty() == Type::Symbol => self.heap.hold(self.find_function(caller, name)?),
                head => self.eval(head, caller)?,
            };
            let mut args = TaggedList::new();
            self.push_promises(&mut args, call.cdr(), caller)?;
            let Some(function) = function.as_closure().filter(|&function| self.builtin(function).is_none()) else {
                return self.apply(function, call, &args, caller);
            };
            next = match self.run_closure(function, call, &args, caller, &[])? {
                (Err(error), env) => self.left_early(error, call, env)?,
                (value, _) => return value,
            };
            self.heap.end_scope(scope);
        }
    }

    /// Runs `body` as a call that `return` and `on.exit` in `env` refer to.
    #[inline(always)]
    pub fn in_frame(
        &self,
        function: Closure,
        call: Sexp,
        args: &[Tagged],
        caller: Env,
        env: Env,
        body: impl FnOnce() -> Result<Sexp>,
    ) -> Result<Sexp> {
        if !self.stack.push(function, call, args, caller, env) {
            return Err(self.too_deep());
        }
        let result = contain(|| self.safe_point().and_then(|()| body()));
        let result = result.or_else(|error| self.land(self.signal_fresh(error, call), Landing::Return, env));
        if self.stack.pop_if_done() { result } else { self.run_on_exit(result) }
    }

    #[inline(always)]
    fn signal_fresh(&self, error: Error, call: Sexp) -> Error {
        if matches!(error, Error::Jump) { error } else { self.signal(error, call) }
    }

    #[cold]
    fn too_deep(&self) -> Error {
        let message = "evaluation nested too deeply: infinite recursion / options(expressions=)?";
        let limit = self.stack.depth_limit.replace(self.stack.depth_limit.get() + 500);
        let error =
            self.signal(Error::classed(&["expressionStackOverflowError", "stackOverflowError"], message), Sexp::NIL);
        self.stack.depth_limit.set(limit);
        error
    }

    /// Runs the innermost frame's `on.exit` code, and removes the frame.
    #[inline(never)]
    fn run_on_exit(&self, mut result: Result<Sexp>) -> Result<Sexp> {
        while !self.stack.pop_if_done() {
            let frame = self.stack.frames().next().expect("the frame is still there");
            let cell = self.heap.hold(frame.on_exit);
            self.stack.set_on_exit(&frame, cell.cdr());
            let value = result.as_ref().map_or(Sexp::NIL, |&value| self.heap.hold(value).retain());
            self.stack.set_returning(&frame, result.is_ok().then_some(value));
            if let Err(error) =
                self.finally(|| Ok(()), || self.signalling(|| self.eval(cell.car(), frame.env)).map(drop))
            {
                result = self.land(error, Landing::Return, frame.env);
            }
            value.release();
        }
        result
    }
}
