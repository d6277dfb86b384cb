//! Calls from byte code.

use super::code::{Index, Register, Site};
use super::values::{Machine, Value};
use crate::eval::primitive::Pending;
use crate::eval::{Builtin, Runtime, TaggedList};
use crate::guard::Result;
use crate::heap::{Env, Flag, Sexp, Symbol};
use crate::object::Tagged;

impl Runtime {
    /// Whether calling `symbol` from `env` reaches `function`, which base has bound it to. It evaluates nothing.
    #[inline(always)]
    pub(super) fn still_means(&self, symbol: Symbol, function: Sexp, env: Env) -> bool {
        (!symbol.flag(Flag::SHADOWED) && symbol.base_value() == function) || self.finds(symbol, function, env)
    }

    #[inline(never)]
    fn finds(&self, symbol: Symbol, function: Sexp, env: Env) -> bool {
        let binding = self.heap.find_binding(env, symbol.sexp()).filter(|binding| !binding.is_active());
        binding.is_some_and(|binding| binding.stored() == function)
    }
}

impl Site {
    #[inline(always)]
    fn target(&self) -> (Sexp, &'static Builtin) {
        self.primitive.expect("the site is of a primitive")
    }
}

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn walk(&self, site: Index) -> Result<Sexp> {
        self.rt.visible.set(true);
        self.rt.eval_call(self.unit.sites[usize::from(site)].call, self.env)
    }

    #[inline(always)]
    pub(super) fn reaches_primitive(&self, site: Index) -> bool {
        let site = &self.unit.sites[usize::from(site)];
        self.rt.still_means(Symbol::of(site.call.car()), site.target().0, self.env)
    }

    /// Finishes a generic's call from its first argument, which has a class.
    #[inline(never)]
    pub(super) fn finish_lazily(&self, site: Index, first: Sexp) -> Result<Sexp> {
        let site = &self.unit.sites[usize::from(site)];
        let args = smallvec::smallvec![Tagged::new(site.call.cdr().tag(), self.rt.heap.hold(first).retain())];
        let pending = &mut Pending { function: site.target().0, call: site.call, env: self.env, args };
        self.rt.finish_primitive(pending, site.call.cddr())
    }

    #[inline(always)]
    pub(super) fn dispatch(&self, first: Register, site: Index) -> Result<Option<Sexp>> {
        match self.registers[usize::from(first)] {
            held @ Value::Kept(x) if x.is_object() => self.finish_lazily(site, held.boxed(&self.rt.heap)).map(Some),
            _ => Ok(None),
        }
    }

    /// Calls the site's primitive on the first `count` of two temporaries.
    #[inline(always)]
    pub(super) fn apply_untagged(&self, site: &Site, [x, y]: [Sexp; 2], count: usize) -> Result<Sexp> {
        let (rt, (function, builtin)) = (self.rt, site.target());
        let is_plain =
            !(builtin.generic.is_some() && (x.is_object() || y.is_object())) && (count == 1 || y != Sexp::MISSING);
        if let Some(value) = builtin.shortcut.filter(|_| is_plain).and_then(|shortcut| shortcut(&rt.heap, x, y)) {
            rt.visible.set(true);
            return Ok(value);
        }
        let args = [x, y].map(Tagged::from);
        match is_plain {
            true => rt.run_primitive(function, site.call, &args[..count], self.env, false),
            false => rt.resume_primitive(function, site.call, self.env, &[x, y][..count], Sexp::NIL),
        }
    }

    #[inline(never)]
    pub(super) fn primitive(&mut self, index: Index) -> Result<Sexp> {
        let (rt, site) = (self.rt, &self.unit.sites[usize::from(index)]);
        let (function, builtin) = site.target();
        if site.is_unchecked && !self.reaches_primitive(index) {
            return self.walk(index);
        }
        if let [(tag, operand)] = site.operands[..]
            && tag.is_nil()
        {
            let x = rt.heap.hold(self.object(operand, builtin.accepts_missing)?);
            return match builtin.quotes_second {
                false => self.apply_untagged(site, [x, Sexp::MISSING], 1),
                true => rt.member(function, builtin, site.call, self.env, x),
            };
        }
        let mut args = TaggedList::new();
        for &(tag, operand) in &site.operands {
            let value = self.object(operand, builtin.accepts_missing)?;
            if args.is_empty() && value.is_object() && site.is_unchecked && builtin.dispatches_early() {
                return self.finish_lazily(index, value);
            }
            args.push(Tagged::new(tag, rt.heap.hold(value).retain()));
        }
        if let [x, y] = args[..]
            && x.tag.is_nil()
            && y.tag.is_nil()
        {
            args.iter().for_each(|arg| arg.value.release());
            return self.apply_untagged(site, [x.value, y.value], 2);
        }
        rt.finish_primitive(&mut Pending { function, call: site.call, env: self.env, args }, Sexp::NIL)
    }
}
