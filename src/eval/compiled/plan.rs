//! How the arguments of calls with one shape fill the frame of one compiled closure. It is what a call site caches.

use super::inlining::{apply_inlined, calls_before_inlining};
use super::speculation::Patience;
use super::units::Unit;
use crate::eval::builtin::run_function;
use crate::eval::calls::{Callee, dots_cell};
use crate::eval::stack::Supplied;
use crate::eval::{Matched, Runtime, TaggedList, match_arguments};
use crate::guard::Result;
use crate::heap::{Env, Heap, Known, Promise, Promised, Sexp, Template};
use crate::object::Tagged;
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// An argument as a call writes it.
#[derive(Clone, Copy)]
pub struct Written {
    pub tag: Sexp,
    pub argument: Promised,
}

/// The arguments that a call writes. Those that it is given at run time, from `...` or by Rust, go among them.
#[derive(Default)]
pub struct Shape {
    pub written: Box<[Written]>,
    pub given_at: usize,
}

#[derive(Clone, Copy)]
enum Source {
    Written(Written),
    Given(usize),
}

/// What every call reads comes first, for the sake of the cache.
#[repr(C)]
pub struct Plan {
    /// The number of the closure's layout.
    layout: u64,
    given_tags: Box<[Sexp]>,
    /// The slot and the index of each given argument that a formal takes.
    placed: Box<[(u8, usize)]>,
    dots: Box<[Source]>,
    template: Template,
    dots_slot: u8,
    /// Whether all that is given goes to the end of `...`, so that the caller's cells can be shared.
    passes_dots_on: bool,
    /// For a caller with no site: how the arguments match, and whether it is still worth trying with no frame.
    inlining: Option<Box<(Matched, Patience)>>,
    calls: Cell<u8>,
}

/// A few plans, the newest last.
#[derive(Default)]
pub struct Plans(RefCell<SmallVec<[Rc<Plan>; 1]>>);

const MOST_PLANS: usize = 12;

impl Plans {
    #[inline(always)]
    pub fn find(&self, unit: &Unit, given: &[Tagged]) -> Option<Rc<Plan>> {
        let fits = |plan: &&Rc<Plan>| {
            plan.layout == unit.layout_number
                && plan.given_tags.len() == given.len()
                && plan.given_tags.iter().zip(given).all(|(&tag, arg)| tag == arg.tag)
        };
        self.0.borrow().iter().find(fits).cloned()
    }

    pub fn is_full(&self) -> bool {
        self.0.borrow().len() == MOST_PLANS
    }

    #[cold]
    pub fn add(&self, h: &Heap, unit: &Unit, shape: &Shape, given: &[Tagged]) -> Result<Rc<Plan>> {
        let plan = Rc::new(Plan::new(h, unit, shape, given)?);
        if self.is_full() {
            self.0.borrow_mut().remove(0);
        }
        self.0.borrow_mut().push(plan.clone());
        Ok(plan)
    }
}

impl Plan {
    fn new(h: &Heap, unit: &Unit, shape: &Shape, given: &[Tagged]) -> Result<Self> {
        let (before, after) = shape.written.split_at(shape.given_at);
        let written = |&written: &Written| Source::Written(written);
        let sources: SmallVec<[Source; 8]> = before
            .iter()
            .map(written)
            .chain((0..given.len()).map(Source::Given))
            .chain(after.iter().map(written))
            .collect();
        let as_tagged = |source: &Source| match *source {
            Source::Written(Written { tag, argument }) => Tagged::new(tag, argument.code),
            Source::Given(index) => given[index],
        };
        let args: TaggedList = sources.iter().map(as_tagged).collect();
        let matched = match_arguments(h, unit.formals, &args)?;

        let dots_slot = unit.formals.cells().position(|formal| formal.tag().is(Known::Dots)).unwrap_or(0) as u8;
        let mut supplied: Box<[_]> = args.iter().map(|arg| (arg.tag, dots_slot)).collect();
        let (mut codes, mut omitted, mut placed) = (Vec::with_capacity(unit.formals.len()), 0, Vec::new());
        for (slot, default) in (0..).zip(unit.formals.cars()) {
            let source = matched.source(slot.into()).inspect(|&source| supplied[source].1 = slot);
            match source.map(|source| sources[source]) {
                Some(Source::Written(Written { argument, .. })) if argument.code != Sexp::MISSING => {
                    codes.push(argument)
                }
                other => {
                    if let Some(Source::Given(index)) = other {
                        placed.push((slot, index));
                    }
                    omitted |= 1 << slot;
                    codes.push(Promised { code: default, slot: unit.layout.slot(default) });
                }
            }
        }
        let dots: Box<[Source]> = matched.left().map(|source| sources[source]).collect();
        Ok(Self {
            layout: unit.layout_number,
            given_tags: given.iter().map(|arg| arg.tag).collect(),
            template: Template::new(unit.layout_number, unit.names, codes.into(), omitted, supplied),
            passes_dots_on: placed.is_empty() && matches!(dots.last(), Some(Source::Given(_))),
            placed: placed.into(),
            dots_slot,
            dots,
            inlining: shape.written.is_empty().then(|| Box::new((matched, Patience::default()))),
            calls: Cell::new(0),
        })
    }

    /// Makes the frame and runs the closure in it. `given_cells` is the `...` that `given` came from, or `NULL`.
    /// Gives how the call ended, and the frame. Calls that are given nothing get a leaner copy of this.
    #[inline(always)]
    pub fn run<const IS_GIVEN: bool>(
        &self,
        rt: &Runtime,
        unit: &Unit,
        callee: Callee,
        given: &[Tagged],
        given_cells: Sexp,
        variables: Sexp,
    ) -> (Result<Sexp>, Env) {
        unit.code.expect_use();
        self.template.run(
            &rt.heap,
            callee.function.env(),
            callee.caller,
            #[inline(always)]
            |env| {
                for &(slot, index) in if IS_GIVEN { &*self.placed } else { &[] } {
                    if given[index].value != Sexp::MISSING {
                        env.set_slot(slot, given[index].value);
                    }
                }
                if !self.dots.is_empty() {
                    env.set_slot(self.dots_slot, self.make_dots(&rt.heap, given, given_cells, callee.caller));
                }
                callee.add_variables(rt, env, variables)?;
                let supplied = if unit.keeps_arguments { rt.stack.keep(given) } else { Supplied::InSlots };
                callee.run(rt, supplied, env, || match rt.builtin(callee.function) {
                    Some(builtin) => run_function(rt, builtin, unit.formals, env),
                    None => unit.code.result(rt, env),
                })
            },
        )
    }

    /// One copy of `run` for the callers that give it arguments.
    #[inline(never)]
    pub fn run_given(
        &self,
        rt: &Runtime,
        unit: &Unit,
        callee: Callee,
        given: &[Tagged],
        given_cells: Sexp,
        variables: Sexp,
    ) -> (Result<Sexp>, Env) {
        self.run::<true>(rt, unit, callee, given, given_cells, variables)
    }

    #[inline(never)]
    fn make_dots(&self, h: &Heap, given: &[Tagged], given_cells: Sexp, caller: Env) -> Sexp {
        let (own, tail) = match self.passes_dots_on && !given_cells.is_nil() {
            true => (&self.dots[..self.dots.len() - given.len()], given_cells),
            false => (&self.dots[..], Sexp::MISSING),
        };
        own.iter().rfold(tail, |later, source| {
            let arg = match *source {
                Source::Given(index) => given[index],
                Source::Written(Written { tag, argument }) => Tagged::new(tag, promise(h, argument, caller)),
            };
            dots_cell(h, arg, later)
        })
    }
}

/// GNU R makes no promise for a constant in code that it has compiled.
#[inline(always)]
fn promise(h: &Heap, Promised { code, slot }: Promised, env: Env) -> Sexp {
    if code == Sexp::MISSING || code.is_self_evaluating() {
        return code;
    }
    let promise = h.promise(code, env);
    Promise::of(promise).expect_slot(slot.unwrap_or(0));
    promise
}

impl Unit {
    /// Calls the closure with promises or values.
    #[inline(always)]
    pub(in crate::eval) fn apply(
        &self,
        rt: &Runtime,
        callee: Callee,
        args: &[Tagged],
        variables: Sexp,
    ) -> Result<(Result<Sexp>, Env)> {
        let plan =
            self.plans.find(self, args).map_or_else(|| self.plans.add(&rt.heap, self, &Shape::default(), args), Ok)?;
        plan.calls.update(|calls| calls.saturating_add(1));
        if let Some((matched, patience)) =
            plan.inlining.as_deref().filter(|_| plan.calls.get() > calls_before_inlining(rt))
            && let Some(value) = patience.attempt(|| apply_inlined(rt, callee.function, self, matched, args))
        {
            rt.visible.set(true);
            return Ok((Ok(value), callee.caller));
        }
        Ok(plan.run_given(rt, self, callee, args, Sexp::NIL, variables))
    }
}
