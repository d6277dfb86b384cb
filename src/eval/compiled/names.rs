//! The inline cache of a name at one place in the code.

use super::ir::Variable;
use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::{Env, Sexp, Type};
use crate::object::Binding;
use std::cell::{Cell, OnceCell};

/// No layout has this number.
const UNKNOWN: u64 = u64::MAX;

/// What a search for a function reads comes first, for the sake of the cache.
#[repr(C)]
pub struct Name {
    bit: u64,
    slot: Option<u8>,
    /// Whether searches start at the code's own frame, whose slots need no looking at.
    starts_in_frame: bool,
    /// The name's slot in frames of `outer_layout`, if it has one.
    outer_slot: Cell<Option<u8>>,
    /// Whether `cell` is the anchor's own.
    is_own: Cell<bool>,
    /// The namespace or global environment from which it was last found, in one epoch of the heap's lookups.
    anchor: Cell<Sexp>,
    epoch: Cell<u64>,
    /// The function in `cell` if that is locked, or else `NULL`.
    fixed: Cell<Sexp>,
    cell: Cell<Sexp>,
    /// The layout of an enclosing frame that seemed to have the name.
    outer_layout: Cell<u64>,
    pub symbol: Sexp,
    /// Few names need it, and a small node misses the cache less.
    nearby: OnceCell<Box<Cell<Nearby>>>,
}

/// An environment of cells that had the name, and the cell. It holds until a collection or the epoch's end.
#[derive(Clone, Copy)]
struct Nearby {
    home: Env,
    cell: Sexp,
    time: (usize, u64),
}

impl Name {
    pub fn new(Variable { symbol, slot }: Variable, starts_in_frame: bool) -> Self {
        Self {
            symbol,
            bit: symbol.name_bit(),
            slot,
            starts_in_frame,
            anchor: Cell::new(Sexp::NIL),
            epoch: Cell::new(0),
            cell: Cell::new(Sexp::NIL),
            is_own: Cell::new(false),
            fixed: Cell::new(Sexp::NIL),
            outer_layout: Cell::new(UNKNOWN),
            outer_slot: Cell::new(None),
            nearby: OnceCell::new(),
        }
    }

    #[inline(always)]
    fn is_anchor(&self, rt: &Runtime, env: Env) -> bool {
        env == self.anchor.get() && self.epoch.get() == rt.heap.lookups.epoch()
    }

    #[inline(always)]
    fn has_known_layout(&self, env: Env) -> bool {
        env.layout() == self.outer_layout.get() && env.lacks_unslotted(self.bit)
    }

    /// The first environment that may have it, leaving aside its own slot.
    #[inline(always)]
    fn first(&self, env: Env) -> Option<Env> {
        if self.starts_in_frame && env.lacks_unslotted(self.bit) { env.parent() } else { Some(env) }
    }

    /// The nearest binding, leaving aside its own slot.
    #[inline(always)]
    pub fn binding(&self, rt: &Runtime, env: Env) -> Option<Binding> {
        let mut env = self.first(env)?;
        while !self.is_anchor(rt, env) {
            if !env.lacks(self.bit) {
                match self.outer_slot.get() {
                    _ if !self.has_known_layout(env) => return self.search(rt, env),
                    Some(slot) if env.is_bound(slot) => return Some(Binding::in_slot(env, slot)),
                    _ => {}
                }
            }
            env = env.parent()?;
        }
        Some(Binding::of(self.cell.get()))
    }

    /// The binding in `env` itself, which is not in its slot.
    #[inline(always)]
    pub fn own_binding(&self, rt: &Runtime, env: Env) -> Option<Binding> {
        if self.is_anchor(rt, env) && self.is_own.get() {
            return Some(Binding::of(self.cell.get()));
        }
        self.search_own(rt, env)
    }

    #[inline(never)]
    fn search_own(&self, rt: &Runtime, env: Env) -> Option<Binding> {
        rt.heap
            .binding(env, self.symbol)
            .and_then(|own| if env.is_lasting() { self.search(rt, env) } else { Some(own) })
    }

    #[inline(never)]
    fn search(&self, rt: &Runtime, mut env: Env) -> Option<Binding> {
        let (first, now) = (env, (rt.heap.usage().collections, rt.heap.lookups.epoch()));
        // A variable that is removed leaves its cell unbound.
        if let Some(Nearby { home, cell, time }) = self.nearby.get().map(|nearby| nearby.get())
            && (home, time) == (env, now)
            && cell.car() != Sexp::UNBOUND
        {
            return Some(Binding::of(cell));
        }
        if self.outer_layout.get() == UNKNOWN && env.uses_slots() {
            self.outer_layout.set(env.layout());
            self.outer_slot.set(env.slot_of(self.symbol));
        }
        while !env.is_lasting() {
            if let Some(binding) = rt.heap.binding(env, self.symbol) {
                if env == first && env.layout() == 0 && !env.is_object() {
                    let found = Nearby { home: env, cell: binding.cell(), time: now };
                    self.nearby.get_or_init(|| Box::new(Cell::new(found))).set(found);
                }
                return Some(binding);
            }
            env = env.parent()?;
        }
        if !self.is_anchor(rt, env) {
            let found = rt.heap.search(env, self.symbol)?;
            self.anchor.set(env.sexp());
            self.epoch.set(rt.heap.lookups.epoch());
            self.cell.set(found.cell());
            self.is_own.set(rt.heap.binding(env, self.symbol).is_some());
            self.fixed.set(Sexp::NIL);
        }
        Some(Binding::of(self.cell.get()))
    }

    /// The value of a variable that has no slot.
    #[inline(always)]
    pub fn value(&self, rt: &Runtime, env: Env) -> Result<Sexp> {
        rt.variable_at(self.binding(rt, env), self.symbol, env)
    }

    /// Whether it is certainly not an argument of the frame `env` that has no value.
    #[inline(always)]
    pub fn is_not_in(&self, env: Env) -> bool {
        env.lacks_unslotted(self.bit)
    }

    /// What `...` holds, if it is bound as it should be.
    #[inline(always)]
    pub fn dots(&self, rt: &Runtime, env: Env) -> Option<Sexp> {
        let stored = match self.slot {
            Some(slot) => env.slot(slot),
            None => self.binding(rt, env)?.value_at_hand()?,
        };
        if stored == Sexp::MISSING { Some(Sexp::NIL) } else { (stored.ty() == Type::Dots).then_some(stored) }
    }

    /// The locked function that it was found to mean before, if it still does.
    #[inline(always)]
    pub fn fixed_function(&self, rt: &Runtime, env: Env) -> Option<Sexp> {
        let mut env = self.first(env)?;
        while env != self.anchor.get() {
            let is_passed = env.lacks(self.bit) || (self.has_known_layout(env) && self.outer_slot.get().is_none());
            env = is_passed.then(|| env.parent())??;
        }
        if self.epoch.get() == rt.heap.lookups.epoch() { self.fixed.get().non_nil() } else { None }
    }

    /// The function that the name means in `call`.
    #[inline(always)]
    pub fn function(&self, rt: &Runtime, env: Env, call: Sexp) -> Result<Sexp> {
        match self.fixed_function(rt, env) {
            Some(function) => Ok(function),
            None => self.other_function(rt, env, call),
        }
    }

    #[inline(never)]
    fn other_function(&self, rt: &Runtime, env: Env, call: Sexp) -> Result<Sexp> {
        self.function_at_hand(rt, env).map_or_else(|| rt.function_for(call, self.symbol, env), Ok)
    }

    /// The same, if that needs no code to be run.
    #[inline(always)]
    pub fn function_at_hand(&self, rt: &Runtime, env: Env) -> Option<Sexp> {
        if let Some(slot) = self.slot.filter(|&slot| env.is_bound(slot)) {
            let local = crate::eval::variables::ready(env.slot(slot))?;
            if local.ty().is_function() {
                return Some(local);
            }
        }
        let binding = self.binding(rt, env)?;
        let function = binding.value_at_hand().filter(|value| value.ty().is_function())?;
        if self.slot.is_none() && binding.is_locked() && binding.cell() == self.cell.get() {
            self.fixed.set(function);
        }
        Some(function)
    }
}
