//! Calling an S3 method, as `UseMethod` does.

use super::lookup::{Method, Query, classes};
use crate::eval::builtin::primitive::PrimitiveCall;
use crate::eval::{Frame, Runtime, TaggedList, apply_closure, match_arguments};
use crate::guard::{Error, Result};
use crate::heap::{Closure, Env, Flag, HIDDEN_BIT, Heap, Known, Sexp, Type};
use crate::object::Tagged;
use crate::release::Change;

/// The value of one of the variables that dispatch adds to a method's frame.
#[inline]
pub fn variable(rt: &Runtime, env: Env, name: Known) -> Option<Sexp> {
    env.hidden(rt.heap.sym(name)).or_else(|| rt.heap.stored(env, name))
}

impl Method {
    /// Calls it with its variables. `extra` are further ones, such as `.Method`.
    #[inline]
    pub fn call(
        self,
        rt: &Runtime,
        generic: Sexp,
        extra: &[Tagged],
        call: Sexp,
        args: &[Tagged],
        env: Env,
    ) -> Result<Sexp> {
        if let Some(observer) = rt.observer.get() {
            observer.method(rt, generic.name(), self.symbol, self.function);
        }
        if self.function.ty() == Type::Builtin {
            let primitive = PrimitiveCall::new(rt, self.function, call);
            return primitive.apply(rt, args, env, primitive.builtin.generic != Some(generic.name()));
        }
        let Some(function) = self.function.as_closure() else { return rt.apply(self.function, call, args, env) };
        rt.heap.scoped(|| {
            let add = |later, variable: &Tagged| rt.heap.node(Type::Pairlist, variable.value, later, variable.tag);
            let variables = extra.iter().rfold(self.variables, add);
            apply_closure(rt, function, rt.heap.lcons(self.symbol, call.cdr()), args, env, variables)
        })
    }
}

/// `UseMethod(generic, object)` in the frame `env`. Gives the method's value, which that is to return.
pub fn use_method(rt: &Runtime, generic: Sexp, object: Option<Sexp>, env: Env) -> Result<Sexp> {
    let Some(frame) = rt.stack.frame_of(env) else { bail!("UseMethod called from outside a function") };
    let (h, args) = (&rt.heap, rt.stack.arguments(&frame));
    let object = match object {
        Some(object) => object,
        None => rt.force(first_argument(h, frame.function.formals(), &args)?)?,
    };
    let query = Query { generic, group: None, classes: classes(rt, object)?, first: 0, tries_default: true };
    let home = frame.function.env();
    let (own_table, is_local) = origin(h, home, generic);
    let from = own_table.unwrap_or(frame.caller);
    let method = match query.select(rt, from)? {
        Some(method) if !method.is_default || !(is_local || object.is_object()) => method,
        default => search_further(rt, query, object, default, [from, home], is_local)?,
    };
    let mut extra = if env.has_only_formals() { TaggedList::new() } else { passed_locals(h, &frame, method.function) };
    extra.extend(own_table.map(|table| Tagged::new(h.sym(Known::GenericEnv), table.sexp())));
    method.call(rt, generic, &extra, frame.call, &args, frame.caller)
}

/// The table of methods that a package keeps for a generic of its own, and whether the generic is no package's.
#[inline(always)]
fn origin(h: &Heap, home: Env, generic: Sexp) -> (Option<Env>, bool) {
    if home.flag(Flag::BASE_FRAME) {
        return (None, false);
    }
    let info = h.stored(home, Known::Namespace).and_then(Sexp::as_env);
    let own_table = info.and_then(|info| h.stored(h.stored(info, Known::OwnMethods)?.as_env()?, generic)?.as_env());
    (own_table, info.is_none())
}

/// The method that `function` would choose if all it did was `UseMethod(generic)`, where that is remembered.
pub fn recalled_method(rt: &Runtime, function: Closure, generic: Sexp, object: Sexp, caller: Env) -> Option<Closure> {
    (!object.flag(Flag::S4) && rt.observer.get().is_none()).then_some(())?;
    let (own_table, is_local) = origin(&rt.heap, function.env(), generic);
    let query = Query { generic, group: None, classes: classes(rt, object).ok()?, first: 0, tries_default: true };
    let method = query.recall(rt, own_table.unwrap_or(caller))??;
    let could_find_more = is_local || (object.is_object() && !rt.library.has_attached_defaults(rt));
    method.function.as_closure().filter(|_| !method.is_default || !could_find_more)
}

/// Looks in the generic's own environment if that is a local one, and in the default packages, whose methods are
/// registered when they are attached.
fn search_further(
    rt: &Runtime,
    query: Query,
    object: Sexp,
    default: Option<Method>,
    [from, home]: [Env; 2],
    is_local: bool,
) -> Result<Method> {
    let at_home = if is_local || default.is_none() { query.select(rt, home)? } else { None };
    if let Some(method) = at_home.filter(|method| is_local && !method.is_default) {
        return Ok(method);
    }
    let default = default.or(at_home.filter(|method| method.is_default));
    if (object.is_object() || default.is_none()) && rt.library.autoload(rt, Sexp::NIL, rt.heap.global_env)? {
        return query.select(rt, from)?.or(default).ok_or_else(|| no_method(query));
    }
    default.ok_or_else(|| no_method(query))
}

#[cold]
fn no_method(Query { generic, classes, .. }: Query) -> Error {
    let quoted: Vec<_> = classes.elts().iter().map(|class| format!("'{}'", class.text())).collect();
    let class = if quoted.len() == 1 { classes.elt(0).text() } else { format!("c({})", quoted.join(", ")).into() };
    error!("no applicable method for '{}' applied to an object of class \"{class}\"", generic.name())
}

/// The generic's local variables, in the releases where they are the method's too.
#[inline(never)]
fn passed_locals(h: &Heap, frame: &Frame, method: Sexp) -> TaggedList {
    let Some(method) = method.as_closure() else { return TaggedList::new() };
    let is_formal = |function: Closure, name| function.formals().cells().any(|formal| formal.tag() == name);
    let is_local =
        |name: Sexp| name.name_bit() != HIDDEN_BIT && !is_formal(frame.function, name) && !is_formal(method, name);
    let locals = h.bindings(frame.env).into_iter().filter(|binding| is_local(binding.symbol()));
    let locals: TaggedList = locals.map(|binding| Tagged::new(binding.symbol(), binding.stored())).collect();
    if locals.is_empty() || h.follows(Change::MethodsGetNoLocals) { TaggedList::new() } else { locals }
}

/// The argument that a closure dispatches on: the one for its first formal, or else the first one.
#[inline]
pub(super) fn first_argument(h: &Heap, formals: Sexp, args: &[Tagged]) -> Result<Sexp> {
    let may_name_first =
        |arg: &Tagged| !arg.tag.is_nil() && formals.tag().name_bytes().starts_with(arg.tag.name_bytes());
    let index = match args.first() {
        None => return Ok(Sexp::NIL),
        Some(first) if first.tag == formals.tag() || formals.is_nil() => 0,
        Some(first) if first.tag.is_nil() && !args.iter().any(may_name_first) => 0,
        Some(_) => match_arguments(h, formals, args)?.source(0).unwrap_or(0),
    };
    Ok(Some(args[index].value).filter(|&value| value != Sexp::MISSING).unwrap_or(Sexp::NIL))
}
