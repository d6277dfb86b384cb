//! What a package exports.

use super::Installed;
use super::directives::Alias;
use super::lazy_load::{has_database, read_index};
use super::namespace::{load, loaded, namespace_info};
use super::packing::packed_database;
use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::{Env, Sexp};
use crate::object::Binding;
use std::rc::Rc;

/// The variable or the data set that a namespace exports as `name`.
pub(super) fn exported_binding(rt: &Runtime, namespace: Env, name: Sexp) -> Option<Binding> {
    if namespace == rt.heap.base_namespace {
        return rt.heap.base_binding(name);
    }
    match namespace_info(rt, namespace, "exports").as_env().and_then(|exports| rt.heap.stored(exports, name)) {
        Some(own_name) => rt.heap.find_binding(namespace, rt.heap.symbol_from_chars(own_name.elt(0))),
        None => rt.heap.binding(namespace_info(rt, namespace, "lazydata").as_env()?, name),
    }
}

/// `package::name`.
pub fn exported_value(rt: &Runtime, namespace: Env, name: Sexp) -> Result<Sexp> {
    let binding = exported_binding(rt, namespace, name);
    let package = || rt.heap.namespace_spec(namespace).map(|spec| spec.elt(0).text()).unwrap_or_default();
    rt.value(
        binding.ok_or_else(|| error!("'{}' is not an exported object from 'namespace:{}'", name.name(), package()))?,
    )
}

/// What a package exports. It is loaded only if that depends on running its code.
pub(super) fn exports(rt: &Runtime, package: &Rc<Installed>) -> Result<Vec<Alias>> {
    let directives = package.directives(rt)?;
    let mut exports = directives.exports.clone();
    if directives.export_patterns.is_empty()
        && directives.export_methods.is_empty()
        && directives.export_classes.is_empty()
        && directives.export_class_patterns.is_empty()
    {
        return Ok(exports);
    }
    let code = package.folder.join("R").join(&package.name);
    let variables = match loaded(rt, &package.name) {
        None if has_database(&code) => {
            read_index(rt, &packed_database(&code).unwrap_or(code))?.member("variables").names()
        }
        namespace => rt.heap.binding_names(namespace.map_or_else(|| load(rt, package), Ok)?, true, false),
    };
    let itself = |symbol: Sexp| Alias { variable: symbol, source: symbol };
    for pattern in &directives.export_patterns {
        let is_match = rt.call_base("grepl", [rt.heap.string(pattern), variables], rt.heap.base_env)?.ints();
        let matches = variables.elts().into_iter().zip(is_match).filter(|found| found.1 == 1);
        exports.extend(
            matches
                .map(|(name, _)| itself(rt.heap.symbol_from_chars(name)))
                .filter(|alias| !is_reserved(alias.source.name())),
        );
    }
    for pattern in &directives.export_class_patterns {
        let classes = rt
            .heap
            .strings(variables.elts().iter().filter_map(|name| Some(name.text().strip_prefix(".__C__")?.to_owned())));
        let is_match = rt.call_base("grepl", [rt.heap.string(pattern), classes], rt.heap.base_env)?.ints();
        let matches = classes.elts().into_iter().zip(is_match).filter(|found| found.1 == 1);
        exports.extend(matches.map(|(class, _)| itself(rt.heap.symbol(&format!(".__C__{}", class.text())))));
    }
    let classes = directives.export_classes.iter().map(|class| rt.heap.symbol(&format!(".__C__{}", class.name())));
    // Exporting methods exports their generic, even an imported one.
    let is_imported = |name: Sexp| {
        directives.imports.iter().chain(&directives.import_methods).any(|import| match &import.names {
            Some(names) => names.iter().any(|alias| alias.variable == name) && is_generic_of(rt, import.package, name),
            None => is_generic_of(rt, import.package, name),
        })
    };
    let is_own = |name: &Sexp| variables.elts().contains(&name.printname());
    let defined = classes
        .filter(is_own)
        .chain(directives.export_methods.iter().copied().filter(|name| is_own(name) || is_imported(*name)));
    exports.extend(defined.map(itself));
    Ok(exports)
}

/// Whether a package exports `name` as what may be an S4 generic.
fn is_generic_of(rt: &Runtime, package: Sexp, name: Sexp) -> bool {
    let package = Installed::find(rt, package.name(), None).ok().flatten();
    package.is_some_and(|package| {
        package.directives(rt).is_ok_and(|all| {
            all.export_methods.contains(&name)
                || (!package.is_part_of_r() || package.name == "methods")
                    && all.exports.iter().any(|alias| alias.variable == name)
        })
    })
}

fn is_reserved(name: &str) -> bool {
    matches!(
        name,
        ".__NAMESPACE__."
            | ".__S3MethodsTable__."
            | ".packageName"
            | ".First.lib"
            | ".onLoad"
            | ".onAttach"
            | ".onDetach"
            | ".conflicts.OK"
            | ".noGenerics"
    )
}
