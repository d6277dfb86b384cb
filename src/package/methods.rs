//! Registered S3 methods.
//!
//! R's own packages load late, so all methods go into one table, whichever package has the generic. Where two generics
//! have one name, each that is in a namespace also gets a table that is consulted first. That holds its own methods,
//! and `NULL` under the names of the other's.

use super::directives::Alias;
use super::imports::promise_variables;
use super::{Installed, loaded, namespace_info};
use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::{Env, Flag, Known, Sexp};
use crate::object::Binding;
use crate::package::PackageState;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone)]
struct Registration {
    /// The package from which the generic's name is to be looked up.
    viewpoint: Rc<str>,
    /// The package that has the method, unless `registerS3method` was given the function.
    provider: Option<Rc<str>>,
    method: Alias,
}

/// By the symbol of the generic.
#[derive(Default)]
pub struct Registrations(RefCell<hashbrown::HashMap<Sexp, Vec<Registration>, foldhash::fast::FixedState>>);

/// Registers the methods that a package's directives list, as promises that load it.
pub(super) fn announce(rt: &Runtime, package: &Installed) -> Result<()> {
    let (all, name, mut shared) = (&PackageState::of(rt).registrations, Rc::<str>::from(&*package.name), Vec::new());
    let methods = &package.directives(rt)?.s3_methods;
    for method in methods {
        let variable = method.full_name(rt);
        let alias = Alias { variable, source: method.function.unwrap_or(variable) };
        let viewpoint = method.package.map_or_else(|| name.clone(), |package| package.name().into());
        // A generic of base has only the shared table, so another of its name must not displace a method there.
        let is_taken =
            || rt.heap.binding(rt.methods.s3_table, variable).is_some() || rt.heap.base_binding(variable).is_some();
        let is_rival = || {
            is_in_base(rt, method.generic) && home(rt, &viewpoint, method.generic).is_some_and(|home| home != "base")
        };
        if !(is_taken() && is_rival()) {
            shared.push(alias);
        }
        let registration = Registration { viewpoint, provider: Some(name.clone()), method: alias };
        all.0.borrow_mut().entry(method.generic).or_default().push(registration);
    }
    promise_variables(rt, &name, shared, rt.methods.s3_table)?;
    if loaded(rt, &name).is_some() {
        // It is being loaded, and `separate_generics_of` follows once it has its variables.
        return Ok(());
    }
    separate_generics(rt, methods.iter().map(|method| method.generic).collect())
}

/// Takes back what `announce` did, for a package that has failed to load.
pub(super) fn unregister(rt: &Runtime, package: &Installed) -> Result<()> {
    if !package.is_announced.get() {
        return Ok(());
    }
    withdraw(rt, &package.name)?;
    for method in &package.directives(rt)?.s3_methods {
        let name = method.full_name(rt);
        rt.heap.unbind(rt.methods.s3_table, name)?;
        let others = PackageState::of(rt).registrations.0.borrow().get(&method.generic).cloned().unwrap_or_default();
        let earlier = others.iter().rfind(|other| other.method.variable == name);
        if let Some(Registration { provider: Some(provider), method, .. }) = earlier {
            promise_variables(rt, provider, [*method], rt.methods.s3_table)?;
        }
    }
    Ok(())
}

/// Lets an unloaded package's methods be registered anew when it is next loaded.
pub fn withdraw(rt: &Runtime, name: &str) -> Result<()> {
    Installed::announced(rt, |package| package.name == name).inspect(|package| package.is_announced.set(false));
    let mut withdrawn = Vec::new();
    for (generic, all) in PackageState::of(rt).registrations.0.borrow_mut().iter_mut() {
        let own = all.extract_if(.., |one| one.provider.as_deref() == Some(name));
        withdrawn.extend(own.map(|one| (*generic, one.method.variable)));
    }
    for namespace in rt.heap.bindings(rt.heap.namespace_registry).iter().filter_map(|entry| entry.stored().as_env()) {
        let Some(tables) = namespace_info(rt, namespace, Known::OwnMethods.name()).as_env() else { continue };
        for (generic, method) in &withdrawn {
            rt.heap.stored(tables, *generic).map(|table| rt.heap.unbind(Env::of(table), *method)).transpose()?;
        }
    }
    Ok(())
}

/// `registerS3method`, for a generic that is defined in `home`.
pub fn register_method(rt: &Runtime, generic: Sexp, name: Sexp, method: Sexp, home: Sexp) -> Result<()> {
    let viewpoint: Rc<str> = rt.heap.namespace_spec(home).map_or("base".into(), |spec| Rc::from(&*spec.elt(0).text()));
    let is_apart = &*viewpoint != "base";
    if is_apart {
        rt.heap.bind(Env::of(own_table(rt, Env::of(home), generic, "registeredMethods")?), name, method)?;
        let active = namespace_info(rt, Env::of(home), Known::OwnMethods.name())
            .non_nil()
            .and_then(|all| rt.heap.stored(Env::of(all), generic));
        active.map(|table| rt.heap.bind(Env::of(table), name, method)).transpose()?;
    }
    if !(is_apart && is_in_base(rt, generic)) {
        rt.heap.bind(rt.methods.s3_table, name, method)?;
    }
    let registration = Registration { viewpoint, provider: None, method: Alias { variable: name, source: name } };
    PackageState::of(rt).registrations.0.borrow_mut().entry(generic).or_default().push(registration);
    separate_generics(rt, vec![generic])
}

/// Brings the tables up to date with a namespace that now has its variables.
pub(super) fn separate_generics_of(rt: &Runtime, package: &Installed, namespace: Env) -> Result<()> {
    let is_visible = |&name: &Sexp| namespace.ancestors().take(2).any(|env| rt.heap.binding(env, name).is_some());
    let registrations = PackageState::of(rt).registrations.0.borrow();
    let mut generics: Vec<_> = registrations.keys().copied().filter(is_visible).collect();
    drop(registrations);
    generics.extend(package.directives(rt)?.s3_methods.iter().map(|method| method.generic));
    separate_generics(rt, generics)
}

fn separate_generics(rt: &Runtime, mut generics: Vec<Sexp>) -> Result<()> {
    generics.sort_unstable_by_key(|generic| (generic.symbol_hash(), generic.address()));
    generics.dedup();
    let namespaces = rt.heap.bindings(rt.heap.namespace_registry);
    generics.into_iter().try_for_each(|generic| separate(rt, generic, &namespaces))
}

fn separate(rt: &Runtime, generic: Sexp, namespaces: &[Binding]) -> Result<()> {
    let homes = RefCell::new(BTreeMap::new());
    let home = |viewpoint: &Rc<str>| {
        homes.borrow_mut().entry(viewpoint.clone()).or_insert_with(|| home(rt, viewpoint, generic)).clone()
    };
    for entry in namespaces {
        let namespace = entry.stored();
        if namespace.as_environment().is_none_or(|namespace| rt.heap.binding(namespace, generic).is_none()) {
            continue;
        }
        let owner = &*entry.symbol().printname().text();
        let registrations = PackageState::of(rt).registrations.0.borrow().get(&generic).cloned().unwrap_or_default();
        let is_other =
            |one: &&Registration| &*one.viewpoint != owner && home(&one.viewpoint).is_some_and(|home| home != owner);
        let (others, own): (Vec<_>, Vec<_>) = registrations.iter().partition(is_other);
        // The S3 methods of a function that was made an S4 generic still belong to the function.
        // Its value is not read, since that may load other namespaces.
        let has_table = |home| has_s4_table(rt, Env::of(namespace), generic, home);
        let is_defined_as_s4 = || rt.heap.stored(Env::of(namespace), generic).is_some_and(|value| value.flag(Flag::S4));
        let is_s4 = || has_table("base") || has_table(owner) || is_defined_as_s4();
        if others.is_empty() && !is_in_base(rt, generic) || is_in_base(rt, generic) && (own.is_empty() || is_s4()) {
            continue;
        }
        let table = own_table(rt, Env::of(namespace), generic, Known::OwnMethods.name())?;
        for given in rt.heap.bindings(Env::of(own_table(rt, Env::of(namespace), generic, "registeredMethods")?)) {
            rt.heap.bind(Env::of(table), given.symbol(), given.stored())?;
        }
        for Registration { provider, method, viewpoint } in own {
            let is_new = rt.heap.stored(Env::of(table), method.variable).is_none_or(Sexp::is_nil);
            let Some(provider) = provider.as_ref().filter(|_| is_new) else { continue };
            promise_variables(rt, provider, [*method], Env::of(table))?;
            let is_certain = &**viewpoint == owner || home(viewpoint).is_some();
            let has_namesake = others.iter().any(|other| other.method.variable == method.variable);
            if is_in_base(rt, generic) && is_certain && !has_namesake {
                rt.heap.unbind(rt.methods.s3_table, method.variable)?;
            }
        }
        for other in others.iter().filter(|other| rt.heap.binding(Env::of(table), other.method.variable).is_none()) {
            rt.heap.bind(Env::of(table), other.method.variable, Sexp::NIL)?;
        }
    }
    Ok(())
}

fn is_in_base(rt: &Runtime, generic: Sexp) -> bool {
    rt.heap.base_binding(generic).is_some()
}

/// A generic's table in a field of the namespace's description. Dispatch reads `ownMethods`. `registeredMethods` keeps
/// the functions that `registerS3method` was given, in case they are needed there.
fn own_table(rt: &Runtime, namespace: Env, generic: Sexp, field: &str) -> Result<Sexp> {
    let info = rt.heap.stored(namespace, Known::Namespace).ok_or_else(|| error!("not a namespace"))?;
    let generics =
        rt.heap.stored(Env::of(info), field).unwrap_or_else(|| rt.heap.sized_env(rt.heap.empty_env, 0).sexp());
    let table = rt.heap.stored(Env::of(generics), generic).unwrap_or_else(|| rt.heap.sized_env(namespace, 0).sexp());
    rt.heap.bind(Env::of(info), field, generics)?;
    rt.heap.bind(Env::of(generics), generic, rt.heap.store_attr(table, Known::OwnMethods, generic))?;
    Ok(table)
}

/// The package that defines what `viewpoint` calls `generic`, if that is known without loading anything.
fn home(rt: &Runtime, viewpoint: &str, generic: Sexp) -> Option<String> {
    /// Packages that import each other would otherwise be followed for ever.
    const LONGEST_CHAIN: usize = 20;
    let announced = |name: &str| Installed::announced(rt, |package| package.name == name);
    let exports = |package: &Installed| {
        package.directives(rt).is_ok_and(|all| all.exports.iter().any(|alias| alias.variable == generic))
    };
    let mut name = viewpoint.to_owned();
    for _ in 0..LONGEST_CHAIN {
        if name == "base" {
            return Some(name);
        } else if let Some(namespace) = loaded(rt, &name).filter(|&own| rt.heap.binding(own, generic).is_some()) {
            return Some(s4_owner(rt, namespace, generic).unwrap_or(name));
        }
        let package = announced(&name)?;
        let source = package.directives(rt).ok()?.imports.iter().rev().find(|import| match &import.names {
            Some(names) => names.iter().any(|alias| alias.variable == generic),
            None => {
                !import.except.contains(&generic)
                    && announced(import.package.name()).is_some_and(|other| exports(&other))
            }
        });
        match source {
            Some(import) => name = import.package.name().to_owned(),
            None if exports(&package) => return Some(name),
            None => return is_in_base(rt, generic).then(|| "base".into()),
        }
    }
    None
}

/// The loaded package whose function a namespace has made an S4 generic of. Its S3 methods are still that function's.
fn s4_owner(rt: &Runtime, namespace: Env, generic: Sexp) -> Option<String> {
    uses_s4(rt, namespace).then_some(())?;
    let packages = rt.heap.bindings(rt.heap.namespace_registry);
    let mut names = packages.iter().map(|package| package.symbol());
    names.find(|name| has_s4_table(rt, namespace, generic, name.name())).map(|name| name.name().to_owned())
}

fn has_s4_table(rt: &Runtime, namespace: Env, generic: Sexp, home: &str) -> bool {
    let name = [b".__T__", generic.name_bytes(), b":", home.as_bytes()].concat();
    rt.heap.existing_symbol(&name).is_some_and(|name| rt.heap.binding(namespace, name).is_some())
}

/// Whether a namespace may have tables of S4 methods. A sealed one is asked only once.
fn uses_s4(rt: &Runtime, namespace: Env) -> bool {
    let info = rt.heap.stored(namespace, Known::Namespace).and_then(Sexp::as_env);
    let Some(info) = info.filter(|_| namespace.flag(Flag::LOCKED)) else { return true };
    if let Some(known) = rt.heap.stored(info, "usesS4") {
        return rt.heap.as_logical(known) != 0;
    }
    let is_table = |binding: &Binding| binding.symbol().name_bytes().starts_with(b".__T__");
    let answer = rt.heap.bindings(namespace).iter().any(is_table);
    rt.heap.bind(info, "usesS4", rt.heap.logical(answer)).is_err() || answer
}
