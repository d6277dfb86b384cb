//! Calls of names that mean a builtin when they are compiled. Each checks that its name still does.

use super::{Builder, Code, node};
use crate::eval::builtin::placement::{MOST_VALUES, Placement};
use crate::eval::builtin::primitive::PrimitiveCall;
use crate::eval::builtin::typed::{Op, Value};
use crate::eval::compiled::ir::{Argument, Callee, Ir};
use crate::eval::compiled::layout::is_variable;
use crate::eval::compiled::names::Name;
use crate::eval::variables::ready;
use crate::eval::{Matched, Runtime, TaggedList, dispatch, match_arguments};
use crate::guard::{Error, Result, contain};
use crate::heap::{Env, Heap, Primitive, Sexp, Type};
use crate::numeric::kernel::Arithmetic;
use crate::object::{Binding, Tagged};
use std::cell::Cell;

/// A name, and the builtin that it is expected to mean.
pub struct Guard {
    name: Option<Name>,
    function: Sexp,
}

impl Guard {
    /// What the name means in `call`, if that is something else.
    #[inline(always)]
    pub fn other(&self, rt: &Runtime, env: Env, call: Sexp) -> Result<Option<Sexp>> {
        let Some(name) = &self.name else { return Ok(None) };
        name.function(rt, env, call).map(|function| (function != self.function).then_some(function))
    }
}

/// The arguments of a primitive, to be evaluated in order.
pub struct Operands {
    /// Each tag, and the code or `None` for `...`.
    all: Box<[(Sexp, Option<Code>)]>,
    /// How they match, if that is known now and is not simply by position.
    pub matched: Option<Box<Matched>>,
}

impl Operands {
    /// Adds their values to `args`. Says whether it did, or stopped at a first argument that may have a method.
    #[inline(always)]
    pub fn gather(&self, rt: &Runtime, primitive: &PrimitiveCall, args: &mut TaggedList, env: Env) -> Result<bool> {
        // Each value is retained, so that evaluating a later one cannot change it in place.
        args.iter().for_each(|arg| _ = arg.value.retain());
        let is_complete = self.push(rt, primitive, args, env);
        args.iter().for_each(|arg| arg.value.release());
        is_complete
    }

    #[inline(always)]
    fn push(&self, rt: &Runtime, primitive: &PrimitiveCall, args: &mut TaggedList, env: Env) -> Result<bool> {
        for (tag, code) in &self.all {
            let Some(code) = code else {
                primitive.push_dots(rt, args, env)?;
                continue;
            };
            let value = rt.heap.hold(code.value(rt, env)?).retain();
            args.push(Tagged::new(*tag, value));
            let may_select = value.is_object() && args.len() == 1 && primitive.builtin.dispatches_early();
            if may_select && primitive.may_dispatch(rt, value, env) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Builder<'_> {
    pub fn guard(&self, callee: Callee) -> Guard {
        Guard { name: callee.guard.map(|variable| self.name(variable)), function: callee.function }
    }

    /// A node that does `usual` while the name means the builtin.
    #[inline(always)]
    fn guarded(&self, call: Sexp, callee: Callee, usual: impl Fn(&Runtime, Env) -> Result<Sexp> + 'static) -> Code {
        let Some(name) = callee.guard.map(|variable| self.name(variable)) else { return node(usual) };
        let expected = callee.function;
        node(move |rt, env| match name.function(rt, env, call)? {
            function if function == expected => usual(rt, env),
            function => rt.call_function(function, call, env),
        })
    }

    fn argument(&self, callee: Callee, ir: &Ir) -> Code {
        if callee.builtin.accepts_missing { self.optional(ir) } else { self.value(ir) }
    }

    /// An assignment adds arguments of its own `before` and `after` these.
    pub fn operands(
        &self,
        primitive: &PrimitiveCall,
        callee: Callee,
        arguments: &[Argument],
        around: [&[Tagged]; 2],
    ) -> Operands {
        let code = |ir: &Ir| (!matches!(ir, Ir::Dots)).then(|| self.argument(callee, ir));
        let all: Box<[_]> = arguments.iter().map(|argument| (argument.tag, code(&argument.value))).collect();
        let own = arguments.iter().map(|argument| Tagged::new(argument.tag, Sexp::NIL));
        let tags: TaggedList = around[0].iter().copied().chain(own).chain(around[1].iter().copied()).collect();
        let is_fixed = all.iter().all(|operand| operand.1.is_some());
        let matched = is_fixed.then(|| primitive.matching(self.rt, &tags).ok().flatten()).flatten();
        Operands { all, matched: matched.map(Box::new) }
    }

    pub fn primitive(&self, call: Sexp, callee: Callee, arguments: &[Argument]) -> Code {
        let primitive = PrimitiveCall { function: callee.function, builtin: callee.builtin, call };
        let is_plain = |argument: &Argument| argument.tag.is_nil() && !matches!(argument.value, Ir::Dots);
        match arguments {
            _ if is_list_of_values(callee, arguments) => self.listed(primitive, callee, arguments),
            [x] if is_plain(x) => self.unary(primitive, callee, self.argument(callee, &x.value)),
            [x, y] if is_plain(x) && is_plain(y) => {
                let operands = [x, y].map(|operand| self.argument(callee, &operand.value));
                let site = (primitive, callee, operands);
                match callee.builtin.op {
                    Some(Op::Arithmetic(Arithmetic::Add)) => {
                        self.binary(site, || Some(Op::Arithmetic(Arithmetic::Add)))
                    }
                    Some(Op::Arithmetic(op)) => self.binary(site, move || Some(Op::Arithmetic(op))),
                    Some(Op::Comparison(op)) => self.binary(site, move || Some(Op::Comparison(op))),
                    Some(Op::Subset) => self.binary(site, || Some(Op::Subset)),
                    Some(Op::Element) => self.binary(site, || Some(Op::Element)),
                    Some(Op::Member) => self.binary(site, || Some(Op::Member)),
                    Some(op @ (Op::Extreme(_) | Op::Math2(_))) => self.binary(site, move || Some(op)),
                    _ => self.binary(site, || None),
                }
            }
            _ => match self.placement(&primitive, arguments) {
                Some(placement) => self.placed(primitive, callee, arguments, placement),
                None => self.general(primitive, callee, arguments),
            },
        }
    }

    /// Where the arguments go, if that is the same at each call.
    fn placement(&self, primitive: &PrimitiveCall, arguments: &[Argument]) -> Option<Placement> {
        let (builtin, formals) = (primitive.builtin, Primitive::of(primitive.function).formals());
        let tags: TaggedList = arguments.iter().map(|argument| Tagged::new(argument.tag, Sexp::NIL)).collect();
        let has_dots = arguments.iter().any(|argument| matches!(argument.value, Ir::Dots));
        let has_gaps = builtin.accepts_missing && builtin.signature.count > 0;
        // The tags of a primitive that goes by position name no formal.
        let is_matched = primitive.matching(self.rt, &tags).ok()?.is_some() || tags.iter().all(|tag| tag.tag.is_nil());
        (!has_dots && !has_gaps && (is_matched || builtin.signature.count == 0)).then_some(())?;
        // One that has only `...` takes its arguments as they are gathered.
        (!builtin.signature.has_only_dots() || builtin.op.is_some()).then_some(())?;
        // The methods of a group get all the arguments evaluated.
        builtin.group.is_none().then_some(())?;
        Placement::new(builtin, formals, &match_arguments(&self.rt.heap, formals, &tags).ok()?, &tags)
    }

    fn placed(&self, primitive: PrimitiveCall, callee: Callee, arguments: &[Argument], placement: Placement) -> Code {
        let operands: Box<[Code]> = arguments.iter().map(|argument| self.argument(callee, &argument.value)).collect();
        let op = callee.builtin.op.filter(|_| arguments.iter().all(|argument| argument.tag.is_nil()));
        let (builtin, call) = (callee.builtin, primitive.call);
        self.guarded(call, callee, move |rt, env| {
            let values = &mut [Sexp::NIL; MOST_VALUES][..operands.len()];
            for (index, (value, code)) in values.iter_mut().zip(&operands).enumerate() {
                *value = rt.heap.hold(code.value(rt, env)?);
                if index == 0 && primitive.may_dispatch(rt, *value, env) {
                    return primitive.dispatch_on_first(rt, *value, env);
                }
                // Or evaluating a later one could change it in place.
                value.retain();
            }
            values.iter().copied().for_each(Sexp::release);
            if let (Some(op), &[x, i, j]) = (op, &*values)
                && let Some(value) = op.on_three(Value::Object(x), Value::Object(i), Value::Object(j))
            {
                rt.visible.set(true);
                return Ok(value.boxed(&rt.heap));
            }
            placement.with_args(&rt.heap, values, call, env, |args| builtin.run(rt, args)).map(|x| rt.heap.hold(x))
        })
    }

    fn unary(&self, primitive: PrimitiveCall, callee: Callee, x: Code) -> Code {
        match callee.builtin.op {
            Some(op) => self.guarded(
                primitive.call,
                callee,
                #[inline(always)]
                move |rt, env| {
                    let x = x.value(rt, env)?;
                    rt.visible.set(true);
                    let typed = if x.is_object() { None } else { op.on_one(Value::Object(x)) };
                    match typed {
                        Some(value) => Ok(value.boxed(&rt.heap)),
                        None => primitive.on_one(rt, x, env),
                    }
                },
            ),
            None => self.guarded(
                primitive.call,
                callee,
                #[inline(always)]
                move |rt, env| primitive.on_one(rt, x.value(rt, env)?, env),
            ),
        }
    }

    /// `op` gives a constant for the commonest operators, so that each has its own code.
    #[inline(always)]
    fn binary(
        &self,
        (primitive, callee, [x, y]): (PrimitiveCall, Callee, [Code; 2]),
        op: impl Fn() -> Option<Op> + 'static,
    ) -> Code {
        let dispatches_early = callee.builtin.dispatches_early();
        self.guarded(primitive.call, callee, move |rt, env| {
            let x = x.value(rt, env)?;
            if x.is_object() && dispatches_early && primitive.may_dispatch(rt, x, env) {
                return primitive.dispatch_on_first(rt, x, env);
            }
            let y = y.after(x, rt, env)?;
            match op().and_then(|op| op.on_two(Value::Object(x), Value::Object(y))) {
                Some(value) => {
                    rt.visible.set(true);
                    Ok(value.boxed(&rt.heap))
                }
                None if dispatches_early => primitive.on_two_undispatched(rt, x, y, env),
                None => primitive.on_two(rt, x, y, env),
            }
        })
    }

    fn listed(&self, primitive: PrimitiveCall, callee: Callee, arguments: &[Argument]) -> Code {
        let operand = |argument: &Argument| (argument.tag, self.argument(callee, &argument.value));
        let operands: Box<[(Sexp, Code)]> = arguments.iter().map(operand).collect();
        self.guarded(primitive.call, callee, move |rt, env| {
            let args = &mut [Tagged::from(Sexp::NIL); MOST_VALUES][..operands.len()];
            for (arg, (tag, code)) in args.iter_mut().zip(&operands) {
                *arg = Tagged::new(*tag, rt.heap.hold(code.value(rt, env)?).retain());
            }
            args.iter().for_each(|arg| arg.value.release());
            primitive.run(rt, args, None, env, false)
        })
    }

    fn general(&self, primitive: PrimitiveCall, callee: Callee, arguments: &[Argument]) -> Code {
        let operands = self.operands(&primitive, callee, arguments, [&[], &[]]);
        // Arguments from `...` are looked at only once they are all there.
        let is_decided =
            callee.builtin.dispatches_early() && operands.all.first().is_some_and(|first| first.1.is_some());
        self.guarded(primitive.call, callee, move |rt, env| {
            let args = &mut TaggedList::new();
            if !operands.gather(rt, &primitive, args, env)? {
                return primitive.dispatch_on_first(rt, args[0].value, env);
            } else if !is_decided {
                return primitive.finish(rt, args, Sexp::NIL, operands.matched.as_deref(), env);
            }
            primitive.run(rt, args, operands.matched.as_deref(), env, false)
        })
    }

    pub fn builtin(&self, call: Sexp, callee: Callee) -> Code {
        match callee.builtin.ty {
            Type::Special => self.guarded(call, callee, move |rt, env| callee.builtin.run_special(rt, call, env)),
            _ => self.guarded(call, callee, move |rt, env| rt.call_function(callee.function, call, env)),
        }
    }

    pub fn missing(&self, call: Sexp, callee: Callee, slot: u8) -> Code {
        self.guarded(
            call,
            callee,
            #[inline(always)]
            move |rt, env| match is_missing(rt, env, slot) {
                Some(answer) => {
                    rt.visible.set(true);
                    Ok(rt.heap.shared_logical(answer.into()))
                }
                None => callee.builtin.run_special(rt, call, env),
            },
        )
    }

    pub fn use_method(&self, call: Sexp, callee: Callee, generic: Sexp) -> Code {
        self.guarded(call, callee, move |rt, env| match contain(|| dispatch::use_method(rt, generic, None, env)) {
            Err(error @ Error::Fresh(_)) => Err(rt.signal(error, call)),
            result => result,
        })
    }

    pub fn qualified(&self, call: Sexp, callee: Callee) -> Code {
        let known = Cell::new(None);
        self.guarded(call, callee, move |rt, env| match known.get() {
            Some((epoch, value)) if epoch == rt.heap.lookups.epoch() => {
                rt.visible.set(true);
                Ok(value)
            }
            _ => callee.builtin.run_special(rt, call, env).inspect(|&value| {
                known.set(
                    is_fixed_in(&rt.heap, call.cadr(), call.caddr(), value).then(|| (rt.heap.lookups.epoch(), value)),
                );
            }),
        })
    }
}

/// Whether a call such as `.Call(f, x)` or `list(a = 1)` needs no matching and no dispatch.
fn is_list_of_values(Callee { builtin, .. }: Callee, arguments: &[Argument]) -> bool {
    let has_dots = arguments.iter().any(|argument| matches!(argument.value, Ir::Dots));
    let has_cases = builtin.generic.is_some() || builtin.op.is_some() || builtin.fast_path.is_some();
    builtin.signature.has_only_dots() && !has_cases && !has_dots && arguments.len() <= MOST_VALUES
}

/// What `missing` gives for a slot, where that is plain to see.
#[inline(always)]
fn is_missing(rt: &Runtime, frame: Env, slot: u8) -> Option<bool> {
    if frame.is_omitted(slot) {
        return Some(true);
    } else if ready(frame.slot(slot)).is_some() {
        return Some(false);
    }
    let is_given = match frame.promised(slot) {
        Some((argument, caller)) => {
            let has_value = |variable| !caller.is_omitted(variable) && ready(caller.slot(variable)).is_some();
            let is_plain = |variable| !caller.is_omitted(variable) && !rt.is_unsupplied(Binding::in_slot(frame, slot));
            match argument.slot {
                Some(variable) => has_value(variable) || (caller.is_bound(variable) && is_plain(variable)),
                None => {
                    argument.code.ty() == Type::Language
                        || (is_variable(argument.code) && caller.lacks(argument.code.name_bit()))
                }
            }
        }
        None => frame.slot(slot).as_promise().is_some_and(|promise| promise.code().ty() == Type::Language),
    };
    is_given.then_some(false)
}

/// Whether `name` means the function `value` in a package's namespace for as long as the epoch of lookups lasts.
#[cold]
fn is_fixed_in(h: &Heap, package: Sexp, name: Sexp, value: Sexp) -> bool {
    h.namespace_registry.note_searched();
    let namespace = h.stored(h.namespace_registry, package).and_then(Sexp::as_env).filter(|own| own.is_lasting());
    let binding = namespace.and_then(|own| h.search(own, name)).filter(|found| found.is_locked());
    value.ty().is_function() && binding.and_then(|binding| binding.value_at_hand()) == Some(value)
}
