//! The program's side of a runtime: its arguments and its end.

use super::prelude::*;
use crate::base::front_end;
use std::cell::RefCell;

#[derive(Default)]
pub struct CommandLine(pub RefCell<Vec<String>>);

pub const TABLE: &[Builtin] = &[
    function("commandArgs", "trailingOnly = FALSE", command_args),
    primitive("interactive", "", |rt, _| {
        Ok(rt.heap.logical(front_end::front_end(rt).is_some_and(|end| end.is_interactive())))
    }),
    primitive(".read_console", "prompt", |rt, args| {
        let prompt = args.text("prompt")?;
        let line = front_end::front_end(rt).ok_or_else(|| error!("there is no console"))?.read_line(rt, &prompt)?;
        Ok(rt.heap.string(str::from_utf8(&line).map_err(|_| error!("the input is not valid UTF-8"))?))
    }),
    primitive(".own_command", "", |rt, _| {
        let path = std::env::current_exe().ok().filter(|_| BaseState::of(rt).is_command.get());
        Ok(path.as_ref().and_then(|path| path.to_str()).map_or(Sexp::NIL, |path| rt.heap.string(path)))
    }),
    primitive(".installed_command", "", |rt, _| {
        let path = installed_command(rt);
        Ok(path.as_ref().and_then(|path| path.to_str()).map_or(Sexp::NIL, |path| rt.heap.string(path)))
    }),
    function("quit", "save = 'default', status = 0, runLast = TRUE", quit),
    function("q", "save = 'default', status = 0, runLast = TRUE", quit),
];

/// The `rsub` command: this process, or in a host the one that was installed with the library.
pub fn installed_command(rt: &Runtime) -> Option<std::path::PathBuf> {
    let own = std::env::current_exe().ok().filter(|_| BaseState::of(rt).is_command.get());
    let installed = || crate::dylib::own_folder()?.ancestors().nth(2).map(|prefix| prefix.join("bin/rsub"));
    own.or_else(installed).filter(|path| path.exists())
}

fn command_args(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let state = &BaseState::of(rt).command_line;
    let words = state.0.borrow();
    let trailing = words.iter().position(|word| word == "--args").map_or(words.len(), |marker| marker + 1);
    Ok(rt.heap.strings(&words[if args.flag("trailingOnly")? { trailing } else { 0 }..]))
}

fn quit(rt: &Runtime, args: &Args) -> Result<Sexp> {
    if args.text("save")? == "yes" {
        bail!("rsub has no workspace to save: save = \"yes\" is not supported");
    }
    let (status, runs_last) = (args.int("status")?, args.flag("runLast")?);
    match front_end::front_end(rt) {
        Some(front_end) => front_end.clean_up(rt, status, runs_last)?,
        None if runs_last => front_end::run_last(rt)?,
        None => {}
    }
    Err(rt.quit(status))
}
