//! Calls of the builtins that R has as closures. They get a place on the stack, but no promises and no variables.

use super::{Builder, Code};
use crate::eval::builtin::Gathered;
use crate::eval::calls::{Callee, apply_closure, in_empty_frame, push_promises};
use crate::eval::compiled::layout::is_variable;
use crate::eval::compiled::names::Name;
use crate::eval::variables::ready;
use crate::eval::{Builtin, Runtime, TaggedList, dispatch, match_arguments};
use crate::guard::Result;
use crate::heap::{Closure, Env, Known, Sexp, Type};
use crate::object::Tagged;

/// Where one argument comes from.
enum Source {
    Formal(Code),
    Constant(Sexp),
    /// The default is `parent.frame()`.
    Caller,
    /// A default that mentions no other formal.
    Default(Sexp),
    /// One of those that the builtin's `...` takes, with its tag.
    Dot(Sexp, Code),
    /// All of the caller's `...`.
    Dots,
}

pub struct DirectCall {
    /// Base keeps it alive.
    pub function: Closure,
    builtin: &'static Builtin,
    /// In the order of the formals, which is that of evaluation.
    sources: Box<[Source]>,
    /// The arguments that are names, with their slots. Each may turn out to be missing.
    variables: Box<[(Sexp, Option<u8>)]>,
    dots: Option<Name>,
    /// If the builtin is generic, the position in the call of the argument that selects a method.
    selector: Option<usize>,
}

fn mentions_formal(code: Sexp, formals: Sexp) -> bool {
    match code.ty() {
        Type::Language => code.cars().any(|part| mentions_formal(part, formals)),
        _ => formals.cells().any(|formal| formal.tag() == code),
    }
}

impl Builder<'_> {
    /// `None` if the call needs a real frame.
    pub fn direct_call(&self, call: Sexp, function: Closure) -> Option<DirectCall> {
        let (h, formals) = (&self.rt.heap, function.formals());
        let builtin = self.rt.builtin(function).filter(|builtin| !builtin.accepts_missing)?;
        // A lazy builtin takes promises, but a constant needs none.
        let is_constant = |code: Sexp| code == Sexp::MISSING || code.is_self_evaluating();
        (!builtin.lazy || call.cdr().cars().chain(formals.cars()).all(is_constant)).then_some(())?;
        (h.base_binding(h.symbol(builtin.name))?.value_at_hand()? == function).then(|| h.preserve(function.sexp()))?;
        let args: TaggedList = call.cdr().tagged().collect();
        let has_dots = args.iter().any(|arg| arg.value.is(Known::Dots));
        let is_usual = |code: Sexp| code.ty() != Type::Symbol || is_variable(code) || code.is(Known::Dots);
        (args.iter().all(|arg| is_usual(arg.value)) && (!has_dots || builtin.signature.dots == Some(0)))
            .then_some(())?;
        let matched = match_arguments(h, formals, &args).ok()?;
        let code = |index: usize| self.value(&self.lowering().expression(args[index].value));
        let mut sources = Vec::new();
        for (index, (_, name, default)) in formals.entries().enumerate() {
            match matched.source(index) {
                Some(source) if args[source].value.is(Known::Dots) => return None,
                Some(source) => sources.push(Source::Formal(code(source))),
                None if name.is(Known::Dots) => sources.extend(matched.left().map(|left| match args[left] {
                    Tagged { value, .. } if value.is(Known::Dots) => Source::Dots,
                    Tagged { tag, .. } => Source::Dot(tag, code(left)),
                })),
                None if is_constant(default) => {
                    sources.push(Source::Constant(default.frozen()));
                }
                None if builtin.computes_defaults => sources.push(Source::Constant(Sexp::MISSING)),
                None if default.car().name_bytes() == b"parent.frame" && default.cdr().is_nil() => {
                    sources.push(Source::Caller);
                }
                None if mentions_formal(default, formals) => return None,
                None => sources.push(Source::Default(default)),
            }
        }
        let selector = match builtin.generic {
            Some(_) if has_dots || formals.is_nil() => return None,
            Some(_) => Some(matched.source(0)?),
            None => None,
        };
        let names = args.iter().map(|arg| arg.value).filter(|&code| is_variable(code));
        let variables = names.map(|name| (name, self.layout.slot(name)));
        let variables = variables.filter(|variable| variable.1.is_some() || self.layout.number == 0).collect();
        let dots = has_dots.then(|| self.name(self.lowering().variable(h.sym(Known::Dots))));
        Some(DirectCall { function, builtin, sources: sources.into(), variables, dots, selector })
    }
}

impl DirectCall {
    /// `None` if this time it needs a real frame after all. Nothing has been evaluated then.
    #[inline(never)]
    pub fn run(&self, rt: &Runtime, call: Sexp, env: Env) -> Option<Result<Sexp>> {
        let dots = self.dots.as_ref().map_or(Some(Sexp::NIL), |dots| dots.dots(rt, env))?;
        let has_value = |&(name, slot): &(Sexp, Option<u8>)| {
            slot.is_some_and(|slot| ready(env.slot(slot)).is_some()) || !rt.variable_lacks_value(name, slot, env)
        };
        let is_plain = |dot: Tagged| dot.tag.is_nil() && dot.value != Sexp::MISSING;
        (self.variables.iter().all(has_value) && dots.tagged().all(is_plain)).then_some(())?;
        let callee = Callee { function: self.function, call, caller: env };
        Some(rt.check_stack(0).and_then(|()| {
            rt.heap.scoped(|| {
                let mut object = None;
                let value = in_empty_frame(rt, callee, |frame| self.run_in(rt, callee, frame, dots, &mut object))?;
                self.selector.zip(object).map_or(Ok(value), |(at, object)| call_with_promises(rt, callee, at, object))
            })
        }))
    }

    /// Stops at a first argument that may have a method, and leaves that in `object`.
    #[inline(always)]
    fn run_in(
        &self,
        rt: &Runtime,
        Callee { call, caller, .. }: Callee,
        frame: Env,
        cells: Sexp,
        object: &mut Option<Sexp>,
    ) -> Result<Sexp> {
        let (h, gathered, dots) = (&rt.heap, &mut Gathered::default(), &mut TaggedList::new());
        // Each value is retained as a frame would hold it, so that nothing takes it for a temporary.
        let keep = |value: Sexp| h.hold(value).retain();
        let mut sources = self.sources.iter();
        if self.selector.is_some()
            && let Some(Source::Formal(code)) = sources.next()
        {
            let first = h.hold(code.value(rt, caller)?);
            if first.is_object() && dispatch::may_dispatch(rt, self.builtin, first, caller) {
                return Ok(*object.insert(first));
            }
            gathered.push(first.retain(), false);
        }
        let evaluated = sources.try_for_each(|source| {
            match source {
                Source::Formal(code) => gathered.push(keep(code.value(rt, caller)?), false),
                Source::Constant(value) => gathered.push(*value, true),
                Source::Caller => gathered.push(caller.retain(), true),
                Source::Default(code) => gathered.push(keep(rt.eval(*code, frame)?), true),
                Source::Dot(tag, code) => dots.push(Tagged::new(*tag, keep(code.value(rt, caller)?))),
                Source::Dots => {
                    for dot in h.hold(cells).cars() {
                        dots.push(keep(rt.force(dot)?).into());
                    }
                }
            }
            Ok(())
        });
        let result = evaluated.and_then(|()| self.builtin.run(rt, &gathered.args(h, self.builtin, dots, call, caller)));
        gathered.values().iter().copied().chain(dots.iter().map(|dot| dot.value)).for_each(Sexp::release);
        result
    }
}

/// Makes the call in the usual way, given the value of its argument at `position`.
#[inline(never)]
fn call_with_promises(rt: &Runtime, callee: Callee, position: usize, value: Sexp) -> Result<Sexp> {
    let args = &mut TaggedList::new();
    push_promises(rt, args, callee.call.cdr(), callee.caller)?;
    args[position].value = rt.heap.forced_promise(args[position].value.expression(), value);
    apply_closure(rt, callee.function, callee.call, args, callee.caller, Sexp::NIL)
}
