//! Environment variables. The process's own are never changed: each runtime lays its changes over them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::process::Command;

use crate::base::prelude::*;
use crate::base::text::{as_text, text_argument};

pub const TABLE: &[Builtin] = &[
    function("Sys.getenv", "x = NULL, unset = '', names = NA", getenv),
    function("Sys.setenv", "...", setenv).invisible(),
    function("Sys.unsetenv", "x", |rt, args| {
        let names = text_argument(rt, args, "x")?.elts();
        names.iter().for_each(|name| set_variable(rt, &name.text(), None));
        Ok(rt.logicals(names.iter().map(|_| true)))
    })
    .invisible(),
];

/// `None` hides one of the process's variables.
#[derive(Default)]
struct Overlay(RefCell<BTreeMap<String, Option<String>>>);

pub fn variable(rt: &Runtime, name: &str) -> Option<String> {
    let changed = rt.state::<Overlay>().0.borrow().get(name).cloned();
    changed.unwrap_or_else(|| std::env::var_os(name).map(|value| value.to_string_lossy().into_owned()))
}

fn set_variable(rt: &Runtime, name: &str, value: Option<String>) {
    rt.state::<Overlay>().0.borrow_mut().insert(name.to_owned(), value);
}

/// Gives a child process the variables that R code sees.
pub fn pass_on(rt: &Runtime, command: &mut Command) {
    for (name, value) in rt.state::<Overlay>().0.borrow().iter() {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
}

fn getenv(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (names, unset) = (text_argument(rt, args, "x")?, rt.as_chars(args.get("unset")?));
    let named = rt.as_logical(args.get("names")?);
    let values = |names: Sexp| {
        rt.strings_of(
            names.elts().iter().map(|name| variable(rt, &name.text()).map_or(unset, |value| rt.chars(&value))),
        )
    };
    if !args.first()?.is_nil() {
        let is_named = named == 1 || named == NA_INTEGER && names.len() > 1;
        return Ok(rt.store_attr(values(names), Known::Names, if is_named { names } else { Sexp::NIL }));
    }
    let mut all = rt.state::<Overlay>().0.borrow().clone();
    std::env::vars_os()
        .for_each(|(name, _)| _ = all.entry(name.to_string_lossy().into_owned()).or_insert(Some(String::new())));
    let names = rt.strings(all.iter().filter_map(|(name, value)| value.as_ref().and(Some(name))));
    Ok(if named == 0 {
        values(names)
    } else {
        rt.with_class(rt.store_attr(values(names), Known::Names, names), &["Dlist"])
    })
}

fn setenv(rt: &Runtime, args: &Args) -> Result<Sexp> {
    for Tagged { tag, value } in args.dots {
        let ([value], false) = (as_text(rt, *value, args.env)?.elts(), tag.is_nil()) else {
            bail!("all arguments must be named strings")
        };
        set_variable(rt, tag.name(), Some(value.text().into_owned()));
    }
    Ok(rt.logicals(args.dots.iter().map(|_| true)))
}
