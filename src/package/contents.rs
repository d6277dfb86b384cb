//! A package's R code, data and hooks.

use super::lazy_load::{has_database, lazy_load};
use super::{Installed, RuntimeHooks};
use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::{Known, Sexp};
use std::path::Path;

/// Runs one step of loading. An error in it fails the load, with a message that says which step it was.
fn step(rt: &Runtime, what: impl Fn() -> String, body: impl FnOnce() -> Result<Sexp>) -> Result<()> {
    let Err(condition) = rt.catching_errors(body)? else { return Ok(()) };
    let message = rt.message_of(condition).to_string();
    let call = rt.call_text(condition.member("call")).unwrap_or_else(|| "NULL".into());
    bail!("{} failed, details:\n  call: {call}\n  error: {message}", what())
}

/// Binds the package's variables: from its database if GNU R installed it, or else by running its source.
pub fn load_code(rt: &Runtime, package: &Installed, namespace: Sexp) -> Result<()> {
    let folder = package.folder.join("R");
    let (code, data) = (folder.join(&package.name), folder.join("sysdata"));
    if has_database(&data) {
        lazy_load(rt, &data, namespace, |_| true)?;
    } else if data.with_extension("rda").is_file() {
        load_saved(rt, &data.with_extension("rda"), namespace)?;
    }
    if has_database(&code) {
        lazy_load(rt, &code, namespace, |name| name.bytes() != b".__NAMESPACE__.")?;
        if let Some(saved) = rt.stored(namespace, Known::S3Table).filter(|&table| table != rt.s3_table) {
            let choice = rt.language(rt.symbol(".S3_table_for"), [saved]);
            rt.bind(namespace, Known::S3Table, rt.promise(choice, rt.base_namespace))?;
        }
    } else if code.is_file() {
        for expression in
            crate::syntax::parse_file(rt, &package.description.read_text(&code)?, &code.to_string_lossy())?
        {
            step(rt, || format!("the R code of '{}'", package.name), || rt.eval(expression, namespace))?;
        }
    }
    let stand_ins = if package.is_part_of_r() { stand_ins(rt, &package.name)? } else { Sexp::NIL };
    for stand_in in rt.tagged_elements(stand_ins) {
        // A stand-in may leave most cases to the package's own function.
        if let Some(own) = rt.stored(namespace, stand_in.tag) {
            rt.bind(namespace, &*format!(".own.{}", stand_in.tag.name()), own)?;
        }
        rt.bind(namespace, stand_in.tag, stand_in.value)?;
    }
    Ok(())
}

/// Where R's own packages lean on GNU R's internals, the base library has stand-ins: a list named `.for.PACKAGE`.
pub fn stand_ins(rt: &Runtime, package: &str) -> Result<Sexp> {
    Ok(rt.get_local(rt.base_env, &*format!(".for.{package}"))?.unwrap_or(Sexp::NIL))
}

fn load_saved(rt: &Runtime, path: &Path, env: Sexp) -> Result<()> {
    let objects = crate::serial::read_rda_file(rt, path, &RuntimeHooks(rt))?;
    objects.tagged().try_for_each(|object| rt.bind(env, object.tag, object.value).map(drop))
}

/// Binds promises for the data sets of a package that loads them lazily.
pub fn promise_data(rt: &Runtime, package: &Installed, env: Sexp) -> Result<()> {
    let folder = package.folder.join("data");
    if has_database(&folder.join("Rdata")) {
        return lazy_load(rt, &folder.join("Rdata"), env, |_| true);
    } else if !package.description.field("LazyData").is_some_and(|flag| matches!(&*flag.to_lowercase(), "yes" | "true"))
    {
        return Ok(());
    }
    for path in std::fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        let name = path.file_prefix().filter(|_| path.extension().is_some()).map(|name| name.to_string_lossy());
        if let Some(name) = name {
            let code = rt.language(rt.symbol(".data_set"), [rt.string(&path.to_string_lossy()), rt.string(&name)]);
            rt.bind(env, &*name, rt.promise(code, rt.base_env))?;
        }
    }
    Ok(())
}

/// Runs the actions that the package has registered with `setLoadAction`, as Rcpp's modules do.
pub fn run_load_actions(rt: &Runtime, package: &Installed, namespace: Sexp) -> Result<()> {
    let Some(names) = rt.get_local(namespace, ".__A__")? else { return Ok(()) };
    for name in names.elts() {
        let Some(action) = rt.get_local(namespace, &*format!(".__A__{}", name.text()))? else { continue };
        step(rt, || format!("a load action of '{}'", package.name), || rt.call(action, [namespace], rt.global_env))?;
    }
    Ok(())
}

/// Runs `.onLoad` or `.onAttach`, if the package has it.
pub fn run_hook(rt: &Runtime, package: &Installed, namespace: Sexp, name: &str) -> Result<()> {
    let Some(hook) = rt.get_local(namespace, name)?.filter(|hook| hook.ty().is_function()) else { return Ok(()) };
    let library = package.folder.parent().unwrap_or(&package.folder).to_string_lossy();
    let arguments = [rt.string(&library), rt.string(&package.name)];
    step(rt, || format!("{name} of '{}'", package.name), || rt.call(hook, arguments, rt.global_env))
}
