//! `useDynLib`: loading a package's libraries and binding their routines in its namespace.

use super::Installed;
use super::directives::DynLib;
use crate::dylib::Dll;
use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::{Env, Flag, Known, Sexp};
use crate::native;
use crate::native::{SymbolInfos, dll_info};
use crate::object::Tagged;
use crate::package::PackageState;
use std::cell::RefCell;
use std::rc::Rc;

/// Namespaces whose libraries wait for the first use of a routine.
pub type Deferred = RefCell<Vec<(Sexp, Rc<Installed>)>>;

/// Gives a named list of the libraries' `DLLInfo`s.
fn load_now(rt: &Runtime, package: &Installed, namespace: Env) -> Result<Sexp> {
    let load = |library: &DynLib| Ok(Tagged::new(library.name, load_one(rt, package, library, namespace)?));
    Ok(rt.heap.tagged_list(package.directives(rt)?.libraries.iter().map(load).collect::<Result<Vec<_>>>()?.into_iter()))
}

/// Attaches the variables that `useDynLib` makes for a linked package, without running its R code.
pub fn attach_routines(rt: &Runtime, name: &str) -> Result<Sexp> {
    load_now(rt, &*Installed::require(rt, name, None)?, super::attach(rt, &format!("routines:{name}"), 2))
}

/// Code that the host has linked takes the place of the package's file.
fn open(rt: &Runtime, package: &Installed, library: &DynLib) -> Result<Rc<Dll>> {
    if let Some(linked) = rt.libraries.linked(library.name.name()) {
        return Ok(linked);
    }
    let path = package.folder.join("libs").join(format!("{}.so", library.name.name()));
    if !path.is_file() {
        bail!("shared object \u{2018}{}.so\u{2019} not found", library.name.name());
    }
    rt.libraries.latest(|dll| dll.path == path).map_or_else(|| native::load_library(rt, &path, false), Ok)
}

fn load_one(rt: &Runtime, package: &Installed, library: &DynLib, namespace: Env) -> Result<Sexp> {
    let dll = open(rt, package, library)?;
    let infos = SymbolInfos::new(&rt.heap, &dll);
    let bind = |variable: Sexp, routine: &str, info: Sexp| match rt.heap.binding(namespace, variable) {
        None => rt.heap.add_binding(namespace, variable, info).map(drop),
        Some(_) => {
            let (variable, package) = (variable.name(), &package.name);
            let renamed = if variable == routine { String::new() } else { format!(" to {variable}") };
            rt.warning(&format!(
                "failed to assign RegisteredNativeSymbol for {routine}{renamed} since {variable} is already defined \
                 in the \u{2018}{package}\u{2019} namespace"
            ), Sexp::NIL)
        }
    };
    for routine in dll.routines().iter().filter(|_| library.uses_registration) {
        let variable = rt.heap.symbol(&[&*library.fixes[0], &routine.name, &library.fixes[1]].concat());
        bind(variable, &routine.name, infos.make(routine, true))?;
    }
    for alias in &library.routines {
        let name = alias.source.name();
        let routine =
            dll.find(name, None).ok_or_else(|| error!("no such symbol {name} in package {}", dll.path.display()))?;
        if !(library.uses_registration
            && rt.heap.stored(namespace, alias.variable).is_some_and(|old| old.inherits("NativeSymbolInfo")))
        {
            bind(alias.variable, name, infos.make(&routine, true))?;
        }
    }
    let info = dll_info(&rt.heap, &dll);
    library.variable.non_nil().map(|variable| rt.heap.bind(namespace, variable, info)).transpose()?;
    Ok(info)
}

/// The libraries of some of GNU R's own packages import its private variables. Their R code is of use without them, so
/// such a library's error waits for the first use of one of its routines.
pub fn load_libraries(rt: &Runtime, package: &Rc<Installed>, namespace: Env) -> Result<Sexp> {
    match load_now(rt, package, namespace) {
        Err(crate::guard::Error::Fresh(_)) if package.is_part_of_r() => {
            PackageState::of(rt).deferred.borrow_mut().push((namespace.sexp(), package.clone()));
            Ok(rt.heap.list([]))
        }
        result => result,
    }
}

/// Fails with the reason, if `symbol` is unbound in `env` only because its package's library could not be loaded.
pub fn explain_missing_routine(rt: &Runtime, symbol: Sexp, env: Env) -> Result<()> {
    if symbol.is_nil() {
        return Ok(());
    }
    let namespace = rt.heap.top_env(env, Sexp::NIL);
    let package = PackageState::of(rt)
        .deferred
        .borrow()
        .iter()
        .find(|deferred| deferred.0 == namespace)
        .map(|deferred| deferred.1.clone());
    let Some(package) = package else { return Ok(()) };
    let would_bind = |library: &DynLib| {
        let has_prefix = !library.fixes[0].is_empty() && symbol.name().starts_with(&library.fixes[0]);
        has_prefix || library.routines.iter().any(|alias| alias.variable == symbol)
    };
    if package.directives(rt)?.libraries.iter().any(would_bind) {
        let was_locked = namespace.flag(Flag::LOCKED);
        namespace.set_flag(Flag::LOCKED, false);
        let libraries = load_now(rt, &package, namespace);
        namespace.set_flag(Flag::LOCKED, was_locked);
        let libraries = libraries.map_err(|cause| {
            error!("the routine {} of '{}' is not supported by rsub: {cause}", symbol.name(), package.name)
        })?;
        rt.heap
            .stored(namespace, Known::Namespace)
            .map(|info| rt.heap.bind(Env::of(info), "DLLs", libraries))
            .transpose()?;
    }
    Ok(())
}
