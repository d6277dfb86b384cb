//! Short ways through base functions that are written in R.
//!
//! An abridgement answers a function's commonest calls, and declines the others, which the R code then gets. So it may
//! force arguments only in the order that the R code does, and must decline before it does anything else that can be
//! seen. It is not used when nothing is compiled, which makes the R code its oracle.

use super::{Policy, Runtime};
use crate::guard::{Error, Result, contain};
use crate::heap::{Closure, Env, Flag, Heap, Sexp, Symbol};
use crate::object::Tagged;
use std::cell::Cell;

pub struct Abridgement {
    pub name: &'static str,
    body: fn(&Given) -> Option<Sexp>,
}

pub const fn abridged(name: &'static str, body: fn(&Given) -> Option<Sexp>) -> Abridgement {
    Abridgement { name, body }
}

/// A call of such a function.
pub struct Given<'a> {
    pub rt: &'a Runtime,
    pub h: &'a Heap,
    /// Promises, or constants.
    pub args: &'a [Tagged],
    pub caller: Env,
    /// `None` leaves visibility as the last evaluation did.
    pub visible: Cell<Option<bool>>,
    function: Closure,
    call: Sexp,
    /// Why an evaluation gave `None`.
    failure: Cell<Option<Error>>,
}

impl Runtime {
    #[inline(never)]
    pub(super) fn try_abridged(
        &self,
        function: Closure,
        call: Sexp,
        args: &[Tagged],
        caller: Env,
    ) -> Result<Option<Sexp>> {
        let is_allowed = self.compiled.policy.get() != Policy::Never && self.observer.get().is_none();
        let Some(abridgement) = function.abridgement().and_then(|number| self.abridgements.get(number)) else {
            return Ok(None);
        };
        let (visible, failure) = (Cell::new(Some(true)), Cell::new(None));
        let given = Given { rt: self, h: &self.heap, args, caller, visible, function, call, failure };
        let value = contain(|| Ok(is_allowed.then(|| (abridgement.body)(&given)).flatten()));
        given.visible.get().inspect(|&visible| self.visible.set(visible));
        given.failure.into_inner().map_or(value, Err).map_err(|error| self.signal(error, call))
    }
}

impl Given<'_> {
    /// Evaluates something, with a frame on the stack for the call. If that fails, so does the call.
    #[inline(never)]
    pub fn evaluate(&self, body: impl FnOnce() -> Result<Sexp>) -> Option<Sexp> {
        if let Some(earlier) = self.failure.take() {
            self.failure.set(Some(earlier));
            return None;
        }
        let env = self.h.sized_env(self.h.base_namespace, 0);
        self.rt
            .in_frame(self.function, self.call, &[], self.caller, env, body)
            .map_err(|error| self.failure.set(Some(error)))
            .ok()
    }

    /// An argument's value, unless it has none.
    #[inline(always)]
    pub fn value(&self, argument: Sexp) -> Option<Sexp> {
        let value = argument.value_or_unbound();
        if value == Sexp::UNBOUND { self.force(argument) } else { (value != Sexp::MISSING).then_some(value) }
    }

    #[inline(never)]
    fn force(&self, argument: Sexp) -> Option<Sexp> {
        let value = self
            .rt
            .force_at_once(argument.as_promise()?)
            .or_else(|| (!self.rt.leads_to_missing(argument)).then(|| self.evaluate(|| self.rt.force(argument)))?);
        value.filter(|&value| value != Sexp::MISSING)
    }

    /// The arguments, if there are just `N`, and none has a name.
    #[inline(always)]
    pub fn positional<const N: usize>(&self) -> Option<[Sexp; N]> {
        let args: &[Tagged; N] = self.args.try_into().ok()?;
        args.iter().all(|arg| arg.tag.is_nil()).then(|| args.map(|arg| arg.value))
    }

    /// The value of the only argument.
    #[inline(never)]
    pub fn only(&self) -> Option<Sexp> {
        self.value(self.positional::<1>()?[0])
    }

    /// The argument for each of the first `N` formals, or `Sexp::MISSING`, if they take all, and no name is partial.
    pub fn matched<const N: usize>(&self) -> Option<[Sexp; N]> {
        let mut matched = [Sexp::UNBOUND; N];
        self.match_exactly(&mut matched).and(Some(matched))
    }

    #[inline(never)]
    fn match_exactly(&self, matched: &mut [Sexp]) -> Option<()> {
        for arg in self.args.iter().filter(|arg| !arg.tag.is_nil()) {
            let place = matched.get_mut(self.function.formals().tagged().position(|formal| formal.tag == arg.tag)?)?;
            (std::mem::replace(place, arg.value) == Sexp::UNBOUND).then_some(())?;
        }
        let mut untagged = self.args.iter().filter(|arg| arg.tag.is_nil());
        for place in matched.iter_mut().filter(|place| **place == Sexp::UNBOUND) {
            *place = untagged.next().map_or(Sexp::MISSING, |arg| arg.value);
        }
        untagged.next().is_none().then_some(())
    }

    /// The method that `generic` has for a class of `x` when it is called from `env`, if that is base's own: its name,
    /// or `NULL` for none.
    #[inline(never)]
    fn method(&self, generic: Sexp, x: Sexp, env: Env) -> Option<Sexp> {
        let classes = (!x.flag(Flag::S4)).then(|| self.rt.dispatch_classes(x))?;
        let found = classes.and_then(|classes| self.rt.select_method(generic, None, (classes, 0), env));
        match found.map_err(|error| self.failure.set(Some(error))).ok()? {
            Some(method) => (Symbol::of(method.symbol).base_value() == method.function).then_some(method.symbol),
            None => Some(Sexp::NIL),
        }
    }

    /// The same for a primitive that the R code calls.
    #[inline(always)]
    pub fn inner_method(&self, generic: &'static str, x: Sexp) -> Option<Sexp> {
        if !x.is_object() {
            return Some(Sexp::NIL);
        }
        self.method(self.rt.methods.generic_name(self.h, generic), x, self.h.base_namespace)
    }

    /// Declines if a primitive has a method for `x`.
    #[inline(always)]
    pub fn without_method(&self, generic: &'static str, x: Sexp) -> Option<()> {
        self.inner_method(generic, x)?.is_nil().then_some(())
    }

    /// The same for `UseMethod` in a call from `env`. `NULL` then means base's default method.
    #[inline(never)]
    pub fn used_method(&self, generic: &'static str, x: Sexp, env: Env) -> Option<Sexp> {
        let generic = self.rt.methods.generic_name(self.h, generic);
        let method = self.method(generic, x, env)?;
        let is_settled = || !x.is_object() || !self.rt.library.has_more_to_autoload(self.rt);
        (!method.is_nil() || (!self.rt.default_name(generic).flag(Flag::SHADOWED) && is_settled())).then_some(method)
    }

    /// The only argument, if the generic that was called would use base's default method for it.
    #[inline(never)]
    pub fn only_by_default(&self, generic: &'static str) -> Option<Sexp> {
        self.only().filter(|&x| self.used_method(generic, x, self.caller).is_some_and(Sexp::is_nil))
    }
}
