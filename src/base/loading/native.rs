//! Loading libraries, finding their routines and calling them.

use crate::dylib::{Dll, Interface, Routine};
use crate::eval::{Args, Builtin, Runtime, function, primitive};
use crate::guard::Result;
use crate::heap::{Sexp, Type};
use crate::native;
use crate::native::{Convention, SymbolInfos, dll_address, dll_info};
use crate::object::Tagged;
use std::path::PathBuf;
use std::rc::Rc;

pub const TABLE: &[Builtin] = &[
    primitive(".C", "...", |rt, args| native::call_native(rt, Convention::C, args.dots, args.call, args.env)),
    primitive(".Call", "...", |rt, args| native::call_native(rt, Convention::Call, args.dots, args.call, args.env)),
    primitive(".Fortran", "...", |rt, args| {
        native::call_native(rt, Convention::Fortran, args.dots, args.call, args.env)
    }),
    primitive(".External", "...", |rt, args| {
        native::call_native(rt, Convention::External, args.dots, args.call, args.env)
    }),
    primitive(".External2", "...", |rt, args| {
        native::call_native(rt, Convention::External2, args.dots, args.call, args.env)
    })
    .own_visibility(),
    function("dyn.load", "x, local = TRUE, now = TRUE, ...", dyn_load).invisible(),
    function("dyn.unload", "x", dyn_unload).invisible(),
    function("is.loaded", "symbol, PACKAGE = '', type = ''", is_loaded),
    function("getLoadedDLLs", "", loaded_libraries),
    function("getDLLRegisteredRoutines", "dll, addNames = TRUE", registered_routines),
    function("getNativeSymbolInfo", "name, PACKAGE, unlist = TRUE, withRegistrationInfo = FALSE", symbol_info),
];

fn path(rt: &Runtime, args: &Args) -> Result<PathBuf> {
    let mut text = args.text("x")?;
    if text.starts_with('~') {
        text = rt.call_base("path.expand", [args.first()?], args.env)?.elt(0).text();
    }
    std::path::absolute(&*text).map_err(|_| args.invalid("x"))
}

fn dyn_load(rt: &Runtime, args: &Args) -> Result<Sexp> {
    Ok(dll_info(&rt.heap, &*native::load_library(rt, &path(rt, args)?, !args.flag("local")?)?))
}

fn dyn_unload(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let path = path(rt, args)?;
    let dll = rt.libraries.latest(|dll| dll.path == path);
    native::unload_library(rt, &dll.ok_or_else(|| error!("shared object '{}' was not loaded", path.display()))?)?;
    Ok(Sexp::NIL)
}

fn is_loaded(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (package, kind) = (args.text("PACKAGE")?, args.text("type")?);
    let interface = Interface::ALL.into_iter().find(|interface| interface.name()[1..] == *kind);
    let package = Some(&*package).filter(|name| !name.is_empty());
    Ok(rt.heap.logical(rt.libraries.find(&args.text("symbol")?, package, interface).is_some()))
}

fn loaded_libraries(rt: &Runtime, _: &Args) -> Result<Sexp> {
    let all: Vec<_> =
        rt.libraries.all().iter().map(|dll| Tagged::new(rt.heap.symbol(&dll.name), dll_info(&rt.heap, dll))).collect();
    Ok(rt.heap.with_class(rt.heap.tagged_list(all.into_iter()), &["DLLInfoList"]))
}

/// The library that a name, a path, a `DLLInfo` or a `DLLInfoReference` stands for.
fn library(rt: &Runtime, x: Sexp) -> Result<Option<Rc<Dll>>> {
    match dll_address(x) {
        Some(address) => Ok(rt.libraries.latest(|dll| std::ptr::eq(dll, address))),
        None if x.ty() == Type::String && !x.is_empty() => {
            let text = x.elt(0).text();
            Ok(rt.libraries.latest(|dll| *dll.name == *text || dll.path.as_os_str() == &*text))
        }
        None => bail!("must pass a package name, DLLInfo or DllInfoReference object"),
    }
}

fn registered_routines(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (given, with_names) = (args.first()?, args.flag("addNames")?);
    let Some(dll) = library(rt, given)? else {
        let name = if given.ty() == Type::List { given.member("name") } else { given };
        bail!("No DLL currently loaded with name or path ‘{}’", rt.heap.as_chars(name).shown())
    };
    let (routines, infos) = (dll.routines(), SymbolInfos::new(&rt.heap, &dll));
    let tables = Interface::ALL.map(|interface| {
        let members = || routines.iter().filter(|routine| routine.interface == Some(interface));
        let table = rt.heap.list(members().map(|routine| infos.make(routine, true)));
        if with_names && !table.is_empty() {
            rt.heap.store_attr(table, "names", rt.heap.strings(members().map(|routine| &routine.name)));
        }
        (interface.name(), rt.heap.with_class(table, &["NativeRoutineList"]))
    });
    Ok(rt.heap.with_class(rt.heap.named_list(&tables), &["DLLRegisteredRoutines"]))
}

fn symbol_info(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let with_registration = args.flag("withRegistrationInfo")?;
    let package =
        args.optional("PACKAGE").filter(|&given| given.ty() != Type::String || !rt.heap.as_chars(given).is_empty());
    let find = |name: &str| -> Result<(Rc<Dll>, Rc<Routine>)> {
        let Some(package) = package else {
            return rt.libraries.find(name, None, None).ok_or_else(|| error!("no such symbol {name}"));
        };
        let place = rt.heap.as_chars(if package.ty() == Type::List { package.member("path") } else { package }).text();
        let found = library(rt, package)?.and_then(|dll| dll.find(name, None).map(|routine| (dll, routine)));
        found.ok_or_else(|| error!("no such symbol {name} in package {place}"))
    };
    let mut infos = Vec::new();
    for name in args.strings("name")? {
        let (dll, routine) = find(&name.text())?;
        infos.push(Tagged::new(
            rt.heap.symbol_from_chars(name),
            SymbolInfos::new(&rt.heap, &dll).make(&routine, with_registration),
        ));
    }
    Ok(if infos.len() == 1 && args.flag("unlist")? { infos[0].value } else { rt.heap.tagged_list(infos.into_iter()) })
}
