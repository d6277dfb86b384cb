//! Making a closure's frame from its arguments, and taking it apart.

use super::Runtime;
use super::evaluate::release_promise;
use crate::guard::Result;
use crate::heap::{Closure, Env, Flag, Known, Sexp, Type};
use crate::object::Tagged;

impl Runtime {
    /// A new frame that binds each formal to its argument, its default or the missing marker.
    #[inline(never)]
    pub(super) fn bind_arguments(&self, function: Closure, args: &[Tagged]) -> Result<Env> {
        let (h, formals) = (&self.heap, function.formals());
        let env = h.sized_env(function.env(), 0);
        let (mut first, mut last, mut names) = (Sexp::NIL, Sexp::NIL, 0);
        let mut bind = |formal: Sexp, value: Sexp| {
            let (symbol, omitted) = (formal.tag(), value == Sexp::MISSING);
            let value = if omitted { self.default_value(formal.car(), env) } else { value };
            let cell = h.binding_cell(symbol, value, Sexp::NIL, omitted);
            symbol.set_flag(Flag::SHADOWED, true);
            names |= symbol.name_bit();
            if last.is_nil() {
                first = cell
            } else {
                last.link_cdr(cell)
            }
            last = cell;
        };
        if is_positional(formals, args) {
            let mut rest = args;
            for formal in formals.cells() {
                match rest.split_first() {
                    Some(_) if formal.tag().is(Known::Dots) => bind(formal, self.dots_list(std::mem::take(&mut rest))),
                    Some((arg, others)) => (_, rest) = (bind(formal, arg.value), others),
                    None => bind(formal, Sexp::MISSING),
                }
            }
        } else {
            let matched = &mut Default::default();
            super::matching::match_into(h, formals, args, matched)?;
            for (index, formal) in formals.cells().enumerate() {
                match matched.source(index) {
                    Some(source) => bind(formal, args[source].value),
                    None if formal.tag().is(Known::Dots) => bind(formal, self.dots_list(&matched.dots)),
                    None => bind(formal, Sexp::MISSING),
                }
            }
        }
        env.link_frame(first);
        env.note_unslotted(names);
        Ok(env)
    }

    /// What an omitted argument is bound to. A constant needs no promise.
    #[inline(always)]
    pub(super) fn default_value(&self, code: Sexp, env: Env) -> Sexp {
        if code == Sexp::MISSING || code.is_self_evaluating() {
            return code.frozen();
        }
        let promise = self.heap.loose_node(Type::Promise, [Sexp::UNBOUND, code, env.sexp()]);
        promise.set_flag(Flag::DEFAULT, true);
        promise
    }

    pub(super) fn dots_list(&self, args: &[Tagged]) -> Sexp {
        let Some((first, others)) = args.split_first() else { return Sexp::MISSING };
        let cell =
            |ty, arg: &Tagged, tail: Sexp| self.heap.loose_node(ty, [arg.value.retain(), tail.retain(), arg.tag]);
        cell(Type::Dots, first, others.iter().rfold(Sexp::NIL, |tail, arg| cell(Type::Pairlist, arg, tail)))
    }
}

/// Whether matching by position alone is right: no argument is named, and none is left over.
#[inline(always)]
pub(super) fn is_positional(mut formals: Sexp, args: &[Tagged]) -> bool {
    args.iter().all(|arg| {
        let has_room = !formals.is_nil();
        if !formals.tag().is(Known::Dots) {
            formals = formals.cdr();
        }
        has_room && arg.tag.is_nil()
    })
}

/// Nothing can reach the frame of a call that has returned, so what it holds has one holder fewer.
#[inline(always)]
pub(super) fn release_frame(env: Env) {
    for (cell, _, value) in env.frame().entries() {
        value.release();
        match value.ty() {
            Type::Promise if cell.flag(Flag::MISSING) => release_promise(value),
            Type::Dots if value.references() == 0 => value.frozen().cars().for_each(Sexp::release),
            _ => {}
        }
    }
    env.frozen();
    env.parent().inspect(|parent| parent.release());
}
