//! Finding and loading a namespace.

use super::directives::Alias;
use super::exports::exports;
use super::imports::{announce, import, load_s4_imports};
use super::requirements::check_field;
use super::{Installed, native};
use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::{Known, Sexp};
use std::rc::Rc;

/// A namespace that is loaded, or being loaded.
pub fn loaded(rt: &Runtime, name: &str) -> Option<Sexp> {
    if name == "base" {
        Some(rt.base_namespace)
    } else {
        rt.stored(rt.namespace_registry, rt.existing_symbol(name.as_bytes())?)
    }
}

/// A namespace that GNU R would have loaded by now: one that is loaded, or an import that was waiting for this.
pub fn registered(rt: &Runtime, name: &str) -> Result<Option<Sexp>> {
    match loaded(rt, name) {
        None => Installed::announced(rt, |package| package.name == name).map(|package| load(rt, &package)).transpose(),
        found => Ok(found),
    }
}

/// The names of namespaces, as symbols, in the order in which they finished loading.
#[derive(Default)]
struct LoadOrder(std::cell::RefCell<Vec<Sexp>>);

/// The namespaces that are still being loaded, and then the others from the latest.
pub fn newest_first(rt: &Runtime) -> Vec<Sexp> {
    let (order, mut all) = (rt.state::<LoadOrder>(), rt.bindings(rt.namespace_registry));
    all.sort_by_key(|binding| order.0.borrow().iter().rev().position(|&name| name == binding.symbol()));
    all.into_iter().map(|binding| binding.stored()).collect()
}

/// A namespace, loaded if need be.
pub fn namespace(rt: &Runtime, name: &str) -> Result<Sexp> {
    loaded(rt, name).map_or_else(|| load(rt, &Installed::require(rt, name, None)?), Ok)
}

/// A field of `.__NAMESPACE__.`, or `NULL`.
pub fn namespace_info(rt: &Runtime, namespace: Sexp, field: &str) -> Sexp {
    rt.stored(namespace, Known::Namespace).and_then(|info| rt.stored(info, field)).unwrap_or(Sexp::NIL)
}

/// Loads a package's namespace, unless one of its name is loaded. A failure leaves none behind.
pub fn load(rt: &Runtime, package: &Rc<Installed>) -> Result<Sexp> {
    if let Some(namespace) = loaded(rt, &package.name) {
        return Ok(namespace);
    }
    let imports = rt.store_attr(
        rt.sized_env(rt.base_namespace, 251),
        Known::Name,
        rt.string(&format!("imports:{}", package.name)),
    );
    let (namespace, name) = (rt.sized_env(imports, 1021).frozen(), rt.symbol(&package.name));
    rt.bind(rt.namespace_registry, name, namespace)?;
    let visible = rt.visible.get();
    let filled = rt.scoped(|| rt.signalling(|| fill(rt, package, namespace)).map(|()| namespace));
    rt.visible.set(visible);
    rt.state::<LoadOrder>().0.borrow_mut().push(name);
    rt.forget_s4();
    filled.inspect_err(|_| {
        _ = rt.unbind(rt.namespace_registry, name);
        // Or it would be tried again whenever all imports are needed.
        package.is_announced.set(false);
    })
}

fn fill(rt: &Runtime, package: &Rc<Installed>, namespace: Sexp) -> Result<()> {
    let directives = package.directives(rt)?;
    let is_imported = |name: &str| directives.imports.iter().any(|import| import.package.name() == name);
    ["Imports", "Depends"].into_iter().try_for_each(|field| check_field(rt, package, field, is_imported))?;
    let info = describe(rt, package, namespace)?;
    rt.bind(info, "imports", import(rt, package, namespace.parent())?)?;
    announce(rt, package)?;
    load_s4_imports(rt, package)?;
    super::contents::load_code(rt, package, namespace)?;
    rt.forget_s4();
    rt.bind(info, "DLLs", native::load_libraries(rt, package, namespace)?)?;
    // The hook may use the package's exports, and may add variables that a pattern exports.
    let export = |aliases: &[Alias]| {
        let table = namespace_info(rt, namespace, "exports");
        aliases
            .iter()
            .try_for_each(|alias| rt.bind(table, alias.variable, rt.string_of(alias.source.printname())).map(drop))
    };
    export(&directives.exports)?;
    super::methods::separate_all(rt)?;
    super::contents::run_hook(rt, package, namespace, ".onLoad")?;
    super::contents::run_load_actions(rt, package, namespace)?;
    export(&exports(rt, package)?[directives.exports.len()..])?;
    rt.lock_environment(namespace, true);
    rt.lock_environment(namespace.parent(), true);
    run_user_hooks(rt, package, "onLoad")
}

/// Runs what `setHook(packageEvent(...))` has asked for.
pub(super) fn run_user_hooks(rt: &Runtime, package: &Installed, event: &str) -> Result<()> {
    let hooks = rt.option(&*format!("UserHook::{}::{event}", package.name));
    let arguments = [rt.string(&package.name), rt.string(&package.folder.to_string_lossy())];
    hooks.elts().iter().try_for_each(|&hook| rt.call(hook, arguments, rt.global_env).map(drop))
}

/// Binds `.__NAMESPACE__.` and the other variables that every namespace has, and gives the first.
fn describe(rt: &Runtime, package: &Installed, namespace: Sexp) -> Result<Sexp> {
    let (info, directives) = (rt.new_env(rt.base_env), package.directives(rt)?);
    let spec = rt.strings([&package.name, package.description.field("Version").unwrap_or_default()]);
    let data = rt.store_attr(rt.new_env(rt.base_env), Known::Name, rt.string(&format!("lazydata:{}", package.name)));
    super::contents::promise_data(rt, package, data)?;
    let fields = [
        ("spec", rt.store_attr(spec, Known::Names, rt.strings(["name", "version"]))),
        ("path", rt.string(&package.folder.to_string_lossy())),
        ("exports", rt.sized_env(rt.base_env, 29.max(directives.exports.len()))),
        ("lazydata", data),
        ("dynlibs", rt.strings(directives.libraries.iter().map(|library| library.name.name()))),
    ];
    fields.into_iter().try_for_each(|(field, value)| rt.bind(info, field, value).map(drop))?;
    let methods = rt.language(rt.symbol(".declared_S3_methods"), [fields[1].1]);
    rt.bind(info, "S3methods", rt.promise(methods, rt.base_env))?;
    rt.bind(namespace, Known::Namespace, info)?;
    rt.bind(namespace, Known::S3Table, rt.s3_table)?;
    rt.bind(namespace, ".packageName", rt.string(&package.name))?;
    Ok(info)
}
