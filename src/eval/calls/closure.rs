//! Running a closure's call: its frame, its place on the stack, `on.exit`, and tail calls.

use super::frames::{bind_arguments, push_promises};
use crate::eval::builtin::run_function;
use crate::eval::jumps::NO_LOOP;
use crate::eval::stack::Supplied;
use crate::eval::{Frame, Landing, Runtime, TaggedList, compiled};
use crate::guard::{Error, Result, contain};
use crate::heap::{Closure, Env, Sexp, Type, release_promise};
use crate::object::Tagged;

/// A closure that is being called.
#[derive(Clone, Copy)]
pub struct Callee {
    pub function: Closure,
    pub call: Sexp,
    /// The environment that the call was made from.
    pub caller: Env,
}

/// Evaluates `call` of a closure, with a promise for each argument.
#[inline(never)]
pub fn call_closure(rt: &Runtime, function: Closure, call: Sexp, env: Env) -> Result<Sexp> {
    rt.heap.scoped(|| {
        let args = &mut TaggedList::new();
        push_promises(rt, args, rt.heap.hold(call).cdr(), env)?;
        let result = apply_closure(rt, function, call, args, env, Sexp::NIL)?;
        args.iter().for_each(|arg| release_promise(arg.value, result));
        Ok(result)
    })
}

/// Calls a closure with promises or values, and the tagged `variables` added to its frame. The caller ends the scope.
pub fn apply_closure(
    rt: &Runtime,
    function: Closure,
    call: Sexp,
    args: &[Tagged],
    caller: Env,
    variables: Sexp,
) -> Result<Sexp> {
    let callee = Callee { function, call, caller };
    let (result, env) = callee.apply(rt, args, variables)?;
    result.or_else(|error| callee.left_early(rt, error, env))
}

/// Runs `body` as `eval` runs its code: as a second frame of its `own` call, for `return` and `on.exit` in `env`.
pub fn eval_in_frame(rt: &Runtime, own: &Frame, env: Env, body: impl FnOnce() -> Result<Sexp>) -> Result<Sexp> {
    // Or `env` could look unused.
    env.retain();
    let callee = Callee { function: own.function, call: own.call, caller: own.env };
    let result = callee.run(rt, Supplied::AsBelow, env, body);
    env.release();
    result
}

/// Runs `body` with a call on the stack that has no variables.
#[inline(always)]
pub fn in_empty_frame(rt: &Runtime, callee: Callee, body: impl FnOnce(Env) -> Result<Sexp>) -> Result<Sexp> {
    let env = rt.heap.sized_env(rt.heap.base_namespace, 0);
    let result = callee.run(rt, Supplied::InSlots, env, || body(env))?;
    if env.is_unreachable(result) {
        env.release_cells(result);
    }
    Ok(result)
}

impl Callee {
    /// Makes a frame and runs the closure in it. Gives how that ended, and the frame.
    #[inline(always)]
    fn apply(self, rt: &Runtime, args: &[Tagged], variables: Sexp) -> Result<(Result<Sexp>, Env)> {
        rt.check_stack(0)?;
        // The caller may use a promise again, so the frame must not take itself for its last holder.
        args.iter().for_each(|arg| _ = rt.heap.hold(arg.value).retain());
        let ended = match compiled::warm_unit(rt, self.function) {
            Some(unit) => unit.apply(rt, self, args, variables),
            None => self.walk(rt, args, variables),
        };
        args.iter().for_each(|arg| arg.value.release());
        ended.map_err(|error| rt.signal(error, self.call))
    }

    #[inline(never)]
    fn walk(self, rt: &Runtime, args: &[Tagged], variables: Sexp) -> Result<(Result<Sexp>, Env)> {
        let env = bind_arguments(&rt.heap, self.function, args)?;
        self.add_variables(rt, env, variables)?;
        let result = self.run(rt, rt.stack.keep(args), env, || match rt.builtin(self.function) {
            Some(builtin) => run_function(rt, builtin, self.function.formals(), env),
            None => rt.value_of(self.function.body(), env),
        });
        if let Ok(value) = result
            && env.is_unreachable(value)
        {
            env.release_cells(value);
        }
        Ok((result, env))
    }

    #[inline(always)]
    pub fn add_variables(self, rt: &Runtime, env: Env, variables: Sexp) -> Result<()> {
        if variables.is_nil() || env.hide(variables) {
            return Ok(());
        }
        variables.tagged().try_for_each(|variable| rt.heap.bind(env, variable.tag, variable.value).map(drop))
    }

    /// Runs `body` as a call that `return` and `on.exit` in `env` refer to.
    #[inline(always)]
    pub(in crate::eval) fn run(
        self,
        rt: &Runtime,
        supplied: Supplied,
        env: Env,
        body: impl FnOnce() -> Result<Sexp>,
    ) -> Result<Sexp> {
        if !rt.stack.push(self, supplied, env) {
            return Err(too_deep(rt));
        }
        let result = contain(|| rt.safe_point().and_then(|()| body()));
        let result = result.or_else(|error| self.land_return(rt, error, env));
        if rt.stack.pop_if_done() { result } else { finish_with_on_exit(rt, result) }
    }

    #[inline(never)]
    fn land_return(self, rt: &Runtime, error: Error, env: Env) -> Result<Sexp> {
        contain(|| {
            let error = if matches!(error, Error::Jump) { error } else { rt.signal(error, self.call) };
            rt.land(error, Landing::Return, env)
        })
    }

    /// Makes the call that the closure gave way to, if that is why it left, and each one that replaces that in turn.
    /// The stack stays flat meanwhile.
    #[cold]
    pub fn left_early(self, rt: &Runtime, error: Error, env: Env) -> Result<Sexp> {
        let (scope, mut next) = (rt.heap.scope(), self.replacement(rt, error, env)?);
        loop {
            let (call, caller) = (rt.heap.hold(next).car(), Env::of(next.cdr()));
            let function = match call.car() {
                name if name.ty() == Type::Symbol => rt.heap.hold(rt.find_function(caller, name)?),
                head => rt.eval(head, caller)?,
            };
            let mut args = TaggedList::new();
            push_promises(rt, &mut args, call.cdr(), caller)?;
            let Some(function) = function.as_closure() else { return rt.apply(function, call, &args, caller) };
            let callee = Self { function, call, caller };
            next = match callee.apply(rt, &args, Sexp::NIL)? {
                (Err(error), env) => callee.replacement(rt, error, env)?,
                (value, _) => return value,
            };
            rt.heap.end_scope(scope);
        }
    }

    fn replacement(self, rt: &Runtime, error: Error, env: Env) -> Result<Sexp> {
        match rt.land(error, Landing::Break, env).or_else(|error| rt.land(error, Landing::Next, env)) {
            Ok(_) => Err(rt.signal(Error::new(NO_LOOP), self.call)),
            Err(error) => rt.land(error, Landing::Replace, env),
        }
    }
}

#[cold]
fn too_deep(rt: &Runtime) -> Error {
    let message = "evaluation nested too deeply: infinite recursion / options(expressions=)?";
    let limit = rt.stack.depth_limit.replace(rt.stack.depth_limit.get() + 500);
    let error = rt.signal(Error::classed(&["expressionStackOverflowError", "stackOverflowError"], message), Sexp::NIL);
    rt.stack.depth_limit.set(limit);
    error
}

#[inline(never)]
fn finish_with_on_exit(rt: &Runtime, result: Result<Sexp>) -> Result<Sexp> {
    contain(|| run_on_exit(rt, result))
}

/// Runs the innermost frame's `on.exit` code, and removes the frame.
fn run_on_exit(rt: &Runtime, mut result: Result<Sexp>) -> Result<Sexp> {
    while !rt.stack.pop_if_done() {
        let frame = rt.stack.frames().next().expect("the frame is still there");
        let cell = rt.heap.hold(frame.on_exit);
        rt.stack.set_on_exit(&frame, cell.cdr());
        let value = result.as_ref().map_or(Sexp::NIL, |&value| rt.heap.hold(value).retain());
        rt.stack.set_returning(&frame, result.is_ok().then_some(value));
        if let Err(error) = rt.finally(|| Ok(()), || rt.signalling(|| rt.eval(cell.car(), frame.env)).map(drop)) {
            result = rt.land(error, Landing::Return, frame.env);
        }
        value.release();
    }
    result
}
