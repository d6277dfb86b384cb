//! Calls of names that mean a builtin when they are compiled. Each checks that its name still does.

use super::code::{Code, node};
use super::compile::{Compiler, is_plain};
use super::layout::is_variable;
use super::plan::Plan;
use super::variables::Name;
use crate::eval::builtin::Code as Kind;
use crate::eval::evaluate::release_promise;
use crate::eval::primitive::Pending;
use crate::eval::{Builtin, Runtime, TaggedList};
use crate::guard::{Result, contain};
use crate::heap::{Closure, Env, Flag, Sexp, Type};
use crate::object::Tagged;

/// A name, and the builtin that it is expected to mean.
pub struct Guard {
    /// Syntax needs none, since it is checked when the closure is entered.
    name: Option<Name>,
    pub function: Sexp,
    pub builtin: &'static Builtin,
}

impl Guard {
    /// What the name means in `call`, if that is something else.
    #[inline(always)]
    pub fn other(&self, rt: &Runtime, env: Env, call: Sexp) -> Result<Option<Sexp>> {
        match &self.name {
            Some(name) if !name.means(self.function, rt, env) => {
                name.other_function(rt, env, call).map(|function| (function != self.function).then_some(function))
            }
            _ => Ok(None),
        }
    }

    /// A node that does `usual` while the name means the builtin.
    #[inline(always)]
    fn around(self, call: Sexp, usual: impl Fn(&Runtime, Env) -> Result<Sexp> + 'static) -> Code {
        node(move |rt, env| match self.other(rt, env, call)? {
            None => usual(rt, env),
            Some(function) => rt.call_function(function, call, env),
        })
    }
}

impl Runtime {
    /// Finishes a generic primitive's call from its first argument, which has a class.
    #[inline(never)]
    pub(super) fn finish_lazily(&self, function: Sexp, call: Sexp, first: Sexp, env: Env) -> Result<Sexp> {
        let args = smallvec::smallvec![Tagged::new(call.cdr().tag(), self.heap.hold(first).retain())];
        self.finish_primitive(&mut Pending { function, call, env, args }, call.cddr())
    }

    /// Whether `name` means the function `value` in a package's namespace for as long as the epoch of lookups lasts.
    #[cold]
    fn is_fixed_in(&self, package: Sexp, name: Sexp, value: Sexp) -> bool {
        let h = &self.heap;
        h.namespace_registry.set_flag(Flag::SEARCHED, true);
        let namespace = h.stored(h.namespace_registry, package).and_then(Sexp::as_env).filter(|own| own.is_lasting());
        let binding =
            namespace.and_then(|own| h.search(own, name)).filter(|found| found.is_locked() && !found.is_active());
        value.ty().is_function() && binding.and_then(|binding| binding.stored().value_at_hand()) == Some(value)
    }

    /// As `finish_lazily`, for a builtin closure.
    #[cold]
    fn apply_lazily(&self, function: Closure, call: Sexp, first: Sexp, env: Env) -> Result<Sexp> {
        let first = Tagged::new(call.cdr().tag(), self.heap.forced_promise(call.cadr(), first));
        let mut args: TaggedList = smallvec::smallvec![first];
        self.push_promises(&mut args, call.cddr(), env)?;
        let result = self.apply_closure(function, call, &args, env, &[]);
        args.iter().for_each(|arg| release_promise(arg.value));
        result
    }
}

impl Compiler<'_> {
    /// The builtin that base binds a name to, if nothing hides that now.
    pub fn guard(&self, symbol: Sexp) -> Option<Guard> {
        let h = &self.rt.heap;
        let function = h.base_binding(is_variable(symbol).then_some(symbol)?)?.stored();
        let builtin = self.rt.builtin(function)?;
        let nearest = h.find_binding(self.env, symbol)?.stored();
        let nearest = nearest.value_at_hand().unwrap_or(nearest);
        let name = self.layout.syntax(symbol).is_none().then(|| self.name(symbol));
        (nearest == function || !nearest.ty().is_function()).then(|| Guard {
            name,
            function: h.preserve(function),
            builtin,
        })
    }

    pub fn builtin_call(&mut self, call: Sexp, is_tail: bool) -> Option<Code> {
        let guard = self.guard(call.car())?;
        let (function, builtin) = (guard.function, guard.builtin);
        let args: TaggedList = call.cdr().tagged().collect();
        let is_short = call.cdr().cells().all(is_plain) && !builtin.quotes_second;
        Some(match (builtin.code, &args[..]) {
            (Kind::Special(_), _) => self.special(guard, call, is_tail),
            (Kind::Primitive(_), [x]) if is_short && !builtin.accepts_missing => {
                let x = self.expression(x.value);
                guard.around(call, move |rt, env| rt.apply_to_one(function, builtin, call, x.value(rt, env)?, env))
            }
            (Kind::Primitive(_), [x, y]) if is_short && !builtin.accepts_missing && builtin.has_short_path() => {
                let (x, y) = (self.expression(x.value), self.expression(y.value));
                guard.around(call, move |rt, env| {
                    let x = x.value(rt, env)?;
                    if x.is_object() && builtin.dispatches_early() {
                        return rt.finish_lazily(function, call, x, env);
                    }
                    rt.apply_to_two(function, builtin, call, [x, y.after(x, rt, env)?], env)
                })
            }
            (Kind::Primitive(_), _) if builtin.dispatching_arguments() < 2 => {
                let plan = self.plan(function, builtin, &args)?;
                guard.around(call, move |rt, env| plan.call_primitive(rt, call, env))
            }
            (Kind::Function(_), _) if function.flag(Flag::NEEDS_NO_FRAME) => {
                let plan = self.plan(function, builtin, &args)?;
                let is_simple = is_short && args.iter().all(|arg| arg.value.ty() != Type::Language);
                match builtin.shortcut.filter(|_| is_simple && (1..=2).contains(&args.len())) {
                    None => guard.around(call, move |rt, env| plan.call_closure(rt, call, env)),
                    // With nothing to evaluate and nothing to signal, nobody can tell that there was no frame.
                    Some(shortcut) => {
                        let x = self.expression(args[0].value);
                        let y = args.get(1).map_or(Code::Constant(Sexp::MISSING), |y| self.expression(y.value));
                        guard.around(call, move |rt, env| {
                            let x = x.ready(env).filter(|x| builtin.generic.is_none() || !x.is_object());
                            let value = x.and_then(|x| shortcut(&rt.heap, x, y.ready(env)?));
                            rt.visible.set(true);
                            value.map_or_else(|| plan.call_closure(rt, call, env), Ok)
                        })
                    }
                }
            }
            _ => return None,
        })
    }

    fn special(&mut self, guard: Guard, call: Sexp, is_tail: bool) -> Code {
        let (function, first) = (guard.function, call.cadr());
        let has_one = call.cdr().len() == 1 && is_plain(call.cdr());
        match guard.builtin.name {
            "missing" if has_one && let Some(local) = self.local(first) => guard.around(call, move |rt, env| {
                let cell = env.slot(local.slot);
                rt.visible.set(true);
                match cell.bound_value() {
                    _ if cell.is_ordinary_binding() && cell.flag(Flag::MISSING) => Ok(rt.heap.shared_logical(1)),
                    Some(stored) if !cell.flag(Flag::MISSING) && is_given(stored) => Ok(rt.heap.shared_logical(0)),
                    _ => rt.call_special(function, call, env),
                }
            }),
            "UseMethod" if is_tail && has_one && first.is_bare_scalar(Type::String) && !first.elt(0).is_empty() => {
                let generic = self.rt.heap.symbol_from_chars(first.elt(0));
                guard.around(call, move |rt, env| match contain(|| rt.use_method(generic, None, env)) {
                    Err(error @ crate::guard::Error::Fresh(_)) => Err(rt.signal(error, call)),
                    result => result,
                })
            }
            "::" | ":::" if call.cdr().len() == 2 && call.cdr().cars().all(is_variable) => {
                let known = std::cell::Cell::new(None);
                guard.around(call, move |rt, env| match known.get() {
                    Some((epoch, value)) if epoch == rt.heap.lookups.epoch() => {
                        rt.visible.set(true);
                        Ok(value)
                    }
                    _ => rt.call_special(function, call, env).inspect(|&value| {
                        known.set(rt.is_fixed_in(first, call.caddr(), value).then(|| (rt.heap.lookups.epoch(), value)));
                    }),
                })
            }
            _ => guard.around(call, move |rt, env| {
                rt.visible.set(true);
                rt.call_special(function, call, env)
            }),
        }
    }
}

/// Whether a binding certainly holds an argument that was given, or a value.
#[inline(always)]
fn is_given(stored: Sexp) -> bool {
    match stored.as_promise() {
        Some(promise) => promise.value().is_some() || promise.code().ty() == Type::Language,
        None => stored != Sexp::MISSING,
    }
}

impl Plan {
    #[inline(always)]
    fn call_primitive(&self, rt: &Runtime, call: Sexp, env: Env) -> Result<Sexp> {
        let given = &mut self.start();
        let object = self.gather(rt, given, [Sexp::NIL; 2], call, [env; 2]);
        self.release(given);
        object?.map_or_else(|| self.run(rt, given, false, call, env), |x| rt.finish_lazily(self.function, call, x, env))
    }

    /// It has a frame on the stack, but no promises or variables.
    #[inline(never)]
    fn call_closure(&self, rt: &Runtime, call: Sexp, env: Env) -> Result<Sexp> {
        rt.heap.scoped(|| {
            let (function, given, mut object) = (Closure::of(self.function), &mut self.start(), None);
            let frame = rt.heap.sized_env(rt.heap.base_namespace, 0);
            let result = rt.in_frame(function, call, &[], env, frame, || {
                object = self.gather(rt, given, [Sexp::NIL; 2], call, [env, frame])?;
                object.map_or_else(|| self.run(rt, given, false, call, env), Ok)
            });
            self.release(given);
            object.map_or(result, |first| rt.apply_lazily(function, call, first, env))
        })
    }
}
