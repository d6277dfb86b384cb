//! S4 dispatch. R code ranks a generic's methods, once for each combination of classes, and this remembers its answers.

use super::cache::Key;
use crate::eval::builtin::typed::Value;
use crate::eval::{Builtin, Runtime, TaggedList, apply_closure, match_arguments};
use crate::guard::Result;
use crate::heap::{Closure, Env, Flag, Heap, Known, Sexp, Type};
use crate::object::Tagged;
use std::cell::RefCell;

/// Calls the first of a list of methods, leaving the rest in its frame for `callNextMethod`.
pub fn call_s4_method(
    rt: &Runtime,
    methods: Sexp,
    generic: Sexp,
    call: Sexp,
    args: &[Tagged],
    env: Env,
) -> Result<Sexp> {
    call_chosen(rt, chosen(&rt.heap, methods, generic), call, args, env)
}

/// The first of `methods` and the variables for its frame, as a cell. It is `NULL` for none.
fn chosen(h: &Heap, methods: Sexp, generic: Sexp) -> Sexp {
    let methods = methods.elts();
    let Some((&first, later)) = methods.split_first() else { return Sexp::NIL };
    let variables = [(Known::Generic, generic), (Known::LaterMethods, h.list(later.iter().copied()))];
    h.cons(first, h.pairlist(variables.map(|(name, value)| Tagged::new(h.sym(name), value.frozen()))))
}

fn call_chosen(rt: &Runtime, chosen: Sexp, call: Sexp, args: &[Tagged], env: Env) -> Result<Sexp> {
    match chosen.car().as_closure() {
        Some(method) => rt.heap.scoped(|| apply_closure(rt, method, call, args, env, chosen.cdr())),
        None => rt.apply(chosen.car(), call, args, env),
    }
}

/// `standardGeneric(name)` in the frame `env`.
pub fn standard_generic(rt: &Runtime, name: Sexp, env: Env) -> Result<Sexp> {
    let Some(frame) = rt.stack.frame_of(env) else {
        bail!("'standardGeneric' was called from outside a generic function")
    };
    let (h, function) = (&rt.heap, frame.function);
    let (generic, signature) = (function.attr(Known::GenericName), function.attr(Known::Signature));
    let class_at = |index: usize| {
        let name = Some(signature).filter(|all| index < all.len()).map(|all| h.symbol_from_chars(all.elt(index)));
        Ok(match name.map(|name| h.binding(env, name).filter(|_| !name.is(Known::Dots))) {
            None => Operand::Missing,
            Some(None) => Operand::Unknown,
            Some(Some(binding)) if binding.was_omitted() || rt.is_unsupplied(binding) => Operand::Missing,
            Some(Some(binding)) => Operand::Value(rt.value(binding)?),
        })
    };
    let rank =
        || Ok(chosen(h, rt.call_base(".S4_for_generic", [name, function.sexp(), env.sexp()], h.base_env)?, name));
    let method = choose(rt, &[h.as_chars(name), h.as_chars(generic.attr(Known::Package))], class_at, rank)?;
    let mut arguments = rt.stack.arguments(&frame);
    if function.body().car().name() != "standardGeneric" {
        take_assigned(rt, function.formals(), env, &mut arguments)?;
    }
    call_chosen(rt, method, frame.call, &arguments, frame.caller)
}

/// A generic may assign to its arguments before it dispatches, and then the method gets the new values.
fn take_assigned(rt: &Runtime, formals: Sexp, frame: Env, arguments: &mut TaggedList) -> Result<()> {
    let matched = match_arguments(&rt.heap, formals, arguments)?;
    for (index, name) in formals.cells().map(Sexp::tag).enumerate().filter(|(_, name)| !name.is(Known::Dots)) {
        let Some(binding) = rt.heap.binding(frame, name).filter(|binding| !binding.was_omitted()) else { continue };
        let source = matched.source(index);
        if source.is_some_and(|source| arguments[source].value == binding.stored()) {
            continue;
        }
        let value = rt.heap.forced_promise(name, rt.value(binding)?);
        match source {
            Some(source) => arguments[source].value = value,
            None => arguments.push(Tagged::new(name, value)),
        }
    }
    Ok(())
}

/// Runs a primitive's S4 method for these arguments, if a loaded package has one.
pub(super) fn from_primitive(
    rt: &Runtime,
    generic: Sexp,
    call: Sexp,
    args: &[Tagged],
    env: Env,
) -> Result<Option<Sexp>> {
    let h = &rt.heap;
    let name = || h.string_of(generic.printname());
    let ask = || rt.call_base(".S4_chooser", [name()], h.base_env);
    let Some(chooser) = rt.methods.remembered(h, &[h.sym(Known::Function), generic], ask)?.non_nil() else {
        return Ok(None);
    };
    let formals = Closure::of(chooser).formals();
    let matched = match_arguments(h, formals, args).map_err(|error| rt.signal(error, call))?;
    let class_at = |index: usize| {
        let formal = formals.cells().enumerate().filter(|(_, formal)| !formal.tag().is(Known::Dots)).nth(index);
        Ok(match formal.and_then(|(formal, _)| matched.source(formal)).map(|source| args[source].value) {
            Some(argument) if !rt.leads_to_missing(argument) => Operand::Value(rt.force(argument)?),
            _ => Operand::Missing,
        })
    };
    let rank = || Ok(chosen(h, rt.apply(chooser, call, args, env)?, name()));
    let method = choose(rt, &primitive_key(rt, generic), class_at, rank)?;
    (method.car().ty() == Type::Closure).then(|| call_chosen(rt, method, call, args, env)).transpose()
}

/// A primitive's name, and the packages that may own its methods.
fn primitive_key(rt: &Runtime, generic: Sexp) -> [Sexp; 3] {
    let owner = |name| rt.heap.constant_symbol(name).printname();
    [generic.printname(), owner("base"), owner("methods")]
}

/// The method that `standardGeneric(name)` would choose in `function`, where that is remembered. `argument` gives the
/// value for a formal, by its position.
pub fn recalled_s4_method(
    rt: &Runtime,
    function: Closure,
    name: Sexp,
    argument: impl Fn(usize) -> Option<Sexp>,
) -> Option<Closure> {
    let (h, signature) = (&rt.heap, function.attr(Known::Signature));
    let operand = |index: usize| {
        let name = (index < signature.len()).then(|| h.symbol_from_chars(signature.elt(index)));
        match name.map(|name| function.formals().cells().position(|own| own.tag() == name && !name.is(Known::Dots))) {
            None => Operand::Missing,
            Some(None) => Operand::Unknown,
            Some(Some(formal)) => argument(formal).map_or(Operand::Missing, Operand::Value),
        }
    };
    recall(rt, &[name, h.as_chars(function.attr(Known::GenericName).attr(Known::Package))], operand)
}

/// The same for a primitive with one or two operands, which have no tags.
pub fn recalled_s4_method_of_builtin(
    rt: &Runtime,
    builtin: &Builtin,
    operand: impl Fn(usize) -> Option<Sexp>,
) -> Option<Closure> {
    let (h, generic) = (&rt.heap, rt.heap.constant_symbol(builtin.generic?));
    let formals = rt.methods.s4_answer(h, &[h.sym(Known::Function), generic])?.as_closure()?.formals();
    let count = (0..3).map_while(&operand).count();
    let is_positional = count <= 2 && formals.cells().take(count).all(|formal| !formal.tag().is(Known::Dots));
    let is_s4 = (0..builtin.dispatching_arguments()).filter_map(&operand).any(|x| x.flag(Flag::S4));
    (is_positional && is_s4 && count <= formals.len()).then_some(())?;
    recall(rt, &primitive_key(rt, generic), |index| operand(index).map_or(Operand::Missing, Operand::Value))
}

fn recall(rt: &Runtime, generic: &[Sexp], operand: impl Fn(usize) -> Operand) -> Option<Closure> {
    let (h, mut key) = (&rt.heap, key_for(&rt.heap, generic));
    for index in 0..h.as_int(rt.methods.s4_answer(h, &key)?) as usize {
        add_classes(rt, &mut key, operand(index))?;
    }
    rt.methods.s4_answer(h, &key)?.car().as_closure()
}

/// The inline cache of one call: its last method, which the runtime's own cache keeps alive for as long as the version
/// lasts. It keeps the names of the classes that decided, too.
#[derive(Default)]
pub struct S4Site(RefCell<Option<SiteChoice>>);

struct SiteChoice {
    version: u64,
    generic: u64,
    classes: Key,
    method: Closure,
}

impl S4Site {
    /// `generic` is a number that tells the site's generics apart.
    #[inline(always)]
    pub fn method(
        &self,
        rt: &Runtime,
        generic: u64,
        values: &[Value],
        recall: impl FnOnce() -> Option<Closure>,
    ) -> Option<Closure> {
        let (version, mut classes) = (rt.methods.s4_version(), Key::new());
        for value in values {
            add_classes(rt, &mut classes, Operand::Value(value.boxed(&rt.heap)))?;
        }
        let is_same =
            |known: &&SiteChoice| (known.version, known.generic) == (version, generic) && known.classes == classes;
        if let Some(known) = self.0.borrow().as_ref().filter(is_same) {
            return Some(known.method);
        }
        let method = recall()?;
        self.0.replace(Some(SiteChoice { version, generic, classes, method }));
        Some(method)
    }
}

#[inline(always)]
fn key_for(h: &Heap, generic: &[Sexp]) -> Key {
    let mut key = Key::new();
    key.push(h.sym(Known::Signature));
    generic.iter().for_each(|&word| key.push(word));
    key
}

/// Adds an operand to a key, unless its class is unknown.
#[inline(always)]
fn add_classes(rt: &Runtime, key: &mut Key, operand: Operand) -> Option<()> {
    let classes = match operand {
        Operand::Value(x) if x.is_object() => x.class(),
        Operand::Value(x) => rt.methods.implicit_class(&rt.heap, x),
        Operand::Missing => Sexp::NIL,
        Operand::Unknown => return None,
    };
    key.push(Sexp::NIL);
    (0..classes.len()).for_each(|index| key.push(classes.elt(index)));
    Some(())
}

/// An argument that methods are chosen by.
enum Operand {
    Value(Sexp),
    Missing,
    /// Its class is not one object's, as with `...`.
    Unknown,
}

/// What `rank` gives, asked once for each combination of the operands' classes. `generic` is its name and its owners.
#[inline(always)]
fn choose(
    rt: &Runtime,
    generic: &[Sexp],
    operand: impl Fn(usize) -> Result<Operand>,
    rank: impl FnOnce() -> Result<Sexp>,
) -> Result<Sexp> {
    let (h, version) = (&rt.heap, rt.methods.s4_version());
    let mut key = key_for(h, generic);
    let Some(width) = rt.methods.s4_answer(h, &key).or_else(|| learn_width(rt, &key)) else { return rank() };
    for index in 0..h.as_int(width) as usize {
        if add_classes(rt, &mut key, operand(index)?).is_none() {
            return rank();
        }
    }
    // Evaluating the operands may have loaded more methods.
    if rt.methods.s4_version() == version { rt.methods.remembered(h, &key, rank) } else { rank() }
}

/// How many arguments of a generic matter, once `.S4_for_frame` has left that in its memory.
#[cold]
fn learn_width(rt: &Runtime, key: &[Sexp]) -> Option<Sexp> {
    let mut name = b"width ".to_vec();
    for word in &key[1..] {
        word.append_to(&mut name);
        name.push(b' ');
    }
    let width = rt.heap.stored(rt.methods.s4_memory(&rt.heap), rt.heap.symbol_from_bytes(&name))?;
    rt.methods.remembered(&rt.heap, key, || Ok(width)).ok().filter(|&width| rt.heap.as_int(width) > 0)
}
