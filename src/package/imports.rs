//! Imports. They load with their importer, as in GNU R, since a load hook can do anything.
//!
//! R's own packages do nothing visible as they load. They are only announced, by promises for their exports and S3
//! methods, until one of those is needed.

use super::Installed;
use super::directives::Alias;
use super::exports::{exported_binding, exported_value, exports};
use super::namespace::{load, loaded, namespace, namespace_info};
use crate::eval::{Args, Runtime};
use crate::guard::Result;
use crate::heap::{Env, Flag, Known, Sexp};

pub(super) fn import_now(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (name, namespace) = (rt.heap.symbol_from_chars(args.first()?.elt(0)), namespace(rt, &args.text("package")?)?);
    rt.heap.binding(namespace, name).map_or_else(|| exported_value(rt, namespace, name), |binding| rt.value(binding))
}

/// Binds promises in `env` for variables of a package, which is loaded when the first is forced.
pub(super) fn promise_variables(
    rt: &Runtime,
    package: &str,
    names: impl IntoIterator<Item = Alias>,
    env: Env,
) -> Result<()> {
    let (import, tail) = (rt.base_function(".import")?, rt.heap.cons(rt.heap.string(package), Sexp::NIL));
    names.into_iter().try_for_each(|Alias { variable, source }| {
        let code = rt.heap.lcons(import, rt.heap.cons(rt.heap.string_of(source.printname()), tail));
        rt.heap.bind(env, variable, rt.heap.promise(code, rt.heap.base_env)).map(drop)
    })
}

/// Binds variables of a package in `env`: as they are now if it is loaded, or else as promises.
pub(super) fn bind_variables(
    rt: &Runtime,
    package: &str,
    names: impl IntoIterator<Item = Alias>,
    env: Env,
) -> Result<()> {
    // A namespace is locked once it has loaded.
    let Some(namespace) = loaded(rt, package).filter(|namespace| namespace.flag(Flag::LOCKED)) else {
        return promise_variables(rt, package, names, env);
    };
    for alias in names {
        let own = exported_binding(rt, namespace, alias.source).or_else(|| rt.heap.binding(namespace, alias.source));
        match own {
            Some(own) => {
                rt.heap.bind(env, alias.variable, own.stored())?.cell().set_flag(Flag::ACTIVE, own.is_active())
            }
            // Methods may be exported for a generic that the package does not hold.
            None => promise_variables(rt, package, [alias], env)?,
        }
    }
    Ok(())
}

/// Loads or announces the packages that a package imports from, in the order of its directives.
pub(super) fn load_imports(rt: &Runtime, package: &Installed) -> Result<()> {
    let directives = package.directives(rt)?;
    for import in directives.imports.iter().chain(&directives.import_classes).chain(&directives.import_methods) {
        let name = import.package.name();
        if loaded(rt, name).is_some() {
            continue;
        }
        let needed = package.dependency(rt, name)?;
        if needed.is_part_of_r() {
            rt.uninterrupted(|| announce(rt, &needed))?;
        } else {
            load(rt, &needed)?;
        }
    }
    Ok(())
}

/// Fills the imports environment, and gives what `getNamespaceImports` does.
pub(super) fn import(rt: &Runtime, package: &Installed, env: Env) -> Result<Sexp> {
    let (directives, mut record) = (package.directives(rt)?, vec![("base", rt.heap.logical(true))]);
    for import in directives.imports.iter().filter(|import| import.package.name() != "base") {
        let name = import.package.name();
        let aliases = match (&import.names, loaded(rt, name).map(|namespace| namespace_info(rt, namespace, "exports")))
        {
            (Some(aliases), _) => aliases.clone(),
            (None, Some(table)) => rt
                .heap
                .bindings(Env::of(table))
                .iter()
                .map(|binding| Alias { variable: binding.symbol(), source: binding.symbol() })
                .collect(),
            (None, None) => exports(rt, &package.dependency(rt, name)?)?,
        };
        let names = |pick: fn(&Alias) -> Sexp| rt.heap.strings_of(aliases.iter().map(|alias| pick(alias).printname()));
        let listed = import
            .names
            .as_ref()
            .map(|_| rt.heap.store_attr(names(|alias| alias.source), Known::Names, names(|alias| alias.variable)));
        record.push((name, listed.unwrap_or_else(|| rt.heap.logical(true))));
        bind_variables(
            rt,
            name,
            aliases.iter().copied().filter(|alias| !import.except.contains(&alias.variable)),
            env,
        )?;
    }
    for import in &directives.import_methods {
        let generics = import.names.iter().flatten().copied();
        let exported = exports(rt, &package.dependency(rt, import.package.name())?)?;
        bind_variables(
            rt,
            import.package.name(),
            generics.filter(|generic| exported.iter().any(|alias| alias.variable == generic.source)),
            env,
        )?;
    }
    Ok(rt.heap.named_list(&record))
}

/// Registers the S3 methods of a package and of all that it imports, without loading it.
pub(super) fn announce(rt: &Runtime, package: &Installed) -> Result<()> {
    if package.is_announced.replace(true) {
        return Ok(());
    }
    load_imports(rt, package)?;
    super::methods::announce(rt, package)
}

/// Loads the imports that are still only announced, of those that `wanted` accepts.
pub fn load_announced(rt: &Runtime, wanted: impl Fn(&str, &super::Directives) -> bool) -> Result<()> {
    let is_wanted = |package: &Installed| {
        loaded(rt, &package.name).is_none() && package.directives(rt).is_ok_and(|all| wanted(&package.name, all))
    };
    while let Some(package) = Installed::announced(rt, is_wanted) {
        load(rt, &package)?;
    }
    Ok(())
}

/// Stored classes and methods refer to the namespaces of those that they extend. Loading one of those while such a
/// variable is being read could need that very variable, so they come first.
pub(super) fn load_s4_imports(rt: &Runtime, package: &Installed) -> Result<()> {
    let has_s4 = |all: &super::Directives| {
        !(all.export_methods.is_empty() && all.export_classes.is_empty() && all.export_class_patterns.is_empty())
    };
    let own = package.directives(rt)?;
    let is_imported = |name: &str| own.imports.iter().any(|import| import.package.name() == name);
    if has_s4(own) {
        load_announced(rt, |name, all| is_imported(name) && has_s4(all))?;
    }
    Ok(())
}
