//! Environments and their variables.

use crate::base::prelude::*;
use crate::heap::{Finalizer, Flag};
use crate::object::Binding;

pub const TABLE: &[Builtin] = &[
    primitive("globalenv", "", |rt, _| Ok(rt.heap.global_env.sexp())),
    primitive("emptyenv", "", |rt, _| Ok(rt.heap.empty_env.sexp())),
    primitive("baseenv", "", |rt, _| Ok(rt.heap.base_env.sexp())),
    function("new.env", "hash = TRUE, parent = parent.frame(), size = 29L", |rt, args| {
        new_env(rt, args).map(Env::sexp)
    }),
    function("environment", "fun = NULL", environment).frame_path(|_, asker, fun| match fun.as_closure() {
        Some(function) => Some(function.env().sexp()),
        None => (fun == Sexp::MISSING && asker.inlined == 0).then(|| asker.env.sexp()),
    }),
    primitive("environment<-", "fun, value", set_environment),
    primitive("as.environment", "x", |rt, args| as_environment(rt, args.first()?, args.env).map(Env::sexp)).generic(),
    function("parent.env", "env", parent_env),
    function("parent.env<-", "env, value", set_parent_env),
    function("topenv", "envir = parent.frame(), matchThisEnv = getOption('topLevelEnvironment')", |rt, args| {
        Ok(rt
            .heap
            .top_env(args.first()?.as_environment().unwrap_or(rt.heap.base_namespace), args.get("matchThisEnv")?)
            .sexp())
    }),
    function("environmentName", "env", environment_name),
    function("assign", "x, value, pos = -1, envir, inherits = FALSE, immediate = TRUE", assign).invisible(),
    function("get", "x, pos = -1L, envir, mode = 'any', inherits = TRUE", get),
    function("get0", "x, envir, mode = 'any', inherits = TRUE, ifnotfound = NULL", |rt, args| {
        find(rt, args, scope(rt, args, None)?)?
            .map_or_else(|| args.get("ifnotfound"), |binding| value_found(rt, args, binding))
    }),
    function("exists", "x, where = -1, envir, frame, mode = 'any', inherits = TRUE", exists),
    function(".remove", "names, envir, inherits", remove).invisible(),
    function(".ls", "envir, all.names, sorted", |rt, args| {
        Ok(rt.heap.binding_names(args.environment("envir")?, args.flag("all.names")?, args.flag("sorted")?))
    }),
    function("as.list.environment", "x, all.names = FALSE, sorted = FALSE, ...", as_list),
    function(
        "list2env",
        "x, envir = NULL, parent = parent.frame(), hash = (length(x) > 100), size = max(29L, length(x))",
        from_list,
    ),
    function("delayedAssign", "x, value, eval.env = parent.frame(1), assign.env = parent.frame(1)", delayed_assign)
        .lazy()
        .invisible(),
    function("lockEnvironment", "env, bindings = FALSE", |rt, args| {
        rt.heap.lock_environment(args.environment("env")?, args.flag("bindings")?);
        Ok(Sexp::NIL)
    })
    .invisible(),
    function("environmentIsLocked", "env", |rt, args| Ok(rt.heap.logical(args.environment("env")?.flag(Flag::LOCKED)))),
    function("lockBinding", "sym, env", |rt, args| set_locked(&rt.heap, args, true)).invisible(),
    function("unlockBinding", "sym, env", |rt, args| set_locked(&rt.heap, args, false)).invisible(),
    function("bindingIsLocked", "sym, env", |rt, args| Ok(rt.heap.logical(binding(&rt.heap, args)?.is_locked()))),
    function("bindingIsActive", "sym, env", |rt, args| Ok(rt.heap.logical(binding(&rt.heap, args)?.is_active()))),
    function("activeBindingFunction", "sym, env", |rt, args| {
        rt.heap.active_function(args.environment("env")?, name(&rt.heap, args.first()?)?)
    }),
    function("makeActiveBinding", "sym, fun, env", |rt, args| {
        rt.heap
            .make_active_binding(args.environment("env")?, name(&rt.heap, args.first()?)?, args.get("fun")?)
            .map(|()| Sexp::NIL)
    })
    .invisible(),
    function("reg.finalizer", "e, f, onexit = FALSE", |rt, args| {
        rt.heap
            .weak_ref(args.first()?, Sexp::NIL, Finalizer::Function(args.get("f")?), args.flag("onexit")?)
            .map(|_| Sexp::NIL)
    }),
];

fn new_env(rt: &Runtime, args: &Args) -> Result<Env> {
    let parent = args.environment("parent").map_err(|_| error!("'enclos' must be an environment"))?;
    let size = args.size("size").ok().filter(|&size| size > 0).unwrap_or(29);
    Ok(rt.heap.sized_env(parent, if args.flag("hash")? { size } else { 0 }))
}

fn environment(rt: &Runtime, args: &Args) -> Result<Sexp> {
    Ok(match args.first()? {
        function if function.ty() == Type::Closure => Closure::of(function).env().sexp(),
        nothing if nothing.is_nil() => args.env.sexp(),
        other => rt.heap.get_attr(other, ".Environment"),
    })
}

fn set_environment(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let [x, value] = args.take()?;
    let x = args.modifiable(x);
    match value.as_environment() {
        Some(env) if x.ty() == Type::Closure => Closure::of(x).set_env(env),
        None if x.ty() == Type::Closure || !value.is_nil() => bail!("replacement object is not an environment"),
        _ => rt.heap.set_attr(x, ".Environment", value)?,
    }
    Ok(x)
}

/// `env` is where the call is made: position -1 is that environment.
fn as_environment(rt: &Runtime, x: Sexp, env: Env) -> Result<Env> {
    match x.ty() {
        Type::Nil => bail!("using 'as.environment(NULL)' is defunct"),
        Type::Integer | Type::Real => match rt.heap.as_int(x) {
            // As an argument, it means the caller of the function that has asked for its value.
            -1 => Ok(match (rt.stack.frame_of(env), rt.stack.frames().next()) {
                (Some(own), Some(asker)) if env.parent() == Some(rt.heap.base_namespace) || asker.env == env => {
                    own.caller
                }
                (_, Some(asker)) => asker.caller,
                _ => env,
            }),
            position => rt
                .heap
                .global_env
                .ancestors()
                .nth((position as usize).wrapping_sub(1))
                .ok_or_else(|| error!("invalid 'pos' argument")),
        },
        Type::String if !x.is_empty() => {
            let wanted = x.elt(0).text();
            let attached = || rt.heap.global_env.ancestors().find(|&env| rt.heap.search_name(env) == wanted);
            if attached().is_none() {
                rt.library.autoload(rt, rt.heap.symbol(&wanted), rt.heap.global_env)?;
            }
            attached().ok_or_else(|| error!("no item called \"{wanted}\" on the search list"))
        }
        Type::List => fill(rt, rt.heap.sized_env(rt.heap.empty_env, if x.len() > 100 { x.len() } else { 0 }), x),
        _ => x.as_environment().ok_or_else(|| error!("invalid object for 'as.environment'")),
    }
}

fn parent_env(_: &Runtime, args: &Args) -> Result<Sexp> {
    let env = args.environment("env").map_err(|_| error!("argument is not an environment"))?;
    env.parent().map(Env::sexp).ok_or_else(|| error!("the empty environment has no parent"))
}

fn set_parent_env(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (env, parent) = (args.environment("env")?, args.environment("value")?);
    if env == rt.heap.empty_env {
        bail!("can not set parent of the empty environment");
    } else if parent.ancestors().any(|ancestor| ancestor == env) {
        bail!("an environment cannot be its own enclosure");
    }
    env.set_parent(parent);
    args.first()
}

fn environment_name(rt: &Runtime, args: &Args) -> Result<Sexp> {
    Ok(match args.first()?.as_environment() {
        None => rt.heap.string(""),
        Some(env) if env == rt.heap.global_env => rt.heap.string("R_GlobalEnv"),
        Some(env) if env == rt.heap.empty_env => rt.heap.string("R_EmptyEnv"),
        Some(env) if env == rt.heap.base_env => rt.heap.string("base"),
        Some(env) => {
            let name = rt.heap.namespace_spec(env).unwrap_or_else(|| env.attr(Known::Name));
            rt.heap.string_of(if name.ty() == Type::String && !name.is_empty() {
                name.elt(0)
            } else {
                rt.heap.blank_string
            })
        }
    })
}

/// The environment given as `envir`, or else by the argument named `position`.
fn scope(rt: &Runtime, args: &Args, position: Option<&str>) -> Result<Env> {
    let position = position.filter(|name| args.supplied(name)).map(|name| args.get(name)).transpose()?;
    match (args.optional("envir"), position) {
        (Some(frame), _) if frame.ty().is_number() => super::frames::numbered_env(rt, rt.heap.as_int(frame), args.env),
        (Some(_), _) => args.environment("envir"),
        (None, Some(position)) if !position.ty().is_number() || rt.heap.as_int(position) != -1 => {
            as_environment(rt, position, args.env)
        }
        (None, _) => Ok(args.env),
    }
}

fn name(h: &Heap, x: Sexp) -> Result<Sexp> {
    match x.ty() {
        Type::Symbol => Ok(x),
        Type::String if !x.is_empty() && !x.elt(0).is_empty() => Ok(h.symbol_from_chars(x.elt(0))),
        _ => bail!("invalid first argument"),
    }
}

fn assign(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (symbol, value, env) = (name(&rt.heap, args.first()?)?, args.get("value")?, scope(rt, args, Some("pos"))?);
    if args.flag("inherits")? {
        rt.assign_inherited(env, symbol, value)?
    } else {
        rt.define(env, symbol, value)?
    }
    Ok(value)
}

/// The types that `mode` treats as one.
fn mode_of(ty: Type) -> Type {
    match ty {
        Type::Integer => Type::Real,
        _ if ty.is_function() => Type::Closure,
        _ => ty,
    }
}

fn find(rt: &Runtime, args: &Args, env: Env) -> Result<Option<Binding>> {
    if args.first()?.ty() == Type::String && args.first()?.len() > 1 {
        bail!("first argument has length > 1");
    }
    let (symbol, mode, inherits) = (name(&rt.heap, args.first()?)?, args.text("mode")?, args.flag("inherits")?);
    let mode = if mode == "function" { Some(Type::Closure) } else { Type::from_name(&mode).map(mode_of) };
    if inherits {
        rt.lookup(env, symbol)?;
    }
    for binding in
        env.ancestors().take(if inherits { usize::MAX } else { 1 }).filter_map(|env| rt.heap.binding(env, symbol))
    {
        if mode == Some(Type::Any) || mode == Some(mode_of(rt.value(binding)?.ty())) {
            return Ok(Some(binding));
        }
    }
    Ok(None)
}

fn value_found(rt: &Runtime, args: &Args, binding: Binding) -> Result<Sexp> {
    if binding.stored() != Sexp::MISSING {
        return rt.value(binding);
    }
    let (name, is_classed) =
        (name(&rt.heap, args.first()?)?.printname().shown(), rt.heap.follows(Change::MissingArgumentIsClassed));
    let classes: &[&str] = if is_classed { &["getMissingError", "missingArgError"] } else { &[] };
    Err(crate::guard::Error::classed(classes, format!("argument \"{name}\" is missing, with no default")))
}

fn get(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let name = name(&rt.heap, args.first()?)?.printname().shown();
    match (find(rt, args, scope(rt, args, Some("pos"))?)?, &*args.text("mode")?) {
        (Some(binding), _) => value_found(rt, args, binding),
        (None, "any") => bail!("object '{name}' not found"),
        (None, mode) => bail!("object '{name}' of mode '{mode}' was not found"),
    }
}

fn exists(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let frame = args.optional("frame").map(|frame| super::frames::numbered_env(rt, rt.heap.as_int(frame), args.env));
    Ok(rt.heap.logical(find(rt, args, frame.unwrap_or_else(|| scope(rt, args, Some("where")))?)?.is_some()))
}

fn remove(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (env, inherits) = (args.environment("envir")?, args.flag("inherits")?);
    for name in args.strings("names")? {
        let symbol = rt.heap.symbol_from_chars(name);
        let owner = if inherits { rt.find_owner(env, symbol).map_or(env, |found| found.0) } else { env };
        if !rt.heap.unbind(owner, symbol)? {
            rt.heap.warn(format!("object '{}' not found", name.shown()));
        }
    }
    Ok(Sexp::NIL)
}

fn as_list(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let env = args.environment("x")?;
    let symbols = rt.heap.bound_symbols(env, args.flag("all.names")?, args.flag("sorted")?);
    let names = rt.heap.strings_of(symbols.iter().map(|symbol| symbol.printname()));
    let value = |&symbol: &Sexp| Ok(rt.get_local(env, symbol)?.unwrap_or(Sexp::NIL));
    let list = rt.heap.list(symbols.iter().map(value).collect::<Result<Vec<_>>>()?);
    Ok(if list.is_empty() { list } else { rt.heap.store_attr(list, Known::Names, names) })
}

fn fill(rt: &Runtime, env: Env, list: Sexp) -> Result<Env> {
    if list.names().len() != list.len() {
        bail!("names(x) must be a character vector of the same length as x");
    }
    list.names()
        .elts()
        .iter()
        .zip(list.elts())
        .try_for_each(|(&name, value)| rt.define(env, rt.heap.symbol_from_chars(name), value))?;
    Ok(env)
}

fn from_list(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let list = args.typed("x", Type::List).map_err(|_| error!("first argument must be a named list"))?;
    fill(rt, if args.get("envir")?.is_nil() { new_env(rt, args)? } else { args.environment("envir")? }, list)
        .map(Env::sexp)
}

fn delayed_assign(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let env = |formal| rt.force(args.get(formal)?)?.as_environment().ok_or_else(|| args.invalid(formal));
    let promise = rt.heap.promise(args.get("value")?.expression(), env("eval.env")?);
    rt.define(env("assign.env")?, name(&rt.heap, rt.force(args.first()?)?)?, promise).map(|()| Sexp::NIL)
}

fn binding(h: &Heap, args: &Args) -> Result<Binding> {
    h.existing_binding(args.environment("env")?, name(h, args.first()?)?)
}

fn set_locked(h: &Heap, args: &Args, locked: bool) -> Result<Sexp> {
    binding(h, args)?.set_locked(locked);
    Ok(Sexp::NIL)
}
