//! `eval`, and calling functions from Rust.

use super::builtin::Code;
use super::{Builtin, Runtime, TaggedList};
use crate::guard::{Result, contain};
use crate::heap::{Closure, Env, Known, Sexp, Type};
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
        self.visible.set(true);
        match function.ty() {
            Type::Builtin => self.call_primitive(function, call, env),
            Type::Special => self.call_special(function, call, env),
            Type::Closure => self.call_closure(Closure::of(function), call, env),
            _ => Err(self.fail(error!("attempt to apply non-function"))),
        }
    }

    #[inline(always)]
    pub(super) fn call_special(&self, function: Sexp, call: Sexp, env: Env) -> Result<Sexp> {
        let Some(builtin @ &Builtin { code: Code::Special(body), .. }) = self.builtin(function) else { unreachable!() };
        self.finish_builtin(builtin, call, contain(|| body(self, call, env)))
    }

    /// Sets visibility, and signals what a builtin left unsignalled.
    #[inline(always)]
    pub(super) fn finish_builtin(&self, builtin: &Builtin, call: Sexp, result: Result<Sexp>) -> Result<Sexp> {
        if let (Some(visible), Ok(_)) = (builtin.visible, &result) {
            self.visible.set(visible);
        }
        match result {
            Ok(value) if !self.heap.is_unsettled() => Ok(value),
            Err(crate::guard::Error::Jump) => result,
            _ => self.settle(result.map(|value| self.heap.hold(value)), call),
        }
    }

    #[inline(never)]
    fn call_closure(&self, function: Closure, call: Sexp, env: Env) -> Result<Sexp> {
        if function.flag(crate::heap::Flag::NEEDS_NO_FRAME)
            && let Some(builtin) = self.builtin(function)
        {
            return self.heap.scoped(|| self.call_for_values(builtin, function, self.heap.hold(call), env));
        }
        self.heap.scoped(|| {
            let mut args = TaggedList::new();
            self.push_promises(&mut args, self.heap.hold(call).cdr(), env)?;
            let result = self.apply_closure(function, call, &args, env, &[]);
            args.iter().for_each(|arg| release_promise(arg.value));
            result
        })
    }

    /// Adds a promise for each of a call's argument `cells`, with `...` expanded.
    #[inline]
    pub fn push_promises(&self, args: &mut TaggedList, cells: Sexp, env: Env) -> Result<()> {
        for Tagged { tag, value } in cells.tagged() {
            if value.is(Known::Dots) {
                self.push_dots(args, env)?;
            } else if value == Sexp::MISSING || (cells.flag(crate::heap::Flag::COMPILED) && value.is_self_evaluating())
            {
                // Nor does GNU R make a promise for a constant in code that it has compiled.
                args.push(Tagged::new(tag, value.frozen()));
            } else {
                args.push(Tagged::new(tag, self.heap.promise(value, env)));
            }
        }
        Ok(())
    }

    /// Adds what `...` holds.
    #[inline(never)]
    pub(super) fn push_dots(&self, args: &mut TaggedList, env: Env) -> Result<()> {
        self.dots(env).map(|dots| self.pass_on(dots, args, env)).map_err(|error| self.fail(error))
    }

    /// C code can see that a promise which is passed on is the code of a new one.
    #[inline(never)]
    pub(super) fn pass_on(&self, dots: Sexp, args: &mut TaggedList, env: Env) {
        for Tagged { tag, value } in self.heap.hold(dots).tagged() {
            args.push(Tagged::new(
                tag,
                if value.ty() == Type::Promise { self.heap.promise(value, env) } else { value },
            ));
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
            Type::Closure => self.heap.scoped(|| self.apply_closure(Closure::of(function), call, args, env, &[])),
            Type::Builtin => self.apply_primitive(function, call, args, env, true),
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
            self.push_promises(&mut args, call.cdr(), env)?;
            args.iter().take(count).try_for_each(|arg| self.force(arg.value).map(drop))?;
            self.apply_closure(function, call, &args, env, &[])
        })
    }

    /// Parses and evaluates text, giving the last value.
    pub fn eval_text(&self, text: &str, env: Env) -> Result<Sexp> {
        crate::syntax::parse(&self.heap, text)?
            .into_iter()
            .try_fold(Sexp::NIL, |_, expression| self.eval(expression, env))
    }
}

/// Once nothing holds a promise, its value and environment have one holder fewer.
#[inline]
pub(super) fn release_promise(x: Sexp) {
    if let Some(promise) = x.as_promise().filter(|promise| promise.references() == 0) {
        promise.frozen();
        promise.value().inspect(|value| value.release());
        promise.env().filter(|_| !promise.flag(crate::heap::Flag::DEFAULT)).inspect(|env| env.release());
    }
}
