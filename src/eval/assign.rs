//! Assignment, including to calls such as `names(x)[2] <- value`.

use super::builtin::primitive::PrimitiveCall;
use super::calls::push_promises;
use super::{Builtin, Runtime, TaggedList};
use crate::guard::Result;
use crate::heap::{Env, Heap, Known, Sexp, Symbol, Type, release_promise};
use crate::object::{Binding, Content, Tagged};

/// One assignment, as it is carried out.
pub(super) struct Assignment<'a> {
    pub rt: &'a Runtime,
    pub call: Sexp,
    pub env: Env,
    /// Whether it is `<<-`.
    pub inherits: bool,
}

/// The current value of a variable or of a part of it.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub value: Sexp,
    /// Whether only the variable holds it, directly or through containers that only the variable holds.
    pub owned: bool,
}

/// `target <- value`, or `<<-` if `inherits`.
#[inline(always)]
pub fn assign(rt: &Runtime, call: Sexp, env: Env, inherits: bool) -> Result<Sexp> {
    let (target, value) = (call.cadr(), rt.eval(call.caddr(), env)?);
    let assignment = Assignment { rt, call, env, inherits };
    match target.ty() {
        Type::Symbol => assignment.store(target, value)?,
        Type::String if !target.is_empty() => assignment.store(rt.heap.symbol_from_chars(target.elt(0)), value)?,
        Type::Language => {
            let result = assignment.replace_all(target, value.retain());
            value.release();
            result?;
        }
        _ => bail!("invalid (do_set) left-hand side to assignment"),
    }
    Ok(value)
}

/// The name of the function that replaces what `getter` extracts.
pub(super) fn setter_name(h: &Heap, getter: Sexp) -> Sexp {
    let symbol = Symbol::of(getter);
    if symbol.setter().is_nil() {
        symbol.set_setter(h.symbol_from_bytes(&[symbol.name_bytes(), b"<-"].concat()));
    }
    symbol.setter()
}

/// Only a primitive with `...` needs the tag to tell the value from the other arguments.
#[inline]
pub(super) fn new_value_for(h: &Heap, setter: &Builtin, value: Sexp) -> Tagged {
    Tagged::new(setter.signature.dots.map_or(Sexp::NIL, |_| h.sym(Known::Value)), value)
}

impl Place {
    /// The place that an ordinary binding is, if what it holds needs no evaluation.
    #[inline(always)]
    pub fn of(h: &Heap, binding: Binding) -> Option<Self> {
        match binding.content() {
            Content::Stored(value) if !matches!(value.ty(), Type::Promise | Type::Symbol) && !binding.is_locked() => {
                Some(Self { value: h.hold(value), owned: value.references() <= 1 })
            }
            _ => None,
        }
    }

    /// The place that is the `value` which `getter` gave for `step`.
    #[inline]
    pub fn part(self, step: Sexp, getter: Sexp, value: Sexp) -> Self {
        // An environment is changed in place whoever else holds it.
        let is_sole_holder = self.owned || self.value.ty() == Type::Environment;
        let is_extraction = [Known::Dollar, Known::Bracket2, Known::At].into_iter().any(|name| step.car().is(name));
        Self {
            value,
            owned: is_sole_holder && is_extraction && getter.ty() == Type::Builtin && value.references() <= 1,
        }
    }
}

impl Assignment<'_> {
    /// Where the variable is looked for.
    #[inline(always)]
    fn scope(&self) -> Env {
        if self.inherits { self.env.parent().unwrap_or(self.env) } else { self.env }
    }

    #[inline(always)]
    pub fn store(&self, symbol: Sexp, value: Sexp) -> Result<()> {
        if self.inherits {
            self.rt.assign_inherited(self.scope(), symbol, value)
        } else {
            self.rt.define(self.env, symbol, value)
        }
    }

    fn replace_all(&self, target: Sexp, mut value: Sexp) -> Result<()> {
        let mut steps = smallvec::SmallVec::<[(Sexp, Place); 4]>::new();
        let mut variable = target;
        while variable.ty() == Type::Language {
            steps.push((variable, Place { value: Sexp::NIL, owned: false }));
            variable = variable.cadr();
        }
        let variable = match variable.ty() {
            Type::Symbol if variable != Sexp::MISSING => variable,
            Type::String if variable.len() == 1 => self.rt.heap.symbol_from_chars(variable.elt(0)),
            Type::Nil => bail!("invalid (NULL) left side of assignment"),
            _ => bail!("target of assignment expands to non-language object"),
        };
        let mut place = self.variable_place(variable)?;
        for (index, (step, container)) in steps.iter_mut().enumerate().rev() {
            *container = place;
            if index > 0 {
                place = self.part_place(*step, place)?;
            }
        }
        for &(step, container) in &steps {
            value = self.replace_part(step, container, value)?;
        }
        self.store(variable, value)
    }

    /// Calls the setter for `step`.
    pub fn replace_part(&self, step: Sexp, container: Place, value: Sexp) -> Result<Sexp> {
        self.call_on_place(self.setter(step.car())?, step, container, Some(value))
    }

    pub fn variable_place(&self, symbol: Sexp) -> Result<Place> {
        let (h, env) = (&self.rt.heap, self.scope());
        let binding = if self.inherits { h.find_binding(env, symbol) } else { h.binding(env, symbol) };
        let place = binding.and_then(|binding| Place::of(h, binding));
        place.map_or_else(|| Ok(Place { value: self.rt.eval(symbol, env)?, owned: false }), Ok)
    }

    pub fn part_place(&self, step: Sexp, container: Place) -> Result<Place> {
        let (rt, head) = (self.rt, step.car());
        let getter =
            if head.ty() == Type::Symbol { rt.find_function(self.env, head)? } else { rt.eval(head, self.env)? };
        let value = self.call_on_place((head, getter), step, container, None)?;
        Ok(container.part(step, getter, value))
    }

    /// The name and the function that replace what `head` extracts.
    #[inline]
    fn setter(&self, head: Sexp) -> Result<(Sexp, Sexp)> {
        let (rt, is_name) = (self.rt, |x: Sexp| x.ty() == Type::Symbol && !x.is_constant());
        if is_name(head) {
            let name = setter_name(&rt.heap, head);
            return Ok((name, rt.find_function(self.env, name)?));
        }
        let is_qualified =
            head.ty() == Type::Language && (head.car().is(Known::DoubleColon) || head.car().is(Known::TripleColon));
        if !is_qualified || !is_name(head.caddr()) {
            bail!("invalid function in complex assignment");
        }
        let name = rt.heap.language(head.car(), [head.cadr(), setter_name(&rt.heap, head.caddr())]);
        Ok((name, rt.eval(name, self.env)?))
    }

    /// Calls a getter, or a setter with `value`, on a place and the other arguments of `step`.
    fn call_on_place(
        &self,
        (name, function): (Sexp, Sexp),
        step: Sexp,
        place: Place,
        value: Option<Sexp>,
    ) -> Result<Sexp> {
        let (rt, h, env, others) = (self.rt, &self.rt.heap, self.env, step.cddr());
        let primitive = (function.ty() == Type::Builtin).then(|| PrimitiveCall::new(rt, function, self.call));
        if let Some(primitive) = primitive.filter(|primitive| !primitive.may_dispatch(rt, place.value, env)) {
            let args = &mut TaggedList::new();
            args.push(place.value.into());
            primitive.evaluate_arguments(rt, args, others, env)?;
            args.extend(value.map(|value| new_value_for(h, primitive.builtin, value)));
            return primitive.run(rt, args, None, env, place.owned);
        }
        // A package's setter may hand the object to C code that changes it, since GNU R gives a setter its own copy.
        let is_base = function.as_closure().is_some_and(|closure| closure.env() == h.base_namespace);
        let is_shared = !place.owned && place.value.references() > 0 && place.value.ty().is_vector();
        let object =
            if value.is_some() && is_shared && !is_base { h.shallow_duplicate(place.value) } else { place.value };
        let shown_value = value.map(|value| Tagged::new(h.sym(Known::Value), h.quoted(value)));
        let value = value.map(|value| {
            let code = if step == self.call.cadr() { self.call.caddr() } else { h.quoted(value) };
            Tagged::new(h.sym(Known::Value), h.forced_promise(code, value))
        });
        let first = h.forced_promise(h.sym(Known::Tmp), object);
        let mut args: TaggedList = smallvec::smallvec![first.into()];
        match primitive {
            Some(primitive) => primitive.push_unevaluated(rt, &mut args, others, env)?,
            None => push_promises(rt, &mut args, others, env)?,
        }
        args.extend(value);
        let as_written = [h.sym(Known::Tmp).into()].into_iter().chain(others.tagged());
        let call = h.language(name, as_written.chain(shown_value));
        // Methods that evaluate their own call again find the object under this name.
        let temporary = h.binding(env, Known::Tmp).is_none() && h.bind(env, Known::Tmp, first).is_ok();
        let result = rt.apply(function, call, &args, env);
        if temporary {
            let _ = h.unbind(env, h.sym(Known::Tmp));
        }
        result.inspect(|&result| args.iter().for_each(|arg| release_promise(arg.value, result)))
    }
}
