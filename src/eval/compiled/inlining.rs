//! Calling a closure with no frame, as part of a speculation.
//!
//! This is what makes a small wrapper or method in R as quick as a builtin. The guard is the call itself: it looks up
//! the function each time, and runs whatever body that has.

use super::ir::Ir;
use super::lower::Lowering;
use super::machine::HotRecursion;
use super::speculation::{
    DEEPEST_CALL, Guard, MOST_LOCALS, Operands, Position, Scope, Speculation, Speculator, UNSET, Values,
    promised_constant, set_local, step,
};
use super::speculative_builtins::run_builtin;
use super::unit_of;
use super::units::{LastUnit, Unit};
use crate::eval::builtin::placement::Placement;
use crate::eval::builtin::typed::Value;
use crate::eval::dispatch::{self, S4Site};
use crate::eval::variables::ready;
use crate::eval::{Asker, Builtin, Group, Matched, Policy, Runtime, TaggedList, match_arguments};
use crate::heap::{Closure, Flag, Known, Sexp, Type};
use crate::object::{Binding, Tagged};
use std::cell::{Cell, OnceCell};

/// A closure's body as it runs with no frame.
pub enum Inlined {
    Body(Speculation),
    /// It may end in a random draw, so nothing that could decline may follow it.
    Draw(Speculation),
    /// It only calls `UseMethod`, with this name.
    S3Generic(Sexp, Guard),
    /// It only calls `standardGeneric`, with this string.
    S4Generic(Sexp, Guard),
}

/// How often a compiled closure is called from one place before that tries to inline it.
#[inline(always)]
pub fn calls_before_inlining(rt: &Runtime) -> u8 {
    if rt.compiled.policy.get() == Policy::Always { 1 } else { 8 }
}

/// Whether a closure has any call that needs no frame.
#[inline(always)]
pub fn can_inline(rt: &Runtime, function: Closure, unit: &Unit) -> bool {
    match rt.builtin(function) {
        Some(builtin) => builtin.can_speculate(),
        None => unit.inlined.get_or_init(|| build(rt, function, unit)).is_some(),
    }
}

#[cold]
fn build(rt: &Runtime, function: Closure, unit: &Unit) -> Option<Inlined> {
    (unit.layout.names.len() <= MOST_LOCALS).then_some(())?;
    let mut lowering = Lowering::new(rt, &unit.layout, function.env());
    let ir = lowering.tail(unit.source);
    let mut speculator = Speculator::frameless(lowering);
    match ir {
        Ir::UseMethod { callee, generic, .. } => Some(Inlined::S3Generic(generic, speculator.guard(callee)?)),
        Ir::Primitive { call, callee, .. } if callee.builtin.name == "standardGeneric" => {
            let name = call.cadr().bare::<Sexp>(Type::String).filter(|_| call.cddr().is_nil())?;
            Some(Inlined::S4Generic(name, speculator.guard(callee)?))
        }
        _ => {
            let mut body = speculator.build_at(&ir, Position::Tail)?;
            if !speculator.assigns {
                body = speculator.with_defaults(unit.formals, body);
            }
            if speculator.draws {
                return Some(Inlined::Draw(body));
            }
            let is_itself = |&name: &Sexp| {
                let value = rt.heap.find_binding(function.env(), name).and_then(Binding::value_at_hand);
                value == Some(function.sexp())
            };
            let is_recursive = speculator.called.iter().any(is_itself);
            Some(Inlined::Body(if is_recursive { with_machine_code(rt, unit, body) } else { body }))
        }
    }
}

/// The body of a closure that calls itself, which offers each call to machine code first.
fn with_machine_code(rt: &Runtime, unit: &Unit, body: Speculation) -> Speculation {
    let machine = HotRecursion::new(rt, unit);
    step(move |scope| machine.call(scope).or_else(|| body.run(scope)))
}

/// How some arguments match the formals of one closure.
struct Matching {
    layout: u64,
    count: usize,
    matched: Option<Matched>,
    pure: Option<Placement>,
}

/// What one call remembers of the closures that it has inlined.
pub struct Callees {
    pub call: Sexp,
    /// Those of the arguments as written, but for `...`.
    tags: TaggedList,
    pub has_tags: bool,
    dots_at: usize,
    matchings: [OnceCell<Box<Matching>>; 3],
    s4: OnceCell<Box<S4Site>>,
    /// Cleared for good once a pure builtin has given a long vector here.
    pub is_cheap: Cell<bool>,
}

impl Callees {
    pub fn new(call: Sexp, tags: TaggedList, operands: &Operands) -> Self {
        let (dots_at, is_cheap) = (operands.dots_at.unwrap_or(0), Cell::new(true));
        let has_tags = tags.iter().any(|arg| !arg.tag.is_nil());
        Self { call, tags, has_tags, dots_at, matchings: Default::default(), s4: OnceCell::new(), is_cheap }
    }

    /// The tags of `count` arguments. Those from `...` have none.
    pub fn tags(&self, count: usize) -> TaggedList {
        let mut tags = self.tags.clone();
        (self.tags.len()..count).for_each(|_| tags.insert(self.dots_at, Sexp::NIL.into()));
        tags
    }

    #[inline(always)]
    fn matching(&self, rt: &Runtime, function: Closure, unit: &Unit, count: usize) -> Option<&Matching> {
        for known in &self.matchings {
            let known = known.get_or_init(|| self.match_anew(rt, function, unit, count));
            if known.layout == unit.layout_number && known.count == count {
                return Some(known);
            }
        }
        None
    }

    #[cold]
    fn match_anew(&self, rt: &Runtime, function: Closure, unit: &Unit, count: usize) -> Box<Matching> {
        let tags = self.tags(count);
        let matched = match_arguments(&rt.heap, unit.formals, &tags).ok();
        let plan = |builtin| Placement::new(builtin, unit.formals, matched.as_ref()?, &tags);
        Box::new(Matching {
            layout: unit.layout_number,
            count,
            pure: rt.builtin(function).filter(|builtin| builtin.is_pure()).and_then(plan),
            matched,
        })
    }

    /// Calls a closure or, if it is a generic, the method that it is known to choose.
    #[inline(always)]
    fn call(
        &self,
        scope: &Scope,
        function: Closure,
        unit: &Unit,
        values: &[Value],
        position: Position,
    ) -> Option<Value> {
        let (rt, matching) = (scope.rt, self.matching(scope.rt, function, unit, values.len())?);
        let matched = matching.matched.as_ref()?;
        match unit.inlined.get() {
            Some(Some(Inlined::Draw(_))) if position == Position::Inner => None,
            Some(Some(Inlined::Body(body) | Inlined::Draw(body))) => {
                run_body(scope, function, unit, body, matched, values)
            }
            Some(Some(generic)) => self.call_method_of(scope, function, unit, generic, matched, values),
            _ => self.call_builtin(scope, rt.builtin(function)?, matching, values),
        }
    }

    #[inline(never)]
    fn call_builtin(&self, scope: &Scope, builtin: &Builtin, matching: &Matching, values: &[Value]) -> Option<Value> {
        match (builtin.frame_path, values) {
            (Some(frame_path), [] | [_]) if !self.has_tags => {
                let argument = values.first().map_or(Sexp::MISSING, |value| value.boxed(&scope.rt.heap));
                frame_path(scope.rt, scope.asker?, argument).map(Value::Object)
            }
            _ => run_builtin(scope, builtin, self, values, matching.pure.as_ref()),
        }
    }

    #[inline(never)]
    fn call_method_of(
        &self,
        scope: &Scope,
        function: Closure,
        unit: &Unit,
        generic: &Inlined,
        matched: &Matched,
        values: &[Value],
    ) -> Option<Value> {
        let rt = scope.rt;
        let (Inlined::S3Generic(name, guard) | Inlined::S4Generic(name, guard)) = generic else { return None };
        guard.check(&Scope::new(rt, function.env()))?;
        let argument = |formal| matched.source(formal).map(|source| values[source].boxed(&rt.heap));
        let method = if let Inlined::S3Generic(..) = generic {
            let object = argument(unit.formals.non_nil().and(Some(0))?)?;
            dispatch::recalled_method(rt, function, *name, object, scope.method_env()?)?
        } else {
            let recall = || dispatch::recalled_s4_method(rt, function, *name, argument);
            self.s4.get_or_init(Box::default).method(rt, unit.layout_number, values, recall)?
        };
        self.call_method(scope, method, values)
    }

    /// The method that a builtin chooses for operands of which one has a class, or that it has none, if that is known.
    #[inline(never)]
    pub fn method_of_builtin(&self, scope: &Scope, builtin: &Builtin, values: &[Value]) -> Option<Option<Closure>> {
        let rt = scope.rt;
        let operand =
            |index: usize| values.get(index).map(|value| value.object().unwrap_or_else(|| value.boxed(&rt.heap)));
        if !values.iter().filter_map(|value| value.object()).any(|x| x.flag(Flag::S4)) {
            // With tags, another argument may be the one that selects.
            let is_first = !self.has_tags || builtin.ty == Type::Builtin;
            let count = if is_first { builtin.dispatching_arguments() } else { values.len() };
            return dispatch::recalled_method_of_builtin(
                rt,
                builtin,
                (0..count).filter_map(operand),
                scope.method_env()?,
            );
        }
        (!self.has_tags && !builtin.quotes_second).then_some(())?;
        let recall = || dispatch::recalled_s4_method_of_builtin(rt, builtin, operand);
        self.s4.get_or_init(Box::default).method(rt, 0, values, recall).map(Some)
    }

    #[inline(never)]
    pub fn call_method_of_builtin(
        &self,
        scope: &Scope,
        builtin: &Builtin,
        method: Closure,
        values: &[Value],
    ) -> Option<Value> {
        let h = &scope.rt.heap;
        // The others give their methods other arguments than they got.
        let is_usual = builtin.ty == Type::Builtin && builtin.group != Some(Group::Summary) && builtin.name != "c";
        (is_usual && !self.has_tags && scope.rt.observer.get().is_none() && has_room(scope)).then_some(())?;
        let mut values = Values::from_slice(values);
        if let [_, Value::Object(name)] = &mut values[..]
            && builtin.quotes_second
            && name.ty() == Type::Symbol
        {
            *name = h.string_of(name.printname());
        }
        let value = self.call_method(scope, method, &values)?;
        Some(if builtin.name == "length" { Value::Object(dispatch::as_length(h, value.boxed(h))) } else { value })
    }

    #[inline(never)]
    fn call_method(&self, scope: &Scope, method: Closure, values: &[Value]) -> Option<Value> {
        let unit = unit_of(scope.rt, method).filter(|unit| can_inline(scope.rt, method, unit))?;
        let matching = self.matching(scope.rt, method, &unit, values.len())?;
        let matched = matching.matched.as_ref()?;
        match (unit.inlined.get(), scope.rt.builtin(method)) {
            (Some(Some(Inlined::Body(body))), _) => run_body(scope, method, &unit, body, matched, values),
            // One that is generic could come straight back here.
            (_, Some(builtin)) if builtin.generic.is_none() => self.call_builtin(scope, builtin, matching, values),
            _ => None,
        }
    }
}

#[inline(always)]
fn has_room(Scope { rt, depth, .. }: &Scope) -> bool {
    let is_shallow = *depth < DEEPEST_CALL && rt.stack.depth() + depth < rt.stack.depth_limit.get();
    is_shallow && rt.has_stack() && (*depth == 0 || !rt.needs_safe_point())
}

#[inline(always)]
fn run_body(
    scope: &Scope,
    function: Closure,
    unit: &Unit,
    body: &Speculation,
    matched: &Matched,
    values: &[Value],
) -> Option<Value> {
    let (all, mut omitted) = ([const { Cell::new(UNSET) }; MOST_LOCALS], 0);
    let (named, dots_count) = (unit.layout.names.len(), matched.left().len());
    let locals = all.get(..named + dots_count).filter(|_| !matched.has_tagged_left())?;
    for (index, (local, default)) in locals.iter().zip(&unit.constant_defaults).enumerate() {
        match matched.source(index) {
            Some(source) => set_local(local, values[source]),
            None => {
                omitted |= 1 << index;
                set_local(local, Value::Object(*default));
            }
        }
    }
    locals[named..].iter().zip(matched.left()).for_each(|(local, source)| set_local(local, values[source]));
    let (rt, env, omitted) = (scope.rt, function.env(), Cell::new(omitted));
    let asker = scope.asker.map(|asker| Asker { inlined: asker.inlined + 1, ..asker });
    let value = body.run(&Scope { rt, env, locals, named, omitted, depth: scope.depth + 1, asker });
    locals.iter().filter_map(|local| local.get().object()).for_each(Sexp::release);
    value
}

/// A call of a closure in code that speculates.
#[repr(C)]
pub struct InlinedCall {
    pub last_unit: LastUnit,
    pub operands: Operands,
    pub callees: Callees,
}

impl InlinedCall {
    #[inline(never)]
    pub fn run(&self, scope: &Scope, function: Sexp, position: Position) -> Option<Value> {
        let (rt, function) = (scope.rt, function.as_closure()?);
        let unit = self.last_unit.of(rt, function)?;
        (can_inline(rt, function, &unit) && has_room(scope)).then_some(())?;
        let values = &mut Values::new();
        self.operands.run(scope, values)?;
        self.callees.call(scope, function, &unit, values, position)
    }
}

/// A call that Rust makes, as `lapply` and dispatch do, if each argument's value is at hand.
#[inline(always)]
pub fn apply_inlined(rt: &Runtime, function: Closure, unit: &Unit, matched: &Matched, args: &[Tagged]) -> Option<Sexp> {
    let scope = &Scope::new(rt, function.env());
    (args.len() <= MOST_LOCALS && can_inline(rt, function, unit) && has_room(scope)).then_some(())?;
    let Some(Some(Inlined::Body(body))) = unit.inlined.get() else { return None };
    let mut values = Values::new();
    for arg in args {
        values.push(Value::Object(ready(arg.value).or_else(|| peek(rt, arg.value))?));
    }
    run_body(scope, function, unit, body, matched, &values).map(|value| value.boxed(&rt.heap))
}

/// What a promise would give now, unless something else holds it and so could tell that it had not been forced.
fn peek(rt: &Runtime, argument: Sexp) -> Option<Sexp> {
    let promise = argument.as_promise()?;
    match promise.code() {
        name if name.ty() == Type::Symbol && !name.is(Known::Dots) && promise.references() <= 1 => {
            ready(rt.heap.binding(promise.env()?, name)?.value_at_hand()?)
        }
        _ => promised_constant(argument),
    }
}
