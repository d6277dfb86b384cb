//! Loading a namespace, and reading its exports.

use super::directives::Alias;
use super::lazy_load::{has_database, read_index};
use super::{Installed, native};
use crate::eval::{Args, Builtin, Runtime, primitive};
use crate::guard::Result;
use crate::heap::{Known, Sexp};
use std::rc::Rc;

static IMPORT: Builtin = primitive("import", "name, package", import_now);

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

/// `package::name`.
pub fn exported_value(rt: &Runtime, namespace: Sexp, name: Sexp) -> Result<Sexp> {
    let exported = || rt.stored(namespace_info(rt, namespace, "exports").non_nil()?, name);
    let binding = match exported() {
        _ if namespace == rt.base_namespace => rt.base_binding(name),
        Some(own_name) => rt.find_binding(namespace, rt.symbol_from_chars(own_name.elt(0))),
        None => namespace_info(rt, namespace, "lazydata").non_nil().and_then(|data| rt.binding(data, name)),
    };
    let package = || rt.namespace_spec(namespace).map(|spec| spec.elt(0).text()).unwrap_or_default();
    rt.value(
        binding.ok_or_else(|| error!("'{}' is not an exported object from 'namespace:{}'", name.name(), package()))?,
    )
}

fn import_now(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (name, namespace) = (rt.symbol_from_chars(args.first()?.elt(0)), namespace(rt, &args.text("package")?)?);
    rt.binding(namespace, name).map_or_else(|| exported_value(rt, namespace, name), |binding| rt.value(binding))
}

/// Binds promises in `env` for variables of a package, which is loaded when the first is forced.
pub(super) fn promise_variables(
    rt: &Runtime,
    package: &str,
    names: impl IntoIterator<Item = Alias>,
    env: Sexp,
) -> Result<()> {
    let (import, tail) = (IMPORT.instantiate(rt)?, rt.cons(rt.string(package), Sexp::NIL));
    names.into_iter().try_for_each(|Alias { variable, source }| {
        let code = rt.lcons(import, rt.cons(rt.string_of(source.printname()), tail));
        rt.bind(env, variable, rt.promise(code, rt.base_env)).map(drop)
    })
}

/// Registers the S3 methods of a package and of all that it imports, without loading any of them.
pub(super) fn announce(rt: &Runtime, package: &Installed) -> Result<()> {
    if package.is_announced.replace(true) {
        return Ok(());
    }
    let directives = package.directives(rt)?;
    for name in directives.imports.iter().map(|import| import.package.name()).filter(|&name| loaded(rt, name).is_none())
    {
        announce(rt, &*Installed::require(rt, name, None)?)?;
    }
    // A package may have a generic of its own under a name that is taken, as zoo has `as.Date`.
    let is_own = |generic: Sexp| {
        let mut imported = directives.imports.iter().filter_map(|import| import.names.as_ref()).flatten();
        directives.exports.iter().any(|alias| alias.source == generic)
            && imported.all(|alias| alias.variable != generic)
    };
    let (mut shared, mut apart) = (Vec::new(), package.methods_apart.borrow_mut());
    for method in &directives.s3_methods {
        let variable = method.full_name(rt);
        let alias = Alias { variable, source: method.function.unwrap_or(variable) };
        let is_taken = || rt.binding(rt.s3_table, variable).is_some() || rt.base_binding(variable).is_some();
        if is_taken() && is_own(method.generic) { apart.push((method.generic, alias)) } else { shared.push(alias) }
    }
    promise_variables(rt, &package.name, shared, rt.s3_table)
}

/// Binds, for each generic with methods that are kept out of the shared table, an environment to dispatch from.
fn bind_methods_apart(rt: &Runtime, package: &Installed, namespace: Sexp, info: Sexp) -> Result<()> {
    let generics = rt.sized_env(rt.empty_env, 0);
    for &(generic, alias) in package.methods_apart.borrow().iter() {
        let methods = rt.stored(generics, generic).unwrap_or_else(|| rt.sized_env(namespace, 0));
        rt.bind(generics, generic, methods)?;
        promise_variables(rt, &package.name, [alias], methods)?;
        rt.bind(info, Known::OwnMethods, generics)?;
    }
    Ok(())
}

/// What a package exports. It is loaded only if that depends on running its code.
pub(super) fn exports(rt: &Runtime, package: &Rc<Installed>) -> Result<Vec<Alias>> {
    let directives = package.directives(rt)?;
    let mut exports = directives.exports.clone();
    if directives.export_patterns.is_empty()
        && directives.export_methods.is_empty()
        && directives.export_classes.is_empty()
    {
        return Ok(exports);
    }
    let code = package.folder.join("R").join(&package.name);
    let variables = match loaded(rt, &package.name) {
        None if has_database(&code) => read_index(rt, &code)?.member("variables").names(),
        namespace => rt.binding_names(namespace.map_or_else(|| load(rt, package), Ok)?, true, false),
    };
    let itself = |symbol: Sexp| Alias { variable: symbol, source: symbol };
    for pattern in &directives.export_patterns {
        let is_match = rt.call_base("grepl", [rt.string(pattern), variables], rt.base_env)?.ints();
        let matches = variables.elts().iter().zip(is_match).filter(|found| *found.1 == 1);
        exports.extend(
            matches
                .map(|(&name, _)| itself(rt.symbol_from_chars(name)))
                .filter(|alias| !is_reserved(alias.source.name())),
        );
    }
    let classes = directives.export_classes.iter().map(|class| rt.symbol(&format!(".__C__{}", class.name())));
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

fn is_reserved(name: &str) -> bool {
    matches!(
        name,
        ".__NAMESPACE__."
            | ".__S3MethodsTable__."
            | ".packageName"
            | ".onLoad"
            | ".onAttach"
            | ".conflicts.OK"
            | ".noGenerics"
    )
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
    filled.inspect_err(|_| _ = rt.unbind(rt.namespace_registry, name))
}

fn fill(rt: &Runtime, package: &Rc<Installed>, namespace: Sexp) -> Result<()> {
    let info = describe(rt, package, namespace)?;
    rt.bind(info, "imports", import(rt, package, namespace.parent())?)?;
    announce(rt, package)?;
    bind_methods_apart(rt, package, namespace, info)?;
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
    let directives = package.directives(rt)?;
    export(&directives.exports)?;
    super::contents::run_hook(rt, package, namespace, ".onLoad")?;
    super::contents::run_load_actions(rt, package, namespace)?;
    export(&exports(rt, package)?[directives.exports.len()..])?;
    rt.lock_environment(namespace, true);
    rt.lock_environment(namespace.parent(), true);
    let hooks = rt.option(&*format!("UserHook::{}::onLoad", package.name));
    let arguments = [rt.string(&package.name), rt.string(&package.folder.to_string_lossy())];
    hooks.elts().iter().try_for_each(|&hook| rt.call(hook, arguments, rt.global_env).map(drop))
}

/// Stored classes and methods refer to the namespaces of those that they extend. Loading one of those while such a
/// variable is being read could need that very variable, so they come first.
fn load_s4_imports(rt: &Runtime, package: &Installed) -> Result<()> {
    let has_s4 = |all: &super::Directives| !all.export_methods.is_empty() || !all.export_classes.is_empty();
    let own = package.directives(rt)?;
    let is_imported = |name: &str| own.imports.iter().any(|import| import.package.name() == name);
    if has_s4(own) {
        load_announced(rt, |name, all| is_imported(name) && has_s4(all))?;
    }
    Ok(())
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

/// Fills the imports environment, and gives what `getNamespaceImports` does.
fn import(rt: &Runtime, package: &Installed, env: Sexp) -> Result<Sexp> {
    let (directives, mut record) = (package.directives(rt)?, vec![("base", rt.logical(true))]);
    for import in directives.imports.iter().filter(|import| import.package.name() != "base") {
        let name = import.package.name();
        let aliases = match (&import.names, loaded(rt, name).map(|namespace| namespace_info(rt, namespace, "exports")))
        {
            (Some(aliases), _) => aliases.clone(),
            (None, Some(table)) => rt
                .bindings(table)
                .iter()
                .map(|binding| Alias { variable: binding.symbol(), source: binding.symbol() })
                .collect(),
            (None, None) => exports(rt, &Installed::require(rt, name, None)?)?,
        };
        let names = |pick: fn(&Alias) -> Sexp| rt.strings_of(aliases.iter().map(|alias| pick(alias).printname()));
        let listed = import
            .names
            .as_ref()
            .map(|_| rt.store_attr(names(|alias| alias.source), Known::Names, names(|alias| alias.variable)));
        record.push((name, listed.unwrap_or_else(|| rt.logical(true))));
        promise_variables(
            rt,
            name,
            aliases.iter().copied().filter(|alias| !import.except.contains(&alias.variable)),
            env,
        )?;
    }
    for import in &directives.import_methods {
        let generics = import.names.iter().flatten().copied();
        let exported = exports(rt, &Installed::require(rt, import.package.name(), None)?)?;
        promise_variables(
            rt,
            import.package.name(),
            generics.filter(|generic| exported.iter().any(|alias| alias.variable == generic.source)),
            env,
        )?;
    }
    Ok(rt.named_list(&record))
}
