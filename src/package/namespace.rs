//! Finding and loading a namespace.

use super::directives::Alias;
use super::exports::exports;
use super::imports::{announce, import, load_imports, load_s4_imports};
use super::requirements::check_field;
use super::{Installed, native};
use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::{Env, Known, Sexp};
use crate::package::PackageState;
use std::rc::Rc;

/// A namespace that is loaded, or being loaded.
pub fn loaded(rt: &Runtime, name: &str) -> Option<Env> {
    if name == "base" {
        Some(rt.heap.base_namespace)
    } else {
        rt.heap.stored(rt.heap.namespace_registry, rt.heap.existing_symbol(name.as_bytes())?)?.as_env()
    }
}

/// A namespace that GNU R would have loaded by now: one that is loaded, or an import that was waiting for this.
pub fn registered(rt: &Runtime, name: &str) -> Result<Option<Env>> {
    match loaded(rt, name) {
        None => Installed::announced(rt, |package| package.name == name).map(|package| load(rt, &package)).transpose(),
        found => Ok(found),
    }
}

/// The names of namespaces, as symbols, in the order in which they finished loading.
#[derive(Default)]
pub struct LoadOrder(std::cell::RefCell<Vec<Sexp>>);

/// The namespaces that are still being loaded, and then the others from the latest.
pub fn newest_first(rt: &Runtime) -> Vec<Sexp> {
    let (order, mut all) = (&PackageState::of(rt).load_order, rt.heap.bindings(rt.heap.namespace_registry));
    all.sort_by_key(|binding| order.0.borrow().iter().rev().position(|&name| name == binding.symbol()));
    all.into_iter().map(|binding| binding.stored()).collect()
}

/// A namespace, loaded if need be.
pub fn namespace(rt: &Runtime, name: &str) -> Result<Env> {
    loaded(rt, name).map_or_else(|| load(rt, &Installed::require(rt, name, None)?), Ok)
}

/// A field of `.__NAMESPACE__.`, or `NULL`.
pub fn namespace_info(rt: &Runtime, namespace: Env, field: &str) -> Sexp {
    rt.heap
        .stored(namespace, Known::Namespace)
        .and_then(|info| rt.heap.stored(Env::of(info), field))
        .unwrap_or(Sexp::NIL)
}

/// Loads a package's namespace, unless one of its name is loaded. A failure leaves none behind.
pub fn load(rt: &Runtime, package: &Rc<Installed>) -> Result<Env> {
    if let Some(namespace) = loaded(rt, &package.name) {
        return Ok(namespace);
    }
    // R's own packages may load in the middle of any call, and take milliseconds.
    if package.is_part_of_r() { rt.uninterrupted(|| create(rt, package, fill)) } else { create(rt, package, fill) }
}

/// For the installer: a namespace with its imports, in which only the package's R code has run.
pub fn run_code(rt: &Runtime, package: &Rc<Installed>) -> Result<Env> {
    create(rt, package, |rt, package, namespace| define(rt, package, namespace).map(drop))
}

fn create(rt: &Runtime, package: &Rc<Installed>, fill: fn(&Runtime, &Rc<Installed>, Env) -> Result<()>) -> Result<Env> {
    let imports = rt.heap.store_attr(
        rt.heap.sized_env(rt.heap.base_namespace, 251).sexp(),
        Known::Name,
        rt.heap.string(&format!("imports:{}", package.name)),
    );
    let (namespace, name) = (rt.heap.new_env(Env::of(imports)), rt.heap.symbol(&package.name));
    rt.heap.bind(rt.heap.namespace_registry, name, namespace.frozen())?;
    let (visible, was_announced) = (rt.visible.get(), package.is_announced.get());
    let filled =
        rt.heap.scoped(|| rt.signalling(|| fill(rt, package, namespace)).map(|()| namespace.sexp())).map(Env::of);
    rt.visible.set(visible);
    PackageState::of(rt).load_order.0.borrow_mut().push(name);
    rt.methods.forget_s4();
    if filled.is_err() {
        rt.heap.unbind(rt.heap.namespace_registry, name)?;
        if !was_announced {
            rt.uninterrupted(|| super::methods::unregister(rt, package))?;
        }
    }
    filled
}

/// Binds the imports and the variables, and gives `.__NAMESPACE__.`.
fn define(rt: &Runtime, package: &Rc<Installed>, namespace: Env) -> Result<Sexp> {
    let directives = package.directives(rt)?;
    let is_imported = |name: &str| directives.imports.iter().any(|import| import.package.name() == name);
    ["Imports", "Depends"].into_iter().try_for_each(|field| check_field(rt, package, field, is_imported))?;
    // The load hook of an import may look at every namespace, and this one is among them already.
    let (info, imports) = (describe(rt, package, namespace)?, namespace.parent().expect("a namespace has imports"));
    load_imports(rt, package)?;
    rt.heap.bind(Env::of(info), "imports", import(rt, package, imports)?)?;
    announce(rt, package)?;
    load_s4_imports(rt, package)?;
    super::contents::load_code(rt, package, namespace)?;
    rt.methods.forget_s4();
    Ok(info)
}

fn fill(rt: &Runtime, package: &Rc<Installed>, namespace: Env) -> Result<()> {
    let (directives, info) = (package.directives(rt)?, define(rt, package, namespace)?);
    rt.heap.bind(Env::of(info), "DLLs", native::load_libraries(rt, package, namespace)?)?;
    // The hook may use the package's exports, and may add variables that a pattern exports.
    let export = |aliases: &[Alias]| {
        let table = namespace_info(rt, namespace, "exports");
        aliases.iter().try_for_each(|alias| {
            rt.heap.bind(Env::of(table), alias.variable, rt.heap.string_of(alias.source.printname())).map(drop)
        })
    };
    export(&directives.exports)?;
    super::methods::separate_generics_of(rt, package, namespace)?;
    super::contents::run_hook(rt, package, namespace, ".onLoad")?;
    super::contents::run_load_actions(rt, package, namespace)?;
    export(&exports(rt, package)?[directives.exports.len()..])?;
    rt.heap.lock_environment(namespace, true);
    rt.heap.lock_environment(namespace.parent().expect("a namespace has imports"), true);
    run_user_hooks(rt, package, "onLoad")
}

/// Runs what `setHook(packageEvent(...))` has asked for.
pub(super) fn run_user_hooks(rt: &Runtime, package: &Installed, event: &str) -> Result<()> {
    let hooks = rt.options.get(&*format!("UserHook::{}::{event}", package.name));
    let arguments = [rt.heap.string(&package.name), rt.heap.string(&package.folder.to_string_lossy())];
    hooks.elts().iter().try_for_each(|&hook| rt.call(hook, arguments, rt.heap.global_env).map(drop))
}

/// Binds `.__NAMESPACE__.` and the other variables that every namespace has, and gives the first.
fn describe(rt: &Runtime, package: &Installed, namespace: Env) -> Result<Sexp> {
    let (info, directives) = (rt.heap.new_env(rt.heap.base_env), package.directives(rt)?);
    let spec = rt.heap.strings([&package.name, package.description.field("Version").unwrap_or_default()]);
    let data = rt.heap.store_attr(
        rt.heap.new_env(rt.heap.base_env).sexp(),
        Known::Name,
        rt.heap.string(&format!("lazydata:{}", package.name)),
    );
    super::contents::promise_data(rt, package, Env::of(data))?;
    let fields = [
        ("spec", rt.heap.store_attr(spec, Known::Names, rt.heap.strings(["name", "version"]))),
        ("path", rt.heap.string(&package.folder.to_string_lossy())),
        ("exports", rt.heap.sized_env(rt.heap.base_env, 29.max(directives.exports.len())).sexp()),
        ("lazydata", data),
        ("dynlibs", rt.heap.strings(directives.libraries.iter().map(|library| library.name.name()))),
    ];
    fields.into_iter().try_for_each(|(field, value)| rt.heap.bind(info, field, value).map(drop))?;
    let methods = rt.heap.language(rt.heap.symbol(".declared_S3_methods"), [fields[1].1]);
    rt.heap.bind(info, "S3methods", rt.heap.promise(methods, rt.heap.base_env))?;
    rt.heap.bind(namespace, Known::Namespace, info.sexp())?;
    rt.heap.bind(namespace, Known::S3Table, rt.methods.s3_table.sexp())?;
    rt.heap.bind(namespace, ".packageName", rt.heap.string(&package.name))?;
    Ok(info.sexp())
}
