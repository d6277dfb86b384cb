//! A package's R code, data and hooks.

use super::lazy_load::{has_database, lazy_load};
use super::packing::packed_database;
use super::{Installed, RuntimeHooks};
use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::{Env, Known, Sexp};
use std::path::Path;

/// Runs one step of loading. An error in it fails the load, with a message that says which step it was.
fn step(rt: &Runtime, what: impl Fn() -> String, body: impl FnOnce() -> Result<Sexp>) -> Result<()> {
    let Err(condition) = rt.catching_errors(body)? else { return Ok(()) };
    let message = rt.message_of(condition).to_string();
    let call = rt.call_text(condition.member("call")).unwrap_or_else(|| "NULL".into());
    bail!("{} failed, details:\n  call: {call}\n  error: {message}", what())
}

/// Binds the package's variables: from its database if GNU R installed it, or else by running its source.
pub fn load_code(rt: &Runtime, package: &Installed, namespace: Env) -> Result<()> {
    let folder = package.folder.join("R");
    let (code, data) = (folder.join(&package.name), folder.join("sysdata"));
    if has_database(&data) {
        lazy_load(rt, &data, namespace, |_| true)?;
    } else if data.with_extension("rda").is_file() {
        load_saved(rt, &data.with_extension("rda"), namespace)?;
    }
    let is_stored = has_database(&code);
    if is_stored {
        let packed = packed_database(&code);
        lazy_load(rt, packed.as_ref().unwrap_or(&code), namespace, |name| name.bytes() != b".__NAMESPACE__.")?;
        if let Some(saved) = rt.heap.stored(namespace, Known::S3Table).filter(|&table| table != rt.methods.s3_table) {
            let choice = rt.heap.language(rt.heap.symbol(".S3_table_for"), [saved]);
            rt.heap.bind(namespace, Known::S3Table, rt.heap.promise(choice, rt.heap.base_namespace))?;
        }
    }
    // Beside its database, GNU R leaves a script that only reads that.
    let is_ours = || package.description.field("Built").is_some_and(|built| built.contains("; rsub;"));
    if (!is_stored || is_ours()) && code.is_file() {
        for expression in
            crate::syntax::parse_file(&rt.heap, &package.description.read_text(&code)?, &code.to_string_lossy())?
        {
            step(rt, || format!("the R code of '{}'", package.name), || rt.eval(expression, namespace))?;
        }
    }
    let stand_ins = if package.is_part_of_r() { stand_ins(rt, &package.name) } else { Sexp::NIL };
    for stand_in in stand_ins.tagged() {
        // A stand-in may leave most cases to the package's own function.
        if let Some(own) = rt.heap.stored(namespace, stand_in.tag) {
            rt.heap.bind(namespace, &*format!(".own.{}", stand_in.tag.name()), own)?;
        }
        rt.heap.bind(namespace, stand_in.tag, rt.heap.promise(stand_in.value, rt.heap.base_namespace))?;
    }
    Ok(())
}

/// Where R's own packages lean on GNU R's internals, the base library has stand-ins: a list named `.for.PACKAGE`.
/// Gives the code of each, tagged with its name, since a run needs few of them.
pub fn stand_ins(rt: &Runtime, package: &str) -> Sexp {
    rt.heap.stored(rt.heap.base_env, &*format!(".for.{package}")).map_or(Sexp::NIL, |list| list.expression().cdr())
}

fn load_saved(rt: &Runtime, path: &Path, env: Env) -> Result<()> {
    let objects = crate::serial::read_rda_file(&rt.heap, path, &RuntimeHooks(rt))?;
    objects.tagged().try_for_each(|object| rt.heap.bind(env, object.tag, object.value).map(drop))
}

/// Binds promises for the data sets of a package that loads them lazily.
pub fn promise_data(rt: &Runtime, package: &Installed, env: Env) -> Result<()> {
    let folder = package.folder.join("data");
    if has_database(&folder.join("Rdata")) {
        return lazy_load(rt, &folder.join("Rdata"), env, |_| true);
    } else if package.description.flag("LazyData") != Some(true) {
        return Ok(());
    }
    for path in std::fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        let name = path.file_prefix().filter(|_| path.extension().is_some()).map(|name| name.to_string_lossy());
        if let Some(name) = name {
            let code = rt.heap.language(
                rt.heap.symbol(".data_set"),
                [rt.heap.string(&path.to_string_lossy()), rt.heap.string(&name)],
            );
            rt.heap.bind(env, &*name, rt.heap.promise(code, rt.heap.base_env))?;
        }
    }
    Ok(())
}

/// Runs the actions that the package has registered with `setLoadAction`, as Rcpp's modules do.
pub fn run_load_actions(rt: &Runtime, package: &Installed, namespace: Env) -> Result<()> {
    let Some(names) = rt.get_local(namespace, ".__A__")? else { return Ok(()) };
    for name in names.elts() {
        let Some(action) = rt.get_local(namespace, &*format!(".__A__{}", name.text()))? else { continue };
        step(
            rt,
            || format!("a load action of '{}'", package.name),
            || rt.call(action, [namespace], rt.heap.global_env),
        )?;
    }
    Ok(())
}

/// Runs `.onLoad` or `.onAttach`, if the package has it.
pub fn run_hook(rt: &Runtime, package: &Installed, namespace: Env, name: &str) -> Result<()> {
    let Some(hook) = rt.get_local(namespace, name)?.filter(|hook| hook.ty().is_function()) else { return Ok(()) };
    let library = package.folder.parent().unwrap_or(&package.folder).to_string_lossy();
    let arguments = [rt.heap.string(&library), rt.heap.string(&package.name)];
    step(rt, || format!("{name} of '{}'", package.name), || rt.call(hook, arguments, rt.heap.global_env))
}
