//! Calling a closure with no frame, as part of a speculation.
//!
//! This is what makes a small wrapper in R as quick as a builtin. The guard is the call itself: it looks up the
//! function each time, and runs whatever body that has.

use super::ir::Ir;
use super::lower::Lowering;
use super::speculation::{
    Guard, MOST_LOCALS, Purely, Scope, Speculation, Speculator, UNSET, run_all, run_builtin, set_local,
};
use super::unit_of;
use super::units::Unit;
use crate::eval::builtin::Body;
use crate::eval::builtin::typed::Value;
use crate::eval::{Matched, Runtime, TaggedList, dispatch, match_arguments};
use crate::heap::{Closure, Sexp};
use crate::object::Tagged;
use std::cell::{Cell, OnceCell};

const DEEPEST_CALL: usize = 200;

/// A closure's body as it runs with no frame.
pub enum Inlined {
    Body(Speculation),
    /// It only calls `UseMethod`, with this name.
    Generic(Sexp, Guard),
}

pub struct InlinedCall {
    call: Sexp,
    operands: Box<[Speculation]>,
    tags: TaggedList,
    /// The layouts of the first closures that it called, and how the arguments matched each.
    matched: [OnceCell<Box<(u64, Option<Matched>)>>; 3],
    is_cheap: Cell<bool>,
}

/// Whether a closure has any call that needs no frame.
pub fn can_inline(rt: &Runtime, function: Closure, unit: &Unit) -> bool {
    match rt.builtin(function) {
        Some(builtin) => {
            let has_cases =
                builtin.op.is_some() || builtin.fast_path.is_some() || matches!(builtin.body, Body::Pure(_));
            has_cases && builtin.visible == Some(true)
        }
        None => inlined(rt, function, unit).is_some(),
    }
}

#[inline(always)]
fn inlined<'a>(rt: &Runtime, function: Closure, unit: &'a Unit) -> Option<&'a Inlined> {
    let build = || {
        (unit.layout.names.len() <= MOST_LOCALS).then_some(())?;
        let mut lowering = Lowering::new(rt, &unit.layout, function.env());
        let ir = lowering.tail(unit.source);
        let mut speculator = Speculator::frameless(lowering);
        match ir {
            Ir::UseMethod { callee, generic, .. } => Some(Inlined::Generic(generic, speculator.guard(callee)?)),
            _ => speculator.build(&ir).map(Inlined::Body),
        }
    };
    unit.inlined.get_or_init(build).as_ref()
}

impl InlinedCall {
    pub fn new(call: Sexp, args: &[Tagged], operands: Box<[Speculation]>) -> Self {
        let tags = args.iter().map(|arg| Tagged::new(arg.tag, Sexp::NIL)).collect();
        Self { call, operands, tags, matched: Default::default(), is_cheap: Cell::new(true) }
    }

    #[inline(never)]
    pub fn run(&self, scope: &Scope, function: Sexp) -> Option<Value> {
        let (rt, function) = (scope.rt, function.as_closure()?);
        let unit = unit_of(rt, function).filter(|unit| can_inline(rt, function, unit))?;
        let has_room = scope.depth < DEEPEST_CALL && rt.stack.depth() + scope.depth < rt.stack.depth_limit.get();
        (has_room && rt.has_stack() && (scope.depth == 0 || !rt.needs_safe_point())).then_some(())?;
        let values = &run_all(&self.operands, scope)?[..self.operands.len()];
        let Some(Some(Inlined::Generic(name, guard))) = unit.inlined.get() else {
            return self.enter(scope, function, &unit, values);
        };
        guard.check(&Scope::new(rt, function.env()))?;
        let object = values[self.matching(rt, &unit)?.source(0)?].boxed(&rt.heap);
        let method = dispatch::recalled_method(rt, function, *name, object, scope.method_env()?)?;
        let unit = unit_of(rt, method).filter(|unit| can_inline(rt, method, unit))?;
        self.enter(scope, method, &unit, values)
    }

    #[inline(always)]
    fn matching(&self, rt: &Runtime, unit: &Unit) -> Option<&Matched> {
        let work = || Box::new((unit.layout_number, match_arguments(&rt.heap, unit.formals, &self.tags).ok()));
        self.matched.iter().map(|known| known.get_or_init(work)).find(|known| known.0 == unit.layout_number)?.1.as_ref()
    }

    #[inline(always)]
    fn enter(&self, scope: &Scope, function: Closure, unit: &Unit, values: &[Value]) -> Option<Value> {
        let (rt, matched) = (scope.rt, self.matching(scope.rt, unit)?);
        if let Some(builtin) = rt.builtin(function) {
            let purely = Purely { formals: unit.formals, matched, is_cheap: &self.is_cheap };
            return run_builtin(scope, builtin, self.call, &self.tags, values, Some(purely));
        }
        let Inlined::Body(body) = inlined(rt, function, unit)? else { return None };
        (matched.left().len() == 0).then_some(())?;
        let (locals, mut omitted) = ([const { Cell::new(UNSET) }; MOST_LOCALS], 0);
        for (index, (local, default)) in locals.iter().zip(unit.formals.cars()).enumerate() {
            let source = matched.source(index);
            match source {
                Some(source) => set_local(local, values[source]),
                None if default.is_self_evaluating() => set_local(local, Value::Object(default.frozen())),
                None => {}
            }
            omitted |= u8::from(source.is_none()) << index;
        }
        let locals = &locals[..unit.layout.names.len()];
        let inner = Scope { rt, env: function.env(), locals, omitted: Cell::new(omitted), depth: scope.depth + 1 };
        let value = body.run(&inner);
        locals.iter().filter_map(|local| local.get().object()).for_each(Sexp::release);
        value
    }
}
