//! A call of a builtin whose arguments were matched when it was compiled.

use super::code::Code;
use super::compile::Compiler;
use super::variables::Optional;
use crate::eval::builtin::Code as Kind;
use crate::eval::matching::match_arguments;
use crate::eval::{Args, Builtin, Runtime, TaggedList};
use crate::guard::{Result, contain};
use crate::heap::{Env, Known, Primitive, Sexp, Type};
use crate::object::Tagged;

/// A builtin with more formals is called in the general way.
const MOST_VALUES: usize = 12;

enum Source {
    Required(Code),
    Optional(Optional),
    /// A closure's default that has to be worked out.
    Default,
    /// What an assignment supplies: the object, or the new value.
    Object,
    Value,
    Dots,
}

/// Where one argument comes from, and where it goes.
struct Step {
    source: Source,
    /// Its position among the formals other than `...`, or `None` for `...`.
    place: Option<u8>,
    tag: Sexp,
}

pub struct Plan {
    pub builtin: &'static Builtin,
    pub function: Sexp,
    formals: Sexp,
    /// In the order of evaluation. Constants that a formal takes need none.
    steps: Box<[Step]>,
    constants: [Sexp; MOST_VALUES],
    omitted: u64,
}

/// A call's arguments, as they are evaluated.
pub struct Gathered {
    values: [Sexp; MOST_VALUES],
    dots: TaggedList,
    omitted: u64,
    /// How many steps have been taken. The value of each is retained.
    taken: usize,
}

/// Stands for the object and for the new value among the arguments of a getter or a setter.
pub const SUPPLIED: Sexp = Sexp::UNBOUND;

impl Compiler<'_> {
    /// A plan for calling a primitive, or a builtin closure that needs no variables, with the code in `args`.
    pub fn plan(&mut self, function: Sexp, builtin: &'static Builtin, args: &[Tagged]) -> Option<Plan> {
        let formals = function.as_closure().map_or_else(|| Primitive::of(function).formals(), |own| own.formals());
        let (is_closure, signature) = (function.ty() == Type::Closure, &builtin.signature);
        let expands = args.iter().any(|arg| arg.value.is(Known::Dots));
        let has_gap = args.iter().any(|arg| arg.value == Sexp::MISSING) && !builtin.accepts_missing;
        let is_dispatch_unclear = builtin.generic.is_some() && args.first().is_none_or(|arg| arg.value.is(Known::Dots));
        if usize::from(signature.count) > MOST_VALUES
            || (expands && signature.count > 0)
            || has_gap
            || is_dispatch_unclear
        {
            return None;
        }
        if builtin.quotes_second {
            args.get(1).and_then(|_| self.constant(builtin, args, 1))?;
        }
        let matched = match_arguments(&self.rt.heap, formals, args).ok()?;
        let is_taken = |index: usize| (0..formals.len()).any(|formal| matched.source(formal) == Some(index));
        let (mut constants, mut omitted, mut order, mut place) = ([Sexp::NIL; MOST_VALUES], 0, Vec::new(), 0);
        for (index, formal) in formals.cells().enumerate() {
            if formal.tag().is(Known::Dots) {
                order.extend((0..args.len()).filter(|&index| !is_taken(index)).map(|index| (Some(index), None)));
                continue;
            }
            constants[place] = formal.car().frozen();
            match matched.source(index).filter(|&source| args[source].value != Sexp::MISSING) {
                Some(source)
                    if self.constant(builtin, args, source).is_some() && (source > 0 || builtin.generic.is_none()) =>
                {
                    constants[place] = self.constant(builtin, args, source)?;
                }
                Some(source) => order.push((Some(source), Some(place as u8))),
                None => {
                    omitted |= 1 << place;
                    let is_computed = is_closure && formal.car() != Sexp::MISSING && !formal.car().is_self_evaluating();
                    order.extend(is_computed.then_some((None, Some(place as u8))));
                }
            }
            place += 1;
        }
        // A primitive evaluates its arguments as they are written, and a closure as its formals are.
        if !is_closure {
            order.sort_by_key(|step| step.0);
        }
        (builtin.generic.is_none() || order.first()?.0 == Some(0)).then_some(())?;
        let step = |(index, place): (Option<usize>, Option<u8>)| {
            let source = index.map_or(Source::Default, |index| match args[index].value {
                code if code == SUPPLIED && index == 0 => Source::Object,
                code if code == SUPPLIED => Source::Value,
                code if code.is(Known::Dots) => Source::Dots,
                code if builtin.accepts_missing || (is_closure && place.is_some()) => {
                    Source::Optional(self.optional(code))
                }
                code => Source::Required(self.expression(code)),
            });
            Step { source, place, tag: index.map_or(Sexp::NIL, |index| args[index].tag) }
        };
        Some(Plan { builtin, function, formals, steps: order.into_iter().map(step).collect(), constants, omitted })
    }

    /// The value of an argument, if it is known now.
    fn constant(&self, builtin: &Builtin, args: &[Tagged], index: usize) -> Option<Sexp> {
        let code = args[index].value;
        let is_quoted = builtin.quotes_second && index == 1 && code.ty() == Type::Symbol && !code.is_constant();
        ((code.is_self_evaluating() && !code.is_object()) || is_quoted).then(|| code.frozen())
    }
}

impl Plan {
    #[inline(always)]
    pub fn start(&self) -> Gathered {
        Gathered { values: self.constants, dots: TaggedList::new(), omitted: self.omitted, taken: 0 }
    }

    /// Evaluates the arguments, with `supplied` for an assignment's. `frame` is a closure's own environment.
    /// It stops at a first argument for which `may_dispatch`, and gives that.
    #[inline(always)]
    pub fn gather(
        &self,
        rt: &Runtime,
        given: &mut Gathered,
        supplied: [Sexp; 2],
        call: Sexp,
        [env, frame]: [Env; 2],
    ) -> Result<Option<Sexp>> {
        for step in &self.steps {
            let value = match &step.source {
                Source::Required(code) => code.value(rt, env)?,
                Source::Optional(code) if let Some(value) = code.value(rt, env)? => value,
                Source::Optional(_) | Source::Default => {
                    step.place.map_or(Ok(Sexp::MISSING), |place| self.default(rt, given, place.into(), frame))?
                }
                Source::Object => supplied[0],
                Source::Value => supplied[1],
                Source::Dots => {
                    rt.push_forced_dots(self.builtin, &mut given.dots, call, env)?;
                    given.taken += 1;
                    continue;
                }
            };
            let is_first = given.taken == 0 && !matches!(step.source, Source::Object);
            if value.is_object() && is_first && rt.may_dispatch(self.builtin, rt.heap.hold(value), env) {
                return Ok(Some(value));
            }
            rt.heap.hold(value).retain();
            match step.place {
                Some(place) => given.values[usize::from(place)] = value,
                None => given.dots.push(Tagged::new(step.tag, value)),
            }
            given.taken += 1;
        }
        Ok(None)
    }

    #[inline(never)]
    fn default(&self, rt: &Runtime, given: &mut Gathered, place: usize, frame: Env) -> Result<Sexp> {
        given.omitted |= 1 << place;
        match self.function.ty() {
            Type::Closure => rt.default_for(self.formals, self.constants[place], &given.values[..place], frame),
            _ => Ok(self.constants[place]),
        }
    }

    /// Gives back the references that `gather` took.
    #[inline(always)]
    pub fn release(&self, given: &Gathered) {
        let places = self.steps[..given.taken].iter().filter_map(|step| step.place);
        places.for_each(|place| given.values[usize::from(place)].release());
        given.dots.iter().for_each(|dot| dot.value.release());
    }

    #[inline(always)]
    pub fn operands<'a>(&self, given: &'a Gathered) -> &'a [Sexp] {
        &given.values[..usize::from(self.builtin.signature.count).min(MOST_VALUES)]
    }

    #[inline(always)]
    pub fn run(&self, rt: &Runtime, given: &Gathered, owns_first: bool, call: Sexp, env: Env) -> Result<Sexp> {
        let (Kind::Primitive(body) | Kind::Function(body)) = self.builtin.code else { unreachable!() };
        let (signature, values, dots, omitted) =
            (&self.builtin.signature, self.operands(given), &given.dots, given.omitted);
        let args = &Args { call, env, dots, heap: &rt.heap, signature, values, omitted, owns_first };
        rt.finish_builtin(self.builtin, call, contain(|| body(rt, args)))
    }
}
