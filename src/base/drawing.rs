//! The primitives that put an operation on a display list, and what the default device needs to know.

use super::prelude::*;
use crate::graphics::display_list::{RECORD_CODE, run_and_record};

pub const TABLE: &[Builtin] = &[
    primitive(".Call.graphics", "...", |rt, args| run_and_record(rt, ".Call.graphics", args.dots, args.call, args.env)),
    primitive(".External.graphics", "...", |rt, args| {
        run_and_record(rt, ".External.graphics", args.dots, args.call, args.env)
    }),
    primitive(RECORD_CODE, "...", |rt, args| run_and_record(rt, RECORD_CODE, args.dots, args.call, args.env))
        .own_visibility(),
    function(".keeps_plots", "", keeps_plots),
];

/// A script leaves its plots in a file. A host or a check must not litter the working folder.
fn keeps_plots(rt: &Runtime, _: &Args) -> Result<Sexp> {
    Ok(rt.heap.logical(BaseState::of(rt).is_command.get() && rt.heap.placer().is_none()))
}
