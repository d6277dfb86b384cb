//! The arguments that the runtime was started with.

use super::prelude::*;
use std::cell::RefCell;

#[derive(Default)]
pub struct CommandLine(pub RefCell<Vec<String>>);

pub const TABLE: &[Builtin] = &[function("commandArgs", "trailingOnly = FALSE", |rt, args| {
    let state = rt.state::<CommandLine>();
    let words = state.0.borrow();
    let trailing = words.iter().position(|word| word == "--args").map_or(words.len(), |marker| marker + 1);
    Ok(rt.strings(&words[if args.flag("trailingOnly")? { trailing } else { 0 }..]))
})];
