//! Calling the builtins that R has as closures.

use super::builtin::Code;
use super::frames::is_positional;
use super::matching::{Matched, match_into};
use super::{Args, Builtin, Runtime, TaggedList};
use crate::guard::Result;
use crate::heap::{Closure, Env, Flag, Known, Sexp, Type};
use crate::object::Tagged;
use smallvec::SmallVec;

/// The arguments of a builtin, as they are evaluated.
#[derive(Default)]
struct Evaluated {
    values: SmallVec<[Sexp; 12]>,
    dots: TaggedList,
    omitted: u64,
}

impl Evaluated {
    #[inline(always)]
    fn push(&mut self, value: Sexp, is_omitted: bool) {
        self.omitted |= u64::from(is_omitted) << self.values.len();
        self.values.push(value);
    }

    /// The argument that selects a method, if there is one and the builtin has methods.
    #[inline(always)]
    fn object(&self, builtin: &Builtin, formals: Sexp) -> Option<Sexp> {
        builtin.generic?;
        let first = if formals.tag().is(Known::Dots) {
            self.dots.first().map(|dot| dot.value)
        } else {
            self.values.first().copied()
        };
        first.filter(|first| first.is_object())
    }
}

/// Whether each default can be worked out from the formals before it, with no frame to ask about.
pub(super) fn has_plain_defaults(formals: Sexp) -> bool {
    fn mentions(code: Sexp, is_unknown: &dyn Fn(Sexp) -> bool) -> bool {
        if code.ty() == Type::Symbol { is_unknown(code) } else { code.cars().any(|part| mentions(part, is_unknown)) }
    }
    formals.cells().all(|formal| {
        let is_later = |name: Sexp| formal.cells().any(|later| later.tag() == name);
        !mentions(formal.car(), &|name| is_later(name) || matches!(name.name(), "..." | "missing" | "substitute"))
    })
}

impl Runtime {
    #[inline(always)]
    fn run_evaluated(&self, builtin: &Builtin, given: &Evaluated, call: Sexp, env: Env) -> Result<Sexp> {
        let Code::Function(body) = builtin.code else { bail!("there is no .Internal function '{}'", builtin.name) };
        let Evaluated { values, dots, omitted } = given;
        let (heap, signature) = (&self.heap, &builtin.signature);
        let args = Args { call, env, dots, heap, signature, values, omitted: *omitted, owns_first: false };
        self.finish_builtin(builtin, call, body(self, &args))
    }

    /// Runs the builtin on the arguments in its frame `env`.
    #[inline(never)]
    pub fn run_function(&self, builtin: &Builtin, formals: Sexp, env: Env) -> Result<Sexp> {
        let frame =
            self.stack.frame_of(env).ok_or_else(|| error!("there is no .Internal function '{}'", builtin.name))?;
        let given = &mut Evaluated::default();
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
                    given.dots.push(Tagged::new(tag, if is_missing { Sexp::MISSING } else { evaluated(value)? }));
                }
                continue;
            } else if !cell.flag(Flag::MISSING) && !builtin.lazy && self.leads_to_missing(cell.car()) {
                cell.set_car(self.default_value(formal.car(), env));
                cell.set_flag(Flag::MISSING, true);
            }
            given.push(evaluated(cell.car())?, cell.flag(Flag::MISSING));
        }
        if let Some(object) =
            given.object(builtin, formals).filter(|_| self.heap.binding(env, Known::Generic).is_none())
        {
            let args = self.stack.arguments(&frame);
            if let Some(value) = self.dispatch_builtin(builtin, [object, Sexp::NIL], frame.call, &args, frame.caller)? {
                return Ok(value);
            }
        }
        self.run_evaluated(builtin, given, frame.call, frame.caller)
    }

    /// Evaluates `call` of a builtin that wants only values. It has a frame on the stack, but no promises or variables.
    /// The caller ends the scope.
    pub(super) fn call_for_values(
        &self,
        builtin: &Builtin,
        function: Closure,
        call: Sexp,
        caller: Env,
    ) -> Result<Sexp> {
        let (args, formals) = (&mut TaggedList::new(), function.formals());
        for arg in call.cdr().tagged() {
            match arg.value.is(Known::Dots) {
                true => args.extend(self.heap.hold(self.dots(caller).map_err(|error| self.fail(error))?).tagged()),
                false => args.push(arg),
            }
        }
        let (matched, is_positional) = (&mut Matched::default(), is_positional(formals, args));
        if !is_positional {
            match_into(&self.heap, formals, args, matched).map_err(|error| self.signal(error, call))?;
        }
        let env = self.heap.sized_env(function.env(), 0);
        let (given, sources) = (&mut Evaluated::default(), &mut SmallVec::<[(u32, Sexp); 8]>::new());
        let result = self.in_frame(function, call, &[], caller, env, || {
            let mut position = 0;
            for (index, formal) in formals.cells().enumerate() {
                if formal.tag().is(Known::Dots) {
                    let dots = if is_positional { &args[position.min(args.len())..] } else { &matched.dots[..] };
                    position = args.len();
                    for dot in dots {
                        given.dots.push(Tagged::new(dot.tag, self.dot_value(builtin, dot.value, caller)?));
                    }
                    continue;
                }
                let source =
                    if is_positional { Some(position).filter(|&at| at < args.len()) } else { matched.source(index) };
                position += 1;
                let value = source.map_or(Ok(None), |at| self.value_if_any(args[at].value, caller))?;
                let is_omitted = value.is_none();
                let value = value.map_or_else(|| self.default_for(formals, formal.car(), &given.values, env), Ok)?;
                sources
                    .extend(source.filter(|_| builtin.generic.is_some() && !is_omitted).map(|at| (at as u32, value)));
                given.push(self.heap.hold(value).retain(), is_omitted);
            }
            if let Some(object) = given.object(builtin, formals).filter(|&x| self.may_dispatch(builtin, x, caller)) {
                let promises = self.forced_arguments(args, sources, &given.dots, caller);
                if let Some(value) = self.dispatch_builtin(builtin, [object, Sexp::NIL], call, &promises, caller)? {
                    return Ok(value);
                }
            }
            self.run_evaluated(builtin, given, call, caller)
        });
        given.values.iter().copied().chain(given.dots.iter().map(|dot| dot.value)).for_each(Sexp::release);
        result
    }

    /// The value of an argument in `...`, held and retained.
    #[inline(always)]
    fn dot_value(&self, builtin: &Builtin, code: Sexp, caller: Env) -> Result<Sexp> {
        let value = if builtin.accepts_missing {
            self.value_if_any(code, caller)?
        } else {
            Some(self.run_promised(code, caller)?)
        };
        Ok(self.heap.hold(value.unwrap_or(Sexp::MISSING)).retain())
    }

    /// The value of a default's `code`, given those of the `earlier` formals. `env` is the builtin's empty frame.
    #[inline(always)]
    pub(super) fn default_for(&self, formals: Sexp, code: Sexp, earlier: &[Sexp], env: Env) -> Result<Sexp> {
        if code == Sexp::MISSING || code.is_self_evaluating() {
            return Ok(code.frozen());
        } else if code.ty() == Type::Symbol || !code.cdr().cars().all(Sexp::is_self_evaluating) {
            let earlier = formals.cells().map(Sexp::tag).filter(|name| !name.is(Known::Dots)).zip(earlier);
            earlier.into_iter().try_for_each(|(name, &value)| self.heap.bind(env, name, value).map(drop))?;
        }
        let value = self.run_promised(code, env).map(|value| self.heap.hold(value));
        env.frame().cars().for_each(Sexp::release);
        env.link_frame(Sexp::NIL);
        value
    }

    /// The arguments as a method gets them. `sources` has the position and value of each that a formal took.
    #[cold]
    fn forced_arguments(&self, args: &[Tagged], sources: &[(u32, Sexp)], dots: &[Tagged], caller: Env) -> TaggedList {
        let mut dots = dots.iter().map(|dot| dot.value);
        let is_absent = |code: Sexp| code == Sexp::MISSING || self.leads_to_missing(self.heap.promise(code, caller));
        let promise = |(index, arg): (usize, &Tagged)| {
            let taken = sources.iter().find(|source| source.0 as usize == index).map(|source| source.1);
            let value = taken
                .or_else(|| if is_absent(arg.value) { None } else { dots.by_ref().find(|&dot| dot != Sexp::MISSING) });
            Tagged::new(arg.tag, value.map_or(Sexp::MISSING, |value| self.heap.forced_promise(arg.value, value)))
        };
        args.iter().enumerate().map(promise).collect()
    }
}
