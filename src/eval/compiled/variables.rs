//! How compiled code finds variables and functions.

use super::code::{Code, node};
use super::compile::Compiler;
use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::{Env, Flag, Sexp, Type};
use crate::object::Binding;
use std::cell::Cell;

/// A variable that has a slot. Until it is bound there, the name means what it does outside.
#[derive(Clone, Copy)]
pub struct Local {
    pub symbol: Sexp,
    pub slot: u8,
}

/// The value that a binding holds, unless it is a promise that has none yet, or may be the mark of a missing one.
#[inline(always)]
fn ready(stored: Sexp) -> Option<Sexp> {
    let value = stored.value_or_unbound();
    (value.ty() != Type::Symbol).then_some(value)
}

impl Local {
    #[inline(always)]
    pub fn ready(self, env: Env) -> Option<Sexp> {
        ready(env.slot(self.slot).bound_value()?)
    }

    #[inline(never)]
    pub fn evaluate(&self, rt: &Runtime, env: Env) -> Result<Sexp> {
        match env.slot(self.slot).bound_value() {
            Some(stored) if stored != Sexp::MISSING => rt.force(stored),
            _ => {
                self.fill_slot(rt, env);
                rt.variable(self.symbol, env)
            }
        }
    }

    #[inline(never)]
    fn evaluate_if_any(&self, rt: &Runtime, env: Env) -> Result<Sexp> {
        let is_missing = match env.slot(self.slot).bound_value() {
            Some(stored) => rt.leads_to_missing(stored),
            None => rt.lacks_value(self.symbol, env),
        };
        if is_missing { Ok(ABSENT) } else { self.evaluate(rt, env) }
    }

    /// Finds a binding that was made behind the compiled code's back.
    #[cold]
    fn fill_slot(self, rt: &Runtime, env: Env) {
        if let Some(Binding(cell)) = rt.heap.binding(env, self.symbol) {
            cell.set_flag(Flag::IN_SLOT, true);
            env.set_slot(self.slot, cell);
        }
    }

    /// What it is bound to, if that is an ordinary binding in its slot.
    #[inline(always)]
    pub fn stored(self, env: Env) -> Option<Sexp> {
        Some(env.slot(self.slot)).filter(|cell| cell.is_ordinary_binding())?.bound_value()
    }

    #[inline(always)]
    pub fn assign(self, rt: &Runtime, env: Env, value: Sexp) -> Result<()> {
        let cell = env.slot(self.slot);
        if cell.is_ordinary_binding() {
            cell.rebind(value);
        } else if cell == Sexp::MISSING && env.lacks_unslotted(self.symbol.name_bit()) && !env.is_watched() {
            rt.heap.bind_slot(env, self.slot, self.symbol, value);
        } else {
            return self.assign_unusual(rt, env, value);
        }
        Ok(())
    }

    #[cold]
    fn assign_unusual(self, rt: &Runtime, env: Env, value: Sexp) -> Result<()> {
        rt.define(env, self.symbol, rt.heap.hold(value)).map(|()| self.fill_slot(rt, env))
    }
}

/// A name at one place in the code, with where it was last found from a namespace or the global environment.
pub struct Name {
    pub symbol: Sexp,
    bit: u64,
    start: Cell<Sexp>,
    epoch: Cell<u64>,
    /// The binding or, if that is locked and is wanted for a call, its function.
    found: Cell<Sexp>,
    slot: Option<u8>,
    /// The layout of an enclosing frame that seemed to have the name, and the name's slot there if it has one.
    outer: (Cell<u64>, Cell<Option<u8>>),
}

impl Name {
    /// What was found before, if a search that passed over the slots of `env` would find the same.
    #[inline(always)]
    fn recall(&self, rt: &Runtime, mut env: Env) -> Option<Sexp> {
        let (start, mut is_passed) = (self.start.get(), env.lacks_unslotted(self.bit));
        while is_passed {
            env = env.parent()?;
            let is_known_to_lack =
                || env.layout() == self.outer.0.get() && self.outer.1.get().is_none() && env.lacks_unslotted(self.bit);
            is_passed = env != start && (env.lacks(self.bit) || is_known_to_lack());
        }
        (env == start && self.epoch.get() == rt.heap.lookups.epoch()).then(|| self.found.get())
    }

    #[inline(always)]
    fn search(&self, rt: &Runtime, mut env: Env) -> Option<Binding> {
        if env.lacks_unslotted(self.bit) && env.layout() != 0 {
            env = env.parent()?;
        }
        while !env.is_lasting() {
            if !env.lacks(self.bit)
                && let Some(binding) = self.find_in(rt, env)
            {
                return Some(binding);
            }
            env = env.parent()?;
        }
        if env != self.start.get() || self.epoch.get() != rt.heap.lookups.epoch() || self.found.get().ty().is_function()
        {
            let found = rt.heap.search(env, self.symbol)?;
            self.start.set(env.sexp());
            self.epoch.set(rt.heap.lookups.epoch());
            self.found.set(found.0);
        }
        Some(Binding(self.found.get()))
    }

    /// The binding in an environment that may have one.
    #[inline(always)]
    fn find_in(&self, rt: &Runtime, env: Env) -> Option<Binding> {
        if env.layout() == self.outer.0.get() && env.lacks_unslotted(self.bit) {
            return Some(env.slot(self.outer.1.get()?)).filter(|&cell| cell != Sexp::MISSING).map(Binding);
        }
        self.learn_layout(rt, env)
    }

    #[inline(never)]
    fn learn_layout(&self, rt: &Runtime, env: Env) -> Option<Binding> {
        if self.outer.0.get() == u64::MAX
            && let Some(layout) = rt.compiled.layout(env.layout())
        {
            self.outer.0.set(layout.number);
            self.outer.1.set(layout.slot(self.symbol));
        }
        rt.heap.binding(env, self.symbol)
    }

    #[inline(always)]
    pub fn value(&self, rt: &Runtime, env: Env) -> Result<Sexp> {
        let binding = self.recall(rt, env).map(Binding).or_else(|| self.search(rt, env));
        match binding.filter(|binding| !binding.is_active()).map(Binding::stored) {
            Some(stored) if stored != Sexp::MISSING => rt.force(stored),
            _ => rt.unusual_variable(self.symbol, env),
        }
    }

    /// What `...` holds, if it is bound as it should be.
    #[inline(always)]
    pub fn dots(&self, rt: &Runtime, env: Env) -> Option<Sexp> {
        let stored =
            self.slot.map_or_else(|| self.search(rt, env).map(Binding::stored), |slot| env.slot(slot).bound_value());
        stored.filter(|&dots| dots == Sexp::MISSING || dots.ty() == Type::Dots)
    }

    /// The function that the name means in `call`.
    #[inline(always)]
    pub fn function(&self, rt: &Runtime, env: Env, call: Sexp) -> Result<Sexp> {
        match self.recall(rt, env) {
            Some(found) if found.ty().is_function() && self.slot.is_none() => Ok(found),
            _ => self.other_function(rt, env, call),
        }
    }

    /// Whether it means `function`, as far as is known at once.
    #[inline(always)]
    pub fn means(&self, function: Sexp, rt: &Runtime, env: Env) -> bool {
        self.recall(rt, env) == Some(function) && self.slot.is_none()
    }

    #[inline(never)]
    pub fn other_function(&self, rt: &Runtime, env: Env, call: Sexp) -> Result<Sexp> {
        self.quick_function(rt, env).map_or_else(|| rt.function_for(call, self.symbol, env), Ok)
    }

    #[inline(always)]
    fn quick_function(&self, rt: &Runtime, env: Env) -> Option<Sexp> {
        let cell = self.slot.map_or(Sexp::MISSING, |slot| env.slot(slot));
        let local = if cell == Sexp::MISSING { None } else { Some(ready(cell.bound_value()?)?) };
        let binding = match self.recall(rt, env) {
            _ if local.is_some_and(|value| value.ty().is_function()) => return local,
            Some(found) if found.ty().is_function() => return Some(found),
            Some(found) => Binding(found),
            None => self.search(rt, env)?,
        };
        let function = ready(binding.stored()).filter(|value| value.ty().is_function() && !binding.is_active())?;
        if binding.is_locked() && self.found.get() == binding.0 {
            self.found.set(function);
        }
        Some(function)
    }
}

impl Compiler<'_> {
    pub fn name(&self, symbol: Sexp) -> Name {
        let (start, epoch, found) = (Cell::new(Sexp::NIL), Cell::new(0), Cell::new(Sexp::NIL));
        let outer = (Cell::new(u64::MAX), Cell::new(None));
        Name { symbol, bit: symbol.name_bit(), start, epoch, found, outer, slot: self.layout.slot(symbol) }
    }

    pub fn local(&self, symbol: Sexp) -> Option<Local> {
        self.layout.slot(symbol).map(|slot| Local { symbol, slot })
    }

    pub fn variable(&self, symbol: Sexp) -> Code {
        self.local(symbol).map(Code::Local).unwrap_or_else(|| {
            let name = self.name(symbol);
            node(move |rt, env| {
                rt.visible.set(true);
                name.value(rt, env)
            })
        })
    }

    pub fn optional(&mut self, code: Sexp) -> Optional {
        Optional(match code.ty() {
            _ if code == Sexp::MISSING => Code::Constant(ABSENT),
            Type::Symbol if self.local(code).is_some() => self.variable(code),
            Type::Symbol if code.flag(Flag::DOT_DOT) => {
                node(move |rt, env| Ok(rt.value_if_any(code, env)?.unwrap_or(ABSENT)))
            }
            Type::Symbol => {
                let name = self.name(code);
                node(move |rt, env| match env.lacks_unslotted(name.bit) || !rt.lacks_value(code, env) {
                    true => name.value(rt, env),
                    false => Ok(ABSENT),
                })
            }
            Type::Promise => node(move |rt, env| Ok(rt.value_if_any(code, env)?.unwrap_or(ABSENT))),
            _ => self.expression(code),
        })
    }
}

/// Code that may be empty, or may name an argument that has no value.
pub struct Optional(Code);

/// What its code gives then. `Sexp::MISSING` would not do, since that can also be a value.
const ABSENT: Sexp = Sexp::UNBOUND;

impl Optional {
    #[inline(always)]
    pub fn value(&self, rt: &Runtime, env: Env) -> Result<Option<Sexp>> {
        let value = match &self.0 {
            Code::Local(local) => local.ready(env).map_or_else(|| local.evaluate_if_any(rt, env), Ok),
            code => code.value(rt, env),
        };
        value.map(|value| (value != ABSENT).then_some(value))
    }

    /// As `Code::after`, for a subscript.
    #[inline(always)]
    pub fn after(&self, earlier: Sexp, rt: &Runtime, env: Env) -> Result<Sexp> {
        if let Some(value) = self.0.ready(env).filter(|&value| value != ABSENT) {
            return Ok(value);
        }
        rt.heap.hold(earlier).retain();
        let value = self.value(rt, env);
        earlier.release();
        Ok(value?.unwrap_or(Sexp::MISSING))
    }
}
