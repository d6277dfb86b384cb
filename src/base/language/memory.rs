//! The collector, from R.

use crate::base::prelude::*;
use crate::eval::collection_reports;

pub const TABLE: &[Builtin] = &[
    primitive(".compile", "when", |rt, args| {
        rt.compiled.policy.set(args.text("when")?.parse()?);
        Ok(Sexp::NIL)
    })
    .invisible(),
    function(".describe_code", "fun", |rt, args| {
        let lines = crate::eval::compiled::describe(rt, Closure::try_from(args.first()?)?);
        Ok(rt.heap.strings(lines.ok_or_else(|| error!("this closure cannot be compiled"))?))
    }),
    function("gc", "verbose = FALSE, reset = FALSE, full = TRUE", gc),
    function("gcinfo", "verbose", |rt, args| {
        let on = Some(rt.heap.as_logical(args.first()?)).filter(|&on| on != NA_INTEGER).map(|on| on != 0);
        Ok(rt.heap.logical(collection_reports::switch(rt, on)?))
    }),
    function("gctorture", "on = TRUE", |rt, args| Ok(rt.heap.logical(rt.heap.set_torture(args.flag("on")?))))
        .invisible(),
    function(".collect_every", "objects", |rt, args| Ok(rt.heap.int(rt.heap.set_stride(args.size("objects")?) as i32))),
    function(".address", "x", |rt, args| Ok(rt.heap.string(&format!("{:#x}", args.first()?.address())))),
];

/// `Ncells` counts objects, at 56 bytes each; `Vcells` counts the 8-byte words that they take beyond that.
fn gc(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let were_reported = collection_reports::switch(rt, args.flag("verbose")?.then_some(true))?;
    rt.collect_and_finalize();
    collection_reports::switch(rt, Some(were_reported))?;
    if args.flag("reset")? {
        rt.heap.reset_peaks();
    }
    let usage = rt.heap.usage();
    let columns = |objects: usize, bytes: usize| {
        let cells = [objects as f64, (bytes.saturating_sub(56 * objects) / 8) as f64];
        let megabytes = |cells: f64, size: f64| (10.0 * cells * size / f64::from(1 << 20)).ceil() / 10.0;
        [cells[0], cells[1], megabytes(cells[0], 56.0), megabytes(cells[1], 8.0)]
    };
    let (now, next) = (columns(usage.objects, usage.bytes), columns(usage.objects, usage.trigger_bytes));
    let table = rt.heap.reals([now, next, columns(usage.peak_objects, usage.peak_bytes)].concat());
    rt.heap.store_attr(table, Known::Dim, rt.heap.ints([2, 6]));
    let labels = [
        rt.heap.strings(["Ncells", "Vcells"]),
        rt.heap.strings(["used", "(Mb)", "gc trigger", "(Mb)", "max used", "(Mb)"]),
    ];
    Ok(rt.heap.store_attr(table, Known::Dimnames, rt.heap.list(labels)))
}
