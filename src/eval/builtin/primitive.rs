//! Calling primitives: evaluating their arguments, dispatching, and running their code.

use super::arguments::Gathered;
use super::{Args, Builtin};
use crate::eval::calls::push_promises;
use crate::eval::{Matched, Runtime, TaggedList, dispatch, match_arguments};
use crate::guard::Result;
use crate::heap::{Env, Known, Primitive, Sexp, Type, release_promise};
use crate::object::Tagged;

/// A primitive, and the call that it and its errors see.
#[derive(Clone, Copy)]
pub struct PrimitiveCall {
    pub function: Sexp,
    pub builtin: &'static Builtin,
    pub call: Sexp,
}

impl PrimitiveCall {
    #[inline(always)]
    pub fn new(rt: &Runtime, function: Sexp, call: Sexp) -> Self {
        let builtin = rt.builtin(function).unwrap_or_else(|| error!("this primitive has no code").raise());
        Self { function, builtin, call }
    }

    /// Evaluates the call.
    #[inline(never)]
    pub fn evaluate(&self, rt: &Runtime, env: Env) -> Result<Sexp> {
        let args = &mut TaggedList::new();
        let unevaluated = self.evaluate_arguments(rt, args, self.call.cdr(), env)?;
        match args[..] {
            _ if !unevaluated.is_nil() || args.iter().any(|arg| !arg.tag.is_nil() || arg.value == Sexp::MISSING) => {
                self.finish(rt, args, unevaluated, None, env)
            }
            [x] if !x.value.is_object() => self.on_one(rt, x.value, env),
            [x, y] => self.on_two(rt, x.value, y.value, env),
            _ => self.finish(rt, args, Sexp::NIL, None, env),
        }
    }

    /// Finishes the call from the value of its one untagged argument.
    #[inline(always)]
    pub fn on_one(&self, rt: &Runtime, x: Sexp, env: Env) -> Result<Sexp> {
        if self.may_dispatch(rt, x, env) {
            return self.dispatch_on_first(rt, x, env);
        }
        rt.visible.set(true);
        match self.builtin.fast_path.and_then(|fast_path| fast_path(&rt.heap, x, Sexp::MISSING)) {
            Some(value) => Ok(value),
            None => self.run_untagged(rt, &[x], env),
        }
    }

    /// The same for two.
    #[inline(never)]
    pub fn on_two(&self, rt: &Runtime, x: Sexp, y: Sexp, env: Env) -> Result<Sexp> {
        if self.builtin.generic.is_some() && (x.is_object() || y.is_object()) {
            let args = &mut TaggedList::from_iter([x, y].map(|value| rt.heap.hold(value).into()));
            return self.finish(rt, args, Sexp::NIL, None, env);
        }
        self.on_two_undispatched(rt, x, y, env)
    }

    /// The same, when they are known to select no method.
    #[inline(always)]
    pub fn on_two_undispatched(&self, rt: &Runtime, x: Sexp, y: Sexp, env: Env) -> Result<Sexp> {
        rt.visible.set(true);
        let fast_path = self.builtin.fast_path.filter(|_| y != Sexp::MISSING);
        fast_path
            .and_then(|fast_path| fast_path(&rt.heap, x, y))
            .map_or_else(|| self.run_untagged(rt, &[x, y], env), Ok)
    }

    #[inline(always)]
    pub fn may_dispatch(&self, rt: &Runtime, x: Sexp, env: Env) -> bool {
        x.is_object() && dispatch::may_dispatch(rt, self.builtin, x, env)
    }

    /// Finishes the call from its first argument, which may have a method. That gets the others unevaluated.
    #[inline(never)]
    pub fn dispatch_on_first(&self, rt: &Runtime, first: Sexp, env: Env) -> Result<Sexp> {
        let args = &mut TaggedList::new();
        args.push(Tagged::new(self.call.cdr().tag(), rt.heap.hold(first)));
        self.dispatch(rt, args, self.call.cddr(), env)
    }

    /// Dispatches or runs, given the values so far and the cells that are left. Cells are left only for a method.
    #[inline(always)]
    pub fn finish(
        &self,
        rt: &Runtime,
        args: &mut TaggedList,
        unevaluated: Sexp,
        matched: Option<&Matched>,
        env: Env,
    ) -> Result<Sexp> {
        let mut operands = args.iter().take(self.builtin.dispatching_arguments());
        if unevaluated.is_nil() && !operands.any(|operand| self.may_dispatch(rt, operand.value, env)) {
            return self.run(rt, args, matched, env, false);
        }
        self.dispatch(rt, args, unevaluated, env)
    }

    #[inline(never)]
    fn dispatch(&self, rt: &Runtime, args: &mut TaggedList, unevaluated: Sexp, env: Env) -> Result<Sexp> {
        // A method may read its arguments' code.
        let mut code = self.call.cdr().cars().take_while(|code| !code.is(Known::Dots));
        for arg in args.iter_mut() {
            let code = code.next().unwrap_or_else(|| rt.heap.quoted(arg.value));
            if arg.value != Sexp::MISSING {
                arg.value = rt.heap.forced_promise(code, arg.value);
            }
        }
        self.push_unevaluated(rt, args, unevaluated, env)?;
        let result = self.apply(rt, args, env, true)?;
        // Otherwise reading a part of an object would make the next change to it a copy.
        args.iter().for_each(|arg| release_promise(arg.value, result));
        Ok(result)
    }

    /// Calls the primitive with promises or values, trying methods first if it `dispatches`.
    pub fn apply(&self, rt: &Runtime, args: &[Tagged], env: Env, dispatches: bool) -> Result<Sexp> {
        let forced = |index: usize| args.get(index).map_or(Ok(Sexp::NIL), |arg| self.force(rt, arg.value, index));
        if dispatches && self.builtin.generic.is_some() {
            let second =
                if self.builtin.dispatching_arguments() == 2 { forced(0).and_then(|_| forced(1))? } else { Sexp::NIL };
            let operands = [forced(0)?, second];
            if operands.iter().any(|operand| operand.is_object())
                && let Some(value) = dispatch::from_builtin(rt, self.builtin, operands, self.call, args, env)?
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
        let result = self.run(rt, &values, None, env, false);
        values.iter().for_each(|arg| arg.value.release());
        result
    }

    /// How arguments with these tags are matched, if not simply by position.
    pub fn matching(&self, rt: &Runtime, args: &[Tagged]) -> Result<Option<Matched>> {
        let signature = &self.builtin.signature;
        let has_options = signature.dots.is_some_and(|before| before < signature.count);
        if (self.builtin.by_position && !has_options) || args.iter().all(|arg| arg.tag.is_nil()) {
            return Ok(None);
        }
        match_arguments(&rt.heap, Primitive::of(self.function).formals(), args).map(Some)
    }

    /// Runs the primitive's own code on one or two values, which need not be held.
    #[inline(never)]
    fn run_untagged(&self, rt: &Runtime, values: &[Sexp], env: Env) -> Result<Sexp> {
        let both = [values[0], values[values.len() - 1]].map(|value| Tagged::from(rt.heap.hold(value)));
        if !self.builtin.signature.is_filled_by(values.len()) || self.builtin.accepts_missing {
            return self.run(rt, &both[..values.len()], None, env, false);
        }
        self.run_on(rt, &Args::new(&rt.heap, self.builtin, values, &[], self.call, env))
    }

    /// Runs the primitive's own code on values. `matched` is what `matching` gave for their tags, if that is known.
    #[inline(always)]
    pub fn run(
        &self,
        rt: &Runtime,
        args: &[Tagged],
        matched: Option<&Matched>,
        env: Env,
        owns_first: bool,
    ) -> Result<Sexp> {
        if self.builtin.signature.has_only_dots() {
            return self
                .run_on(rt, &Args::new(&rt.heap, self.builtin, &[], args, self.call, env).owning_first(owns_first));
        }
        self.run_with_formals(rt, args, matched, env, owns_first)
    }

    #[inline(never)]
    fn run_on(&self, rt: &Runtime, args: &Args) -> Result<Sexp> {
        self.builtin.run(rt, args).map(|value| rt.heap.hold(value))
    }

    #[inline(never)]
    fn run_with_formals(
        &self,
        rt: &Runtime,
        args: &[Tagged],
        matched: Option<&Matched>,
        env: Env,
        owns_first: bool,
    ) -> Result<Sexp> {
        let (builtin, gathered) = (self.builtin, &mut Gathered::default());
        let run = |gathered: &Gathered, dots: &[Tagged]| {
            self.run_on(rt, &gathered.args(&rt.heap, builtin, dots, self.call, env).owning_first(owns_first))
        };
        if matched.is_none()
            && args.iter().any(|arg| !arg.tag.is_nil())
            && let Some(matched) = self.matching(rt, args).map_err(|error| rt.signal(error, self.call))?
        {
            return self.run_with_formals(rt, args, Some(&matched), env, owns_first);
        }
        let (mut dots, mut rest) = (&[][..], args);
        for (index, (_, name, default)) in Primitive::of(self.function).formals().entries().enumerate() {
            let supplied = match matched {
                _ if name.is(Known::Dots) => {
                    dots = std::mem::take(&mut rest);
                    continue;
                }
                Some(matched) => matched.source(index).map(|source| &args[source]),
                None => rest.split_off_first(),
            };
            let supplied = supplied.map(|arg| arg.value).filter(|&x| !builtin.accepts_missing || x != Sexp::MISSING);
            gathered.push(supplied.unwrap_or_else(|| default.frozen()), supplied.is_none());
        }
        match matched {
            Some(matched) => run(gathered, &matched.dots(args).collect::<TaggedList>()),
            None if rest.is_empty() => run(gathered, dots),
            None => {
                let (name, count) = (builtin.name, builtin.signature.count);
                Err(rt.signal(error!("{} arguments passed to '{name}' which requires {count}", args.len()), self.call))
            }
        }
    }

    /// Adds the values of argument cells to `args`, stopping after a first argument that may have a method.
    /// Gives the cells that are left.
    #[inline(always)]
    pub fn evaluate_arguments(&self, rt: &Runtime, args: &mut TaggedList, cells: Sexp, env: Env) -> Result<Sexp> {
        // Each value is retained, so that evaluating a later one cannot change it in place.
        args.iter().for_each(|arg| _ = arg.value.retain());
        let unevaluated = self.push_values(rt, args, cells, env);
        args.iter().for_each(|arg| arg.value.release());
        unevaluated
    }

    #[inline(always)]
    fn push_values(&self, rt: &Runtime, args: &mut TaggedList, cells: Sexp, env: Env) -> Result<Sexp> {
        let builtin = self.builtin;
        // An assignment supplies an object that it knows to have no method.
        let mut is_undecided = builtin.dispatches_early() && args.is_empty();
        for (cell, tag, code) in cells.entries() {
            if let Some(first) = args.first().filter(|_| is_undecided) {
                if self.may_dispatch(rt, first.value, env) {
                    return Ok(cell);
                }
                is_undecided = false;
            }
            let value = match code {
                _ if builtin.quotes_second && args.len() == 1 => rt.force(code)?,
                _ if code.is(Known::Dots) => {
                    self.push_dots(rt, args, env)?;
                    continue;
                }
                _ if code == Sexp::MISSING => self.force(rt, code, args.len())?,
                _ if builtin.accepts_missing => rt.value_if_any(code, env)?.unwrap_or(Sexp::MISSING),
                _ => rt.run_promised(code, env)?,
            };
            args.push(Tagged::new(tag, rt.heap.hold(value).retain()));
        }
        Ok(Sexp::NIL)
    }

    /// Adds the values of what `...` holds, each retained.
    #[inline(never)]
    pub fn push_dots(&self, rt: &Runtime, args: &mut TaggedList, env: Env) -> Result<()> {
        for dot in rt.heap.hold(rt.dots(env).map_err(|error| rt.fail(error))?).tagged() {
            let value = self.force(rt, dot.value, args.len())?;
            args.push(Tagged::new(dot.tag, value.retain()));
        }
        Ok(())
    }

    /// Adds promises for argument cells, as a method gets them: a quoted second argument is a string.
    pub fn push_unevaluated(&self, rt: &Runtime, args: &mut TaggedList, mut cells: Sexp, env: Env) -> Result<()> {
        if self.builtin.quotes_second && args.len() == 1 && !cells.is_nil() {
            let name = rt.force(cells.car())?;
            args.push(if name.ty() == Type::Symbol { rt.heap.string_of(name.printname()) } else { name }.into());
            cells = cells.cdr();
        }
        push_promises(rt, args, cells, env)
    }

    fn force(&self, rt: &Runtime, stored: Sexp, index: usize) -> Result<Sexp> {
        if self.builtin.accepts_missing && rt.leads_to_missing(stored) {
            Ok(Sexp::MISSING)
        } else if stored == Sexp::MISSING {
            Err(rt.signal(error!("argument {} is empty", index + 1), self.call))
        } else {
            rt.force(stored)
        }
    }
}
