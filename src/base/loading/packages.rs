//! Namespaces and the search path, from R.

use crate::base::prelude::*;
use crate::package::{self, Directives, Installed};
use std::path::PathBuf;

pub const TABLE: &[Builtin] = &[
    special("::", |rt, call, _| qualified(rt, call, package::exported_value)),
    special(":::", |rt, call, _| {
        // A stand-in needs nothing from its package, and NAMESPACE files call one.
        if package::loaded(rt, call.cadr().name()).is_none()
            && let Some(stand_in) = (package::stand_ins(rt, call.cadr().name()).tagged())
                .find(|stand_in| stand_in.tag.name() == call.caddr().name() && !stand_in.value.is_nil())
        {
            return rt.eval(stand_in.value, rt.heap.base_namespace);
        }
        qualified(rt, call, |rt, namespace, name| {
            rt.get_local(namespace, name)?.ok_or_else(|| error!("object '{}' not found", name.name()))
        })
    }),
    function("getExportedValue", "ns, name", |rt, args| {
        package::exported_value(rt, as_namespace(rt, args.first()?)?, rt.heap.symbol(&args.text("name")?))
    }),
    function("asNamespace", "ns, base.OK = TRUE", |rt, args| match as_namespace(rt, args.first()?)? {
        base if base == rt.heap.base_namespace && !args.flag("base.OK")? => {
            bail!("operation not allowed on base namespace")
        }
        namespace => Ok(namespace.sexp()),
    }),
    function("getNamespace", "name", |rt, args| as_namespace(rt, args.first()?).map(Env::sexp)),
    function(".getNamespace", "name", |rt, args| {
        Ok(package::loaded(rt, &rt.heap.as_chars(args.first()?).text()).map_or(Sexp::NIL, Env::sexp))
    }),
    function("isNamespace", "ns", |rt, args| Ok(rt.heap.logical(rt.heap.namespace_spec(args.first()?).is_some()))),
    function(".load_installed", "package, lib.loc, partial = FALSE, versionCheck", load),
    function(".attach_package", "package, lib.loc, pos", |rt, args| {
        package::attach_package(rt, &installed(rt, args)?, position(rt, args)?).map(Env::sexp)
    }),
    function(".attach_empty", "name, pos", |rt, args| {
        Ok(package::attach(rt, &args.text("name")?, position(rt, args)?).sexp())
    }),
    function(".depends_of", "package", |rt, args| {
        let package = Installed::find(rt, &args.text("package")?, None)?;
        Ok(rt.heap.strings(package.iter().flat_map(|package| package.description.packages("Depends"))))
    }),
    function(".register_method", "generic, name, holder, home", |rt, args| {
        let [generic, name] = [args.text("generic")?, args.text("name")?].map(|text| rt.heap.symbol(&text));
        let method =
            rt.heap.stored(args.environment("holder")?, "method").ok_or_else(|| error!("there is no method"))?;
        package::register_method(rt, generic, name, method, args.environment("home")?.sexp()).map(|()| Sexp::NIL)
    }),
    function(".withdraw_package", "name", |rt, args| package::withdraw(rt, &args.text("name")?).map(|()| Sexp::NIL)),
    function(".version_in", "folder", |rt, args| {
        let folder = PathBuf::from(&*args.text("folder")?);
        if folder.as_os_str().is_empty() || !folder.join("DESCRIPTION").is_file() {
            return Ok(Sexp::NIL);
        }
        Ok(package::Description::read(&folder)?.field("Version").map_or(Sexp::NIL, |version| rt.heap.string(version)))
    }),
    function(".package_folder", "package, lib.loc", package_folder),
    function(".Internal.getNamespaceRegistry", "", |rt, _| Ok(rt.heap.namespace_registry.sexp())),
    function(".base_namespace", "", |rt, _| Ok(rt.heap.base_namespace.sexp())),
    function("search", "", search),
    function(".libPaths", "new, include.site = TRUE", library_paths).own_visibility(),
    function("lazyLoad", "filebase, envir = parent.frame(), filter", |rt, args| {
        let base = std::path::PathBuf::from(&*args.text("filebase")?);
        let mut names = package::read_index(rt, &base)?.member("variables").names();
        if let Some(filter) = args.optional("filter") {
            names = rt.call_base("[", [names, rt.call(filter, [names], args.env)?], args.env)?;
        }
        package::lazy_load(rt, &base, args.environment("envir")?, |name| names.elts().contains(&name))?;
        Ok(Sexp::NIL)
    }),
    function(".open_database", "filebase", |rt, args| {
        package::open_database(rt, &PathBuf::from(&*args.text("filebase")?))
    }),
    function("parseNamespaceFile", "package, package.lib, mustExist = TRUE", parse_namespace_file),
];

fn qualified(rt: &Runtime, call: Sexp, read: fn(&Runtime, Env, Sexp) -> Result<Sexp>) -> Result<Sexp> {
    let symbol = |code: Sexp| match code.expression() {
        name if name.ty() == Type::Symbol => Ok(name),
        name if name.ty() == Type::String && name.len() == 1 => Ok(rt.heap.symbol_from_chars(name.elt(0))),
        _ => bail!("bad variable name"),
    };
    read(rt, package::namespace(rt, symbol(call.cadr())?.name())?, symbol(call.caddr())?)
        .inspect(|_| rt.visible.set(true))
}

fn as_namespace(rt: &Runtime, x: Sexp) -> Result<Env> {
    match x.ty() {
        Type::String | Type::Symbol => package::namespace(rt, &rt.heap.as_chars(x).text()),
        _ => rt.heap.namespace_spec(x).and(x.as_env()).ok_or_else(|| error!("not a namespace")),
    }
}

/// A place on the search path: a number, or the name of what is there now.
fn position(rt: &Runtime, args: &Args) -> Result<usize> {
    if args.get("pos")?.ty() != Type::String && args.size("pos")? == 2 {
        return Ok(2);
    }
    // Any other place counts the default packages.
    let (names, pos) = (search(rt, args)?, args.get("pos")?);
    if pos.ty() != Type::String {
        return Some(args.size("pos")?).filter(|&place| place > 1).ok_or_else(|| error!("'pos=1' is not possible"));
    }
    let name = args.text("pos")?;
    Ok(names.elts().iter().position(|known| known.text() == name).map_or_else(
        || {
            rt.heap.warn(format!("\u{2018}{name}\u{2019} not found on search path, using pos = 2"));
            2
        },
        |index| index + 1,
    ))
}

fn paths(rt: &Runtime, folders: Sexp) -> Result<Vec<PathBuf>> {
    folders.elts().iter().map(|&folder| crate::base::io::paths::path_of(rt, folder)).map(Ok).collect()
}

fn folders(rt: &Runtime, args: &Args) -> Result<Option<Vec<PathBuf>>> {
    args.get("lib.loc")?.non_nil().map(|folders| paths(rt, folders)).transpose()
}

fn installed(rt: &Runtime, args: &Args) -> Result<std::rc::Rc<Installed>> {
    Installed::require(rt, &rt.heap.as_chars(args.first()?).text(), folders(rt, args)?)
}

fn load(rt: &Runtime, args: &Args) -> Result<Sexp> {
    if args.flag("partial")? {
        args.unsupported(&["partial"])?;
    }
    if let Some(check) = args.get("versionCheck")?.non_nil() {
        let text = |field| {
            rt.call_base("as.character", [check.member(field)], args.env).map(|text| rt.heap.as_chars(text).text())
        };
        let requirement = package::Requirement { operator: &text("op")?, version: &text("version")? };
        requirement.check(rt, &rt.heap.as_chars(args.first()?).text(), || installed(rt, args))?;
    }
    package::loaded(rt, &rt.heap.as_chars(args.first()?).text())
        .map_or_else(|| package::load(rt, &installed(rt, args)?), Ok)
        .map(Env::sexp)
}

/// Where a package was loaded from or else is installed; the empty string if it is neither.
fn package_folder(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (name, folders) = (args.text("package")?, folders(rt, args)?);
    if name == "base" {
        // It is always there, whether or not GNU R's files for it are.
        let beside = Installed::find(rt, "stats", None)?.map(|stats| stats.folder.with_file_name("base"));
        let folder = beside.or_else(|| Some(package::library_folders(rt).pop()?.join("base")));
        return Ok(rt.heap.string(&folder.unwrap_or_else(|| "base".into()).to_string_lossy()));
    }
    let loaded = package::loaded(rt, &name).filter(|_| folders.is_none());
    match loaded.and_then(|namespace| package::namespace_info(rt, namespace, "path").non_nil()) {
        Some(path) => Ok(path),
        None => Ok(rt.heap.string(
            &Installed::find(rt, &name, folders)?
                .map(|found| found.folder.to_string_lossy().into_owned())
                .unwrap_or_default(),
        )),
    }
}

fn search(rt: &Runtime, _: &Args) -> Result<Sexp> {
    rt.library.autoload(rt, Sexp::NIL, rt.heap.global_env)?;
    Ok(rt.heap.strings(rt.heap.global_env.ancestors().map(|env| rt.heap.search_name(env))))
}

fn library_paths(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let folders = match args.optional("new") {
        Some(first) => {
            let folders = package::set_library_folders(rt, paths(rt, first)?.into_iter());
            super::release::reconsider(rt);
            folders
        }
        None => package::library_folders(rt),
    };
    rt.visible.set(!args.supplied("new"));
    Ok(rt.heap.strings(folders.iter().map(|folder| folder.to_string_lossy())))
}

fn parse_namespace_file(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (name, libraries) = (args.text("package")?, paths(rt, args.get("package.lib")?)?);
    let folder = libraries.first().ok_or_else(|| error!("invalid 'package.lib' argument"))?.join(&*name);
    let path = folder.join("NAMESPACE");
    let text = match path.exists() {
        true if folder.join("DESCRIPTION").exists() => package::Description::read(&folder)?.read_text(&path)?,
        true => std::fs::read_to_string(&path).map_err(|cause| error!("{}: {cause}", path.display()))?,
        false if args.flag("mustExist")? => bail!("package \u{2018}{name}\u{2019} has no 'NAMESPACE' file"),
        false => String::new(),
    };
    Ok(Directives::parse(rt, &text, &path.to_string_lossy())?.to_list(&rt.heap))
}
