//! Call sites. Each remembers the closures that it has called, and how its arguments matched them.

use super::direct::DirectCall;
use super::{Builder, Code, node};
use crate::eval::calls::{Callee, call_closure};
use crate::eval::compiled::inlining::{InlinedCall, calls_before_inlining, can_inline};
use crate::eval::compiled::ir::Ir;
use crate::eval::compiled::layout::{Layout, is_variable};
use crate::eval::compiled::lower::Lowering;
use crate::eval::compiled::names::Name;
use crate::eval::compiled::plan::{Plan, Plans, Shape, Written};
use crate::eval::compiled::speculation::{Patience, Position, Scope, Speculator};
use crate::eval::compiled::units::{LastUnit, Unit};
use crate::eval::{Runtime, TaggedList};
use crate::guard::Result;
use crate::heap::{Closure, Env, Known, Promised, Sexp};
use crate::object::Tagged;
use crate::processor::prefetch;
use std::cell::{Cell, OnceCell};
use std::rc::{Rc, Weak};

/// In the order in which a call reads it, for the sake of the cache.
#[repr(C)]
struct Site {
    call: Sexp,
    inlined: OnceCell<Option<Box<InlinedCall>>>,
    direct: OnceCell<Option<Box<DirectCall>>>,
    /// The closure that it had when it became hot, unless it passes `...` on.
    usual: OnceCell<Option<(Weak<Unit>, Rc<Plan>)>>,
    patience: Patience,
    calls_left: Cell<u8>,
    last_unit: LastUnit,
    /// Set if the call has `...`.
    dots: Option<Box<Name>>,
    plans: Plans,
    shape: Box<Shape>,
    layout: Rc<Layout>,
}

impl Site {
    #[inline(always)]
    fn apply(&self, rt: &Runtime, function: Sexp, env: Env) -> Result<Sexp> {
        // These cache misses can overlap with that of the function.
        if let Some(Some((unit, plan))) = self.usual.get() {
            prefetch(unit.as_ptr());
            prefetch(Rc::as_ptr(plan));
        }
        if let Some(Some(inlined)) = self.inlined.get()
            && let Some(value) =
                self.patience.attempt(|| inlined.run(&Scope::of_call(rt, env), function, Position::Tail))
        {
            rt.visible.set(true);
            return Ok(value.boxed(&rt.heap));
        }
        if let Some(Some(direct)) = self.direct.get()
            && direct.function == function
            && let Some(result) = direct.run(rt, self.call, env)
        {
            return result;
        }
        match function.as_closure() {
            Some(function) => self.call_closure(rt, function, env),
            None => rt.call_function(function, self.call, env),
        }
    }

    /// Most calls pass no `...` on, and find the closure that they found before.
    #[inline(never)]
    fn call_closure(&self, rt: &Runtime, function: Closure, env: Env) -> Result<Sexp> {
        let Some(Some((unit, plan))) = self.usual.get() else { return self.call_unusually(rt, function, env) };
        let Some(unit) = unit.upgrade().filter(|unit| unit.is_current_for(rt, function)) else {
            return self.call_unusually(rt, function, env);
        };
        let callee = Callee { function, call: self.call, caller: env };
        finish_call(
            rt,
            callee,
            #[inline(always)]
            || plan.run::<false>(rt, &unit, callee, &[], Sexp::NIL, Sexp::NIL),
        )
    }

    #[inline(never)]
    fn call_unusually(&self, rt: &Runtime, function: Closure, env: Env) -> Result<Sexp> {
        let with_promises = || call_closure(rt, function, self.call, env);
        let Some(unit) = &self.last_unit.of(rt, function) else { return with_promises() };
        if self.calls_left.get() > 0 {
            self.count_call(rt, function, unit, env);
        }
        if unit.keeps_arguments {
            return with_promises();
        }
        let (mut given, mut cells) = (TaggedList::new(), Sexp::NIL);
        if let Some(dots) = &self.dots {
            let Some(found) = dots.dots(rt, env) else { return with_promises() };
            cells = found;
            cells.tagged().for_each(|arg| given.push(arg));
        }
        let plan = match self.plans.find(unit, &given) {
            Some(plan) => plan,
            // The closure's own plans serve a site that calls too many.
            None if self.plans.is_full() => return with_promises(),
            None => self.plans.add(&rt.heap, unit, &self.shape, &given).map_err(|error| rt.signal(error, self.call))?,
        };
        if self.calls_left.get() == 0 {
            self.usual.get_or_init(|| self.dots.is_none().then(|| (Rc::downgrade(unit), plan.clone())));
        }
        let callee = Callee { function, call: self.call, caller: env };
        finish_call(rt, callee, || plan.run_given(rt, unit, callee, &given, cells, Sexp::NIL))
    }

    #[cold]
    fn count_call(&self, rt: &Runtime, function: Closure, unit: &Unit, env: Env) {
        self.calls_left.update(|left| left - 1);
        if self.calls_left.get() > 0 {
            return;
        }
        let builder = Builder { rt, layout: &self.layout, env, in_loop: false };
        self.direct.get_or_init(|| builder.direct_call(self.call, function).map(Box::new));
        if can_inline(rt, function, unit) {
            let inlined = Speculator::new(Lowering::new(rt, &self.layout, env)).inlined_call(self.call);
            self.inlined.get_or_init(|| inlined.map(Box::new));
        }
    }
}

/// `run` gives how the call ended, and its frame.
#[inline(always)]
fn finish_call(rt: &Runtime, callee: Callee, run: impl FnOnce() -> (Result<Sexp>, Env)) -> Result<Sexp> {
    rt.check_stack(0)?;
    let scope = rt.heap.scope();
    let (result, frame) = run();
    let result = result.or_else(|error| callee.left_early(rt, error, frame));
    rt.heap.end_scope(scope);
    result.map(|value| rt.heap.hold(value))
}

impl Builder<'_> {
    pub fn call(&self, call: Sexp, head: &Ir) -> Code {
        let is_dots = |arg: &Tagged| arg.value.is(Known::Dots);
        if call.cdr().tagged().filter(is_dots).count() > 1 {
            return node(move |rt, env| rt.value_of(call, env));
        }
        let write = |Tagged { tag, value }| {
            let slot = is_variable(value).then(|| self.layout.slot(value)).flatten();
            Written { tag, argument: Promised { code: value.frozen(), slot } }
        };
        let written: Box<[_]> = call.cdr().tagged().filter(|arg| !is_dots(arg)).map(write).collect();
        let dots_at = call.cdr().tagged().position(|arg| is_dots(&arg));
        let site = Site {
            call,
            shape: Box::new(Shape { written, given_at: dots_at.unwrap_or(0) }),
            last_unit: LastUnit::default(),
            dots: dots_at.map(|_| Box::new(self.name(self.lowering().variable(self.rt.heap.sym(Known::Dots))))),
            plans: Plans::default(),
            calls_left: Cell::new(calls_before_inlining(self.rt)),
            inlined: OnceCell::new(),
            usual: OnceCell::new(),
            patience: Patience::default(),
            direct: OnceCell::new(),
            layout: self.layout.clone(),
        };
        if let Ir::Variable(variable) = *head {
            let name = self.name(variable);
            return node(move |rt, env| site.apply(rt, name.function(rt, env, site.call)?, env));
        }
        let head = self.value(head);
        node(move |rt, env| site.apply(rt, rt.heap.hold(head.value(rt, env)?), env))
    }
}
