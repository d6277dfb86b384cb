//! Environment variables, as one runtime sees them.

use crate::native;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::process::Command;

use crate::base::prelude::*;
use crate::base::text::{as_text, text_argument};
use crate::heap::Encoding;

pub const TABLE: &[Builtin] = &[
    function("Sys.getenv", "x = NULL, unset = '', names = NA", getenv),
    function("Sys.setenv", "...", setenv).invisible(),
    function("Sys.unsetenv", "x", |rt, args| {
        let names = text_argument(rt, args, "x")?.elts();
        Ok(rt.heap.logicals(names.iter().map(|&name| native::process(rt).set_variable(&os_text(name), None))))
    })
    .invisible(),
];

pub fn variable(rt: &Runtime, name: &str) -> Option<String> {
    native::process(rt).variable(name).map(|value| value.to_string_lossy().into_owned())
}

fn os_text(chars: Sexp) -> OsString {
    OsString::from_vec(chars.utf8_bytes().to_vec())
}

/// Gives a child process the variables that R code sees.
pub fn pass_on(rt: &Runtime, command: &mut Command) {
    for (name, value) in native::process(rt).changed_variables() {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
}

fn getenv(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (names, unset) = (text_argument(rt, args, "x")?, rt.heap.as_chars(args.get("unset")?));
    let named = rt.heap.as_logical(args.get("names")?);
    let chars = |text: &OsString| rt.heap.encoded_chars(text.as_bytes(), Encoding::Native);
    if !args.first()?.is_nil() {
        let value = |&name: &Sexp| native::process(rt).variable(os_text(name)).as_ref().map_or(unset, chars);
        let is_named = named == 1 || named == NA_INTEGER && names.len() > 1;
        let values = rt.heap.strings_of(names.elts().iter().map(value));
        return Ok(rt.heap.store_attr(values, Known::Names, if is_named { names } else { Sexp::NIL }));
    }
    let all = native::process(rt).variables();
    let (names, values) = (rt.heap.strings_of(all.keys().map(chars)), rt.heap.strings_of(all.values().map(chars)));
    Ok(if named == 0 {
        values
    } else {
        rt.heap.with_class(rt.heap.store_attr(values, Known::Names, names), &["Dlist"])
    })
}

fn setenv(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let set = |Tagged { tag, value }: &Tagged| match (&*as_text(rt, *value, args.env)?.elts(), tag.is_nil()) {
        (&[value], false) => Ok(native::process(rt).set_variable(OsStr::new(tag.name()), Some(&os_text(value)))),
        _ => bail!("all arguments must be named strings"),
    };
    Ok(rt.heap.logicals(args.dots.iter().map(set).collect::<Result<Vec<_>>>()?))
}
