//! Assignment, including to calls such as `names(x)[2] <- value`.

use super::primitive::Pending;
use super::{Builtin, Runtime, TaggedList};
use crate::guard::Result;
use crate::heap::{Env, Known, Sexp, Symbol, Type};
use crate::object::Tagged;

/// One assignment to a call.
pub(super) struct Assignment {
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

impl Runtime {
    /// `target <- value`, or `<<-` if `inherits`.
    #[inline(always)]
    pub fn assign(&self, call: Sexp, env: Env, inherits: bool) -> Result<Sexp> {
        let (target, value) = (call.cadr(), self.eval(call.caddr(), env)?);
        let assignment = Assignment { call, env, inherits };
        match target.ty() {
            Type::Symbol => self.assign_variable(&assignment, target, value)?,
            Type::String if !target.is_empty() => {
                self.assign_variable(&assignment, self.heap.symbol_from_chars(target.elt(0)), value)?
            }
            Type::Language => self.assign_to_call(call, env, inherits, value)?,
            _ => bail!("invalid (do_set) left-hand side to assignment"),
        }
        Ok(value)
    }

    /// Carries out `call`, an assignment to a call, with a value that is a temporary.
    fn assign_to_call(&self, call: Sexp, env: Env, inherits: bool, value: Sexp) -> Result<()> {
        let result = self.assign_part(&Assignment { call, env, inherits }, call.cadr(), value.retain());
        value.release();
        result
    }

    #[inline(always)]
    pub(super) fn assign_variable(&self, assignment: &Assignment, symbol: Sexp, value: Sexp) -> Result<()> {
        match assignment.inherits {
            true => self.assign_inherited(assignment.env.parent().unwrap_or(assignment.env), symbol, value),
            false => self.define(assignment.env, symbol, value),
        }
    }

    fn assign_part(&self, assignment: &Assignment, target: Sexp, mut value: Sexp) -> Result<()> {
        let mut steps = smallvec::SmallVec::<[(Sexp, Place); 4]>::new();
        let mut variable = target;
        while variable.ty() == Type::Language {
            steps.push((variable, Place { value: Sexp::NIL, owned: false }));
            variable = variable.cadr();
        }
        let variable = match variable.ty() {
            Type::Symbol if variable != Sexp::MISSING => variable,
            Type::String if variable.len() == 1 => self.heap.symbol_from_chars(variable.elt(0)),
            Type::Nil => bail!("invalid (NULL) left side of assignment"),
            _ => bail!("target of assignment expands to non-language object"),
        };
        let mut place = self.variable_place(assignment, variable)?;
        for (index, (step, container)) in steps.iter_mut().enumerate().rev() {
            *container = place;
            if index > 0 {
                place = self.part_place(assignment, *step, place)?;
            }
        }
        for &(step, container) in &steps {
            value = self.replace_part(assignment, step, container, value)?;
        }
        self.assign_variable(assignment, variable, value)
    }

    /// Calls the setter for `step`.
    pub(super) fn replace_part(
        &self,
        assignment: &Assignment,
        step: Sexp,
        container: Place,
        value: Sexp,
    ) -> Result<Sexp> {
        self.call_on_place(assignment, self.setter(step.car(), assignment.env)?, step, container, Some(value))
    }

    /// The place that an ordinary binding is, if what it holds needs no evaluation.
    #[inline(always)]
    pub(super) fn plain_place(&self, stored: Sexp) -> Option<Place> {
        let is_value = !matches!(stored.ty(), Type::Promise | Type::Symbol);
        is_value.then(|| Place { value: self.heap.hold(stored), owned: stored.references() <= 1 })
    }

    pub(super) fn variable_place(&self, assignment: &Assignment, symbol: Sexp) -> Result<Place> {
        let env = if assignment.inherits { assignment.env.parent().unwrap_or(assignment.env) } else { assignment.env };
        let binding =
            if assignment.inherits { self.heap.find_binding(env, symbol) } else { self.heap.binding(env, symbol) };
        let binding = binding.filter(|binding| !binding.is_active() && !binding.is_locked());
        let place = binding.and_then(|binding| self.plain_place(binding.stored()));
        place.map_or_else(|| Ok(Place { value: self.eval(symbol, env)?, owned: false }), Ok)
    }

    pub(super) fn part_place(&self, assignment: &Assignment, step: Sexp, container: Place) -> Result<Place> {
        let head = step.car();
        let getter = if head.ty() == Type::Symbol {
            self.find_function(assignment.env, head)?
        } else {
            self.eval(head, assignment.env)?
        };
        let value = self.call_on_place(assignment, (head, getter), step, container, None)?;
        Ok(self.place_within(container, step, getter, value))
    }

    /// The place that is the `value` which `getter` gave for `step`.
    pub(super) fn place_within(&self, container: Place, step: Sexp, getter: Sexp, value: Sexp) -> Place {
        let head = step.car();
        // An environment is changed in place whoever else holds it.
        let is_sole_holder = container.owned || container.value.ty() == Type::Environment;
        let is_extraction = getter.ty() == Type::Builtin && (head.is(Known::Dollar) || head.is(Known::Bracket2));
        Place { value, owned: is_sole_holder && is_extraction && value.references() <= 1 }
    }

    /// Only a primitive with `...` needs the tag to tell the value from the other arguments.
    pub(super) fn new_value_for(&self, setter: &Builtin, value: Sexp) -> Tagged {
        Tagged::new(setter.signature.dots.map_or(Sexp::NIL, |_| self.heap.sym(Known::Value)), value)
    }

    pub(super) fn setter_name(&self, getter: Sexp) -> Sexp {
        let symbol = Symbol::of(getter);
        if symbol.setter().is_nil() {
            symbol.set_setter(self.heap.symbol_from_bytes(&[symbol.name_bytes(), b"<-"].concat()));
        }
        symbol.setter()
    }

    /// The name and the function that replace what `head` extracts.
    #[inline]
    fn setter(&self, head: Sexp, env: Env) -> Result<(Sexp, Sexp)> {
        let is_name = |x: Sexp| x.ty() == Type::Symbol && !x.is_constant();
        if is_name(head) {
            let name = self.setter_name(head);
            return Ok((name, self.find_function(env, name)?));
        }
        let is_qualified =
            head.ty() == Type::Language && (head.car().is(Known::DoubleColon) || head.car().is(Known::TripleColon));
        if !is_qualified || !is_name(head.caddr()) {
            bail!("invalid function in complex assignment");
        }
        let name = self.heap.language(head.car(), [head.cadr(), self.setter_name(head.caddr())]);
        Ok((name, self.eval(name, env)?))
    }

    /// Calls a getter, or a setter with `value`, on a place and the other arguments of `step`.
    fn call_on_place(
        &self,
        assignment: &Assignment,
        (name, function): (Sexp, Sexp),
        step: Sexp,
        place: Place,
        value: Option<Sexp>,
    ) -> Result<Sexp> {
        let (env, others) = (assignment.env, step.cddr());
        let primitive = (function.ty() == Type::Builtin).then(|| self.builtin(function)).flatten();
        if primitive.is_some_and(|builtin| !place.value.is_object() || !self.may_dispatch(builtin, place.value, env)) {
            let mut pending = Pending { function, call: assignment.call, env, args: TaggedList::new() };
            // The real first argument goes in afterwards, since it must not dispatch. The others must not change it.
            pending.args.push(Sexp::NIL.into());
            place.value.retain();
            let evaluated = self.evaluate_arguments(&mut pending, others);
            place.value.release();
            pending.args.iter().for_each(|arg| arg.value.release());
            evaluated?;
            pending.args[0].value = place.value;
            pending.args.extend(value.map(|value| self.new_value_for(self.primitive(function), value)));
            return self.run_primitive(function, assignment.call, &pending.args, env, place.owned);
        }
        // A package's setter may hand the object to C code that changes it, since GNU R gives a setter its own copy.
        let is_base = function.as_closure().is_some_and(|closure| closure.env() == self.heap.base_namespace);
        let is_shared = !place.owned && place.value.references() > 0 && place.value.ty().is_vector();
        let object = if value.is_some() && is_shared && !is_base {
            self.heap.shallow_duplicate(place.value)
        } else {
            place.value
        };
        let shown_value = value.map(|value| Tagged::new(self.heap.sym(Known::Value), self.heap.quoted(value)));
        let value = value.map(|value| {
            let code = if step == assignment.call.cadr() { assignment.call.caddr() } else { self.heap.quoted(value) };
            Tagged::new(self.heap.sym(Known::Value), self.heap.forced_promise(code, value))
        });
        let first = self.heap.forced_promise(self.heap.sym(Known::Tmp), object);
        let mut args: TaggedList = smallvec::smallvec![first.into()];
        match primitive {
            Some(builtin) => self.push_lazy_arguments(builtin, &mut args, others, env)?,
            None => self.push_promises(&mut args, others, env)?,
        }
        args.extend(value);
        let as_written = [self.heap.sym(Known::Tmp).into()].into_iter().chain(others.tagged());
        let call = self.heap.language(name, as_written.chain(shown_value));
        // Methods that evaluate their own call again find the object under this name.
        let temporary = self.heap.binding(env, Known::Tmp).is_none() && self.heap.bind(env, Known::Tmp, first).is_ok();
        let result = self.apply(function, call, &args, env);
        if temporary {
            let _ = self.heap.unbind(env, self.heap.sym(Known::Tmp));
        }
        args.iter().for_each(|arg| super::evaluate::release_promise(arg.value));
        result
    }
}
