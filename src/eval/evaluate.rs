//! `eval`, and calling functions from Rust.

use super::builtin::primitive::PrimitiveCall;
use super::calls::{apply_closure, call_closure, push_promises};
use super::{Runtime, TaggedList, compiled};
use crate::guard::Result;
use crate::heap::{Closure, Env, Sexp, Type};
use crate::object::Tagged;

impl Runtime {
    pub fn eval(&self, expression: Sexp, env: Env) -> Result<Sexp> {
        self.value_of(expression, env).map(|value| self.heap.hold(value))
    }

    /// As `eval`, but a variable's value is not made a temporary: use it before evaluating anything else.
    #[inline(always)]
    pub fn value_of(&self, expression: Sexp, env: Env) -> Result<Sexp> {
        self.visible.set(true);
        match expression.ty() {
            Type::Symbol => self.variable(expression, env),
            Type::Language => self.eval_call(expression, env),
            Type::Promise => self.force(expression),
            // A constant is part of the code, so it must not be taken for a temporary.
            _ => Ok(expression.frozen()),
        }
    }

    /// As `value_of`, for an argument's code, which is compiled if the code around it is.
    #[inline(always)]
    pub fn run_promised(&self, code: Sexp, env: Env) -> Result<Sexp> {
        if compiled::is_hot(code) { compiled::run_part(self, code, env) } else { self.value_of(code, env) }
    }

    fn eval_call(&self, call: Sexp, env: Env) -> Result<Sexp> {
        self.check_stack(0)?;
        let function = match call.car() {
            name if name.ty() == Type::Symbol => self.function_for(call, name, env)?,
            head => self.eval(head, env)?,
        };
        self.call_function(function, call, env)
    }

    /// The function that `name` means in `call`.
    #[inline(always)]
    pub(super) fn function_for(&self, call: Sexp, name: Sexp, env: Env) -> Result<Sexp> {
        self.find_function(env, name).map_err(|error| self.signal(error, call))
    }

    /// Evaluates `call`, whose function has been found.
    #[inline(never)]
    pub(super) fn call_function(&self, function: Sexp, call: Sexp, env: Env) -> Result<Sexp> {
        match function.ty() {
            Type::Builtin => PrimitiveCall::new(self, function, call).evaluate(self, env),
            Type::Special => PrimitiveCall::new(self, function, call).builtin.run_special(self, call, env),
            Type::Closure => call_closure(self, Closure::of(function), call, env),
            _ => Err(self.fail(error!("attempt to apply non-function"))),
        }
    }

    /// Calls a function with values, as if from `env`. Give `Sexp`s or `Tagged` values.
    pub fn call<T: Into<Tagged>>(&self, function: Sexp, args: impl IntoIterator<Item = T>, env: Env) -> Result<Sexp> {
        self.call_as(function, function, args.into_iter().map(T::into).collect(), env)
    }

    /// Calls the base function `name` with values, as if from `env`, which is where S3 methods are looked for.
    pub fn call_base<T: Into<Tagged>>(&self, name: &str, args: impl IntoIterator<Item = T>, env: Env) -> Result<Sexp> {
        self.call_as(self.heap.symbol(name), self.base_function(name)?, args.into_iter().map(T::into).collect(), env)
    }

    fn call_as(&self, head: Sexp, function: Sexp, mut args: TaggedList, env: Env) -> Result<Sexp> {
        self.heap.scoped(|| {
            // The call holds each value, so the function cannot take one for a temporary and overwrite it.
            let call =
                self.heap.language(head, args.iter().map(|arg| Tagged::new(arg.tag, self.heap.quoted(arg.value))));
            for (arg, code) in args.iter_mut().zip(call.cdr().cars()).filter(|(arg, _)| arg.value.ty() != Type::Promise)
            {
                arg.value = self.heap.forced_promise(code, arg.value);
            }
            self.apply(function, call, &args, env)
        })
    }

    /// Calls any function with arguments that are promises or values. `call` is what it and its errors see.
    pub fn apply(&self, function: Sexp, call: Sexp, args: &[Tagged], env: Env) -> Result<Sexp> {
        match function.ty() {
            Type::Closure => {
                self.heap.scoped(|| apply_closure(self, Closure::of(function), call, args, env, Sexp::NIL))
            }
            Type::Builtin => PrimitiveCall::new(self, function, call).apply(self, args, env, true),
            Type::Special => {
                let as_code = |value: Sexp| match value.as_promise() {
                    Some(promise) if promise.env() == Some(env) => promise.code(),
                    Some(_) => value,
                    None => self.heap.quoted(value),
                };
                let cells = args.iter().map(|arg| Tagged::new(arg.tag, as_code(arg.value)));
                self.eval(self.heap.language(function, cells), env)
            }
            _ => Err(self.fail(error!("attempt to apply non-function"))),
        }
    }

    /// Evaluates a call, forcing its first `count` arguments before a closure starts.
    pub fn force_and_call(&self, call: Sexp, count: usize, env: Env) -> Result<Sexp> {
        let head = call.car();
        let function = if head.ty() == Type::Symbol { self.find_function(env, head)? } else { self.eval(head, env)? };
        let Some(function) = self.heap.hold(function).as_closure() else { return self.eval(call, env) };
        self.heap.scoped(|| {
            let mut args = TaggedList::new();
            push_promises(self, &mut args, call.cdr(), env)?;
            args.iter().take(count).try_for_each(|arg| self.force(arg.value).map(drop))?;
            apply_closure(self, function, call, &args, env, Sexp::NIL)
        })
    }

    /// Parses and evaluates text, giving the last value.
    pub fn eval_text(&self, text: &str, env: Env) -> Result<Sexp> {
        crate::syntax::parse(&self.heap, text)?
            .into_iter()
            .try_fold(Sexp::NIL, |_, expression| self.eval(expression, env))
    }
}
