//! Assignments, to variables and to calls such as `names(x)[2]`.

use super::builtins::{Guard, Operands};
use super::{Builder, Code, node};
use crate::eval::assign::{Assignment, Place, new_value_for};
use crate::eval::builtin::primitive::PrimitiveCall;
use crate::eval::builtin::typed::{Op, Value};
use crate::eval::compiled::ir::{self, Callee, Ir, Variable};
use crate::eval::compiled::names::Name;
use crate::eval::compiled::speculation::{Patience, Scope, Speculation};
use crate::eval::{Builtin, Runtime, TaggedList, dispatch};
use crate::guard::Result;
use crate::heap::{Env, Sexp, Type};
use crate::object::{Binding, Tagged};

/// The variable that is assigned to.
pub struct Target {
    name: Name,
    slot: Option<u8>,
    bit: u64,
    inherits: bool,
}

impl Target {
    /// Gives the variable's new value.
    #[inline(always)]
    pub fn assign(&self, rt: &Runtime, env: Env, value: Value) -> Result<Sexp> {
        let Some(slot) = self.slot else { return self.assign_unslotted(rt, env, value.boxed(&rt.heap)) };
        let old = env.slot(slot);
        if value.overwrite(old) {
            env.note_assigned(slot);
            return Ok(old);
        }
        let value = value.boxed(&rt.heap);
        if env.is_bound(slot) {
            env.set_slot(slot, value);
        } else if !env.lacks_unslotted(self.bit) || env.is_watched() || !env.bind_slot(slot, value) {
            return self.assign_unslotted(rt, env, value);
        }
        Ok(value)
    }

    /// The same, as the value of `call`.
    #[inline(always)]
    fn assign_as(&self, call: Sexp, rt: &Runtime, env: Env, value: Value) -> Result<Sexp> {
        let value = self.assign(rt, env, value).map_err(|error| rt.signal(error, call))?;
        rt.visible.set(false);
        Ok(value)
    }

    #[inline(never)]
    fn assign_unslotted(&self, rt: &Runtime, env: Env, value: Sexp) -> Result<Sexp> {
        let assigned = match self.binding(rt, env) {
            Some(binding) => rt.write_binding(binding, rt.heap.hold(value)),
            None => {
                rt.define(if self.inherits { rt.heap.global_env } else { env }, self.name.symbol, rt.heap.hold(value))
            }
        };
        assigned.and(Ok(value))
    }

    /// The binding that is assigned to, if there is one yet.
    #[inline(always)]
    fn binding(&self, rt: &Runtime, env: Env) -> Option<Binding> {
        match self.slot {
            Some(slot) if env.is_bound(slot) => Some(Binding::in_slot(env, slot)),
            _ if self.inherits => self.name.binding(rt, env.parent()?),
            _ => self.name.own_binding(rt, env),
        }
    }
}

/// A getter or a setter that is expected to be a primitive.
struct Accessor {
    guard: Guard,
    primitive: PrimitiveCall,
    operands: Operands,
}

impl Accessor {
    /// Calls the primitive, unless the name has come to mean something else or the object has a method.
    #[inline(always)]
    fn run(&self, assignment: &Assignment, place: Place, value: Option<Sexp>) -> Result<Option<Sexp>> {
        let &Assignment { rt, call, env, .. } = assignment;
        if self.guard.other(rt, env, call)?.is_some() || self.primitive.may_dispatch(rt, place.value, env) {
            return Ok(None);
        }
        let args = &mut TaggedList::new();
        args.push(place.value.into());
        self.operands.gather(rt, &self.primitive, args, env)?;
        args.extend(value.map(|value| new_value_for(&rt.heap, self.primitive.builtin, value)));
        self.primitive.run(rt, args, self.operands.matched.as_deref(), env, place.owned).map(Some)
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
    fn replace(&self, outer: &[Self], assignment: &Assignment, place: Place, mut value: Sexp) -> Result<Sexp> {
        if let Some((next, others)) = outer.split_first() {
            let part = match &self.getter {
                Some(getter) => match getter.run(assignment, Place { owned: false, ..place }, None)? {
                    Some(part) => place.part(self.step, getter.primitive.function, part),
                    None => assignment.part_place(self.step, place)?,
                },
                None => assignment.part_place(self.step, place)?,
            };
            value = next.replace(others, assignment, part, value)?;
        }
        let changed = self.setter.as_ref().map_or(Ok(None), |setter| setter.run(assignment, place, Some(value)))?;
        changed.map_or_else(|| assignment.replace_part(self.step, place, value), Ok)
    }
}

/// A level that is `[`, `[[` or `$`, with subscripts that need no effect.
struct Path {
    op: Op,
    getter: Option<&'static Builtin>,
    setter: &'static Builtin,
    subscripts: Box<[Speculation]>,
}

impl Path {
    #[inline(always)]
    fn subscripts(&self, rt: &Runtime, env: Env, x: Sexp) -> Option<[Value; 2]> {
        let lacks_method = |builtin| dispatch::lacks_method(rt, builtin, x, env);
        (!x.is_object() || (lacks_method(self.setter) && self.getter.is_none_or(lacks_method))).then_some(())?;
        let scope = &Scope::new(rt, env);
        let first = self.subscripts[0].run(scope)?;
        Some([first, self.subscripts.get(1).map_or(Some(first), |second| second.run(scope))?])
    }
}

/// Changes a part that is there already, in an object that only the variable holds or in an environment. Each container
/// on the way then holds the changed part already, so no other setter has anything to do.
#[inline(always)]
fn replace_in_place(rt: &Runtime, env: Env, target: &Target, paths: &[Path], value: Value) -> Option<Result<()>> {
    let (h, binding) = (&rt.heap, target.binding(rt, env));
    let place = binding.and_then(|binding| Place::of(h, binding));
    let outer =
        || Some(Place { value: binding.or_else(|| target.name.binding(rt, env))?.value_at_hand()?, owned: false });
    let whole = place.or_else(outer)?;
    let (Place { value: mut x, owned: mut is_owned }, (last, inner)) = (whole, paths.split_last()?);
    for path in inner {
        let [subscript, _] = path.subscripts(rt, env, x)?;
        let (getter, whole) = (path.getter?, Value::Object(x));
        let field =
            getter.op.filter(|op| matches!(op, Op::Member)).and_then(|op| op.on_two(whole, subscript)?.object());
        let part = field.or_else(|| getter.fast_path?(h, x, subscript.boxed(h))).filter(|part| !part.is_frozen())?;
        is_owned = (is_owned || x.ty() == Type::Environment) && part.references() == 1;
        x = part;
    }
    (is_owned || x.ty() == Type::Environment).then_some(())?;
    let subscripts = last.subscripts(rt, env, x)?;
    last.op.write(h, x, &subscripts[..last.subscripts.len()], value)?;
    Some(match target.slot.filter(|_| place.is_some()) {
        Some(slot) if env.uses_slots() => {
            env.note_assigned(slot);
            Ok(())
        }
        _ => target.assign(rt, env, Value::Object(whole.value)).map(drop),
    })
}

impl Builder<'_> {
    pub fn target(&self, variable: Variable, inherits: bool) -> Target {
        let name = if inherits { Name::new(variable, false) } else { self.name(variable) };
        Target { name, slot: variable.slot, bit: variable.symbol.name_bit(), inherits }
    }

    pub fn assignment(&self, call: Sexp, variable: Variable, inherits: bool, value: &Ir) -> Code {
        let (target, operand) = (self.target(variable, inherits), self.operand(value));
        // Code with no unboxed numbers gets a node that does not ask for them.
        match operand.speculation {
            None => node(move |rt, env| target.assign_as(call, rt, env, Value::Object(operand.code.value(rt, env)?))),
            Some(_) => node(move |rt, env| target.assign_as(call, rt, env, operand.value(rt, env)?)),
        }
    }

    pub fn replacement(&self, call: Sexp, target: Target, levels: &[ir::Level], value: &Ir, is_used: bool) -> Code {
        let is_last = |index| index + 1 == levels.len();
        let paths: Option<Box<[Path]>> =
            levels.iter().enumerate().map(|(at, level)| self.path(level, is_last(at))).collect();
        let levels: Box<[Level]> = levels.iter().map(|level| self.level(call, level)).collect();
        let (value, patience) = (self.operand(value), Patience::default());
        node(move |rt, env| {
            let value = value.value(rt, env)?;
            let object = value.object().map(|object| rt.heap.hold(object).retain());
            let in_place =
                paths.as_ref().and_then(|paths| patience.attempt(|| replace_in_place(rt, env, &target, paths, value)));
            let result = match in_place {
                Some(result) => result.map_err(|error| rt.signal(error, call)),
                None => replace(&Assignment { rt, call, env, inherits: target.inherits }, &target, &levels, value),
            };
            object.inspect(|object| object.release());
            rt.visible.set(false);
            result.map(|()| if is_used { value.boxed(&rt.heap) } else { Sexp::NIL })
        })
    }

    fn path(&self, level: &ir::Level, is_last: bool) -> Option<Path> {
        let unguarded =
            |callee: Option<Callee>| callee.filter(|callee| callee.guard.is_none()).map(|callee| callee.builtin);
        let (getter, setter) = (unguarded(level.getter), unguarded(level.setter)?);
        let (op, count) = (setter.replaces?, level.arguments.len());
        // `[` gives a copy, and not the part itself.
        let leads_on = getter.is_some() && count == 1 && !matches!(op, Op::Subset);
        ((is_last || leads_on) && (1..=2).contains(&count)).then_some(())?;
        let subscript = |argument: &ir::Argument| self.speculation(&argument.value).filter(|_| argument.tag.is_nil());
        Some(Path { op, getter, setter, subscripts: level.arguments.iter().map(subscript).collect::<Option<_>>()? })
    }

    fn level(&self, call: Sexp, level: &ir::Level) -> Level {
        let accessor = |callee: Callee, is_setter: bool| {
            let primitive = PrimitiveCall { function: callee.function, builtin: callee.builtin, call };
            let value = is_setter.then(|| new_value_for(&self.rt.heap, callee.builtin, Sexp::NIL));
            let around = [&[Tagged::from(Sexp::NIL)], value.as_slice()];
            Accessor {
                guard: self.guard(callee),
                primitive,
                operands: self.operands(&primitive, callee, &level.arguments, around),
            }
        };
        let getter = level.getter.map(|callee| accessor(callee, false));
        Level { step: level.step, getter, setter: level.setter.map(|callee| accessor(callee, true)) }
    }
}

/// Runs every getter and setter, as the tree walker does.
#[inline(never)]
fn replace(assignment: &Assignment, target: &Target, levels: &[Level], value: Value) -> Result<()> {
    let &Assignment { rt, call, env, .. } = assignment;
    let value = value.boxed(&rt.heap).retain();
    let result = rt.within(call, || {
        let place = match target.binding(rt, env).and_then(|binding| Place::of(&rt.heap, binding)) {
            Some(place) => place,
            None => assignment.variable_place(target.name.symbol)?,
        };
        let whole = levels[0].replace(&levels[1..], assignment, place, value)?;
        target.assign(rt, env, Value::Object(whole)).map(drop)
    });
    value.release();
    result
}
