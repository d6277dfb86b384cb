//! Calling closures.

use super::builtin::Code;
use super::evaluate::release_promise;
use super::{Args, Builtin, Landing, Runtime, TaggedList, match_arguments};
use crate::guard::{Error, Result, contain};
use crate::heap::Closure;
use crate::heap::Env;
use crate::heap::{Flag, Known, Sexp, Type};
use crate::object::Tagged;
use smallvec::SmallVec;

impl Runtime {
    /// Calls a closure, with `extra` variables added to its frame. The caller ends the scope.
    pub fn apply_closure(
        &self,
        function: Closure,
        call: Sexp,
        args: &[Tagged],
        caller: Env,
        extra: &[Tagged],
    ) -> Result<Sexp> {
        let env = self.bind_arguments(function, args).map_err(|error| self.signal(error, call))?;
        for variable in extra {
            self.heap.bind(env, variable.tag, variable.value)?;
        }
        let result = self.in_frame(function, call, args, caller, env, || match self.builtin(function) {
            None => self.value_of(function.body(), env),
            Some(builtin) => self.run_function(builtin, function.formals(), env),
        });
        if env.references() == 0 && result.as_ref().is_ok_and(|&value| value != env) {
            release_frame(env);
        }
        result.or_else(|error| self.run_tail_calls(self.land(error, Landing::Replace, env)?))
    }

    /// Makes the call that a closure gave way to, and each one that replaces that in turn, on a stack that stays flat.
    #[cold]
    fn run_tail_calls(&self, mut next: Sexp) -> Result<Sexp> {
        let scope = self.heap.scope();
        loop {
            let (call, caller) = (self.heap.hold(next).car(), Env::of(next.cdr()));
            let function = match call.car() {
                name if name.ty() == Type::Symbol => self.heap.hold(self.find_function(caller, name)?),
                head => self.eval(head, caller)?,
            };
            let mut args = TaggedList::new();
            self.push_promises(&mut args, call.cdr(), caller)?;
            let Some(function) = function.as_closure().filter(|&function| self.builtin(function).is_none()) else {
                return self.apply(function, call, &args, caller);
            };
            let env = self.bind_arguments(function, &args).map_err(|error| self.signal(error, call))?;
            next = match self.in_frame(function, call, &args, caller, env, || self.eval(function.body(), env)) {
                Err(error) => self.land(error, Landing::Replace, env)?,
                value => return value,
            };
            self.heap.end_scope(scope);
        }
    }

    /// Runs `body` as a call that `return` and `on.exit` in `env` refer to.
    #[inline(always)]
    pub fn in_frame(
        &self,
        function: Closure,
        call: Sexp,
        args: &[Tagged],
        caller: Env,
        env: Env,
        body: impl FnOnce() -> Result<Sexp>,
    ) -> Result<Sexp> {
        if !self.stack.push(function, call, args, caller, env) {
            return Err(self.too_deep());
        }
        let result = contain(|| self.safe_point().and_then(|()| body()));
        let result = result.or_else(|error| self.land(self.signal_fresh(error, call), Landing::Return, env));
        if self.stack.pop_if_done() { result } else { self.run_on_exit(result) }
    }

    #[inline(always)]
    fn signal_fresh(&self, error: Error, call: Sexp) -> Error {
        if matches!(error, Error::Jump) { error } else { self.signal(error, call) }
    }

    #[cold]
    fn too_deep(&self) -> Error {
        let message = "evaluation nested too deeply: infinite recursion / options(expressions=)?";
        let limit = self.stack.depth_limit.replace(self.stack.depth_limit.get() + 500);
        let error =
            self.signal(Error::classed(&["expressionStackOverflowError", "stackOverflowError"], message), Sexp::NIL);
        self.stack.depth_limit.set(limit);
        error
    }

    /// Runs the innermost frame's `on.exit` code, and removes the frame.
    #[inline(never)]
    fn run_on_exit(&self, mut result: Result<Sexp>) -> Result<Sexp> {
        while !self.stack.pop_if_done() {
            let frame = self.stack.frames().next().expect("the frame is still there");
            let cell = self.heap.hold(frame.on_exit);
            self.stack.set_on_exit(&frame, cell.cdr());
            let value = result.as_ref().map_or(Sexp::NIL, |&value| self.heap.hold(value).retain());
            self.stack.set_returning(&frame, result.is_ok().then_some(value));
            if let Err(error) =
                self.finally(|| Ok(()), || self.signalling(|| self.eval(cell.car(), frame.env)).map(drop))
            {
                result = self.land(error, Landing::Return, frame.env);
            }
            value.release();
        }
        result
    }

    /// A new frame that binds each formal to its argument, its default or the missing marker.
    #[inline]
    fn bind_arguments(&self, function: Closure, args: &[Tagged]) -> Result<Env> {
        let formals = function.formals();
        let env = self.heap.sized_env(function.env(), 0);
        let mut last = Sexp::NIL;
        let mut bind = |formal: Sexp, value: Sexp| {
            let omitted = value == Sexp::MISSING;
            let value =
                if omitted && formal.car() != Sexp::MISSING { self.default_promise(formal.car(), env) } else { value };
            let cell = self.heap.loose_node(Type::Pairlist, [value.retain(), Sexp::NIL, formal.tag()]);
            cell.set_flag(Flag::MISSING, omitted);
            formal.tag().set_flag(Flag::SHADOWED, true);
            if last.is_nil() {
                env.link_frame(cell)
            } else {
                last.link_cdr(cell)
            }
            last = cell;
        };
        if is_positional(formals, args) {
            let mut rest = args;
            for formal in formals.cells() {
                match rest.split_first() {
                    Some(_) if formal.tag().is(Known::Dots) => bind(formal, self.dots_list(std::mem::take(&mut rest))),
                    Some((arg, others)) => (_, rest) = (bind(formal, arg.value), others),
                    None => bind(formal, Sexp::MISSING),
                }
            }
        } else {
            let matched = match_arguments(&self.heap, formals, args)?;
            for (index, formal) in formals.cells().enumerate() {
                match matched.source(index) {
                    Some(source) => bind(formal, args[source].value),
                    None if formal.tag().is(Known::Dots) => bind(formal, self.dots_list(&matched.dots)),
                    None => bind(formal, Sexp::MISSING),
                }
            }
        }
        Ok(env)
    }

    #[inline]
    fn default_promise(&self, code: Sexp, env: Env) -> Sexp {
        let promise = self.heap.loose_node(Type::Promise, [Sexp::UNBOUND, code, env.sexp()]);
        promise.set_flag(Flag::DEFAULT, true);
        promise
    }

    fn dots_list(&self, args: &[Tagged]) -> Sexp {
        let list = self.heap.pairlist(args.iter().copied()).non_nil();
        list.inspect(|list| list.set_type(Type::Dots)).unwrap_or(Sexp::MISSING)
    }

    /// Runs a builtin that is a closure, on the arguments in its frame `env`.
    pub fn run_function(&self, builtin: &Builtin, formals: Sexp, env: Env) -> Result<Sexp> {
        let (Code::Function(body), Some(frame)) = (builtin.code, self.stack.frame_of(env)) else {
            bail!("there is no .Internal function '{}'", builtin.name)
        };
        let (mut values, mut dots, mut omitted) = (SmallVec::<[Sexp; 12]>::new(), TaggedList::new(), 0);
        let evaluated = |stored: Sexp| {
            if builtin.lazy { Ok(stored) } else { self.force(stored).map(|value| self.heap.hold(value)) }
        };
        let mut cells = env.frame().cells();
        for formal in formals.cells() {
            let cell =
                cells.find(|cell| cell.tag() == formal.tag()).ok_or_else(|| error!("a formal argument was removed"))?;
            if formal.tag().is(Known::Dots) {
                for Tagged { tag, value } in cell.car().tagged() {
                    let is_missing = builtin.accepts_missing && self.leads_to_missing(value);
                    if value == Sexp::MISSING && !is_missing && !builtin.lazy {
                        bail!("argument is missing, with no default");
                    }
                    dots.push(Tagged::new(tag, if is_missing { Sexp::MISSING } else { evaluated(value)? }));
                }
                continue;
            } else if !cell.flag(Flag::MISSING) && !builtin.lazy && self.leads_to_missing(cell.car()) {
                cell.set_car(if formal.car() == Sexp::MISSING {
                    formal.car()
                } else {
                    self.default_promise(formal.car(), env)
                });
                cell.set_flag(Flag::MISSING, true);
            }
            omitted |= u64::from(cell.flag(Flag::MISSING)) << values.len();
            values.push(evaluated(cell.car())?);
        }
        let first =
            if formals.tag().is(Known::Dots) { dots.first().map(|dot| dot.value) } else { values.first().copied() };
        if let Some(object) = first.filter(|first| builtin.generic.is_some() && first.is_object())
            && self.heap.binding(env, Known::Generic).is_none()
            && let Some(value) = self.dispatch_builtin(
                builtin,
                [object, Sexp::NIL],
                frame.call,
                &self.stack.arguments(&frame),
                frame.caller,
            )?
        {
            return Ok(value);
        }
        let (call, env) = (frame.call, frame.caller);
        let args =
            Args { call, env, dots: &dots, heap: &self.heap, formals, values: &values, omitted, owns_first: false };
        self.finish_builtin(builtin, call, body(self, &args))
    }
}

/// Whether matching by position alone is right: no argument is named, and none is left over.
#[inline(always)]
fn is_positional(mut formals: Sexp, args: &[Tagged]) -> bool {
    args.iter().all(|arg| {
        let has_room = !formals.is_nil();
        if !formals.tag().is(Known::Dots) {
            formals = formals.cdr();
        }
        has_room && arg.tag.is_nil()
    })
}

/// Nothing can reach the frame of a call that has returned, so what it holds has one holder fewer.
#[inline]
fn release_frame(env: Env) {
    for cell in env.frame().cells() {
        let value = cell.car();
        value.release();
        match value.ty() {
            Type::Promise if cell.flag(Flag::MISSING) => release_promise(value),
            Type::Dots if value.references() == 0 => value.frozen().cars().for_each(Sexp::release),
            _ => {}
        }
    }
    env.frozen();
    env.parent().inspect(|parent| parent.release());
}
