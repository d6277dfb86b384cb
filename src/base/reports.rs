//! What a runtime can tell of its own memory, stack and libraries.

use super::prelude::*;

pub const TABLE: &[Builtin] = &[
    function("gc.time", "on = TRUE", collection_times),
    function("memory.profile", "", memory_profile),
    function("env.profile", "env", environment_profile),
    function("Cstack_info", "", stack_info),
    function("pcre_config", "", |rt, _| {
        let [unicode, jit] = crate::os::pcre::abilities();
        let names = rt.heap.strings(["UTF-8", "Unicode properties", "JIT", "stack"]);
        Ok(rt.heap.store_attr(rt.heap.logicals([unicode, unicode, jit, false]), Known::Names, names))
    }),
    primitive(".watch_tasks", "", |rt, _| {
        rt.heap.update_base(".tasks_are_watched", rt.heap.logical(true));
        Ok(Sexp::NIL)
    }),
];

/// As in GNU R, the clock starts with the first call.
fn collection_times(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let totals = rt.heap.collection_times.get().unwrap_or_default();
    rt.heap.collection_times.set(args.flag("on")?.then_some(totals));
    Ok(rt.heap.reals(totals.into_iter().chain([0.0, 0.0]).map(|seconds| (seconds * 1e3).round() / 1e3)))
}

fn memory_profile(rt: &Runtime, _: &Args) -> Result<Sexp> {
    #[rustfmt::skip]
    const NAMES: [&str; 26] = [
        "NULL", "symbol", "pairlist", "closure", "environment", "promise", "language", "special", "builtin", "char",
        "logical", "", "", "integer", "double", "complex", "character", "...", "any", "list", "expression", "bytecode",
        "externalptr", "weakref", "raw", "S4",
    ];
    let counts = rt.heap.census(rt);
    let types = || NAMES.into_iter().zip(counts).filter(|(name, _)| !name.is_empty());
    let profile = rt.heap.ints(types().map(|(_, count)| count as i32));
    Ok(rt.heap.store_attr(profile, Known::Names, rt.heap.strings(types().map(|(name, _)| name))))
}

fn environment_profile(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let Some(table) = args.environment("env")?.hash_table().non_nil() else {
        bail!("argument must be a hashed environment");
    };
    let counts = rt.heap.ints(table.elts().iter().map(|chain| chain.len() as i32));
    let chains = rt.heap.count(counts.ints().iter().filter(|&&count| count > 0).count());
    Ok(rt.heap.named_list(&[("size", rt.heap.count(table.len())), ("nchains", chains), ("counts", counts)]))
}

fn stack_info(rt: &Runtime, _: &Args) -> Result<Sexp> {
    let (lowest, size) = crate::os::stack_bounds();
    let used = (lowest + size).saturating_sub((&raw const size).addr());
    let values = [size, used, 1, rt.stack.depth()].map(|value| i32::try_from(value).unwrap_or(NA_INTEGER));
    let names = rt.heap.strings(["size", "current", "direction", "eval_depth"]);
    Ok(rt.heap.store_attr(rt.heap.ints(values), Known::Names, names))
}
