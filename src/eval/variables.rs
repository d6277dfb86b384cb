//! Reading and assigning variables: promises, active bindings, `...` and missing arguments.

use super::Runtime;
use crate::guard::{Error, Result, contain};
use crate::heap::{Env, Flag, Known, Promise, Promised, Sexp, Type};
use crate::object::{Binding, Content, Name};

const FORCED_TWICE: &str =
    "promise already under evaluation: recursive default argument reference or earlier problems?";

/// The value that a slot or a cell holds, unless it is a promise that has none yet, or may be the missing marker.
#[inline(always)]
pub(super) fn ready(stored: Sexp) -> Option<Sexp> {
    let value = stored.value_or_unbound();
    (value.ty() != Type::Symbol).then_some(value)
}

impl Runtime {
    /// The value of a promise. Anything else is its own value.
    #[inline(always)]
    pub fn force(&self, x: Sexp) -> Result<Sexp> {
        x.as_promise().map_or(Ok(x), |promise| promise.value().map_or_else(|| self.evaluate_promise(promise), Ok))
    }

    /// Forces a promise for a variable, or for another promise, whose value is at hand.
    #[inline(always)]
    fn force_at_once(&self, promise: Promise) -> Option<Sexp> {
        let value = match promise.code() {
            code if code.ty() == Type::Promise => ready(code)?,
            code if code.ty() != Type::Symbol => return None,
            name => ready(promise.env().filter(|env| env.slot_name(promise.slot()) == name)?.slot(promise.slot()))?,
        };
        self.visible.set(true);
        promise.set_value(value);
        promise.set_env(None);
        Some(value)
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
        let value = contain(|| self.check_stack(0).and_then(|()| self.run_promised(code, env)));
        promise.set_flag(Flag::SEEN, false);
        let value = value?;
        promise.set_value(value);
        promise.set_env(None);
        Ok(value)
    }

    /// Evaluates an argument that has no promise.
    #[inline(never)]
    pub(super) fn force_slot(&self, frame: Env, slot: u8) -> Result<Sexp> {
        let Some((argument, env)) = frame.promised(slot) else {
            return self.unusual_variable(frame.slot_name(slot), frame);
        };
        self.visible.set(true);
        let value = match argument.slot.and_then(|variable| ready(env.slot(variable))) {
            Some(value) => value,
            None if frame.is_being_forced(slot) => return Err(self.fail(Error::new(FORCED_TWICE))),
            None => {
                frame.set_being_forced(slot, true);
                let value = contain(|| self.run_argument(argument, env));
                frame.set_being_forced(slot, false);
                value?
            }
        };
        if !frame.fulfil(slot, value) {
            self.fulfil_promise(frame, slot, argument.code, value);
        }
        Ok(value)
    }

    #[inline(always)]
    fn run_argument(&self, argument: Promised, env: Env) -> Result<Sexp> {
        self.check_stack(0)?;
        match argument.slot {
            Some(slot) => self.slot_variable(argument.code, env, slot),
            None => self.run_promised(argument.code, env),
        }
    }

    /// For an argument that was given a promise while it was evaluated, or whose value needs one.
    #[cold]
    fn fulfil_promise(&self, frame: Env, slot: u8, code: Sexp, value: Sexp) {
        let promise = self.heap.stored(frame, frame.slot_name(slot)).and_then(Sexp::as_promise);
        if let Some(promise) = promise.filter(|promise| promise.value().is_none() && promise.code() == code) {
            promise.set_value(value);
            promise.set_env(None);
        }
    }

    /// The value of a variable that has a slot in `frame`. Until it is bound there, the name is looked up outside.
    #[inline(always)]
    pub(super) fn slot_variable(&self, symbol: Sexp, frame: Env, slot: u8) -> Result<Sexp> {
        match frame.slot(slot) {
            _ if frame.slot(slot) == Sexp::UNBOUND && frame.is_promised(slot) => self.force_slot(frame, slot),
            stored if stored == Sexp::UNBOUND || stored == Sexp::MISSING => self.variable(symbol, frame),
            stored => self.force(stored),
        }
    }

    #[cold]
    fn unforceable(&self, promise: Promise) -> Error {
        self.fail(Error::new(match promise.flag(Flag::SEEN) {
            true => FORCED_TWICE,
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
        Ok(self.heap.hold(self.value_unheld(binding)?))
    }

    #[inline(always)]
    pub(super) fn value_unheld(&self, binding: Binding) -> Result<Sexp> {
        match binding.content() {
            Content::Stored(stored) => self.force(stored),
            Content::Unforced(frame, slot) => self.force_slot(frame, slot),
            Content::Active(_) => self.force(self.read_active(binding)?),
        }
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
    #[inline(never)]
    pub(super) fn variable(&self, symbol: Sexp, env: Env) -> Result<Sexp> {
        self.variable_at(self.heap.find_binding(env, symbol), symbol, env)
    }

    /// The same, given what a search has found.
    #[inline(always)]
    pub(super) fn variable_at(&self, binding: Option<Binding>, symbol: Sexp, env: Env) -> Result<Sexp> {
        match binding.map(Binding::content) {
            Some(Content::Stored(stored)) if stored != Sexp::MISSING => self.force(stored),
            Some(Content::Unforced(frame, slot)) => self.force_slot(frame, slot),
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
            let value = self.value_unheld(binding)?;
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
        let value = self.heap.find_binding(env, symbol).and_then(Binding::value_at_hand);
        value.filter(|value| value.ty().is_function()).map_or_else(|| self.find_hidden_function(env, symbol), Ok)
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
        if symbol == Sexp::MISSING {
            true
        } else if env == self.heap.global_env || env.flag(Flag::BASE_FRAME) {
            false
        } else if symbol.flag(Flag::DOT_DOT) {
            self.leads_to_missing(self.dot(env, symbol.name()[2..].parse().unwrap_or(0)).unwrap_or(Sexp::MISSING))
        } else {
            self.heap.binding(env, symbol).is_some_and(|binding| self.is_unsupplied(binding))
        }
    }

    /// The same for a variable whose slot in `env` may be known, which saves the search.
    #[inline(always)]
    pub(super) fn variable_lacks_value(&self, symbol: Sexp, slot: Option<u8>, env: Env) -> bool {
        match slot.filter(|&slot| env.is_bound(slot)) {
            Some(slot) => self.is_unsupplied(Binding::in_slot(env, slot)),
            None => self.lacks_value(symbol, env),
        }
    }

    /// The same for a binding.
    #[inline(always)]
    pub fn is_unsupplied(&self, binding: Binding) -> bool {
        match binding.content() {
            Content::Stored(stored) => self.leads_to_missing(stored),
            Content::Active(_) => false,
            Content::Unforced(frame, slot) => self.is_slot_unsupplied(frame, slot),
        }
    }

    #[inline(never)]
    fn is_slot_unsupplied(&self, frame: Env, slot: u8) -> bool {
        match frame.promised(slot) {
            Some((argument, env)) if argument.slot.is_some_and(|variable| ready(env.slot(variable)).is_some()) => false,
            Some((argument, env))
                if argument.code.ty() == Type::Symbol && env != frame && env != self.heap.global_env =>
            {
                // A chain of arguments is as long as R code cares to make it.
                self.check_stack(0).unwrap_or_else(|error| error.raise());
                frame.is_being_forced(slot) || self.variable_lacks_value(argument.code, argument.slot, env)
            }
            // Defaults may name each other in a circle, which only a promise's flag can tell.
            Some((argument, _)) if argument.code.ty() != Type::Language => {
                self.leads_to_missing(frame.promise_or_value(slot))
            }
            _ => false,
        }
    }

    /// The value of an argument's code or promise, unless it leads to an argument that has none.
    #[inline(always)]
    pub(super) fn value_if_any(&self, code: Sexp, env: Env) -> Result<Option<Sexp>> {
        let is_missing = match code.ty() {
            Type::Symbol => self.lacks_value(code, env),
            Type::Language => false,
            _ => self.leads_to_missing(code),
        };
        if is_missing { Ok(None) } else { self.run_promised(code, env).map(Some) }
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
