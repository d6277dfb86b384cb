//! Reading and assigning variables: promises, active bindings, `...` and missing arguments.

use super::Runtime;
use crate::guard::{Error, Result};
use crate::heap::{Env, Flag, Known, Promise, Sexp, Type};
use crate::object::{Binding, Name};

impl Runtime {
    /// The value of a promise. Anything else is its own value.
    #[inline(always)]
    pub fn force(&self, x: Sexp) -> Result<Sexp> {
        x.as_promise().map_or(Ok(x), |promise| promise.value().map_or_else(|| self.evaluate_promise(promise), Ok))
    }

    /// Forces a promise for a variable, or for another promise, whose value is at hand.
    #[inline(always)]
    pub(super) fn force_at_once(&self, promise: Promise) -> Option<Sexp> {
        let stored = match promise.code() {
            code if code.ty() == Type::Promise => code,
            code if code.ty() != Type::Symbol => return None,
            name => {
                let cell = promise.env()?.slot(promise.slot());
                cell.bound_value().filter(|_| cell.tag() == name)?
            }
        };
        let value = stored.value_or_unbound();
        (value.ty() != Type::Symbol).then(|| {
            self.visible.set(true);
            promise.set_value(value);
            promise.set_env(None);
            value
        })
    }

    #[inline(never)]
    fn evaluate_promise(&self, promise: Promise) -> Result<Sexp> {
        self.force_at_once(promise).map_or_else(|| self.run_promise(promise), Ok)
    }

    #[inline(never)]
    fn run_promise(&self, promise: Promise) -> Result<Sexp> {
        let (code, Some(env), false) = (promise.code(), promise.env(), promise.flag(Flag::SEEN)) else {
            return Err(self.unforceable(promise));
        };
        self.heap.hold(promise).set_flag(Flag::SEEN, true);
        let value = crate::guard::contain(|| match code.code_number() {
            0 => self.walk_promised(code, env),
            _ => self.run_part(code, env),
        });
        promise.set_flag(Flag::SEEN, false);
        let value = value?;
        promise.set_value(value);
        promise.set_env(None);
        Ok(value)
    }

    #[inline(never)]
    fn walk_promised(&self, code: Sexp, env: Env) -> Result<Sexp> {
        self.check_stack(0).and_then(|()| self.value_of(code, env))
    }

    #[cold]
    fn unforceable(&self, promise: Promise) -> Error {
        self.fail(Error::new(match promise.flag(Flag::SEEN) {
            true => "promise already under evaluation: recursive default argument reference or earlier problems?",
            false => "a promise has neither a value nor an environment",
        }))
    }

    /// Signals an error as coming from the function that is running.
    #[cold]
    pub fn fail(&self, error: Error) -> Error {
        self.signal(error, self.stack.current_call())
    }

    /// What a binding holds, which may be a promise; for an active binding, what its function gives.
    #[inline(always)]
    pub fn read(&self, binding: Binding) -> Result<Sexp> {
        if binding.is_active() { self.read_active(binding) } else { Ok(binding.stored()) }
    }

    #[cold]
    fn read_active(&self, binding: Binding) -> Result<Sexp> {
        self.eval(self.heap.lcons(binding.stored(), Sexp::NIL), self.heap.global_env).map(Sexp::frozen)
    }

    /// A binding's value, with any promise forced.
    #[inline]
    pub fn value(&self, binding: Binding) -> Result<Sexp> {
        Ok(self.heap.hold(self.force(self.read(binding)?)?))
    }

    /// The nearest binding of `symbol`, attaching the default packages if only they could have it.
    #[inline(always)]
    pub fn lookup(&self, env: Env, symbol: Sexp) -> Result<Option<Binding>> {
        match self.heap.find_binding(env, symbol) {
            None if self.library.autoload(self, symbol, env)? => Ok(self.heap.find_binding(env, symbol)),
            found => Ok(found),
        }
    }

    /// The value of `name` in `env` itself.
    pub fn get_local(&self, env: Env, name: impl Name) -> Result<Option<Sexp>> {
        self.heap.binding(env, name).map(|binding| self.value(binding)).transpose()
    }

    /// The value of a variable, as evaluating its name gives it.
    #[inline(always)]
    pub(super) fn variable(&self, symbol: Sexp, env: Env) -> Result<Sexp> {
        match self.heap.find_binding(env, symbol) {
            Some(binding) if !binding.is_active() && binding.stored() != Sexp::MISSING => self.force(binding.stored()),
            _ => self.unusual_variable(symbol, env),
        }
    }

    #[cold]
    pub(super) fn unusual_variable(&self, symbol: Sexp, env: Env) -> Result<Sexp> {
        if symbol.flag(Flag::DOT_DOT) {
            let dot = self.dot(env, symbol.name()[2..].parse().unwrap_or(usize::MAX));
            return self.force(dot.map_err(|error| self.fail(error))?);
        } else if symbol == Sexp::MISSING {
            return Err(self.fail(error!("argument is missing, with no default")));
        }
        match self.lookup(env, symbol)?.map(|binding| self.read(binding)).transpose()? {
            None => Err(self.fail(error!("object '{}' not found", symbol.name()))),
            Some(value) if value == Sexp::MISSING => Err(self.missing_argument(symbol)),
            Some(value) => self.force(value),
        }
    }

    #[cold]
    fn missing_argument(&self, symbol: Sexp) -> Error {
        let is_classed = self.heap.follows(crate::release::Change::MissingArgumentIsClassed);
        let classes: &[&str] = if is_classed { &["evalError", "missingArgError"] } else { &[] };
        self.fail(Error::classed(classes, format!("argument \"{}\" is missing, with no default", symbol.name())))
    }

    /// The nearest binding of `symbol` that is a function.
    pub fn function_binding(&self, mut env: Env, symbol: Sexp) -> Result<Option<Sexp>> {
        while let Some(binding) = self.heap.find_binding(env, symbol) {
            let value = self.force(self.read(binding)?)?;
            if value.ty().is_function() {
                return Ok(Some(value));
            } else if value == Sexp::MISSING {
                return Err(self.missing_argument(symbol));
            }
            let Some(outer) = self.find_owner(env, symbol).and_then(|(owner, _)| owner.parent()) else { break };
            env = outer;
        }
        Ok(None)
    }

    /// The nearest binding of `symbol`, and the environment that has it.
    #[inline]
    pub fn find_owner(&self, env: Env, symbol: Sexp) -> Option<(Env, Binding)> {
        env.ancestors().find_map(|env| Some((env, self.heap.binding(env, symbol)?)))
    }

    /// The function that calling `symbol` from `env` reaches.
    #[inline(always)]
    pub fn find_function(&self, env: Env, symbol: Sexp) -> Result<Sexp> {
        match self.heap.find_binding(env, symbol) {
            Some(binding) if !binding.is_active() => {
                let stored = binding.stored();
                let value = stored.value_at_hand().filter(|value| value.ty().is_function());
                value.map_or_else(|| self.find_hidden_function(env, symbol), Ok)
            }
            _ => self.find_hidden_function(env, symbol),
        }
    }

    fn find_hidden_function(&self, env: Env, symbol: Sexp) -> Result<Sexp> {
        loop {
            if let Some(function) = self.function_binding(env, symbol)? {
                return Ok(function);
            } else if !self.library.autoload(self, symbol, env)? {
                bail!("could not find function \"{}\"", symbol.name());
            }
        }
    }

    /// A function of the base library.
    pub fn base_function(&self, name: &str) -> Result<Sexp> {
        self.find_function(self.heap.base_env, self.heap.symbol(name))
    }

    /// Assigns to `name` in `env` itself: `defineVar`.
    #[inline]
    pub fn define(&self, env: Env, name: impl Name, value: Sexp) -> Result<()> {
        let symbol = name.symbol(&self.heap);
        match self.heap.binding(env, symbol) {
            Some(binding) => self.write_binding(binding, value),
            None => self.heap.add_binding(env, symbol, value).map(drop),
        }
    }

    #[inline(always)]
    pub fn write_binding(&self, binding: Binding, value: Sexp) -> Result<()> {
        if binding.is_locked() || binding.is_active() {
            return self.write_special_binding(binding, value);
        }
        binding.store(value);
        Ok(())
    }

    #[cold]
    fn write_special_binding(&self, binding: Binding, value: Sexp) -> Result<()> {
        if binding.is_locked() {
            bail!("cannot change value of locked binding for '{}'", binding.symbol().name());
        }
        self.eval(self.heap.language(binding.stored(), [self.heap.enquoted(value)]), self.heap.global_env).map(drop)
    }

    /// Assigns to the nearest binding of `symbol`, or else in the global environment: `setVar`.
    pub fn assign_inherited(&self, env: Env, symbol: Sexp, value: Sexp) -> Result<()> {
        match self.heap.find_binding(env, symbol) {
            Some(binding) => self.write_binding(binding, value),
            None => self.define(self.heap.global_env, symbol, value),
        }
    }

    /// What `...` holds as seen from `env`: a list of cells, or `NULL` when it is empty.
    #[inline]
    pub fn dots(&self, env: Env) -> Result<Sexp> {
        match self.heap.find_binding(env, self.heap.sym(Known::Dots)).map(Binding::stored) {
            Some(dots) if dots.ty().is_cons() => Ok(dots),
            Some(dots) if dots == Sexp::MISSING || dots.is_nil() => Ok(Sexp::NIL),
            _ => bail!("'...' used in an incorrect context"),
        }
    }

    /// Element `number` of `...`, counting from 1, unforced.
    pub fn dot(&self, env: Env, number: usize) -> Result<Sexp> {
        let dots = self.dots(env).map_err(|_| error!("..{number} used in an incorrect context, no ... to look in"))?;
        let index = number.checked_sub(1).ok_or_else(|| error!("indexing '...' with non-positive index 0"))?;
        let plural = if number == 1 { "" } else { "s" };
        dots.cars().nth(index).ok_or_else(|| error!("the ... list contains fewer than {number} element{plural}"))
    }

    /// Whether evaluating `symbol` in `env` leads, through promises, to an argument that has no value.
    pub fn lacks_value(&self, symbol: Sexp, env: Env) -> bool {
        let stored = match symbol {
            _ if symbol == Sexp::MISSING => return true,
            _ if env == self.heap.global_env || env.flag(Flag::BASE_FRAME) => return false,
            _ if symbol.flag(Flag::DOT_DOT) => {
                self.dot(env, symbol.name()[2..].parse().unwrap_or(0)).unwrap_or(Sexp::MISSING)
            }
            _ => self.heap.stored(env, symbol).unwrap_or(Sexp::NIL),
        };
        self.leads_to_missing(stored)
    }

    /// The value of an argument's code or promise, unless it leads to an argument that has none.
    #[inline(always)]
    pub(super) fn value_if_any(&self, code: Sexp, env: Env) -> Result<Option<Sexp>> {
        let is_missing = match code.ty() {
            Type::Symbol if env.hash_table().is_nil() && !code.is_constant() => {
                let binding = self.heap.binding(env, code).filter(|binding| !binding.is_active());
                let stored = binding.map_or(Sexp::MISSING, Binding::stored);
                match stored.value_at_hand() {
                    Some(value) if value != Sexp::MISSING => return Ok(Some(value)),
                    _ => self.lacks_value(code, env),
                }
            }
            Type::Symbol => self.lacks_value(code, env),
            Type::Language => return self.run_promised(code, env).map(Some),
            _ => self.leads_to_missing(code),
        };
        if is_missing { Ok(None) } else { self.value_of(code, env).map(Some) }
    }

    pub(super) fn value_or_missing(&self, code: Sexp, env: Env) -> Result<Sexp> {
        Ok(self.value_if_any(code, env)?.unwrap_or(Sexp::MISSING))
    }

    /// Whether a stored argument is the missing marker, or a promise that would fail to find a value for that reason.
    #[inline]
    pub fn leads_to_missing(&self, stored: Sexp) -> bool {
        let Some(mut promise) = stored.as_promise() else { return stored == Sexp::MISSING };
        while let Some(inner) = promise.code().as_promise() {
            promise = inner;
        }
        let Some(env) = promise.env().filter(|_| promise.code().ty() == Type::Symbol) else { return false };
        if promise.flag(Flag::SEEN) {
            return true;
        } else if env == self.heap.global_env {
            return promise.code() == Sexp::MISSING || self.heap.stored(env, promise.code()) == Some(Sexp::MISSING);
        }
        // A chain of promises is as long as R code cares to make it.
        self.check_stack(0).unwrap_or_else(|error| error.raise());
        promise.set_flag(Flag::SEEN, true);
        let missing = self.lacks_value(promise.code(), env);
        promise.set_flag(Flag::SEEN, false);
        missing
    }
}
