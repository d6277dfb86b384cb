//! Assignments, to variables and to calls such as `names(x)[2]`.

use super::builtins::Guard;
use super::code::{Code, node};
use super::compile::Compiler;
use super::layout::is_variable;
use super::plan::{Plan, SUPPLIED};
use super::variables::Local;
use crate::eval::assign::{Assignment, Place};
use crate::eval::{Runtime, TaggedList};
use crate::guard::Result;
use crate::heap::{Env, Sexp, Type};

/// A variable of the environment that the code runs in.
#[derive(Clone, Copy)]
pub struct Target {
    symbol: Sexp,
    local: Option<Local>,
}

impl Target {
    #[inline(always)]
    pub fn assign(self, rt: &Runtime, env: Env, value: Sexp) -> Result<()> {
        match self.local {
            Some(local) => local.assign(rt, env, value),
            None => self.define(rt, env, value),
        }
    }

    #[inline(never)]
    fn define(self, rt: &Runtime, env: Env, value: Sexp) -> Result<()> {
        rt.define(env, self.symbol, rt.heap.hold(value))
    }
}

/// A getter or a setter that is expected to be a primitive.
struct Accessor(Guard, Plan);

impl Accessor {
    /// Calls the primitive, unless the name has come to mean something else or the object has a method.
    #[inline(always)]
    fn run(&self, rt: &Runtime, assignment: &Assignment, place: Place, value: Sexp) -> Result<Option<Sexp>> {
        let (Self(guard, plan), &Assignment { call, env, .. }) = (self, assignment);
        if guard.other(rt, env, call)?.is_some()
            || (place.value.is_object() && rt.may_dispatch(plan.builtin, place.value, env))
        {
            return Ok(None);
        }
        let given = &mut plan.start();
        let gathered = plan.gather(rt, given, [place.value, value], call, [env; 2]);
        plan.release(given);
        gathered.and_then(|_| plan.run(rt, given, place.owned, call, env)).map(|value| Some(rt.heap.hold(value)))
    }
}

/// One call of the target, from the innermost outwards.
struct Level {
    step: Sexp,
    getter: Option<Accessor>,
    setter: Option<Accessor>,
}

impl Level {
    /// Stores `value` in the part of `place` that this level and the `outer` ones lead to, and gives the new whole.
    fn replace(
        &self,
        outer: &[Self],
        rt: &Runtime,
        assignment: &Assignment,
        place: Place,
        mut value: Sexp,
    ) -> Result<Sexp> {
        if let Some((next, others)) = outer.split_first() {
            let part = self.getter.as_ref().map_or(Ok(None), |getter| -> Result<_> {
                let part = getter.run(rt, assignment, Place { owned: false, ..place }, Sexp::NIL)?;
                Ok(part.map(|part| rt.place_within(place, self.step, getter.1.function, part)))
            })?;
            let part = part.map_or_else(|| rt.part_place(assignment, self.step, place), Ok)?;
            value = next.replace(others, rt, assignment, part, value)?;
        }
        let changed = self.setter.as_ref().map_or(Ok(None), |setter| setter.run(rt, assignment, place, value))?;
        changed.map_or_else(|| rt.replace_part(assignment, self.step, place, value), Ok)
    }
}

impl Compiler<'_> {
    pub fn target(&self, symbol: Sexp) -> Target {
        Target { symbol, local: self.local(symbol) }
    }

    pub fn assignment(&mut self, call: Sexp, target: Sexp, value: Sexp, inherits: bool) -> Option<Code> {
        if target.ty() == Type::Language {
            return self.replacement(call, value, inherits);
        }
        let (variable, value) = (self.target(is_variable(target).then_some(target)?), self.expression(value));
        Some(match variable.local {
            Some(local) if !inherits => node(move |rt, env| {
                let value = value.value(rt, env)?;
                local.assign(rt, env, value).map_err(|error| rt.signal(error, call))?;
                rt.visible.set(false);
                Ok(value)
            }),
            _ => node(move |rt, env| {
                let value = rt.heap.hold(value.value(rt, env)?);
                rt.within(call, || rt.assign_variable(&Assignment { call, env, inherits }, target, value))?;
                rt.visible.set(false);
                Ok(value)
            }),
        })
    }

    fn replacement(&mut self, call: Sexp, value: Sexp, inherits: bool) -> Option<Code> {
        const MOST_LEVELS: usize = 8;
        let inwards =
            std::iter::successors(Some(call.cadr()), |step| (step.ty() == Type::Language).then(|| step.cadr()));
        let mut steps: Vec<Sexp> = inwards.take(MOST_LEVELS + 1).collect();
        let symbol = steps.pop().filter(|&name| is_variable(name))?;
        let levels: Box<[Level]> = steps.iter().rev().map(|&step| self.level(step, step != call.cadr())).collect();
        let (local, value) = (self.local(symbol).filter(|_| !inherits), self.expression(value));
        Some(node(move |rt, env| {
            let (assignment, value) = (&Assignment { call, env, inherits }, rt.heap.hold(value.value(rt, env)?));
            value.retain();
            let result = rt.within(call, || {
                let place = match local.and_then(|local| local.stored(env)).and_then(|stored| rt.plain_place(stored)) {
                    Some(place) => place,
                    None => rt.variable_place(assignment, symbol)?,
                };
                let whole = levels[0].replace(&levels[1..], rt, assignment, place, value)?;
                local
                    .map_or_else(|| rt.assign_variable(assignment, symbol, whole), |local| local.assign(rt, env, whole))
            });
            value.release();
            rt.visible.set(false);
            result.and(Ok(value))
        }))
    }

    fn level(&mut self, step: Sexp, is_read: bool) -> Level {
        self.adopt(step);
        let name = Some(step.car()).filter(|&name| is_variable(name));
        let getter = name.filter(|_| is_read).and_then(|name| self.accessor(name, step, false));
        let setter = name.and_then(|name| self.accessor(self.rt.setter_name(name), step, true));
        Level { step, getter, setter }
    }

    fn accessor(&mut self, name: Sexp, step: Sexp, takes_value: bool) -> Option<Accessor> {
        let guard = self.guard(name).filter(|guard| guard.function.ty() == Type::Builtin)?;
        let mut args: TaggedList = [SUPPLIED.into()].into_iter().chain(step.cddr().tagged()).collect();
        args.extend(takes_value.then(|| self.rt.new_value_for(guard.builtin, SUPPLIED)));
        let plan = self.plan(guard.function, guard.builtin, &args)?;
        Some(Accessor(guard, plan))
    }
}
