//! The program's side of a runtime: its arguments and its end.

use super::prelude::*;
use std::cell::RefCell;

#[derive(Default)]
pub struct CommandLine(pub RefCell<Vec<String>>);

pub const TABLE: &[Builtin] = &[
    function("commandArgs", "trailingOnly = FALSE", command_args),
    primitive("interactive", "", |rt, _| Ok(rt.heap.logical(false))),
    function("quit", "save = 'default', status = 0, runLast = TRUE", quit),
    function("q", "save = 'default', status = 0, runLast = TRUE", quit),
];

fn command_args(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let state = &rt.base().command_line;
    let words = state.0.borrow();
    let trailing = words.iter().position(|word| word == "--args").map_or(words.len(), |marker| marker + 1);
    Ok(rt.heap.strings(&words[if args.flag("trailingOnly")? { trailing } else { 0 }..]))
}

fn quit(rt: &Runtime, args: &Args) -> Result<Sexp> {
    if args.text("save")? == "yes" {
        bail!("rsub has no workspace to save: save = \"yes\" is not supported");
    }
    if args.flag("runLast")?
        && let Some(last) = rt.get_local(rt.heap.global_env, ".Last")?.filter(|last| last.ty().is_function())
    {
        rt.call::<Sexp>(last, [], rt.heap.global_env)?;
    }
    Err(rt.quit(args.int("status")?))
}
