//! Environments, their variables, and namespaces.

use super::functions::{field, typed};
use crate::capi::prelude::*;
use crate::check;
use crate::heap::Text;
use crate::object::Binding;
use crate::package;

pub(super) fn environment(x: Sexp) -> Result<Env> {
    match x.as_environment() {
        None if x.is_nil() => bail!("use of NULL environment is defunct"),
        env => env.ok_or_else(|| check::wrong_type(error!("not an environment"))),
    }
}

pub(super) fn symbol(x: Sexp) -> Result<Sexp> {
    if x.ty() == Type::Symbol { Ok(x) } else { Err(check::wrong_type(error!("not a symbol"))) }
}

fn stored(rt: &Runtime, binding: Option<Binding>) -> Result<Sexp> {
    binding.map_or(Ok(Sexp::UNBOUND), |binding| Ok(check::obtained(&rt.heap, rt.read(binding)?)))
}

pub(super) fn binding(rt: &Runtime, name: Sexp, env: Sexp) -> Result<Binding> {
    rt.heap.existing_binding(environment(env)?, symbol(name)?)
}

/// A binding in `env` itself. Packages look for their imports in `R_NamespaceRegistry`, which may be their first use.
#[inline(always)]
fn local(rt: &Runtime, env: Sexp, name: Sexp) -> Result<Option<Binding>> {
    // GNU R finds nothing in the result of a failed lookup, and packages search it without a test.
    if env == Sexp::UNBOUND {
        return Ok(None);
    }
    let (env, name) = (environment(env)?, symbol(name)?);
    if env == rt.heap.namespace_registry {
        package::registered(rt, name.name())?;
    }
    Ok(rt.heap.binding(env, name))
}

fn variable(rt: &Runtime, name: Sexp, env: Sexp, inherits: Rboolean) -> Result<Option<Sexp>> {
    let (name, env) = (symbol(name)?, environment(env)?);
    match if inherits != 0 { rt.lookup(env, name)? } else { local(rt, env.sexp(), name)? } {
        Some(binding) if binding.stored() == Sexp::MISSING => {
            bail!("argument \"{}\" is missing, with no default", name.name())
        }
        found => found.map(|binding| Ok(check::obtained(&rt.heap, rt.value(binding)?))).transpose(),
    }
}

fn restricted(accessor: &str, env: Sexp) -> Result<Env> {
    check::cxxr_forbids(format_args!("{accessor}"))?;
    typed(accessor, Type::Environment, env).map(Env::of)
}

fn first_text(name: Sexp) -> Result<Text> {
    match name.ty() {
        Type::Symbol => name.printname().checked_text(),
        Type::String if !name.is_empty() => Ok(name.elt(0).text()),
        _ => bail!("bad namespace name"),
    }
}

entry! {
    /// With `hashed` false, `size` is ignored. A `parent` of `R_NilValue` means the empty environment.
    fn R_NewEnv(rt, parent: SEXP, hashed: c_int, size: c_int) -> SEXP {
        let size = if hashed == 0 { 0 } else { usize::try_from(size).ok().filter(|&size| size > 0).unwrap_or(29) };
        Ok(rt.heap.sized_env(if parent.is_nil() { rt.heap.empty_env } else { environment(parent)? }, size).sexp())
    }
    leaf fn ENCLOS(env: SEXP) -> SEXP { field("ENCLOS", Type::Environment, env, 1) }
    /// `R_NilValue` for the empty environment.
    leaf fn R_ParentEnv(env: SEXP) -> SEXP { Ok(environment(env)?.parent().map_or(Sexp::NIL, Env::sexp)) }
    /// The bindings as a pairlist. Those of a hashed environment are in `HASHTAB`.
    leaf fn FRAME(env: SEXP) -> SEXP {
        field("FRAME", Type::Environment, env, 0).map(|none| env.as_env().map_or(none, Env::frame))
    }
    leaf fn HASHTAB(env: SEXP) -> SEXP { restricted("HASHTAB", env).map(Env::hash_table) }
    leaf fn SET_ENCLOS(env: SEXP, parent: SEXP) {
        restricted("SET_ENCLOS", env).and_then(|env| super::cells::write(env.sexp(), 1, parent)).map(drop)
    }
    leaf fn SET_FRAME(env: SEXP, frame: SEXP) {
        restricted("SET_FRAME", env).map(|env| env.set_bindings(frame, env.hash_table()))
    }
    leaf fn SET_HASHTAB(env: SEXP, table: SEXP) {
        restricted("SET_HASHTAB", env).map(|env| env.set_bindings(env.frame(), table))
    }

    /// What the nearest binding holds, which may be a promise, or `R_UnboundValue`.
    steady fn Rf_findVar(rt, name: SEXP, env: SEXP) -> SEXP {
        stored(rt, rt.lookup(environment(env)?, symbol(name)?)?)
    }
    /// As `findVar`, in `env` alone.
    steady fn Rf_findVarInFrame(rt, env: SEXP, name: SEXP) -> SEXP { stored(rt, local(rt, env, name)?) }
    steady fn Rf_findVarInFrame3(rt, env: SEXP, name: SEXP, _get: Rboolean) -> SEXP {
        stored(rt, local(rt, env, name)?)
    }
    fn Rf_findFun(rt, name: SEXP, env: SEXP) -> SEXP { rt.find_function(environment(env)?, symbol(name)?) }
    steady fn R_existsVarInFrame(rt, env: SEXP, name: SEXP) -> Rboolean { Ok(local(rt, env, name)?.is_some().into()) }
    /// `get`: a variable's value, with any promise forced.
    fn R_getVar(rt, name: SEXP, env: SEXP, inherits: Rboolean) -> SEXP {
        variable(rt, name, env, inherits)?.ok_or_else(|| error!("object '{}' not found", name.name()))
    }
    fn R_getVarEx(rt, name: SEXP, env: SEXP, inherits: Rboolean, otherwise: SEXP) -> SEXP {
        Ok(variable(rt, name, env, inherits)?.unwrap_or(otherwise))
    }
    fn Rf_defineVar(rt, name: SEXP, value: SEXP, env: SEXP) {
        let (name, env) = (symbol(name)?, environment(env)?);
        if value == Sexp::UNBOUND {
            rt.heap.unbind(env, name).map(drop)
        } else {
            rt.define(env, name, value).map(|()| check::bound(&rt.heap, env, name, value))
        }
    }
    /// Assigns to the nearest binding, or else in the global environment.
    fn Rf_setVar(rt, name: SEXP, value: SEXP, env: SEXP) {
        rt.assign_inherited(environment(env)?, symbol(name)?, value)
    }
    /// Assigns in the base environment.
    fn Rf_gsetVar(rt, name: SEXP, value: SEXP, _env: SEXP) { rt.define(rt.heap.base_env, symbol(name)?, value) }
    steady fn R_removeVarFromFrame(rt, name: SEXP, env: SEXP) {
        rt.heap.unbind(environment(env)?, symbol(name)?).map(drop)
    }
    /// The sorted names of the variables.
    fn R_lsInternal(rt, env: SEXP, all: Rboolean) -> SEXP {
        Ok(rt.heap.binding_names(environment(env)?, all != 0, true))
    }
    fn R_lsInternal3(rt, env: SEXP, all: Rboolean, sorted: Rboolean) -> SEXP {
        Ok(rt.heap.binding_names(environment(env)?, all != 0, sorted != 0))
    }
    fn R_envSymbols(rt, env: SEXP) -> SEXP {
        Ok(rt.heap.list(rt.heap.bindings(environment(env)?).into_iter().map(Binding::symbol)))
    }

    steady fn R_LockEnvironment(rt, env: SEXP, with_bindings: Rboolean) {
        environment(env).map(|env| rt.heap.lock_environment(env, with_bindings != 0))
    }
    leaf fn R_EnvironmentIsLocked(env: SEXP) -> Rboolean { Ok(environment(env)?.flag(Flag::LOCKED).into()) }
    steady fn R_LockBinding(rt, name: SEXP, env: SEXP) {
        binding(rt, name, env).map(|binding| binding.set_locked(true))
    }
    steady fn R_unLockBinding(rt, name: SEXP, env: SEXP) {
        binding(rt, name, env).map(|binding| binding.set_locked(false))
    }
    steady fn R_BindingIsLocked(rt, name: SEXP, env: SEXP) -> Rboolean {
        Ok(binding(rt, name, env)?.is_locked().into())
    }
    steady fn R_BindingIsActive(rt, name: SEXP, env: SEXP) -> Rboolean {
        Ok(binding(rt, name, env)?.is_active().into())
    }
    fn R_MakeActiveBinding(rt, name: SEXP, function: SEXP, env: SEXP) {
        rt.heap.make_active_binding(environment(env)?, symbol(name)?, function)
    }
    steady fn R_ActiveBindingFunction(rt, name: SEXP, env: SEXP) -> SEXP {
        rt.heap.active_function(environment(env)?, symbol(name)?)
    }
    /// Whether the environment has a locked or active binding.
    steady fn R_HasFancyBindings(rt, env: SEXP) -> Rboolean {
        let is_fancy = |binding: &Binding| binding.is_active() || binding.is_locked();
        Ok(rt.heap.bindings(environment(env)?).iter().any(is_fancy).into())
    }

    steady fn Rf_topenv(rt, target: SEXP, env: SEXP) -> SEXP { Ok(rt.heap.top_env(environment(env)?, target).sexp()) }
    steady fn R_IsNamespaceEnv(rt, env: SEXP) -> Rboolean { Ok(rt.heap.namespace_spec(env).is_some().into()) }
    steady fn R_NamespaceEnvSpec(rt, env: SEXP) -> SEXP { Ok(rt.heap.namespace_spec(env).unwrap_or(Sexp::NIL)) }
    steady fn R_IsPackageEnv(rt, env: SEXP) -> Rboolean { Ok(rt.heap.package_env_name(env).is_some().into()) }
    steady fn R_PackageEnvName(rt, env: SEXP) -> SEXP { Ok(rt.heap.package_env_name(env).unwrap_or(Sexp::NIL)) }
    /// A package's namespace, loaded if need be.
    fn R_FindNamespace(rt, name: SEXP) -> SEXP { package::namespace(rt, &first_text(name)?).map(Env::sexp) }
    fn R_FindPackageEnv(rt, name: SEXP) -> SEXP { package::attached(rt, &first_text(name)?).map(Env::sexp) }
    /// A namespace that is loaded or imported, or `R_NilValue`.
    steady fn R_getRegisteredNamespace(rt, name: *const c_char) -> SEXP {
        Ok(package::registered(rt, &name.c_text())?.map_or(Sexp::NIL, Env::sexp))
    }
}
