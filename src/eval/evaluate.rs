//! `eval`, and calling functions from Rust.

use super::builtin::Code;
use super::{Builtin, Runtime, TaggedList};
use crate::guard::{Result, contain};
use crate::heap::{Known, Sexp, Type};
use crate::object::Tagged;

impl Runtime {
    pub fn eval(&self, expression: Sexp, env: Sexp) -> Result<Sexp> {
        self.value_of(expression, env).map(|value| self.hold(value))
    }

    /// As `eval`, but a variable's value is not made a temporary: use it before evaluating anything else.
    #[inline(always)]
    pub fn value_of(&self, expression: Sexp, env: Sexp) -> Result<Sexp> {
        self.visible.set(true);
        match expression.ty() {
            Type::Symbol => self.variable(expression, env),
            Type::Language => self.eval_call(expression, env),
            Type::Promise => self.force(expression),
            // A constant is part of the code, so it must not be taken for a temporary.
            _ => Ok(expression.frozen()),
        }
    }

    fn eval_call(&self, call: Sexp, env: Sexp) -> Result<Sexp> {
        self.check_stack(0)?;
        let function = match call.car() {
            name if name.ty() == Type::Symbol => {
                self.find_function(env, name).map_err(|error| self.signal(error, call))?
            }
            head => self.eval(head, env)?,
        };
        match function.ty() {
            Type::Builtin => self.call_primitive(function, call, env),
            Type::Special => self.call_special(function, call, env),
            Type::Closure => self.call_closure(function, call, env),
            _ => Err(self.fail(error!("attempt to apply non-function"))),
        }
    }

    #[inline(always)]
    fn call_special(&self, function: Sexp, call: Sexp, env: Sexp) -> Result<Sexp> {
        let Some(builtin @ &Builtin { code: Code::Special(body), .. }) = Builtin::of(function) else { unreachable!() };
        self.finish_builtin(builtin, call, contain(|| body(self, call, env)))
    }

    /// Sets visibility, and signals what a builtin left unsignalled.
    #[inline(always)]
    pub(super) fn finish_builtin(&self, builtin: &Builtin, call: Sexp, result: Result<Sexp>) -> Result<Sexp> {
        if let (Some(visible), Ok(_)) = (builtin.visible, &result) {
            self.visible.set(visible);
        }
        match result {
            Ok(value) if !self.has_warnings() => Ok(value),
            Err(crate::guard::Error::Jump) => result,
            _ => self.settle(result.map(|value| self.hold(value)), call),
        }
    }

    fn call_closure(&self, function: Sexp, call: Sexp, env: Sexp) -> Result<Sexp> {
        self.scoped(|| {
            let mut args = TaggedList::new();
            self.push_promises(&mut args, self.hold(call).cdr(), env)?;
            let result = self.apply_closure(self.hold(function), call, &args, env, &[]);
            args.iter().for_each(|arg| release_promise(arg.value));
            result
        })
    }

    /// Adds a promise for each of a call's argument `cells`, with `...` expanded.
    #[inline]
    pub fn push_promises(&self, args: &mut TaggedList, cells: Sexp, env: Sexp) -> Result<()> {
        for Tagged { tag, value } in cells.tagged() {
            if value.is(Known::Dots) {
                // C code can see that a promise which is passed on is the code of a new one.
                let wrapped = |value: Sexp| if value.ty() == Type::Promise { self.promise(value, env) } else { value };
                let dots = self.hold(self.dots(env).map_err(|error| self.fail(error))?);
                args.extend(dots.tagged().map(|dot| Tagged::new(dot.tag, wrapped(dot.value))));
            } else {
                args.push(Tagged::new(tag, if value == Sexp::MISSING { value } else { self.promise(value, env) }));
            }
        }
        Ok(())
    }

    /// Calls a function with values, as if from `env`. Give `Sexp`s or `Tagged` values.
    pub fn call<T: Into<Tagged>>(&self, function: Sexp, args: impl IntoIterator<Item = T>, env: Sexp) -> Result<Sexp> {
        self.call_as(function, function, args.into_iter().map(T::into).collect(), env)
    }

    /// Calls the base function `name` with values, as if from `env`, which is where S3 methods are looked for.
    pub fn call_base<T: Into<Tagged>>(&self, name: &str, args: impl IntoIterator<Item = T>, env: Sexp) -> Result<Sexp> {
        self.call_as(self.symbol(name), self.base_function(name)?, args.into_iter().map(T::into).collect(), env)
    }

    fn call_as(&self, head: Sexp, function: Sexp, mut args: TaggedList, env: Sexp) -> Result<Sexp> {
        self.scoped(|| {
            // The call holds each value, so the function cannot take one for a temporary and overwrite it.
            let call = self.language(head, args.iter().map(|arg| Tagged::new(arg.tag, self.quoted(arg.value))));
            for (arg, code) in args.iter_mut().zip(call.cdr().cars()).filter(|(arg, _)| arg.value.ty() != Type::Promise)
            {
                arg.value = self.forced_promise(code, arg.value);
            }
            self.apply(function, call, &args, env)
        })
    }

    /// Calls any function with arguments that are promises or values. `call` is what it and its errors see.
    pub fn apply(&self, function: Sexp, call: Sexp, args: &[Tagged], env: Sexp) -> Result<Sexp> {
        match function.ty() {
            Type::Closure => self.scoped(|| self.apply_closure(function, call, args, env, &[])),
            Type::Builtin => self.apply_primitive(function, call, args, env, true),
            Type::Special => {
                let as_code = |value: Sexp| match value.ty() {
                    Type::Promise if value.promise_env() == env => value.promise_code(),
                    Type::Promise => value,
                    _ => self.quoted(value),
                };
                let cells = args.iter().map(|arg| Tagged::new(arg.tag, as_code(arg.value)));
                self.eval(self.language(function, cells), env)
            }
            _ => Err(self.fail(error!("attempt to apply non-function"))),
        }
    }

    /// Evaluates a call, forcing its first `count` arguments before a closure starts.
    pub fn force_and_call(&self, call: Sexp, count: usize, env: Sexp) -> Result<Sexp> {
        let head = call.car();
        let function = if head.ty() == Type::Symbol { self.find_function(env, head)? } else { self.eval(head, env)? };
        if function.ty() != Type::Closure {
            return self.eval(call, env);
        }
        self.scoped(|| {
            let mut args = TaggedList::new();
            self.push_promises(&mut args, call.cdr(), env)?;
            args.iter().take(count).try_for_each(|arg| self.force(arg.value).map(drop))?;
            self.apply_closure(self.hold(function), call, &args, env, &[])
        })
    }

    /// Parses and evaluates text, giving the last value.
    pub fn eval_text(&self, text: &str, env: Sexp) -> Result<Sexp> {
        crate::syntax::parse(self, text)?.into_iter().try_fold(Sexp::NIL, |_, expression| self.eval(expression, env))
    }
}

/// Once nothing holds a promise, its value and environment have one holder fewer.
#[inline]
pub(super) fn release_promise(promise: Sexp) {
    if promise.ty() == Type::Promise && promise.references() == 0 {
        promise.frozen().promise_value().release();
        if !promise.flag(crate::heap::Flag::DEFAULT) {
            promise.promise_env().release();
        }
    }
}
