//! Calling primitives: dispatching, matching their arguments, and running their code.

use super::builtin::Code;
use super::{Args, Builtin, Runtime, TaggedList, match_arguments};
use crate::guard::{Result, contain};
use crate::heap::{Env, Known, Primitive, Sexp, Type};
use crate::object::Tagged;
use smallvec::SmallVec;

/// A call of a primitive, with the arguments evaluated so far. Each is retained, so that evaluating a later one
/// cannot change it in place.
pub(super) struct Pending {
    pub function: Sexp,
    pub call: Sexp,
    pub env: Env,
    pub args: TaggedList,
}

impl Runtime {
    #[inline(always)]
    pub(super) fn primitive(&self, function: Sexp) -> &'static Builtin {
        self.builtin(function).unwrap_or_else(|| error!("this primitive has no code").raise())
    }

    #[inline(never)]
    pub(super) fn call_primitive(&self, function: Sexp, call: Sexp, env: Env) -> Result<Sexp> {
        let (builtin, first) = (self.primitive(function), call.cdr());
        let is_simple = |cell: Sexp| cell.tag().is_nil() && !cell.car().is(Known::Dots);
        let is_short = !first.is_nil() && first.cddr().is_nil() && is_simple(first) && is_simple(first.cdr());
        let is_member = builtin.quotes_second && first.cadr().ty() == Type::Symbol && first.cadr() != Sexp::MISSING;
        if !is_short || first.cars().any(|code| code == Sexp::MISSING) || (builtin.quotes_second && !is_member) {
            return self.finish_primitive(&mut Pending { function, call, env, args: TaggedList::new() }, first);
        }
        let x = self.heap.hold(self.argument(builtin, first.car(), env)?);
        if is_member {
            return self.member(function, builtin, call, env, x);
        } else if first.cdr().is_nil() {
            return self.apply_to_one(function, builtin, call, x, env);
        } else if x.is_object() && builtin.dispatches_early() {
            return self.resume_primitive(function, call, env, &[x], first.cdr());
        }
        x.retain();
        let y = self.argument(builtin, first.cadr(), env);
        x.release();
        self.apply_to_two(function, builtin, call, [x, y?], env)
    }

    /// Calls a primitive with the value of its one untagged argument.
    #[inline(always)]
    pub(super) fn apply_to_one(
        &self,
        function: Sexp,
        builtin: &Builtin,
        call: Sexp,
        x: Sexp,
        env: Env,
    ) -> Result<Sexp> {
        if x.is_object() && self.may_dispatch(builtin, self.heap.hold(x), env) {
            return self.resume_primitive(function, call, env, &[x], Sexp::NIL);
        }
        self.visible.set(true);
        let value = builtin.shortcut.and_then(|shortcut| shortcut(&self.heap, x, Sexp::MISSING));
        value.map_or_else(|| self.run_untagged(function, builtin, call, &[x], env), Ok)
    }

    /// The same for two.
    #[inline(never)]
    pub(super) fn apply_to_two(
        &self,
        function: Sexp,
        builtin: &Builtin,
        call: Sexp,
        [x, y]: [Sexp; 2],
        env: Env,
    ) -> Result<Sexp> {
        if builtin.generic.is_some() && (x.is_object() || y.is_object()) {
            return self.resume_primitive(function, call, env, &[self.heap.hold(x), self.heap.hold(y)], Sexp::NIL);
        }
        self.apply_undispatched(function, builtin, call, [x, y], env)
    }

    /// The same, when they are known to select no method.
    #[inline(always)]
    pub(super) fn apply_undispatched(
        &self,
        function: Sexp,
        builtin: &Builtin,
        call: Sexp,
        [x, y]: [Sexp; 2],
        env: Env,
    ) -> Result<Sexp> {
        self.visible.set(true);
        let value = builtin.shortcut.filter(|_| y != Sexp::MISSING).and_then(|shortcut| shortcut(&self.heap, x, y));
        value.map_or_else(|| self.run_untagged(function, builtin, call, &[x, y], env), Ok)
    }

    /// Runs a primitive's own code on one or two values, which need not be held.
    #[inline(never)]
    fn run_untagged(&self, function: Sexp, builtin: &Builtin, call: Sexp, values: &[Sexp], env: Env) -> Result<Sexp> {
        let (Code::Primitive(body), signature) = (builtin.code, &builtin.signature) else { unreachable!() };
        let both = [values[0], values[values.len() - 1]].map(|value| Tagged::from(self.heap.hold(value)));
        let (values, dots) = match &both[..values.len()] {
            dots if signature.dots == Some(0) && signature.count == 0 => (&[][..], dots),
            _ if signature.is_filled_by(values.len()) && !builtin.accepts_missing => (values, &[][..]),
            args => return self.run_primitive(function, call, args, env, false),
        };
        let args = &Args { call, env, dots, heap: &self.heap, signature, values, omitted: 0, owns_first: false };
        self.finish_builtin(builtin, call, contain(|| body(self, args))).map(|value| self.heap.hold(value))
    }

    #[inline(never)]
    pub(super) fn resume_primitive(
        &self,
        function: Sexp,
        call: Sexp,
        env: Env,
        values: &[Sexp],
        rest: Sexp,
    ) -> Result<Sexp> {
        let args = values.iter().map(|value| value.retain().into()).collect();
        self.finish_primitive(&mut Pending { function, call, env, args }, rest)
    }

    /// `x$name` or `x@name`, where `x` is a temporary and the name is a symbol.
    #[inline(always)]
    pub(super) fn member(&self, function: Sexp, builtin: &Builtin, call: Sexp, env: Env, x: Sexp) -> Result<Sexp> {
        if x.is_object() && self.may_dispatch(builtin, x, env) {
            return self.resume_primitive(function, call, env, &[x], call.cddr());
        }
        self.apply_undispatched(function, builtin, call, [x, call.caddr()], env)
    }

    /// Evaluates the argument cells `rest`, then dispatches or runs the primitive.
    #[inline(never)]
    pub(super) fn finish_primitive(&self, pending: &mut Pending, rest: Sexp) -> Result<Sexp> {
        let (builtin, Pending { function, call, env, .. }) = (self.primitive(pending.function), &*pending);
        let (function, call, env) = (*function, *call, *env);
        let unevaluated = self.evaluate_arguments(pending, rest);
        pending.args.iter().for_each(|arg| arg.value.release());
        let (unevaluated, args) = (unevaluated?, &mut pending.args);
        let operands = builtin.dispatching_arguments();
        let may_dispatch = |arg: &Tagged| arg.value.is_object() && self.may_dispatch(builtin, arg.value, env);
        if unevaluated.is_nil() && !args.iter().take(operands).any(may_dispatch) {
            return self.run_primitive(function, call, args, env, false);
        }
        // A method may read its arguments' code, and need not evaluate them all.
        let mut code = call.cdr().cars().take_while(|code| !code.is(Known::Dots));
        for arg in args.iter_mut() {
            let code = code.next().unwrap_or_else(|| self.heap.quoted(arg.value));
            if arg.value != Sexp::MISSING {
                arg.value = self.heap.forced_promise(code, arg.value);
            }
        }
        let evaluated = args.len();
        self.push_lazy_arguments(builtin, args, unevaluated, env)?;
        let result = self.apply_primitive(function, call, args, env, true);
        // Otherwise reading a part of an object would make the next change to it a copy.
        args[..evaluated].iter().for_each(|arg| super::evaluate::release_promise(arg.value));
        result
    }

    /// Calls a primitive with promises or values, trying S3 methods first if `dispatch` is set.
    pub(super) fn apply_primitive(
        &self,
        function: Sexp,
        call: Sexp,
        args: &[Tagged],
        env: Env,
        dispatch: bool,
    ) -> Result<Sexp> {
        let builtin = self.primitive(function);
        let forced = |index: usize| {
            args.get(index).map_or(Ok(Sexp::NIL), |arg| self.force_argument(builtin, arg.value, index, call))
        };
        if dispatch && builtin.generic.is_some() {
            let operands = [forced(0)?, if builtin.dispatching_arguments() == 2 { forced(1)? } else { Sexp::NIL }];
            if operands.iter().any(|operand| operand.is_object())
                && let Some(value) = self.dispatch_builtin(builtin, operands, call, args, env)?
            {
                return Ok(value);
            }
        }
        let mut values = TaggedList::new();
        for (index, arg) in args.iter().enumerate() {
            values.push(Tagged::new(arg.tag, forced(index)?));
        }
        // The caller may use a value again, so the primitive must not take it for a temporary.
        values.iter().for_each(|arg| _ = arg.value.retain());
        let result = self.run_primitive(function, call, &values, env, false);
        values.iter().for_each(|arg| arg.value.release());
        result
    }

    /// Runs a primitive's own code on values.
    #[inline(never)]
    pub(super) fn run_primitive(
        &self,
        function: Sexp,
        call: Sexp,
        args: &[Tagged],
        env: Env,
        owns_first: bool,
    ) -> Result<Sexp> {
        let (builtin, formals) = (self.primitive(function), Primitive::of(function).formals());
        let (Code::Primitive(body), signature) = (builtin.code, &builtin.signature) else { unreachable!() };
        let result = contain(|| {
            let run = |values: &[Sexp], dots: &[Tagged], omitted| {
                body(self, &Args { call, env, dots, heap: &self.heap, signature, values, omitted, owns_first })
            };
            if signature.dots == Some(0) && signature.count == 0 {
                return run(&[], args, 0);
            }
            let is_named = args.iter().any(|arg| !arg.tag.is_nil());
            // Like R's, a primitive without `...` takes arguments by position when their names do not fit.
            let mut matched = None;
            if is_named {
                match match_arguments(&self.heap, formals, args) {
                    // Boxed, or the compiler reads it before it tests for `None`, which valgrind reports to users.
                    Ok(found) => matched = Some(Box::new(found)),
                    Err(mismatch) if signature.dots.is_some() => return Err(mismatch),
                    Err(_) => {}
                }
            }
            let (mut values, mut omitted, mut dots, mut rest) = (SmallVec::<[Sexp; 8]>::new(), 0, &[][..], args);
            for (index, formal) in formals.cells().enumerate() {
                let supplied = match &matched {
                    _ if formal.tag().is(Known::Dots) => {
                        dots = matched.as_ref().map_or(std::mem::take(&mut rest), |matched| &matched.dots);
                        continue;
                    }
                    Some(matched) => matched.source(index).map(|source| &args[source]),
                    None => rest.split_off_first(),
                };
                let supplied =
                    supplied.map(|arg| arg.value).filter(|&value| !builtin.accepts_missing || value != Sexp::MISSING);
                omitted |= u64::from(supplied.is_none()) << values.len();
                values.push(supplied.unwrap_or_else(|| formal.car().frozen()));
            }
            if matched.is_none() && !rest.is_empty() {
                bail!("{} arguments passed to '{}' which requires {}", args.len(), builtin.name, values.len());
            }
            run(&values, dots, omitted)
        });
        self.finish_builtin(builtin, call, result).map(|value| self.heap.hold(value))
    }
}
