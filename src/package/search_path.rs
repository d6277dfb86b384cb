//! The search path: attached packages, and the default ones, which are attached when a lookup first misses.

use super::exports::exports;
use super::imports::{announce, bind_variables};
use super::namespace::load;
use super::{Installed, contents};
use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::{Env, Known, Sexp};
use crate::package::PackageState;
use std::cell::Cell;
use std::rc::Rc;

/// In the order of the search path.
const DEFAULT_PACKAGES: &str = "stats,graphics,grDevices,utils,datasets,methods";

#[derive(Default)]
pub struct Defaults {
    are_attached: Cell<bool>,
}

fn on_path(rt: &Runtime, name: &str) -> Option<Env> {
    rt.heap.global_env.ancestors().find(|&env| rt.heap.search_name(env) == name)
}

/// Puts a new environment at `position` on the search path, counting from 1, or else just above base.
pub fn attach(rt: &Runtime, name: &str, position: usize) -> Env {
    let above = rt
        .heap
        .global_env
        .ancestors()
        .take(position.max(2) - 1)
        .take_while(|&env| env != rt.heap.base_env)
        .last()
        .unwrap_or(rt.heap.global_env);
    let env = rt.heap.store_attr(
        rt.heap.sized_env(above.parent().unwrap_or(rt.heap.base_env), 251).sexp(),
        Known::Name,
        rt.heap.string(name),
    );
    above.set_parent(Env::of(env));
    Env::of(env)
}

/// Attaches promises for a package's exports and data.
fn attach_lazily(rt: &Runtime, package: &Rc<Installed>, position: usize) -> Result<Sexp> {
    rt.uninterrupted(|| attach_with(rt, package, position, || Ok(()))).map(Env::sexp)
}

/// `hook` runs before the environment is locked.
fn attach_with(
    rt: &Runtime,
    package: &Rc<Installed>,
    position: usize,
    hook: impl FnOnce() -> Result<()>,
) -> Result<Env> {
    announce(rt, package)?;
    let exported = exports(rt, package)?;
    let env = attach(rt, &format!("package:{}", package.name), position);
    let filled = rt.signalling(|| {
        rt.heap.store_attr(env.sexp(), "path", rt.heap.string(&package.folder.to_string_lossy()));
        contents::promise_data(rt, package, env)?;
        bind_variables(rt, &package.name, exported, env)?;
        hook()
    });
    if let Err(failure) = filled {
        rt.heap
            .global_env
            .ancestors()
            .find(|above| above.parent() == Some(env))
            .inspect(|above| above.set_parent(env.parent().unwrap_or(rt.heap.base_env)));
        return Err(failure);
    }
    rt.heap.lock_environment(env, true);
    Ok(env)
}

/// `library`: loads a package and attaches it, after those that it depends on.
pub fn attach_package(rt: &Runtime, package: &Rc<Installed>, position: usize) -> Result<Env> {
    rt.check_stack(0)?;
    if let Some(env) = on_path(rt, &format!("package:{}", package.name)) {
        return load(rt, package).map(|_| env);
    }
    attach_depends(rt, package)?;
    let namespace = load(rt, package)?;
    let env = attach_with(rt, package, position, || contents::run_hook(rt, package, namespace, ".onAttach"))?;
    super::namespace::run_user_hooks(rt, package, "attach").map(|()| env)
}

pub fn attach_depends(rt: &Runtime, package: &Installed) -> Result<()> {
    super::requirements::check_field(rt, package, "Depends", |name| name != "R")?;
    for name in package.description.packages("Depends").filter(|name| on_path(rt, &format!("package:{name}")).is_none())
    {
        let needed = package.dependency(rt, name)?;
        if needed.is_part_of_r() {
            let is_default = DEFAULT_PACKAGES.split(',').any(|default| default == name);
            attach_lazily(rt, &needed, if is_default { usize::MAX } else { 2 })?
        } else {
            attach_package(rt, &needed, 2)?.sexp()
        };
    }
    Ok(())
}

/// The environment with a name such as "package:stats", attached if need be.
pub fn attached(rt: &Runtime, name: &str) -> Result<Env> {
    on_path(rt, name)
        .map_or_else(|| attach_package(rt, &Installed::require(rt, name.trim_start_matches("package:"), None)?, 2), Ok)
}

pub fn has_attached_defaults(rt: &Runtime) -> bool {
    PackageState::of(rt).defaults.are_attached.get()
}

/// Attaches the default packages that are installed, once, if lookups from `env` would reach them.
pub fn attach_defaults(rt: &Runtime, env: Env) -> Result<bool> {
    let are_attached = &PackageState::of(rt).defaults.are_attached;
    if are_attached.get() || !env.ancestors().any(|env| env == rt.heap.global_env) {
        return Ok(false);
    }
    are_attached.set(true);
    let attached = rt.uninterrupted(|| attach_each_default(rt));
    are_attached.set(attached.is_ok());
    attached.and(Ok(true))
}

fn attach_each_default(rt: &Runtime) -> Result<()> {
    let names = rt
        .call_base(
            "Sys.getenv",
            [rt.heap.string("R_DEFAULT_PACKAGES"), rt.heap.string(DEFAULT_PACKAGES)],
            rt.heap.base_env,
        )?
        .elt(0)
        .text()
        .into_owned();
    for name in names.split(',').map(str::trim).filter(|name| on_path(rt, &format!("package:{name}")).is_none()) {
        Installed::find(rt, name, None)?.map(|package| attach_lazily(rt, &package, usize::MAX)).transpose()?;
    }
    Ok(())
}
