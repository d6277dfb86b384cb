//! Code as data: quoting, substituting, building and evaluating calls.

use crate::base::prelude::*;
use crate::eval::sources;
use crate::eval::{Jump, Landing, TaggedList, compiled, dispatch, eval_in_frame, push_promises, run_function};
use crate::heap::{Flag, Primitive};
use crate::object;
use crate::object::nested;

pub const TABLE: &[Builtin] = &[
    special("quote", quote),
    special("substitute", substitute),
    special("~", formula),
    special("missing", missing),
    special("call", call),
    special(".Internal", internal),
    function(".is_in_group", "primitive", |rt, args| {
        Ok(rt.heap.logical(rt.builtin(args.first()?).is_some_and(|builtin| builtin.group.is_some())))
    }),
    special("UseMethod", use_method),
    special("forceAndCall", force_and_call),
    function("NextMethod", "generic = NULL, object = NULL, ...", next_method).lazy().own_visibility(),
    primitive(".Primitive", "name", find_primitive),
    primitive("as.call", "x", as_call).generic(),
    function("as.function.default", "x, envir = parent.frame(), ...", as_function),
    function(
        "eval",
        "expr, envir = parent.frame(), enclos = if (is.list(envir) || is.null(envir)) parent.frame() else baseenv()",
        eval,
    )
    .computes_defaults()
    .own_visibility(),
    function("do.call", "what, args, quote = FALSE, envir = parent.frame()", do_call).own_visibility(),
    function("withVisible", "x", with_visible).lazy(),
    pure_function(".formals", "fun", formals),
    pure_function(".body", "fun", |_, args| {
        args.first().map(|f| if f.ty() == Type::Closure { Closure::of(f).body() } else { Sexp::NIL })
    }),
    function("all.names", "expr, functions = TRUE, max.names = -1L, unique = FALSE", all_names),
    function("all.vars", "expr, functions = FALSE, max.names = -1L, unique = TRUE", all_names),
];

fn quote(_: &Runtime, call: Sexp, _: Env) -> Result<Sexp> {
    match call.cdr().len() {
        1 => Ok(call.cadr().frozen()),
        count => bail!("{count} arguments passed to 'quote' which requires 1"),
    }
}

fn formula(rt: &Runtime, call: Sexp, env: Env) -> Result<Sexp> {
    if call.is_object() {
        return Ok(call);
    }
    // The methods for formulas belong to a default package.
    rt.library.autoload(rt, Sexp::NIL, rt.heap.global_env)?;
    Ok(rt.heap.store_attr(
        rt.heap.with_class(rt.heap.shallow_duplicate(call), &["formula"]),
        ".Environment",
        env.sexp(),
    ))
}

fn substitute(rt: &Runtime, call: Sexp, env: Env) -> Result<Sexp> {
    if call.cdr().is_nil() {
        return Ok(Sexp::MISSING);
    }
    let is_swapped = call.cdr().tag().name() == "env";
    let (code, scope) = if is_swapped { (call.cddr(), call.cdr()) } else { (call.cdr(), call.cddr()) };
    let scope = match if scope.is_nil() { env.sexp() } else { rt.eval(scope.car(), env)? } {
        global if global == rt.heap.global_env => rt.heap.empty_env,
        list if matches!(list.ty(), Type::List | Type::Pairlist | Type::Nil) => {
            frame_from_list(&rt.heap, list, rt.heap.base_env)
        }
        other => other.as_environment().ok_or_else(|| error!("invalid environment specified"))?,
    };
    rt.visible.set(true);
    // As an element of a call, `...` stands for its first element.
    Ok(object::substitute(&rt.heap, rt.heap.cons(code.car(), Sexp::NIL), scope)?.car())
}

/// An environment whose variables are the named elements of a list. Of two with one name, the first counts.
fn frame_from_list(h: &Heap, list: Sexp, parent: Env) -> Env {
    let env = h.sized_env(parent, 0);
    env.set_bindings(
        h.pairlist(h.tagged_elements(list).into_iter().filter(|element| !element.tag.is_nil())),
        Sexp::NIL,
    );
    env
}

/// GNU R gives an S4 method's argument its default only if the generic has one too, so it is missing when passed on.
fn is_default_of_method(rt: &Runtime, stored: Sexp) -> bool {
    let promises = std::iter::successors(stored.as_promise(), |promise| promise.code().as_promise());
    let Some((env, name)) = promises.last().and_then(|promise| Some((promise.env()?, promise.code()))) else {
        return false;
    };
    let is_omitted = name.ty() == Type::Symbol && rt.heap.binding(env, name).is_some_and(|formal| formal.was_omitted());
    let generic = || rt.stack.numbered(rt.stack.frame_of(env)?.number - 1).map(|frame| frame.function.formals());
    is_omitted
        && dispatch::variable(rt, env, Known::LaterMethods).is_some()
        && generic()
            .is_some_and(|formals| formals.cells().any(|cell| cell.tag() == name && cell.car() == Sexp::MISSING))
}

fn missing(rt: &Runtime, call: Sexp, env: Env) -> Result<Sexp> {
    let symbol = match call.cadr().expression() {
        name if name.ty() == Type::String && name.len() == 1 => rt.heap.symbol_from_chars(name.elt(0)),
        name if name.ty() == Type::Symbol => name,
        _ => bail!("invalid use of 'missing'"),
    };
    Ok(rt.heap.shared_logical(is_missing(rt, symbol, env)?.into()))
}

pub(super) fn is_missing(rt: &Runtime, symbol: Sexp, env: Env) -> Result<bool> {
    Ok(match rt.heap.binding(env, symbol) {
        _ if symbol.flag(Flag::DOT_DOT) => rt.lacks_value(symbol, env),
        Some(binding) => {
            binding.was_omitted() || rt.is_unsupplied(binding) || is_default_of_method(rt, binding.stored())
        }
        None => bail!("'missing' can only be used for arguments"),
    })
}

fn call(rt: &Runtime, call: Sexp, env: Env) -> Result<Sexp> {
    let mut args = TaggedList::new();
    push_promises(rt, &mut args, call.cdr(), env)?;
    args.iter_mut().try_for_each(|arg| rt.force(arg.value).map(|value| arg.value = value))?;
    rt.visible.set(true);
    match args.split_first() {
        Some((name, args)) if name.value.ty() == Type::String && name.value.len() == 1 => {
            Ok(rt.heap.language(rt.heap.symbol_from_chars(name.value.elt(0)), args.iter().copied()))
        }
        _ => bail!("first argument must be a character string"),
    }
}

/// Runs the builtin that a closure's body names. Packages that call GNU R's internal functions themselves reach
/// the base function `.Internal.name`, where there is one.
fn internal(rt: &Runtime, call: Sexp, env: Env) -> Result<Sexp> {
    let (name, arguments) = (call.cadr().car(), call.cadr().cdr());
    if let Some(adapter) = rt
        .get_local(rt.heap.base_env, &*format!(".Internal.{}", name.name()))?
        .filter(|adapter| !arguments.is_nil() || rt.builtin(*adapter).is_none())
    {
        return rt.eval(rt.heap.lcons(adapter, arguments), env);
    }
    let function =
        rt.get_local(rt.heap.base_env, name)?.filter(|function| function.ty() == Type::Closure && arguments.is_nil());
    match function.and_then(|function| Some((rt.builtin(function)?, Closure::of(function).formals()))) {
        Some((builtin, formals)) => run_function(rt, builtin, formals, env),
        None => Err(run_original(rt, name, env)?),
    }
}

/// A package may have stored a copy of one of GNU R's base functions, whose body ends in `.Internal(name(...))`. This
/// runs rsub's function in its place, and gives the jump that returns the value from the copy.
fn run_original(rt: &Runtime, name: Sexp, env: Env) -> Result<crate::guard::Error> {
    let copy = rt.stack.frame_of(env).filter(|frame| frame.function.env() == rt.heap.base_namespace);
    // A generic's default says which function it is a copy of.
    let generic = copy.and_then(|frame| frame.function.attr(Known::GenericName).elts().first().copied());
    let original = generic.map_or(name, |generic| rt.heap.symbol_from_chars(generic));
    let own = rt.get_local(rt.heap.base_env, original)?.filter(|own| own.ty().is_function());
    let tags = |formals: Sexp| formals.cells().map(Sexp::tag);
    let formals_of =
        |own: Sexp| if own.ty() == Type::Closure { Closure::of(own).formals() } else { Primitive::of(own).formals() };
    let is_alike = |copy: Closure, own: Sexp| tags(copy.formals()).eq(tags(formals_of(own)));
    match copy.zip(own) {
        Some((frame, own)) if own != frame.function && (generic.is_some() || is_alike(frame.function, own)) => {
            let value = rt.apply(own, frame.call, &rt.stack.arguments(&frame), frame.caller)?;
            Ok(rt.jump(Jump { landing: Landing::Return, target: env.sexp(), value }))
        }
        _ => bail!("the .Internal function '{}' is not supported by rsub", name.name()),
    }
}

fn use_method(rt: &Runtime, call: Sexp, env: Env) -> Result<Sexp> {
    let generic = rt.eval(call.cadr(), env)?;
    if generic.ty() != Type::String || generic.len() != 1 {
        bail!("'generic' argument must be a character string");
    }
    let object = call.cddr().non_nil().map(|cell| rt.eval(cell.car(), env)).transpose()?;
    Err(rt.return_from(env, dispatch::use_method(rt, rt.heap.symbol_from_chars(generic.elt(0)), object, env)?))
}

fn next_method(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let generic =
        Some(rt.force(args.first()?)?).filter(|name| name.ty() == Type::String).map(|name| name.elt(0).text());
    dispatch::next_method(rt, generic.as_deref(), args.dots, args.env)
}

fn force_and_call(rt: &Runtime, call: Sexp, env: Env) -> Result<Sexp> {
    let count = rt.heap.as_int(rt.eval(call.cadr(), env)?);
    rt.force_and_call(rt.heap.lcons(call.caddr(), call.cddr().cdr()), count.max(0) as usize, env)
}

fn find_primitive(rt: &Runtime, args: &Args) -> Result<Sexp> {
    rt.get_local(rt.heap.base_env, &*args.text("name")?)?.ok_or_else(|| error!("no such primitive function"))
}

fn as_call(rt: &Runtime, args: &Args) -> Result<Sexp> {
    match args.first()? {
        x if x.ty() == Type::Language => Ok(x),
        x if (x.ty().is_list() || x.ty() == Type::Pairlist) && !x.is_empty() => {
            let call = rt.heap.pairlist(rt.heap.tagged_elements(x));
            call.set_type(Type::Language);
            Ok(call)
        }
        _ => bail!("invalid argument list"),
    }
}

fn as_function(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let x = args.first()?;
    if x.ty().is_function() {
        return Ok(x);
    } else if !matches!(x.ty(), Type::List | Type::Pairlist) || x.is_empty() {
        bail!("list argument expected");
    }
    let mut formals = rt.heap.tagged_elements(x);
    let body = formals.pop().map_or(Sexp::NIL, |last| last.value);
    if formals.iter().any(|formal| formal.tag.is_nil()) {
        bail!("invalid formal argument list for \"as.function\"");
    }
    Ok(rt.heap.closure(rt.heap.pairlist(formals), body, args.environment("envir")?))
}

fn formals(_: &Heap, args: &Args) -> Result<Sexp> {
    let function = args.first()?;
    Ok(match function.ty() {
        Type::Closure => Closure::of(function).formals(),
        Type::Builtin | Type::Special => Primitive::of(function).formals(),
        _ => Sexp::NIL,
    })
}

fn eval(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (code, scope) = (args.first()?, args.optional("envir").unwrap_or(args.env.sexp()));
    let enclosure = args.optional("enclos").unwrap_or(if scope.ty() == Type::S4 { Sexp::NIL } else { args.env.sexp() });
    let enclosure = || {
        enclosure.non_nil().unwrap_or(rt.heap.base_env.sexp()).as_environment().ok_or_else(|| args.invalid("enclos"))
    };
    let env = match scope.ty() {
        Type::Nil => enclosure()?,
        Type::S4 if scope.as_environment().is_none() => enclosure()?,
        Type::List | Type::Pairlist => frame_from_list(&rt.heap, scope, enclosure()?),
        Type::Integer | Type::Real if scope.len() == 1 => {
            super::frames::numbered_env(rt, rt.heap.as_int(scope), args.env)?
        }
        ty => scope.as_environment().ok_or_else(|| error!("invalid 'envir' argument of type '{ty}'"))?,
    };
    let own = rt.stack.frames().next().expect("eval has a frame");
    // Packages look here for where they are being evaluated, and compiled code makes this frame with no variables.
    if rt.heap.binding(own.env, Known::Envir).is_none() {
        rt.heap.bind(own.env, Known::Envir, scope)?;
    }
    eval_in_frame(rt, &own, env, || match code.ty() {
        Type::Expression => {
            sources::eval_with_sources(rt, code.elts().iter().copied(), code.attr(Known::Srcref), 0, env)
        }
        _ => {
            compiled::count_run(rt, code);
            rt.run_promised(code, env).map(|value| rt.heap.hold(value))
        }
    })
}

fn do_call(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let [what, arguments] = args.take()?;
    let head = match what.ty() {
        Type::String if what.len() == 1 && !what.elt(0).is_empty() => rt.heap.symbol_from_chars(what.elt(0)),
        ty if ty.is_function() => what,
        _ => bail!("'what' must be a function or character string"),
    };
    if !matches!(arguments.ty(), Type::List | Type::Pairlist) {
        bail!("second argument must be a list");
    }
    let mut arguments = rt.heap.tagged_elements(arguments);
    if args.flag("quote")? {
        arguments.iter_mut().for_each(|argument| argument.value = rt.heap.enquoted(argument.value));
    }
    rt.eval(rt.heap.language(head, arguments), args.environment("envir")?)
}

fn with_visible(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let value = rt.eval(args.first()?, args.env)?;
    Ok(rt.heap.named_list(&[("value", value), ("visible", rt.heap.logical(rt.visible.get()))]))
}

fn all_names(rt: &Runtime, args: &Args) -> Result<Sexp> {
    fn walk(code: Sexp, functions: bool, depth: usize, found: &mut dyn FnMut(Sexp)) {
        match code.ty() {
            Type::Symbol if code != Sexp::MISSING => found(code.printname()),
            Type::Language => {
                code.cars().skip(usize::from(!functions)).for_each(|part| walk(part, functions, nested(depth), found))
            }
            Type::Expression => code.elts().iter().for_each(|&part| walk(part, functions, nested(depth), found)),
            _ => {}
        }
    }
    let (mut names, unique, most) = (Vec::new(), args.flag("unique")?, args.int("max.names")? as usize);
    walk(args.first()?, args.flag("functions")?, 0, &mut |name| {
        if names.len() < most && !(unique && names.contains(&name)) {
            names.push(name);
        }
    });
    Ok(rt.heap.strings_of(names))
}
